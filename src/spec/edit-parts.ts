import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { type InputFile, Source } from '../base/source.ts';
import { readSpec } from './read.ts';
import { parseYaml } from './yaml.ts';
import {
  addPair,
  columnOf,
  endOfNode,
  insertLines,
  lineEnd,
  pairNamed,
  scalar,
  spliced,
  startOfNode,
} from './yaml-text.ts';

/** The text of a spec file, and what has been taken out of it. */
export interface Pruned {
  text: string;
  dropped: string[];
}

/** One item of a list, or one key of a map with its value. */
interface Part {
  within: YAMLMap | YAMLSeq;
  item: Node | Pair;
}

/** Lists of entries that would say something else if a piece of one were missing. */
const WHOLE_ENTRIES = new Set(['opacity', 'temporal', 'goals', 'waivers']);

/** The text of a spec file with one more entry in a list at its top, unless the list has it already. */
export function withEntry(file: InputFile, key: 'opacity', entry: Readonly<Record<string, string>>): string {
  const source = new Source(file);
  const entriesIn = (own: Source): readonly Record<string, unknown>[] => readSpec(own).data[key] ?? [];
  const isThere = (own: Source): boolean =>
    entriesIn(own).some((other) => Object.entries(entry).every(([name, value]) => other[name] === value));
  if (isThere(source)) return source.text;
  const top = parseYaml(source).contents;
  const isJson = isMap(top) && top.flow === true;
  const pairs = Object.entries(entry).map(([name, value]) => `${scalar(name, isJson)}: ${scalar(value, isJson)}`);
  const [inline, block] = [`{ ${pairs.join(', ')} }`, pairs.map((pair, at) => `${at === 0 ? '-' : ' '} ${pair}`)];
  const section = [`${key}:`, ...block.map((line) => `  ${line}`)];
  const { text } = source;
  if (!isMap(top)) return insertLines(text, text.length, 0, section);
  const list = pairNamed(top, key)?.value;
  if (!isNode(list)) return addPair(text, top, `"${key}": [${inline}]`, section);
  if (!isSeq(list)) {
    const remedy = `Write the list under "${key}" out in full, without anchors.`;
    throw source.errorAt(startOfNode(list), 'spec/cannot-edit', 'Nothing can be added to this list.', remedy);
  }
  if (!list.flow) return insertLines(text, endOfNode(list), columnOf(text, startOfNode(list)), block);
  const last = list.items.at(-1);
  const at = isNode(last) ? endOfNode(last) : startOfNode(list) + 1;
  return spliced(text, at, at, last ? `, ${inline}` : inline);
}

/** With these selectors in the place of one. `isItem` says that it stands in a list. */
export function withSelectors(text: string, node: Node, selectors: readonly string[], isItem: boolean): string {
  const start = startOfNode(node);
  const lead = text.slice(start - columnOf(text, start), start);
  const joined = selectors
    .map((own) => JSON.stringify(own))
    .join(isItem && /^\s*-\s+$/.test(lead) ? `\n${lead}` : ', ');
  return spliced(text, ...spanOf(text, node), isItem || selectors.length === 1 ? joined : `[${joined}]`);
}

/** With one pair for each of these keys in the place of one, all with its value. */
export function withKeys(text: string, map: YAMLMap, pair: Pair, keys: readonly string[]): string {
  const [start, end] = spanOf(text, pair);
  const value = text.slice(endOfNode(pair.key as Node), end);
  const gap = map.flow ? ', ' : `\n${' '.repeat(columnOf(text, start))}`;
  return spliced(text, start, end, keys.map((key) => JSON.stringify(key) + value).join(gap));
}

/**
 * Without the smallest part around this offset that the rest can do without. A whole property stays as a comment, where its
 * lines are its own. Undefined if no part is there, or none under `key`.
 */
export function withoutPartAt(text: string, offset: number, key?: string): Pruned | undefined {
  const parts = partsAround(text, offset);
  if (parts.length === 0 || (key !== undefined && keyOf(parts[0]) !== key)) return undefined;
  const isEntry = WHOLE_ENTRIES.has(keyOf(parts[0]));
  const isOneOfTasks = parts.length === 4 && keyOf(parts[2]) === 'task' && parts[3].within.items.length > 1;
  if (isEntry && !isOneOfTasks) parts.length = Math.min(parts.length, 2);
  const dropped = [text.slice(...spanOf(text, parts.at(-1)!.item)).replace(/\s*\n\s*/g, ', ')];
  let hasEmptied = false;
  while (parts.length > 1 && parts.at(-1)!.within.items.length === 1 && keyOf(parts.at(-1)!) !== 'sees') {
    parts.pop();
    hasEmptied = true;
  }
  const { within, item } = parts.at(-1)!;
  // An observer that sees nothing is still an observer.
  if (isPair(item) && isNode(item.value) && keyOf(parts.at(-1)!) === 'sees' && (hasEmptied || isScalar(item.value)))
    return { text: spliced(text, endOfNode(item.key as Node), spanOf(text, item)[1], ': []'), dropped };
  const [start, end] = spanOf(text, item);
  if (within.flow) {
    const others = (within.items as Part['item'][]).filter((own) => own !== item);
    const inside = others.map((own) => text.slice(...spanOf(text, own))).join(', ');
    return { text: spliced(text, ...spanOf(text, within), isMap(within) ? `{ ${inside} }` : `[${inside}]`), dropped };
  }
  const [first, next] = [start - columnOf(text, start), within.items[1] as Part['item'] | undefined];
  // The first key of a map in a list shares its line with the dash.
  if (isMap(within) && next && text.slice(first, start).trim() !== '')
    return { text: spliced(text, start, spanOf(text, next)[0], ''), dropped };
  const from = isSeq(within) ? text.lastIndexOf('-', start - 1) : start;
  const lines = [from - columnOf(text, from), lineEnd(text, end - 1)] as const;
  const comment = isEntry && !isOneOfTasks ? text.slice(...lines).replace(/^(?=.)/gm, '# ') : '';
  return { text: spliced(text, ...lines, comment), dropped };
}

/** From the top down. */
function partsAround(text: string, offset: number): Part[] {
  const parts: Part[] = [];
  let within: unknown = parseYaml(new Source({ name: '', content: text })).contents;
  while (isCollection(within)) {
    const item = (within.items as Part['item'][]).findLast((own) => spanOf(text, own)[0] <= offset);
    if (!item) break;
    parts.push({ within, item });
    within = isPair(item) ? item.value : item;
  }
  return parts;
}

function keyOf({ item }: Part): string {
  return isPair(item) && isScalar(item.key) ? String(item.key.value) : '';
}

function spanOf(text: string, item: Node | Pair): [start: number, end: number] {
  const [first, last] = (isPair(item) ? [item.key, item.value ?? item.key] : [item, item]) as Node[];
  let end = endOfNode(last);
  while (end > startOfNode(first) && /\s/.test(text[end - 1])) end--;
  return [startOfNode(first), end];
}
