import { createRequire } from 'node:module';

/** A machine without a browser is no fault: the address has been printed. */
export function openBrowser(address: string): void {
  // The command is CommonJS, in which the bundler would take a default import for the whole module.
  const { default: open }: typeof import('open') = createRequire(__filename)('open');
  const explain = (): boolean => process.stderr.write('No browser could be started: open the address yourself.\n');
  open(address).then((browser) => browser.on('error', explain), explain);
}
