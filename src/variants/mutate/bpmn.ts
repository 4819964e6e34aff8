import { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { Job } from '../../analyses/job.ts';
import {
  type Connection,
  type Diagram,
  type FlowNode,
  type Lane,
  nameOf,
  type Part,
} from '../../models/bpmn/diagram.ts';
import { type BpmnModel, readBpmnWithData } from '../../models/bpmn/read.ts';
import { containerOf } from '../../models/bpmn/validate.ts';
import { CONDITION_OPERATORS, dataMutations, MAPPING_OPERATORS } from './data.ts';
import { nearest, NEAREST_NOTE } from './nearest.ts';
import { netComparer } from '../compare-nets.ts';
import type { TextEdit } from '../../base/text-edit.ts';
import { type Examiner, MAX_ALTERNATIVES, type Mutator, NOTHING, type Mutation } from './mutation.ts';
import { BpmnWriter, type Ends } from '../../models/bpmn/edits.ts';

const operators = [
  'drop-flow',
  'add-flow',
  'redirect-flow',
  'change-gateway',
  'swap-tasks',
  'skip-task',
  'move-task',
  ...CONDITION_OPERATORS,
  ...MAPPING_OPERATORS,
];
const GATEWAYS = ['exclusive', 'parallel', 'inclusive'];

export const bpmnMutator: Mutator<BpmnModel> = { operators, mutations, examiner, statesProperty: false };

/** A mutant is read in brief, which leaves to its checks the searches that only they may need. */
function examiner(original: Job<BpmnModel>): Examiner<BpmnModel> {
  const { request } = original;
  const budget = (): Budget => new Budget({ ...request, maxStates: undefined, isBrief: true }, request.onProgress);
  return { ...netComparer(original), read: (source) => readBpmnWithData(source, request, budget()) };
}

function* mutations({ source, model, notes }: Job<BpmnModel>): Generator<Mutation> {
  const { diagram } = model;
  const editor = new DiagramEditor(diagram, new BpmnWriter(source, diagram));
  if (diagram.nodes.length > MAX_ALTERNATIVES) notes.push(NEAREST_NOTE);
  for (const flow of diagram.flows) yield* editor.flowMutations(flow, false);
  for (const flow of diagram.messageFlows) yield* editor.flowMutations(flow, true);
  for (const node of diagram.nodes) yield* editor.nodeMutations(node);
  yield* dataMutations(source, model);
}

class DiagramEditor {
  readonly #diagram: Diagram;
  readonly #writer: BpmnWriter;
  readonly #nodes: ReadonlyMap<string, FlowNode>;
  readonly #parts: ReadonlyMap<string, Part>;
  readonly #outgoing: Map<string, Connection[]>;
  readonly #incoming: Map<string, Connection[]>;
  readonly #innermostLanes: readonly Lane[];
  /** By node. */
  readonly #homes: ReadonlyMap<string, Lane>;
  /** Ids of the nodes that something other than a sequence flow is tied to. */
  readonly #tied: ReadonlySet<string | undefined>;

  constructor(diagram: Diagram, writer: BpmnWriter) {
    const { nodes, flows, pools, lanes, messageFlows, associations } = diagram;
    this.#diagram = diagram;
    this.#writer = writer;
    this.#nodes = new Map(nodes.map((node) => [node.id, node]));
    this.#parts = new Map([...pools, ...lanes, ...nodes].map((part) => [part.id, part]));
    this.#outgoing = groupBy(flows, ({ source }) => source);
    this.#incoming = groupBy(flows, ({ target }) => target);
    this.#innermostLanes = lanes.filter((lane) => !lanes.some(({ container }) => container === lane.id));
    this.#homes = new Map(
      this.#innermostLanes.toReversed().flatMap((lane) => lane.members.map(({ id }) => [id, lane])),
    );
    this.#tied = new Set([
      ...[...messageFlows, ...associations].flatMap(({ source, target }) => [source, target]),
      ...nodes.flatMap((node) => [node.container, node.kind === 'boundary' ? node.attachedTo : undefined]),
    ]);
  }

  *flowMutations(flow: Connection, isMessage: boolean): Generator<Mutation> {
    const { source, target } = flow;
    const mutation = (operator: string, replacement: string, edits: TextEdit[], ...others: string[]): Mutation => ({
      ...this.#mutation(flow, operator, [this.#told(flow), replacement], edits, ...others),
      site: this.#nameOf(source),
      siteId: source,
    });
    yield mutation('drop-flow', NOTHING, this.#writer.remove(flow));
    const end = this.#nodes.get(target);
    const canTake = (node: FlowNode): boolean =>
      node !== end && node.id !== source && (isMessage ? node.kind === 'activity' : !this.#isJoined(source, node.id));
    for (const { id } of end ? this.#targetsNear(end, canTake) : []) {
      const ends = { source, target: id };
      yield mutation('redirect-flow', this.#told(ends), this.#writer.reconnect(flow, ends), id);
    }
  }

  *nodeMutations(node: FlowNode): Generator<Mutation> {
    const { id, kind, offset } = node;
    const name = nameOf(node);
    if (kind !== 'end' && isInFlow(node)) {
      for (const { id: target } of this.#targetsNear(
        node,
        (other) => other !== node && !this.#isJoined(id, other.id),
      )) {
        const texts = [NOTHING, this.#told({ source: id, target })];
        yield this.#mutation(node, 'add-flow', texts, this.#writer.connect(node, target), target);
      }
    }
    if (node.tag.endsWith('Gateway')) {
      for (const other of GATEWAYS.filter((own) => `${own}Gateway` !== node.tag)) {
        const edits = this.#writer.xml.rename(offset, `${other}Gateway`);
        if (other === 'parallel') edits.push(this.#writer.xml.setAttribute(offset, 'default'));
        yield this.#mutation(node, 'change-gateway', [`${kind} gateway ${name}`, `${other} gateway ${name}`], edits);
      }
    }
    if (kind === 'activity') yield* this.#taskMutations(node);
  }

  *#taskMutations(node: FlowNode): Generator<Mutation> {
    const { id } = node;
    const name = nameOf(node);
    const [incoming, outgoing] = [this.#incoming.get(id) ?? [], this.#outgoing.get(id) ?? []];
    for (const next of new Set(outgoing.map(({ target }) => this.#nodes.get(target)!))) {
      if (next.kind !== 'activity' || next === node) continue;
      const edits = this.#writer.swap(id, next.id, [...new Set([...this.#flowsAt(id), ...this.#flowsAt(next.id)])]);
      yield this.#mutation(
        node,
        'swap-tasks',
        [`${name}, then ${nameOf(next)}`, `${nameOf(next)}, then ${name}`],
        edits,
        next.id,
      );
    }
    if (incoming.length === 1 && outgoing.length === 1 && incoming[0] !== outgoing[0] && !this.#tied.has(id)) {
      const bypass = this.#writer.reconnect(incoming[0], { source: incoming[0].source, target: outgoing[0].target });
      const edits = [...bypass, ...this.#writer.remove(outgoing[0]), ...this.#writer.remove(node)];
      yield this.#mutation(node, 'skip-task', [name, NOTHING], edits);
    }
    const home = this.#homes.get(id);
    for (const lane of home ? this.#innermostLanes : []) {
      const around = this.#lanesAround(lane);
      if (lane === home || around.at(-1)!.container !== this.#lanesAround(home!).at(-1)!.container) continue;
      const texts = [home!, lane].map((own) => `${name} in ${nameOf(own)}`);
      yield this.#mutation(node, 'move-task', texts, this.#writer.move(node, around), lane.id);
    }
  }

  /** Itself first. */
  #lanesAround(lane: Lane): Lane[] {
    const outer = this.#diagram.lanes.find(({ id, offset }) => id === lane.container && offset < lane.offset);
    return [lane, ...(outer ? this.#lanesAround(outer) : [])];
  }

  /** The nodes beside this one, in its process or sub-process, into which a flow may lead. */
  #targetsNear(node: FlowNode, isWanted: (other: FlowNode) => boolean): FlowNode[] {
    const container = containerOf(node, this.#nodes);
    const neighbours = ({ id }: FlowNode): FlowNode[] =>
      this.#flowsAt(id).map(({ source, target }) => this.#nodes.get(source === id ? target : source)!);
    const canTake = (other: FlowNode): boolean =>
      other.container === container && other.kind !== 'start' && other.kind !== 'boundary' && isInFlow(other);
    return nearest(node, neighbours, this.#diagram.nodes, (other) => canTake(other) && isWanted(other));
  }

  #flowsAt(id: string): Connection[] {
    return [...(this.#outgoing.get(id) ?? []), ...(this.#incoming.get(id) ?? [])];
  }

  #isJoined(source: string, target: string): boolean {
    return this.#outgoing.get(source)?.some((flow) => flow.target === target) ?? false;
  }

  #told({ source, target }: Ends): string {
    return `${this.#nameOf(source)} → ${this.#nameOf(target)}`;
  }

  #nameOf(id: string): string {
    return this.#parts.get(id)?.name || id;
  }

  #mutation(
    part: Part,
    operator: string,
    [original, replacement]: readonly string[],
    edits: TextEdit[],
    ...others: string[]
  ): Mutation {
    const span = this.#writer.xml.openingTag(part.offset);
    return { operator, original, replacement, ...span, site: nameOf(part), elements: [part.id, ...others], edits };
  }
}

/** Event sub-processes and compensation handlers stand outside the sequence flow. */
function isInFlow(node: FlowNode): boolean {
  return node.kind !== 'activity' || !(node.isEventSubProcess || node.isForCompensation);
}
