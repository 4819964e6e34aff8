import type { Budget } from '../../base/budget.ts';
import type { MayOccur } from '../process/doubt.ts';
import type { Net } from './net.ts';
import { reach } from './reach.ts';

/** States to spend on showing that some transitions never fire. */
const FIRING_EFFORT = 200_000;

/** The net in which these transitions never fire, since they read a further place that stays empty. Indices are kept. */
export function barring(net: Net, isBarred: (transition: number) => boolean): Net {
  const never = { place: net.places.length, weight: 1 };
  const transitions = net.transitions.map((own, index) =>
    isBarred(index) ? { ...own, inputs: [never, ...own.inputs], outputs: [...own.outputs, never] } : own,
  );
  return { ...net, transitions, places: [...net.places, { id: '', name: '', tokens: 0, offset: 0 }] };
}

/** The checks of one net ask about the same lists of moves. */
const settled = new WeakMap<Net, WeakMap<readonly number[], boolean>>();

/** Tells whether one of some transitions may fire. A search that meets a limit proves nothing, so then it may. */
export function firability(net: Net, budget: Budget): MayOccur {
  const known = settled.get(net) ?? settled.set(net, new WeakMap()).get(net)!;
  // Another check may have more to spend on these.
  const cutShort = new Set<readonly number[]>();
  return (moves) => {
    if (moves.length === 0) return false;
    if (!known.has(moves) && !cutShort.has(moves)) {
      const { value, limit } = budget.try(() => reach(net, moves, budget), FIRING_EFFORT);
      if (!limit || (limit.limit === 'states' && budget.maxStates >= FIRING_EFFORT))
        known.set(moves, limit !== undefined || value !== undefined);
      else cutShort.add(moves);
    }
    return known.get(moves) ?? true;
  };
}
