import { expect, test } from 'vitest';
import { eventually, example, openStudio } from './user.ts';

/** Types over the line that holds this text. */
async function retype({ page }, text, replacement) {
  await page.locator('.cm-line', { hasText: text }).click({ position: { x: 8, y: 8 } });
  await page.keyboard.press('Home');
  await page.keyboard.press('Shift+End');
  await page.keyboard.insertText(replacement);
}

test('a CSPm script shows errors in place, a verdict beside each assertion, and a trace', async () => {
  const user = await openStudio({
    'door.csp': 'include "events.csp"\nP = open -> close -> P\nassert P :[deadlock free]\nassert P [T= P\n',
    'events.csp': 'channel open, close\n',
  });
  await eventually(() => user.text('.remark')).toEqual(['✓ holds', '✓ holds']);
  expect(await user.text('.code-keyword')).toContain('assert');
  await retype(user, 'P = open', 'P = open -> clos -> P');
  await eventually(() => user.text('.cm-lintRange-error')).toEqual(['clos']);
  await retype(user, 'P = open', 'P = open -> close -> STOP');
  await eventually(() => user.text('.remark')).toEqual(['✗ violated', '✓ holds']);
  expect(await user.text('.steps li')).toEqual(['open', 'close']);
  await user.save();
  expect(user.checked()).toBe(1);
  expect(await user.reopen()).toBe('violated');
});

test('a script that only prints has proved nothing', async () => {
  const user = await openStudio({ 'sum.csp': 'print 1 + 1\n' });
  await eventually(() => user.text('.status strong')).toEqual(['Nothing to check yet']);
});

test("a workflow's two runs stand side by side until it is mended", async () => {
  const user = await openStudio({ 'conference.spec': example('workflows/conference-leaking.spec') });
  expect(await user.text('.story th')).toEqual(expect.arrayContaining(['run 1', 'run 2']));
  expect(await user.text('.story mark')).toContainEqual(expect.stringMatching(/^\+\sRead\(/));
  expect(await user.text('.story mark')).not.toContainEqual(expect.stringContaining('the same'));
  await user.page.locator('.cm-content').click();
  await user.page.keyboard.press('Control+a');
  await user.page.keyboard.insertText(example('workflows/conference-mended.spec'));
  expect(await user.verdict()).toBe('holds');
  await user.save();
  expect(user.read()).toBe(example('workflows/conference-mended.spec'));
  expect(await user.reopen()).toBe('holds');
});

test('an error in the spec leads to its line, and the diagram follows what is typed there', async () => {
  const user = await openStudio({
    'loan.bpmn': example('loan.bpmn'),
    'loan.security.yaml': 'labels:\n  high: [Flag for fruad]\n',
  });
  await user.press('loan.security.yaml, line 2');
  await eventually(() => user.text('.remark.error')).toEqual(['No task matches "Flag for fruad".']);
  await retype(user, 'high', 'high: [Grant loan]');
  await user.press('Diagram');
  await eventually(() => user.labelOf('grant')).toBe('Confidential');
});

test('a search without end leaves the page alive, and is stopped by hand or by the next edit', async () => {
  const user = await openStudio({ 'count.csp': 'channel up\nP(n) = up -> P(0)\nassert P(0) :[deadlock free]\n' });
  const endless = () => retype(user, 'P(n) =', 'P(n) = up -> P(n + 1)');
  await endless();
  await eventually(() => user.text('.activity')).toEqual([expect.stringMatching(/Checking/)]);
  await user.press('Stop');
  expect(await user.verdict()).toBe('unknown');
  await user.press('Run again');
  await user.button('Stop').waitFor();
  await retype(user, 'P(n) =', 'P(n) = up -> P(1)');
  expect(await user.verdict()).toBe('holds');
});

test('mutants are shown on their lines', async () => {
  const user = await openStudio({ 'door.csp': example('csp/door.csp') });
  await user.press('Mutants');
  await user.press('Try every mutant');
  await user.page.locator('.cm-line', { hasText: 'Reader = swipe' }).locator('.remark.fragile').click();
  await user.page.locator('.story.violated > button', { hasText: 'Visitor' }).first().click();
  expect(await user.text('.story.chosen dt')).toContain('Caught by');
});

test('words far down a script are found', async () => {
  const user = await openStudio({ 'long.csp': `-- Needle\n${'-- hay\n'.repeat(2000)}-- (needle)\n` });
  await user.page.locator('.cm-content').click({ position: { x: 8, y: 8 } });
  await user.page.keyboard.press('Control+f');
  await user.page.keyboard.type('needle');
  await user.page.keyboard.press('Enter');
  await eventually(() => user.text('.cm-activeLine')).toEqual(['-- (needle)']);
});

test('a file that the spec has just come to name is read once the spec is saved', async () => {
  const user = await openStudio({
    'loan.bpmn': example('policy/loan.bpmn'),
    'loan.security.yaml': example('policy/loan.security.yaml'),
    'bank.ttl': '<urn:a> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:b> .\n',
  });
  await user.press('Spec');
  await retype(user, 'ontology:', 'ontology:\n  files: [bank.ttl]');
  await eventually(() => user.text('.problem strong')).toEqual(['The studio may not read bank.ttl.']);
  await user.save();
  await eventually(user.verdict).toBe('holds');
  expect(user.faults.splice(0).filter((fault) => !fault.includes('403'))).toEqual([]);
});

test('the verdicts before an endless search are shown and outlast Stop, but do not make the whole hold', async () => {
  const script = 'channel up\nP(n) = up -> P(0)\nassert STOP :[divergence free]\nassert P(0) :[deadlock free]\n';
  const user = await openStudio({ 'count.csp': script });
  await retype(user, 'P(n) =', 'P(n) = up -> P(n + 1)');
  await eventually(() => user.text('.status')).toEqual([expect.stringContaining('Of 1 check so far, 0 fail.')]);
  await user.press('Stop');
  expect([await user.verdict(), await user.text('.remark')]).toEqual(['unknown', ['✓ holds']]);
});
