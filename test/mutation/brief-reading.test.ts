import { expect, test } from 'vitest';
import { check, mutate } from '../../src/api/library.ts';
import { model, sub } from '../bpmn/draw.ts';

test('a mutant that may start a sub-process twice has the outcome that a check of its file gives', async () => {
  const special = { S: sub('start2 > and1 > B > and2; and1 > and2') };
  const file = { name: 'a.bpmn', content: model('start > xor1 > H > xor2 > S > L; xor1 > xor2', special) };
  const spec = { name: 'a.yaml', content: 'observers: { o: { sees: [B, L] } }\nopacity: [{ observer: o, task: H }]' };
  const { mutants } = await mutate({ model: file, spec, operator: ['add-flow', 'change-gateway'] });
  const OUTCOMES = { holds: 'survived', violated: 'killed', unknown: 'unknown' };
  const doubling = mutants.filter(({ elements }) => /^(start|xor1|H)$/.test(elements[0]));
  expect(new Set(doubling.map(({ outcome }) => outcome)).size).toBeGreaterThan(1);
  for (const { id, outcome } of doubling) {
    const { printed } = await mutate({ model: file, spec, print: id });
    const { checks } = await check({ model: { ...file, content: printed }, spec });
    expect([id, outcome]).toEqual([id, OUTCOMES[checks[0].verdict]]);
  }
});
