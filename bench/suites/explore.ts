import { openJob } from '../../src/run/open.ts';
import type { Net } from '../../src/models/net/net.ts';
import { structureOf } from '../../src/models/net/structure.ts';
import { corpusFile } from '../../test/support/corpus.ts';
import { geometricMean, type Row, timeCommand } from '../measure.ts';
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

async function* againstSpin(what: string, names: string[]): AsyncGenerator<Row> {
  const [speeds, memories] = [[] as number[], [] as number[]];
  for (const name of names) {
    const model = corpusFile('nets/mcc-2021-pt/models', `${name}.pnml`);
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
  yield* againstSpin('ten nets', NETS);
  yield* againstSpin('two hard nets', HARD_NETS);
}
