import type { Budget } from '../base/budget.ts';
import { enlarged, IntList } from './int-list.ts';
import { sameState, StateStore } from './state-store.ts';
import { NO_LABEL, Successors, type TransitionSystem } from './system.ts';

export const NO_STATE = -1;
const BATCH = 256;

export interface SearchOptions {
  /** Stops the search at the first state, in breadth-first order, for which it is true. */
  goal?: (states: Int32Array, at: number) => boolean;
  /** Spend four bytes a state so that `pathTo` works. */
  keepPaths?: boolean;
}

/** The states of a path, by number, and the labels between them. */
export interface Path {
  states: number[];
  labels: number[];
}

/** Visits each reachable state once. The counts stay readable after a limit has stopped it. */
export class BreadthFirstSearch {
  readonly store: StateStore;
  edges = 0;
  /** The first state with no successor. */
  deadlock = NO_STATE;
  readonly #system: TransitionSystem;
  readonly #budget: Budget;
  readonly #goal: SearchOptions['goal'];
  readonly #parents: IntList | undefined;
  readonly #batch: Successors;
  #hashes: Int32Array = new Int32Array(2 * BATCH);
  #sources: Int32Array = new Int32Array(2 * BATCH);

  constructor(system: TransitionSystem, budget: Budget, options: SearchOptions = {}) {
    this.store = new StateStore(system.width, budget);
    this.#system = system;
    this.#budget = budget;
    this.#goal = options.goal;
    this.#parents = options.keepPaths ? new IntList(budget) : undefined;
    this.#batch = new Successors(system.width);
  }

  /** The first goal state, or NO_STATE once every state has been seen. */
  run(): number {
    let arrivals = new IntList(this.#budget);
    let layer = new IntList(this.#budget);
    this.#system.start(this.#batch);
    this.#batch.labels.fill(NO_LABEL);
    this.#noteSource(0, NO_STATE);
    let found = this.#storeBatch(arrivals);
    for (let first = 0; found === NO_STATE && arrivals.length > 0; first += layer.length) {
      [layer, arrivals] = [arrivals, layer];
      arrivals.length = 0;
      for (let next = 0; found === NO_STATE && next < layer.length;) {
        next = this.#fillBatch(first, layer, next);
        found = this.#storeBatch(arrivals);
      }
    }
    return found;
  }

  /** A shortest path from an initial state. */
  pathTo(state: number): Path {
    if (!this.#parents) throw new Error('pathTo needs the option keepPaths');
    return replayPath(this.#system, this.store, this.#parents.items, state);
  }

  #fillBatch(first: number, layer: IntList, next: number): number {
    const batch = this.#batch;
    const { words, width } = this.store;
    this.#budget.tick();
    for (const end = Math.min(layer.length, next + BATCH); next < end && batch.count < BATCH; next++) {
      const before = batch.count;
      batch.skipped = 0;
      this.#system.expand(words, (first + next) * width, batch, layer.items[next]);
      const degree = batch.count - before + batch.skipped;
      this.edges += degree;
      if (degree === 0 && this.deadlock === NO_STATE) this.deadlock = first + next;
      if (this.#parents) this.#noteSource(before, first + next);
    }
    return next;
  }

  #noteSource(from: number, source: number): void {
    const { count } = this.#batch;
    if (count > this.#sources.length) this.#sources = enlarged(this.#sources, from, count);
    for (let index = from; index < count; index++) this.#sources[index] = source;
  }

  #storeBatch(arrivals: IntList): number {
    const { store } = this;
    const { words, labels, count, width } = this.#batch;
    this.#batch.count = 0;
    if (count > this.#hashes.length) this.#hashes = enlarged(this.#hashes, 0, count);
    const hashes = this.#hashes;
    store.prefetch(words, count, hashes);
    for (let index = 0; index < count; index++) {
      const fresh = store.size;
      if (store.add(words, index * width, hashes[index]) !== fresh) continue;
      arrivals.push(labels[index]);
      this.#parents?.push(this.#sources[index]);
      if (this.#goal?.(words, index * width)) return fresh;
    }
    return NO_STATE;
  }
}

/** Follows parents back from a state, and finds each label again by expanding the parent. */
export function replayPath(system: TransitionSystem, store: StateStore, parents: Int32Array, last: number): Path {
  const states: number[] = [];
  for (let state = last; state !== NO_STATE; state = parents[state]) states.push(state);
  states.reverse();
  const { width, words } = store;
  const successors = new Successors(width);
  const labels = states.slice(1).map((state, step) => {
    successors.count = 0;
    system.expand(words, states[step] * width, successors);
    for (let index = 0; index < successors.count; index++) {
      if (sameState(successors.words, index * width, words, state * width, width)) return successors.labels[index];
    }
    throw new Error('A stored path does not replay');
  });
  return { states, labels };
}
