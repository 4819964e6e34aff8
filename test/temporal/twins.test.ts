import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { Budget } from '../../src/base/budget.ts';
import { BreadthFirstSearch } from '../../src/engine/explicit/breadth-first.ts';
import { ignoresBlanks } from '../../src/engine/temporal/blanks.ts';
import { TemporalChecker } from '../../src/engine/temporal/check.ts';
import { atomic, mapAtoms } from '../../src/engine/temporal/formula.ts';
import { buildKripke } from '../../src/engine/temporal/kripke.ts';
import { DECLARE_TEMPLATES } from '../../src/models/formula/declare.ts';
import { check } from '../../src/api/index.ts';
import { bpmn } from '../policy/models.ts';
import { withPackedNet } from '../../src/models/net/packing.ts';
import { breaks, checkFormulas, formulas, netOfKripke, netOfWord, parse, satisfies } from './naive.ts';

const letters = fc.subarray(['a', 'b', 'c']);
const kripkes = fc.integer({ min: 1, max: 4 }).chain((size) =>
  fc.record({
    labels: fc.array(letters, { minLength: size, maxLength: size }),
    successors: fc.array(fc.uniqueArray(fc.nat(size - 1), { minLength: 1, maxLength: 2 }), {
      minLength: size,
      maxLength: size,
    }),
  }),
);

function lassos({ labels, successors }, path = [0]) {
  const next = successors[path.at(-1)];
  const own = [...path.keys()]
    .filter((at) => next.includes(path[at]))
    .map((at) => [path.map((state) => labels[state]), at]);
  return path.length === 5
    ? own
    : [...own, ...next.flatMap((state) => lassos({ labels, successors }, [...path, state]))];
}

test('a counterexample breaks the formula, and where there is none no short lasso does', () =>
  fc.assert(
    fc.asyncProperty(kripkes, formulas(['a', 'b', 'c']), async (kripke, text) => {
      const [{ verdict, counterexample }] = await checkFormulas(netOfKripke(kripke), [text]);
      const formula = parse(text);
      if (verdict === 'violated') expect(breaks(text, kripke, counterexample)).toBe(true);
      else
        expect([verdict, lassos(kripke).every(([word, at]) => satisfies(formula, word, at))]).toEqual(['holds', true]);
    }),
  ));

const conditions = fc.constantFrom('a', '!a', 'a & b', 'a | !c', 'a -> b', 'a + b + c >= 2', 'a <-> c');
const reachabilityForms = fc.constantFrom('G', 'A G', 'E F', '! E F', '! F', '! A G', 'E ! G', 'E G', 'F', '! G');

test('a search for one marking decides as the whole structure does, and its run is a real one', async () => {
  const searches = vi.spyOn(BreadthFirstSearch.prototype, 'run');
  await fc.assert(
    fc.asyncProperty(kripkes, reachabilityForms, conditions, async (kripke, form, condition) => {
      const text = `${form} (${condition})`;
      const [whole] = await checkFormulas(netOfKripke(kripke), [text]);
      // Under this limit, the first looks see only the initial marking.
      const [found] = await checkFormulas(netOfKripke(kripke), [text], {}, { maxStates: 8 });
      expect(found.verdict).toBe(whole.verdict);
      for (const run of ['counterexample', 'witness']) expect(run in found).toBe(run in whole);
      if (found.counterexample && /^[GF!] [^A-Z+]*$/.test(text))
        expect(breaks(text, kripke, found.counterexample)).toBe(true);
    }),
  );
  expect(searches.mock.calls.length).toBeGreaterThan(10);
  searches.mockRestore();
});

test('a finite word is read as it is, or with its last state repeating', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(letters, { minLength: 1, maxLength: 5 }),
      formulas(['a', 'b', 'c']),
      async (word, formula) => {
        const results = await checkFormulas(netOfWord(word), [{ formula, runs: 'finite' }, formula]);
        const expected = [undefined, word.length - 1].map((loopStart) => satisfies(parse(formula), word, loopStart));
        expect(results.map(({ verdict }) => verdict === 'holds')).toEqual(expected);
      },
    ),
  ));

/** CTL by fixpoints: for each state, whether the formula holds. */
function ctl(formula, kripke) {
  const { labels, successors } = kripke;
  if (formula.kind === 'atom') return labels.map((own) => own.includes(formula.atom.name));
  const [first] = formula.operands;
  if (formula.kind === 'not') return ctl(first, kripke).map((holds) => !holds);
  if (formula.kind === 'and') return labels.map((_, at) => formula.operands.every((part) => ctl(part, kripke)[at]));
  const inner = ctl(first.operands[0], kripke);
  const before = (set) =>
    successors.map((next) => next[formula.kind === 'all' ? 'every' : 'some']((state) => set[state]));
  if (first.kind === 'next') return before(inner);
  const step = (set) =>
    before(set).map((holds, at) => (first.kind === 'always' ? holds && inner[at] : holds || inner[at]));
  return labels.reduce(step, inner);
}

test('nested quantifiers agree with the fixpoints of CTL', () =>
  fc.assert(
    fc.asyncProperty(
      kripkes,
      formulas(['a', 'b'], ['!', 'AX', 'EX', 'AF', 'EF', 'AG', 'EG'], ['&']),
      async (kripke, text) => {
        const [{ verdict }] = await checkFormulas(netOfKripke(kripke), [text]);
        expect(verdict === 'holds').toBe(ctl(parse(text), kripke)[0]);
      },
    ),
  ));

test('a formula that is said to ignore blank positions does', () =>
  fc.assert(
    fc.property(
      formulas(['a', '!b', '!a', 'b']),
      fc.array(fc.subarray(['a', 'b']), { maxLength: 6 }),
      fc.nat(),
      (text, rest, at) => {
        const formula = parse(text);
        const filled = (word) => word.filter(({ length }) => length > 0);
        const [stem, loop] = [rest.slice(0, at % (rest.length + 1)), [...rest.slice(at % (rest.length + 1)), []]];
        const onLasso = (first, cycle) => satisfies(formula, [[], ...first, ...cycle], first.length + 1);
        if (ignoresBlanks(formula, true))
          expect(satisfies(formula, [[], ...filled(rest)])).toBe(satisfies(formula, [[], ...rest]));
        if (!ignoresBlanks(formula, false)) return;
        expect(onLasso(filled(stem), filled(loop).length > 0 ? filled(loop) : [[]])).toBe(onLasso(stem, loop));
      },
    ),
    { numRuns: 3000 },
  ));

test('the common Declare templates ignore blank positions, and formulas that count them do not', () => {
  const templates = [
    'succession(a, b)',
    'alternate_succession(a, b)',
    'not_succession(a, b)',
    'exactly_once(a)',
    'choice(a, b)',
  ];
  expect(templates.filter((text) => !ignoresBlanks(parse(text), true))).toEqual([]);
  expect(['X X G(a -> b)', 'X(!a & F a)', 'a U b'].filter((text) => ignoresBlanks(parse(text), false))).toEqual([]);
});

const arc = (place) => ({ place, weight: 1 });
const place = fc.nat(5);
const arcs = (count) => fc.uniqueArray(place, { minLength: count, maxLength: count }).map((own) => own.map(arc));
/** Each transition moves one token or two, so the net is bounded. Element 3 is hidden. */
const nets = fc
  .array(
    fc.constantFrom(1, 1, 1, 2).chain((tokens) =>
      fc.record({
        element: fc.constantFrom(0, 1, 2, 3, 3, 3),
        inputs: arcs(tokens),
        outputs: arcs(tokens),
        inhibitors: fc.oneof(
          { weight: 6, arbitrary: fc.constant([]) },
          place.map((one) => [arc(one)]),
        ),
        resets: fc.oneof(
          { weight: 9, arbitrary: fc.constant([]) },
          place.map((one) => [one]),
        ),
        silent: fc.constant(false),
      }),
    ),
    { minLength: 4, maxLength: 8 },
  )
  .map((transitions) => ({
    transitions,
    places: [1, 1, 1, 0, 0, 0].map((tokens, at) => ({ id: `p${at}`, name: `p${at}`, tokens, offset: 0 })),
    elements: [],
    participants: [],
  }));

test('taking hidden steps at once changes no verdict', () =>
  fc.assert(
    fc.property(
      nets,
      formulas(['0', '1', 'last'], ['!', 'X', 'F', 'G', 'E', 'A']),
      fc.boolean(),
      (net, text, isFinite) => {
        const hidden = Uint8Array.from(net.transitions, ({ element }) => +(element === 3));
        const decide = (kripke) => {
          const isAt = (name) => (edge) => net.transitions[kripke.labels[edge]]?.element === Number(name);
          const isDead = (node) => node < kripke.root && kripke.labels[kripke.firstEdge[node]] === -2;
          const formula = mapAtoms(parse(text), ({ name }) => atomic(isAt(name)));
          return new TemporalChecker(kripke, isFinite ? isDead : undefined, new Budget()).decide(formula).holds;
        };
        const view = { shows: (element) => element < 3, keepsBranching: /[AE]/.test(text) };
        const whole = withPackedNet(net, new Budget(), {}, (system) => buildKripke(system, hidden, new Budget()));
        const behaviour = netBehaviour({ net: { ...net, messages: [], approximations: [] } });
        expect(decide(behaviour.explore(view, new Budget()).kripke)).toBe(decide(whole));
      },
    ),
  ));

test('hidden loops in parallel branches do not multiply the states', async () => {
  const branches = Array.from({ length: 30 }, (_, at) => `and xor${2 * at} t${at} xor${2 * at + 1} xor${2 * at}`);
  const exits = branches.map((_, at) => `xor${2 * at + 1} and2`);
  const model = bpmn(['start first and', ...branches, ...exits, 'and2 second end']);
  const spec = { name: 'a.yaml', content: 'temporal: ["precedence(first, second)", "response(first, second)"]' };
  const { checks } = await check({ model, spec, maxStates: 5000 });
  expect(checks.map(({ verdict }) => verdict)).toEqual(['holds', 'violated']);
});

test('a hidden loop with no way out does not starve the rest', async () => {
  const model = bpmn(['start and xor1 xor2 xor1', 'and slip end']);
  const { checks } = await check({ model, spec: { name: 'a.yaml', content: 'temporal: [G !slip]' } });
  expect(checks[0].verdict).toBe('violated');
});

test('each Declare template accepts the cases that its regular expression does', () => {
  const and =
    (...names) =>
    (word) =>
      names.every((name) => meanings[name](word));
  const like = (pattern) => (word) => pattern.test(word);
  const unlike = (pattern) => (word) => !pattern.test(word);
  const meanings = {
    existence: like(/a/),
    absence: unlike(/a/),
    at_most_once: unlike(/a.*a/),
    exactly_once: like(/^[^a]*a[^a]*$/),
    init: like(/^a/),
    end: like(/a$/),
    choice: like(/a|b/),
    exclusive_choice: (word) => word.includes('a') !== word.includes('b'),
    responded_existence: like(/b|^[^a]*$/),
    coexistence: (word) => word.includes('a') === word.includes('b'),
    response: unlike(/a[^b]*$/),
    precedence: unlike(/^[^a]*b/),
    succession: and('response', 'precedence'),
    alternate_response: unlike(/a[^b]*(a|$)/),
    alternate_precedence: unlike(/(^|b)[^a]*b/),
    alternate_succession: and('alternate_response', 'alternate_precedence'),
    chain_response: unlike(/a(?!b)/),
    chain_precedence: unlike(/(?<!a)b/),
    chain_succession: and('chain_response', 'chain_precedence'),
    not_coexistence: unlike(/a.*b|b.*a/),
    not_responded_existence: unlike(/a.*b|b.*a/),
    not_succession: unlike(/a.*b/),
    not_response: unlike(/a.*b/),
    not_precedence: unlike(/a.*b/),
    not_chain_succession: unlike(/ab/),
    not_chain_response: unlike(/ab/),
    not_chain_precedence: unlike(/ab/),
  };
  const wordsUpTo = (length) =>
    length === 0 ? [''] : ['', ...wordsUpTo(length - 1).flatMap((rest) => ['a', 'b', 'c'].map((task) => task + rest))];
  const words = wordsUpTo(4);
  Object.keys(DECLARE_TEMPLATES).forEach((name, index) => {
    const formula = parse(`${name}(${index < 6 ? 'a' : 'a, b'})`);
    expect(
      words.filter((word) => satisfies(formula, ['', ...word])),
      name,
    ).toEqual(words.filter(meanings[name]));
  });
});
