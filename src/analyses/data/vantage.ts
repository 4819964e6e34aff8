import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { firstFew, listed } from '../../base/words.ts';
import type { VariableWrite } from '../../models/data/variables.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { needsCoreForValues } from '../behaviour/overlap.ts';
import { type Observer, visibleMoves } from '../opacity/observer/observer.ts';
import type { ObserverViews } from '../opacity/observer/view.ts';
import { areFewAtOnce, FEW_COMBINATIONS, inLightBatches, valueCount } from './batches.ts';
import { type DataValues, ownEntries, type Handing, handingsOf, isShown, ownStarts } from './handovers.ts';
import type { Reach, Reaches } from './reach.ts';
import type { DataView, DataViews, Focus } from './views.ts';
import { variableText } from './words.ts';

/** Values that are handed over together multiply. Past this many states they are shown a few at a time. */
const VIEW_STATES = 100_000;
/** What the observer fills in is held until its last use, and so may have fewer. */
const MOST_ENTERED = 2 ** 11;
/** The core of a model proves nothing kept, so its values are worth only so many times its moves, and so many states. */
const LIGHT = { growth: 3, states: 10_000 };
const MOST_NAMED = 4;

/** What all the observers of one model share. */
export interface DataSetting {
  readonly behaviour: Behaviour;
  readonly values: DataValues;
  readonly reaches: Reaches;
  readonly views: DataViews;
}

/** The view with as much as can be followed at once. */
interface WidestView {
  readonly view: DataView;
  /** The same without what it fills in, if that has been made. */
  readonly observed?: DataView;
  readonly shown: readonly number[];
  /** With it, the view shows none of the values that the observer is handed. */
  readonly limit?: LimitReached;
  /** Those that it fills in, and that the view follows. */
  readonly entered: readonly number[];
  /** What it knows and could draw conclusions from, though the view does not follow it. */
  readonly unfollowed: readonly number[];
}

/** The values that one observer is handed or fills in, and the model as it sees it with those. */
export class Vantage {
  readonly observer: Observer;
  /** By variable. */
  readonly handings: ReadonlyMap<number, readonly Handing[]>;
  /** The variables that it fills in, each with an element at which it does. */
  readonly filledIn: ReadonlyMap<number, number>;
  readonly ownTasks: ReadonlySet<number>;
  readonly #setting: DataSetting;
  readonly #entries: readonly VariableWrite[];
  readonly #reaches = new Map<number, readonly Reach[]>();
  #handed: readonly number[] | undefined;
  #widest: WidestView | undefined;
  #shortfall: LimitReached | undefined;

  constructor(setting: DataSetting, observer: Observer) {
    const { behaviour, values } = setting;
    [this.#setting, this.observer] = [setting, observer];
    this.handings = groupBy(handingsOf(behaviour.net!, values, observer), ({ variable }) => variable);
    this.ownTasks = new Set(ownStarts(behaviour.net!, observer).keys());
    this.#entries = ownEntries(behaviour.net!, values, observer);
    this.filledIn = new Map(this.#entries.map((own) => [own.variable, own.element]));
  }

  /** Whether it fills the variable in, and no one else writes it. */
  isAuthorOf(variable: number): boolean {
    const { writes, isInput } = this.#setting.values.variables[variable];
    return !isInput && writes.length > 0 && writes.every((write) => this.#entries.includes(write));
  }

  reachesOf(variable: number, budget: Budget): readonly Reach[] {
    if (!this.#reaches.has(variable))
      this.#reaches.set(variable, this.#setting.reaches.of(variable, this.handings, budget));
    return this.#reaches.get(variable)!;
  }

  /** A form reads the fields that it fills in. If those are never set before, it shows nothing, and no view need hold them. */
  handed(budget: Budget): readonly number[] {
    const { behaviour, values } = this.#setting;
    const isNeverSet = (variable: number): boolean => {
      const { isInput, writes } = values.variables[variable];
      const isEntered = !isInput && writes.every(({ how, isAtStart }) => how === 'free' && !isAtStart);
      if (!isEntered || needsCoreForValues(behaviour, budget)) return false;
      return !this.reachesOf(variable, budget).some(
        ({ by, holder }) => holder === variable && by !== 'condition' && by !== 'entry',
      );
    };
    return (this.#handed ??= [...this.handings].flatMap(([variable, own]) =>
      own.some(isShown) && !isNeverSet(variable) ? variable : [],
    ));
  }

  views(budget: Budget): ObserverViews {
    const { view, limit } = this.widest(budget);
    return limit ? { views: this.#partialViews(view, budget), limit } : { views: [this.observed(budget)] };
  }

  /** The widest view without what it fills in. */
  observed(budget: Budget): DataView {
    const { view, observed, shown, entered } = this.widest(budget);
    return observed ?? (entered.length > 0 ? this.#setting.views.of(this.observer, { shown }, budget) : view);
  }

  /**
   * The view in which it also knows what it fills in, if that may matter. That is no part of its observation, so a leak
   * that only this view has is undecided.
   */
  informed(budget: Budget): { view: DataView; reason: string } | undefined {
    const { view, entered } = this.widest(budget);
    return entered.length > 0 ? { view, reason: this.entryReason(entered) } : undefined;
  }

  entryReason(entered: readonly number[]): string {
    return `${this.observer.name} fills in ${this.#namesOf(entered)} itself, and so may well know`;
  }

  #namesOf(variables: readonly number[]): string {
    const names = new Set(variables.map((variable) => variableText(this.#setting.values.variables[variable].name)));
    return listed(firstFew([...names], MOST_NAMED));
  }

  widest(budget: Budget): WidestView {
    return (this.#widest ??= this.#findWidest(budget));
  }

  /** Why the widest view does not show all that the observer knows, if it does not. */
  shortfall(budget: Budget): LimitReached | undefined {
    const { limit, unfollowed } = this.widest(budget);
    if (limit ?? unfollowed.length === 0) return limit;
    if (this.#shortfall) return this.#shortfall;
    const reason = `${this.observer.name} knows ${this.#namesOf(unfollowed)}, and there are too many combinations of values to follow what it can deduce from that`;
    return (this.#shortfall = new LimitReached('size', reason));
  }

  /** For a model that is cut down to its core: the view, if it costs little. */
  lightView(focus: Focus, budget: Budget): DataView | undefined {
    const { behaviour, views } = this.#setting;
    const isLight = views.hasAtMost(LIGHT.growth * behaviour.moves.length, this.observer, focus, budget);
    return isLight ? this.#tryView(focus, budget, LIGHT.states) : undefined;
  }

  #findWidest(budget: Budget): WidestView {
    const { behaviour, values, views } = this.#setting;
    const [shown, telling] = [this.handed(budget), this.#tellingEntries(budget)];
    if (needsCoreForValues(behaviour, budget)) return this.#widestOfCore(shown, telling, budget);
    const observed = areFewAtOnce(values, shown) && this.#tryView({ shown }, budget);
    if (observed) {
      for (const entered of this.#fewerAndFewer(telling)) {
        const view = entered.length > 0 ? this.#tryView({ shown, entered }, budget) : observed;
        if (view)
          return { view, observed, shown, entered, unfollowed: telling.filter((one) => !entered.includes(one)) };
      }
    }
    const getsAll = shown.some((one) => this.handings.get(one)!.some(({ by }) => by === 'scope'));
    const remedy = getsAll ? ' (say what it needs with "fetches")' : '';
    const reason = `${this.observer.name} is handed too many values to follow them all together${remedy}`;
    const view = views.of(this.observer, { shown: [] }, budget);
    return { view, shown: [], entered: [], unfollowed: telling, limit: new LimitReached('size', reason) };
  }

  /** With all the values if they cost little, or else with those that are compared, or else with none. */
  #widestOfCore(handed: readonly number[], telling: readonly number[], budget: Budget): WidestView {
    const compared = handed.filter((variable) => valueCount(this.#setting.values, variable) > 1);
    const lighter = this.lightView({ shown: compared, entered: telling }, budget);
    if (!lighter) {
      const view = this.#setting.views.of(this.observer, { shown: [] }, budget);
      return { view, shown: [], entered: [], unfollowed: [...handed, ...telling] };
    }
    const unfollowed = handed.filter((one) => !compared.includes(one));
    const view = unfollowed.length > 0 && this.lightView({ shown: handed, entered: telling }, budget);
    return view
      ? { view, shown: handed, entered: telling, unfollowed: [] }
      : { view: lighter, shown: compared, entered: telling, unfollowed };
  }

  /** The variables that it fills in, and whose classes bear on a choice, a decision, or what it is handed later. */
  #tellingEntries(budget: Budget): number[] {
    const { values, reaches } = this.#setting;
    const handed = new Set(this.handed(budget));
    const bears = (holder: number): boolean => {
      const { tests, writes } = values.variables[holder];
      return handed.has(holder) || tests.some(({ isExact }) => isExact) || writes.some(({ how }) => how === 'table');
    };
    // A local result that is mapped out is known by its name in the process.
    const isMappedOut = (variable: number): boolean =>
      values.variables[variable].scope === this.filledIn.get(variable) &&
      this.#entries.some(({ how, from }) => how === 'copy' && from[0] === variable);
    return [...this.filledIn.keys()].filter(
      (variable) =>
        valueCount(values, variable) > 1 && reaches.holdersOf(variable).some(bears) && !isMappedOut(variable),
    );
  }

  *#fewerAndFewer(entered: readonly number[]): Generator<readonly number[]> {
    const { values } = this.#setting;
    if (inLightBatches(values, entered, MOST_ENTERED).length === 1) yield entered;
    const smallest = entered.toSorted((a, b) => valueCount(values, a) - valueCount(values, b));
    const [few = []] = inLightBatches(values, smallest, FEW_COMBINATIONS);
    if (few.length < entered.length) yield few;
    yield [];
  }

  *#partialViews(first: DataView, budget: Budget): Generator<DataView> {
    yield first;
    // Each would have more states than this one, and could prove nothing kept.
    const explore = (): unknown => first.behaviour.reducedSpace!(visibleMoves(first.observer), budget);
    if (budget.try(explore, VIEW_STATES).limit?.limit === 'states') return;
    // A value that is shown is held until then, wherever it is tested.
    for (const shown of inLightBatches(this.#setting.values, this.handed(budget), FEW_COMBINATIONS, () => [0])) {
      const view = this.#tryView({ shown }, budget);
      if (view && view.behaviour !== first.behaviour) yield view;
    }
  }

  #tryView(focus: Focus, budget: Budget, maxStates = VIEW_STATES): DataView | undefined {
    const attempt = budget.try(() => this.#setting.views.of(this.observer, focus, budget), maxStates);
    return attempt.limit?.limit === 'effort' ? undefined : attempt.orThrow();
  }
}
