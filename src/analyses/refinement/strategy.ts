import type { Budget } from '../../base/budget.ts';
import { until, within } from '../../models/csp/evaluate/meter.ts';
import type { Behaviour } from '../../models/csp/machine/behaviour.ts';
import { Reduced } from '../../models/csp/machine/reduction.ts';
import type { SearchResult } from './evidence.ts';
import { checkFreedom } from './freedom.ts';
import { nearestDeadlock } from './greedy.ts';
import { hasNoDeadCombination } from './static-deadlock.ts';

/** A search of up to this many states is not worth reducing. */
const PLAIN_STATES = 200_000;
/** A reduction has this many states to show that it helps. */
const TRIAL_STATES = 20_000;
/** What a search for a shorter counterexample may take: words of states, and for a reduced one, states times components. */
const SHORTENING_WORDS = 8_000_000;
const SHORTENING_EFFORT = 100_000;

export type Search = (process: Behaviour, budget: Budget) => SearchResult;

/** For a search that depends only on traces, stable failures and divergences. `isAsked` reduces from the start. */
export function searchReducing(process: Behaviour, search: Search, isAsked: boolean, budget: Budget): SearchResult {
  return withShortcut(process, search, isAsked, budget, () => {
    const reduced = Reduced.of(process, 'failures');
    if (!reduced) return undefined;
    const upTo = (cap: number): SearchResult | undefined => within(budget, cap, (meter) => search(reduced, meter));
    const result = upTo(TRIAL_STATES) ?? (reduced.isWorthwhile ? upTo(Infinity) : undefined);
    return result && { ...result, isShortest: false };
  });
}

/** Deadlock alone allows stronger shortcuts, and a reduction that keeps a shortest run. */
export function searchForDeadlock(
  process: Behaviour,
  seesDivergence: boolean,
  isAsked: boolean,
  budget: Budget,
): SearchResult {
  const searchFor =
    (divergence: boolean): Search =>
    (own, meter) =>
      checkFreedom(own, { deadlock: true, divergence }, meter);
  const deadlocks = searchFor(false);
  const shortcut = (): SearchResult | undefined => {
    if (hasNoDeadCombination(process, budget)) return { violation: undefined, states: 0, transitions: 0 };
    const reduced = Reduced.of(process, 'deadlocks');
    if (!reduced) return undefined;
    const trial = isAsked ? Math.ceil(SHORTENING_EFFORT / reduced.inner.tables.leaves.length) : TRIAL_STATES;
    const result = within(budget, trial, (meter) => deadlocks(reduced, meter));
    if (result || isAsked) return result ?? nearestDeadlock(reduced, budget);
    return reduced.isWorthwhile ? deadlocks(reduced, budget) : undefined;
  };
  const asked = isAsked ? shortcut() : undefined;
  if (asked?.violation) return asked;
  if (seesDivergence && process.mayDiverge) return searchReducing(process, searchFor(true), isAsked, budget);
  return asked ?? withShortcut(process, deadlocks, false, budget, isAsked ? () => undefined : shortcut);
}

/**
 * Searches the process itself, and tries the shortcut once that has grown large. A counterexample from there that may not be
 * a shortest one is kept in reserve while the search goes on for a while.
 */
function withShortcut(
  process: Behaviour,
  search: Search,
  isAsked: boolean,
  budget: Budget,
  shortcut: () => SearchResult | undefined,
): SearchResult {
  const patience = Math.min(SHORTENING_WORDS / process.width, budget.maxStates / 2);
  let isTried = false;
  let other: SearchResult | undefined;
  const isEnough = (states: number): boolean => {
    if (!isTried && (isAsked || states > PLAIN_STATES)) [isTried, other] = [true, shortcut()];
    return other !== undefined && (!other.violation || other.isShortest !== false || states > patience);
  };
  return (isEnough(0) ? undefined : until(budget, isEnough, (meter) => search(process, meter))) ?? other!;
}
