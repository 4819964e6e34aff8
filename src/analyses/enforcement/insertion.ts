import type { Budget } from '../../base/budget.ts';
import {
  type Estimates,
  estimatesOf,
  ListNumbers,
  type Plant,
  productOf,
  type WatchedSecret,
  winningPositions,
} from './plant.ts';

/** The plant with an insertion function at its output. */
interface Insertion {
  /** Inserted events are ordinary events of it, which lead through further copies of a state. */
  readonly closedLoop: Plant;
  /** In a state of the closed loop, the events that are inserted before a real one. */
  readonly rules: readonly { readonly state: number; readonly events: readonly number[]; readonly before: number }[];
}

/** One way to pass a real event on: the looks inserted before it, and the position that follows. */
interface Reply {
  readonly inserted: readonly string[];
  readonly position: number;
}

/**
 * An insertion function (Wu and Lafortune 2014) puts false events before each real one, so that the observer sees only
 * what the plant could show without giving the secret away. It is a strategy in a game on pairs of estimates, the true
 * and the believed. Undefined is a proof that there is none that spares the `fixed` events.
 */
export function insertionFor(
  plant: Plant,
  watch: WatchedSecret,
  budget: Budget,
  fixed: ReadonlySet<number> = new Set(),
): Insertion | undefined {
  const insertable = watch.looks.map((look, event) => (fixed.has(event) ? undefined : look));
  const estimates = estimatesOf(plant, watch, budget);
  const { next, reveals } = estimates;
  if (reveals[0]) return undefined;
  const detours = new Map<number, Map<number, string[]>>();
  const positions = new ListNumbers(budget);
  positions.of([0, 0]);
  const replies: Map<string, Reply[]>[] = [];
  for (const [real, believed] of positions.lists) {
    if (!detours.has(believed)) detours.set(believed, safeWordsFrom(estimates, believed, new Set(insertable), budget));
    const repliesTo = (look: string, realNext: number): Reply[] =>
      [...detours.get(believed)!].flatMap(([estimate, inserted]) => {
        const believedNext = next[estimate].get(look);
        budget.countBytes(64);
        return believedNext === undefined || reveals[believedNext]
          ? []
          : { inserted, position: positions.of([realNext, believedNext]) };
      });
    replies.push(new Map([...next[real]].map(([look, realNext]) => [look, repliesTo(look, realNext)])));
    budget.tick();
  }
  const needs = replies.map((own) => [...own.values()].map((options) => options.map(({ position }) => [position])));
  const wins = winningPositions(needs, budget);
  if (!wins[0]) return undefined;

  const replyTo = (position: number, event: number): Reply | undefined =>
    replies[position].get(watch.looks[event]!)?.find((reply) => wins[reply.position]);
  const eventsOf = ({ inserted }: Reply): number[] => inserted.map((look) => insertable.indexOf(look));
  // While events are inserted, a state also holds the real edge that waits, and how many are out.
  const closedLoop = productOf(
    plant,
    plant.initial.map((state) => [state, 0]),
    ([state, position, waiting, done = 0]) =>
      plant.edges[state].flatMap(([event, target], edge) => {
        if (waiting !== undefined && edge !== waiting) return [];
        const reply = replyTo(position, event);
        if (reply && done < reply.inserted.length)
          return [[eventsOf(reply)[done], [state, position, edge, done + 1]] as const];
        return [[event, [target, reply?.position ?? position]] as readonly [number, readonly number[]]];
      }),
    budget,
  );
  const rules = closedLoop.parts.flatMap(([own, position, waiting], state) =>
    (waiting === undefined ? plant.edges[own] : []).flatMap(([before]) => {
      const reply = replyTo(position, before);
      return reply?.inserted.length ? { state, events: eventsOf(reply), before } : [];
    }),
  );
  return { closedLoop, rules };
}

/** A shortest word to each estimate that can be reached without giving the secret away, the shortest first. */
function safeWordsFrom(
  { next, reveals }: Estimates,
  start: number,
  looks: ReadonlySet<string | undefined>,
  budget: Budget,
): Map<number, string[]> {
  const words = new Map<number, string[]>([[start, []]]);
  for (const [estimate, word] of words) {
    budget.countBytes(64 + 8 * word.length);
    for (const [look, to] of next[estimate])
      if (looks.has(look) && !reveals[to] && !words.has(to)) words.set(to, [...word, look]);
  }
  return words;
}

/** Whether all that the closed loop shows is something that the plant can show without giving the secret away. */
export function staysSafe(plant: Plant, closedLoop: Plant, watch: WatchedSecret, budget: Budget): boolean {
  const { next, reveals } = estimatesOf(plant, watch, budget);
  const LOST = -1;
  const { parts } = productOf(
    closedLoop,
    closedLoop.initial.map((state) => [state, 0]),
    ([state, estimate]) =>
      closedLoop.edges[state].map(([event, target]) => {
        const look = watch.looks[event];
        return [event, [target, look === undefined ? estimate : (next[estimate]?.get(look) ?? LOST)]];
      }),
    budget,
  );
  return parts.every(([, estimate]) => estimate !== LOST && !reveals[estimate]);
}
