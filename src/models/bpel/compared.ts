import { closure, groupBy } from '../../base/collections.ts';
import { activitiesIn, type BpelActivity, type BpelCopy, type BpelExpression, type BpelVariable } from './syntax.ts';

/** The variables whose value some condition compares with a constant, itself or as a copy. */
export function comparedVariables(process: BpelActivity): Set<BpelVariable> {
  const conditions: (BpelExpression | undefined)[][] = [];
  const copies: (readonly BpelCopy[])[] = [];
  for (const activity of activitiesIn(process)) {
    conditions.push(activity.sources.map(({ condition }) => condition));
    if ('condition' in activity) conditions.push([activity.condition]);
    if (activity.kind === 'if') conditions.push(activity.branches.map(({ condition }) => condition));
    if (activity.kind === 'assign') copies.push(activity.copies);
    if (activity.kind === 'scope') copies.push(activity.initialValues);
  }
  const into = groupBy(copies.flat(), ({ variable }) => variable);
  return closure(
    conditions.flat().flatMap((condition) => condition?.follows ?? []),
    (variable) => into.get(variable)?.flatMap(({ value }) => value.follows) ?? [],
  );
}
