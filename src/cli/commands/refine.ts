import { join } from 'node:path';
import type { Command } from 'commander';
import { refine } from '../../index.ts';
import { requireFile, writeFile } from '../files.ts';
import { type CommonOptions, withCommonOptions } from '../options.ts';
import { runOnModels } from '../run.ts';

interface Options extends CommonOptions {
  threats?: boolean;
  export?: string;
}

export function addRefine(program: Command): void {
  const command = program
    .command('refine')
    .description('turn abstract security goals into concrete controls, and export them')
    .argument('<model>', 'a BPMN model or a net');
  withCommonOptions(command)
    .option('--threats', 'check that the controls stop the threat of each pattern')
    .option('--export <folder>', 'write the control matrix and the Cedar and Rego policies there')
    .action((path: string, { export: folder, threats, ...options }: Options) =>
      runOnModels([path], options, async (request) => {
        if (folder === undefined) return refine({ ...request, threats });
        // Refuses a folder, whose models would overwrite one another's files.
        requireFile(path);
        const report = await refine({ ...request, threats, exports: true });
        if (report.error) return report;
        const { files = {}, ...rest } = report;
        const written = Object.keys(files).map((name) => join(folder, name));
        for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
        rest.notes.push(
          written.length > 0 ? `Wrote ${written.join(', ')}.` : 'There is no plan, so nothing was written.',
        );
        return { ...rest, written };
      }),
    );
}
