import { unbuilt } from '../base/unbuilt.ts';
import type { Job } from './job.ts';
import type { Check } from './plan.ts';

export function plan(job: Job): Check[] {
  return unbuilt('workflow checks', job);
}
