import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { listed, quoted } from '../../base/words.ts';
import { dottedName } from '../expression/expression.ts';
import type { Arc, Net, Place, Transition } from '../net/net.ts';
import { structureOf } from '../net/structure.ts';
import type { Approximation } from '../process/approximation.ts';
import type { ProcessMeaning } from '../process/model.ts';
import { classesOfSet } from './classes.ts';
import type { DataVariant } from './execute.ts';
import { addedBy } from './inexact.ts';
import { Lifetime } from './liveness.ts';
import type { DataProgram } from './program.ts';
import type { Slot } from './slots.ts';
import type { DataUnfolding } from './unfolding.ts';

const BYTES_PER_VARIANT = 600;
const BYTES_PER_ARC = 32;

/** The id of the empty place that a step waits for if no values let it occur. */
export const NEVER = 'value.never';

export const unitArc = (place: number): Arc => ({ place, weight: 1 });

/** A net with a place for each class that a slot can be in. The transitions of the net without data keep their indices. */
export class ValueNet {
  readonly meaning: Pick<ProcessMeaning, 'net' | 'shape'>;
  /** By transition. */
  readonly variants: (DataVariant | undefined)[] = [];
  /** By slot and class. */
  readonly placeOf = new Map<Slot, Map<number, number>>();
  readonly unfolding: DataUnfolding;
  readonly #program: DataProgram;
  readonly #places: Place[];
  readonly #transitions: Transition[];
  /** By transition without data, those that stand for it. */
  readonly #copies: number[][];
  /** By place, those that hold its token when no flow accepts the values. */
  readonly #stuck = new Map<number, number[]>();
  readonly #stuckSteps = new Map<string, number>();
  #never: number | undefined;

  /** The moves of `approximations` are those of the net without data. */
  constructor(
    { net, shape }: ProcessMeaning,
    program: DataProgram,
    unfolding: DataUnfolding,
    approximations: readonly Approximation[],
    budget: Budget,
  ) {
    [this.#program, this.unfolding] = [program, unfolding];
    [this.#places, this.#transitions] = [[...net.places], [...net.transitions]];
    this.#copies = net.transitions.map(() => []);
    const starts = [...unfolding.lifetimes].flatMap(([slot, { isNeededAtStart }]) =>
      isNeededAtStart ? [{ slot, classes: classesOfSet(unfolding.startClasses(slot)) }] : [],
    );
    for (const { slot, classes } of starts)
      for (const own of classes) this.#addPlace(slot, own, +(classes.length === 1));
    for (const { gives } of unfolding.variants.flatMap((own) => own ?? []))
      for (const [slot, own] of gives) if (own !== undefined) this.#addPlace(slot, own, 0);
    const forgotten = groupBy(
      [...this.placeOf.keys()].flatMap((slot) =>
        unfolding.lifetimes
          .get(slot)!
          .ends()
          .map((step) => ({ slot, step })),
      ),
      ({ step }) => step,
    );
    net.transitions.forEach((_, step) =>
      this.#addVariants(step, forgotten.get(step)?.map(({ slot }) => slot) ?? [], budget),
    );
    this.#chooseFirst(starts.filter(({ classes }) => classes.length > 1));
    const all = (steps: readonly number[]): number[] => steps.flatMap((step) => this.#copies[step]);
    const carried = approximations.map(({ addedMoves, droppedAfter, replayedMoves, ...rest }) => ({
      ...rest,
      addedMoves: addedMoves && all(addedMoves),
      droppedAfter: droppedAfter && all(droppedAfter),
      ...(replayedMoves && { replayedMoves: all(replayedMoves) }),
    }));
    const messages = net.messages.map((own) => ({ ...own, sentBy: all(own.sentBy), receivedBy: all(own.receivedBy) }));
    const transitions = withHeirs(this.#transitions, this.#stuck);
    this.meaning = {
      net: { ...net, places: this.#places, transitions, messages, approximations: [...carried, ...this.#redrawn(net)] },
      shape: shape && {
        ...shape,
        working: [...shape.working, ...[...this.#stuck.values()].flat()],
        endEvents: shape.endEvents.map((own) => ({
          ...own,
          reachedBy: all(own.reachedBy),
          renewedBy: all(own.renewedBy),
        })),
      },
    };
  }

  /** Up to the last step that has an arc to or from a place of these slots. One that only looks at them has none. */
  lifetimeOf(slots: readonly Slot[]): Lifetime {
    const { net } = this.meaning;
    const { takers, fillers, inhibited } = structureOf(net);
    const places = slots.flatMap((slot) => [...(this.placeOf.get(slot)?.values() ?? [])]);
    const moves = places.flatMap((place) => [...takers[place], ...fillers[place], ...inhibited[place]]);
    const steps = new Set(moves.map((move) => net.transitions[move].origin ?? move).filter((step) => step >= 0));
    return new Lifetime(this.#program.flow, { readers: [...steps], killers: new Set(), touchers: [] }, false, steps);
  }

  #addPlace(slot: Slot, valueClass: number, tokens: number): void {
    const places = this.placeOf.get(slot) ?? this.placeOf.set(slot, new Map()).get(slot)!;
    if (places.has(valueClass)) return;
    const { classes } = this.#program.compiler.partitionOf(slot);
    const [variable, words] = [
      dottedName(slot.use),
      classes[valueClass]?.words ?? `in span ${valueClass - classes.length + 1}`,
    ];
    const id = `value.${this.#places.length}`;
    places.set(valueClass, this.#places.length);
    this.#places.push({ id, name: `${variable} is ${words}`, tokens, offset: slot.offset, holds: 'value' });
  }

  #addHelper(name: string, tokens: number, id = `value.${this.#places.length}`): number {
    return this.#places.push({ id, name, tokens, offset: 0, holds: 'value' }) - 1;
  }

  #addVariants(step: number, forgotten: readonly Slot[], budget: Budget): void {
    const plain = this.#transitions[step];
    const found = this.unfolding.variants[step];
    if (!found && forgotten.length === 0) return void this.#copies[step].push(step);
    for (const variant of found ?? [undefined]) {
      const made = this.#transitionOf(step, plain, variant, forgotten);
      const own = made && variant?.rejection === 'stuck' ? this.#gettingStuck(step, made) : made;
      if (!own) continue;
      const isFirst = this.#copies[step].length === 0 && own === made;
      const at = isFirst ? step : this.#transitions.length;
      [this.#transitions[at], this.variants[at]] = [{ ...own, origin: step }, variant];
      if (own === made) this.#copies[step].push(at);
      budget.countBytes(BYTES_PER_VARIANT + BYTES_PER_ARC * (own.inhibitors.length + own.resets.length));
    }
    budget.tick();
    if (this.#copies[step].length === 0) this.#transitions[step] = this.#barred(plain);
  }

  #barred(own: Transition): Transition {
    const never = unitArc((this.#never ??= this.#addHelper('a condition that is never true', 0, NEVER)));
    return { ...own, inputs: [...own.inputs, never], outputs: [...own.outputs, never] };
  }

  /** Undefined if it needs a class that the slot is never in. */
  #transitionOf(
    step: number,
    plain: Transition,
    variant: DataVariant | undefined,
    forgotten: readonly Slot[],
  ): Transition | undefined {
    const [inputs, outputs, inhibitors] = [[...plain.inputs], [...plain.outputs], [...plain.inhibitors]];
    const resets = [...plain.resets];
    const { needs, gives } = variant ?? {};
    for (const slot of new Set([...(needs?.keys() ?? []), ...(gives?.keys() ?? []), ...forgotten])) {
      const places = this.placeOf.get(slot) ?? new Map<number, number>();
      const { classes } = this.unfolding.holdingBefore(step, slot);
      const [need, given] = [needs?.get(slot), gives?.get(slot)];
      const placesOf = (set: bigint): number[] => classesOfSet(set).flatMap((own) => places.get(own) ?? []);
      const isReplaced = gives?.has(slot) === true || forgotten.includes(slot);
      const wanted = placesOf(need ?? classes);
      if (need && wanted.length === 0) return undefined;
      if (need && wanted.length === 1) {
        inputs.push(unitArc(wanted[0]));
        if (!isReplaced) outputs.push(unitArc(wanted[0]));
      } else {
        if (need !== undefined) inhibitors.push(...placesOf(classes & ~need).map(unitArc));
        if (isReplaced) resets.push(...wanted);
      }
      if (given !== undefined) outputs.push(unitArc(places.get(given)!));
    }
    return { ...plain, inputs, outputs, inhibitors, resets };
  }

  /** Each flow of a gateway finds the same values rejected, and one transition for them is enough. */
  #gettingStuck(step: number, made: Transition): Transition | undefined {
    const { net } = this.#program.flow;
    const { inputs, element } = net.transitions[step];
    const key = `${element} ${inputs.map(({ place }) => place).join()}`;
    if ((this.#stuckSteps.get(key) ?? step) !== step) return undefined;
    const from = inputs[0].place;
    if (!this.#stuckSteps.has(key)) {
      const { id, name, offset } = net.elements[element];
      const place =
        this.#places.push({ id, name: `${name}, which has no flow for these values`, tokens: 0, offset }) - 1;
      this.#stuck.set(from, [...(this.#stuck.get(from) ?? []), place]);
      this.#stuckSteps.set(key, step);
      // Searches take a place that nothing could empty for an end of the case.
      const arcs = { inputs: [unitArc(place)], outputs: [], inhibitors: [], resets: [] };
      this.#transitions.push(this.#barred({ element, silent: true, origin: step, ...arcs }));
    }
    const values = made.outputs.filter(({ place }) => place >= net.places.length);
    return { ...made, outputs: [...values, unitArc(this.#stuck.get(from)!.at(-1)!)], broadcast: undefined };
  }

  /** The values that a case starts with are chosen in turn, while all else waits. */
  #chooseFirst(inputs: readonly { slot: Slot; classes: readonly number[] }[]): void {
    if (inputs.length === 0) return;
    const { net, order } = this.#program.flow;
    const turns = inputs.map(({ slot }, at) =>
      unitArc(this.#addHelper(`${dottedName(slot.use)} is not chosen`, +(at === 0))),
    );
    const isFirst = ({ place }: Arc): boolean => place >= net.places.length || net.places[place].tokens > 0;
    this.#transitions.forEach((own, at) => {
      if (own.inputs.every(isFirst)) this.#transitions[at] = { ...own, inhibitors: [...own.inhibitors, ...turns] };
    });
    const element = net.transitions[order[0]]?.element ?? 0;
    inputs.forEach(({ slot, classes }, at) => {
      for (const own of classes) {
        const outputs = [unitArc(this.placeOf.get(slot)!.get(own)!), ...turns.slice(at + 1, at + 2)];
        const chooses = new Map([[slot, 1n << BigInt(own)]]);
        this.variants[this.#transitions.length] = { needs: new Map(), gives: new Map([[slot, own]]), chooses };
        this.#transitions.push({
          element,
          silent: true,
          origin: -1,
          inputs: [turns[at]],
          outputs,
          inhibitors: [],
          resets: [],
        });
      }
    });
  }

  #redrawn(net: Net): Approximation[] {
    const moves = [...this.variants.keys()].filter((move) => this.variants[move]?.rejection === 'redrawn');
    return [...groupBy(moves, (move) => this.#transitions[move].element)].map(([element, addedMoves]) => {
      const names = new Set(
        addedMoves.flatMap((move) =>
          [...this.variants[move]!.chooses.keys()].map(({ use }) => quoted(dottedName(use))),
        ),
      );
      const reason = `${quoted(net.elements[element].name)} may be reached with values${names.size > 0 ? ` of ${listed([...names])}` : ''} that none of its flows accepts.`;
      const remedy = 'Give it a default flow, or state the values under "data" in the spec file.';
      const steps = [...new Set(addedMoves.map((move) => this.#transitions[move].origin!))];
      return { ...addedBy(this.#program, steps, reason, remedy), addedMoves, affectsCompletion: false };
    });
  }
}

/** A token that has moved on to one of a place's heirs is still waited for, and cleared, as if it were there. */
export function withHeirs(
  transitions: readonly Transition[],
  heirs: ReadonlyMap<number, readonly number[]>,
): readonly Transition[] {
  if (heirs.size === 0) return transitions;
  return transitions.map((own) => {
    const inhibitors = own.inhibitors.flatMap(({ place }) => heirs.get(place)?.map(unitArc) ?? []);
    const resets = own.resets.flatMap((place) => heirs.get(place) ?? []);
    if (inhibitors.length + resets.length === 0) return own;
    return { ...own, inhibitors: [...own.inhibitors, ...inhibitors], resets: [...own.resets, ...resets] };
  });
}
