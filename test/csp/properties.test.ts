import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMPRESSIONS, definitions, Naive, networks, scriptOf, terms } from './naive.ts';
import { outcomes, verdicts } from './support.ts';

const MODELS = ['T', 'F', 'FD', 'V', 'VD', 'R', 'RD'];
const PROPERTIES = [
  'deadlock free [F]',
  'deadlock free [FD]',
  'divergence free',
  'deterministic [F]',
  'deterministic [FD]',
];

// Each run makes a dozen checks.
const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) };

const claims = (option) => (spec, process) => [
  ...MODELS.map((model) => `${spec} [${model}= ${process} ${option}`),
  ...PROPERTIES.map((property) => `${process} :[${property}] ${option}`),
];

function expected(naive, spec, process) {
  const [isLive, converges, isSure] = [
    naive.isDeadlockFree(process),
    naive.isDivergenceFree(process),
    naive.isDeterministic(process),
  ];
  const truths = [
    ...MODELS.map((model) => naive.refines(spec, process, model)),
    isLive,
    isLive && converges,
    converges,
    isSure,
    isSure && converges,
  ];
  return truths.map((isTrue) => (isTrue ? 'holds' : 'violated'));
}

function agrees(pairs, option = '') {
  const seen = new Set();
  fc.assert(
    fc.property(definitions, pairs, (own, [spec, process]) => {
      const naive = new Naive(own);
      fc.pre(naive.isSmall(spec, process));
      const script = scriptOf(own, [spec, process], claims(option));
      const found = verdicts(script);
      expect(found, script).toEqual(expected(naive, spec, process));
      found.forEach((verdict, index) => seen.add(verdict + index));
    }),
    RUNS,
  );
  expect(seen.size).toBe(2 * (MODELS.length + PROPERTIES.length));
}

/** Two terms that share parts refine each other far more often than two unrelated ones. */
const related = (term, small) =>
  fc.tuple(term, small, fc.constantFrom('|~|', '[>', ';'), fc.nat(3)).map(([p, q, operator, shape]) => {
    const mixed = [operator, p, q];
    return [
      [mixed, p],
      [p, mixed],
      [mixed, ['|~|', q, p]],
      [q, p],
    ][shape];
  });

test('every verdict is that of the naive operational semantics', () => {
  agrees(related(terms(2), terms(1)));
});

test('each compression keeps every verdict, wherever it stands', () => {
  agrees(related(terms(2, COMPRESSIONS), terms(1, COMPRESSIONS)));
});

test('a compression does not change which hidden step chase takes', () => {
  const compressing = new RegExp(`\\b(${COMPRESSIONS.join('|')})\\(`, 'g');
  fc.assert(
    fc.property(definitions, terms(3, COMPRESSIONS), (own, term) => {
      fc.pre(new Naive(own).isSmall(term));
      const script = scriptOf(own, [term, term], (p, q) =>
        ['{}', '{a, b}'].flatMap((set) => {
          const [one, other] = [p, q].map((name) => `chase(${name} \\ ${set})`);
          return [`${one} [FD= ${other}`, `${other} [FD= ${one}`];
        }),
      ).replace(/^T1 = .*/m, (line) => line.replace(compressing, '('));
      expect(new Set(verdicts(`transparent chase\n${script}`)), script).toEqual(new Set(['holds']));
    }),
    RUNS,
  );
});

test('partial-order reduction keeps every verdict', () => {
  agrees(related(networks, terms(0)), ':[partial order reduce]');
});

test('a counterexample replays in the naive semantics', () => {
  const kinds = new Set();
  fc.assert(
    fc.property(definitions, related(terms(2), terms(1)), (own, [spec, process]) => {
      const naive = new Naive(own);
      fc.pre(naive.isSmall(spec, process));
      for (const { counterexample } of outcomes(scriptOf(own, [spec, process], claims('')))) {
        if (!counterexample) continue;
        const { kind, trace, event, accepts } = counterexample;
        const [states, allowed] = [process, spec].map((term) => naive.statesAfter(term, trace));
        kinds.add(kind);
        expect(states).not.toEqual([]);
        if (event) expect(naive.after(states, event)).not.toEqual([]);
        if (accepts) expect(naive.refusing(states, accepts)).not.toEqual([]);
        if (kind === 'trace') expect(naive.after(allowed, event)).toEqual([]);
        if (kind === 'refusal' && !counterexample.offers) expect(naive.refusing(allowed, accepts)).toEqual([]);
        if (kind === 'deadlock') expect(naive.refusing(states, [])).not.toEqual([]);
        if (kind === 'divergence') expect(naive.diverges(states)).toBe(true);
      }
    }),
    RUNS,
  );
  expect([...kinds]).toEqual(expect.arrayContaining(['trace', 'refusal', 'deadlock', 'divergence', 'nondeterminism']));
});
