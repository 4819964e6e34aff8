// What the steps of a net do with variables, whatever the notation, as plain data. All references are indices.

import type { DmnDecision } from '../dmn/decision.ts';
import type { Branching, DataExpression, DataValue, DeclaredValues, VariableUse } from '../expression/expression.ts';
import type { Carrier, Variable } from './variables.ts';

/** The scope of the data stores, which all processes share. */
export const STORES = 0;

/** A name means the variable of the nearest scope that lists it; or else a store; or else a variable of the process. */
export interface DataScope {
  /** Left out for a process. */
  readonly parent?: number;
  readonly names: readonly string[];
  /** The first scope that stands for the same part of the file. */
  readonly original: number;
  /** The task, sub-process or call that it belongs to. */
  readonly element?: number;
}

export interface DataDeclaration {
  readonly scope: number;
  readonly name: string;
  readonly kind: Variable['kind'];
  readonly declared?: DeclaredValues;
  readonly initial?: DataValue;
  readonly offset: number;
}

export interface DataAssignment {
  readonly kind: 'assign';
  readonly element: number;
  /** The scopes in which the target's name, and those in the value, are looked up. */
  readonly to: number;
  readonly from: number;
  readonly variable: VariableUse;
  /** With neither, code or a person chooses the value from `reads`. */
  readonly value?: DataExpression;
  readonly column?: { readonly decision: number; readonly output: number };
  readonly reads: readonly VariableUse[];
  /** And from every other variable in the scope `from`. */
  readonly readsAll?: boolean;
  readonly declared?: DeclaredValues;
  readonly isOptional?: boolean;
  readonly branching?: Branching;
  /** It changes an object that is there already. */
  readonly isChange?: boolean;
  /** It is made as the element starts, and so before its performer is handed anything. */
  readonly isAtStart?: boolean;
  readonly via: Carrier;
  readonly offset: number;
}

/** A call copies all variables, in or out, and so may a signal. */
export interface Handover {
  readonly kind: 'pass' | 'return';
  readonly element: number;
  readonly to: number;
  readonly from: number;
  readonly isOptional?: boolean;
}

/** The scope's variables start anew. */
export interface Opening {
  readonly kind: 'open';
  readonly scope: number;
}

/** The step occurs only if these tests of the choice are true, and those are not. */
export interface DataRequirement {
  readonly kind: 'require';
  readonly choice: number;
  readonly holds: readonly number[];
  readonly fails: readonly number[];
}

export type DataStatement = DataAssignment | Handover | Opening | DataRequirement;

/** The condition that an event waits for, the one that ends an activity early, or the number of its instances. */
export type Unfollowed = 'event' | 'completion' | 'count' | 'rounds';

/** The conditions of one gateway, activity or guarded transition. */
export interface DataChoice {
  readonly element: number;
  readonly scope: number;
  readonly tests: readonly DataExpression[];
  /** What comes of values that pass no test. */
  readonly ifNone: 'goes on' | 'rejects' | 'waits';
  /** Its variable is the question that a drawn gateway asks. */
  readonly isQuestion?: boolean;
  /** Its steps occur whatever its tests give. */
  readonly unfollowed?: Unfollowed;
  readonly offset: number;
}

export interface DataStep {
  readonly scope: number;
  readonly statements: readonly number[];
  /** The ids of the flows that it chooses. */
  readonly flows: readonly string[];
  /** If it ends a sub-process: the steps in there that can come last. No place need show that they come before it. */
  readonly follows?: readonly number[];
  /** The place that only says that the sub-process runs, if its token cannot get here without one of those steps. */
  readonly bypass?: number;
  /** It stands for any number of instances, so what it writes is not followed. */
  readonly isSummary?: boolean;
}

/** What whoever does an element is handed. */
export interface DataPerformer {
  readonly element: number;
  readonly scope: number;
  readonly reads: readonly { readonly variable: VariableUse; readonly via: Carrier }[];
  readonly getsAll?: boolean;
  readonly hasUnreadForm?: boolean;
}

export interface DataScript {
  readonly scopes: readonly DataScope[];
  readonly declarations: readonly DataDeclaration[];
  readonly decisions: readonly DmnDecision[];
  readonly choices: readonly DataChoice[];
  readonly statements: readonly DataStatement[];
  /** By transition. */
  readonly steps: readonly DataStep[];
  readonly performers: readonly DataPerformer[];
  readonly carried: readonly { readonly message: number; readonly scope: number; readonly variable: VariableUse }[];
}
