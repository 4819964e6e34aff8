import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { openJob } from '../../src/run/open.ts';
import { editedJob } from '../../src/variants/checks.ts';
import { bpmnMutator } from '../../src/variants/mutate/bpmn.ts';
import { model, on, sub } from '../bpmn/draw.ts';

const meaningOf = ({ net, shape, notes }) =>
  JSON.stringify({ net, shape, notes }, (key, value) => (key === 'offset' ? undefined : value));

async function rewirings(content) {
  const job = await openJob({ model: { name: 'a.bpmn', content } });
  const { rewired } = bpmnMutator.examiner(job);
  const mutations = [...bpmnMutator.mutations(job, false)].filter(({ rewiring }) => rewiring);
  return mutations.map(({ edits, rewiring }) => ({ job, edits, quick: rewired?.(rewiring, new Budget()) }));
}

test('a mutant whose flow is changed in the diagram is the one that its text gives', async () => {
  const special = { S: sub('start2 > B > end2'), Late: on('S', 'timer') };
  const all = await rewirings(model('start > or1 ?> A > or2 > end; or1 *> S > or2; Late > end', special));
  expect(all.length).toBeGreaterThan(40);
  for (const { job, edits, quick } of all)
    expect(meaningOf(quick)).toBe(meaningOf((await editedJob(job, edits)).model));
});

test('a mutant that makes two gateways ask one question is read from its text', async () => {
  const asking = ['exclusiveGateway', 'name="Ok?"'];
  const content = model('start > xor1 > A > xor2 > B; xor1 > C; xor2 > D; xor2 > E', { xor1: asking, xor2: asking })
    .replace(/targetRef="[AB]"/g, '$& name="yes"')
    .replace(/targetRef="[CD]"/g, '$& name="no"')
    .replace('targetRef="E"', '$& name="no"');
  const all = await rewirings(content);
  expect(all.some(({ quick }) => !quick)).toBe(true);
  for (const { job, edits, quick } of all) expect(!quick).toBe(Boolean((await editedJob(job, edits)).model.script));
});
