import { type Budget, LimitReached } from '../../base/budget.ts';
import { bitCount, clearBit, hasBit, setBit, wordsFor } from '../../engine/bits.ts';
import { components } from '../../engine/graph/components.ts';
import { type Graph, nodeCount } from '../../engine/graph/graph.ts';

/** Counting is #P-hard. This is far above what process models need, and a few seconds at most. */
const MAX_WORK = 400_000_000;
const WORK_FOR_A_CALL = 500;
const MAX_DEPTH = 2000;

/**
 * The number of ways to make some of the `counted` nodes high, such that every counted node that a high one reaches is high.
 * It splits the order into unrelated parts, and in each part tries both labels for the node that settles the most others.
 */
export function countCompletions(
  graph: Graph,
  follows: (edge: number) => boolean,
  counted: readonly number[],
  budget: Budget,
): bigint {
  return budget.borrow(() => {
    const order = closedOrder(graph, follows, counted, budget);
    return new Counter(order, budget).count([...order.above.keys()], 0);
  });
}

/** For each class of nodes that imply one another, bit sets of the classes above and below it, itself included. */
interface Order {
  readonly above: readonly Int32Array[];
  readonly below: readonly Int32Array[];
  readonly width: number;
}

function closedOrder(
  graph: Graph,
  follows: (edge: number) => boolean,
  counted: readonly number[],
  budget: Budget,
): Order {
  const { componentOf, count } = components(graph, follows);
  const classes = [...new Set(counted.map((node) => componentOf[node]))].toSorted((a, b) => a - b);
  const bitOf = new Map(classes.map((component, bit) => [component, bit]));
  const width = wordsFor(classes.length);
  const [successors, predecessors] = [new Map<number, number[]>(), new Map<number, number[]>()];
  const note = (lists: Map<number, number[]>, key: number, value: number): unknown =>
    lists.get(key)?.push(value) ?? lists.set(key, [value]);
  for (let node = 0; node < nodeCount(graph); node++) {
    for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
      const [from, to] = [componentOf[node], componentOf[graph.targets[edge]]];
      if (from === to || !follows(edge)) continue;
      note(successors, from, to);
      note(predecessors, to, from);
    }
  }
  const close = (neighbours: Map<number, number[]>, componentAt: (rank: number) => number): Int32Array[] => {
    const rows = new Map<number, Int32Array>();
    for (let rank = 0; rank < count; rank++) {
      const component = componentAt(rank);
      const bit = bitOf.get(component);
      const parts = neighbours.get(component)?.flatMap((other) => rows.get(other) ?? []) ?? [];
      if (bit === undefined && parts.length < 2) {
        if (parts.length === 1) rows.set(component, parts[0]);
        continue;
      }
      budget.countBytes(4 * width);
      const row = new Int32Array(width);
      if (bit !== undefined) setBit(row, bit);
      for (const part of parts) for (let word = 0; word < width; word++) row[word] |= part[word];
      rows.set(component, row);
    }
    return classes.map((component) => rows.get(component) as Int32Array);
  };
  return { above: close(successors, (rank) => rank), below: close(predecessors, (rank) => count - 1 - rank), width };
}

class Counter {
  readonly #order: Order;
  readonly #budget: Budget;
  readonly #known = new Map<string, bigint>();
  readonly #mask: Int32Array;
  #work = 0;

  constructor(order: Order, budget: Budget) {
    this.#order = order;
    this.#budget = budget;
    this.#mask = new Int32Array(order.width);
  }

  /** `members` are in rising order, here and below. */
  count(members: readonly number[], depth: number): bigint {
    if (members.length < 2) return BigInt(members.length + 1);
    this.#work += WORK_FOR_A_CALL + members.length * (1 + ((members[members.length - 1] - members[0]) >> 5));
    if (this.#work > MAX_WORK || depth > MAX_DEPTH)
      throw new LimitReached('size', 'the labels are too entangled to count');
    let product = 1n;
    for (const part of this.#unrelatedParts(members)) product *= this.#countRelated(part, depth);
    return product;
  }

  #countRelated(members: readonly number[], depth: number): bigint {
    if (members.length < 3) return BigInt(members.length + 1);
    const [first, last] = this.#setMask(members);
    const key = `${first}:${this.#mask.subarray(first, last + 1).join()}`;
    let count = this.#known.get(key);
    if (count !== undefined) return count;
    if ((this.#known.size & 255) === 255) this.#budget.tick();
    const { above, below } = this.#order;
    let [pivot, bestScore, isChain] = [0, -1, true];
    members.forEach((member, index) => {
      const [up, down] = [this.#within(above[member], first, last), this.#within(below[member], first, last)];
      isChain &&= up + down === members.length + 1;
      const score = up * down + Math.min(index, members.length - index) / members.length;
      if (score > bestScore) [pivot, bestScore] = [member, score];
    });
    const without = (row: Int32Array): number[] => members.filter((member) => !hasBit(row, member));
    count = isChain
      ? BigInt(members.length + 1)
      : this.count(without(above[pivot]), depth + 1) + this.count(without(below[pivot]), depth + 1);
    this.#known.set(key, count);
    return count;
  }

  #unrelatedParts(members: readonly number[]): number[][] {
    const { above, below } = this.#order;
    const unplaced = this.#mask;
    const [first, last] = this.#setMask(members);
    const parts: number[][] = [];
    for (const seed of members) {
      if (!hasBit(unplaced, seed)) continue;
      clearBit(unplaced, seed);
      const part = [seed];
      for (const member of part) {
        for (let word = first; word <= last; word++) {
          let related = (above[member][word] | below[member][word]) & unplaced[word];
          unplaced[word] &= ~related;
          for (; related !== 0; related &= related - 1) part.push(word * 32 + 31 - Math.clz32(related & -related));
        }
      }
      parts.push(part.sort((a, b) => a - b));
    }
    return parts;
  }

  /** Gives the first and the last word in use. */
  #setMask(members: readonly number[]): [number, number] {
    const [first, last] = [members[0] >> 5, members[members.length - 1] >> 5];
    this.#mask.fill(0, first, last + 1);
    for (const member of members) setBit(this.#mask, member);
    return [first, last];
  }

  #within(row: Int32Array, first: number, last: number): number {
    let count = 0;
    for (let word = first; word <= last; word++) count += bitCount(row[word] & this.#mask[word]);
    return count;
  }
}
