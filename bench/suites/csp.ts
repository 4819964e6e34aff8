import { corpusPath } from '../../test/support/corpus.ts';
import { againstEmptyNode, inputFile, type Row, timeCommand } from '../measure.ts';
import { hasSpin, timeSpin } from '../spin.ts';

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** One process with one atomic step for each event, so that Spin stores the same states. */
function promela(variables: string[], steps: [guard: string, effect: string][]): string {
  const choices = steps.map(([guard, effect]) => `:: d_step { ${guard} -> ${effect} }`);
  return `${variables.join(';\n')};\nactive proctype system() {\ndo\n${choices.join('\n')}\nod\n}`;
}

function philosophers(count: number) {
  const steps = range(count).flatMap((i): [string, string][] => {
    const [first, second] = i === 0 ? [1, 0] : [i, (i + 1) % count];
    return [
      [`p${i} == 0 && !f${first}`, `p${i} = 1; f${first} = 1`],
      [`p${i} == 1 && !f${second}`, `p${i} = 2; f${second} = 1`],
      [`p${i} == 2`, `p${i} = 3; f${second} = 0`],
      [`p${i} == 3`, `p${i} = 0; f${first} = 0`],
    ];
  });
  const variables = range(count).flatMap((i) => [`unsigned p${i} : 2`, `bit f${i}`]);
  return {
    name: 'philosophers',
    file: corpusPath('csp', 'bench-philosophers', 'phils13.csp'),
    promela: promela(variables, steps),
  };
}

/** A chain of one-place buffers that carry data. */
function pipeline(cells: number, values: number) {
  const script = `
    channel link : {0..${cells}}.{1..${values}}
    Cell(i) = link.i?x -> link.i + 1!x -> Cell(i)
    Pipeline = || i : {0..${cells - 1}} @ [{| link.i, link.i + 1 |}] Cell(i)
    assert RUN(Events) [T= Pipeline`;
  const steps: [string, string][] = [
    ...range(values).map((value): [string, string] => ['c0 == 0', `c0 = ${value + 1}`]),
    ...range(cells - 1).map((i): [string, string] => [`c${i} != 0 && c${i + 1} == 0`, `c${i + 1} = c${i}; c${i} = 0`]),
    [`c${cells - 1} != 0`, `c${cells - 1} = 0`],
  ];
  const variables = range(cells).map((i) => `unsigned c${i} : ${32 - Math.clz32(values)}`);
  return { name: 'pipeline', file: inputFile('pipeline.csp', script), promela: promela(variables, steps) };
}

/** Workers that share one semaphore, and all take part in each clock tick. */
function workers(count: number, permits: number) {
  const script = `
    channel ask, enter, leave : {0..${count - 1}}
    channel clock
    Idle(i) = ask.i -> Waiting(i) [] clock -> Idle(i)
    Waiting(i) = enter.i -> Working(i) [] clock -> Waiting(i)
    Working(i) = clock -> Done(i)
    Done(i) = leave.i -> Idle(i) [] clock -> Done(i)
    Permits(n) = n > 0 & enter?_ -> Permits(n - 1) [] n < ${permits} & leave?_ -> Permits(n + 1)
    System = ([| {clock} |] i : {0..${count - 1}} @ Idle(i)) [| {| enter, leave |} |] Permits(${permits})
    assert System :[divergence free]`;
  const steps = range(count).flatMap((i): [string, string][] => [
    [`w${i} == 0`, `w${i} = 1`],
    [`w${i} == 1 && permits > 0`, `w${i} = 2; permits--`],
    [`w${i} == 3`, `w${i} = 0; permits++`],
  ]);
  steps.push([
    'true',
    range(count)
      .map((i) => `w${i} = (w${i} == 2 -> 3 : w${i})`)
      .join('; '),
  ]);
  const variables = [`byte permits = ${permits}`, ...range(count).map((i) => `unsigned w${i} : 2`)];
  return { name: 'workers', file: inputFile('workers.csp', script), promela: promela(variables, steps) };
}

export default async function* (): AsyncGenerator<Row> {
  for (const { name, file, promela: model } of [philosophers(13), pipeline(11, 3), workers(13, 3)]) {
    // `explore` visits every state, as Spin does here. `check` may reduce.
    const whole = timeCommand(['explore', file, '--format', 'json']);
    const { states } = JSON.parse(whole.stdout).models[0];
    const checked = timeCommand(['check', file]);
    if (checked.status !== 0) throw new Error(`The assertion of ${name} does not hold`);
    yield { what: `${name}: all ${states} states`, value: whole.cpu, unit: 's' };
    yield { what: `${name}: its assertion`, value: checked.cpu, unit: 's' };
    if (!hasSpin) continue;
    const spin = timeSpin(`csp-${name}`, model, states);
    if (spin.states !== states) throw new Error(`Spin finds ${spin.states} states in ${name}, not ${states}`);
    const [cpu, megabytes] = [Math.max(whole.cpu, checked.cpu), Math.max(whole.megabytes, checked.megabytes)];
    const detail = `Spin: ${spin.cpu.toFixed(1)} s, ${Math.round(spin.megabytes)} MB`;
    yield {
      what: `${name}: the slower of the two`,
      value: spin.cpu / cpu,
      unit: '× as fast as Spin',
      atLeast: 3,
      detail,
    };
    yield { what: `${name}: memory`, value: megabytes / spin.megabytes, unit: "× Spin's", atMost: 0.5 };
  }
  for (const [count, atMost] of [
    [100, 1],
    [1000, 60],
  ]) {
    const { cpu } = timeCommand(['check', corpusPath('csp', 'fdr-philosophers', 'order', `run_phil${count}.csp`)]);
    yield { what: `${count} philosophers with partial-order reduction`, value: cpu, unit: 's', atMost };
  }
  yield {
    what: 'the purse, three assertions',
    value: timeCommand(['check', corpusPath('csp', 'purse', 'purse.csp')]).cpu,
    unit: 's',
  };
  yield {
    what: 'Needham-Schroeder, seven assertions',
    value: timeCommand(['check', corpusPath('csp', 'casper', 'Normal', 'NS3.csp')]).cpu,
    unit: 's',
  };
  yield againstEmptyNode('a small script', ['check', corpusPath('csp', 'fdr-small', 'vending.csp')]);
}
