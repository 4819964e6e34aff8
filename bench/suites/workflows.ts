import { corpusPath, corpusRows } from '../../test/support/corpus.ts';
import { inputFile, type Row, timeCommand } from '../measure.ts';
import { largeWorkflow, type Reason, type Shape } from '../workflows.ts';

const SETS = ['niwo-csf18', 'niwo-ccs17', 'leaky-and-fixed'];
const SHAPES: Shape[] = ['a line', 'a loop', 'a loop of choices'];
const REASONS: Reason[] = [
  'everyone keeps to their own data',
  'nobody sees a paper in conflict',
  'the secret stays apart',
];

/** A time counts only with the right verdict. */
function seconds(path: string, agents: string, isSafe: boolean, runs = 1): number {
  const { cpu, status } = timeCommand(['check', path, '--agents', agents.replace('causal<=', '')], { runs });
  if (status !== (isSafe ? 0 : 1)) throw new Error(`${path} with agents ${agents} ended with status ${status}`);
  return cpu;
}

export default async function* (): AsyncGenerator<Row> {
  let [own, published] = [0, 0];
  let slowest = { cpu: 0, name: '' };
  for (const set of SETS) {
    for (const { file, agents, verdict, published_ms: milliseconds } of corpusRows('workflows', set, 'expected.tsv')) {
      const isInTalk = set === 'niwo-csf18' && milliseconds !== '-';
      const cpu = seconds(corpusPath('workflows', set, file), agents, verdict === 'safe', isInTalk ? 3 : 1);
      const name = `${file}, ${agents}`;
      if (isInTalk) {
        own += cpu;
        published += milliseconds / 1000;
        const detail = `${Math.round(cpu * 1000)} ms against ${milliseconds} ms published`;
        yield { what: name, value: milliseconds / 1000 / cpu, unit: '× NIWO', atLeast: 2, detail };
      } else if (cpu > slowest.cpu) slowest = { cpu, name };
    }
  }
  yield { what: "the ten rows of the talk's table", value: own, unit: 's', atMost: published / 10 };
  yield { what: 'the slowest other row', value: slowest.cpu, unit: 's', atMost: 3, detail: slowest.name };
  for (const reason of REASONS) {
    for (const shape of SHAPES) {
      const value = seconds(inputFile('large.spec', largeWorkflow(shape, reason)), 'causal', true);
      yield { what: `50 blocks in ${shape}: ${reason}`, value, unit: 's', atMost: 1 };
    }
  }
}
