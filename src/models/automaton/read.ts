import { unbuilt } from '../../base/unbuilt.ts';
import type { Source } from '../../base/source.ts';
export interface AutomatonModel {
  readonly kind: 'automaton';
  readonly notes: readonly string[];
}
export function readFsm(source: Source): AutomatonModel {
  return unbuilt('automata', source);
}
export function readGen(source: Source): AutomatonModel {
  return unbuilt('automata', source);
}
