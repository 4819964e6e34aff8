import type { Budget } from '../../base/budget.ts';
import type { Turns } from '../turns.ts';
import { type CounterSystem, guardOf } from './counters.ts';
import { NONE } from './forest.ts';
import { Census } from './measures.ts';
import { Pools } from './pools.ts';
import { reachableMarkings } from './race.ts';
import { RunTracer } from './trace.ts';

interface StateSpaceSurvey {
  readonly states: bigint;
  /** By step: the markings that enable it. */
  readonly firings: readonly bigint[];
  /** A place that can hold two tokens. */
  readonly unsafePlace?: number;
  /** Null if there was no room to tell. */
  readonly hasDeadlock: boolean | null;
  readonly deadlockRun?: readonly number[];
}

/** The work that finding deadlocks, or a run to one, may take, beside twice the work so far. */
const FURTHER_EFFORT = 100_000_000;

/** The size and health of the state space of a system with one initial marking. A deadlock gets a run if it has more states than `runBeyond`. */
export function* surveyStateSpace(system: CounterSystem, budget: Budget, runBeyond: number): Turns<StateSpaceSurvey> {
  const pools = new Pools(system);
  const sets = yield* reachableMarkings(pools.system, budget);
  const { forest, relations, reachable } = sets;
  const counts = yield* sets.inTurns(() => {
    const guards = sets.partsOf(pools.system.steps.map(guardOf));
    return forest.budget.borrow(() => {
      const census = new Census(forest, relations, reachable, pools.system.multiplicities);
      const unsafePlace = pools.places[census.peaks().findIndex((tokens) => tokens > 1)]?.[0];
      return { states: census.size, firings: census.enabling(guards), unsafePlace };
    });
  });
  // The counts stand even if a limit ends the rest.
  const further = <T>(work: () => T): T | undefined =>
    budget.try(() => sets.within(3 * forest.work + FURTHER_EFFORT, work)).value?.value;
  const dead = further(() => sets.disabling(reachable, pools.stepsAtRest()));
  if (dead === undefined) return { ...counts, hasDeadlock: null };
  if (dead === NONE || counts.states <= runBeyond) return { ...counts, hasDeadlock: dead !== NONE };
  const trace = (): number[] => new RunTracer(sets, sets.saturation).runTo(sets.initial, sets.members(dead, 1)[0]);
  const run = further(trace);
  return { ...counts, hasDeadlock: true, deadlockRun: run && pools.runFor(run) };
}
