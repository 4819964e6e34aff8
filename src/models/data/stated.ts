import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { type DeclaredValues, dottedName, variableAt, type VariableUse } from '../expression/expression.ts';
import type { Net } from '../net/net.ts';
import { ScriptBinding } from './binding.ts';
import type { DataAssignment, DataScript, DataStatement, DataPerformer } from './script.ts';

/** What the spec file says of the variables of one name. Elements are given by index. */
export interface StatedVariable {
  readonly name: string;
  readonly declared?: DeclaredValues;
  readonly writtenBy?: readonly number[];
  readonly readBy?: readonly number[];
  readonly from?: readonly string[];
}

/** For a model whose file has no data: one process, in which nothing is read or written. */
export function emptyScript({ transitions }: Net): DataScript {
  const scopes = [0, 1].map((original) => ({ names: [], original }));
  const steps = transitions.map(() => ({ scope: 1, statements: [], flows: [] }));
  return { scopes, declarations: [], decisions: [], choices: [], statements: [], steps, performers: [], carried: [] };
}

/** Adds the readers and writers that the spec names. Whoever else the file lets write by code or by hand does so no more. */
export function withStated(script: DataScript, net: Net, stated: readonly StatedVariable[]): DataScript {
  if (stated.length === 0) return script;
  const stepsOf = groupBy(net.transitions.keys(), (step) => net.transitions[step].element);
  const performers: DataPerformer[] = stated.flatMap(({ name, readBy = [] }) =>
    readBy.flatMap((element) =>
      [...new Set(stepsOf.get(element)?.map((step) => script.steps[step].scope))].map((scope) => ({
        element,
        scope,
        reads: [{ variable: variableAt(name), via: 'spec' }],
      })),
    ),
  );
  const handed = groupBy([...script.performers, ...performers], ({ element }) => element);
  const readsOf = (element: number): VariableUse[] =>
    handed.get(element)?.flatMap(({ reads }) => reads.map(({ variable }) => variable)) ?? [];
  const writers = new Map(
    stated.flatMap(({ name, writtenBy }) => (writtenBy ? [[name, new Set(writtenBy)] as const] : [])),
  );
  const isOverruled = (own: DataStatement): boolean =>
    isFree(own) && writers.get(dottedName(own.variable))?.has(own.element) === false;
  const statements = script.statements.map((own) =>
    isFree(own) ? { ...own, reads: [...own.reads, ...readsOf(own.element)] } : own,
  );
  const steps = script.steps.map((step, at) => {
    const { element, silent } = net.transitions[at];
    const kept = step.statements.filter((index) => !isOverruled(statements[index]));
    const isWritten = (name: string): boolean =>
      kept.map((index) => statements[index]).some((own) => own.kind === 'assign' && dottedName(own.variable) === name);
    const added = [...writers].flatMap(([name, elements]) => {
      if (silent || !elements.has(element) || isWritten(name)) return [];
      const { offset } = net.elements[element];
      const where = { element, to: step.scope, from: step.scope, offset };
      return (
        statements.push({
          kind: 'assign',
          ...where,
          variable: variableAt(name),
          reads: readsOf(element),
          via: 'spec',
        }) - 1
      );
    });
    // An activity's own conditions see what it wrote. A guard comes first.
    const tests = kept.findIndex((index) => {
      const own = statements[index];
      return own.kind === 'require' && script.choices[own.choice].ifNone !== 'waits';
    });
    return { ...step, statements: kept.toSpliced(tests < 0 ? kept.length : tests, 0, ...added) };
  });
  return { ...script, statements, steps, performers: [...script.performers, ...performers] };
}

function isFree(statement: DataStatement): statement is DataAssignment {
  return statement.kind === 'assign' && !statement.value && !statement.column;
}

/** The names of all variables that a script mentions, and of their parts. */
export function variableNames(script: DataScript, budget: Budget): string[] {
  const { slots } = new ScriptBinding(script, budget);
  return [...new Set(slots.all.flatMap(({ use, inputs }) => (inputs ? [] : [dottedName(use), use.name])))];
}
