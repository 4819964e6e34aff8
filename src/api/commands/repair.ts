import type { Job } from '../../analyses/job.ts';
import { flagWords } from '../../base/flags.ts';
import { type InputFile, Source } from '../../base/source.ts';
import type {
  ModelRepair,
  ProcessEdit,
  RepairAnswer,
  RepairEdit,
  RepairEditKind,
  RepairOptions,
} from '../../variants/repair/types.ts';
import { type Command, defineCommand, unknownVerdict } from '../command.ts';

export type { ModelRepair, ProcessEdit, RepairAnswer, RepairEdit, RepairEditKind, RepairOptions };

/** The cheapest edits of the model that close its leaks, each checked again. It writes no file. */
export const repair: Command<RepairOptions, RepairAnswer> = defineCommand({
  name: 'repair',
  work: repairAnyNotation,
  stopped: (why) => ({ ...unknownVerdict(why), repairs: [], tried: [] }),
  runsChecks: true,
});

async function repairAnyNotation(job: Job, options: RepairOptions): Promise<RepairAnswer> {
  const answer = await (await import('../../variants/repair/repair.ts')).repairJob(job, options);
  if (!('bpmnText' in job.model) || answer.repairs.length === 0) return answer;
  const notation = job.model.kind === 'epc' ? 'EPML' : 'WS-BPEL';
  job.notes.push(
    `${flagWords('--write', 'Applying a repair')} stores a BPMN copy with the edits. To keep ${notation}, make them in your own tool.`,
  );
  return answer.repaired ? { ...answer, repaired: await forModellers(answer.repaired) } : answer;
}

/** With a layout, and with ids that a modeller accepts. */
async function forModellers(copy: InputFile): Promise<InputFile> {
  const { bpmnText } = await import('../../models/bpmn-copy/write.ts');
  const { readXml } = await import('../../models/xml/read.ts');
  const { withBpmnDiagram } = await import('../../reports/drawing/bpmn-layout.ts');
  const plain = new Source({ name: copy.name, content: bpmnText(readXml(new Source(copy))) });
  return { name: copy.name, content: withBpmnDiagram(plain) };
}
