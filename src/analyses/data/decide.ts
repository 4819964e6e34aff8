import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { type DataPredicate, NOT_SET } from '../../models/data/variables.ts';
import type { Approximation } from '../../models/process/approximation.ts';
import { doubtOn } from '../../models/process/doubt.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { needsCoreForValues, searchable } from '../behaviour/overlap.ts';
import { type Observer, visibleElements } from '../opacity/observer/observer.ts';
import type { ObserverViews, Starter } from '../opacity/observer/view.ts';
import { seenBy } from '../opacity/observer/witness.ts';
import type { DisclosingRun } from '../opacity/task/estimator.ts';
import type { TaskSecret } from '../opacity/task/secret.ts';
import { FEW_COMBINATIONS, inLightBatches, valueCount } from './batches.ts';
import { Choices } from './choices.ts';
import { Dependences, type TaskDependence, type Ways } from './dependence.ts';
import type { DataValues } from './handovers.ts';
import { Learner, type Learning } from './learner.ts';
import { isHandedCopy, type Reach, Reaches } from './reach.ts';
import { isMirror, needsWatching, predicateSecret, settingSecrets, type ValueSecret, valueSecrets } from './secrets.ts';
import { Telling } from './telling.ts';
import { type DataSetting, Vantage } from './vantage.ts';
import { type DataView, DataViews } from './views.ts';

type ValueFacts = Learning<ValueSecret>['facts'];
type Deduced = ReadonlyMap<number, Learning<ValueSecret>>;

/** The observer may well know more than it observes, from what it fills in itself. */
interface ByEntries<Secret> {
  readonly reason: string;
  /** What it would be sure of then. */
  readonly facts: Learning<Secret>['facts'];
}

/** What one observer gets to know of one variable. The first of `receipts`, `facts` and `dependences` with an entry gives the level. */
export interface VariableDecision extends Ways {
  readonly variable: number;
  /** Where it is surely handed over, itself or as a copy. */
  readonly receipts: readonly Reach[];
  readonly facts: ValueFacts;
  /** Their observations are real, but their runs may take hidden flows that the values rule out. */
  readonly isLoose?: boolean;
  /** What anyone who knows the model knows of it. */
  readonly settled?: ValueFacts;
  /** Why it may get to know more. */
  readonly byEntries?: ByEntries<ValueSecret>;
  readonly doubt?: Approximation;
  readonly limit?: LimitReached;
  readonly mend?: Learning<ValueSecret>['mend'];
}

export interface PredicateDecision extends Learning<TaskSecret>, Ways {
  /** It is true before any of its variables is set. */
  readonly isTrueAtFirst: boolean;
  readonly byEntries?: ByEntries<TaskSecret>;
}

interface ObserverParts {
  readonly vantage: Vantage;
  readonly telling: Telling;
  readonly dependences: Dependences;
}

/** Decides what observers get to know of the variables of one model. */
export class DataSolver {
  readonly behaviour: Behaviour;
  readonly values: DataValues;
  readonly #setting: DataSetting;
  readonly #choices: Choices;
  readonly #learner = new Learner();
  readonly #known = new WeakMap<Observer, ObserverParts>();

  constructor(model: ProcessModel, behaviour: Behaviour, start: Starter) {
    const values = model.values!;
    const reaches = new Reaches(behaviour, values);
    const views = new DataViews(model, behaviour, start);
    [this.behaviour, this.values] = [behaviour, values];
    this.#setting = { behaviour, values, reaches, views };
    this.#choices = new Choices(
      values.control.net,
      values.variables.flatMap(({ tests }) => tests),
    );
  }

  viewsOf(observer: Observer, budget: Budget): ObserverViews {
    return this.vantageOf(observer).views(budget);
  }

  vantageOf(observer: Observer): Vantage {
    return this.#of(observer).vantage;
  }

  /** For the `table` of a large model, the choices that bear on nothing are left free. */
  decide(
    observer: Observer,
    variables: readonly number[],
    purpose: 'check' | 'table',
    budget: Budget,
  ): VariableDecision[] {
    const { vantage, telling, dependences } = this.#of(observer);
    const handed = variables.map((variable) => this.#receiptsOf(vantage, variable, budget));
    const isReceived = ({ receipts }: (typeof handed)[number]): boolean => receipts.some(({ by }) => by !== 'entry');
    const open = handed
      .filter((own) => !isReceived(own) && (purpose === 'check' || !vantage.isAuthorOf(own.variable)))
      .map(({ variable }) => variable);
    const isLoose = purpose === 'table' && telling.idleChoices().size > 0 && !this.behaviour.isSmall!(budget);
    // In a table, that its own task sets a variable is no deduction.
    const setByIt = new Set(
      this.values.variables.flatMap(({ name, writes }) =>
        purpose === 'table' && writes.some(({ element }) => vantage.ownTasks.has(element)) ? name : [],
      ),
    );
    const newsIn = (learnt: Deduced, variable: number): ValueFacts =>
      newsOf(learnt.get(variable)!.facts, setByIt.has(this.values.variables[variable].name));
    // What it learns with its own entries in view is decided again without them.
    const entered = open.length > 0 ? vantage.widest(budget).entered : [];
    const informed = this.#deduce(observer, open, { entered, isLoose }, budget);
    const again = open.filter((variable) => entered.length > 0 && newsIn(informed, variable).length > 0);
    const observed = new Map([...informed, ...this.#deduce(observer, again, { entered: [], isLoose }, budget)]);
    return handed.map((own) => {
      const { variable } = own;
      const receipts = own.receipts.filter(({ by }) => by !== 'entry');
      if (!observed.has(variable)) return { variable, receipts, facts: [], dependences: [], clues: [] };
      const { facts, doubts, limit, mend } = observed.get(variable)!;
      const settled = facts.filter(({ secret, isSettled }) => isSettled && !secret.isOther);
      const doubt = own.doubt ?? [...doubts.values()][0];
      const guessed = again.includes(variable) ? newsIn(informed, variable) : [];
      const ownValues = vantage.filledIn.has(variable) ? [variable] : own.receipts.map(({ holder }) => holder);
      const entries = ownValues.length > 0 ? ownValues : guessed.length > 0 ? entered : [];
      return {
        variable,
        receipts,
        facts: newsIn(observed, variable),
        isLoose,
        settled,
        doubt,
        limit,
        mend,
        ...dependences.waysOf([variable], budget),
        ...(entries.length > 0 && { byEntries: { reason: vantage.entryReason(entries), facts: guessed } }),
      };
    });
  }

  decidePredicate(observer: Observer, predicate: DataPredicate, budget: Budget): PredicateDecision {
    const { vantage, dependences } = this.#of(observer);
    const { views, reaches } = this.#setting;
    const { variables } = predicate;
    const widest = vantage.widest(budget);
    const holders = variables.flatMap((variable) => reaches.holdersOf(variable));
    const shown = vantage.handed(budget).filter((one) => !widest.limit || holders.includes(one));
    const sources = variables.flatMap((variable) => [variable, ...reaches.sourcesOf(variable)]);
    const entered = [...new Set([...widest.entered, ...sources.filter((one) => vantage.filledIn.has(one))])];
    const users = variables.flatMap((variable) => reaches.usersOf(variable));
    const isTrueAtFirst =
      variables.every((one) => !this.values.variables[one].isInput) && predicate.holds(variables.map(() => NOT_SET));
    const learn = (known: readonly number[]): Learning<TaskSecret> => {
      const focus = { shown, entered: known, secret: variables, isJoint: variables.length > 1 };
      const view = views.of(observer, focus, budget);
      return this.#learner.learn(view, isTrueAtFirst ? [] : [predicateSecret(view, predicate, users)], budget);
    };
    const informed = learn(entered);
    const guessed = informed.facts.filter(({ isSure }) => isSure && entered.length > 0);
    const learning = guessed.length > 0 ? learn([]) : informed;
    return {
      ...learning,
      ...dependences.waysOf(variables, budget),
      ...(guessed.length > 0 && { byEntries: { reason: vantage.entryReason(entered), facts: guessed } }),
      isTrueAtFirst,
      limit: learning.limit ?? vantage.shortfall(budget),
    };
  }

  /** What keeps the model from proving that the observer learns nothing of these elements, if anything does. */
  dependenceOf(observer: Observer, elements: readonly number[], budget: Budget): TaskDependence | undefined {
    return this.#of(observer).dependences.ofTask(elements, budget);
  }

  /** The run in which a value is handed over, replayed. */
  runTo(given: Observer, { route, space }: Reach): DisclosingRun {
    const { states, moves } = route();
    const steps = moves.map((move) => [move]);
    this.behaviour.confirm(space, states, steps);
    const retell: Observer['retell'] = (run) => ({ firing: [...run], values: this.values.valuesIn(run) });
    const viewpoint = { behaviour: this.behaviour, space, observer: { ...given, retell } };
    return { viewpoint, witness: seenBy(viewpoint, { states, steps, noticed: [], endsInSilence: false }) };
  }

  #of(observer: Observer): ObserverParts {
    if (!this.#known.has(observer)) {
      const vantage = new Vantage(this.#setting, observer);
      const telling = new Telling(this.#setting, vantage, this.#choices, this.#learner);
      const dependences = new Dependences(this.#setting, vantage, this.#choices, telling);
      this.#known.set(observer, { vantage, telling, dependences });
    }
    return this.#known.get(observer)!;
  }

  #receiptsOf(
    vantage: Vantage,
    variable: number,
    budget: Budget,
  ): Pick<VariableDecision, 'variable' | 'receipts' | 'doubt'> {
    const { reaches } = this.#setting;
    const behaviour = searchable(this.behaviour, 'values', budget);
    const nameOf = (one: number): string => this.values.variables[one].name;
    // What it fills in, it does not receive. A copy of that under another name is a variable whose value it has.
    const isOwn = ({ by, holder }: Reach): boolean =>
      by === 'entry' && (vantage.filledIn.has(variable) || nameOf(holder) === nameOf(variable));
    const copiesOf = (one: number): Reach[] =>
      vantage.reachesOf(one, budget).filter((reach) => isHandedCopy(reach) && !isOwn(reach));
    const found = copiesOf(variable);
    for (const reach of found.length > 0 ? [] : reaches.sourcesOf(variable).flatMap(copiesOf)) {
      const shared =
        found.length === 0 && reaches.sharedWith(variable, reach, vantage.handings.get(reach.holder)!, budget);
      if (shared) found.push(shared);
    }
    if (behaviour.approximations.length === 0) return { variable, receipts: found };
    const doubts = found.map(({ element, origin, writes, route }) => {
      const elements = [element, ...[...writes, origin.write ?? []].flat().map((write) => write.element)];
      return doubtOn(behaviour, { kind: 'some-run', elements, dependsOnEnds: false, run: route().moves });
    });
    const elements = [...reaches.usersOf(variable), ...visibleElements(behaviour, vantage.observer)];
    const doubt = doubts[0] ?? doubtOn(behaviour, { kind: 'every-run', elements, dependsOnEnds: false });
    return { variable, receipts: found.filter((_, at) => !doubts[at]), doubt };
  }

  #deduce(
    observer: Observer,
    variables: readonly number[],
    { entered, isLoose }: { entered: readonly number[]; isLoose: boolean },
    budget: Budget,
  ): Deduced {
    const { values, reaches, views } = this.#setting;
    const all = values.variables;
    const learnt = new Map<number, Learning<ValueSecret>>();
    const { vantage, telling } = this.#of(observer);
    const idle = telling.idleChoices();
    const isFelt = (holder: number): boolean =>
      vantage.handings.has(holder) || all[holder].tests.some(({ element }) => !idle.has(element));
    const watched = new Set(
      variables.filter((one) => needsWatching(all[one], reaches.holdersOf(one).some(isFelt)) && !isMirror(all, one)),
    );
    const plain = variables.filter((one) => !watched.has(one));
    const isCore = needsCoreForValues(this.behaviour, budget);
    const viewFor = (secret: readonly number[]): DataView | undefined => {
      const widest = vantage.widest(budget);
      const { shown } = widest;
      if (isCore) return vantage.lightView({ shown, entered, secret: secret === plain ? [] : secret }, budget);
      if (secret !== plain)
        return views.of(observer, { shown, entered, secret, ignored: isLoose ? idle : undefined }, budget);
      return entered === widest.entered ? widest.view : vantage.observed(budget);
    };
    const tooMany = new LimitReached(
      'size',
      'there are too many combinations of values beside work that overlaps itself',
    );
    const batches = [plain, ...inLightBatches(values, [...watched], FEW_COMBINATIONS)];
    for (const batch of batches) {
      if (batch.length === 0) continue;
      const view = viewFor(batch);
      if (!view) {
        const compared = batch.filter((one) => valueCount(values, one) > 1);
        if (compared.length < batch.length) batches.push(compared);
        for (const variable of batch)
          learnt.set(variable, { facts: [], doubts: new Map(), limit: tooMany, mend: () => undefined });
        continue;
      }
      const secrets = batch
        .filter((one) => !isMirror(all, one))
        .flatMap((one) =>
          watched.has(one)
            ? valueSecrets(view, one, all[one], reaches.usersOf(one), this.#isWrittenOnce(one))
            : settingSecrets(view, one, all[one], reaches.usersOf(one)),
        );
      const { facts, doubts, limit, mend } = this.#learner.learn(view, secrets, budget, { needsOnlySure: true });
      const factsOn = groupBy(facts, ({ secret }) => secret.variable);
      const doubtsOn = groupBy(doubts, ([secret]) => secret.variable);
      for (const variable of batch) {
        const own = { facts: factsOn.get(variable) ?? [], doubts: new Map(doubtsOn.get(variable)) };
        learnt.set(variable, { ...own, limit: limit ?? vantage.shortfall(budget), mend });
      }
    }
    return learnt;
  }

  #isWrittenOnce(variable: number): boolean {
    const { writes, isInput, cells } = this.values.variables[variable];
    const isSingle = !isInput && writes.length === 1 && cells.length === 1 && this.values.assumed.length === 0;
    return isSingle && this.behaviour.approximations.length === 0 && !this.#choices.repeats(writes[0].element);
  }
}

/** The facts worth telling. With `isWriter`, that the variable is set is none. */
function newsOf(facts: ValueFacts, isWriter: boolean): ValueFacts {
  const news = facts.filter(({ isSure, isSettled }) => isSure && !isSettled);
  const plain = news.filter(
    ({ secret, occurrence }) =>
      !secret.isOther && !(isWriter && secret.valueClass === undefined && occurrence === 'occurs'),
  );
  if (plain.length > 0) return plain;
  // That it is not what it never is says nothing.
  const never = new Set(
    facts.flatMap(({ secret, occurrence, isSettled }) =>
      isSettled && !secret.isOther && occurrence !== 'occurs' ? secret.valueClass : [],
    ),
  );
  return news.filter(
    ({ secret, occurrence }) => secret.isOther && occurrence === 'occurs' && !never.has(secret.valueClass),
  );
}
