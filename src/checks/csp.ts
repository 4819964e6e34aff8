import { unbuilt } from '../base/unbuilt.ts';
import type { Job } from './job.ts';
import type { Check } from './plan.ts';

export function plan(job: Job): Check[] {
  return unbuilt('csp checks', job);
}
import type { CspModel } from '../models/csp/read.ts';
import type { ExploreAnswer } from './size.ts';
export function exploreCsp(job: Job<CspModel>): ExploreAnswer {
  return unbuilt('CSPm', job);
}
