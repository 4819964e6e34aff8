// XML to a `Diagram`: plain data with source offsets, and a list of what was not understood. bpmn-moddle is not used: it gives
// no positions, and drops elements whose ids it dislikes. A corpus test holds the two together.

import { Budget } from '../../base/budget.ts';
import type { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { childNamed, hasName, namespaceOf, readXml, type XmlElement } from '../xml/read.ts';
import {
  type ActivityNode,
  type Connection,
  type DataItem,
  type Diagram,
  type Event,
  type FlowNode,
  type Gateway,
  type Lane,
  type MessageFlow,
  type Part,
  type Pool,
  type SequenceFlow,
  hasTrigger,
} from './diagram.ts';
import { DataArrows } from './syntax/data-arrows.ts';
import { readAnnouncement, readMessage, readTriggers } from './syntax/event-definitions.ts';
import { readLoopMarker } from './syntax/loops.ts';
import { References } from './syntax/references.ts';
import { withDrawnMembers } from './syntax/drawn-lanes.ts';
import { engineOf } from './syntax/engine.ts';
import * as standard from './syntax/standard.ts';
import { Survey } from './syntax/survey.ts';
import {
  adHocOf,
  calledBy,
  flag,
  isExpression,
  localAttribute,
  readMultiplicity,
  raisesOf,
  elementText,
  readWholeNumber,
} from './syntax/attributes.ts';
import { BPMN_ROOT } from './root.ts';

const { words } = standard;
const PROCESS_CHILD_DEPTH = 3;
const SUB_PROCESSES = words(standard.SUB_PROCESSES);
const ACTIVITIES = words(standard.TASK_TAGS, standard.SUB_PROCESSES, 'callActivity');
const TICK_EVERY = 1024;

const GATEWAYS = new Map<string, Gateway['kind']>([
  ['exclusiveGateway', 'exclusive'],
  ['parallelGateway', 'parallel'],
  ['inclusiveGateway', 'inclusive'],
  ['eventBasedGateway', 'event-based'],
  ['complexGateway', 'complex'],
]);
const EVENTS = new Map<string, Event['kind']>([
  ['startEvent', 'start'],
  ['endEvent', 'end'],
  ['intermediateCatchEvent', 'catch'],
  ['intermediateThrowEvent', 'throw'],
  ['boundaryEvent', 'boundary'],
]);

/** Reads every element whatever its id looks like, and takes the graph from `sourceRef` and `targetRef` alone. */
export function parseDiagram(source: Source, budget = new Budget()): Diagram {
  return parseDocument(source, budget).diagram;
}

/** A diagram, with the XML that it was read from. */
export interface BpmnDocument {
  readonly source: Source;
  readonly diagram: Diagram;
  readonly root: XmlElement;
  /** The element that a reference names. */
  readonly find: References['find'];
  readonly arrows: DataArrows;
}

export function parseDocument(source: Source, budget: Budget): BpmnDocument {
  return new DiagramParser(source, budget).document();
}

class DiagramParser {
  readonly #source: Source;
  readonly #root: XmlElement;
  readonly #references: References;
  readonly #arrows: DataArrows;
  readonly #nodes: FlowNode[] = [];
  readonly #flows: SequenceFlow[] = [];
  readonly #associations: Connection[] = [];
  readonly #lanes: Lane[] = [];
  readonly #budget: Budget;
  readonly #data: DataItem[] = [];

  constructor(source: Source, budget: Budget) {
    this.#budget = budget;
    this.#source = source;
    // Engines evaluate the expressions in a task's documentation, and a process's inputs and outputs are variables.
    const hasExpressions = /[$#]\{/.test(source.text);
    const has = (name: string, depth: number): boolean =>
      name === 'BPMNDiagram' ||
      (name === 'documentation' && !hasExpressions) ||
      (name === 'ioSpecification' && depth !== PROCESS_CHILD_DEPTH);
    this.#root = readXml(source, { has }, budget);
    this.#references = new References(source, this.#root);
    this.#arrows = new DataArrows(this.#root, this.#references);
  }

  document(): BpmnDocument {
    const { find } = this.#references;
    return { source: this.#source, diagram: this.#parse(), root: this.#root, find, arrows: this.#arrows };
  }

  #parse(): Diagram {
    const root = this.#root;
    if (!hasName(root, BPMN_ROOT)) {
      const cause =
        root.name === 'definitions'
          ? `its namespace is ${namespaceOf(root)}`
          : `its root element is <${root.name}>, not <definitions>`;
      const message = `This is not a BPMN 2.0 file: ${cause}.`;
      throw this.#source.errorAt(
        root.offset,
        'bpmn/not-bpmn',
        message,
        root.name === 'pnml' ? 'It looks like PNML: end its name in .pnml.' : 'Export the model as BPMN 2.0 XML.',
      );
    }
    const processes: Part[] = [];
    const pools: Pool[] = [];
    const messageFlows: MessageFlow[] = [];
    const globalTasks: string[] = [];
    for (const element of root.children) {
      if (element.name === 'process') processes.push(this.#readContainer(element));
      else if (/^global\w*Task$/.test(element.name)) globalTasks.push(this.#references.partOf(element).id);
      else if (standard.DATA_ITEMS.has(element.name)) this.#readData(element);
      else if (element.name === 'choreography') throw this.#refuseChoreography(element);
      if (element.name !== 'collaboration') continue;
      for (const child of element.children) {
        if (child.name === 'messageFlow') messageFlows.push(this.#messageFlow(child));
        else if (child.name === 'association') this.#associations.push(this.#connection(child));
        else if (child.name === 'participant') {
          pools.push({
            ...this.#references.partOf(child),
            process: this.#references.idIn(child.attributes.processRef),
            multiplicity: readMultiplicity(child),
          });
        }
      }
    }
    const [nodes, flows, associations] = [this.#nodes, this.#flows, this.#associations];
    const lanes = withDrawnMembers(this.#lanes, nodes, this.#source, this.#budget);
    const { unread, vendors } = this.#survey();
    return {
      engine: engineOf(root, vendors),
      unread,
      data: this.#data,
      processes,
      nodes,
      flows,
      messageFlows,
      associations,
      pools,
      lanes,
      globalTasks,
    };
  }

  #survey(): Survey {
    const nodes = this.#nodes;
    const file = {
      hasSeveralProcesses:
        this.#root.children.filter(({ name }) => name === 'process').length > 1 ||
        nodes.some(({ tag }) => tag === 'callActivity'),
      hasInterruption: nodes.some(
        (node) =>
          node.kind === 'boundary' ||
          hasTrigger(node, 'terminate') ||
          hasTrigger(node, 'error') ||
          (node.kind === 'activity' && node.isEventSubProcess),
      ),
    };
    return new Survey(this.#root, {
      file,
      budget: this.#budget,
      idOf: (element) => this.#references.partOf(element).id,
      find: this.#references.find,
      isStandard: (element) => this.#isStandard(element),
    });
  }

  /** Another tool's `<task>` is no task. */
  #isStandard(element: XmlElement): boolean {
    const namespace = namespaceOf(element);
    return namespace === namespaceOf(this.#root) || namespace === '' || namespace.endsWith('/BPMN/20100524/MODEL');
  }

  #refuseChoreography(element: XmlElement): Error {
    const message = `The choreography ${quoted(this.#references.partOf(element).id)} is not a process, and has no tasks to check.`;
    return this.#source.errorAt(element.offset, 'bpmn/unsupported', message, 'Draw it as pools with message flows.');
  }

  #readContainer(element: XmlElement): Part {
    const part = this.#references.partOf(element);
    for (const child of element.children) {
      const { name } = child;
      if (!this.#isStandard(child)) continue;
      if (name === 'sequenceFlow') {
        const condition = childNamed(child, 'conditionExpression')?.text.trim();
        this.#flows.push(
          Object.assign(this.#connection(child), { condition, doubt: child.attributes['hushflow:doubt'] }),
        );
      } else if (name === 'association') this.#associations.push(this.#connection(child));
      else if (name === 'laneSet') this.#readLanes(child, part.id);
      else if (standard.DATA_ITEMS.has(name)) this.#readData(child);
      else if (standard.OWNERS.has(name)) this.#readNode(child, part.id);
    }
    return part;
  }

  #readData(element: XmlElement): void {
    const part = this.#references.partOf(element);
    const original =
      this.#references.idIn(element.attributes.dataObjectRef ?? element.attributes.dataStoreRef) || part.id;
    this.#data.push({ ...part, kind: element.name.startsWith('dataStore') ? 'store' : 'object', original });
  }

  #readLanes(laneSet: XmlElement, container: string): void {
    for (const element of laneSet.children) {
      if (element.name !== 'lane') continue;
      const members = element.children
        .filter(({ name }) => name === 'flowNodeRef')
        .map(({ text, offset }) => ({ id: this.#references.idIn(text), offset }));
      const lane = { ...this.#references.partOf(element), container, members };
      this.#lanes.push(lane);
      for (const child of element.children) if (child.name === 'childLaneSet') this.#readLanes(child, lane.id);
    }
  }

  #readNode(element: XmlElement, container: string): void {
    const { name: tag, attributes } = element;
    if (this.#nodes.length % TICK_EVERY === TICK_EVERY - 1) this.#budget.tick();
    const arrows = this.#arrows.at(element);
    const { id, name, offset } = this.#references.partOf(element);
    const base = {
      id,
      name,
      offset,
      tag,
      container,
      defaultFlow: this.#references.idIn(attributes.default),
      reads: arrows.filter(({ isInput }) => isInput).map(({ item }) => item),
      writes: arrows.filter(({ isInput }) => !isInput).map(({ item }) => item),
    };
    const instantiates = flag(attributes.instantiate, false);
    const gateway = GATEWAYS.get(tag);
    const event = EVENTS.get(tag);
    if (gateway) {
      const waitsForAll = gateway === 'event-based' && attributes.eventGatewayType?.trim().toLowerCase() === 'parallel';
      this.#nodes.push({
        ...base,
        kind: waitsForAll ? 'parallel' : gateway,
        instantiates,
        activationCondition: elementText(element, 'activationCondition'),
      });
    } else if (event) {
      this.#nodes.push({
        ...base,
        kind: event,
        triggers: readTriggers(element, this.#references),
        needsAllTriggers: flag(attributes.parallelMultiple, false),
        interrupts: flag(event === 'boundary' ? attributes.cancelActivity : attributes.isInterrupting, true),
        attachedTo: this.#references.idIn(attributes.attachedToRef),
      });
    } else if (ACTIVITIES.has(tag)) {
      this.#nodes.push(Object.assign(base, this.#activityDetails(element), { instantiates }));
      if (SUB_PROCESSES.has(tag)) this.#readContainer(element);
    }
  }

  #activityDetails(
    element: XmlElement,
  ): Omit<ActivityNode, keyof Part | 'tag' | 'container' | 'reads' | 'writes' | 'instantiates'> {
    const { attributes } = element;
    const called = element.name === 'callActivity' ? calledBy(element) : undefined;
    return {
      kind: 'activity',
      loop: readLoopMarker(element),
      announces: readAnnouncement(element, this.#references),
      message: readMessage(attributes.messageRef, this.#references),
      // The least is 1, and tools write 0 for a quantity that was never filled in.
      startQuantity: readWholeNumber(attributes.startQuantity) || undefined,
      completionQuantity: readWholeNumber(attributes.completionQuantity) || undefined,
      adHoc: adHocOf(element),
      isSkippable: Boolean(localAttribute(element, 'skipExpression')),
      raises: raisesOf(element, this.#references.find),
      calls: called && (isExpression(called) ? '' : this.#references.idIn(called)),
      isForCompensation: flag(attributes.isForCompensation, false),
      isEventSubProcess: flag(attributes.triggeredByEvent, false),
    };
  }

  #messageFlow(element: XmlElement): MessageFlow {
    const flow = this.#connection(element);
    const message = readMessage(element.attributes.messageRef, this.#references);
    return { ...flow, name: flow.name || (message?.name ?? ''), message };
  }

  #connection(element: XmlElement): Connection {
    const references = this.#references;
    const { id, name, offset } = references.partOf(element);
    const { sourceRef, targetRef } = element.attributes;
    return { id, name, offset, source: references.idIn(sourceRef), target: references.idIn(targetRef) };
  }
}
