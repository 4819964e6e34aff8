// What a BPMN file, with its forms and decisions, says about variables. Names are not yet resolved to scopes.

import type { DmnDecision } from '../dmn/decision.ts';
import type { Branching, DataExpression, DeclaredValues, VariableUse } from '../expression/expression.ts';

/** The XML element, or the field of a form, that says something. */
export interface DataSite {
  /** A linked form's file. Otherwise it is the diagram's own. */
  readonly file?: string;
  readonly offset: number;
  /** Left out if cutting `offset` to `end` from the file would not take away just this, as for an attribute. */
  readonly end?: number;
}

export type DataChannel =
  | 'input mapping'
  | 'output mapping'
  /** One that can be edited. It is among both the reads and the writes. */
  | 'form field'
  /** A field that cannot be edited, or a text or expression of the form. */
  | 'form text'
  /** What the task's code gives back, or a thrown error carries. */
  | 'result'
  | 'script'
  | 'listener'
  /** An attribute or injected field, such as an assignee, a due date or the text of a mail. */
  | 'expression'
  | 'connector'
  | 'call'
  | 'decision'
  | 'association'
  | 'message'
  /** The element of a multi-instance activity, or the list of its results. */
  | 'loop'
  /** The type or topic of its job. */
  | 'job type'
  /** The list of variables that a worker fetches. */
  | 'fetch';

export interface DataRead {
  readonly variable: VariableUse;
  readonly how: DataChannel;
  readonly site: DataSite;
}

/** One column of a decision's single row. A list of rows is an opaque expression instead. */
interface DecisionResult {
  readonly kind: 'decision';
  readonly decision: DmnDecision;
  readonly output: number;
}

export interface DataWrite {
  readonly variable: VariableUse;
  /** Left out if code or a person chooses it, from all that the node reads. */
  readonly value?: DataExpression | DecisionResult;
  /** What chooses it was not found, and may look at every variable in scope. */
  readonly readsAll?: true;
  readonly declared?: DeclaredValues;
  /** It lives in the node's own scope, and ends with it. Otherwise in the nearest scope that has it, or the process. */
  readonly isLocal?: boolean;
  /** A script may pass it by, and leave the variable as it was. */
  readonly isOptional?: boolean;
  readonly branching?: Branching;
  /** It changes an object that is there already, so it does not tell who first sets that. */
  readonly isChange?: true;
  /** It is made when its activity is broken off, too. */
  readonly isOnAnyEnd?: boolean;
  readonly how: DataChannel;
  readonly site: DataSite;
}

export interface CallData {
  /** From the caller's scope into the called process, and back. */
  readonly inputs: readonly DataWrite[];
  readonly outputs: readonly DataWrite[];
  readonly passesAll: boolean;
  readonly returnsAll: boolean;
  /** Code maps further variables. */
  readonly isOpen?: boolean;
}

/** In the order in which it happens. A name means the node's local variable if it has one. */
export interface NodeData {
  /** Who performs it: `group:NAME`, `user:NAME`, `worker:TYPE`. */
  readonly parties: readonly string[];
  /** As it starts. The local ones are in scope for all inside a sub-process. */
  readonly inputs: readonly DataWrite[];
  /** What is written as one of several flows into it is taken. */
  readonly onFlows?: readonly (DataWrite & { readonly flow: string })[];
  /** What its performer is handed, or its message carries. */
  readonly reads: readonly DataRead[];
  /** Its `worker:` parties are handed every variable in scope. */
  readonly getsAll?: boolean;
  readonly call?: CallData;
  /** Decides whether, or how often, it occurs. */
  readonly rounds?: FlowTest;
  /** What its signal sets where it is caught. */
  readonly payload?: readonly DataWrite[];
  /** Its signal also sets every variable that it can see. */
  readonly signalsAll?: boolean;
  /** What it does, and then its output mappings. Each sees those before it. */
  readonly writes: readonly DataWrite[];
  /** Code or a message that the file does not show may set further variables. */
  readonly mayWriteMore?: boolean;
}

/** A data object, store or property, or a variable that the process declares. */
export interface VariableDeclaration {
  readonly name: string;
  /** The id of its process or sub-process. Empty for a store, which all pools share. */
  readonly scope: string;
  readonly kind: 'object' | 'store' | 'property' | 'bookkeeping';
  readonly declared?: DeclaredValues;
  readonly initial?: DataExpression;
  readonly site: DataSite;
}

export interface FlowTest {
  readonly expression: DataExpression;
  /** `answer` is a gateway's question as the variable, and the flow's name as the value, in a drawing with no expressions. */
  readonly language: 'feel' | 'juel' | 'script' | 'answer';
  readonly site: DataSite;
}

/** Something that the report should name, since it is taken as unknown. */
export interface DataGap {
  readonly kind: 'unparsed' | 'missing decision' | 'missing form';
  /** The id of the node or flow. */
  readonly owner: string;
  /** The expression, or the id that was looked for. */
  readonly text: string;
  /** Several files that differ define it. */
  readonly isAmbiguous?: boolean;
  readonly site: DataSite;
}

export interface DiagramVariables {
  readonly declarations: readonly VariableDeclaration[];
  readonly gaps: readonly DataGap[];
}

const SENT: ReadonlySet<DataChannel> = new Set(['association', 'message', 'input mapping', 'connector']);

/** What goes with a message, of all that its sender reads. */
export function sentBy(data: NodeData | undefined): DataRead[] {
  return (data?.reads ?? []).filter(({ how }) => SENT.has(how)).map((read) => ({ ...read, how: 'message' }));
}

/** All that a node writes in its own process. */
export function writesOf({ onFlows = [], inputs, writes, call }: NodeData): DataWrite[] {
  return [...onFlows, ...inputs, ...writes, ...(call?.outputs ?? [])];
}

export function expressionOf({ value }: DataWrite): DataExpression[] {
  return value && value.kind !== 'decision' ? [value] : [];
}
