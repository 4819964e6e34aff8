import type { Budget } from '../../base/budget.ts';
import { within } from '../../models/csp/evaluate/meter.ts';
import type { Behaviour } from '../../models/csp/machine/behaviour.ts';
import { Reduced } from '../../models/csp/machine/reduction.ts';
import type { SearchResult } from './evidence.ts';
import { checkFreedom } from './freedom.ts';
import { nearestDeadlock } from './greedy.ts';

/** A search of up to this many states is not worth reducing. */
const PLAIN_STATES = 200_000;
/** A reduction has this many states to show that it helps. */
const TRIAL_STATES = 20_000;
/** What a search for a shorter counterexample may take: states, and for a reduced one, states times components. */
const SHORTENING_STATES = 4_000_000;
const SHORTENING_EFFORT = 100_000;

export type Search = (process: Behaviour, budget: Budget) => SearchResult;

/**
 * Runs a search on the process itself while that is small, and otherwise on a reduction of it, if one helps. A
 * counterexample from the reduction gives way to a shortest one where that can be found.
 */
export function searchReducing(process: Behaviour, search: Search, isAsked: boolean, budget: Budget): SearchResult {
  const small = isAsked ? undefined : within(budget, PLAIN_STATES, (own) => search(process, own));
  if (small) return small;
  const reduced = Reduced.of(process, 'failures');
  let result = reduced && within(budget, TRIAL_STATES, (own) => search(reduced, own));
  if (!result && reduced?.isWorthwhile) result = within(budget, Infinity, (own) => search(reduced, own));
  if (!result) return search(process, budget);
  if (!result.violation) return result;
  const cap = Math.min(SHORTENING_STATES, budget.maxStates / 2);
  return within(budget, cap, (own) => search(process, own)) ?? { ...result, isShortest: false };
}

/** Deadlock alone allows a stronger reduction, and one that keeps a shortest run. */
export function searchForDeadlock(
  process: Behaviour,
  seesDivergence: boolean,
  isAsked: boolean,
  budget: Budget,
): SearchResult {
  const search: Search = (own, meter) => checkFreedom(own, { deadlock: true, divergence: seesDivergence }, meter);
  if (seesDivergence && process.mayDiverge && !isAsked) return searchReducing(process, search, isAsked, budget);
  const small = isAsked ? undefined : within(budget, PLAIN_STATES, (own) => search(process, own));
  const reduced = small ? undefined : Reduced.of(process, 'deadlocks');
  if (!reduced) return small ?? search(process, budget);
  const deadlocks: Search = (own, meter) => checkFreedom(own, { deadlock: true, divergence: false }, meter);
  const trial = isAsked ? Math.ceil(SHORTENING_EFFORT / reduced.inner.tables.leaves.length) : TRIAL_STATES;
  let result = within(budget, trial, (own) => deadlocks(reduced, own));
  if (!result && !isAsked && !reduced.isWorthwhile) return search(process, budget);
  result ??= isAsked ? nearestDeadlock(reduced, budget) : deadlocks(reduced, budget);
  return result.violation || !seesDivergence || !process.mayDiverge
    ? result
    : searchReducing(process, search, isAsked, budget);
}
