import open from 'open';

/** A machine without a browser is no fault: the address has been printed. */
export function openBrowser(address: string): void {
  const explain = (): boolean => process.stderr.write('No browser could be started: open the address yourself.\n');
  open(address).then((browser) => browser.on('error', explain), explain);
}
