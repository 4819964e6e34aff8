import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, mutate } from '../../src/api/index.ts';
import { definitions, Naive, scriptOf, terms } from './naive.ts';

const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) };

const ask = (content, request, spec = undefined) =>
  check({ model: { name: 'a.csp', content }, spec: spec && { name: 'a.security.yaml', content: spec }, ...request });

/** For each sequence of the events `seen`, a pair of sets of states: those of runs without `a`, and those of runs with it. */
function estimates(naive, term, seen) {
  const unseen = ['b', 'c', '✓'].filter((event) => !seen.includes(event));
  const silently = (states, events) => {
    const all = new Set(states);
    for (const state of all) for (const event of events) for (const next of naive.after([state], event)) all.add(next);
    return naive.closure([...all]);
  };
  const closed = (without, withIt) => {
    const quiet = silently(without, unseen);
    return JSON.stringify([quiet, silently([...withIt, ...naive.after(quiet, 'a')], [...unseen, 'a'])]);
  };
  const pairs = new Set([closed(naive.statesAfter(term, []), [])]);
  for (const pair of pairs)
    for (const event of seen) pairs.add(closed(...JSON.parse(pair).map((states) => naive.after(states, event))));
  return Array.from(pairs, (pair) => JSON.parse(pair));
}

/** Holds the check of `request` to `expected` on random processes. */
async function agrees(request, expected, confirm) {
  const verdicts = new Set();
  await fc.assert(
    fc.asyncProperty(definitions, terms(2), async (own, term) => {
      const naive = new Naive(own);
      fc.pre(naive.isSmall(term));
      const script = scriptOf(own, [term], () => []);
      const [result] = (await ask(script, { ...request, process: 'T0' })).checks;
      expect([expected(naive, term)].flat(), script).toContain(result.cause ?? result.verdict);
      for (const leak of result.leaks) confirm((trace) => naive.statesAfter(term, trace).length > 0, leak);
      verdicts.add(result.verdict);
    }),
    RUNS,
  );
  expect(verdicts.size).toBe(3);
}

test('noninterference is that of the enumerated runs', async () => {
  const LOW = ['b', 'c'];
  const expected = (naive, term) => {
    const pairs = estimates(naive, term, LOW);
    if (pairs.every(([, withIt]) => withIt.length === 0)) return 'vacuous';
    if (pairs.every((pair) => LOW.every((event) => naive.after(pair.flat(), event).length === 0))) return 'vacuous';
    // An ending is a hidden step to a state that offers nothing.
    const offers = (states) =>
      states.flatMap((state) =>
        naive.acceptance(state) ? [naive.acceptance(state).filter((event) => LOW.includes(event))] : [],
      );
    const can = (states, event) => naive.after(states, event).length > 0;
    const isDeterministic = pairs.every((pair) =>
      LOW.every((event) => !can(pair.flat(), event) || offers(pair.flat()).every((own) => own.includes(event))),
    );
    const leaks = pairs.some(
      ([without, withIt]) =>
        LOW.some((event) => can(withIt, event) && !can(without, event)) ||
        (offers(without).length > 0 &&
          offers(withIt).some((own) => !offers(without).some((other) => other.every((event) => own.includes(event))))),
    );
    // The search ends at the first difference, which may be one of divergence.
    if (leaks && !isDeterministic) return naive.isDivergenceFree(term) ? 'violated' : ['violated', 'inconclusive'];
    return isDeterministic && naive.isDivergenceFree(term) ? 'holds' : 'inconclusive';
  };
  await agrees({ high: ['a'] }, expected, (isTrace, { kind, high, low, witness, without }) => {
    expect([high, isTrace(witness), isTrace(without), isTrace([...without, low])]).toEqual([
      'a',
      true,
      true,
      kind === 'conflict',
    ]);
    expect(witness.filter((event) => event !== 'a')).toEqual(kind === 'causal' ? [...without, low] : without);
  });
});

test('a secret event is given away exactly if some observation has it in all its runs', async () => {
  const expected = (naive, term) => {
    const pairs = estimates(naive, term, ['b']);
    if (pairs.every(([, withIt]) => withIt.length === 0) || naive.after(pairs[0].flat(), 'b').length === 0)
      return 'vacuous';
    return pairs.some(([without, withIt]) => without.length === 0 && withIt.length > 0) ? 'violated' : 'holds';
  };
  await agrees({ secret: ['a'], observer: ['b'] }, expected, (isTrace, { witness, observation }) => {
    expect([isTrace(witness), witness.includes('a')]).toEqual([true, true]);
    expect(witness.filter((event) => event === 'b')).toEqual(observation);
  });
});

const SCRIPT = 'channel h, l : {0, 1}\nchannel idle\nH = {| h |}\nP = h?x -> l!x -> P [] l?x -> P';

test.each([{ high: ['h'] }, { high: ['H'] }, { high: ['h*'] }, { high: ['h.0', '{h.1}'] }, { low: ['l'] }])(
  '%j names the confidential events',
  async (request) => {
    expect((await ask(SCRIPT, request)).checks[0].leaks).toMatchObject([{ kind: 'conflict', high: 'h.0', low: 'l.1' }]);
  },
);

test('a spec file names observers, and what they cannot tell apart', async () => {
  const spec = (sees) => `observers: { eve: { sees: ${sees} } }\nopacity: [{ secret: h.1 }]`;
  const script = 'channel h, l : {0, 1}\nP = h?x -> l!x -> P';
  expect((await ask(script, {}, spec('[l]'))).checks[0].verdict).toBe('violated');
  expect((await ask(script, {}, spec('{ l: ciphertext }'))).checks[0].verdict).toBe('holds');
});

test.each(['', 'normal', 'diamond', 'wbisim'])(
  'the compression "%s" does not change what silence tells',
  async (name) => {
    const spec = 'observers: { eve: { sees: [o, m], silence: true } }\nopacity: [{ secret: s }]';
    const verdictOf = async (withSecret, without) => {
      const script = `channel a, s, o, m\ntransparent normal, diamond, wbisim\nP = ${name}(s -> o -> ${withSecret} [] a -> o -> ${without})`;
      return (await ask(script, {}, spec)).checks[0].verdict;
    };
    expect(await verdictOf('(DIV |~| m -> STOP)', 'm -> STOP')).toBe('violated');
    expect(await verdictOf('STOP', '(DIV |~| m -> STOP)')).toBe('holds');
  },
);

test.each([
  [{ high: ['hh'] }, 'selector/no-match'],
  [{ high: ['{}'] }, 'selector/no-match'],
  [{ high: ['P'] }, 'csp/type'],
  [{ high: ['h.7'] }, 'csp/outside-type'],
  [{ high: ['h'], low: ['h.0'] }, 'csp/bad-secret'],
  [{ high: ['h'], downgrade: ['l'] }, 'csp/bad-secret'],
  [{ secret: ['h'] }, 'opacity/no-observer'],
])('%j is refused', async (request, code) => {
  expect((await ask(SCRIPT, request)).error.code).toBe(code);
});

test('an event that a part hides is not taken for a high one of the same name', async () => {
  const script = 'channel h, k, l\nP = ((h -> SKIP) \\ {h}) ; k -> l -> h -> STOP';
  expect((await ask(script, { high: ['h', 'k'] })).checks[0].leaks).toMatchObject([{ witness: ['k', 'l'] }]);
});

test('a mutant that leaks is killed', async () => {
  const content = 'channel h, l\nP = h -> P [] l -> P\nassert P :[divergence free]';
  const { mutants } = await mutate({ model: { name: 'a.csp', content }, high: ['h'] });
  expect(mutants.map(({ killedBy }) => killedBy?.kind)).toContain('noninterference');
});
