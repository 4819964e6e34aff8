import { groupBy } from '../../base/collections.ts';
import { bitCount, clearBit, setBit, wordsFor } from '../../engine/bits.ts';
import type { Successors } from '../../engine/explicit/system.ts';
import { generateGuardTest } from './guards.ts';
import { type Layout, Overflow } from './layout.ts';
import type { Net } from './net.ts';
import { idleTransitions, structureOf } from './structure.ts';

// The successor function of a long search. It works from tables, in which transitions go by their *rank* in the firing order.

export type NetExpander = (states: Int32Array, at: number, into: Successors, via: number) => void;

/** The words that a table with a row for each transition may take. */
const MAX_TABLE_WORDS = 2 ** 23;
const NO_PLACE = -1;
/** The columns of a special case. See `specialCases`. */
const [WORD, SHIFT, MASK, LEAST, MOST, OVERFLOWING, COLUMNS] = [0, 1, 2, 3, 4, 5, 6];

/** The order in which successors are listed: transitions that start from the same shared field stand together. */
export function firingOrder(net: Net, layout: Layout): number[] {
  const keys = net.transitions.map((_, transition) => {
    const anchor = anchorOf(net, layout, transition);
    return anchor === NO_PLACE ? [Infinity, 0] : [layout.fieldOf(anchor), layout.code[anchor]];
  });
  return [...keys.keys()].toSorted((a, b) => keys[a][0] - keys[b][0] || keys[a][1] - keys[b][1] || a - b);
}

/** Groups that cover the transitions that conflict with this one, or that it may enable. */
type AffectedBy = (transition: number) => (readonly number[])[];

/** Undefined if the net is too large for its tables. */
export function tabulatedExpander(
  net: Net,
  layout: Layout,
  order: readonly number[],
  affectedBy: AffectedBy,
): NetExpander | undefined {
  const { width } = layout;
  const blocks = wordsFor(order.length);
  if (order.length * Math.max(blocks, width) > MAX_TABLE_WORDS) return undefined;
  const enabled = new Int32Array(2 * blocks + 1);
  const findEnabled = generateGuardTest(net, layout, order, enabled);
  if (!findEnabled) return undefined;
  const sleeping = sleepTable(net, order, affectedBy);
  const labelOf = Int32Array.from(order);
  const sums = sumTable(net, layout, order);
  const byRank = order.map((transition) => specialCases(net, layout, transition));
  const cases = Int32Array.from(byRank.flat());
  const firstCase = new Int32Array(order.length + 1);
  byRank.forEach((own, rank) => (firstCase[rank + 1] = firstCase[rank] + own.length));
  return (states, at, into, via) => {
    findEnabled(states, at);
    const end = enabled[0];
    into.reserve(32 * (end >> 1));
    const { words, labels } = into;
    const row = (via + 1) * blocks;
    let { count, skipped } = into;
    for (let next = 1; next < end; next += 2) {
      const block = enabled[next];
      const asleep = enabled[next + 1] & sleeping[row + block];
      skipped += bitCount(asleep);
      for (let rest = enabled[next + 1] ^ asleep; rest !== 0; rest &= rest - 1) {
        const rank = 32 * block + 31 - Math.clz32(rest & ~(rest - 1));
        const to = count * width;
        labels[count++] = labelOf[rank];
        for (let word = 0; word < width; word++) words[to + word] = states[at + word] + sums[rank * width + word];
        for (let own = firstCase[rank]; own < firstCase[rank + 1]; own += COLUMNS) {
          const field = (states[at + cases[own + WORD]] >> cases[own + SHIFT]) & cases[own + MASK];
          if (field < cases[own + LEAST] || field > cases[own + MOST]) continue;
          if (cases[own + OVERFLOWING] !== NO_PLACE) throw new Overflow(cases[own + OVERFLOWING]);
          words[to + cases[own + WORD]] -= field << cases[own + SHIFT];
        }
      }
    }
    into.count = count;
    into.skipped = skipped;
  };
}

/** A row for each rank: what firing adds to each word. */
function sumTable(net: Net, layout: Layout, order: readonly number[]): Int32Array {
  const sums = new Int32Array(order.length * layout.width);
  order.forEach((transition, rank) => {
    for (const { place, weight } of structureOf(net).changes[transition])
      sums[rank * layout.width + layout.word[place]] += Math.imul(weight, layout.unit[place]);
  });
  return sums;
}

/** Where firing does more than add. Each case is a field and a range of its values, in which it overflows or else is reset. */
function specialCases(net: Net, layout: Layout, transition: number): number[] {
  const { resets } = net.transitions[transition];
  const cases: number[] = [];
  const add = (place: number, least: number, most: number, overflowing = NO_PLACE): void =>
    void cases.push(layout.word[place], layout.shift[place], layout.mask[place], least, most, overflowing);
  for (const { place, weight } of structureOf(net).changes[transition]) {
    if (weight < 0 || !layout.isCounter(place)) continue;
    const room = layout.mask[place] - weight;
    if (room < 0 || !resets.includes(place)) add(place, Math.max(0, room + 1), layout.mask[place], place);
  }
  const stored = resets.filter((place) => layout.mask[place] !== 0);
  for (const places of groupBy(stored, (place) => layout.fieldOf(place)).values()) {
    const [place] = places;
    if (layout.isCounter(place)) {
      add(place, 1, layout.mask[place]);
      continue;
    }
    // An interruption resets long runs of the codes of one field, so each run is one case.
    const codes = new Set(places.map((own) => layout.code[own]));
    const ends = (step: number): number[] => [...codes].filter((own) => !codes.has(own + step)).sort((a, b) => a - b);
    const lasts = ends(1);
    ends(-1).forEach((first, run) => add(place, first, lasts[run]));
  }
  return cases;
}

/**
 * Row `t + 1` has a bit, by rank, for each earlier transition that t does not affect. Firing it after t is never the first
 * way to a state in breadth-first order, since the two also fire the other way round: sleep sets of depth one.
 * Nor is a transition that changes nothing.
 */
function sleepTable(net: Net, order: readonly number[], affectedBy: AffectedBy): Int32Array {
  const rowWidth = wordsFor(order.length);
  const table = new Int32Array((order.length + 1) * rowWidth);
  const rankOf = new Int32Array(order.length);
  order.forEach((transition, rank) => (rankOf[transition] = rank));
  const idle = idleTransitions(net);
  order.forEach((transition, rank) => {
    const row = (transition + 1) * rowWidth;
    table.fill(-1, row, row + (rank >> 5));
    table[row + (rank >> 5)] = ~(-1 << rank);
    for (const group of affectedBy(transition)) for (const other of group) clearBit(table, rankOf[other], row);
    for (const other of idle) setBit(table, rankOf[other], row);
  });
  return table;
}

/** The input in the widest shared field: transitions that share it mostly test the same few fields. */
function anchorOf(net: Net, layout: Layout, transition: number): number {
  let anchor = NO_PLACE;
  for (const { place, weight } of net.transitions[transition].inputs) {
    const isShared = weight === 1 && layout.code[place] > 0 && layout.mask[place] > 1;
    if (isShared && (anchor === NO_PLACE || layout.mask[place] > layout.mask[anchor])) anchor = place;
  }
  return anchor;
}
