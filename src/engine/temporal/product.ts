import type { Budget } from '../../base/budget.ts';
import type { Graph } from '../graph.ts';
import { StateStore } from '../state-store.ts';
import { EdgeList, type LabelledGraph } from './kripke.ts';
import { Tableau } from './tableau.ts';

/** In place of a letter: the automaton lets this edge pass. */
export const HIDDEN = -1;
/** In place of a letter: runs do not take this edge. */
export const BARRED = -2;

/** A graph in step with an automaton. A label is the graph's edge. The first nodes are the sources, in order. */
export interface Product extends LabelledGraph {
  /** For node `n`: the graph's node at `2 * n`, and the automaton's state after it. */
  readonly pairs: Int32Array;
}

/** The paths that start with a position at one of the sources, which must differ. */
export function buildProduct(
  { firstEdge, targets }: Graph,
  letterOf: (edge: number) => number,
  automaton: Pick<Tableau<unknown>, 'moves'>,
  sources: Iterable<number>,
  budget: Budget,
): Product {
  const store = new StateStore(2, budget);
  const pair = new Int32Array(2);
  const numberOf = (node: number, state: number): number => {
    pair[0] = node;
    pair[1] = state;
    return store.add(pair, 0);
  };
  for (const source of sources) numberOf(source, Tableau.START);
  const edges = new EdgeList(budget);
  for (let at = 0; at < store.size; at++) {
    edges.nextNode();
    const node = store.words[2 * at];
    const state = store.words[2 * at + 1];
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      const letter = letterOf(edge);
      if (letter >= 0)
        for (const next of automaton.moves(state, letter)) edges.add(numberOf(targets[edge], next), edge);
      else if (letter === HIDDEN && state !== Tableau.START) edges.add(numberOf(targets[edge], state), edge);
    }
  }
  return { ...edges.finish(), pairs: store.words };
}
