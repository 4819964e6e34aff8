import { expect, test } from 'vitest';
import { outcomesOf, problemOf, read } from './support.ts';

const SCRIPT = `
N = 2
channel put, get, move : {0..N}
In = put?x -> move!x -> In
Out = move?x -> get!x -> Out
System = (In [| {| move |} |] Out) \\ {| move |}
assert BUFFER(2, {(put.x, get.x) | x <- {0..N}}) [FD= System`;

test('a variant that shares the work of its base gets the outcome that it has alone', () => {
  const base = read(SCRIPT);
  const original = outcomesOf(base);
  const edits = [
    ['get!x', 'get!0'],
    ['move!x -> In', 'move!x -> STOP'],
    ['N = 2', 'N = 3'],
    ['[| {| move |} |]', '|||'],
    ['-> Out', '-> DIV'],
  ];
  for (const [from, to] of edits) {
    const text = SCRIPT.replace(from, to);
    expect(outcomesOf(read(text, { base }))).toEqual(outcomesOf(read(text)));
    expect(outcomesOf(read(text, { base }))).not.toEqual(original);
  }
  expect(problemOf(() => outcomesOf(read(SCRIPT.replace('get!x', 'get!x+1'), { base }))).code).toBe('csp/outside-type');
  expect(outcomesOf(base)).toEqual(original);
});
