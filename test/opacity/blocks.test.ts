import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hubWithPartners, inclusiveSplit, parallelChoices } from '../../bench/wide-processes.ts';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { exposedSecrets } from '../../src/analyses/exposure/decide.ts';
import { BlockSolver } from '../../src/analyses/opacity/task/blocks/solver.ts';
import { TaskSolver } from '../../src/analyses/opacity/task/solver.ts';
import { TaskSpace } from '../../src/analyses/opacity/task/task-space.ts';
import { check, exposure } from '../../src/api/index.ts';
import { Budget } from '../../src/base/budget.ts';
import { collaboration, flows, model, sub } from '../bpmn/draw.ts';
import { blocks, drawBlock } from '../bpmn/random.ts';
import { read } from '../bpmn/support.ts';
import { seeded } from '../support/nets.ts';
import { blockNet, inclusiveModel, observerOf, outcomesOf, seeds, subProcessModel } from './block-models.ts';

const lengthOf = ({ noticed, endsInSilence }) => noticed.length + Number(endsInSilence);
const summary = ({ learnt }) =>
  learnt.map(({ occurrence, isSettled, show }) => [occurrence, isSettled, lengthOf(show().witness)]);

/** Gives how many models had their answer from blocks, and how many secrets from a slice. */
function agreement(subjects, share = 1) {
  const counts = { whole: 0, sliced: 0 };
  const property = fc.property(subjects, seeds, (subject, seed) => {
    const behaviour = netBehaviour(subject);
    const budget = new Budget();
    const space = budget.try(() => behaviour.stateSpace('interleaving', budget), 4000).value;
    const secrets = exposedSecrets(behaviour).slice(0, 32);
    if (!space || secrets.length === 0) return;
    const observer = observerOf(behaviour, seeded(seed));
    const taskSpace = new TaskSpace(behaviour, 'interleaving', { space }, budget);
    const plain = new TaskSolver(taskSpace, observer, budget).solve(secrets);
    const solver = new BlockSolver(behaviour, seed % 4 === 0);
    secrets.slice(0, 3).forEach((secret, at) => {
      if (!solver.keepsInSlice(observer, [secret], () => true, budget)) return;
      counts.sliced++;
      expect(plain[at]).toEqual({ learnt: [], open: [] });
    });
    // The parts that it finds for another observer are used again where they suit.
    if (seed % 3 > 0) solver.solve(observerOf(behaviour, seeded(seed + 1)), secrets.slice(seed % 2), budget);
    const known = solver.solve(observer, secrets, budget);
    if (!known) return;
    counts.whole++;
    expect(known.map(summary)).toEqual(plain.map(summary));
    known.forEach(({ learnt }, at) => {
      for (const { occurrence, show } of learnt)
        expect(outcomesOf(space, observer, secrets[at], show().witness)).toEqual([occurrence]);
    });
  });
  fc.assert(property, { numRuns: Math.ceil(share * fc.readConfigureGlobal().numRuns) });
  return counts;
}

test('blocks and slices tell what the search of all states does, on nets with partners, variables and look-alikes', () => {
  const { whole, sliced } = agreement(seeds.map((seed) => blockNet(seeded(seed))));
  expect(whole).toBeGreaterThan(50);
  expect(sliced).toBeGreaterThan(5);
});

test('and on inclusive splits', () => {
  const subjects = seeds.map((seed) => inclusiveModel(seeded(seed)));
  expect(agreement(subjects, 1 / 3).whole).toBeGreaterThan(20);
});

test('and among events that interrupt, signal and terminate', () => {
  const subjects = fc.tuple(blocks, blocks).map((parts) => read(drawBlock(['then', ...parts]).file));
  expect(agreement(subjects, 1 / 3).whole).toBeGreaterThan(20);
});

test('and on sub-processes, with parallel work that they wait for', () => {
  expect(
    agreement(
      seeds.map((seed) => subProcessModel(seeded(seed))),
      1 / 3,
    ).whole,
  ).toBeGreaterThan(50);
});

test('and on branches that are never joined, or have starts of their own', () => {
  const subjects = seeds.map((seed) => {
    const { below, chance } = seeded(seed);
    let count = 0;
    const ladder = (from, rungs) => {
      const at = count++;
      const second = chance(60) ? `> R${at} ` : '';
      const rung = `${from} > xor${at} > L${at} > xorJoin${at}; xor${at} ${second}> xorJoin${at}`;
      return rungs === 0 ? `${from} > end${at}` : `${rung}; ${ladder(`xorJoin${at}`, rungs - 1)}`;
    };
    const P = flows(`start > First > and; ${ladder('and', 4)}; ${ladder('and', 4 + below(2))}`);
    return read(collaboration(chance(40) ? { P, Q: flows(ladder('start2', 1)) } : { P }));
  });
  expect(agreement(subjects, 1 / 20).whole).toBeGreaterThan(5);
});

test.each([
  ['parallel branches', parallelChoices(30), 'L1', 'Right0 does-not-run after Left0'],
  ['partners', hubWithPartners(12), 'Hub', undefined],
  ['the branches of an inclusive split', inclusiveSplit(30), 'L1', undefined],
])('exposure takes %s one at a time', async (_, content, name, expected) => {
  const report = await exposure({ model: { name: 'wide.bpmn', content }, maxStates: 1000 });
  expect(report.complete).toBe(true);
  const { learns } = report.observers.find((observer) => observer.name === name);
  const told = learns.map(({ task, fact, observation }) => `${task} ${fact} after ${observation.join()}`);
  expect(told.find((text) => text.includes('does-not-run'))).toBe(expected);
});

test('a leak among many branches has its mend', async () => {
  const model = { name: 'wide.bpmn', content: parallelChoices(40) };
  const { checks } = await check({ model, secret: ['Right0'], observer: ['lane:L1'], maxStates: 1000 });
  expect(checks[0].leaks.map(({ fact, mend }) => [fact, mend.hide])).toEqual([
    ['runs', ['Left0']],
    ['does-not-run', ['Left0']],
  ]);
});

test('a secret is kept however many tokens heap up after it', async () => {
  const text = 'start > xor1 > Secret > xor2; xor1 > Other > xor2; xor2 > A > B > A; B > C > D > end';
  const { checks } = await check({
    model: { name: 'a.bpmn', content: model(text) },
    secret: ['Secret'],
    observer: ['D'],
  });
  expect(checks[0].verdict).toBe('holds');
});

test('the branches in a sub-process are taken one at a time too', async () => {
  const all = Array.from({ length: 24 }, (_, at) => at);
  const lines = all.map(
    (at) => `and1 > xor${at} > Left${at} > xorJoin${at} > and2; xor${at} > Right${at} > xorJoin${at}`,
  );
  const Inner = sub(`start3 > and1; ${lines.join('; ')}; and2 > end3`);
  const content = model('start > Outer > Last > end', { Outer: sub('start2 > Inner > end2', { Inner }) });
  const observer = all.map((at) => `Left${at}`);
  const report = await exposure({ model: { name: 'a.bpmn', content }, observer, maxStates: 1000 });
  expect(report.observers[0].learns).toHaveLength(2 * all.length);
});

test('branches that are never joined are taken one at a time too', async () => {
  const all = Array.from({ length: 24 }, (_, at) => at);
  const lines = all.map((at) => `and1 > xor${at} > Left${at} > end; xor${at} > Right${at} > end`);
  const content = model(`start > and1; ${lines.join('; ')}`);
  const observer = all.map((at) => `Left${at}`);
  const report = await exposure({ model: { name: 'a.bpmn', content }, observer, maxStates: 1000 });
  expect(report.observers[0].learns).toHaveLength(2 * all.length);
});
