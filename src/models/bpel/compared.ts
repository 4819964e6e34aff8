import { closure, groupBy } from '../../base/collections.ts';
import { activitiesIn, type BpelActivity, type BpelCopy, type BpelExpression, type BpelVariable } from './syntax.ts';

/** The variables whose value some condition compares with a constant, itself or as a copy. */
export function comparedVariables(process: BpelActivity): Set<BpelVariable> {
  const all = activitiesIn(process);
  const into = groupBy(all.flatMap(copiesBy), ({ variable }) => variable);
  return closure(
    all.flatMap(conditionsOf).flatMap(({ follows }) => follows),
    (variable) => into.get(variable)?.flatMap(({ value }) => value.follows) ?? [],
  );
}

/** Its own, and those of the links out of it. */
export function conditionsOf(activity: BpelActivity): BpelExpression[] {
  const own = activity.kind === 'if' ? activity.branches : 'condition' in activity ? [activity] : [];
  return [...own, ...activity.sources].flatMap(({ condition }) => condition ?? []);
}

export function copiesBy(activity: BpelActivity): readonly BpelCopy[] {
  return activity.kind === 'assign' ? activity.copies : activity.kind === 'scope' ? activity.initialValues : [];
}
