import type { Budget } from '../../base/budget.ts';
import { GraphWalk, nodeCount } from '../../engine/graph.ts';
import { EdgeList, ENDED, type LabelledGraph, START } from '../../engine/temporal/kripke.ts';
import type { Behaviour } from './behaviour.ts';

/** The node after every completed case. */
export const COMPLETED = 1;

/** The orders in which elements can occur: the paths from node 0. A label is an element, `start` or `end`. */
export class Traces {
  readonly graph: LabelledGraph;
  /** The label of the first position of every case. */
  readonly start: number;
  /** The label of the position after a completed case. */
  readonly end: number;
  readonly #after = new Map<number, Uint8Array>();
  readonly #walk: GraphWalk;

  constructor(behaviour: Behaviour, shows: (element: number) => boolean, budget: Budget) {
    this.start = behaviour.elements.length;
    this.end = this.start + 1;
    this.graph = budget.borrow(() => this.#withoutHiddenSteps(behaviour, shows, budget));
    budget.countBytes(8 * this.graph.labels.length + 20 * nodeCount(this.graph));
    this.#walk = new GraphWalk(this.graph);
  }

  get completes(): boolean {
    return this.graph.labels.includes(this.end);
  }

  /** Whether some run has the second label after the first. */
  canFollow(first: number, second: number): boolean {
    let after = this.#after.get(first);
    if (!after) {
      const { targets, labels } = this.graph;
      const seen = new Uint8Array(this.end + 1);
      this.#walk.from(
        targets.filter((_, edge) => labels[edge] === first),
        (edge) => {
          seen[labels[edge]] = 1;
          return 'follow';
        },
      );
      this.#after.set(first, (after = seen));
    }
    return after[second] === 1;
  }

  #withoutHiddenSteps(behaviour: Behaviour, shows: (element: number) => boolean, budget: Budget): LabelledGraph {
    const { kripke, isComplete } = behaviour.explore({ shows }, budget);
    const { targets, labels, isHidden, root } = kripke;
    const closure = new GraphWalk(kripke);
    const numbers = new Int32Array(nodeCount(kripke));
    const found = [root, -1];
    const edges = new EdgeList(budget);
    for (const node of found) {
      edges.nextNode();
      closure.from(node < 0 ? [] : [node], (edge, source) => {
        if (isHidden(edge)) return 'follow';
        const label = labels[edge];
        if (label === ENDED && isComplete(source)) edges.add(COMPLETED, this.end);
        else if (label >= 0 || label === START) {
          numbers[targets[edge]] ||= found.push(targets[edge]) - 1;
          edges.add(numbers[targets[edge]], label === START ? this.start : behaviour.elementOf(label));
        }
        return 'pass';
      });
    }
    return edges.finish();
  }
}
