import type { Budget } from '../../base/budget.ts';
import type { Source } from '../../base/source.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import type { ObserverData } from '../data/result.ts';
import type { Lens } from '../opacity/bind/lens.ts';
import { type Observer, ownTasks } from '../opacity/observer/observer.ts';
import type { View } from '../opacity/observer/view.ts';
import { OCCURRENCES, type TaskSecret } from '../opacity/task/secret.ts';
import { exposedSecrets, ExposureSolver, type ObserverDecision, secretKey, taskFactKey } from './decide.ts';
import { explainObserver } from './explain.ts';
import type { ObserverExposure } from './result.ts';

/** What all the observers of one model share. */
interface ExposureSetting {
  readonly behaviour: Behaviour;
  readonly lens: Lens;
  readonly solver: ExposureSolver;
  readonly source: Source;
  readonly newBudget: () => Budget;
}

/**
 * What one observer learns about tasks and data, with the values that it is handed as part of what it sees. `earlier`
 * is what other readings of the model leave unsure, and so stays unsure.
 */
export function exposeObserver(
  setting: ExposureSetting,
  observer: Observer,
  earlier: ObserverExposure['unsure'] = [],
): ObserverExposure & ObserverData {
  const { behaviour, lens, source, newBudget } = setting;
  const { data } = lens;
  const cellOf = ({ elements, stage }: TaskSecret): string => `${behaviour.elements[elements[0]].id} ${stage}`;
  const unsureBefore = new Set(
    earlier.flatMap(({ task, stage, isByEntries }) => (isByEntries ? [] : `${task} ${stage}`)),
  );
  /** Unsure for a reason of data, which no proof on the model would take away. */
  const spared = new Set<string>();
  const isUnsureAnyway = (secret: TaskSecret): boolean => {
    const cell = cellOf(secret);
    if (unsureBefore.has(cell)) return true;
    const budget = newBudget();
    if (budget.try(() => data?.doubtOnTask(observer, secret.elements, budget)).value) spared.add(cell);
    return spared.has(cell);
  };
  const observed = decideInViews(setting, observer, isUnsureAnyway);
  const { decision, reasons } = withEntries(setting, observer, observed, isUnsureAnyway);
  const found = { ...explainObserver(behaviour, observer, decision, source), data: [] };
  if (!data) return found;
  const budget = newBudget();
  const { value, limit } = budget.try(() => {
    const unsure = openSecrets(setting, observer, decision).flatMap((secret) => {
      const { elements, stage } = secret;
      const cell = { task: behaviour.elements[elements[0]].id, ...(stage && { stage }) };
      const [reason, byEntries] = [data.doubtOnTask(observer, elements, budget), reasons.get(secretKey(secret))];
      if (reason) return { ...cell, reason };
      return byEntries ? { ...cell, reason: byEntries, isByEntries: true as const } : [];
    });
    const told = new Set(unsure.map(({ task, stage }) => `${task} ${stage}`).filter((cell) => spared.has(cell)));
    const approximated = found.unsure.filter(({ task, stage }) => !told.has(`${task} ${stage}`));
    return { ...data.expose(observer, budget), unsure: [...approximated, ...unsure] };
  });
  return { ...limit?.why, ...found, ...value };
}

/** Adds, as unsure, what the observer would learn if it also knew what it fills in. `reasons` are by `secretKey`. */
function withEntries(
  setting: ExposureSetting,
  observer: Observer,
  observed: ObserverDecision,
  isUnsureAnyway: (secret: TaskSecret) => boolean,
): { decision: ObserverDecision; reasons: ReadonlyMap<string, string> } {
  const budget = setting.newBudget();
  const informed = budget.try(() => setting.lens.data?.solver.vantageOf(observer).informed(budget)).value;
  if (!informed || observed.limit) return { decision: observed, reasons: new Map() };
  const { facts, doubts, undecided, limit } = decideIn(setting, informed.view, isUnsureAnyway);
  const [known, doubted] = [
    new Set(observed.facts.map(taskFactKey)),
    new Set([...observed.doubts.keys()].map(secretKey)),
  ];
  const guessed = facts.filter((fact) => !known.has(taskFactKey(fact))).map((fact) => ({ ...fact, isSure: false }));
  const decision = {
    facts: [...observed.facts, ...guessed],
    doubts: new Map([...observed.doubts, ...[...doubts].filter(([secret]) => !doubted.has(secretKey(secret)))]),
    undecided,
    limit,
  };
  return { decision, reasons: new Map(guessed.map(({ secret }) => [secretKey(secret), informed.reason])) };
}

function decideIn(
  { behaviour, solver, newBudget }: ExposureSetting,
  view: View,
  isUnsureAnyway: (secret: TaskSecret) => boolean,
  known?: ReadonlySet<string>,
): ObserverDecision {
  const own = view.behaviour === behaviour ? solver : new ExposureSolver(view.behaviour, newBudget, solver);
  return own.decide(view.observer, isUnsureAnyway, known);
}

function decideInViews(
  setting: ExposureSetting,
  observer: Observer,
  isUnsureAnyway: (secret: TaskSecret) => boolean,
): ObserverDecision {
  const { lens, newBudget } = setting;
  const budget = newBudget();
  const decisions: ObserverDecision[] = [];
  const attempt = budget.try(() => {
    const { views, limit } = lens.viewsOf(observer, budget);
    const learnt = new Set<string>();
    for (const view of views) {
      const decision = decideIn(setting, view, isUnsureAnyway, learnt);
      decisions.push(decision);
      for (const fact of decision.facts) if (fact.isSure) learnt.add(taskFactKey(fact));
    }
    return limit;
  });
  const limit = attempt.limit ?? attempt.value;
  if (!limit) return decisions[0];
  const known = { facts: decisions.flatMap(({ facts }) => facts).filter(({ isSure }) => isSure) };
  const undecided = new Set(openSecrets(setting, observer, known));
  return { ...known, doubts: new Map(), undecided, limit: undecided.size > 0 ? limit : undefined };
}

/** The secrets of which the observer could learn more than it is known to. */
function openSecrets(
  { behaviour, solver }: ExposureSetting,
  observer: Observer,
  { facts }: Pick<ObserverDecision, 'facts'>,
): TaskSecret[] {
  const own = new Set(ownTasks(behaviour, observer));
  const settled = new Set([...solver.settled.keys()].map(secretKey));
  const learnt = new Set(facts.filter(({ isSure }) => isSure).map(taskFactKey));
  const isKnown = (secret: TaskSecret): boolean =>
    settled.has(secretKey(secret)) ||
    OCCURRENCES.every((occurrence) => learnt.has(taskFactKey({ secret, occurrence })));
  return exposedSecrets(behaviour).filter((secret) => !own.has(secret.elements[0]) && !isKnown(secret));
}
