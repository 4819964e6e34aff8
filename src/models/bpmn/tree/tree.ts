import { closure } from '../../../base/collections.ts';
import type { Source } from '../../../base/source.ts';
import { quoted } from '../../../base/words.ts';
import {
  type Connection,
  type Diagram,
  type FlowNode,
  hasTrigger,
  nameOf,
  type Part,
  type SequenceFlow,
  triggersOf,
} from '../diagram.ts';

// The processes that run, with references resolved and a copy of each called process for each call.

export interface BpmnFile {
  readonly source: Source;
  readonly diagram: Diagram;
}

/** A process, or the inside of a sub-process or call activity. */
export interface TreeScope {
  readonly part: Part;
  readonly file: BpmnFile;
  readonly owner: TreeNode | undefined;
  readonly depth: number;
  readonly nodes: TreeNode[];
  readonly instance?: Instance;
}

export interface TreeNode {
  readonly part: FlowNode;
  readonly scope: TreeScope;
  /** Where it stands in the file that is checked: for a node of another file, where that is called. */
  readonly offset: number;
  readonly incoming: TreeFlow[];
  readonly outgoing: TreeFlow[];
  readonly boundaries: TreeNode[];
  readonly sends: Channel[];
  readonly receives: Channel[];
  inner?: TreeScope;
  /** The activity of a boundary event. */
  host?: TreeNode;
  /** The activity that a compensation boundary event starts. */
  handler?: TreeNode;
  isHandler?: boolean;
  /** The node of the unfolded tree that it is a copy of. */
  readonly original?: TreeNode;
  /** The innermost instance that it is part of. */
  readonly instance?: Instance;
  /** It holds the instances, or the rounds, of an activity. The flows and boundary events are its; the messages are theirs. */
  readonly isFrame?: boolean;
  /** A non-interrupting event whose work cannot be copied, so that the outside may trigger it only twice. */
  readonly isCapped?: boolean;
  /** For an event that starts an instance: its first copy, which is thrown at and armed for all. */
  lead?: TreeNode;
  /** For the work of a non-interrupting event: the node's copy on the main path, if that passes it too. */
  sharedWith?: TreeNode;
}

/** Work that may overlap itself: the cases of a process, the work of a non-interrupting event, or the instances in a frame. */
export interface Group {
  readonly kind: 'case' | 'trigger' | 'activity';
  /** What is copied, in the unfolded tree. */
  readonly source: TreeNode | TreeScope;
  readonly parent: Instance | undefined;
  readonly instances: Instance[];
  readonly leads: Map<Part, TreeNode>;
  /** Whether it is known to overlap as much as it was made for. */
  readonly isCertain: boolean;
  readonly isSuppliedWithoutEnd: boolean;
}

/** One copy of a group's work. The last may be a summary instance, which stands for all further instances. */
export interface Instance {
  readonly group: Group;
  readonly rank: number;
  /** The summary that it is, or lies in. */
  summary: Instance | undefined;
}

/** A sequence flow, or the jump between two link events. */
export interface TreeFlow {
  readonly part: Part & Pick<SequenceFlow, 'test' | 'doubt'>;
  readonly condition: string | undefined;
  readonly source: TreeNode;
  readonly target: TreeNode;
}

/** A message flow. An end with no node is a pool, which may send or take a message at any time. */
export interface Channel {
  readonly part: Connection;
  readonly file: BpmnFile;
  readonly senders: TreeNode[];
  readonly receivers: TreeNode[];
  /** The id of its message, if the file names one. */
  readonly message?: string;
  /** No arrow shows it: its ends name the same message. */
  readonly isImplied?: boolean;
  /** The arrows from empty pools, in other files, that show this same message. */
  replaces?: readonly Channel[];
  readonly original?: Channel;
  /** One message to a pool with a multiplicity, which each of its cases gets. */
  readonly isForAll?: boolean;
  /** Messages may pile up in it without bound. */
  isFlooded?: boolean;
}

/** Why a call was not given a copy of its process. */
export type UnopenedCall =
  | { readonly kind: 'recursive'; readonly process: Part }
  | { readonly kind: 'ambiguous'; readonly files: number }
  | { readonly kind: 'missing'; readonly id: string };

/** Something that the files leave open, such as where a loose flow leads. It may add runs and drop them. */
export interface Gap {
  /** Of the tree as it was unfolded. It touches them, and all that follows. */
  readonly nodes: readonly TreeNode[];
  /** If given, runs differ only once one of these has occurred. */
  readonly differsAt?: readonly TreeNode[];
  readonly offset: number;
  readonly looseFlow?: string;
  readonly reason: string;
  readonly remedy: string;
}

export interface Tree {
  readonly file: BpmnFile;
  readonly roots: readonly TreeScope[];
  /** Each after the node that it lies in. */
  readonly nodes: readonly TreeNode[];
  readonly channels: readonly Channel[];
  readonly unopened: ReadonlyMap<TreeNode, UnopenedCall>;
  readonly gaps?: readonly Gap[];
  /** The names of the other files all of whose processes it holds. */
  readonly joinedFiles?: readonly string[];
  readonly groups: readonly Group[];
  readonly notes: readonly string[];
}

export function isEventSubProcess(node: TreeNode | undefined): boolean {
  return node?.part.kind === 'activity' && node.part.isEventSubProcess && node.inner !== undefined;
}

export function isCall({ part }: TreeNode): boolean {
  return part.kind === 'activity' && part.calls !== undefined;
}

export function startsOf(scope: TreeScope | undefined): TreeNode[] {
  return scope?.nodes.filter(({ part }) => part.kind === 'start') ?? [];
}

/** The start events of the scope's event sub-processes, but for those that only compensation starts. */
export function listenersOf(scope: TreeScope): TreeNode[] {
  return scope.nodes
    .filter(isEventSubProcess)
    .flatMap(({ inner }) => startsOf(inner))
    .filter(({ part }) => !hasTrigger(part, 'compensate'));
}

export function isInstantiating({ part, incoming, scope }: TreeNode): boolean {
  return 'instantiates' in part && part.instantiates && incoming.length === 0 && !scope.owner?.isFrame;
}

/** The nodes of a scope that no flow leads to, and that start all the same. */
export function startedWith(scope: TreeScope): TreeNode[] {
  if (scope.owner?.isFrame) return [];
  const hasStart = scope.nodes.some(({ part }) => part.kind === 'start');
  return scope.nodes.filter((node) => {
    const { part } = node;
    if (node.incoming.length > 0 || node.isHandler || (!scope.owner && isInstantiating(node))) return false;
    if (part.kind === 'activity') return !part.isForCompensation && !part.isEventSubProcess;
    return (
      !hasStart &&
      part.kind !== 'boundary' &&
      part.kind !== 'end' &&
      !(part.kind === 'catch' && hasTrigger(part, 'link'))
    );
  });
}

export interface Cardinality {
  readonly least: number;
  readonly most: number;
}

interface Rounds extends Cardinality {
  readonly isSequential: boolean;
  /** It has instances, or a maximum. */
  readonly isCounted: boolean;
  /** A condition may end it as an instance completes. */
  readonly endsEarly: boolean;
}

const ONCE: Rounds = { least: 1, most: 1, isSequential: true, isCounted: false, endsEarly: false };

/** How often an activity runs for one token. A collection may be empty; a bare marker means one or more. */
export function roundsOf({ part }: TreeNode): Rounds {
  const loop = part.kind === 'activity' ? part.loop : undefined;
  if (!loop) return ONCE;
  if (loop.kind === 'standard') {
    const least = +!loop.testsBefore;
    return { ...ONCE, least, most: Math.max(least, loop.maximum ?? Infinity), isCounted: loop.maximum !== undefined };
  }
  const { cardinality, collection, maximum = Infinity } = loop;
  return {
    least: Math.min(maximum, cardinality ?? +(collection === undefined)),
    most: Math.min(maximum, cardinality ?? Infinity),
    isSequential: loop.isSequential ?? false,
    isCounted: true,
    endsEarly: loop.completionCondition !== undefined,
  };
}

/** How many cases of a process take part. A pool that is drawn has one at least. */
export function multiplicityOf({ part, file }: TreeScope): Cardinality {
  const stated = file.diagram.pools.find(({ process, multiplicity }) => multiplicity && process === part.id);
  const { minimum = 1, maximum = 1 } = stated?.multiplicity ?? {};
  return { least: Math.max(1, minimum), most: Math.max(1, minimum, maximum) };
}

export function addFlow(
  part: TreeFlow['part'],
  condition: string | undefined,
  source: TreeNode,
  target: TreeNode,
): void {
  const flow = { part, condition, source, target };
  source.outgoing.push(flow);
  target.incoming.push(flow);
}

/** The signals that an event throws, or an instance as it completes. */
export function signalsThrownBy(node: TreeNode): string[] {
  const { part } = node;
  if (part.kind === 'activity') return part.announces && !node.isFrame ? [part.announces.key] : [];
  return isThrow(node) ? triggersOf(part, 'signal').map(({ key }) => key) : [];
}

export function needsAllTriggers({ part }: TreeNode): boolean {
  return 'needsAllTriggers' in part && part.needsAllTriggers && part.triggers.length > 1;
}

/** Errors and cancellations interrupt whatever the file says. */
export function interrupts({ part }: TreeNode): boolean {
  return ('interrupts' in part && part.interrupts) || hasTrigger(part, 'error') || hasTrigger(part, 'cancel');
}

export function isThrow({ part }: TreeNode): boolean {
  return part.kind === 'throw' || part.kind === 'end';
}

/** Gateways, links, and events with no type that neither send nor receive. */
export function isRouting({ part, sends, receives }: TreeNode): boolean {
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

export function rootOf({ scope }: TreeNode): TreeScope {
  while (scope.owner) scope = scope.owner.scope;
  return scope;
}

export function described({ part }: TreeNode | TreeScope): string {
  return quoted(nameOf(part));
}

export function refuse(node: TreeNode, code: string, message: string, remedy: string): Error {
  return node.scope.file.source.errorAt(node.part.offset, code, message, remedy);
}

/** Where a token at this node can go next, within its scope. */
export function successors(node: TreeNode): TreeNode[] {
  return [...node.outgoing.map(({ target }) => target), ...node.boundaries];
}

/** The nodes and all that lies in them. */
export function withContent(nodes: readonly TreeNode[]): Set<TreeNode> {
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

/** The tokens that an activity needs, or puts on each flow out. Engines ignore both. */
export function quantityOf({ part, scope }: TreeNode, which: 'startQuantity' | 'completionQuantity'): number {
  return part.kind === 'activity' && scope.file.diagram.engine === 'none' ? (part[which] ?? 1) : 1;
}
