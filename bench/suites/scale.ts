import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { corpusText } from '../../test/support/corpus.ts';
import { freePort } from '../../test/support/port.ts';
import { againstEmptyNode, cli, folder, inputFile, type Row, timeCommand, timeProcess } from '../measure.ts';

const LOAN = readFileSync(new URL('../../examples/loan.bpmn', import.meta.url), 'utf8');
const SPEC = readFileSync(new URL('../../examples/loan.security.yaml', import.meta.url), 'utf8');

function loans(count: number): string {
  for (let copy = 0; copy < count; copy++)
    inputFile(`loans-${count}/${copy % 100}/${copy}.bpmn`, LOAN.replace('"Submit"', `"Submit ${copy}"`));
  return dirname(inputFile(`loans-${count}/hushflow.security.yaml`, SPEC));
}

function* folders(): Generator<Row> {
  yield againstEmptyNode('a folder of two small nets', [
    'check',
    fileURLToPath(new URL('../../examples/nets', import.meta.url)),
  ]);
  yield againstEmptyNode('a folder of three BPMN models, three checks each', ['check', loans(3)]);
  const [few, many] = [loans(2500), loans(10_000)];
  for (const format of ['json', 'sarif']) {
    const [small, large] = [few, many].map((path) => timeCommand(['check', path, '--format', format, '--jobs', '2']));
    yield {
      what: `memory for 10,000 models, as ${format}`,
      value: large.megabytes / small.megabytes,
      unit: '× that for 2,500',
      atMost: 1.25,
      detail: `${Math.round(large.megabytes)} MB against ${Math.round(small.megabytes)} MB; ${large.wall.toFixed(1)} s wall, ${large.cpu.toFixed(1)} s CPU`,
    };
  }
}

/** A row of tasks, of which every tenth is high: as many leaks as tenths, each with a long run. */
function row(tasks: number): string {
  const all = Array.from({ length: tasks }, (_, at) => at);
  const steps = all.map((at) => `TRANSITION t${at}${at % 10 ? '' : ' HIGH'} CONSUME p${at}; PRODUCE p${at + 1};`);
  return inputFile(
    `row-${tasks}.lola`,
    `PLACE ${all.map((at) => `p${at}, `).join('')}p${tasks}; MARKING p0;\n${steps.join('\n')}`,
  );
}

function* growth(): Generator<Row> {
  const jobs = {
    'an HTML report': (model: string) => ['check', model, '--format', 'html'],
    'a SARIF report': (model: string) => ['check', model, '--format', 'sarif'],
    'convert to PNML': (model: string) => ['convert', model, 'out.pnml'],
    'convert to SVG': (model: string) => ['convert', model, 'out.svg'],
  };
  const models = [row(1000), row(10_000)];
  for (const [what, args] of Object.entries(jobs)) {
    const [small, large] = models.map((model) => timeCommand(args(model)).cpu);
    const detail = `${large.toFixed(2)} s against ${small.toFixed(2)} s`;
    yield { what: `${what} of 10,000 tasks`, value: large / small, unit: '× that of 1,000', atMost: 12, detail };
  }
}

function* library(): Generator<Row> {
  const script = `import { check } from ${JSON.stringify(new URL('../../dist/index.js', import.meta.url))};
    const request = ${JSON.stringify({ model: { name: 'loan.bpmn', content: LOAN }, spec: { name: 'spec.yaml', content: SPEC } })};
    for (let call = 0; call < process.argv[2]; call++) if ((await check(request)).exitStatus !== 1) process.exit(2);`;
  const path = inputFile('library.mjs', script);
  const [empty, first, many] = [[inputFile('empty.js', '')], [path, '1'], [path, '201']].map((args) => {
    const { cpu, status } = timeProcess([process.execPath, ...args], { runs: 3 });
    if (status !== 0) throw new Error('The library did not find the leak.');
    return cpu;
  });
  const detail = (seconds: number): string => `${(seconds * 1000).toFixed(1)} ms`;
  const again = (many - first) / 200;
  yield {
    what: 'library: import, and check loan.bpmn',
    value: first / empty,
    unit: '× empty Node',
    atMost: 7,
    detail: detail(first),
  };
  yield {
    what: 'library: each further check',
    value: again / empty,
    unit: '× empty Node',
    atMost: 0.4,
    detail: detail(again),
  };
}

/** Wall time, so it needs two cores that nothing else uses. */
async function* campaign(): AsyncGenerator<Row> {
  const port = String(await freePort());
  const url = `redis://127.0.0.1:${port}`;
  const server = spawn('valkey-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], { cwd: folder });
  const children = [server];
  const purse = inputFile('purse.csp', corpusText('csp/purse', 'purse.csp'));
  const timeWith = async (count: number): Promise<ReturnType<typeof timeCommand>> => {
    // Each worker gets one core, or a lone one would use the other for V8's compiler and collector.
    const workers = Array.from({ length: count }, (_, core) =>
      spawn('taskset', ['-c', String(core), process.execPath, cli, 'worker', '--queue', url, '--jobs', '1']),
    );
    children.push(...workers);
    await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')));
    const result = timeCommand(['mutate', purse, '--format', 'json', '--queue', url]);
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
    return result;
  };
  try {
    for await (const text of server.stdout.iterator({ destroyOnReturn: false }))
      if (String(text).includes('Ready')) break;
    const [one, two] = [await timeWith(1), await timeWith(2)];
    if (one.stdout !== two.stdout) throw new Error('The report depends on the number of workers.');
    yield {
      what: 'a mutation campaign on two workers, a core each',
      value: one.wall / two.wall,
      unit: '× one worker',
      atLeast: 1.7,
      detail: `${two.wall.toFixed(1)} s against ${one.wall.toFixed(1)} s; the command itself took ${two.cpu.toFixed(1)} s of CPU`,
    };
  } finally {
    for (const child of children) child.kill();
  }
}

export default async function* (): AsyncGenerator<Row> {
  yield* folders();
  yield* growth();
  yield* library();
  if (spawnSync('valkey-server', ['--version']).error)
    console.warn('valkey-server is not on the PATH, so workers are not timed.');
  else yield* campaign();
}
