import type { Budget } from '../../base/budget.ts';
import { sweepTable } from './sweep.ts';

export const MISSING = -1;

const FIRST_SLOTS = 1024;
/** Up to here it grows fourfold. */
const SMALL_SLOTS = 2 ** 16;
const SLOT_BYTES = 16;

/** The results of operations on one or two nodes, of which the first is never the empty set. */
export class OperationCache {
  /** For each slot: the two nodes, the operation, and its result. */
  #slots = new Int32Array(4 * FIRST_SLOTS);
  #mask = FIRST_SLOTS - 1;
  #count = 0;
  readonly #budget: Budget;
  readonly #maxSlots: number;
  readonly #isLossy: boolean;

  /** With `maxSlots`, a new result takes the place of an old one. Without, none is ever lost. */
  constructor(budget: Budget, maxSlots = Infinity) {
    this.#budget = budget;
    this.#maxSlots = maxSlots;
    this.#isLossy = maxSlots < Infinity;
    budget.countBytes(SLOT_BYTES * FIRST_SLOTS);
  }

  get bytes(): number {
    return this.#slots.byteLength;
  }

  get(operation: number, a: number, b: number): number {
    const slots = this.#slots;
    for (let slot = hash(operation, a, b) & this.#mask; ; slot = (slot + 1) & this.#mask) {
      const at = 4 * slot;
      if (slots[at] === a && slots[at + 1] === b && slots[at + 2] === operation) return slots[at + 3];
      if (this.#isLossy || slots[at] === 0) return MISSING;
    }
  }

  set(operation: number, a: number, b: number, result: number): number {
    const size = this.#mask + 1;
    if (size < this.#maxSlots && ++this.#count > 0.6 * size) this.#grow((size < SMALL_SLOTS ? 4 : 2) * size);
    this.#put(operation, a, b, result);
    return result;
  }

  /** Forgets what speaks of other nodes. */
  keepOnly(isLive: (node: number) => boolean): void {
    const slots = this.#slots;
    this.#count = 0;
    sweepTable(slots, 4, (a, at) => {
      if (!(isLive(a) && isLive(slots[at + 1]) && isLive(slots[at + 3]))) return;
      this.#put(slots[at + 2], a, slots[at + 1], slots[at + 3]);
      this.#count++;
    });
  }

  #put(operation: number, a: number, b: number, result: number): void {
    const slots = this.#slots;
    let slot = hash(operation, a, b) & this.#mask;
    if (!this.#isLossy) while (slots[4 * slot] !== 0) slot = (slot + 1) & this.#mask;
    slots[4 * slot] = a;
    slots[4 * slot + 1] = b;
    slots[4 * slot + 2] = operation;
    slots[4 * slot + 3] = result;
  }

  #grow(size: number): void {
    const old = this.#slots;
    this.#budget.countBytes(SLOT_BYTES * size);
    this.#slots = new Int32Array(4 * size);
    this.#mask = size - 1;
    this.#count = 0;
    for (let at = 0; at < old.length; at += 4) {
      if (old[at] === 0) continue;
      this.#put(old[at + 2], old[at], old[at + 1], old[at + 3]);
      this.#count++;
    }
    this.#budget.countBytes(-old.byteLength);
  }
}

function hash(operation: number, a: number, b: number): number {
  const mixed = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca77) + Math.imul(operation, 0xc2b2ae3d);
  return mixed ^ (mixed >>> 15);
}
