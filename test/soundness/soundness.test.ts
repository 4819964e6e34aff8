import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fewestStates } from '../../src/analyses/explore/fewest-states.ts';
import { check, explore } from '../../src/api/index.ts';
import { isEnabled, replay } from '../../src/models/net/token-game.ts';
import { branches, collaboration, ends, flows, model, on, sub } from '../bpmn/draw.ts';
import { blocks, drawBlock, drawn, graphs, nestedProcess } from '../bpmn/random.ts';
import { after, checked, reachable, read } from '../bpmn/support.ts';
import { countTimeInTicks } from '../support/clock.ts';

const soundness = async (file) => {
  const { checks, findings } = await checked(file, { soundness: true });
  return { ...checks[0], findings };
};
const lola = (places, marking, transitions) => ({
  name: 'net.lola',
  content: `PLACE ${places}; MARKING ${marking}; ${Object.entries(transitions)
    .map(([id, [from, to]]) => `TRANSITION ${id} CONSUME ${from}; PRODUCE ${to};`)
    .join(' ')}`,
});

/** The four properties from the whole state space. */
function naive({ net, shape }, markings) {
  const enabled = (marking) => net.transitions.filter((step) => isEnabled(step, marking));
  const good = new Set(
    markings.filter((own) => enabled(own).length === 0 && shape.working.every((place) => own[place] === 0)).map(String),
  );
  const next = markings.map((own) => enabled(own).map((step) => String(after(step, own))));
  for (let size = -1; size < good.size;) {
    size = good.size;
    markings.forEach((own, at) => next[at].some((key) => good.has(key)) && good.add(String(own)));
  }
  const live = new Set(markings.flatMap(enabled).map(({ element }) => element));
  const endsTwice = ({ reachedBy, renewedBy }) => {
    const [ending, renewing] = [reachedBy, renewedBy].map((list) => list.map((step) => net.transitions[step]));
    const since = new Map(
      markings
        .flatMap((own) =>
          enabled(own)
            .filter((step) => ending.includes(step))
            .map((step) => after(step, own)),
        )
        .map((own) => [String(own), own]),
    );
    for (const own of since.values()) {
      for (const step of enabled(own)) {
        if (ending.includes(step)) return true;
        if (!renewing.includes(step)) since.set(String(after(step, own)), after(step, own));
      }
    }
    return false;
  };
  return {
    optionToComplete: good.size === markings.length,
    properCompletion: !shape.endEvents.some(endsTwice),
    noDeadTasks: shape.expected.every((element) => live.has(element)),
    safe: markings.every((own) => shape.flows.every((place) => own[place] < 2)),
  };
}

/** Any graph, in a sub-process that a timer interrupts and may start again, perhaps with a terminate event. */
const interruptible = fc
  .tuple(graphs, fc.boolean(), fc.constantFrom('late > Sub', 'late > B', 'Sub > B'))
  .map(([edges, stops, rest]) => {
    const Sub = sub(edges.map((edge) => edge.join(' > ')).join('; '), stops ? { end: ends('terminate') } : {});
    return model(`startAll > Sub; ${rest}`, { Sub, ...(rest.startsWith('late') && { late: on('Sub', 'timer') }) });
  });

test('the reduced searches agree with the whole state space, and their runs replay', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        graphs.map(drawn),
        interruptible,
        blocks.map((tree) => drawBlock(tree).file),
      ),
      async (file) => {
        const own = read(file);
        const markings = reachable(own.net, 300);
        fc.pre(markings.length < 300);
        const result = await soundness(file);
        expect(result).toMatchObject(naive(own, markings));
        for (const { firing = [] } of result.findings) replay(own.net, firing);
        expect(fewestStates(own.net)).toBeLessThanOrEqual(markings.length);
      },
    ),
  );
});

test('a choice that meets a parallel join is stuck there, and the report says what never comes', async () => {
  const { faults, findings } = await soundness(model('start > xor > A > and > C > end; xor > B > and'));
  expect(faults).toMatchObject([
    { kind: 'deadlock', elements: ['and'], witness: ['start', 'xor', 'A'] },
    { kind: 'dead-task', elements: ['C'] },
  ]);
  expect(findings[0].details).toContainEqual({ label: 'never comes', text: '"B → and"' });
});

test('a deadlock in a sub-process is put down to its gateway', async () => {
  const { faults } = await soundness(model('start > Sub', { Sub: sub('start2 > xor > and; xor > and') }));
  expect(faults[0]).toMatchObject({ kind: 'deadlock', elements: ['and'] });
});

test('a loop with no way out is a livelock, even if it piles up tokens', async () => {
  expect((await soundness(model('start > A > B > A'))).faults).toMatchObject([
    { kind: 'livelock', elements: ['B', 'A'] },
  ]);
  expect(await soundness(model('start > A > B > A; B > C'))).toMatchObject({
    optionToComplete: false,
    safe: false,
    noDeadTasks: true,
  });
});

test('an end event in a sub-process may occur once in each round', async () => {
  expect(
    (await soundness(model('start > Sub > xor > Sub; xor > end', { Sub: sub('start2 > A > end2') }))).verdict,
  ).toBe('holds');
});

test('two messages on one flow are no fault, and endless ones leave the verdict open', async () => {
  const twice = collaboration({ P: flows('start > and > xor > A; and > xor'), Q: flows('B') }, 'A > B');
  const { faults } = await soundness(twice);
  expect(faults).toMatchObject([{ kind: 'unsafe', elements: [expect.stringMatching(/^xor-A/)] }]);
  const endless = collaboration({ P: flows('start > A > xor > A; xor > end'), Q: flows('B') }, 'A > B');
  expect(await soundness(endless)).toMatchObject({
    verdict: 'unknown',
    optionToComplete: null,
    reason: expect.stringContaining('can pile up before "B"'),
  });
});

test('a multi-instance task is sound, unless a second instance waits for a message that is sent once', async () => {
  const special = { M: ['task', '', '<multiInstanceLoopCharacteristics/>'] };
  expect((await soundness(model('start > M', special))).verdict).toBe('holds');
  expect((await soundness(collaboration({ P: flows('M', special), Q: flows('B') }, 'B > M'))).verdict).toBe('violated');
});

test('explore has computed its answer where an approximation leaves soundness open, but not at a limit', async () => {
  const file = { name: 'a.bpmn', content: model('start > A > B', { A: ['task', '', '<retries/>'] }) };
  expect(await explore({ model: file })).toMatchObject({ sound: null, complete: true, exitStatus: 0 });
  expect(await explore({ model: file, maxStates: 1 })).toMatchObject({ sound: null, exitStatus: 3 });
});

test('a limit gives unknown', async () => {
  const { checks } = await checked(branches(5), { soundness: true }, { maxStates: 3 });
  expect(checks[0]).toMatchObject({ verdict: 'unknown', optionToComplete: null });
});

test.each([
  ['and', 200, 250],
  ['or', 40, 1200],
])('explore finds a block between %s gateways sound, and counts its states', async (gateway, count, ticks) => {
  countTimeInTicks();
  const report = await explore({
    model: { name: 'wide.bpmn', content: branches(count, gateway) },
    timeout: ticks / 1000,
  });
  expect(report).toMatchObject({ sound: true, safe: true, deadlock: false, complete: true });
  expect(BigInt(report.exactStates)).toBeGreaterThan(2n ** BigInt(count));
});

const wide = (to) => Array.from({ length: 200 }, (_, at) => `and1 > T${at} > ${to}`).join('; ');

test.each([
  [
    'under a timer',
    'holds',
    model('start > Sub', { Sub: sub(`start2 > and1; ${wide('and2')}`), late: on('Sub', 'timer') }),
  ],
  ['beside a terminate event', 'holds', model(`start > and1 > stop; ${wide('and2')}`, { stop: ends('terminate') })],
  ['into an exclusive merge', 'violated', model(`start > and1; xor > end; ${wide('xor')}`)],
])('200 branches %s take few states to decide: %s', async (_, verdict, file) => {
  expect((await checked(file, { soundness: true }, { maxStates: 5000 })).checks[0].verdict).toBe(verdict);
});

test('a net may end in several places, but not leave a token behind its only one', async () => {
  const two = await explore({ model: lola('i, a, b', 'i', { t: ['i', 'a, b'] }) });
  expect(two).toMatchObject({ sound: true, exitStatus: 0 });
  const left = await explore({ model: lola('i, a, b, o', 'i', { t: ['i', 'a, o'], u: ['a, b', 'o'] }) });
  expect(left.soundness).toMatchObject({
    optionToComplete: false,
    properCompletion: false,
    noDeadTasks: false,
    safe: true,
  });
});

test('a net that never ends has no soundness', async () => {
  const ring = lola('a, b', 'a', { t: ['a', 'b'], u: ['b', 'a'] });
  expect(await explore({ model: ring })).not.toHaveProperty('sound');
  const report = await check({ model: ring, spec: { name: 'net.security.yaml', content: 'soundness: true' } });
  expect(report.error).toMatchObject({ code: 'soundness/no-end', line: 1 });
});

test('parallel branches that start with a choice are still taken one after another', async () => {
  const branch = (at) =>
    `and1 > xor${at} > A${at} > B${at} > C${at} > xorEnd${at} > and2; xor${at} > D${at} > xorEnd${at}`;
  const content = model(`start > and1; and2 > end; ${Array.from({ length: 30 }, (_, at) => branch(at)).join('; ')}`);
  expect((await checked(content, { soundness: true }, { maxStates: 400 })).checks[0].verdict).toBe('holds');
});

test.each([1, 2, 3, 4, 5])(
  'a structured process needs about as many states as it has steps (seed %i)',
  async (seed) => {
    const content = nestedProcess(200, seed);
    const maxStates = 2 * read(content).net.transitions.length;
    expect((await checked(content, { soundness: true }, { maxStates })).checks[0].verdict).toBe('holds');
  },
);

test('a deadline does not hide how many states the parallel paths under it make', () => {
  const work = Array.from({ length: 20 }, (_, at) => `and1 > A${at} > and2`).join('; ');
  const { net } = read(model('start > Sub', { Sub: sub(`start1 > and1; ${work}`), late: on('Sub', 'timer') }));
  expect(fewestStates(net)).toBe(3 ** 20);
});
