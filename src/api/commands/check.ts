import type { Job } from '../../analyses/job.ts';
import { Interrupted, withDeadline } from '../../base/budget.ts';
import { lazy } from '../../base/lazy.ts';
import { isProcessModel } from '../../models/process/model.ts';
import { type CheckAnswer, checkJob } from '../../run/check.ts';
import type { CheckResult } from '../../run/report.ts';
import { WHOLE_MODEL } from '../../run/stopped.ts';
import type { ModelRepair } from '../../variants/repair/types.ts';
import { type Command, defineCommand, unknownVerdict } from '../command.ts';

export type { CheckAnswer };

interface MendedCheckAnswer extends CheckAnswer {
  /** For a process that leaks: edits that close every leak, if some were easy to find. */
  mend?: ModelRepair;
}

const mending = lazy(() => import('../../variants/repair/mend.ts'));

/** Decides every property that the model, its spec or the request states. */
export const check: Command<unknown, MendedCheckAnswer> = defineCommand({
  name: 'check',
  work: checkAndMend,
  runsChecks: true,
  stopped: (why) => ({ checks: [{ kind: 'check' as const, name: WHOLE_MODEL, ...unknownVerdict(why) }] }),
});

/** The repair is looked for at the first leak, so that `onResult` tells each finding as the report has it. */
async function checkAndMend(job: Job): Promise<MendedCheckAnswer> {
  const { model, request } = job;
  if (!isProcessModel(model) || request.isBrief) return checkJob(job);
  let search: Promise<ModelRepair | undefined> | undefined;
  const answer = await checkJob(job, async (findings, results, { lookAhead }) => {
    if (!isLeak(results.at(-1)!, model.kind === 'net')) return findings;
    const { MEND_STATES, quickMend, withAdvice, withReferral } = await mending();
    const timed = { ...job, model, request: withDeadline(request) };
    search ??= quickMend(timed, () => lookAhead(MEND_STATES)).catch(unlessInterrupted);
    const mend = await search;
    return findings.map((finding) => (mend ? withAdvice(finding, mend) : withReferral(finding)));
  });
  const mend = await search;
  return mend ? { ...answer, mend } : answer;
}

/** Who asks of a net about markings or labels can change what is seen or labelled, as its check advises. */
function isLeak(result: CheckResult, isNet: boolean): boolean {
  if (result.verdict !== 'violated' || result.waived) return false;
  return result.kind === 'opacity'
    ? !isNet || result.secretKind === 'task'
    : result.kind === 'noninterference' && !isNet;
}

/** Ctrl-C keeps what is decided. */
function unlessInterrupted(error: unknown): undefined {
  if (!(error instanceof Interrupted)) throw error;
}
