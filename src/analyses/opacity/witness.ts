import { type Budget, LimitReached } from '../../base/budget.ts';
import { grouped } from '../../base/words.ts';
import { BreadthFirstSearch, NO_STATE } from '../../engine/breadth-first.ts';
import { nodeCount } from '../../engine/graph.ts';
import { SILENT } from '../../engine/nfa.ts';
import { NO_LABEL, type TransitionSystem } from '../../engine/system.ts';
import type { Leak } from './leak.ts';
import { type Observed, rulesThatApply } from './observed.ts';
import { type Observer, type Sign, signsOf } from './observer.ts';
import type { Subject, World } from './subject.ts';

/** Who looks at what. */
export interface Scene {
  readonly subject: Subject;
  readonly world: World;
  readonly observer: Observer;
}

/** A real run behind a leak, replayed. */
export interface Witness {
  /** States of the world: one more than there are steps. */
  readonly states: readonly number[];
  readonly steps: readonly (readonly number[])[];
  /** The steps that the observer notices, by position. */
  readonly noticed: readonly { readonly step: number; readonly signs: readonly Sign[] }[];
}

/** A run is told in objects on the JavaScript heap. */
const MAX_STEPS = 500_000;

/**
 * A shortest run with the leak's observation that ends in a state that `endsWell` accepts. `observed` may hold several
 * copies of the world, one after another.
 */
export function findWitness(
  { subject, world, observer }: Scene,
  observed: Observed,
  { start, letters: word }: Leak,
  endsWell: (state: number) => boolean,
  budget: Budget,
): Witness {
  const { firstEdge, endEdge, letters, targets, labels } = observed;
  const pair = new Int32Array(2);
  // A state is one of the world's and the number of letters read. A label is an edge.
  const system: TransitionSystem = {
    width: pair.length,
    start: (into) => start.forEach((state) => into.push(NO_LABEL, Int32Array.of(state, 0), 0)),
    expand(pairs, at, into) {
      for (let edge = firstEdge[pairs[at]]; edge < endEdge[pairs[at]]; edge++) {
        if (letters[edge] !== SILENT && letters[edge] !== word[pairs[at + 1]]) continue;
        pair[0] = targets[edge];
        pair[1] = pairs[at + 1] + Number(letters[edge] !== SILENT);
        into.push(edge, pair, 0);
      }
    },
  };
  const goal = (pairs: Int32Array, at: number): boolean => pairs[at + 1] === word.length && endsWell(pairs[at]);
  const search = new BreadthFirstSearch(system, budget, { goal, keepPaths: true });
  const last = search.run();
  if (last === NO_STATE) throw new Error('A leak has no run behind it');
  const { states: visited, labels: edges } = search.pathTo(last);
  if (edges.length > MAX_STEPS) {
    throw new LimitReached(
      'memory',
      `there is a leak, but its run has more than ${grouped(MAX_STEPS)} steps, too many to replay`,
    );
  }
  const states = visited.map((id) => search.store.words[2 * id] % nodeCount(world));
  const steps = edges.map((edge) => world.stepOf(labels[edge]));
  subject.confirm(world, states, steps);
  const noticed = edges.flatMap((edge, step) =>
    letters[edge] === SILENT
      ? []
      : [{ step, signs: signsOf(observer, rulesThatApply(world, observer, states[step]), steps[step]) }],
  );
  return { states, steps, noticed };
}
