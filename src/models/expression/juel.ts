// JUEL, and the expressions that look like it: ProM's guards, XPath's comparisons, and one line of JavaScript or Groovy.

import {
  compared,
  expressionText,
  junctionOf,
  MAX_EXPRESSION_DEPTH,
  MAX_EXPRESSION_LENGTH,
  negated,
  opaqueOf,
  operandText,
  unparsedOf,
  unquoted,
} from './build.ts';
import { type Comparator, constantOf, type DataExpression, type OpaqueExpression, variableAt } from './expression.ts';

/** In a guard, `x'` is a name. In a script, what counts as true depends on the language. */
type JuelDialect = 'juel' | 'guard' | 'script';

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const OTHER_TOKENS = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[=!]==?|[<>]=|&&|\|\||\S`;
const TOKEN = new RegExp(`(?:vars?|variables|bpmn2?|fn):${NAME}(?=\\()|${NAME}|${OTHER_TOKENS}`, 'gsu');
const GUARD_TOKEN = new RegExp(`${NAME}'?|${OTHER_TOKENS}`, 'gsu');
const IS_NAME = /^[\p{L}_$]/u;
const RESERVED = /^(and|or|eq|ne|lt|le|gt|ge|div|mod|instanceof)$/;
const TEMPLATE_PART = /(?<!\\)[$#]\{((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^}"'{])*)\}/gs;

const comparators = (table: Record<string, Comparator>): ReadonlyMap<string, Comparator> =>
  new Map(Object.entries(table));
const EQUALITIES = comparators({ '==': '=', '===': '=', '=': '=', eq: '=', '!=': '!=', '!==': '!=', ne: '!=' });
const ORDERS = comparators({ '<': '<', lt: '<', '<=': '<=', le: '<=', '>': '>', gt: '>', '>=': '>=', ge: '>=' });
const LITERALS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
/** The engine's own objects. Code that is handed one can read any variable. */
const CONTEXT = /^(execution|task|externalTask|connector|variableContainer|authenticatedUserId)$/;

/** An expression without its `${}`. */
export function parseJuel(text: string, dialect: JuelDialect = 'juel'): DataExpression {
  return parsed(text, dialect, (parser) => parser.whole());
}

/** The same, as a truth value. */
export function parseJuelCondition(text: string, dialect: JuelDialect = 'juel'): DataExpression {
  return parsed(text, dialect, (parser) => parser.truth(parser.whole()));
}

export function hasJuel(text: string): boolean {
  return /[$#]\{/.test(text);
}

/** Text with any number of `${}` in it. */
export function parseTemplate(text: string, parse = parseJuel): DataExpression {
  const trimmed = text.trim();
  if (!hasJuel(trimmed)) return constantOf(trimmed);
  const parts = trimmed.length > MAX_EXPRESSION_LENGTH ? [] : [...trimmed.matchAll(TEMPLATE_PART)];
  if (parts.length === 0 || /(?<!\\)[$#]\{/.test(trimmed.replace(TEMPLATE_PART, ''))) return unparsedOf(trimmed);
  if (parts[0][0] === trimmed) return parse(parts[0][1]);
  const inside = parts.map((part) => parseJuel(part[1]));
  return opaqueOf(trimmed.replace(/\s+/g, ' '), inside);
}

function parsed(text: string, dialect: JuelDialect, read: (parser: JuelParser) => DataExpression): DataExpression {
  if (text.length > MAX_EXPRESSION_LENGTH) return unparsedOf(text);
  try {
    return read(new JuelParser(text, dialect));
  } catch (error) {
    if (error instanceof SyntaxError) return unparsedOf(text);
    throw error;
  }
}

class JuelParser {
  readonly #tokens: readonly string[];
  readonly #dialect: JuelDialect;
  /** For each `x.size()`, its `x`. */
  readonly #sizes = new Map<DataExpression, DataExpression>();
  #at = 0;
  #depth = 0;

  constructor(text: string, dialect: JuelDialect) {
    this.#tokens = text.match(dialect === 'guard' ? GUARD_TOKEN : TOKEN) ?? [];
    this.#dialect = dialect;
  }

  whole(): DataExpression {
    if (this.#dialect === 'script') this.#take('return');
    const expression = this.#choice();
    if (this.#dialect === 'script') this.#take(';');
    if (this.#at < this.#tokens.length) throw new SyntaxError();
    return expression;
  }

  truth(value: DataExpression): DataExpression {
    if (value.kind !== 'variable' && value.kind !== 'constant' && value.kind !== 'if') return value;
    if (this.#dialect === 'script' && value.kind !== 'constant') return opaqueOf(expressionText(value), [value]);
    return compared(value, '=', constantOf(true), true);
  }

  #take(...wanted: string[]): string | undefined {
    return wanted.includes(this.#tokens[this.#at]) ? this.#tokens[this.#at++] : undefined;
  }

  #expect(token: string): void {
    if (!this.#take(token)) throw new SyntaxError();
  }

  #deepen(): void {
    if (++this.#depth > MAX_EXPRESSION_DEPTH) throw new SyntaxError();
  }

  #choice(): DataExpression {
    const depth = this.#depth;
    this.#deepen();
    let result = this.#junction('or', '||', () => this.#junction('and', '&&', () => this.#equality()));
    if (this.#take('?')) {
      const ifTrue = this.#choice();
      this.#expect(':');
      result = { kind: 'if', condition: this.truth(result), ifTrue, otherwise: this.#choice() };
    }
    this.#depth = depth;
    return result;
  }

  #junction(kind: 'and' | 'or', sign: string, operand: () => DataExpression): DataExpression {
    const depth = this.#depth;
    const parts = [operand()];
    while (this.#take(kind, sign)) {
      this.#depth = depth;
      parts.push(operand());
    }
    if (parts.length === 1) return parts[0];
    const truths = parts.map((part) => this.truth(part));
    return junctionOf(kind, truths);
  }

  #equality(): DataExpression {
    return this.#comparison(EQUALITIES, () => this.#comparison(ORDERS, () => this.#arithmetic()));
  }

  #comparison(signs: ReadonlyMap<string, Comparator>, operand: () => DataExpression): DataExpression {
    let left = operand();
    for (let comparator; (comparator = signs.get(this.#tokens[this.#at]));) {
      this.#at++;
      this.#deepen();
      const right = operand();
      left = this.#emptiness(left, comparator, right) ?? compared(left, comparator, right, true);
    }
    return left;
  }

  /** `x.size() > 0` and the like. */
  #emptiness(left: DataExpression, comparator: Comparator, right: DataExpression): DataExpression | undefined {
    const operand = this.#sizes.get(left);
    if (!operand || right.kind !== 'constant') return undefined;
    const test = `${comparator}${right.value}`;
    if (['=0', '<=0', '<1'].includes(test)) return { kind: 'empty', operand };
    return ['!=0', '>0', '>=1'].includes(test) ? negated({ kind: 'empty', operand }) : undefined;
  }

  /** It is opaque whatever binds tighter. */
  #arithmetic(): DataExpression {
    const parts = [this.#unary()];
    let text = '';
    for (let sign; (sign = this.#take('+', '-', '*', '/', '%', 'div', 'mod'));) {
      parts.push(this.#unary());
      text += ` ${sign} ${operandText(parts.at(-1)!)}`;
    }
    return text ? opaqueOf(operandText(parts[0]) + text, parts) : parts[0];
  }

  #unary(): DataExpression {
    const sign = this.#take('!', 'not', 'empty', '-');
    if (!sign) return this.#suffixed();
    this.#deepen();
    const operand = this.#unary();
    if (sign === '!' || sign === 'not') return negated(this.truth(operand));
    if (sign === 'empty' && operand.kind !== 'opaque') return { kind: 'empty', operand };
    if (operand.kind === 'constant' && typeof operand.value === 'number') return constantOf(0 - operand.value);
    return opaqueOf(`${sign}(${expressionText(operand)})`, [operand]);
  }

  #suffixed(): DataExpression {
    let value = this.#primary();
    for (let sign; (sign = this.#take('.', '['));) {
      this.#deepen();
      const key = sign === '[' ? this.#choice() : constantOf(this.#name());
      if (sign === '[') this.#expect(']');
      const name = key.kind === 'constant' && typeof key.value === 'string' ? key.value : undefined;
      if (name === undefined) value = opaqueOf(`${operandText(value)}[${expressionText(key)}]`, [value, key]);
      else if (this.#take('(')) value = this.#method(value, name, this.#arguments());
      else if (value.kind === 'variable') value = { ...value, path: [...value.path, name] };
      else value = memberOf(value, name, opaqueOf(`${operandText(value)}.${name}`, [value]));
    }
    return value;
  }

  #name(): string {
    const token = this.#tokens[this.#at++] ?? '';
    if (!IS_NAME.test(token)) throw new SyntaxError();
    return token;
  }

  #arguments(): DataExpression[] {
    const list: DataExpression[] = [];
    if (this.#take(')')) return list;
    do list.push(this.#choice());
    while (this.#take(','));
    this.#expect(')');
    return list;
  }

  #primary(): DataExpression {
    if (this.#take('(')) {
      const inner = this.#choice();
      this.#expect(')');
      return inner;
    }
    const token = this.#tokens[this.#at] ?? '';
    if (/^(["'].|\.?\d)/s.test(token)) {
      this.#at++;
      return constantOf(/^["']/.test(token) ? unquoted(token) : Number(token));
    }
    if (RESERVED.test(this.#name())) throw new SyntaxError();
    if (LITERALS.has(token)) return constantOf(LITERALS.get(token) ?? null);
    if (this.#take('(')) return functionCall(token, this.#arguments());
    return this.#dialect !== 'guard' && CONTEXT.test(token) ? opaqueOf(token, [], true) : variableAt(token);
  }

  #method(target: DataExpression, name: string, list: readonly DataExpression[]): DataExpression {
    const [first] = list;
    if (isContext(target) && first?.kind === 'constant') {
      const variable = variableAt(String(first.value));
      if (/^get(Transient)?Variable(Local)?$/.test(name)) return variable;
      if (/^hasVariable(Local)?$/.test(name)) return compared(variable, '!=', constantOf(null), true);
    }
    if (name === 'equals' && list.length === 1) return compared(target, '=', first, true);
    const text = `${operandText(target)}.${name}(${list.map(expressionText).join(', ')})`;
    const call = opaqueOf(text, [target, ...list]);
    if (
      /^(get|has)(Transient)?Variable(s|Instances?|Local|Typed)*$/.test(name) &&
      (isContext(target) || list.length > 0)
    ) {
      const names = list.flatMap((own) => (own.kind === 'constant' && typeof own.value === 'string' ? own.value : []));
      return names.length > 0 ? opaqueOf(text, [call, ...names.map(variableAt)], true) : takingAll(call);
    }
    if (target.kind !== 'variable' || list.length > 0) return call;
    if (name === 'isEmpty') return { kind: 'empty', operand: target };
    if (name === 'size' || name === 'length') this.#sizes.set(call, target);
    const property = /^(?:get|is)(\p{Lu})(.*)$/u.exec(name);
    return property ? { ...target, path: [...target.path, property[1].toLowerCase() + property[2]] } : call;
  }
}

/** One of the engine's objects, or one that it leads to, such as `task.execution`. */
function isContext(value: DataExpression): boolean {
  return value.kind === 'opaque' && /^\w+(\.\w+(\(\))?)*$/.test(value.text) && CONTEXT.test(value.text.split('.')[0]);
}

function memberOf(whole: DataExpression, name: string, member: OpaqueExpression): DataExpression {
  return isContext(whole) && name.startsWith('variables') ? takingAll(member) : member;
}

function takingAll(value: OpaqueExpression): OpaqueExpression {
  return { ...value, varies: true, mayRead: 'all' };
}

/** Flowable's functions on variables, and XPath's access to a data object. Others are opaque. */
function functionCall(name: string, list: readonly DataExpression[]): DataExpression {
  const own = /^(?:(?:vars?|variables):(\w+)|(?:\w+:)?(get)DataObject)$/.exec(name);
  const [first, second] = list;
  const subject = own && first?.kind === 'constant' ? variableAt(String(first.value)) : first;
  if (own && subject?.kind === 'variable') {
    const action = own[1] ?? own[2];
    const exists = compared(subject, '!=', constantOf(null), true);
    const comparator = { equals: '=', eq: '=', notEquals: '!=', ne: '!=' }[action] as Comparator | undefined;
    if (action === 'get') return subject;
    if (action === 'exists') return exists;
    if (action === 'empty' || action === 'isEmpty') return { kind: 'empty', operand: subject };
    if (action === 'getOrDefault' && second)
      return { kind: 'if', condition: exists, ifTrue: subject, otherwise: second };
    if (comparator && second) return junctionOf('and', [exists, compared(subject, comparator, second, true)]);
  }
  const parts = subject ? [subject, ...list.slice(1)] : [];
  return opaqueOf(`${name}(${parts.map(expressionText).join(', ')})`, parts, /^(now|dateTime|current\w+)$/.test(name));
}
