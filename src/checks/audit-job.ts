import { auditFindings } from '../analyses/policy/controls/audit-findings.ts';
import { auditLog } from '../analyses/policy/controls/audit.ts';
import type { Task } from '../analyses/policy/controls/control.ts';
import { Budget, LimitReached } from '../base/budget.ts';
import { undecided } from '../base/finding.ts';
import { listed, offerNearest, quoted } from '../base/words.ts';
import { FIELDS } from '../models/log/intake.ts';
import { NameIndex } from '../models/selector.ts';
import type { AuditAnswer, AuditRequest } from './audit.ts';
import type { Job } from './job.ts';
import { chosenControls } from './policy.ts';
import { statusOf } from './report.ts';
import { blameFlag } from './spec/spec.ts';

export async function auditJob(job: Job, request: AuditRequest): Promise<AuditAnswer> {
  const { log, columns = {}, verbose = false } = request;
  for (const field of Object.keys(columns)) {
    if ((FIELDS as readonly string[]).includes(field)) continue;
    throw blameFlag('--column')(
      'usage/unknown-field',
      `An event has no ${quoted(field)}.`,
      offerNearest(field, FIELDS),
    );
  }
  try {
    const { controls, tasks, staff, open = [] } = await chosenControls(job);
    if (controls.length === 0) {
      const message = 'The goals lead to no control, so there is nothing to hold the log to.';
      throw job.spec.blame(['goals'])('audit/no-controls', message, 'Run hushflow refine to see why.');
    }
    if (open.length > 0) job.notes.push(`No control covers ${listed(open)}, so the audit does not either.`);
    const budget = new Budget(request);
    const onProgress = (done: number, bytes: number): void => {
      budget.tick();
      budget.borrow(() => budget.countBytes(bytes));
      request.onProgress?.({ unit: 'events', done });
    };
    const aliases = aliasesOf(request, tasks);
    const audit = await auditLog(log, controls, tasks, { staff, columns, aliases, notes: job.notes, onProgress });
    return { ...audit, findings: auditFindings(audit, controls, verbose), exitStatus: statusOf(audit.verdict) };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    const { findings } = undecided('audit/undecided', log.name, error.message);
    return { verdict: 'unknown', reason: error.message, findings, exitStatus: statusOf('unknown') };
  }
}

function aliasesOf({ aliases = {} }: AuditRequest, tasks: readonly Task[]): Map<string, string> {
  const index = new NameIndex(tasks);
  const blame = blameFlag('--alias');
  return new Map(
    Object.entries(aliases).map(([activity, selector]) => {
      const found = index.require(selector, 'task', blame).map((at) => tasks[at]);
      if (found.every(({ name }) => name === found[0].name)) return [activity, found[0].id];
      throw blame('selector/ambiguous', `${quoted(selector)} matches several tasks.`, 'Name one.');
    }),
  );
}
