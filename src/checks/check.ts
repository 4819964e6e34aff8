import { type Budget, LimitReached } from '../base/budget.ts';
import { type Finding, type Outcome, undecided, worstVerdict } from '../base/finding.ts';
import { InputError } from '../base/problem.ts';
import { answer, budgetFor, type Job } from './job.ts';
import { type Check, planChecks } from './plan.ts';
import { type Answer, type CheckResult, type FailedReport, type Report, statusOf } from './report.ts';
import type { Request } from './request.ts';
import { specPathFor } from './spec/spec.ts';

export interface CheckAnswer extends Answer {
  checks: CheckResult[];
}

/** Decides every property that the model, its spec or the request states. */
export function check(request: Request): Promise<Report<CheckAnswer> | FailedReport> {
  return answer(request, checkJob);
}

export async function checkJob(job: Job): Promise<CheckAnswer> {
  const checks: CheckResult[] = [];
  const findings: Finding[][] = [];
  for (const planned of await requireChecks(job)) {
    const { findings: own, ...evidence } = await runCheck(planned, budgetFor(job));
    checks.push({ kind: planned.kind, name: planned.name, ...evidence });
    findings.push(own);
  }
  return {
    checks,
    findings: findings.flat(),
    exitStatus: statusOf(worstVerdict(checks.map(({ verdict }) => verdict))),
  };
}

export async function requireChecks(job: Job): Promise<Check[]> {
  const checks = await planChecks(job);
  if (checks.length > 0) return checks;
  const isProcess = job.model.kind === 'net' || job.model.kind === 'bpmn';
  const flag = isProcess ? 'Name a confidential task with --high, or state' : 'State';
  throw new InputError({
    code: 'check/nothing-to-check',
    message: `There is nothing to check: ${isProcess ? 'no task is high, and no other' : 'no'} property is stated.`,
    remedy:
      job.model.kind === 'csp'
        ? 'Add an assert line.'
        : `${flag} a property in ${job.spec.source?.name ?? specPathFor(job.source.name)}.`,
  });
}

export async function runCheck(planned: Check, budget: Budget): Promise<Outcome> {
  try {
    return await planned.run(budget);
  } catch (error) {
    if (error instanceof LimitReached) return undecided(`${planned.kind}/undecided`, planned.name, error.message);
    throw error;
  }
}
