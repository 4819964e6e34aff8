import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { BreadthFirstSearch, NO_STATE } from '../../src/engine/breadth-first.ts';
import { hushflow, root, scratch } from '../support/command.ts';
import { parallelProcess } from '../support/nets.ts';

const HELPER = `import(${JSON.stringify(pathToFileURL(`${root}/dist/index.js`).href)})
  .then(({ assistSearch }) => assistSearch(require('node:worker_threads').workerData))`;
const [STORED, HELPERS] = [32, 112];

/** A random graph on 400,000 numbers, of which the successors of `poison` cannot be computed. */
function scrambled(poison = -1) {
  const next = new Int32Array(2);
  return {
    width: 2,
    start: (into) => into.push(-1, Int32Array.of(1, ~1), 0),
    expand(states, at, into) {
      if (states[at] === poison) throw new Error('poison');
      for (let label = 0; label < (states[at] % 1009 === 0 ? 0 : states[at] % 99_991 === 5 ? 9000 : 4); label++) {
        next[0] = (Math.imul(states[at] * 5 + label, 0x9e3779b1) >>> 7) % 400_000;
        next[1] = ~next[0];
        into.push(label, next, 0);
      }
    },
  };
}

function outcome(system, limits, goal, isThreaded) {
  let batchesSent = 0;
  let signals;
  const lendThread = (work) => {
    new Worker(HELPER, { eval: true, workerData: work }).unref();
    ({ signals } = work.ring);
    while (Atomics.wait(signals, HELPERS, 0, 10) === 'timed-out');
  };
  const watched = (states, at) => {
    batchesSent = Math.max(batchesSent, signals?.[STORED] ?? 0);
    return states[at] === goal;
  };
  const budget = new Budget({ ...limits, lendThread: isThreaded ? lendThread : undefined });
  const search = new BreadthFirstSearch(system, budget, { goal: watched, keepPaths: true });
  let end;
  try {
    const found = search.run();
    end = found === NO_STATE ? 'complete' : search.pathTo(found);
  } catch (error) {
    end = error.message;
  }
  expect(batchesSent > 10).toBe(isThreaded);
  const { size, words } = search.store;
  const order = words.subarray(0, 2 * size).reduce((hash, word) => (Math.imul(hash, 31) + word) | 0, 0);
  return { end, size, order, edges: search.edges, deadlock: search.deadlock };
}

const all = new BreadthFirstSearch(scrambled(), new Budget());
all.run();
const stateNumber = (id) => all.store.words[2 * id];

test.each([
  ['a complete search', scrambled(), {}, -1, 'complete'],
  ['a goal', scrambled(), {}, stateNumber(300_000), expect.objectContaining({ labels: expect.any(Array) })],
  ['a limit on states', scrambled(), { maxStates: 250_001 }, -1, expect.stringContaining('250001 states')],
  ['a limit on memory', scrambled(), { maxMemory: 8 }, -1, expect.stringContaining('8 MB')],
  ['an error in the model', scrambled(stateNumber(150_000)), {}, -1, 'poison'],
])('a second thread changes nothing in %s', (_, system, limits, goal, end) => {
  const alone = outcome(system, limits, goal, false);
  expect(alone.end).toEqual(end);
  expect(outcome(system, limits, goal, true)).toEqual(alone);
});

test.each([
  ['a complete search', parallelProcess(10, 3), [], '1,048,578 states'],
  [
    'a limit',
    parallelProcess(11, 3).replace('MARKING start', 'MARKING start, end'),
    ['--max-states', '2000000'],
    'At least 2,000,000 states',
  ],
  [
    'a count that overflows late',
    `${parallelProcess(10, 3)} TRANSITION a CONSUME p9_3, p8_3, p7_3, p6_3, p5_3; PRODUCE end:2;`,
    [],
    'states',
  ],
])('the command gives the same report on one, two and three threads, after %s', (_, net, flags, shown) => {
  const folder = scratch({ 'a.lola': net });
  const [one, ...more] = ['1', '2', '3'].map(
    (jobs) => hushflow(['explore', 'a.lola', '--jobs', jobs, ...flags], folder).stdout,
  );
  expect(one).toContain(shown);
  expect(more).toEqual([one, one]);
});
