import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startingIn, wholeRuns } from './language.ts';
import { features, plans, sketchOf, xmlOf } from './sketch.ts';
import { checked, read } from './support.ts';
import { Twin } from './twin.ts';
import { keepsSecret, satisfies, soundnessOf, TEMPLATES } from './verdicts.ts';

const mixes = [
  ['timers', 'errors', 'terminate'],
  ['timers', 'gateways'],
  ['instances', 'loops'],
  ['messages', 'instances'],
  ['signals', 'timers'],
  features,
];
const anyPlan = fc.oneof(...mixes.map(plans));

/**
 * `ask` gives a spec, `said` reads the report, and `truth` the twin's runs: both as answers by name, `undefined` for none.
 * An answer that the twin contradicts is put to it again with more instances.
 */
async function holdToTwin(choices, ask) {
  const counts = { exact: 0, approximated: 0 };
  await fc.assert(
    fc.asyncProperty(anyPlan, choices, async (plan, chosen) => {
      const sketch = sketchOf(plan);
      const file = xmlOf(sketch);
      const { net } = read(file);
      const starting = startingIn(net);
      const question = ask(new Twin(sketch), chosen, starting);
      fc.pre(question !== undefined);
      const { spec, said, truth, countsEnds } = question;
      const runs = wholeRuns(sketch, starting, { countsEnds }, 300);
      fc.pre(runs !== undefined);
      const report = await checked(file, spec, { maxStates: 5000, isBrief: true });
      expect(report.error, file).toBeUndefined();
      const answers = Object.entries(said(report.checks)).filter(([, answer]) => typeof answer === 'boolean');
      const wrongIn = (own) => {
        const right = truth(own);
        return answers.filter(([name, answer]) => right[name] === !answer);
      };
      counts[net.approximations.length > 0 ? 'approximated' : 'exact'] += answers.length;
      if (wrongIn(runs).length === 0) return;
      const wrong = wrongIn(wholeRuns(sketch, starting, { countsEnds, most: 4 }, 5000) ?? runs);
      expect(wrong.join('; '), `${JSON.stringify(spec)}\n${file}`).toBe('');
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 5) },
  );
  expect(counts.exact).toBeGreaterThan(20);
  expect(counts.approximated).toBeGreaterThan(5);
}

const ANSWERS = { holds: true, violated: false };
const byName = (checks) => Object.fromEntries(checks.map(({ name, verdict }) => [name, ANSWERS[verdict]]));
const pick = (items, at) => items[at % items.length];

test('no verdict on a task secret contradicts the token game', async () => {
  const choices = fc.tuple(fc.array(fc.nat(20), { minLength: 1, maxLength: 3 }), fc.boolean());
  await holdToTwin(choices, (twin, [seen, silence], starting) => {
    const tasks = [...twin.tasks];
    const own = [...new Set(seen.map((at) => pick(tasks, at)))].filter((task) => !twin.listening.has(task));
    const secrets = tasks.filter((task) => !own.includes(task));
    const sees = new Set(own.flatMap((task) => (starting.has(task) ? [`+${task}`, task] : [task])));
    if (own.length === 0 || own.includes(undefined) || secrets.length === 0) return undefined;
    return {
      spec: {
        observers: { them: { sees: own.map((task) => `id:${task}`), ...(!silence && { silence }) } },
        opacity: secrets.map((task) => ({ name: task, observer: 'them', task: `id:${task}` })),
      },
      said: byName,
      truth: (runs) =>
        Object.fromEntries(
          secrets.map((task) => [task, keepsSecret(runs, task, starting.has(task), { sees, silence })]),
        ),
    };
  });
});

test('no verdict on a temporal formula contradicts the token game', async () => {
  await holdToTwin(fc.tuple(fc.nat(20), fc.nat(20), fc.boolean()), (twin, [one, other, isFinite]) => {
    const tasks = [...twin.tasks];
    if (tasks.length < 2) return undefined;
    const a = pick(tasks, one);
    const b = pick(
      tasks.filter((task) => task !== a),
      other,
    );
    // The twin can add instances without end, where each real case has some number of them.
    const isEndless = !isFinite && twin.all.some(({ multi }) => multi && !multi.count);
    const names = Object.keys(TEMPLATES).filter((name) => !isEndless || TEMPLATES[name].owes === undefined);
    const formulaOf = (name) => name.replace('(a', `(${a}`).replace(' b)', ` ${b})`);
    return {
      spec: {
        temporal: names.map((name) => ({ name, formula: formulaOf(name), runs: isFinite ? 'finite' : 'maximal' })),
      },
      said: byName,
      truth: (runs) => Object.fromEntries(names.map((name) => [name, satisfies(runs, name, [a, b], isFinite)])),
    };
  });
});

test('no verdict on soundness contradicts the token game', async () => {
  await holdToTwin(fc.constant(), (twin) => ({
    spec: { soundness: true },
    countsEnds: true,
    said: ([{ optionToComplete, noDeadTasks, properCompletion, safe }]) => {
      // Work that a non-interrupting event starts may overlap itself, so there only the faults that are found must be real.
      const mayOverlap = twin.all.some(({ host, interrupts }) => host && !interrupts);
      const unlessExcused = (answer) => (answer && mayOverlap ? undefined : answer);
      return {
        optionToComplete,
        noDeadTasks,
        properCompletion: unlessExcused(properCompletion),
        safe: unlessExcused(safe),
      };
    },
    truth: (runs) => soundnessOf(runs, twin.tasks),
  }));
});
