import type { Budget } from '../../base/budget.ts';
import { BreadthFirstSearch, type SearchOptions } from '../../engine/explicit/breadth-first.ts';
import { reducedGraph } from '../../engine/explicit/reduced-graph.ts';
import type { TransitionSystem } from '../../engine/explicit/system.ts';
import { GraphWalk } from '../../engine/graph/graph.ts';
import { loadingOnDemand, onDemand } from '../../engine/on-demand.ts';
import { answerInTurns, answerSymbolically, type Turns } from '../../engine/turns.ts';
import { withBoundedNet } from '../../models/net/bounds.ts';
import { initialMarking, type Net } from '../../models/net/net.ts';
import { withPackedNet } from '../../models/net/packing.ts';
import { idleTransitions } from '../../models/net/structure.ts';
import type { NetSystem } from '../../models/net/system.ts';
import { fire, isEnabled } from '../../models/net/token-game.ts';
import { endsInDeadlock } from '../soundness/completion.ts';
import { sizeAfter, type StateSpaceSize } from './decide.ts';
import { fewestStates } from './fewest-states.ts';

const diagrams = onDemand(() => import('../../engine/symbolic/survey.ts'));

/** How many states to count of a model that is sure to have more than the limit. */
const SAMPLE_STATES = 10_000;
/** The states that the look for a run to a deadlock may take, if the count was cut short. */
const RUN_STATES = 200_000;
/** A reduced graph costs far more for each state, so it gets only a share of them, within these bounds. */
const [REDUCED_SHARE, LEAST_REDUCED, MOST_REDUCED] = [1 / 100, 2000, 20_000];
/** Up to this size a search finds the run to a deadlock, since that of the diagrams may not be a shortest one. */
const SHORTEST_RUN_STATES = 100_000;
const WALK_STEPS = 200;
/** What it costs to count one state. */
const [WORK_PER_STATE, TRANSITIONS_PER_WORK] = [7, 70];
/** A net with fewer transitions seldom needs diagrams. */
const FEW_TRANSITIONS = 30;

/** Saves a net that is not small from starting its search again once it needs diagrams. */
export async function loadForNet({ transitions }: Net): Promise<void> {
  if (transitions.length >= FEW_TRANSITIONS) await loadingOnDemand(diagrams);
}

/** The counts and the health of a net, with a run to a deadlock and the tasks that never fire. */
export function measureNet(net: Net, budget: Budget): StateSpaceSize {
  const size = measureInTurns(net, budget, true);
  const run = size.deadlockRun ?? (size.deadlock ? runToDeadlock(net, budget, size) : undefined);
  if (run && !endsInDeadlock(net, run)) throw new Error('A run to a deadlock can go on');
  return { ...size, deadlockRun: run };
}

/** For a process, whose soundness tells of deadlocks and dead tasks. */
export function measureCases(net: Net, budget: Budget): StateSpaceSize {
  const { maxStates } = budget;
  if (maxStates <= SAMPLE_STATES || fewestStates(net) <= maxStates) return measureInTurns(net, budget, false);
  const { value: size, limit } = budget.try(() => answerSymbolically((share) => surveyed(net, share, false), budget));
  if (size) return size;
  const search = new CountingSearch(net, false);
  const sample = budget.try(() => search.run(budget), SAMPLE_STATES);
  return { ...search.size(limit ?? sample.limit), exceeds: limit ? undefined : maxStates };
}

function measureInTurns(net: Net, budget: Budget, isDetailed: boolean): StateSpaceSize {
  const search = new CountingSearch(net, isDetailed);
  const explicit = (share: Budget): StateSpaceSize => search.run(share);
  const symbolic = (share: Budget): Turns<StateSpaceSize> => surveyed(net, share, isDetailed);
  const size = net.transitions.length;
  const stateWork = WORK_PER_STATE + size / TRANSITIONS_PER_WORK;
  const isAside = (): boolean => search.looksForPump;
  const methods = { explicit, symbolic, size, stateWork, isAside, yieldsEarly: true };
  const { value, limit } = budget.try(() => answerInTurns(methods, budget));
  return value ?? search.size(limit);
}

/** A search whose findings stay readable after a limit. */
class CountingSearch {
  /** True between an overflow and the next start of the count. */
  looksForPump = false;
  readonly #net: Net;
  /** 1 for each transition that has fired so far, if that is wanted. */
  readonly #fired: Uint8Array | undefined;
  #search: BreadthFirstSearch | undefined;
  #unsafe: number;
  #isSurelySafe = false;

  constructor(net: Net, findsDead: boolean) {
    this.#net = net;
    this.#fired = findsDead ? new Uint8Array(net.transitions.length) : undefined;
    this.#unsafe = net.places.findIndex(({ tokens }) => tokens > 1);
  }

  run(budget: Budget): StateSpaceSize {
    // Each place starts with a single bit, so the first overflow is the first second token.
    const onOverflow = (place: number): void => {
      if (this.#unsafe < 0) this.#unsafe = place;
      this.looksForPump = true;
    };
    withBoundedNet(this.#net, budget, { ignoresWeights: true, onOverflow }, (system) => {
      this.looksForPump = false;
      this.#isSurelySafe = this.#net.places.every((_, place) => !system.layout.isCounter(place));
      (this.#search = new BreadthFirstSearch(system, budget, this.#fired && notingFired(system, this.#fired))).run();
    });
    return this.size();
  }

  size(limit?: StateSpaceSize['limit']): StateSpaceSize {
    const unsafe = this.#net.places[this.#unsafe];
    const fired = limit && this.#fired?.includes(0) ? undefined : this.#fired;
    return {
      ...sizeAfter(this.#search, limit),
      safe: unsafe ? false : !limit || this.#isSurelySafe || null,
      unsafePlace: unsafe?.name,
      dead: fired && deadElements(this.#net, (step) => fired[step] === 1),
    };
  }
}

/** A search shows each transition that fires on some edge, unless it changes nothing. Those are looked for in each state. */
function notingFired(system: NetSystem, fired: Uint8Array): SearchOptions {
  const idle = idleTransitions(system.net);
  const strikeOff = (states: Int32Array, at: number): boolean => {
    for (let index = idle.length - 1; index >= 0; index--)
      if (system.isEnabled(states, at, idle[index])) fired[idle.splice(index, 1)[0]] = 1;
    return false;
  };
  const onLabels = (labels: Int32Array, count: number): void => {
    for (let edge = 0; edge < count; edge++) fired[labels[edge]] = 1;
  };
  return { onLabels, goal: idle.length > 0 ? strikeOff : undefined };
}

function* surveyed(net: Net, budget: Budget, isDetailed: boolean): Turns<StateSpaceSize> {
  const system = { initial: [initialMarking(net)], steps: net.transitions };
  const runBeyond = isDetailed ? Math.min(SHORTEST_RUN_STATES, budget.maxStates) : Infinity;
  const survey = yield* diagrams().surveyStateSpace(system, budget, runBeyond);
  const { states, firings, unsafePlace, hasDeadlock, deadlockRun } = survey;
  return {
    states,
    edges: firings.reduce((sum, count) => sum + count, 0n),
    deadlock: hasDeadlock,
    deadlockRun,
    safe: unsafePlace === undefined,
    unsafePlace: unsafePlace === undefined ? undefined : net.places[unsafePlace].name,
    dead: isDetailed ? deadElements(net, (step) => firings[step] > 0n) : undefined,
  };
}

function deadElements({ transitions }: Net, fires: (step: number) => boolean): number[] {
  const live = new Set(transitions.flatMap(({ element }, step) => (fires(step) ? [element] : [])));
  return [...new Set(transitions.map(({ element }) => element))].filter((element) => !live.has(element));
}

/** Unless the net is large, a shortest one: stubborn sets keep some order of the steps of each. */
function runToDeadlock(net: Net, budget: Budget, { limit, states }: StateSpaceSize): number[] | undefined {
  const reduced = (): number[] | undefined =>
    withPackedNet(net, budget, { bits: 2, forgetsSinks: true }, (system) => {
      const graph = reducedGraph(system, budget);
      const walk = new GraphWalk(graph).from(graph.initial);
      const isDead = (state: number): boolean => graph.firstEdge[state] === graph.firstEdge[state + 1];
      return walk.pathTo(walk.order.subarray(0, walk.count).find(isDead)!, graph.labels).labels;
    });
  const plain = (): number[] =>
    withPackedNet(net, budget, {}, (system) => {
      const search = new BreadthFirstSearch(haltingWhenDead(system), budget, { keepPaths: true });
      return search.pathTo(search.run()).labels;
    });
  if (limit || states > budget.maxStates) return budget.try(limit ? plain : reduced, RUN_STATES).value;
  const worth = Math.min(Math.max(REDUCED_SHARE * Number(states), LEAST_REDUCED), MOST_REDUCED);
  const quick = budget.try(reduced, worth).value ?? (states > RUN_STATES ? walkToDeadlock(net) : undefined);
  return quick ?? budget.try(plain).value;
}

function haltingWhenDead(system: NetSystem): TransitionSystem {
  return {
    width: system.width,
    start: (into) => system.start(into),
    expand(states, at, into, via) {
      const before = into.count + into.skipped;
      system.expand(states, at, into, via);
      into.halts = into.count + into.skipped === before;
    },
  };
}

/** Saves a second search of all states, where a short run with any choices gets stuck. */
function walkToDeadlock(net: Net): number[] | undefined {
  const marking = initialMarking(net);
  for (const run: number[] = []; run.length <= WALK_STEPS;) {
    const enabled = [...net.transitions.keys()].filter((step) => isEnabled(net.transitions[step], marking));
    if (enabled.length === 0) return run;
    const step = enabled[run.length % enabled.length];
    fire(net.transitions[step], marking);
    run.push(step);
  }
  return undefined;
}
