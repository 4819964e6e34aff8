import type { Command } from 'commander';
import { check, InputError } from '../../index.ts';
import { writeFile } from '../files.ts';
import { type CommonOptions, withCommonOptions, withQuestionOptions } from '../options.ts';
import { runOnModels } from '../run.ts';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('decide every property that the model, its spec file or the flags state')
    .argument('<model...>', 'model files, or folders of them');
  withCommonOptions(withQuestionOptions(command))
    .option('--certificate <file>', 'workflows: write the proof as SMT-LIB')
    .action((paths: string[], { certificate: target, ...options }: CommonOptions & { certificate?: string }) =>
      runOnModels(paths, options, async (request) => {
        if (target === undefined) return check(request);
        if (request.models?.length !== 1) {
          throw new InputError({
            code: 'usage/one-model',
            message: '--certificate takes one model.',
            remedy: 'Check each by itself.',
          });
        }
        const report = await check({ ...request, certificate: true });
        for (const result of report.error ? [] : report.checks) {
          if (!('certificate' in result && typeof result.certificate === 'string')) continue;
          await writeFile(target, result.certificate);
          result.certificate = target;
        }
        return report;
      }),
    );
}
