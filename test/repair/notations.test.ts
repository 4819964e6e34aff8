import { expect, test } from 'vitest';
import { check, mutate, repair } from '../../src/api/index.ts';
import { example, mended, specOf } from './support.ts';

const requestFor = (path) => ({ model: example(path), spec: example(path.replace(/\w+$/, 'security.yaml')) });
const adviceIn = ({ findings }) => findings[0].details.filter(({ role }) => role === 'mend').map(({ text }) => text);

test.each([
  ['epc/claim.epml', 'add a cover that looks like "Inspect the café" after "Claim is plain"'],
  ['bpel/order.bpel', 'add a cover that looks like the message "collectCash" on the way that skips "Flag customer"'],
])('check gives a repair of %s in its own names, which repair can write', async (path, advice) => {
  const report = await check(requestFor(path));
  expect(adviceIn(report)).toEqual([advice]);
  expect((await mended({ ...requestFor(path), edits: report.mend.edits })).text).toContain('BPMNShape');
});

test('the repair of a chain goes by the ids of its file', async () => {
  const report = await repair({ model: example('epc/claim.epml'), secret: ['5'], observer: ['7'], pick: 1 });
  expect(report.repairs[0].edits).toMatchObject([{ kind: 'cover', step: '7' }]);
  expect(report.notes).toEqual([expect.stringContaining('To keep EPML')]);
});

test.each(['5', 'id:5'])('the selector %s of a chain names the same task in its BPMN copy', async (task) => {
  const request = {
    model: example('epc/claim.epml'),
    spec: specOf({ opacity: [{ observer: 'lane:Surveyor', task }] }),
  };
  const { repaired } = await repair({ ...request, pick: 1 });
  expect((await check({ ...request, model: repaired })).checks).toMatchObject([{ verdict: 'holds' }]);
  expect((await mutate(request)).error).toBeUndefined();
});

test('check gives a repair of a net that gives a task away', async () => {
  const content = `PLACE i, p, q, o; MARKING i;
    TRANSITION secret CONSUME i; PRODUCE p; TRANSITION other CONSUME i; PRODUCE q;
    TRANSITION a CONSUME p; PRODUCE q; TRANSITION close CONSUME q; PRODUCE o;`;
  const report = await check({ model: { name: 'n.lola', content }, secret: ['secret'], observer: ['a'] });
  expect(adviceIn(report)).toEqual(['add a cover that looks like "a" after "other"']);
});

test('where check finds no repair, the way to a longer search comes before the advice to hide steps', async () => {
  const spec = specOf({ opacity: [{ observer: 'lane:Courier', task: 'Flag for fraud' }], repair: { fixed: ['*'] } });
  expect(adviceIn(await check({ model: example('loan.bpmn'), spec }))).toEqual([
    expect.stringContaining('hushflow repair'),
    expect.stringContaining('out of lane'),
  ]);
});
