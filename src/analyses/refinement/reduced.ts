import type { Budget } from '../../base/budget.ts';
import { NO_STATE } from '../../engine/breadth-first.ts';
import { storeInitialStates } from '../../engine/graph.ts';
import { IntList } from '../../engine/int-list.ts';
import { StateStore } from '../../engine/state-store.ts';
import { StubbornSets } from '../../engine/stubborn.ts';
import { Successors, type TransitionSystem } from '../../engine/system.ts';
import type { NetworkActions } from '../../models/csp/machine/actions.ts';
import { TICK } from '../../models/csp/machine/behaviour.ts';
import type { Network } from '../../models/csp/machine/network.ts';
import type { SearchResult } from './evidence.ts';
import { findFlaw } from './freedom.ts';

/** States times components that the search for a shortest run may take. */
const SHORTEST_EFFORT = 100_000;

/**
 * Deadlock freedom under stubborn sets, which keep every deadlock and a shortest run to it. Breadth first while that is
 * cheap. Then the states with the fewest enabled actions come first, and the run may be longer than need be.
 */
export function checkDeadlockReduced(network: Network, actions: NetworkActions, budget: Budget): SearchResult {
  const stubborn = new StubbornSets(actions);
  const reduced: TransitionSystem = {
    width: actions.width,
    start: (into) => actions.start(into),
    expand(states, at, into) {
      for (const action of stubborn.choose(states, at, actions.enabledActions(states, at))) {
        if (network.eventOf(actions.rules[action]) === TICK) into.skipped++;
        else actions.fire(states, at, action, into);
      }
    },
  };
  const shortest = (): SearchResult =>
    findFlaw(reduced, budget, (_states, _at, moves, from) =>
      moves.count === from && moves.skipped === 0 ? { kind: 'deadlock' } : undefined,
    );
  const result =
    budget.attempt(shortest, Math.ceil(SHORTEST_EFFORT / network.tables.leaves.length)) ??
    greedy(reduced, actions, budget);
  const { violation } = result;
  return {
    ...result,
    violation: violation && { ...violation, labels: violation.labels.map((action) => actions.rules[action]) },
  };
}

function greedy(reduced: TransitionSystem, actions: NetworkActions, budget: Budget): SearchResult {
  const { width } = reduced;
  const store = new StateStore(width, budget);
  const moves = new Successors(width);
  const [parents, vias, older] = [new IntList(budget), new IntList(budget), new IntList(budget)];
  /** By number of enabled actions, the newest state that waits; `older` leads to the others. */
  const newest = new Int32Array(actions.actionCount + 1).fill(NO_STATE);
  let [fewest, transitions] = [0, 0];
  const enqueue = (state: number, parent: number, via: number): void => {
    const count = actions.enabledActions(store.words, state * width).length;
    parents.push(parent);
    vias.push(via);
    older.push(newest[count]);
    newest[count] = state;
    fewest = Math.min(fewest, count);
  };
  enqueue(storeInitialStates(reduced, store)[0], NO_STATE, NO_STATE);
  while (fewest < newest.length) {
    const state = newest[fewest];
    if (state === NO_STATE) {
      fewest++;
      continue;
    }
    if (fewest === 0) {
      const labels: number[] = [];
      for (let at = state; parents.items[at] !== NO_STATE; at = parents.items[at]) labels.push(vias.items[at]);
      return { violation: { labels: labels.reverse(), flaw: { kind: 'deadlock' } }, states: store.size, transitions };
    }
    newest[fewest] = older.items[state];
    budget.tick();
    moves.count = 0;
    reduced.expand(store.words, state * width, moves);
    transitions += moves.count;
    for (let move = 0; move < moves.count; move++) {
      if (store.add(moves.words, move * width) === parents.length) enqueue(parents.length, state, moves.labels[move]);
    }
  }
  return { violation: undefined, states: store.size, transitions };
}
