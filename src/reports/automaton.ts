import { unbuilt } from '../base/unbuilt.ts';
import type { AutomatonModel } from '../models/automaton/read.ts';
export function writeAutomaton(model: AutomatonModel, format: 'fsm' | 'gen' | 'dot'): string {
  return unbuilt('automata', model, format);
}
