import { cartesianProduct } from '../../../base/collections.ts';
import { Fault, requireRoom, unlessCircular } from './fault.ts';
import { counting, Sequence } from './sequences.ts';
import { spell } from './spelling.ts';
import {
  compare,
  compareLists,
  Composite,
  forced,
  identityOf,
  placeOf,
  RANK,
  Recipe,
  type Value,
  ValueMap,
  ValueTable,
  Tuple,
} from './value.ts';

/** A set that is described rather than listed. */
interface SetRule {
  /** With `operands`, tells the set. */
  readonly name: string;
  readonly operands: readonly Value[];
  has(value: Value): boolean;
  /** In any order. Throws if there is no end to them. */
  list(): Value[];
  /** At least the number of members. It only steers the choice between listing and describing. */
  estimate(): number;
}

/** Sets up to this size are listed rather than described. */
const SMALL = 4096;
/** A longer description is listed if it can be, so that a process which keeps changing a large set meets it again. */
const MAX_DESCRIPTION_DEPTH = 24;
const WORTH_SPELLING = 256;
const MAX_INT = 2 ** 31 - 1;

export class ValueSet extends Composite {
  readonly rule: SetRule | undefined;
  readonly depth: number;
  #items: readonly Value[] | undefined;
  #estimate: number | undefined;
  #identity: Value | undefined;
  #index: ValueTable<Value> | undefined;
  #questions = 0;
  #isListing = false;

  /** A list must be sorted, without repeats. */
  constructor(source: readonly Value[] | SetRule) {
    super();
    this.rule = 'list' in source ? source : undefined;
    this.#items = 'list' in source ? undefined : source;
    const depths = this.rule?.operands.map((operand) => (operand instanceof ValueSet ? operand.depth + 1 : 0));
    this.depth = depths?.reduce((a, b) => Math.max(a, b), 0) ?? 0;
  }

  get items(): readonly Value[] {
    if (this.#items) return this.#items;
    if (this.#isListing) throw endless();
    this.#isListing = true;
    try {
      return (this.#items = sorted(this.rule!.list()));
    } finally {
      this.#isListing = false;
    }
  }

  get estimate(): number {
    if (!this.rule) return this.items.length;
    if (this.#estimate !== undefined) return this.#estimate;
    // A recursive datatype meets itself here.
    this.#estimate = Infinity;
    let estimate: number | undefined;
    try {
      return (estimate = unlessCircular(() => this.rule!.estimate()) ?? Infinity);
    } finally {
      this.#estimate = estimate;
    }
  }

  get isSmall(): boolean {
    return !this.rule || this.estimate <= SMALL;
  }

  get rank(): number {
    return RANK.set;
  }

  override get isSpelt(): boolean {
    return this.isSmall;
  }

  override get identity(): Value {
    if (this.isSmall) return this;
    return (this.#identity ??= new Recipe([...this.rule!.name, ...this.rule!.operands.map(identityOf)]));
  }

  has(value: Value): boolean {
    if (this.rule) return this.rule.has(forced(value));
    const { items } = this;
    // Hashing all members pays only for a set that is asked often.
    if (!(value instanceof Tuple) || items.length < 8) return placeOf(items, value).isFound;
    if (++this.#questions <= items.length / 4) return placeOf(items, value).isFound;
    try {
      return (this.#index ??= indexOf(items)).find(value) >= 0;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // A hash needs every part of a value, such as an infinite set. A comparison may not.
      this.#questions = -Infinity;
      return placeOf(items, value).isFound;
    }
  }

  override compareTo(other: Composite): number {
    if (other instanceof ValueSet) {
      if (this.isSmall && other.isSmall) return compareLists(this.items, other.items);
      if (compare(this.identity, other.identity) === 0) return 0;
      const [own, others] = [rangesOf(this), rangesOf(other)];
      if (own && others) return compareRanges(own, others);
    }
    return super.compareTo(other);
  }
}

export const NO_VALUES = new ValueSet([]);

function indexOf(items: readonly Value[]): ValueTable<Value> {
  const index = new ValueTable();
  for (const item of items) index.add(item);
  return index;
}

function endless(): Fault {
  return new Fault('infinite-set', 'An infinite set would have to be listed.', 'Use a finite set, such as {0..3}.');
}

function sorted(values: Value[]): Value[] {
  requireRoom(values.length);
  if (values.length === 1) forced(values[0]);
  // A copy has no spare room.
  if (values.every((value, at) => at === 0 || compare(values[at - 1], value) < 0)) return values.slice();
  if (values.length > WORTH_SPELLING && values.every((value) => value instanceof Composite && spell(value) !== '')) {
    const bySpelling = new Map((values as Composite[]).map((value) => [value.spelling!, value]));
    return [...bySpelling.keys()].sort().map((spelling) => bySpelling.get(spelling)!);
  }
  values.sort(compare);
  return values.filter((value, index) => index === 0 || compare(values[index - 1], value) !== 0);
}

/** Takes over the list. */
export function setOf(values: Value[]): ValueSet {
  return new ValueSet(sorted(values));
}

/** The cartesian product, unless it is too large. */
export function combinations<Item>(lists: readonly (readonly Item[])[]): Item[][] {
  requireRoom(lists.reduce((count, { length }) => count * length, 1));
  return cartesianProduct(lists);
}

export function productEstimate(sets: readonly ValueSet[]): number {
  return sets.reduce((count, { estimate }) => count * estimate, 1) || 0;
}

/** `edges` are where the set starts, stops, starts again and so on, each stop being the first number left out. */
function ofRanges(edges: readonly number[]): ValueSet {
  const size = edges.reduce((sum, edge, index) => (index % 2 === 0 ? sum - edge : sum + edge), 0);
  const list = (): number[] => {
    if (edges.at(-1)! > MAX_INT) throw endless();
    requireRoom(size);
    return edges.flatMap((edge, index) => (index % 2 === 0 ? [...counting(edge, edges[index + 1] - 1)] : []));
  };
  if (size <= SMALL) return new ValueSet(list());
  const has = (value: Value): boolean => edges.findLastIndex((edge) => edge <= (value as number)) % 2 === 0;
  return new ValueSet({ name: 'ranges', operands: edges, has, list, estimate: () => size });
}

export function range(from = -MAX_INT - 1, to = MAX_INT): ValueSet {
  return from > to ? NO_VALUES : ofRanges([from, to + 1]);
}

function rangesOf(set: ValueSet): readonly number[] | undefined {
  if (set.rule) return set.rule.name === 'ranges' ? (set.rule.operands as number[]) : undefined;
  if (set.items.length > 0 && typeof set.items[0] !== 'number') return undefined;
  const edges: number[] = [];
  for (const item of set.items as number[]) {
    if (edges.at(-1) === item) edges[edges.length - 1]++;
    else edges.push(item, item + 1);
  }
  return edges;
}

/** The order that the lists of members would have. */
function compareRanges(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((edge, index) => edge !== b[index]);
  if (at < 0 || at % 2 === 0) return compareLists(a, b);
  const stopsFirst = a[at] < b[at] ? a : b;
  return (stopsFirst === a) === (stopsFirst.length === at + 1) ? -1 : 1;
}

type Keeps = (inFirst: boolean, inSecond: boolean) => boolean;

function merged(a: readonly Value[], b: readonly Value[]): Value[] {
  const all: Value[] = [];
  let [i, j] = [0, 0];
  while (i < a.length || j < b.length) {
    const order = i === a.length ? 1 : j === b.length ? -1 : compare(a[i], b[j]);
    all.push(order <= 0 ? a[i++] : b[j++]);
    if (order === 0) j++;
  }
  requireRoom(all.length);
  return all;
}

/** `within` holds sets that together cover the result. */
function combined(name: string, a: ValueSet, b: ValueSet, keeps: Keeps, within: ValueSet[]): ValueSet {
  const [first, second] = [rangesOf(a), rangesOf(b)];
  const has = (value: Value): boolean => keeps(a.has(value), b.has(value));
  if (first && second) {
    const candidates = merged(first, second) as number[];
    return ofRanges(candidates.filter((edge) => has(edge) !== has(edge - 1)));
  }
  const estimate = (): number => within.reduce((sum, set) => sum + set.estimate, 0);
  const list = (): Value[] => within.flatMap(({ items }) => items.filter(has));
  const set = new ValueSet({ name, operands: [a, b], has, list, estimate });
  return set.depth > MAX_DESCRIPTION_DEPTH && set.estimate < Infinity ? new ValueSet(set.items) : set;
}

export function union(a: ValueSet, b: ValueSet): ValueSet {
  if (forced(a).isSmall && forced(b).isSmall) return new ValueSet(merged(a.items, b.items));
  return combined('union', a, b, (x, y) => x || y, [a, b]);
}

export function intersection(a: ValueSet, b: ValueSet): ValueSet {
  const [small, large] = forced(a).estimate <= forced(b).estimate ? [a, b] : [b, a];
  const listed = small.isSmall ? small : large;
  if (!listed.isSmall) return combined('inter', a, b, (x, y) => x && y, [small]);
  return new ValueSet(listed.items.filter((item) => (listed === small ? large : small).has(item)));
}

export function difference(a: ValueSet, b: ValueSet): ValueSet {
  forced(b);
  if (forced(a).isSmall) return new ValueSet(a.items.filter((item) => !b.has(item)));
  return combined('diff', a, b, (x, y) => x && !y, [a]);
}

export function unionOfAll(sets: readonly ValueSet[]): ValueSet {
  if (sets.length === 1) return sets[0];
  const small = setOf(sets.flatMap((set) => (forced(set).isSmall ? set.items : [])));
  const large = sets.filter((set) => !set.isSmall);
  const joined = (some: ValueSet[]): ValueSet =>
    some.length === 1 ? some[0] : union(joined(some.slice(0, some.length >> 1)), joined(some.slice(some.length >> 1)));
  return joined([small, ...large]);
}

export function isSubset(a: ValueSet, b: ValueSet): boolean {
  if (a.isSmall) return a.items.every((item) => b.has(item));
  return compare(a.identity, b.identity) === 0 || isEmpty(difference(a, b));
}

export function isEmpty(set: ValueSet): boolean {
  return !['ranges', 'Seq', 'Set', 'Map'].includes(forced(set).rule?.name ?? '') && set.items.length === 0;
}

export function powerset(base: ValueSet): ValueSet {
  return new ValueSet({
    name: 'Set',
    operands: [forced(base)],
    has: (value) => isSubset(value as ValueSet, base),
    list: () => combinations(base.items.map((item) => [[], [item]])).map((picks) => new ValueSet(picks.flat())),
    estimate: () => 2 ** base.estimate,
  });
}

export function sequencesOver(base: ValueSet): ValueSet {
  return new ValueSet({
    name: 'Seq',
    operands: [forced(base)],
    has: (value) => (value as Sequence).items.every((item) => base.has(item)),
    list: () => {
      if (base.estimate > 0) throw endless();
      return [Sequence.of([])];
    },
    estimate: () => (base.estimate > 0 ? Infinity : 1),
  });
}

export function mapsBetween(keys: ValueSet, values: ValueSet): ValueSet {
  return new ValueSet({
    name: 'Map',
    operands: [forced(keys), forced(values)],
    has: (map) => (map as ValueMap).items.every((item, index) => (index % 2 === 0 ? keys : values).has(item)),
    list: () =>
      combinations(keys.items.map((key) => [[], ...values.items.map((value) => [key, value])])).map(
        (entries) => new ValueMap(entries.flat()),
      ),
    estimate: () => (values.estimate + 1) ** keys.estimate,
  });
}

/** All the values of a type that cannot be listed. */
export function everything(name: string, list?: () => Value[]): ValueSet {
  const refuse = (): never => {
    throw endless();
  };
  return new ValueSet({ name, operands: [], has: () => true, list: list ?? refuse, estimate: () => Infinity });
}
