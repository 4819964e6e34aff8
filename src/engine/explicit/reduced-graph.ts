import type { Budget } from '../../base/budget.ts';
import { NO_STATE } from './breadth-first.ts';
import { type StateGraph, storeInitialStates } from '../graph/graph.ts';
import { IntList } from '../int-list.ts';
import { StateStore } from './state-store.ts';
import { type ActionSystem, StubbornSets } from './stubborn.ts';
import { Successors } from './system.ts';

/** Called on entering each state, with the path that led there. It may throw to end the search. */
export type PathWatcher = (store: StateStore, path: Int32Array, actions: Int32Array) => void;

/**
 * The state graph under stubborn sets, with no action ignored for ever (Valmari 1991). Every run of the system is, up to
 * swapping actions that do not conflict, the start of a path here. So it keeps all deadlocks, which actions can fire,
 * and whether a deadlock can always still be reached.
 */
export function reducedGraph(system: ActionSystem, budget: Budget, watch?: PathWatcher): StateGraph {
  return new Reduction(system, budget, watch).build();
}

const UNSEEN = 0;
const CLOSED = -1;
const NO_EDGE = -1;

/** Tarjan's search, on the fly: a component that no edge leaves must fire all that is enabled at its root. */
class Reduction {
  readonly #system: ActionSystem;
  readonly #budget: Budget;
  readonly #watch: PathWatcher | undefined;
  readonly #store: StateStore;
  readonly #stubborn: StubbornSets;
  readonly #successors: Successors;
  // By edge. A state's edges form a chain, because the root of a component may gain more.
  readonly #targets: IntList;
  readonly #labels: IntList;
  readonly #olderEdge: IntList;
  // By state. `rank` is UNSEEN, CLOSED, or one more than the state's place in `open`.
  readonly #newestEdge: IntList;
  readonly #rank: IntList;
  readonly #open: IntList;
  // By depth.
  readonly #path: IntList;
  readonly #via: IntList;
  readonly #pendingEdge: IntList;
  readonly #edgesEnd: IntList;
  /** The lowest rank in reach. */
  readonly #lowest: IntList;
  /** 1 if a closed component is in reach. */
  readonly #escapes: IntList;

  constructor(system: ActionSystem, budget: Budget, watch: PathWatcher | undefined) {
    this.#system = system;
    this.#budget = budget;
    this.#watch = watch;
    this.#store = new StateStore(system.width, budget);
    this.#stubborn = new StubbornSets(system);
    this.#successors = new Successors(system.width);
    this.#targets = new IntList(budget);
    this.#labels = new IntList(budget);
    this.#olderEdge = new IntList(budget);
    this.#newestEdge = new IntList(budget);
    this.#rank = new IntList(budget);
    this.#open = new IntList(budget);
    this.#path = new IntList(budget);
    this.#via = new IntList(budget);
    this.#pendingEdge = new IntList(budget);
    this.#edgesEnd = new IntList(budget);
    this.#lowest = new IntList(budget);
    this.#escapes = new IntList(budget);
  }

  build(): StateGraph {
    const initial = storeInitialStates(this.#system, this.#store);
    this.#noteNewStates();
    for (const root of initial) {
      if (this.#rank.items[root] === UNSEEN) this.#enter(root, NO_STATE);
      while (this.#path.length > 0) this.#step();
    }
    return this.#collect(initial);
  }

  #step(): void {
    const top = this.#path.length - 1;
    if (this.#pendingEdge.items[top] === this.#edgesEnd.items[top]) return this.#leave(top);
    const edge = this.#pendingEdge.items[top]++;
    const target = this.#targets.items[edge];
    const rank = this.#rank.items[target];
    if (rank === UNSEEN) this.#enter(target, this.#labels.items[edge]);
    else if (rank === CLOSED) this.#escapes.items[top] = 1;
    else this.#lowest.items[top] = Math.min(this.#lowest.items[top], rank);
  }

  #enter(state: number, via: number): void {
    const { words, width } = this.#store;
    if ((state & 7) === 0) this.#budget.tick();
    this.#open.push(state);
    this.#rank.items[state] = this.#open.length;
    this.#path.push(state);
    this.#via.push(via);
    this.#lowest.push(this.#open.length);
    this.#escapes.push(0);
    this.#pendingEdge.push(this.#targets.length);
    this.#watch?.(this.#store, this.#path.view(), this.#via.view().subarray(1));
    const enabled = this.#system.enabledActions(words, state * width);
    for (const action of this.#stubborn.choose(words, state * width, enabled)) this.#fire(state, action);
    this.#edgesEnd.push(this.#targets.length);
  }

  #leave(top: number): void {
    const state = this.#path.items[top];
    const rank = this.#rank.items[state];
    const lowest = this.#lowest.items[top];
    const escapes = this.#escapes.items[top];
    if (lowest === rank) {
      if (escapes === 0 && this.#fireIgnored(state)) return;
      while (this.#open.length >= rank) this.#rank.items[this.#open.items[--this.#open.length]] = CLOSED;
    }
    this.#path.length = this.#via.length = this.#lowest.length = this.#escapes.length = top;
    this.#pendingEdge.length = this.#edgesEnd.length = top;
    if (top === 0) return;
    this.#lowest.items[top - 1] = Math.min(this.#lowest.items[top - 1], lowest);
    this.#escapes.items[top - 1] |= lowest === rank ? 1 : escapes;
  }

  /** Fires what the component of this root has left out. True if that gives the root new edges to follow. */
  #fireIgnored(root: number): boolean {
    if (this.#newestEdge.items[root] === NO_EDGE) return false;
    const store = this.#store;
    const rank = this.#rank.items[root];
    const fired = new Set<number>();
    for (const state of this.#open.view().subarray(rank - 1)) {
      for (const action of this.#actionsAt(state)) fired.add(action);
    }
    const enabled = this.#system.enabledActions(store.words, root * store.width);
    for (const ignored of enabled) {
      if (fired.has(ignored)) continue;
      const [top, edge] = [this.#path.length - 1, this.#targets.length];
      const target = this.#fire(root, ignored);
      // An edge within the component leads to nothing new, so it needs no stubborn set around it.
      if (this.#rank.items[target] >= rank) continue;
      const firedHere = new Set(this.#actionsAt(root));
      for (const action of this.#stubborn.choose(store.words, root * store.width, enabled, [ignored])) {
        if (!firedHere.has(action)) this.#fire(root, action);
      }
      this.#pendingEdge.items[top] = edge;
      this.#edgesEnd.items[top] = this.#targets.length;
      return true;
    }
    return false;
  }

  /** Adds an edge, and gives its target. */
  #fire(state: number, action: number): number {
    const store = this.#store;
    const successors = this.#successors;
    successors.count = 0;
    this.#system.fire(store.words, state * store.width, action, successors);
    const target = store.add(successors.words, 0);
    this.#olderEdge.push(this.#newestEdge.items[state]);
    this.#newestEdge.items[state] = this.#targets.length;
    this.#targets.push(target);
    this.#labels.push(action);
    this.#noteNewStates();
    return target;
  }

  #noteNewStates(): void {
    while (this.#rank.length < this.#store.size) {
      this.#rank.push(UNSEEN);
      this.#newestEdge.push(NO_EDGE);
    }
  }

  #actionsAt(state: number): number[] {
    const actions: number[] = [];
    for (let edge = this.#newestEdge.items[state]; edge !== NO_EDGE; edge = this.#olderEdge.items[edge])
      actions.push(this.#labels.items[edge]);
    return actions;
  }

  #collect(initial: number[]): StateGraph {
    const store = this.#store;
    this.#budget.countBytes(4 * store.size + 8 * this.#targets.length);
    const firstEdge = new Int32Array(store.size + 1);
    const targets = new Int32Array(this.#targets.length);
    const labels = new Int32Array(this.#targets.length);
    const older = this.#olderEdge.items;
    let next = 0;
    for (let state = 0; state < store.size; state++) {
      const newest = this.#newestEdge.items[state];
      for (let edge = newest; edge !== NO_EDGE; edge = older[edge]) next++;
      for (let edge = newest, to = next - 1; edge !== NO_EDGE; edge = older[edge], to--) {
        targets[to] = this.#targets.items[edge];
        labels[to] = this.#labels.items[edge];
      }
      firstEdge[state + 1] = next;
    }
    return { store, initial, firstEdge, targets, labels };
  }
}
