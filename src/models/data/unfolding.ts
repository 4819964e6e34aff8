import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { classesOfSet, only, UNSET } from './classes.ts';
import { type Operation, operationOf } from './compile.ts';
import { type DataVariant, type Holding, type Keeping, StepExecution } from './execute.ts';
import { Lifetime, type SlotUses, usesOf } from './liveness.ts';
import type { DataProgram } from './program.ts';
import { classesPassing, type OpenQuestion } from './questions.ts';
import type { ClassSet, Slot } from './slots.ts';

/** By slot, the steps that look at its value. */
export type SlotWatch = ReadonlyMap<Slot, readonly number[] | 'always'>;

interface UnfoldingOptions {
  readonly fresh: readonly OpenQuestion[];
  readonly watch: SlotWatch;
  readonly settled: readonly Slot[];
  /** The elements whose conditions are left out. */
  readonly ignored?: ReadonlySet<number>;
  readonly mostVariants?: number;
}

/** Tests for single values, each of which may be skipped, could make a span of every set of classes. */
const MAX_SPANS = 24;
const WORK_FOR_A_TICK = 256;

const NOTHING: Holding = { classes: 0n, mayBeOpen: false };
const OPEN: Holding = { classes: 0n, mayBeOpen: true };

/**
 * Finds the variants of each step under one reading, by following the classes that each slot may have along the net.
 *
 * A value stays open until a step asks about it. Such a state stands for all those in which the value was chosen at once,
 * and has their runs. So a fact about all runs from here is true of it exactly if it is true of each of them. That fails
 * only where a value can make a step wait, or a check looks at it: those are chosen as they are written.
 */
export class DataUnfolding implements Keeping {
  /** By transition; undefined if it has nothing to do with data. */
  readonly variants: (readonly DataVariant[] | undefined)[] = [];
  readonly lifetimes = new Map<Slot, Lifetime>();
  readonly operations: readonly (readonly Operation[])[];
  readonly #program: DataProgram;
  readonly #budget: Budget;
  readonly #uses: ReadonlyMap<Slot, SlotUses>;
  readonly #eager: ReadonlySet<Slot>;
  readonly #watched: ReadonlySet<object>;
  /** By slot and place: what the slot may have while the place is marked. */
  readonly #holdings = new Map<Slot, Map<number, Holding>>();
  readonly #placesByTrack = new Map<Slot, ReadonlyMap<number, number[]>>();
  readonly #doomed = new Map<Slot, ReadonlyMap<number, ClassSet>>();
  readonly #spans = new Map<Slot, Map<number, ClassSet>>();
  readonly #stale = new Set<number>();
  #alike: ReadonlyMap<object, [Slot, Lifetime][]> | undefined;
  #work = 0;
  #variantsLeft: number;

  constructor(program: DataProgram, options: UnfoldingOptions, budget: Budget) {
    const { fresh, watch, settled, ignored, mostVariants = Infinity } = options;
    [this.#program, this.#budget, this.#variantsLeft] = [program, budget, mostVariants];
    const { flow, compiler } = program;
    const isFollowed = ({ choice }: Operation): boolean => !choice || !ignored?.has(choice.element);
    const operations = (this.operations = relevant(
      withRedraws(program, fresh).map((own) => own.filter(isFollowed)),
      watch,
    ));
    this.#uses = usesOf(operations);
    const waiting = operations.flat().flatMap(({ choice, tested }) => (choice?.ifNone === 'waits' ? [...tested] : []));
    this.#eager = new Set([...watch.keys(), ...waiting, ...settled]);
    this.#watched = new Set([...watch.keys()].map((slot) => compiler.partitionOf(slot)));
    for (const slot of new Set([...this.#uses.keys(), ...watch.keys()])) {
      budget.tick();
      const uses = this.#uses.get(slot) ?? { readers: [], killers: new Set(), touchers: [] };
      const isWriter = (step: number): boolean =>
        operations[step].some(({ author, writes }) => author && writes.has(slot));
      const shownAfter = new Set(watch.has(slot) ? uses.touchers.filter(isWriter) : []);
      this.lifetimes.set(slot, new Lifetime(flow, uses, watch.get(slot) === 'always', shownAfter));
      this.#holdings.set(slot, new Map());
      this.#findDoomed(slot, uses);
    }
    operations.forEach((own, step) => own.length > 0 && this.#stale.add(step));
    for (const [slot, { places }] of this.lifetimes) {
      const classes = this.startClasses(slot);
      const marked = [...places].filter((place) => flow.net.places[place].tokens > 0);
      const fed = flow.sources.flatMap((step) => flow.net.transitions[step].outputs.map(({ place }) => place));
      this.#spread(slot, marked, classes ? { classes, mayBeOpen: false } : OPEN);
      this.#spread(slot, fed, this.#anything(slot));
    }
    while (this.#stale.size > 0) for (const step of flow.order) if (this.#stale.delete(step)) this.#execute(step);
  }

  /** The classes of which the slot has one as the case starts. None if it is open. */
  startClasses(slot: Slot): ClassSet {
    if (slot.isInput && !this.isEager(slot)) return 0n;
    const classes = this.distinct(slot, this.initialClasses(slot));
    const { places } = this.#program.flow.net;
    const doomed = [...(this.#doomed.get(slot) ?? [])].filter(([place]) => places[place].tokens > 0);
    return doomed.reduce((left, [, own]) => left & ~own, classes) || classes;
  }

  /** The places that may be marked while the slot is needed. Copies share their classes, so they count too. */
  placesNeeding(slot: Slot): number[] {
    const { compiler, flow } = this.#program;
    this.#alike ??= groupBy(this.lifetimes, ([own]) => compiler.partitionOf(own));
    const live = this.#alike.get(compiler.partitionOf(slot))?.flatMap(([, { places }]) => [...places]) ?? [];
    const samples = new Map(live.map((place) => [flow.trackOf(place), place]));
    const beside = new Set([...samples.values()].flatMap((place) => [...flow.beside(place)]));
    return [...new Set([...live, ...[...beside].flatMap((track) => flow.placesOn(track))])];
  }

  holdingBefore(step: number, slot: Slot): Holding {
    const holdings = this.#holdings.get(slot)!;
    const { places } = this.lifetimes.get(slot)!;
    let common: Holding | undefined;
    for (const { place } of this.#program.flow.net.transitions[step].inputs) {
      if (!places.has(place)) continue;
      const own = holdings.get(place) ?? NOTHING;
      common = common ? { classes: common.classes & own.classes, mayBeOpen: common.mayBeOpen && own.mayBeOpen } : own;
    }
    return common ?? this.#anything(slot);
  }

  openClasses(slot: Slot): ClassSet {
    return slot.isInput ? this.initialClasses(slot) : this.anyClasses(slot);
  }

  initialClasses(slot: Slot): ClassSet {
    const partition = this.#program.compiler.partitionOf(slot);
    if (!slot.isInput) return only(partition.classOf(slot.initial ?? null));
    return this.#program.compiler.allowed(slot) | (partition.isAskedIfSet ? UNSET : 0n);
  }

  /** Code that the file does not show may also leave a variable unset. */
  anyClasses(slot: Slot): ClassSet {
    return slot.isInput && !slot.isStated ? this.initialClasses(slot) : this.#program.compiler.allowed(slot);
  }

  distinct(slot: Slot, classes: ClassSet): ClassSet {
    const partition = this.#program.compiler.partitionOf(slot);
    if (this.#watched.has(partition)) return classes;
    return classesOfSet(classes).reduce((set, own) => set | only(partition.representatives[own]), 0n);
  }

  spansOf(slot: Slot): Map<number, ClassSet> {
    return this.#spans.get(slot) ?? this.#spans.set(slot, new Map()).get(slot)!;
  }

  isEager(slot: Slot): boolean {
    return this.#eager.has(slot);
  }

  makeRoom(variants: number): void {
    if (variants > this.#variantsLeft) throw new LimitReached('size', 'there are too many combinations of values');
  }

  tick(work = 1): void {
    for (this.#work += work; this.#work >= WORK_FOR_A_TICK; this.#work -= WORK_FOR_A_TICK) this.#budget.tick();
  }

  #anything(slot: Slot): Holding {
    const classes = this.distinct(slot, this.#program.compiler.partitionOf(slot).everything);
    const spans = [...this.spansOf(slot).keys()].reduce((set, span) => set | only(span), 0n);
    return { classes: classes | spans, mayBeOpen: !this.isEager(slot) };
  }

  /** Undefined if the value is better chosen now. */
  #spanFor(slot: Slot, classes: ClassSet, doomed: ClassSet): number | undefined {
    const spans = this.spansOf(slot);
    const known = [...spans].find(([, own]) => own === classes)?.[0];
    const isUseless = classes & doomed || classesOfSet(this.distinct(slot, classes)).length < 2;
    if (isUseless || this.#program.flow.sources.length > 0) return undefined;
    if (known !== undefined || spans.size === MAX_SPANS) return known;
    const span = this.#program.compiler.partitionOf(slot).classes.length + spans.size;
    spans.set(span, classes);
    return span;
  }

  /** A value that no flow accepts is taken not to occur, unless the values are declared. */
  #findDoomed(slot: Slot, { readers }: SlotUses): void {
    const testsOf = (step: number): Operation[] =>
      this.operations[step].filter((own) => own.choice && own.tested.has(slot));
    if (!readers.some((step) => testsOf(step).some(({ choice }) => choice!.ifNone === 'rejects'))) return;
    const refused = (own: Operation): ClassSet =>
      ~classesPassing(this.#program, own, slot) & (own.choice!.isStrict ? UNSET : ~0n);
    const refusals = new Map(readers.map((step) => [step, testsOf(step).reduce((set, own) => set | refused(own), 0n)]));
    const { everything } = this.#program.compiler.partitionOf(slot);
    this.#doomed.set(
      slot,
      this.lifetimes.get(slot)!.doomed(everything, (step) => refusals.get(step) ?? 0n),
    );
  }

  #execute(step: number): void {
    const { flow } = this.#program;
    const { outputs } = flow.net.transitions[step];
    this.#variantsLeft += this.variants[step]?.length ?? 0;
    const slots = new Set(this.operations[step].flatMap(({ reads, writes }) => [...reads, ...writes]));
    const kept = new Set([...slots].filter((slot) => this.lifetimes.get(slot)!.isNeededAfter(step)));
    const before = new Map([...slots].map((slot) => [slot, this.holdingBefore(step, slot)]));
    const doomedAfter = (slot: Slot): ClassSet =>
      outputs.reduce((set, { place }) => set | (this.#doomed.get(slot)?.get(place) ?? 0n), 0n);
    const all = new StepExecution(
      this.operations[step],
      this,
      (slot) => before.get(slot)!,
      (slot) => kept.has(slot),
      (slot, classes) => this.#spanFor(slot, classes, doomedAfter(slot)),
    ).variants();
    const isDoomed = ({ gives }: DataVariant): boolean =>
      [...gives].some(([slot, own]) => own !== undefined && doomedAfter(slot) & only(own));
    const alike = groupBy(all, ({ needs, rejection }) =>
      [rejection, ...[...slots].map((slot) => needs.get(slot))].join(),
    );
    const variants = [...alike.values()].flatMap((own) =>
      own.every(isDoomed) ? own : own.filter((one) => !isDoomed(one)),
    );
    this.#variantsLeft -= variants.length;
    this.variants[step] = variants;
    for (const slot of kept) {
      let [after, given] = [NOTHING, NOTHING];
      for (const { needs, gives, rejection } of variants) {
        const [need, own] = [needs.get(slot), gives.get(slot)];
        if (gives.has(slot)) given = union(given, own === undefined ? OPEN : { classes: only(own), mayBeOpen: false });
        else if (rejection === 'stuck') continue;
        else if (need === undefined) after = union(after, before.get(slot)!);
        else after = union(after, need ? { classes: need, mayBeOpen: false } : OPEN);
      }
      this.#spread(
        slot,
        outputs.map(({ place }) => place),
        union(after, given),
      );
      if (given !== NOTHING) this.#spread(slot, this.#placesBeside(step, slot), given);
    }
  }

  #placesBeside(step: number, slot: Slot): number[] {
    const { flow } = this.#program;
    if (!this.#placesByTrack.has(slot))
      this.#placesByTrack.set(
        slot,
        groupBy(this.lifetimes.get(slot)!.places, (place) => flow.trackOf(place)),
      );
    const beside = flow.net.transitions[step].inputs.map(({ place }) => flow.beside(place));
    return [...this.#placesByTrack.get(slot)!].flatMap(([track, places]) =>
      beside.every((set) => set.has(track)) ? places : [],
    );
  }

  /** Passes what the slot may have on to the next steps that touch it, which are then run again. */
  #spread(slot: Slot, places: readonly number[], holding: Holding): void {
    const { flow } = this.#program;
    const [holdings, { places: live }] = [this.#holdings.get(slot)!, this.lifetimes.get(slot)!];
    const open = places.map((place) => [place, holding] as const);
    for (const [place, more] of open) {
      const known = holdings.get(place) ?? NOTHING;
      const grown = live.has(place) ? union(known, more) : known;
      if (grown === known) continue;
      holdings.set(place, grown);
      this.tick();
      for (const step of flow.takers[place]) {
        if (this.operations[step].some(({ reads, writes }) => reads.has(slot) || writes.has(slot)))
          this.#stale.add(step);
        else {
          const passed = this.holdingBefore(step, slot);
          for (const arc of flow.net.transitions[step].outputs) open.push([arc.place, passed]);
        }
      }
    }
  }
}

/** The first one itself, if the second adds nothing. */
function union(a: Holding, b: Holding): Holding {
  const [classes, mayBeOpen] = [a.classes | b.classes, a.mayBeOpen || b.mayBeOpen];
  return classes === a.classes && mayBeOpen === a.mayBeOpen ? a : { classes, mayBeOpen };
}

function withRedraws({ operations }: DataProgram, fresh: readonly OpenQuestion[]): (readonly Operation[])[] {
  const points = groupBy(
    fresh.flatMap((question) => question.points),
    ({ step }) => step,
  );
  return operations.map((own, step) => {
    if (!points.has(step)) return own;
    return own.flatMap((operation, at) => {
      const slots = points.get(step)!.flatMap(({ index, slot }) => (index === at ? [slot, ...slot.dependants] : []));
      const updates = slots.map((slot) => ({ slot, value: 'any' }) as const);
      return updates.length > 0 ? [operationOf([{ when: true, updates }]), operation] : [operation];
    });
  });
}

/** Without the writes that no test and no watch can come to see, and with a read for each step that is watched. */
function relevant(program: readonly (readonly Operation[])[], watch: SlotWatch): Operation[][] {
  const all = new Set(program.flat());
  const writers = groupBy(
    [...all].flatMap((operation) => [...operation.writes].map((slot) => ({ slot, operation }))),
    ({ slot }) => slot,
  );
  const slots = new Set([...watch.keys(), ...[...all].flatMap(({ choice, tested }) => (choice ? [...tested] : []))]);
  for (const slot of slots)
    for (const { operation } of writers.get(slot) ?? []) for (const read of operation.reads) slots.add(read);
  const trimmed = (operation: Operation): Operation[] => {
    const { cases, writes, choice } = operation;
    const count = [...writes].filter((slot) => slots.has(slot)).length;
    if (choice ?? count === writes.size) return choice || count > 0 ? [operation] : [];
    const kept = cases.map(({ when, updates }) => ({ when, updates: updates.filter(({ slot }) => slots.has(slot)) }));
    return count > 0 ? [operationOf(kept, operation)] : [];
  };
  const steps = program.map((own) => own.flatMap(trimmed));
  for (const [slot, watching] of watch) {
    const look = { ...operationOf([{ when: true, updates: [] }]), reads: new Set([slot]) };
    // A step that starts by writing the slot shows what it writes.
    const isMapped = ({ author, kills }: Operation): boolean => author?.isAtStart === true && kills.has(slot);
    for (const step of watching === 'always' ? [] : watching)
      if (!steps[step].some(isMapped)) steps[step].unshift(look);
  }
  return steps;
}
