import { expect, test } from 'vitest';
import { hushflow } from '../support/command.ts';
import { eventually, example, openStudio } from './user.ts';

const AUDIT = example('nets/audit.pnml');

const VENDOR = `<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- Exported by Acme -->
<pnml>
  <net id="n">
    <place id="a">
      <graphics><position x="10" y="10"/><dimension x="12" y="12"/></graphics>
      <initialMarking><value>Default,1</value></initialMarking>
    </place>
    <place id="b">
      <graphics><position x="70" y="10"/></graphics>
    </place>
    <transition id="t">
      <name><value>Prüfen</value><graphics><offset x="1" y="2"/></graphics></name>
      <graphics><position x="40" y="10"/></graphics>
      <toolspecific tool="Acme" version="2"><cost unit="£">3</cost></toolspecific>
    </transition>
    <arc id="x" source="a" target="t"/>
    <arc id="y" source="t" target="b"/>
  </net>
</pnml>
`;

test('a leak is labelled, replayed, repaired, saved and reopened', async () => {
  const user = await openStudio({ 'audit.pnml': AUDIT });
  await user.click('audit_claim');
  await eventually(() => user.labelOf('pay')).toBe('Confidential, implied');
  expect(await user.replay('"Ask for receipts" gives away')).toEqual(['File claim', 'Open audit', 'Ask for receipts']);
  expect(await user.tokens()).toEqual(['cleared']);
  await user.press('Apply');
  expect(await user.verdict()).toBe('holds');
  await user.save();
  expect(user.read()).toBe(AUDIT);
  expect(user.checked()).toBe(0);
  expect(await user.reopen()).toBe('holds');
  await eventually(() => user.labelOf('pay')).toBe('Confidential');
});

test('a replay plays by itself, and can be paused', async () => {
  const user = await openStudio({ 'audit.pnml': AUDIT, 'audit.security.yaml': example('nets/audit.security.yaml') });
  await user.page.locator('.story > button', { hasText: '"Ask for receipts" gives away' }).click();
  await eventually(user.tokens).toEqual(['filed']);
  await user.press('Pause');
  await user.press('Play the run');
  await eventually(user.tokens).toEqual(['cleared']);
});

test('the token game fires only what is enabled', async () => {
  const user = await openStudio({ 'audit.pnml': AUDIT });
  await user.press('Play');
  await eventually(user.tokens).toEqual(['start']);
  await user.click('pay');
  await user.click('file');
  await eventually(user.tokens).toEqual(['filed']);
  expect(await user.text('.moves button')).toEqual(['Open audit', 'Accept claim']);
  await user.press('Step back');
  await eventually(user.tokens).toEqual(['start']);
  expect(await user.button('Save').isDisabled()).toBe(true);
});

test('an edited file keeps its extensions, layout, line ends and letters', async () => {
  const user = await openStudio({ 'vendor.pnml': Buffer.from(VENDOR.replaceAll('\n', '\r\n'), 'latin1') });
  await user.press('Edit');
  await user.act('a', 'more');
  await user.rename('t', 'Prüfen → 確認');
  await user.save();
  const expected = VENDOR.replace('ISO-8859-1', 'UTF-8')
    .replace('Default,1', 'Default,2')
    .replace('Prüfen', '$& → 確認');
  expect(user.read()).toBe(expected.replaceAll('\n', '\r\n'));
  await user.reopen();
  await eventually(() => user.element('t').textContent()).toBe('Prüfen → 確認');
});

test('nodes and arcs that are added, moved and deleted reach the file', async () => {
  const user = await openStudio({ 'vendor.pnml': VENDOR.replace('ISO-8859-1', 'UTF-8') });
  const size = () => hushflow(['explore', 'vendor.pnml', '--format', 'json'], user.folder).json.models[0];
  await user.press('Edit');
  await user.act('b', 'append');
  await user.drag('t1', -200, 130);
  await user.act('t1', 'connect');
  await user.click('a');
  await user.save();
  expect(size()).toMatchObject({ states: 2, edges: 2, deadlock: false });
  expect(user.read()).toContain('<position x="10" y="10"/><dimension x="12" y="12"/>');
  await user.reopen();
  const [moved, unmoved] = await Promise.all(['t1', 'b'].map((id) => user.element(id).boundingBox()));
  expect(moved.y).toBeGreaterThan(unmoved.y + 50);

  await user.press('Edit');
  await user.act('t1', 'remove');
  await user.save();
  expect(user.read()).toBe(VENDOR.replace('ISO-8859-1', 'UTF-8'));
});

test('a net in a text format is labelled in place, and edited as a PNML copy', async () => {
  const lola = 'PLACE a, b;\nMARKING a;\n{ a comment }\nTRANSITION t CONSUME a; PRODUCE b;\n';
  const user = await openStudio({ 'small.lola': lola });
  await user.click('t');
  await user.save();
  await user.press('Edit');
  await user.press('Edit a PNML copy');
  await eventually(() => user.text('h1')).toEqual(['small.pnml']);
  await user.act('b', 'append');
  await user.save();
  expect(user.read()).toBe(lola);
  expect([user.checked(), user.checked('small.pnml')]).toEqual([0, 1]);
});

test('a new name and a token are undone in the diagram', async () => {
  const net = example('nets/audit.pnml');
  const user = await openStudio({ 'audit.pnml': net });
  await user.press('Edit');
  const place = await user.page.locator('.djs-shape:has(.node.place)').first().getAttribute('data-element-id');
  const look = () => Promise.all(['pay', place].map((id) => user.element(id).locator('.djs-visual').innerHTML()));
  const before = await look();
  await user.rename('pay', 'Refund');
  await user.act(place, 'more');
  await user.verdict();
  expect((await look()).map((own, at) => own === before[at])).toEqual([false, false]);
  await user.press('Undo');
  await user.press('Undo');
  await eventually(look).toEqual(before);
  expect(await user.button('Save').isDisabled()).toBe(true);
});
