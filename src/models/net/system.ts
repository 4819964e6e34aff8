import type { ActionSystem } from '../../engine/stubborn.ts';
import { NO_LABEL, type Successors } from '../../engine/system.ts';
import { type Expander, firingOrder, generateExpander } from './generate.ts';
import { Layout } from './layout.ts';
import type { Marking, Net } from './net.ts';
import { type Structure, structureOf } from './structure.ts';

/** Generating code pays only once a search has come this far. */
const EXPANSIONS_BEFORE_GENERATING = 400;

const GROUPS = ['takers', 'fillers', 'emptiers', 'inhibited', 'resetters'] as const;
const [TAKERS, FILLERS, EMPTIERS, INHIBITED, RESETTERS] = GROUPS.keys();

export interface NetBlueprint {
  readonly kind: 'net';
  readonly net: Net;
  readonly fields: Layout['fields'];
}

/** For a thread that only expands states. */
export function rebuildNetSystem({ net, fields }: NetBlueprint): NetSystem {
  return new NetSystem(net, new Layout(...fields), []);
}

/** A net as a transition system. Labels are transitions, by index. Any method that fires may throw `Overflow`. */
export class NetSystem implements ActionSystem {
  readonly net: Net;
  readonly layout: Layout;
  readonly width: number;
  readonly actionCount: number;
  readonly groups: readonly (readonly number[])[];
  readonly #markings: readonly Marking[];
  readonly #structure: Structure;
  readonly #keepsPeaks: boolean;
  readonly #conflicts: (number[] | undefined)[];
  readonly #flowRank: Int32Array;
  readonly #withoutInputs: number[] = [];
  /** By place: the transitions to look at when it is marked. Each watches its least shared input. */
  readonly #watchers: number[][];
  #order: readonly number[] | undefined;
  #generated: Expander | undefined;
  #expansions = 0;

  /** With `keepsPeaks`, stubborn sets also keep the highest count that each counter reaches, and so safeness. */
  constructor(net: Net, layout: Layout, markings: readonly Marking[], keepsPeaks = false) {
    const structure = structureOf(net);
    this.net = net;
    this.layout = layout;
    this.width = layout.width;
    this.actionCount = net.transitions.length;
    this.groups = ([] as number[][]).concat(...GROUPS.map((group) => structure[group]));
    this.#markings = markings;
    this.#structure = structure;
    this.#keepsPeaks = keepsPeaks;
    this.#conflicts = net.transitions.map(() => undefined);
    this.#flowRank = new Int32Array(this.actionCount);
    structure.flowOrder.forEach((transition, rank) => (this.#flowRank[transition] = rank));
    this.#watchers = net.places.map(() => []);
    net.transitions.forEach(({ inputs }, transition) => {
      let watched = inputs[0]?.place;
      for (const { place } of inputs)
        if (structure.takers[place].length < structure.takers[watched].length) watched = place;
      (inputs.length > 0 ? this.#watchers[watched] : this.#withoutInputs).push(transition);
    });
  }

  blueprint(): NetBlueprint {
    return { kind: 'net', net: this.net, fields: this.layout.fields };
  }

  start(into: Successors): void {
    for (const marking of this.#markings) into.push(NO_LABEL, this.layout.pack(marking), 0);
  }

  expand(states: Int32Array, at: number, into: Successors, via = NO_LABEL): void {
    if (this.#generated) return this.#generated(states, at, into, via);
    const order = (this.#order ??= firingOrder(this.net, this.layout));
    for (const transition of order) if (this.isEnabled(states, at, transition)) this.fire(states, at, transition, into);
    if (++this.#expansions === EXPANSIONS_BEFORE_GENERATING) {
      this.#generated = generateExpander(this.net, this.layout, order, (transition) => this.#affectedBy(transition));
    }
  }

  isEnabled(states: Int32Array, at: number, transition: number): boolean {
    const { inputs, inhibitors } = this.net.transitions[transition];
    for (const { place, weight } of inputs) if (this.layout.tokens(states, at, place) < weight) return false;
    for (const { place, weight } of inhibitors) if (this.layout.tokens(states, at, place) >= weight) return false;
    return true;
  }

  enabledActions(states: Int32Array, at: number): number[] {
    const enabled = this.#withoutInputs.filter((transition) => this.isEnabled(states, at, transition));
    for (const place of this.layout.markedPlaces(states, at)) {
      for (const transition of this.#watchers[place])
        if (this.isEnabled(states, at, transition)) enabled.push(transition);
    }
    return enabled.length > 1 ? enabled.sort((a, b) => this.#flowRank[a] - this.#flowRank[b]) : enabled;
  }

  fire(states: Int32Array, at: number, transition: number, into: Successors): void {
    const { layout } = this;
    const offset = into.push(transition, states, at);
    for (const place of this.net.transitions[transition].resets) {
      layout.add(into.words, offset, place, -layout.tokens(states, at, place));
    }
    for (const { place, weight } of this.#structure.changes[transition]) layout.add(into.words, offset, place, weight);
  }

  conflicts(transition: number): readonly number[] {
    return (this.#conflicts[transition] ??= this.#findConflicts(transition));
  }

  blockers(states: Int32Array, at: number, transition: number, into: number[]): number {
    const { inputs, inhibitors } = this.net.transitions[transition];
    let count = 0;
    for (const { place, weight } of inputs) {
      if (this.layout.tokens(states, at, place) < weight) into[count++] = this.#group(FILLERS, place);
    }
    for (const { place, weight } of inhibitors) {
      if (this.layout.tokens(states, at, place) >= weight) into[count++] = this.#group(EMPTIERS, place);
    }
    return count;
  }

  #group(kind: number, place: number): number {
    return kind * this.net.places.length + place;
  }

  #findConflicts(transition: number): number[] {
    const { inputs, inhibitors, resets } = this.net.transitions[transition];
    const conflicts: number[] = [];
    const add = (kind: number, place: number): void => {
      const group = this.#group(kind, place);
      const members = this.groups[group];
      if (members.length > 1 || (members.length === 1 && members[0] !== transition)) conflicts.push(group);
    };
    for (const { place } of inputs) add(EMPTIERS, place);
    for (const { place } of inhibitors) for (const kind of [FILLERS, RESETTERS]) add(kind, place);
    for (const place of resets) for (const kind of [TAKERS, FILLERS, INHIBITED, RESETTERS]) add(kind, place);
    for (const { place, weight } of this.#structure.changes[transition]) {
      add(weight < 0 ? TAKERS : INHIBITED, place);
      if (weight > 0) add(RESETTERS, place);
      else if (this.#keepsPeaks && this.layout.isCounter(place)) add(FILLERS, place);
    }
    return conflicts;
  }

  /** The transitions that conflict with this one, or that it may enable. */
  #affectedBy(transition: number): number[] {
    const { takers, inhibited } = this.#structure;
    return [
      ...this.conflicts(transition).flatMap((group) => this.groups[group]),
      ...this.#structure.changes[transition].flatMap(({ place, weight }) => (weight > 0 ? takers : inhibited)[place]),
    ];
  }
}
