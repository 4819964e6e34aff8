import type { DataExpression, DataValue, DeclaredValues, VariableUse } from '../expression/expression.ts';

type HitPolicy = 'unique' | 'first' | 'priority' | 'any' | 'collect' | 'rule order' | 'output order';

export interface DecisionRule {
  /** Its cells other than `-`, each as a test of its column's input. The rule matches if all are true. */
  readonly tests: readonly DataExpression[];
  /** One for each output. */
  readonly results: readonly DataValue[];
  readonly offset: number;
}

interface DecisionOutput {
  /** May be empty if it is the only one. */
  readonly name: string;
  /** Its `values` are in order of priority. */
  readonly declared: DeclaredValues;
  /** Its value when no rule matches. */
  readonly otherwise?: DataValue;
}

/** A table whose results are constants. An input or a cell may still be opaque. */
export interface DecisionTable {
  readonly kind: 'table';
  readonly hitPolicy: HitPolicy;
  readonly aggregation?: 'sum' | 'min' | 'max' | 'count';
  readonly inputs: readonly { readonly expression: DataExpression; readonly declared: DeclaredValues }[];
  readonly outputs: readonly DecisionOutput[];
  readonly rules: readonly DecisionRule[];
}

export interface DmnDecision {
  readonly id: string;
  readonly name: string;
  readonly file: string;
  readonly offset: number;
  /** Whatever is neither a table of constants nor an expression that is followed is opaque. */
  readonly logic: DecisionTable | DataExpression;
  /** Made first. Each one's result is known to `logic` by any of `names`, and hides a variable of that name. */
  readonly requires: readonly { readonly names: readonly string[]; readonly decision: DmnDecision }[];
  /** The caller's variables that it reads, itself or through the decisions that it requires. */
  readonly reads: readonly VariableUse[];
}
