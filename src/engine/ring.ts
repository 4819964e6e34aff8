import type { Batch } from './expansion.ts';
import { PREFETCH_SPAN } from './state-store.ts';
import { type Candidates, sharedInts, type Visited } from './visited.ts';

export const SLOT_CAPACITY = 8192;
export const RING_LENGTH = 64;
export const NO_TURN = -1;
const SPINS_BEFORE_SLEEP = 20_000;
const SLEEP_MS = 20;
/** With this many batches waiting to be stored, a thread drops the states that it can see are known, to even out the work. */
const BACKLOG = 8;

// Each signal has a cache line of its own. The first three count turns.
const [POSTED, CLAIMED, STORED, STORING, SIZE, PULSE, STOPPED, HELPERS] = [0, 16, 32, 48, 64, 80, 96, 112];
// While the table grows: its length and size, the pieces of states that nobody has taken, and those not yet entered.
const [NEW_LENGTH, OLD_SIZE, PIECES_FREE, PIECES_OPEN] = [128, 129, 144, 160];
const PIECE = 16_384;
// The head of a slot. `FILLED` holds the turn plus one, or its negative where the expansion was handed back.
const [FIRST, END, FILLED, COUNT, EDGES, DEADLOCK, SIZE_AFTER] = [0, 1, 2, 3, 4, 5, 6];

type Slot = Omit<Candidates, 'count'> & { readonly head: Int32Array };

export interface RingMemory {
  readonly slots: readonly Slot[];
  readonly signals: Int32Array;
}

export function ringMemory({ store }: Visited): RingMemory {
  const column = (width = 1): Int32Array => sharedInts(SLOT_CAPACITY * width);
  const slots = Array.from({ length: RING_LENGTH }, () => ({
    words: column(store.width),
    labels: column(),
    hashes: column(),
    sources: column(),
    head: sharedInts(16),
  }));
  const signals = sharedInts(176);
  signals[SIZE] = store.size;
  return { slots, signals };
}

/**
 * How threads share one search. Each *turn* is a stretch of states to expand. Any thread may claim a turn and fill its slot
 * with the successors, but slots are stored strictly in turn, so states get the very numbers that one thread would give them.
 */
export class Ring {
  readonly #slots: readonly Slot[];
  readonly #signals: Int32Array;
  readonly #visited: Visited;

  constructor({ slots, signals }: RingMemory, visited: Visited) {
    this.#slots = slots;
    this.#signals = signals;
    this.#visited = visited;
    visited.store.shareRehash = (length, size) => this.#rehash(length, size);
  }

  /** How many turns have been stored. */
  get stored(): number {
    return Atomics.load(this.#signals, STORED);
  }

  /** Changes whenever anything happens. */
  get pulse(): number {
    return Atomics.load(this.#signals, PULSE);
  }

  get isStopped(): boolean {
    return Atomics.load(this.#signals, STOPPED) === 1;
  }

  /** How many helpers came before this one. */
  enrol(): number {
    return Atomics.add(this.#signals, HELPERS, 1);
  }

  post(turn: number, first: number, end: number): void {
    const { head } = this.#slotOf(turn);
    head[FIRST] = first;
    head[END] = end;
    this.#signal(POSTED, turn + 1);
  }

  stop(): void {
    this.#signal(STOPPED, 1);
  }

  claim(): number {
    for (;;) {
      const turn = Atomics.load(this.#signals, CLAIMED);
      if (turn === Atomics.load(this.#signals, POSTED)) return NO_TURN;
      if (Atomics.compareExchange(this.#signals, CLAIMED, turn, turn + 1) === turn) return turn;
    }
  }

  statesOf(turn: number): [first: number, end: number] {
    const { head } = this.#slotOf(turn);
    return [head[FIRST], head[END]];
  }

  /** Without a batch, or with one that is too large, the turn is handed back to the search's own thread. */
  fill(turn: number, batch: Batch | undefined): boolean {
    const slot = this.#slotOf(turn);
    const fits = batch !== undefined && batch.count <= SLOT_CAPACITY;
    if (fits) {
      slot.head[COUNT] = turn - this.stored >= BACKLOG ? this.#copyUnknown(batch, slot) : this.#copyAll(batch, slot);
      slot.head[EDGES] = batch.edges;
      slot.head[DEADLOCK] = batch.deadlock;
    }
    Atomics.store(slot.head, FILLED, fits ? turn + 1 : -turn - 1);
    this.#beat();
    return fits;
  }

  isHandedBack(turn: number): boolean {
    return Atomics.load(this.#slotOf(turn).head, FILLED) === -turn - 1;
  }

  /** Stores the next turn, if it is filled and no other thread is at it. */
  storeNext(): boolean {
    const turn = this.stored;
    const { words, labels, hashes, sources, head } = this.#slotOf(turn);
    if (Atomics.load(head, FILLED) !== turn + 1) return false;
    if (Atomics.compareExchange(this.#signals, STORING, turn, turn + 1) !== turn) return false;
    this.#store(turn, { words, labels, hashes, sources, count: head[COUNT] });
    return true;
  }

  /** Does a piece of the table's growth, if one is waiting. */
  helpRehash(): boolean {
    const signals = this.#signals;
    const free = Atomics.load(signals, PIECES_FREE);
    if (free === 0) return false;
    if (Atomics.compareExchange(signals, PIECES_FREE, free, free - 1) !== free) return true;
    this.#visited.store.reinsert(signals[NEW_LENGTH], (free - 1) * PIECE, Math.min(free * PIECE, signals[OLD_SIZE]));
    Atomics.sub(signals, PIECES_OPEN, 1);
    return true;
  }

  /** For the next turn to store, after it was handed back. */
  storeInstead(turn: number, batch: Batch): void {
    const { head } = this.#slotOf(turn);
    head[EDGES] = batch.edges;
    head[DEADLOCK] = batch.deadlock;
    Atomics.store(this.#signals, STORING, turn + 1);
    this.#store(turn, batch);
  }

  resultOf(turn: number): { size: number; edges: number; deadlock: number } {
    const { head } = this.#slotOf(turn);
    return { size: head[SIZE_AFTER], edges: head[EDGES], deadlock: head[DEADLOCK] };
  }

  /** Returns when the pulse moves on, or after a short while. Waking from sleep takes longer than a turn, so it spins first. */
  rest(pulse: number): void {
    for (let spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) if (this.pulse !== pulse) return;
    Atomics.wait(this.#signals, PULSE, pulse, SLEEP_MS);
  }

  #store(turn: number, candidates: Candidates): void {
    const { store } = this.#visited;
    this.#catchUp();
    this.#visited.admit(candidates);
    this.#slotOf(turn).head[SIZE_AFTER] = store.size;
    Atomics.store(this.#signals, SIZE, store.size);
    this.#signal(STORED, turn + 1);
  }

  #rehash(length: number, size: number): void {
    const signals = this.#signals;
    signals[NEW_LENGTH] = length;
    signals[OLD_SIZE] = size;
    Atomics.store(signals, PIECES_OPEN, Math.ceil(size / PIECE));
    this.#signal(PIECES_FREE, Math.ceil(size / PIECE));
    while (Atomics.load(signals, PIECES_OPEN) > 0) this.helpRehash();
  }

  #catchUp(): void {
    const size = Atomics.load(this.#signals, SIZE);
    if (size !== this.#visited.store.size) this.#visited.store.catchUp(size);
  }

  #copyAll({ words, labels, hashes, sources, count }: Batch, slot: Slot): number {
    slot.words.set(words.subarray(0, count * this.#visited.store.width));
    slot.labels.set(labels.subarray(0, count));
    slot.hashes.set(hashes.subarray(0, count));
    if (this.#visited.parents) slot.sources.set(sources.subarray(0, count));
    return count;
  }

  #copyUnknown({ words, labels, hashes, sources, count }: Batch, slot: Slot): number {
    const { store } = this.#visited;
    const { width } = store;
    let kept = 0;
    this.#catchUp();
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

  #slotOf(turn: number): Slot {
    return this.#slots[turn % RING_LENGTH];
  }

  #signal(index: number, value: number): void {
    Atomics.store(this.#signals, index, value);
    this.#beat();
  }

  #beat(): void {
    Atomics.add(this.#signals, PULSE, 1);
    Atomics.notify(this.#signals, PULSE);
  }
}
