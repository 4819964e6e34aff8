import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMPRESSIONS, definitions, Naive, networks, scriptOf, terms } from './naive.ts';
import { outcomes } from './support.ts';

const evidence = ({ verdict, counterexample }) => ({ verdict, counterexample });

test('in a condition, not binds tighter than and', () => {
  const script = 'assert not true and false\nassert not (true and false)\nassert not false\nassert not STOP [T= SKIP';
  expect(outcomes(script).map(({ verdict }) => verdict)).toEqual(['violated', 'holds', 'holds', 'holds']);
});

const claims = (spec, process) => [
  'c -> b -> a -> STOP :[deadlock free]',
  `${spec} [T= ${process}`,
  `${process} [F= ${spec}`,
  `${spec} [V= ${process}`,
  `${process} :[deterministic]`,
  `${process} :[deadlock free]`,
  `${spec} [FD= chase(${process})`,
  `deter(${process}) :[deadlock free]`,
  `deter(${spec}) [T= ${process}`,
];

test('the order of assertions changes no verdict and no counterexample', () => {
  const small = terms(2, COMPRESSIONS);
  fc.assert(
    fc.property(definitions, fc.tuple(small, fc.oneof(small, networks)), (own, pair) => {
      fc.pre(new Naive(own).isSmall(...pair));
      const run = (listed) =>
        outcomes(`transparent chase\nexternal deter\n${scriptOf(own, pair, listed)}`).map(evidence);
      expect(run((...names) => claims(...names).toReversed()).toReversed()).toEqual(run(claims));
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
  );
});

test('deter and the report of nondeterminism pick the event that is declared first', () => {
  const [, deterred, unsure] = outcomes(`external deter
channel a, b
Loop = b -> Loop
assert b -> a -> STOP :[deadlock free]
assert deter(Loop |~| a -> STOP) :[deadlock free]
assert (b -> STOP [] a -> STOP) |~| STOP :[deterministic]`);
  expect(deterred.counterexample.trace).toEqual(['a']);
  expect(unsure.counterexample.event).toBe('a');
});

test('a run to a deadlock does not end in a tick that leads to the same state', () => {
  const [{ counterexample }] = outcomes(`transparent sbisim
channel a
assert sbisim(SKIP /\\ a -> STOP) :[deadlock free]`);
  expect(counterexample.trace).toEqual(['a']);
});

test('chase comes to rest in one state of a hidden loop, wherever it enters it', () => {
  const [{ counterexample }] = outcomes(`transparent chase
channel a : {0..4}
channel h
Ring(i) = h -> Ring((i + 1) % 5)
Late(n) = if n == 0 then Ring(0) else h -> Late(n - 1)
assert chase((a?n -> Late(n)) \\ {h}) :[divergence free]`);
  expect([counterexample.trace, counterexample.loop]).toEqual([['a.0'], ['h']]);
});

test.each(['Open', 'Open ; STOP'])(
  'an earlier search of %s, which is explored as it goes, changes nothing',
  (process) => {
    const script = `transparent chase
channel a, b, c, d, e, x, y
Count(n) = a -> Count(n + 1)
Late = e -> e -> (y -> STOP [] x -> STOP)
Open = (c -> (x -> STOP [] y -> STOP) [] d -> Late [] b -> Count(0)) [| {b} |] STOP
`;
    const [earlier, own] = [`assert ${process} :[has trace [T]]: <d, e, e, y>\n`, `assert ${process} :[deadlock free]`];
    expect(evidence(outcomes(script + earlier + own)[1])).toEqual(evidence(outcomes(script + own)[0]));
  },
);
