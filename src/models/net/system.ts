import { Ranking } from '../../engine/ranking.ts';
import type { ActionSystem } from '../../engine/explicit/stubborn.ts';
import { NO_LABEL, type Successors } from '../../engine/explicit/system.ts';
import { type NetExpander, firingOrder, tabulatedExpander } from './expander.ts';
import { Layout } from './layout.ts';
import type { Marking, Net } from './net.ts';
import { passesTest, type Structure, structureOf } from './structure.ts';

/** Tables and generated code pay only once a search has come this far. */
const [EXPANSIONS_BEFORE_GENERATING, EXPANSIONS_PER_TRANSITION] = [1000, 10];
/** Above this, it is quicker to go through the marked places than through those that a transition resets. */
const MANY_RESETS = 64;

const GROUPS = ['takers', 'fillers', 'emptiers', 'inhibited', 'resetters'] as const;
const [TAKERS, FILLERS, EMPTIERS, INHIBITED, RESETTERS] = GROUPS.keys();

export interface NetBlueprint {
  readonly kind: 'net';
  readonly net: Net;
  readonly fields: Layout['fields'];
}

/** For a thread that only expands states. */
export function rebuildNetSystem({ net, fields }: NetBlueprint): NetSystem {
  const system = new NetSystem(net, new Layout(...fields), []);
  system.generate();
  return system;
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
  readonly #byFlow: Ranking;
  readonly #withoutInputs: number[] = [];
  /** By place: the transitions to look at when it is marked. Each watches its least shared input. */
  readonly #watchers: number[][];
  readonly #cleared = new Map<number, ReadonlySet<number>>();
  #byFiring: Ranking | undefined;
  #generated: NetExpander | undefined;
  #expansionsLeft: number;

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
    this.#byFlow = new Ranking(structure.flowOrder);
    this.#expansionsLeft = Math.max(EXPANSIONS_BEFORE_GENERATING, EXPANSIONS_PER_TRANSITION * this.actionCount);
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
    const enabled = this.#firingRanking().sorted(this.#enabled(states, at));
    for (let index = 0; index < enabled.length; index++) this.fire(states, at, enabled[index], into);
    if (--this.#expansionsLeft === 0) this.generate();
  }

  /** From now on, `expand` runs on tables and code made for this net, unless it is too large. */
  generate(): void {
    const { order } = this.#firingRanking();
    this.#generated = tabulatedExpander(this.net, this.layout, order, (transition) => this.#affectedBy(transition));
  }

  isEnabled(states: Int32Array, at: number, transition: number): boolean {
    const { first, arcs } = this.#structure.tests;
    for (let arc = first[transition]; arc < first[transition + 1]; arc += 2) {
      if (!passesTest(this.layout.tokens(states, at, arcs[arc]), arcs[arc + 1])) return false;
    }
    return true;
  }

  enabledActions(states: Int32Array, at: number): number[] {
    return this.#byFlow.sorted(this.#enabled(states, at));
  }

  fire(states: Int32Array, at: number, transition: number, into: Successors): void {
    const { layout } = this;
    const { first, arcs } = this.#structure.effects;
    const offset = into.push(transition, states, at);
    const { resets } = this.net.transitions[transition];
    let arc = first[transition];
    if (resets.length > MANY_RESETS) {
      let cleared = this.#cleared.get(transition);
      if (!cleared) this.#cleared.set(transition, (cleared = new Set(resets)));
      for (const place of layout.markedPlaces(states, at))
        if (cleared.has(place)) layout.add(into.words, offset, place, -layout.tokens(states, at, place));
      arc += 2 * resets.length;
    }
    for (; arc < first[transition + 1]; arc += 2) {
      layout.add(into.words, offset, arcs[arc], arcs[arc + 1] || -layout.tokens(states, at, arcs[arc]));
    }
  }

  conflicts(transition: number): readonly number[] {
    return (this.#conflicts[transition] ??= this.#findConflicts(transition));
  }

  blockers(states: Int32Array, at: number, transition: number, into: number[]): number {
    const { first, arcs } = this.#structure.tests;
    let count = 0;
    for (let arc = first[transition]; arc < first[transition + 1]; arc += 2) {
      if (passesTest(this.layout.tokens(states, at, arcs[arc]), arcs[arc + 1])) continue;
      into[count++] = this.#group(arcs[arc + 1] > 0 ? FILLERS : EMPTIERS, arcs[arc]);
    }
    return count;
  }

  #enabled(states: Int32Array, at: number): number[] {
    const enabled: number[] = [];
    const marked = this.layout.markedPlaces(states, at);
    for (let index = -1; index < marked.length; index++) {
      const watchers = index < 0 ? this.#withoutInputs : this.#watchers[marked[index]];
      for (let own = 0; own < watchers.length; own++)
        if (this.isEnabled(states, at, watchers[own])) enabled.push(watchers[own]);
    }
    return enabled;
  }

  #firingRanking(): Ranking {
    return (this.#byFiring ??= new Ranking(firingOrder(this.net, this.layout)));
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

  #affectedBy(transition: number): (readonly number[])[] {
    const { takers, inhibited } = this.#structure;
    return [
      ...this.conflicts(transition).map((group) => this.groups[group]),
      ...this.#structure.changes[transition].map(({ place, weight }) => (weight > 0 ? takers : inhibited)[place]),
    ];
  }
}
