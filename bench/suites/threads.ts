import { corpusPath } from '../../test/support/corpus.ts';
import { cspPipeline } from '../../test/support/csp.ts';
import { inputFile, type Row, timeCommand } from '../measure.ts';
import { parallelProcess } from '../../test/support/nets.ts';

const contest = (name: string): string => corpusPath('nets/mcc-2021-pt/models', `${name}.pnml`);
const json = (...args: string[]): string[] => [...args, '--format', 'json', '--max-states', '250000000'];

/** Wall time, since the point is to use a second core. */
function speedUp(what: string, args: string[], runs: number): Row {
  const [one, two] = ['1', '2'].map((jobs) => timeCommand([...json(...args), '--jobs', jobs], { runs }));
  if (one.stdout !== two.stdout) throw new Error(`Two threads change the report on ${what}`);
  const detail = `${one.wall.toFixed(1)} s against ${two.wall.toFixed(1)} s; ${Math.round(one.megabytes)} MB`;
  return { what: `two threads: ${what}`, value: one.wall / two.wall, unit: '× one thread', atLeast: 1.6, detail };
}

/** Four counters that need a word each, and between them have 100 million states. */
function sixteenByteNet(): string {
  const counters = [0, 1, 2, 3];
  const steps = counters.map((n) => `TRANSITION t${n} CONSUME c${n}:1000000; PRODUCE;`);
  return `PLACE ${counters.map((n) => `c${n}`)}; MARKING ${counters.map((n) => `c${n}:99000000`)};\n${steps.join('\n')}`;
}

const PIPELINE = `${cspPipeline(12)}
  Count(n) = STOP |~| (n < N & link.0?_ -> Count(n + 1) [] n > 0 & link.N?_ -> Count(n - 1))
  assert Count(0) ||| CHAOS(diff(Events, {| link.0, link.N |})) [F= Pipeline
  assert Pipeline :[deadlock free]`;

export default async function* (): AsyncGenerator<Row> {
  const net = (name: string, states: string, runs = 1): Row =>
    speedUp(`explore ${name} (${states} million states)`, ['explore', contest(name)], runs);
  yield net('Peterson-PT-3', '3', 3);
  yield net('Solitaire-PT-SqrNC5x5', '16');
  yield net('DLCround-PT-03a', '24');
  yield net('Raft-PT-03', '34');
  const wide = inputFile('wide.lola', parallelProcess(11, 4));
  yield speedUp('explore 11 branches of 4 tasks (49 million states)', ['explore', wide], 1);
  const invariant = inputFile('invariant.yaml', 'temporal: ["G !(p0_0 & p0_1)"]');
  yield speedUp('an invariant of that net', ['check', wide, '--spec', invariant], 1);
  const philosophers = corpusPath('csp/bench-philosophers/phils13.csp');
  yield speedUp('explore 13 philosophers in CSPm (4 million states)', ['explore', philosophers], 3);
  yield speedUp('explore 15 philosophers in CSPm (40 million states)', ['explore', philosophers, '--set', 'N=15'], 1);
  const pipeline = inputFile('pipeline.csp', PIPELINE);
  yield speedUp('a failures refinement (17 million pairs)', ['check', pipeline, '--assert', '1'], 1);
  yield speedUp('a deadlock after 17 million states', ['check', pipeline, '--assert', '2'], 1);
  yield net('ASLink-PT-01a', '189');
  const { megabytes, stdout, cpu } = timeCommand(json('explore', inputFile('counters.lola', sixteenByteNet())));
  if (JSON.parse(stdout).models[0].states !== 1e8) throw new Error('The search of 100 million states did not finish');
  yield {
    what: '100 million states of 16 bytes',
    value: megabytes,
    unit: 'MB',
    atMost: 4096,
    detail: `${cpu.toFixed(1)} s`,
  };
}
