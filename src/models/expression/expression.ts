// What FEEL, JUEL, DMN's cells and ProM's guards come to. The logic is FEEL's: what is neither true nor false is null.

/** `null` is also "not set". */
export type DataValue = string | number | boolean | null;

export type Comparator = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** `order.total` has the name `order` and the path `['total']`. */
export interface VariableUse {
  readonly kind: 'variable';
  readonly name: string;
  readonly path: readonly string[];
}

/** A computation that is not followed. */
export interface OpaqueExpression {
  readonly kind: 'opaque';
  /** The same however the expression is spaced. */
  readonly text: string;
  readonly reads: readonly VariableUse[];
  /** It could not be parsed, so `reads` is a guess. */
  readonly isUnparsed?: boolean;
  /** It rests on more than `reads`, such as the clock or code that is handed the case, so it may differ each time. */
  readonly varies?: boolean;
  /** It also reads every variable in scope, or those with one of these names. */
  readonly mayRead?: 'all' | readonly string[];
}

/** A range is an `and` of these, a list an `or`, and a test for null is `= null`. */
export interface ConstantTest {
  readonly kind: 'compare';
  readonly operand: DataExpression;
  readonly comparator: Comparator;
  readonly value: DataValue;
  /** As in JUEL: text is converted to the other side's type, and the result is never null. */
  readonly coerces?: boolean;
}

export type DataExpression =
  | { readonly kind: 'constant'; readonly value: DataValue }
  | VariableUse
  | ConstantTest
  /** Null, or of length 0. The empty text stands for an empty list too. */
  | { readonly kind: 'empty'; readonly operand: DataExpression }
  | { readonly kind: 'not'; readonly operand: DataExpression }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly DataExpression[] }
  | {
      readonly kind: 'if';
      readonly condition: DataExpression;
      readonly ifTrue: DataExpression;
      readonly otherwise: DataExpression;
    }
  | OpaqueExpression;

/** What an expression's value rests on. */
export type ExpressionLeaf = VariableUse | OpaqueExpression;

/**
 * Of a write in a branch of a script. With `traced`, each value that the writes can leave in its variable is the result of
 * some way through the script. With `guessed` that is not known.
 */
export type Branching = 'traced' | 'guessed';

/** What a file declares about the values of a variable. */
export interface DeclaredValues {
  readonly type?: 'boolean' | 'integer' | 'number' | 'string';
  readonly values?: readonly DataValue[];
  readonly minimum?: number;
  readonly maximum?: number;
}

export function constantOf(value: DataValue): DataExpression {
  return { kind: 'constant', value };
}

/** From a name such as `order.total`. */
export function variableAt(dotted: string): VariableUse {
  const [name, ...path] = dotted.split('.');
  return { kind: 'variable', name, path };
}

export function dottedName({ name, path }: VariableUse): string {
  return path.length > 0 ? `${name}.${path.join('.')}` : name;
}

export function operandsOf(expression: DataExpression): readonly DataExpression[] {
  if ('operands' in expression) return expression.operands;
  if ('operand' in expression) return [expression.operand];
  return expression.kind === 'if' ? [expression.condition, expression.ifTrue, expression.otherwise] : [];
}

/** From left to right, with repeats. */
export function expressionLeaves(expression: DataExpression): ExpressionLeaf[] {
  const isLeaf = expression.kind === 'variable' || expression.kind === 'opaque';
  return isLeaf ? [expression] : operandsOf(expression).flatMap(expressionLeaves);
}

/** Each once, those inside opaque parts too. */
export function variablesRead(...expressions: readonly DataExpression[]): VariableUse[] {
  const uses = expressions.flatMap(expressionLeaves).flatMap((leaf) => (leaf.kind === 'opaque' ? leaf.reads : leaf));
  return [...new Map(uses.map((use) => [dottedName(use), use])).values()];
}

export function isExact(expression: DataExpression): boolean {
  return expressionLeaves(expression).every(({ kind }) => kind === 'variable');
}

/** From a type's name in XML Schema, Java, FEEL or a form. */
export function declaredType(name = ''): DeclaredValues['type'] {
  const bare = name
    .trim()
    .replace(/^.*[:.]/, '')
    .toLowerCase();
  if (/^bool(ean)?$/.test(bare)) return 'boolean';
  if (/^(int|integer|long|short)$/.test(bare)) return 'integer';
  if (/^(number|double|float|decimal)$/.test(bare)) return 'number';
  return bare === 'string' ? 'string' : undefined;
}
