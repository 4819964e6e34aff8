import { type Budget, LimitReached } from '../base/budget.ts';

const MIN_WORDS = 256;
const SMALL_WORDS = 2 ** 20;
const LEAP = 64;
const MAX_WORDS = 2 ** 31;

/**
 * A longer copy of the first `used` words. Large arrays leap in size: untouched pages cost nothing,
 * and each copy briefly doubles the memory in use.
 */
export function enlarged(words: Int32Array, used: number, needed: number): Int32Array {
  const wanted = Math.min(words.length * (words.length < SMALL_WORDS ? 4 : LEAP), MAX_WORDS);
  for (let length = Math.max(wanted, needed, MIN_WORDS); length >= needed && length <= MAX_WORDS; length >>>= 1) {
    try {
      const larger = new Int32Array(length);
      larger.set(words.subarray(0, used));
      return larger;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  throw outOfMemory();
}

export function outOfMemory(): LimitReached {
  return new LimitReached('memory', 'the machine has no more memory to give');
}

const CHARGE_WORDS = 4096;

/** A growing list of 32-bit integers, off the JavaScript heap and counted against a budget. */
export class IntList {
  /** Replaced when the list grows. */
  items: Int32Array = new Int32Array(16);
  length = 0;
  #paidFor = 0;
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  push(item: number): void {
    if (this.length === this.#paidFor) {
      this.#budget.countBytes(4 * CHARGE_WORDS);
      this.#paidFor += CHARGE_WORDS;
    }
    if (this.length === this.items.length) this.items = enlarged(this.items, this.length, this.length + 1);
    this.items[this.length++] = item;
  }

  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
