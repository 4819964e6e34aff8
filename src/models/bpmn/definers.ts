import { extensionOf, type FileAccess } from '../../base/files.ts';
import { groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/problem.ts';
import { Source } from '../../base/source.ts';

const EXTENSIONS = new Set(['bpmn', 'bpmn2', 'xml']);
const PROCESS_TAG = /<(?:[^\s<>:]+:)?process(\s[^<]*)/g;
const ID = /\sid\s*=\s*(?:"([^"]*)"|'([^']*)')/g;

/** Finds the models that may define a process. It reads each of them once, on first use, and keeps only their ids. */
export function processIndex({ models = [], readFile }: FileAccess): (id: string) => readonly string[] {
  const idsIn = (name: string): { id: string; name: string }[] => {
    const content = EXTENSIONS.has(extensionOf(name)) ? readFile?.(name) : undefined;
    const tags = content === undefined ? [] : [...new Source({ name, content }).text.matchAll(PROCESS_TAG)];
    const ids = tags.flatMap(([, tag]) => [...tag.matchAll(ID)].map((match) => (match[1] ?? match[2]).trim()));
    // A slice would keep the file's whole text alive.
    return [...new Set(ids)].map((id) => ({ id: structuredClone(id), name }));
  };
  let index: Map<string, { name: string }[]> | undefined;
  return (wanted) => {
    index ??= groupBy(
      [...new Set(models)].flatMap((name) => unlessBad(() => idsIn(name)) ?? []),
      ({ id }) => id,
    );
    return index.get(wanted)?.map(({ name }) => name) ?? [];
  };
}

export function unlessBad<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
