import type { Budget } from '../../base/budget.ts';
import { nodeCount } from '../../engine/graph/graph.ts';
import type { Net } from '../../models/net/net.ts';
import type { Behaviour } from './behaviour.ts';
import { isOverlap } from './exact-core.ts';

// Work that overlaps itself multiplies the states of a model. This is the one place that says when its exact core stands in.

/** By what a search is about: the most states, and states times moves, that the model may have for one who sees nothing. */
const BOUNDS = {
  /** Which tasks are in every case, or in none. */
  settled: { states: 50_000, work: Infinity },
  /** What one observer learns of tasks. */
  tasks: { states: 50_000, work: 6_000_000 },
  /** Each set of values is a further net, and makes an observer's estimates large long before the state space is. */
  values: { states: 500, work: Infinity },
  /** All the orders of the tasks. */
  orders: { states: Infinity, work: 1_000_000 },
} as const;

type Purpose = keyof typeof BOUNDS;

/** A model that is estimated at over this many states is hardly worth a try, and gets only so many states times moves. */
const HOPELESS = { states: 500_000, work: 600_000 };
/** One who sees something may have so many times more states. */
const SEEING = 3;

const overlaps = new WeakMap<Behaviour, Overlap>();

/** Searches the model itself or, if it is too large for the purpose or for this very search, its exact core. */
export function wholeOrCore<Found extends object>(
  behaviour: Behaviour,
  purpose: Purpose,
  budget: Budget,
  search: (chosen: Behaviour) => Found,
): Found {
  const core = behaviour.exactCore?.();
  if (!core) return search(behaviour);
  if (!overlaps.has(behaviour)) overlaps.set(behaviour, new Overlap(behaviour, core));
  const allowance = overlaps.get(behaviour)!.allowanceFor(purpose, budget);
  return (allowance > 0 && budget.try(() => search(behaviour), allowance).orThrow()) || search(core);
}

/** The model itself or, if it is too large for the purpose, its exact core. */
export function searchable(behaviour: Behaviour, purpose: Purpose, budget: Budget): Behaviour {
  return wholeOrCore(behaviour, purpose, budget, (chosen) => chosen);
}

/** Whether the values of the model are followed in its core only, which proves nothing kept. */
export function needsCoreForValues(behaviour: Behaviour, budget: Budget): boolean {
  return searchable(behaviour, 'values', budget) !== behaviour;
}

/** What a search is worth that has no core to fall back on. Undefined if no work overlaps itself. */
export function statesBesideOverlap({ approximations, transitions }: Net): number | undefined {
  if (!approximations.some(isOverlap)) return undefined;
  // A long model has many moves without being any harder.
  return Math.max(BOUNDS.tasks.states / 2, Math.ceil(BOUNDS.tasks.work / transitions.length));
}

/** What is known of the size of one model that has a core. */
class Overlap {
  readonly #whole: Behaviour;
  readonly #core: Behaviour;
  readonly #allowances: Partial<Record<Purpose, number>> = {};
  #isHopeless: boolean | undefined;
  /** The model is known to have more states than this. */
  #exceeded = 0;

  constructor(whole: Behaviour, core: Behaviour) {
    [this.#whole, this.#core] = [whole, core];
  }

  /** The states that a search of the whole may take: none if the core stands in. */
  allowanceFor(purpose: Purpose, budget: Budget): number {
    return (this.#allowances[purpose] ??= this.#measure(purpose, budget));
  }

  #measure(purpose: Purpose, budget: Budget): number {
    const whole = this.#whole;
    const { states, work } = BOUNDS[purpose];
    // A value is traced through every order of the steps.
    if (purpose === 'values') return whole.spaceWithin!(states, budget) ? states : 0;
    const [most, little] = [work, HOPELESS.work].map((own) => Math.ceil(own / whole.moves.length));
    const effort = states > little && (this.#isHopeless ??= this.#seemsHopeless(budget)) ? little : states;
    const bound = Math.min(effort, most);
    const fits = bound > this.#exceeded && fitsIn(bound, whole, budget);
    if (fits === false) this.#exceeded = Math.max(this.#exceeded, bound);
    // What is learnt of tasks can also be told of an unbounded net.
    return (fits ?? purpose !== 'orders') ? Math.min(SEEING * effort, most) : 0;
  }

  /** Work that is followed roughly multiplies the states of the core, by about the number of its moves. */
  #seemsHopeless(budget: Budget): boolean {
    const { approximations } = this.#whole;
    const factor = approximations.reduce((product, { replayedMoves = [] }) => product * (1 + replayedMoves.length), 1);
    return fitsIn(Math.ceil(Math.min(BOUNDS.tasks.states, HOPELESS.states / factor)), this.#core, budget) === false;
  }
}

/** For one who sees nothing. Undefined if the net is unbounded. */
function fitsIn(states: number, behaviour: Behaviour, budget: Budget): boolean | undefined {
  const attempt = budget.try(() => behaviour.reducedSpace!([], budget), states);
  if (attempt.limit?.limit === 'unbounded') return undefined;
  const space = attempt.orThrow();
  return space !== undefined && nodeCount(space) <= states;
}
