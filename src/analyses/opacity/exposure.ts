import { type Budget, limitOf } from '../../base/budget.ts';
import { Deducer, type Insight } from './deduction.ts';
import type { Evidence } from './evidence.ts';
import { observe } from './observed.ts';
import { doubtOf, type Observer, ownTasks, visibleElements } from './observer.ts';
import type { Subject, World } from './subject.ts';
import { taskEvidence } from './task-check.ts';
import { type Fact, LookAhead, type Prospects, TASKS_AT_ONCE, taskWorld } from './task-facts.ts';
import { findWitness } from './witness.ts';

export interface Deduction extends Pick<Evidence, 'observation'> {
  task: string;
  fact: Fact;
  /** Its place in the observer's `evidence`. */
  evidence: number;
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
  /** The runs behind the deductions. One often serves many. */
  evidence: Evidence[];
  /** Why a limit stopped it, and the tasks that were left. */
  reason?: string;
  undecided?: string[];
}

export interface Settled {
  task: string;
  fact: Fact;
  isInEndlessLoop?: true;
}

export interface Exposure {
  observers: ObserverExposure[];
  /** The tasks that run in every case or in none. There is nothing to deduce about them. */
  settled: Settled[];
}

const BLIND: Observer = { name: '', sight: new Map(), rules: [], places: [] };

/** Each observer has a budget of its own. */
export function expose(subject: Subject, observers: readonly Observer[], newBudget: () => Budget): Exposure {
  const tasks = [...subject.elements.keys()].filter((element) => subject.elements[element].role === 'task');
  const idOf = (element: number): string => subject.elements[element].id;
  let shared: Outlook | undefined;
  // Observers that get the same world share the look ahead in it.
  const outlookOf = (observer: Observer, budget: Budget): Outlook => {
    const world = taskWorld(subject, observer, 'interleaving', budget);
    if (shared?.world !== world) shared = { world, lookAhead: new LookAhead(subject, world, budget) };
    return shared;
  };
  const settled = new Map<number, Settled>();
  const firstLimit = limitOf(() => {
    const budget = newBudget();
    const { lookAhead } = outlookOf(BLIND, budget);
    for (const { batch, prospects } of inBatches(tasks, lookAhead, budget)) {
      batch.forEach((task, bit) => {
        const own = prospects.find((one) => one.settled & (1 << bit));
        if (!own || subject.doubtAbout([task], [])) return;
        settled.set(task, {
          task: idOf(task),
          fact: own.fact,
          ...((own.endless & (1 << bit)) !== 0 && { isInEndlessLoop: true }),
        });
      });
    }
  });
  const exposureOf = (observer: Observer): ObserverExposure => {
    const { name, participant } = observer;
    const sees = visibleElements(subject, observer).map(idOf);
    const about = { name, kind: participant?.kind, id: participant?.id, sees };
    const found = { ...about, learns: [], unsure: [], mayLearn: [], evidence: [] };
    const own = new Set(ownTasks(subject, observer));
    const left = new Set(tasks.filter((task) => !own.has(task) && !settled.has(task)));
    const decide = (budget: Budget): void => fill(found, subject, observer, outlookOf(observer, budget), left, budget);
    const limit = firstLimit ?? limitOf(() => left.size > 0 && decide(newBudget()));
    return limit ? { ...found, reason: limit.message, undecided: [...left].map(idOf) } : found;
  };
  return {
    observers: observers.map(exposureOf),
    settled: [...settled.values()],
  };
}

interface Outlook {
  readonly world: World;
  readonly lookAhead: LookAhead;
}

function* inBatches(
  tasks: readonly number[],
  lookAhead: LookAhead,
  budget: Budget,
): Generator<{ batch: number[]; prospects: Prospects[] }> {
  for (let first = 0; first < tasks.length; first += TASKS_AT_ONCE) {
    const batch = tasks.slice(first, first + TASKS_AT_ONCE);
    const alone = batch.map((task) => [task]);
    yield { batch, prospects: lookAhead.prospectsOf(alone, budget) };
  }
}

/** Takes each task out of `left` once it is decided. */
function fill(
  found: ObserverExposure,
  subject: Subject,
  observer: Observer,
  { world, lookAhead }: Outlook,
  left: Set<number>,
  budget: Budget,
): void {
  const scene = { subject, world, observer };
  const observed = observe(world, observer, budget);
  const deducer = new Deducer(observed, budget);
  const told = new Map<string, number>();
  const tell = (insight: Insight, fact: Fact): number => {
    const key = `${fact} ${insight.start[0]} ${insight.letters.join()}`;
    if (!told.has(key)) {
      const witness = findWitness(scene, observed, insight, {}, budget);
      told.set(key, found.evidence.push(taskEvidence(scene, witness, fact)) - 1);
    }
    return told.get(key)!;
  };
  const doubtOfSight = doubtOf(subject, observer, []);
  for (const { batch, prospects } of inBatches([...left], lookAhead, budget)) {
    const open = prospects.reduce((tasks, { all, settled }) => tasks & all & ~settled, -1);
    const learnt = prospects.flatMap((own) =>
      deducer.insights(own, open).map((insight) => ({ ...insight, fact: own.fact, evidence: tell(insight, own.fact) })),
    );
    batch.forEach((element, bit) => {
      const task = subject.elements[element].id;
      const doubt = doubtOfSight ?? subject.doubtAbout([element], []);
      if (doubt) found.unsure.push({ task, reason: doubt });
      for (const { fact, evidence } of learnt.filter(({ tasks }) => tasks & (1 << bit))) {
        (doubt ? found.mayLearn : found.learns).push({
          task,
          fact,
          observation: found.evidence[evidence].observation,
          evidence,
        });
      }
      left.delete(element);
    });
  }
}
