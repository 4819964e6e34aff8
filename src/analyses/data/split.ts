import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { nodeCount } from '../../engine/graph/graph.ts';
import type { Net, Transition } from '../../models/net/net.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { BLIND } from '../opacity/observer/observer.ts';
import { exploredOrCapped } from '../opacity/space/explore.ts';

/** More copies than this would take longer to compile than to search. */
const MOST_COPIES = 5000;

/** One move of a split net: the move that it is a case of, and which of the places asked about are marked before it. */
export interface MoveCase {
  readonly origin: number;
  readonly marked: readonly number[];
  /** Whether some run is known to have it. */
  readonly occurs: boolean;
}

/** For each move, the sets of its places that are marked where it occurs. `asked` gives the places of each move. */
export function casesOf(
  behaviour: Behaviour,
  asked: ReadonlyMap<number, readonly number[]>,
  budget: Budget,
): MoveCase[] {
  const { transitions } = behaviour.net!;
  const watched = new Set([...asked.values()].flat());
  const touches = ({ outputs, resets }: Transition): boolean =>
    outputs.some(({ place }) => watched.has(place)) || resets.some((place) => watched.has(place));
  const ordered = [...transitions.keys()].filter((move) => asked.has(move) || touches(transitions[move]));
  const { space } = exploredOrCapped(behaviour, BLIND, true, budget, () => behaviour.reducedSpace!(ordered, budget));
  const found = new Map<string, MoveCase>();
  for (let state = 0; state < nodeCount(space); state++) {
    if (state % 256 === 0) budget.tick();
    for (let edge = space.firstEdge[state]; edge < space.firstEdge[state + 1]; edge++) {
      for (const origin of space.stepOf(space.labels[edge])) {
        const marked = asked.get(origin)?.filter((place) => space.tokens(state, place) > 0) ?? [];
        found.set(`${origin} ${marked.join()}`, { origin, marked, occurs: true });
      }
    }
    if (found.size > transitions.length + MOST_COPIES)
      throw new LimitReached('effort', 'there are too many combinations of values');
  }
  const cases = groupBy(found.values(), ({ origin }) => origin);
  return transitions.flatMap((_, origin) => cases.get(origin) ?? [{ origin, marked: [], occurs: false }]);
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
