import type { Budget } from '../../../base/budget.ts';
import { closure, groupBy } from '../../../base/collections.ts';
import { isFork, isJoin } from './concurrency.ts';
import { hasTrigger } from '../diagram.ts';
import { Repetition, sum } from './repetition.ts';
import {
  cached,
  type Channel,
  type Group,
  type Instance,
  interrupts,
  isEventSubProcess,
  isInternal,
  isRouting,
  addFlow,
  multiplicityOf,
  type TreeNode,
  quantityOf,
  rootOf,
  roundsOf,
  type TreeScope,
  successors,
  type Tree,
  withContent,
} from './tree.ts';
import { isTriggeredWithoutEnd, Triggers } from './triggers.ts';

/** Up to this many instances have a copy each, if the states of the copies, multiplied, stay below this estimate. */
const FEW = { instances: 3, states: 30_000 };
/** Where there can be more, each group has two copies if all such work together has so few states. Else it has one. */
const MAX_PAIRED_STATES = 16;
/** A buffer that may get more messages than this is given a bound. */
const FEW_MESSAGES = 8;

/** What has been shown never to need a summary, or a bound: nodes, scopes and channels of the tree as it was unfolded. */
type Spared = ReadonlySet<object>;

/** Gives work that can overlap itself a copy for each instance. */
export class Instances {
  readonly #tree: Tree;
  readonly #budget: Budget;
  readonly #triggers: Triggers;
  readonly #counts: Repetition;
  readonly #work = cached((boundary: TreeNode) => this.#workOf(boundary));
  #spared: Spared = new Set();
  #nodes: TreeNode[] = [];
  #groups: Group[] = [];
  #copiesOf = cached<TreeNode, TreeNode[]>(() => []);
  /** Nodes whose inside is yet to be copied, each with the node that it is a copy of. */
  #unopened: [TreeNode, TreeNode][] = [];
  #exactCopies = 1;
  #summarisedStates = 1;

  constructor(tree: Tree, budget: Budget) {
    this.#tree = tree;
    this.#budget = budget;
    this.#triggers = new Triggers(tree);
    this.#counts = new Repetition(this.#triggers);
  }

  tree(spared: Spared): Tree {
    const lean = this.#build(spared, 1);
    const isLight =
      this.#summarisedStates > 1 && this.#summarisedStates * spreadOf(this.#tree.nodes) <= MAX_PAIRED_STATES;
    return isLight ? this.#build(spared, 2) : lean;
  }

  #build(spared: Spared, exactCopies: number): Tree {
    [this.#exactCopies, this.#summarisedStates] = [exactCopies, 1];
    const tree = this.#tree;
    [this.#spared, this.#nodes, this.#groups, this.#unopened] = [spared, [], [], []];
    this.#copiesOf = cached<TreeNode, TreeNode[]>(() => []);
    const roots = tree.roots.flatMap((root) => this.#cases(root));
    for (const [copy, node] of this.#unopened) copy.inner = this.#inside(copy, node);
    const channels = tree.channels.map((channel) => this.#channel(channel));
    return { ...tree, roots, nodes: this.#nodes, channels, groups: this.#groups };
  }

  #cases(root: TreeScope): TreeScope[] {
    const most = this.#counts.cases(root);
    if (most === 1) return [this.#scope(root, undefined, undefined)];
    const group = this.#group('case', root, root.nodes, most, undefined, multiplicityOf(root).most > 1);
    return group.instances.map((instance) => {
      const scope = this.#scope(root, undefined, instance);
      for (const node of scope.nodes) if (node.part.kind === 'start') this.#enlist(node, instance);
      return scope;
    });
  }

  #scope(original: TreeScope, owner: TreeNode | undefined, instance: Instance | undefined): TreeScope {
    const scope = { ...original, owner, depth: owner ? owner.scope.depth + 1 : 0, nodes: [], instance };
    this.#copyAll(original.nodes, scope, instance);
    return scope;
  }

  /** Copies nodes that flows connect. `heads` lead to them, if they are the work of an instance. */
  #copyAll(
    nodes: readonly TreeNode[],
    scope: TreeScope,
    instance: Instance | undefined,
    heads?: readonly TreeNode[],
  ): Map<TreeNode, TreeNode> {
    const overlaps = (node: TreeNode): boolean => !heads?.includes(node) && this.#overlaps(node);
    const next = (node: TreeNode): TreeNode[] => onward(node).filter((other) => !overlaps(other));
    const aside = closure(nodes.filter(overlaps), onward);
    const own = aside.size === 0 ? new Set(nodes) : closure(heads ?? nodes.filter((node) => !aside.has(node)), next);
    const copies = new Map([...own].map((node) => [node, this.#copy(node, scope, instance)]));
    for (const [node, copy] of copies) {
      for (const { part, condition, target } of node.outgoing) addFlow(part, condition, copy, copies.get(target)!);
      copy.handler = node.handler && copies.get(node.handler);
      for (const boundary of node.boundaries) if (!overlaps(boundary)) attach(copies.get(boundary)!, copy);
    }
    for (const events of this.#sharingWork([...own].flatMap(({ boundaries }) => boundaries.filter(overlaps))))
      this.#triggered(events, copies, scope, instance);
    for (const node of nodes.filter((other) => isEventSubProcess(other) && overlaps(other))) {
      const group = this.#group('trigger', node, [node], this.#counts.perRun(node), instance, this.#isEndless(node));
      for (const member of group.instances) this.#copyAll([node], scope, member, [node]);
    }
    return copies;
  }

  /** Events that lead to the same work take turns at the same copies of it. */
  #sharingWork(events: readonly TreeNode[]): TreeNode[][] {
    const uses = events.flatMap((event) => this.#work(event)!.map((node) => ({ node, event })));
    const usesOf = groupBy(
      uses.filter(({ node }) => !isRouting(node)),
      ({ node }) => node,
    );
    const sharing = (event: TreeNode): TreeNode[] =>
      this.#work(event)!.flatMap((node) => usesOf.get(node)?.map((use) => use.event) ?? []);
    const left = new Set(events);
    return events.flatMap((event) => {
      if (!left.has(event)) return [];
      const together = [...closure([event], sharing)];
      for (const other of together) left.delete(other);
      return [together];
    });
  }

  /** Copies boundary events with their work, once for each instance. `beside` has the copies of their activities. */
  #triggered(
    events: readonly TreeNode[],
    beside: ReadonlyMap<TreeNode, TreeNode>,
    scope: TreeScope,
    parent?: Instance,
  ): void {
    const work = [...new Set(events.flatMap((event) => this.#work(event)!))];
    const most = sum(events.map((event) => this.#overlap(event)));
    const isEndless = events.some((event) => this.#isEndless(event));
    for (const instance of this.#group('trigger', events[0], work, most, parent, isEndless).instances) {
      const copies = this.#copyAll(work, scope, instance, events);
      for (const [node, copy] of copies) copy.sharedWith = beside.get(node);
      for (const event of events) attach(this.#enlist(copies.get(event)!, instance), beside.get(event.host!)!);
    }
  }

  /** The events that start the instances of a group share one trigger. */
  #enlist(event: TreeNode, { group, rank }: Instance): TreeNode {
    if (rank === 0) group.leads.set(event.part, event);
    event.lead = group.leads.get(event.part);
    return event;
  }

  #copy(node: TreeNode, scope: TreeScope, instance: Instance | undefined, isFrame = needsFrame(node)): TreeNode {
    if (this.#nodes.length % 256 === 0) this.#budget.tick();
    const { part, offset, original = node } = node;
    const isCapped = !!node.host && isTriggeredWithoutEnd(this.#triggers, node) && !this.#overlaps(node);
    const copy: TreeNode = {
      part: isFrame ? { ...part, tag: 'frame' } : part,
      scope,
      offset,
      incoming: [],
      outgoing: [],
      boundaries: [],
      sends: [],
      receives: [],
      original,
      instance,
      isFrame,
      isHandler: node.isHandler && !scope.owner?.isFrame,
      isCapped,
    };
    scope.nodes.push(copy);
    this.#nodes.push(copy);
    if (!isFrame) this.#copiesOf(node).push(copy);
    if (isFrame || node.inner) this.#unopened.push([copy, node]);
    return copy;
  }

  #inside(copy: TreeNode, node: TreeNode): TreeScope {
    const { instance } = copy;
    if (!copy.isFrame) {
      const inner = this.#scope(node.inner!, copy, instance);
      if (instance?.group.source === node && instance.group.kind === 'trigger')
        for (const start of inner.nodes) if (start.part.kind === 'start') this.#enlist(start, instance);
      return inner;
    }
    const frame = {
      part: copy.part,
      file: node.scope.file,
      owner: copy,
      depth: copy.scope.depth + 1,
      nodes: [],
      instance,
    };
    const { most, isSequential } = roundsOf(node);
    // Instances that are one step each cannot be told from a sequence.
    const overlap = !isSequential && (node.inner || (node.sends.length > 0 && node.receives.length > 0)) ? most : 1;
    const group = this.#group('activity', node, [node], overlap, instance, true);
    for (const member of group.instances) this.#copy(node, frame, member, false);
    return frame;
  }

  /** `isCertain` tells that `most` is no mere estimate. */
  #group(
    kind: Group['kind'],
    source: TreeNode | TreeScope,
    nodes: readonly TreeNode[],
    most: number,
    parent: Instance | undefined,
    isCertain: boolean,
  ): Group {
    const content = [...withContent(nodes)];
    const states = content.length * spreadOf(content) ** 2;
    let depth = 0;
    for (let around = parent; around; around = around.group.parent) depth += +(around.group.instances.length > 1);
    const isFew = most <= 1 || (most <= FEW.instances - Math.min(depth, 2) && states ** most <= FEW.states);
    // Whatever lies in a summary stands for any number already.
    const exact = parent?.summary ? 1 : isFew ? Math.max(most, 1) : this.#exactCopies;
    const hasSummary = !parent?.summary && !isFew && !this.#spared.has(source);
    if (!parent?.summary && !isFew) this.#summarisedStates *= content.length + 1;
    const isSuppliedWithoutEnd = nodes.some(
      (node) => sum([node, ...(node.inner?.nodes ?? [])].map((own) => this.#thrownAtStart(own, kind))) > FEW_MESSAGES,
    );
    const group: Group = { kind, source, parent, isCertain, isSuppliedWithoutEnd, instances: [], leads: new Map() };
    for (let rank = 0; rank < exact + +hasSummary; rank++) {
      const instance: Instance = { group, rank, summary: parent?.summary };
      if (rank === exact) instance.summary = instance;
      group.instances.push(instance);
    }
    this.#groups.push(group);
    return group;
  }

  #thrownAtStart(node: TreeNode, kind: Group['kind']): number {
    const isStart = kind !== 'activity' && (node.part.kind === 'start' || node.host !== undefined);
    return isStart ? sum(this.#triggers.throwersAt(node).map(this.#counts.occurrences)) : 0;
  }

  /** Whether it is a non-interrupting boundary event or an event sub-process whose work may start again while it runs. */
  #overlaps(node: TreeNode): boolean {
    if (isEventSubProcess(node))
      return this.#triggers.listenersOf(node.scope).some(startsBeside(node)) && this.#counts.perRun(node) > 1;
    if (!node.host || interrupts(node) || hasTrigger(node.part, 'compensate')) return false;
    return this.#overlap(node) > 1 && this.#work(node) !== undefined;
  }

  #overlap(boundary: TreeNode): number {
    return this.#counts.recurs(boundary.host!) ? Infinity : this.#counts.triggerings(boundary);
  }

  #isEndless(node: TreeNode): boolean {
    return (node.inner?.nodes ?? [node]).some((event) => isTriggeredWithoutEnd(this.#triggers, event));
  }

  /** All that follows the event, unless its tokens may meet others at a join or a start quantity, or come back to its activity. */
  #workOf(boundary: TreeNode): TreeNode[] | undefined {
    this.#budget.tick();
    const work = closure([boundary], onward);
    const entered = [...work].filter(({ incoming }) => incoming.some(({ source }) => !work.has(source)));
    const meetsOthers = [...closure(entered, successors)].some(
      (node) => isJoin(node) || (node.outgoing.length === 0 && node.part.kind !== 'end'),
    );
    const gathers = [...work].some((node) => quantityOf(node, 'startQuantity') > 1);
    return meetsOthers || gathers || work.has(boundary.host!) ? undefined : [...work];
  }

  #channel(original: Channel): Channel {
    const counts = this.#counts;
    const count = isInternal(original) ? sum(original.senders.map(counts.occurrences)) : 0;
    const channel: Channel = {
      ...original,
      original,
      senders: original.senders.flatMap(this.#copiesOf),
      receivers: original.receivers.flatMap(this.#copiesOf),
      isForAll:
        count === 1 &&
        original.receivers.every(
          (node) => multiplicityOf(rootOf(node)).most > 1 && counts.occurrences(node) === counts.cases(rootOf(node)),
        ),
    };
    const isFromSummary = isInternal(channel) && channel.senders.some(({ instance }) => instance?.summary);
    channel.isFlooded = (isFromSummary || count > FEW_MESSAGES) && !this.#spared.has(original);
    for (const sender of channel.senders) sender.sends.push(channel);
    for (const receiver of channel.receivers) receiver.receives.push(channel);
    return channel;
  }
}

/** How many times the forks among the nodes multiply their tokens, at most. */
function spreadOf(nodes: readonly TreeNode[]): number {
  return nodes.filter(isFork).reduce((product, { outgoing }) => product * outgoing.length, 1);
}

function attach(boundary: TreeNode, host: TreeNode): void {
  boundary.host = host;
  host.boundaries.push(boundary);
}

function onward(node: TreeNode): TreeNode[] {
  return node.handler ? [...successors(node), node.handler] : successors(node);
}

function startsBeside(subProcess: TreeNode): (start: TreeNode) => boolean {
  return (start) => start.scope.owner === subProcess && !interrupts(start);
}

/** A loop with no maximum needs no frame. A cancellation and an event sub-process have no meaning in one. */
function needsFrame(node: TreeNode): boolean {
  const { part, boundaries } = node;
  if (part.kind !== 'activity' || !part.loop || isEventSubProcess(node)) return false;
  const isCounted = part.loop.kind === 'multi-instance' || part.loop.maximum !== undefined;
  return isCounted && !boundaries.some((boundary) => hasTrigger(boundary.part, 'cancel'));
}
