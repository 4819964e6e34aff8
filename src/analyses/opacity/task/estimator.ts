import type { Budget } from '../../../base/budget.ts';
import { observe, type ObservedNfa } from '../observer/observed-nfa.ts';
import { seesOnlyMoves } from '../observer/observer.ts';
import { findWitness, type LeakWitness, type Viewpoint } from '../observer/witness.ts';
import { type Disclosure, EstimateSearch } from './estimate-search.ts';
import type { AlibiMasks } from './look-ahead.ts';
import { disclosuresByTask } from './quotient.ts';
import type { Occurrence } from './secret.ts';

/** A run in which the observer becomes sure. One often serves many secrets. */
export interface DisclosingRun {
  readonly viewpoint: Viewpoint;
  readonly witness: LeakWitness;
  /** If each step is one move. The witness of such a run may take time to make. */
  readonly moves?: Int32Array;
}

/** One fact that an observer becomes sure of. */
export interface Learnt {
  readonly occurrence: Occurrence;
  /** Whether that is proved of the user's file, and not just of the model. */
  readonly isSure: boolean;
  /** Whether it is known before anything is seen. */
  readonly isSettled: boolean;
  /** Whether the secret occurs in a loop with no way out. */
  readonly isEndless: boolean;
  show(this: void): DisclosingRun;
}

/** A walk over the estimates may take about as long as it would to reduce the state space. */
const [LEAST_WORK, WORK_PER_EDGE] = [4_000_000, 16];

/** The observer's estimator over one state space: what it learns, and the runs behind that. */
export class Estimator {
  readonly showsTask: boolean;
  readonly #viewpoint: Viewpoint;
  #nfa: ObservedNfa | undefined;
  readonly #budget: Budget;
  #search: EstimateSearch | undefined;
  /** The search is dropped once its estimates have proved too large. */
  #isTooLarge = false;
  readonly #shown = new Map<string, DisclosingRun>();

  constructor(viewpoint: Viewpoint, budget: Budget, showsTask: boolean) {
    this.showsTask = showsTask;
    this.#viewpoint = viewpoint;
    this.#budget = budget;
  }

  get #observed(): ObservedNfa {
    return (this.#nfa ??= observe(this.#viewpoint.space, this.#viewpoint.observer, this.#budget));
  }

  /** By the bit of each secret that is learnt. With `isReal`, only the runs to those states count as seen. */
  learn(masks: AlibiMasks, wanted: number, isReal?: Uint8Array): Map<number, Learnt> {
    const { occurrence, settled, endless } = masks;
    const learnt = new Map<number, Learnt>();
    for (const disclosure of this.disclosures(masks, wanted, isReal)) {
      for (let left = disclosure.tasks; left !== 0; left &= left - 1) {
        const mask = left & -left;
        let found: DisclosingRun | undefined;
        learnt.set(31 - Math.clz32(mask), {
          occurrence,
          isSure: true,
          isSettled: (settled & mask) !== 0,
          isEndless: (endless & mask) !== 0,
          show: () => (found ??= this.#show(disclosure, masks, mask, isReal)),
        });
      }
    }
    return learnt;
  }

  disclosures(masks: AlibiMasks, wanted: number, isReal?: Uint8Array): Disclosure[] {
    if (wanted === 0) return [];
    const { observer, space } = this.#viewpoint;
    // One who sees nothing knows just what is settled, which takes no search.
    if (!isReal && observer.sight.size === 0 && seesOnlyMoves(observer)) {
      const tasks = masks.settled & wanted;
      return tasks === 0 ? [] : [{ tasks, start: space.initial, letters: [] }];
    }
    const observed = this.#observed;
    if (!this.#isTooLarge) this.#search ??= new EstimateSearch(observed, this.#budget);
    const canReduce = space.initial.length === 1 && space.initial[0] === 0;
    const maxWork = canReduce ? LEAST_WORK + WORK_PER_EDGE * observed.targets.length : Infinity;
    const direct = this.#search?.disclosuresWithin(maxWork, masks, wanted, isReal);
    if (direct) return direct;
    [this.#search, this.#isTooLarge] = [undefined, true];
    return this.#budget.borrow(() => disclosuresByTask({ observed, masks, wanted, isReal }, this.#budget));
  }

  #show(disclosure: Disclosure, { occurrence, tasksOf }: AlibiMasks, mask: number, isReal?: Uint8Array): DisclosingRun {
    const viewpoint = this.#viewpoint;
    const endsIn = isReal && ((state: number): boolean => isReal[state] === 1);
    const run = (prefers?: (label: number) => boolean): DisclosingRun => ({
      viewpoint,
      witness: findWitness(viewpoint, this.#observed, disclosure, { endsIn, prefers }, this.#budget),
    });
    if (this.showsTask && occurrence === 'occurs') return run((label) => (tasksOf[label] & mask) !== 0);
    const key = `${disclosure.start[0]} ${disclosure.letters.join()}`;
    if (!this.#shown.has(key)) this.#shown.set(key, run());
    return this.#shown.get(key)!;
  }
}
