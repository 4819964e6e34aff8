// What the analyses know of a process's data. Elements, messages, places, transitions and variables are given by index.

import type { Budget } from '../../base/budget.ts';

/** `null` is "not set". */
export type Sample = null | boolean | number | string;

/** Values of one variable that no condition, table or question tells apart. */
export interface ValueClass {
  readonly sample: Sample;
  /** Completes "rating is …": `below 500`, `"gold"`, `not set`. */
  readonly words: string;
}

/** The first class of every variable. */
export const NOT_SET = 0;

/** What in the file, or in the spec, makes an element read or write a variable. */
export type Carrier =
  | 'form'
  | 'mapping'
  | 'result'
  | 'association'
  | 'message'
  | 'call'
  | 'decision'
  | 'script'
  | 'job type'
  | 'spec';

export interface VariableWrite {
  readonly variable: number;
  readonly element: number;
  /** `free` is by code or by hand. `table` is any exact function of `from`, and `computed` one that the files do not tell. */
  readonly how: 'free' | 'constant' | 'copy' | 'table' | 'computed';
  readonly from: readonly number[];
  readonly via: Carrier;
  /** It is made before the element's performer is handed anything. */
  readonly isAtStart: boolean;
  /** It is `free`, but no one chooses it: it follows from the write of a part, or from an expression for the whole. */
  readonly isImplied?: boolean;
}

/** A write as one step makes it or, with no `write`, the loss of a value as its scope opens anew. */
export interface CellWrite {
  readonly write?: VariableWrite;
  readonly to: number;
  readonly from: readonly number[];
  /** Whether what the cell had may still be there afterwards. */
  readonly mayKeep: boolean;
}

/** How a step moves values between cells, in order. A cell is one variable in one copy of its scope. */
export interface StepWrites {
  /** Before its performer is handed anything, and after that. */
  readonly first: readonly CellWrite[];
  readonly last: readonly CellWrite[];
}

/** The element's performer is handed the value. What a job worker gets by default is not listed. */
export interface VariableRead {
  readonly element: number;
  readonly via: Carrier;
}

/** The element's choice of flow depends on the value. */
export interface VariableTest {
  readonly element: number;
  readonly isExact: boolean;
  /** Some flow is taken whatever the values are. */
  readonly isTotal: boolean;
  /** The net leaves it free whether the element goes on `waiting`, or how many `rounds` it runs. */
  readonly decides?: 'waiting' | 'rounds';
}

/** One name in one scope. The copies that a call or an instance makes count as one. */
export interface Variable {
  readonly name: string;
  /**
   * A `question` is what the gateways of a drawing ask; its values are the names of their flows. `bookkeeping` is what
   * the BPMN copy of another notation needs for its control flow, and none of the user's data.
   */
  readonly kind: 'variable' | 'object' | 'store' | 'question' | 'bookkeeping';
  /** The task, sub-process or call that it is local to. */
  readonly scope?: number;
  readonly offset: number;
  readonly classes: readonly ValueClass[];
  /** It has a value when the case starts. Otherwise it is not set until it is written. */
  readonly isInput: boolean;
  /** It is an input, and a condition asks whether it is set. */
  readonly mayStartUnset: boolean;
  readonly cells: readonly number[];
  readonly writes: readonly VariableWrite[];
  readonly reads: readonly VariableRead[];
  readonly tests: readonly VariableTest[];
}

/** Whether it is the user's data, and not local to one task. */
export function isSharedData({ kind, scope }: Variable, elements: readonly { readonly role: string }[]): boolean {
  return kind !== 'bookkeeping' && (scope === undefined || elements[scope].role !== 'task');
}

/** A variable, and what it was in some run. */
export interface Valuation {
  readonly variable: number;
  readonly valueClass: number;
}

/**
 * Variables whose value a check looks at. Such a value is chosen as it is written, or as the case starts, and is in
 * its places until the last of these elements has run. With `always` it is never forgotten.
 */
export type Watch = ReadonlyMap<number, readonly number[] | 'always'>;

export interface WatchOptions {
  /** It gives up once its steps have more ways than this for the values to go. */
  readonly mostVariants?: number;
  /** Variables that are chosen as they are written. */
  readonly settled?: readonly number[];
  /** Elements that take any flow, whatever their conditions say. */
  readonly ignored?: ReadonlySet<number>;
  readonly budget?: Budget;
}

/** A condition that the spec or a flag states, such as `rating < 500`. */
export interface DataPredicate {
  readonly variables: readonly number[];
  /** Takes a class for each of `variables`. */
  holds(classes: readonly number[]): boolean;
}

/** What a reading takes for granted where a variable is tested again, and nothing says who writes it. */
export interface AssumedValue {
  readonly name: string;
  /** The name is the text of a condition that is not followed. */
  readonly isCondition: boolean;
  readonly isFresh: boolean;
  /** The elements: the one that tests it, one that did so before, and a task that may have changed it since. */
  readonly element: number;
  readonly earlier: number;
  readonly task: number | undefined;
}

/** The data of one net under one reading. `Model` is the process model that holds it. */
export interface DataLayer<Model> {
  /** These, and their classes, are the same in every reading and under every watch. */
  readonly variables: readonly Variable[];
  /** The model without data. */
  readonly control: Model;
  /** Places from this index on hold values. Those before it, and the elements, are the same in every reading. */
  readonly firstPlace: number;
  /** The same questions in every reading, each with its answer in this one. */
  readonly assumed: readonly AssumedValue[];
  /** It stands for all the readings that were too many to try, by an approximation. */
  readonly isBlend: boolean;
  /** By class, its places: one for each copy of the scope, or for each of `cells`. Empty if the net has no need to hold the value. */
  placesOf(variable: number, cells?: readonly number[]): readonly (readonly number[])[];
  /** The places without data that may be marked while its value, or a copy, is needed. An estimate, for sharing out work. */
  placesNeeding(variable: number): readonly number[];
  /** Tells the transitions at or after which the net may still write or test the variable. */
  usedFrom(variable: number): (transition: number) => boolean;
  writesAt(transition: number): StepWrites;
  /** The cells that the variable's name may mean at the transition. */
  cellsAt(transition: number, variable: number): readonly number[];
  /** The watched variables that the transition gives a value, even if it is the one that they had. */
  writtenBy(transition: number): readonly Valuation[];
  /** Whether the transition replaces values that no flow accepts. */
  isRedrawn(transition: number): boolean;
  /** The variables that the element can see, its own included. */
  inScope(element: number): readonly number[];
  /** Whether it is a job worker's or an external task, which is handed all of those. */
  getsAll(element: number): boolean;
  /** Whether the element has a form that could not be read, and so may show any variable in scope. */
  hasUnreadForm(element: number): boolean;
  /** Completes "rating is …" for several of its classes together. */
  wordsFor(variable: number, classes: readonly number[]): string;
  carriedBy(message: number): readonly number[];
  /** The same model under the same reading, with a net that holds these variables too. */
  watching(watch: Watch, options?: WatchOptions): Model;
  /** The model for noninterference, in which a step follows these elements if it reads what they wrote. */
  tracing(isTraced: (element: number) => boolean): Model;
  /**
   * For a text under `opacity: data:` or after `--secret data:`: one for each scope that has its names, those of a whole
   * process first. None if it is no exact condition on known variables.
   */
  predicates(text: string): DataPredicate[];
  /** Values with which the run happens, in the order in which they arise: `rating = 499`. */
  valuesIn(run: readonly number[]): string[];
}
