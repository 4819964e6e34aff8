/** Numbers names that are stretches of a text. Unlike a Map, it makes no string for a name that it knows already. */
export class NameTable {
  readonly names: string[] = [];
  /** Each slot is a hash and a name's number plus one. */
  #slots = new Int32Array(128);

  /** The number of the name from `start` up to `end`. It is new if it equals the count of names before the call. */
  add(text: string, start = 0, end = text.length): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    hash ^= hash >>> 15;
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && isAt(this.names[slots[slot + 1] - 1], text, start, end)) return slots[slot + 1] - 1;
    }
    const count = this.names.push(text.slice(start, end));
    slots[slot] = hash;
    slots[slot + 1] = count;
    if (4 * count > slots.length) this.reserve(2 * count);
    return count - 1;
  }

  /** Makes room for this many names in all. */
  reserve(count: number): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(Math.max(old.length, 2 ** Math.ceil(Math.log2(4 * count)))));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

function isAt(name: string, text: string, start: number, end: number): boolean {
  if (name.length !== end - start) return false;
  for (let at = start; at < end; at++) if (name.charCodeAt(at - start) !== text.charCodeAt(at)) return false;
  return true;
}
