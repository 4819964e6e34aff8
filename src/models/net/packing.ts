import type { Budget } from '../../base/budget.ts';
import { Exclusion } from './exclusion.ts';
import { bitsFor, Layout, Overflow, widened } from './layout.ts';
import { type Arc, initialMarking, type Marking, type Net } from './net.ts';
import { structureOf } from './structure.ts';
import { NetSystem } from './system.ts';

export interface PackingOptions {
  /** The initial markings; by default, the net's own. */
  markings?: readonly Marking[];
  /** The least bits to start with for each place that is not known to be safe. */
  bits?: number;
  /** Do not give a place more bits for the weights of its arcs. */
  ignoresWeights?: boolean;
  /** Do not store places that no transition looks at, unless their peaks are wanted. Their tokens only multiply states. */
  forgetsSinks?: boolean;
  /** Give every place a counter. A short search is over before a look at the structure would pay. */
  isLoose?: boolean;
  /** See `NetSystem`. */
  keepsPeaks?: boolean;
  /** Called before a search starts again because this place outgrew its bits. It may throw. */
  onOverflow?: (place: number) => void;
}

/** Places are widened a track at a time at first, then all together, so that few searches are wasted. */
const CAREFUL_RESTARTS = 8;
/** An unbounded place shows by its overflow, so no guess gives it much room. */
const MAX_GUESSED_BITS = 4;

/** Runs a search on the net packed as tightly as seems possible, and again with wider fields whenever a count overflows. */
export function withPackedNet<T>(
  net: Net,
  budget: Budget,
  options: PackingOptions,
  search: (system: NetSystem) => T,
): T {
  const { markings = [initialMarking(net)] } = options;
  const exclusion = options.isLoose ? undefined : new Exclusion(net, markings, budget);
  const { takers, inhibited } = structureOf(net);
  const isKept = (place: number): boolean =>
    !options.forgetsSinks || takers[place].length + inhibited[place].length > 0;
  const sets = (exclusion?.exclusiveSets() ?? []).map((set) => set.filter(isKept)).filter((set) => set.length > 0);
  const guesses = options.ignoresWeights ? undefined : guessedBits(net);
  const bits = new Uint8Array(net.places.length);
  for (let place = 0; place < bits.length; place++) {
    if (exclusion?.isSafe(place) || !(options.keepsPeaks || isKept(place))) continue;
    bits[place] = Math.max(options.bits ?? 1, guesses?.[place] ?? 1);
    for (const marking of markings) bits[place] = Math.max(bits[place], bitsFor(marking[place]));
  }
  for (let restarts = 0; ; restarts++) {
    try {
      return budget.borrow(() => search(new NetSystem(net, new Layout(sets, bits), markings, options.keepsPeaks)));
    } catch (error) {
      if (!(error instanceof Overflow)) throw error;
      options.onOverflow?.(error.place);
      const wider = Math.max(widened(bits[error.place]), likelyBits(markings));
      bits.forEach((own, place) => {
        const follows = restarts >= CAREFUL_RESTARTS || exclusion?.trackOf[place] === exclusion?.trackOf[error.place];
        if (own > 0 && follows) bits[place] = Math.max(own, wider);
      });
    }
  }
}

/** The weight of an arc is a count that its place is meant to reach. */
function guessedBits({ places, transitions }: Net): Uint8Array {
  const bits = new Uint8Array(places.length).fill(1);
  const fit = ({ place, weight }: Arc): void => {
    if (weight > 1) bits[place] = Math.max(bits[place], Math.min(bitsFor(weight), MAX_GUESSED_BITS));
  };
  for (const { outputs, inhibitors } of transitions) {
    outputs.forEach(fit);
    inhibitors.forEach(fit);
  }
  return bits;
}

/** Tokens that start together can often meet again elsewhere, though only late, when a fresh start would waste most. */
function likelyBits(markings: readonly Marking[]): number {
  let most = 0;
  for (const marking of markings)
    for (let place = 0; place < marking.length; place++) most = Math.max(most, marking[place]);
  return Math.min(bitsFor(most), MAX_GUESSED_BITS);
}
