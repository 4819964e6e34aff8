import { budgetFor, type Job } from '../../analyses/job.ts';
import { Source } from '../../base/source.ts';
import type { CopiedModel } from '../../models/bpmn-copy/read.ts';
import type { BpmnModel } from '../../models/bpmn/read.ts';
import { readModel } from '../../models/formats.ts';
import { withDataMeaning } from '../../run/data.ts';

/** The same job on the BPMN that an EPC or a WS-BPEL process is read as. It has the ids of the user's file, and no drawing. */
export async function onBpmnText(job: Job<CopiedModel>): Promise<Job<BpmnModel>> {
  const file = { name: `${job.source.name}.bpmn`, content: job.model.bpmnText(budgetFor(job), true) };
  const [source, request] = [new Source(file), { ...job.request, model: file }];
  const copy = await withDataMeaning({ ...job, request, source, model: await readModel(source, request), notes: [] });
  return copy as Job<BpmnModel>;
}
