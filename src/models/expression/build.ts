// What the parsers share.

import { evaluateExpression } from './evaluate.ts';
import {
  type Comparator,
  constantOf,
  type DataExpression,
  type DataValue,
  expressionLeaves,
  type OpaqueExpression,
  variableAt,
  variablesRead,
} from './expression.ts';

/** An expression past either limit counts as one that cannot be parsed. */
export const MAX_EXPRESSION_DEPTH = 200;
export const MAX_EXPRESSION_LENGTH = 100_000;

export const QUOTED_TEXT = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?/gs;
const KEYWORDS = /^(and|or|not|if|then|else|in|true|false|null|empty|eq|ne|lt|le|gt|ge|execution)$/;
/** Groovy needs no brackets, and the engine's services take the id of a case first. */
const GETTER =
  /\b(?:get|has)(?:Transient)?Variable(?!s)\w*\s*(?:(?:\(\s*)?["']([^"']+)["']|\([^,"'\n]{1,80},\s*["']([^"']+)["'])/g;
const GETTER_OF_ANY =
  /\bget(?:Transient)?Variable(?:s|Instances|(?!s)\w*\((?!\s*(?:[^,"'\n]{1,80},\s*)?["'][^"'$]+["']\s*[,)]))|\b(?:execution|task)\.variables/;
export const MIRRORED = { '=': '=', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

export function opaqueOf(text: string, parts: readonly DataExpression[], varies = false): OpaqueExpression {
  const isVarying = varies || parts.flatMap(expressionLeaves).some((leaf) => leaf.kind === 'opaque' && leaf.varies);
  return {
    kind: 'opaque',
    text,
    reads: variablesRead(...parts),
    ...(isVarying && { varies: true }),
    ...looseReadsOf(parts),
  };
}

export function looseReadsOf(parts: readonly DataExpression[]): Pick<OpaqueExpression, 'mayRead'> {
  const lists = parts
    .flatMap(expressionLeaves)
    .flatMap((leaf) => (leaf.kind === 'opaque' && leaf.mayRead ? [leaf.mayRead] : []));
  return lists.length === 0 ? {} : { mayRead: lists.includes('all') ? 'all' : [...new Set(lists.flat())] };
}

/** The variables that some code gets from the engine by name, and whether it takes further ones. */
export function fetchedBy(code: string): { names: string[]; takesAll: boolean } {
  return {
    names: Array.from(code.matchAll(GETTER), (match) => match[1] ?? match[2]),
    takesAll: GETTER_OF_ANY.test(code),
  };
}

export function unparsedOf(text: string): OpaqueExpression {
  const { names, takesAll } = fetchedBy(text);
  const guesses = [...bareWordsIn(text).filter((name) => !KEYWORDS.test(name)), ...names];
  const unknown = opaqueOf(text.trim().replace(/\s+/g, ' '), guesses.map(variableAt), takesAll);
  return { ...unknown, isUnparsed: true, ...(takesAll && { mayRead: 'all' }) };
}

/** The words of some code that could be variables: none that is quoted, called, or follows a dot. */
export function bareWordsIn(code: string): string[] {
  const words = code.replace(QUOTED_TEXT, '""').matchAll(/(\.?)([\p{L}_][\p{L}\p{N}_]*)(\(?)/gu);
  return [...new Set([...words].filter(([, dot, , call]) => !dot && !call).map((match) => match[2]))];
}

export function isUnparsed(expression: DataExpression): boolean {
  return expressionLeaves(expression).some((leaf) => leaf.kind === 'opaque' && leaf.isUnparsed);
}

export function negated(operand: DataExpression): DataExpression {
  return { kind: 'not', operand };
}

export function junctionOf(kind: 'and' | 'or', parts: readonly DataExpression[]): DataExpression {
  const operands = parts.flatMap((part) => (part.kind === kind ? part.operands : part));
  return operands.length === 1 ? operands[0] : { kind, operands };
}

/** Exact if one side is a constant and the other is exact. Otherwise the whole is one unknown truth value. */
export function compared(
  left: DataExpression,
  comparator: Comparator,
  right: DataExpression,
  coerces = false,
): DataExpression {
  if (left.kind === 'constant' && right.kind !== 'constant')
    return compared(right, MIRRORED[comparator], left, coerces);
  if (right.kind === 'constant' && left.kind !== 'opaque') {
    const test = {
      kind: 'compare',
      operand: left,
      comparator,
      value: right.value,
      ...(coerces && { coerces }),
    } as const;
    return left.kind === 'constant' ? constantOf(evaluateExpression(test, () => null)) : test;
  }
  if (comparator === '!=') return negated(compared(left, '=', right, coerces));
  return opaqueOf(`${operandText(left)} ${comparator} ${operandText(right)}`, [left, right]);
}

/** In one spelling, whichever language it came from. */
export function expressionText(expression: DataExpression): string {
  switch (expression.kind) {
    case 'constant':
      return valueText(expression.value);
    case 'variable':
      return [expression.name, ...expression.path].join('.');
    case 'opaque':
      return expression.text;
    case 'compare':
      return `${operandText(expression.operand)} ${expression.comparator} ${valueText(expression.value)}`;
    case 'empty':
    case 'not':
      return `${expression.kind}(${expressionText(expression.operand)})`;
    case 'if':
      return `if ${operandText(expression.condition)} then ${operandText(expression.ifTrue)} else ${operandText(expression.otherwise)}`;
    default:
      return expression.operands.map(operandText).join(` ${expression.kind} `);
  }
}

export function operandText(expression: DataExpression): string {
  const text = expressionText(expression);
  return expression.kind === 'constant' || expression.kind === 'variable' || !text.includes(' ') ? text : `(${text})`;
}

const valueText = (value: DataValue): string => JSON.stringify(value);

/** The text between quotes. */
export function unquoted(literal: string): string {
  const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', "'": "'", '\\': '\\' };
  return literal
    .slice(1, -1)
    .replace(/\\(u[\da-f]{4}|.)/gis, (whole, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (escapes[code] ?? whole),
    );
}
