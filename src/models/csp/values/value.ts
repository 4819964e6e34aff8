import type { Fault, Site } from './fault.ts';

/** A string is one character. */
export type Value = number | boolean | string | Composite;

/** A value is hashed once, when a table first takes it. So the growth of this count tells how much a table newly holds. */
export const hashed = { items: 0 };

/**
 * A polymorphic process may be called with `<1>` and with `{1}`, so the kinds of data must differ too. Functions and processes
 * have the ranks from 0 on.
 */
export const RANK = { recipe: -6, dotted: -5, tuple: -4, map: -3, sequence: -2, set: -1 } as const;

/** Two composites are equal if their ranks and items are. */
export abstract class Composite {
  abstract readonly items: readonly Value[];
  /** Kept by the sorting of large sets. */
  declare spelling: string | undefined;
  declare protected knownHash: number | undefined;

  /** Orders the values that items alone do not tell apart. */
  abstract get rank(): number;

  get hash(): number {
    if (this.knownHash !== undefined) return this.knownHash;
    let hash = this.rank + 1;
    const { items } = this;
    hashed.items += items.length;
    for (let index = 0; index < items.length; index++) {
      hash = Math.imul(hash ^ hashOf(items[index]), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return (this.knownHash = hash >> 1 || 1);
  }

  /** Whether its items alone give its place in the order, and are cheap to list. */
  get isSpelt(): boolean {
    return false;
  }

  /** What stands for it where equal values need not be recognised, as long as different ones are never confused. */
  get identity(): Value {
    return this;
  }

  compareTo(other: Composite): number {
    return this.rank - other.rank || compareLists(this.items, other.items);
  }
}

export class Tuple extends Composite {
  // Made by the million: an initialiser of fields would be slow, and a field that came later would need a second object.
  declare readonly items: readonly Value[];

  constructor(items: readonly Value[]) {
    super();
    this.items = items;
    this.spelling = undefined;
    this.knownHash = undefined;
  }

  get rank(): number {
    return RANK.tuple;
  }

  override get isSpelt(): boolean {
    return this.rank !== RANK.recipe;
  }
}

/** Keys and values in turn, by rising key. */
export class ValueMap extends Tuple {
  override get rank(): number {
    return RANK.map;
  }
}

/** Two or more parts, none of which is itself dotted: `c.(A.1)` and `(c.A).1` are the same. */
export class Dotted extends Tuple {
  override get rank(): number {
    return RANK.dotted;
  }
}

/** A name that the script declares. As the start of dotted values, it sorts among them. */
export abstract class DeclaredName extends Composite {
  readonly items: readonly Value[] = [this];
  readonly site: Site;
  readonly order: number;

  constructor(site: Site) {
    super();
    this.site = site;
    this.order = site.id;
  }

  get rank(): number {
    return RANK.dotted;
  }

  override get hash(): number {
    return Math.imul(this.site.id + 1, 0x85ebca6b) >> 1;
  }
}

/** A function. It is known by the place that made it and the variables that it needs from there. */
export class Closure extends Composite {
  readonly site: Site;
  readonly captured: readonly Value[];
  readonly run: (...args: never[]) => Value;
  #items: readonly Value[] | undefined;

  constructor(site: Site, captured: readonly Value[], run: (...args: never[]) => Value) {
    super();
    this.site = site;
    this.captured = captured;
    this.run = run;
  }

  get items(): readonly Value[] {
    return (this.#items ??= this.captured.map(identityOf));
  }

  override get rank(): number {
    return this.site.id;
  }
}

/** An argument whose evaluation failed. CSPm is lazy, so that is an error only once something looks at it. */
export class Failed extends Composite {
  readonly #fault: Fault;

  constructor(fault: Fault) {
    super();
    this.#fault = fault;
  }

  get items(): never {
    throw this.#fault;
  }

  override get rank(): never {
    throw this.#fault;
  }

  override get identity(): Value {
    return new Recipe(['?', this.#fault.site?.id ?? 0]);
  }

  override valueOf(): never {
    throw this.#fault;
  }
}

/** Stands for a value by a description. It sorts before every real value. */
export class Recipe extends Tuple {
  override get rank(): number {
    return RANK.recipe;
  }
}

/** Throws if the value is a failed argument. */
export function forced<Kind extends Value>(value: Kind): Kind {
  return value instanceof Failed ? value.items : value;
}

export function identityOf(value: Value): Value {
  return typeof value === 'object' ? value.identity : value;
}

function hashOf(value: Value): number {
  if (typeof value === 'object') return value.hash;
  return typeof value === 'string' ? value.codePointAt(0)! : Number(value) | 0;
}

/** A total order, which also tells apart values of different types. */
export function compare(a: Value, b: Value): number {
  if (typeof a === 'object') {
    if (typeof b !== 'object') return forced(a) && 1;
    if (a === b) return forced(a) && 0;
    if (a.spelling && b.spelling) return a.spelling === b.spelling ? 0 : a.spelling < b.spelling ? -1 : 1;
    // Sorting is most of what some scripts do. Each of these tests lets the engine specialise the line.
    if (a instanceof Dotted) {
      if (b instanceof Dotted) return compareLists(a.items, b.items);
      if (b instanceof DeclaredName) return compare(a.items[0], b) || 1;
    } else if (a instanceof DeclaredName) {
      if (b instanceof DeclaredName) return a.order - b.order;
      if (b instanceof Dotted) return compare(a, b.items[0]) || -1;
    } else if (a instanceof Tuple && b instanceof Tuple) return a.rank - b.rank || compareLists(a.items, b.items);
    return a.compareTo(b);
  }
  if (a === b) return 0;
  if (typeof a !== typeof b) return typeof forced(b) === 'object' || typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : 1;
}

export function compareLists(a: readonly Value[], b: readonly Value[]): number {
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index++) {
    if (a[index] === b[index] && !(a[index] instanceof Failed)) continue;
    const order = compare(a[index], b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** Where a key stands, or belongs, among sorted keys that are `stride` apart. */
export function placeOf(items: readonly Value[], key: Value, stride = 1): { at: number; isFound: boolean } {
  let low = 0;
  let high = items.length / stride;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = compare(items[middle * stride], key);
    if (order === 0) return { at: middle * stride, isFound: true };
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return { at: low * stride, isFound: false };
}

/** Numbers values from 0 in the order of arrival. */
export class ValueTable<Kind extends Value> {
  readonly values: Kind[] = [];
  /** Pairs of an index, from 1, and a hash: a probe that misses never touches a value. */
  #slots = new Int32Array(32);

  /** -1 if it has not been added. */
  find(value: Kind): number {
    return this.#slots[this.#slotOf(value)] - 1;
  }

  add(value: Kind): number {
    const slot = this.#slotOf(value);
    if (this.#slots[slot] !== 0) return this.#slots[slot] - 1;
    const count = (this.#slots[slot] = this.values.push(value));
    this.#slots[slot + 1] = hashOf(value);
    if (4 * count > this.#slots.length) this.#grow();
    return count - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(4 * old.length));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = (2 * old[from + 1]) & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }

  #slotOf(value: Kind): number {
    const slots = this.#slots;
    const hash = hashOf(value) | 0;
    const mask = slots.length - 1;
    for (let slot = (2 * hash) & mask; ; slot = (slot + 2) & mask) {
      if (slots[slot] === 0 || (slots[slot + 1] === hash && compare(this.values[slots[slot] - 1], value) === 0))
        return slot;
    }
  }
}
