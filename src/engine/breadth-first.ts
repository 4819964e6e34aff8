import type { Budget } from '../base/budget.ts';
import { enlarged, outOfMemory } from './int-list.ts';
import { BATCH_CAPACITY, Pipeline, RING_LENGTH } from './pipeline.ts';
import { hashState, sameState } from './state-store.ts';
import { NO_LABEL, Successors, type TransitionSystem } from './system.ts';
import { type Candidates, Visited } from './visited.ts';

export const NO_STATE = -1;
/** From this many states on, batches are large, and a second thread pays for its start. */
const LARGE_SEARCH = 50_000;
const SMALL_BATCH = 256;
const LARGE_BATCH = BATCH_CAPACITY / 2;
const MAX_UNDER_WAY = (RING_LENGTH + 2) * BATCH_CAPACITY;
const MAX_SHARED_WORDS = 2 ** 31 - 1;

export interface SearchOptions {
  /** Stops the search at the first state, in breadth-first order, for which it is true. */
  goal?: (states: Int32Array, at: number) => boolean;
  /** Asked between batches of expansions: ends the search, for a system that has met what it looks for in `expand`. */
  until?: () => boolean;
  /** Spend four bytes a state so that `pathTo` works. */
  keepPaths?: boolean;
}

/** The states of a path, by number, and the labels between them. */
export interface Path {
  states: number[];
  labels: number[];
}

interface Counts {
  edges: number;
  deadlock: number;
}

/**
 * Visits each reachable state once. The counts stay readable after a limit has stopped it. They move on only when a batch
 * has been stored, and batches are cut by the states alone, so a second thread changes no count.
 */
export class BreadthFirstSearch implements Counts {
  /** State `id` starts at `words[id * width]`. */
  readonly store: { readonly width: number; words: Int32Array; size: number };
  edges = 0;
  /** The first state with no successor. */
  deadlock = NO_STATE;
  readonly #system: TransitionSystem;
  readonly #budget: Budget;
  readonly #options: SearchOptions;
  readonly #visited: Visited;
  readonly #batch: Successors;
  #hashes: Int32Array = new Int32Array(16);
  #sources: Int32Array = new Int32Array(16);
  /** The counts as far as states have been expanded, and as of each batch that the second thread has. */
  readonly #ahead: Counts = { edges: 0, deadlock: NO_STATE };
  readonly #underWay: Counts[] = [];
  #pipeline: Pipeline | undefined;
  #mayAskForThread: boolean;
  #found = NO_STATE;
  #bytesCounted = 0;
  #sharedRoom = 0;

  constructor(system: TransitionSystem, budget: Budget, options: SearchOptions = {}) {
    this.#visited = new Visited(system.width, options.keepPaths ?? false);
    this.store = { width: system.width, words: this.#visited.store.words, size: 0 };
    this.#system = system;
    this.#budget = budget;
    this.#options = options;
    this.#batch = new Successors(system.width);
    this.#mayAskForThread = budget.lendThread !== undefined && typeof SharedArrayBuffer === 'function';
  }

  /** The first goal state, or NO_STATE if there is none. */
  run(): number {
    try {
      this.#system.start(this.#batch);
      this.#batch.labels.fill(NO_LABEL);
      this.#noteSource(0, NO_STATE);
      this.#submit(true);
      for (let next = 0, layerEnd = 0; this.#found === NO_STATE;) {
        if (next === layerEnd) layerEnd = this.store.size;
        if (next === layerEnd) break;
        next = this.#fillBatch(next, layerEnd);
        const isOver = this.#options.until?.() ?? false;
        this.#submit(isOver || next === layerEnd);
        if (isOver) break;
      }
      return this.#found;
    } finally {
      this.#pipeline?.stop();
    }
  }

  /** A shortest path from an initial state. Each label is found again by expanding the parent. */
  pathTo(last: number): Path {
    const { parents } = this.#visited;
    if (!parents) throw new Error('pathTo needs the option keepPaths');
    const states: number[] = [];
    for (let state = last; state !== NO_STATE; state = parents[state]) states.push(state);
    states.reverse();
    const { width, words } = this.store;
    const successors = new Successors(width);
    const labels = states.slice(1).map((state, step) => {
      successors.count = 0;
      this.#system.expand(words, states[step] * width, successors);
      for (let index = 0; index < successors.count; index++) {
        if (sameState(successors.words, index * width, words, state * width, width)) return successors.labels[index];
      }
      throw new Error('A stored path does not replay');
    });
    return { states, labels };
  }

  #fillBatch(first: number, layerEnd: number): number {
    try {
      return this.#expand(first, layerEnd);
    } catch (error) {
      // One thread would not have come this far if an earlier batch holds a goal.
      this.#collect(0);
      if (this.#found === NO_STATE) throw error;
      return first;
    }
  }

  #expand(first: number, layerEnd: number): number {
    const batch = this.#batch;
    const { vias, parents } = this.#visited;
    const { words, width } = this.store;
    const size = first < LARGE_SEARCH ? SMALL_BATCH : LARGE_BATCH;
    let next = first;
    let edges = 0;
    for (const end = Math.min(layerEnd, first + size); next < end && batch.count < size; next++) {
      const before = batch.count;
      batch.skipped = 0;
      this.#system.expand(words, next * width, batch, vias[next] - 1);
      const degree = batch.count - before + batch.skipped;
      edges += degree;
      if (degree === 0 && this.#ahead.deadlock === NO_STATE) this.#ahead.deadlock = next;
      if (parents) this.#noteSource(before, next);
    }
    this.#ahead.edges += edges;
    return next;
  }

  #noteSource(from: number, source: number): void {
    const { count } = this.#batch;
    if (count > this.#sources.length) this.#sources = enlarged(this.#sources, from, count);
    for (let index = from; index < count; index++) this.#sources[index] = source;
  }

  /** Stores the batch, or has it stored. With `waits`, it and all before it are stored on return. */
  #submit(waits: boolean): void {
    const candidates = this.#takeBatch();
    const delegates = !waits && candidates.count <= BATCH_CAPACITY && this.#pipeline?.isUp;
    this.#collect(delegates ? RING_LENGTH - 1 : 0);
    if (this.#found !== NO_STATE) return;
    if (delegates) {
      this.#pipeline?.send(candidates);
      this.#underWay.push({ edges: this.#ahead.edges, deadlock: this.#ahead.deadlock });
      return;
    }
    this.#visited.admit(candidates);
    this.#account(this.#ahead);
    if (this.#mayAskForThread && this.store.size > LARGE_SEARCH) this.#askForThread();
  }

  #takeBatch(): Candidates {
    const { words, labels, count, width } = this.#batch;
    this.#batch.count = 0;
    if (count > this.#hashes.length) this.#hashes = enlarged(this.#hashes, 0, count);
    if (count > this.#sources.length) this.#sources = enlarged(this.#sources, 0, count);
    const hashes = this.#hashes;
    for (let index = 0; index < count; index++) hashes[index] = hashState(words, index * width, width);
    return { words, labels, hashes, sources: this.#sources, count };
  }

  /** Takes the batches that are stored by now, and waits for more until at most this many are under way. */
  #collect(most: number): void {
    const underWay = this.#underWay;
    while (this.#found === NO_STATE && underWay.length > 0 && (underWay.length > most || this.#pipeline?.hasResult)) {
      this.#pipeline?.receive();
      this.#account(underWay.shift() as Counts);
    }
  }

  #account({ edges, deadlock }: Counts): void {
    const { store } = this;
    const { words, width, size } = this.#visited.store;
    const { goal } = this.#options;
    const allowed = Math.min(size, this.#budget.maxStates);
    this.edges = edges;
    this.deadlock = deadlock;
    store.words = words;
    for (let state = store.size; goal && state < allowed; state++) {
      if (!goal(words, state * width)) continue;
      store.size = (this.#found = state) + 1;
      return;
    }
    store.size = allowed;
    this.#budget.countStates(size);
    // The next growth of the table is paid for before it happens.
    const bytes = this.#visited.bytesFor(size + Math.min(size >> 3, MAX_UNDER_WAY));
    this.#budget.countBytes(bytes - this.#bytesCounted);
    this.#bytesCounted = bytes;
    if (this.#pipeline && size > this.#sharedRoom) throw outOfMemory();
  }

  /** Shared memory cannot move, so it is reserved for as many states as the limits allow. */
  #askForThread(): void {
    const { width } = this.store;
    const { maxStates, maxBytes } = this.#budget;
    const wanted = Math.min(maxStates, Math.floor(maxBytes / (4 * width + 6)));
    this.#mayAskForThread = false;
    this.#sharedRoom = Math.min(wanted, Math.floor(MAX_SHARED_WORDS / Math.max(width, 2)) - MAX_UNDER_WAY);
    // Wide states would fill the longest array too soon.
    if (this.#sharedRoom < Math.min(wanted, 16 * MAX_UNDER_WAY)) return;
    try {
      this.#pipeline = new Pipeline(this.#visited, this.#sharedRoom + MAX_UNDER_WAY, this.#budget);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
}
