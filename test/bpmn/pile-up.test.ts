import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../src/api/library.ts';

test('a deadlock is found though messages pile up in more states than can be searched', async () => {
  const content = readFileSync(new URL('../../examples/tender.bpmn', import.meta.url), 'utf8').replace(
    'sourceRef="send_references" targetRef="again"',
    'sourceRef="send_references" targetRef="submit"',
  );
  const spec = { name: 'a.yaml', content: 'soundness: true' };
  const { findings } = await check({ model: { name: 'a.bpmn', content }, spec, maxStates: 200_000 });
  expect(findings[0].title).toBe('The case can get stuck at "References received"');
});
