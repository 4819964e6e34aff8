import { sameState, StateStore } from '../../../engine/state-store.ts';
import { Successors } from '../../../engine/system.ts';
import { Lazy } from '../values/fault.ts';
import type { Process } from '../values/process.ts';
import type { Behaviour } from './behaviour.ts';
import type { Semantics } from './semantics.ts';

/** What the smallest network and its store take of the heap. */
const MACHINE_BYTES = 12_000;

export function isChase(process: Process): boolean {
  return process.form === 'function' && process.site!.name!.startsWith('chase');
}

/** A behaviour with its states numbered from 0, so that it can stand inside a term. */
export class Embedded {
  readonly process: Process;
  readonly #semantics: Semantics;
  readonly #parts: Lazy<{ behaviour: Behaviour; store: StateStore }>;
  /** Taken while in use, since a process may hold copies of itself. */
  #spare: Successors | undefined;

  constructor(process: Process, semantics: Semantics) {
    this.process = process;
    this.#semantics = semantics;
    this.#parts = new Lazy(() => {
      const inner = process.operands[0] as Process;
      const behaviour = isChase(process) ? semantics.uncompressed.behaviourOf(inner) : semantics.behaviourOf(process);
      semantics.heap.countBytes(MACHINE_BYTES);
      semantics.noteEmbedded(behaviour);
      const store = new StateStore(behaviour.width, semantics.budget);
      store.add(behaviour.initialState(), 0);
      return { behaviour, store };
    });
  }

  forEachEdge(state: number, visit: (event: number, target: number) => void): void {
    const { behaviour, store } = this.#parts.value;
    const { width } = store;
    const moves = this.#takeBuffer(width);
    // A chased state has a silent step only if it lies on a silent loop, and then it goes round for ever.
    if (isChase(this.process)) behaviour.expandSilent(store.words, state * width, moves, 1);
    if (moves.count === 0) behaviour.expand(store.words, state * width, moves);
    for (let move = 0; move < moves.count; move++) {
      visit(behaviour.eventOf(moves.labels[move]), store.add(moves.words, move * width));
    }
    this.#spare = moves;
  }

  /** Under `chase`, takes the first silent step for as long as there is one. Brent's method notices a loop. */
  settle(state: number): number {
    if (!isChase(this.process)) return state;
    const { behaviour, store } = this.#parts.value;
    const { width } = store;
    const moves = this.#takeBuffer(width);
    const current = store.words.slice(state * width, (state + 1) * width);
    let landmark = current.slice();
    const advance = (): boolean => {
      moves.count = 0;
      behaviour.expandSilent(current, 0, moves, 1);
      if (moves.count === 0) return false;
      for (let word = 0; word < width; word++) current[word] = moves.words[word];
      return true;
    };
    for (let steps = 1; advance(); steps++) {
      if (sameState(current, 0, landmark, 0, width)) {
        // However a loop is entered, it must come to rest in the same state: the first of them to have been stored.
        let first = store.add(current, 0);
        while (advance() && !sameState(current, 0, landmark, 0, width)) first = Math.min(first, store.add(current, 0));
        return first;
      }
      if ((steps & (steps - 1)) === 0) landmark = current.slice();
      if ((steps & 1023) === 0) this.#semantics.budget.countStates(steps);
    }
    this.#spare = moves;
    return store.add(current, 0);
  }

  #takeBuffer(width: number): Successors {
    const moves = this.#spare ?? new Successors(width);
    this.#spare = undefined;
    moves.count = 0;
    return moves;
  }
}
