import { unbuilt } from '../base/unbuilt.ts';
import type { Job } from './job.ts';
import type { Check } from './plan.ts';

export function plan(job: Job): Check[] {
  return unbuilt('soundness checks', job);
}
import type { BpmnModel } from '../models/bpmn/read.ts';
import { budgetFor } from './job.ts';
import type { NetModel } from './model.ts';
import { measureNet } from './net-size.ts';
import type { ExploreAnswer } from './size.ts';
export function exploreProcess(job: Job<NetModel | BpmnModel>): ExploreAnswer {
  return measureNet(job.model.net, budgetFor(job));
}
