import type { Budget } from '../../../../base/budget.ts';
import { barring } from '../../../../models/net/barred.ts';
import { reach } from '../../../../models/net/reach.ts';
import { replay } from '../../../../models/net/token-game.ts';
import type { Behaviour } from '../../../behaviour/behaviour.ts';
import { runSpace } from '../../../behaviour/run-space.ts';
import type { StateSpace } from '../../../behaviour/state-space.ts';
import type { Observer } from '../../observer/observer.ts';
import type { LeakWitness } from '../../observer/witness.ts';
import type { DisclosingRun } from '../estimator.ts';
import type { TaskSecret } from '../secret.ts';

/** Facts that share a run are mostly neighbours, so a long model need not remember all runs. */
const STEPS_REMEMBERED = 200_000;
const ONWARD_STATES = 20_000;
const MIN_STRIDE = 64;

interface ReplayedRun extends Pick<LeakWitness, 'noticed'> {
  readonly run: readonly number[];
  /** After each stride of moves: the marking, and how many of the moves were noticed. */
  readonly stops: readonly { readonly marking: Int32Array; readonly noticed: number }[];
}

/** Replays the runs of blocks, as one observer sees them. */
export class RunShower {
  readonly #behaviour: Behaviour;
  readonly #observer: Observer;
  readonly #budget: Budget;
  /** By a hash of the run. */
  readonly #shown = new Map<number, DisclosingRun>();
  #longest: ReplayedRun = { run: [], noticed: [], stops: [] };

  constructor(behaviour: Behaviour, observer: Observer, budget: Budget) {
    this.#behaviour = behaviour;
    this.#observer = observer;
    this.#budget = budget;
  }

  show(run: readonly number[], endsInSilence: boolean): DisclosingRun {
    const shown = this.#shown;
    const hash = run.reduce((own, move) => (Math.imul(own, 31) + move) | 0, Number(endsInSilence));
    this.#budget.tick();
    const known = shown.get(hash);
    if (known && isRun(known, run, endsInSilence)) return known;
    if (shown.size * run.length > STEPS_REMEMBERED) shown.clear();
    return shown.set(hash, this.#disclosing(new Int32Array(run), this.#noticedIn(run), endsInSilence)).get(hash)!;
  }

  /** The run goes on to the secret itself, if the observer would not notice. */
  onTo({ moves }: TaskSecret, run: readonly number[]): readonly number[] {
    if (run.some((move) => moves.includes(move))) return run;
    const [net, budget, { sight }] = [this.#behaviour.net!, this.#budget, this.#observer];
    const marking = replay(net, run);
    const places = net.places.map((place, at) => ({ ...place, tokens: marking[at] }));
    const unnoticed = barring({ ...net, places }, (move) => (sight.get(move)?.length ?? 0) > 0);
    return [...run, ...(budget.try(() => reach(unnoticed, moves, budget), ONWARD_STATES).orThrow() ?? [])];
  }

  /** Replays it. The runs of a long model mostly start alike, so only from where it leaves the longest so far. */
  #noticedIn(run: readonly number[]): LeakWitness['noticed'] {
    const [net, longest] = [this.#behaviour.net!, this.#longest];
    let shared = 0;
    while (shared < longest.run.length && longest.run[shared] === run[shared]) shared++;
    const stride = Math.max(MIN_STRIDE, net.places.length >> 4);
    const stops = longest.stops.slice(0, Math.floor(shared / stride));
    const noticed = longest.noticed.slice(0, stops.at(-1)?.noticed ?? 0);
    for (let start = stops.length * stride; start < run.length; start += stride) {
      const stretch = run.slice(start, start + stride);
      stretch.forEach((move, at) => {
        const signs = this.#observer.sight.get(move);
        if (signs?.length) noticed.push({ step: start + at, signs });
      });
      stops.push({ marking: replay(net, stretch, stops.at(-1)?.marking), noticed: noticed.length });
    }
    if (run.length > longest.run.length) this.#longest = { run, noticed, stops };
    return noticed;
  }

  /** Of most long runs only the end is told, so the rest is made when it is asked for. */
  #disclosing(moves: Int32Array, noticed: LeakWitness['noticed'], endsInSilence: boolean): DisclosingRun {
    const [behaviour, observer] = [this.#behaviour, this.#observer];
    let space: StateSpace | undefined;
    let steps: LeakWitness['steps'] | undefined;
    let states: LeakWitness['states'] | undefined;
    const viewpoint = {
      behaviour,
      observer,
      get space(): StateSpace {
        return (space ??= runSpace(behaviour.net!, [...moves]));
      },
    };
    const witness = {
      noticed,
      endsInSilence,
      get steps(): LeakWitness['steps'] {
        return (steps ??= Array.from(moves, (move) => [move]));
      },
      get states(): LeakWitness['states'] {
        return (states ??= [...moves.keys(), moves.length]);
      },
    };
    return { viewpoint, witness, moves };
  }
}

function isRun({ moves, witness }: DisclosingRun, run: readonly number[], isSilent: boolean): boolean {
  return (
    witness.endsInSilence === isSilent && moves!.length === run.length && run.every((move, at) => moves![at] === move)
  );
}
