import type { Budget } from '../../base/budget.ts';
import { BreadthFirstSearch } from '../../engine/breadth-first.ts';
import type { Successors, TransitionSystem } from '../../engine/system.ts';
import { type Behaviour, stateIn, TAU, TICK } from '../../models/csp/machine/behaviour.ts';
import { Divergence } from '../../models/csp/machine/divergence.ts';
import type { Flaw, SearchResult } from './evidence.ts';

/** A search that stops at the first state, in breadth-first order, in which `inspect` finds a flaw. */
export function findFlaw(
  system: TransitionSystem,
  budget: Budget,
  inspect: (states: Int32Array, at: number, moves: Successors, from: number) => Flaw | undefined,
): SearchResult {
  let found: { state: number; flaw: Flaw } | undefined;
  let isReplaying = false;
  const expand = (states: Int32Array, at: number, into: Successors, via?: number): void => {
    if (found && !isReplaying) return;
    const from = into.count;
    system.expand(states, at, into, via);
    // `inspect` may drop moves, and the path must not be found again by one of those.
    const flaw = inspect(states, at, into, from);
    if (flaw) found ??= { state: at / system.width, flaw };
  };
  const watched = { width: system.width, start: (into: Successors) => system.start(into), expand };
  const search = new BreadthFirstSearch(watched, budget, { keepPaths: true, until: () => found !== undefined });
  search.run();
  isReplaying = true;
  const counts = { states: search.store.size, transitions: search.edges };
  if (!found) return { ...counts, violation: undefined };
  const { labels, states } = search.pathTo(found.state);
  return {
    ...counts,
    violation: { labels, states: states.map((own) => stateIn(search.store, own)), flaw: found.flaw },
  };
}

/** Leaves out the states after a tick, which are no deadlocks. A tick still counts as a move. */
export function dropTicks(process: Behaviour, moves: Successors, from: number): void {
  const { labels, words, width } = moves;
  for (let move = moves.count - 1; move >= from; move--) {
    if (process.eventOf(labels[move]) !== TICK) continue;
    labels.copyWithin(move, move + 1, moves.count);
    words.copyWithin(move * width, (move + 1) * width, moves.count * width);
    moves.count--;
    moves.skipped++;
  }
}

export function checkFreedom(
  process: Behaviour,
  from: { deadlock: boolean; divergence: boolean },
  budget: Budget,
): SearchResult {
  const divergence = from.divergence && process.mayDiverge ? new Divergence(process, budget) : undefined;
  return findFlaw(process, budget, (states, at, moves, first) => {
    if (from.deadlock && moves.count === first && moves.skipped === 0) return { kind: 'deadlock' };
    dropTicks(process, moves, first);
    if (!divergence) return undefined;
    // A silent step may be among those that the search was spared.
    let mayBeUnstable = moves.skipped > 0;
    for (let move = first; move < moves.count; move++) mayBeUnstable ||= process.eventOf(moves.labels[move]) <= TAU;
    return mayBeUnstable && divergence.from(states, at) ? { kind: 'divergence', lasso: divergence.lasso! } : undefined;
  });
}
