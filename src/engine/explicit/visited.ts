import { enlarged } from '../int-list.ts';
import { slotsFor, StateStore } from './state-store.ts';

/** States that may be new, each with its hash, the label of its edge and the row of the state that it came from. */
export interface VisitedColumns {
  readonly words: Int32Array;
  readonly labels: Int32Array;
  readonly hashes: Int32Array;
  readonly sources: Int32Array;
}

export interface Candidates extends VisitedColumns {
  readonly count: number;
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
/** How many slots to ask for at a time. */
const PREFETCH_SPAN = 256;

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

  /**
   * Adds the candidates that are new. With `picks` it looks only at those, and then `hashes` goes by pick; the picks that
   * were new are moved to the front.
   */
  admit({ words, labels, hashes, sources, count }: Candidates, picks?: Int32Array): void {
    const { store, width } = this;
    const before = store.size;
    this.#reserve(before + count);
    const { vias, parents } = this;
    for (let first = 0; first < count; first += PREFETCH_SPAN) {
      const end = Math.min(count, first + PREFETCH_SPAN);
      store.prefetch(hashes, first, end);
      for (let next = first; next < end; next++) {
        const index = picks ? picks[next] : next;
        const row = store.size;
        if (store.add(words, index * width, hashes[next]) !== row) continue;
        vias[row] = labels[index] >= 0 && labels[index] <= MAX_VIA ? labels[index] + 1 : 0;
        if (parents) parents[row] = sources[index];
        if (picks) picks[row - before] = index;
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
