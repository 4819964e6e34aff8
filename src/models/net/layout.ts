import { LimitReached } from '../../base/budget.ts';
import { type Marking, MAX_TOKENS } from './net.ts';

const MAX_BITS = 30;

/** Thrown when a count does not fit the bits of its place. */
export class Overflow extends Error {
  readonly place: number;

  constructor(place: number) {
    super('A token count outgrew its field');
    this.place = place;
  }
}

/**
 * Where each place sits in a packed marking. A *counter* has a field of its own. A set of places with at most one token
 * between them shares a field, which holds the *code* of the marked one, or 0. Either way, firing adds a constant to each word.
 */
export class Layout {
  /** What it was made from. */
  readonly fields: ConstructorParameters<typeof Layout>;
  readonly width: number;
  readonly word: Int32Array;
  readonly shift: Int32Array;
  /** All ones over the field, before shifting. */
  readonly mask: Int32Array;
  /** 0 for a counter. */
  readonly code: Int32Array;
  /** What one token adds to the word. */
  readonly unit: Int32Array;
  /** The places of the field that each bit of each word lies in. */
  readonly #placesAtBit: (readonly number[])[] = [];
  /** By word: the bits of its counters, but for the lowest of each. */
  readonly #upperCounterBits = [0];

  /** `counterBits` is by place. A place in no set and with no bits is not stored, and always reads as empty. */
  constructor(exclusiveSets: readonly (readonly number[])[], counterBits: Uint8Array) {
    const places = counterBits.length;
    this.fields = [exclusiveSets, counterBits];
    const table = new Int32Array(5 * places);
    const column = (index: number): Int32Array => table.subarray(index * places, (index + 1) * places);
    [this.word, this.shift, this.mask, this.code, this.unit] = [0, 1, 2, 3, 4].map(column);
    const fields = exclusiveSets.map((set) => ({ places: set, bits: bitsFor(set.length), isCounter: false }));
    counterBits.forEach((bits, place) => bits > 0 && fields.push({ places: [place], bits, isCounter: true }));
    const used = [0];
    let firstOpen = 0;
    for (const field of fields.toSorted((a, b) => b.bits - a.bits)) {
      while (used[firstOpen] === 32) firstOpen++;
      let word = firstOpen;
      while (word < used.length && used[word] + field.bits > 32) word++;
      const shift = used[word] ?? 0;
      if (word === used.length) this.#upperCounterBits.push(0);
      while (this.#placesAtBit.length < 32 * (word + 1)) this.#placesAtBit.push(field.places);
      used[word] = shift + field.bits;
      if (field.isCounter) this.#upperCounterBits[word] |= (2 ** field.bits - 2) << shift;
      for (let bit = shift; bit < used[word]; bit++) this.#placesAtBit[word * 32 + bit] = field.places;
      field.places.forEach((place, index) => {
        this.word[place] = word;
        this.shift[place] = shift;
        this.mask[place] = ~(-1 << field.bits);
        this.code[place] = field.isCounter ? 0 : index + 1;
        this.unit[place] = (index + 1) << shift;
      });
    }
    this.width = used.length;
  }

  tokens(states: Int32Array, at: number, place: number): number {
    const field = (states[at + this.word[place]] >>> this.shift[place]) & this.mask[place];
    const code = this.code[place];
    return code === 0 ? field : +(field === code);
  }

  /** Adds tokens, or takes them away. In a shared field, every change of one firing must be made before it is read. */
  add(states: Int32Array, at: number, place: number, tokens: number): void {
    if (tokens > 0 && this.isCounter(place) && this.tokens(states, at, place) + tokens > this.mask[place]) {
      throw new Overflow(place);
    }
    states[at + this.word[place]] += Math.imul(tokens, this.unit[place]);
  }

  /** The position of its field among the bits of a state. */
  fieldOf(place: number): number {
    return 32 * this.word[place] + this.shift[place];
  }

  isCounter(place: number): boolean {
    return this.code[place] === 0 && this.mask[place] !== 0;
  }

  /** In time proportional to their number and the width. */
  markedPlaces(states: Int32Array, at: number): number[] {
    const marked: number[] = [];
    for (let word = 0; word < this.width; word++) {
      for (let rest = states[at + word]; rest !== 0;) {
        const places = this.#placesAtBit[word * 32 + 31 - Math.clz32(rest)];
        const first = places[0];
        marked.push(places.length === 1 ? first : places[(rest >>> this.shift[first]) - 1]);
        rest &= ~(this.mask[first] << this.shift[first]);
      }
    }
    return marked;
  }

  /** The tokens beyond the first on each place. */
  surplus(states: Int32Array, at: number): number {
    let sum = 0;
    for (let word = 0; word < this.width; word++) {
      for (let rest = states[at + word] & this.#upperCounterBits[word]; rest !== 0;) {
        const place = this.#placesAtBit[word * 32 + 31 - Math.clz32(rest)][0];
        sum += this.tokens(states, at, place) - 1;
        rest &= ~(this.mask[place] << this.shift[place]);
      }
    }
    return sum;
  }

  pack(marking: Marking): Int32Array {
    const state = new Int32Array(this.width);
    for (let place = 0; place < marking.length; place++)
      if (marking[place] > 0) this.add(state, 0, place, marking[place]);
    return state;
  }

  unpack(states: Int32Array, at: number): Int32Array {
    return this.word.map((_, place) => this.tokens(states, at, place));
  }
}

export function bitsFor(count: number): number {
  return 32 - Math.clz32(count);
}

export function widened(bits: number): number {
  if (bits >= MAX_BITS) throw new LimitReached('size', `a place would hold more than ${MAX_TOKENS} tokens`);
  return Math.min(2 * bits, MAX_BITS);
}
