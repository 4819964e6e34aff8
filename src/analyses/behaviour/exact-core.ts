import { barring } from '../../models/net/barred.ts';
import { initialMarking, type Net, type Transition } from '../../models/net/net.ts';
import { isEnabled } from '../../models/net/token-game.ts';
import type { Approximation } from '../../models/process/approximation.ts';

/** Overlapping work multiplies the states by about the number of its elements. A core keeps no more than this product. */
const MOST_OVERLAP = 500;

export function isOverlap({ direction, addedMoves, replayedMoves }: Approximation): boolean {
  return direction === 'adds' && addedMoves !== undefined && replayedMoves !== undefined;
}

/**
 * An under-approximation: the net without the instances of overlapping work that it follows only roughly, if it has
 * any. It is far smaller, and drops each run from where it would have started one of them. Where much of such work goes
 * on side by side, the first instance of the smaller pieces is left out too, if an event starts it.
 */
export function exactCoreOf(net: Net): Net | undefined {
  const { transitions, approximations, elements } = net;
  const overlaps = approximations.filter(isOverlap);
  const elementsOf = (moves: readonly number[]): Set<number> => new Set(moves.map((move) => transitions[move].element));
  const sizeOf = ({ replayedMoves }: Approximation): number => 1 + elementsOf(replayedMoves!).size;
  let product = 1;
  const leftOut = overlaps
    .toSorted((a, b) => sizeOf(b) - sizeOf(a))
    .filter((one) => (product *= sizeOf(one)) > MOST_OVERLAP);
  const startsOf = (overlap: Approximation): readonly number[] => {
    const further = overlap.addedMoves!;
    const events = elementsOf(leftOut.includes(overlap) ? further.filter((move) => !transitions[move].silent) : []);
    return [...further, ...[...transitions.keys()].filter((move) => events.has(transitions[move].element))];
  };
  const barred = new Set(overlaps.flatMap(startsOf));
  if (barred.size === 0) return undefined;
  const dropping = (overlap: Approximation): Approximation => {
    const own = startsOf(overlap).map((move) => transitions[move]);
    const needed = new Set(own.flatMap(({ inputs }) => inputs.map(({ place }) => place)));
    const avoided = new Set(own.flatMap(({ inhibitors }) => inhibitors.map(({ place }) => place)));
    const mayEnable = ({ inputs, outputs, resets }: Transition): boolean =>
      outputs.some(({ place }) => needed.has(place)) ||
      [...inputs.map(({ place }) => place), ...resets].some((place) => avoided.has(place));
    const isEnabledAtOnce = own.some((transition) => isEnabled(transition, initialMarking(net)));
    return {
      direction: 'drops',
      offset: overlap.offset,
      elements: [...elements.keys()],
      droppedAfter: isEnabledAtOnce
        ? undefined
        : [...transitions.keys()].filter((move) => mayEnable(transitions[move])),
      affectsCompletion: true,
      reason: overlap.reason,
      remedy: overlap.remedy,
    };
  };
  return {
    ...barring(net, (move) => barred.has(move)),
    approximations: approximations.map((one) => (isOverlap(one) ? dropping(one) : one)),
  };
}

/** Whether the net is such a core, and the moves are known after which it drops a run. */
export function isCore({ approximations, elements }: Pick<Net, 'approximations' | 'elements'>): boolean {
  const dropping = approximations.filter(({ direction }) => direction !== 'adds');
  return (
    dropping.every(({ droppedAfter }) => droppedAfter) &&
    dropping.some((own) => own.elements.length === elements.length)
  );
}
