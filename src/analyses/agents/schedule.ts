import { LimitReached } from '../../base/budget.ts';
import type { Effort } from '../../engine/sat/effort.ts';

/** A search that pauses now and then, and ends with an answer or with none. */
export interface Strand<T> {
  readonly work: Iterator<void, T | undefined>;
  /** It waits until the others have each spent this much. */
  readonly delay?: number;
  /** Its share of the effort, against 1. */
  readonly share?: number;
}

/** The first answer. The strand that has spent least goes next, so the result does not depend on the clock. */
export function race<T>(strands: readonly Strand<T>[], effort: Effort, allowance = Infinity): T | undefined {
  const end = effort.spent + allowance;
  const running = new Map(strands.map((strand) => [strand, strand.delay ?? 0]));
  while (running.size > 0 && effort.spent < end) {
    const [strand, spent] = [...running].reduce((least, other) => (other[1] < least[1] ? other : least));
    const before = effort.spent;
    try {
      const { done, value } = strand.work.next();
      if (done && value !== undefined) return value;
      if (done) running.delete(strand);
      else running.set(strand, spent + (effort.spent - before + 1) / (strand.share ?? 1));
    } catch (error) {
      // One strand may outgrow the memory while another still has a chance.
      if (!(error instanceof LimitReached && error.limit === 'memory' && running.size > 1)) throw error;
      running.delete(strand);
    }
  }
  return undefined;
}

/** For work that only improves an answer already found: a limit ends it, and the answer stands. */
export function withinLimits<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitReached) return undefined;
    throw error;
  }
}
