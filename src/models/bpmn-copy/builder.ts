import type { Budget } from '../../base/budget.ts';
import type { Source } from '../../base/source.ts';
import { grouped } from '../../base/words.ts';
import type { XmlElement } from '../xml/read.ts';

const NAMESPACES = {
  '': 'http://www.omg.org/spec/BPMN/20100524/MODEL',
  xsi: 'http://www.w3.org/2001/XMLSchema-instance',
  zeebe: 'http://camunda.org/schema/zeebe/1.0',
  hushflow: 'urn:hushflow',
};
const MAX_ELEMENTS = 1_000_000;
const TICK_EVERY = 4096;

type Attributes = Record<string, string | undefined>;

/** An element of the copy. It stands in the source text where the element that it came from does. */
export interface CopyElement extends XmlElement {
  readonly attributes: Attributes;
}

/** A way out of a node that leads nowhere yet. */
export interface OpenFlow {
  readonly from: CopyElement;
  /** In FEEL. */
  readonly condition?: string;
  readonly isDefault?: boolean;
  readonly name?: string;
  /** Why the flow may stand for a failure that cannot occur: a sentence with no full stop. */
  readonly doubt?: string;
}

/** Something in the user's file whose meaning the copy does not have. */
export interface UnreadPart {
  readonly xml: XmlElement;
  /** A noun phrase. */
  readonly what: string;
  /** It bears only on who sees a step. */
  readonly keepsFlow?: true;
}

/**
 * Builds the BPMN that means what a file in another notation does. The reader of BPMN takes this tree in place of the
 * file's own, and `convert` writes it, so the two cannot differ.
 */
export class BpmnBuilder {
  readonly root: CopyElement;
  readonly #source: Source;
  readonly #budget: Budget;
  /** By id, how many have asked for it. */
  readonly #uses = new Map<string, number>();
  #size = 0;

  constructor(source: Source, origin: XmlElement, budget: Budget) {
    this.#source = source;
    this.#budget = budget;
    const declared = Object.entries(NAMESPACES).map(([prefix, name]) => [prefix ? `xmlns:${prefix}` : 'xmlns', name]);
    const attributes = { ...Object.fromEntries(declared), targetNamespace: NAMESPACES.hushflow };
    this.root = this.#element('definitions', origin, attributes);
  }

  add(parent: XmlElement, tag: string, origin: XmlElement, attributes: Attributes = {}, text = ''): CopyElement {
    const element = this.#element(tag, origin, attributes);
    element.text = text;
    parent.children.push(element);
    return element;
  }

  /** With the id that is wanted or, if that is taken, with a number after it. */
  node(parent: XmlElement, tag: string, origin: XmlElement, wanted: string, attributes: Attributes = {}): CopyElement {
    return this.add(parent, tag, origin, { id: this.#freeId(wanted), ...attributes });
  }

  connect(
    container: XmlElement,
    { from, condition, isDefault, name, doubt }: OpenFlow,
    to: CopyElement,
    origin = to,
  ): void {
    const ends = { sourceRef: from.attributes.id, targetRef: to.attributes.id };
    const flow = this.node(container, 'sequenceFlow', origin, 'flow', { name, ...ends, 'hushflow:doubt': doubt });
    if (isDefault) from.attributes.default = flow.attributes.id;
    if (condition) this.add(flow, 'conditionExpression', from, { 'xsi:type': 'tFormalExpression' }, `=${condition}`);
  }

  /** Gives a variable the value of a FEEL expression when the node completes or, as a local one, when it starts. */
  assign(
    node: CopyElement,
    target: string,
    value: string,
    origin: XmlElement = node,
    side: 'input' | 'output' = 'output',
  ): void {
    const extensions = this.#extensionsOf(node);
    const mapping =
      extensions.children.find(({ name }) => name === 'ioMapping') ?? this.add(extensions, 'zeebe:ioMapping', origin);
    this.add(mapping, `zeebe:${side}`, origin, { source: `=${value}`, target });
  }

  /** Gives the id by which `access` names it. */
  dataObject(container: XmlElement, origin: XmlElement, name: string): string {
    const dataObjectRef = this.node(container, 'dataObject', origin, 'data', { name }).attributes.id;
    return this.node(container, 'dataObjectReference', origin, 'data', { name, dataObjectRef }).attributes.id!;
  }

  access(node: CopyElement, how: 'reads' | 'writes', dataId: string): void {
    const association = this.node(node, `data${how === 'reads' ? 'Input' : 'Output'}Association`, node, 'use');
    this.add(association, how === 'reads' ? 'sourceRef' : 'targetRef', node, {}, dataId);
  }

  /** Makes the node, and all that follows it, an approximation. */
  markUnread(node: CopyElement, parts: readonly UnreadPart[]): void {
    for (const { xml, what, keepsFlow } of parts)
      this.add(this.#extensionsOf(node), 'hushflow:unread', xml, { what, keepsFlow: keepsFlow && 'true' });
  }

  #extensionsOf(node: CopyElement): XmlElement {
    if (node.children[0]?.name !== 'extensionElements') node.children.unshift(this.#element('extensionElements', node));
    return node.children[0];
  }

  #freeId(wanted: string): string {
    // A colon would make a reference to it look like one into another namespace.
    const stem = wanted.trim().replaceAll(':', '_');
    for (let id = stem; ;) {
      if (!this.#uses.has(id)) return (this.#uses.set(id, 1), id);
      const count = this.#uses.get(stem)! + 1;
      this.#uses.set(stem, count);
      id = `${stem}_${count}`;
    }
  }

  #element(tag: string, { offset, inside, end }: XmlElement, stated: Attributes = {}): CopyElement {
    if (++this.#size % TICK_EVERY === 0) this.#budget.tick();
    if (this.#size > MAX_ELEMENTS) {
      const message = `Written out as BPMN, the model has more than ${grouped(MAX_ELEMENTS)} elements.`;
      throw this.#source.errorAt(offset, 'file/too-large', message, 'Split the model.');
    }
    const attributes = Object.fromEntries(Object.entries(stated).filter(([, value]) => value));
    const name = tag.slice(tag.indexOf(':') + 1);
    return { name, tag, attributes, namespaces: NAMESPACES, children: [], text: '', offset, inside, end };
  }
}
