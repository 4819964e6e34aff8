import { expect, test } from 'vitest';
import { problemOf, verdicts } from './support.ts';

test('a failed argument fails a comparison even with itself', () => {
  const equal = 'f(x) = (x, 1) == (x, 1)\nassert ';
  expect(verdicts(`${equal}f(head(<1>))`)).toEqual(['holds']);
  expect(problemOf(() => verdicts(`${equal}f(head(<>))`)).message).toContain('head');
});

test('membership of a tuple with an infinite set has the same answer however often it is asked', () => {
  const script = `T = {(i, {i}) | i <- {0..9}}
    assert {i | i <- {0..9}, member((i, Int), T)} == {}
    assert {i | i <- {0..19}, member((i, {i}), T)} == {0..9}`;
  expect(verdicts(script)).toEqual(['holds', 'holds']);
});
