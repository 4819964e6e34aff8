import type { InputError } from '../../base/diagnostic.ts';
import type { Source } from '../../base/source.ts';
import { offerNearest, quoted } from '../../base/words.ts';
import { childNamed, localName, namespaceOf, type XmlElement } from '../xml/read.ts';
import { BPEL_ROOT } from './root.ts';
import type { BpelLink, BpelVariable, VariablePath } from './syntax.ts';
import { feelConstant, feelPath } from './xpath.ts';

/** Whom a partner link leads to. A partner with several links tells their messages apart by `prefix`. */
interface Partner {
  readonly partner: XmlElement;
  readonly prefix: string;
}

interface Declared {
  variable: BpelVariable;
  link: BpelLink;
  'partner link': Partner;
}

/** The names in force at one place of a process. An inner declaration hides an outer one. */
export class BpelNames {
  readonly #source: Source;
  readonly #outer: BpelNames | undefined;
  readonly #tables: { [Kind in keyof Declared]: Map<string, Declared[Kind]> } = {
    variable: new Map(),
    link: new Map(),
    'partner link': new Map(),
  };
  /** How often each name has been given to a variable or link anywhere in the process. */
  readonly #uses: Map<string, number>;
  /** By the one form that it gets, the ways in which the process writes a text. */
  readonly #spellings: Map<string, Set<string>>;
  /** The variables that are looked into with an absolute path, and with a relative one. */
  readonly #entered: readonly [Set<BpelVariable>, Set<BpelVariable>];
  readonly #single: Set<string>;

  constructor(source: Source, outer?: BpelNames) {
    this.#source = source;
    this.#outer = outer;
    this.#uses = outer ? outer.#uses : new Map();
    this.#spellings = outer ? outer.#spellings : new Map();
    this.#single = outer ? outer.#single : new Set();
    this.#entered = outer ? outer.#entered : [new Set(), new Set()];
  }

  /** A copy fails unless each of its ends selects one node. That of an end with `[1]` may be one of several. */
  noteSingle(end: VariablePath): void {
    if (end.selects !== 'first' || end.path.at(-1)![0] === '@') this.#single.add(feelPath(end));
  }

  isSingle(path: VariablePath): boolean {
    return this.#single.has(feelPath(path));
  }

  notePath(variable: BpelVariable, isAbsolute: boolean): void {
    this.#entered[isAbsolute ? 0 : 1].add(variable);
  }

  /** Only the WSDL tells which absolute path names the same element as a relative one. */
  mixesPaths(variables: ReadonlySet<BpelVariable>): boolean {
    return this.#entered.every((entered) => [...entered].some((variable) => variables.has(variable)));
  }

  noteText(text: string): void {
    const form = feelConstant(text);
    this.#spellings.set(form, (this.#spellings.get(form) ?? new Set()).add(text.trim()));
  }

  /** Texts such as '07' and '7', which differ as texts and are the same number. */
  confusedTexts(): string[] | undefined {
    return [...this.#spellings.values()].map((own) => [...own]).find(({ length }) => length > 1);
  }

  inner(): BpelNames {
    return new BpelNames(this.#source, this);
  }

  variable(name: string): BpelVariable | undefined {
    return this.#find('variable', name);
  }

  declareVariable(xml: XmlElement, name: string): BpelVariable {
    const { messageType, element, type, faultMessageType = messageType, faultElement = element } = xml.attributes;
    const [kind, written] =
      Object.entries({ message: faultMessageType, element: faultElement, type }).find(([, own]) => own) ?? [];
    const variable = { xml, name: this.#unique(name), type: written ? `${kind} ${qualifiedName(xml, written)}` : '' };
    this.#tables.variable.set(name, variable);
    return variable;
  }

  declareLink(xml: XmlElement): BpelLink {
    const { name = '' } = xml.attributes;
    const link = { xml, name: this.#unique(`link ${name.replaceAll('.', '_')}`) };
    this.#tables.link.set(name, link);
    return link;
  }

  declarePartners(scope: XmlElement): void {
    const table = this.#tables['partner link'];
    const namesIn = (xml: XmlElement): [string, XmlElement][] =>
      listIn(xml, 'partnerLink').map((link) => [link.attributes.name?.trim() ?? '', link]);
    for (const [name, partner] of namesIn(scope)) table.set(name, { partner, prefix: '' });
    for (const partner of listIn(scope, 'partner')) {
      const links = namesIn(partner);
      if (links.length > 1) for (const [name] of links) table.set(name, { partner, prefix: `${name} ` });
    }
  }

  partnerOf(xml: XmlElement): Partner {
    return this.require('partner link', xml, xml.attributes.partnerLink);
  }

  /** What `xml` refers to by this name. */
  require<Kind extends keyof Declared>(kind: Kind, xml: XmlElement, name = ''): Declared[Kind] {
    const found = this.#find(kind, name.trim());
    if (found) return found;
    const message = name ? `There is no ${kind} ${quoted(name)} here.` : `This <${xml.name}> names no ${kind}.`;
    throw this.error(xml, 'bpel/unknown-name', message, `Declare it. ${offerNearest(name, this.#known(kind))}`);
  }

  error(xml: XmlElement, code: string, message: string, remedy: string): InputError {
    return this.#source.errorAt(xml.offset, code, message, remedy);
  }

  #find<Kind extends keyof Declared>(kind: Kind, name: string): Declared[Kind] | undefined {
    return this.#tables[kind].get(name) ?? (this.#outer && this.#outer.#find(kind, name));
  }

  #known(kind: keyof Declared): string[] {
    return [...this.#tables[kind].keys(), ...(this.#outer ? this.#outer.#known(kind) : [])];
  }

  #unique(wanted: string): string {
    const name = wanted.replace(/[`.]/g, '_');
    const count = (this.#uses.get(name) ?? 0) + 1;
    this.#uses.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  }
}

/** As `{namespace}name`. The names of the standard are the same in each version, so they get no namespace. */
export function qualifiedName(xml: XmlElement, written: string): string {
  const namespace = namespaceOf(xml, written.trim());
  return (BPEL_ROOT.namespace.test(namespace) ? '' : `{${namespace}}`) + localName(written.trim());
}

/** The `<item>` children of an element and of its `<items>`, which version 1.1 often leaves out. */
export function listIn(xml: XmlElement, item: string): XmlElement[] {
  return [...xml.children, ...(childNamed(xml, `${item}s`)?.children ?? [])].filter(({ name }) => name === item);
}

/** An expression, which is an element in version 2.0 and an attribute in 1.1. */
export function expressionIn(xml: XmlElement, name: string): string | undefined {
  return childNamed(xml, name)?.text ?? xml.attributes[name];
}
