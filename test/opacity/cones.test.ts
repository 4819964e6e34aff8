import fc from 'fast-check';
import { expect, test } from 'vitest';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { exposedSecrets } from '../../src/analyses/exposure/decide.ts';
import { keptInCone } from '../../src/analyses/opacity/task/cones/keeping.ts';
import { conesToSearch } from '../../src/analyses/opacity/task/cones/leaking.ts';
import { TaskSolver } from '../../src/analyses/opacity/task/solver.ts';
import { TaskSpace, TaskSpaces } from '../../src/analyses/opacity/task/task-space.ts';
import { check } from '../../src/api/index.ts';
import { Budget } from '../../src/base/budget.ts';
import { model, sub } from '../bpmn/draw.ts';
import { seeded } from '../support/nets.ts';
import { observerOf, seeds, twoStages } from './block-models.ts';

test('what a cone keeps, or gives away, the search of all states does too', () => {
  const counts = { kept: 0, leaked: 0 };
  const property = fc.property(seeds, (seed) => {
    const random = seeded(seed);
    const behaviour = netBehaviour(twoStages(random));
    const budget = new Budget();
    const space = budget.try(() => behaviour.stateSpace('interleaving', budget), 1500).value;
    if (!space) return;
    const secrets = exposedSecrets(behaviour).slice(0, 6);
    const observer = observerOf(behaviour, random);
    const whole = new TaskSpace(behaviour, 'interleaving', { space }, budget);
    const learntOf = (taskSpace, who) =>
      new TaskSolver(taskSpace, who, budget).solve(secrets).map(({ learnt }) => learnt.map((one) => one.occurrence));
    const plain = learntOf(whole, observer);
    secrets.forEach((secret, at) => {
      if (!keptInCone(behaviour.net, observer.sight, [secret], () => true, budget)) return;
      counts.kept++;
      expect(plain[at]).toEqual([]);
    });
    const at = random.below(secrets.length);
    for (const cone of conesToSearch(behaviour, observer, secrets.slice(at, at + 1))) {
      const learnt = learntOf(new TaskSpaces(cone.behaviour, 'interleaving').of(cone.observer, budget), cone.observer);
      counts.leaked += learnt[at]?.length ?? 0;
      expect(plain[at] ?? []).toEqual(expect.arrayContaining(learnt[at] ?? []));
    }
  });
  fc.assert(property);
  expect(counts.kept).toBeGreaterThan(15);
  expect(counts.leaked).toBeGreaterThan(50);
});

const CHOICE = 'start > xor1 > Secret > xor2; xor1 > Other > xor2';
const SUB = { Sub: sub('start2 > In > end2') };

async function checked(text, special, observer, limits = {}) {
  const file = { name: 'a.bpmn', content: model(text, special) };
  return (await check({ model: file, secret: ['Secret'], observer, ...limits })).checks[0];
}

test.each([
  ['follows it', `${CHOICE}; xor2 > A > Sub > D > end; A > Sub`],
  ['is also reached past it', `start > A > Sub > D > end; ${CHOICE}; xor2 > Sub; A > B > A2 > Sub`],
  ['is also started by other work', `${CHOICE}; xor2 > A > Sub > D > end; Loose > B > Sub`],
])('a secret is kept before a sub-process that overlaps itself and %s', async (_, text) => {
  expect((await checked(text, SUB, ['In', 'D'])).verdict).toBe('holds');
});

test('but not before a setting that the check cannot follow, which may read anything', async () => {
  const special = { A: ['task', '', '<retries/>'] };
  expect((await checked(`${CHOICE}; xor2 > A > B > C > D > end`, special, ['D'])).verdict).toBe('unknown');
});

test('an early leak is shown though the rest has too many states', async () => {
  const branches = Array.from({ length: 12 }, (_, at) => `and1 > T${at} > xor3`).join('; ');
  const text = `${CHOICE}; Secret > Tell > xor2; xor2 > and1; ${branches}; xor3 > Last > end`;
  const seen = ['Tell', 'Last', ...Array.from({ length: 12 }, (_, at) => `T${at}`)];
  const { verdict, leaks } = await checked(text, {}, seen, { maxStates: 1000 });
  expect([verdict, leaks[0].fact, leaks[0].observation]).toEqual(['violated', 'runs', ['Tell']]);
});
