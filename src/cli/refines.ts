import { readFileSync } from 'node:fs';
import { Option } from 'commander';
import {
  check,
  type CheckResult,
  extensionOf,
  type FailedReport,
  fdrWriters,
  openProbe,
  type Report,
  type Request,
} from '../api/index.ts';
import { failure } from './failure.ts';
import { diskAccess, requireFile } from './files.ts';
import { HALF_OF_MEMORY_MB } from './options.ts';
import { openOutput } from './output.ts';
import { runProgram } from './program.ts';

interface RefinesOptions {
  format: 'colour' | 'plain' | 'json' | 'framed_json';
  typecheck?: boolean;
  brief?: boolean;
  revealTaus?: boolean;
}

type ScriptReport = (Report & { checks: CheckResult[] }) | FailedReport;

/** FDR's families of options for tuning. Each takes a value. */
const TUNING = /^--(bisimulation|cluster|compiler|cspm|functions|refinement)-[\w.-]+(=.*)?$/;

/** The command line of FDR's `refines`. As there, a failed assertion is no error: the exit status is 1 only if something got no answer. */
export async function refinesMain(): Promise<void> {
  process.argv = process.argv.filter(
    (word, at, all) => !TUNING.test(word) && TUNING.exec(all[at - 1] ?? '')?.[0].includes('=') !== false,
  );
  await runProgram('hushflow-refines', async (program) => {
    program
      .description("Checks the assertions of CSPm scripts, and takes the command line of FDR's refines.")
      .argument('<script...>', 'CSPm scripts, or - for standard input')
      .addOption(
        new Option('-f, --format <format>', 'how to report')
          .choices(['colour', 'plain', 'json', 'framed_json'])
          .default('plain'),
      )
      .option('--typecheck', 'only check the types')
      .option('-b, --brief', 'give no counterexamples')
      .option('-q, --quiet', 'accepted: there is no log to silence')
      .option('-r, --reveal-taus', 'show hidden events in counterexamples')
      .addOption(new Option('--divide').hideHelp())
      .addHelpText('after', "\nFDR's options for tuning are accepted, and have no effect.")
      .action(async (paths: string[], options: RefinesOptions) => {
        for (const path of paths) if (!(await refine(path, options))) process.exitCode = 1;
      });
    process.argv = process.argv.map((word) => inFull(word, program.options));
  });
  if (process.exitCode === 2) process.exitCode = 1;
}

/** FDR takes the start of a long flag, if no other starts so. */
function inFull(word: string, options: readonly Option[]): string {
  return word.replace(/^--[^=]+/, (start) => {
    const flags = options.flatMap(({ long }) => (long?.startsWith(start) ? long : []));
    return flags.length === 1 ? flags[0] : start;
  });
}

/** Whether everything in the script got its answer. */
async function refine(path: string, { format, typecheck, brief, revealTaus }: RefinesOptions): Promise<boolean> {
  const { fdrJson, fdrPlain } = await fdrWriters();
  const { write } = openOutput();
  const shown = (report: ScriptReport): void => {
    const isPlain = format === 'plain' || format === 'colour';
    const text = (isPlain ? fdrPlain : fdrJson)({ ...report, file: path }, { isBrief: brief, revealsTaus: revealTaus });
    if (isPlain && report.error) process.stderr.write(text);
    else write(text);
  };
  const empty = { file: path, exitStatus: 0, findings: [], notes: [], checks: [] } satisfies ScriptReport;
  const onResult = format === 'json' ? undefined : (result: CheckResult) => shown({ ...empty, checks: [result] });
  let report: ScriptReport = empty;
  try {
    const request = { ...requestFor(path), onResult };
    if (typecheck) await openProbe(request);
    else report = await check(request);
  } catch (error) {
    report = failure(path, error);
  }
  if (report.error?.code === 'check/nothing-to-check') report = empty;
  if (report.error || format === 'json' || typecheck) shown(report);
  else for (const print of report.prints ?? []) shown({ ...empty, prints: [print] });
  return !report.error && report.exitStatus !== 2 && report.checks.every(({ verdict }) => verdict !== 'unknown');
}

function requestFor(path: string): Request {
  const { content } = path === '-' ? { content: readFileSync(0) } : requireFile(path);
  // Whatever its name, the file is CSPm.
  const name = extensionOf(path) === 'csp' ? path : `${path === '-' ? 'stdin' : path}.csp`;
  return {
    model: { name, content },
    ...diskAccess([]),
    maxStates: Infinity,
    maxMemory: HALF_OF_MEMORY_MB,
  };
}
