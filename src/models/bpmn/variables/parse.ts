import type { Budget } from '../../../base/budget.ts';
import { groupBy } from '../../../base/collections.ts';
import type { FileAccess } from '../../../base/files.ts';
import { isUnparsed } from '../../expression/build.ts';
import { variablesRead } from '../../expression/expression.ts';
import { childNamed, type XmlElement } from '../../xml/read.ts';
import {
  hasTrigger,
  type Diagram,
  type FlowNode,
  type Loop,
  type MessageFlow,
  type Part,
  type SequenceFlow,
} from '../diagram.ts';
import { isSender } from '../tree/pairing.ts';
import { answerTests } from './answers.ts';
import { conditionOf, unknownCondition } from './conditions.ts';
import { addListener, readActivitiData } from './activiti.ts';
import { type DataContext, DataDraft, extensionsNamed } from './draft.ts';
import { type PathLocal, rivalLocals, withPathLocals } from './path-locals.ts';
import { roundsTestOf } from './rounds.ts';
import { addPerformers, DeclaredItems } from './standard.ts';
import { readZeebeData } from './zeebe.ts';
import { LinkedFiles } from './linked.ts';
import type { BpmnDocument } from '../parse.ts';
import { type DataGap, type DataWrite, type FlowTest, type NodeData, sentBy, writesOf } from '../parsed-data.ts';

interface KnownNames {
  readonly used: ReadonlySet<string>;
  readonly written: ReadonlySet<string>;
}

export function withData(document: BpmnDocument, files: FileAccess, budget: Budget): Diagram {
  const spreadsOutputs = document.diagram.engine !== 'camunda-8';
  const linked = new LinkedFiles(document.source, files, budget, { spreadsOutputs });
  // Which words of a script are variables is known only once the whole file is read.
  const first = new DataReader(document, linked, budget, { used: new Set(), written: new Set() });
  const diagram = first.read();
  return first.hasGuessed ? new DataReader(document, linked, budget, namesOf(diagram)).read() : diagram;
}

function namesOf({ nodes, flows, variables }: Diagram): KnownNames {
  const writes = nodes.flatMap(({ data }) => (data ? writesOf(data) : []));
  const reads = [
    ...nodes.flatMap(({ data }) => data?.reads.map(({ variable }) => variable) ?? []),
    ...flows.flatMap(({ test }) => (test ? variablesRead(test.expression) : [])),
    ...writes.flatMap(({ value }) => (value && value.kind !== 'decision' ? variablesRead(value) : [])),
  ];
  const lasting = writes.filter(({ isLocal }) => !isLocal).map(({ variable }) => variable);
  const written = new Set([...lasting, ...(variables?.declarations ?? [])].map(({ name }) => name));
  const others = [...reads, ...writes.map(({ variable }) => variable)];
  return { written, used: new Set([...written, ...others.map(({ name }) => name)]) };
}

class DataReader {
  hasGuessed = false;
  readonly #document: BpmnDocument;
  readonly #context: DataContext;
  readonly #budget: Budget;
  readonly #elements = new Map<number, XmlElement>();
  readonly #items: DeclaredItems;
  readonly #entries: ReadonlyMap<string, SequenceFlow[]>;
  readonly #hosts: ReadonlySet<string | undefined>;
  readonly #pathLocals: PathLocal[] = [];

  constructor(document: BpmnDocument, linked: LinkedFiles, budget: Budget, { used, written }: KnownNames) {
    this.#document = document;
    this.#budget = budget;
    const guess = (names: ReadonlySet<string>) => (name: string) => {
      this.hasGuessed = true;
      return names.has(name);
    };
    const namesStarting = (prefix: string): string[] => {
      this.hasGuessed = true;
      return [...used].filter((name) => name.startsWith(prefix) && !name.endsWith('*'));
    };
    this.#context = { linked, gaps: [], unread: [], isVariable: guess(used), isWritten: guess(written), namesStarting };
    const { processes, nodes, flows } = document.diagram;
    const holders = new Set(nodes.map(({ container }) => container));
    const containers = new Map<XmlElement, string>();
    for (const child of document.root.children) this.#elements.set(child.offset, child);
    for (const part of [...processes, ...nodes.filter((node) => holders.has(node.id))]) {
      const container = this.#elementOf(part);
      containers.set(container, part.id);
      for (const child of container.children) this.#elements.set(child.offset, child);
    }
    this.#items = new DeclaredItems(document, containers);
    this.#hosts = new Set(nodes.map((node) => (node.kind === 'boundary' ? node.attachedTo : undefined)));
    this.#entries = groupBy(flows, ({ target }) => target);
  }

  read(): Diagram {
    const plain = this.#document.diagram;
    const nodes = withPathLocals(
      plain.nodes.map((node) => this.#node(node)),
      this.#pathLocals,
    );
    const flows = this.#flows();
    // What runs beside a node can read what that writes, without following it.
    const exits = groupBy(flows, ({ source }) => source);
    const forks = nodes.filter((node) => mayFork(node, exits.get(node.id)?.length ?? 0));
    const unread = [
      ...this.#context.unread.map((own) => (forks.length > 0 ? { ...own, owner: '' } : own)),
      ...rivalLocals(forks, this.#pathLocals),
    ];
    const diagram = { ...plain, unread: [...plain.unread, ...unread] };
    const { declarations } = this.#items;
    const hasData =
      declarations.length > 0 ||
      this.#context.gaps.length > 0 ||
      flows.some(({ test }) => test) ||
      nodes.some((node) => hasTest(node) || (node.data && isTelling(node.data)));
    if (!hasData) return diagram;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const messageFlows = diagram.messageFlows.map((flow): MessageFlow => {
      const carries = sentBy(byId.get(flow.source)?.data);
      return carries.length > 0 ? { ...flow, carries } : flow;
    });
    const keyOf = ({ kind, owner, text }: DataGap): string => JSON.stringify([kind, owner, text]);
    const gaps = [...groupBy(this.#context.gaps, keyOf).values()].map(([gap]) => gap);
    return { ...diagram, nodes, flows, messageFlows, variables: { declarations, gaps } };
  }

  /** An element may have no id, and in the copy of another notation many share an offset. */
  #elementOf({ id, offset }: Part): XmlElement {
    const named = this.#document.find(id);
    return named?.offset === offset ? named : this.#elements.get(offset)!;
  }

  #node(node: FlowNode): FlowNode {
    this.#budget.tick();
    const document = this.#document;
    const element = this.#elementOf(node);
    const draft = new DataDraft(node.id, element, this.#context);
    const { engine } = document.diagram;
    this.#items.addAssociations(draft);
    if (isSender(node) && hasTrigger(node, 'signal'))
      for (const { variable, site } of draft.reads)
        draft.payload.push({ variable, value: variable, how: 'message', site });
    addPerformers(draft, document);
    draft.mayWriteMore = isOpen(node);
    draft.rounds = roundsTestOf(draft);
    if (engine === 'camunda-8') readZeebeData(draft, document);
    else if (engine !== 'none') {
      this.#addListenersBefore(node, draft);
      readActivitiData(draft, document, this.#hosts.has(node.id));
      for (const name of draft.pathLocals) this.#pathLocals.push({ name, node });
    }
    for (const { variable, isLocal, how, site } of draft.isPerformed ? draft.inputs : [])
      if (isLocal) draft.reads.push({ variable, how, site });
    const data = draft.build();
    const tested = this.#withTests(node, element);
    return data ? { ...tested, data } : tested;
  }

  /** The listeners of the flows into it and, for a start event, of its process. */
  #addListenersBefore(node: FlowNode, draft: DataDraft): void {
    const entries = this.#entries.get(node.id) ?? [];
    const around = this.#document.find(node.container);
    const writes: DataWrite[] = draft.inputs;
    for (const listener of node.kind === 'start' && around?.name === 'process'
      ? extensionsNamed(around, 'executionListener')
      : [])
      if (listener.attributes.event === 'start') addListener(draft, listener, writes);
    for (const flow of entries) {
      const own: DataWrite[] = entries.length > 1 ? [] : writes;
      for (const listener of extensionsNamed(this.#elementOf(flow), 'executionListener'))
        addListener(draft, listener, own);
      if (own !== writes) for (const write of own) draft.onFlows.push({ ...write, flow: flow.id });
    }
  }

  #withTests(node: FlowNode, element: XmlElement): FlowNode {
    if (node.kind === 'activity') {
      const { id, loop, adHoc } = node;
      const completionTest = adHoc && this.#test(id, childNamed(element, 'completionCondition'));
      return {
        ...node,
        ...(loop && { loop: this.#loopWithTests(id, loop, element) }),
        ...(completionTest && { adHoc: { ...adHoc, completionTest } }),
      };
    }
    const test = this.#test(node.id, childNamed(childNamed(element, 'conditionalEventDefinition'), 'condition'));
    if (!test || !('triggers' in node)) return node;
    return { ...node, triggers: node.triggers.map((own) => (own.kind === 'conditional' ? { ...own, test } : own)) };
  }

  #loopWithTests(owner: string, loop: Loop, activity: XmlElement): Loop {
    if (loop.kind === 'standard') {
      const test = this.#test(owner, childNamed(childNamed(activity, 'standardLoopCharacteristics'), 'loopCondition'));
      return test ? { ...loop, test } : loop;
    }
    const element = childNamed(activity, 'multiInstanceLoopCharacteristics')!;
    const completionTest = this.#test(owner, childNamed(element, 'completionCondition'));
    const { collection = '' } = loop;
    const isName = this.#document.diagram.engine !== 'none' && /^[\p{L}_][\p{L}\p{N}_]*$/u.test(collection);
    const text = isName ? `\${${collection}}` : collection;
    const countTest = conditionOf({ ...element, text }, this.#document, this.#context);
    return { ...loop, ...(completionTest && { completionTest }), ...(countTest && { countTest }) };
  }

  #test(
    owner: string,
    element: XmlElement | undefined,
    test = conditionOf(element, this.#document, this.#context),
  ): FlowTest | undefined {
    if (test && isUnparsed(test.expression))
      this.#context.gaps.push({ kind: 'unparsed', owner, text: element!.text.trim(), site: test.site });
    return test;
  }

  #flows(): SequenceFlow[] {
    const { diagram } = this.#document;
    const conditionAt = (flow: SequenceFlow): XmlElement | undefined =>
      childNamed(this.#elementOf(flow), 'conditionExpression');
    const tests = diagram.flows.map((flow) => {
      this.#budget.tick();
      return this.#test(flow.id, conditionAt(flow));
    });
    const deciding = new Set(diagram.flows.filter((_, at) => tests[at]).map(({ source }) => source));
    const answers = answerTests({ ...diagram, flows: diagram.flows.filter(({ source }) => !deciding.has(source)) });
    return diagram.flows.map((flow, at) => {
      const words = flow.condition && deciding.has(flow.source) && conditionAt(flow);
      const test = tests[at] ?? (words ? this.#test(flow.id, words, unknownCondition(words)) : answers.get(flow.id));
      return test ? { ...flow, test } : flow;
    });
  }
}

/** Whoever completes a user task, starts a case or sends a message can give any variables with it. */
function isOpen(node: FlowNode): boolean {
  if (node.kind === 'activity') return node.tag === 'userTask' || node.tag === 'receiveTask';
  if (node.kind !== 'start' && node.kind !== 'catch' && node.kind !== 'boundary') return false;
  return (
    node.kind === 'start' ||
    node.triggers.some(({ kind }) => kind === 'message' || kind === 'signal' || kind === 'error')
  );
}

function mayFork(node: FlowNode, exits: number): boolean {
  if ('interrupts' in node && !node.interrupts) return true;
  return exits > 1 && node.kind !== 'exclusive' && node.kind !== 'event-based';
}

function hasTest(node: FlowNode): boolean {
  if (node.kind !== 'activity') return 'triggers' in node && node.triggers.some(({ test }) => test);
  const { loop, adHoc } = node;
  return Boolean(
    (loop?.kind === 'standard' ? loop.test : (loop?.countTest ?? loop?.completionTest)) ?? adHoc?.completionTest,
  );
}

function isTelling(data: NodeData): boolean {
  const { parties, reads, rounds, call, signalsAll } = data;
  const lists = [parties, reads, writesOf(data), call?.inputs ?? []];
  return lists.some(({ length }) => length > 0) || Boolean(rounds || signalsAll || call?.passesAll || call?.returnsAll);
}
