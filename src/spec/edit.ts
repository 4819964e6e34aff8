import { isMap, isNode, isSeq, type Node, type YAMLSeq } from 'yaml';
import { type InputFile, Source } from '../base/source.ts';
import type { Level } from '../models/process/element.ts';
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

/**
 * The text of a spec file with these lists under `labels`. It is edited in place, since printing the document anew would
 * change the user's layout, and then read back to make sure that nothing else has changed.
 */
export function withLabels(file: InputFile, lists: Readonly<Record<Level, readonly string[]>>): string {
  const source = new Source(file);
  const { data } = readSpec(source);
  const labels = { ...data.labels };
  let { text } = source;
  for (const [level, wanted] of Object.entries(lists) as [Level, string[]][]) {
    const present = labels[level] ?? [];
    if (JSON.stringify(present) === JSON.stringify(wanted)) continue;
    const [isPresent, isWanted] = [new Set(present), new Set(wanted)];
    const added = wanted.filter((item) => !isPresent.has(item));
    labels[level] = [...present.filter((item) => isWanted.has(item)), ...added];
    text = withList(text, level, present, labels[level], added);
  }
  if (text !== source.text && !readsAs(new Source({ name: file.name, content: text }), { ...data, labels })) {
    const remedy = 'Write the lists under "labels" out in full, without anchors.';
    throw source.errorAt(
      0,
      'spec/cannot-edit',
      'The labels cannot be changed without changing other parts of this file.',
      remedy,
    );
  }
  return withLineEndsOf(file, text);
}

export function withLineEndsOf(file: InputFile, text: string): string {
  const hasCarriageReturns = typeof file.content === 'string' ? file.content.includes('\r') : file.content.includes(13);
  return hasCarriageReturns ? text.replaceAll('\n', '\r\n') : text;
}

export function readsAs(source: Source, expected: object): boolean {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)) : value;
  try {
    return JSON.stringify(readSpec(source).data, sorted) === JSON.stringify(expected, sorted);
  } catch {
    return false;
  }
}

function withList(
  text: string,
  level: Level,
  present: readonly string[],
  wanted: readonly string[],
  added: readonly string[],
): string {
  const top = parseYaml(new Source({ name: '', content: text })).contents;
  const isJson = isMap(top) && top.flow === true;
  const inline = `[${wanted.map((item) => scalar(item, isJson)).join(', ')}]`;
  const block = [`${level}:`, ...wanted.map((item) => `  - ${scalar(item, false)}`)];
  const labelsBlock = ['labels:', ...block.map((line) => `  ${line}`)];
  if (!isMap(top)) return insertLines(text, text.length, 0, labelsBlock);
  const labels = pairNamed(top, 'labels')?.value;
  if (!isMap(labels)) return addPair(text, top, `"labels": { "${level}": ${inline} }`, labelsBlock);
  const list = pairNamed(labels, level)?.value;
  if (!isNode(list)) return addPair(text, labels, `${isJson ? `"${level}"` : level}: ${inline}`, block);
  const isWanted = new Set(wanted);
  if (isSeq(list) && !list.flow && wanted.length > 0)
    return editBlockList(text, list, (index) => isWanted.has(present[index]), added);
  const last =
    isSeq(list) && list.flow && wanted.length === present.length + added.length ? list.items.at(-1) : undefined;
  if (isNode(last))
    return spliced(text, endOfNode(last), endOfNode(last), added.map((item) => `, ${scalar(item, isJson)}`).join(''));
  const [start, end] = [startOfNode(list), text.slice(0, endOfNode(list)).trimEnd().length];
  if (start >= end) return spliced(text, end, end, ` ${inline}`);
  return spliced(text, start, end, isSeq(list) && !list.flow ? ` ${inline}` : inline);
}

export function editBlockList(
  text: string,
  list: YAMLSeq,
  keeps: (index: number) => boolean,
  added: readonly string[],
): string {
  const lines = added.map((item) => `- ${scalar(item, false)}`);
  let edited = insertLines(text, endOfNode(list), columnOf(text, startOfNode(list)), lines);
  for (const [index, item] of [...(list.items as Node[]).entries()].reverse()) {
    if (keeps(index)) continue;
    // An item may stand below its dash.
    let start = startOfNode(item) - columnOf(edited, startOfNode(item));
    while (start > 0 && !/^\s*-\s/.test(edited.slice(start, lineEnd(edited, start))))
      start -= 1 + columnOf(edited, start - 1);
    edited = spliced(edited, start, lineEnd(edited, endOfNode(item) - 1), '');
  }
  return edited;
}
