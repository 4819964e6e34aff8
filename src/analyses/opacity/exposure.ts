import { type Budget, LimitReached } from '../../base/budget.ts';
import { worldFor } from './condition.ts';
import type { Evidence } from './evidence.ts';
import { observe } from './observed.ts';
import { doubtOf, type Observer, ownTasks, visibleElements } from './observer.ts';
import type { Subject, World } from './subject.ts';
import { tellLeak } from './task-check.ts';
import { deduce, type Fact, LookAhead, type Prospects } from './task-facts.ts';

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

/** Each observer has a budget of its own. */
export function expose(subject: Subject, observers: readonly Observer[], newBudget: () => Budget): Exposure {
  const tasks = [...subject.elements.keys()].filter((element) => subject.elements[element].role === 'task');
  const idOf = (element: number): string => subject.elements[element].id;
  const outlook = orLimit(() => lookAt(subject, observers, tasks, newBudget()));
  const settledFact = (task: number): Fact | undefined =>
    outlook instanceof LimitReached || subject.doubtAbout([task], [])
      ? undefined
      : outlook.prospects.get(task)!.settled;
  const open = tasks.filter((task) => !settledFact(task));
  return {
    observers: observers.map((observer) => {
      const { name, participant } = observer;
      const sees = visibleElements(subject, observer).map(idOf);
      const found: ObserverExposure = {
        name,
        kind: participant?.kind,
        id: participant?.id,
        sees,
        learns: [],
        unsure: [],
        mayLearn: [],
      };
      const own = new Set(ownTasks(subject, observer));
      const left = new Set(open.filter((task) => !own.has(task)));
      const limit =
        outlook instanceof LimitReached
          ? outlook
          : orLimit(() => fill(found, subject, observer, outlook, left, newBudget()));
      return limit instanceof LimitReached
        ? { ...found, reason: limit.message, undecided: [...left].map(idOf) }
        : found;
    }),
    settled: tasks.flatMap((task) => {
      const fact = settledFact(task);
      return fact ? [{ task: idOf(task), fact }] : [];
    }),
  };
}

interface Outlook {
  readonly world: World;
  readonly prospects: ReadonlyMap<number, Prospects>;
}

function lookAt(subject: Subject, observers: readonly Observer[], tasks: readonly number[], budget: Budget): Outlook {
  const conditions = observers.flatMap(({ rules }) => rules.map(({ when }) => when));
  const world = worldFor(subject, subject.explore('interleaving', budget), conditions, budget);
  const lookAhead = new LookAhead(subject, world, budget);
  return { world, prospects: new Map(tasks.map((task) => [task, lookAhead.prospectsOf([task], budget)])) };
}

/** Takes each task out of `left` once it is decided. */
function fill(
  found: ObserverExposure,
  subject: Subject,
  observer: Observer,
  { world, prospects }: Outlook,
  left: Set<number>,
  budget: Budget,
): void {
  if (left.size === 0) return;
  const observed = observe(world, observer, budget);
  for (const element of left) {
    const task = subject.elements[element].id;
    const own = prospects.get(element)!;
    const doubt = doubtOf(subject, observer, [{ elements: [element], places: [] }]);
    const learnt = budget.borrow(() => {
      if (own.settled) return [];
      const deductions = deduce(observed, own, budget);
      return deductions.leaks.map(({ fact, leak }) => ({
        task,
        fact,
        ...tellLeak({ subject, world, observer }, deductions, leak, budget).evidence,
      }));
    });
    if (doubt) found.unsure.push({ task, reason: doubt });
    (doubt ? found.mayLearn : found.learns).push(...learnt);
    left.delete(element);
  }
}

function orLimit<T>(work: () => T): T | LimitReached {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitReached) return error;
    throw error;
  }
}
