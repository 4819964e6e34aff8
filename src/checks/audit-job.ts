import { auditFindings } from '../analyses/policy/audit/findings.ts';
import { auditLog } from '../analyses/policy/audit/audit.ts';
import type { Task } from '../analyses/policy/controls/control.ts';
import type { Thing } from '../analyses/temporal/things.ts';
import { Budget, LimitReached } from '../base/budget.ts';
import { undecided } from '../base/finding.ts';
import { listed, offerNearest, quoted } from '../base/words.ts';
import { FIELDS } from '../models/log/intake.ts';
import { NameIndex } from '../models/selector.ts';
import type { AuditAnswer, AuditRequest } from './audit.ts';
import type { Job } from './job.ts';
import { chosenControls } from './policy.ts';
import { statusOf } from './report.ts';
import { blameFlag, type Spec } from './spec/spec.ts';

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
    const { controls, tasks, staff, open } = await chosenControls(job);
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
    const automatic = new Automatic(job.spec, tasks);
    const isAutomatic = automatic.has.bind(automatic);
    const options = { staff, columns, aliases, isAutomatic, notes: job.notes, onProgress };
    const audit = await auditLog(log, controls, tasks, options);
    automatic.requireAllUsed();
    return { ...audit, findings: auditFindings(audit, controls, verbose), exitStatus: statusOf(audit.verdict) };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    const { findings } = undecided('audit/undecided', log.name, error.message);
    return { verdict: 'unknown', reason: error.message, findings, exitStatus: statusOf('unknown') };
  }
}

/** The spec's `automatic`. An entry selects tasks, or activities of the log that the model lacks. */
class Automatic {
  readonly #spec: Spec;
  readonly #selectors: readonly string[];
  readonly #ids = new Set<string>();
  readonly #used = new Set<string>();
  readonly #names: string[];

  constructor(spec: Spec, tasks: readonly Thing[]) {
    this.#spec = spec;
    this.#selectors = spec.data.automatic ?? [];
    this.#names = tasks.map(({ name }) => name);
    const index = new NameIndex(tasks.map((task) => ({ ...task, aliases: task.labels })));
    for (const selector of this.#selectors) {
      for (const at of index.find(selector)) {
        this.#ids.add(tasks[at].id);
        this.#used.add(selector);
      }
    }
  }

  has(activity: string, tasks: readonly string[]): boolean {
    this.#names.push(activity);
    const index = new NameIndex([{ id: activity, name: activity }]);
    const naming = this.#selectors.filter((selector) => index.find(selector).length > 0);
    for (const selector of naming) this.#used.add(selector);
    return naming.length > 0 || (tasks.length > 0 && tasks.every((id) => this.#ids.has(id)));
  }

  /** Call once the log is read. */
  requireAllUsed(): void {
    const at = this.#selectors.findIndex((selector) => !this.#used.has(selector));
    if (at < 0) return;
    const selector = this.#selectors[at];
    const message = `No task of the model and no activity of the log matches ${quoted(selector)}.`;
    throw this.#spec.blame(['automatic', at])('selector/no-match', message, offerNearest(selector, this.#names));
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
