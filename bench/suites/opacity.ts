import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { exposure } from '../../dist/index.js';
import { corpusPath } from '../../test/support/corpus.ts';
import { againstEmptyNode, cli, inputFile, median, type Row, timeCommand, timeProcess } from '../measure.ts';
import { diningAutomaton, diningGenerator, diningNet, nestedProcess, rail, twin } from '../opacity-families.ts';

/** The best of mata, MDESops and VEiP, in CPU seconds. None of them finished twin 100 in 8 s. */
const FAMILIES: [name: string, text: () => string, bestPeer: number][] = [
  ['dining 6', () => diningAutomaton(6), 0.48],
  ['dining 7', () => diningAutomaton(7), 1.36],
  ['dining 8', () => diningAutomaton(8), 5.78],
  ['twin 100', () => twin(100), 8],
];

function timeProof(file: string, more: string[] = [], runs = 3): { cpu: number; megabytes: number } {
  const result = timeCommand(['check', file, ...more], { runs });
  if (result.status !== 0) throw new Error(`${file} is opaque, but the answer was:\n${result.stdout}`);
  return result;
}

function againstPeer(what: string, cpu: number, bestPeer: number): Row {
  const detail = `${cpu.toFixed(2)} s against a recorded ${bestPeer} s`;
  return { what: `current-state opacity, ${what}`, value: bestPeer / cpu, unit: '× the best peer', atLeast: 2, detail };
}

function* generators(): Generator<Row> {
  const { gen, secret } = diningGenerator(6);
  const file = inputFile('dining.gen', gen);
  const rowFor = (what: string, text: string): Row => {
    const { cpu } = timeProof(file, ['--spec', inputFile('secret.yaml', `opacity:\n  - secret: ${text}\n`)], 7);
    return againstPeer(`dining 6 as .gen, ${what}`, cpu, FAMILIES[0][2]);
  };
  yield rowFor('a glob', 'paid*');
  yield rowFor('4,096 listed', `[${secret.join(', ')}]`);
}

function growth(what: string, [small, large]: number[], atMost: number): Row {
  return {
    what,
    value: large / small,
    unit: '× for ten times the tasks',
    atMost,
    detail: `${small.toFixed(2)} s and ${large.toFixed(2)} s`,
  };
}

async function* processes(): AsyncGenerator<Row> {
  const choices = (tasks: number) => nestedProcess(tasks, ['sequence', 'sequence', 'sequence', 'choice']);
  const timeExposure = (tasks: number): number => {
    const { cpu, status } = timeCommand(['exposure', inputFile('choices.bpmn', choices(tasks))]);
    if (status !== 0) throw new Error('exposure did not finish');
    return cpu;
  };
  // The observations that it prints grow in number and in length, so this is not linear.
  yield growth('exposure, 500 and 5,000 tasks with choices', [500, 5000].map(timeExposure), 15);

  const timeFormula = (tasks: number): number => {
    const spec = inputFile('order.yaml', `temporal: ['precedence(start, t${tasks >> 1})']`);
    const mixed = nestedProcess(tasks, ['sequence', 'sequence', 'sequence', 'choice', 'parallel', 'loop']);
    return timeProof(inputFile('mixed.bpmn', mixed), ['--spec', spec], 1).cpu;
  };
  yield growth('a formula, 500 and 5,000 tasks with parallel loops', [500, 5000].map(timeFormula), 12);

  const model = { name: 'choices.bpmn', content: choices(100) };
  const times: number[] = [];
  for (let call = 0; call < 21; call++) {
    const before = process.cpuUsage();
    if ((await exposure({ model })).exitStatus !== 0) throw new Error('exposure did not finish');
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  const detail = `the first call takes ${Math.round(times[0])} ms`;
  yield {
    what: 'exposure in the library, 100 tasks',
    value: median(times),
    unit: 'ms',
    atMost: 50,
    detail,
  };
}

export default async function* opacity(): AsyncGenerator<Row> {
  for (const [name, text, bestPeer] of FAMILIES) {
    yield againstPeer(name, timeProof(inputFile('family.fsm', text())).cpu, bestPeer);
  }
  yield* generators();
  yield* processes();
  yield againstEmptyNode('current-state opacity, rail 18', ['check', inputFile('rail.fsm', rail(18))]);

  const { net, spec } = diningNet(8);
  inputFile('dining.security.yaml', spec);
  const { cpu, megabytes } = timeProof(inputFile('dining.tpn', net));
  yield {
    what: 'always-opacity, 8 diners as a net',
    value: cpu,
    unit: 's',
    atMost: 5,
    detail: `${Math.round(megabytes)} MB`,
  };

  const miwg = corpusPath('bpmn', 'miwg');
  const times = readdirSync(miwg, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.bpmn'))
    .map((name) => timeProcess([process.execPath, cli, 'exposure', join(miwg, name), '--timeout', '10']))
    // A file with no lanes or pools is refused at once, and would flatter the figure.
    .flatMap((result) => (result.status === 2 ? [] : [result.cpu]))
    .toSorted((a, b) => a - b);
  const detail = `${times.length} files with lanes or pools; the slowest takes ${times[times.length - 1].toFixed(2)} s`;
  yield {
    what: 'exposure, 95th percentile of MIWG',
    value: times[Math.ceil(0.95 * times.length) - 1],
    unit: 's',
    atMost: 1,
    detail,
  };
}
