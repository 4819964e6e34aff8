// The families on which the peers were measured, as VEiP's .fsm files, each current-state opaque; then other shapes.

interface State {
  name: string;
  isInitial: boolean;
  isSecret: boolean;
  edges: [event: string, target: string][];
}

function veip(states: State[]): string {
  const initial = states.filter(({ isInitial }) => isInitial);
  const blocks = [...initial, ...states.filter(({ isInitial }) => !isInitial)].map(({ name, isSecret, edges }) => {
    const lines = edges.map(([event, target]) => `${event}\t${target}\to\n`);
    return `\n${name}\t${isSecret ? 0 : 1}\t${edges.length}\n${lines.join('')}`;
  });
  return `${states.length}\t${initial.length}\n${blocks.join('')}`;
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** The payer or none, the coins, and who has spoken. The secret is that diner 0 paid. */
function diningStates(diners: number): State[] {
  return upTo((diners + 1) << (2 * diners)).map((state): State => {
    const [payer, coins, spoken] = [state >> (2 * diners), state >> diners, state % 2 ** diners];
    const call = (diner: number): number =>
      ((coins >> diner) ^ (coins >> ((diner + 1) % diners)) ^ +(payer === diner)) & 1;
    const silent = upTo(diners).filter((diner) => !(spoken & (1 << diner)));
    const edges = silent.map((diner): [string, string] => [`d${diner}_${call(diner)}`, `${state | (1 << diner)}`]);
    return { name: `${state}`, isInitial: spoken === 0, isSecret: payer === 0, edges };
  });
}

export const diningAutomaton = (diners: number): string => veip(diningStates(diners));

/** The same in libFAUDES's format, which has no secrets. The names of the secret states start with `paid`. */
export function diningGenerator(diners: number): { gen: string; secret: string[] } {
  const states = diningStates(diners);
  const nameOf = (state: string): string => (states[Number(state)].isSecret ? 'paid' : 's') + state;
  const namesOf = (some: State[]): string[] => some.map(({ name }) => nameOf(name));
  const sections = {
    Alphabet: [...new Set(states.flatMap(({ edges }) => edges.map(([event]) => event)))],
    States: namesOf(states),
    TransRel: states.flatMap(({ name, edges }) => edges.map(([event, to]) => `${nameOf(name)} ${event} ${nameOf(to)}`)),
    InitStates: namesOf(states.filter(({ isInitial }) => isInitial)),
  };
  const body = Object.entries(sections).map(([tag, lines]) => `<${tag}>\n${lines.join('\n')}\n</${tag}>\n`);
  return {
    gen: `<Generator>\n${body.join('')}</Generator>\n`,
    secret: namesOf(states.filter(({ isSecret }) => isSecret)),
  };
}

/** A hub that loops, and two chains that are entered on a and on b. The secret is the end of the first. */
export function rail(length: number): string {
  const both = (target: string): State['edges'] => [
    ['a', target],
    ['b', target],
  ];
  const chains = ['a', 'b'].flatMap((chain) =>
    upTo(length).map((at) => ({
      name: `${chain}${at}`,
      isInitial: false,
      isSecret: chain === 'a' && at === length - 1,
      edges: at < length - 1 ? both(`${chain}${at + 1}`) : [],
    })),
  );
  return veip([
    { name: 'hub', isInitial: true, isSecret: false, edges: [...both('hub'), ['a', 'a0'], ['b', 'b0']] },
    ...chains,
  ]);
}

/** A random automaton that is all secret, beside a shuffled copy that is not. */
export function twin(size: number, seed = 1): string {
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const edges = ['a', 'b'].flatMap((event) =>
    upTo(1.25 * size).map(() => ({ from: random(size), event, to: random(size) })),
  );
  const shuffled = upTo(size)
    .map((state) => [random(1e9), state])
    .toSorted(([a], [b]) => a - b)
    .map(([, state]) => state);
  const copy = (prefix: string, order: number[]): State[] =>
    order.map((state) => ({
      name: `${prefix}${state}`,
      isInitial: state < size / 2,
      isSecret: prefix === 's',
      edges: edges.filter(({ from }) => from === state).map(({ event, to }) => [event, `${prefix}${to}`]),
    }));
  return veip([...copy('s', upTo(size)), ...copy('n', shuffled)]);
}

/** The net of Bryans, Koutny and Ryan for any number of diners, with a spec that asks for always-opacity. */
export function diningNet(diners: number): { net: string; spec: string } {
  const places = upTo(diners).flatMap((at) => [`paid${at}`, `free${at}`, `heads${at}`, `tails${at}`]);
  const sides = ['heads', 'tails'];
  const calls = upTo(diners).flatMap((at) =>
    ['paid', 'free'].flatMap((role) =>
      sides.flatMap((own) =>
        sides.map((other) => {
          const call = (own === other) === (role === 'free') ? 'agree' : 'disagree';
          return `trans ${role}${at}_${own}_${other}~"d${at}_${call}" in ${role}${at} ${own}${at} ${other}${(at + 1) % diners} out;`;
        }),
      ),
    ),
  );
  const payers = upTo(diners + 1).map((payer) =>
    Object.fromEntries(upTo(diners).map((at) => [`${at === payer ? 'paid' : 'free'}${at}`, 1])),
  );
  const coins = upTo(diners).map((at) => sides.map((side) => ({ [`${side}${at}`]: 2 })));
  const spec = {
    initial: [{ product: [payers, ...coins] }],
    observers: { yves: { sees: ['*'] } },
    opacity: [{ observer: 'yves', secret: 'paid0', kind: 'always', semantics: 'interleaving' }],
  };
  return { net: [...places.map((place) => `place ${place};`), ...calls].join('\n'), spec: JSON.stringify(spec) };
}

type Block = 'sequence' | 'choice' | 'parallel' | 'loop';

/** A BPMN process of randomly nested blocks, in three lanes. Its tasks are `t0` and on, in the order of the flow. */
export function nestedProcess(tasks: number, blocks: Block[], seed = 1): string {
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const parts: string[] = [];
  let taskCount = 0;
  const node = (tag: string, id = `n${parts.length}`): string => (parts.push(`<${tag} id="${id}"/>`), id);
  const flow = (from: string, to: string) =>
    parts.push(`<sequenceFlow id="f${parts.length}" sourceRef="${from}" targetRef="${to}"/>`);
  /** Adds a block after a node, and gives its last node. */
  const block = (before: string, size: number): string => {
    const kind = blocks[random(blocks.length)];
    const gateway = kind === 'parallel' ? 'parallelGateway' : 'exclusiveGateway';
    const half = 1 + random(Math.max(1, size - 1));
    if (size > 1 && kind === 'sequence') return block(block(before, half), size - half);
    const first = size === 1 ? node('task', `t${taskCount++}`) : node(gateway);
    flow(before, first);
    if (size === 1) return first;
    const ends =
      kind === 'loop' ? [block(block(first, half), size - half)] : [block(first, half), block(first, size - half)];
    const last = node(gateway);
    for (const end of ends) flow(end, last);
    if (kind === 'loop') flow(last, first);
    return last;
  };
  flow(block(node('startEvent', 'start'), tasks), node('endEvent'));
  const lanes = upTo(3).map((lane) => {
    const own = upTo(tasks).filter((task) => (task >> 2) % 3 === lane);
    return `<lane id="lane${lane}">${own.map((task) => `<flowNodeRef>t${task}</flowNodeRef>`).join('')}</lane>`;
  });
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="process">
    <laneSet>${lanes.join('')}</laneSet>${parts.join('\n')}</process></definitions>`;
}
