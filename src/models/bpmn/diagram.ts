// A BPMN file as plain data. Parts refer to each other by id, and nothing is checked yet: `unfold` does that, so an edited
// copy can be translated like a file. Each `offset` is that of the part's opening tag.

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

/** An event definition. */
export interface Trigger {
  readonly kind: TriggerKind;
  /** What pairs a throw with a catch: a signal's or link's name, a code, the id of the activity to compensate. May be empty. */
  readonly key: string;
  /** A timer that has no cycle. */
  readonly isOneOff?: boolean;
  /** A compensation that the thrower does not wait for. */
  readonly isDetached?: boolean;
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
}

export interface Activity extends NodeBase {
  readonly kind: 'activity';
  readonly loop?: Loop;
  readonly calls?: string;
  readonly isForCompensation: boolean;
  readonly isEventSubProcess: boolean;
  readonly instantiates: boolean;
}

export type Loop =
  | { readonly kind: 'multi-instance' }
  | { readonly kind: 'standard'; readonly testsBefore: boolean; readonly hasMaximum: boolean };

export interface Gateway extends NodeBase {
  readonly kind: 'exclusive' | 'parallel' | 'inclusive' | 'event-based' | 'complex';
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

export type FlowNode = Activity | Gateway | Event;

/** An end that the file leaves out is empty. */
export interface Connection extends Part {
  readonly source: string;
  readonly target: string;
}

export interface SequenceFlow extends Connection {
  /** The text of its condition, which tools often leave empty. */
  readonly condition?: string;
}

export interface Pool extends Part {
  /** Empty for a black box. */
  readonly process: string;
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

export interface Diagram {
  readonly data: readonly DataItem[];
  readonly processes: readonly Part[];
  readonly nodes: readonly FlowNode[];
  readonly flows: readonly SequenceFlow[];
  readonly messageFlows: readonly Connection[];
  readonly associations: readonly Connection[];
  readonly pools: readonly Pool[];
  readonly lanes: readonly Lane[];
  /** Ids of tasks that are defined once and called by call activities. */
  readonly globalTasks: readonly string[];
  /** What the file holds besides, and that has no part in the meaning. */
  readonly notes: readonly string[];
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
