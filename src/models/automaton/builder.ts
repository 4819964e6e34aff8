import { Budget } from '../../base/budget.ts';
import { counted, listed, quoted } from '../../base/words.ts';
import { IntList } from '../../engine/int-list.ts';
import type { AutomatonEvent, AutomatonModel } from './automaton.ts';

export type EventDraft = { -readonly [Key in keyof AutomatonEvent]: AutomatonEvent[Key] };

const NAMES_IN_A_NOTE = 5;

/** Collects what a reader finds, in any order. The size of the file bounds its memory. */
export class AutomatonBuilder {
  readonly events: EventDraft[] = [];
  readonly initial = new Set<number>();
  readonly notes: string[] = [];
  readonly stateOffsets = unlimitedList();
  readonly marked = unlimitedList();
  readonly #sources = unlimitedList();
  readonly #labels = unlimitedList();
  readonly #targets = unlimitedList();

  addState(offset: number): number {
    this.marked.push(0);
    this.stateOffsets.push(offset);
    return this.marked.length - 1;
  }

  addEvent(name: string, offset: number): number {
    const flags = { observable: true, controllable: false };
    return this.events.push({ id: name, name, role: 'task', offset, aliases: [], ...flags }) - 1;
  }

  addEdge(source: number, event: number, target: number): void {
    this.#sources.push(source);
    this.#labels.push(event);
    this.#targets.push(target);
  }

  noteUndeclared(what: 'state' | 'event', names: readonly string[], reading: string): void {
    if (names.length === 0) return;
    const shown = names.slice(0, NAMES_IN_A_NOTE).map(quoted);
    if (names.length > shown.length) shown.push('more');
    this.notes.push(
      `The file uses ${counted(names.length, what)} that it does not declare (${listed(shown)}): ${reading}.`,
    );
  }

  build(states: readonly string[], unmarkedIsSecret = false): AutomatonModel {
    const sources = this.#sources.view();
    const firstEdge = new Int32Array(states.length + 1);
    let isSorted = true;
    for (let edge = 0; edge < sources.length; edge++) {
      firstEdge[sources[edge] + 1]++;
      if (edge > 0 && sources[edge] < sources[edge - 1]) isSorted = false;
    }
    for (let state = 0; state < states.length; state++) firstEdge[state + 1] += firstEdge[state];
    const bySource = (list: IntList): Int32Array => (isSorted ? list.view() : sorted(list.items, sources, firstEdge));
    return {
      kind: 'automaton',
      notes: this.notes,
      elements: this.events,
      participants: [],
      states,
      stateOffsets: this.stateOffsets.view(),
      initial: [...this.initial],
      marked: new Uint8Array(this.marked.view()),
      unmarkedIsSecret,
      firstEdge,
      labels: bySource(this.#labels),
      targets: bySource(this.#targets),
    };
  }
}

export function unlimitedList(): IntList {
  return new IntList(new Budget({ maxMemory: Infinity }));
}

function sorted(values: Int32Array, sources: Int32Array, firstEdge: Int32Array): Int32Array {
  const next = firstEdge.slice();
  const result = new Int32Array(sources.length);
  for (let edge = 0; edge < sources.length; edge++) result[next[sources[edge]]++] = values[edge];
  return result;
}
