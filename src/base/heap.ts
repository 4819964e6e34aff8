/** Beyond this share of its heap, V8 spends its time collecting, and soon ends the whole process. */
const FULL = 0.7;
/** The heap grows by this much on garbage alone. */
const GARBAGE_BYTES = 64 * 2 ** 20;

/** Watches the JavaScript heap, where values live that no meter sees. Only Node tells how full it is. */
export class HeapWatch {
  #least = Infinity;

  /** Counts only what the heap has grown by under this watch, since an earlier check may have left it full of garbage. */
  look(): { isFull: boolean; grownBytes: number } {
    const heap = globalThis.process?.getBuiltinModule?.('node:v8').getHeapStatistics();
    if (!heap) return { isFull: false, grownBytes: 0 };
    const { used_heap_size: used, heap_size_limit: limit } = heap;
    this.#least = Math.min(this.#least, used);
    const grown = used - this.#least;
    // V8 may leave that garbage where it is until half of the remaining room is gone.
    const isFull = used > FULL * limit && grown > (limit - this.#least) / 2;
    return { isFull, grownBytes: grown - GARBAGE_BYTES };
  }
}
