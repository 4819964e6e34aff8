import type { Net } from './net.ts';
import { type Structure, structureOf } from './structure.ts';

/** The steps of a run that the final tokens on these places depend on. They form a run that leaves the same tokens there. */
export function causalPast(net: Net, run: readonly number[], places: Iterable<number>): number[] {
  return new Slicer(net).reset(places).slice(run);
}

/** Walks runs backwards, keeping each step that changes a place that matters. What a kept step tests then matters too. */
export class Slicer {
  readonly #structure: Structure;
  readonly #mattersIn: Int32Array;
  #round = 0;

  constructor(net: Net) {
    this.#structure = structureOf(net);
    this.#mattersIn = new Int32Array(net.places.length);
  }

  reset(places: Iterable<number> = []): this {
    this.#round++;
    for (const place of places) this.#mattersIn[place] = this.#round;
    return this;
  }

  keep(transition: number): this {
    const { first, arcs } = this.#structure.tests;
    for (let arc = first[transition]; arc < first[transition + 1]; arc += 2) this.#mattersIn[arcs[arc]] = this.#round;
    return this;
  }

  /** Slices the part of the run that comes before all that was kept so far. */
  slice(run: readonly number[]): number[] {
    const { first, arcs } = this.#structure.effects;
    const kept = run.slice();
    let start = run.length;
    for (let index = run.length - 1; index >= 0; index--) {
      const step = run[index];
      let arc = first[step];
      while (arc < first[step + 1] && this.#mattersIn[arcs[arc]] !== this.#round) arc += 2;
      if (arc === first[step + 1]) continue;
      kept[--start] = step;
      this.keep(step);
    }
    return start === 0 ? kept : kept.slice(start);
  }
}
