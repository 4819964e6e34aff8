import type { Budget } from '../../../../base/budget.ts';
import type { Behaviour } from '../../../behaviour/behaviour.ts';
import { Decomposition, type Interest, type NetPart } from '../../../behaviour/parts/decompose.ts';
import { RegionExplorer } from '../../../behaviour/parts/region-runs.ts';
import { suits } from '../../../behaviour/parts/reuse.ts';
import { type Observer, seesOnlyMoves } from '../../observer/observer.ts';
import { withinStates } from '../effort.ts';
import type { Learnt } from '../estimator.ts';
import { doubtsOnSecrets, type Occurrence, OCCURRENCES, type TaskSecret } from '../secret.ts';
import type { Knowledge } from '../solver.ts';
import { type NetBlock, EMPTY_BLOCK, isDecisive, tellsNothing } from './block.ts';
import { RunShower } from './showing.ts';
import { Summariser } from './summarise.ts';

/** A knot with more states is left to the search of the whole model, which is better at large ones. */
const KNOT_STATES = { first: 4000, full: 20_000, brief: 300 };

/** Decides task secrets from the structure of a net under interleaving, without its state space. */
export class BlockSolver {
  readonly #behaviour: Behaviour;
  readonly #showsTask: boolean;
  #explorer: RegionExplorer | undefined;
  /** The parts of the whole net for the first question. They serve most further observers. */
  #firstParts: NetPart | undefined;

  /** With `showsTask`, a run goes on to the secret itself if the observer would not notice. */
  constructor(behaviour: Behaviour, showsTask = false) {
    this.#behaviour = behaviour;
    this.#showsTask = showsTask;
  }

  /** Whether the blocks up to the last secret prove that nothing is learnt, unless the rest leads back or has their look-alikes. */
  keepsInSlice(
    observer: Observer,
    secrets: readonly TaskSecret[],
    isExact: (move: number) => boolean,
    budget: Budget,
  ): boolean {
    const slice = this.#attempt(observer, secrets, budget, knotStates(budget), (_, decompose) =>
      decompose().slice(isExact),
    )?.block;
    return slice?.secrets.length === secrets.length && tellsNothing(slice);
  }

  /** Undefined if the structure does not tell. */
  solve(observer: Observer, secrets: readonly TaskSecret[], budget: Budget): Knowledge[] | undefined {
    if (doubtsOnSecrets(this.#behaviour, observer, secrets).length > 0) return undefined;
    const whole = this.#wholeBlock(observer, secrets, budget);
    if (!whole) return undefined;
    const shower = new RunShower(this.#behaviour, observer, budget);
    const live = new Set(whole.secrets);
    const learn = (secret: number, occurrence: Occurrence): Learnt[] => {
      const { isSettled, prefix, whole: over } = (live.has(secret) ? whole : EMPTY_BLOCK).clues(secret, occurrence);
      const fact = { occurrence, isSure: true, isSettled, isEndless: false };
      // Silence is one more thing to notice.
      const isSilent = !isSettled && !!over && !!observer.noticesSilence && over.seen + 1 < (prefix?.seen ?? Infinity);
      const telling = isSettled ? EMPTY_BLOCK.quiet : isSilent ? over : prefix;
      if (!telling) return [];
      const goesOn = this.#showsTask && occurrence === 'occurs';
      const run = (): readonly number[] => {
        const moves: number[] = [];
        telling.appendTo(moves);
        return goesOn ? shower.onTo(secrets[secret], moves) : moves;
      };
      return [{ ...fact, show: () => shower.show(run(), isSilent) }];
    };
    return secrets.map((_, secret) => ({ learnt: OCCURRENCES.flatMap((one) => learn(secret, one)), open: [] }));
  }

  /** Loops are opened only where they are too large as knots, for that may lose the shortest observation. */
  #wholeBlock(observer: Observer, secrets: readonly TaskSecret[], budget: Budget): NetBlock | undefined {
    const withKnots = (maxStates: number): { block?: NetBlock } | undefined =>
      this.#attempt(observer, secrets, budget, maxStates, (interest, decompose) => {
        if (this.#firstParts && suits(this.#firstParts, interest)) return this.#firstParts;
        const parts = decompose().whole();
        this.#firstParts ??= parts;
        return parts;
      });
    const first = withKnots(knotStates(budget, KNOT_STATES.first));
    if (first) return first.block;
    const opened = observer.noticesSilence
      ? this.#attempt(observer, secrets, budget, knotStates(budget), (_, decompose) => decompose(true).whole())
      : {};
    if (opened?.block && isDecisive(opened.block)) return opened.block;
    // A knot that is too large with the loops opened lies in one without.
    return budget.isBrief || !opened ? undefined : withKnots(KNOT_STATES.full)?.block;
  }

  /** Undefined if a knot has too many states. */
  #attempt(
    observer: Observer,
    secrets: readonly TaskSecret[],
    budget: Budget,
    maxStates: number,
    choose: (interest: Interest, decompose: (opensLoops?: boolean) => Decomposition) => NetPart | undefined,
  ): { block?: NetBlock } | undefined {
    const { net, initialMarkings } = this.#behaviour;
    if (!net || initialMarkings || !seesOnlyMoves(observer)) return {};
    const explorer = (this.#explorer ??= new RegionExplorer(net));
    return withinStates(maxStates, budget, () => {
      const summariser = new Summariser(observer.sight, secrets, budget);
      const part = choose(summariser, (opensLoops) => new Decomposition(net, explorer, summariser, budget, opensLoops));
      return { block: part && summariser.blockOf(part) };
    });
  }
}

function knotStates({ isBrief }: Budget, usual = KNOT_STATES.full): number {
  return isBrief ? KNOT_STATES.brief : usual;
}
