import type { Budget } from '../../base/budget.ts';
import type { Doubling } from './bounds.ts';
import { Exclusion } from './exclusion.ts';
import { type Arc, initialMarking, type Net } from './net.ts';
import { reach } from './reach.ts';
import { causalPast } from './slice.ts';

/** A run after which one of these places holds two tokens, or undefined if there is none. */
export function findCrowding(net: Net, places: readonly number[], budget: Budget): Doubling | undefined {
  const exclusion = new Exclusion(net, [initialMarking(net)], budget);
  const suspects = places.filter((place) => !exclusion.isSafe(place));
  const found = findCover(
    net,
    suspects.map((place) => [{ place, weight: 2 }]),
    budget,
  );
  return found && { place: suspects[found.goal], run: found.run };
}

/** A run after which one of the goals has its tokens, or undefined if there is none. */
export function findCover(
  net: Net,
  goals: readonly (readonly Arc[])[],
  budget: Budget,
): { goal: number; run: number[] } | undefined {
  if (goals.length === 0) return undefined;
  const first = net.transitions.length;
  const probes = goals.map((inputs) => ({ element: 0, silent: true, inputs, outputs: [], inhibitors: [], resets: [] }));
  const run = reach(
    { ...net, transitions: [...net.transitions, ...probes] },
    goals.map((_, goal) => first + goal),
    budget,
  );
  if (!run) return undefined;
  const goal = run.pop()! - first;
  return {
    goal,
    run: causalPast(
      net,
      run,
      goals[goal].map(({ place }) => place),
    ),
  };
}
