import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomes } from './support.ts';

const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) };

const state = fc.nat(2);
/** Each `me` is the component's own constant, and each `x` the one that it remembers. */
const branch = (name, steps) =>
  fc
    .tuple(fc.constantFrom(...steps), state)
    .map(([[prefix, kept], next]) => `${prefix} -> ${name}(${next}, me, ${kept})`);
const automaton = (name, steps) =>
  fc
    .array(
      fc.tuple(fc.array(branch(name, steps), { minLength: 1, maxLength: 2 }), fc.constantFrom(' [] ', ' [] ', ' |~| ')),
      { minLength: 3, maxLength: 3 },
    )
    .map((rows) => rows.map(([branches, choice], at) => `${name}(${at}, me, x) = ${branches.join(choice)}`).join('\n'));

const CLIENT = [
  ['a.me', 'x'],
  ['b.me', 'me'],
  ['a.x', 'x'],
  ['link.me?y', 'y'],
  ['go', 'x'],
];
const SERVER = [
  ['a?y', 'y'],
  ['a?y', 'x'],
  ['b?y', 'y'],
  ['b?y:diff(T, {x})', 'x'],
  ['a.x', 'x'],
];
const SPEC = [...SERVER, ['go', 'x']];
const bias = fc.constantFrom([], [], [['b.A', 'x']], [['a.me', 'B']]);

const scripts = bias.chain((odd) =>
  fc.tuple(
    automaton('Client', [...CLIENT, ...odd]),
    automaton('Server', SERVER),
    automaton('Spec', SPEC),
    fc.constantFrom('link', 'link, go', 'link, b'),
  ),
);
const CLAIMS = [
  ...['T', 'F', 'FD'].flatMap((model) => [`Wanted [${model}= System`, `CHAOS(Events) [${model}= System`]),
  'System :[deadlock free [F]]',
  'System :[deadlock free]',
  'System :[divergence free]',
];

test('symmetry changes no verdict, and no length of a counterexample', () => {
  const seen = new Set();
  fc.assert(
    fc.property(scripts, ([client, server, spec, hidden]) => {
      const script = `datatype T = A | B | C\nchannel a, b : T\nchannel link : T.T\nchannel go\n${client}\n${server}\n${spec}
        System = ((||| i : T @ Client(0, i, i)) [| {| a, b |} |] (a?x -> Server(0, x, x))) \\ {| ${hidden} |}
        Wanted = a?x -> Spec(0, x, x) [] go -> Wanted`;
      const [plain, reduced] = ['', ':[symmetry reduce]: T'].map((option) =>
        outcomes([script, ...CLAIMS.map((claim) => `assert ${claim} ${option}`)].join('\n')),
      );
      const gist = ({ verdict, counterexample: found }) => [
        verdict,
        found?.kind === 'divergence' || found?.steps.length,
      ];
      const verdictOf = ({ verdict }) => verdict;
      expect(reduced.map(verdictOf), script).toEqual(plain.map(verdictOf));
      for (const at of [0, 6]) expect(gist(reduced[at]), script).toEqual(gist(plain[at]));
      for (const { verdict, symmetry } of reduced)
        seen.add(`${verdict} ${symmetry.classes?.[0].length ?? symmetry.unused}`);
    }),
    RUNS,
  );
  expect([...seen]).toEqual(expect.arrayContaining(['holds 3', 'violated 3', 'violated 2']));
});

test('one state is stored for each orbit, also where constants point at each other', () => {
  // Partial maps of four points into themselves, up to renaming (OEIS A126285).
  const [{ states }] = outcomes(`datatype T = A | B | C | D\nchannel link, stay : T.T
    System = ||| i : T @ link.i?j -> RUN({stay.i.j})
    assert System :[deadlock free [F]] :[symmetry reduce]`);
  expect(states).toBe(45);
});

test.each([
  ['RUN(Events) [T= ||| i : T @ c.i -> STOP', 'diff(T, {A})', { classes: [['B', 'C']] }],
  ['RUN(Events) [T= ||| i : T @ i != B & c.i -> STOP', 'T', { classes: [['A', 'C']] }],
  ['c.C -> RUN(Events) [T= ||| i : T @ c.i -> STOP', 'T', { classes: [['A', 'B']] }],
  ['RUN(Events) [T= ||| i : T @ (go -> STOP)[[go <- c.i]]', 'T', { classes: [['A', 'B', 'C']] }],
  ['RUN(Events) [T= (; i : seq(T) @ c.i -> SKIP) ||| STOP', 'T', { unused: 'asymmetric' }],
  ['RUN({c.A, c.B}) ||| CHAOS({c.C}) [F= ||| i : T @ RUN({c.i})', 'T', { classes: [['A', 'B']] }],
  [
    'RUN({ d.v | v <- Marks }) [T= ||| i : T @ d.(i, <i>, {i}, (| i => i |)) -> STOP',
    'T',
    { classes: [['A', 'B', 'C']] },
  ],
  ['CHAOS({c.A, c.C}) [T= ||| i : T @ c.i -> STOP', 'T', { classes: [['A', 'C']] }],
  ['RUN(Events) [V= ||| i : T @ c.i -> STOP', 'T', { unused: 'property' }],
])('%s is reduced only by the constants of %s that it treats alike', (claim, sets, symmetry) => {
  const script = `datatype T = A | B | C\nchannel c : T\nchannel go\nchannel d : Marks\nMarks = { (i, <i>, {i}, (| i => i |)) | i <- T }\nassert ${claim} :[symmetry reduce]: ${sets}`;
  expect(outcomes(script)[0].symmetry).toEqual(symmetry);
});
