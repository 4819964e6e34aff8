import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';

const corpus = process.env.HUSHFLOW_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

export const corpusPath = (...parts) => join(corpus, ...parts);

/** As the library takes it. */
export const corpusFile = (...parts) => ({ name: corpusPath(...parts), content: readFileSync(corpusPath(...parts)) });

export const corpusText = (...parts) => readFileSync(corpusPath(...parts), 'utf8');

/** The rows of a .csv, .tsv or .jsonl file. */
export function corpusRows(...parts) {
  const text = corpusText(...parts);
  if (parts.at(-1).endsWith('.jsonl'))
    return text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return parse(
    text,
    parts.at(-1).endsWith('.tsv') ? { columns: true, delimiter: '\t', quote: false } : { columns: true },
  );
}
