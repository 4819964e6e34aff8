import * as v from 'valibot';
import { type Document, isCollection, isMap, isNode, isScalar, type Node, type Scalar } from 'yaml';
import type { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { offerNearest, quoted } from '../../base/words.ts';
import { specSchema } from './schema.ts';
import type { CheckedYaml, KeyPath, Spec } from './spec.ts';
import { oddSpaceError, parseYaml, valueOf } from './yaml.ts';

/** The models of a folder often share one spec file, and parsing it is a third of a small check. */
let last: { text: string; document: Document } | undefined;

export function readSpec(source: Source): Spec {
  if (last?.text !== source.text) last = { text: source.text, document: parseYaml(source) };
  return readYaml(source, specSchema, last.document);
}

export function readYaml<Schema extends v.GenericSchema>(
  source: Source,
  schema: Schema,
  document = parseYaml(source),
): CheckedYaml<v.InferOutput<Schema>> {
  const value = valueOf(document, source);
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (!result.success) throw oddSpaceError(source) ?? schemaError(source, document, schema, result.issues[0]);
  return {
    data: result.output,
    source,
    keys: Object.keys(value as object),
    blame: (path, within) => (code, message, remedy) => {
      const node = nodeAt(document, path);
      const offset =
        within !== undefined && isScalar(node) ? offsetWithin(source.text, node, within) : node?.range?.[0];
      return source.errorAt(offset ?? 0, code, message, remedy);
    },
  };
}

/** Where a letter of a text stands in the file, past quotes, escapes and the indentation of a block. */
function offsetWithin(text: string, node: Scalar, within: number): number {
  const [start, end] = node.range!;
  let at = node.type?.startsWith('BLOCK') ? text.indexOf('\n', start) : start + (node.type === 'PLAIN' ? 0 : 1);
  const value = String(node.value);
  for (let index = 0; index <= within && index < value.length; index++) {
    const found = /\s/.test(value[index]) ? -1 : text.indexOf(value[index], at);
    if (found >= 0 && found < end) at = found + (index < within ? 1 : 0);
  }
  return at;
}

/** The node at the path or, where the path leaves the document, the last one on the way. */
function nodeAt(document: Document, path: KeyPath): Node | undefined {
  let node: unknown = document.contents;
  for (const key of path) {
    const next: unknown = isCollection(node) ? node.get(key, true) : undefined;
    if (!isNode(next)) break;
    node = next;
  }
  return isNode(node) ? node : undefined;
}

function schemaError(source: Source, document: Document, schema: v.GenericSchema, first: v.GenericIssue): InputError {
  const [issue, path] = deepest(first);
  const key = String(path.at(-1));
  if (issue.type === 'strict_object' && issue.expected === 'never') {
    const parent = nodeAt(document, path.slice(0, -1));
    const pair = isMap(parent)
      ? parent.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const offset = (isNode(pair?.key) ? pair.key : parent)?.range?.[0] ?? 0;
    const remedy = offerNearest(key, keysAt(schema, path.slice(0, -1)));
    return source.errorAt(offset, 'spec/unknown-key', `The key ${quoted(key)} is unknown here.`, remedy);
  }
  const offset = nodeAt(document, path)?.range?.[0] ?? 0;
  const where = path.length > 0 ? quoted(path.join('.')) : 'The file';
  if (issue.received === 'undefined')
    return source.errorAt(offset, 'spec/missing-key', `${where} is missing.`, `Add ${quoted(key)}.`);
  const wanted = issue.message.startsWith('Invalid') ? plainly(issue.expected ?? 'another value') : issue.message;
  const remedy =
    issue.received === 'Object' ? `Write ${wanted}. A name that holds ": " needs quotes.` : `Write ${wanted}.`;
  return source.errorAt(
    offset,
    'spec/bad-value',
    `${where} must be ${wanted}, not ${plainly(issue.received)}.`,
    remedy,
  );
}

/** A union reports on each of its options. The one that got furthest into the value is the one the user meant. */
function deepest(issue: v.GenericIssue, prefix: KeyPath = []): [v.GenericIssue, KeyPath] {
  const path = [...prefix, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  return (issue.issues ?? [])
    .map((inner) => deepest(inner, path))
    .reduce((best, next) => (next[1].length > best[1].length ? next : best), [issue, path]);
}

interface SchemaParts {
  entries?: Record<string, SchemaParts>;
  wrapped?: SchemaParts;
  item?: SchemaParts;
  value?: SchemaParts;
  options?: SchemaParts[];
}

function keysAt(schema: object | undefined, path: KeyPath): string[] {
  const { entries, wrapped, item, value, options } = (schema ?? {}) as SchemaParts;
  if (wrapped || options) return (options ?? [wrapped]).flatMap((inner) => keysAt(inner, path));
  if (path.length === 0) return Object.keys(entries ?? {});
  const inner = entries?.[path[0]] ?? item ?? value;
  return inner ? keysAt(inner, path.slice(1)) : [];
}

const TYPE_NAMES = new Map([
  ['Object', 'a map of keys'],
  ['Array', 'a list'],
  ['boolean', 'true or false'],
  ['number', 'a number'],
  ['string', 'a text'],
  ['null', 'empty'],
]);

function plainly(type: string): string {
  return TYPE_NAMES.get(type) ?? type.replace(/^\((.*)\)$/, '$1').replaceAll(' | ', ' or ');
}
