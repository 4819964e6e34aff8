import type { Budget } from '../../base/budget.ts';
import { enlarged } from '../int-list.ts';
import { MISSING, OperationCache } from './cache.ts';
import { sweepTable } from './sweep.ts';

/** The two leaves: the empty set, and the set whose one member has no level left. */
export const [NONE, LEAF] = [0, 2];
/** A node is its number of edges, a word for walks to write in, and then a value and a child for each edge, by value. */
export const HEADER = 2;

const [UNION, INTERSECTION, DIFFERENCE] = [0, 1, 2];
const CHARGE_WORDS = 2 ** 14;
const WORK_BETWEEN_TICKS = 4096;
/** Collecting loses cached results, so it waits until there is much to gain. */
const FIRST_COLLECTION_WORDS = 2 ** 24;
const LOSSY_SLOTS = 2 ** 20;

/** Thrown when the work reaches `Forest.pauseAt`. What was finished stays cached, so a second call soon catches up. */
export class Paused extends Error {}

/**
 * Sets of vectors as quasi-reduced multi-valued decision diagrams: each path passes every level, and equal sets are one
 * node. A node is its offset in `words`, and never moves.
 */
export class Forest {
  /** Replaced when it grows, so read it again after any call that makes nodes. */
  words: Int32Array = new Int32Array(1024);
  /** Edges looked at, roughly. */
  work = 0;
  pauseAt = Infinity;
  /** The nodes that a collection spares, with all below them. */
  readonly kept: number[] = [];
  readonly budget: Budget;
  /** For operations that are costly to repeat. */
  readonly results: OperationCache;
  /** So many words in use make a collection due. */
  collectAt: number;
  readonly #combined: OperationCache;
  readonly #caches = new Set<OperationCache>();
  /** Pairs of a node and its hash. */
  #table = new Int32Array(2048);
  #nodes = 0;
  #end = LEAF + HEADER;
  #paidFor = 0;
  #usedWords = 0;
  #nextTick = 0;
  /** By number of edges: the first free node, whose second word leads to the next. */
  #free: number[] = [];
  /** The edges of the nodes being built, innermost last. */
  #stack: Int32Array = new Int32Array(1024);
  #top = 0;

  constructor(budget: Budget) {
    this.budget = budget;
    this.results = this.addCache();
    this.#combined = this.addCache(Math.min(LOSSY_SLOTS, budget.maxBytes / 512));
    this.collectAt = Math.min(FIRST_COLLECTION_WORDS, budget.maxBytes / 64);
  }

  get isCollectionDue(): boolean {
    return this.#usedWords > this.collectAt;
  }

  /** A collection clears it of the nodes that it frees. */
  addCache(maxSlots?: number): OperationCache {
    const cache = new OperationCache(this.budget, maxSlots);
    this.#caches.add(cache);
    return cache;
  }

  dropCache(cache: OperationCache): void {
    this.#caches.delete(cache);
    this.budget.countBytes(-cache.bytes);
  }

  spend(work: number): void {
    if ((this.work += work) < this.#nextTick) return;
    this.#nextTick = this.work + WORK_BETWEEN_TICKS;
    this.budget.countStates(this.#nodes);
    if (this.work < this.pauseAt) return;
    this.#top = 0;
    throw new Paused();
  }

  keep(node: number): number {
    this.kept.push(node);
    return node;
  }

  /** Starts a node. Give it edges in the order of their values, then `close` it with what this returns. */
  open(): number {
    return this.#top;
  }

  edge(value: number, child: number): void {
    if (child === NONE) return;
    if (this.#top === this.#stack.length) this.#stack = enlarged(this.#stack, this.#top, this.#top + 2);
    this.#stack[this.#top++] = value;
    this.#stack[this.#top++] = child;
  }

  close(start: number): number {
    const length = this.#top - start;
    if (length === 0) return NONE;
    this.#top = start;
    const stack = this.#stack;
    const table = this.#table;
    const { words } = this;
    let hash = length;
    for (let at = start; at < start + length; at += 2) {
      hash = Math.imul(hash ^ stack[at + 1], 0x9e3779b1) + stack[at];
      hash ^= hash >>> 15;
    }
    hash = Math.imul(hash, 0x85ebca77);
    hash ^= hash >>> 13;
    const mask = table.length - 2;
    let slot = hash & mask;
    for (; table[slot] !== NONE; slot = (slot + 2) & mask) {
      const node = table[slot];
      if (table[slot + 1] !== hash || 2 * words[node] !== length) continue;
      let at = 0;
      while (at < length && words[node + HEADER + at] === stack[start + at]) at++;
      if (at === length) return node;
    }
    const node = this.#allocate(length >> 1);
    const into = this.words;
    for (let at = 0; at < length; at++) into[node + HEADER + at] = stack[start + at];
    table[slot + 1] = hash;
    table[slot] = node;
    if (++this.#nodes > 0.3 * table.length) this.#growTable();
    return node;
  }

  single(value: number, child: number): number {
    const start = this.#top;
    this.edge(value, child);
    return this.close(start);
  }

  /** The node with each child replaced. */
  mapped(node: number, replace: (child: number, value: number) => number): number {
    const { words } = this;
    this.spend(6 + 2 * words[node]);
    const start = this.#top;
    for (let at = node + HEADER, end = this.endOf(node); at < end; at += 2)
      this.edge(words[at], replace(words[at + 1], words[at]));
    return this.close(start);
  }

  /** The offset after the node's last edge. */
  endOf(node: number): number {
    return node + HEADER + 2 * this.words[node];
  }

  child(node: number, value: number): number {
    const { words } = this;
    for (let low = 0, high = words[node]; low < high;) {
      const middle = (low + high) >> 1;
      const at = node + HEADER + 2 * middle;
      if (words[at] === value) return words[at + 1];
      if (words[at] < value) low = middle + 1;
      else high = middle;
    }
    return NONE;
  }

  union(a: number, b: number): number {
    if (a === NONE || a === b) return b;
    if (b === NONE) return a;
    return a < b ? this.#combine(UNION, a, b) : this.#combine(UNION, b, a);
  }

  intersection(a: number, b: number): number {
    if (a === NONE || b === NONE) return NONE;
    return a === b ? a : this.#combine(INTERSECTION, Math.min(a, b), Math.max(a, b));
  }

  difference(a: number, b: number): number {
    if (a === NONE || a === b) return NONE;
    return b === NONE ? a : this.#combine(DIFFERENCE, a, b);
  }

  /**
   * The inner nodes below these, each after its children. Until the next walk, `words[node + 1]` is one more than the
   * node's position in the list, and 0 for a leaf.
   */
  walk(roots: Iterable<number>): number[] {
    const { words } = this;
    const order: number[] = [];
    const visit = (node: number): void => {
      if (node <= LEAF || (words[node + 1] > 0 && order[words[node + 1] - 1] === node)) return;
      for (let at = node + HEADER, end = this.endOf(node); at < end; at += 2) visit(words[at + 1]);
      words[node + 1] = order.push(node);
    };
    for (const root of roots) visit(root);
    return order;
  }

  /** Frees every node that is neither kept nor below one of these. */
  collect(roots: readonly number[]): void {
    const { words } = this;
    const live = this.walk([...this.kept, ...roots]);
    const isLive = (node: number): boolean =>
      node <= LEAF || (words[node + 1] > 0 && live[words[node + 1] - 1] === node);
    sweepTable(this.#table, 2, (node, at) => {
      if (isLive(node)) this.#list(this.#table[at + 1], node);
    });
    for (const cache of this.#caches) cache.keepOnly(isLive);
    this.#free = [];
    this.#usedWords = 0;
    for (let node = LEAF + HEADER; node < this.#end; node = this.endOf(node)) {
      if (isLive(node)) this.#usedWords += this.endOf(node) - node;
      else [words[node + 1], this.#free[words[node]]] = [this.#free[words[node]] ?? NONE, node];
    }
    this.#nodes = live.length;
    this.collectAt = Math.max(this.collectAt, 2 * this.#usedWords);
  }

  #combine(operation: number, a: number, b: number): number {
    const known = this.#combined.get(operation, a, b);
    if (known !== MISSING) return known;
    // Nodes do not change, so an outgrown array still reads right.
    const { words } = this;
    this.spend(4 + ((words[a] + words[b]) >> 1));
    const start = this.#top;
    let i = a + HEADER;
    let j = b + HEADER;
    const endA = i + 2 * words[a];
    const endB = j + 2 * words[b];
    while (i < endA && j < endB) {
      if (words[i] < words[j]) {
        if (operation !== INTERSECTION) this.edge(words[i], words[i + 1]);
        i += 2;
      } else if (words[i] > words[j]) {
        if (operation === UNION) this.edge(words[j], words[j + 1]);
        j += 2;
      } else {
        const x = words[i + 1];
        const y = words[j + 1];
        if (operation === UNION) this.edge(words[i], this.union(x, y));
        else this.edge(words[i], operation === INTERSECTION ? this.intersection(x, y) : this.difference(x, y));
        i += 2;
        j += 2;
      }
    }
    if (operation !== INTERSECTION) for (; i < endA; i += 2) this.edge(words[i], words[i + 1]);
    if (operation === UNION) for (; j < endB; j += 2) this.edge(words[j], words[j + 1]);
    return this.#combined.set(operation, a, b, this.close(start));
  }

  #allocate(edges: number): number {
    const size = HEADER + 2 * edges;
    this.#usedWords += size;
    let node = edges < this.#free.length ? (this.#free[edges] ?? NONE) : NONE;
    if (node !== NONE) {
      this.#free[edges] = this.words[node + 1];
      return node;
    }
    node = this.#end;
    for (; node + size > this.#paidFor; this.#paidFor += CHARGE_WORDS) this.budget.countBytes(4 * CHARGE_WORDS);
    if (node + size > this.words.length) this.words = enlarged(this.words, node, node + size);
    this.words[node] = edges;
    this.#end += size;
    return node;
  }

  #growTable(): void {
    const old = this.#table;
    this.budget.countBytes(2 * old.byteLength);
    this.#table = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) if (old[at] !== NONE) this.#list(old[at + 1], old[at]);
    this.budget.countBytes(-old.byteLength);
  }

  #list(hash: number, node: number): void {
    const table = this.#table;
    let slot = hash & (table.length - 2);
    while (table[slot] !== NONE) slot = (slot + 2) & (table.length - 2);
    table[slot + 1] = hash;
    table[slot] = node;
  }
}
