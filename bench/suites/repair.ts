import { fileURLToPath } from 'node:url';
import { exposure } from '../../src/api/index.ts';
import { nestedProcess } from '../../test/bpmn/random.ts';
import { corpusPath } from '../../test/support/corpus.ts';
import { sampledLeaks } from '../../test/support/leaks.ts';
import { againstEmptyNode, inputFile, median, type Row, timeCommand } from '../measure.ts';
import { timeCommands } from '../side-by-side.ts';

const TASKS = Array.from({ length: 300 }, (_, task) => `T${task}`);

export default async function* (): AsyncGenerator<Row> {
  const loan = fileURLToPath(new URL('../../examples/loan.bpmn', import.meta.url));
  yield againstEmptyNode('check of a leaking model, with its repair', ['check', loan]);
  for (const seed of [1, 2, 3]) yield await generatedModel(seed);
  yield* realLeaks();
}

/** A contractor has every tenth task. The secret is the first task that it learns of. */
async function generatedModel(seed: number): Promise<Row> {
  const [outside, inside] = [true, false].map((isOut) => TASKS.filter((_, at) => (at % 10 === 0) === isOut));
  const lane = (id: string, tasks: string[]): string =>
    `<lane id="${id}">${tasks.map((task) => `<flowNodeRef>${task}</flowNodeRef>`).join('')}</lane>`;
  const lanes = `<laneSet>${lane('Out', outside)}${lane('In', inside)}</laneSet>`;
  const content = nestedProcess(TASKS.length, seed).replace(/<process [^>]*>/, (tag: string) => tag + lanes);
  const report = await exposure({ model: { name: 'large.bpmn', content }, observer: ['lane:Out'], maxStates: 20_000 });
  if (report.error) throw new Error(report.error.message);
  const what = `repair of a generated model of 300 tasks, seed ${seed}`;
  const [leak] = report.observers[0].learns;
  const flags = ['--secret', leak.task, '--observer', 'lane:Out', '--format', 'json'];
  const { cpu, stdout } = timeCommand(['repair', inputFile('large.bpmn', content), ...flags]);
  const detail = `cost ${JSON.parse(stdout).models[0].repairs[0]?.cost ?? 'none'}`;
  return { what, value: cpu, unit: 's', atMost: 5, detail };
}

async function* realLeaks(): AsyncGenerator<Row> {
  const leaks = await sampledLeaks(300);
  const runs = await timeCommands(
    leaks.map(({ file, secret: [task], observer: [party] }) => [
      'repair',
      corpusPath('bpmn', file),
      `--secret=${task}`,
      `--observer=${party}`,
      '--format=json',
    ]),
  );
  const kinds = runs.map(({ stdout }) => {
    const edits: { kind: string }[] | undefined = JSON.parse(stdout).models[0].repairs?.[0]?.edits;
    return edits?.map(({ kind }) => kind);
  });
  const without = (...barred: string[]): boolean[] =>
    kinds.map((own) => own?.every((kind) => !barred.includes(kind)) ?? false);
  const percent = (all: readonly boolean[]): number => (100 * all.filter(Boolean).length) / all.length;
  yield {
    what: 'of 300 real leaks, repaired without reassign or release',
    value: percent(without('reassign', 'release')),
    unit: '%',
    atLeast: 90,
    detail: `${percent(without('reassign')).toFixed(1)}% with release; most others are of a party who fills in the deciding value, or of a race with a terminate event`,
  };
  const times = runs.map(({ cpu }) => cpu);
  const detail = `median ${median(times).toFixed(2)} s, slowest ${Math.max(...times).toFixed(2)} s`;
  yield {
    what: 'of all 300, answered within 1 s',
    value: percent(times.map((cpu) => cpu < 1)),
    unit: '%',
    atLeast: 95,
    detail,
  };
}
