import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { largeWorkflow } from '../../bench/workflows.ts';
import { hushflow, scratch } from '../support/command.ts';
import { decided, example, report } from './support.ts';

const RELAY = `Workflow
forall p:Prof Grade(p) -> Knows += (p)
forallmay p:Prof,t:Tutor True -> Told += (t)
forallmay t:Tutor,s:Student True -> Heard += (s)
Target Heard(xt)
`;

test.each(['conference', 'hospital', 'tender'])('the %s example leaks, and its repair is proved', async (name) => {
  expect((await decided(example(`${name}-leaking`))).verdict).toBe('violated');
  expect((await decided(example(`${name}-mended`))).verdict).toBe('holds');
});

test('an attack says who was tipped off, who decided differently and how few it takes', async () => {
  const { attack } = await decided(RELAY);
  expect(attack).toMatchObject({
    universe: { Prof: 1, Tutor: 1, Student: 1 },
    smallest: true,
    causalAgents: ['Prof1', 'Tutor1'],
    fewestCausalAgents: 2,
    fewestProved: true,
    difference: { fact: 'Heard(Student1)' },
    steps: [
      { line: 2, tippedOff: ['Prof1'], decideDifferently: [] },
      { line: 3, tippedOff: ['Tutor1'], decideDifferently: ['Prof1'] },
      { line: 4, decideDifferently: ['Tutor1'] },
    ],
  });
});

test.each([
  ['', { agents: 'stubborn' }, 'holds', true],
  ['', { agents: 1 }, 'holds', true],
  ['', { agents: 2 }, 'violated', true],
  ['', { agents: 1000 }, 'violated', true],
  ['', {}, 'violated', false],
  ['Causality', {}, 'holds', true],
  ['Causality a:Prof, b:Prof', {}, 'holds', true],
  ['Causality a:Prof, b:Tutor', {}, 'violated', true],
  ['Causality a:Prof', { agents: 'causal' }, 'violated', false],
])('with "%s" and %j the relay %s', async (section, options, verdict, decidableFragment) => {
  const nonOmitting = RELAY.replace('(t)', '(t,p)').replace('(s)', '(s,t)').replace('(xt)', '(xt,t)');
  expect(await decided(nonOmitting + section, options)).toMatchObject({ verdict, decidableFragment });
  expect(await decided(RELAY + section, options)).toMatchObject({ verdict, decidableFragment: false });
});

test.each([
  ['a guard reads the state before its block', 'forall x O(x) -> R += (x); R(x) -> T += (x) Target T(xt)', 'holds'],
  ['updates apply in order', 'forall x O(x) -> T += (x); True -> T -= (x) Target T(xt)', 'holds'],
  [
    'a difference counts though it is erased',
    'forall x O(x) -> T += (x) forall x True -> T -= (x) Target T(xt)',
    'violated',
  ],
  [
    'a later release excuses nothing',
    'forall x O(x) -> R += (x) forall x True -> Open += (x) forall x R(x) -> T += (x) Declassify O(x): Open(x) Target T(xt)',
    'violated',
  ],
  [
    'the observer in the head of a release is an equality',
    'forall x O(x) -> T += (x) Declassify O(xt): True Target T(xt)',
    'holds',
  ],
  ['without a target every relation is seen', 'forall x O(x) -> R += (x) forall x True -> T += (x)', 'violated'],
  [
    "the observer's name in one target binds nothing in another",
    'forall x,y O(x,y) -> R += (x,y); True -> T += (x) Declassify O(x,y): x = y Target R(xt,a), T(a)',
    'violated',
  ],
  ['a constant may be the observer', 'forall. O() -> T += (chair:A) Target T(xt)', 'violated'],
  ['a release can name a constant', 'forall. O() -> T += (chair:A) Declassify O(): xt = chair Target T(xt)', 'holds'],
  ['two constants may coincide', 'forall x:A O(x) & a:A = b:A -> T += (x) Target T(xt)', 'violated'],
  [
    'a leak may need a universe with no spare element',
    'forall x O(x) & (forall y. y = x) -> T += (x) Target T(xt)',
    'violated',
  ],
])('%s', async (_, text, verdict) => {
  expect((await decided(text)).verdict).toBe(verdict);
});

test('a leak that needs five agents is found, though smaller universes are safe', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const distinct = names.flatMap((name, at) => names.slice(0, at).map((other) => `${name} != ${other}`));
  const { attack } = await decided(`forall ${names} O(a) & ${distinct.join(' & ')} -> T += (b) Target T(xt)`);
  expect(attack.universe).toEqual({ Agent: 5 });
});

test('a leak that needs twelve rounds of a loop is found', async () => {
  const blocks = Array.from({ length: 11 }, (_, at) => `forall x R${10 - at}(x) -> R${11 - at} += (x)`);
  const { attack } = await decided(`loop { ${blocks.join(' ')} forall x O(x) -> R0 += (x) } Target R11(xt)`);
  expect(attack.steps).toHaveLength(11 * 12 + 1);
});

test('relations with many arguments are proved', async () => {
  const variables = (count) => Array.from({ length: count }, (_, at) => `x${at}`).join();
  const blocks = Array.from(
    { length: 9 },
    (_, at) => `forall ${variables(at + 2)} R${at}(${variables(at + 1)}) -> R${at + 1} += (${variables(at + 2)})`,
  );
  const text = `forall x O(x) -> R0 += (x) ${blocks.join(' ')} Declassify O(x): x = xt Target R9(xt${variables(10).slice(2)})`;
  expect((await decided(text)).verdict).toBe('holds');
});

test('fifty blocks that are safe for a plain reason take little effort', async () => {
  const text = largeWorkflow('a loop of choices', 'nobody sees a paper in conflict');
  expect((await decided(text, { maxStates: 2_000_000 })).verdict).toBe('holds');
});

test('a leak that only an infinite universe has ends as unknown, with the bounds', async () => {
  const endless = '(forall a. exists b. L(a,b) & !L(a,a)) & (forall a,b,c. (L(a,b) & L(b,c) -> L(a,c)))';
  const text = `forallmay x,y True -> L += (x,y) forall x O(x) & ${endless} -> T += (x) Target T(xt)`;
  const { verdict, searched, reason } = await decided(text, { maxStates: 1_000_000 });
  expect(verdict).toBe('unknown');
  expect(searched).toContainEqual({ elementsPerSort: 3, rounds: 3 });
  expect(reason).toMatch(/attacks: none with \d+ elements a sort/);
});

test('a limit gives unknown, and the same input the same output', async () => {
  expect((await decided(example('conference-mended'), { maxStates: 1000 })).verdict).toBe('unknown');
  expect(await report(example('conference-leaking'))).toEqual(await report(example('conference-leaking')));
});

test('the printed ∀∃ invariant is inductive when stated, and without one line the step that breaks it is shown', async () => {
  const text = example('conference-mended');
  const { invariant } = await decided(text);
  expect(invariant.join()).toContain('∃');
  const stated = (lines) => report(`${text}Invariant\n${lines.join('\n')}`);
  expect((await stated(invariant)).checks[0].statedInvariant).toEqual({ inductive: true });
  const { checks, findings } = await stated(invariant.filter((line) => !line.includes('informed x →')));
  expect(checks[0]).toMatchObject({ verdict: 'holds', statedInvariant: { inductive: false } });
  expect(
    findings[1].details
      .find(({ label }) => label === 'the step')
      .rows.flat()
      .join(),
  ).toContain('informed Member');
});

const KEYS = `forallmay x:A,k:Key True -> Holds += (x,k)
  forall x:A,k:Key Holds(x,k) -> Admitted += (x)
  forallmay x:A Admitted(x) -> Member += (x)\n`;

test('that a tuple still has the witness that let it in is found without a hint', async () => {
  const text = `${KEYS} loop { forall x:A Member(x) & !(exists k:Key. Holds(x,k)) & O(x) -> T += (x) } Target T(xt)`;
  const { invariant } = await decided(text, { maxStates: 2_000_000 });
  expect(invariant.join()).toMatch(/Member\(x\) → \(?∃k:Key. Holds\(x,k\)/);
});

test('a hint proves what inference alone cannot', async () => {
  const text = `forall x:A,k:Key True -> Holds += (x,k)
    loop { forall x:A !(exists k:Key. Holds(x,k)) & O(x) -> T += (x)
      forallmay x:A,k:Key,l:Key k != l & Holds(x,l) & !Old(x,l) -> Old += (x,k) 
      forall x:A,k:Key Old(x,k) & (exists l:Key. Holds(x,l) & !Old(x,l)) -> Holds -= (x,k) } Target T(xt)\n`;
  expect((await decided(text, { maxStates: 500_000 })).verdict).toBe('unknown');
  const hint = 'Invariant after 1..4: forall x. exists k. Holds(x,k)';
  expect(await decided(text + hint)).toMatchObject({ verdict: 'holds', statedInvariant: { inductive: true } });
});

test('an attack that was found stands, wherever a limit stops the work on it', async () => {
  const verdicts = [];
  for (let maxStates = 2000; maxStates < 200_000; maxStates = Math.round(1.15 * maxStates))
    verdicts.push((await decided(example('conference-leaking'), { maxStates })).verdict);
  expect(verdicts.join(' ')).toMatch(/^(unknown )+(violated ?)+$/);
  const least = Math.round(2000 * 1.15 ** verdicts.indexOf('violated'));
  expect((await decided(example('conference-leaking'), { maxStates: least + 50 })).attack.smallest).toBe(false);
});

test('blocks that cannot sway the target cost an attack next to nothing', async () => {
  const noise = Array.from({ length: 200 }, (_, at) => `forall a:A,b:A,c:A Noise(a,b,c) -> N${at} += (a,b,c)`);
  const text = `loop { ${noise.join(' ')} forall a:A,b:A O(a) & a != b -> T += (b) } Target T(xt)`;
  expect((await decided(text, { maxStates: 500_000 })).attack).toMatchObject({ universe: { A: 2 }, smallest: true });
});

test.each(['False', 'forall x. !Knows(x)', 'forall s. !differs Heard(s)'])(
  'the false hint %s hides no leak',
  async (hint) => {
    expect(await decided(`${RELAY}Invariant ${hint}`)).toMatchObject({
      verdict: 'violated',
      statedInvariant: { inductive: false },
    });
  },
);

test('the command writes the certificate of a proof', () => {
  const folder = scratch({ 'relay.spec': RELAY });
  expect(hushflow(['check', 'relay.spec', '--agents', '1', '--certificate', 'proof.smt2'], folder).status).toBe(0);
  expect(readFileSync(join(folder, 'proof.smt2'), 'utf8')).toContain('(check-sat)');
});

test('a guess about a witness may rest on one without', async () => {
  const text = `forallmay u:U,g:G True -> Mem += (u,g)
    forall u:U,g:G,h:G O(u,g) & Mem(u,h) -> A += (u,g,h)
    loop { forall u:U,g:G,h:G A(u,g,h) -> B += (u,g)
      forall u:U,v:U,g:G O(u,g) & B(v,g) & !(exists z:G. Mem(v,z)) -> T += (v) } Target T(xt)`;
  expect((await decided(text, { maxStates: 3_000_000 })).verdict).toBe('holds');
});

test('a step that breaks a formula only where one sort has a single element and another has two is shown', async () => {
  const text = `forallmay u:U,g:G True -> Mem += (u,g) forall u:U O(u) -> S += (u) Target Mem(xt,g)
    Invariant (exists u:U,v:U. u != v) | (forall u:U,g:G,h:G. Mem(u,g) -> Mem(u,h))`;
  expect((await decided(text)).statedInvariant).toMatchObject({ inductive: false, block: 1 });
});

test('a leak behind a counter of seven bits is found, after 128 rounds', async () => {
  const bits = Array.from({ length: 7 }, (_, at) => `B${at}()`);
  const updates = bits.map((bit, at) => {
    const carry = ['True', ...bits.slice(0, at)].join(' & ');
    return `${carry} & !${bit} -> B${at} += (); ${carry} & ${bit} -> B${at} -= ()`;
  });
  const text = `loop { forall x ${updates.join('; ')}; ${bits.join(' & ')} & O(x) -> T += (x) } Target T(xt)`;
  expect((await decided(text)).attack.steps).toHaveLength(128);
});

test('a tuple that a secret removes is proved to be put back before it is read', async () => {
  const text = `forallmay c:Client,k:Clerk True -> Serves += (k,c)
    loop { forallmay c:Client,j:Job True -> Request += (c,j)
      forall k:Clerk,c:Client,j:Job Serves(k,c) & Request(c,j) -> Queue += (k,j)
      forall k:Clerk,c:Client,j:Job Queue(k,j) -> Board += (c,j)
      forall k:Clerk,j:Job O(k,j) -> Queue -= (k,j) } Target Board(xt,j)`;
  expect((await decided(text, { agents: 'stubborn', maxStates: 10_000_000 })).verdict).toBe('holds');
});
