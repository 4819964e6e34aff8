import type { Budget } from '../base/budget.ts';
import { PREFETCH_SPAN } from './state-store.ts';
import { type Candidates, sharedInts, Visited, type VisitedMemory } from './visited.ts';

// A second thread for one search. The first expands states, and hands batches of successors through a ring to the second,
// which adds them to the shared table in that order. So states get the very numbers that one thread would give them.

/** Successors in one batch of the ring. */
export const BATCH_CAPACITY = 4096;
export const RING_LENGTH = 64;
const SPINS_BEFORE_SLEEP = 20_000;
const SLEEP_MS = 20;
/** With this many batches waiting, the first thread drops the states that it can see are known, to even out the work. */
const BACKLOG = 6;

// Each signal has a cache line of its own. Batches are counted from 1, so that 0 can say that the second thread is not up yet.
const SENT = 0;
const DONE = 16;
const SIZE = 32;
const STOPPED = -1;

interface Slot extends Omit<Candidates, 'count'> {
  /** The number of candidates going in, and the size of the store coming out. */
  readonly tally: Int32Array;
}

interface Work {
  readonly memory: VisitedMemory;
  readonly ring: readonly Slot[];
  readonly signals: Int32Array;
}

/** The first thread's end. */
export class Pipeline {
  readonly #visited: Visited;
  readonly #budget: Budget;
  readonly #ring: readonly Slot[];
  readonly #signals = sharedInts(48);
  #sent = 1;
  #received = 1;

  /** Throws a RangeError if the machine will not promise the memory. */
  constructor(visited: Visited, capacity: number, budget: Budget) {
    const column = (width = 1): Int32Array => sharedInts(BATCH_CAPACITY * width);
    this.#visited = visited;
    this.#budget = budget;
    this.#ring = Array.from({ length: RING_LENGTH }, () => ({
      words: column(visited.store.width),
      labels: column(),
      hashes: column(),
      sources: column(),
      tally: sharedInts(1),
    }));
    this.#signals[SENT] = this.#sent;
    const work: Work = { memory: visited.moveToShared(capacity), ring: this.#ring, signals: this.#signals };
    budget.lendThread?.(work);
  }

  get isUp(): boolean {
    return Atomics.load(this.#signals, DONE) !== 0;
  }

  /** Whether `receive` would return at once. */
  get hasResult(): boolean {
    return Atomics.load(this.#signals, DONE) !== this.#received;
  }

  /** Needs a free place in the ring. With none under way, this thread may have added to the table itself. */
  send(batch: Candidates): void {
    const { store } = this.#visited;
    const slot = this.#ring[this.#sent % RING_LENGTH];
    if (this.#sent === this.#received) this.#signals[SIZE] = store.size;
    if (this.#sent - Atomics.load(this.#signals, DONE) >= BACKLOG) slot.tally[0] = this.#copyUnknown(batch, slot);
    else {
      const { count } = batch;
      slot.words.set(batch.words.subarray(0, count * store.width));
      slot.labels.set(batch.labels.subarray(0, count));
      slot.hashes.set(batch.hashes.subarray(0, count));
      if (this.#visited.parents) slot.sources.set(batch.sources.subarray(0, count));
      slot.tally[0] = count;
    }
    signal(this.#signals, SENT, ++this.#sent);
  }

  /** Waits for the oldest batch, after which the store has the size that this batch left. */
  receive(): void {
    while (!changes(this.#signals, DONE, this.#received)) this.#budget.tick();
    this.#visited.store.catchUp(this.#ring[this.#received++ % RING_LENGTH].tally[0]);
  }

  stop(): void {
    signal(this.#signals, SENT, STOPPED);
  }

  #copyUnknown({ words, labels, hashes, sources, count }: Candidates, slot: Slot): number {
    const { store } = this.#visited;
    const { width } = store;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      if (index % PREFETCH_SPAN === 0) store.prefetch(hashes, index, Math.min(count, index + PREFETCH_SPAN));
      if (store.has(words, index * width, hashes[index])) continue;
      for (let word = 0; word < width; word++) slot.words[kept * width + word] = words[index * width + word];
      slot.labels[kept] = labels[index];
      slot.hashes[kept] = hashes[index];
      slot.sources[kept++] = sources[index];
    }
    return kept;
  }
}

/** The second thread's end. */
export function serve(work: object): void {
  const { memory, ring, signals } = work as Work;
  const visited = new Visited(memory.width, memory.parents !== undefined);
  visited.use(memory);
  for (let done = 1; ; done++) {
    signal(signals, DONE, done);
    while (!changes(signals, SENT, done));
    if (Atomics.load(signals, SENT) === STOPPED) return;
    const { words, labels, hashes, sources, tally } = ring[done % RING_LENGTH];
    if (signals[SIZE] !== visited.store.size) visited.store.catchUp(signals[SIZE]);
    visited.admit({ words, labels, hashes, sources, count: tally[0] });
    tally[0] = signals[SIZE] = visited.store.size;
  }
}

function signal(signals: Int32Array, index: number, value: number): void {
  Atomics.store(signals, index, value);
  Atomics.notify(signals, index);
}

/** Whether the signal leaves this value within a short while. Waking from sleep takes longer than a batch, so it spins first. */
function changes(signals: Int32Array, index: number, value: number): boolean {
  for (let spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) if (Atomics.load(signals, index) !== value) return true;
  Atomics.wait(signals, index, value, SLEEP_MS);
  return Atomics.load(signals, index) !== value;
}
