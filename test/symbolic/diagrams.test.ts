import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explore } from '../../src/api/index.ts';
import { Budget } from '../../src/base/budget.ts';
import { changesOf } from '../../src/engine/symbolic/counters.ts';
import { FlowBasis } from '../../src/engine/symbolic/flows.ts';
import { Hypergraph } from '../../src/engine/symbolic/hypergraph.ts';
import { MarkingSets } from '../../src/engine/symbolic/markings.ts';
import { variableOrders } from '../../src/engine/symbolic/orders.ts';
import { semiflows } from '../../src/engine/symbolic/semiflows.ts';
import { Sifter } from '../../src/engine/symbolic/sifting.ts';
import { surveyStateSpace } from '../../src/engine/symbolic/survey.ts';
import { RunTracer } from '../../src/engine/symbolic/trace.ts';
import { replay } from '../../src/models/net/token-game.ts';
import { enabled, isSafe, nets, parallelProcess, reachable, seeded } from '../support/nets.ts';
import { boundedNets, exploredSets, finished, systemOf, tangle } from './support.ts';

const isDead = (net, marking) => !net.transitions.some((step) => enabled(step, marking));

test('saturation finds the reachable markings in any order, and a run to each', () => {
  fc.assert(
    fc.property(boundedNets, fc.nat(), ({ net, markings }, seed) => {
      const sets = exploredSets(net, seed);
      const members = sets.members(sets.reachable, Infinity);
      expect(members.map((values) => sets.markingOf(values).join()).sort()).toEqual(markings.map(String).sort());
      const tracer = new RunTracer(sets, sets.saturation);
      for (const values of members.slice(-5)) {
        const marking = sets.markingOf(values);
        expect(replay(net, tracer.runTo(sets.initial, values))).toEqual(marking);
      }
    }),
  );
});

test('the survey agrees with listing the markings', () => {
  fc.assert(
    fc.property(boundedNets, ({ net, markings }) => {
      const survey = finished(surveyStateSpace(systemOf(net), new Budget(), 0));
      expect(survey).toMatchObject({
        states: BigInt(markings.length),
        firings: net.transitions.map((step) => BigInt(markings.filter((marking) => enabled(step, marking)).length)),
        hasDeadlock: markings.some((marking) => isDead(net, marking)),
      });
      expect(survey.unsafePlace === undefined).toBe(isSafe(markings));
      if (!isSafe(markings)) expect(markings.some((marking) => marking[survey.unsafePlace] > 1)).toBe(true);
      if (survey.hasDeadlock) expect(isDead(net, replay(net, survey.deadlockRun))).toBe(true);
    }),
  );
});

test('each order has each place once, and each semiflow is an invariant', () => {
  fc.assert(
    fc.property(nets({ noise: 30 }), (net) => {
      for (const { order } of variableOrders(systemOf(net)))
        expect(order.flat().sort((a, b) => a - b)).toEqual([...net.places.keys()]);
      for (const weights of semiflows(systemOf(net))) {
        const sum = (arcs) => arcs.reduce((total, { place, weight }) => total + weight * (weights.get(place) ?? 0), 0);
        for (const { inputs, outputs } of net.transitions) expect(sum(outputs)).toBe(sum(inputs));
      }
    }),
  );
});

/** The rank of a matrix of small whole numbers, by elimination without fractions. */
function rankOf(rows) {
  const pivot = rows.find((row) => row.some((value) => value !== 0n));
  if (!pivot) return 0;
  const at = pivot.findIndex((value) => value !== 0n);
  return 1 + rankOf(rows.map((row) => row.map((value, column) => value * pivot[at] - pivot[column] * row[at])));
}

test('as few flows reach across each gap of a line as any basis allows', () => {
  fc.assert(
    fc.property(nets({ noise: 30 }), fc.nat(), (net, seed) => {
      const { below } = seeded(seed);
      const rank = (places) =>
        rankOf(net.transitions.map((step) => places.map((place) => BigInt(changesOf(step).get(place) ?? 0))));
      const flows = new FlowBasis(systemOf(net));
      for (let round = 0; round < 2; round++) {
        const line = [...net.places.keys()].reduce((own, place) => own.toSpliced(below(place + 1), 0, place), []);
        const gap = below(line.length);
        const sides = [line.slice(0, gap), line.slice(gap)];
        const crossing = flows
          .along(line)
          .filter((flow) => sides.every((side) => flow.some((own) => side.includes(own))));
        expect(crossing).toHaveLength(rank(sides[0]) + rank(sides[1]) - rank(line));
      }
    }),
  );
});

test('a shuffled chain is put back in line', () => {
  const { below } = seeded(1);
  const chain = Array.from({ length: 60 }).reduce((own, _, at) => own.toSpliced(below(at + 1), 0, at), []);
  const links = chain.slice(1).map((vertex, at) => [chain[at], vertex]);
  const graph = new Hypergraph(
    60,
    links,
    links.map(() => 1),
  );
  const sifter = new Sifter(1e7);
  let line = chain.toSorted((a, b) => a - b);
  for (let round = 0; round < 20; round++) line = sifter.rearranged(graph, line);
  expect([chain, chain.toReversed()]).toContainEqual(line);
});

test('a saturation that is paused again and again ends with the same markings', () => {
  const system = systemOf(tangle(16));
  const order = Array.from(system.initial[0], (_, place) => [place]);
  const [whole, paused] = [0, 1].map(() => new MarkingSets(system, order, new Budget()));
  whole.explore(Infinity);
  let turns = 1;
  while (!paused.explore(paused.forest.work + 3000)) {
    paused.forest.collect(paused.saturation.unfinished().flat());
    turns++;
  }
  expect(turns).toBeGreaterThan(2);
  expect(paused.found).toBe(whole.found);
  expect(whole.found).toBe(reachable(tangle(16), { limit: 10_000 }).length);
});

test('explore counts exactly where no search could list the states', async () => {
  const content = parallelProcess(50, 3) + '\nTRANSITION again CONSUME end; PRODUCE start;';
  const answer = await explore({ model: { name: 'wide.lola', content } });
  expect(answer).toMatchObject({ complete: true, exactStates: String(4n ** 50n + 2n), deadlock: false, safe: true });
  expect(answer.exactEdges).toBe(String(150n * 4n ** 49n + 3n));
});
