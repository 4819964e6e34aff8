import type { Budget } from '../../base/budget.ts';
import { ignoresBlanks } from '../../engine/temporal/blanks.ts';
import type { Approximation } from '../../models/process/approximation.ts';
import { addedMovesOf, doubtOn, type Question } from '../../models/process/doubt.ts';
import { searchable } from '../behaviour/overlap.ts';
import { ContextSupport } from './context.ts';
import { type RefinementInput, type Refinement, refineGoals } from './decide.ts';
import { threatLabels } from './threat.ts';
import type { PolicyNode } from './tree.ts';
import { isTask, policyTitle } from './words.ts';

/** The refinement on the model, with the verdict that it bears out for the file. */
export function settledRefinement(whole: RefinementInput, budget: Budget): Refinement {
  // A plan for the core is a draft, as that drops runs. The whole would give none.
  const problem = { ...whole, behaviour: searchable(whole.behaviour, 'orders', budget) };
  const refinement = refineGoals(problem, budget);
  const doubt = problem.behaviour.approximations.length > 0 ? doubtOnPlan(problem, refinement, budget) : undefined;
  if (!doubt) return refinement;
  // That no case of the core completes says nothing of the model.
  const doubts = refinement.doubts.filter(
    ({ kind }) => kind !== 'no-completed-case' || problem.behaviour === whole.behaviour,
  );
  return { ...refinement, verdict: 'unknown', doubts: [...doubts, { kind: 'approximation', approximation: doubt }] };
}

function doubtOnPlan(problem: RefinementInput, refinement: Refinement, budget: Budget): Approximation | undefined {
  const { behaviour, goals, lexicon } = problem;
  const scopes = new ContextSupport();
  for (const { scope } of goals) if (scope) scopes.add(lexicon.bind(scope, []));
  const supports = [scopes, ...refinement.nodes.flatMap(({ sought }) => [sought.found, sought.missed])];
  const tasks = [
    ...refinement.nodes.flatMap((node) => node.arguments.filter(isTask)),
    ...refinement.conflicts.flatMap((conflict) => conflict.tasks),
  ];
  // A task that the staff cannot do freely may leave a case unstaffed, even if no policy names it.
  const restricted = restrictedTasks(problem);
  const threatened = refinement.threats.map(({ match: { pattern, binding } }) =>
    ignoresBlanks(pattern.threat!, true) ? threatLabels(lexicon, pattern.threat!, binding) : 'all',
  );
  const labels = [...supports.map((one) => one.labels), ...tasks.map((one) => one.elements), restricted, ...threatened];
  const question = { ...questionOf(labels), mayOccur: behaviour.firability(budget) };
  const lacking = doubtOn(behaviour, { ...question, kind: 'every-run' });
  if (lacking && refinement.verdict !== 'violated') return lacking;
  const added = doubtOn(behaviour, { ...question, kind: 'some-run', stops: false });
  // More runs give more risks, but also more ways to refine a policy. So the answer must be the same at both bounds.
  let least = added ? undefined : refinement;
  if (added) {
    const real = behaviour.without!(addedMovesOf(behaviour, question));
    least = budget.try(() => refineGoals({ ...problem, behaviour: real }, budget)).value;
  }
  if (refinement.verdict !== 'violated') return least?.verdict === refinement.verdict ? undefined : added;

  const isSurelyOpen = (node: PolicyNode): boolean => !lacking || (node.sought.missed.isEmpty && !node.isUnplaced);
  const faultsOf = ({ plan, threats, open, nowhere }: Refinement): string[] => [
    ...(plan ? [] : ['no plan']),
    ...(threats.some(({ despite }) => despite) ? ['an attack'] : []),
    ...[...open.filter(isSurelyOpen), ...(lacking ? [] : nowhere)].map(policyTitle),
  ];
  const sure = new Set(least && faultsOf(least));
  return faultsOf(refinement).some((fault) => sure.has(fault)) ? undefined : (lacking ?? added);
}

function restrictedTasks({ staff, behaviour }: RefinementInput): number[] {
  if (!staff) return [];
  const ids = new Set([...staff.limits, ...staff.teams].flatMap(({ tasks }) => tasks));
  for (const [id, people] of staff.allowed) if (people.length === 0) ids.add(id);
  return behaviour.elements.flatMap(({ id }, element) => (ids.has(id) ? [element] : []));
}

/** Stretches are those of any run, but staff is needed for completed cases. */
function questionOf(labels: readonly (readonly number[] | 'all')[]): Question {
  return {
    elements: labels.includes('all') ? 'all' : labels.flatMap((own) => (own === 'all' ? [] : own)),
    dependsOnEnds: true,
  };
}
