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
