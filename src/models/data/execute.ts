import { LimitReached } from '../../base/budget.ts';
import { cartesianProduct } from '../../base/collections.ts';
import { grouped } from '../../base/words.ts';
import { classesOfSet, only, UNSET } from './classes.ts';
import type { CompiledChoice, Operation, OperationCase, Update } from './compile.ts';
import { conjoined, type Guard, residualOf, opposite, nextTest } from './guard.ts';
import { PersistentMap } from './persistent-map.ts';
import type { ClassSet, Slot } from './slots.ts';

/**
 * What a slot may have before a step. An open value is one that is not chosen yet, since nothing has asked for it. One that
 * is chosen in part, such as "below 500" where a table is yet to ask more, is in a span. Spans are numbered after the classes.
 */
export interface Holding {
  readonly classes: ClassSet;
  readonly mayBeOpen: boolean;
}

/** How the net at hand keeps its slots. */
export interface Keeping {
  /** The classes that an open value stands for. */
  openClasses(slot: Slot): ClassSet;
  initialClasses(slot: Slot): ClassSet;
  anyClasses(slot: Slot): ClassSet;
  /** One of each set of these classes that nothing tells apart. */
  distinct(slot: Slot, classes: ClassSet): ClassSet;
  /** By number, the classes of each span. */
  spansOf(slot: Slot): ReadonlyMap<number, ClassSet>;
  /** Its value is never left open. */
  isEager(slot: Slot): boolean;
  /** Throws if the net may not have so many more variants. */
  makeRoom(variants: number): void;
  tick(work?: number): void;
}

/** One way that the values can go in a step. */
export interface DataVariant {
  /** What the slots must have before it. No class at all means open. */
  readonly needs: ReadonlyMap<Slot, ClassSet>;
  /** The new class of each slot that it changes, or undefined for open. */
  readonly gives: ReadonlyMap<Slot, number | undefined>;
  /** The values that it settles, whether or not they are kept. */
  readonly chooses: ReadonlyMap<Slot, ClassSet>;
  /** Those of them that were chosen in part before. */
  readonly refines?: ReadonlySet<Slot>;
  /**
   * If no flow accepts the values: the case is `stuck`, or they are taken to have been others; `supplied` if they were not
   * set, and else `redrawn`.
   */
  readonly rejection?: 'stuck' | 'supplied' | 'redrawn';
}

const MAX_VARIANTS = 50_000;

/** A value during a step. Copies share one. */
interface Cell {
  readonly slot: Slot;
  /** It was in the slot's places; it was open; it is new, and up to code or a person; or the step worked it out. */
  readonly source: 'held' | 'open' | 'free' | 'fixed';
  readonly whole: ClassSet;
  /** For an open value: the span that it was in. */
  readonly span?: number;
}

interface Store {
  readonly cells: PersistentMap<Slot, Cell>;
  readonly classes: PersistentMap<Cell, ClassSet>;
  readonly rejection?: DataVariant['rejection'];
}

/** Runs the operations of one step on sets of classes, and splits a set only where a guard or a later step tells its members apart. */
export class StepExecution {
  readonly #keeping: Keeping;
  readonly #holdingOf: (slot: Slot) => Holding;
  readonly #isKept: (slot: Slot) => boolean;
  readonly #spanFor: (slot: Slot, classes: ClassSet) => number | undefined;
  readonly #operations: Operation[] = [];
  /** By operation, the slots that later ones read. */
  readonly #readLater: ReadonlySet<Slot>[] = [];
  readonly #variants = new Map<string, DataVariant>();
  readonly #numbers = new Map<Slot, number>();
  #work = 0;

  constructor(
    operations: readonly Operation[],
    keeping: Keeping,
    holdingOf: (slot: Slot) => Holding,
    isKept: (slot: Slot) => boolean,
    spanFor: (slot: Slot, classes: ClassSet) => number | undefined,
  ) {
    this.#spanFor = spanFor;
    [this.#keeping, this.#holdingOf, this.#isKept] = [keeping, holdingOf, isKept];
    let later = new Set<Slot>();
    for (const operation of operations.toReversed()) {
      const isNeeded = (slot: Slot): boolean => later.has(slot) || isKept(slot);
      if (!operation.choice && ![...operation.writes].some(isNeeded)) continue;
      this.#operations.unshift(operation);
      this.#readLater.unshift(later);
      later = new Set([...later, ...operation.reads]);
    }
  }

  variants(): DataVariant[] {
    let stores: Store[] = [{ cells: new PersistentMap(), classes: new PersistentMap() }];
    this.#operations.forEach((operation, at) => {
      stores = stores.flatMap((store) => (store.rejection === 'stuck' ? store : this.#apply(operation, at, store)));
    });
    for (const store of stores) this.#finish(store);
    return [...this.#variants.values()];
  }

  #count(more: number): void {
    this.#keeping.tick();
    if ((this.#work += more) > 4 * MAX_VARIANTS || more > MAX_VARIANTS)
      throw new LimitReached('size', `one step has more than ${grouped(MAX_VARIANTS)} combinations of values`);
  }

  #apply({ cases, reads, choice }: Operation, at: number, before: Store): Store[] {
    let stores = [before];
    for (const slot of reads) if (!before.cells.get(slot)) stores = stores.flatMap((store) => this.#load(store, slot));
    return stores.flatMap((store) => [
      ...cases.flatMap((own) => this.#take(own, at, store)),
      ...(choice?.ifNone === 'rejects' ? this.#reject(choice, cases[0], at, store) : []),
    ]);
  }

  #load(store: Store, slot: Slot): Store[] {
    const { classes, mayBeOpen } = this.#holdingOf(slot);
    const spans = [...this.#keeping.spansOf(slot)].filter(([span]) => classes & only(span));
    const held = spans.reduce((rest, [span]) => rest & ~only(span), classes);
    this.#count(1 + spans.length);
    return [
      ...(held ? [withCell(store, { slot, source: 'held', whole: held })] : []),
      ...spans.map(([span, whole]) => withCell(store, { slot, source: 'open', whole, span })),
      ...(mayBeOpen ? [withCell(store, { slot, source: 'open', whole: this.#keeping.openClasses(slot) })] : []),
    ];
  }

  #take({ when, updates }: OperationCase, at: number, store: Store): Store[] {
    if (when === true) return [this.#update(store, updates)];
    const copied = new Set(updates.map(({ value }) => value));
    const matters = new Set<Cell>();
    for (const [slot, cell] of store.cells.toMap())
      if (cell.source === 'held' || this.#isKept(slot) || this.#readLater[at].has(slot) || copied.has(slot))
        matters.add(cell);
    // Of the values that nothing else looks at, one that passes is enough.
    return this.#split(when, store, (cell) => matters.has(cell)).flatMap(([part, rest]) => {
      const passing = this.#satisfy(rest, part);
      return passing ? [this.#update(passing, updates)] : [];
    });
  }

  #reject({ accepts, isStrict }: CompiledChoice, way: OperationCase, at: number, store: Store): Store[] {
    const tested = [...this.#operations[at].tested];
    const areSet = conjoined(tested.map((slot) => ({ slot, classes: ~UNSET })));
    const stuck = isStrict ? this.#take({ when: conjoined([opposite(accepts), areSet]), updates: [] }, at, store) : [];
    const isSettled = ({ source }: Cell): boolean => source === 'held' || source === 'fixed';
    const anew = (slots: readonly Slot[], part: Store, rejection: Store['rejection']): Store[] =>
      this.#take(way, at, {
        ...this.#update(
          part,
          slots.map((slot) => ({ slot, value: 'any' })),
        ),
        rejection,
      });
    const others = this.#split(accepts, store, isSettled).flatMap(([part, rest]) => {
      if (this.#satisfy(rest, part)) return [];
      return this.#split(areSet, part, isSettled).flatMap(([own]) => {
        const settled = tested.filter(
          (slot) => isSettled(own.cells.get(slot)!) || own.cells.get(slot)!.span !== undefined,
        );
        const unset = settled.filter((slot) => classesIn(own, slot) === UNSET);
        if (unset.length > 0) return anew(unset, own, 'supplied');
        return isStrict ? [] : anew(settled, own, 'redrawn');
      });
    });
    return [...stuck.map((own): Store => ({ ...own, rejection: 'stuck' })), ...others];
  }

  /** Cuts the store until the guard asks nothing more of the wanted cells. Gives each part with the rest of the guard. */
  #split(guard: Guard, store: Store, isWanted: (cell: Cell) => boolean): [Store, Guard][] {
    const rest = residualOf(guard, (slot) => classesIn(store, slot));
    const test = nextTest(rest, (slot) => isWanted(store.cells.get(slot)!));
    if (!test) return [[store, rest]];
    this.#count(1);
    return halves(store, test.slot, test.classes).flatMap((half) => this.#split(rest, half, isWanted));
  }

  #satisfy(guard: Guard, store: Store): Store | undefined {
    const rest = residualOf(guard, (slot) => classesIn(store, slot));
    if (typeof rest === 'boolean') return rest ? store : undefined;
    this.#keeping.tick();
    if ('parts' in rest && !rest.isAll) return firstOf(rest.parts, (part) => this.#satisfy(part, store));
    const test = nextTest(rest, () => true)!;
    return firstOf(halves(store, test.slot, test.classes), (half) => this.#satisfy(rest, half));
  }

  #update(store: Store, updates: readonly Update[]): Store {
    if (updates.length === 0) return store;
    const keeping = this.#keeping;
    let { cells, classes } = store;
    for (const { slot, value } of updates) {
      if (typeof value === 'object') {
        cells = cells.with(slot, store.cells.get(value)!);
        continue;
      }
      const whole =
        value === 'any' ? keeping.anyClasses(slot) : value === 'initial' ? keeping.initialClasses(slot) : only(value);
      const isFree = value === 'any' || (value === 'initial' && slot.isInput);
      const cell: Cell = { slot, source: isFree ? 'free' : 'fixed', whole };
      cells = cells.with(slot, cell);
      classes = classes.with(cell, whole);
    }
    return { cells, classes, rejection: store.rejection };
  }

  /** A value that is kept must be one class, unless it is as open as before and has no copy. */
  #finish(store: Store): void {
    const [cells, classes, { rejection }] = [store.cells.toMap(), store.classes.toMap(), store];
    const keeping = this.#keeping;
    const keepers = new Map<Cell, Slot[]>();
    for (const [slot, cell] of cells)
      if (this.#isKept(slot) && !keepers.get(cell)?.push(slot)) keepers.set(cell, [slot]);
    const isUntouched = (cell: Cell, slot: Slot): boolean => cell.slot === slot && cell.source === 'held';
    const spans = new Map<Cell, number>();
    const settling = [...keepers].filter(([cell, [slot, other]]) => {
      if (other) return true;
      if (cell.source === 'held') return !isUntouched(cell, slot);
      if (cell.source === 'fixed' || keeping.isEager(slot)) return true;
      if (classes.get(cell) === keeping.openClasses(slot)) return false;
      // A span stays under the name by which its value is told.
      const span = slot === nameOf(cell, cells) ? this.#spanFor(slot, classes.get(cell)!) : undefined;
      if (span !== undefined) spans.set(cell, span);
      return span === undefined;
    });
    // Where the slot may be open too, its own place is the only sign that it is not.
    for (const [cell] of classes) {
      const isMixed = cell.source === 'held' && this.#holdingOf(cell.slot).mayBeOpen;
      if (isMixed && !settling.some(([own]) => own === cell)) settling.push([cell, []]);
    }
    const options = settling.map(([cell]) => classesOfSet(keeping.distinct(cell.slot, classes.get(cell)!)));
    const combinations = options.reduce((product, { length }) => product * length, 1);
    this.#count(combinations);
    keeping.makeRoom(Math.max(combinations, this.#variants.size));
    keeping.tick(combinations * classes.size);
    const refines = new Set([...classes.keys()].flatMap(({ slot, span }) => (span === undefined ? [] : slot)));
    for (const picks of cartesianProduct(options)) {
      const picked = new Map(settling.map(([cell], at) => [cell, picks[at]]));
      const [needs, chooses] = [new Map<Slot, ClassSet>(), new Map<Slot, ClassSet>()];
      const gives = new Map<Slot, number | undefined>();
      for (const [cell, left] of classes) {
        const { slot, source, whole, span } = cell;
        const now = picked.has(cell) ? only(picked.get(cell)!) : left;
        if (source === 'held' && (now !== this.#holdingOf(slot).classes || picked.has(cell))) needs.set(slot, now);
        if (source === 'open' && this.#holdingOf(slot).classes) needs.set(slot, span === undefined ? 0n : only(span));
        if ((source === 'open' || source === 'free') && now !== whole) chooses.set(nameOf(cell, cells), now);
      }
      for (const [cell, slots] of keepers) {
        for (const slot of slots) {
          const own = picked.get(cell) ?? spans.get(cell);
          const staysOpen = cell.source === 'open' && cell.slot === slot && own === cell.span;
          if (!isUntouched(cell, slot) && !staysOpen) gives.set(slot, own);
        }
      }
      const key = `${this.#keyOf(needs)} ${this.#keyOf(gives)} ${rejection}`;
      if (!this.#variants.has(key)) this.#variants.set(key, { needs, gives, chooses, refines, rejection });
    }
  }

  #keyOf(values: ReadonlyMap<Slot, unknown>): string {
    const numbers = this.#numbers;
    const numberOf = (slot: Slot): number => numbers.get(slot) ?? numbers.set(slot, numbers.size).size - 1;
    return Array.from(values, ([slot, value]) => `${numberOf(slot)}:${String(value)}`)
      .sort()
      .join();
  }
}

/** A value is told by the name that it has in the process, and not in a task. */
function nameOf(cell: Cell, cells: ReadonlyMap<Slot, Cell>): Slot {
  if (cell.span !== undefined) return cell.slot;
  let outer = cell.slot;
  for (const [slot, own] of cells) if (own === cell && !slot.inputs && slot.scope < outer.scope) outer = slot;
  return outer;
}

function classesIn({ cells, classes }: Store, slot: Slot): ClassSet {
  return classes.get(cells.get(slot)!)!;
}

function withCell({ cells, classes, rejection }: Store, cell: Cell): Store {
  return { cells: cells.with(cell.slot, cell), classes: classes.with(cell, cell.whole), rejection };
}

function halves(store: Store, slot: Slot, classes: ClassSet): Store[] {
  const [cell, whole] = [store.cells.get(slot)!, classesIn(store, slot)];
  return [whole & classes, whole & ~classes].map((half) => ({
    ...store,
    classes: store.classes.with(cell, half),
  }));
}

function firstOf<T, Found>(items: readonly T[], find: (item: T) => Found | undefined): Found | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}
