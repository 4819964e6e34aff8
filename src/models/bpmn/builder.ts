import { cartesianProduct, closure, groupBy } from '../../base/collections.ts';
import type { Arc, Broadcast, Place, Transition } from '../net/net.ts';
import type { Part } from './diagram.ts';
import { cached, type Channel, type Flow, type Node, type Scope } from './tree.ts';

/**
 * - `flow`: a token of the case, on a sequence flow or before an element. Two at once are a fault.
 * - `busy`: a token of the case, in an element that is under way.
 * - `watch`: an event may be triggered.
 * - `memory`: an activity has completed, and can be compensated.
 * - `mail`: a message or signal on its way, or a pool that has not started.
 */
export type SpotKind = 'flow' | 'busy' | 'watch' | 'memory' | 'mail';

/** A place of the net, while it is built. */
export interface Spot extends Place {
  readonly index: number;
  readonly kind: SpotKind;
  readonly scope: Scope | undefined;
  /** Where its token is, for inclusive joins: on these flows, or before them in this node. */
  readonly at: Node | readonly Flow[];
  tokens: number;
}

/** Asked for only when all places exist. */
export type Spots = () => Iterable<Spot>;

/** Part of what a step does. A step's effects apply in order, so one may clear what an earlier one gave. */
export interface Effect {
  readonly takes?: readonly Spot[];
  readonly reads?: readonly Spot[];
  readonly absent?: Spots;
  readonly clears?: Spots;
  readonly gives?: readonly Spot[];
  readonly sends?: readonly Channel[];
  readonly receives?: Channel;
  readonly opens?: Scope;
  /** In a signal's throw: the event that hears it by this effect, or `nobody` for the test that none waits. */
  readonly heardBy?: Node | 'nobody';
}

/** One of several ways to do part of a step. */
export type Way = readonly Effect[];

export interface Step {
  readonly owner: Node | Scope;
  readonly silent: boolean;
  readonly effects: Way;
}

/** Each way to do all the parts. */
export function combined(...parts: (readonly Way[])[]): Way[] {
  return cartesianProduct(parts).map((ways) => ([] as Way).concat(...ways));
}

export function holdsToken({ kind }: Spot): boolean {
  return kind === 'flow' || kind === 'busy';
}

export class NetBuilder {
  readonly spots: Spot[] = [];
  readonly steps: Step[] = [];
  /** Those of the scope itself, not of the scopes in it. */
  readonly spotsIn = cached<Scope | undefined, Spot[]>(() => []);

  spot(kind: SpotKind, { id, name, offset }: Part, scope?: Scope, at: Spot['at'] = []): Spot {
    const spot = { id, name, offset, tokens: 0, index: this.spots.length, kind, scope, at };
    this.spots.push(spot);
    this.spotsIn(scope).push(spot);
    return spot;
  }

  occur(owner: Node, ways: readonly Way[]): void {
    for (const effects of ways) this.steps.push({ owner, silent: false, effects });
  }

  silently(owner: Node | Scope, ways: readonly Way[]): void {
    for (const effects of ways) this.steps.push({ owner, silent: true, effects });
  }

  /** At any depth. */
  spotsWithin(scope: Scope): Spot[] {
    const scopes = closure([scope], ({ nodes }) => nodes.flatMap(({ inner }) => inner ?? []));
    return [...scopes].flatMap((own) => this.spotsIn(own));
  }
}

export function transitionOf({ owner, silent, effects }: Step, elementOf: (owner: Node | Scope) => number): Transition {
  const [inputs, kept, inhibitors, resets] = [new Set<Spot>(), new Set<Spot>(), new Set<Spot>(), new Set<Spot>()];
  const outputs = new Map<Spot, number>();
  for (const spot of effects.flatMap(({ reads = [] }) => reads)) {
    inputs.add(spot);
    kept.add(spot);
  }
  for (const { takes = [], absent, clears, gives = [] } of effects) {
    for (const spot of takes) {
      inputs.add(spot);
      kept.delete(spot);
    }
    for (const spot of absent?.() ?? []) inhibitors.add(spot);
    for (const spot of clears?.() ?? []) {
      resets.add(spot);
      kept.delete(spot);
      outputs.delete(spot);
    }
    for (const spot of gives) outputs.set(spot, (outputs.get(spot) ?? 0) + 1);
  }
  for (const spot of kept) outputs.set(spot, (outputs.get(spot) ?? 0) + 1);
  const arc = ({ index }: Spot, weight = 1): Arc => ({ place: index, weight });
  return {
    element: elementOf(owner),
    silent,
    inputs: [...inputs].map((spot) => arc(spot)),
    outputs: [...outputs].map(([spot, weight]) => arc(spot, weight)),
    inhibitors: [...inhibitors].filter((spot) => !inputs.has(spot)).map((spot) => arc(spot)),
    resets: [...resets].map(({ index }) => index),
    broadcast: effects.some(({ heardBy }) => heardBy) ? broadcastOf(effects, elementOf) : undefined,
  };
}

function broadcastOf(effects: Way, elementOf: (listener: Node) => number): Broadcast {
  const places = (way: Way, spotsOf: (effect: Effect) => Spot[]): number[] => [
    ...new Set(way.flatMap(spotsOf).map(({ index }) => index)),
  ];
  const tested = ({ takes = [], reads = [], absent }: Effect): Spot[] => [...takes, ...reads, ...(absent?.() ?? [])];
  const changed = ({ takes = [], gives = [], clears }: Effect): Spot[] => [...takes, ...gives, ...(clears?.() ?? [])];
  const parts = groupBy(effects, ({ heardBy }) => heardBy);
  const needed = new Set(places(parts.get(undefined) ?? [], tested));
  return {
    senses: places(effects, tested).filter((place) => !needed.has(place)),
    listeners: [...parts].flatMap(([listener, way]) =>
      typeof listener === 'object'
        ? { element: elementOf(listener), needs: places(way, tested), changes: places(way, changed) }
        : [],
    ),
  };
}
