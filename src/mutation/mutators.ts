import { type Job, requireKind } from '../checks/job.ts';
import { lazy } from '../checks/model.ts';
import type { Mutator } from './slip.ts';

const MUTATORS = {
  csp: lazy(() => import('./csp/mutator.ts')),
  workflow: lazy(() => import('./workflow/mutator.ts')),
  bpmn: lazy(() => import('./bpmn/mutator.ts')),
  net: lazy(() => import('./net/mutator.ts')),
};

export async function mutatorFor(job: Job): Promise<Mutator> {
  const { model } = requireKind(job, ['csp', 'workflow', 'bpmn', 'net'], 'Mutation');
  return (await MUTATORS[model.kind]()).mutator;
}
