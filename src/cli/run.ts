import { dirname } from 'node:path';
import {
  createFormatter,
  type FailedReport,
  type Formatter,
  illustrate,
  inOrder,
  LimitReached,
  lostReport,
  type Problem,
  type Progress,
  type Report,
  type Request,
  type Runner,
  type Task,
  taskFor,
  taskKindOf,
} from '../index.ts';
import { failure, problemLine } from './failure.ts';
import { diskAccess, findModels, type ModelPath, readFile, requireFile } from './files.ts';
import { interruptible } from './interruptible.ts';
import { INTERRUPTED } from './jobs/runner.ts';
import { searchHelpers } from './jobs/search-thread.ts';
import { Session, SIGNAL_STATUS } from './jobs/session.ts';
import type { CommonOptions } from './options.ts';
import { openOutput } from './output.ts';
import { ProgressLine } from './progress.ts';
import { SpecFinder } from './specs.ts';
import { Tally } from './tally.ts';
import { VERSION } from './version.ts';

type AnyReport = Report | FailedReport;

/** `runner` takes tasks to threads or to the queue, for work that splits one model into many. */
type Work = (request: Request, runner: Runner) => Promise<AnyReport>;

interface Finished {
  report: AnyReport | undefined;
  isFound: boolean;
  isSpecShared: boolean;
}

const CLOSED_PIPE_STATUS = 141;

/**
 * Does the work on each model, prints the reports in order and sets the exit status. One bad file does not stop the
 * others. Work that is a kind of task may run anywhere; any other runs here, one model after another.
 */
export async function runOnModels(
  paths: readonly string[],
  options: CommonOptions,
  work: Work,
  ownFormatter?: Formatter,
): Promise<void> {
  const specs = new SpecFinder();
  const found = findModels(paths, (path) => specs.expect(path));
  const models = found.map(({ path }) => path);
  const formatter = ownFormatter ?? (await formatterFor(options));
  const output = openOutput(options.output);
  const isCheck = taskKindOf(work) === 'check';
  const tally = new Tally(found.length, isCheck);
  const kind = found.length > 1 || options.queue !== undefined ? taskKindOf(work) : undefined;
  const progress = new ProgressLine();
  const showModels = (): void => progress.show({ unit: 'models', done: tally.done, total: found.length });
  const onProgress = kind && found.length > 1 ? showModels : (own: Progress): void => progress.show(own);
  const session = new Session(options, {
    models,
    isPerModel: kind !== undefined,
    onProgress: kind ? onProgress : undefined,
    onNotice: (text) => progress.say(text),
  });
  const disk = diskAccess(models);
  const onCtrlC = interruptible(() => session.interrupt(SIGNAL_STATUS.SIGINT));
  const helpers = searchHelpers((options.jobs ?? 1) - 1);

  const finish = async ({ path, isFound }: ModelPath): Promise<Finished> => {
    try {
      const request = { ...requestFor(path, options, specs), ...disk, onProgress, helpers, interruptible: onCtrlC };
      const { illustration } = formatter;
      const report = await (kind
        ? delegate({ ...taskFor(kind, request), illustration }, session)
        : illustrate(request, await work(request, session), illustration));
      return { report, isFound, isSpecShared: request.isSpecShared ?? false };
    } catch (error) {
      const isCutShort = session.interruption !== undefined && error instanceof LimitReached;
      return { report: isCutShort ? undefined : failure(path, error), isFound, isSpecShared: false };
    }
  };
  function* unstarted(): Generator<ModelPath> {
    for (const model of found) if (!session.interruption) yield model;
  }

  // A log in CI must say why the run failed, wherever the report went.
  const complain = (problem: Problem): void => progress.say(problemLine(problem));

  // Nothing is printed before the first report, so that a run that is killed early leaves no torn document.
  let head = formatter.begin();
  try {
    for await (const { report, isFound, isSpecShared } of inOrder(unstarted(), finish, () =>
      kind ? session.width : 1,
    )) {
      const shown = report && tally.add(report, isFound, isSpecShared);
      if (!shown) continue;
      if (options.output === undefined && process.stdout.isTTY) progress.clear();
      if (shown.error && options.output !== undefined) complain(shown.error);
      const isRead = output.write(head + formatter.add(shown));
      head = '';
      if (!isRead && tally.done < found.length) session.interrupt(CLOSED_PIPE_STATUS);
      if (found.length > 1) showModels();
    }
  } finally {
    progress.clear();
    await session.close();
  }
  const summary = tally.summary(isCheck && options.spec === undefined ? specs.unused() : []);
  const error = session.problem ?? summary.error;
  output.write(head + formatter.end({ ...summary, error }));
  output.close();
  if (error && (options.output !== undefined || options.format !== 'text')) complain(error);
  if (options.output !== undefined && process.stderr.isTTY)
    progress.say(`Wrote ${options.output}. ${tally.sentence()}`);
  process.exitCode = session.interruption ?? tally.status;
  session.exitSoon();
}

async function delegate(task: Task, runner: Runner): Promise<AnyReport | undefined> {
  const file = task.request.model.name;
  const result = await runner.perform(task);
  if (result === INTERRUPTED) return undefined;
  if ('lost' in result) return lostReport(file, task.kind, result.lost);
  return 'value' in result ? (result.value as AnyReport) : { file, exitStatus: 2, error: result.problem };
}

function formatterFor({ format, output }: CommonOptions): Promise<Formatter> {
  const isTerminal = output === undefined && process.stdout.isTTY;
  return createFormatter(format, {
    colour: isTerminal && process.stdout.hasColors(),
    width: isTerminal ? process.stdout.columns || undefined : undefined,
    version: VERSION,
    folder: process.cwd(),
  });
}

/** Reads a model and its spec file. */
export function requestFor(path: string, options: Partial<CommonOptions>, specs = new SpecFinder()): Request {
  // The address of the queue may hold a password, and must not travel in jobs.
  const { queue, ...asked } = options;
  const model = requireFile(path);
  const own = options.spec === undefined ? specs.own(path) : undefined;
  const spec = own ?? (options.spec === undefined ? specs.shared(dirname(path)) : requireFile(options.spec));
  return { ...asked, model, spec, isSpecShared: spec && !own, readFile };
}
