import type { Budget } from '../base/budget.ts';
import { enlarged } from './int-list.ts';

const FIRST_SLOTS = 256;
const SMALL_SLOTS = 2 ** 22;
const MAX_LOAD = 0.7;
const WORDS_BETWEEN_CHECKS = 4096;

/**
 * A set of packed states that numbers them from 0 in the order of arrival. States are compared whole.
 * A slot of the open-addressed table holds a state's number plus one, and in its spare high bits part of the hash,
 * so that a probe seldom reads a state other than the one it looks for.
 */
export class StateStore {
  readonly width: number;
  /** State `id` starts at `words[id * width]`. Replaced when the store grows. */
  words: Int32Array;
  size = 0;
  #slots = new Int32Array(FIRST_SLOTS);
  #room = 0;
  readonly #budget: Budget;

  constructor(width: number, budget: Budget) {
    this.width = width;
    this.words = new Int32Array(64 * width);
    this.#budget = budget;
  }

  /** The number of the state at `from[at]`. It is new if it equals the size before the call. */
  add(from: Int32Array, at: number, hash = hashState(from, at, this.width)): number {
    const { width, words } = this;
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (let entry = slots[slot]; entry !== 0; entry = slots[(slot = (slot + 1) & mask)]) {
      if (((entry ^ hash) & ~mask) !== 0) continue;
      const id = (entry & mask) - 1;
      if (sameState(words, id * width, from, at, width)) return id;
    }
    if (this.size === this.#room) {
      this.#makeRoom();
      return this.add(from, at, hash);
    }
    const id = this.size++;
    for (let word = 0; word < width; word++) words[id * width + word] = from[at + word];
    slots[slot] = (hash & ~mask) | (id + 1);
    return id;
  }

  /** Hashes a batch and reads each first slot, so that the cache misses overlap instead of stalling `add` one by one. */
  prefetch(from: Int32Array, count: number, hashes: Int32Array): number {
    const { width } = this;
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let index = 0; index < count; index++) hashes[index] = hashState(from, index * width, width);
    let touched = 0;
    for (let index = 0; index < count; index++) touched |= slots[hashes[index] & mask];
    return touched;
  }

  #makeRoom(): void {
    const { size, width } = this;
    this.#budget.countStates(size + 1);
    if (size >= Math.floor(this.#slots.length * MAX_LOAD)) this.#rehash();
    this.#room = Math.min(
      size + Math.ceil(Math.min(size + 64, WORDS_BETWEEN_CHECKS / width)),
      Math.floor(this.#slots.length * MAX_LOAD),
      this.#budget.maxStates,
    );
    this.#budget.countBytes(4 * width * (this.#room - size));
    if (this.#room * width > this.words.length) this.words = enlarged(this.words, size * width, this.#room * width);
  }

  #rehash(): void {
    const { size, width, words } = this;
    const length = this.#slots.length * (this.#slots.length < SMALL_SLOTS ? 4 : 2);
    this.#budget.countBytes(4 * (length - this.#slots.length));
    const slots = new Int32Array(length);
    const mask = length - 1;
    for (let id = 0; id < size; id++) {
      const hash = hashState(words, id * width, width);
      let slot = hash & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hash & ~mask) | (id + 1);
    }
    this.#slots = slots;
  }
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
