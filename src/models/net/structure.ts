import type { Arc, Net } from './net.ts';

/** Who touches each place, as lists of transitions, and what each transition does. */
export interface Structure {
  /** Those that have it as an input. */
  readonly takers: readonly number[][];
  /** Those that leave more tokens than they take, or reset it and put some back. */
  readonly fillers: readonly number[][];
  /** Those that leave fewer tokens than they take, or reset it. */
  readonly emptiers: readonly number[][];
  readonly inhibited: readonly number[][];
  readonly resetters: readonly number[][];
  /** By transition: outputs less inputs, where that is not 0. For a place that it resets, the outputs alone. */
  readonly changes: readonly Arc[][];
  /** By transition, for loops over long runs: its inputs, and its inhibitors with their weights made negative. */
  readonly tests: FlatArcs;
  /** The same for its changes, after its resets with a weight of 0. */
  readonly effects: FlatArcs;
  /** The transitions in the direction of the flow, with each branch of a split in one piece, and short branches first. */
  readonly flowOrder: readonly number[];
}

/** The arcs of transition `t` are the pairs of a place and a weight from `arcs[first[t]]` up to `arcs[first[t + 1]]`. */
interface FlatArcs {
  readonly first: readonly number[];
  readonly arcs: readonly number[];
}

const structures = new WeakMap<Net, Structure>();

export function structureOf(net: Net): Structure {
  let structure = structures.get(net);
  if (!structure) structures.set(net, (structure = analyse(net)));
  return structure;
}

/** Those that change nothing. */
export function idleTransitions(net: Net): number[] {
  const { first } = structureOf(net).effects;
  return [...net.transitions.keys()].filter((step) => first[step] === first[step + 1]);
}

/** `weight` is that of an arc in `Structure.tests`. */
export function passesTest(tokens: number, weight: number): boolean {
  return weight > 0 ? tokens >= weight : tokens < -weight;
}

function analyse(net: Net): Structure {
  const byPlace = (): number[][] => net.places.map(() => []);
  const [takers, fillers, emptiers, inhibited, resetters] = [byPlace(), byPlace(), byPlace(), byPlace(), byPlace()];
  const [tests, effects] = [0, 1].map(() => ({ first: [0], arcs: [] as number[] }));
  const balance = net.places.map(() => 0);
  let transition = 0;
  let changed: Arc[] = [];
  const inhibit = ({ place, weight }: Arc): void => {
    inhibited[place].push(transition);
    tests.arcs.push(place, -weight);
  };
  const take = ({ place, weight }: Arc): void => {
    takers[place].push(transition);
    tests.arcs.push(place, weight);
    balance[place] = -weight;
  };
  const reset = (place: number): void => {
    resetters[place].push(transition);
    emptiers[place].push(transition);
    effects.arcs.push(place, 0);
    balance[place] = 0;
  };
  const give = ({ place, weight }: Arc): void => void (balance[place] += weight);
  const settle = ({ place }: Arc): void => {
    const weight = balance[place];
    if (weight === 0) return;
    balance[place] = 0;
    changed.push({ place, weight });
    effects.arcs.push(place, weight);
    (weight > 0 ? fillers : emptiers)[place].push(transition);
  };
  const changes = net.transitions.map(({ inputs, outputs, inhibitors, resets }, index) => {
    transition = index;
    changed = [];
    inputs.forEach(take);
    inhibitors.forEach(inhibit);
    resets.forEach(reset);
    outputs.forEach(give);
    inputs.forEach(settle);
    outputs.forEach(settle);
    tests.first.push(tests.arcs.length);
    effects.first.push(effects.arcs.length);
    return changed;
  });
  const flowOrder = inFlowOrder(net, takers, changes);
  return { takers, fillers, emptiers, inhibited, resetters, changes, tests, effects, flowOrder };
}

/** A token on a short side branch should be gone before the main path goes on, or each such branch doubles the states. */
function inFlowOrder(net: Net, takers: readonly number[][], changes: readonly Arc[][]): number[] {
  const outputs = net.transitions.map((transition) => transition.outputs);
  const afterStep = net.transitions.map(() => 0);
  const afterPlace = net.places.map(() => 0);
  let step = 0;
  const look = ({ place, weight }: Arc): void => {
    if (weight > 0) afterStep[step] = Math.max(afterStep[step], afterPlace[place]);
  };
  const tell = ({ place }: Arc): void => void (afterPlace[place] = Math.max(afterPlace[place], afterStep[step] + 1));
  postorder(net, takers, outputs).forEach((next) => {
    step = next;
    changes[step].forEach(look);
    net.transitions[step].inputs.forEach(tell);
  });
  return postorder(
    net,
    takers.map((steps) => (steps.length > 1 ? steps.toSorted((a, b) => afterStep[a] - afterStep[b]) : steps)),
    outputs.map((arcs) =>
      arcs.length > 1 ? arcs.toSorted((a, b) => afterPlace[a.place] - afterPlace[b.place]) : arcs,
    ),
  ).reverse();
}

/** Of a depth-first search that enters the last of the outputs, and of their takers, first. */
function postorder(net: Net, takers: readonly (readonly number[])[], outputs: readonly (readonly Arc[])[]): number[] {
  const isEntered = outputs.map(() => false);
  const isSpread = takers.map(() => false);
  const finished: number[] = [];
  // A transition is on the stack to be entered, and its complement to be left.
  const stack = outputs.map((_, step) => step);
  const spread = (place: number): void => {
    if (isSpread[place]) return;
    isSpread[place] = true;
    for (let index = 0; index < takers[place].length; index++) stack.push(takers[place][index]);
  };
  net.places.forEach(({ tokens }, place) => tokens > 0 && spread(place));
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (next < 0) finished.push(~next);
    else if (!isEntered[next]) {
      isEntered[next] = true;
      stack.push(~next);
      for (let index = 0; index < outputs[next].length; index++) spread(outputs[next][index].place);
    }
  }
  return finished;
}
