import { enlarged } from './int-list.ts';
import { PREFETCH_SPAN, slotsFor, StateStore } from './state-store.ts';

/** States that may be new, each with its hash, the label of its edge and the state that it came from. */
export interface Candidates {
  readonly words: Int32Array;
  readonly labels: Int32Array;
  readonly hashes: Int32Array;
  readonly sources: Int32Array;
  readonly count: number;
}

/** The arrays of a `Visited`, in memory that threads share. */
export interface VisitedMemory {
  readonly width: number;
  readonly words: Int32Array;
  readonly slots: Int32Array;
  readonly vias: Uint16Array;
  readonly parents: Int32Array | undefined;
}

const MAX_VIA = 0xfffe;

export function sharedInts(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * length));
}

/** The states that a breadth-first search has reached, and how it first reached each. */
export class Visited {
  readonly store: StateStore;
  /** The label plus one, or 0 if it does not fit. */
  vias: Uint16Array = new Uint16Array(32);
  parents: Int32Array | undefined;

  constructor(width: number, keepsParents: boolean) {
    this.store = new StateStore(width);
    this.parents = keepsParents ? new Int32Array(16) : undefined;
  }

  admit({ words, labels, hashes, sources, count }: Candidates): void {
    const { store } = this;
    const { width } = store;
    this.#reserve(store.size + count);
    const { vias, parents } = this;
    for (let first = 0; first < count; first += PREFETCH_SPAN) {
      const end = Math.min(count, first + PREFETCH_SPAN);
      store.prefetch(hashes, first, end);
      for (let index = first; index < end; index++) {
        const fresh = store.size;
        if (store.add(words, index * width, hashes[index]) !== fresh) continue;
        vias[fresh] = labels[index] >= 0 && labels[index] <= MAX_VIA ? labels[index] + 1 : 0;
        if (parents) parents[fresh] = sources[index];
      }
    }
  }

  bytesFor(states: number): number {
    return 4 * slotsFor(states) + states * (4 * this.store.width + (this.parents ? 6 : 2));
  }

  /** Copies everything to shared memory with room for this many states. Pages cost nothing until they are written. */
  moveToShared(capacity: number): VisitedMemory {
    const { width, size, words, slots } = this.store;
    const memory = {
      width,
      words: sharedInts(capacity * width),
      slots: sharedInts(slotsFor(capacity)),
      vias: new Uint16Array(new SharedArrayBuffer(2 * capacity)),
      parents: this.parents && sharedInts(capacity),
    };
    memory.words.set(words.subarray(0, size * width));
    memory.slots.set(slots.subarray(0, slotsFor(size)));
    memory.vias.set(this.vias.subarray(0, size));
    if (this.parents) memory.parents?.set(this.parents.subarray(0, size));
    this.use(memory);
    return memory;
  }

  use({ words, slots, vias, parents }: VisitedMemory): void {
    this.store.words = words;
    this.store.slots = slots;
    this.vias = vias;
    this.parents = parents;
  }

  #reserve(states: number): void {
    const { size } = this.store;
    if (this.parents && states > this.parents.length) this.parents = enlarged(this.parents, size, states);
    if (states <= this.vias.length) return;
    const pairs = enlarged(new Int32Array(this.vias.buffer), (size + 1) >> 1, (states + 1) >> 1);
    this.vias = new Uint16Array(pairs.buffer);
  }
}
