import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { BreadthFirstSearch, NO_STATE } from '../../src/engine/explicit/breadth-first.ts';
import { components } from '../../src/engine/graph/components.ts';
import { buildGraph, graphOf, GraphWalk } from '../../src/engine/graph/graph.ts';
import { reducedGraph } from '../../src/engine/explicit/reduced-graph.ts';
import { firability } from '../../src/models/net/barred.ts';
import { decideSafeness, findPump, Unbounded, withBoundedNet } from '../../src/models/net/bounds.ts';
import { Exclusion } from '../../src/models/net/exclusion.ts';
import { initialMarking } from '../../src/models/net/net.ts';
import { withPackedNet } from '../../src/models/net/packing.ts';
import { reach } from '../../src/models/net/reach.ts';
import { idleTransitions } from '../../src/models/net/structure.ts';
import { replay } from '../../src/models/net/token-game.ts';
import { enabled, isSafe, netOf, nets, reachable } from '../support/nets.ts';

const anyNet = fc.oneof(nets(), nets({ noise: 40 }), nets({ extended: true }), nets({ extended: true, noise: 40 }));
const degree = (net, marking) => net.transitions.filter((step) => enabled(step, marking)).length;

/** Checks a property of a net and its markings, on nets that have few. */
function forBoundedNets(check) {
  fc.assert(
    fc.property(anyNet, (net) => {
      const markings = reachable(net);
      fc.pre(markings !== undefined);
      check(net, markings);
    }),
  );
}

test('generated code, with its skipped edges, visits the same states in the same order', () => {
  forBoundedNets((net) => {
    const budget = new Budget();
    withPackedNet(net, budget, {}, (system) => {
      const interpreted = buildGraph(system, budget);
      system.generate();
      const seen = [];
      const goal = (states, at) => seen.push(...states.subarray(at, at + system.width)) < 0;
      const search = new BreadthFirstSearch(system, budget, { goal });
      search.run();
      const { words, size, width } = interpreted.store;
      expect(seen).toEqual([...words.subarray(0, size * width)]);
      expect(search.edges).toBe(interpreted.targets.length);
      expect(buildGraph(system, budget).labels).toEqual(interpreted.labels);
    });
  });
});

test('generated code shows each transition that can fire and changes something', () => {
  forBoundedNets((net, markings) => {
    const budget = new Budget();
    const shown = new Set(idleTransitions(net));
    withPackedNet(net, budget, {}, (system) => {
      system.generate();
      const onLabels = (labels, count) => labels.subarray(0, count).forEach((label) => shown.add(label));
      new BreadthFirstSearch(system, budget, { onLabels }).run();
    });
    const live = net.transitions.flatMap((own, step) =>
      markings.some((marking) => enabled(own, marking)) ? step : [],
    );
    expect(shown).toEqual(new Set([...live, ...idleTransitions(net)]));
  });
});

test('a breadth-first path to a goal is a shortest run', () => {
  forBoundedNets((net, markings) => {
    const budget = new Budget();
    const wanted = markings.at(-1).join();
    withPackedNet(net, budget, {}, (system) => {
      const goal = (states, at) => system.layout.unpack(states, at).join() === wanted;
      const search = new BreadthFirstSearch(system, budget, { goal, keepPaths: true });
      const found = search.run();
      expect(found).not.toBe(NO_STATE);
      const { labels } = search.pathTo(found);
      expect(replay(net, labels).join()).toBe(wanted);
      expect(labels.length).toBe(new GraphWalk(buildGraph(system, budget)).from([0]).pathTo(found).labels.length);
    });
  });
});

test('places that the structure calls exclusive never hold two tokens between them', () => {
  forBoundedNets((net, markings) => {
    for (const set of new Exclusion(net, [initialMarking(net)], new Budget()).exclusiveSets()) {
      expect(Math.max(...markings.map((marking) => set.reduce((sum, place) => sum + marking[place], 0)))).toBeLessThan(
        2,
      );
    }
  });
});

test('the reduced graph keeps the deadlocks and the transitions that can fire', () => {
  forBoundedNets((net, markings) => {
    withPackedNet(net, new Budget(), {}, (system) => {
      const { store, firstEdge, labels } = reducedGraph(system, new Budget());
      const dead = [...Array(store.size).keys()].filter((state) => firstEdge[state] === firstEdge[state + 1]);
      expect(dead.map((state) => system.layout.unpack(store.words, state * store.width).join()).toSorted()).toEqual(
        markings
          .filter((marking) => degree(net, marking) === 0)
          .map(String)
          .toSorted(),
      );
      expect(new Set(labels)).toEqual(
        new Set(
          [...net.transitions.keys()].filter((step) =>
            markings.some((marking) => enabled(net.transitions[step], marking)),
          ),
        ),
      );
    });
  });
});

test('safeness and reachability under stubborn sets are those of listing the markings', () => {
  forBoundedNets((net, markings) => {
    expect('graph' in decideSafeness(net, new Budget())).toBe(isSafe(markings));
    expect(findPump(net, new Budget())).toBeUndefined();
    for (const [step, transition] of net.transitions.entries()) {
      const run = reach(net, [step], new Budget());
      expect(run !== undefined).toBe(markings.some((marking) => enabled(transition, marking)));
      if (run) replay(net, run);
    }
  });
});

test('an unbounded net is told by a loop that can repeat and adds tokens', () => {
  fc.assert(
    fc.property(nets({ noise: 60 }), (net) => {
      const pump = findPump(net, new Budget());
      fc.pre(pump !== undefined);
      const once = replay(net, [...pump.run, ...pump.loop]);
      expect(replay(net, [...pump.loop, ...pump.loop], once)[pump.place]).toBeGreaterThan(once[pump.place]);
    }),
  );
});

test('a reduced search that overflows late is not repeated before the loop is found', () => {
  // The loop starts only when the first place has given all its tokens to the last, which has room for them.
  const net = netOf(
    [12_000, 0, 2 ** 14],
    [
      [[0], [2]],
      [[], [1], [0]],
    ],
  );
  const budget = new Budget();
  let searches = 0;
  const search = (system) => [searches++, reducedGraph(system, budget)];
  expect(() => withBoundedNet(net, budget, { isReduced: true }, search)).toThrow(Unbounded);
  expect(searches).toBe(1);
});

test('the checks of a net share a proof that a move never fires, but no search that was cut short', () => {
  // The second move needs one token more than the first can give.
  const net = netOf(
    [50, 0],
    [
      [[0], [1]],
      [Array(51).fill(1), []],
    ],
  );
  const moves = [1];
  const mayFire = (maxStates) => firability(net, new Budget({ maxStates }))(moves);
  expect([mayFire(5), mayFire(1000), mayFire(5)]).toEqual([true, false, false]);
});

test('two nodes share a component exactly when each reaches the other', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 }), (successors) => {
      const graph = graphOf(successors);
      const { componentOf } = components(graph);
      const reaches = (from, to) => new GraphWalk(graph).from([from]).reached(to);
      for (const a of successors.keys()) {
        for (const b of successors.keys()) {
          expect(componentOf[a] === componentOf[b]).toBe(reaches(a, b) && reaches(b, a));
          if (reaches(a, b)) expect(componentOf[a]).toBeGreaterThanOrEqual(componentOf[b]);
        }
      }
    }),
  );
});
