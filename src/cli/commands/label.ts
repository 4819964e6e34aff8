import type { Command } from 'commander';
import { InputError, label, type LabelOptions, specPathFor } from '../../index.ts';
import { writeFile } from '../files.ts';
import { collect, type CommonOptions, withCommonOptions, withLabelOptions } from '../options.ts';
import { runOnModels } from '../run.ts';

export function addLabel(program: Command): void {
  const command = program
    .command('label')
    .description('complete a partial labelling, or explain why none is secure and how to mend it')
    .argument('<model...>', 'Petri nets or BPMN files, or folders of them')
    .option('--why <task>', 'show the chain of flows that forces its label (repeatable)', collect)
    .option('--write', 'store the implied labels in the spec file');
  withCommonOptions(withLabelOptions(command)).action((paths: string[], options: CommonOptions & LabelOptions) =>
    runOnModels(paths, options, async (request) => {
      if (options.write && request.isSpecShared && options.spec === undefined) {
        const message = `The labels of one model cannot go into ${request.spec?.name}, which others share.`;
        const remedy = `Copy that file to ${specPathFor(request.model.name)} first.`;
        throw new InputError({ code: 'usage/overwrite', message, remedy });
      }
      const report = await label({ ...request, why: options.why, write: options.write });
      if (report.error || !report.updatedSpec) return report;
      const { updatedSpec, ...rest } = report;
      await writeFile(updatedSpec.name, updatedSpec.content);
      return { ...rest, notes: [...rest.notes, `The labels are stored in ${updatedSpec.name}.`] };
    }),
  );
}
