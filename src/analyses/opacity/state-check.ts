import type { Budget } from '../../base/budget.ts';
import { type Detail, type Finding, type Outcome, undecided } from '../../base/finding.ts';
import type { Position } from '../../base/problem.ts';
import { counted, grouped } from '../../base/words.ts';
import { nodeCount } from '../../engine/graph.ts';
import { worldFor } from './condition.ts';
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
  stateText,
  storyOf,
} from './evidence.ts';
import { findLeak, type Leak } from './leak.ts';
import { Mender } from './mend.ts';
import { type Kind, type Notion, notionOf, type Secret } from './notions.ts';
import { observe, type Observed } from './observed.ts';
import { doubtOf, leading, type Observer } from './observer.ts';
import { type RunSet, trackSecret } from './secrets.ts';
import { reaches, type Semantics, type Subject, type World } from './subject.ts';
import { findWitness, type Scene } from './witness.ts';

export interface StateQuestion {
  /** The user's name for the check. */
  readonly name?: string;
  readonly subject: Subject;
  readonly observer: Observer;
  readonly semantics: Semantics;
  readonly kind: Kind;
  readonly k?: number;
  readonly secret: RunSet;
  readonly nonsecret?: RunSet;
  /** Whether the user said that nothing is secret, rather than made a slip. */
  readonly isEmptyOnPurpose: boolean;
  positionOf(this: void, element: number): Position;
}

export interface StateBelief extends Belief {
  /** How many states the observer thinks possible, how many of them are secret, and the first few. */
  states: number;
  secret: number;
  examples: string[];
  /** From the picked segment on: in how many of them a run that gives an alibi can be. */
  alibis?: number;
}

export interface StateOutcome extends Outcome {
  /** A shortest one. `segment` is the number of observed steps before the moment that it gives away. */
  leaks?: (Evidence<StateBelief> & { segment: number })[];
  mend?: MendEvidence;
  /** How many are reachable. */
  markings?: number;
  /** No reachable state is secret. */
  isVacuous?: true;
}

function notionText({ kind, k, semantics }: Pick<StateQuestion, 'kind' | 'k' | 'semantics'>): string {
  const name = ['initial', 'final', 'always', 'total'].includes(kind) ? `${kind}-opacity` : `${kind} opacity`;
  return `${name}${k === undefined ? '' : ` with k = ${k}`}, ${semantics} semantics`;
}

export function stateClaim({ name, observer, kind, secret }: StateQuestion): string {
  return name ?? `${leading(observer.name)} cannot tell that ${factText(kind, secret.text)}`;
}

export function checkStates(question: StateQuestion, budget: Budget): StateOutcome {
  const world = question.subject.explore(question.semantics, budget);
  const markings = question.subject.kind === 'net' ? nodeCount(world) : undefined;
  return { ...decide(question, world, budget), markings };
}

function decide(question: StateQuestion, explored: World, budget: Budget): StateOutcome {
  const { subject, observer, nonsecret } = question;
  const sets = nonsecret ? [question.secret, nonsecret] : [question.secret];
  const conditions = sets.flatMap((set) => set.conditions);
  const plain = worldFor(subject, explored, [...conditions, ...observer.rules.map(({ when }) => when)], budget);
  const { world, ...secret } = trackSecret(plain, question.secret, nonsecret, budget);
  const doubt =
    doubtOf(subject, observer, [...conditions, ...sets.map(({ elements }) => ({ elements, places: [] }))]) ??
    question.secret.doubt ??
    nonsecret?.doubt;
  const claim = `${stateClaim(question)} (${notionText(question)})`;
  if (!reaches(world, secret.states)) return vacuous(question, claim, doubt);

  const notion = notionOf(question.kind, question.k);
  const observed = observe(world, observer, budget);
  const leak = findLeak(observed, secret, notion, budget);
  if (!leak && doubt) return undecided('opacity/inexact', claim, inexact(doubt));
  if (!leak) {
    const isIdle = notion.innocent === 'first-state' && !world.initial.some((state) => secret.states[state]);
    return opaque(
      'opacity/opaque',
      claim,
      isIdle ? 'no initial state is secret: list more under "initial"' : undefined,
    );
  }

  const scene = { subject, world, observer };
  const witness = findWitness(
    scene,
    observed,
    leak,
    { endsIn: nonsecret && ((state) => secret.states[state] === 1) },
    budget,
  );
  const evidence = evidenceOf(scene, witness, (position) => beliefAt(scene, secret, leak, position));
  const isOpaque = (dimmed: Observed, share: Budget): boolean => !findLeak(dimmed, secret, notion, share);
  const mend = doubt ? undefined : new Mender(scene, budget).find([witness], isOpaque);
  const moves = witness.noticed.flatMap(({ step }) => witness.steps[step]);
  const elements = moves.map((move) => subject.moves[move].element);
  const fact = factText(question.kind, question.secret.text, momentText(notion, leak));
  const finding: Finding = {
    verdict: doubt ? 'unknown' : 'violated',
    rule: doubt ? 'opacity/inexact' : 'opacity/leak',
    title: leakTitle(observer, doubt, fact),
    details: [
      { label: 'property', text: question.name === undefined ? notionText(question) : claim },
      ...storyOf(scene, witness, evidence),
      certainty(doubt, whySure(question, notion)),
      beliefsDetail(evidence, notion),
      ...mendDetails(observer, mend),
    ],
    position: elements.length > 0 ? question.positionOf(elements[elements.length - 1]) : undefined,
    elements: [...new Set(elements)].map((element) => subject.elements[element].id),
    firing: evidence.firing,
  };
  const leaks = [{ ...evidence, segment: leak.segment }];
  if (doubt) return { verdict: 'unknown', reason: inexact(doubt), findings: [finding] };
  return { verdict: 'violated', leaks, mend: mendEvidence(observer, mend), findings: [finding] };
}

function opaque(rule: string, title: string, note: string | undefined): StateOutcome {
  const details = note === undefined ? [] : [{ label: 'note', text: note }];
  return { verdict: 'holds', findings: [{ verdict: 'holds', rule, title, details }] };
}

function vacuous({ isEmptyOnPurpose, secret }: StateQuestion, claim: string, doubt: string | undefined): StateOutcome {
  if (isEmptyOnPurpose) {
    const note = 'no reachable state is secret, so there is nothing to hide';
    return { ...opaque('opacity/no-secret', claim, note), isVacuous: true };
  }
  if (doubt) return undecided('opacity/inexact', claim, inexact(doubt));
  const reason = `no reachable state satisfies the secret ${secret.text}: look for a typing mistake in it or in the initial states`;
  return { ...undecided('opacity/no-secret', claim, reason), isVacuous: true };
}

function factText(kind: Kind, secret: string, moment = kind === 'current-state' ? 'holds' : 'held'): string {
  if (kind === 'initial-and-final') return `the run went ${secret}`;
  return kind === 'language' ? `the run is in the language of ${secret}` : `${secret} ${moment}`;
}

function momentText({ innocent, window, isJoint }: Notion, { segment, letters }: Leak): string {
  if (innocent === 'first-state') return 'held at the start';
  if (innocent === 'some-state' && window === 0) return 'holds';
  if (isJoint) return segment === 0 ? 'held at some point' : `held at some point after observed step ${segment}`;
  if (segment === 0) return 'held before any step was observed';
  return segment === letters.length
    ? 'held after the last observed step'
    : `held between observed steps ${segment} and ${segment + 1}`;
}

function whySure({ observer, nonsecret }: StateQuestion, { innocent, window, isJoint }: Notion): string {
  const run = `run that looks like this to ${observer.name}`;
  if (nonsecret) return `no ${run} is one of those declared not secret`;
  if (innocent === 'first-state') return `every ${run} starts in a secret state`;
  if (innocent === 'every-state') return `every ${run} passes a secret state ${isJoint ? 'in that time' : 'there'}`;
  if (isJoint) return `every ${run} is in secret states from one observed step to the next`;
  return `every ${run} ${window === 0 ? 'ends in a secret state' : 'has only secret states there'}`;
}

const EXAMPLES = 8;
const MARKINGS_SPELT_OUT = 2;

function beliefAt(scene: Scene, secret: Secret, leak: Leak, position: number): Omit<StateBelief, 'fired'> {
  const estimate = leak.estimates[position].toSorted();
  const named = [...estimate.subarray(0, EXAMPLES)].map(
    (state) => stateText(scene, state) + (secret.states[state] ? '*' : ''),
  );
  const examples = [...new Set(named)];
  const secrets = estimate.reduce((count, state) => count + secret.states[state], 0);
  const isNet = scene.subject.kind === 'net';
  const text =
    estimate.length <= (isNet ? MARKINGS_SPELT_OUT : EXAMPLES)
      ? examples.join(' or ')
      : `${counted(estimate.length, isNet ? 'marking' : 'state')}, ${grouped(secrets)} of them secret`;
  const alibis = position >= leak.segment ? leak.alibis[position].length : undefined;
  return { text, isSure: alibis === 0, states: estimate.length, secret: secrets, examples, alibis };
}

function beliefsDetail(evidence: Evidence<StateBelief>, { window }: Notion): Detail {
  const thinks = evidence.beliefs.some(({ text }) => text.includes('*'))
    ? 'thinks possible (* is secret)'
    : 'thinks possible';
  if (window === 0) return beliefTable(evidence, [thinks], ({ text }) => [text]);
  return beliefTable(evidence, [thinks, 'with an alibi'], ({ text, alibis }) => [
    text,
    alibis === undefined ? '' : grouped(alibis),
  ]);
}
