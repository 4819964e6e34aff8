import { Command, CommanderError } from 'commander';
import { createFormatter } from '../index.ts';
import { addAudit } from './commands/audit.ts';
import { addCheck } from './commands/check.ts';
import { addConvert } from './commands/convert.ts';
import { addExplore } from './commands/explore.ts';
import { addExposure } from './commands/exposure.ts';
import { addInit } from './commands/init.ts';
import { addMutate } from './commands/mutate.ts';
import { addStudio } from './commands/studio.ts';
import { addWorker } from './commands/worker.ts';
import { addLabel } from './commands/label.ts';
import { addRefine } from './commands/refine.ts';
import { failure } from './failure.ts';
import { VERSION } from './version.ts';

const program = new Command('hushflow')
  .description('Tells the owner of a process what outsiders can deduce from the part they see.')
  .version(VERSION)
  .addHelpText(
    'after',
    '\nExit status: 0 everything holds, 1 something is violated, 2 bad input, 3 something is unknown.',
  )
  .configureOutput({ outputError: (text, write) => write(text.replace(/[^\P{Cc}\n]/gu, '\uFFFD')) })
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();
for (const add of [
  addCheck,
  addExposure,
  addLabel,
  addRefine,
  addAudit,
  addMutate,
  addExplore,
  addConvert,
  addInit,
  addStudio,
  addWorker,
])
  add(program);

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch(async (error: unknown) => {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof CommanderError))
    process.stderr.write((await createFormatter('text')).add(failure('hushflow', error)));
});
