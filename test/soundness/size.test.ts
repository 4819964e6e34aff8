import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainSize } from '../../src/analyses/explore/explain.ts';
import { measureNet } from '../../src/analyses/explore/net-size.ts';
import { Budget } from '../../src/base/budget.ts';
import { loadingOnDemand } from '../../src/engine/on-demand.ts';
import { findPump } from '../../src/models/net/bounds.ts';
import { countTimeInTicks } from '../support/clock.ts';
import { enabled, isSafe, netOf, nets, reachable } from '../support/nets.ts';
import { tangle } from '../symbolic/support.ts';
import { replay } from '../../src/models/net/token-game.ts';

const anyNet = fc.oneof(nets(), nets({ noise: 40 }), nets({ extended: true }), nets({ extended: true, noise: 40 }));
const degree = (net, marking) => net.transitions.filter((step) => enabled(step, marking)).length;
const sizeOf = (net, limits = {}) =>
  loadingOnDemand(() => explainSize(measureNet(net, new Budget(limits)), undefined, net));

test('states, edges, deadlock and safeness are those of listing the markings', async () => {
  await fc.assert(
    fc.asyncProperty(anyNet, async (net) => {
      const markings = reachable(net);
      fc.pre(markings !== undefined);
      expect(await sizeOf(net)).toMatchObject({
        complete: true,
        states: markings.length,
        edges: markings.reduce((sum, marking) => sum + degree(net, marking), 0),
        deadlock: markings.some((marking) => degree(net, marking) === 0),
        safe: isSafe(markings),
        deadTasks: net.transitions.flatMap((step, at) =>
          markings.some((own) => enabled(step, own)) ? [] : [`t${at}`],
        ),
      });
      const { deadlock, deadlockRun } = await sizeOf(net);
      if (deadlock)
        expect(
          degree(
            net,
            replay(
              net,
              deadlockRun.map((id) => +id.slice(1)),
            ),
          ),
        ).toBe(0);
    }),
  );
});

test('the count of an unbounded net ends, and says why', async () => {
  await fc.assert(
    fc.asyncProperty(nets({ noise: 60 }), async (net) => {
      fc.pre(findPump(net, new Budget()) !== undefined);
      expect(await sizeOf(net)).toMatchObject({
        complete: false,
        safe: false,
        cause: 'unbounded',
        reason: expect.stringContaining('unbounded'),
      });
    }),
  );
});

test('large counts and wide states are stored whole', async () => {
  expect(await sizeOf(netOf([70_000, 0], [[[0], [1, 1]]]))).toMatchObject({
    states: 70_001,
    edges: 70_000,
    complete: true,
  });
  const ring = Array.from({ length: 300 }, (_, place) => [[place], [(place + 1) % 300]]);
  const twoTokens = netOf(
    ring.map((_, place) => (place === 0 ? 2 : 0)),
    ring,
  );
  expect(await sizeOf(twoTokens)).toMatchObject({
    states: (300 * 301) / 2,
    edges: 300 * 300,
    deadlock: false,
  });
});

test.each([
  [{ maxStates: 1000 }, '1000 states'],
  [{ maxMemory: 1 }, '1 MB'],
  [{ timeout: 0.2 }, '0.2 s'],
])('the limit %o ends a search with its reason', async (limits, reason) => {
  countTimeInTicks();
  expect(await sizeOf(tangle(300), limits)).toMatchObject({
    complete: false,
    exitStatus: 3,
    safe: true,
    deadlock: null,
    reason: expect.stringContaining(reason),
  });
});

test('the run to a deadlock is a shortest one, also where diagrams count and stubborn sets do not help', async () => {
  // Sixteen steps each take one of ten shared tokens, and the last takes three.
  const steps = Array.from({ length: 16 }, (_, at) => [[at + 1, ...Array(at === 15 ? 3 : 1).fill(0)], []]);
  const { deadlockRun } = await sizeOf(netOf([10, ...steps.map(() => 1)], steps));
  expect(deadlockRun).toHaveLength(8);
  expect(deadlockRun).toContain('t15');
});

test('an arc that gives two tokens makes a net unsafe', async () => {
  expect(await sizeOf(netOf([1, 0], [[[0], [1, 1]]]))).toMatchObject({ states: 2, safe: false });
});
