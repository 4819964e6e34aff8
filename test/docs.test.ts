import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './support/command.ts';
import { pages, testTranscripts } from './support/transcripts.ts';

testTranscripts('console');

test('every link between pages leads to a file', () => {
  const broken = pages.flatMap((page) =>
    [
      ...readFileSync(join(root, page), 'utf8')
        .replace(/^```[^]*?^```$|`.*?`/gm, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ]
      .filter(([, target]) => !existsSync(join(root, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
