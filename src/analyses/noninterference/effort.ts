import { type Budget, LimitReached } from '../../base/budget.ts';
import type { Net } from '../../models/net/net.ts';

// Effort is counted in states, not in time, so that the same input gives the same answer on any machine.
const FIRST_EFFORT = 3000;
const EFFORT_FOR_A_FULL_LIST = 200_000;
const SHARE_FOR_A_FULL_LIST = 1 / 250;
export const EFFORT_GROWTH = 8;

/** What a short search may take. It is enough for the reduced graph of a structured process. */
export function firstEffort(net: Net): number {
  return FIRST_EFFORT + 4 * net.transitions.length;
}

/** Once a leak is found, the effort for listing the others. It grows with the net, and with the user's limit on states. */
export function effortForAFullList(net: Net, { maxStates, isBrief }: Budget): number {
  return isBrief
    ? 0
    : Math.max(EFFORT_FOR_A_FULL_LIST, EFFORT_GROWTH * firstEffort(net), Math.floor(maxStates * SHARE_FOR_A_FULL_LIST));
}

/** Runs searches on one budget. A limit ends only the search that meets it, so what the others decided is kept. */
export class SearchRunner {
  readonly budget: Budget;
  /** The last limit that stopped a search. */
  limit: LimitReached | undefined;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  /** After any other limit, a smaller search may still end. */
  get isExhausted(): boolean {
    return this.limit?.limit === 'time' || this.limit?.limit === 'effort';
  }

  /** Notes a limit that has been reached since the last search. */
  tick(): void {
    try {
      this.budget.tick();
    } catch (limit) {
      if (!(limit instanceof LimitReached)) throw limit;
      this.limit = limit;
    }
  }

  /** Undefined if the search takes more than `effort` states, or meets a limit. */
  run<T>(search: (budget: Budget) => T, effort = Infinity): T | undefined {
    const { budget } = this;
    const { value, limit } = budget.try(() => budget.try(() => search(budget), effort).orThrow());
    this.limit = limit ?? this.limit;
    return value;
  }
}
