import type { Behaviour } from '../behaviour/behaviour.ts';
import type { LeakWitness } from '../opacity/observer/witness.ts';
import type { DisclosingRun } from '../opacity/task/estimator.ts';

const [STEPS_FOR_A_PARTY, ALWAYS_WHOLE, LAST_STEPS] = [20_000, 100, 20];

/** All that is noticed of a run, and its last steps. */
interface AbridgedRun extends Pick<LeakWitness, 'noticed' | 'endsInSilence'> {
  /** That of the party's view, whose moves the steps are. */
  readonly behaviour: Behaviour;
  readonly lastSteps: LeakWitness['steps'];
}

export type KeptRun = DisclosingRun | AbridgedRun;

/** A long model has as many runs to show as it has tasks, so all of them whole would grow with the square of its size. */
export class RunAllowance {
  readonly #kept = new WeakMap<DisclosingRun, KeptRun>();
  #stepsLeft = STEPS_FOR_A_PARTY;

  /** The run itself while the allowance lasts, and then its end. */
  keep(run: DisclosingRun): KeptRun {
    if (!this.#kept.has(run)) this.#kept.set(run, this.#fit(run));
    return this.#kept.get(run)!;
  }

  #fit(run: DisclosingRun): KeptRun {
    const { moves, witness } = run;
    const { noticed, endsInSilence } = witness;
    const { length } = moves ?? witness.steps;
    const { behaviour, observer } = run.viewpoint;
    // To tell what an observer of places sees takes the states.
    if (length <= ALWAYS_WHOLE || observer.places.length > 0) return run;
    if (this.#stepsLeft <= 0) {
      const lastSteps = moves
        ? Array.from(moves.slice(-LAST_STEPS), (move) => [move])
        : witness.steps.slice(-LAST_STEPS);
      return { noticed, endsInSilence, behaviour, lastSteps };
    }
    this.#stepsLeft -= length;
    return run;
  }
}
