import type { Budget } from '../base/budget.ts';
import { unbuilt } from '../base/unbuilt.ts';
import type { AutomatonModel } from '../models/automaton/read.ts';
import type { ExploreAnswer } from './size.ts';
export function measureAutomaton(model: AutomatonModel, budget: Budget): ExploreAnswer {
  return unbuilt('automata', model, budget);
}
