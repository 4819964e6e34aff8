import { evaluateExpression, type LeafValues } from '../expression/evaluate.ts';
import type { DataValue } from '../expression/expression.ts';
import type { DecisionRule, DecisionTable, DmnDecision } from './decision.ts';

/** A value for each output. */
export type ResultRow = readonly DataValue[];

/** Whether the result is a list of rows, and not one row. */
export function givesList({ hitPolicy, aggregation }: DecisionTable): boolean {
  return hitPolicy === 'rule order' || hitPolicy === 'output order' || (hitPolicy === 'collect' && !aggregation);
}

/** The result when just these rules match. No row if none does, or if they break the hit policy. */
export function rowsOfMatches(table: DecisionTable, matches: readonly DecisionRule[]): ResultRow[] {
  const rows = matches.map(({ results }) => results);
  if (table.aggregation === 'count') return [[rows.length]];
  if (rows.length === 0) {
    const defaults = table.outputs.map(({ otherwise }) => otherwise ?? null);
    return defaults.some((value) => value !== null) ? [defaults] : [];
  }
  if (table.aggregation) {
    const numbers = rows.map(([value]) => value).filter((value) => typeof value === 'number');
    const combine = { sum: (a: number, b: number) => a + b, min: Math.min, max: Math.max }[table.aggregation];
    return numbers.length > 0 ? [[numbers.reduce((a, b) => combine(a, b))]] : [];
  }
  switch (table.hitPolicy) {
    case 'unique':
      return rows.length === 1 ? rows : [];
    case 'any':
      return rows.every((row) => row.every((value, at) => value === rows[0][at])) ? [rows[0]] : [];
    case 'first':
      return [rows[0]];
    case 'priority':
      return byPriority(table, rows).slice(0, 1);
    case 'output order':
      return byPriority(table, rows);
    default:
      return rows;
  }
}

function byPriority({ outputs }: DecisionTable, rows: readonly ResultRow[]): ResultRow[] {
  return rows.toSorted((a, b) => {
    for (const [at, { declared }] of outputs.entries()) {
      const order = declared.values ? declared.values.indexOf(a[at]) - declared.values.indexOf(b[at]) : 0;
      if (order !== 0) return order;
    }
    return 0;
  });
}

function evaluateTable(table: DecisionTable, values: LeafValues): ResultRow[] {
  const matches = ({ tests }: DecisionRule): boolean =>
    tests.every((test) => evaluateExpression(test, values) === true);
  if (table.hitPolicy !== 'first') return rowsOfMatches(table, table.rules.filter(matches));
  const first = table.rules.find(matches);
  return rowsOfMatches(table, first ? [first] : []);
}

/** With the decisions that it requires. `values` is asked only for the caller's variables, and for opaque parts. */
export function evaluateDecision(
  decision: DmnDecision,
  values: LeafValues,
  made = new Map<DmnDecision, ResultRow[]>(),
): ResultRow[] {
  const { logic, requires } = decision;
  const inside: LeafValues = (leaf) => {
    const required = leaf.kind === 'variable' && requires.find(({ names }) => names.includes(leaf.name))?.decision;
    if (!required) return values(leaf);
    const [row] = made.get(required) ?? evaluateDecision(required, values, made);
    return row?.[outputIndex(required, leaf.path.at(-1) ?? leaf.name)] ?? null;
  };
  const rows = logic.kind === 'table' ? evaluateTable(logic, inside) : [[evaluateExpression(logic, inside)]];
  made.set(decision, rows);
  return rows;
}

/** The column of the result that has this name, or the only one. -1 if there is none. */
export function outputIndex({ logic }: DmnDecision, name: string): number {
  if (logic.kind !== 'table' || logic.outputs.length === 1) return 0;
  return logic.outputs.findIndex((output) => output.name === name);
}
