import { groupBy } from '../../base/collections.ts';
import { counted } from '../../base/words.ts';
import type { Slip } from '../analysis/stories.ts';

/** The slips in one element, or on one line. */
export interface Spot {
  kind: 'fragile' | 'robust' | 'unknown';
  text: string;
  slips: Slip[];
}

export function breaking(slips: readonly Slip[]): number {
  return slips.filter(({ outcome }) => outcome === 'killed').length;
}

/** Groups the slips that make a valid model. */
export function spotsOf<Key>(slips: readonly Slip[], keyOf: (slip: Slip) => Key): Map<Key, Spot> {
  const groups = groupBy(
    slips.filter(({ outcome }) => outcome !== 'invalid'),
    keyOf,
  );
  return new Map(Array.from(groups, ([key, own]) => [key, spotOf(own)]));
}

function spotOf(slips: Slip[]): Spot {
  const [killed, undecided] = [breaking(slips), slips.filter(({ outcome }) => outcome === 'unknown').length];
  if (killed > 0) return { kind: 'fragile', text: `${killed} of ${slips.length} break it`, slips };
  if (undecided > 0) return { kind: 'unknown', text: `${undecided} undecided`, slips };
  return { kind: 'robust', text: counted(slips.length, 'slip passes', 'slips pass'), slips };
}
