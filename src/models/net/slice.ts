import type { Net } from './net.ts';
import { structureOf } from './structure.ts';

/** The steps of a run that the final tokens on these places depend on. They form a run that leaves the same tokens there. */
export function causalPast(net: Net, run: readonly number[], places: Iterable<number>): number[] {
  return new Slicer(net).reset(places).slice(run);
}

/** Walks runs backwards, keeping each step that changes a place that matters. What a kept step tests then matters too. */
export class Slicer {
  readonly #net: Net;
  readonly #mattersIn: Int32Array;
  #round = 0;

  constructor(net: Net) {
    this.#net = net;
    this.#mattersIn = new Int32Array(net.places.length);
  }

  reset(places: Iterable<number> = []): this {
    this.#round++;
    for (const place of places) this.#mattersIn[place] = this.#round;
    return this;
  }

  keep(transition: number): this {
    const { inputs, inhibitors } = this.#net.transitions[transition];
    for (const { place } of inputs) this.#mattersIn[place] = this.#round;
    for (const { place } of inhibitors) this.#mattersIn[place] = this.#round;
    return this;
  }

  /** Slices the part of the run that comes before all that was kept so far. */
  slice(run: readonly number[]): number[] {
    const { changes } = structureOf(this.#net);
    const { transitions } = this.#net;
    const mattersIn = this.#mattersIn;
    const kept: number[] = [];
    for (let index = run.length - 1; index >= 0; index--) {
      const step = run[index];
      let matters = false;
      for (const { place } of changes[step]) matters ||= mattersIn[place] === this.#round;
      for (const place of transitions[step].resets) matters ||= mattersIn[place] === this.#round;
      if (!matters) continue;
      kept.push(step);
      this.keep(step);
    }
    return kept.reverse();
  }
}
