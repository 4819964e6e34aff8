import fc from 'fast-check';
import { expect, test } from 'vitest';
import { insertionFor, staysSafe } from '../../src/analyses/enforcement/insertion.ts';
import { supervise } from '../../src/analyses/enforcement/supervisor.ts';
import { Budget } from '../../src/base/budget.ts';
import { seeded } from '../support/nets.ts';
import { example, mended, repairs } from './support.ts';

const { seed: SEED, numRuns } = fc.readConfigureGlobal();
const SEEDS = Array.from({ length: numRuns + 100 }, (_, at) => (SEED - 1) * numRuns + at + 1);

/** With no cycles, so that the twins can list every run. Event 3 is unobservable. */
function randomPlant(seed, isBlindControl = false) {
  const { below } = seeded(seed);
  const size = 4 + below(3);
  const edges = Array.from({ length: size }, (_, state) =>
    Array.from({ length: state === size - 1 ? 0 : 1 + below(2) }, () => [
      below(4),
      state + 1 + below(size - state - 1),
    ]),
  );
  const events = [0, 1, 2, 3].map((event) => ({
    observable: event < 3,
    controllable: event < 3 ? below(3) > 0 : isBlindControl,
  }));
  const secret = edges.map((_, state) => state > 0 && below(3) === 0);
  const looks = ['a', 'b', below(2) ? 'c' : undefined, undefined];
  return {
    plant: { initial: [0], edges, origin: [...edges.keys()] },
    events,
    watch: { looks, isSecret: (state) => secret[state] },
  };
}

function runsOf({ initial, edges, origin }) {
  const from = (state, word) => [
    { word, end: origin[state] },
    ...edges[state].flatMap(([event, to]) => from(to, [...word, event])),
  ];
  return initial.flatMap((state) => from(state, []));
}

const shown = (word, { looks }) => word.map((event) => looks[event] ?? '').join('');
const safeWords = (runs, watch) =>
  new Set(runs.filter(({ end }) => !watch.isSecret(end)).map(({ word }) => shown(word, watch)));
const isOpaque = (runs, watch) => runs.every(({ word }) => safeWords(runs, watch).has(shown(word, watch)));
const keyOf = ({ word, end }) => `${word.join('')}:${end}`;

/** The runs under every supervisor that keeps the secret. A supervisor is a set of events to disable after observations. */
function closedLoops({ plant, events, watch }) {
  const runs = runsOf(plant);
  const decisionsOf = (word) =>
    word.flatMap((event, at) =>
      events[event].controllable
        ? `${word
            .slice(0, at)
            .filter((own) => own < 3)
            .join('')}/${event}`
        : [],
    );
  const all = [...new Set(runs.flatMap(({ word }) => decisionsOf(word)))];
  if (all.length > 9) return undefined;
  return Array.from({ length: 2 ** all.length }, (_, mask) =>
    runs.filter(({ word }) => decisionsOf(word).every((decision) => (mask >> all.indexOf(decision)) & 1)),
  ).filter((kept) => isOpaque(kept, watch));
}

test.each([false, true])('the supervisor agrees with trying every supervisor (blind control: %s)', (isBlindControl) => {
  const met = new Set();
  for (const seed of SEEDS) {
    const problem = randomPlant(seed, isBlindControl);
    const loops = closedLoops(problem);
    if (!loops) continue;
    const { closedLoop, isSure } = supervise(problem.plant, problem.events, [problem.watch], new Budget());
    met.add(!closedLoop ? 'none' : isOpaque(runsOf(problem.plant), problem.watch) ? 'idle' : 'some');
    expect(isSure || isBlindControl).toBe(true);
    if (!closedLoop) {
      if (isSure) expect(loops).toEqual([]);
      continue;
    }
    const own = new Set(runsOf(closedLoop).map(keyOf));
    expect(loops.map((runs) => new Set(runs.map(keyOf)))).toContainEqual(own);
    if (isSure) expect(new Set(loops.flat().map(keyOf))).toEqual(own);
  }
  expect(met.size).toBe(3);
});

test('an insertion function exists just when a search over words finds one', () => {
  const met = new Set();
  for (const seed of SEEDS) {
    const { plant, watch } = randomPlant(seed);
    const words = [...new Set(runsOf(plant).map(({ word }) => shown(word, watch)))];
    const safe = safeWords(runsOf(plant), watch);
    const allowed = words.filter((word) => [...word, ''].every((_, at) => safe.has(word.slice(0, at))));
    const wins = (real, told) =>
      words
        .filter((word) => word.length === real.length + 1 && word.startsWith(real))
        .every((word) =>
          allowed.some(
            (fake) =>
              fake.length > told.length && fake.startsWith(told) && fake.at(-1) === word.at(-1) && wins(word, fake),
          ),
        );
    const insertion = insertionFor(plant, watch, new Budget());
    expect(insertion !== undefined).toBe(safe.has('') && wins('', ''));
    met.add(insertion ? insertion.rules.length > 0 : 'none');
    if (!insertion) continue;
    expect(runsOf(insertion.closedLoop).every(({ word }) => allowed.includes(shown(word, watch)))).toBe(true);
    expect(staysSafe(plant, plant, watch, new Budget())).toBe(insertion.rules.length === 0);
  }
  expect(met.size).toBe(3);
});

test.each(['fsm', 'gen'])('the closed loop is written as .%s, and passes the same spec', async (to) => {
  const request = { model: example('opacity/patrol.fsm'), spec: example('opacity/patrol.security.yaml'), to };
  const { edits, isMostPermissive } = await mended({ ...request, allow: ['supervise'] });
  expect([edits, isMostPermissive]).toMatchObject([[{ event: 'lift', states: ['hall'] }], true]);
  expect((await mended({ ...request, allow: ['insert'] })).holdsIfKnown).toBe(true);
});

test('other notions than current-state opacity are left undecided', async () => {
  const report = await repairs({ model: example('opacity/press.gen'), spec: example('opacity/press.security.yaml') });
  expect(report.exitStatus).toBe(3);
});

test('a supervisor does not count on an event that is uncontrollable on some line', async () => {
  const plant = (flag) => ({
    name: 'plant.fsm',
    content: `3\n\nidle 1 1\ngo busy c o\n\nbusy 1 1\ngo vault ${flag} o\n\nvault 1 0\n`,
  });
  const found = async (flag) =>
    (await repairs({ model: plant(flag), secret: ['vault'], allow: ['supervise'] })).repairs.length;
  expect([await found('c'), await found('uc')]).toEqual([1, 0]);
});

test('insertions are not offered if a check that held would fail', async () => {
  const spec = example('opacity/patrol.security.yaml');
  const content = `${spec.content}\ntemporal:\n  - formula: G(stairs -> office)\n`;
  const request = { model: example('opacity/patrol.fsm'), spec: { ...spec, content }, allow: ['insert'] };
  const { repairs: found, findings } = await repairs(request);
  expect([found, findings[0].details.at(-1).text]).toEqual([[], expect.stringContaining('would be violated')]);
});

test('kinds of edit that are for another kind of model are refused', async () => {
  const request = { model: example('opacity/patrol.fsm'), spec: example('opacity/patrol.security.yaml') };
  await expect(repairs({ ...request, allow: ['cover'] })).rejects.toThrow('this kind of model');
});

test('an event that the spec fixes is not inserted', async () => {
  const spec = example('opacity/patrol.security.yaml');
  const content = `${spec.content}\nrepair: { fixed: [stairs] }\n`;
  const request = { model: example('opacity/patrol.fsm'), spec: { ...spec, content }, allow: ['insert'] };
  expect((await repairs(request)).tried).toEqual([{ kind: 'insert', models: 0, isImpossible: true }]);
});
