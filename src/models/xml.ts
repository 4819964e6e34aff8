import { Parser } from 'saxen';
import { MAX_NESTING, type Source } from '../base/source.ts';

const MAX_TAGS = 8_000_000;

export interface XmlElement {
  /** Without a namespace prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: XmlElement[];
  /** The text directly inside it. */
  text: string;
  readonly offset: number;
}

/** Reads a whole document, but for the insides of elements named in `skipped`. Declared entities are refused. */
export function readXml(source: Source, skipped: ReadonlySet<string> = new Set()): XmlElement {
  checkTagCount(source);
  const document: XmlElement = { name: '', attributes: {}, children: [], text: '', offset: 0 };
  const open = [document];
  let skipDepth = 0;
  let isInDoctype = false;
  // saxen finds positions by counting lines from the top, so we follow along instead.
  let offset = -1;
  let next = 0;
  const advance = (markup: string): void => {
    offset = source.text.indexOf(markup, next);
    next = offset + markup.length;
  };
  const malformed = (at: number, what: string): never => {
    throw source.errorAt(at, 'xml/malformed', `This is not well-formed XML: ${what}.`, 'Export the file again, whole.');
  };
  const parser = new Parser();
  parser.on('openTag', (tag) => {
    advance(`<${tag}`);
    if (open.length + skipDepth > MAX_NESTING) {
      throw source.errorAt(
        offset,
        'file/too-deep',
        `Elements nest more than ${MAX_NESTING} deep.`,
        'Flatten the model.',
      );
    }
    const name = tag.slice(tag.indexOf(':') + 1);
    if (skipDepth > 0 || skipped.has(name)) return void skipDepth++;
    if (open.length === 1 && document.children.length > 0) malformed(offset, 'it has a second root element');
    const attributes =
      readAttributes(source.text, next) ?? malformed(offset, 'an attribute is repeated, or not name="value"');
    const element = { name, attributes, children: [], text: '', offset };
    open[open.length - 1].children.push(element);
    open.push(element);
  });
  parser.on('closeTag', () => (skipDepth > 0 ? skipDepth-- : open.pop()));
  parser.on('text', (text) => {
    if (skipDepth === 0) open[open.length - 1].text += unescapeXml(text);
  });
  parser.on('cdata', (text) => {
    advance(`<![CDATA[${text}`);
    if (skipDepth === 0) open[open.length - 1].text += text;
  });
  parser.on('comment', (text) => advance(`<!--${text}`));
  parser.on('question', advance);
  parser.on('attention', (text) => {
    advance(text);
    isInDoctype ||= text.startsWith('<!DOCTYPE') && text.includes('[');
    if (!text.includes('<!ENTITY')) return;
    const message = 'The file declares XML entities, which are never expanded.';
    throw source.errorAt(offset, 'xml/entity', message, 'Write their text in place, and remove the DOCTYPE.');
  });
  // saxen takes the end of a DOCTYPE's declarations for stray text.
  parser.on('warn', ({ message }) => (isInDoctype ? (isInDoctype = false) : malformed(Math.max(offset, 0), message)));
  parser.on('error', ({ message }) => {
    if (/end of file|unclosed/.test(message)) malformed(source.text.trimEnd().length, 'the file is cut off');
    const isMismatch = message.includes('mismatch') && skipDepth === 0;
    if (isMismatch) malformed(open[open.length - 1].offset, 'this element is closed by another tag');
    malformed(Math.max(source.text.indexOf('<', next), 0), message);
  });
  parser.parse(source.text);
  return document.children[0] ?? malformed(0, 'it has no element');
}

/** The tree of a file that is all tiny tags would fill the heap. */
function checkTagCount(source: Source): void {
  if (source.text.length <= MAX_TAGS) return;
  let at = -1;
  for (let tags = 0; tags <= MAX_TAGS; tags++) if ((at = source.text.indexOf('<', at + 1)) < 0) return;
  throw source.errorAt(
    at,
    'file/too-large',
    `The file has more than ${MAX_TAGS / 1e6} million tags.`,
    'Split the model.',
  );
}

const ATTRIBUTE = /\s+([^\s=/<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/y;
const TAG_END = /\s*\/?>/y;

/** saxen's own reader refuses white space round `=`, which XML allows. */
function readAttributes(text: string, from: number): Record<string, string> | undefined {
  const attributes: Record<string, string> = {};
  TAG_END.lastIndex = ATTRIBUTE.lastIndex = from;
  for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
    if (Object.hasOwn(attributes, match[1])) return undefined;
    attributes[match[1]] = unescapeXml(match[2] ?? match[3]);
    TAG_END.lastIndex = ATTRIBUTE.lastIndex;
  }
  return TAG_END.test(text) ? attributes : undefined;
}

/** The name of the root element without its prefix, if the text starts like XML. */
export function rootElementName(text: string): string | undefined {
  let root: string | undefined;
  const parser = new Parser();
  parser.on('error', () => {});
  parser.on('openTag', (tag) => {
    root = tag.slice(tag.indexOf(':') + 1);
    parser.stop();
  });
  parser.parse(text);
  return root;
}

export function childNamed(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === name);
}

export function escapeXml(text: string): string {
  return text.replace(/[<>&"'\n\t]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

const MAX_CODE_POINT = 0x10ffff;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** saxen's own decoder cuts code points to 16 bits. */
export function unescapeXml(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(x[\da-fA-F]+|\d+)|(amp|lt|gt|quot|apos));/g, (whole, code?: string, name = '') =>
    code ? (Number(`0${code}`) > MAX_CODE_POINT ? whole : String.fromCodePoint(Number(`0${code}`))) : ENTITIES[name],
  );
}
