import { type Budget, LimitReached } from '../../../base/budget.ts';
import { PassedBudget } from '../../../engine/passed-budget.ts';

/** A budget that knows how much memory has been charged through it. */
export class Meter extends PassedBudget {
  bytes = 0;

  override countBytes(bytes: number): void {
    this.bytes += bytes;
    super.countBytes(bytes);
  }

  /** What was borrowed goes back to the holder too. */
  override borrow<T>(work: () => T, maxStates?: number): T {
    const before = this.bytes;
    try {
      return super.borrow(work, maxStates);
    } finally {
      this.countBytes(before - this.bytes);
    }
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

const MAX_HEAP_BYTES = 2 ** 30;

/** For what lives on the JavaScript heap, which is far smaller than the machine's memory. */
export class HeapMeter extends Meter {
  override countBytes(bytes: number): void {
    super.countBytes(bytes);
    if (this.bytes <= MAX_HEAP_BYTES) return;
    throw new LimitReached(
      'memory',
      'stopped at 1 GB of components (is a parameter unbounded, or a recursion through an operator?)',
    );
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

class GivenUp extends Error {}

class WatchedMeter extends Meter {
  readonly #isEnough: (states: number) => boolean;

  constructor(holder: Budget, isEnough: (states: number) => boolean) {
    super(holder);
    this.#isEnough = isEnough;
  }

  override countStates(states: number): void {
    super.countStates(states);
    if (this.#isEnough(states)) throw new GivenUp();
  }
}

/**
 * Runs a search, or gives it up when its number of states is enough. Unlike `Budget.attempt`, this never stops the lasting
 * tables that the search draws on, which charge the budget directly.
 */
export function until<Result>(
  budget: Budget,
  isEnough: (states: number) => boolean,
  search: (meter: Budget) => Result,
): Result | undefined {
  try {
    return metered(new WatchedMeter(budget, isEnough), search);
  } catch (error) {
    if (error instanceof GivenUp) return undefined;
    throw error;
  }
}

export function within<Result>(budget: Budget, cap: number, search: (meter: Budget) => Result): Result | undefined {
  return until(budget, (states) => states > cap, search);
}
