// Scripts are not parsed as a whole: only their calls of the engine's API are found.

import { isUnparsed, MAX_EXPRESSION_LENGTH, bareWordsIn, opaqueOf, QUOTED_TEXT } from './build.ts';
import { type DataExpression, isExact, type OpaqueExpression, variableAt, variablesRead } from './expression.ts';
import { parseJuel, parseJuelCondition } from './juel.ts';

interface ScriptWrite {
  readonly name: string;
  readonly value: DataExpression;
  readonly isLocal: boolean;
  readonly isOptional: boolean;
}

interface ScriptEffects {
  /** Its result. */
  readonly value: DataExpression;
  readonly writes: readonly ScriptWrite[];
  /** It sets variables whose names it works out. */
  readonly mayWriteMore: boolean;
}

const TEXT_OR_COMMENT = new RegExp(String.raw`${QUOTED_TEXT.source}|//[^\n]*|/\*.*?(?:\*/|$)`, 'gs');
const GETTER = /\b(?:get|has)(?:Transient)?Variable\w*\(\s*["']([^"']+)["']/g;
const SETTER = /\b(set|remove)(?:Transient)?Variable(s?)(Local)?\s*\(\s*(?:["']([^"']+)["']\s*(?:,|(?=\))))?/g;
const BRANCHES = /\b(if|for|while|switch|try|function|return|each|forEach)\b|[?{]|=>|&&|\|\|/;
/** The longest value that is looked at. */
const MAX_ARGUMENT = 200;

/** A bare word counts as a variable only if `isVariable` says so. */
export function readScript(written: string, isVariable: (name: string) => boolean): ScriptEffects {
  const code = written.replace(TEXT_OR_COMMENT, (part) => (part.startsWith('/') ? ' ' : part));
  const bare = code.replace(QUOTED_TEXT, '""');
  const fetched = Array.from(code.matchAll(GETTER), (match) => match[1]);
  const inserted = Array.from(code.matchAll(/\$\{\s*([\p{L}\p{N}_]+)/gu), (match) => match[1]);
  const reads = [...fetched, ...[...bareWordsIn(code), ...inserted].filter(isVariable)].map(variableAt);
  const summary = code.trim().replace(/\s+/g, ' ').slice(0, MAX_EXPRESSION_LENGTH);
  const result = opaqueOf('', reads, true);
  const unknown = (text: string): OpaqueExpression => ({ ...result, text });
  // A name may be the script's own, once it assigns to any.
  const assigns = /[^=!<>]=[^=]/.test(bare);
  const valueOf = (text: string | undefined, otherwise: string): DataExpression => {
    const value = parseJuel(text ?? '', 'script');
    const isPlain = variablesRead(value).every(({ name }) => !assigns && (fetched.includes(name) || isVariable(name)));
    return isExact(value) && isPlain ? value : unknown(otherwise);
  };
  const setters = [...code.matchAll(SETTER)];
  const isOptional = BRANCHES.test(bare);
  const writes = setters.flatMap(({ 0: start, 1: action, 3: local, 4: name, index }): ScriptWrite[] => {
    if (!name) return [];
    const argument = action === 'remove' ? 'null' : lastArgument(code, index + start.length);
    return [{ name, value: valueOf(argument, `the script's value for ${name}`), isLocal: Boolean(local), isOptional }];
  });
  return { value: valueOf(code, summary), writes, mayWriteMore: writes.length < setters.length };
}

/** One expression is read as such, and a longer script is opaque. */
export function scriptCondition(code: string, isVariable: (name: string) => boolean): DataExpression {
  const test = parseJuelCondition(code, 'script');
  return isUnparsed(test) ? readScript(code, isVariable).value : test;
}

function lastArgument(code: string, from: number): string | undefined {
  const rest = code.slice(from, from + MAX_ARGUMENT);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(new RegExp(`${QUOTED_TEXT.source}|[()]`, 'gs'))) {
    if (token === '(') depth++;
    else if (token === ')' && depth-- === 0) return rest.slice(0, index);
  }
  return undefined;
}
