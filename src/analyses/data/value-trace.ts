import type { Budget } from '../../base/budget.ts';
import type { GraphWalk } from '../../engine/graph/graph.ts';
import { enlarged } from '../../engine/int-list.ts';
import type { CellWrite, StepWrites, VariableWrite } from '../../models/data/variables.ts';
import type { StateSpace } from '../behaviour/state-space.ts';
import { endingsOf } from '../opacity/space/endings.ts';
import {
  COPIED,
  type ValueHolder,
  withHolders,
  OPAQUE,
  passOn,
  UNWRITTEN,
  type ValueOrigin,
  written,
} from './holders.ts';

/** A value, or something made from it, is in a cell at a move. */
export interface Arrival extends ValueHolder {
  /** A shortest run that ends with that move. */
  readonly route: () => ValueRun;
}

export interface ValueRun {
  readonly states: readonly number[];
  readonly moves: readonly number[];
}

/** Where a value is at first, or is about to be written. */
export interface ValueStart {
  readonly cell: number;
  readonly state: number;
}

/** What all the traces in one state space share. */
export interface Terrain {
  readonly space: StateSpace;
  /** By move. */
  readonly steps: readonly StepWrites[];
  /** It has been to every state, breadth first. */
  readonly walk: GraphWalk;
  /** By state, the length of a shortest run to it. */
  readonly depths: Int32Array;
}

const NONE = -1;
const [STATE, PREVIOUS, MOVE, FIELDS] = [0, 1, 2, 3];

/** The visits of a breadth-first search, in order. They are many and long-lived, so they are numbers and not objects. */
export class Trail {
  #words: Int32Array = new Int32Array(0);
  #length = 0;

  add(state: number, previous = NONE, move = NONE): void {
    const at = this.#length;
    this.#length += FIELDS;
    if (this.#length > this.#words.length) this.#words = enlarged(this.#words, at, this.#length);
    this.#words[at + STATE] = state;
    this.#words[at + PREVIOUS] = previous;
    this.#words[at + MOVE] = move;
  }

  stateAt(visit: number): number {
    return this.#words[FIELDS * visit + STATE];
  }

  /** The run from the start of the case. */
  routeTo(last: number, { walk, space }: Terrain): ValueRun {
    const [words, states, moves] = [this.#words, [] as number[], [] as number[]];
    let at = FIELDS * last;
    for (; words[at + PREVIOUS] !== NONE; at = FIELDS * words[at + PREVIOUS]) {
      states.push(words[at + STATE]);
      moves.push(words[at + MOVE]);
    }
    const start = walk.pathTo(words[at + STATE], space.labels);
    return { states: [...start.states, ...states.reverse()], moves: [...start.labels, ...moves.reverse()] };
  }
}

/** What a move does with the value in one cell. */
const [UNMET, LEAVES_IT, MOVES_IT] = [0, 1, 2];

/** The search for one cell at one fidelity. */
interface Track extends Pick<ValueHolder, 'cell' | 'fidelity'> {
  /** By state. */
  readonly visited: Uint8Array;
  /** By move: what it does, and if it moves the value, where to. */
  readonly effects: Uint8Array;
  readonly onward: Map<number, readonly Passage[]>;
}

/** A track, and the writes that take the value there. */
interface Passage {
  readonly track: Track;
  readonly writes: readonly VariableWrite[];
}

/** The first time that a move occurs on a track. */
interface Meeting extends Pick<ValueHolder, 'cell' | 'fidelity' | 'writes'> {
  readonly visit: number;
  readonly target: number;
  /** Whether the move reads or writes the cell. */
  readonly isMoved: boolean;
}

/** Where one value gets to. Each cell that holds it is followed by itself (Reps, Horwitz and Sagiv 1995). */
export class ValueTrace {
  /** It leaves out the components before this one, which lie nearer to the end. */
  readonly horizon: number;
  readonly #origin: ValueOrigin;
  readonly #terrain: Terrain;
  readonly #trail = new Trail();
  readonly #tracks = new Map<number, Track>();
  /** By move, the earliest first. */
  readonly #meetings = new Map<number, Meeting[]>();

  /** The earliest of the `starts` come first. */
  constructor(origin: ValueOrigin, starts: readonly ValueStart[], horizon: number, terrain: Terrain, budget: Budget) {
    [this.#origin, this.horizon, this.#terrain] = [origin, horizon, terrain];
    const { depths } = terrain;
    let layer: Passage[] = [];
    for (let depth = 0, next = 0, visit = 0; layer.length > 0 || next < starts.length; depth++) {
      if (layer.length === 0) depth = depths[starts[next].state];
      while (next < starts.length && depths[starts[next].state] === depth) {
        const { cell, state } = starts[next++];
        this.#trail.add(state);
        layer.push({ track: this.#trackOf(cell, COPIED), writes: [] });
      }
      const { length } = layer;
      layer = this.#layerAfter(layer, visit, budget);
      visit += length;
    }
    this.#tracks.clear();
  }

  /** What has the value in one of these cells as the move starts its task, or once it is done. */
  arrivals(when: 'before' | 'after', move: number, cells: readonly number[]): readonly Arrival[] {
    const { first, last } = this.#terrain.steps[move];
    let all: readonly Arrival[] = [];
    for (const meeting of this.#meetings.get(move) ?? []) {
      if (!meeting.isMoved && !cells.includes(meeting.cell)) continue;
      const { cell, fidelity, writes, visit, target } = meeting;
      const started = passOn([{ cell, fidelity, writes }], first, this.#origin);
      const held = when === 'before' ? started : passOn(started, last, this.#origin);
      const route = (): ValueRun => {
        const { states, moves } = this.#trail.routeTo(visit, this.#terrain);
        return { states: [...states, target], moves: [...moves, move] };
      };
      for (const own of held) if (cells.includes(own.cell)) all = withHolders(all, [{ ...own, route }]);
    }
    return all;
  }

  #layerAfter(layer: readonly Passage[], firstVisit: number, budget: Budget): Passage[] {
    const { firstEdge, labels, targets } = this.#terrain.space;
    const { componentOf } = endingsOf(this.#terrain.space);
    const { horizon } = this;
    const trail = this.#trail;
    const next: Passage[] = [];
    for (let at = 0, visit = firstVisit; at < layer.length; at++, visit++) {
      if (visit % 256 === 0) budget.tick();
      const own = layer[at];
      const { effects, visited } = own.track;
      const from = trail.stateAt(visit);
      for (let edge = firstEdge[from], end = firstEdge[from + 1]; edge < end; edge++) {
        const move = labels[edge];
        const state = targets[edge];
        if (effects[move] === UNMET) this.#meet(own, visit, move, state);
        if (effects[move] === MOVES_IT) {
          if (componentOf[state] >= horizon) this.#moveOn(own, visit, move, state, next);
        } else if (visited[state] === 0 && componentOf[state] >= horizon) {
          visited[state] = 1;
          trail.add(state, visit, move);
          next.push(own);
        }
      }
    }
    return next;
  }

  #moveOn(own: Passage, visit: number, move: number, state: number, next: Passage[]): void {
    const passages = own.track.onward.get(move)!;
    for (let at = 0; at < passages.length; at++) {
      const { track, writes } = passages[at];
      if (track.visited[state] === 1) continue;
      track.visited[state] = 1;
      this.#trail.add(state, visit, move);
      next.push(track === own.track && writes.length === 0 ? own : { track, writes: own.writes.concat(writes) });
    }
  }

  /** What a move makes of a cell is the same in every state, so it is worked out where it first occurs. */
  #meet({ track, writes }: Passage, visit: number, move: number, target: number): void {
    const { cell, fidelity } = track;
    const { first, last } = this.#terrain.steps[move];
    const touches = ({ to, from }: CellWrite): boolean => to === cell || from.includes(cell);
    const isMoved = cell === UNWRITTEN || first.some(touches) || last.some(touches);
    const meeting = { cell, fidelity, writes, visit, target, isMoved };
    if (!this.#meetings.get(move)?.push(meeting)) this.#meetings.set(move, [meeting]);
    track.effects[move] = isMoved ? MOVES_IT : LEAVES_IT;
    if (!isMoved) return;
    const done = passOn(passOn([{ cell, fidelity, writes: [] }], first, this.#origin), last, this.#origin);
    track.onward.set(
      move,
      written(done).map((own) => ({ track: this.#trackOf(own.cell, own.fidelity), writes: own.writes })),
    );
  }

  #trackOf(cell: number, fidelity: number): Track {
    const key = cell * (OPAQUE + 1) + fidelity;
    if (!this.#tracks.has(key)) {
      const { depths, steps } = this.#terrain;
      const [visited, effects] = [new Uint8Array(depths.length), new Uint8Array(steps.length)];
      this.#tracks.set(key, { cell, fidelity, visited, effects, onward: new Map() });
    }
    return this.#tracks.get(key)!;
  }
}
