import { enlarged } from './int-list.ts';
import { PREFETCH_SPAN, slotsFor, StateStore } from './state-store.ts';

/** States that may be new, each with its hash, the label of its edge and the row of the state that it came from. */
export interface Candidates {
  readonly words: Int32Array;
  readonly labels: Int32Array;
  readonly hashes: Int32Array;
  readonly sources: Int32Array;
}

/** The states that a breadth-first search has reached, a row for each, and how it first reached them. */
export interface Rows {
  readonly width: number;
  /** The state of row `r` starts at `words[r * width]`. */
  readonly words: Int32Array;
  /** The label plus one, or 0 if it does not fit. */
  readonly vias: Uint16Array;
  readonly parents: Int32Array | undefined;
}

const MAX_VIA = 0xfffe;

/** Rows in the order of arrival, with the table that finds them. */
export class Visited implements Rows {
  readonly store: StateStore;
  readonly width: number;
  vias: Uint16Array = new Uint16Array(32);
  parents: Int32Array | undefined;

  constructor(width: number, keepsParents: boolean) {
    this.store = new StateStore(width);
    this.width = width;
    this.parents = keepsParents ? new Int32Array(16) : undefined;
  }

  get words(): Int32Array {
    return this.store.words;
  }

  /** Adds the candidates from `from` up to `to` that are new. Of `tags`, it keeps theirs, moved up to start at `from`. */
  admit({ words, labels, hashes, sources }: Candidates, from: number, to: number, tags?: Int32Array): void {
    const { store, width } = this;
    const firstTag = from - store.size;
    this.#reserve(store.size + to - from);
    const { vias, parents } = this;
    for (let first = from; first < to; first += PREFETCH_SPAN) {
      const end = Math.min(to, first + PREFETCH_SPAN);
      store.prefetch(hashes, first, end);
      for (let index = first; index < end; index++) {
        const row = store.size;
        if (store.add(words, index * width, hashes[index]) !== row) continue;
        vias[row] = labels[index] >= 0 && labels[index] <= MAX_VIA ? labels[index] + 1 : 0;
        if (parents) parents[row] = sources[index];
        if (tags) tags[firstTag + row] = tags[index];
      }
    }
  }

  #reserve(states: number): void {
    const { size } = this.store;
    if (this.parents && states > this.parents.length) this.parents = enlarged(this.parents, size, states);
    if (states <= this.vias.length) return;
    const pairs = enlarged(new Int32Array(this.vias.buffer), (size + 1) >> 1, (states + 1) >> 1);
    this.vias = new Uint16Array(pairs.buffer);
  }
}

/** The memory that this many rows take, with their table. */
export function bytesFor({ width, parents }: Rows, states: number): number {
  return 4 * slotsFor(states) + states * (4 * width + (parents ? 6 : 2));
}
