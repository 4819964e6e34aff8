import { closure, groupBy } from '../../base/collections.ts';
import { quoted } from '../../base/words.ts';
import { ValuePartition } from '../data/classes.ts';
import { evaluateExpression } from '../expression/evaluate.ts';
import { constantOf, type DataValue } from '../expression/expression.ts';
import { conditionsOf, copiesBy } from './compared.ts';
import type { BpelNames } from './names.ts';
import { activitiesIn, type BpelActivity, type BpelVariable, type NodeTest } from './syntax.ts';

interface PlacedTest extends NodeTest {
  readonly activity: BpelActivity;
  /** It is the whole condition of a branch of an `if`. */
  readonly isCase: boolean;
}

/**
 * A path is given one value, though it may select no node or several, and only the schema tells. Marks its comparisons
 * as unread where those could then come out as they do for no single value.
 */
export function markNodeSets(process: BpelActivity, names: BpelNames): void {
  const all = activitiesIn(process);
  const tests = all.flatMap((activity) =>
    [...conditionsOf(activity), ...copiesBy(activity).map(({ value }) => value)].flatMap((expression) => {
      const isBranch = activity.kind === 'if' && activity.branches.some(({ condition }) => condition === expression);
      return (expression.nodeTests ?? []).map((test) => ({ ...test, activity, isCase: isBranch && test.isWhole }));
    }),
  );
  const open = tests.filter((test) => test.path.length > 0 && !names.isSingle(test));
  const kinOf = kinship(all);
  // A copy of an element has its nodes under another path.
  const keyOf = ({ variable, path }: NodeTest): string =>
    JSON.stringify(kinOf.has(variable) ? [kinOf.get(variable)!.name, path.at(-1)] : [variable.name, ...path]);
  for (const same of groupBy(open, keyOf).values()) {
    if (actsAsOneValue(same)) continue;
    const { variable, path } = same.find(({ selects }) => selects)!;
    const what = `the comparisons of ${quoted([variable.name, ...path].join('/'))}, which may be no node or several unless it is put in string() or number()`;
    for (const activity of new Set(same.map((test) => test.activity)))
      activity.unread.push({ xml: activity.xml, what });
  }
}

/** For each variable that a copy ties to others, one that stands for them all. */
function kinship(activities: readonly BpelActivity[]): Map<BpelVariable, BpelVariable> {
  const ties = activities.flatMap(copiesBy).flatMap(({ variable, value }) =>
    value.follows.flatMap((source) => [
      [variable, source],
      [source, variable],
    ]),
  );
  const tiesOf = groupBy(ties, ([from]) => from);
  const kin = new Map<BpelVariable, BpelVariable>();
  for (const first of tiesOf.keys())
    if (!kin.has(first))
      for (const one of closure([first], (own) => tiesOf.get(own)!.map(([, to]) => to))) kin.set(one, first);
  return kin;
}

function actsAsOneValue(tests: readonly PlacedTest[]): boolean {
  const kinds = new Set(tests.map(({ selects }) => selects));
  if (kinds.size > 1) return false;
  if (kinds.has(undefined)) return true;
  const { classes } = new ValuePartition({ tests: [...tests], finerTests: [], declared: [] });
  const outcomes = new Set(
    classes.slice(1).map(({ sample }) => tests.reduce((bits, test) => 2n * bits + BigInt(passes(sample, test)), 0n)),
  );
  // No node passes no test.
  if (!outcomes.has(0n)) return false;
  // One `if` takes the first branch for which some node passes, as that node alone would make it.
  if (kinds.has('first') || tests.every(({ isCase, activity }) => isCase && activity === tests[0].activity))
    return true;
  return [...outcomes].every((one) => [...outcomes].every((other) => outcomes.has(one | other)));
}

function passes(sample: DataValue, { comparator, value }: NodeTest): boolean {
  if (comparator === '!=') return sample !== value;
  return evaluateExpression({ kind: 'compare', operand: constantOf(sample), comparator, value }, () => null) === true;
}
