import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../support/command.ts';

test('a check that would fill the heap of the program that calls it is unknown, and the next one is decided', () => {
  const content = `
    B = {(x, x) | x <- {1..4000}}
    assert #<union(B, {(0, x)}) | x <- <1..1000000>> > 0
    assert #<x | x <- <1..1000000>, x % 2 == 0> == 500000`;
  const program = `
    import { check } from ${JSON.stringify(pathToFileURL(`${root}/dist/index.js`).href)};
    const { checks } = await check({ model: { name: 'a.csp', content: ${JSON.stringify(content)} } });
    console.log(checks.map(({ verdict, reason }) => reason ?? verdict).join('\\n'));`;
  const flags = ['--max-old-space-size=600', '--input-type=module', '--eval', program];
  expect(spawnSync(process.execPath, flags, { encoding: 'utf8' }).stdout).toMatch(/heap was nearly full.*\nholds\n/);
});
