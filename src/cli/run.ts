import { dirname } from 'node:path';
import {
  answerHere,
  type CommandDefinition,
  type FailedReport,
  type Formatter,
  illustrate,
  inOrder,
  LimitReached,
  needsDeeperStack,
  type Progress,
  type Report,
  type Request,
  type Runner,
  stoppedReport,
  type Task,
  taskFor,
} from '../api/index.ts';
import { failure } from './failure.ts';
import { diskAccess, findModels, requireFile } from './files.ts';
import { breakingOnCtrlC } from './interruptible.ts';
import { INTERRUPTED } from './jobs/runner.ts';
import { searchHelpers } from './jobs/search-thread.ts';
import { RunnerSession, SIGNAL_STATUS } from './jobs/session.ts';
import type { CommonOptions } from './options.ts';
import { formatterFor, Printer } from './printer.ts';
import { ProgressLine } from './progress.ts';
import type { Review } from './review.ts';
import { SpecFinder } from './specs/finder.ts';
import { SpecWatch } from './specs/watch.ts';
import { type ModelRun, onlySystem, systemRuns } from './systems.ts';
import { type Origin, RunTally } from './tally.ts';

type AnyReport = Report | FailedReport;

/** A command of the library may run anywhere. Any other function, which has no definition, runs here. */
type Work = ((request: Request) => Promise<AnyReport>) & { definition?: CommandDefinition };

interface Finished {
  report: AnyReport | undefined;
  model: ModelRun;
  spec?: Origin['spec'];
}

const CLOSED_PIPE_STATUS = 141;

/** Does the work on each model, prints the reports in order and sets the exit status. One bad file does not stop the others. */
export function runOnModels(
  paths: readonly string[],
  options: CommonOptions,
  work: Work,
  formatter?: Formatter,
): Promise<void> {
  return run(paths, options, work, { formatter });
}

/** The same, but files that call or message one another are one model. */
export function runOnSystems(
  paths: readonly string[],
  options: CommonOptions,
  work: Work,
  review?: Review,
): Promise<void> {
  return run(paths, options, work, { review, joinsFiles: true });
}

/** For a command whose answer is about one system. */
export function runOnOneSystem(paths: readonly string[], options: CommonOptions, work: Work): Promise<void> {
  return run(paths, options, work, { joinsFiles: true, takesOne: true });
}

interface Manner {
  formatter?: Formatter;
  review?: Review;
  joinsFiles?: true;
  takesOne?: true;
}

async function run(
  paths: readonly string[],
  options: CommonOptions,
  work: Work,
  { formatter: ownFormatter, review, joinsFiles, takesOne }: Manner,
): Promise<void> {
  const specs = new SpecFinder();
  const given = findModels(paths, (path) => specs.expect(path));
  const models = given.map(({ path }) => path);
  const disk = diskAccess(models);
  const findsSpecs = joinsFiles && options.spec === undefined;
  const runs: ModelRun[] = joinsFiles ? await systemRuns(given, disk, findsSpecs ? specs : undefined) : given;
  const found = takesOne ? [onlySystem(runs)] : runs;
  const formatter = ownFormatter ?? (await formatterFor(options));
  const progress = new ProgressLine();
  const printer = new Printer(formatter, options, progress);
  const command = work.definition;
  const isCheck = command?.name === 'check';
  const tally = new RunTally(found.length, isCheck);
  const specWatch = new SpecWatch({ paths, models, options, specs: findsSpecs ? specs : undefined, takesOne });
  const isPerModel = command !== undefined && !command.splitsWork && (found.length > 1 || options.queue !== undefined);
  const showModels = (): void => progress.show({ unit: 'models', done: tally.done, total: found.length });
  const onProgress = isPerModel && found.length > 1 ? showModels : (own: Progress): void => progress.show(own);
  const session = new RunnerSession(options, {
    models,
    isPerModel,
    onProgress: isPerModel ? onProgress : undefined,
    onNotice: (text) => progress.say(text),
  });
  const onCtrlC = breakingOnCtrlC(() => session.interrupt(SIGNAL_STATUS.SIGINT));
  const helpers = searchHelpers(options.jobs ?? 1);

  const reportOn = async (request: Request): Promise<AnyReport | undefined> => {
    if (!command) return illustrate(request, await work(request), formatter);
    if (!isPerModel) {
      const report = await answerHere(command, request, session);
      if (!needsDeeperStack(report)) return illustrate(request, report, formatter);
    }
    return delegate(command, { ...taskFor(command.name, request), illustration: formatter.illustration }, session);
  };
  const finish = async (model: ModelRun): Promise<Finished> => {
    const { path, peers, isForSpec } = model;
    try {
      const asked = readRequest(path, isForSpec ? withoutSelectors(options) : options, specs);
      const request = {
        ...asked,
        ...review?.request?.(model),
        ...disk,
        peers,
        onProgress,
        helpers,
        interruptible: onCtrlC,
      };
      const report = await reportOn(request);
      return { report, model, spec: request.spec && (request.isSpecShared ? 'shared' : 'own') };
    } catch (error) {
      const isCutShort = session.interruption !== undefined && error instanceof LimitReached;
      return { report: isCutShort ? undefined : failure(path, error), model };
    }
  };
  function* unstarted(): Generator<ModelRun> {
    for (const model of found) if (!session.interruption) yield model;
  }
  const ahead = (): number => (isPerModel ? session.width : 1);

  try {
    for await (const { report, model, spec } of inOrder(unstarted(), finish, ahead)) {
      const notes = report && !report.error ? specWatch.add(report, model) : [];
      if (!report?.error) report?.notes.push(...notes);
      const shown = report && tally.add(review?.add(report, model) ?? report, { ...model, spec });
      if (shown && !printer.add(shown, review && isQuiet(shown) && notes.length === 0) && tally.done < found.length)
        session.interrupt(CLOSED_PIPE_STATUS);
      if (found.length > 1) showModels();
    }
  } finally {
    progress.clear();
    await session.close();
  }
  const isCutShort = session.interruption !== undefined;
  const specError = isCutShort ? undefined : await specWatch.error(disk);
  const summary = tally.summary(isCheck && findsSpecs ? specs.unused() : []);
  const status = session.interruption ?? (specError ? 2 : tally.status);
  const findings = [...(isCutShort ? [] : (review?.end() ?? [])), ...(summary.findings ?? [])];
  if (status === 0 && review?.success && options.format !== 'json')
    findings.push({ verdict: 'holds', rule: 'exposure/nothing-new', title: review.success, details: [] });
  printer.end({ ...summary, findings, error: session.problem ?? specError ?? summary.error }, status, isCutShort);
  process.exitCode = status;
  session.exitSoon();
}

function isQuiet(report: AnyReport): boolean {
  return !report.error && report.findings.length === 0 && !report.approximations;
}

/** The flags that name tasks and parties are meant for the whole system, and may match nothing in a part of it. */
function withoutSelectors({ high, low, downgrade, secret, observer, ...others }: CommonOptions): CommonOptions {
  return others;
}

async function delegate(command: CommandDefinition, task: Task, runner: Runner): Promise<AnyReport | undefined> {
  const file = task.request.model.name;
  const result = await runner.perform(task);
  if (result === INTERRUPTED) return undefined;
  if ('lost' in result) return stoppedReport(file, command, { reason: result.lost, cause: result.cause });
  return 'value' in result ? (result.value as AnyReport) : { file, exitStatus: 2, error: result.problem };
}

/** Reads a model and its spec file. */
export function readRequest(path: string, options: Partial<CommonOptions>, specs = new SpecFinder()): Request {
  // The address of the queue may hold a password, and must not travel in jobs.
  const { queue, ...asked } = options;
  const model = requireFile(path);
  const own = options.spec === undefined ? specs.own(path) : undefined;
  const spec = own ?? (options.spec === undefined ? specs.shared(dirname(path)) : requireFile(options.spec));
  return { ...asked, model, spec, isSpecShared: spec && !own };
}
