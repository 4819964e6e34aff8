import type { Budget } from '../base/budget.ts';
import { type Batch, Expansion, NO_STATE } from './expansion.ts';
import { outOfMemory } from './int-list.ts';
import { RING_LENGTH, SLOT_CAPACITY } from './ring.ts';
import { sameState } from './state-store.ts';
import { Successors, type TransitionSystem } from './system.ts';
import { Team } from './team.ts';
import { Visited } from './visited.ts';

export { NO_STATE };

/** From this many states on, batches are large, and more threads pay for their start. */
const LARGE_SEARCH = 50_000;
/** The edges to aim at in one batch. */
const SMALL_BATCH = 256;
const LARGE_BATCH = SLOT_CAPACITY / 2;
const MAX_UNDER_WAY = (RING_LENGTH + 2) * SLOT_CAPACITY;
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

/**
 * Visits each reachable state once. The counts stay readable after a limit has stopped it. They move on only when a batch
 * has been stored, and batches are cut by the states alone, so more threads change no count.
 */
export class BreadthFirstSearch {
  /** State `id` starts at `words[id * width]`. */
  readonly store: { readonly width: number; words: Int32Array; size: number };
  edges = 0;
  /** The first state with no successor. */
  deadlock = NO_STATE;
  readonly #system: TransitionSystem;
  readonly #budget: Budget;
  readonly #options: SearchOptions;
  readonly #visited: Visited;
  readonly #expansion: Expansion;
  #team: Team | undefined;
  #mayAskForThreads: boolean;
  #found = NO_STATE;
  #bytesCounted = 0;
  #sharedRoom = Infinity;

  constructor(system: TransitionSystem, budget: Budget, options: SearchOptions = {}) {
    this.#visited = new Visited(system.width, options.keepPaths ?? false);
    this.store = { width: system.width, words: this.#visited.store.words, size: 0 };
    this.#system = system;
    this.#budget = budget;
    this.#options = options;
    this.#expansion = new Expansion(system, this.#visited);
    this.#mayAskForThreads = budget.lendThread !== undefined && typeof SharedArrayBuffer === 'function';
  }

  /** The first goal state, or NO_STATE if there is none. */
  run(): number {
    try {
      let isOver = this.#admit(this.#expansion.start());
      for (let first = 0, degree = SMALL_BATCH / 16; !isOver && first < this.store.size;) {
        const { edges } = this;
        const end = this.store.size;
        isOver = this.#expandLayer(first, end, Math.ceil((end < LARGE_SEARCH ? SMALL_BATCH : LARGE_BATCH) / degree));
        degree = Math.max(1, (this.edges - edges) / (end - first));
        first = end;
      }
      return this.#found;
    } finally {
      this.#team?.disband();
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

  /** True if the search has ended. */
  #expandLayer(first: number, end: number, stride: number): boolean {
    const { until } = this.#options;
    if (this.#mayAskForThreads && end > LARGE_SEARCH) this.#askForThreads();
    if (this.#team) return this.#team.expandLayer(first, end, stride, (...result) => this.#account(...result), until);
    for (; first < end; first += stride) {
      if (this.#admit(this.#expansion.expand(first, Math.min(end, first + stride))) || until?.()) return true;
    }
    return false;
  }

  #admit(batch: Batch): boolean {
    this.#visited.admit(batch);
    return this.#account(this.#visited.store.size, batch.edges, batch.deadlock);
  }

  /** True if one of the new states is a goal. */
  #account(size: number, edges: number, deadlock: number): boolean {
    const { store } = this;
    const { words, width } = this.#visited.store;
    const { goal } = this.#options;
    const allowed = Math.min(size, this.#budget.maxStates);
    this.edges += edges;
    if (this.deadlock === NO_STATE) this.deadlock = deadlock;
    store.words = words;
    for (let state = store.size; goal && state < allowed; state++) {
      if (!goal(words, state * width)) continue;
      store.size = (this.#found = state) + 1;
      return true;
    }
    store.size = allowed;
    this.#budget.countStates(size);
    // The next growth of the table is paid for before it happens.
    const bytes = this.#visited.bytesFor(size + Math.min(size >> 3, MAX_UNDER_WAY));
    this.#budget.countBytes(bytes - this.#bytesCounted);
    this.#bytesCounted = bytes;
    if (size > this.#sharedRoom) throw outOfMemory();
    return false;
  }

  /** Shared memory cannot move, so it is reserved for as many states as the limits allow. */
  #askForThreads(): void {
    const { width } = this.store;
    const { maxStates, maxBytes } = this.#budget;
    const wanted = Math.min(maxStates, Math.floor(maxBytes / (4 * width + 6)));
    const room = Math.min(wanted, Math.floor(MAX_SHARED_WORDS / Math.max(width, 2)) - MAX_UNDER_WAY);
    this.#mayAskForThreads = false;
    // Wide states would fill the longest array too soon.
    if (room < Math.min(wanted, 8 * MAX_UNDER_WAY)) return;
    try {
      this.#team = new Team(this.#system, this.#visited, room + MAX_UNDER_WAY, this.#budget);
      this.#sharedRoom = room;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
}
