import type { Budget } from '../../base/budget.ts';
import { enlarged } from '../int-list.ts';

const FIRST_SLOTS = 256;
const SMALL_SLOTS = 2 ** 22;
const MAX_LOAD = 0.7;
const WORDS_BETWEEN_CHECKS = 4096;
/** The top three bits of an entry tell how far it lies from the slot of its hash, up to FAR. */
const [DISTANCE_SHIFT, FAR] = [29, 7];
const HASH_BITS = ~(-1 << DISTANCE_SHIFT);

/** The length of the table for this many states. */
export function slotsFor(states: number): number {
  let slots = FIRST_SLOTS;
  while (states > Math.floor(slots * MAX_LOAD)) slots *= slots < SMALL_SLOTS ? 4 : 2;
  return slots;
}

/**
 * A set of packed states that numbers them from 0 in the order of arrival. States are compared whole.
 * A slot of the open-addressed table holds a state's *ordinal*, its number plus one. Its spare high bits are a *tag*
 * made from the hash, so that a probe seldom reads a state other than the one it looks for.
 */
export class StateStore {
  readonly width: number;
  /** State `id` starts at `words[id * width]`. Replaced when the store grows. */
  words: Int32Array;
  /** The table is the start of this array, and grows in place while it can. */
  slots: Int32Array = new Int32Array(FIRST_SLOTS);
  size = 0;
  #mask = FIRST_SLOTS - 1;
  #room = 0;
  /** Takes what `prefetch` reads, or the compiler would drop the reads. */
  readonly #sink = [0];
  readonly #budget: Budget | undefined;

  /** Without a budget, the caller watches the size. */
  constructor(width: number, budget?: Budget) {
    this.width = width;
    this.words = new Int32Array(64 * width);
    this.#budget = budget;
  }

  /** The number of the state at `from[at]`. It is new if it equals the size before the call. */
  add(from: Int32Array, at: number, hash = hashState(from, at, this.width)): number {
    const found = this.#probe(from, at, hash);
    if (found >= 0) return found;
    if (this.size === this.#room) {
      this.#makeRoom();
      return this.add(from, at, hash);
    }
    const { width, words } = this;
    const id = this.size++;
    for (let word = 0; word < width; word++) words[id * width + word] = from[at + word];
    this.slots[~found] = tagAt(~found, hash, this.#mask) | (id + 1);
    return id;
  }

  /** Reads the first slot for each hash, so that the cache misses overlap instead of stalling the probes one by one. */
  prefetch(hashes: Int32Array, from: number, to: number): void {
    const { slots } = this;
    const mask = this.#mask;
    let touched = 0;
    for (let index = from; index < to; index++) touched |= slots[hashes[index] & mask];
    this.#sink[0] = touched;
  }

  get tableLength(): number {
    return this.#mask + 1;
  }

  /** Grows the table now, if this many states would make it grow. */
  growFor(states: number): void {
    if (slotsFor(states) > this.tableLength) this.#rehash(slotsFor(states));
  }

  /** Takes note that another thread has filled the same memory. */
  catchUp(size: number, tableLength: number): void {
    this.size = this.#room = size;
    this.#mask = tableLength - 1;
  }

  /** The number of the state, or the complement of the free slot where it belongs. */
  #probe(from: Int32Array, at: number, hash: number): number {
    const { width, words, slots } = this;
    const mask = this.#mask;
    let slot = hash & mask;
    for (let entry = slots[slot]; entry !== 0; entry = slots[(slot = (slot + 1) & mask)]) {
      if ((entry & ~mask) !== tagAt(slot, hash, mask)) continue;
      const id = (entry & mask) - 1;
      if (sameState(words, id * width, from, at, width)) return id;
    }
    return ~slot;
  }

  #makeRoom(): void {
    const { size, width } = this;
    this.#budget?.countStates(size + 1);
    this.growFor(size + 1);
    this.#room = Math.min(
      size + Math.ceil(Math.min(size + 64, WORDS_BETWEEN_CHECKS / width)),
      Math.floor(this.tableLength * MAX_LOAD),
      this.#budget?.maxStates ?? Infinity,
    );
    this.#budget?.countBytes(4 * width * (this.#room - size));
    if (this.#room * width > this.words.length) this.words = enlarged(this.words, size * width, this.#room * width);
  }

  #rehash(length: number): void {
    this.#budget?.countBytes(4 * (length - this.tableLength));
    const before = this.tableLength;
    if (length > this.slots.length) this.slots = enlarged(this.slots, before, length);
    // Fresh pages too: one that is first read and then written costs two page faults.
    this.slots.fill(0, before, length);
    // The first entries may have come round from the end. Without them, none moves onto a slot that is still to be swept.
    const aside = this.slots.slice(0, this.slots.indexOf(0));
    this.slots.fill(0, 0, aside.length);
    this.#mask = length - 1;
    for (let first = 0; first < before; first += FIRST_SLOTS) this.#sweep(first, first + FIRST_SLOTS, before - 1);
    for (const entry of aside) this.#putAfresh(entry & (before - 1));
  }

  /** Moves entries to their slots in the grown table. They tell enough of their hashes, so memory is read and written in order. */
  #sweep(first: number, end: number, oldMask: number): void {
    const { slots } = this;
    const far = this.#mask <= HASH_BITS ? FAR : 0;
    for (let slot = first; slot < end; slot++) {
      const entry = slots[slot];
      if (entry === 0) continue;
      slots[slot] = 0;
      const distance = entry >>> DISTANCE_SHIFT;
      if (distance < far) this.#put((entry & ~oldMask) | (slot - distance), entry & oldMask);
      else this.#putAfresh(entry & oldMask);
    }
  }

  #putAfresh(ordinal: number): void {
    this.#put(hashState(this.words, (ordinal - 1) * this.width, this.width), ordinal);
  }

  #put(hash: number, ordinal: number): void {
    const { slots } = this;
    const mask = this.#mask;
    let slot = hash & mask;
    while (slots[slot] !== 0) slot = (slot + 1) & mask;
    slots[slot] = tagAt(slot, hash, mask) | ordinal;
  }
}

/** The bits above the mask of an entry for this hash in this slot. */
function tagAt(slot: number, hash: number, mask: number): number {
  // The lesser of the distance and FAR, without a branch.
  const beyond = ((slot - (hash & mask)) & mask) - FAR;
  return (((FAR + (beyond & (beyond >> 31))) << DISTANCE_SHIFT) | (hash & HASH_BITS)) & ~mask;
}

/** A copy. */
export function stateIn({ words, width }: Pick<StateStore, 'words' | 'width'>, state: number): Int32Array {
  return words.slice(state * width, (state + 1) * width);
}

export function hashState(words: Int32Array, at: number, width: number): number {
  let hash = 0;
  for (let word = 0; word < width; word++) {
    hash = Math.imul(hash ^ words[at + word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

export function sameState(a: Int32Array, atA: number, b: Int32Array, atB: number, width: number): boolean {
  for (let word = 0; word < width; word++) if (a[atA + word] !== b[atB + word]) return false;
  return true;
}
