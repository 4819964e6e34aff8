import { aboxOf } from '../analyses/temporal/abox.ts';
import { budgetFor, type Job } from './job.ts';
import { behaviourOf, termsIfAny } from './temporal.ts';

/** An ABox lists every state as text, so it stops much sooner than a check unless asked to go on. */
const DEFAULT_MAX_STATES = 200_000;

/** The model's Kripke structure as an ABox, in Turtle. */
export async function writeAbox(job: Job): Promise<string> {
  const behaviour = behaviourOf(job, 'An ABox');
  const request = { ...job.request, maxStates: job.request.maxStates ?? DEFAULT_MAX_STATES };
  return aboxOf(behaviour, await termsIfAny(job, behaviour), budgetFor({ ...job, request }));
}
