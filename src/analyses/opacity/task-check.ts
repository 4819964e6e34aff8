import type { Budget } from '../../base/budget.ts';
import { type Finding, type Outcome, undecided, worstVerdict } from '../../base/finding.ts';
import type { Position } from '../../base/problem.ts';
import { listed, quoted } from '../../base/words.ts';
import { Deducer, type Insight } from './deduction.ts';
import {
  type Belief,
  beliefTable,
  type Evidence,
  evidenceOf,
  inexact,
  mendDetails,
  type MendEvidence,
  mendEvidence,
  storyOf,
} from './evidence.ts';
import { findMend } from './mend.ts';
import { type Observed, observe } from './observed.ts';
import { doubtOf, type Observer } from './observer.ts';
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
    `${observer.name} cannot tell whether ${listed(
      tasks.map((task) => nameOf(subject, task)),
      'or',
    )} runs`
  );
}

function nameOf(subject: Subject, [element]: readonly number[]): string {
  return quoted(subject.elements[element].name);
}

export function checkTasks(question: TaskQuestion, budget: Budget): TaskOutcome {
  const { subject, observer } = question;
  const world = taskWorld(subject, observer, question.semantics, budget);
  const lookAhead = new LookAhead(subject, world, budget);
  const observed = observe(world, observer, budget);
  const deducer = new Deducer(observed, budget);
  const outcomes = question.tasks.map((task) => {
    const prospects = lookAhead.prospectsOf([task], budget);
    const learnt = prospects.flatMap((own) => deducer.insights(own).map((insight) => ({ ...own, insight })));
    return checkTask(question, { subject, world, observer }, observed, task, { prospects, learnt }, budget);
  });
  const verdict = worstVerdict(outcomes.map((outcome) => outcome.verdict));
  return {
    verdict,
    reason: verdict === 'unknown' ? outcomes.find(({ reason }) => reason)?.reason : undefined,
    leaks: outcomes.flatMap(({ leaks }) => leaks),
    findings: outcomes.flatMap(({ findings }) => findings),
  };
}

/** What the search found about one task. */
interface Found {
  readonly prospects: readonly Prospects[];
  readonly learnt: readonly (Prospects & { readonly insight: Insight })[];
}

function checkTask(
  question: TaskQuestion,
  scene: Scene,
  observed: Observed,
  task: readonly number[],
  { prospects, learnt }: Found,
  budget: Budget,
): TaskOutcome {
  const { subject, world, observer } = scene;
  const name = nameOf(subject, task);
  const ids = task.map((element) => subject.elements[element].id);
  const about = { position: question.positionOf(task[0]), elements: ids };
  const claim = taskClaim({
    ...question,
    tasks: [task],
    name: question.tasks.length === 1 ? question.name : undefined,
  });
  const doubt = doubtOf(subject, observer, [{ elements: task, places: [] }]);
  if (learnt.length === 0) {
    if (doubt) return { ...undecided('opacity/inexact', claim, inexact(doubt)), leaks: [] };
    return {
      verdict: 'holds',
      leaks: [],
      findings: [{ verdict: 'holds', rule: 'opacity/opaque', title: claim, details: [], ...about }],
    };
  }
  const isSettled = prospects.some(({ settled }) => settled !== 0);
  const told = learnt.map(({ fact, tasksOf, endless, insight }) => {
    // The run goes on to the task itself, if the observer would not notice.
    const prefers = fact === 'runs' ? (label: number): boolean => tasksOf[label] !== 0 : undefined;
    const witness = findWitness(scene, observed, insight, { prefers }, budget);
    return { fact, endless, witness, evidence: taskEvidence(scene, witness, fact) };
  });
  const suspects = told.flatMap(({ witness }) => witness.noticed.flatMap(({ signs }) => signs).toReversed());
  const isOpaque = (dimmed: Observer, share: Budget): boolean => {
    const deducer = new Deducer(observe(world, dimmed, share), share);
    return prospects.every((own) => deducer.insights(own).length === 0);
  };
  const mend = doubt || isSettled ? undefined : findMend(scene, suspects, isOpaque, budget);
  const findings = told.map(({ fact, endless, witness, evidence }): Finding => {
    const cases = `${fact === 'runs' ? 'every' : 'no'} case`;
    const why = isSettled
      ? 'anyone who knows the model knows it'
      : `no case ${fact === 'runs' ? 'without' : 'with'} ${name} looks like this to ${observer.name}`;
    const isStillAhead = fact === 'runs' && !evidence.witness.some((id) => ids.includes(id));
    const story = [
      ...storyOf(scene, witness, evidence),
      ...(isStillAhead ? [{ label: 'what follows', text: `every way to finish includes ${name}` }] : []),
    ];
    return {
      verdict: doubt ? 'unknown' : 'violated',
      rule: doubt ? 'opacity/inexact' : `opacity/task-${fact}`,
      title:
        isSettled && !doubt
          ? `${name} runs in ${cases}, so it is no secret from ${observer.name}`
          : `${observer.name} ${doubt ? 'may be able to' : 'can'} tell that ${name} ${FACT_TEXTS[fact]}`,
      details: [
        ...(question.name === undefined ? [] : [{ label: 'property', text: question.name }]),
        ...(isSettled ? [] : story),
        doubt ? { label: 'why not sure', text: inexact(doubt) } : { label: 'why it is sure', text: why },
        ...(endless !== 0 && (isSettled || isStillAhead) ? [{ label: 'note', text: ENDLESS_LOOP }] : []),
        ...(question.isVerbose && !isSettled
          ? [beliefTable(evidence, [`${observer.name} thinks that it`], ({ text }) => [text])]
          : []),
        ...mendDetails(observer, mend),
      ],
      ...about,
      firing: evidence.firing,
    };
  });
  if (doubt) return { verdict: 'unknown', reason: inexact(doubt), leaks: [], findings };
  const leaks = told.map(({ fact, evidence }) => ({
    task: ids[0],
    fact,
    ...evidence,
    mend: mendEvidence(observer, mend),
  }));
  return { verdict: 'violated', leaks, findings };
}

export function taskEvidence(scene: Scene, witness: Witness, fact: Fact): Evidence {
  const beliefAt = (position: number): Omit<Belief, 'fired'> =>
    position === witness.noticed.length
      ? { text: FACT_TEXTS[fact], isSure: true }
      : { text: 'may or may not run', isSure: false };
  return evidenceOf(scene, witness, beliefAt);
}
