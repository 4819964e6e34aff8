import { groupBy } from '../../base/collections.ts';
import type { Box, Point } from '../../base/geometry.ts';

interface GraphToDraw {
  /** A node stays in its band. Bands are stacked from the top, in the order of their numbers. */
  readonly nodes: readonly { width: number; height: number; band: number }[];
  readonly edges: readonly (readonly [from: number, to: number])[];
  /** Says which edges only put their ends in order, and get no room to run in. */
  readonly isLoose?: (edge: number, isBack: boolean) => boolean;
  readonly bandCount: number;
  /** For each band, the room that is left free above it. */
  readonly bandGaps?: readonly number[];
  readonly gap: Point;
}

export interface Placed extends Box {
  readonly band: number;
  readonly column: number;
}

export interface Layers {
  boxes: Placed[];
  /** For each edge, the stretches that it runs along in the columns between its ends, in its own direction. */
  passes: Placed[][];
  bands: Box[];
  /** The left side of each column, and of the one that would come after the last. */
  columnStarts: number[];
}

/** A node or a pass, with its neighbours in the same band. */
interface Slot extends Placed {
  readonly before: Slot[];
  readonly after: Slot[];
}

const SWEEPS = 9;
/** Beyond this many, long edges are drawn straight. */
const MAX_PASSES = 50_000;

/** Sugiyama's method, from left to right: columns by longest path, then rows by the median of the neighbours. */
export function inLayers({ nodes, edges, isLoose, bandCount, bandGaps, gap }: GraphToDraw): Layers {
  const columnOf = assignColumns(nodes.length, edges);
  const slots = nodes.map((node, index): Slot => ({ ...node, ...emptySlot(columnOf[index]) }));
  const spans = edges.map(([from, to], edge) =>
    isLoose?.(edge, columnOf[from] > columnOf[to]) ? 0 : Math.abs(columnOf[from] - columnOf[to]),
  );
  const hasRoom = spans.reduce((sum, span) => sum + span, 0) <= MAX_PASSES;
  const passes = edges.map(([from, to], edge) => {
    if (spans[edge] === 0) return [];
    const isBack = columnOf[from] > columnOf[to];
    const [left, right] = isBack ? [slots[to], slots[from]] : [slots[from], slots[to]];
    const between = Array.from({ length: hasRoom ? spans[edge] - 1 : 0 }, (_, step): Slot => ({
      width: 0,
      height: 0,
      band: slots[from].band,
      ...emptySlot(left.column + step + 1),
    }));
    [...between, right].reduce((last, next) => {
      if (last.band === next.band) {
        last.after.push(next);
        next.before.push(last);
      }
      return next;
    }, left);
    return isBack ? between.toReversed() : between;
  });
  const all = [...slots, ...passes.flat()];
  const columnStarts = placeColumns(all, gap.x);
  const width = columnStarts.at(-1)!;
  const byBand = groupBy(all, ({ band }) => band);
  let y = 0;
  const bands = Array.from({ length: bandCount }, (_, band) => {
    const top = y + (bandGaps?.[band] ?? 0);
    const height = placeRows(byBand.get(band) ?? [], top, gap.y);
    y = top + height;
    return { x: 0, y: top, width, height };
  });
  return { boxes: slots, passes, bands, columnStarts };
}

function emptySlot(column: number): Omit<Slot, 'band' | 'width' | 'height'> {
  return { x: 0, y: 0, column, before: [], after: [] };
}

/** Edges that close a cycle in a depth-first search are the ones that point left. */
function assignColumns(count: number, edges: GraphToDraw['edges']): number[] {
  const next = Array.from({ length: count }, (): number[] => []);
  const isEntered = new Uint8Array(count);
  for (const [from, to] of edges) {
    next[from].push(to);
    isEntered[to] = 1;
  }
  const finished: number[] = [];
  const cursor = new Int32Array(count).fill(-1);
  for (const root of [...next.keys()].sort((a, b) => isEntered[a] - isEntered[b])) {
    if (cursor[root] >= 0) continue;
    cursor[root] = 0;
    for (const path = [root]; path.length > 0;) {
      const node = path[path.length - 1];
      const child = next[node].at(cursor[node]++);
      if (child === undefined) finished.push(path.pop()!);
      else if (cursor[child] < 0) cursor[path[path.push(child) - 1]] = 0;
    }
  }
  const order = new Int32Array(count);
  finished.forEach((node, at) => (order[node] = at));
  const columns = Array.from({ length: count }, () => 0);
  for (const node of finished.toReversed()) {
    for (const child of next[node])
      if (order[child] < order[node]) columns[child] = Math.max(columns[child], columns[node] + 1);
  }
  for (const node of finished) {
    if (!isEntered[node] && next[node].length > 0)
      columns[node] = next[node].reduce((least, child) => Math.min(least, columns[child]), Infinity) - 1;
  }
  return columns;
}

function inColumns(slots: readonly Slot[]): Slot[][] {
  return [...groupBy(slots, ({ column }) => column).values()].sort((a, b) => a[0].column - b[0].column);
}

function placeColumns(slots: readonly Slot[], gap: number): number[] {
  const starts = [gap];
  for (const column of inColumns(slots)) {
    const x = starts.at(-1)!;
    const widest = column.reduce((most, { width }) => Math.max(most, width), 0);
    for (const slot of column) {
      slot.width ||= widest;
      slot.x = x + (widest - slot.width) / 2;
    }
    starts.push(x + widest + gap);
  }
  return starts;
}

/** Gives the height of the band. Until the end, `y` is the middle of a slot. */
function placeRows(slots: readonly Slot[], top: number, gap: number): number {
  const columns = inColumns(slots);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const isForward = sweep % 2 === 0;
    for (const column of isForward ? columns : columns.toReversed()) {
      for (const slot of column) {
        const rows = (isForward ? slot.before : slot.after).map(({ y }) => y).sort((a, b) => a - b);
        if (rows.length > 0) slot.y = (rows[(rows.length - 1) >> 1] + rows[rows.length >> 1]) / 2;
      }
      spread(
        column.sort((a, b) => a.y - b.y),
        gap,
      );
    }
  }
  const least = slots.reduce((y, slot) => Math.min(y, slot.y - slot.height / 2), Infinity);
  for (const slot of slots) slot.y = Math.round(slot.y - least + top + gap) - slot.height / 2;
  return slots.reduce((y, slot) => Math.max(y, slot.y + slot.height), top + gap) + gap - top;
}

/** Moves slots apart as little as will do, by pooling neighbours that overlap. */
function spread(column: readonly Slot[], gap: number): void {
  const offsets: number[] = [];
  const pools: { sum: number; size: number }[] = [];
  column.forEach((slot, at) => {
    const above = column[at - 1];
    const room = above && (above.height + slot.height) / 2 + (above.height + slot.height > 0 ? gap : gap / 3);
    offsets.push(at === 0 ? 0 : offsets[at - 1] + room);
    const pool = { sum: slot.y - offsets[at], size: 1 };
    for (let last = pools.at(-1); last && last.sum / last.size > pool.sum / pool.size; last = pools.at(-1)) {
      pool.sum += last.sum;
      pool.size += pools.pop()!.size;
    }
    pools.push(pool);
  });
  let at = 0;
  for (const { sum, size } of pools)
    for (const end = at + size; at < end; at++) column[at].y = sum / size + offsets[at];
}
