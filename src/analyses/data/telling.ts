import type { Budget } from '../../base/budget.ts';
import { needsCoreForValues } from '../behaviour/overlap.ts';
import { type Observer, seesOnlyMoves, type Sign, visibleElements } from '../opacity/observer/observer.ts';
import type { View } from '../opacity/observer/view.ts';
import { type TaskSecret, taskSecrets } from '../opacity/task/secret.ts';
import { branchesOf, type Choices } from './choices.ts';
import type { Learner } from './learner.ts';
import type { DataSetting, Vantage } from './vantage.ts';

/** Finds the choices and the writes that one observer can learn something about. */
export class Telling {
  /** The elements that test a variable. */
  readonly choosers: ReadonlySet<number>;
  readonly #setting: DataSetting;
  readonly #vantage: Vantage;
  readonly #choices: Choices;
  readonly #learner: Learner;
  /** The elements that show, that hand it a value, or that write a variable. */
  readonly #felt: ReadonlySet<number>;
  /** Without those that only write. */
  readonly #shown: ReadonlySet<number>;
  #idle: ReadonlySet<number> | undefined;
  #toldChoices: ReadonlySet<number> | undefined;
  #toldWriters: ReadonlySet<number> | undefined;

  constructor(setting: DataSetting, vantage: Vantage, choices: Choices, learner: Learner) {
    const { behaviour, values } = setting;
    [this.#setting, this.#vantage, this.#choices, this.#learner] = [setting, vantage, choices, learner];
    this.choosers = new Set(values.variables.flatMap(({ tests }) => tests.map(({ element }) => element)));
    const handing = [...vantage.handings.values()].flat().map(({ move }) => behaviour.moves[move].element);
    const writers = values.variables.flatMap(({ writes }) => writes.map(({ element }) => element));
    this.#shown = new Set([...visibleElements(behaviour, vantage.observer), ...handing]);
    this.#felt = new Set([...this.#shown, ...writers]);
  }

  /** Whether the choice bears on a step that shows, or on a variable. */
  isFelt(chooser: number): boolean {
    return [...this.#choices.decidedBy(chooser)].some((one) => this.#felt.has(one));
  }

  /**
   * The choices that make no difference to what the observer sees or to any value. A question about data need not follow
   * their conditions, nor hold a value for them.
   */
  idleChoices(): ReadonlySet<number> {
    if (this.#idle) return this.#idle;
    const { behaviour, values } = this.#setting;
    const needed = new Set([
      ...this.#felt,
      ...behaviour.approximations.flatMap(({ elements }) => elements),
      ...values.assumed.flatMap(({ element, isFresh }) => (isFresh ? element : [])),
      ...values.variables.flatMap(({ tests }) => tests.flatMap(({ element, isTotal }) => (isTotal ? [] : element))),
    ]);
    const isIdle = (chooser: number): boolean =>
      ![chooser, ...this.#choices.decidedBy(chooser)].some((one) => needed.has(one)) && this.#choices.isDetour(chooser);
    const seesOnlyTasks = seesOnlyMoves(this.#vantage.observer) && !behaviour.initialMarkings;
    return (this.#idle = new Set(seesOnlyTasks ? [...this.choosers].filter(isIdle) : []));
  }

  /** A choice tells if it is felt, and the observer learns something of its branches. */
  tellsOfChoice(chooser: number, budget: Budget): boolean {
    if (!this.#toldChoices) {
      const felt = [...this.choosers].filter((one) => this.isFelt(one));
      const free = felt.filter((one) => this.#choices.isFree(one) && this.#mayShow(one));
      // That a branch is in every case hides nothing of how often it is taken.
      const isCounted = (one: number): boolean => this.#choices.repeats(one) && this.#mayShow(one);
      this.#toldChoices = new Set([
        ...free,
        ...this.#told(felt, (view, own) => this.#branches(view, own), budget, isCounted),
      ]);
    }
    return this.#toldChoices.has(chooser);
  }

  /** Whether the choice bears on a step that shows, or on a value that may differ by round and that the observer may notice. */
  #mayShow(chooser: number): boolean {
    const { values, reaches } = this.#setting;
    const bearsOnShown = (one: number): boolean => [...this.#repeatedBy(one)].some((own) => this.#shown.has(own));
    const isNoticed = (holder: number): boolean =>
      this.#vantage.handings.has(holder) || values.variables[holder].tests.some(({ element }) => bearsOnShown(element));
    const decided = this.#repeatedBy(chooser);
    return (
      bearsOnShown(chooser) ||
      values.variables.some(
        ({ writes }, variable) =>
          writes.some(({ element, from }) => from.length > 0 && decided.has(element)) &&
          reaches.holdersOf(variable).some(isNoticed),
      )
    );
  }

  /** The number of an activity's rounds bears only on the activity, and on what is in it. */
  #repeatedBy(chooser: number): ReadonlySet<number> {
    const { values } = this.#setting;
    const { elements } = values.control.net;
    const { id, role, hasContent } = elements[chooser];
    const isOnlyRounds = values.variables.every(({ tests }) =>
      tests.every(({ element, decides }) => element !== chooser || decides === 'rounds'),
    );
    const decided = this.#choices.decidedBy(chooser);
    if (!isOnlyRounds || !(role === 'task' || hasContent)) return decided;
    return new Set([...decided].filter((one) => one === chooser || elements[one].aliases.includes(id)));
  }

  /** Whether the observer may learn that this one of the model's `writers` runs, or that it does not. */
  tellsOfWriter(writer: number, writers: () => readonly number[], budget: Budget): boolean {
    return (this.#toldWriters ??= this.#told(writers(), tasksIn, budget)).has(writer);
  }

  /**
   * An alibi may take either flow at a choice, unless the observer can work out which one the values take. These are the
   * other choices, tasks and writers of which it would learn more if it saw the flows that the `known` choices take.
   */
  unmaskedBy(known: ReadonlySet<number>, budget: Budget): Set<number> {
    const view = this.#wholeView(budget);
    if (!view) return new Set();
    const decided = new Set([...known].flatMap((chooser) => [chooser, ...this.#choices.decidedBy(chooser)]));
    const { elements } = view.behaviour;
    const tasks = [...elements.keys()].filter(
      (one) => (elements[one].role === 'task' || this.#felt.has(one)) && this.#choices.decidersOf(one).length > 0,
    );
    const isOpen = (element: number): boolean => !decided.has(element);
    const secrets = [
      ...this.#branches(view, [...this.choosers].filter(isOpen)),
      ...tasksIn(view, tasks.filter(isOpen)),
    ];
    const wiser = { ...view, observer: seeingEach(view.observer, this.#branches(view, [...known])) };
    const more = this.#learnt(wiser, secrets, budget);
    const before = this.#learnt(view, [...more.keys()], budget);
    return new Set([...more].flatMap(([secret, count]) => (count > (before.get(secret) ?? 0) ? secret.elements : [])));
  }

  /** Those of the elements of whose secrets it learns something: all of them, if the view cannot show that. */
  #told(
    elements: readonly number[],
    secretsOf: (view: View, elements: readonly number[]) => TaskSecret[],
    budget: Budget,
    isCounted?: (element: number) => boolean,
  ): Set<number> {
    const view = elements.length > 0 ? this.#wholeView(budget) : undefined;
    if (!view) return new Set(elements);
    return new Set(
      [...this.#learnt(view, secretsOf(view, elements), budget, isCounted).keys()].flatMap((one) => one.elements),
    );
  }

  /** The view with all that the observer knows, if there is one. The core of a model proves nothing hidden. */
  #wholeView(budget: Budget): View | undefined {
    if (needsCoreForValues(this.#setting.behaviour, budget)) return undefined;
    const { view, limit, unfollowed } = this.#vantage.widest(budget);
    return (limit ?? unfollowed.length > 0) ? undefined : view;
  }

  /** The secrets that are not proved kept, each with how many facts may be learnt of it. Of a counted element, to occur in every case is one. */
  #learnt(
    view: View,
    secrets: readonly TaskSecret[],
    budget: Budget,
    isCounted?: (element: number) => boolean,
  ): Map<TaskSecret, number> {
    const { facts, doubts, limit } = this.#learner.learn(view, secrets, budget);
    const counts = new Map<TaskSecret, number>();
    for (const { secret, isSettled, occurrence } of facts)
      if (!isSettled || (occurrence === 'occurs' && isCounted?.(secret.elements[0])))
        counts.set(secret, (counts.get(secret) ?? 0) + 1);
    for (const secret of limit ? secrets : doubts.keys()) counts.set(secret, Infinity);
    return counts;
  }

  #branches({ behaviour }: View, choosers: readonly number[]): TaskSecret[] {
    return branchesOf(behaviour.net!, new Set(choosers), this.#setting.values.firstPlace).map((moves) => ({
      elements: [behaviour.moves[moves[0]].element],
      moves,
    }));
  }
}

function tasksIn({ behaviour }: View, elements: readonly number[]): TaskSecret[] {
  const secretsOf = taskSecrets(behaviour);
  return elements.flatMap((element) => secretsOf([element]));
}

/** The same observer, who also sees each of these branches. */
function seeingEach(observer: Observer, branches: readonly TaskSecret[]): Observer {
  const sight = new Map(observer.sight);
  branches.forEach(({ moves }, branch) => {
    // No name has a line break.
    const sign: Sign = { kind: 'label', text: `\nbranch ${branch}`, id: '' };
    for (const move of moves) sight.set(move, [...(sight.get(move) ?? []), sign]);
  });
  return { ...observer, sight };
}
