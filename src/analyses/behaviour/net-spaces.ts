import type { Budget } from '../../base/budget.ts';
import { reducedGraph } from '../../engine/explicit/reduced-graph.ts';
import { type ActionSystem, withConflicts } from '../../engine/explicit/stubborn.ts';
import { buildGraph, nodeCount, type StateGraph } from '../../engine/graph/graph.ts';
import { reaching } from '../../engine/graph/paths.ts';
import { withBoundedNet } from '../../models/net/bounds.ts';
import { initialMarking, type Marking, type Net } from '../../models/net/net.ts';
import type { PackingOptions } from '../../models/net/packing.ts';
import { StepSystem } from '../../models/net/steps.ts';
import type { NetSystem } from '../../models/net/system.ts';
import type { Behaviour, FiringSemantics } from './behaviour.ts';
import { cappedSpace } from './capped-space.ts';
import { isDead, type StateSpace } from './state-space.ts';

/** Up to this size the whole graph is as quick as a reduced one, and its runs are shorter. */
const SMALL_STATES = 1000;
/** Nor is a reduction worth its cost if the whole graph is at most this many times as large. */
const LITTLE_SAVED = 2;
/** Where most moves keep their order, stubborn sets are large and slow, so the whole graph is tried up to this size. */
const MOSTLY_SEEN_STATES = 9000;
/** Reduced spaces are kept for those who see the same moves, up to this many states in all. */
const STATES_KEPT = 100_000;

export type InitialMarkings = (budget: Budget) => Marking[];

/** The state spaces of a net, which its checks share. */
export function netSpaces(
  net: Net,
  markings?: InitialMarkings,
): Pick<Behaviour, 'stateSpace' | 'isSmall' | 'reducedSpace' | 'spaceWithin' | 'cappedSpace'> {
  const spaces: Partial<Record<FiringSemantics, StateSpace>> = {};
  const stateSpace = (semantics: FiringSemantics, budget: Budget): StateSpace =>
    paidFor((spaces[semantics] ??= wholeSpace(net, semantics, budget, markings?.(budget))), budget);
  /** The net is known to have more states than this. */
  let exceeded = 0;
  const spaceWithin = (maxStates: number, budget: Budget): StateSpace | undefined => {
    if (maxStates <= exceeded) return undefined;
    const space = budget.try(() => stateSpace('interleaving', budget), maxStates).orThrow();
    if (!space) exceeded = maxStates;
    return space;
  };
  let isSmall: boolean | undefined;
  let isWholeAsGood: boolean | undefined;
  let firstReduced = 0;
  const kept = new Map<string, StateSpace>();
  let statesKept = 0;
  const reducedOnce = (visible: readonly number[], budget: Budget): StateSpace | undefined => {
    const key = visible.toSorted((a, b) => a - b).join();
    if (kept.has(key)) return kept.get(key);
    const space = reducedSpace(net, visible, budget, markings?.(budget));
    if (space && (statesKept += nodeCount(space)) <= STATES_KEPT) kept.set(key, space);
    return space;
  };
  let capped: { space: StateSpace | undefined } | undefined;
  return {
    stateSpace,
    spaceWithin,
    // A net with far more moves than states costs more to take apart than to search.
    isSmall: (budget) =>
      budget.try(() => spaceWithin(Math.max(SMALL_STATES, net.transitions.length >> 1), budget)).value !== undefined,
    reducedSpace(visible, budget) {
      // A stubborn set may look at every transition, so a net with many is also allowed more states.
      isSmall ??= spaceWithin(Math.max(SMALL_STATES, net.transitions.length), budget) !== undefined;
      // Where all can be interrupted, stubborn sets save little. One whole space then serves the further observers.
      if (firstReduced > SMALL_STATES) isWholeAsGood ??= spaceWithin(LITTLE_SAVED * firstReduced, budget) !== undefined;
      const isWholeQuicker = (): boolean =>
        2 * visible.length > net.transitions.length &&
        budget.try(() => spaceWithin(MOSTLY_SEEN_STATES, budget)).value !== undefined;
      const reduced = isSmall || isWholeAsGood || isWholeQuicker() ? undefined : reducedOnce(visible, budget);
      if (reduced) firstReduced ||= nodeCount(reduced);
      return reduced ? paidFor(reduced, budget) : stateSpace('interleaving', budget);
    },
    cappedSpace(maxStates, budget) {
      const starts = (): Marking[] => markings?.(budget) ?? [initialMarking(net)];
      capped ??= { space: budget.try(() => cappedSpace(net, starts(), budget), maxStates).orThrow() };
      return capped.space && paidFor(capped.space, budget);
    },
  };
}

function paidFor(space: StateSpace, budget: Budget): StateSpace {
  budget.countBytes(8 * (space.targets.length + space.firstEdge.length));
  return space;
}

/** Every run of the net. */
export function wholeSpace(
  net: Net,
  semantics: FiringSemantics,
  budget: Budget,
  markings?: readonly Marking[],
): StateSpace {
  return withBoundedNet(net, budget, packingOf(net, markings), (system) => {
    if (semantics === 'interleaving') return spaceOf(system, buildGraph(system, budget));
    const stepped = new StepSystem(system, budget);
    return { ...spaceOf(system, buildGraph(stepped, budget)), stepOf: (label) => stepped.steps.itemsOf(label) };
  });
}

/**
 * For each finished case of the net, a case with the same transitions and the visible ones in the same order. Stubborn
 * sets leave out the other orders. Undefined if some run cannot finish, since these cases would not stand for it.
 */
export function reducedSpace(
  net: Net,
  visible: readonly number[],
  budget: Budget,
  markings?: readonly Marking[],
): StateSpace | undefined {
  const space = withBoundedNet(net, budget, { ...packingOf(net, markings), isReduced: true }, (system) =>
    spaceOf(system, reducedGraph(keepingOrder(system, visible), budget)),
  );
  const finishing = reaching(space, (state) => isDead(space, state));
  return finishing.count === nodeCount(space) ? { ...space, isReduced: true } : undefined;
}

/** Where instances overlap, tokens do too, and each count that overflows starts a look for unboundedness. */
export function packingOf({ approximations }: Net, markings?: readonly Marking[]): PackingOptions {
  return { markings, bits: approximations.length > 0 ? 2 : undefined };
}

/** The visible transitions count as being in conflict with each other. */
function keepingOrder(system: NetSystem, visible: readonly number[]): ActionSystem {
  const conflicts = new Map(visible.map((move) => [move, [...system.conflicts(move), system.groups.length]]));
  return withConflicts(system, [...system.groups, visible], (move) => conflicts.get(move) ?? system.conflicts(move));
}

function spaceOf({ layout }: NetSystem, { store, ...graph }: StateGraph): StateSpace {
  const { words, width } = store;
  return {
    ...graph,
    stepOf: (transition) => [transition],
    tokens: (state, place) => layout.tokens(words, state * width, place),
    markedPlaces: (state) => layout.markedPlaces(words, state * width).sort((a, b) => a - b),
    justRan: () => [],
  };
}
