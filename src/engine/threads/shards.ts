import { slotsFor } from '../state-store.ts';
import { type Candidates, type Rows, Visited } from '../visited.ts';

/** The candidates that one parcel can hold. */
export const PARCEL_CAPACITY = 32_768;
/** Numbers that different threads write stand this many words apart, so that each has a cache line of its own. */
export const LINE = 16;

/** The visited states in shared memory. Their hashes split them into shards, each with a table and a range of rows. */
export interface ShardedRows extends Rows {
  readonly rowsPerShard: number;
  readonly tables: readonly Int32Array[];
  /** A line for each shard. */
  readonly sizes: Int32Array;
}

/** Candidates sorted by shard, and otherwise in their order. */
export interface Parcel extends Candidates {
  /** Where each stood before. A shard that has admitted its part leaves at its start those of the states that were new. */
  readonly positions: Int32Array;
  /** Where the part of each shard starts, and then the end. */
  readonly starts: Int32Array;
  /** A line for each shard: its size after this parcel. */
  readonly sizes: Int32Array;
}

export function sharedInts(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * length));
}

/** Shared memory cannot move, so all is reserved at once. Pages cost nothing until they are written. */
export function shardedRows({ width, parents }: Rows, shards: number, rowsPerShard: number): ShardedRows {
  const rows = shards * rowsPerShard;
  return {
    width,
    words: sharedInts(rows * width),
    vias: new Uint16Array(new SharedArrayBuffer(2 * rows)),
    parents: parents && sharedInts(rows),
    rowsPerShard,
    tables: Array.from({ length: shards }, () => sharedInts(slotsFor(rowsPerShard))),
    sizes: sharedInts(shards * LINE),
  };
}

export function emptyParcel({ width, tables }: ShardedRows): Parcel {
  const [labels, hashes, sources, positions] = Array.from({ length: 4 }, () => sharedInts(PARCEL_CAPACITY));
  const words = sharedInts(PARCEL_CAPACITY * width);
  const [starts, sizes] = [sharedInts(tables.length + 1), sharedInts(tables.length * LINE)];
  return { words, labels, hashes, sources, positions, starts, sizes };
}

/** One thread's view of the shards. Only one thread at a time may admit to a shard, so no access to a table is atomic. */
export class Shards {
  readonly count: number;
  readonly #rows: ShardedRows;
  readonly #shards: Visited[];
  readonly #next: Int32Array;

  constructor(rows: ShardedRows) {
    const { width, words, vias, parents, rowsPerShard, tables } = rows;
    this.count = tables.length;
    this.#rows = rows;
    this.#next = new Int32Array(this.count);
    this.#shards = tables.map((table, index) => {
      const shard = new Visited(width, false);
      const [first, end] = [index * rowsPerShard, (index + 1) * rowsPerShard];
      shard.store.slots = table;
      shard.store.words = words.subarray(first * width, end * width);
      shard.vias = vias.subarray(first, end);
      shard.parents = parents?.subarray(first, end);
      return shard;
    });
  }

  /** Sorts the candidates from `from` up to `to` into the parcel. */
  pack({ words, labels, hashes, sources }: Candidates, from: number, to: number, parcel: Parcel): void {
    const { count } = this;
    const { width, parents } = this.#rows;
    const next = this.#next.fill(0);
    for (let index = from; index < to; index++) next[shardOf(hashes[index], count)]++;
    for (let shard = 0, start = 0; shard < count; shard++) {
      parcel.starts[shard + 1] = start += next[shard];
      next[shard] = start - next[shard];
    }
    const packed = parcel.words;
    for (let index = from; index < to; index++) {
      const at = next[shardOf(hashes[index], count)]++;
      for (let word = 0; word < width; word++) packed[at * width + word] = words[index * width + word];
      parcel.labels[at] = labels[index];
      parcel.hashes[at] = hashes[index];
      parcel.positions[at] = index - from;
      if (parents) parcel.sources[at] = sources[index];
    }
  }

  admit(parcel: Parcel, index: number): void {
    const { sizes } = this.#rows;
    const shard = this.#shards[index];
    if (shard.store.size !== sizes[index * LINE]) shard.store.catchUp(sizes[index * LINE]);
    shard.admit(parcel, parcel.starts[index], parcel.starts[index + 1], parcel.positions);
    sizes[index * LINE] = parcel.sizes[index * LINE] = shard.store.size;
  }
}

/** Mixed once more, since the tables use every bit of the hash. */
function shardOf(hash: number, shards: number): number {
  return ((Math.imul(hash, 0x9e3779b1) >>> 16) * shards) >>> 16;
}
