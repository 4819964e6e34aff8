import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { nodeCount } from '../../engine/graph/graph.ts';
import type { Net, Transition } from '../../models/net/net.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import type { StateSpace } from '../behaviour/state-space.ts';
import { BLIND } from '../opacity/observer/observer.ts';
import { exploredOrCapped } from '../opacity/space/explore.ts';
import { withinStates } from '../opacity/task/effort.ts';

/** More copies than this would take longer to compile than to search. */
const MOST_COPIES = 5000;
/** Cases for each move. */
const MANY_CASES = 1.5;
/** What the order of further moves is worth. Wide visible work is better taken apart into blocks. */
const VISIBLE_STATES = 20_000;

/** One move of a split net: the move that it is a case of, and which of the places asked about are marked before it. */
export interface MoveCase {
  readonly origin: number;
  readonly marked: readonly number[];
  /** Whether some run is known to have it. */
  readonly occurs: boolean;
}

/** The cases of all moves, and the state space in which they were found, with a case for each label. */
export interface MoveCases {
  readonly cases: readonly MoveCase[];
  readonly space?: StateSpace;
  /** The moves of which that space has every order. */
  readonly ordered?: ReadonlySet<number>;
}

/**
 * For each move, the sets of its places that are marked where it occurs. `asked` gives the places of each move. The
 * space also keeps the order of the `visible` ones, if that costs little.
 */
export function casesOf(
  behaviour: Behaviour,
  asked: ReadonlyMap<number, ReadonlySet<number>>,
  visible: ReadonlySet<number>,
  budget: Budget,
): MoveCases {
  const { transitions } = behaviour.net!;
  const unseen = (origin: number): MoveCase => ({ origin, marked: [], occurs: asked.size === 0 });
  if (asked.size === 0) return { cases: transitions.map((_, origin) => unseen(origin)) };
  const watched = new Set([...asked.values()].flatMap((places) => [...places]));
  const touches = ({ outputs, resets }: Transition): boolean =>
    outputs.some(({ place }) => watched.has(place)) || resets.some((place) => watched.has(place));
  const needed = [...transitions.keys()].filter((move) => asked.has(move) || touches(transitions[move]));
  const wanted = [...new Set([...needed, ...visible])];
  const wider =
    wanted.length > needed.length
      ? withinStates(VISIBLE_STATES, budget, () => behaviour.reducedSpace!(wanted, budget))
      : undefined;
  const explore = (): StateSpace => wider ?? behaviour.reducedSpace!(needed, budget);
  const { space, limit } = exploredOrCapped(behaviour, BLIND, true, budget, explore);
  const found: MoveCase[] = [];
  const numbers = transitions.map(() => new Map<string, number>());
  const foundAt = new Int32Array(space.labels.length);
  for (let state = 0; state < nodeCount(space); state++) {
    if (state % 256 === 0) budget.tick();
    let all: readonly number[] | undefined;
    for (let edge = space.firstEdge[state]; edge < space.firstEdge[state + 1]; edge++) {
      const origin = space.labels[edge];
      const places = asked.get(origin);
      const marked = places ? (all ??= space.markedPlaces(state)).filter((place) => places.has(place)) : [];
      const key = marked.join();
      if (!numbers[origin].has(key)) numbers[origin].set(key, found.push({ origin, marked, occurs: true }) - 1);
      foundAt[edge] = numbers[origin].get(key)!;
    }
    if (found.length > transitions.length + MOST_COPIES)
      throw new LimitReached('effort', 'there are too many combinations of values');
  }
  const cases: MoveCase[] = [];
  const labelOf: number[] = [];
  numbers.forEach((own, origin) => {
    for (const at of own.values()) labelOf[at] = cases.push(found[at]) - 1;
    if (own.size === 0) cases.push(unseen(origin));
  });
  if (limit) return { cases };
  return {
    cases,
    space: { ...space, labels: foundAt.map((at) => labelOf[at]) },
    ordered: new Set(wider ? wanted : needed),
  };
}

/** The behaviour of a split net, which has many moves and so is slow to search. The space of its cases spares that. */
export function withSpaceOfCases(
  split: Behaviour,
  { cases, space, ordered }: MoveCases,
  moves: number,
  seen: readonly number[],
): Behaviour {
  if (!space || cases.length === moves) return split;
  const suits = (visible: readonly number[]): boolean =>
    !space.isReduced || visible.every((move) => ordered!.has(cases[move].origin));
  return {
    ...split,
    // Values that are shown together tie its parts into knots.
    isSmall: (budget) => (cases.length > MANY_CASES * moves && suits(seen)) || split.isSmall!(budget),
    reducedSpace: (visible, budget) => (suits(visible) ? space : split.reducedSpace!(visible, budget)),
  };
}

/** The same runs, with one move for each case. */
export function splitInto(model: ProcessModel, cases: readonly MoveCase[]): ProcessModel {
  const { net, shape } = model;
  if (cases.length === net.transitions.length) return model;
  const copies = groupBy(cases.keys(), (move) => cases[move].origin);
  const renumbered = (moves: readonly number[]): number[] => moves.flatMap((move) => copies.get(move)!);
  const transitions = [...copies].flatMap(([origin, moves]) => {
    const sets = moves.map((move) => cases[move].marked);
    const counts = groupBy(sets.flat(), (place) => place);
    const bySize = [...groupBy(sets, ({ length }) => length)];
    return sets.map((marked) => {
      const needed = marked.filter((place) => counts.get(place)!.length < sets.length);
      // What must be marked tells it from the other cases, but for those that have all of that and more.
      const wider = bySize.flatMap(([size, own]) =>
        size > marked.length ? own.filter((other) => needed.every((place) => other.includes(place))) : [],
      );
      const empty = new Set(wider.flat().filter((place) => !marked.includes(place)));
      return requiring(net.transitions[origin], needed, [...empty]);
    });
  });
  const split: Net = {
    ...net,
    transitions,
    messages: net.messages.map((own) => ({
      ...own,
      sentBy: renumbered(own.sentBy),
      receivedBy: renumbered(own.receivedBy),
    })),
    approximations: net.approximations.map((own) => ({
      ...own,
      addedMoves: own.addedMoves && renumbered(own.addedMoves),
      replayedMoves: own.replayedMoves && renumbered(own.replayedMoves),
      droppedAfter: own.droppedAfter && renumbered(own.droppedAfter),
    })),
  };
  const endEvents = shape?.endEvents.map((own) => ({
    ...own,
    reachedBy: renumbered(own.reachedBy),
    renewedBy: renumbered(own.renewedBy),
  }));
  return { ...model, net: split, shape: shape && endEvents && { ...shape, endEvents } };
}

/** Places of values hold one token at most. */
function requiring(transition: Transition, marked: readonly number[], empty: readonly number[]): Transition {
  const { inputs, outputs, inhibitors, resets } = transition;
  const lacks = (arcs: Transition['inputs'], place: number): boolean => arcs.every((arc) => arc.place !== place);
  const arcs = (list: readonly number[]): Transition['inputs'] => list.map((place) => ({ place, weight: 1 }));
  const read = marked.filter((place) => lacks(inputs, place));
  return {
    ...transition,
    inputs: [...inputs, ...arcs(read)],
    outputs: [...outputs, ...arcs(read.filter((place) => !resets.includes(place) && lacks(outputs, place)))],
    inhibitors: [...inhibitors, ...arcs(empty.filter((place) => lacks(inhibitors, place)))],
  };
}
