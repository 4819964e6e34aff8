import { Budget } from '../../../base/budget.ts';
import { closure, groupBy } from '../../../base/collections.ts';
import { MAX_NESTING } from '../../../base/source.ts';
import { firstFew, grouped, listed, quoted } from '../../../base/words.ts';
import { type Event, type FlowNode, hasTrigger, nameOf, type Part, triggersOf } from '../diagram.ts';
import { looseFlows, rivalVersions, tiedUp } from './gaps.ts';
import { withPairedMessages } from './pairing.ts';
import {
  type BpmnFile,
  cached,
  type Channel,
  described,
  isThrow,
  addFlow,
  type TreeNode,
  refuse,
  type TreeScope,
  type Tree,
  type UnopenedCall,
} from './tree.ts';
import { containerOf, validate, type ValidFile } from '../validate.ts';

/** The other files that define a process with this id, as seen from a file. */
export type FindProcess = (id: string, from: BpmnFile) => readonly BpmnFile[];

const MAX_NODES = 200_000;
const MAX_CALL_DEPTH = 100;
const FILES_NAMED = 10;

/** The processes of `peers` run beside the file's own. */
export function unfold(
  file: BpmnFile,
  findProcess: FindProcess,
  budget = new Budget(),
  peers: readonly BpmnFile[] = [],
): Tree {
  return new Unfolding(file, findProcess, budget).run(peers);
}

function indexOf(file: BpmnFile): FileIndex {
  const { diagram } = file;
  const valid = validate(file);
  const { flows, ends } = tiedUp(file, valid);
  return {
    valid,
    ends,
    nodesIn: groupBy([...diagram.nodes, ...ends.values()], (node) => containerOf(node, valid.nodes)),
    flowsFrom: groupBy(flows, ({ source }) => source),
    associates: groupBy(
      diagram.associations.flatMap(({ source, target }) => [
        [source, target],
        [target, source],
      ]),
      ([from]) => from,
    ),
  };
}

interface FileIndex {
  readonly valid: ValidFile;
  /** By loose flow, the end event that it was given. */
  readonly ends: ReadonlyMap<string, Event>;
  readonly nodesIn: ReadonlyMap<string, FlowNode[]>;
  readonly flowsFrom: ReadonlyMap<string, BpmnFile['diagram']['flows']>;
  readonly associates: ReadonlyMap<string, string[][]>;
}

class Unfolding {
  readonly #main: BpmnFile;
  readonly #opened = new Set<Part>();
  readonly #findProcess: FindProcess;
  readonly #index = cached(indexOf);
  readonly #nodes: TreeNode[] = [];
  readonly #budget: Budget;
  readonly #unopened = new Map<TreeNode, UnopenedCall>();
  readonly #notes = new Set<string>();

  constructor(main: BpmnFile, findProcess: FindProcess, budget: Budget) {
    this.#main = main;
    this.#budget = budget;
    this.#findProcess = findProcess;
  }

  run(peers: readonly BpmnFile[]): Tree {
    const file = this.#main;
    const roots = this.#start(file);
    if (roots.length === 0) {
      const message = 'The file holds no process with a task, event or gateway in it.';
      throw file.source.errorAt(
        0,
        'bpmn/no-process',
        message,
        'Draw the process, or check that this is the right file.',
      );
    }
    for (const peer of peers) roots.push(...this.#start(peer));
    const files = [...groupBy(this.#nodes, ({ scope }) => scope.file)];
    const arrows = files.flatMap(([own, nodes]) => this.#channels(own, nodes));
    const channels = withPairedMessages(this.#nodes, arrows);
    const gaps = files.flatMap(([own, nodes]) => {
      const { valid, ends } = this.#index(own);
      return looseFlows(own, valid, ends, nodes, own === file);
    });
    if (peers.length > 0) {
      gaps.push(...rivalVersions(this.#nodes));
      const names = firstFew(
        peers.map(({ source }) => source.name),
        FILES_NAMED,
      );
      this.#notes.add(`It is checked together with ${listed(names)}, as messages or signals join them.`);
    }
    const joinedFiles = files.flatMap(([own]) => (own !== file && this.#holdsWhole(own) ? [own.source.name] : []));
    const notes = [...this.#notes];
    return {
      file,
      roots,
      nodes: this.#nodes,
      channels,
      unopened: this.#unopened,
      gaps,
      joinedFiles,
      groups: [],
      notes,
    };
  }

  /** Opens the processes of a file that no call has opened yet, and all that lies in them. */
  #start(file: BpmnFile): TreeScope[] {
    const first = this.#nodes.length;
    const processes = this.#rootProcesses(file).filter((process) => !this.#opened.has(process));
    const roots = processes.map((process) => this.#open(process, file, undefined));
    // The list grows as sub-processes open.
    for (let at = first; at < this.#nodes.length; at++) this.#nodes[at].inner = this.#openInside(this.#nodes[at]);
    return roots;
  }

  #holdsWhole(file: BpmnFile): boolean {
    const { nodesIn } = this.#index(file);
    return file.diagram.processes.every((process) => this.#opened.has(process) || !nodesIn.has(process.id));
  }

  /** A process that another one calls runs only when called. Of those that only call each other, the first runs. */
  #rootProcesses(file: BpmnFile): Part[] {
    const { nodesIn } = this.#index(file);
    const processes = file.diagram.processes.filter(({ id }) => nodesIn.has(id));
    const below = (id: string): string[] =>
      (nodesIn.get(id) ?? []).flatMap((node) => (node.kind === 'activity' ? [node.calls ?? node.id] : []));
    const called = new Set(file.diagram.nodes.map((node) => node.kind === 'activity' && node.calls));
    const roots = new Set(processes.map(({ id }) => id).filter((id) => !called.has(id)));
    let covered = closure(roots, below);
    for (const { id } of processes) if (!covered.has(id)) covered = closure(roots.add(id), below);
    return processes.filter(({ id }) => roots.has(id));
  }

  #openInside(node: TreeNode): TreeScope | undefined {
    const { part, scope } = node;
    if (part.kind !== 'activity') return undefined;
    if (part.calls === undefined) {
      return this.#index(scope.file).nodesIn.has(part.id) ? this.#open(part, scope.file, node) : undefined;
    }
    const id = part.calls;
    const processIn = ({ diagram }: BpmnFile): Part | undefined => diagram.processes.find((own) => own.id === id);
    const files = processIn(scope.file) ? [scope.file] : id ? this.#findProcess(id, scope.file) : [];
    // Signavio writes a global task in place of a process of another file, so that process wins if it is found.
    if (files.length === 0 && scope.file.diagram.globalTasks.includes(id)) return undefined;
    if (files.length === 0) return void this.#unopened.set(node, { kind: 'missing', id });
    if (files.length > 1) return void this.#unopened.set(node, { kind: 'ambiguous', files: files.length });
    const [file] = files;
    const process = processIn(file)!;
    if (!this.#index(file).nodesIn.has(id)) return void this.#unopened.set(node, { kind: 'missing', id });
    const callers: TreeScope[] = [];
    for (let around: TreeScope | undefined = scope; around; around = around.owner?.scope) {
      if (around.file.diagram.processes.includes(around.part)) callers.push(around);
      if (around.part !== process) continue;
      const cycle = [...callers.toReversed(), around].map((own) => `${described(own)} in ${own.file.source.name}`);
      if (callers.length > 1) this.#notes.add(`The calls form a cycle: ${firstFew(cycle, FILES_NAMED).join(' → ')}.`);
      return void this.#unopened.set(node, { kind: 'recursive', process });
    }
    if (callers.length > MAX_CALL_DEPTH) {
      const message = `Calls nest more than ${MAX_CALL_DEPTH} deep here, counted from ${this.#main.source.name}.`;
      throw refuse(node, 'bpmn/too-large', message, 'Check the called processes one at a time.');
    }
    if (file !== scope.file)
      this.#notes.add(`${described(node)} calls ${quoted(nameOf(process))} in ${file.source.name}.`);
    return this.#open(process, file, node);
  }

  #open(part: Part, file: BpmnFile, owner: TreeNode | undefined): TreeScope {
    const scope: TreeScope = { part, file, owner, depth: owner ? owner.scope.depth + 1 : 0, nodes: [] };
    this.#budget.tick();
    this.#opened.add(part);
    const parts = this.#index(file).nodesIn.get(part.id) ?? [];
    if (scope.depth > MAX_NESTING || this.#nodes.length + parts.length > MAX_NODES) {
      const message = `With its calls written out, the model has more than ${grouped(MAX_NODES)} elements or ${grouped(MAX_NESTING)} levels.`;
      throw file.source.errorAt(part.offset, 'bpmn/too-large', message, 'Check the called processes one at a time.');
    }
    for (const own of parts) {
      const offset = file === this.#main ? own.offset : (owner?.offset ?? this.#main.diagram.processes[0].offset);
      const node = { part: own, scope, offset, incoming: [], outgoing: [], boundaries: [], sends: [], receives: [] };
      scope.nodes.push(node);
      this.#nodes.push(node);
    }
    this.#connect(scope);
    this.#link(scope);
    return scope;
  }

  #connect(scope: TreeScope): void {
    const { flowsFrom, associates } = this.#index(scope.file);
    const byId = new Map(scope.nodes.map((node) => [node.part.id, node]));
    for (const node of scope.nodes) {
      const { part } = node;
      for (const flow of flowsFrom.get(part.id) ?? []) addFlow(flow, flow.condition, node, byId.get(flow.target)!);
      if (part.kind !== 'boundary') continue;
      node.host = byId.get(part.attachedTo ?? '');
      node.host?.boundaries.push(node);
      if (!hasTrigger(part, 'compensate')) continue;
      const associated = new Set((associates.get(part.id) ?? []).flatMap(([, id]) => byId.get(id) ?? []));
      const activities = [...associated].filter((other) => other.part.kind === 'activity' && other !== node.host);
      const marked = activities.filter((other) => other.part.kind === 'activity' && other.part.isForCompensation);
      const [handler, rival] = marked.length > 0 ? marked : activities;
      if (!handler) continue;
      if (rival || node.host?.boundaries.some((other) => other.handler)) {
        const message = `${described(node.host ?? node)} has more than one compensation handler.`;
        throw refuse(node, 'bpmn/misplaced-event', message, 'Put the handlers together in one sub-process.');
      }
      node.handler = handler;
      handler.isHandler = true;
    }
  }

  #link(scope: TreeScope): void {
    const links = scope.nodes.filter(({ part }) => hasTrigger(part, 'link'));
    const keyOf = ({ part }: TreeNode): string => triggersOf(part, 'link')[0].key;
    const catches = groupBy(
      links.filter(({ part }) => part.kind === 'catch'),
      keyOf,
    );
    const throws = links.filter(isThrow);
    const thrown = new Set(throws.map(keyOf));
    const spare = [...catches].flatMap(([key, nodes]) => (thrown.has(key) ? [] : nodes));
    const isOnlyPair = spare.length === 1 && [...thrown].filter((key) => !catches.has(key)).length === 1;
    for (const node of throws) {
      const targets = catches.get(keyOf(node)) ?? (isOnlyPair ? spare : []);
      if (targets === spare)
        this.#notes.add(`The link ${described(node)} is taken to lead to ${described(spare[0])}, the only one left.`);
      if (targets.length === 1) addFlow(node.part, undefined, node, targets[0]);
      else {
        const count =
          targets.length === 0 ? 'no catching link event has' : `${targets.length} catching link events have`;
        const message = `The link event ${described(node)} jumps to ${quoted(keyOf(node))}, but ${count} that name here.`;
        throw refuse(node, 'bpmn/broken-link', message, 'Give that name to one catching link event at the same level.');
      }
    }
  }

  #channels(file: BpmnFile, nodes: readonly TreeNode[]): Channel[] {
    const copies = groupBy(nodes, ({ part }) => part.id);
    const { nodes: byId, messageEnds } = this.#index(file).valid;
    return file.diagram.messageFlows.flatMap((drawn) => {
      // An empty id would be taken for that of an empty pool's process.
      const part = { ...drawn, source: drawn.source || drawn.id, target: drawn.target || drawn.id };
      const channel = {
        part,
        file,
        message: part.message?.id,
        senders: copies.get(part.source) ?? [],
        receivers: copies.get(part.target) ?? [],
      };
      for (const sender of channel.senders) sender.sends.push(channel);
      for (const receiver of channel.receivers) receiver.receives.push(channel);
      const joinsPools = [part.source, part.target].every((end) => messageEnds.has(end) && !byId.has(end));
      if (joinsPools || channel.senders.length + channel.receivers.length > 0) return [channel];
      this.#notes.add(`The message flow ${quoted(nameOf(part))} touches no step of the case, and has no effect.`);
      return [];
    });
  }
}
