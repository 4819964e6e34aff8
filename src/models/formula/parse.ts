import type { InputError } from '../../base/diagnostic.ts';
import { counted, offerNearest, quoted } from '../../base/words.ts';
import {
  apply,
  atomic,
  atomsOf,
  type Binary,
  type Formula,
  mapAtoms,
  type Unary,
} from '../../engine/temporal/formula.ts';
import { withConditionsNamed } from './conditions.ts';
import { DECLARE_TEMPLATES, findTemplate } from './declare.ts';
import { type ErrorFactoryAt, type FormulaToken, tokenize, unlessFaulty } from './tokens.ts';

export interface Name {
  readonly kind: 'name';
  readonly name: string;
  /** Set for `enabled(name)`, which only the branching logic has. */
  readonly asksIfEnabled?: true;
  /** In the text of the formula. */
  readonly offset: number;
}

const RELATIONS = ['<', '<=', '=', '!=', '>=', '>'] as const;

/** The sum of the terms and the constant, compared with zero. */
export interface LinearComparison {
  readonly kind: 'comparison';
  readonly terms: readonly Term[];
  readonly constant: number;
  readonly relation: (typeof RELATIONS)[number];
  readonly offset: number;
}

interface Term extends Name {
  readonly factor: number;
}

export type Atom = Name | LinearComparison;

/** What a text may use: no temporal operator, those of LTL, or the path quantifiers as well. */
export type Logic = 'state' | 'linear' | 'branching';

/** A comparison whose text `isOfVariable` becomes a name: `data:` and that text. */
export function parseFormula(
  text: string,
  logic: Logic,
  errorsAt: ErrorFactoryAt,
  isOfVariable?: (text: string) => boolean,
): Formula<Atom> {
  const tokens = tokenize(text, errorsAt);
  return new Parser(isOfVariable ? withConditionsNamed(tokens, isOfVariable) : tokens, logic, errorsAt).whole();
}

/** Where the names stand, as against the words of the logic. Undefined if the text is no formula. */
export function nameOffsets(text: string, logic: Logic): Set<number> | undefined {
  return unlessFaulty((errorsAt) => {
    const atoms = atomsOf(parseFormula(text, logic, errorsAt));
    return new Set(atoms.flatMap((atom) => (atom.kind === 'name' ? atom : atom.terms)).map(({ offset }) => offset));
  });
}

const MAX_DEPTH = 200;

const table = <Value>(entries: Record<string, Value>): ReadonlyMap<string, Value> =>
  new Map(Object.entries(entries).flatMap(([keys, value]) => keys.split(' ').map((key) => [key, value])));

const PREFIXES = table<Unary>({
  '! not NOT': 'not',
  'X next': 'next',
  'X[!]': 'strong-next',
  'F <> eventually': 'eventually',
  'G [] always': 'always',
  A: 'all',
  E: 'some',
});

/** Each with how tightly it binds. */
const INFIXES = table<[Binary | 'and' | 'or', number]>({
  '<-> iff': ['iff', 1],
  '-> implies': ['implies', 1],
  '| or OR': ['or', 2],
  '& and AND': ['and', 3],
  'U until': ['until', 4],
  W: ['weak-until', 4],
  R: ['release', 4],
});

export const ARITHMETIC: ReadonlySet<string> = new Set<string>([...RELATIONS, '+', '-', '*']);
const CLOSERS = table({ '(': ')', '[': ']' });
const isNumber = ({ kind, text }: FormulaToken): boolean => kind === 'word' && /^\d+$/.test(text);

class Parser {
  readonly #tokens: readonly FormulaToken[];
  readonly #logic: Logic;
  readonly #errorsAt: ErrorFactoryAt;
  /** For each opening bracket, the token after its partner. */
  readonly #afterGroup = new Map<number, number>();
  #at = 0;

  constructor(tokens: readonly FormulaToken[], logic: Logic, errorsAt: ErrorFactoryAt) {
    this.#tokens = tokens;
    this.#logic = logic;
    this.#errorsAt = errorsAt;
    const open: number[] = [];
    tokens.forEach((_, at) => {
      if (this.#symbol(at) === '(') open.push(at);
      else if (this.#symbol(at) === ')') this.#afterGroup.set(open.pop() ?? -1, at + 1);
    });
  }

  whole(): Formula<Atom> {
    const formula = this.#formula(0, 0);
    if (this.#token.kind !== 'end') throw this.#unexpected('an operator');
    return formula;
  }

  get #token(): FormulaToken {
    return this.#tokens[this.#at];
  }

  /** The text of a token that may be an operator. A quoted name never is one. */
  #symbol(at = this.#at): string {
    return this.#tokens[at]?.kind === 'quoted' ? '' : (this.#tokens[at]?.text ?? '');
  }

  #accept(symbol: string): boolean {
    if (this.#symbol() !== symbol) return false;
    this.#at++;
    return true;
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) throw this.#unexpected(quoted(symbol));
  }

  #formula(tightness: number, depth: number): Formula<Atom> {
    let left = this.#operand(depth);
    for (let infix; (infix = INFIXES.get(this.#symbol())) && infix[1] >= tightness;) {
      const [kind, own] = infix;
      const operands = [left];
      if (kind === 'and' || kind === 'or') {
        while (INFIXES.get(this.#symbol()) === infix) {
          this.#at++;
          operands.push(this.#formula(own + 1, depth + 1));
        }
      } else {
        if (kind !== 'implies' && kind !== 'iff') this.#requireLogic('linear');
        this.#at++;
        operands.push(this.#formula(own, depth + 1));
      }
      left = { kind, operands };
    }
    return left;
  }

  #operand(depth: number): Formula<Atom> {
    const prefixes = this.#prefixes();
    this.#limit(depth + prefixes.length);
    if (prefixes.length > 0) {
      if (prefixes.some((kind) => kind === 'all' || kind === 'some')) this.#requireLogic('branching');
      else if (prefixes[0] !== 'not') this.#requireLogic('linear');
      this.#at++;
      return prefixes.reduceRight((operand, kind) => apply(kind, operand), this.#operand(depth + prefixes.length));
    }
    const symbol = this.#symbol();
    if (symbol === '-' || ARITHMETIC.has(this.#symbol(this.#afterGroup.get(this.#at) ?? this.#at + 1))) {
      return atomic(this.#comparison(depth));
    }
    const closer = CLOSERS.get(symbol);
    if (closer) {
      this.#at++;
      const inner = this.#formula(0, depth + 1);
      this.#expect(closer);
      return inner;
    }
    if (this.#logic === 'branching' && symbol === 'enabled' && this.#symbol(this.#at + 1) === '(') {
      this.#at += 2;
      const name = this.#name();
      this.#expect(')');
      return atomic({ ...name, asksIfEnabled: true });
    }
    if (this.#logic !== 'state' && this.#token.kind === 'word' && CLOSERS.has(this.#symbol(this.#at + 1))) {
      return this.#template(depth);
    }
    if (symbol === 'true' || symbol === 'false' || (symbol === 'last' && this.#logic !== 'state')) {
      this.#at++;
      return apply(symbol);
    }
    return atomic(this.#name());
  }

  /** Tasks are often called A or E, so such a word is an operator only where an operand follows. */
  #prefixes(): Unary[] {
    const symbol = this.#symbol();
    const kinds = (/^[AEFGX]+$/.test(symbol) ? symbol.split('') : [symbol]).flatMap((one) => PREFIXES.get(one) ?? []);
    if (kinds.length === 0 || this.#token.kind === 'sign' || kinds[0] === 'not') return kinds;
    const { kind } = this.#tokens[this.#at + 1];
    const next = this.#symbol(this.#at + 1);
    const startsOperand =
      kind === 'sign' ? CLOSERS.has(next) || PREFIXES.has(next) : kind !== 'end' && !INFIXES.has(next);
    return startsOperand ? kinds : [];
  }

  #template(depth: number): Formula<Atom> {
    const { text: name, offset } = this.#token;
    const error = this.#errorsAt(offset);
    const text = findTemplate(name);
    if (!text) {
      const remedy = offerNearest(name, Object.keys(DECLARE_TEMPLATES));
      throw error('formula/unknown-template', `There is no Declare template ${quoted(name)}.`, remedy);
    }
    const closer = CLOSERS.get(this.#symbol(this.#at + 1))!;
    this.#at += 2;
    const given: Formula<Atom>[] = [];
    do given.push(this.#formula(0, depth + 5));
    while (this.#accept(','));
    this.#expect(closer);
    const template = parseFormula(text, 'linear', this.#errorsAt) as Formula<Name>;
    const wanted = new Set(atomsOf(template).map((atom) => atom.name)).size;
    if (given.length !== wanted) {
      const message = `${name} takes ${counted(wanted, 'task')}, not ${given.length}.`;
      throw error('formula/syntax', message, `Write ${name}(${wanted === 1 ? 'a' : 'a, b'}).`);
    }
    return mapAtoms(template, (atom) => given[atom.name === 'a' ? 0 : 1]);
  }

  #comparison(depth: number): LinearComparison {
    const { offset } = this.#token;
    const terms: Term[] = [];
    const left = this.#sum(1, terms, depth);
    const relation = RELATIONS.find((known) => this.#accept(known));
    if (!relation) throw this.#unexpected('a comparison such as ">= 1"');
    const constant = left + this.#sum(-1, terms, depth);
    // Token counts are below 2^30, so the sum stays exact.
    if (!(terms.reduce((sum, { factor }) => sum + Math.abs(factor) * 2 ** 30, Math.abs(constant)) < 2 ** 53)) {
      throw this.#errorsAt(offset)('formula/too-large', 'The numbers here are too large.', 'Use smaller ones.');
    }
    return { kind: 'comparison', terms, constant, relation, offset };
  }

  /** Appends the terms of a sum, times `scale`, and returns its constant. */
  #sum(scale: number, terms: Term[], depth: number): number {
    this.#limit(depth);
    let constant = 0;
    let sign = this.#accept('-') ? -1 : 1;
    while (sign !== 0) {
      let factor = scale * sign;
      for (; isNumber(this.#token) && this.#symbol(this.#at + 1) === '*'; this.#at += 2) factor *= +this.#token.text;
      if (isNumber(this.#token)) constant += factor * +this.#tokens[this.#at++].text;
      else if (this.#accept('(')) {
        constant += this.#sum(factor, terms, depth + 1);
        this.#expect(')');
      } else {
        const name = this.#name();
        while (this.#accept('*')) {
          if (!isNumber(this.#token)) throw this.#unexpected('a number');
          factor *= +this.#tokens[this.#at++].text;
        }
        terms.push({ ...name, factor });
      }
      sign = this.#accept('+') ? 1 : this.#accept('-') ? -1 : 0;
    }
    return constant;
  }

  #name(): Name {
    const { kind, text: name, offset } = this.#token;
    if (kind !== 'word' && kind !== 'quoted') throw this.#unexpected('a name');
    this.#at++;
    return { kind: 'name', name, offset };
  }

  #limit(depth: number): void {
    if (depth <= MAX_DEPTH) return;
    const message = `The formula is nested more than ${MAX_DEPTH} deep.`;
    throw this.#errorsAt(this.#token.offset)('formula/too-deep', message, 'Split it into several.');
  }

  #requireLogic(needed: Logic): void {
    if (this.#logic === needed || this.#logic === 'branching') return;
    const { text, offset } = this.#token;
    const subject = this.#logic === 'state' ? 'one state' : 'one path';
    throw this.#errorsAt(offset)(
      'formula/operator-not-allowed',
      `${quoted(text)} cannot stand in a condition on ${subject}.`,
      'Leave the operator out or, if it is part of a name, put the name in quotes.',
    );
  }

  #unexpected(wanted: string): InputError {
    const { kind, text, offset } = this.#token;
    const found = kind === 'end' ? 'the end of the formula' : quoted(text.slice(0, 60));
    const followsWord = kind === 'word' && this.#tokens[this.#at - 1]?.kind === 'word';
    const remedy = followsWord ? 'Put quotes round a name that has spaces.' : `Write ${wanted} here.`;
    return this.#errorsAt(offset)('formula/syntax', `Expected ${wanted}, but found ${found}.`, remedy);
  }
}
