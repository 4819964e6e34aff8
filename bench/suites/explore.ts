import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { openJob } from '../../src/run/open.ts';
import type { Net } from '../../src/models/net/net.ts';
import { structureOf } from '../../src/models/net/structure.ts';
import { corpusPath } from '../../test/support/corpus.ts';
import { seeded } from '../../test/support/nets.ts';
import { geometricMean, inputFile, type Row, timeCommand } from '../measure.ts';
import { hasSpin, timeSpin } from '../spin.ts';

// The second five are the first safe nets of other families, by name, with one to six million states.
const NETS = [
  'DiscoveryGPU-PT-06a',
  'SharedMemory-PT-000010',
  'Peterson-PT-3',
  'FlexibleBarrier-PT-06a',
  'ShieldRVt-PT-005A',
  'AirplaneLD-PT-0050',
  'AutoFlight-PT-04a',
  'ParamProductionCell-PT-0',
  'RwMutex-PT-r0020w0010',
  'ShieldIIPt-PT-001B',
];

// Of eight further safe nets with half a million to seven million states, the two on which diagrams gain least.
const HARD_NETS = ['ParamProductionCell-PT-3', 'SafeBus-PT-06'];

const SPIN_DEFAULT_SLOTS = 2 ** 24;

/** One bit for each place of a safe net, and one indivisible step for each transition. */
function promela(net: Net): string {
  const steps = net.transitions.map(({ inputs }, step) => {
    const guard = inputs.map(({ place, weight }) => (weight > 1 ? 'false' : `p${place}`)).join(' && ') || 'true';
    const effects = structureOf(net).changes[step].map(({ place, weight }) => `; p${place} = ${Number(weight > 0)}`);
    return `  :: d_step { ${guard}${effects.join('')} }`;
  });
  const places = net.places.map(({ tokens }, place) => `bit p${place} = ${tokens};`);
  return [...places, 'active proctype net() {', '  do', ...steps, '  od', '}', ''].join('\n');
}

/** State machines whose steps join any two at random. No order of them keeps a diagram small, so explicit search wins. */
function tangledNet(machines: number, size: number, steps: number): string {
  const { below } = seeded(steps);
  const upTo = (length: number): number[] => [...Array(length).keys()];
  const places = upTo(machines).map((machine) => upTo(size).map((state) => `p${machine}_${state}`));
  const transitions = upTo(steps).map((step) => {
    const first = below(machines);
    const pair = [places[first], places[(first + 1 + below(machines - 1)) % machines]];
    const [from, to] = [0, 1].map(() => pair.map((own) => own[below(size)]).join());
    return `TRANSITION t${step} CONSUME ${from}; PRODUCE ${to};`;
  });
  const head = `PLACE ${places.flat().join()}; MARKING ${places.map(([start]) => start).join()};`;
  return inputFile(`tangle-${machines}x${size}.lola`, [head, ...transitions].join('\n'));
}

const contestNet = (name: string): string => corpusPath('nets/mcc-2021-pt/models', `${name}.pnml`);

async function* againstSpin(what: string, paths: string[]): AsyncGenerator<Row> {
  const [speeds, memories] = [[] as number[], [] as number[]];
  for (const path of paths) {
    const [name, model] = [basename(path), { name: path, content: readFileSync(path) }];
    const own = timeCommand(['explore', model.name, '--format', 'json', '--jobs', '1'], { runs: 3 });
    const [{ states }] = JSON.parse(own.stdout).models;
    const detail = `${states} states: ${own.cpu.toFixed(2)} s, ${Math.round(own.megabytes)} MB`;
    if (!hasSpin) {
      yield { what: `${name} (install spin for the ratios)`, value: own.cpu, unit: 's', detail };
      continue;
    }
    const spin = timeSpin(name, promela((await openJob({ model })).model.net), Math.max(states, SPIN_DEFAULT_SLOTS));
    if (spin.states !== states) throw new Error(`Spin counts ${spin.states} states in ${name}, and Hushflow ${states}`);
    speeds.push(spin.cpu / own.cpu);
    memories.push(own.megabytes / spin.megabytes);
    yield {
      what: name,
      value: spin.cpu / own.cpu,
      unit: '× Spin',
      detail: `${detail}; Spin ${spin.cpu.toFixed(2)} s, ${Math.round(spin.megabytes)} MB`,
    };
  }
  if (!hasSpin) return;
  yield { what: `${what}: speed, geometric mean`, value: geometricMean(speeds), unit: '× Spin', atLeast: 8 };
  yield { what: `${what}: peak memory, worst net`, value: Math.max(...memories), unit: "of Spin's", atMost: 0.5 };
}

export default async function* (): AsyncGenerator<Row> {
  yield* againstSpin('ten nets', NETS.map(contestNet));
  yield* againstSpin('two hard nets', HARD_NETS.map(contestNet));
  yield* againstSpin('two random nets', [tangledNet(8, 6, 200), tangledNet(9, 6, 130)]);
}
