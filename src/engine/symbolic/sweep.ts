/**
 * Takes each entry out of an open-addressed table, and offers it to be put back. An entry is `stride` words, of which the first,
 * its key, is 0 in a free slot. From a free slot on, an entry can only move towards its own, so the table needs no copy, which would
 * be garbage that no limit sees.
 */
export function sweepTable(table: Int32Array, stride: number, offer: (key: number, at: number) => void): void {
  let start = 0;
  while (start < table.length && table[start] !== 0) start += stride;
  for (let passed = 0; passed < table.length; passed += stride) {
    const at = (start + passed) & (table.length - 1);
    const key = table[at];
    table[at] = 0;
    if (key !== 0) offer(key, at);
  }
}
