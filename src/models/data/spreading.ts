import { groupBy } from '../../base/collections.ts';
import type { Approximation } from '../process/approximation.ts';
import type { DataProgram } from './program.ts';
import { type Slot, withParts } from './slots.ts';

interface Reader {
  readonly step: number;
  readonly slot: Slot;
  /** It takes a flow by the value, and does not only copy or show it. */
  readonly decides: boolean;
}

/** An approximation also touches whatever reads, later or beside it, what its elements write. */
export class Spreading {
  readonly #program: DataProgram;
  readonly #stepsOf: ReadonlyMap<number, readonly number[]>;
  readonly #done = new WeakMap<Approximation, Approximation>();
  #readers: ReadonlyMap<Slot, readonly Reader[]> | undefined;

  constructor(program: DataProgram, stepsOf: ReadonlyMap<number, readonly number[]>) {
    [this.#program, this.#stepsOf] = [program, stepsOf];
  }

  of(one: Approximation): Approximation {
    if (!this.#done.has(one)) this.#done.set(one, this.#spread(one));
    return this.#done.get(one)!;
  }

  #spread(one: Approximation): Approximation {
    const { flow, operations } = this.#program;
    const readersOf = (this.#readers ??= groupBy(this.#allReaders(), ({ slot }) => slot));
    const elementOf = (step: number): number => flow.net.transitions[step].element;
    const touched = new Set(one.elements);
    let decidesFlows = false;
    for (let added = one.elements; added.length > 0;) {
      const writes = added
        .flatMap((element) => this.#stepsOf.get(element) ?? [])
        .flatMap((step) =>
          operations[step].flatMap(({ author, writes: own }) =>
            author ? [...own].map((slot) => ({ step, slot })) : [],
          ),
        );
      const later = new Set(flow.influencedBy(writes.map(({ step }) => step)));
      const readers = [...groupBy(writes, ({ slot }) => slot)].flatMap(([slot, writers]) =>
        (readersOf.get(slot) ?? []).filter(
          ({ step }) =>
            !touched.has(elementOf(step)) &&
            (later.has(elementOf(step)) || writers.some((writer) => flow.areConcurrent(writer.step, step))),
        ),
      );
      const deciding = readers.flatMap(({ step, decides }) => (decides ? step : []));
      decidesFlows ||= deciding.length > 0;
      added = [...new Set([...readers.map(({ step }) => elementOf(step)), ...flow.influencedBy(deciding)])].filter(
        (element) => !touched.has(element),
      );
      for (const element of added) touched.add(element);
    }
    if (touched.size === one.elements.length) return one;
    const elements = [...touched].sort((a, b) => a - b);
    return {
      ...one,
      elements,
      spreadsByData: true,
      ...(decidesFlows && { affectsCompletion: true, enablesNoTask: false }),
    };
  }

  #allReaders(): Reader[] {
    const { operations, script, binding } = this.#program;
    const computing = operations.flatMap((own, step) =>
      own.flatMap(({ reads, computedFrom = [], choice }) =>
        [...reads, ...computedFrom]
          .flatMap((slot) => [slot, ...(slot.inputs ?? [])])
          .map((slot) => ({ step, slot, decides: choice !== undefined })),
      ),
    );
    const handed = script.performers.flatMap(({ element, scope, reads, getsAll }) => {
      const named = reads.flatMap(({ variable }) => withParts(binding.slots.at(scope, variable, 0)));
      const slots = getsAll ? binding.slots.visibleIn(scope) : named;
      return (this.#stepsOf.get(element) ?? []).flatMap((step) =>
        slots.map((slot) => ({ step, slot, decides: false })),
      );
    });
    return [...computing, ...handed];
  }
}
