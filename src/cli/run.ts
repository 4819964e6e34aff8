import {
  createFormatter,
  type ExitStatus,
  type FailedReport,
  InputError,
  type Report,
  type Request,
  specPathFor,
  worstStatus,
} from '../index.ts';
import { findModels, readFile, requireFile, writeFile } from './files.ts';
import type { CommonOptions } from './options.ts';
import { ProgressLine } from './progress.ts';

type Work = (request: Request) => Promise<Report | FailedReport>;

/** Does the work on each model in turn, prints the reports and sets the exit status. One bad file does not stop the others. */
export async function runOnModels(paths: readonly string[], options: CommonOptions, work: Work): Promise<void> {
  const { format, output } = options;
  const isTerminal = output === undefined && process.stdout.isTTY;
  const formatter = await createFormatter(format, {
    colour: isTerminal && process.stdout.hasColors(),
    width: isTerminal ? process.stdout.columns || undefined : undefined,
  });
  const pieces: string[] = [];
  const print = (text: string): unknown => (output === undefined ? process.stdout.write(text) : pieces.push(text));
  const progress = new ProgressLine();
  const found = findModels(paths);
  const models = found.map(({ path }) => path);
  let status: ExitStatus | undefined;
  print(formatter.begin());
  for (const { path, isFound } of found) {
    const report = await attempt(path, () =>
      work({ ...requestFor(path, options), models, onProgress: (state) => progress.show(state) }),
    );
    progress.clear();
    // A folder may hold XML files that are no models.
    if (isFound && report.error?.code === 'file/unknown-format' && (status !== undefined || path !== models.at(-1)))
      continue;
    status = worstStatus(status ?? 0, report.exitStatus);
    print(formatter.add(report));
  }
  print(formatter.end());
  if (output !== undefined) await writeFile(output, pieces.join(''));
  process.exitCode = status;
}

/** Reads a model and its spec file. */
export function requestFor(path: string, options: Partial<CommonOptions>): Request {
  const model = requireFile(path);
  if (options.spec !== undefined) return { ...options, model, spec: requireFile(options.spec), readFile };
  const name = specPathFor(path);
  const content = readFile(name);
  return { ...options, model, spec: content && { name, content }, readFile };
}

async function attempt(file: string, work: () => Promise<Report | FailedReport>): Promise<Report | FailedReport> {
  try {
    return await work();
  } catch (error) {
    return failure(file, error);
  }
}

export function failure(file: string, error: unknown): FailedReport {
  if (error instanceof InputError) return { file, exitStatus: 2, error: error.problem };
  const message = `Hushflow failed: ${String(process.env.HUSHFLOW_DEBUG && error instanceof Error ? error.stack : error)}`;
  const remedy = 'This is a fault in Hushflow. Please report it with the model; HUSHFLOW_DEBUG=1 shows where it arose.';
  return { file, exitStatus: 2, error: { code: 'internal/fault', message, remedy } };
}
