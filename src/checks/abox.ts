import { unbuilt } from '../base/unbuilt.ts';
import type { Job } from './job.ts';
/** The model's Kripke structure as an ABox, in Turtle. */
export function writeAbox(job: Job): string | Promise<string> {
  return unbuilt('ABox export', job);
}
