import { enlarged } from '../int-list.ts';

const FIRST_ROOM = 4;

/** For each literal a list of pairs, all in one array: a JavaScript array each would take five times the memory. */
export class Watches {
  /** It may be replaced by `add`. */
  pool: Int32Array = new Int32Array(0);
  /** For each literal, at three times its number: where its list starts in the pool, where it ends and where its room ends. */
  bounds: Int32Array = new Int32Array(0);
  #used = 0;

  reserve(literals: number): void {
    if (3 * literals > this.bounds.length) this.bounds = enlarged(this.bounds, this.bounds.length, 3 * literals);
  }

  add(literal: number, first: number, second: number): void {
    const { bounds } = this;
    const at = 3 * literal;
    if (bounds[at + 1] === bounds[at + 2]) this.#move(at);
    this.pool[bounds[at + 1]] = first;
    this.pool[bounds[at + 1] + 1] = second;
    bounds[at + 1] += 2;
  }

  /** Removes the pairs with such a first number, from the lists of the literals below `literals`. */
  remove(literals: number, firsts: ReadonlySet<number>): void {
    const { pool, bounds } = this;
    for (let list = 0; list < 3 * literals; list += 3) {
      let kept = bounds[list];
      for (let at = kept; at < bounds[list + 1]; at += 2) {
        if (firsts.has(pool[at])) continue;
        pool[kept++] = pool[at];
        pool[kept++] = pool[at + 1];
      }
      bounds[list + 1] = kept;
    }
  }

  /** Gives a full list twice the room, at the end of the pool. */
  #move(at: number): void {
    const { bounds } = this;
    const length = bounds[at + 1] - bounds[at];
    const start = this.#used;
    this.#used += Math.max(FIRST_ROOM, 2 * length);
    if (this.#used > this.pool.length) this.pool = enlarged(this.pool, start, this.#used);
    for (let word = 0; word < length; word++) this.pool[start + word] = this.pool[bounds[at] + word];
    bounds[at] = start;
    bounds[at + 1] = start + length;
    bounds[at + 2] = this.#used;
  }
}
