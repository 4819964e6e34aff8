import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { hushflow, scratch } from '../support/command.ts';
import { launchBrowser } from './launch.ts';

const MARKUP = '<img class=planted src=x>';
const FILES = {
  'my lock.csp': `-- </script> ${MARKUP}\nchannel a\nP = a -> {- ${MARKUP} -} a -> P\nassert RUN({a}) [T= P`,
  'net.tpn': `place p init 1; place q;\ntrans t~"${MARKUP}" in p out q;\ntrans h in q;`,
};

test.each([
  ['my lock.csp', []],
  ['net.tpn', ['--high', 'h']],
])('the report on %s opens on the source, shows its text as text and loads nothing', async (name, flags) => {
  const folder = scratch(FILES);
  hushflow(['mutate', name, ...flags, '--format', 'html', '--output', 'report.html'], folder);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.goto(pathToFileURL(join(folder, 'report.html')).href);
  const dots = page.locator('svg.mutant-dot');
  await dots.first().waitFor();
  expect(await page.locator('mte-file code').textContent()).toContain(MARKUP);
  for (let dot = 0; dot < (await dots.count()); dot++) {
    await dots.nth(dot).dispatchEvent('click');
    expect(await page.locator('img.planted').count()).toBe(0);
  }
  expect(faults).toEqual([]);
});
