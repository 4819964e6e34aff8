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
  const add = (place: number, fills: boolean): void => {
    for (const low of takers[place]) {
      if (low !== high) triples.push({ kind: fills ? 'causal' : 'conflict', place, high, low, needsToken: true });
    }
    for (const low of inhibited[place]) {
      if (low !== high) triples.push({ kind: fills ? 'conflict' : 'causal', place, high, low, needsToken: false });
    }
  };
  for (const { place, weight } of changes[high]) add(place, weight > 0);
  for (const place of net.transitions[high].resets) add(place, false);
  return triples;
}

/** Whether `high` adds the token in this triple, rather than takes it. */
export function isFilling({ kind, needsToken }: Triple): boolean {
  return (kind === 'causal') === needsToken;
}
