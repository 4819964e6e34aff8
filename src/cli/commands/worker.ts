import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { jobsOption, memoryOption, queueOption } from '../options.ts';

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('take jobs from a queue')
    .addOption(queueOption().makeOptionMandatory())
    .addOption(jobsOption('jobs at a time (default: one for each core)'))
    .addOption(memoryOption())
    .action(async ({ queue, jobs, maxMemory }: { queue: string; jobs?: number; maxMemory: number }) =>
      (await import('../queue/serve.ts')).serve(queue, jobs ?? availableParallelism(), maxMemory),
    );
}
