import type { Budget } from '../../../base/budget.ts';
import { quoted } from '../../../base/words.ts';
import { localName, namespaceOf, type XmlElement } from '../../xml/read.ts';
import type { Unread } from '../diagram.ts';
import { HARMLESS_ELEMENTS, OWNERS, SHAPE_OF, VALUES } from './standard.ts';
import { calledBy, flag, isExpression } from './attributes.ts';
import { isKnownExtension, type VendorSite, type Vendor, vendorOf } from './vendors.ts';
import { cached } from '../tree/tree.ts';

const TICK_EVERY = 4096;
const NO_ROUNDS = /^\s*(=\s*")?R0+\//;
const REFERENCES = new Set(['messageRef', 'signalRef', 'errorRef', 'escalationRef']);
const BEHAVIOUR_EVENTS = new Set(['noneBehaviorEventRef', 'oneBehaviorEventRef']);

interface UnreadContext {
  readonly file: VendorSite['file'];
  readonly budget: Budget;
  idOf(element: XmlElement): string;
  find(reference: string): XmlElement | undefined;
  isStandard(element: XmlElement): boolean;
}

/** Goes through the processes and collaborations for all that is neither read nor known to be harmless. */
export class Survey {
  readonly unread: Unread[] = [];
  /** Those whose extensions the file uses. */
  readonly vendors = new Set<Vendor | undefined>();
  readonly #context: UnreadContext;
  readonly #vendorOf = cached(vendorOf);
  /** The first thing unread in a definition, which many events may refer to. */
  readonly #inShared = new Map<XmlElement, Unread | undefined>();
  #visits = 0;

  constructor(root: XmlElement, context: UnreadContext) {
    this.#context = context;
    for (const element of root.children) {
      if (element.name === 'process' || element.name === 'collaboration') this.#visit(element, '');
      else if (element.name === 'extension' && flag(element.attributes.mustUnderstand, false))
        this.#add('', element, `the extension ${quoted(element.attributes.definition ?? '')}`);
    }
  }

  #visit(element: XmlElement, around: string): void {
    if (++this.#visits % TICK_EVERY === 0) this.#context.budget.tick();
    const owner = OWNERS.has(element.name) ? this.#context.idOf(element) : around;
    const shape = SHAPE_OF.get(element.name)!;
    for (const name in element.attributes) {
      const value = element.attributes[name]!.trim();
      if (value === '' || name === 'xmlns' || name.startsWith('xml:') || name.startsWith('xmlns:')) continue;
      if (name === 'hushflow:doubt' && element.name === 'sequenceFlow') continue;
      if (BEHAVIOUR_EVENTS.has(name) && this.#context.find(value)?.name === 'signalEventDefinition') continue;
      const isKnown = name.includes(':')
        ? this.#isKnown(namespaceOf(element, name), localName(name), element, value)
        : shape.attributes.has(name) && (VALUES.get(name)?.test(value) ?? true);
      if (!isKnown) this.#add(owner, element, `the attribute ${name}=${quoted(value)}`);
      else if (REFERENCES.has(name)) this.#follow(value, owner);
    }
    // ISO 8601 reads R0 as no repetition, which leaves open whether the timer fires at all.
    if (element.name === 'timeCycle' && NO_ROUNDS.test(element.text))
      this.#add(owner, element, `the timer cycle ${quoted(element.text.trim())}`);
    if (element.name === 'eventDefinitionRef') this.#follow(element.text, owner);
    if (element.name === 'callActivity' && isExpression(calledBy(element)))
      this.#add(owner, element, `the call of ${quoted(calledBy(element))}, which is worked out as the case runs`);
    for (const child of element.children) {
      if (!this.#context.isStandard(child)) this.#visitExtension(child, element, owner);
      else if (child.name === 'extensionElements')
        for (const extension of child.children) this.#visitExtension(extension, element, owner);
      else if (shape.children.has(child.name)) this.#visit(child, owner);
      else if (!HARMLESS_ELEMENTS.has(child.name)) this.#add(owner, child, `the element <${child.tag}>`);
    }
  }

  #visitExtension(element: XmlElement, on: XmlElement, owner: string): void {
    const isKnown = this.#context.isStandard(element)
      ? HARMLESS_ELEMENTS.has(element.name)
      : this.#isKnown(namespaceOf(element), element.name, on, '', element);
    if (isKnown) return;
    // The copy of an EPC or a WS-BPEL process says what it has left out.
    const { what, keepsFlow } = element.attributes;
    if (element.tag === 'hushflow:unread' && what)
      this.unread.push({ owner, offset: element.offset, what, keepsFlow: flag(keepsFlow, false) });
    else this.#add(owner, element, `the element <${element.tag}>`);
  }

  #isKnown(namespace: string, name: string, on: XmlElement, value: string, element?: XmlElement): boolean {
    const vendor = this.#vendorOf(namespace);
    this.vendors.add(vendor);
    if (!vendor || vendor === 'modeller') return vendor === 'modeller';
    return isKnownExtension(name, { on, value, element, file: this.#context.file });
  }

  #follow(reference: string, owner: string): void {
    const shared = this.#context.find(reference);
    if (!shared || OWNERS.has(shared.name) || !SHAPE_OF.has(shared.name)) return;
    if (!this.#inShared.has(shared)) {
      const before = this.unread.length;
      this.#inShared.set(shared, undefined);
      this.#visit(shared, owner);
      this.#inShared.set(shared, this.unread.splice(before)[0]);
    }
    const unread = this.#inShared.get(shared);
    if (unread) this.unread.push({ ...unread, owner });
  }

  #add(owner: string, { offset }: XmlElement, what: string): void {
    this.unread.push({ owner, offset, what });
  }
}
