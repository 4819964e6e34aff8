import { groupBy } from '../../base/collections.ts';
import { listed } from '../../base/words.ts';
import { evaluateExpression } from '../expression/evaluate.ts';
import { type ConstantTest, constantOf, type DataValue, type DeclaredValues } from '../expression/expression.ts';
import type { ClassSet } from './slots.ts';
import { NOT_SET, type ValueClass } from './variables.ts';

export type ValueTest = Pick<ConstantTest, 'comparator' | 'value' | 'coerces'>;

/** All that is asked or said of the values of some variables that are copies of each other. */
export interface Cuts {
  /** Those of the model's own conditions. */
  readonly tests: ValueTest[];
  /** Those of the spec, and one for each constant that is written. They matter only to a check that watches. */
  readonly finerTests: ValueTest[];
  readonly declared: DeclaredValues[];
}

export const UNSET: ClassSet = 1n << BigInt(NOT_SET);

/** One value, or the numbers between two neighbouring constants. */
interface Piece {
  readonly sample: DataValue;
  readonly rank: number;
  readonly between?: readonly [number, number];
  readonly isRest?: boolean;
}

/** The values of a variable, cut into classes. */
export class ValuePartition {
  readonly classes: readonly ValueClass[];
  /** By class, the first that no condition of the model tells from it. */
  readonly representatives: readonly number[];
  readonly everything: ClassSet;
  /** Whether a condition of the model asks if it is set. */
  readonly isAskedIfSet: boolean;
  readonly #samples: readonly (readonly DataValue[])[];
  readonly #groups: readonly (readonly Piece[])[];
  readonly #isWritten: (value: DataValue) => boolean;

  constructor({ tests, finerTests, declared }: Cuts) {
    const [coarse, fine] = [distinct(tests), distinct(finerTests)];
    const pieces = piecesOf(coarse, fine, declared);
    const signature = (own: readonly ValueTest[], { sample }: Piece): string =>
      own.map((test) => `${passes(sample, test)}`[0]).join('') + declared.map((one) => +allows(one, sample)).join('');
    const groups = [...groupBy(pieces, (piece) => signature([...coarse, ...fine], piece)).values()];
    const firsts = new Map<string, number>();
    const representatives = groups.map(([piece], at) => {
      const key = signature(coarse, piece);
      return firsts.get(key) ?? (firsts.set(key, at + 1), at + 1);
    });
    const unnamed = new Set<readonly Piece[]>(groups.filter((own) => wordsOf(own) === UNNAMED));
    const classOf = (own: readonly Piece[]): ValueClass => {
      const { sample } = own.find((one) => typeof one.sample !== 'number' || Number.isInteger(one.sample)) ?? own[0];
      // An observer tells classes apart by their words.
      const isAmbiguous = unnamed.size > 1 && unnamed.has(own);
      return {
        sample,
        words: groups.length === 1 ? 'set' : isAmbiguous ? `something like ${JSON.stringify(sample)}` : wordsOf(own),
      };
    };
    this.classes = [{ sample: null, words: 'not set' }, ...groups.map(classOf)];
    this.#groups = groups;
    this.representatives = [NOT_SET, ...representatives];
    this.everything = (1n << BigInt(this.classes.length)) - 1n;
    this.isAskedIfSet = tests.some(({ value }) => value === null);
    this.#samples = [[null], ...groups.map((own) => own.map(({ sample }) => sample))];
    const types = typesOf([...coarse, ...fine], declared);
    this.#isWritten = (value) => types.size === 0 || types.has(typeof value);
  }

  where(holds: (sample: DataValue) => boolean): ClassSet {
    return this.classes.reduce((set, { sample }, at) => (holds(sample) ? set | (1n << BigInt(at)) : set), 0n);
  }

  /** The classes that code or a person can give a variable. */
  allowedBy(declared: DeclaredValues = {}): ClassSet {
    const allowed = this.where((sample) => sample !== null && this.#isWritten(sample) && allows(declared, sample));
    return allowed || this.everything & ~UNSET;
  }

  /** Several classes as one, such as `below 500`. None is "not set". */
  wordsFor(classes: readonly number[]): string {
    return wordsOf(classes.flatMap((at) => this.#groups[at - 1]).toSorted((a, b) => a.rank - b.rank));
  }

  /** For a constant that is among the cuts. */
  classOf(value: DataValue): number {
    return this.#samples.findIndex((samples) => samples.includes(value));
  }
}

export function classesOfSet(set: ClassSet): number[] {
  const digits = set.toString(2);
  const members = [];
  for (let at = 0; at < digits.length; at++) if (digits[digits.length - 1 - at] === '1') members.push(at);
  return members;
}

export function only(valueClass: number): ClassSet {
  return 1n << BigInt(valueClass);
}

export function hasRange({ values, minimum, maximum }: DeclaredValues = {}): boolean {
  return (values ?? minimum ?? maximum) !== undefined;
}

function allows({ type, values, minimum = -Infinity, maximum = Infinity }: DeclaredValues, value: DataValue): boolean {
  if (values) return values.some((own) => String(own) === String(value));
  return typeof value !== 'number' || (value >= minimum && value <= maximum && (type !== 'integer' || value % 1 === 0));
}

function passes(sample: DataValue, test: ValueTest): DataValue {
  return evaluateExpression({ ...test, kind: 'compare', operand: constantOf(sample) }, () => null);
}

function distinct(tests: readonly ValueTest[]): ValueTest[] {
  return [...new Map(tests.map((own) => [JSON.stringify([own.comparator, own.value, own.coerces]), own])).values()];
}

/** JUEL converts text, so `x == 'true'` beside `x` tests a truth value, and `x == '5'` beside `x > 3` a number. */
function typesOf(tests: readonly ValueTest[], declared: readonly DeclaredValues[]): Set<string> {
  const typed = tests.filter(({ value }) => value !== null && value !== '');
  const types = new Set<string>(typed.map(({ value }) => typeof value));
  for (const own of declared) {
    if (own.type === 'boolean') types.add(own.type);
    else if ((own.minimum ?? own.maximum) !== undefined) types.add('number');
  }
  const isConverted = ({ value, coerces }: ValueTest): boolean =>
    typeof value !== 'string' || (coerces === true && types.has(/^(true|false)$/i.test(value) ? 'boolean' : 'number'));
  if (typed.every(isConverted)) types.delete('string');
  if (types.size === 0) for (const own of declared) for (const value of own.values ?? []) types.add(typeof value);
  return types;
}

function piecesOf(
  coarse: readonly ValueTest[],
  fine: readonly ValueTest[],
  declared: readonly DeclaredValues[],
): Piece[] {
  const tests = [...coarse, ...fine];
  const types = typesOf(tests, declared);
  const bounds = declared.flatMap(({ minimum, maximum }) => [minimum, maximum]);
  const stated = declared.flatMap(({ values }) => values ?? []);
  const constants = [...tests.map(({ value }) => value), ...bounds, ...stated];
  const asNumber = (value: unknown): number[] =>
    (typeof value === 'number' || (typeof value === 'string' && value !== '')) && Number.isFinite(+value)
      ? [+value]
      : [];
  const numbers = types.has('number') ? [...new Set(constants.flatMap(asNumber))].sort((a, b) => a - b) : [];
  const texts = new Set(
    (types.has('string') || types.size === 0 ? constants : fine.map(({ value }) => value)).filter(
      (value) => typeof value === 'string',
    ),
  );
  const pieces: Omit<Piece, 'rank'>[] = numberPieces(
    numbers,
    declared.some(({ type }) => type === 'integer'),
  );
  if (types.has('boolean')) pieces.push({ sample: true }, { sample: false });
  pieces.push(...[...texts].map((sample) => ({ sample })));
  if (types.has('string') || types.size === 0) {
    const isOrdered = tests.some(({ comparator, value }) => typeof value === 'string' && /[<>]/.test(comparator));
    let other = 'other';
    while (texts.has(other)) other += '_';
    const rest = isOrdered ? ['', ...[...texts].map((text) => `${text} `)] : [other];
    pieces.push(...rest.filter((sample) => !texts.has(sample)).map((sample) => ({ sample, isRest: true })));
  }
  return pieces.map((piece, rank) => ({ ...piece, rank }));
}

/** Each sample lies next to a constant, where a reader sees what it is about: 499 for "below 500". */
function numberPieces(numbers: readonly number[], isWhole: boolean): Omit<Piece, 'rank'>[] {
  if (numbers.length === 0) return [];
  return [-Infinity, ...numbers].flatMap((low, at) => {
    const high = numbers.at(at) ?? Infinity;
    const whole = high < Infinity ? Math.ceil(high) - 1 : Math.floor(low) + 1;
    const inside = whole > low ? [whole] : isWhole ? [] : [(low + high) / 2];
    return [
      ...inside.map((sample) => ({ sample, between: [low, high] as const })),
      ...numbers.slice(at, at + 1).map((sample) => ({ sample })),
    ];
  });
}

const MAX_PARTS_NAMED = 3;
const UNNAMED = 'something else';

function wordsOf(pieces: readonly Piece[]): string {
  if (pieces.some(({ isRest }) => isRest)) return UNNAMED;
  const runs: Piece[][] = [];
  for (const piece of pieces) {
    const last = runs.at(-1)?.at(-1);
    if (typeof piece.sample === 'number' && last?.rank === piece.rank - 1) runs.at(-1)!.push(piece);
    else runs.push([piece]);
  }
  return runs.length > MAX_PARTS_NAMED ? UNNAMED : listed(runs.map(rangeWords), 'or');
}

function rangeWords(run: readonly Piece[]): string {
  const [first, last] = [run[0], run.at(-1)!];
  if (first === last && !first.between) return JSON.stringify(first.sample);
  const [low, high] = [first.between?.[0] ?? first.sample, last.between?.[1] ?? last.sample];
  if (!first.between && !last.between) return `from ${low} to ${high}`;
  const lower = low === -Infinity ? [] : [first.between ? `above ${low}` : `at least ${low}`];
  const upper = high === Infinity ? [] : [last.between ? `below ${high}` : `at most ${high}`];
  return listed([...lower, ...upper]);
}
