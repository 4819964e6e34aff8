import type { Budget } from '../../base/budget.ts';
import { components } from '../../engine/components.ts';
import { nodeCount, reversed } from '../../engine/graph.ts';
import { worldFor } from './condition.ts';
import { type Observer, visibleMoves } from './observer.ts';
import { occurringIn, type Semantics, type Subject, type World } from './subject.ts';

const FACTS = ['runs', 'does-not-run'] as const;
export type Fact = (typeof FACTS)[number];

/** So many tasks are decided together, each in one bit of a word. */
export const TASKS_AT_ONCE = 32;

/** A world that is exact for what this observer, or one that sees fewer moves, learns about tasks. */
export function taskWorld(subject: Subject, observer: Observer, semantics: Semantics, budget: Budget): World {
  const seesOnlyMoves = observer.rules.length + observer.places.length === 0 && semantics === 'interleaving';
  if (seesOnlyMoves && subject.exploreCases) return subject.exploreCases(visibleMoves(observer), budget);
  const conditions = observer.rules.map(({ when }) => when);
  return worldFor(subject, subject.explore(semantics, budget), conditions, budget);
}

/**
 * One fact about several tasks. A run is an alibi against `runs` if it lacks the task, and against `does-not-run` if it
 * has it. Each number here is a set of the tasks, as bits.
 */
export interface Prospects {
  readonly fact: Fact;
  readonly all: number;
  /** By label: the tasks of that step. */
  readonly tasksOf: Int32Array;
  /** By state: the tasks for which some way to finish the case from there is an alibi. */
  readonly ahead: Int32Array;
  /** The tasks of which the fact is true in every case, and so follows from the model alone. */
  readonly settled: number;
  /** The tasks that count as running in some case because they are in a loop with no way out. */
  readonly endless: number;
}

/** The tasks for which a run is an alibi after one more step, which has these `tasks`. */
export function alibiAfter(fact: Fact, alibi: number, tasks: number): number {
  return fact === 'runs' ? alibi & ~tasks : alibi | tasks;
}

interface Edges {
  readonly firstEdge: Int32Array;
  readonly endEdge: Int32Array;
  readonly targets: Int32Array;
  readonly labels: Int32Array;
}

/** Carries alibis along the edges of a graph until nothing changes. */
export class AlibiFlow {
  readonly #edges: Edges;
  readonly #isPending: Uint8Array;
  readonly #again: Int32Array;

  constructor(edges: Edges) {
    this.#edges = edges;
    this.#isPending = new Uint8Array(edges.firstEdge.length);
    this.#again = new Int32Array(edges.firstEdge.length);
  }

  /** No edge may leave `states`. It takes one pass if they are in the order of the edges, and at most one for each bit. */
  spread(alibis: Int32Array, states: Int32Array, { fact, tasksOf }: Pick<Prospects, 'fact' | 'tasksOf'>): void {
    const { firstEdge, endEdge, targets, labels } = this.#edges;
    const isPending = this.#isPending;
    const again = this.#again;
    for (let at = 0; at < states.length; at++) isPending[states[at]] = 1;
    for (let at = 0, waiting = 0; at < states.length || waiting > 0;) {
      const state = waiting > 0 ? again[--waiting] : states[at++];
      isPending[state] = 0;
      for (let edge = firstEdge[state]; edge < endEdge[state]; edge++) {
        const target = targets[edge];
        const gained = alibiAfter(fact, alibis[state], tasksOf[labels[edge]]) & ~alibis[target];
        if (gained === 0) continue;
        alibis[target] |= gained;
        if (isPending[target] === 0) again[waiting++] = target;
        isPending[target] = 1;
      }
    }
  }
}

/**
 * Looks ahead from each state. A case finishes in a part of the graph that it cannot leave: a state where nothing can
 * happen, or a loop with no way out.
 */
export class LookAhead {
  readonly #world: World;
  readonly #backward: AlibiFlow;
  readonly #labelCount: number;
  /** By element: the labels of the steps in which it occurs. */
  readonly #labelsWith: number[][];
  readonly #componentOf: Int32Array;
  readonly #componentCount: number;
  /** The states, those nearest to the end first. */
  readonly #order: Int32Array;
  /** The states in which cases finish. */
  readonly #last: Int32Array;

  constructor(subject: Subject, world: World, budget: Budget) {
    const { firstEdge, targets, labels } = world;
    budget.countBytes(12 * targets.length + 64 * firstEdge.length);
    const turned = reversed(world);
    const { componentOf, count } = components(world);
    const canLeave = new Uint8Array(count);
    for (let state = 0, edge = 0; edge < targets.length; state++) {
      for (; edge < firstEdge[state + 1]; edge++) {
        if (componentOf[targets[edge]] !== componentOf[state]) canLeave[componentOf[state]] = 1;
      }
    }
    this.#world = world;
    this.#backward = new AlibiFlow({
      ...turned,
      endEdge: turned.firstEdge.subarray(1),
      labels: turned.original.map((edge) => labels[edge]),
    });
    this.#labelCount = labels.reduce((most, label) => Math.max(most, label + 1), 0);
    this.#labelsWith = subject.elements.map(() => []);
    for (let label = 0; label < this.#labelCount; label++) {
      for (const element of occurringIn(subject, world.stepOf(label))) this.#labelsWith[element].push(label);
    }
    this.#componentOf = componentOf;
    this.#componentCount = count;
    // Turning round the edges from states to their components sorts the states by component.
    const oneEach = firstEdge.map((_, state) => state);
    this.#order = reversed({ firstEdge: oneEach, targets: componentOf }).targets;
    this.#last = this.#order.filter((state) => canLeave[componentOf[state]] === 0);
  }

  /** For each fact. There are at most `TASKS_AT_ONCE` tasks, and each may be several elements. */
  prospectsOf(tasks: readonly (readonly number[])[], budget: Budget): Prospects[] {
    const all = (-1 >>> (TASKS_AT_ONCE - tasks.length)) | 0;
    const tasksOf = new Int32Array(this.#labelCount);
    tasks.forEach((elements, bit) => {
      for (const element of elements) for (const label of this.#labelsWith[element]) tasksOf[label] |= 1 << bit;
    });
    return FACTS.map((fact) => {
      budget.tick();
      const ahead = new Int32Array(nodeCount(this.#world));
      const endless = fact === 'runs' ? this.#finishWithout(ahead, all, tasksOf) : 0;
      this.#backward.spread(ahead, this.#order, { fact, tasksOf });
      const settled = this.#world.initial.reduce((sure, state) => sure & ~ahead[state], all);
      return { fact, all, tasksOf, ahead, settled, endless };
    });
  }

  /** Gives each state in which cases finish the tasks that its loop, if it is in one, does not have. Returns those of all loops. */
  #finishWithout(ahead: Int32Array, all: number, tasksOf: Int32Array): number {
    const { firstEdge, labels } = this.#world;
    const componentOf = this.#componentOf;
    const inLoop = new Int32Array(this.#componentCount);
    for (const state of this.#last) {
      for (let edge = firstEdge[state]; edge < firstEdge[state + 1]; edge++) {
        inLoop[componentOf[state]] |= tasksOf[labels[edge]];
      }
    }
    for (const state of this.#last) ahead[state] = all & ~inLoop[componentOf[state]];
    return this.#last.reduce((tasks, state) => tasks | inLoop[componentOf[state]], 0);
  }
}
