import { type Budget, limitOf, LimitReached } from '../../base/budget.ts';
import { PassedBudget } from '../../engine/passed-budget.ts';
import { type Observer, type Sight, type Sign, sightsOf } from './observer.ts';
import type { Scene } from './witness.ts';

/** Steps to hide. The check was run again without them, and held. */
export interface Mend {
  readonly hidden: readonly Sign[];
  /** Whether every smaller choice was tried. */
  readonly isFewest: boolean;
}

/** A share of work, counted in ticks and not in seconds, so that the answer is the same on every machine. */
class Ration extends PassedBudget {
  #ticks: number;

  constructor(budget: Budget, ticks: number) {
    super(budget);
    this.#ticks = ticks;
  }

  override tick(): void {
    if (--this.#ticks < 0) throw new LimitReached('time', 'the search for a mend has had its share');
    super.tick();
  }
}

/** Enough for hundreds of tries on a small model, and for about ten on a large one. */
const LEAST_TICKS = 5000;
const EDGES_FOR_A_TICK = 128;

/** `suspects` are tried first. A limit only ends this search: the leak stands. */
export function findMend(
  { world, observer }: Scene,
  suspects: readonly Sign[],
  isOpaque: (observer: Observer, budget: Budget) => boolean,
  budget: Budget,
): Mend | undefined {
  const ration = new Ration(budget, LEAST_TICKS + world.targets.length / EDGES_FOR_A_TICK);
  const signs = [...suspects, ...sightsOf(observer).flatMap((sight) => [...sight.values()].flat())];
  const candidates = [...new Map(signs.map((sign) => [handleOf(sign).text, handleOf(sign)])).values()];
  const mends = (hidden: readonly Sign[]): boolean => budget.borrow(() => isOpaque(blindTo(observer, hidden), ration));
  let best: Mend | undefined;
  limitOf(() => {
    for (const better of improvingMends(candidates, mends)) best = better;
  });
  return best;
}

/** Each is better than the one before, so the search may be stopped at any time. */
function* improvingMends(candidates: readonly Sign[], mends: (hidden: readonly Sign[]) => boolean): Generator<Mend> {
  const single = candidates.find((sign) => mends([sign]));
  if (single) return yield { hidden: [single], isFewest: true };
  if (!mends(candidates)) return;
  let needed = candidates;
  for (const sign of candidates.toReversed()) {
    const fewer = needed.filter((other) => other !== sign);
    if (mends(fewer)) needed = fewer;
  }
  yield { hidden: needed, isFewest: false };
  for (let size = 2; size < needed.length; size++) {
    for (const hidden of choices(candidates, size)) if (mends(hidden)) return yield { hidden, isFewest: true };
  }
  yield { hidden: needed, isFewest: true };
}

function handleOf(sign: Sign): Sign {
  return sign.carrier ?? sign;
}

/** The ids of all that goes out of sight with these signs. */
export function idsHiddenBy(observer: Observer, hidden: readonly Sign[]): string[] {
  const handles = sightsOf(observer).flatMap((sight) => [...sight.values()].flat().map(handleOf));
  return [...new Set(hidden.flatMap(({ text }) => handles.filter((sign) => sign.text === text).map(({ id }) => id)))];
}

function blindTo(observer: Observer, hidden: readonly Sign[]): Observer {
  const texts = new Set(hidden.map(({ text }) => text));
  const dimmed = (sight: Sight): Sight =>
    new Map([...sight].map(([move, signs]) => [move, signs.filter((sign) => !texts.has(handleOf(sign).text))]));
  const rules = observer.rules.map(({ when, sight }) => ({ when, sight: dimmed(sight) }));
  return { ...observer, sight: dimmed(observer.sight), rules };
}

function* choices<Item>(items: readonly Item[], size: number, from = 0): Generator<Item[]> {
  if (size === 0) return yield [];
  for (let first = from; first + size <= items.length; first++) {
    for (const rest of choices(items, size - 1, first + 1)) yield [items[first], ...rest];
  }
}
