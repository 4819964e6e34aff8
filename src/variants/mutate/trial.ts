import { LimitReached } from '../../base/budget.ts';
import type { Detail, Finding } from '../../base/finding.ts';
import { InputError } from '../../base/diagnostic.ts';
import { counted } from '../../base/words.ts';
import { requireChecks } from '../../run/check.ts';
import { openJob } from '../../run/open.ts';
import { budgetFor, type Job } from '../../analyses/job.ts';
import type { Check } from '../../analyses/check.ts';
import type { Request } from '../../analyses/request.ts';
import { editedJob, runWithWaivers } from '../checks.ts';
import { mutatorFor } from './mutators.ts';
import { isSoundness } from './score.ts';
import type { TextEdit } from '../../base/text-edit.ts';
import type { Examiner, Graded } from './mutation.ts';
import type { Comparison } from '../compare.ts';
import type { MutationResult, Kill } from './types.ts';

export interface Batch {
  /** The same for all the batches of one model under one set of flags. */
  readonly key: string;
  readonly trials: readonly Trial[];
}

export interface Trial {
  readonly edits: readonly TextEdit[];
  /** In a sweep: what an earlier size has shown already, and need not be worked out again. */
  readonly known?: 'killed' | 'different';
}

/** Holds the original that was read last. It only saves work: no result depends on it. */
export interface Memory {
  last?: { key: string; original: Job; examiner: Examiner };
}

const STEPS_KEPT_AT_EACH_END = 20;
const THREAD_MEMORY: Memory = {};

export async function tryBatch(
  request: Request,
  { key, trials }: Batch,
  memory = THREAD_MEMORY,
): Promise<MutationResult[]> {
  if (memory.last?.key !== key) {
    const original = await openJob(request);
    memory.last = { key, original, examiner: (await mutatorFor(original)).examiner(original) };
  }
  const { original, examiner } = memory.last;
  // The first fault that a check finds may be one that is waived.
  const job = { ...original, request: { ...request, isBrief: !original.spec.data.waivers } };
  const results: MutationResult[] = [];
  for (const trial of trials) {
    try {
      results.push(await resultOf(job, examiner, trial));
    } catch (error) {
      // A fault of our own on one odd model must not cost the user all the others.
      if (error instanceof InputError)
        results.push({ outcome: 'invalid', reason: reasonOf(error), code: error.diagnostic.code });
      else if (error instanceof LimitReached) results.push({ outcome: 'unknown', ...error.why });
      else results.push({ outcome: 'unknown', reason: `internal error, please report it: ${String(error)}` });
    }
  }
  return results;
}

async function resultOf(original: Job, examiner: Examiner, { edits, known }: Trial): Promise<MutationResult> {
  const job = await editedJob(original, edits, examiner.read);
  const checks = examiner.checks?.(job, edits, known !== 'killed') ?? (await requireChecks(job));
  let doubt: MutationResult | undefined;
  let lastResort: MutationResult | undefined;
  // Most mutations in a process make it unsound, which would hide those that also make it leak.
  for (const check of checks.toSorted((a, b) => Number(isSoundness(a)) - Number(isSoundness(b)))) {
    const outcome: Graded = await runWithWaivers(job, check, budgetFor(job));
    if (outcome.verdict === 'unknown') {
      const undecided = { check: check.name, kind: check.kind };
      doubt ??= { outcome: 'unknown', reason: `${check.name}: ${outcome.reason}`, cause: outcome.cause, undecided };
    }
    if (outcome.verdict !== 'violated') continue;
    const faults = outcome.findings.filter(({ verdict, waived }) => verdict === 'violated' && waived === undefined);
    const fault = faults.at(0) ?? outcome.findings[0];
    const result: MutationResult = { outcome: 'killed', killedBy: killOf(check, outcome, fault) };
    // That it only makes the process unsound is not known while another check is undecided.
    if (isSoundness(check) && doubt) return { ...result, ...doubt, outcome: 'killed' };
    // A leak before the first step mostly means that a deadlock keeps the secret task from running. Soundness shows that better.
    if (check.kind !== 'opacity' || fault.firing?.length !== 0) return result;
    lastResort ??= result;
  }
  return (
    lastResort ?? doubt ?? { outcome: 'survived', comparison: known ? undefined : comparisonOf(job, examiner, edits) }
  );
}

/** Leaves out the advice on mending: the mend for a mutant is to undo the mutation. */
function killOf({ name, kind }: Check, { weakestModel }: Graded, { title, details }: Finding): Kill {
  const shown = details.filter(({ role }) => role !== 'mend').map(shortened);
  return {
    check: name,
    kind,
    model: weakestModel,
    counterexample: { title: kind === 'refinement' ? name : title, details: shown },
  };
}

/** Runs as long as the model, one for each mutant, would take memory in the square of its size. */
function shortened(detail: Detail): Detail {
  if (!('steps' in detail) || detail.steps.length <= 3 * STEPS_KEPT_AT_EACH_END) return detail;
  const skipped = detail.steps.length - 2 * STEPS_KEPT_AT_EACH_END;
  return { ...detail, steps: detail.steps.toSpliced(STEPS_KEPT_AT_EACH_END, skipped, `(${counted(skipped, 'step')})`) };
}

/** A check may pass without visiting every state, so the comparison can still meet a limit or an error. */
function comparisonOf(mutant: Job, examiner: Examiner, edits: readonly TextEdit[]): Comparison {
  try {
    return examiner.compare(mutant.model, budgetFor(mutant), edits);
  } catch (error) {
    if (error instanceof LimitReached || error instanceof InputError)
      return { behaviour: 'unknown', reason: reasonOf(error) };
    throw error;
  }
}

/** Further lines trace calls, and depend on which mutant first made them. */
function reasonOf({ message }: Error): string {
  return message.split('\n')[0];
}
