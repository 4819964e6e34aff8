import { type Budget, limitOf } from '../../base/budget.ts';
import type { Evidence } from './evidence.ts';
import { observe } from './observed.ts';
import { doubtOf, type Observer, ownTasks, visibleElements } from './observer.ts';
import type { Subject, World } from './subject.ts';
import { tellLeak } from './task-check.ts';
import { deduce, type Fact, LookAhead, type Prospects, taskWorld } from './task-facts.ts';

export interface Deduction extends Evidence {
  task: string;
  fact: Fact;
}

/** What one observer can deduce about the tasks that it does not see. Elements are given by id. */
export interface ObserverExposure {
  name: string;
  /** Of the lane or pool that it is. */
  kind?: 'lane' | 'pool';
  id?: string;
  /** The elements that it notices. */
  sees: string[];
  learns: Deduction[];
  /** Where the model is approximated: the tasks whose answer is not sure, and what the approximation gives away. */
  unsure: { task: string; reason: string }[];
  mayLearn: Deduction[];
  /** Why a limit stopped it, and the tasks that were left. */
  reason?: string;
  undecided?: string[];
}

export interface Exposure {
  observers: ObserverExposure[];
  /** The tasks that run in every case or in none. There is nothing to deduce about them. */
  settled: { task: string; fact: Fact }[];
}

const BLIND: Observer = { name: '', sight: new Map(), rules: [], places: [] };

/** Each observer has a budget of its own. */
export function expose(subject: Subject, observers: readonly Observer[], newBudget: () => Budget): Exposure {
  const tasks = [...subject.elements.keys()].filter((element) => subject.elements[element].role === 'task');
  const idOf = (element: number): string => subject.elements[element].id;
  const outlooks = new Outlooks(subject);
  const settled = new Map<number, Fact>();
  const firstLimit = limitOf(() => {
    const budget = newBudget();
    const { prospectsOf } = outlooks.of(BLIND, budget);
    for (const task of tasks) {
      const fact = prospectsOf(task, budget).settled;
      if (fact && !subject.doubtAbout([task], [])) settled.set(task, fact);
    }
  });
  const exposureOf = (observer: Observer): ObserverExposure => {
    const { name, participant } = observer;
    const sees = visibleElements(subject, observer).map(idOf);
    const found = { name, kind: participant?.kind, id: participant?.id, sees, learns: [], unsure: [], mayLearn: [] };
    const own = new Set(ownTasks(subject, observer));
    const left = new Set(tasks.filter((task) => !own.has(task) && !settled.has(task)));
    const limit = firstLimit ?? limitOf(() => fill(found, subject, observer, outlooks, left, newBudget()));
    return limit ? { ...found, reason: limit.message, undecided: [...left].map(idOf) } : found;
  };
  return {
    observers: observers.map(exposureOf),
    settled: [...settled].map(([task, fact]) => ({ task: idOf(task), fact })),
  };
}

interface Outlook {
  readonly world: World;
  prospectsOf(this: void, task: number, budget: Budget): Prospects;
}

/** Observers that get the same world share the look ahead in it. */
class Outlooks {
  readonly #subject: Subject;
  #last: Outlook | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  of(observer: Observer, budget: Budget): Outlook {
    const world = taskWorld(this.#subject, observer, 'interleaving', budget);
    if (this.#last?.world === world) return this.#last;
    const lookAhead = new LookAhead(this.#subject, world, budget);
    const known: Prospects[] = [];
    return (this.#last = { world, prospectsOf: (task, own) => (known[task] ??= lookAhead.prospectsOf([task], own)) });
  }
}

/** Takes each task out of `left` once it is decided. */
function fill(
  found: ObserverExposure,
  subject: Subject,
  observer: Observer,
  outlooks: Outlooks,
  left: Set<number>,
  budget: Budget,
): void {
  if (left.size === 0) return;
  const { world, prospectsOf } = outlooks.of(observer, budget);
  const observed = observe(world, observer, budget);
  for (const element of left) {
    const task = subject.elements[element].id;
    const own = prospectsOf(element, budget);
    const doubt = doubtOf(subject, observer, [{ elements: [element], places: [] }]);
    const learnt = budget.borrow(() => {
      if (own.settled) return [];
      const deductions = deduce(observed, own, budget);
      return deductions.leaks.map(({ fact, leak }) => ({
        task,
        fact,
        ...tellLeak({ subject, world, observer }, deductions, fact, leak, budget).evidence,
      }));
    });
    if (doubt) found.unsure.push({ task, reason: doubt });
    (doubt ? found.mayLearn : found.learns).push(...learnt);
    left.delete(element);
  }
}
