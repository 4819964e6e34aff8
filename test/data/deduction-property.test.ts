import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exposure } from '../../src/api/index.ts';
import {
  filesOf,
  jobModels,
  knowledgeOf,
  models,
  numbered,
  opaqueModels,
  tasksOf,
  VARIABLES,
} from './concrete-runs.ts';

test('levels and task secrets are those of running the model on every value', async () => {
  const count = { receives: 0, deduces: 0, nothing: 0, leaked: 0, kept: 0, open: 0 };
  const agrees = async (blocks, size) => {
    const tasks = tasksOf(blocks);
    fc.pre(tasks.length <= 10 && tasks.some(({ isSeen }) => isSeen));
    // A leak is sure if the observation gives it, and is never denied if what the observer fills in would.
    const [{ filled, received, learnt }, informed] = [false, true].map((knows) => knowledgeOf(blocks, knows));
    const report = await exposure({ ...filesOf(blocks, size), observer: ['outsider'] });
    expect(report.error).toBeUndefined();
    const [{ data, learns, unsure, unsureData = [] }] = report.observers;
    if (filled.size === 0) expect(unsureData).toEqual([]);
    for (const name of VARIABLES) {
      const level = data.find((one) => one.name === name)?.level ?? 'nothing';
      if (filled.has(name)) {
        expect(level === 'receives', name).toBe(received.has(name));
        continue;
      }
      // That its own task sets a variable is no deduction.
      const isWriter = tasks.some(({ isSeen, writes }) => isSeen && writes?.[0] === name);
      const isAbout = (fact) => fact.startsWith(`${name} `, 1) && !(isWriter && fact === `+${name} set`);
      const levelIn = (known) =>
        known.received.has(name) ? 'receives' : [...known.learnt].some(isAbout) ? 'deduces' : 'nothing';
      const expected = levelIn({ received, learnt });
      expect(level === 'depends' && expected !== 'receives' ? expected : level, name).toBe(expected);
      if (level === 'nothing') {
        const isUndecided = unsureData.some((one) => one.name === name);
        expect(isUndecided, name).toBe(levelIn(informed) !== 'nothing');
      }
      count[level === 'depends' ? 'open' : level]++;
    }
    for (const { id } of tasks.filter(({ isSeen }) => !isSeen)) {
      const found = learns.filter(({ task }) => task === id).map(({ fact }) => `${fact === 'runs' ? '+' : '-'}${id}`);
      const isOpen = unsure.some(({ task }) => task === id);
      const expected = [`+${id}`, `-${id}`].filter((fact) => learnt.has(fact) && (!isOpen || found.includes(fact)));
      expect(found.toSorted(), id).toEqual(expected);
      const isGuessed = [`+${id}`, `-${id}`].some((fact) => informed.learnt.has(fact) && !learnt.has(fact));
      if (isGuessed) expect(isOpen, id).toBe(true);
      count[found.length > 0 ? 'leaked' : isOpen ? 'open' : 'kept']++;
    }
  };
  await fc.assert(
    fc.asyncProperty(
      models.map((blocks) => numbered(blocks)),
      fc.constantFrom('small', 'small', 'small', 'small', 'large'),
      agrees,
    ),
    { numRuns: Number(process.env.RUNS ?? 60) },
  );
  await fc.assert(
    fc.asyncProperty(jobModels, (blocks) => agrees(numbered(blocks), 'crowded')),
    { numRuns: Number(process.env.RUNS ?? 40) },
  );
  const { open, ...decided } = count;
  expect(Math.min(...Object.values(decided))).toBeGreaterThan(8);
  expect(open).toBeLessThan(Object.values(decided).reduce((a, b) => a + b) / 8);
}, 600_000);

test('what is learnt through functions that the file does not show, or beside overlapping work, is never denied', async () => {
  const count = { open: 0, kept: 0 };
  const isNotDenied = async (blocks, size) => {
    const tasks = tasksOf(blocks);
    fc.pre(tasks.length <= 10 && tasks.some(({ isSeen }) => isSeen));
    const { filled, learnt } = knowledgeOf(blocks, true);
    const report = await exposure({ ...filesOf(blocks, size), observer: ['outsider'] });
    const [{ data, learns, unsure, unsureData = [] }] = report.observers;
    const told = new Set([
      ...[...data, ...unsureData].map(({ name }) => name),
      ...[...learns, ...unsure].map(({ task }) => task),
    ]);
    const ownSettings = tasks.flatMap(({ isSeen, writes }) => (isSeen && writes ? `+${writes[0]} set` : []));
    const leaked = new Set(
      [...learnt].flatMap((fact) => (ownSettings.includes(fact) ? [] : fact.slice(1).split(' ')[0])),
    );
    for (const subject of [
      ...VARIABLES.filter((name) => !filled.has(name)),
      ...tasks.flatMap(({ id, isSeen }) => (isSeen ? [] : id)),
    ]) {
      if (leaked.has(subject)) expect([...told], subject).toContain(subject);
      count[told.has(subject) ? 'open' : 'kept']++;
    }
  };
  await fc.assert(
    fc.asyncProperty(
      opaqueModels.map((blocks) => numbered(blocks)),
      fc.constantFrom('small', 'small', 'small', 'overlapping'),
      isNotDenied,
    ),
    { numRuns: Number(process.env.RUNS ?? 40) },
  );
  expect(count.kept).toBeGreaterThan(count.open / 8);
}, 600_000);
