import type { Budget } from '../../../base/budget.ts';
import { dropStretches } from '../../../engine/shrink.ts';
import { blindTo, type Observer, sightsOf, type Sign } from './observer.ts';
import type { LeakWitness, Viewpoint } from './witness.ts';

/** Steps to hide. The check was run again without them, and held. */
export interface Mend {
  readonly hidden: readonly Sign[];
  /** Whether every smaller choice was tried. */
  readonly isFewest: boolean;
}

/** Enough for hundreds of tries on a small model, and for about ten on a large one. */
const LEAST_TICKS = 5000;
const EDGES_FOR_A_TICK = 128;
/** A check of many tasks gets the share of this many. */
const MOST_SHARES = 8;
/** So many suspects are tried alone before anything else. */
const LIKELY_SINGLES = 8;
/** A longer list is no advice. */
const MOST_HIDDEN = 20;

/** Looks for steps to hide, for one leak after another, until its share of work is spent. */
export class Mender {
  readonly #viewpoint: Viewpoint;
  readonly #share: Budget;

  constructor(viewpoint: Viewpoint, budget: Budget, leaks = 1) {
    const ticks = LEAST_TICKS + viewpoint.space.targets.length / EDGES_FOR_A_TICK;
    this.#viewpoint = viewpoint;
    this.#share = budget.share({ ticks: budget.isBrief ? 0 : ticks * Math.min(leaks, MOST_SHARES) });
  }

  /** What the observer noticed last is tried first. A limit only ends this search: the leak stands. */
  find(witnesses: readonly LeakWitness[], isOpaque: (weaker: Observer, budget: Budget) => boolean): Mend | undefined {
    const { observer } = this.#viewpoint;
    const share = this.#share;
    const mends = (hidden: readonly Sign[]): boolean => share.borrow(() => isOpaque(without(observer, hidden), share));
    let best: Mend | undefined;
    share.try(() => {
      share.tick();
      const suspects = witnesses.flatMap(({ noticed }) => noticed.flatMap(({ signs }) => signs).toReversed());
      const handles = [...suspects, ...allSigns(observer)].map(handleOf);
      const candidates = [...new Map(handles.map((sign) => [sign.text, sign])).values()];
      for (const better of improvingMends(candidates, mends)) best = better;
    });
    // A value that shows only once stays when its step is hidden, so hiding steps may mend more than it seemed to.
    const showsOnce = ({ kind, shownBy }: Sign): boolean => kind === 'value' && !shownBy;
    return best && best.hidden.length > 1 && allSigns(observer).some(showsOnce) ? { ...best, isFewest: false } : best;
  }
}

/** Each is better than the one before, so the search may be stopped at any time. */
function* improvingMends(candidates: readonly Sign[], mends: (hidden: readonly Sign[]) => boolean): Generator<Mend> {
  const single = candidates.slice(0, LIKELY_SINGLES).find((sign) => mends([sign]));
  if (single) return yield { hidden: [single], isFewest: true };
  const enough = mends(candidates) ? withNothingToSpare(candidates, mends) : undefined;
  if (enough) yield { hidden: enough, isFewest: false };
  for (let size = 1; size < (enough?.length ?? 2); size++) {
    for (const hidden of choices(candidates, size)) if (mends(hidden)) return yield { hidden, isFewest: true };
  }
  if (enough) yield { hidden: enough, isFewest: true };
}

/** Leaves out ever smaller stretches, the least suspect first. Gives up once too many of them are needed. */
function withNothingToSpare(
  signs: readonly Sign[],
  mends: (hidden: readonly Sign[]) => boolean,
): readonly Sign[] | undefined {
  for (let stretch = signs.length; stretch > 1;) {
    stretch = Math.ceil(Math.min(stretch, signs.length) / 2);
    const stillMends = (fewer: readonly Sign[]): boolean => fewer.length > 0 && mends(fewer.toReversed());
    signs = dropStretches(signs.toReversed(), stretch, stillMends).toReversed();
    if (signs.length > MOST_HIDDEN * stretch) return undefined;
  }
  return signs;
}

function allSigns(observer: Observer): Sign[] {
  return sightsOf(observer).flatMap((sight) => [...sight.values()].flat());
}

/** What must be hidden for the sign to go. */
function handleOf(sign: Sign): Sign {
  return sign.carrier ?? sign;
}

/** The ids of all that goes out of sight with these signs. */
export function idsHiddenBy(observer: Observer, hidden: readonly Sign[]): string[] {
  const handles = allSigns(observer).map(handleOf);
  return [...new Set(hidden.flatMap(({ text }) => handles.filter((sign) => sign.text === text).map(({ id }) => id)))];
}

function without(observer: Observer, hidden: readonly Sign[]): Observer {
  const texts = new Set(hidden.map(({ text }) => text));
  return blindTo(observer, (sign) => texts.has(handleOf(sign).text));
}

function* choices<Item>(items: readonly Item[], size: number, from = 0): Generator<Item[]> {
  if (size === 0) return yield [];
  for (let first = from; first + size <= items.length; first++) {
    for (const rest of choices(items, size - 1, first + 1)) yield [items[first], ...rest];
  }
}
