import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { VariableWrite } from '../../models/data/variables.ts';
import type { Choices } from './choices.ts';
import { isSure } from './handovers.ts';
import { OPAQUE } from './holders.ts';
import { type DataLead, isHandedCopy, type Reach } from './reach.ts';
import type { Telling } from './telling.ts';
import type { DataSetting, Vantage } from './vantage.ts';

/** What the observer gets depends on a variable that decides a task, or that the task writes. */
export interface TaskDependence {
  /** With `compared`, the observer may notice whether a value has changed; with `recognised`, which write gave it. */
  readonly role: 'decides' | 'written' | 'compared' | 'recognised';
  readonly reach: Reach;
  /** The one that writes the variable, or tests it. */
  readonly element: number;
}

type NoticedWrite = TaskDependence & { readonly role: 'compared' | 'recognised' };

/** The ways by which some variables get to the observer. */
export interface Ways {
  /** Those whose manner the files do not tell. */
  readonly dependences: readonly DataLead[];
  /** Those that the net follows. */
  readonly clues: readonly Reach[];
}

/** One value, with all the places that it gets to. */
interface Spread {
  readonly rank: number;
  readonly reaches: readonly Reach[];
}

/** Finds what one observer may learn beyond what its view shows, since classes of values do not tell all. */
export class Dependences {
  readonly #setting: DataSetting;
  readonly #vantage: Vantage;
  readonly #choices: Choices;
  readonly #telling: Telling;
  /** The choices that it may work out, and the elements that it would then learn more of. */
  #unmasked: { readonly known: readonly TaskDependence[]; readonly elements: ReadonlySet<number> } | undefined;
  #noticed: readonly NoticedWrite[] | undefined;
  /** By element, the values that it writes or that decide it. */
  #bearing: ReadonlyMap<number, readonly { readonly spread: Spread }[]> | undefined;

  constructor(setting: DataSetting, vantage: Vantage, choices: Choices, telling: Telling) {
    [this.#setting, this.#vantage, this.#choices, this.#telling] = [setting, vantage, choices, telling];
  }

  waysOf(variables: readonly number[], budget: Budget): Ways {
    const reaches = variables.flatMap((variable) => this.#vantage.reachesOf(variable, budget));
    const observed = reaches.filter((reach) => this.#isObserved(reach, budget));
    const decidesChange = ({ by, element }: Reach): boolean =>
      by === 'condition' &&
      this.#noticedWrites(budget).some((write) => this.#choices.decidedBy(element).has(write.element));
    const direct = [...observed.filter(({ fidelity }) => fidelity === OPAQUE), ...reaches.filter(decidesChange)];
    return {
      dependences:
        direct.length > 0 ? direct : variables.flatMap((variable) => this.#waysToItsMaking(variable, budget)),
      clues: observed.filter(({ fidelity }) => fidelity !== OPAQUE),
    };
  }

  /** What keeps the model from proving that the observer learns nothing of these elements, if anything does. */
  ofTask(elements: readonly number[], budget: Budget): TaskDependence | undefined {
    return this.#bearingOn(elements, elements, budget);
  }

  /** What it observes may tell of the values that the variable is made from, of its writes, or of the choices that test it. */
  #waysToItsMaking(variable: number, budget: Budget): DataLead[] {
    const { values, reaches } = this.#setting;
    const sources = reaches.ancestorsOf(variable);
    const isOnTheWay = ({ variable: one }: VariableWrite): boolean => one === variable || sources.has(one);
    // The net itself follows copies and tables.
    const shared = [...sources].flatMap(([source, { isComputed }]) =>
      this.#vantage
        .reachesOf(source, budget)
        .filter((reach) => (isComputed || reach.fidelity === OPAQUE) && !reach.writes.some(isOnTheWay))
        .filter((reach) => this.#isObserved(reach, budget) && reaches.feeds(reach, variable, budget))
        .map((reach): DataLead => ({ ...reach, source: 'computed' })),
    );
    if (shared.length > 0) return shared;
    const related = [variable, ...sources.keys()];
    const all = related.flatMap((one) => values.variables[one].writes);
    const writes = all.filter((write) => this.#isOptional(write));
    // What an expression gives may depend on which of the stated writes take place, and may differ from what they give.
    const telling = (all.some(({ how }) => how === 'computed') ? writes : []).find(
      ({ how, element }) =>
        how !== 'free' && this.#telling.tellsOfWriter(element, () => this.#optionalWriters(), budget),
    );
    if (telling) {
      const [origin, { id }] = [{ variable: telling.variable }, this.#setting.behaviour.elements[telling.element]];
      const source = telling.variable === variable ? undefined : 'computed';
      return [{ origin, holder: telling.variable, writes: [], by: 'write', id, source }];
    }
    const writers = writes.map(({ element }) => element).filter((writer) => !this.#isPlainToSee(writer));
    const testers = related.flatMap((one) =>
      this.#vantage.reachesOf(one, budget).flatMap(({ by, element }) => (by === 'condition' ? element : [])),
    );
    const deciding =
      (writers.length > 0 ? this.#bearingOn(writers, [], budget) : undefined) ??
      this.#unmasking(
        testers.filter((tester) => this.#telling.isFelt(tester)),
        budget,
      );
    return deciding ? [{ ...deciding.reach, source: 'related' }] : [];
  }

  #isOptional({ element }: VariableWrite): boolean {
    return this.#choices.decidersOf(element).length > 0;
  }

  #optionalWriters(): number[] {
    const writes = this.#setting.values.variables.flatMap((own) => own.writes);
    return [
      ...new Set(writes.flatMap((write) => (write.how !== 'free' && this.#isOptional(write) ? write.element : []))),
    ];
  }

  /** Whether it is one of the observer's tasks, and looks like no other. */
  #isPlainToSee(task: number): boolean {
    const { elements } = this.#setting.behaviour;
    const { ownTasks } = this.#vantage;
    return (
      ownTasks.has(task) &&
      [...ownTasks].every((other) => other === task || elements[other].name !== elements[task].name)
    );
  }

  /** What may show whether these elements run. Of the `writers`, a value that they write counts too. */
  #bearingOn(elements: readonly number[], writers: readonly number[], budget: Budget): TaskDependence | undefined {
    const bearing = (this.#bearing ??= this.#spreadsByElement(budget));
    const spreads = new Set(elements.flatMap((element) => bearing.get(element)?.map(({ spread }) => spread) ?? []));
    for (const { reaches } of [...spreads].sort((a, b) => a.rank - b.rank)) {
      const found = this.#shownBy(reaches, elements, writers, budget);
      if (found) return found;
    }
    const noticed = this.#noticedWrites(budget).find(({ element }) =>
      elements.some((task) => this.#choices.mayGoTogether(task, element, this.#telling.choosers)),
    );
    return noticed ?? this.#unmasking(elements, budget);
  }

  /** A choice that the observer may work out, if its other flows were the alibis of one of these elements. */
  #unmasking(elements: readonly number[], budget: Budget): TaskDependence | undefined {
    if (elements.length === 0) return undefined;
    if (!this.#unmasked) {
      const known = [...groupBy(this.#allReaches(budget), ({ origin }) => origin).values()].flatMap((reaches) => {
        const tests = reaches.filter(({ by, element }) => by === 'condition' && this.#telling.isFelt(element));
        return tests.flatMap((test): TaskDependence[] => {
          const reach = reaches.find((one) => this.#mayTellOutcome(one, test) && this.#isObserved(one, budget));
          return reach ? [{ role: 'decides', reach, element: test.element }] : [];
        });
      });
      const choosers = new Set(known.map(({ element }) => element));
      this.#unmasked = { known, elements: known.length > 0 ? this.#telling.unmaskedBy(choosers, budget) : choosers };
    }
    const { known, elements: unmasked } = this.#unmasked;
    return elements.some((element) => unmasked.has(element)) ? known[0] : undefined;
  }

  #allReaches(budget: Budget): Reach[] {
    return this.#setting.values.variables.flatMap((_, variable) => this.#vantage.reachesOf(variable, budget));
  }

  #spreadsByElement(budget: Budget): Map<number, { spread: Spread }[]> {
    const pairs = [...groupBy(this.#allReaches(budget), ({ origin }) => origin)].flatMap(
      ([{ write }, reaches], rank) => {
        const spread = { rank, reaches };
        const testers = new Set(reaches.flatMap(({ by, element }) => (by === 'condition' ? element : [])));
        const decided = [...testers].flatMap((tester) => [...this.#choices.decidedBy(tester)]);
        return [...new Set([...(write ? [write.element] : []), ...decided])].map((element) => ({ element, spread }));
      },
    );
    return groupBy(pairs, ({ element }) => element);
  }

  /** The reaches are those of one value. */
  #shownBy(
    reaches: readonly Reach[],
    elements: readonly number[],
    writers: readonly number[],
    budget: Budget,
  ): TaskDependence | undefined {
    const { write } = reaches[0].origin;
    const isWritten = write !== undefined && writers.includes(write.element);
    const deciding = reaches.filter(
      ({ by, element }) => by === 'condition' && elements.some((task) => this.#choices.decidedBy(element).has(task)),
    );
    for (const reach of reaches) {
      const isOpaque = reach.fidelity === OPAQUE;
      // What is handed over tells more than its class, such as that it has changed.
      const showsWrite =
        isWritten && (isOpaque || (reach.by !== 'condition' && !['constant', 'table'].includes(write.how)));
      const shownChoice = deciding.find((test) => this.#mayTellOutcome(reach, test));
      if ((showsWrite || shownChoice) && this.#isObserved(reach, budget))
        return showsWrite
          ? { role: 'written', reach, element: write.element }
          : { role: 'decides', reach, element: shownChoice!.element };
    }
    return undefined;
  }

  /** Whether one reach of a value may tell how a test of it comes out, in a way that the net does not follow. */
  #mayTellOutcome(reach: Reach, test: Reach): boolean {
    // What a performer chooses is no clearer for a constant that its own task starts with.
    const { write, variable } = reach.origin;
    const isMasked = write?.isAtStart && write.how === 'constant';
    const isChosen = test.writes[0]?.how === 'free' && test.writes[0].element === write?.element;
    if (isMasked && isChosen && this.#setting.values.variables[variable].scope === write.element) return false;
    // The net itself relates a variable to the exact conditions on it.
    const isFollowed =
      test.holder === reach.holder &&
      ((reach.by === 'condition' && test.element === reach.element) || (this.#isExact(test) && this.#isExact(reach)));
    return (reach.fidelity === OPAQUE || test.fidelity === OPAQUE) && !isFollowed;
  }

  /** The writes of which the observer may tell whether they have happened, by more than the classes of their values. */
  #noticedWrites(budget: Budget): readonly NoticedWrite[] {
    if (this.#noticed) return this.#noticed;
    const reaches = this.#allReaches(budget);
    const writesOf = (own: readonly Reach[], role: NoticedWrite['role']): NoticedWrite[] =>
      own.flatMap((reach) =>
        [reach.origin.write ?? [], reach.writes].flat().map(({ element }) => ({ role, reach, element })),
      );
    return (this.#noticed = [
      ...writesOf(this.#compared(reaches), 'compared'),
      ...writesOf(recognisable(reaches), 'recognised'),
    ]);
  }

  /** Where a task may be handed one of several values, and the observer also has one of those from elsewhere. */
  #compared(reaches: readonly Reach[]): Reach[] {
    const known = reaches.filter(
      (reach) => isHandedCopy(reach) && ['free', 'computed', undefined].includes(reach.origin.write?.how),
    );
    const byOrigin = groupBy(known, ({ origin }) => origin);
    const isSeenTwice = (reach: Reach): boolean =>
      this.#choices.repeats(reach.element) ||
      byOrigin.get(reach.origin)!.some((other) => placeOf(other) !== placeOf(reach));
    return rivals(known, placeOf).flatMap((own) => (own.some(isSeenTwice) ? own : []));
  }

  #isExact({ by, holder, element }: Reach): boolean {
    if (by !== 'condition') return isSure({ by });
    return this.#setting.values.variables[holder].tests.every((one) => one.element !== element || one.isExact);
  }

  #isObserved({ by, element }: Reach, budget: Budget): boolean {
    return by !== 'condition' || this.#telling.tellsOfChoice(element, budget);
  }
}

function placeOf({ id, holder, by }: Reach): string {
  return `${holder} ${id} ${by === 'entry'}`;
}

/** What is handed over at one place, where that has several origins. */
function rivals(reaches: readonly Reach[], keyOf: (reach: Reach) => string): Reach[][] {
  const handed = reaches.filter(({ by }) => by !== 'entry' && by !== 'condition');
  return [...groupBy(handed, keyOf).values()].filter((own) => own.some(({ origin }) => origin !== own[0].origin));
}

/** Where a variable has several writes, and one who knows the model may tell them apart by an expression that is not followed. */
function recognisable(reaches: readonly Reach[]): Reach[] {
  const isTelling = ({ origin: { write }, fidelity }: Reach): boolean =>
    write?.how === 'computed' || (fidelity === OPAQUE && (write?.how === 'constant' || write?.how === 'table'));
  return rivals(reaches, (reach) => `${reach.origin.variable} ${placeOf(reach)}`).flatMap((own) =>
    own.some(isTelling) ? own : [],
  );
}
