import type { Command } from 'commander';
import { explore } from '../../index.ts';
import { type CommonOptions, setting, withJobOptions } from '../options.ts';
import { runOnModels } from '../run.ts';

export function addExplore(program: Command): void {
  const command = program
    .command('explore')
    .description('size and health of the state space; for process models, soundness')
    .argument('<model...>', 'model files, or folders of them')
    .option('--set <name=value>', 'CSPm: override a constant (repeatable)', setting);
  withJobOptions(command).action((paths: string[], options: CommonOptions) => runOnModels(paths, options, explore));
}
