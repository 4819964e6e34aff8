import type { Source } from '../base/source.ts';
import { escapeXml, readXml, type XmlElement } from '../models/xml.ts';
import { type Edit, inserting, replacing, type Span } from './slip.ts';

const MARKUP = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<(\/?)[^\s/>]+(?:"[^"]*"|'[^']*'|[^>"'])*>/g;
const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

/** Edits to a well-formed XML text that leave the rest as it is. An element is named by the offset of its opening tag. */
export class XmlText {
  /** Outer ones first. */
  readonly elements: readonly XmlElement[];
  readonly #byOffset: ReadonlyMap<number, XmlElement>;
  readonly #ids: ReadonlySet<string | undefined>;
  readonly #text: string;
  /** For each element: where its opening tag ends, and where its closing tag starts and ends. */
  readonly #extents = new Map<number, { inside: number; closing: number; end: number }>();

  /** `elements` leaves out those named in `skipped`, with all that is inside them. */
  constructor(source: Source, skipped: readonly string[]) {
    const all = [readXml(source, new Set(skipped))];
    for (const { children } of all) for (const child of children) all.push(child);
    this.elements = all;
    this.#byOffset = new Map(all.map((element) => [element.offset, element]));
    this.#ids = new Set(all.map(({ attributes }) => attributes.id?.trim()));
    const text = (this.#text = source.text);
    const open: number[] = [];
    for (const { 0: tag, 1: slash, index } of text.matchAll(MARKUP)) {
      const end = index + tag.length;
      if (slash === '/') Object.assign(this.#extents.get(open.pop()!)!, { closing: index, end });
      else if (slash === '' && tag[1] !== '!') {
        this.#extents.set(index, { inside: end, closing: end, end });
        if (!tag.endsWith('/>')) open.push(index);
      }
    }
  }

  at(start: number): XmlElement {
    return this.#byOffset.get(start)!;
  }

  hasId(id: string): boolean {
    return this.#ids.has(id);
  }

  freshId(wish: string): string {
    let id = wish;
    while (this.hasId(id)) id += '_';
    return id;
  }

  openingTag(start: number): Span {
    return { start, end: this.#extents.get(start)!.inside };
  }

  /** A new element, with the namespace prefix of the one at `like`. `content` is markup. */
  element(like: number, name: string, attributes: Readonly<Record<string, string | number>>, content = ''): string {
    const tag = this.#nameAt(like).replace(/[^:]+$/, name);
    const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(`${value}`)}"`);
    return `<${tag}${written.join('')}${content === '' ? ' />' : `>${content}</${tag}>`}`;
  }

  /** Takes its line with it, if it has one to itself. */
  remove(start: number): Edit {
    return { start: start - this.#indentAt(start).length, end: this.#extents.get(start)!.end, text: '' };
  }

  insertAfter(start: number, markup: string): Edit {
    return inserting(this.#extents.get(start)!.end, this.#indentAt(start) + markup);
  }

  /** Puts markup first inside an element. */
  prepend(start: number, markup: string): Edit {
    const { inside, end } = this.#extents.get(start)!;
    if (inside < end) return inserting(inside, markup);
    return replacing({ start: end - '/>'.length, end }, `>${markup}</${this.#nameAt(start)}>`);
  }

  rename(start: number, name: string): Edit[] {
    const { closing, end } = this.#extents.get(start)!;
    const before = this.#nameAt(start);
    const places = closing < end ? [start + '<'.length, closing + '</'.length] : [start + '<'.length];
    return places.map((at) => replacing({ start: at, end: at + before.length }, before.replace(/[^:]+$/, name)));
  }

  /** Without a value, removes it. */
  setAttribute(start: number, name: string, value?: string | number): Edit {
    const text = value === undefined ? '' : ` ${name}="${escapeXml(`${value}`)}"`;
    for (const match of this.#text.slice(start, this.openingTag(start).end).matchAll(ATTRIBUTE)) {
      if (match[1] === name) return { start: start + match.index, end: start + match.index + match[0].length, text };
    }
    return inserting(start + '<'.length + this.#nameAt(start).length, text);
  }

  #nameAt(start: number): string {
    return /^<([^\s/>]+)/.exec(this.#text.slice(start, this.openingTag(start).end))![1];
  }

  #indentAt(start: number): string {
    let from = start;
    while (this.#text[from - 1] === ' ' || this.#text[from - 1] === '\t') from--;
    return this.#text[from - 1] === '\n' ? this.#text.slice(from - 1, start) : '';
  }
}
