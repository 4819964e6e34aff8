import type { Budget, LimitReached } from '../../../base/budget.ts';
import { type MayOccur, type Question, touching } from '../../../models/process/doubt.ts';
import type { Behaviour, FiringSemantics } from '../../behaviour/behaviour.ts';
import { isCore } from '../../behaviour/exact-core.ts';
import { wholeOrCore } from '../../behaviour/overlap.ts';
import type { StateSpace } from '../../behaviour/state-space.ts';
import { BLIND, type Observer, seesOnlyMoves, visibleMoves } from '../observer/observer.ts';
import { rememberingTasks } from '../observer/predicate.ts';
import { exploredOrCapped, type ExploredSpace } from '../space/explore.ts';
import { deviationsOf, occurringMoves, overApproximate, type OverApproximation } from '../space/over-approximation.ts';
import { fallbackStates } from './effort.ts';
import { LookAhead } from './look-ahead.ts';

/**
 * A state space that is exact for what this observer, or one that sees fewer moves, learns about tasks. That depends only
 * on which tasks a finished case holds and on the order of its visible steps, so other orders of hidden work are left out.
 */
export function exploreForTasks(
  behaviour: Behaviour,
  observer: Observer,
  semantics: FiringSemantics,
  budget: Budget,
): ExploredSpace {
  const isInterleaved = semantics === 'interleaving';
  return exploredOrCapped(behaviour, observer, isInterleaved || behaviour.messages.length === 0, budget, () => {
    if (isInterleaved && seesOnlyMoves(observer) && behaviour.reducedSpace) {
      // To prove a leak in a core takes every order, and all observers can share those.
      const whole = isCore(behaviour) ? behaviour.spaceWithin!(fallbackStates(budget) / 2, budget) : undefined;
      return whole ?? behaviour.reducedSpace(visibleMoves(observer), budget);
    }
    const conditions = observer.rules.map(({ when }) => when);
    return rememberingTasks(behaviour, behaviour.stateSpace(semantics, budget), conditions, budget);
  });
}

/** Explores for one observer after another. Those that get the same state space share its `TaskSpace`. */
export class TaskSpaces {
  readonly #semantics: FiringSemantics;
  readonly #behaviour: Behaviour;
  #latest: TaskSpace | undefined;

  constructor(behaviour: Behaviour, semantics: FiringSemantics) {
    this.#behaviour = behaviour;
    this.#semantics = semantics;
  }

  of(observer: Observer, budget: Budget): TaskSpace {
    const semantics = this.#semantics;
    const purpose = observer === BLIND ? 'settled' : 'tasks';
    const { behaviour, ...explored } = wholeOrCore(this.#behaviour, purpose, budget, (chosen) => ({
      behaviour: chosen,
      ...exploreForTasks(chosen, observer, semantics, budget),
    }));
    if (this.#latest?.space !== explored.space) this.#latest = new TaskSpace(behaviour, semantics, explored, budget);
    return this.#latest;
  }
}

interface OuterSpace {
  readonly outer: OverApproximation;
  readonly lookAhead: LookAhead;
}

/** A state space with all that its observers share: the look ahead, and its over-approximations. */
export class TaskSpace {
  readonly behaviour: Behaviour;
  readonly semantics: FiringSemantics;
  readonly space: StateSpace;
  readonly limit: LimitReached | undefined;
  readonly lookAhead: LookAhead;
  readonly mayOccur: MayOccur;
  readonly #outerSpaces = new Map<string, OuterSpace | undefined>();

  constructor(behaviour: Behaviour, semantics: FiringSemantics, { space, limit }: ExploredSpace, budget: Budget) {
    this.behaviour = behaviour;
    this.semantics = semantics;
    this.space = space;
    this.limit = limit;
    this.lookAhead = new LookAhead(behaviour, space, budget);
    this.mayOccur = occurringMoves(space);
  }

  /** The same for two questions that the same approximations touch. */
  keyOf(question: Question): string {
    const near = new Set(touching(this.behaviour, question));
    return this.behaviour.approximations.map((one) => Number(near.has(one))).join('');
  }

  /**
   * The over-approximation for a question, or undefined if it takes too many states. A run counts as real only if it is
   * so for `shown` too, which may cover more elements.
   */
  outerSpace(question: Question, budget: Budget, shown = question): OuterSpace | undefined {
    const key = `${this.keyOf(question)} ${this.keyOf(shown)} ${question.dependsOnEnds}`;
    if (!this.#outerSpaces.has(key)) this.#outerSpaces.set(key, this.#overApproximate(question, shown, budget));
    return this.#outerSpaces.get(key);
  }

  #overApproximate(question: Question, shown: Question, budget: Budget): OuterSpace | undefined {
    const { behaviour } = this;
    const deviations = deviationsOf(behaviour, question, this.mayOccur);
    // Where a run deviates from the model, the order of its hidden steps matters too.
    const needsWhole = this.space.isReduced && deviations.drops.size + deviations.stops.size > 0;
    const space = needsWhole ? behaviour.spaceWithin!(fallbackStates(budget), budget) : this.space;
    const outer = space && overApproximate(behaviour, space, shown, deviations, budget);
    return outer && { outer, lookAhead: new LookAhead(behaviour, outer, budget) };
  }
}
