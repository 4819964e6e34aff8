import { groupBy } from '../../base/collections.ts';
import type { Undecided } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import { listed, quoted } from '../../base/words.ts';
import { doubtText } from '../../models/process/doubt.ts';
import { leakEvidence } from '../opacity/explain.ts';
import type { Observer } from '../opacity/observer/observer.ts';
import type { Evidence } from '../opacity/result.ts';
import type { DisclosingRun } from '../opacity/task/estimator.ts';
import type { DataSolver, VariableDecision } from './decide.ts';
import type { TaskDependence } from './dependence.ts';
import { workedBy } from './handovers.ts';
import type { DataLead } from './reach.ts';
import { DATA_LEVELS, type DataExposure, type DataWay, type ObserverData, type WayStep } from './result.ts';
import { namesById, valueText, variableText, wayText } from './words.ts';

/** Each once, the most direct first. */
export function waysOf({ behaviour, values: { variables } }: DataSolver, reaches: readonly DataLead[]): DataWay[] {
  const distinct = groupBy(reaches, ({ by, id, holder }) => `${by} ${holder} ${id}`);
  const ways = [...distinct.values()].map((alike): DataWay => {
    const { origin, writes, holder, by, id, source } = alike.reduce((a, b) =>
      b.writes.length < a.writes.length ? b : a,
    );
    const steps = writes.map(({ element, variable, how }, at): WayStep => ({
      element: behaviour.elements[element].id,
      from: variables[(writes[at - 1] ?? origin).variable].name,
      to: variables[variable].name,
      how: how === 'copy' || how === 'table' ? how : 'computed',
    }));
    return {
      ...(source === 'copied' && { copiedFrom: variables[origin.variable].name }),
      ...(source === 'computed' && { computedFrom: variables[origin.variable].name }),
      ...(source === 'related' && { relatedTo: variables[origin.variable].name }),
      steps,
      variable: variables[holder].name,
      by,
      element: id,
    };
  });
  return ways.toSorted((a, b) => a.steps.length - b.steps.length);
}

export function dataEvidence({ viewpoint, witness }: DisclosingRun, text: string): Evidence {
  const last = witness.noticed.length + Number(witness.endsInSilence);
  return leakEvidence(viewpoint, witness, (at) => ({
    text: at === last ? text : 'it cannot tell',
    isSure: at === last,
  }));
}

/** One for each observation, those that tell of a value before those that only tell whether there is one. */
export function deductionsOf(
  solver: DataSolver,
  { variable, facts, settled = [] }: VariableDecision,
): { text: string; run: DisclosingRun; evidence: Evidence }[] {
  const lookOf = ({ witness }: DisclosingRun): string =>
    JSON.stringify([witness.noticed.map(({ signs }) => signs.map(({ text }) => text)), witness.endsInSilence]);
  const groups = [...groupBy(facts, ({ show }) => lookOf(show())).values()];
  const rank = (own: typeof facts): number =>
    own.some(({ secret, occurrence }) => secret.valueClass !== undefined && occurrence === 'occurs')
      ? 0
      : own.every(({ secret }) => secret.valueClass !== undefined)
        ? 1
        : 2;
  return groups
    .toSorted((a, b) => rank(a) - rank(b))
    .map((own) => {
      const text = valueText(solver.values, variable, own, settled);
      const run = (own.find(({ occurrence }) => occurrence === 'occurs') ?? own[0]).show();
      return { text, run, evidence: dataEvidence(run, text) };
    });
}

export function exposureOf(solver: DataSolver, decision: VariableDecision): DataExposure | undefined {
  const { variable, receipts, facts, clues, dependences } = decision;
  const { name } = solver.values.variables[variable];
  if (receipts.length > 0) return { name, level: 'receives', ways: waysOf(solver, receipts) };
  if (facts.length === 0)
    return dependences.length > 0 ? { name, level: 'depends', ways: waysOf(solver, dependences) } : undefined;
  const deduced = deductionsOf(solver, decision).map(({ text, evidence: { observation, seen, silence, witness } }) => ({
    text,
    observation,
    seen,
    ...(silence && { silence }),
    ...(!decision.isLoose && { witness }),
  }));
  return { name, level: 'deduces', ways: waysOf(solver, clues), deduced };
}

export function whyOpen(
  { doubt, limit }: Pick<VariableDecision, 'doubt' | 'limit'>,
  source: Source,
): Undecided | undefined {
  return limit?.why ?? (doubt && { reason: doubtText(doubt, source), cause: 'approximation' });
}

/** Variables of one name, such as that of a process and its copy in a called one, share a row. */
export function explainData(
  solver: DataSolver,
  observer: Observer,
  decisions: readonly VariableDecision[],
  source: Source,
): ObserverData {
  const { behaviour, values } = solver;
  const nameOf = (variable: number): string => values.variables[variable].name;
  const [data, unsureData] = [[] as DataExposure[], [] as NonNullable<ObserverData['unsureData']>];
  const { filledIn: filled, ownTasks: tasks } = solver.vantageOf(observer);
  for (const [name, own] of groupBy(decisions, ({ variable }) => nameOf(variable))) {
    const found = own.flatMap((one) => exposureOf(solver, one) ?? []);
    const best = DATA_LEVELS.map((level) => found.find((one) => one.level === level)).find((one) => one !== undefined);
    // Of what it alone writes, it has nothing to deduce.
    const isAuthor = own.every(
      ({ variable }) =>
        filled.has(variable) && values.variables[variable].writes.every(({ element }) => tasks.has(element)),
    );
    if (best && (best.level === 'receives' || !isAuthor)) data.push(best);
    const why = own.map((one) => whyOpen(one, source)).find((one) => one !== undefined);
    const byEntries = own.find((one) => one.byEntries)?.byEntries;
    if (isAuthor || (best && best.level !== 'depends')) continue;
    if (why) unsureData.push({ name, reason: why.reason });
    else if (byEntries) unsureData.push({ name, reason: byEntries.reason, isByEntries: true });
  }
  const writes = [...new Set(decisions.flatMap(({ variable }) => (filled.has(variable) ? nameOf(variable) : [])))];
  const fetchesAll = workedBy(behaviour.net!, values, observer).flatMap((task) =>
    observer.fetches?.has(task) ? [] : behaviour.elements[task].id,
  );
  return {
    data,
    ...(writes.length > 0 && { writes }),
    ...(fetchesAll.length > 0 && { fetchesAll }),
    ...(unsureData.length > 0 && { unsureData }),
  };
}

export function dependenceText(
  solver: DataSolver,
  { name }: Observer,
  reach: DataLead,
  relation = reach.source ? KINSHIPS[reach.source] : '',
): string {
  const [way] = waysOf(solver, [{ ...reach, source: undefined }]);
  const variable = variableText(solver.values.variables[reach.origin.variable].name);
  const chain = `${variable} → ${wayText(way, namesById(solver.behaviour))}`;
  if (reach.by === 'unread form')
    return `${name} may get ${variable}${relation} (${chain}). Put the form beside the model, or state "readBy" under "data"`;
  if (reach.by === 'lane')
    return `${name} may get ${variable}${relation} (${chain}). Draw the association to the tasks that get it`;
  const gets = reach.by !== 'condition' && reach.by !== 'write' && way.steps.every(({ how }) => how === 'copy');
  const what = gets
    ? `${name} ${reach.by === 'entry' ? 'fills in' : 'gets'} ${variable}`
    : `what ${name} observes depends on ${variable}`;
  const computed = way.steps.filter(({ how }) => how === 'computed').map(({ to }) => variableText(to));
  const remedy =
    computed.length > 0 ? `. If that is not so, state "from" for ${listed(computed, 'or')} under "data"` : '';
  return `${what}${relation}, and the files do not tell what that gives away (${chain})${remedy}`;
}

export function taskDependenceText(solver: DataSolver, observer: Observer, dependence: TaskDependence): string {
  const { role, reach, element } = dependence;
  return dependenceText(solver, observer, reach, RELATIONS[role](quoted(solver.behaviour.elements[element].name)));
}

const KINSHIPS: Readonly<Record<NonNullable<DataLead['source']>, string>> = {
  copied: ', which the secret is a copy of',
  computed: ', which the secret is made from',
  related: ', which a choice ties to the secret',
};

const RELATIONS: Readonly<Record<TaskDependence['role'], (element: string) => string>> = {
  written: (task) => `, which ${task} writes`,
  decides: (gateway) => `, which may decide the way at ${gateway}`,
  recognised: (task) => `, whose value may show whether it comes from ${task}`,
  compared: (task) => ` more than once, so it may notice a change by ${task}`,
};
