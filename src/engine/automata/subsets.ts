import type { Budget } from '../../base/budget.ts';
import { enlarged, IntList } from '../int-list.ts';
import type { Nfa } from './nfa.ts';
import { EMPTY, SetStore } from './set-store.ts';

const WORK_BETWEEN_TICKS = 4096;
const NONE = -1;

/**
 * The subset construction (Rabin and Scott 1959), done lazily. A node is a number for a set of the automaton's states;
 * `EMPTY` follows a word that the automaton cannot read. A limit that stops a call leaves the construction usable.
 */
export class Subsets {
  readonly nfa: Nfa;
  readonly sets: SetStore;
  /** Edges and states looked at so far. */
  work = 0;
  readonly #budget: Budget;
  readonly #avoided: Uint8Array | undefined;
  /** Each row is its length, its letters in rising order, then the node after each. Offset 0 means no row yet. */
  readonly #rows: IntList;
  #rowOf: Int32Array = new Int32Array(64);
  /** The closure of each single state, once it is known. Many letters may lead to one state with a large closure. */
  #nodeOfState: Int32Array = new Int32Array(0);
  /** The same for several states, a kernel, once one has had a closure that is far larger. */
  #kernels: SetStore | undefined;
  readonly #nodeOfKernel = new Map<number, number>();
  #nextTick = 0;
  /** The visible edges that leave one node, chained by letter. */
  #lastEdge: Int32Array = new Int32Array(0);
  #chain: Int32Array = new Int32Array(256);
  #letters: Int32Array = new Int32Array(16);
  #letterCount = 0;

  /** Runs may not enter the states that `avoided` marks. Constructions that share their `sets` share their nodes. */
  constructor(nfa: Nfa, budget: Budget, avoided?: Uint8Array, sets = new SetStore(budget)) {
    this.nfa = nfa;
    this.sets = sets;
    this.#budget = budget;
    this.#avoided = avoided;
    this.#rows = new IntList(budget);
    this.#rows.push(0);
  }

  /** The node of these states, but for those that `without` marks, and of all that they reach silently. */
  closure(states: ArrayLike<number> = this.nfa.initial, without = this.#avoided): number {
    this.sets.begin(this.nfa.firstEdge.length);
    for (let at = 0; at < states.length; at++) if (!without?.[states[at]]) this.sets.add(states[at]);
    return this.#close();
  }

  /** The node after a letter. */
  step(node: number, letter: number): number {
    const row = this.#row(node);
    const rows = this.#rows.items;
    const count = rows[row];
    let low = row + 1;
    let high = row + count;
    // The letters of a node are often consecutive.
    const guess = count === 0 ? NONE : low + letter - rows[low];
    if (guess >= low && guess <= high && rows[guess] === letter) return rows[guess + count];
    while (low <= high) {
      const middle = (low + high) >>> 1;
      if (rows[middle] === letter) return rows[middle + count];
      if (rows[middle] < letter) low = middle + 1;
      else high = middle - 1;
    }
    return EMPTY;
  }

  /** The letters that some member can read next, in rising order. */
  lettersAt(node: number): Int32Array {
    const row = this.#row(node);
    return this.#rows.items.subarray(row + 1, row + 1 + this.#rows.items[row]);
  }

  /** Attaches data to nodes: the result computes it from a node's members, once for each node. */
  attach<Data>(compute: (members: Int32Array, node: number) => Data): (node: number) => Data {
    const known: (Data | undefined)[] = [];
    return (node) => {
      while (known.length <= node) known.push(undefined);
      return (known[node] ??= compute(this.sets.membersOf(node), node));
    };
  }

  /** Visits each letter that some member can read next, with the node after it. */
  eachStep(node: number, visit: (letter: number, next: number) => void): void {
    const row = this.#row(node);
    const rows = this.#rows.items;
    const count = rows[row];
    for (let entry = row + 1; entry <= row + count; entry++) visit(rows[entry], rows[entry + count]);
  }

  #row(node: number): number {
    const row = node < this.#rowOf.length ? this.#rowOf[node] : 0;
    return row === 0 ? this.#buildRow(node) : row;
  }

  #buildRow(node: number): number {
    const rows = this.#rows;
    this.#chainEdges(node);
    const count = this.#letterCount;
    const letters = this.#letters;
    sortStart(letters, count);
    const row = rows.length;
    rows.push(count);
    for (let index = 0; index < count; index++) rows.push(letters[index]);
    for (let index = 0; index < count; index++) rows.push(this.#nodeOfChain(this.#lastEdge[letters[index]]));
    this.#budget.countBytes(this.#rowOf.BYTES_PER_ELEMENT);
    if (node >= this.#rowOf.length) this.#rowOf = enlarged(this.#rowOf, this.#rowOf.length, node + 1);
    return (this.#rowOf[node] = row);
  }

  #nodeOfChain(last: number): number {
    const { sets } = this;
    const chain = this.#chain;
    const only = chain[last + 1] === 0 ? chain[last] : NONE;
    const known = this.#nodeOfState;
    if (only !== NONE && only < known.length && known[only] !== EMPTY) return known[only];
    if (only === NONE) return this.#nodeOfSeveral(last);
    this.#gather(sets, last);
    const node = this.#close();
    if (sets.bounds[node + 1] - sets.bounds[node] === 1) return node;
    if (only >= known.length) this.#nodeOfState = enlarged(known, known.length, only + 1);
    this.#budget.countBytes(known.BYTES_PER_ELEMENT);
    return (this.#nodeOfState[only] = node);
  }

  #nodeOfSeveral(last: number): number {
    const [kernels, known] = [this.#kernels, this.#nodeOfKernel];
    if (kernels) this.#gather(kernels, last);
    const kernel = kernels?.end();
    if (kernel !== undefined && known.has(kernel)) return known.get(kernel)!;
    const { sets } = this;
    const size = this.#gather(sets, last);
    const node = this.#close();
    if (!isFarLarger(sets.bounds[node + 1] - sets.bounds[node], size)) return node;
    if (kernel !== undefined) known.set(kernel, node);
    this.#kernels ??= new SetStore(this.#budget);
    return node;
  }

  /** Begins a set with the targets of a chain, and counts them. */
  #gather(store: SetStore, last: number): number {
    const chain = this.#chain;
    store.begin(this.nfa.firstEdge.length);
    for (let link = last; link !== 0; link = chain[link + 1]) store.add(chain[link]);
    return store.top - store.bounds[store.size];
  }

  #chainEdges(node: number): void {
    const { firstEdge, endEdge, letters, targets } = this.nfa;
    const { members, bounds } = this.sets;
    const avoided = this.#avoided;
    while (this.#letterCount > 0) this.#lastEdge[this.#letters[--this.#letterCount]] = 0;
    let lastEdge = this.#lastEdge;
    let chain = this.#chain;
    let link = 2;
    for (let at = bounds[node], last = bounds[node + 1]; at < last; at++) {
      const end = endEdge[members[at]];
      let edge = firstEdge[members[at]];
      const needed = link + 2 * (end - edge);
      if (needed > chain.length) chain = this.#chain = enlarged(chain, link, needed);
      for (; edge < end; edge++) {
        const letter = letters[edge];
        if (letter < 0 || (avoided !== undefined && avoided[targets[edge]] !== 0)) continue;
        if (letter >= lastEdge.length) lastEdge = this.#lastEdge = enlarged(lastEdge, lastEdge.length, letter + 1);
        if (lastEdge[letter] === 0) this.#noteLetter(letter);
        chain[link] = targets[edge];
        chain[link + 1] = lastEdge[letter];
        lastEdge[letter] = link;
        link += 2;
      }
    }
    this.work += link >>> 1;
  }

  #noteLetter(letter: number): void {
    const count = this.#letterCount++;
    if (count === this.#letters.length) this.#letters = enlarged(this.#letters, count, count + 1);
    this.#letters[count] = letter;
  }

  #close(): number {
    const { nfa, sets } = this;
    const avoided = this.#avoided;
    const first = sets.bounds[sets.size];
    for (let at = first; at < sets.top; at++) {
      const state = sets.members[at];
      if (nfa.open !== undefined) {
        nfa.open(state);
        sets.allow(nfa.firstEdge.length);
      }
      const { letters, targets } = nfa;
      for (let edge = nfa.firstEdge[state], end = nfa.endEdge[state]; edge < end && letters[edge] < 0; edge++) {
        if (avoided === undefined || avoided[targets[edge]] === 0) sets.add(targets[edge]);
      }
    }
    this.work += 1 + sets.top - first;
    if (this.work >= this.#nextTick) {
      this.#nextTick = this.work + WORK_BETWEEN_TICKS;
      this.#budget.tick();
    }
    return sets.end();
  }
}

/** Whether it pays to remember a kernel, to spare the work on its closure. */
export function isFarLarger(closure: number, kernel: number): boolean {
  return closure > 64 + 8 * kernel;
}

/** Sorts the first `count` numbers. For a few, a view and a call of `sort` would cost more than the sorting. */
function sortStart(numbers: Int32Array, count: number): void {
  if (count > 24) return void numbers.subarray(0, count).sort();
  for (let next = 1; next < count; next++) {
    const number = numbers[next];
    let at = next;
    for (; at > 0 && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
    numbers[at] = number;
  }
}
