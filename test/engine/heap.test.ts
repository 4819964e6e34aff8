import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import { expect, test, vi } from 'vitest';
import { HeapWatch } from '../../src/base/heap.ts';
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

test.each([
  [[100, 690, 710], 710],
  [[720, 790, 850, 870], 870],
  [[720, 850, 50, 690, 710], 710],
])('garbage that V8 need not have collected yet does not make the heap full: %j of 1000', (readings, firstFull) => {
  const statistics = vi.spyOn(v8, 'getHeapStatistics');
  const watch = new HeapWatch();
  const found = readings.find((used) => {
    statistics.mockReturnValue({ used_heap_size: used, heap_size_limit: 1000 } as v8.HeapInfo);
    return watch.look().isFull;
  });
  statistics.mockRestore();
  expect(found).toBe(firstFull);
});
