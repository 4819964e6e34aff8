import type { Budget } from '../../../base/budget.ts';
import { PassedBudget } from '../../../engine/passed-budget.ts';

/** A budget that knows how much memory has been charged through it. */
export class Meter extends PassedBudget {
  bytes = 0;

  override countBytes(bytes: number): void {
    this.bytes += bytes;
    super.countBytes(bytes);
  }
}

/** For tables whose entries are not states, and so are limited only by time and memory. */
export class TableMeter extends Meter {
  constructor(holder: Budget) {
    super(holder);
    this.maxStates = Infinity;
  }

  override countStates(): void {
    this.tick();
  }
}

/** Runs work whose memory is free again afterwards. */
export function metered<Result>(meter: Meter, work: (meter: Meter) => Result): Result {
  try {
    return work(meter);
  } finally {
    meter.countBytes(-meter.bytes);
  }
}

class TooLarge extends Error {}

class CappedMeter extends Meter {
  readonly #cap: number;

  constructor(holder: Budget, cap: number) {
    super(holder);
    this.#cap = cap;
  }

  override countStates(states: number): void {
    super.countStates(states);
    if (states > this.#cap) throw new TooLarge();
  }
}

/**
 * Tries a search that is only worth `cap` states. Unlike `Budget.attempt`, it never stops the lasting tables that the
 * search draws on, which charge the budget directly.
 */
export function within<Result>(budget: Budget, cap: number, search: (meter: Budget) => Result): Result | undefined {
  try {
    return metered(new CappedMeter(budget, cap), search);
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}
