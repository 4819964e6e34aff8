import type { Job } from '../../analyses/job.ts';
import { Interrupted, LimitReached } from '../../base/budget.ts';
import { type Detail, type Finding, mendDetail } from '../../base/finding.ts';
import { flagWords } from '../../base/flags.ts';
import { counted } from '../../base/words.ts';
import type { Model } from '../../models/formats.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { CheckResult } from '../../run/report.ts';
import type { RepairNotation } from './notation.ts';
import { notationFor } from './notations.ts';
import { isSettled, repairing } from './process.ts';
import type { SearchEffort } from './search.ts';
import { distinctEdits, type ModelRepair, PROCESS_EDIT_KINDS } from './types.ts';
import { wordedRepair } from './wording.ts';

const LITTLE: SearchEffort = { leastTrials: 0, finding: 900, improving: 1300, proves: false, repairs: 1, states: 5000 };
/** Past these, a repair is a job for the command, and no advice in passing. */
const MOST = { leaks: 4, nodes: 400 };
const EDITS_TOLD = 4;

/** An edited model may have this many states. */
export const MEND_STATES = LITTLE.states;

/** A repair that takes little effort to find. `results` gives one for each planned check, or none to give up. */
export async function quickMend(
  job: Job<Extract<Model, ProcessModel>>,
  results: () => Promise<readonly CheckResult[] | undefined>,
): Promise<ModelRepair | undefined> {
  const { diagram, net }: ProcessModel = job.model;
  const checks = (diagram?.nodes ?? net.elements).length <= MOST.nodes ? await results() : undefined;
  if (!checks) return undefined;
  try {
    return await quickRepair(await notationFor({ ...job, notes: [] }), checks);
  } catch (error) {
    if (error instanceof LimitReached && !(error instanceof Interrupted)) return undefined;
    throw error;
  }
}

/** The finding of a leak gets the repair in place of the advice to hide steps. */
export function withAdvice(finding: Finding, mend: ModelRepair): Finding {
  const { verdict, rule, waived, details } = finding;
  const isLabelled = rule.startsWith('noninterference/') && details.some(({ role }) => role === 'mend');
  if (verdict !== 'violated' || waived !== undefined || !(isLabelled || rule.startsWith('opacity/'))) return finding;
  const texts = distinctEdits(mend).map(({ text }) => text);
  const rest = texts.length > EDITS_TOLD ? texts.splice(EDITS_TOLD - 1) : [];
  const lister = flagWords(', which "hushflow repair" lists', '');
  const more = rest.length > 0 ? [`and ${counted(rest.length, 'further edit')}${lister}`] : [];
  const spec = mend.changesSpec
    ? [{ label: 'and then', text: 'list what is fetched under "fetches" in the spec' }]
    : [];
  const others = details.flatMap((detail) => (detail.role === 'mend' && isLabelled ? { ...detail, label: 'or' } : []));
  return {
    ...finding,
    details: [...withoutAdvice(details), mendDetail([...texts, ...more].join('; ')), ...spec, ...others],
    edits: mend.edits,
  };
}

/** Few owners can hide a step, so the way to other changes comes before the advice to do that. */
export function withReferral(finding: Finding): Finding {
  const { rule, waived, details } = finding;
  const hiding = details.filter(({ role }) => role === 'mend').map((detail) => ({ ...detail, label: 'or' }));
  if (waived !== undefined || !/^opacity\/(task-|data-deduced)/.test(rule) || hiding.length === 0) return finding;
  const text = flagWords('let "hushflow repair" search further for a change of the model', 'see the changes below');
  return { ...finding, details: [...withoutAdvice(details), mendDetail(text), ...hiding] };
}

function withoutAdvice(details: readonly Detail[]): Detail[] {
  return details.filter(({ role }) => role !== 'mend');
}

async function quickRepair(notation: RepairNotation, checks: readonly CheckResult[]): Promise<ModelRepair | undefined> {
  const outcomes = checks.map((result) => (result.waived ? { ...result, verdict: 'holds' as const } : result));
  const allow = PROCESS_EDIT_KINDS.filter((kind) => kind !== 'reassign');
  const { space, judge, search } = await repairing(notation, outcomes, { allow, effort: LITTLE, states: 0 });
  if (judge.leaks.length > MOST.leaks || judge.leaks.some(isSettled)) return undefined;
  await search.run();
  return search.found.map((edits) => wordedRepair(space, edits))[0];
}
