import { dirname } from 'node:path';
import { check, label, openLabelling } from '../../dist/index.js';
import { corpusFile, corpusRows, corpusText } from '../../test/support/corpus.ts';
import { parallelProcess, seeded, withWords } from '../../test/support/nets.ts';
import { againstEmptyNode, inputFile, milliseconds, type Row, timeCommand } from '../measure.ts';

const IBM = 'nets/ibm-process-libraries';
/** Recorded for Anica 1.3 on LoLA 1.18, on this kind of machine. */
const ANICA_SECONDS = 34;

function slowest(what: string, times: Map<string, number>, atMost: number): Row {
  const [name, value] = [...times].reduce((worst, next) => (next[1] > worst[1] ? next : worst));
  return { what, value, unit: 'ms', atMost, detail: name };
}

/** The best of three, so that a pause of the machine does not count. */
async function bestTime(work: () => unknown): Promise<number> {
  return Math.min(await milliseconds(work), await milliseconds(work), await milliseconds(work));
}

async function* checking(rows): AsyncGenerator<Row> {
  const sound = new Set(rows.filter((row) => row.sound_published === '1').map(({ model }) => model));
  const files = corpusRows(IBM, 'labelled-verdicts.jsonl')
    .filter(({ model }) => sound.has(model))
    .map(({ model, high }) =>
      inputFile(
        `ibm/${model}`,
        withWords(corpusText(IBM, 'models', model), (id) => high.includes(id)),
      ),
    );
  for (const format of ['json', 'text']) {
    // A few of these labellings have no high step, which is an error.
    const { cpu, wall } = timeCommand(['check', dirname(files[0]), '--format', format, '--jobs', '1'], {
      runs: 5,
      mayRefuse: true,
    });
    yield {
      what: `${files.length} labelled IBM nets, as ${format}`,
      value: ANICA_SECONDS / cpu,
      unit: '× Anica',
      atLeast: 50,
      detail: `${cpu.toFixed(2)} s CPU, ${wall.toFixed(2)} s wall`,
    };
  }

  const times = new Map<string, number>();
  for (const [seed, { model: name }] of rows.entries()) {
    for (const percent of [3, 40]) {
      const { chance } = seeded(seed);
      const content = withWords(corpusText(IBM, 'models', name), () => chance(percent));
      times.set(`${name}, ${percent}% high`, await bestTime(() => check({ model: { name, content } })));
    }
  }
  yield slowest('slowest IBM net under random labels, in-process', times, 100);

  const { chance } = seeded(1);
  const wide = inputFile(
    'wide.lola',
    parallelProcess(200, 50, () => (chance(50) ? 'HIGH' : 'LOW')),
  );
  yield {
    what: '200 branches, 10,000 tasks, half of them high',
    value: timeCommand(['check', wide, '--format', 'json'], { runs: 3 }).cpu,
    unit: 's',
    atMost: 2,
  };

  inputFile('small.security.yaml', 'labels:\n  high: [b0_1]\n  low: [join]\n');
  yield againstEmptyNode('a small check with a spec file', ['check', inputFile('small.lola', parallelProcess(3, 4))]);
}

async function slowestChange(model, changes: number): Promise<number> {
  const assistant = await openLabelling({ model });
  const { free } = assistant.completion();
  const { below } = seeded(2);
  let worst = 0;
  for (let change = 0; change < changes; change++) {
    const id = free[below(free.length)];
    worst = Math.max(worst, await bestTime(() => assistant.set(id, change % 2 ? 'low' : 'high')));
    if (assistant.completion().verdict === 'violated') assistant.set(id, undefined);
  }
  return worst;
}

async function* labelling(rows): AsyncGenerator<Row> {
  const [firsts, changes] = [new Map<string, number>(), new Map<string, number>()];
  let sum = 0;
  for (const { model: name } of rows.filter((row) => row.exploration === 'safe' || row.sound_published === '1')) {
    const model = corpusFile(IBM, 'models', name);
    sum += await milliseconds(() => label({ model }));
    firsts.set(name, await bestTime(() => label({ model })));
    changes.set(name, await slowestChange(model, 6));
  }
  yield {
    what: `label: first answer with its count, mean of ${firsts.size} safe IBM nets`,
    value: sum / firsts.size,
    unit: 'ms',
    atMost: 2,
  };
  yield slowest('label: first answer, slowest', firsts, 100);
  yield slowest('label: a later change, slowest', changes, 1);
  const wide = { name: 'wide.lola', content: parallelProcess(200, 50) };
  yield {
    what: 'label: first answer on 10,000 tasks',
    value: await milliseconds(() => label({ model: wide })),
    unit: 'ms',
  };
  yield { what: 'label: a later change on 10,000 tasks', value: await slowestChange(wide, 20), unit: 'ms', atMost: 16 };
}

/** Every tenth transition is high. None of these nets has a small reduced graph. */
async function* contestNets(): AsyncGenerator<Row> {
  const times = new Map<string, number>();
  for (const name of ['Dekker-PT-020', 'DLCround-PT-04a', 'Philosophers-PT-000020', 'SharedMemory-PT-000010']) {
    const model = { name: `${name}.pnml`, content: corpusText('nets/mcc-2021-pt/models', `${name}.pnml`) };
    const ids = Array.from(model.content.matchAll(/<transition id="([^"]+)"/g), ([, id]) => `id:${id}`);
    const high = ids.filter((_, index) => index % 10 === 3);
    times.set(name, await milliseconds(() => check({ model, high, timeout: 5 })));
  }
  yield slowest('slowest of four labelled contest nets, library', times, 3000);
}

export default async function* (): AsyncGenerator<Row> {
  const rows = corpusRows(IBM, 'expected.csv');
  yield* checking(rows);
  yield* contestNets();
  yield* labelling(rows);
}
