/** Beyond this share of its heap, V8 spends its time collecting, and soon ends the whole process. */
const FULL = 0.7;
const GROWTH = 0.05;

/** Watches the JavaScript heap, where values live that no meter sees. Only Node tells how full it is. */
export class HeapWatch {
  #least = Infinity;

  /** Only once the heap has grown under this watch, since an earlier check may have left it full of garbage. */
  get isFull(): boolean {
    const heap = globalThis.process?.getBuiltinModule?.('node:v8').getHeapStatistics();
    if (!heap) return false;
    const share = heap.used_heap_size / heap.heap_size_limit;
    this.#least = Math.min(this.#least, share);
    return share > FULL && share > this.#least + GROWTH;
  }
}
