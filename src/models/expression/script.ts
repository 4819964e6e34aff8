// Scripts are not parsed as a whole: only their calls of the engine's API, and their changes of variables, are found.

import { groupBy } from '../../base/collections.ts';
import { bareWordsIn, fetchedBy, isUnparsed, MAX_EXPRESSION_LENGTH, opaqueOf } from './build.ts';
import {
  type Branching,
  type DataExpression,
  isExact,
  type OpaqueExpression,
  variableAt,
  variablesRead,
} from './expression.ts';
import { parseJuel, parseJuelCondition } from './juel.ts';
import { plainCode, type ScriptTarget, ScriptText } from './script-text.ts';

interface ScriptWrite {
  /** It ends in `*` if the script works out the rest. */
  readonly name: string;
  readonly value: DataExpression;
  readonly to: ScriptTarget['to'];
  readonly isOptional: boolean;
  readonly isChange?: true;
  readonly branching?: Branching;
}

interface ScriptEffects {
  /** Its result. */
  readonly value: DataExpression;
  readonly writes: readonly ScriptWrite[];
  /** It sets variables of whose names nothing is known. */
  readonly mayWriteMore: boolean;
}

/**
 * A bare word is a variable if `isVariable` says so, and may be one otherwise. With `storesAll`, each name that the script
 * assigns to becomes one.
 */
export function readScript(
  written: string,
  isVariable: (name: string) => boolean,
  { storesAll = false, format = '' } = {},
): ScriptEffects {
  const code = plainCode(written, /[pj]ython|graalpy|^py$/i.test(format));
  const text = new ScriptText(code);
  const summary = code.trim().replace(/\s+/g, ' ').slice(0, MAX_EXPRESSION_LENGTH);
  const result = resultOf(code, written, isVariable);
  const fetched = new Set(fetchedBy(code).names);
  const control = text.withoutValues();
  const choice = resultOf(control, control, isVariable);
  const unknown = (own: string): OpaqueExpression => ({ ...result, text: own });
  const valueOf = (source: string | undefined, otherwise: string): DataExpression => {
    const value = parseJuel(source ?? '', 'script');
    // A name may be the script's own, once it assigns to any.
    const isPlain = variablesRead(value).every(({ name }) => !text.assigns && (fetched.has(name) || isVariable(name)));
    return isExact(value) && isPlain && !/\$[{\p{L}]/u.test(source!) ? value : unknown(otherwise);
  };
  const setters = text.setters();
  const targets = [...setters, ...text.changes(isVariable), ...(storesAll ? text.assignments() : [])];
  const outcomes = text.outcomes();
  const inBranches = groupBy(
    targets.filter(({ index, isChange }) => !isChange && text.mayPassBy(index)),
    ({ name }) => name,
  );
  const read = new Set([...fetched, ...(result.mayRead === 'all' ? outcomes.keys() : result.mayRead!)]);
  const begun = new Set<string>();
  const writes = targets
    .toSorted((a, b) => a.index - b.index)
    .flatMap(({ name, prefix, to, source, index, isChange }): ScriptWrite[] => {
      if (prefix)
        return [
          {
            name: `${prefix}*`,
            value: unknown(`the script's value for ${prefix}*`),
            to,
            isOptional: true,
            branching: 'guessed',
          },
        ];
      if (!name) return [];
      const value = valueOf(source, `the script's value for ${name}`);
      const isChosen = text.mayPassBy(index);
      const { isSure, hasPlain, choices } = outcomes.get(name) ?? {};
      // If some branch must write it, the first may as well do so, and the others perhaps write over that.
      // But another branch may need what it had before.
      const needsFirst = isSure && !hasPlain;
      const isOptional = isChosen && (begun.has(name) || !needsFirst || read.has(name));
      begun.add(name);
      if (!isChosen || isChange) return [{ name, value, to, isOptional, ...(isChange && { isChange }) }];
      const isTraced = choices === inBranches.get(name)!.length && !(needsFirst && read.has(name));
      const branching = isTraced ? 'traced' : 'guessed';
      if (value.kind === 'opaque') return [{ name, value, to, isOptional, branching }];
      // Whether it is written tells of all that the script may branch on. A copy is a copy all the same.
      const condition = { ...choice, text: `the script's choice for ${name}` };
      const chosen = { kind: 'if', condition, ifTrue: value, otherwise: value } as const;
      return [chosen, ...(value.kind === 'variable' ? [value] : [])].map((own) => ({
        name,
        value: own,
        to,
        isOptional: isOptional || own === value,
        branching,
      }));
    });
  const mayWriteMore = setters.some(({ name, prefix, to }) => !name && !prefix && to !== 'message');
  return { value: valueOf(code, summary), writes, mayWriteMore };
}

/** What is made from all that some code reads. Text that is inserted may stand in what only looks like a comment. */
function resultOf(code: string, written: string, isVariable: (name: string) => boolean): OpaqueExpression {
  const { names, takesAll } = fetchedBy(code);
  const formatted = /\bf["']/.test(code) ? written.replaceAll('{', '${') : written;
  const inserted = Array.from(
    formatted.matchAll(/[$#]\{([^}]{0,200})|\$([\p{L}_][\p{L}\p{N}_]*)/gu),
    (match) => match[1] ?? match[2],
  );
  const words = [...new Set([code, ...inserted].flatMap(bareWordsIn))];
  const reads = [...names, ...words.filter(isVariable)].map(variableAt);
  return { ...opaqueOf('', reads, true), mayRead: takesAll ? 'all' : words };
}

/** One expression is read as such, and a longer script is opaque. */
export function scriptCondition(code: string, isVariable: (name: string) => boolean, format: string): DataExpression {
  const test = parseJuelCondition(code, 'script');
  return isUnparsed(test) ? readScript(code, isVariable, { format }).value : test;
}
