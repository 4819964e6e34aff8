import type { Budget } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import type { Assumption } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import { BpmnBuilder, type CopyElement } from '../bpmn-copy/builder.ts';
import { readXml, type XmlElement } from '../xml/read.ts';
import { type Chain, type Connector, type EpcNode, type EpcResource, isConnector, readChains } from './epml.ts';
import { isUsed, joinChains } from './interfaces.ts';
import { questionsIn } from './questions.ts';
import { type Starts, startGroupsOf } from './starts.ts';

const GATEWAYS: Readonly<Record<Connector, string>> = {
  and: 'parallelGateway',
  or: 'inclusiveGateway',
  xor: 'exclusiveGateway',
};
const SKIPPED = new Set(['graphics', 'graphicsDefault', 'description', 'documentation', 'toolInfo']);
const NO_PARTY = '(no role)';

/** Event-driven process chains as BPMN: functions are tasks, events and connectors routing, and parties lanes. */
export function epcAsBpmn(
  source: Source,
  budget: Budget,
  isDrawn = false,
): { root: XmlElement; assumptions: Assumption[] } {
  const root = readXml(source, SKIPPED, budget);
  const chains = root.name === 'epml' ? readChains(source, root).filter(({ nodes }) => nodes.length > 0) : [];
  if (chains.length === 0) {
    const message =
      root.name === 'epml'
        ? 'The file holds no chain with anything in it.'
        : `This is not EPML: its root element is <${root.name}>.`;
    throw source.errorAt(root.offset, 'epc/no-chain', message, 'Export the model as EPML.');
  }
  const translation = new EpcTranslation(new BpmnBuilder(source, root, budget), joinChains(chains), isDrawn);
  const isOpen = chains.some(({ nodes }) => nodes.some(({ setting }) => setting === 'open'));
  return { root: translation.build(), assumptions: isOpen ? [{ kind: 'configured-as-drawn' }] : [] };
}

/** An interface in the middle of a chain leads to another one and back. */
function isStep({ kind, setting, before, after, linksTo }: EpcNode): boolean {
  if (kind === 'function') return setting !== 'off';
  return kind === 'processInterface' && before.length > 0 && after.length > 0 && linksTo !== undefined;
}

class EpcTranslation {
  readonly #bpmn: BpmnBuilder;
  readonly #groups: readonly (readonly Chain[])[];
  readonly #isDrawn: boolean;
  readonly #processOf = new Map<string, CopyElement>();
  /** An id need only be unique in its chain. */
  readonly #namesakes: ReadonlyMap<string, readonly EpcNode[]>;
  /** By process, the functions that it refines. */
  #refined: ReadonlyMap<CopyElement | undefined, readonly EpcNode[]> = new Map();
  readonly #homeOf = new Map<EpcNode, CopyElement>();
  readonly #stores = new Map<string, string>();

  constructor(bpmn: BpmnBuilder, groups: readonly (readonly Chain[])[], isDrawn: boolean) {
    this.#bpmn = bpmn;
    this.#groups = groups;
    this.#isDrawn = isDrawn;
    this.#namesakes = groupBy(
      groups.flat().flatMap(({ nodes }) => nodes),
      ({ id }) => id,
    );
  }

  build(): XmlElement {
    const bpmn = this.#bpmn;
    const collaboration = bpmn.node(bpmn.root, 'collaboration', bpmn.root, 'chains');
    const processes = this.#groups.map((chains) => {
      const [{ xml, id, name }] = chains;
      const process = bpmn.node(bpmn.root, 'process', xml, `epc_${id}`, { name });
      for (const chain of chains) this.#processOf.set(chain.id, process);
      for (const node of chains.flatMap(({ nodes }) => nodes)) this.#homeOf.set(node, process);
      // A chain is no party. Only a drawing needs pools, to hold the lanes.
      if (this.#isDrawn)
        bpmn.node(collaboration, 'participant', xml, `pool_${id}`, { name, processRef: process.attributes.id });
      return process;
    });
    const refined = [...this.#homeOf.keys()].filter((node) => isStep(node) && node.linksTo !== undefined);
    this.#refined = groupBy(refined, ({ linksTo }) => this.#processOf.get(linksTo!));
    this.#groups.forEach((chains, at) => this.#fill(processes[at], chains));
    return bpmn.root;
  }

  #fill(process: CopyElement, chains: readonly Chain[]): void {
    const bpmn = this.#bpmn;
    const laneSet = bpmn.node(process, 'laneSet', process, 'lanes');
    const ends = new Map<EpcNode, { first: CopyElement; last: CopyElement }>();
    const all = chains.flatMap(({ nodes }) => nodes).filter(isUsed);
    const lanes = new Map<CopyElement, EpcNode>();
    const questions = questionsIn(all);
    for (const chain of chains) {
      bpmn.markUnread(process, chain.unread);
      for (const node of chain.nodes.filter(isUsed)) {
        const count = process.children.length;
        ends.set(node, this.#draw(process, node, chain, questions.get(node)));
        for (const element of process.children.slice(count))
          if (element.name !== 'sequenceFlow') lanes.set(element, node);
      }
    }
    for (const [node, { first, last }] of ends) {
      for (const { xml, end } of node.looseArcs) {
        const { id } = (end === 'sourceRef' ? last : first).attributes;
        bpmn.node(process, 'sequenceFlow', xml, xml.attributes.id ?? 'flow', { [end]: id });
      }
      for (const next of node.after)
        bpmn.connect(process, { from: last, name: questions.has(node) ? next.name : undefined }, ends.get(next)!.first);
    }
    const enter = (starts: Starts): CopyElement => {
      if (!('parts' in starts)) return ends.get(starts)!.first;
      const split = bpmn.node(process, GATEWAYS[starts.kind], starts.unclearAt?.xml ?? process, 'starts');
      const what = 'start events whose paths meet at several connectors that do not agree on which occur together';
      if (starts.unclearAt) bpmn.markUnread(split, [{ xml: starts.unclearAt.xml, what }]);
      for (const part of starts.parts) bpmn.connect(process, { from: split }, enter(part));
      return split;
    };
    const start = bpmn.node(process, 'startEvent', process, 'start');
    const starts = startGroupsOf(all);
    if (starts) bpmn.connect(process, { from: start }, enter(starts));
    this.#fillLanes(laneSet, process, lanes);
  }

  #draw(
    process: CopyElement,
    node: EpcNode,
    chain: Chain,
    question?: string,
  ): { first: CopyElement; last: CopyElement } {
    const bpmn = this.#bpmn;
    const { xml, kind, name, setting, before, after, linksTo } = node;
    const id = this.#namesakes.get(node.id)!.length > 1 ? `${chain.id}.${node.id}` : node.id;
    const tag = isConnector(kind)
      ? GATEWAYS[kind]
      : !isStep(node)
        ? 'intermediateThrowEvent'
        : linksTo
          ? 'callActivity'
          : 'task';
    const calledElement =
      tag === 'callActivity' ? (this.#processOf.get(linksTo!)?.attributes.id ?? `epc_${linksTo}`) : undefined;
    const element = bpmn.node(process, tag, xml, id, {
      name: isConnector(kind) ? `${kind.toUpperCase()} ${question ?? id}` : name,
      calledElement,
    });
    const isForked = !isConnector(kind) && ((before.length > 1 && !node.isEntered) || after.length > 1);
    const isUnseen = kind !== 'function' && !isStep(node) && node.parties.length > 0;
    bpmn.markUnread(element, [
      ...node.unread,
      ...(isUnseen ? [{ xml, what: 'a party that is related to something other than a function' }] : []),
      ...(isForked ? [{ xml, what: 'several arcs that meet or part with no connector' }] : []),
    ]);
    const [taking, giving] = (['reads', 'writes'] as const).map((how) => {
      if (!isStep(node) || node[how].length === 0) return element;
      // Only a task hands data to a party, and a refined function is none.
      const isOwnStep = this.#processOf.has(linksTo!) && node.parties.length > 0;
      const side = how === 'reads' ? 'input' : 'output';
      const user = isOwnStep
        ? bpmn.node(process, 'task', xml, `${id}_${side}`, { name: `${name || id}: ${side}` })
        : element;
      for (const object of node[how]) bpmn.access(user, how, this.#dataId(process, object.xml, object.name));
      return user;
    });
    if (taking !== element) bpmn.connect(process, { from: taking }, element);
    if (giving !== element) bpmn.connect(process, { from: element }, giving);
    if (setting !== 'opt' || kind !== 'function') return { first: taking, last: giving };
    const [first, last] = [0, 1].map(() => bpmn.node(process, GATEWAYS.xor, xml, `${id}_optional`));
    for (const [from, to] of [
      [first, taking],
      [giving, last],
      [first, last],
    ])
      bpmn.connect(process, { from }, to);
    return { first, last };
  }

  /** The chains of one file share their objects, as BPMN's processes share only stores. */
  #dataId(process: CopyElement, xml: XmlElement, name: string): string {
    const bpmn = this.#bpmn;
    const key = name.toLowerCase();
    if (this.#groups.length === 1) {
      if (!this.#stores.has(key)) this.#stores.set(key, bpmn.dataObject(process, xml, name));
      return this.#stores.get(key)!;
    }
    if (!this.#stores.has(key))
      this.#stores.set(key, bpmn.node(bpmn.root, 'dataStore', xml, 'data', { name }).attributes.id!);
    return bpmn.node(process, 'dataStoreReference', xml, 'data', { name, dataStoreRef: this.#stores.get(key) })
      .attributes.id!;
  }

  /** A function with no party of its own has those of the functions that its chain refines. */
  #inheritedParties(process: CopyElement): EpcResource[] {
    const refinedBy = (own: CopyElement): readonly EpcNode[] => this.#refined.get(own) ?? [];
    const above = closure(refinedBy(process), (node) =>
      node.parties.length > 0 ? [] : refinedBy(this.#homeOf.get(node)!),
    );
    return [...above].flatMap(({ parties }) => parties);
  }

  /** In a drawing, what no lane lists would belong to the lane that it is drawn in. So there each node gets one. */
  #fillLanes(laneSet: CopyElement, process: CopyElement, sources: ReadonlyMap<CopyElement, EpcNode>): void {
    const bpmn = this.#bpmn;
    const lanes = new Map<string, CopyElement>();
    const list = (element: XmlElement, { xml, name }: { xml: XmlElement; name: string }): void => {
      const key = name.toLowerCase();
      if (!lanes.has(key))
        lanes.set(key, bpmn.node(laneSet, 'lane', xml, `lane_${xml.attributes.id ?? 'none'}`, { name }));
      bpmn.add(lanes.get(key)!, 'flowNodeRef', element, {}, element.attributes.id);
    };
    const isTask = ({ name }: XmlElement): boolean => name === 'task' || name === 'callActivity';
    const tasks = [...sources].filter(([element]) => isTask(element));
    for (const [element, { parties }] of tasks) for (const party of parties) list(element, party);
    if (!this.#isDrawn || lanes.size === 0) return;
    const inherited = this.#inheritedParties(process);
    const unnamed = inherited.length > 0 ? inherited : [{ xml: process, name: NO_PARTY }];
    for (const [element, node] of sources) {
      if (isTask(element) && node.parties.length === 0) for (const party of unnamed) list(element, party);
      if (isTask(element) || !/Gateway|Event/.test(element.name)) continue;
      const nearest = [...closure([node], (own) => (own.kind === 'function' ? [] : own.before))].find(
        ({ parties }) => parties.length > 0,
      );
      if (nearest) list(element, nearest.parties[0]);
    }
  }
}
