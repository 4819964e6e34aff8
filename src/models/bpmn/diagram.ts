// A BPMN file as plain data. Parts refer to each other by id, and nothing is checked yet: `unfold` does that, so an edited
// copy can be translated like a file. Each `offset` is that of the part's opening tag.

import type { DataRead, DiagramVariables, FlowTest, NodeData } from './parsed-data.ts';

export interface Part {
  readonly id: string;
  /** On one line; empty if it has none. */
  readonly name: string;
  readonly offset: number;
}

export type TriggerKind =
  | 'message'
  | 'timer'
  | 'conditional'
  | 'signal'
  | 'error'
  | 'escalation'
  | 'cancel'
  | 'compensate'
  | 'link'
  | 'terminate';

/** The engine that a file is for. Activiti counts as Flowable, and the forks of Camunda 7 as Camunda 7. */
export type Engine = 'camunda-7' | 'camunda-8' | 'flowable' | 'none';

export interface MessageDefinition {
  /** Tells messages apart within one file. */
  readonly id: string;
  /** Pairs them across files. May be empty. */
  readonly name: string;
}

/** An event definition. */
export interface Trigger {
  readonly kind: TriggerKind;
  /** What pairs a throw with a catch: a signal's or link's name, a code, the id of the activity to compensate. May be empty. */
  readonly key: string;
  /** An error or escalation that the file defines with no code, so that `key` is its id. */
  readonly lacksCode?: boolean;
  /** The key, or the message's name, is an expression that the engine works out as it runs. */
  readonly isComputed?: boolean;
  readonly message?: MessageDefinition;
  /** A timer that has no cycle. */
  readonly isOneOff?: boolean;
  /** How often a timer's cycle fires at most, if it says so. */
  readonly repetitions?: number;
  /** A termination that ends the whole case, or all instances of the nearest multi-instance activity. */
  readonly terminates?: 'all' | 'multi-instance';
  /** A compensation that the thrower does not wait for. */
  readonly isDetached?: boolean;
  /** That of a conditional event. */
  readonly test?: FlowTest;
}

interface NodeBase extends Part {
  /** The XML element's name, such as `userTask`. */
  readonly tag: string;
  /** The id of the process or sub-process that it lies in. */
  readonly container: string;
  readonly defaultFlow?: string;
  /** Ids of the data objects and stores that it reads and writes. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly data?: NodeData;
}

export interface ActivityNode extends NodeBase {
  readonly kind: 'activity';
  readonly loop?: Loop;
  /** The signal that a multi-instance activity throws as each instance completes, or only as the first does. */
  readonly announces?: { readonly key: string; readonly isOnce: boolean };
  readonly calls?: string;
  /** That of a send or receive task. */
  readonly message?: MessageDefinition;
  /** The tokens that it needs, and that it puts on each flow out. One each if left out. */
  readonly startQuantity?: number;
  readonly completionQuantity?: number;
  readonly adHoc?: AdHoc;
  /** A condition can make the engine pass it by, as if it had completed. */
  readonly isSkippable?: boolean;
  /** The codes of the errors that the file says it can end with. An empty one may be any. */
  readonly raises?: readonly string[];
  readonly isForCompensation: boolean;
  readonly isEventSubProcess: boolean;
  readonly instantiates: boolean;
}

export interface AdHoc {
  readonly isSequential: boolean;
  readonly cancelsRemaining: boolean;
  readonly completionCondition?: string;
  readonly completionTest?: FlowTest;
}

export type Loop = MultiInstance | StandardLoop;

interface LoopBase {
  /** Its condition reads how many rounds there have been, in a way that is not followed. */
  readonly testsCounter?: boolean;
}

export interface MultiInstance extends LoopBase {
  readonly kind: 'multi-instance';
  readonly isSequential?: boolean;
  /** The number of instances, if it is a constant. */
  readonly cardinality?: number;
  /** The collection or expression that gives the number otherwise. It may come to none. */
  readonly collection?: string;
  /** It ends once so many instances have completed. */
  readonly maximum?: number;
  /** Left out if it says no more than the other fields. */
  readonly completionCondition?: string;
  /** The collection and the condition, parsed. */
  readonly countTest?: FlowTest;
  readonly completionTest?: FlowTest;
}

interface StandardLoop extends LoopBase {
  readonly kind: 'standard';
  readonly testsBefore: boolean;
  readonly maximum?: number;
  readonly condition?: string;
  readonly test?: FlowTest;
}

export interface Gateway extends NodeBase {
  readonly kind: 'exclusive' | 'parallel' | 'inclusive' | 'event-based' | 'complex';
  /** That of a complex gateway. */
  readonly activationCondition?: string;
  readonly instantiates: boolean;
}

export interface Event extends NodeBase {
  readonly kind: 'start' | 'end' | 'catch' | 'throw' | 'boundary';
  readonly triggers: readonly Trigger[];
  readonly needsAllTriggers: boolean;
  /** For a boundary event, or the start of an event sub-process. */
  readonly interrupts: boolean;
  readonly attachedTo?: string;
}

export type FlowNode = ActivityNode | Gateway | Event;

/** An end that the file leaves out is empty. */
export interface Connection extends Part {
  readonly source: string;
  readonly target: string;
}

export interface SequenceFlow extends Connection {
  /** The text of its condition, which tools often leave empty. */
  readonly condition?: string;
  readonly test?: FlowTest;
  /** In the copy of a WS-BPEL process: why the failure that it stands for may never occur. */
  readonly doubt?: string;
}

export interface MessageFlow extends Connection {
  readonly message?: MessageDefinition;
  /** The sender's variables that go with it. */
  readonly carries?: readonly DataRead[];
}

export interface Pool extends Part {
  /** Empty for a black box. */
  readonly process: string;
  /** How many instances take part, if the file says. The maximum is `Infinity` if it names none. */
  readonly multiplicity?: { readonly minimum: number; readonly maximum: number };
}

export interface Lane extends Part {
  /** The id of the lane, process or sub-process that it divides. */
  readonly container: string;
  /** Each with the offset of its `flowNodeRef`, or of the node itself if only the drawing puts it here. */
  readonly members: readonly { readonly id: string; readonly offset: number }[];
}

/** A data object or store, or a reference to one. */
export interface DataItem extends Part {
  readonly kind: 'object' | 'store';
  /** The id of what it refers to, or else its own. */
  readonly original: string;
}

/** Something that may bear on behaviour, and that no other field holds. It may add runs and drop them. */
export interface Unread {
  /** The id of the node, sequence flow, message flow, pool or process that has it; empty for the file as a whole. */
  readonly owner: string;
  readonly offset: number;
  /** A noun phrase, such as `the attribute x:mode`. */
  readonly what: string;
  /** It bears only on who sees a step. */
  readonly keepsFlow?: boolean;
}

export interface Diagram {
  readonly engine: Engine;
  readonly unread: readonly Unread[];
  readonly data: readonly DataItem[];
  /** Left out, with each node's `data` and each flow's `test`, if the file has no data or was read without. */
  readonly variables?: DiagramVariables;
  readonly processes: readonly Part[];
  readonly nodes: readonly FlowNode[];
  readonly flows: readonly SequenceFlow[];
  readonly messageFlows: readonly MessageFlow[];
  readonly associations: readonly Connection[];
  readonly pools: readonly Pool[];
  readonly lanes: readonly Lane[];
  /** Ids of tasks that are defined once and called by call activities. */
  readonly globalTasks: readonly string[];
}

export function nameOf(part: Part): string {
  return part.name || part.id;
}

export function triggersOf(node: FlowNode, kind?: TriggerKind): readonly Trigger[] {
  if (!('triggers' in node)) return [];
  return kind ? node.triggers.filter((trigger) => trigger.kind === kind) : node.triggers;
}

export function hasTrigger(node: FlowNode, kind: TriggerKind): boolean {
  return 'triggers' in node && node.triggers.some((trigger) => trigger.kind === kind);
}
