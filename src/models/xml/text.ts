import { closure } from '../../base/collections.ts';
import type { Source } from '../../base/source.ts';
import { attributeSpan, escapeXml, namespaceOf, readXml, type XmlElement } from './read.ts';
import { contains, type TextEdit, edited, inserting, replacing, type Span } from '../../base/text-edit.ts';

/** Edits to a well-formed XML text that leave the rest as it is. An element is named by the offset of its opening tag. */
export class XmlText {
  /** Outer ones first. */
  readonly elements: readonly XmlElement[];
  readonly #byOffset: ReadonlyMap<number, XmlElement>;
  readonly #ids: ReadonlySet<string | undefined>;
  readonly #text: string;

  /** `elements` leaves out those named in `skipped`, with all that is inside them. */
  constructor(source: Source, skipped: readonly string[]) {
    const all = [readXml(source, new Set(skipped))];
    for (const { children } of all) for (const child of children) all.push(child);
    this.elements = all;
    this.#byOffset = new Map(all.map((element) => [element.offset, element]));
    this.#ids = new Set(all.map(({ attributes }) => attributes.id?.trim()));
    this.#text = source.text;
  }

  at(start: number): XmlElement {
    return this.#byOffset.get(start)!;
  }

  hasId(id: string): boolean {
    return this.#ids.has(id);
  }

  /** The id that a reference names, which may have a namespace prefix. */
  idIn(reference = ''): string {
    const text = reference.trim();
    return this.hasId(text) ? text : text.replace(/^.*:/, '');
  }

  freshId(wish: string): string {
    let id = wish;
    while (this.hasId(id)) id += '_';
    return id;
  }

  openingTag(start: number): Span {
    return { start, end: this.at(start).inside };
  }

  /** A new element, in the namespace of the one at `like`. `content` is markup. */
  element(like: number, name: string, attributes: Readonly<Record<string, string | number>>, content = ''): string {
    const tag = this.at(like).tag.replace(/[^:]+$/, name);
    // Some tools declare a namespace on each element that is in it.
    const prefix = tag.includes(':') ? tag.slice(0, tag.indexOf(':')) : '';
    const namespace = this.at(like).namespaces[prefix];
    const isLocal = namespace !== undefined && namespace !== this.elements[0].namespaces[prefix];
    const declared = isLocal ? { [prefix ? `xmlns:${prefix}` : 'xmlns']: namespace } : {};
    const written = Object.entries({ ...attributes, ...declared }).map(
      ([key, value]) => ` ${key}="${escapeXml(`${value}`)}"`,
    );
    return `<${tag}${written.join('')}${content === '' ? ' />' : `>${content}</${tag}>`}`;
  }

  /** Takes its line with it, if it has one to itself. */
  remove(start: number): TextEdit {
    return { start: start - this.indentAt(start).length, end: this.at(start).end, text: '' };
  }

  insertAfter(start: number, markup: string): TextEdit {
    return inserting(this.at(start).end, this.indentAt(start) + markup);
  }

  /** Puts markup first inside an element. */
  prepend(start: number, markup: string): TextEdit {
    const { inside, end } = this.at(start);
    if (inside < end) return inserting(inside, markup);
    return replacing({ start: end - '/>'.length, end }, `>${markup}</${this.at(start).tag}>`);
  }

  /** After the last child whose name is `earlier`, or else first. */
  insertChild(parent: XmlElement, markup: string, earlier: RegExp): TextEdit {
    const last = parent.children.findLast(({ name }) => earlier.test(name));
    if (last) return this.insertAfter(last.offset, markup);
    const [first] = parent.children;
    return first ? inserting(parent.inside, this.indentAt(first.offset) + markup) : this.prepend(parent.offset, markup);
  }

  rename(start: number, name: string): TextEdit[] {
    const { inside, end } = this.at(start);
    const closing = this.#text.lastIndexOf('<', end - 1);
    const before = this.at(start).tag;
    const places = inside < end ? [start + '<'.length, closing + '</'.length] : [start + '<'.length];
    return places.map((at) => replacing({ start: at, end: at + before.length }, before.replace(/[^:]+$/, name)));
  }

  /** Without a value, removes it. */
  setAttribute(start: number, name: string, value?: string | number): TextEdit {
    const text = value === undefined ? '' : ` ${name}="${escapeXml(`${value}`)}"`;
    const span = attributeSpan(this.#text, this.at(start), name);
    if (span) return { ...span, text };
    return inserting(start + '<'.length + this.at(start).tag.length, text);
  }

  /** The markup of an element, without the ids of those in its own namespace, which must be unique. */
  copyOf(start: number, changes: readonly TextEdit[] = []): string {
    const whole = this.at(start);
    const inside = [...closure([whole], ({ children }) => children)];
    const ids = inside.filter((own) => own.attributes.id !== undefined && namespaceOf(own) === namespaceOf(whole));
    const edits = ids.map(({ offset }) => this.setAttribute(offset, 'id'));
    const within = changes.filter((change) => contains({ start, end: whole.end }, change));
    return edited(this.#text, [...edits, ...within], { start, end: whole.end });
  }

  /** The line break and indent before an element, if it starts a line. */
  indentAt(start: number): string {
    let from = start;
    while (this.#text[from - 1] === ' ' || this.#text[from - 1] === '\t') from--;
    return this.#text[from - 1] === '\n' ? this.#text.slice(from - 1, start) : '';
  }
}
