import { MIRRORED } from '../expression/build.ts';
import type { Comparator } from '../expression/expression.ts';
import type { BpelExpression, BpelVariable, NodeTest, VariablePath } from './syntax.ts';

/** XML takes nearly all letters past Latin-1's signs for parts of names. */
const XML_NAME = '[A-Za-z_\\u00C0-\\uFFFD][\\w.\\u00B7-\\uFFFD-]*';
const TOKEN = new RegExp(
  `"[^"]*"|'[^']*'|\\$${XML_NAME}|\\d+(?:\\.\\d*)?|\\.\\d+|${XML_NAME}(?::${XML_NAME})?|[<>!]=|//|\\S`,
  'g',
);
const NAME = new RegExp(`^${XML_NAME}`);
const NUMBER = /^-?(\d+(\.\d*)?|\.\d+)$/;
const COMPARATORS = new Map(Object.entries({ eq: '=', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' }));
const SIGNS = new Set(COMPARATORS.values());
/** The functions of XPath 2.0 and of engines whose value differs from call to call. */
const CLOCK = /current-?(date|time)|\bnow$|random|[gu]uid|sequence-next/i;
/** Past this many tokens an expression is opaque, which also bounds the recursion. */
const MAX_TOKENS = 500;

interface XPathNames {
  variable(name: string): BpelVariable | undefined;
  /** Is told each text that is a constant. */
  noteText?(text: string): void;
  /** Is told each path below a part, and whether it starts with a slash. */
  notePath?(variable: BpelVariable, isAbsolute: boolean): void;
  /** In a join condition: the FEEL for the status of a link. */
  link?(name: string): string | undefined;
}

/** FEEL for the truth of an XPath expression. What is more than comparisons with constants is an unknown function. */
export function xpathCondition(text: string, names: XPathNames): BpelExpression {
  return new XPath(text, names).as('condition');
}

/** FEEL for a join condition. Undefined if it is more than logic on the status of links. */
export function xpathJoin(text: string, link: XPathNames['link']): string | undefined {
  const xpath = new XPath(text, { variable: () => undefined, link });
  const { feel } = xpath.as('condition');
  return xpath.isExact ? feel : undefined;
}

export function xpathValue(text: string, names: XPathNames): BpelExpression {
  return new XPath(text, names).as('value');
}

/** The part of a variable that the expression plainly names. */
export function xpathLocation(text: string, names: XPathNames): VariablePath | undefined {
  const xpath = new XPath(text, names);
  return xpath.location(xpath.tokens);
}

/** XPath converts between texts, numbers and truth values as it compares, so each constant gets one form. */
export function feelConstant(text: string): string {
  const bare = text.trim();
  if (NUMBER.test(bare)) return `${Number(bare)}`;
  return bare === 'true' || bare === 'false' ? bare : JSON.stringify(text);
}

export function feelName(name: string): string {
  return `\`${name}\``;
}

export function feelPath({ variable, path }: VariablePath): string {
  return [variable.name, ...path].map(feelName).join('.');
}

export function unknownValue(text: string, reads: readonly BpelVariable[], varies = false): BpelExpression {
  const parts = [JSON.stringify(text), ...reads.map(({ name }) => feelName(name)), ...(varies ? ['now()'] : [])];
  return { feel: `xpath(${parts.join(', ')})`, reads, follows: [], mayFail: reads.length > 0 };
}

class XPath {
  readonly tokens: readonly string[];
  isExact = true;
  readonly #names: XPathNames;
  readonly #follows: BpelVariable[] = [];
  readonly #nodeTests: NodeTest[] = [];
  #mayFail = false;

  constructor(text: string, names: XPathNames) {
    this.tokens = text.match(TOKEN) ?? [];
    this.#names = names;
    for (const token of this.tokens.filter(isText)) names.noteText?.(token.slice(1, -1));
  }

  as(use: 'condition' | 'value'): BpelExpression {
    const { tokens } = this;
    const feel =
      tokens.length > MAX_TOKENS || tokens.some(startsClause)
        ? this.#unknown(tokens)
        : ((use === 'value' ? this.#operand(tokens) : undefined) ?? this.#truth(tokens));
    return {
      feel,
      reads: this.#reads(tokens),
      follows: this.#follows,
      nodeTests: this.#nodeTests,
      mayFail: this.#mayFail,
    };
  }

  location(tokens: readonly string[], isAbsolute = false): VariablePath | undefined {
    const call = callOf(tokens);
    if (call?.name === 'getVariableData' && call.parts.every((part) => part.length === 1 && isText(part[0]))) {
      const [name, part, query = ''] = call.parts.map(([text]) => text.slice(1, -1));
      const steps = query.match(TOKEN) ?? [''];
      const below = query.trim() === '' ? [] : steps[0] === '/' ? steps : ['/', ...steps];
      const found = this.location([part ? `$${name}.${part}` : `$${name}`, ...below], steps[0] === '/');
      // This function fails unless it selects one node.
      return found && { variable: found.variable, path: found.path };
    }
    const [name, ...path] = tokens[0]?.startsWith('$') ? tokens[0].slice(1).split('.') : [];
    const variable = name === undefined ? undefined : this.#names.variable(name);
    const written = split(tokens, '/').slice(1);
    const isFirst = (step: readonly string[]): boolean => step.slice(1).join('') === '[1]';
    const steps = written.map((step) => (isFirst(step) ? step.slice(0, 1) : step));
    if (!variable || (tokens.length > 1 && tokens[1] !== '/')) return undefined;
    if (steps.at(-1)?.join('') === 'text()') steps.pop();
    const isPlain = (step: readonly string[]): boolean =>
      step.length === (step[0] === '@' ? 2 : 1) && NAME.test(step.at(-1)!);
    if (!steps.every(isPlain)) return undefined;
    if (steps.length > 0) this.#names.notePath?.(variable, isAbsolute);
    const isSingle = steps.every((step, at) => step[0] === '@' || isFirst(written[at]));
    return {
      variable,
      ...(steps.length > 0 && { selects: isSingle ? 'first' : 'any' }),
      path: [
        ...path,
        ...steps.map((step) =>
          step
            .join('')
            .replace(/[^@]*:/, '')
            .replaceAll('.', '_'),
        ),
      ],
    };
  }

  #truth(tokens: readonly string[], isNegated = false): string {
    for (const [word, dual] of [
      ['or', 'and'],
      ['and', 'or'],
    ]) {
      const parts = split(tokens, word);
      if (parts.length > 1 && parts.every(({ length }) => length > 0))
        return parts.map((part) => `(${this.#truth(part, isNegated)})`).join(` ${isNegated ? dual : word} `);
    }
    const call = callOf(tokens);
    if (call?.parts.length === 1 && /^(|not|boolean)$/.test(call.name))
      return this.#truth(call.parts[0], isNegated !== (call.name === 'not'));
    const exact = this.#exactTest(tokens);
    if (exact === undefined) return isNegated ? `not(${this.#unknown(tokens)})` : this.#unknown(tokens);
    return isNegated ? negation(exact) : exact;
  }

  #exactTest(tokens: readonly string[]): string | undefined {
    const call = callOf(tokens);
    const link =
      call?.name === 'getLinkStatus'
        ? call.parts[0]?.[0]?.slice(1, -1)
        : tokens.length === 1 && tokens[0][0] === '$' && tokens[0].slice(1);
    const status = link ? this.#names.link?.(link) : undefined;
    if (status) return status;
    const sign = tokens.find((token, at) => at > 0 && (SIGNS.has(token) || COMPARATORS.has(token)));
    const sides = sign ? split(tokens, sign) : [];
    const isTruth = (side: readonly string[]): boolean => /^(true|false)$/.test(callOf(side)?.name ?? '');
    if (sides.length === 2 && this.#names.link && (sign === '=' || sign === '!=')) {
      const [left, right] = sides.map((side) => this.#truth(side));
      // Written out, each side stands twice.
      if (sides.every((side) => isTruth(side) || side[0]?.[0] === '$' || callOf(side)?.name === 'getLinkStatus'))
        return `${sign === '=' ? '' : 'not'}(((${left}) and (${right})) or (not(${left}) and not(${right})))`;
    }
    // Beside a truth value, a step only asks whether it selects anything.
    const asksForNodes = sides.some(isTruth) && sides.some((side) => side[1] === '/');
    if (sides.length === 2 && !asksForNodes && sides.some((side) => constantIn(side) !== undefined)) {
      const [left, right] = sides.map((side) => this.#operand(side));
      const comparator = COMPARATORS.get(sign!) ?? sign;
      if (left && right) this.#noteTest(sides, comparator as Comparator, tokens.length === bare(this.tokens).length);
      if (left && right) return comparator === '!=' ? negation(`${left} = ${right}`) : `${left} ${comparator} ${right}`;
    }
    const named = this.location(tokens);
    if (named?.path.length === 0 && named.variable.type.endsWith('}boolean')) return `${feelPath(named)} = true`;
    if (tokens.length === 1 && isText(tokens[0])) return `${tokens[0].length > 2}`;
    if (tokens.length === 1 && NUMBER.test(tokens[0])) return `${Number(tokens[0]) !== 0}`;
    return call && call.parts.length === 0 && /^(true|false)$/.test(call.name) ? call.name : undefined;
  }

  #noteTest([left, right]: readonly string[][], comparator: Comparator, isWhole: boolean): void {
    const constant = constantIn(right);
    if (constant === undefined) return this.#noteTest([right, left], MIRRORED[comparator], isWhole);
    let [subject, isConverted] = [bare(left), false];
    // These take the first node, and have a value even for none.
    for (let call; (call = callOf(subject)) && /^(string|number)$/.test(call.name); isConverted = true)
      subject = bare(call.parts[0]);
    const found = this.location(subject);
    const value = Number.isNaN(Number(constant)) ? (JSON.parse(constant) as NodeTest['value']) : Number(constant);
    if (found)
      this.#nodeTests.push({ ...found, ...(isConverted && { selects: undefined }), comparator, value, isWhole });
  }

  #operand(tokens: readonly string[]): string | undefined {
    const call = callOf(tokens);
    if (call?.parts.length === 1 && ['', 'string', 'number'].includes(call.name)) return this.#operand(call.parts[0]);
    const named = this.location(tokens);
    // A step may select nothing.
    this.#mayFail ||= named !== undefined && tokens.length > 1;
    if (named) this.#follows.push(named.variable);
    return named ? feelPath(named) : constantIn(tokens);
  }

  #unknown(tokens: readonly string[]): string {
    const varies = tokens.some((token, at) => tokens[at + 1] === '(' && CLOCK.test(token));
    const { feel, mayFail } = unknownValue(tokens.join(' '), this.#reads(tokens), varies);
    this.#mayFail ||= mayFail;
    this.isExact = false;
    return feel;
  }

  #reads(tokens: readonly string[]): BpelVariable[] {
    const names = tokens.flatMap((token, at) => {
      if (token.startsWith('$')) return token.slice(1).split('.')[0];
      // The functions of version 1.1 and of engines take the name of a variable first.
      const isNamed = isText(token) && tokens[at - 1] === '(' && /:|^getVariable/.test(tokens[at - 2] ?? '');
      return isNamed ? token.slice(1, -1) : [];
    });
    return [...new Set(names.flatMap((name) => this.#names.variable(name) ?? []))];
  }
}

/** FEEL has no truth value for a text that is compared with a number, nor for its negation. XPath has false. */
function negation(feel: string): string {
  return `(${feel}) != true`;
}

/** In XPath 2.0 these take in all that follows, an `or` too. */
function startsClause(token: string, at: number, tokens: readonly string[]): boolean {
  const next = tokens[at + 1] ?? '';
  return token === 'if' ? next === '(' : /^(for|let|some|every)$/.test(token) && next.startsWith('$');
}

function isText(token: string): boolean {
  return token.length > 1 && /^["']/.test(token);
}

function constantIn(tokens: readonly string[]): string | undefined {
  const text = tokens.join('');
  if (tokens.length === 1 && isText(text)) return feelConstant(text.slice(1, -1));
  if (NUMBER.test(text) && tokens.length === (text[0] === '-' ? 2 : 1)) return feelConstant(text);
  const call = callOf(tokens);
  if (call?.parts.length === 1 && /^(|string|number)$/.test(call.name)) return constantIn(call.parts[0]);
  return call?.parts.length === 0 && /^(true|false)$/.test(call.name) ? call.name : undefined;
}

/** Without brackets around the whole. */
function bare(tokens: readonly string[]): readonly string[] {
  const call = callOf(tokens);
  return call?.name === '' && call.parts.length === 1 ? bare(call.parts[0]) : tokens;
}

/** A call that spans all the tokens. Brackets alone are a call with no name. */
function callOf(tokens: readonly string[]): { name: string; parts: string[][] } | undefined {
  const open = tokens[0] === '(' ? 0 : 1;
  if (tokens[open] !== '(' || tokens.at(-1) !== ')' || (open === 1 && !NAME.test(tokens[0]))) return undefined;
  const inside = tokens.slice(open + 1, -1);
  let depth = 0;
  if (inside.some((token) => (depth += nesting(token)) < 0)) return undefined;
  return { name: open === 0 ? '' : tokens[0].replace(/.*:/, ''), parts: inside.length > 0 ? split(inside, ',') : [] };
}

/** At each separator outside brackets. A word after a slash is the name of an element. */
function split(tokens: readonly string[], separator: string): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  tokens.forEach((token, at) => {
    depth += nesting(token);
    if (token === separator && depth === 0 && !/^(\/+|@)$/.test(tokens[at - 1] ?? '')) parts.push([]);
    else parts.at(-1)!.push(token);
  });
  return parts;
}

function nesting(token: string): number {
  return token === '(' || token === '[' ? 1 : token === ')' || token === ']' ? -1 : 0;
}
