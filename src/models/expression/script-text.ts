import { groupBy } from '../../base/collections.ts';
import { QUOTED_TEXT } from './build.ts';

/** A place where a script gives a variable a value. */
export interface ScriptTarget {
  readonly index: number;
  /** Left out if the script works it out. */
  readonly name?: string;
  /** How a name that it works out starts, as in `'file_' + id`. */
  readonly prefix?: string;
  /** The case as a whole, the path or the task that runs the script, or a message that it builds. */
  readonly to: 'case' | 'execution' | 'task' | 'message';
  /** It changes an object that must be there already. */
  readonly isChange?: true;
  /** The code of the value, if that is short. */
  readonly source?: string;
}

interface Outcome {
  /** It is set whichever way the script goes. */
  readonly isSure: boolean;
  /** A write outside any branch can be the last. */
  readonly hasPlain: boolean;
  /** How many of the writes in branches can be the last. */
  readonly choices: number;
}

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const SETTER =
  /\b(set|remove)(?:Transient)?Variables?(Local)?(?:\s*\(|(?= +["']))\s*(?:["']([^"'$]+)["']\s*(?:,|(?=\))))?/g;
const PREFIX = /^["']([\p{L}\p{N}_-]+)(?:["']\s*\+|\$)/u;
const BUILDER = /\bcreate(MessageCorrelation|SignalEvent|ProcessInstance)\w*\([^;]*\)\s*\.$/;
const FETCH = String.raw`getVariable\w{0,20}\(\s*["'](?<fetched>[^"']+)["']\s*\)`;
const ALIAS = new RegExp(
  String.raw`(?<![.\p{L}\p{N}_])(?<alias>${NAME})\s*=\s*(?:\([\w<>, ]+\)\s*)?\w+\.${FETCH}`,
  'gu',
);
const OF_FIELD = [
  String.raw`\.set(?!Variable|Transient)(?<setter>\p{Lu}\w*)\(`,
  String.raw`\.(?:put|prop)\(\s*["'](?<key>\w+)["']\s*,`,
  String.raw`\.(?<field>${NAME})\s*[-+]?=(?!=)`,
];
const OF_WHOLE = String.raw`\.(?:add|addAll|put|putAll|push|append|remove|clear)\(|\s*<<|\[[^\]\n]{0,80}\]\s*[-+]?=(?!=)`;
const CHANGE = new RegExp(
  String.raw`(?:${FETCH}|(?<![.\p{L}\p{N}_])(?<word>${NAME}))(?<path>(?:\.${NAME}){0,6}?)(?:${OF_FIELD.join('|')}|${OF_WHOLE})`,
  'gu',
);
const ASSIGNMENT = new RegExp(String.raw`(?:^|[;{)]|\belse\b)[ \t]*(?:var +)?(${NAME})[ \t]*[-+*/]?=(?![=>~])`, 'gmu');
const DEFINITION = new RegExp(String.raw`(?<![.\p{L}\p{N}_])(${NAME})\s*=(?!=)`, 'gu');
const BRANCHES = /\b(if|else|unless|for|while|switch|case|try|function|each|forEach)\b|\?|=>|->|&&|\|\|/;
/** The longest value, or chain of calls, that is looked at. */
const MAX_ARGUMENT = 200;
const MAX_CHAIN = 2000;
const MAX_DEPTH = 8;

const LONG_TEXT = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|`[^`\\]*(?:\\.[^`\\]*)*`?/;
const LINE_TEXT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/;
const PATTERN = /\/(?<=[(,=~]\s?\/)(?![/*])[^/\\\n]*(?:\\.[^/\\\n]*)*\//;
const HASH_COMMENT = /(?<!\S)#(?!\{)[^\n]*/;
const SLASH_COMMENT = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/;
const [IN_PYTHON, IN_OTHERS] = [[/#[^\n]*/], [PATTERN, HASH_COMMENT, SLASH_COMMENT]].map(
  (own) => new RegExp([LONG_TEXT, LINE_TEXT, ...own].map(({ source }) => source).join('|'), 'gs'),
);

/** Without comments, and with each text or pattern in plain quotes, so that a quote in one hides no code after it. */
export function plainCode(written: string, isPython: boolean): string {
  return written.replace(isPython ? IN_PYTHON : IN_OTHERS, (part) => {
    if (/^(#|\/[/*])/.test(part)) return ' ';
    const mark = /^("""|'''|.)/.exec(part)![0];
    if (part.length < 2 * mark.length || !part.endsWith(mark)) return part.replace(/["']/g, ' ');
    if (mark === '"' || mark === "'") return part;
    return `"${part.slice(mark.length, -mark.length).replaceAll('"', "'")}"`;
  });
}

/** Finds the writes in a script that has no comments, whether it is Groovy, JavaScript or the like. */
export class ScriptText {
  readonly assigns: boolean;
  readonly #code: string;
  /** The same, with spaces in place of what is quoted. */
  readonly #bare: string;
  /** By position: 1 if the script can end without getting there. */
  readonly #isAvoidable: Uint8Array;

  constructor(code: string) {
    this.#code = code;
    const bare = (this.#bare = code.replace(QUOTED_TEXT, (text) => ' '.repeat(text.length)));
    this.assigns = /[^=!<>]=[^=]/.test(bare);
    this.#isAvoidable = new Uint8Array(bare.length);
    let [depth, mayHaveLeft] = [0, false];
    // A line may go on in the next, so only these signs surely end a statement.
    for (const { 0: statement, index } of bare.matchAll(/[^;{}]*(?:[;{}]|$)/g)) {
      const branch = statement.search(BRANCHES);
      if (depth > 0 || mayHaveLeft) this.#isAvoidable.fill(1, index, index + statement.length);
      else if (branch >= 0) this.#isAvoidable.fill(1, index + branch + 1, index + statement.length);
      mayHaveLeft ||= /\breturn\b/.test(statement);
      depth += Number(statement.endsWith('{')) - Number(statement.endsWith('}'));
    }
  }

  mayPassBy(index: number): boolean {
    return this.#isAvoidable[index] === 1;
  }

  /** What comes of each variable, as far as plain statements and `if` with `else` tell. */
  outcomes(depth = 0): Map<string | undefined, Outcome> {
    const isReached = ({ index }: { index: number }): boolean => !this.mayPassBy(index);
    const chains = depth < MAX_DEPTH ? [...this.#bare.matchAll(/\bif\b/g)].filter(isReached) : [];
    const statements = [...this.setters().filter(isReached), ...chains].sort((a, b) => a.index - b.index);
    const outcomes = new Map<string | undefined, Outcome>();
    let end = 0;
    for (const statement of statements) {
      if ('to' in statement) outcomes.set(statement.name, { isSure: true, hasPlain: true, choices: 0 });
      if ('to' in statement || statement.index < end) continue;
      const { branches, hasElse } = this.#chainAt(statement.index);
      end = branches.at(-1)![1];
      const inner = branches.flatMap((range) => [...new ScriptText(this.#code.slice(...range)).outcomes(depth + 1)]);
      for (const [name, own] of groupBy(inner, ([key]) => key)) {
        const isSure = hasElse && own.length === branches.length && own.every(([, one]) => one.isSure);
        const before = isSure ? undefined : outcomes.get(name);
        const choices = own.reduce((sum, [, one]) => sum + one.choices + Number(one.hasPlain), before?.choices ?? 0);
        outcomes.set(name, { isSure: isSure || !!before?.isSure, hasPlain: !!before?.hasPlain, choices });
      }
    }
    return outcomes;
  }

  /** Where each branch of an `if` starts and ends. */
  #chainAt(start: number): { branches: [number, number][]; hasElse: boolean } {
    const branches: [number, number][] = [];
    const after = (pattern: RegExp, from: number): number | undefined => {
      pattern.lastIndex = from;
      return pattern.test(this.#bare) ? pattern.lastIndex : undefined;
    };
    for (let at: number | undefined = start; at !== undefined;) {
      const test = after(/\s*if\s*\(/y, at);
      if (test === undefined && at === start) return { branches: [[start, start]], hasElse: false };
      const from: number = test === undefined ? at : this.#closing(test, '(', ')') + 1;
      const block = after(/\s*\{/y, from);
      const end: number =
        block === undefined
          ? (after(/\s*[^;\n]*?(?=[;\n]|\belse\b|$)/y, from) ?? from)
          : this.#closing(block, '{', '}');
      branches.push([block ?? from, end]);
      if (test === undefined) return { branches, hasElse: true };
      at = after(/[;}]?\s*else\b/y, end);
    }
    return { branches, hasElse: false };
  }

  /** Where the bracket that is open at this position closes, or else the end. */
  #closing(from: number, open: string, close: string, end = this.#bare.length): number {
    for (let [at, depth] = [from, 0]; at < end; at++) {
      if (this.#bare[at] === open) depth++;
      else if (this.#bare[at] === close && depth-- === 0) return at;
    }
    return end;
  }

  /** The calls of `setVariable` and its kin. */
  setters(): ScriptTarget[] {
    return this.#matches(SETTER).map(({ 0: start, 1: action, 2: local, 3: name, index }) => {
      const before = this.#bare.slice(Math.max(0, index - MAX_CHAIN), index);
      const holder = /\btask\.$/.test(before) ? 'task' : 'execution';
      const source = action === 'remove' ? 'null' : this.#lastArgument(index + start.length);
      const rest = this.#code.slice(index + start.length, index + start.length + MAX_ARGUMENT);
      const prefix = name ? undefined : PREFIX.exec(rest)?.[1];
      return { index, name, prefix, source, to: BUILDER.test(before) ? 'message' : local ? holder : 'case' };
    });
  }

  /** The code without the values that it sets, which decide nothing until they are read again. */
  withoutValues(): string {
    let [kept, from] = ['', 0];
    for (const { 0: start, 1: action, 3: name, index } of this.#matches(SETTER)) {
      const at = index + start.length;
      if (action !== 'set' || !name || at < from) continue;
      kept += this.#code.slice(from, at);
      from = at + (this.#lastArgument(at)?.length ?? 0);
    }
    return kept + this.#code.slice(from);
  }

  /** Where it changes an object that a variable holds, as `list.add(x)` does. The engines store that too. */
  changes(isVariable: (name: string) => boolean): ScriptTarget[] {
    const aliases = new Map(this.#matches(ALIAS).map(({ groups }) => [groups!.alias, groups!.fetched]));
    const own = new Set(Array.from(this.#bare.matchAll(DEFINITION), (match): string | undefined => match[1]));
    return this.#matches(CHANGE).flatMap(({ groups, index }): ScriptTarget[] => {
      const { fetched, word, path, setter, key, field } = groups as Record<string, string | undefined>;
      const whole = fetched ?? aliases.get(word!) ?? (!own.has(word) && isVariable(word!) ? word : undefined);
      const part = key ?? field ?? setter?.replace(/^./, (letter) => letter.toLowerCase());
      return whole ? [{ index, name: whole + path + (part ? `.${part}` : ''), to: 'case', isChange: true }] : [];
    });
  }

  /** Those to a name with no type or `def` before it. */
  assignments(): ScriptTarget[] {
    return Array.from(this.#bare.matchAll(ASSIGNMENT), ({ 0: whole, 1: name, index }) => ({
      index: index + whole.length - 1,
      name,
      to: 'case',
    }));
  }

  /** Those that start outside quotes. */
  #matches(pattern: RegExp): RegExpExecArray[] {
    return [...this.#code.matchAll(pattern)].filter(({ index }) => this.#bare[index] !== ' ');
  }

  #lastArgument(from: number): string | undefined {
    const end = this.#closing(from, '(', ')', from + MAX_ARGUMENT);
    return this.#bare[end] === ')' ? this.#code.slice(from, end) : undefined;
  }
}
