import { aboxOf } from '../analyses/temporal/abox.ts';
import { budgetFor, type Job } from './job.ts';
import { behaviourOf, termsIfAny } from './temporal.ts';

/** The model's Kripke structure as an ABox, in Turtle. */
export async function writeAbox(job: Job): Promise<string> {
  const behaviour = behaviourOf(job, 'An ABox');
  return aboxOf(behaviour, await termsIfAny(job, behaviour), budgetFor(job));
}
