import type { Budget } from '../base/budget.ts';
import { type AutomatonModel, automatonSystem } from '../models/automaton/automaton.ts';
import { type ExploreAnswer, measure } from './size.ts';

export function measureAutomaton(model: AutomatonModel, budget: Budget): ExploreAnswer {
  return measure(budget, (search) => search(automatonSystem(model)));
}
