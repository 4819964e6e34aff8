import {
  createFormatter,
  type ExitStatus,
  type FailedReport,
  type Formatter,
  inOrder,
  lostReport,
  type Progress,
  type Report,
  type Request,
  type Runner,
  specPathFor,
  taskFor,
  taskKindOf,
  worstStatus,
} from '../index.ts';
import { failure } from './failure.ts';
import { findModels, type ModelPath, readFile, requireFile } from './files.ts';
import { INTERRUPTED } from './jobs/runner.ts';
import { startSearchThread } from './jobs/search-thread.ts';
import { Session } from './jobs/session.ts';
import type { CommonOptions } from './options.ts';
import { openOutput } from './output.ts';
import { ProgressLine } from './progress.ts';

export { failure };

type AnyReport = Report | FailedReport;

/** `runner` takes tasks to threads or to the queue, for work that splits one model into many. */
type Work = (request: Request, runner: Runner) => Promise<AnyReport>;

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
  const found = findModels(paths);
  const models = found.map(({ path }) => path);
  const formatter = ownFormatter ?? (await formatterFor(options));
  const output = openOutput(options.output);
  const progress = new ProgressLine();
  const kind = found.length > 1 || options.queue !== undefined ? taskKindOf(work) : undefined;
  let done = 0;
  const onProgress = (own: Progress): void =>
    progress.show(kind && found.length > 1 ? { unit: 'models', done, total: found.length } : own);
  const session = new Session(options, models, kind ? onProgress : undefined, kind ? found.length : undefined);

  const lendThread = (options.jobs ?? 1) > 1 ? startSearchThread : undefined;

  const reportOn = async (model: ModelPath): Promise<[ModelPath, AnyReport | undefined]> => {
    try {
      const request = { ...requestFor(model.path, options), models, onProgress, lendThread };
      return [model, await (kind ? delegate(kind, request, session) : work(request, session))];
    } catch (error) {
      return [model, failure(model.path, error)];
    }
  };
  function* unstarted(): Generator<ModelPath> {
    for (const model of found) if (!session.interruption) yield model;
  }

  let status: ExitStatus | undefined;
  let head = formatter.begin();
  try {
    for await (const [{ isFound }, report] of inOrder(unstarted(), reportOn, () => (kind ? session.width : 1))) {
      if (!report) continue;
      done++;
      // A folder may hold XML files that are no models.
      if (isFound && report.error?.code === 'file/unknown-format' && (status !== undefined || done < found.length))
        continue;
      status = worstStatus(status ?? 0, report.exitStatus);
      if (options.output === undefined) progress.clear();
      if (!output.write(head + formatter.add(report)) && done < found.length) session.interrupt(CLOSED_PIPE_STATUS);
      head = '';
    }
  } finally {
    progress.clear();
    await session.close();
  }
  output.write(head + formatter.end());
  output.close();
  process.exitCode = session.interruption ?? status;
}

async function delegate(kind: string, request: Request, runner: Runner): Promise<AnyReport | undefined> {
  const file = request.model.name;
  const result = await runner.perform(taskFor(kind, request));
  if (result === INTERRUPTED) return undefined;
  if ('lost' in result) return lostReport(file, kind, result.lost);
  return 'value' in result ? (result.value as AnyReport) : { file, exitStatus: 2, error: result.problem };
}

function formatterFor({ format, output }: CommonOptions): Promise<Formatter> {
  const isTerminal = output === undefined && process.stdout.isTTY;
  return createFormatter(format, {
    colour: isTerminal && process.stdout.hasColors(),
    width: isTerminal ? process.stdout.columns || undefined : undefined,
  });
}

/** Reads a model and its spec file. */
export function requestFor(path: string, options: Partial<CommonOptions>): Request {
  const { queue, ...asked } = options;
  const model = requireFile(path);
  if (options.spec !== undefined) return { ...asked, model, spec: requireFile(options.spec), readFile };
  const name = specPathFor(path);
  const content = readFile(name);
  return { ...asked, model, spec: content && { name, content }, readFile };
}
