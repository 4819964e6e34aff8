import { closure } from '../../base/collections.ts';
import type { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { type Connection, type Diagram, type FlowNode, hasTrigger, nameOf, type Part } from './diagram.ts';

// The processes that run, with references resolved and a copy of each called process for each call.

export interface BpmnFile {
  readonly source: Source;
  readonly diagram: Diagram;
}

/** A process, or the inside of a sub-process or call activity. */
export interface Scope {
  readonly part: Part;
  readonly file: BpmnFile;
  readonly owner: Node | undefined;
  readonly depth: number;
  readonly nodes: Node[];
}

export interface Node {
  readonly part: FlowNode;
  readonly scope: Scope;
  /** Where it stands in the file that is checked: for a node of another file, where that is called. */
  readonly offset: number;
  readonly incoming: Flow[];
  readonly outgoing: Flow[];
  readonly boundaries: Node[];
  readonly sends: Channel[];
  readonly receives: Channel[];
  inner?: Scope;
  /** The activity of a boundary event. */
  host?: Node;
  /** The activity that a compensation boundary event starts. */
  handler?: Node;
}

/** A sequence flow, or the jump between two link events. */
export interface Flow {
  readonly part: Part;
  readonly condition: string | undefined;
  readonly source: Node;
  readonly target: Node;
}

/** A message flow. An end with no node is a pool, which may send or take a message at any time. */
export interface Channel {
  readonly part: Connection;
  readonly file: BpmnFile;
  readonly senders: Node[];
  readonly receivers: Node[];
}

export interface Tree {
  readonly file: BpmnFile;
  readonly roots: readonly Scope[];
  /** Each after the node that it lies in. */
  readonly nodes: readonly Node[];
  readonly channels: readonly Channel[];
  /** Call activities that would call themselves, each with the process that it was not given a copy of. */
  readonly recursive: ReadonlyMap<Node, Scope>;
  readonly notes: readonly string[];
}

export function isEventSubProcess(node: Node | undefined): boolean {
  return node?.part.kind === 'activity' && node.part.isEventSubProcess && node.inner !== undefined;
}

export function startsOf(scope: Scope | undefined): Node[] {
  return scope?.nodes.filter(({ part }) => part.kind === 'start') ?? [];
}

/** The start events of the scope's event sub-processes, but for those that only compensation starts. */
export function listenersOf(scope: Scope): Node[] {
  return scope.nodes
    .filter(isEventSubProcess)
    .flatMap(({ inner }) => startsOf(inner))
    .filter(({ part }) => !hasTrigger(part, 'compensate'));
}

/** Errors and cancellations interrupt whatever the file says. */
export function interrupts({ part }: Node): boolean {
  return ('interrupts' in part && part.interrupts) || hasTrigger(part, 'error') || hasTrigger(part, 'cancel');
}

export function isThrow({ part }: Node): boolean {
  return part.kind === 'throw' || part.kind === 'end';
}

/** Gateways, links, and events with no type that neither send nor receive. */
export function isRouting({ part, sends, receives }: Node): boolean {
  if (!('triggers' in part)) return part.kind !== 'activity';
  return (
    part.kind !== 'boundary' &&
    sends.length + receives.length === 0 &&
    part.triggers.every(({ kind }) => kind === 'link')
  );
}

export function isInternal({ senders, receivers }: Channel): boolean {
  return senders.length > 0 && receivers.length > 0;
}

export function rootOf({ scope }: Node): Scope {
  while (scope.owner) scope = scope.owner.scope;
  return scope;
}

export function described({ part }: Node | Scope): string {
  return quoted(nameOf(part));
}

export function refuse(node: Node, code: string, message: string, remedy: string): Error {
  return node.scope.file.source.errorAt(node.part.offset, code, message, remedy);
}

/** Where a token at this node can go next, within its scope. */
export function successors(node: Node): Node[] {
  return [...node.outgoing.map(({ target }) => target), ...node.boundaries];
}

/** The nodes and all that lies in them. */
export function withContent(nodes: readonly Node[]): Set<Node> {
  return closure(nodes, ({ inner }) => inner?.nodes ?? []);
}

/** A function that works out its value once for each key. */
export function cached<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
