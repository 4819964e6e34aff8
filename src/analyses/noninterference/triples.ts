import type { Net } from '../../models/net/net.ts';
import { structureOf } from '../../models/net/structure.ts';

/**
 * One way in which the transition `high` could affect the transition `low` through a place. In a causal triple it brings
 * about what `low` needs there, and in a conflict triple it takes that away.
 */
export interface Triple {
  readonly kind: 'causal' | 'conflict';
  readonly place: number;
  readonly high: number;
  readonly low: number;
  /** Whose steps they are: that of the transition, or a listener whose part a signal's throw does at this place. */
  readonly highElement: number;
  readonly lowElement: number;
  /** False where `low` needs the place empty. */
  readonly needsToken: boolean;
}

export type TripleStatus = 'active' | 'inactive' | 'undecided';

export interface Decided {
  readonly triple: Triple;
  readonly status: TripleStatus;
}

/** The triples of one step, whatever the labels. Those of one place and kind stand together. */
export function potentialTriples(net: Net, high: number): Triple[] {
  const { changes, takers, inhibited } = structureOf(net);
  const triples: Triple[] = [];
  const { element, broadcast } = net.transitions[high];
  const addFor = (highElement: number, place: number, fills: boolean, needsToken: boolean): void => {
    const kind = fills === needsToken ? 'causal' : 'conflict';
    for (const low of (needsToken ? takers : inhibited)[place]) {
      const reader = net.transitions[low];
      if (reader.broadcast?.senses.includes(place)) {
        for (const { element: lowElement, needs } of reader.broadcast.listeners) {
          if (needs.includes(place)) triples.push({ kind, place, high, low, highElement, lowElement, needsToken });
        }
      } else if (low !== high) {
        triples.push({ kind, place, high, low, highElement, lowElement: reader.element, needsToken });
      }
    }
  };
  const add = (place: number, fills: boolean, highElement = element): void => {
    addFor(highElement, place, fills, true);
    if (inhibited[place].length > 0) addFor(highElement, place, fills, false);
  };
  const { resets } = net.transitions[high];
  for (const { place, weight } of changes[high]) add(place, weight > 0);
  for (const place of resets) add(place, false);
  for (const listener of broadcast?.listeners ?? []) {
    const own = new Set(listener.changes);
    for (const { place, weight } of changes[high]) if (own.has(place)) add(place, weight > 0, listener.element);
    for (const place of resets) if (own.has(place)) add(place, false, listener.element);
  }
  return triples;
}

/** Cuts the triples of one high step into runs that differ only in their low step. */
export function alikeRuns(triples: readonly Triple[]): Triple[][] {
  const runs: Triple[][] = [];
  let last: Triple | undefined;
  for (const triple of triples) {
    if (triple.place === last?.place && triple.kind === last.kind && triple.needsToken === last.needsToken)
      runs[runs.length - 1].push(triple);
    else runs.push([triple]);
    last = triple;
  }
  return runs;
}

/** A BPMN element can have a transition for each way in and out. To the user, triples with the same key are one. */
export function pointOf({ places }: Net, { kind, place, highElement, lowElement }: Triple): string {
  return `${kind} ${highElement} ${lowElement} ${places[place].name}`;
}

/** Whether a listener stands at either end, in place of the throw that it hears. */
export function isOfListener({ transitions }: Net, { high, low, highElement, lowElement }: Triple): boolean {
  return highElement !== transitions[high].element || lowElement !== transitions[low].element;
}

/** Whether `high` adds the token in this triple, rather than takes it. */
export function isFilling({ kind, needsToken }: Triple): boolean {
  return (kind === 'causal') === needsToken;
}
