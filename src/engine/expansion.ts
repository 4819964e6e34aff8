import { enlarged } from './int-list.ts';
import { hashState } from './state-store.ts';
import { NO_LABEL, Successors, type TransitionSystem } from './system.ts';
import type { Candidates, Visited } from './visited.ts';

export const NO_STATE = -1;

/** The successors of a stretch of states. */
export interface Batch extends Candidates {
  /** With those that the system left out. */
  readonly edges: number;
  /** The first of the states that has no successor. */
  readonly deadlock: number;
}

/** Makes batches, each of which is good until the next. */
export class Expansion {
  readonly #system: TransitionSystem;
  readonly #visited: Visited;
  readonly #successors: Successors;
  #hashes: Int32Array = new Int32Array(16);
  #sources: Int32Array = new Int32Array(16);

  constructor(system: TransitionSystem, visited: Visited) {
    this.#system = system;
    this.#visited = visited;
    this.#successors = new Successors(system.width);
  }

  start(): Batch {
    this.#successors.count = 0;
    this.#system.start(this.#successors);
    this.#successors.labels.fill(NO_LABEL);
    this.#noteSource(0, NO_STATE);
    return this.#batch(0, NO_STATE);
  }

  expand(first: number, end: number): Batch {
    const successors = this.#successors;
    const { vias, parents } = this.#visited;
    const { words, width } = this.#visited.store;
    let skipped = 0;
    let deadlock = NO_STATE;
    successors.count = 0;
    for (let state = first; state < end; state++) {
      const before = successors.count;
      successors.skipped = 0;
      this.#system.expand(words, state * width, successors, vias[state] - 1);
      skipped += successors.skipped;
      if (successors.count + successors.skipped === before && deadlock === NO_STATE) deadlock = state;
      if (parents) this.#noteSource(before, state);
    }
    return this.#batch(successors.count + skipped, deadlock);
  }

  #noteSource(from: number, source: number): void {
    const { count } = this.#successors;
    if (count > this.#sources.length) this.#sources = enlarged(this.#sources, from, count);
    for (let index = from; index < count; index++) this.#sources[index] = source;
  }

  #batch(edges: number, deadlock: number): Batch {
    const { words, labels, count, width } = this.#successors;
    if (count > this.#hashes.length) this.#hashes = enlarged(this.#hashes, 0, count);
    if (count > this.#sources.length) this.#sources = enlarged(this.#sources, 0, count);
    const hashes = this.#hashes;
    for (let index = 0; index < count; index++) hashes[index] = hashState(words, index * width, width);
    return { words, labels, hashes, sources: this.#sources, count, edges, deadlock };
  }
}
