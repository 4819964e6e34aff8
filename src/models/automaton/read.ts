import { unbuilt } from '../../base/unbuilt.ts';
import type { Source } from '../../base/source.ts';
import type { AutomatonModel } from './automaton.ts';
export type { AutomatonModel };
export function readFsm(source: Source): AutomatonModel {
  return unbuilt('automata', source);
}
export function readGen(source: Source): AutomatonModel {
  return unbuilt('automata', source);
}
