import type { Budget } from '../../base/budget.ts';
import type { Operation } from './compile.ts';
import type { StepGraph } from './step-graph.ts';
import { usesOf } from './liveness.ts';
import type { DataStep } from './script.ts';
import type { Slot } from './slots.ts';

/** A place in the program: before the operation with this index in this step. */
export interface ProgramPoint {
  readonly step: number;
  readonly index: number;
}

export interface Encounter extends ProgramPoint {
  readonly operation: Operation;
  readonly slot: Slot;
  /** A task that runs between here and where the walk began. */
  readonly task: number | undefined;
}

/** The slots whose values to follow further back: usually the same one, or none. `done` ends the whole walk. */
export type Onward = readonly Slot[] | 'done';

/** A read that no operation makes, as the value is not followed. */
export interface Need {
  readonly point: ProgramPoint;
  readonly slot: Slot;
}

/** Follows values back through a program, against the flow. */
export class DataHistory {
  readonly #flow: StepGraph;
  readonly #operations: readonly (readonly Operation[])[];
  readonly #steps: readonly DataStep[];
  readonly #budget: Budget;

  constructor(
    flow: StepGraph,
    steps: readonly DataStep[],
    operations: readonly (readonly Operation[])[],
    budget: Budget,
  ) {
    [this.#flow, this.#operations, this.#budget] = [flow, operations, budget];
    this.#steps = steps;
  }

  /** Each operation with where it stands. */
  *all(): Generator<ProgramPoint & { readonly operation: Operation }> {
    for (const step of this.#flow.order)
      for (const [index, operation] of this.#operations[step].entries()) yield { step, index, operation };
  }

  /**
   * Shows `meet` each operation on the way back. Gives the slots that may still be as their scope opened, or undefined if
   * `meet` was done. With `skipsLoops` it looks only at what can come before the first visit.
   */
  back(
    from: ProgramPoint,
    slot: Slot,
    meet: (encounter: Encounter) => Onward,
    skipsLoops = false,
  ): Set<Slot> | undefined {
    const { net, givers, rank } = this.#flow;
    const opened = new Set<Slot>();
    // By slot: the steps that were entered, negative if no task lay between.
    const seen = new Map<Slot, Set<number>>();
    const open = [{ ...from, slot, task: undefined as number | undefined }];
    this.#budget.tick();
    for (const { step, index: after, slot: own, task } of open) {
      if (after > 0) {
        const [index, operation] = [after - 1, this.#operations[step][after - 1]];
        const isOpening = operation.kills.has(own) && operation.cases[0].updates[0].value === 'initial';
        if (isOpening) opened.add(own);
        const onward = isOpening ? [] : meet({ step, index, operation, slot: own, task });
        if (onward === 'done') return undefined;
        for (const next of onward) open.push({ step, index, slot: next, task });
        continue;
      }
      const { inputs, element, silent } = net.transitions[step];
      const isPassed = step !== from.step || this.#operations[step][from.index]?.choice !== undefined;
      const between = task ?? (isPassed && !silent && net.elements[element].role === 'task' ? element : undefined);
      const entered = seen.get(own) ?? seen.set(own, new Set()).get(own)!;
      if (inputs.every(({ place }) => net.places[place].tokens > 0)) opened.add(own);
      const { follows = [], bypass } = this.#steps[step];
      const earlier = inputs
        .flatMap(({ place }) => (place === bypass ? [] : givers[place]))
        .filter((giver) => !skipsLoops || rank[giver] < rank[step]);
      for (const giver of [...earlier, ...follows]) {
        const key = between === undefined ? ~giver : giver;
        if (entered.has(key)) continue;
        entered.add(key);
        open.push({ step: giver, index: this.#operations[giver].length, slot: own, task: between });
      }
    }
    return opened;
  }

  /** The slots that are read where no writer can have come first. Whoever starts the case must give those. */
  readUnwritten(further: readonly Need[]): Set<Slot> {
    const found = new Set<Slot>();
    const uses = usesOf(this.#operations);
    const isWrittenBeside = (slot: Slot, step: number): boolean =>
      uses
        .get(slot)
        ?.touchers.some(
          (other) =>
            this.#operations[other].some(({ author, writes }) => author && writes.has(slot)) &&
            this.#flow.areConcurrent(step, other),
        ) ?? false;
    const meet = ({ operation, slot }: Encounter): Onward =>
      !operation.writes.has(slot) || operation.author?.isChange
        ? [slot]
        : operation.author?.isBulk
          ? [...operation.reads]
          : 'done';
    const reads = [...this.all()].flatMap(({ operation, ...point }) =>
      operation.author?.isBulk ? [] : [...operation.reads].map((slot) => ({ point, slot })),
    );
    for (const { point, slot } of [...reads, ...further]) {
      if (slot.inputs || !slot.isStated || found.has(slot)) continue;
      const opened = this.back(point, slot, meet, true);
      if (opened && !isWrittenBeside(slot, point.step)) for (const own of opened) found.add(own);
    }
    return found;
  }
}
