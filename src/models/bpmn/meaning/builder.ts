import type { Budget } from '../../../base/budget.ts';
import { cartesianProduct, closure, groupBy } from '../../../base/collections.ts';
import type { Arc, Broadcast, Place, Transition } from '../../net/net.ts';
import type { Part } from '../diagram.ts';
import type { Doubt } from './doubts.ts';
import { cached, type Channel, type TreeFlow, type Instance, type TreeNode, type TreeScope } from '../tree/tree.ts';

/**
 * - `flow`: a token of the case, on a sequence flow or before an element. Two at once are a fault.
 * - `busy`: a token of the case, in an element that is under way.
 * - `watch`: an event may be triggered.
 * - `memory`: an activity has completed, and can be compensated.
 * - `mail`: a message or signal on its way, or a pool that has not started.
 */
export type PlaceKind = 'flow' | 'busy' | 'watch' | 'memory' | 'mail';

/** A place of the net, while it is built. */
export interface DraftPlace extends Place {
  readonly index: number;
  readonly kind: PlaceKind;
  readonly scope: TreeScope | undefined;
  /** Where its token is, for inclusive joins: on these flows, or before them in this node. */
  readonly at: TreeNode | readonly TreeFlow[];
  readonly instance: Instance | undefined;
  tokens: number;
}

/** Asked for only when all places exist. */
type LazyPlaces = () => Iterable<DraftPlace>;

/** Part of what a step does. A step's effects apply in order, so one may clear what an earlier one gave. */
export interface Effect {
  readonly takes?: readonly DraftPlace[];
  readonly reads?: readonly DraftPlace[];
  readonly absent?: LazyPlaces;
  readonly clears?: LazyPlaces;
  readonly gives?: readonly DraftPlace[];
  /** Takes, and gives, this many tokens. */
  readonly needs?: readonly [DraftPlace, number];
  readonly fills?: readonly [DraftPlace, number];
  readonly finiteWhile?: DraftPlace;
  /** It completes a sub-process as soon as its one token is here, so it is as prompt as routing. */
  readonly passes?: DraftPlace;
  readonly claims?: Instance;
  /** The file may not have this step. */
  readonly added?: Doubt;
  /** After this step, the file has runs that the net lacks. */
  readonly dropsAfter?: Doubt;
  readonly sends?: readonly Channel[];
  readonly receives?: Channel;
  readonly opens?: TreeScope;
  /** It starts an activity that can be interrupted. */
  readonly starts?: boolean;
  /** Its task fails to an error event around it. */
  readonly fails?: true;
  /** It throws an error or escalation that this event catches. */
  readonly raises?: TreeNode;
  /** It starts its own activity, which a later step completes. */
  readonly begins?: true;
  /** It ends this activity, which an earlier step started. */
  readonly leaves?: TreeNode;
  /** It stops all that runs in this scope. */
  readonly empties?: TreeScope;
  /** This node was running in there. */
  readonly cancels?: TreeNode;
  readonly chooses?: FlowChoice;
  /** It puts a token on each of these. */
  readonly along?: readonly TreeFlow[];
  /** It tests the condition of its activity's loop, before a round or after one. */
  readonly loops?: { readonly goesOn: boolean; readonly isBefore?: true };
  /** It settles that its frame starts no more instances. */
  readonly endsCount?: true;
  /** In a signal's throw: the event that hears it by this effect, or `nobody` for a test that only picks one of its ways. */
  readonly heardBy?: TreeNode | 'nobody';
}

/** The flows that a step takes, of those whose conditions it looks at. */
export interface FlowChoice {
  readonly node: TreeNode;
  readonly among: readonly TreeFlow[];
  readonly taken: readonly TreeFlow[];
  readonly mayTakeNone?: boolean;
}

/** One of several ways to do part of a step. */
export type Way = readonly Effect[];

export interface DraftTransition {
  readonly owner: TreeNode | TreeScope;
  readonly silent: boolean;
  readonly effects: Way;
}

/** Each way to do all the parts. */
export function combined(...parts: (readonly Way[])[]): Way[] {
  return cartesianProduct(parts).map((ways) => ([] as Way).concat(...ways));
}

export function holdsToken({ kind }: DraftPlace): boolean {
  return kind === 'flow' || kind === 'busy';
}

/**
 * The places and steps of a translation, before they become a net: a place for each flow, and a transition for each way
 * through a node. Inhibitor arcs wait for no token, and reset arcs interrupt.
 */
export class DraftNet {
  readonly places: DraftPlace[] = [];
  readonly steps: DraftTransition[] = [];
  /** Those of the scope itself, not of the scopes in it. */
  readonly placesIn = cached<TreeScope | undefined, DraftPlace[]>(() => []);
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  addPlace(
    kind: PlaceKind,
    { id, name, offset }: Part,
    scope?: TreeScope,
    at: DraftPlace['at'] = [],
    instance = scope?.instance,
  ): DraftPlace {
    const place = { id, name, offset, tokens: 0, index: this.places.length, kind, scope, at, instance };
    this.places.push(place);
    this.placesIn(scope).push(place);
    return place;
  }

  /** What the effect gives is there from the start. */
  markAtStart({ gives = [], fills }: Effect): void {
    for (const place of gives) place.tokens++;
    if (fills) fills[0].tokens += fills[1];
  }

  /** A frame never occurs: its instances do. */
  occur(owner: TreeNode, ways: readonly Way[]): void {
    for (const effects of ways) this.#add({ owner, silent: owner.isFrame ?? false, effects });
  }

  silently(owner: TreeNode | TreeScope, ways: readonly Way[]): void {
    for (const effects of ways) this.#add({ owner, silent: true, effects });
  }

  #add(step: DraftTransition): void {
    if (this.steps.push(step) % 128 === 0) this.#budget.tick();
  }

  /** At any depth. */
  placesWithin(scope: TreeScope): DraftPlace[] {
    const scopes = closure([scope], ({ nodes }) => nodes.flatMap(({ inner }) => inner ?? []));
    return [...scopes].flatMap((own) => this.placesIn(own));
  }
}

const NOTHING: readonly never[] = [];

export function transitionOf(
  { owner, silent, effects }: DraftTransition,
  elementOf: (owner: TreeNode | TreeScope) => number,
): Transition {
  const inputs = new Set<DraftPlace>();
  const outputs = new Map<DraftPlace, number>();
  // Most steps only take and give, so these are made when needed.
  let kept: Set<DraftPlace> | undefined;
  let inhibitors: Set<DraftPlace> | undefined;
  let resets: Set<DraftPlace> | undefined;
  let heavy: Effect['needs'];
  const add = (place: DraftPlace, count: number): void => void outputs.set(place, (outputs.get(place) ?? 0) + count);
  const give = (place: DraftPlace): void => add(place, 1);
  for (const { reads } of effects) {
    reads?.forEach((place) => {
      inputs.add(place);
      (kept ??= new Set()).add(place);
    });
  }
  for (const { takes, needs, absent, clears, gives, fills } of effects) {
    if (needs) inputs.add((heavy = needs)[0]);
    takes?.forEach((place) => {
      inputs.add(place);
      kept?.delete(place);
    });
    for (const place of absent?.() ?? NOTHING) (inhibitors ??= new Set()).add(place);
    for (const place of clears?.() ?? NOTHING) {
      (resets ??= new Set()).add(place);
      kept?.delete(place);
      outputs.delete(place);
    }
    gives?.forEach(give);
    if (fills) add(...fills);
  }
  kept?.forEach(give);
  const arc = ({ index }: DraftPlace): Arc => ({ place: index, weight: 1 });
  return {
    element: elementOf(owner),
    silent,
    starts: effects.some(({ starts }) => starts) || undefined,
    fails: effects.some(({ fails }) => fails) || undefined,
    finiteWhile: effects.find(({ finiteWhile }) => finiteWhile)?.finiteWhile?.index,
    inputs: [...inputs].map((place) => ({ place: place.index, weight: heavy?.[0] === place ? heavy[1] : 1 })),
    outputs: [...outputs.keys()].map((place) => ({ place: place.index, weight: outputs.get(place)! })),
    inhibitors: inhibitors ? [...inhibitors].filter((place) => !inputs.has(place)).map(arc) : NOTHING,
    resets: resets ? [...resets].map(({ index }) => index) : NOTHING,
    broadcast: effects.some(({ heardBy }) => heardBy) ? broadcastOf(effects, elementOf) : undefined,
  };
}

function broadcastOf(effects: Way, elementOf: (listener: TreeNode) => number): Broadcast {
  const indices = (way: Way, placesOf: (effect: Effect) => DraftPlace[]): number[] => [
    ...new Set(way.flatMap(placesOf).map(({ index }) => index)),
  ];
  const tested = ({ takes = [], reads = [], absent }: Effect): DraftPlace[] => [
    ...takes,
    ...reads,
    ...(absent?.() ?? []),
  ];
  const changed = ({ takes = [], gives = [], clears }: Effect): DraftPlace[] => [
    ...takes,
    ...gives,
    ...(clears?.() ?? []),
  ];
  const parts = groupBy(effects, ({ heardBy }) => heardBy);
  const needed = new Set(indices(parts.get(undefined) ?? [], tested));
  return {
    senses: indices(effects, tested).filter((place) => !needed.has(place)),
    listeners: [...parts].flatMap(([listener, way]) =>
      typeof listener === 'object'
        ? { element: elementOf(listener), needs: indices(way, tested), changes: indices(way, changed) }
        : [],
    ),
  };
}
