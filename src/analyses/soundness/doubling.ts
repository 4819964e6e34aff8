import type { Budget } from '../../base/budget.ts';
import { reducedGraph } from '../../engine/reduced-graph.ts';
import { type Doubling, withBoundedNet } from '../../models/net/bounds.ts';
import type { Net } from '../../models/net/net.ts';
import { causalPast } from '../../models/net/slice.ts';
import { withAbsorption } from './absorbing.ts';
import type { Reduced } from './completion.ts';

class Doubled extends Error {
  readonly doubling: Doubling;

  constructor(doubling: Doubling) {
    super('A place holds two tokens');
    this.doubling = doubling;
  }
}

/** The reduced graph, unless one of these places gets a second token. Others may hold many, though not without bound. */
export function graphOrDoubling(net: Net, places: readonly number[], budget: Budget): Reduced | Doubling {
  const crowded = places.find((place) => net.places[place].tokens > 1);
  if (crowded !== undefined) return { place: crowded, run: [] };
  const watched = new Set(places);
  try {
    return withBoundedNet(net, budget, { bits: 2, keepsPeaks: places.length > 0, forgetsSinks: true }, (system) => {
      const graph = reducedGraph(withAbsorption(system), budget, ({ words, width }, path, run) => {
        if (run.length === 0) return;
        for (const { place } of net.transitions[run[run.length - 1]].outputs) {
          if (system.layout.tokens(words, path[run.length] * width, place) < 2 || !watched.has(place)) continue;
          throw new Doubled({ place, run: causalPast(net, [...run], [place]) });
        }
      });
      return { system, graph };
    });
  } catch (error) {
    if (error instanceof Doubled) return error.doubling;
    throw error;
  }
}
