import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { needsCoreForValues } from '../behaviour/overlap.ts';
import { seesOnlyMoves, visibleElements } from '../opacity/observer/observer.ts';
import { branchesOf, type Choices } from './choices.ts';
import { isSure } from './handovers.ts';
import { OPAQUE } from './holders.ts';
import type { Learner } from './learner.ts';
import { isHandedCopy, type Reach } from './reach.ts';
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
  readonly dependences: readonly Reach[];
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
  readonly #learner: Learner;
  /** The elements that test a variable. */
  readonly #choosers: ReadonlySet<number>;
  /** The elements whose choice of flow it can learn something about. */
  #telling: ReadonlySet<number> | undefined;
  readonly #knownInputs = new Map<number, Reach | undefined>();
  #idle: ReadonlySet<number> | undefined;
  #noticed: readonly NoticedWrite[] | undefined;
  /** By element, the values that it writes or that decide it. */
  #bearing: ReadonlyMap<number, readonly { readonly spread: Spread }[]> | undefined;

  constructor(setting: DataSetting, vantage: Vantage, choices: Choices, learner: Learner) {
    [this.#setting, this.#vantage, this.#choices, this.#learner] = [setting, vantage, choices, learner];
    this.#choosers = new Set(setting.values.variables.flatMap(({ tests }) => tests.map(({ element }) => element)));
  }

  waysOf(variables: readonly number[], budget: Budget): Ways {
    const reaches = variables.flatMap((variable) => this.#vantage.reachesOf(variable, budget));
    const observed = reaches.filter((reach) => this.#isObserved(reach, budget));
    const decidesChange = ({ by, element }: Reach): boolean =>
      by === 'condition' &&
      this.#noticedWrites(budget).some((write) => this.#choices.decidedBy(element).has(write.element));
    const inputs = variables.flatMap((variable) => this.#knownInputOf(variable, budget) ?? []);
    return {
      dependences: [
        ...observed.filter(({ fidelity }) => fidelity === OPAQUE),
        ...reaches.filter(decidesChange),
        ...inputs,
      ],
      clues: observed.filter(({ fidelity }) => fidelity !== OPAQUE),
    };
  }

  /** What keeps the model from proving that the observer learns nothing of these elements, if anything does. */
  ofTask(elements: readonly number[], budget: Budget): TaskDependence | undefined {
    const bearing = (this.#bearing ??= this.#spreadsByElement(budget));
    const spreads = new Set(elements.flatMap((element) => bearing.get(element)?.map(({ spread }) => spread) ?? []));
    for (const { reaches } of [...spreads].sort((a, b) => a.rank - b.rank)) {
      const found = this.#shownBy(reaches, elements, budget);
      if (found) return found;
    }
    return this.#noticedWrites(budget).find(({ element }) =>
      elements.some((task) => this.#choices.mayGoTogether(task, element, this.#choosers)),
    );
  }

  /**
   * The choices that make no difference to what the observer sees or to any value. A question about data need not follow
   * their conditions, nor hold a value for them.
   */
  idleChoices(): ReadonlySet<number> {
    if (this.#idle) return this.#idle;
    const { behaviour, values } = this.#setting;
    const felt = new Set([
      ...this.#felt(),
      ...behaviour.approximations.flatMap(({ elements }) => elements),
      ...values.assumed.flatMap(({ element, isFresh }) => (isFresh ? element : [])),
      ...values.variables.flatMap(({ tests }) => tests.flatMap(({ element, isTotal }) => (isTotal ? [] : element))),
    ]);
    const isIdle = (chooser: number): boolean =>
      ![chooser, ...this.#choices.decidedBy(chooser)].some((one) => felt.has(one)) && this.#choices.isDetour(chooser);
    const seesOnlyTasks = seesOnlyMoves(this.#vantage.observer) && !behaviour.initialMarkings;
    return (this.#idle = new Set(seesOnlyTasks ? [...this.#choosers].filter(isIdle) : []));
  }

  /** The elements that show, that hand it a value, or that write a variable. */
  #felt(): number[] {
    const { behaviour, values } = this.#setting;
    const handing = [...this.#vantage.handings.values()].flat().map(({ move }) => behaviour.moves[move].element);
    const writers = values.variables.flatMap(({ writes }) => writes.map(({ element }) => element));
    return [...visibleElements(behaviour, this.#vantage.observer), ...handing, ...writers];
  }

  /** If the observer has all that an expression makes the variable from, and so may work it out: how it gets one of those. */
  #knownInputOf(variable: number, budget: Budget): Reach | undefined {
    if (this.#knownInputs.has(variable)) return this.#knownInputs.get(variable);
    // A value that is made from itself needs another write to start from.
    this.#knownInputs.set(variable, undefined);
    for (const { how, from } of this.#setting.values.variables[variable].writes) {
      if (how === 'free') continue;
      const had = from.map((source) => this.#vantage.reachesOf(source, budget).find(isHandedCopy));
      const computed = from.map((source, at) => (had[at] ? undefined : this.#knownInputOf(source, budget)));
      if (from.some((_, at) => !had[at] && !computed[at])) continue;
      // The net itself follows copies and tables.
      const reach = computed.find(Boolean) ?? (how === 'computed' ? had[0] : undefined);
      if (reach) return this.#knownInputs.set(variable, { ...reach, source: 'computed' }).get(variable);
    }
    return undefined;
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
  #shownBy(reaches: readonly Reach[], elements: readonly number[], budget: Budget): TaskDependence | undefined {
    const { write } = reaches[0].origin;
    const isWritten = write !== undefined && elements.includes(write.element);
    const deciding = reaches.filter(
      ({ by, element }) => by === 'condition' && elements.some((task) => this.#choices.decidedBy(element).has(task)),
    );
    for (const reach of reaches) {
      const isOpaque = reach.fidelity === OPAQUE;
      // What is handed over tells more than its class, such as that it has changed.
      const showsWrite =
        isWritten && (isOpaque || (reach.by !== 'condition' && !['constant', 'table'].includes(write.how)));
      // The net itself relates a variable to the exact conditions on it.
      const isRelated = (test: Reach): boolean =>
        test.holder === reach.holder &&
        ((reach.by === 'condition' && test.element === reach.element) || (this.#isExact(test) && this.#isExact(reach)));
      const shownChoice = deciding.find((test) => (isOpaque || test.fidelity === OPAQUE) && !isRelated(test));
      if ((showsWrite || shownChoice) && this.#isObserved(reach, budget))
        return showsWrite
          ? { role: 'written', reach, element: write.element }
          : { role: 'decides', reach, element: shownChoice!.element };
    }
    return undefined;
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
    return by !== 'condition' || (this.#telling ??= this.#tellingChoices(budget)).has(element);
  }

  /** A choice tells if it bears on a step that shows, or on a variable, and the observer learns something of its branches. */
  #tellingChoices(budget: Budget): Set<number> {
    const { behaviour, values } = this.#setting;
    const felt = new Set(this.#felt());
    const choosers = new Set(
      [...this.#choosers].filter((chooser) => [...this.#choices.decidedBy(chooser)].some((one) => felt.has(one))),
    );
    // The core of a model proves no choice hidden.
    if (needsCoreForValues(behaviour, budget)) return choosers;
    const { view, limit, unfollowed } = this.#vantage.widest(budget);
    if (limit ?? unfollowed.length > 0) return choosers;
    const branches = branchesOf(view.behaviour.net!, choosers, values.firstPlace).map((moves) => ({
      elements: [view.behaviour.moves[moves[0]].element],
      moves,
    }));
    const { facts, doubts, limit: open } = this.#learner.learn(view, branches, budget);
    const told = [...facts.filter(({ isSettled }) => !isSettled).map(({ secret }) => secret), ...doubts.keys()];
    return open ? choosers : new Set(told.map(({ elements }) => elements[0]));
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
