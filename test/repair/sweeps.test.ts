import { expect, test } from 'vitest';
import { lanes } from '../bpmn/draw.ts';
import { extended, file, form, processWith } from '../data/draw.ts';
import { ASKED, bpmn, FORK, laned, mended, repairs, specOf } from './support.ts';

const modelOf = (text, special, conditions, seen) =>
  bpmn(file('camunda7', processWith('p', text, special, conditions, lanes({ Out: seen, In: ['Secret', 'Rate'] }))));
const stepsIn = ({ edits }) => edits.map(({ kind, step, steps }) => `${kind} ${step ?? steps}`).sort();

/** Both choices are made from the income, so the second may tell of the first. */
const FIRST = 'start > Rate > xor ?> Secret > A > xor2; xor *> xor2';
const RATED = { Rate: form('bank', ['risk'], ['income']), Weigh: form('bank', ['size'], ['income']) };
const CONDITIONS = ['${risk > 5}', '${size > 5}'];
const LOOP = `${FIRST}; xor2 > xor3 > Draft > B > Weigh > xor4 ?> xor3; xor4 *> end`;

test('a repair also evens a choice that may tell of the same data', async () => {
  const model = modelOf(`${FIRST}; xor2 > Weigh > xor3 ?> B > xor4 > end; xor3 *> xor4`, RATED, CONDITIONS, ['A', 'B']);
  expect(stepsIn(await mended({ model, ...ASKED }))).toEqual(['cover A', 'cover B']);
});

test('and takes a step out of such a loop, though each round writes what it reads', async () => {
  const special = {
    ...RATED,
    Draft: ['serviceTask', 'c:expression="${draft()}" c:resultVariable="text"'],
    B: form('out', [], ['text']),
  };
  const model = modelOf(LOOP, special, CONDITIONS, ['A', 'B']);
  expect(stepsIn(await mended({ model, ...ASKED }))).toEqual(['cover A', 'reorder B']);
});

test('where that cannot be, the nearest edits are told, and are a repair once the spec settles the doubt', async () => {
  const request = { model: modelOf(LOOP, RATED, CONDITIONS, ['A', 'B']), ...ASKED, allow: ['cover'] };
  const { repairs: found, repaired, nearest, exitStatus, findings } = await repairs(request);
  expect([found, repaired, exitStatus > 0, stepsIn(nearest)]).toEqual([[], undefined, true, ['cover A']]);
  expect(findings[0].details.at(-1).text).toContain('state "from" for size');
  expect(stepsIn(await mended({ ...request, spec: specOf({ data: { size: { from: [] } } }) }))).toEqual(['cover A']);
});

test('they are told beside a repair that gives a task away', async () => {
  const model = modelOf(LOOP.replace('> end', '> Last > end'), RATED, CONDITIONS, ['A', 'B', 'Last']);
  const {
    repairs: [best],
    nearest,
  } = await repairs({ model, ...ASKED, allow: ['cover', 'reassign'] });
  expect([stepsIn(best), stepsIn(nearest)]).toEqual([['reassign A', 'reassign B'], ['cover A']]);
});

const ROLE = (name) =>
  `<potentialOwner><resourceAssignmentExpression><formalExpression>${name}</formalExpression></resourceAssignmentExpression></potentialOwner>`;

test.each([
  ['camunda7', (name) => ['userTask', `c:candidateGroups="${name}"`]],
  ['camunda8', (name) => extended('userTask', `<z:assignmentDefinition candidateGroups="${name}"/>`)],
  ['flowable', (name) => ['userTask', '', ROLE(name)]],
])('a task that goes to another lane goes to its people too, in %s', async (engine, offeredTo) => {
  const special = { Secret: offeredTo('bank'), A: offeredTo('drivers'), Last: offeredTo('drivers') };
  const parties = lanes({ Out: ['A', 'Last'], In: ['Secret'] });
  const model = bpmn(file(engine, processWith('p', FORK.replace('> end', '> Last > end'), special, [], parties)));
  const { edits, text } = await mended({
    model,
    secret: ['Secret'],
    observer: ['lane:Out', 'group:drivers'],
    allow: ['reassign'],
  });
  expect(edits[0].text).toBe('give "A" to lane In, and assign it to group bank');
  expect([text.match(/bank/g).length, text.match(/drivers/g).length]).toEqual([2, 1]);
});

test('and to no lane that has none', async () => {
  const offered = ['userTask', '', ROLE('drivers')];
  const model = laned(FORK.replace('> end', '> Last > end'), ['A', 'Last'], { A: offered, Last: offered });
  expect((await repairs({ model, ...ASKED, allow: ['reassign'] })).repairs).toEqual([]);
});
