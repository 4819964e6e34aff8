import type { Budget } from '../../base/budget.ts';
import { buildGraph } from '../../engine/graph.ts';
import { withBoundedNet } from '../../models/net/bounds.ts';
import type { Marking, Net } from '../../models/net/net.ts';
import { StepSystem } from '../../models/net/steps.ts';
import { replay } from '../../models/net/token-game.ts';
import { NameIndex } from '../../models/selector.ts';
import type { Semantics, Subject, World } from './subject.ts';

/** `markings` lists the initial markings, if they are not the net's own. */
export function netSubject(net: Net, markings?: (budget: Budget) => Marking[]): Subject {
  const { places, elements, participants, messages, transitions } = net;
  const index = new NameIndex(places);
  // The checks of one model share its state space.
  const worlds: Partial<Record<Semantics, World>> = {};
  const markingOf = (world: World, state: number): number[] => places.map((_, place) => world.tokens(state, place));
  return {
    kind: 'net',
    elements,
    participants,
    messages,
    moves: transitions,
    placeId: (place) => places[place].id,
    placeName: (place) => places[place].name,
    placeNames: () => places.map(({ name }) => name),
    findPlaces: (selectors) => selectors.map((selector) => index.find(selector)),
    doubtAbout: (watched, read) => doubtAbout(net, new Set(watched), new Set(read)),
    explore(semantics, budget) {
      const world = (worlds[semantics] ??= exploreNet(net, semantics, budget, markings?.(budget)));
      budget.countBytes(8 * (world.targets.length + world.firstEdge.length));
      return world;
    },
    confirm(world, states, steps) {
      steps.forEach((step, at) => {
        const after = replay(net, step, markingOf(world, states[at]));
        if (after.some((tokens, place) => tokens !== world.tokens(states[at + 1], place))) {
          throw new Error('A witness does not replay');
        }
      });
    },
    isOwnStart: (world, state) => markingOf(world, state).every((tokens, place) => tokens === places[place].tokens),
  };
}

function exploreNet(net: Net, semantics: Semantics, budget: Budget, markings?: Marking[]): World {
  return withBoundedNet(net, budget, { markings }, (system) => {
    const stepped = semantics === 'step' ? new StepSystem(system, budget) : undefined;
    const { store, ...graph } = buildGraph(stepped ?? system, budget);
    const { words, width } = store;
    return {
      ...graph,
      stepOf: (label) => stepped?.steps.itemsOf(label) ?? [label],
      tokens: (state, place) => system.layout.tokens(words, state * width, place),
      markedPlaces: (state) => system.layout.markedPlaces(words, state * width).toSorted((a, b) => a - b),
      justRan: () => [],
    };
  });
}

function doubtAbout(net: Net, watched: ReadonlySet<number>, read: ReadonlySet<number>): string | undefined {
  if (net.approximations.length === 0) return undefined;
  const touching = net.transitions.filter(({ inputs, outputs }) =>
    [...inputs, ...outputs].some(({ place }) => read.has(place)),
  );
  const exposed = new Set([...watched, ...touching.map(({ element }) => element)]);
  return net.approximations.find(({ elements }) => elements.some((element) => exposed.has(element)))?.reason;
}
