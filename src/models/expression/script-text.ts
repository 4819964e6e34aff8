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

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const SETTER =
  /\b(set|remove)(?:Transient)?Variables?(Local)?(?:\s*\(|(?= +["']))\s*(?:["']([^"'$]+)["']\s*(?:,|(?=\))))?/g;
const PREFIX = /^["']([\p{L}\p{N}_-]+)(?:["']\s*\+|\$)/u;
const BUILDER = /\bcreate(MessageCorrelation|SignalEvent|ProcessInstance)\w*\([^;]*\)\s*\.$/;
const FETCH = String.raw`getVariable\w*\(\s*["'](?<fetched>[^"']+)["']\s*\)`;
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

  /** The variables that it sets whichever way it goes, by an `if` with an `else` if not outright. */
  surelySet(depth = 0): Set<string | undefined> {
    const isSure = ({ index }: { index: number }): boolean => !this.mayPassBy(index);
    const chains = depth < MAX_DEPTH ? [...this.#bare.matchAll(/\bif\b/g)].filter(isSure) : [];
    const chosen = chains.flatMap(({ index }) => {
      const [first = [], ...others] =
        this.#branchesAt(index)?.map((code) => new ScriptText(code).surelySet(depth + 1)) ?? [];
      return [...first].filter((name) => others.every((names) => names.has(name)));
    });
    return new Set([...this.setters().flatMap((own) => (isSure(own) ? [own.name] : [])), ...chosen]);
  }

  /** The code of each branch of an `if`. Undefined if it has no last `else`. */
  #branchesAt(start: number): string[] | undefined {
    const branches: string[] = [];
    const after = (pattern: RegExp, from: number): number | undefined => {
      pattern.lastIndex = from;
      return pattern.test(this.#bare) ? pattern.lastIndex : undefined;
    };
    for (let at: number | undefined = start; at !== undefined;) {
      const test = after(/\s*if\s*\(/y, at);
      const from: number = test === undefined ? at : this.#closing(test, '(', ')') + 1;
      const block = after(/\s*\{/y, from);
      const end: number =
        block === undefined
          ? (after(/\s*[^;\n]*?(?=[;\n]|\belse\b|$)/y, from) ?? from)
          : this.#closing(block, '{', '}');
      branches.push(this.#code.slice(block ?? from, end));
      if (test === undefined) return branches.length > 1 ? branches : undefined;
      at = after(/[;}]?\s*else\b/y, end);
    }
    return undefined;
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
