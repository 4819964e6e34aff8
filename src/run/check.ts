import { flagWords } from '../base/flags.ts';
import { joinAssumptions } from '../base/assumptions.ts';
import { type Finding, worstVerdict } from '../base/finding.ts';
import { InputError } from '../base/diagnostic.ts';
import type { Job } from '../analyses/job.ts';
import { planChecks, type PlannedCheck } from './plan.ts';
import { CheckRun } from './check-run.ts';
import type { CheckResult } from './report.ts';
import { type Answer, statusOf } from '../analyses/answer.ts';
import type { Request } from '../analyses/request.ts';
import { isProcessModel } from '../models/process/model.ts';
import { specPathFor } from '../spec/spec.ts';
import type { WaiverUse } from './waivers.ts';

export interface CheckRequest extends Request {
  /** Called as each check ends, so that a slow one need not hide those before it. */
  onResult?: (result: CheckResult, findings: readonly Finding[]) => void;
}

export interface CheckAnswer extends Answer {
  checks: CheckResult[];
  waivers?: WaiverUse[];
}

/** Gives a check's findings their last form, before anyone hears of them. `results` ends with that check's own. */
type Adviser = (
  findings: Finding[],
  results: readonly CheckResult[],
  run: Pick<CheckRun, 'lookAhead'>,
) => Finding[] | Promise<Finding[]>;

/** Decides every property that the model, its spec or the request states. */
export async function checkJob(job: Job, advise: Adviser = (findings) => findings): Promise<CheckAnswer> {
  const { onResult }: CheckRequest = job.request;
  const waivers = job.spec.data.waivers && new (await import('./waivers.ts')).Waivers(job);
  const prints = job.model.kind === 'csp' && job.model.script.prints.length > 0;
  const run = new CheckRun(job, await (prints ? planChecks : requireChecks)(job), waivers);
  const checks: CheckResult[] = [];
  const findings: Finding[][] = [];
  for await (const decided of run) {
    checks.push(decided.result);
    findings.push(await advise(decided.findings, checks, run));
    onResult?.(decided.result, findings.at(-1)!);
  }
  if (job.spec.data.conformance) job.notes.push('"conformance" needs an event log, so only an audit checks it.');
  const assumptions = joinAssumptions(checks.map((result) => result.assumptions));
  const hasError = [...checks, ...job.notes].some((part) => typeof part !== 'string' && 'error' in part && part.error);
  return {
    checks,
    ...(assumptions.length > 0 && { assumptions }),
    ...(waivers && { waivers: waivers.uses }),
    findings: [...findings.flat(), ...(waivers?.idle() ?? [])],
    exitStatus: hasError ? 2 : statusOf(worstVerdict(run.decided.map(({ verdict }) => verdict))),
  };
}

export async function requireChecks(job: Job): Promise<PlannedCheck[]> {
  const checks = await planChecks(job);
  if (checks.length > 0) return checks;
  const isProcess = isProcessModel(job.model);
  const flag = isProcess ? flagWords('Name a confidential task with --high, or state', 'State') : 'State';
  throw new InputError({
    code: 'check/nothing-to-check',
    message: `There is nothing to check: ${isProcess ? 'no task is confidential, and no other' : 'no'} property is stated.`,
    remedy:
      job.model.kind === 'csp'
        ? 'Add an assert line.'
        : `${flag} a property in ${job.spec.source?.name ?? specPathFor(job.source.name)}.`,
  });
}
