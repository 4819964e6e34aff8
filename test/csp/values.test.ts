import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sequence } from '../../src/models/csp/values/sequences.ts';
import { setOf } from '../../src/models/csp/values/sets.ts';
import { show } from '../../src/models/csp/values/show.ts';
import { spell } from '../../src/models/csp/values/spelling.ts';
import { compare, DeclaredName, Dotted, Tuple, ValueMap } from '../../src/models/csp/values/value.ts';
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

test('calls of a polymorphic process with a sequence and with a set of the same members are different processes', () => {
  const script = (calls) => `channel a, b, leak
    Gate(x, y) = if x <= y then leak -> STOP else STOP
    assert CHAOS({a, b}) [T= a -> Gate(${calls[0]}) [] b -> Gate(${calls[1]})`;
  expect(verdicts(script(['<2>, <1, 2>', '{2}, {1, 2}']))).toEqual(['violated']);
  expect(verdicts(script(['<1, 2>, <1, 3>', '(1, 2), (1, 3)']))).toEqual(['violated']);
  expect(verdicts(script(['(| 1 => 2 |), (| 2 => 2 |)', '(1, 2), (2, 2)']))).toEqual(['violated']);
  expect(verdicts(script(['<2>, <1, 2>', '{3}, {1, 2}']))).toEqual(['holds']);
});

test('values of different kinds with the same members differ, also once they are spelt', () => {
  const kinds = () => [new Dotted([1, 2]), new Tuple([1, 2]), new ValueMap([1, 2]), Sequence.of([1, 2]), setOf([1, 2])];
  const orders = (values) => values.map((a) => values.map((b) => Math.sign(compare(a, b))));
  const rising = orders([0, 1, 2, 3, 4]);
  expect(orders(kinds())).toEqual(rising);
  expect(orders(kinds().filter((value) => spell(value)))).toEqual(rising);
});

test('a large set, which is sorted by spelling, has the order of comparison', () => {
  const edges = [-(2 ** 31), -256, -1, 0, 127, 128, 255, 256, 29_951, 29_952, 65_536, 2 ** 31 - 1];
  const number = fc.oneof(fc.constantFrom(...edges), fc.integer());
  const list = fc.array(number, { maxLength: 2 });
  const make = ([first, second]) => new Tuple([Sequence.of(first), setOf([...second])]);
  fc.assert(
    fc.property(fc.array(fc.tuple(list, list), { minLength: 300, maxLength: 300 }), (pairs) => {
      const plain = pairs.map(make).sort(compare);
      const expected = plain.filter((value, at) => at === 0 || compare(plain[at - 1], value) !== 0);
      const { items } = setOf(pairs.map(make));
      expect(items[0].spelling).toBeTruthy();
      expect(items.map((value) => show(value))).toEqual(expected.map((value) => show(value)));
    }),
    { numRuns: 10 },
  );
});

test('a member of a large set with true in it is not taken for one with 1', () => {
  const script = `channel a, b, leak
    Gate(x) = if show(x) == "(true, 0)" then STOP else leak -> STOP
    First(x) = Gate(head(seq({(x, 300 - i) | i <- {0..300}})))
    assert CHAOS({a, b}) [T= a -> First(true) [] b -> First(1)
    assert CHAOS({a}) [T= a -> First(true)`;
  expect(verdicts(script)).toEqual(['violated', 'holds']);
});

test('truth values, numbers and names keep their order in dotted values once they are spelt', () => {
  class Name extends DeclaredName {}
  const names = () => [0, 1, 200, 70_000].map((id) => new Name({ id } as never));
  const parts = () => [false, true, -1, 0, 1, 200, 70_000, ...names(), new Tuple([0, 1]), setOf([])];
  const values = () => [...names(), ...parts().map((part) => new Dotted([part, 0]))];
  const orders = (own) => own.map((a) => own.map((b) => Math.sign(compare(a, b))));
  expect(orders(values().filter((value) => spell(value)))).toEqual(orders(values()));
});
