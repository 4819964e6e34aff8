import { isMap, isSeq, type Node, visit } from 'yaml';
import type { Job } from '../../analyses/job.ts';
import { type InputFile, Source } from '../../base/source.ts';
import { edited, type TextEdit } from '../../base/text-edit.ts';
import { editBlockList, readsAs, withLineEndsOf } from '../../spec/edit.ts';
import { readSpec } from '../../spec/read.ts';
import { type Spec, specPathFor } from '../../spec/spec.ts';
import { addPair, endOfNode, insertLines, scalar, spliced, startOfNode } from '../../spec/yaml-text.ts';
import { nodeAt, parseYaml } from '../../spec/yaml.ts';
import type { FetchLimit } from './notation.ts';

export interface EditedSpec {
  readonly file: InputFile;
  readonly spec: Spec;
}

/** The user's spec file, edited in place, with what each observer may still fetch. */
export function editedSpec({ spec, source, request }: Job, limits: readonly FetchLimit[]): EditedSpec {
  const name = request.spec?.name ?? specPathFor(source.name);
  const given = spec.source?.text ?? '';
  const plain = limits.reduce((own, limit) => withLimit(own, limit) ?? own, given);
  const full = limits.reduce((own, limit) => withLimit(own, limit)!, withoutAliases(given));
  const { data } = readSpec(new Source({ name, content: full }));
  const text = readsAs(new Source({ name, content: plain }), data) ? plain : full;
  const file = { name, content: request.spec ? withLineEndsOf(request.spec, text) : text };
  return { file, spec: readSpec(new Source(file)) };
}

/** Undefined if an alias stands for the observer. */
function withLimit(text: string, { observer, fetchers, kept }: FetchLimit): string | undefined {
  const document = parseYaml(new Source({ name: '', content: text }));
  const top = document.contents;
  const word = (item: string): string => scalar(item, isMap(top) && top.flow === true);
  const list = (items: readonly string[]): string => `[${items.map(word).join(', ')}]`;
  const sees = `${word('sees')}: ${fetchers.length > 1 ? list(fetchers) : word(fetchers[0])}`;
  const fetches = `${word('fetches')}: ${list(kept)}`;
  const entry = [`${word(observer)}:`, ...[sees, fetches].map(indented)];
  const [inline, section] = [`${entry[0]} { ${sees}, ${fetches} }`, ['observers:', ...entry.map(indented)]];
  if (!isMap(top)) return insertLines(text, text.length, 0, section);
  const path = ['observers', observer, 'fetches'];
  const [all, own, old] = path.map((_, at) => nodeAt(document, path.slice(0, at + 1)) as Node);
  if (all === top) return addPair(text, top, `${word('observers')}: { ${inline} }`, section);
  if (!isMap(all) || !isMap(own)) return undefined;
  if (own === all) return addPair(text, all, inline, entry);
  if (old === own) return addPair(text, own, fetches, [fetches]);
  if (isSeq(old) && !old.flow && kept.length > 0) {
    const present = old.items.map(String);
    return editBlockList(
      text,
      old,
      (at) => kept.includes(present[at]),
      kept.filter((own) => !present.includes(own)),
    );
  }
  const end = text.slice(0, endOfNode(old)).trimEnd().length;
  // The dashes of a list may stand right below its key, and a bracket may not.
  return spliced(text, startOfNode(old), end, (isSeq(old) && !old.flow ? ' ' : '') + list(kept));
}

function indented(line: string): string {
  return `  ${line}`;
}

/** With each alias written out, a change to one observer is no change to another. */
function withoutAliases(text: string): string {
  const document = parseYaml(new Source({ name: '', content: text }));
  const edits: TextEdit[] = [];
  visit(document, {
    Alias(_, alias) {
      const value = JSON.stringify(alias.resolve(document)!.toJS(document, { maxAliasCount: -1 }));
      edits.push({ start: startOfNode(alias), end: endOfNode(alias), text: value });
    },
  });
  return edited(text, edits);
}
