import { type Check, runCheck } from '../analyses/check.ts';
import type { Job } from '../analyses/job.ts';
import type { Budget } from '../base/budget.ts';
import type { Outcome } from '../base/finding.ts';
import { Source } from '../base/source.ts';
import { type Model, readModel } from '../models/formats.ts';
import { withDataMeaning } from '../run/data.ts';
import { Waivers } from '../run/waivers.ts';
import { type TextEdit, edited } from '../base/text-edit.ts';

/** The same request and spec, on the model with these edits. Without `read`, its text is read like any file. */
export async function editedJob(
  original: Job,
  edits: readonly TextEdit[],
  read?: (source: Source) => Model | Promise<Model>,
): Promise<Job> {
  const source = new Source({ name: original.source.name, content: edited(original.source.text, edits) });
  const model = await (read?.(source) ?? readModel(source, original.request));
  return withDataMeaning({ ...original, source, model, notes: [] }, original);
}

/** What the spec file waives is no fault, as for the exit status of `check`. */
export async function runWithWaivers(job: Job, check: Check, budget: Budget): Promise<Outcome> {
  const outcome = await runCheck(check, budget);
  if (!job.spec.data.waivers) return outcome;
  const verdict = new Waivers(job).apply(check, outcome);
  if (verdict !== 'unknown' || outcome.reason !== undefined) return { ...outcome, verdict };
  return { ...outcome, verdict, reason: 'more may lie behind the waived findings', cause: 'inconclusive' };
}
