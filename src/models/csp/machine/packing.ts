import type { Leaf } from './tables.ts';

/** A leaf that is explored as the search goes gets this many, which is more than memory can hold slots for. */
const OPEN_ENDED_BITS = 28;

/** Where each leaf's slot stands in a packed state. */
export class Packing {
  readonly width: number;
  // By leaf.
  readonly word: Int32Array;
  readonly shift: Int32Array;
  readonly mask: Int32Array;
  readonly #base: Int32Array;

  constructor(leaves: readonly Leaf[]) {
    const list = (): Int32Array => new Int32Array(leaves.length);
    [this.word, this.shift, this.mask] = [list(), list(), list()];
    this.#base = Int32Array.from(leaves, ({ base }) => base);
    let [word, used] = [0, 0];
    leaves.forEach(({ size }, leaf) => {
      const bits = size === undefined ? OPEN_ENDED_BITS : 32 - Math.clz32(size - 1);
      if (used + bits > 32) [word, used] = [word + 1, 0];
      this.word[leaf] = word;
      this.shift[leaf] = used % 32;
      this.mask[leaf] = 2 ** bits - 1;
      used += bits;
    });
    this.width = word + 1;
  }

  slotOf(states: Int32Array, at: number, leaf: number): number {
    return this.#base[leaf] + ((states[at + this.word[leaf]] >>> this.shift[leaf]) & this.mask[leaf]);
  }

  put(states: Int32Array, at: number, leaf: number, slot: number): void {
    const word = at + this.word[leaf];
    const shift = this.shift[leaf];
    states[word] = (states[word] & ~(this.mask[leaf] << shift)) | ((slot - this.#base[leaf]) << shift);
  }
}
