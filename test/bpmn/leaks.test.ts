import { expect, test } from 'vitest';
import { check, explore, label } from '../../src/api/index.ts';
import { hushflow, scratch, root } from '../support/command.ts';
import {
  collaboration,
  definitions,
  lanes,
  processOf,
  ends,
  eventSub,
  flows,
  model,
  on,
  starts,
  sub,
  throws,
  catches,
  undoable,
} from './draw.ts';
import { checked } from './support.ts';

const verdictOf = async (file, high = ['H']) => (await checked(file, undefined, { high })).checks[0].verdict;

test.each([
  ['follows it', model('start > H > xor > L')],
  ['competes with it', model('start > xor > H; xor > L')],
  ['waits for it at an inclusive join', model('start > and > H > or > L; and > or')],
  ['waits for its sub-process', model('start > Sub > L', { Sub: sub('H') })],
  ['waits for its message', collaboration({ P: flows('H'), Q: flows('L') }, 'H > L')],
  ['waits for its signal', model('start > and > H; and > L', { H: throws('signal:S'), L: catches('signal:S') })],
  ['is ended by it', model('start > and > H; and > L', { H: ends('terminate') })],
  ['is interrupted by it', model('start > L', { H: on('L', 'timer') })],
  ['is interrupted by its event sub-process', model('start > L', { Aside: eventSub('H', { H: starts('timer') }) })],
  ['undoes it', model('start > and > H; and > back', { ...undoable('H'), back: ends('compensate') })],
])('a low task leaks a high one if it %s', async (_, file) => {
  expect(await verdictOf(file)).toBe('violated');
});

test.each([
  ['runs before it', model('start > L > xor > H; xor > end')],
  ['runs beside it', model('start > and1 > H > and2 > end; and1 > L > L2 > and2')],
  ['runs beside it, to one inclusive join', model('start > and > H > or > end; and > L > or')],
  [
    'runs beside it in a process with an event sub-process',
    model('start > and > H; and > L > L2', {
      Aside: eventSub('got', { got: starts('signal:S', false) }),
      L: throws('signal:S'),
    }),
  ],
  [
    'throws a signal that it may wait for',
    model('start > and > H > H2; and > L > L2', { H2: catches('signal:S'), L: throws('signal:S') }),
  ],
  [
    'throws a signal that may interrupt it',
    model('start > and > L0 > H; and > L > L2', { H2: on('H', 'signal:S'), L: throws('signal:S') }),
  ],
  ['sends it a message', collaboration({ P: flows('H'), Q: flows('L > L2') }, 'L > H')],
  ['runs beside its sub-process', model('start > and > H; and > L', { H: sub('H2; H3') })],
])('a low task does not leak a high one if it only %s', async (_, file) => {
  expect(await verdictOf(file, ['H*'])).toBe('holds');
});

const aside = (interrupts) => eventSub('X', { X: starts('signal:S', interrupts) });

test.each([
  ['interrupts a sub-process', { H: sub('H1'), X: on('H', 'signal:S') }],
  ['does not interrupt', { X: on('H', 'signal:S', false) }],
  ['starts an event sub-process', { H: sub('H1', { Aside: aside(true) }) }],
  [
    'races with another signal',
    { H: sub('H1 > race > X; race > H2', { X: catches('signal:S'), H2: catches('signal:S') }) },
  ],
])('a low signal does not leak a high task whose listener %s, but that listener does', async (_, special) => {
  const content = model('start > and > H0 > H; and > L > L2', { ...special, L: throws('signal:S') });
  expect(await verdictOf(content, ['H*', 'X'])).toBe('holds');
  const file = { name: 'test.bpmn', content };
  const completion = await label({ model: file, high: ['H0'], low: ['L', 'L2'] });
  expect(completion).toMatchObject({ verdict: 'holds', high: expect.arrayContaining(['X']) });
  const { checks, findings } = await check({
    model: file,
    high: completion.high.filter((id) => id !== 'X').map((id) => `id:${id}`),
  });
  expect(checks[0].leaks.map(({ low }) => low)).toContain('X');
  expect(JSON.stringify(findings)).toContain('hears the signal of');
});

test('a low task leaks the high listener that interrupts it, though a low task throws the signal', async () => {
  const special = { Sub: sub('L2'), H: on('Sub', 'signal:S'), L: throws('signal:S') };
  expect(await verdictOf(model('start > and > Sub; and > L', special))).toBe('violated');
});

test('a secret task with many instances is kept or learnt as one with a single instance is', async () => {
  const verdict = async (text) => {
    const file = model(text, { M: ['task', '', '<multiInstanceLoopCharacteristics/>'] });
    return (await checked(file, undefined, { secret: ['M'], observer: ['L'] })).checks[0].verdict;
  };
  expect(await verdict('start > L > xor > M; xor > end')).toBe('holds');
  expect(await verdict('start > xor > M; xor > L')).toBe('violated');
});

test('an unsound model still gets its leak verdict', async () => {
  const { checks } = await checked(model('start > xor > H > and > L; xor > H2 > and'), {
    soundness: true,
    labels: { high: ['H*'] },
  });
  expect(checks.map(({ kind, verdict }) => [kind, verdict])).toEqual([
    ['soundness', 'violated'],
    ['noninterference', 'holds'],
  ]);
});

test.each(['loan', 'referral', 'tender'])('the %s leaks but is sound, and passes when mended', (name) => {
  const [leaking, mended] = hushflow([
    'check',
    `examples/${name}.bpmn`,
    `examples/${name}-mended.bpmn`,
    '--format',
    'json',
  ]).json.models;
  expect(leaking.checks.length).toBeGreaterThan(1);
  for (const { kind, verdict } of leaking.checks) expect(verdict).toBe(kind === 'soundness' ? 'holds' : 'violated');
  expect(mended.checks.map(({ verdict }) => verdict)).toEqual(leaking.checks.map(() => 'holds'));
});

test.each(['pnml', 'lola'])('a model converted to %s has the same states and edges', (format) => {
  const folder = scratch();
  const [from, to] = [`${root}/examples/referral.bpmn`, `${folder}/referral.${format}`];
  expect(hushflow(['convert', from, to]).status).toBe(0);
  const [original, converted] = hushflow(['explore', from, to, '--format', 'json']).json.models;
  expect(converted).toMatchObject({ states: original.states, edges: original.edges, complete: true });
});

test('a leak is told once, however many ways lead through its tasks', async () => {
  const file = model('start > xor > A > H; xor > B > H; H > L; L ?> C; L ?> D');
  const [{ leaks, triples }] = (await checked(file, undefined, { high: ['H'] })).checks;
  expect([leaks, triples]).toMatchObject([[{ high: 'H', low: 'L' }], [{ high: 'H', low: 'L', status: 'active' }]]);
});

test('where every task can be skipped, the leaks grow with the model and not with its square', async () => {
  const blocks = Array.from(
    { length: 120 },
    (_, at) => `xor${at} > ${at % 2 ? 'L' : 'H'}${at} > xor${at + 1}; xor${at} > xor${at + 1}`,
  );
  const { checks, notes } = await checked(model(`start > xor0; ${blocks.join('; ')}`), undefined, { high: ['H*'] });
  expect(checks[0].leaks).toHaveLength(60);
  expect(notes).toContainEqual(expect.stringContaining('nearest confidential task'));
});

test('reminders on many tasks do not multiply the states', async () => {
  const ranks = [...Array(40).keys()];
  const file = model(
    `start > ${ranks.map((at) => `T${at}`).join(' > ')}; ${ranks.map((at) => `B${at} > R${at} > end${at}`).join('; ')}`,
    Object.fromEntries(ranks.map((at) => [`B${at}`, on(`T${at}`, 'once', false)])),
  );
  expect((await checked(file, { soundness: true }, { maxStates: 1000 })).checks[0].verdict).toBe('holds');
});

test.each([
  ['Agency', '"lane:Agency"'],
  ['A, B', 'repeat the flag'],
  ['record', 'Did you mean "Check criminal record"?'],
])('the selector %j gets the remedy %j', async (selector, remedy) => {
  const inside = lanes({ Agency: ['A'] }) + flows('A > B', { B: ['task', 'name="Check criminal record"'] });
  const { error } = await checked(definitions(processOf(inside)), undefined, { high: [selector] });
  expect(error.remedy).toContain(remedy);
});

test('label does not call a gateway free', async () => {
  const { findings } = await label({
    model: { name: 'a.bpmn', content: model('H > xor > L') },
    high: ['H'],
    why: ['xor'],
  });
  expect(findings.at(-1).title).toContain('is routing');
});

const parallelWork = (gateway, count) =>
  Array.from({ length: count }, (_, at) => `${gateway}1 > A${at} > B${at} > C${at} > H${at} > ${gateway}2`).join('; ');

test.each([
  [
    'under a deadline',
    model('start > Sub > HZ', { Sub: sub(parallelWork('and', 14)), HB: on('Sub', 'timer') }),
    'violated',
  ],
  ['between inclusive gateways', model(`start > or1; or2 > HZ; ${parallelWork('or', 6)}`), 'holds'],
])('labels for parallel work %s need no state space', async (_, content, verdict) => {
  const request = { model: { name: 'a.bpmn', content }, maxStates: 20_000 };
  expect((await label({ ...request, high: ['H*'], low: ['A0'] })).verdict).toBe(verdict);
  expect(await label({ ...request, high: ['C3'] })).toMatchObject({
    verdict: 'holds',
    high: expect.arrayContaining(['H3', 'HZ']),
  });
});

test('an interruption of a long process has a leak for each task that it can stop', async () => {
  const chain = Array.from({ length: 80 }, (_, at) => `L${at}`);
  const content = model('start > Sub', { Sub: sub(chain.join(' > ')), H: on('Sub', 'timer') });
  const [{ leaks }] = (await checked(content, undefined, { high: ['H'] })).checks;
  expect(new Set(leaks.map(({ low }) => low))).toEqual(new Set(chain));
  expect(await explore({ model: { name: 'a.bpmn', content } })).toMatchObject({
    sound: true,
    states: 2 * chain.length + 4,
  });
});

test('a leak through the failure of a task says so, and shows it', async () => {
  const special = { S: sub('start2 > H > end2', { H: ['serviceTask'] }), L: on('S', 'error') };
  const { findings } = await checked(model('start > S > end; L > end3', special), undefined, {
    high: ['H'],
    low: ['L'],
  });
  expect(findings[0].title).toBe('"L" gives away that "H" has failed');
  expect(findings[0].details[0].steps).toContain('H fails');
});
