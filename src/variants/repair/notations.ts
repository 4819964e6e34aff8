import type { Job } from '../../analyses/job.ts';
import { lazy } from '../../base/lazy.ts';
import type { Model } from '../../models/formats.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { RepairNotation } from './notation.ts';

const bpmn = lazy(() => import('./bpmn/notation.ts'));

/** A process is edited as BPMN or as PNML, whatever its file is. */
export async function notationFor(job: Job<Extract<Model, ProcessModel>>): Promise<RepairNotation> {
  const { model } = job;
  if (model.kind === 'net') return (await import('./net.ts')).netNotation({ ...job, model });
  const own =
    model.kind === 'bpmn' ? { ...job, model } : await (await import('./copy.ts')).onBpmnText({ ...job, model });
  return (await bpmn()).bpmnNotation(own);
}
