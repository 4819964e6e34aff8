import type { Budget } from '../../base/budget.ts';
import { type Detail, type Finding, type Outcome, undecided, worstVerdict } from '../../base/finding.ts';
import type { Position } from '../../base/problem.ts';
import { listed, quoted } from '../../base/words.ts';
import { Deducer } from './deduction.ts';
import {
  type Belief,
  beliefTable,
  certainty,
  leakTitle,
  type Evidence,
  evidenceOf,
  inexact,
  mendDetails,
  type MendEvidence,
  mendEvidence,
  storyOf,
} from './evidence.ts';
import { type Mend, Mender } from './mend.ts';
import { type Observed, observe } from './observed.ts';
import { doubtOf, leading, type Observer } from './observer.ts';
import type { Semantics, Subject } from './subject.ts';
import { type Fact, LookAhead, type Prospects, taskWorld } from './task-facts.ts';
import { findWitness, type Scene, type Witness } from './witness.ts';

export interface TaskQuestion {
  /** The user's name for the check. */
  readonly name?: string;
  readonly subject: Subject;
  readonly observer: Observer;
  readonly semantics: Semantics;
  /** Each task is the elements that share one name. */
  readonly tasks: readonly (readonly number[])[];
  /** Also tell what the observer thinks before it is sure. */
  readonly isVerbose?: boolean;
  positionOf(this: void, element: number): Position;
}

export interface TaskLeak extends Evidence {
  task: string;
  fact: Fact;
  /** Hides both facts about the task. */
  mend?: MendEvidence;
}

export interface TaskOutcome extends Outcome {
  leaks: TaskLeak[];
}

export const FACT_TEXTS: Readonly<Record<Fact, string>> = { runs: 'runs', 'does-not-run': 'does not run' };

export const ENDLESS_LOOP = 'where a case can never end, each task of its loop counts as running sooner or later';

export function taskClaim({ name, subject, observer, tasks }: TaskQuestion): string {
  return (
    name ??
    `${leading(observer.name)} cannot tell whether ${listed(
      tasks.map((task) => nameOf(subject, task)),
      'or',
    )} runs`
  );
}

function nameOf(subject: Subject, [element]: readonly number[]): string {
  return quoted(subject.elements[element].name);
}

export function checkTasks(question: TaskQuestion, budget: Budget): TaskOutcome {
  const checker = new TaskChecker(question, budget);
  const outcomes = question.tasks.map((task) => checker.check(task));
  const verdict = worstVerdict(outcomes.map((outcome) => outcome.verdict));
  return {
    verdict,
    reason: verdict === 'unknown' ? outcomes.find(({ reason }) => reason)?.reason : undefined,
    leaks: outcomes.flatMap(({ leaks }) => leaks),
    findings: outcomes.flatMap(({ findings }) => findings),
  };
}

/** A fact that the observer learns, and the run in which it does. */
interface Learnt extends Pick<Prospects, 'fact' | 'settled' | 'endless'> {
  readonly witness: Witness;
  readonly evidence: Evidence;
}

/** The tasks of one question share the state space, the observer's estimates, and the work allowed for mends. */
class TaskChecker {
  readonly #question: TaskQuestion;
  readonly #budget: Budget;
  readonly #scene: Scene;
  readonly #observed: Observed;
  readonly #lookAhead: LookAhead;
  readonly #deducer: Deducer;
  readonly #mender: Mender;
  readonly #doubtOfSight: string | undefined;

  constructor(question: TaskQuestion, budget: Budget) {
    const { subject, observer } = question;
    const world = taskWorld(subject, observer, question.semantics, budget);
    this.#question = question;
    this.#budget = budget;
    this.#scene = { subject, world, observer };
    this.#observed = observe(world, observer, budget);
    this.#lookAhead = new LookAhead(subject, world, budget);
    this.#deducer = new Deducer(this.#observed, budget);
    this.#mender = new Mender(this.#scene, budget, question.tasks.length);
    this.#doubtOfSight = doubtOf(subject, observer, []);
  }

  check(task: readonly number[]): TaskOutcome {
    const { subject, observer, name, tasks, positionOf } = this.#question;
    const about = { position: positionOf(task[0]), elements: task.map((element) => subject.elements[element].id) };
    const doubt = this.#doubtOfSight ?? subject.doubtAbout(task, []);
    const prospects = this.#lookAhead.prospectsOf([task], this.#budget);
    const learnt = prospects.flatMap((own) => this.#learn(own));
    if (learnt.length === 0) {
      const claim = taskClaim({ ...this.#question, tasks: [task], name: tasks.length === 1 ? name : undefined });
      if (doubt) return { ...undecided('opacity/inexact', claim, inexact(doubt)), leaks: [] };
      const finding: Finding = { verdict: 'holds', rule: 'opacity/opaque', title: claim, details: [], ...about };
      return { verdict: 'holds', leaks: [], findings: [finding] };
    }
    const mend = doubt || learnt[0].settled ? undefined : this.#mend(learnt, prospects);
    const findings = learnt.map((one) => ({ ...this.#finding(task, one, doubt, mend), ...about }));
    if (doubt) return { verdict: 'unknown', reason: inexact(doubt), leaks: [], findings };
    const leaks = learnt.map(({ fact, evidence }) => ({
      task: about.elements[0],
      fact,
      ...evidence,
      mend: mendEvidence(observer, mend),
    }));
    return { verdict: 'violated', leaks, findings };
  }

  #learn(prospects: Prospects): Learnt[] {
    const { fact, settled, endless, tasksOf } = prospects;
    // The run goes on to the task itself, if the observer would not notice.
    const prefers = fact === 'runs' ? (label: number): boolean => tasksOf[label] !== 0 : undefined;
    return this.#deducer.insights(prospects).map((insight) => {
      const witness = findWitness(this.#scene, this.#observed, insight, { prefers }, this.#budget);
      return { fact, settled, endless, witness, evidence: taskEvidence(this.#scene, witness, fact) };
    });
  }

  #mend(learnt: readonly Learnt[], prospects: readonly Prospects[]): Mend | undefined {
    const witnesses = learnt.map(({ witness }) => witness);
    return this.#mender.find(witnesses, (observed, share) => {
      const deducer = new Deducer(observed, share);
      return prospects.every((own) => deducer.insights(own).length === 0);
    });
  }

  #finding(task: readonly number[], learnt: Learnt, doubt: string | undefined, mend: Mend | undefined): Finding {
    const { subject, observer, name: property, isVerbose } = this.#question;
    const { fact, settled, endless, witness, evidence } = learnt;
    const name = nameOf(subject, task);
    const isStillAhead =
      fact === 'runs' && !task.some((element) => evidence.witness.includes(subject.elements[element].id));
    const why = settled
      ? 'anyone who knows the model knows it'
      : `no case ${fact === 'runs' ? 'without' : 'with'} ${name} looks like this to ${observer.name}`;
    const details: Detail[] = property === undefined ? [] : [{ label: 'property', text: property }];
    if (!settled) details.push(...storyOf(this.#scene, witness, evidence));
    if (!settled && isStillAhead) details.push({ label: 'what follows', text: `every way to finish includes ${name}` });
    details.push(certainty(doubt, why));
    if (endless && (settled || isStillAhead)) details.push({ label: 'note', text: ENDLESS_LOOP });
    if (isVerbose && !settled)
      details.push(beliefTable(evidence, [`${observer.name} thinks that it`], ({ text }) => [text]));
    return {
      verdict: doubt ? 'unknown' : 'violated',
      rule: doubt ? 'opacity/inexact' : `opacity/task-${fact}`,
      title:
        settled && !doubt
          ? `${name} runs in ${fact === 'runs' ? 'every' : 'no'} case, so it is no secret from ${observer.name}`
          : leakTitle(observer, doubt, `${name} ${FACT_TEXTS[fact]}`),
      details: [...details, ...mendDetails(observer, mend)],
      firing: evidence.firing,
    };
  }
}

export function taskEvidence(scene: Scene, witness: Witness, fact: Fact): Evidence {
  const beliefAt = (position: number): Omit<Belief, 'fired'> =>
    position === witness.noticed.length
      ? { text: FACT_TEXTS[fact], isSure: true }
      : { text: 'may or may not run', isSure: false };
  return evidenceOf(scene, witness, beliefAt);
}
