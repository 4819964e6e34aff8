import fc from 'fast-check';
import { expect, test } from 'vitest';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { exposedSecrets } from '../../src/analyses/exposure/decide.ts';
import { sightOf } from '../../src/analyses/opacity/observer/observer.ts';
import { doubtsOnSecrets, taskSecrets } from '../../src/analyses/opacity/task/secret.ts';
import { keptInSlice } from '../../src/analyses/opacity/task/slices.ts';
import { TaskSolver } from '../../src/analyses/opacity/task/solver.ts';
import { TaskSpace } from '../../src/analyses/opacity/task/task-space.ts';
import { Budget } from '../../src/base/budget.ts';
import { closure } from '../../src/base/collections.ts';
import { barring } from '../../src/models/net/barred.ts';
import { startingIn, wholeRuns } from '../bpmn/language.ts';
import { sketchOf, xmlOf } from '../bpmn/sketch.ts';
import { read } from '../bpmn/support.ts';
import { Twin } from '../bpmn/twin.ts';
import { keepsSecret } from '../bpmn/verdicts.ts';
import { seeded } from '../support/nets.ts';
import { observerOf, seeds, twoStages } from './block-models.ts';

/** The moves that may fare otherwise if this one does. */
function movesAfter({ transitions }, first) {
  const placesOf = (...lists) => lists.flat().map((arc) => arc.place ?? arc);
  return closure([first], (move) => {
    const { inputs, outputs, resets } = transitions[move];
    const changed = placesOf(inputs, outputs, resets);
    const looks = (other) => placesOf(other.inputs, other.inhibitors).some((place) => changed.includes(place));
    return [...transitions.keys()].filter((other) => looks(transitions[other]));
  });
}

test('what a slice of an approximated net keeps, the search of all states keeps in each net that it may stand for', () => {
  const counts = { kept: 0, lost: 0 };
  const property = fc.property(seeds, (seed) => {
    const random = seeded(seed);
    const { net } = twoStages(random);
    const tasks = [...net.transitions.keys()].filter((move) => net.elements[move].role === 'task');
    const touched = [...movesAfter(net, tasks[random.below(tasks.length)])];
    const doubt = { direction: 'both', elements: touched, affectsCompletion: true, dependsOnlyOnTokens: true };
    const model = netBehaviour({ net: { ...net, approximations: [doubt] } });
    const [missing, surplus] = [0, 1].map(() => new Set(touched.filter(() => random.chance(20))));
    const transitions = net.transitions.map((own, move) =>
      surplus.has(move) ? { ...own, outputs: own.outputs.map((arc) => ({ ...arc, weight: 2 })) } : own,
    );
    const file = netBehaviour({ net: barring({ ...net, transitions }, (move) => missing.has(move)) });
    const budget = new Budget();
    const space = budget.try(() => file.stateSpace('interleaving', budget), 1000).value;
    if (!space) return;
    const [observer, secrets] = [observerOf(model, random), exposedSecrets(model).slice(0, 6)];
    const plain = new TaskSolver(new TaskSpace(file, 'interleaving', { space }, budget), observer, budget).solve(
      secrets,
    );
    secrets.forEach((secret, at) => {
      if (keptInSlice(model, observer, [secret], budget)) {
        counts.kept++;
        expect(plain[at].learnt).toEqual([]);
      } else if (plain[at].learnt.length > 0 && keptInSlice(netBehaviour({ net }), observer, [secret], budget))
        counts.lost++;
    });
  });
  fc.assert(property);
  expect(counts.kept).toBeGreaterThan(15);
  // To overlook the approximation would have given these wrong verdicts.
  expect(counts.lost).toBeGreaterThan(0);
});

const task = ['task'];
const CHOICE = ['split', 'xor', 'xor', task, task];
const small = fc.constantFrom(task, CHOICE, ['cycle', task], ['split', 'and', 'and', task, task], ['sub', CHOICE]);

/** Work that can overlap itself or pile up, which the net follows only roughly. */
const rough = fc.constantFrom(
  ['repeat', { multi: { isSequential: false } }, ['sequence', task, task]],
  ['boundary', 'timer', false, null, task, 'xor', null],
  ['eventSub', 'timer', false, task, task],
  ['sequence', ['split', 'and', 'xor', task, task], ['sub', task]],
);

/** A choice before it, after it, beside it, around it or in a loop with it. */
const planned = fc.tuple(small, rough, small).chain(([near, far, last]) => {
  const choice = ['sequence', CHOICE, near];
  return fc.constantFrom(
    ['sequence', choice, ['sequence', far, last]],
    ['sequence', choice, far],
    ['sequence', ['sequence', choice, last], far],
    ['sequence', far, choice],
    ['sequence', ['split', 'and', 'and', choice, far], last],
    ['sequence', ['split', 'xor', 'xor', choice, far], last],
    ['sequence', ['split', 'xor', 'xor', choice, task], far],
    ['cycle', ['sequence', choice, far]],
  );
});

test('and so does the token game of a file whose work overlaps itself', () => {
  let compared = 0;
  const property = fc.property(planned, seeds, (first, seed) => {
    const sketch = sketchOf({ first });
    const model = read(xmlOf(sketch));
    const [behaviour, twin, starting] = [netBehaviour(model), new Twin(sketch), startingIn(model.net)];
    const { chance } = seeded(seed);
    const indexOf = (id) => behaviour.elements.findIndex((element) => element.id === id);
    const tasks = [...twin.tasks].filter((id) => indexOf(id) >= 0);
    const seen = tasks.filter((id) => chance(35) && !twin.listening.has(id));
    const silence = chance(75);
    const sight = sightOf(behaviour, seen.map(indexOf));
    const observer = { name: '', sight, rules: [], places: [], noticesSilence: silence };
    const sees = new Set(seen.flatMap((id) => (starting.has(id) ? [`+${id}`, id] : [id])));
    const kept = tasks.filter((id) => {
      const secrets = taskSecrets(behaviour)([indexOf(id)]);
      const isDoubted = !seen.includes(id) && doubtsOnSecrets(behaviour, observer, secrets).length > 0;
      return isDoubted && keptInSlice(behaviour, observer, secrets, new Budget());
    });
    const runs = kept.length > 0 && wholeRuns(sketch, starting, { most: 2 }, 300);
    if (!runs) return;
    compared += kept.length;
    const leaking = kept.filter((id) => !keepsSecret(runs, id, starting.has(id), { sees, silence }));
    expect(leaking, `seen: ${seen.join()}\n${xmlOf(sketch)}`).toEqual([]);
  });
  fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) });
  expect(compared).toBeGreaterThan(5);
});
