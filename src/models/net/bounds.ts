import { type Budget, LimitReached } from '../../base/budget.ts';
import { quoted } from '../../base/words.ts';
import { GraphWalk, type StateGraph } from '../../engine/graph/graph.ts';
import { sampledGraph } from '../../engine/explicit/sampled-graph.ts';
import { type PathWatcher, reducedGraph } from '../../engine/explicit/reduced-graph.ts';
import { type Marking, type Net, occurrences } from './net.ts';
import { type PackingOptions, withPackedNet } from './packing.ts';
import { causalPast } from './slice.ts';
import { structureOf } from './structure.ts';
import type { NetSystem } from './system.ts';
import { replay } from './token-game.ts';

/** A run after which a place holds two tokens or more. */
export interface Doubling {
  readonly place: number;
  readonly run: readonly number[];
}

/** After `run`, `loop` can repeat for ever, and adds tokens to the place each time. */
interface Pump extends Doubling {
  readonly loop: readonly number[];
}

export class Unbounded extends LimitReached {
  readonly pump: Pump;

  constructor(net: Net, pump: Pump) {
    const loop = occurrences(net, pump.loop).map(({ name }) => name);
    const cause = loop.length > 0 ? `each round of ${loop.join(' → ')} adds` : 'there is no end to the';
    super('unbounded', `the model is unbounded: ${cause} tokens on ${quoted(net.places[pump.place].name)}`);
    this.pump = pump;
  }
}

class Found<T> extends Error {
  readonly result: T;

  constructor(result: T) {
    super('The search has its answer');
    this.result = result;
  }
}

/** How many states the look for a pump may take, the first time that a count overflows. It doubles each time. */
const FIRST_PUMP_EFFORT = 5000;
const MAX_PUMP_EFFORT = 320_000;

/** What the looks for a pump have shown of a net from its initial marking. */
interface PumpLooks {
  isBounded: boolean;
  /** The greatest effort that was spent in vain. */
  wasted: number;
}

interface BoundedOptions extends PackingOptions {
  /** The search uses stubborn sets, as the look for a pump does. The look is then worth the states that an overflow has wasted. */
  isReduced?: boolean;
}

const pumpLooks = new WeakMap<Net, PumpLooks>();

/** `withPackedNet` for a search that needs every state: it throws `Unbounded` as soon as that shows. */
export function withBoundedNet<T>(
  net: Net,
  budget: Budget,
  options: BoundedOptions,
  search: (system: NetSystem) => T,
): T {
  let effort = FIRST_PUMP_EFFORT;
  const looks = (!options.markings && pumpLooks.get(net)) || { isBounded: false, wasted: 0 };
  if (!options.markings) pumpLooks.set(net, looks);
  const onOverflow = (place: number): void => {
    options.onOverflow?.(place);
    if (looks.isBounded || effort > MAX_PUMP_EFFORT) return;
    let worth = effort;
    const most = Math.min(MAX_PUMP_EFFORT, budget.maxStates - 1);
    while (options.isReduced && worth < budget.latestStates && 2 * worth <= most) worth *= 2;
    if (worth > looks.wasted) {
      const pump = budget.try(() => findPump(net, budget, options.markings) ?? 'bounded', worth).orThrow();
      if (typeof pump === 'object') throw new Unbounded(net, pump);
      if (pump) looks.isBounded = true;
      else looks.wasted = worth;
    }
    effort *= 2;
  };
  return withPackedNet(net, budget, { ...options, onOverflow }, search);
}

/** Undefined proves the net bounded. With inhibitors or resets the question is undecidable, and only a limit may end this. */
export function findPump(net: Net, budget: Budget, markings?: readonly Marking[]): Pump | undefined {
  return searchUntilFound<Pump | undefined>(() =>
    withPackedNet(net, budget, { markings, bits: 8, keepsPeaks: true, forgetsSinks: true }, (system) => {
      reducedGraph(system, budget, pumpWatcher(system));
      return undefined;
    }),
  );
}

/** A stored graph, with the system that can read its states. */
export interface NetGraph {
  readonly system: NetSystem;
  readonly graph: StateGraph;
}

/** A net that is safe, with its reduced graph (see `reducedGraph`), or the run that shows that it is not. */
export type Safeness = NetGraph | { readonly doubling: Doubling };

const ROOM_FOR_TWO: PackingOptions = { bits: 2, keepsPeaks: true, forgetsSinks: true };

/** In the graph, safe places that no transition looks at read as empty. */
export function decideSafeness(net: Net, budget: Budget): Safeness {
  const unsafe = net.places.findIndex(({ tokens }) => tokens > 1);
  if (unsafe >= 0) return { doubling: { place: unsafe, run: [] } };
  return searchUntilFound<Safeness>(() =>
    withPackedNet(net, budget, ROOM_FOR_TWO, (system) => {
      const isSurelySafe = net.places.every((_, place) => !system.layout.isCounter(place));
      return { system, graph: reducedGraph(system, budget, isSurelySafe ? undefined : doublingWatcher(system)) };
    }),
  );
}

/** A part of the states (see `sampledGraph`), unless one of them shows that the net is not safe. */
export function sampleStates(net: Net, budget: Budget, maxEdges: number): NetGraph | { readonly doubling: Doubling } {
  return withPackedNet(net, budget, ROOM_FOR_TWO, (system) => {
    const graph = sampledGraph(system, budget, maxEdges);
    const { words, width } = graph.store;
    const walk = new GraphWalk(graph).from(graph.initial);
    const unsafe = walk.order.find((state) => system.layout.surplus(words, state * width) > 0);
    if (unsafe === undefined) return { system, graph };
    const place = system.layout.unpack(words, unsafe * width).findIndex((tokens) => tokens > 1);
    return { doubling: doublingAfter(net, walk.pathTo(unsafe, graph.labels).labels, place) };
  });
}

function doublingAfter(net: Net, longRun: readonly number[], place: number): Doubling {
  const run = causalPast(net, longRun, [place]);
  if (replay(net, run)[place] < 2) throw new Error('A witness does not double its place');
  return { place, run };
}

/** Ends a search under `searchUntilFound` with `{ doubling }` when a watched place gets a second token. */
export function doublingWatcher(
  { net, layout }: NetSystem,
  isWatched: (place: number) => boolean = () => true,
): PathWatcher {
  return ({ words, width }, path, actions) => {
    if (actions.length === 0) return;
    for (const { place } of net.transitions[actions[actions.length - 1]].outputs) {
      if (layout.tokens(words, path[actions.length] * width, place) < 2 || !isWatched(place)) continue;
      throw new Found({ doubling: doublingAfter(net, [...actions], place) });
    }
  };
}

/** An infinite path sets new records of surplus tokens for ever, and by Dickson's lemma one record covers an earlier one. */
function pumpWatcher({ net, layout }: NetSystem): PathWatcher {
  const { inhibited, resetters } = structureOf(net);
  const records: { depth: number; surplus: number; marking: Int32Array }[] = [];
  return (store, path, actions) => {
    const depth = path.length - 1;
    const at = path[depth] * store.width;
    while (records.length > 0 && records[records.length - 1].depth >= depth) records.pop();
    const count = layout.surplus(store.words, at);
    if (count <= (records.at(-1)?.surplus ?? -1)) return;
    const marking = layout.unpack(store.words, at);
    for (const earlier of records.slice(-RECORDS_COMPARED).toReversed()) {
      if (earlier.marking.some((tokens, place) => tokens > marking[place])) continue;
      const loop = new Set(actions.subarray(earlier.depth));
      const grown = [...marking.keys()].filter((place) => marking[place] > earlier.marking[place]);
      if (grown.some((place) => [...inhibited[place], ...resetters[place]].some((step) => loop.has(step)))) continue;
      const [run, rest] = [actions.subarray(0, earlier.depth), actions.subarray(earlier.depth)];
      throw new Found<Pump>({ place: grown[0], run: [...run], loop: [...rest] });
    }
    records.push({ depth, surplus: count, marking });
  };
}

/** Keeps a long path from costing quadratic time. */
const RECORDS_COMPARED = 256;

/** The result of the search, or what a watcher found on the way. */
export function searchUntilFound<T>(search: () => T): T {
  try {
    return search();
  } catch (error) {
    if (error instanceof Found) return error.result as T;
    throw error;
  }
}
