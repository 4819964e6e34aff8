import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { compareLts, mostTelling } from '../../src/variants/compare.ts';
import { Lts } from '../../src/variants/lts.ts';
import { collaboration, flows, model, sub } from '../bpmn/draw.ts';
import { campaign, file, find } from './support.ts';

const STATES = 3;
const NAMES = [undefined, 'a', 'b'];
const edges = fc.array(fc.tuple(fc.nat(STATES - 1), fc.nat(NAMES.length - 1), fc.nat(STATES - 1)), { maxLength: 7 });

function conductOf(graph, like?) {
  const system = {
    width: 1,
    start: (into) => into.push(-1, Int32Array.of(0), 0),
    expand(states, at, into) {
      for (const [from, label, to] of graph) if (from === states[at]) into.push(label, Int32Array.of(to), 0);
    },
  };
  return new Lts(system, (label) => NAMES[label], new Budget(), like);
}

/** From the definitions: the traces of up to eight steps, and the stable failures and divergences after each. */
function observations(graph) {
  const [traces, failures] = [new Set(), new Set()];
  const visit = (trace, states) => {
    for (const state of states)
      for (const [from, label, to] of graph) if (from === state && label === 0) states.add(to);
    if (states.size === 0) return;
    traces.add(trace);
    const goesOn = (state, steps) =>
      steps === 0 || graph.some(([from, label, to]) => from === state && label === 0 && goesOn(to, steps - 1));
    if ([...states].some((state) => goesOn(state, STATES))) failures.add(`${trace} diverges`);
    for (const state of states) {
      const offers = graph.filter(([from]) => from === state).map(([, label]) => NAMES[label]);
      if (offers.includes(undefined)) continue;
      for (const refused of ['', 'a', 'b', 'ab'])
        if (!offers.some((name) => refused.includes(name))) failures.add(`${trace}/${refused}`);
    }
    for (const name of trace.length < 8 ? 'ab' : '') {
      visit(
        trace + name,
        new Set(graph.filter(([from, label]) => states.has(from) && NAMES[label] === name).map(([, , to]) => to)),
      );
    }
  };
  visit('', new Set([0]));
  return { traces, failures };
}

const exceeds = (a, b) => [...a].some((item) => !b.has(item));

test('a comparison agrees with the sets of traces, failures and divergences, and its runs tell the two apart', () => {
  fc.assert(
    fc.property(edges, edges, (shared, extra) => {
      const [original, mutant] = [shared, [...shared.slice(extra.length % 2), ...extra.slice(0, 1)]];
      const before = conductOf(original);
      const { behaviour, gained, lost } = compareLts(before, conductOf(mutant, before), new Budget());
      const [old, own] = [observations(original), observations(mutant)];
      const level = exceeds(own.traces, old.traces) || exceeds(old.traces, own.traces) ? 'traces' : 'failures';
      expect(behaviour).toBe(
        exceeds(own[level], old[level]) ? 'different' : exceeds(old[level], own[level]) ? 'less' : 'same',
      );
      if (gained) expect([own, old].map(({ traces }) => traces.has(gained.join('')))).toEqual([true, false]);
      if (lost) expect([own, old].map(({ traces }) => traces.has(lost.join('')))).toEqual([false, true]);
    }),
  );
});

test('a mutant that only adds a silent loop is not the same', () => {
  const original = [[0, 1, 0]];
  const before = conductOf(original);
  const mutant = conductOf(
    [
      [0, 0, 1],
      [0, 0, 2],
      [1, 1, 0],
      [2, 0, 2],
    ],
    before,
  );
  expect(compareLts(before, mutant, new Budget())).toEqual({
    behaviour: 'different',
    divergence: { by: 'mutant', run: [] },
  });
});

async function comparisonsIn(content, operator) {
  const spec = file(
    'a.yaml',
    'opacity: [{ observer: Outside, task: Secret }]\nobservers: { Outside: { sees: [Last] } }',
  );
  const { mutants } = await campaign({ model: file('a.bpmn', content), spec, operator: [operator] });
  return (change) => find(mutants, change).comparison;
}

const CHOICE = 'start > xor1 > Secret > xor2; xor1 > Other > xor2';

test('a mutant that loses a message to an empty pool is not the same', async () => {
  const content = collaboration({ Us: flows(`${CHOICE}; xor2 > Last > end`), Them: '' }, 'Last > Them');
  expect((await comparisonsIn(content, 'drop-flow'))('Last → Them ⇒ (nothing)').behaviour).toBe('unknown');
});

test('a run that a mutant gains counts, though the mutant also lets a sub-process overlap itself', async () => {
  const content = model(`${CHOICE}; xor2 > A > B > Sub > Last > end`, { Sub: sub('start2 > In > end2') });
  expect((await comparisonsIn(content, 'add-flow'))('(nothing) ⇒ A → Sub')).toEqual({
    behaviour: 'different',
    gained: ['Secret', 'A', 'In'],
  });
});

test('a mutant does less only if no other reading shows more, or is undecided', () => {
  const of = (...behaviours) => mostTelling(behaviours, (behaviour) => ({ behaviour })).behaviour;
  expect([of('same', 'less'), of('less', 'different'), of('less', 'unknown')]).toEqual([
    'less',
    'different',
    'unknown',
  ]);
});
