import type { Budget } from '../../base/budget.ts';
import { components } from '../../engine/components.ts';
import { GraphWalk, nodeCount, reversed } from '../../engine/graph.ts';
import { Subsets } from '../../engine/subsets.ts';
import { worldFor } from './condition.ts';
import { findLeak, type Leak } from './leak.ts';
import { KINDS } from './notions.ts';
import type { Observed } from './observed.ts';
import { type Observer, visibleMoves } from './observer.ts';
import { occurringIn, type Semantics, type Subject, type World } from './subject.ts';

export type Fact = 'runs' | 'does-not-run';
const FACTS: readonly Fact[] = ['runs', 'does-not-run'];

const [MAY_RUN, MUST_RUN, CANNOT_RUN] = [0, 1, 2];
export const HAS_RUN = 3;

/** A world that is exact for what this observer, or one that sees fewer moves, learns about tasks. */
export function taskWorld(subject: Subject, observer: Observer, semantics: Semantics, budget: Budget): World {
  const seesOnlyMoves = observer.rules.length + observer.places.length === 0 && semantics === 'interleaving';
  if (seesOnlyMoves && subject.exploreCases) return subject.exploreCases(visibleMoves(observer), budget);
  return worldFor(
    subject,
    subject.explore(semantics, budget),
    observer.rules.map(({ when }) => when),
    budget,
  );
}

/** How one task stands in each state of a world. */
export interface Prospects {
  /** 1 for each label of a step that includes the task. */
  readonly isIn: Uint8Array;
  /** For each state, if the task has not run yet: `MAY_RUN`, `MUST_RUN` or `CANNOT_RUN`. */
  readonly ahead: Uint8Array;
  /** The fact that is true in every initial state, and so follows from the model alone. */
  readonly settled?: Fact;
}

/**
 * Looks ahead from each state. A case finishes in a part of the graph that it cannot leave: a state where nothing can
 * happen, or a loop with no way out.
 */
export class LookAhead {
  readonly #subject: Subject;
  readonly #world: World;
  readonly #backward: GraphWalk;
  readonly #original: Int32Array;
  readonly #componentOf: Int32Array;
  readonly #isLast: Uint8Array;
  readonly #labelCount: number;

  constructor(subject: Subject, world: World, budget: Budget) {
    const { firstEdge, targets, labels } = world;
    budget.countBytes(8 * targets.length + 52 * firstEdge.length);
    const turned = reversed(world);
    const { componentOf, count } = components(world);
    this.#subject = subject;
    this.#world = world;
    this.#backward = new GraphWalk(turned);
    this.#original = turned.original;
    this.#componentOf = componentOf;
    this.#isLast = new Uint8Array(count).fill(1);
    this.#labelCount = labels.reduce((most, label) => Math.max(most, label + 1), 0);
    for (let state = 0, edge = 0; edge < targets.length; state++) {
      for (; edge < firstEdge[state + 1]; edge++) {
        if (componentOf[targets[edge]] !== componentOf[state]) this.#isLast[componentOf[state]] = 0;
      }
    }
  }

  /** A task may be several elements. */
  prospectsOf(task: readonly number[], budget: Budget): Prospects {
    const { firstEdge, labels, initial, stepOf } = this.#world;
    const states = nodeCount(this.#world);
    budget.tick();
    budget.countBytes(states + this.#labelCount);
    const isIn = new Uint8Array(this.#labelCount).map((_, label) =>
      Number(occurringIn(this.#subject, stepOf(label)).some((element) => task.includes(element))),
    );
    const endsWithout = this.#isLast.slice();
    const enabling = new Uint8Array(states);
    for (let state = 0, edge = 0; edge < labels.length; state++) {
      for (; edge < firstEdge[state + 1]; edge++) enabling[state] |= isIn[labels[edge]];
      if (enabling[state]) endsWithout[this.#componentOf[state]] = 0;
    }
    const ahead = new Uint8Array(states).fill(CANNOT_RUN);
    const walk = this.#backward.from(where(states, (state) => enabling[state]));
    for (let at = 0; at < walk.count; at++) ahead[walk.order[at]] = MUST_RUN;
    walk.from(
      where(states, (state) => endsWithout[this.#componentOf[state]]),
      (edge) => (isIn[labels[this.#original[edge]]] ? 'pass' : 'follow'),
    );
    for (let at = 0; at < walk.count; at++) if (ahead[walk.order[at]] === MUST_RUN) ahead[walk.order[at]] = MAY_RUN;
    const settled = FACTS.find((fact) => initial.every((state) => isTrue(fact, ahead[state])));
    return { isIn, ahead, settled };
  }
}

function* where(states: number, test: (state: number) => number): Generator<number> {
  for (let state = 0; state < states; state++) if (test(state)) yield state;
}

function isTrue(fact: Fact, standing: number): boolean {
  return fact === 'runs' ? standing === MUST_RUN || standing === HAS_RUN : standing === CANNOT_RUN;
}

/** What one observer learns about one task. */
export interface Deductions {
  /** Two copies of the world: before the task has run, and after. */
  readonly observed: Observed;
  /** How the task stands in each of their states. */
  readonly standings: Uint8Array;
  readonly leaks: readonly { readonly fact: Fact; readonly leak: Leak }[];
}

export function deduce(plain: Observed, { isIn, ahead }: Prospects, budget: Budget): Deductions {
  const observed = doubled(plain, isIn, budget);
  const standings = new Uint8Array(observed.states).fill(HAS_RUN);
  standings.set(ahead);
  const estimates = new Subsets(observed, budget);
  const leaks = FACTS.flatMap((fact) => {
    const states = standings.map((standing) => Number(isTrue(fact, standing)));
    const leak = findLeak(observed, { states, noAlibi: states }, KINDS['current-state'], budget, estimates);
    return leak ? [{ fact, leak }] : [];
  });
  return { observed, standings, leaks };
}

function doubled(plain: Observed, isIn: Uint8Array, budget: Budget): Observed {
  const { states } = plain;
  const edges = plain.targets.length;
  budget.countBytes(24 * edges + 14 * states);
  const twice = (numbers: Int32Array): Int32Array => {
    const both = new Int32Array(2 * edges);
    both.set(numbers);
    both.set(numbers, edges);
    return both;
  };
  const firstEdge = new Int32Array(2 * states + 1);
  firstEdge.set(plain.firstEdge);
  for (let state = 1; state <= states; state++) firstEdge[states + state] = edges + firstEdge[state];
  const [letters, labels, targets] = [plain.letters, plain.labels, plain.targets].map(twice);
  for (let edge = 0; edge < 2 * edges; edge++) if (edge >= edges || isIn[labels[edge]]) targets[edge] += states;
  return { ...plain, states: 2 * states, firstEdge, endEdge: firstEdge.subarray(1), letters, labels, targets };
}
