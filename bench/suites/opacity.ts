import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath } from '../../test/support/corpus.ts';
import { againstEmptyNode, cli, inputFile, type Row, timeCommand, timeProcess } from '../measure.ts';
import { diningAutomaton, diningNet, rail, twin } from '../opacity-families.ts';

/** The best of mata, MDESops and VEiP, in CPU seconds. None of them finished twin 100 in 8 s. */
const FAMILIES: [name: string, text: () => string, bestPeer: number][] = [
  ['dining 6', () => diningAutomaton(6), 0.48],
  ['dining 7', () => diningAutomaton(7), 1.36],
  ['dining 8', () => diningAutomaton(8), 5.78],
  ['twin 100', () => twin(100), 8],
];

function timeProof(file: string): { cpu: number; megabytes: number } {
  const result = timeCommand(['check', file], { runs: 3 });
  if (result.status !== 0) throw new Error(`${file} is opaque, but the answer was:\n${result.stdout}`);
  return result;
}

export default async function* opacity(): AsyncGenerator<Row> {
  for (const [name, text, bestPeer] of FAMILIES) {
    const { cpu } = timeProof(inputFile('family.fsm', text()));
    const detail = `${cpu.toFixed(2)} s against a recorded ${bestPeer} s`;
    yield {
      what: `current-state opacity, ${name}`,
      value: bestPeer / cpu,
      unit: '× the best peer',
      atLeast: 2,
      detail,
    };
  }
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
