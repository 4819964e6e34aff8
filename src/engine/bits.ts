// Sets of small numbers as bits in 32-bit words. Several sets may share an array: `row` is where one starts.

/** The words for a set of numbers below `size`. */
export function wordsFor(size: number): number {
  return (size + 31) >> 5;
}

export function hasBit(words: Int32Array, bit: number, row = 0): boolean {
  return (words[row + (bit >> 5)] & (1 << bit)) !== 0;
}

export function setBit(words: Int32Array, bit: number, row = 0): void {
  words[row + (bit >> 5)] |= 1 << bit;
}

export function clearBit(words: Int32Array, bit: number, row = 0): void {
  words[row + (bit >> 5)] &= ~(1 << bit);
}

export function bitCount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
