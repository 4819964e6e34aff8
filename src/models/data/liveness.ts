import { UNSET } from './classes.ts';
import type { Operation } from './compile.ts';
import type { StepGraph } from './step-graph.ts';
import type { ClassSet, Slot } from './slots.ts';

/** The steps that touch one slot. */
export interface SlotUses {
  /** They need the value that it has before them. */
  readonly readers: number[];
  /** They always write it. */
  readonly killers: Set<number>;
  readonly touchers: number[];
}

export function usesOf(program: readonly (readonly Operation[])[]): Map<Slot, SlotUses> {
  const uses = new Map<Slot, SlotUses>();
  program.forEach((operations, step) => {
    const touch = (slot: Slot): SlotUses => {
      const own = uses.get(slot) ?? uses.set(slot, { readers: [], killers: new Set(), touchers: [] }).get(slot)!;
      if (own.touchers.at(-1) !== step) own.touchers.push(step);
      return own;
    };
    for (const { reads, writes, kills } of operations) {
      for (const { readers, killers } of [...reads].map(touch)) if (!killers.has(step)) readers.push(step);
      for (const slot of writes) touch(slot);
      for (const slot of kills) touch(slot).killers.add(step);
    }
  });
  return uses;
}

/** Where a slot's value is still needed, and where it can be forgotten. */
export class Lifetime {
  /** A token here can lead to a step that reads the value. */
  readonly places = new Set<number>();
  readonly #flow: StepGraph;
  readonly #uses: SlotUses;
  readonly #tracks = new Set<number>();
  readonly #isEternal: boolean;
  readonly #lingersAfter: ReadonlySet<number>;

  constructor(flow: StepGraph, uses: SlotUses, isEternal: boolean, lingersAfter: ReadonlySet<number>) {
    [this.#flow, this.#uses, this.#lingersAfter] = [flow, uses, lingersAfter];
    const { transitions } = flow.net;
    const steps = new Set(isEternal ? transitions.keys() : uses.readers);
    for (const step of steps) {
      for (const { place } of transitions[step].inputs) {
        if (this.places.has(place)) continue;
        this.places.add(place);
        this.#tracks.add(flow.trackOf(place));
        for (const giver of flow.givers[place]) if (!uses.killers.has(giver)) steps.add(giver);
      }
    }
    this.#isEternal = isEternal || flow.sources.some((step) => steps.has(step));
  }

  get isNeededAtStart(): boolean {
    return this.#isEternal || [...this.places].some((place) => this.#flow.net.places[place].tokens > 0);
  }

  isNeededAfter(step: number): boolean {
    return (
      this.#isEternal ||
      this.#lingersAfter.has(step) ||
      this.#flow.net.transitions[step].outputs.some(({ place }) => this.places.has(place)) ||
      this.#flow.firesBeside(step, this.#tracks)
    );
  }

  /** The first steps after which nothing can need the value any more. A sub-process may end, or be broken off, without taking its tokens. */
  ends(): number[] {
    if (this.#isEternal) return [];
    const flow = this.#flow;
    const steps = new Set([...this.#uses.touchers, ...[...this.places].flatMap((place) => flow.followersOf(place))]);
    const ends: number[] = [];
    for (const step of steps) {
      if (!this.isNeededAfter(step)) ends.push(step);
      else
        for (const { place } of flow.net.transitions[step].outputs)
          for (const next of flow.followersOf(place)) steps.add(next);
    }
    return ends;
  }

  /**
   * By place, the classes with which a token there is bound for a gateway that takes no flow. `refuses` gives those with
   * which a step cannot occur, and `everything` all that are to be looked at.
   */
  doomed(everything: ClassSet, refuses: (step: number) => ClassSet): Map<number, ClassSet> {
    const [flow, { killers }] = [this.#flow, this.#uses];
    const { transitions } = flow.net;
    const doomed = new Map<number, ClassSet>();
    const writerTracks = [...killers].flatMap((step) =>
      transitions[step].inputs.map(({ place }) => flow.trackOf(place)),
    );
    const through = (step: number): ClassSet =>
      killers.has(step)
        ? 0n
        : transitions[step].outputs.reduce((set, { place }) => set | (doomed.get(place) ?? 0n), refuses(step));
    const open = new Set(this.#uses.readers.flatMap((step) => transitions[step].inputs.map(({ place }) => place)));
    for (const place of open) {
      open.delete(place);
      if (writerTracks.some((track) => flow.beside(place).has(track))) continue;
      const classes = flow.takers[place].reduce((set, step) => set && set & through(step), everything | UNSET);
      if (classes === (doomed.get(place) ?? 0n)) continue;
      doomed.set(place, classes);
      for (const giver of flow.givers[place])
        if (!killers.has(giver)) for (const input of transitions[giver].inputs) open.add(input.place);
    }
    return doomed;
  }
}
