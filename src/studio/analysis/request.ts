import { type FailedReport, InputError, type Progress, type Report, type Request } from '../../api/index.ts';
import { baseName } from '../words.ts';
import { served } from './served.ts';
import { escapedPath, type DraftSnapshot } from './snapshot.ts';
import type { WorkerEvent } from './thread.ts';

/** A browser gives a worker less memory than the command's default. */
const MAX_MEMORY_MB = 1024;
/** Each report draws the page again, and the library reports the start of every check, however short. */
const PROGRESS_EVERY_MS = 200;
const FORBIDDEN = 403;

/** For a worker, which tells the page of its progress. */
export function workerRequest({ model, spec, isSpecShared, neighbours, revision }: DraftSnapshot): Request {
  let toldAt = performance.now();
  const onProgress = (progress: Progress): void => {
    if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = performance.now();
    postMessage({ progress } satisfies WorkerEvent);
  };
  let paths: readonly string[] | undefined;
  return {
    model,
    spec: spec.content === '' ? undefined : spec,
    isSpecShared,
    maxMemory: MAX_MEMORY_MB,
    onProgress,
    readFile: (path) => {
      if (path === model.name) return model.content;
      if ('files' in neighbours) return neighbours.files.get(baseName(path));
      return fetchNow(neighbours.address, path, spec.name, revision);
    },
    listFolder: (folder) => namesIn(folder, (paths ??= pathsOf({ neighbours, revision }))),
  };
}

export function pathsOf({ neighbours, revision }: Pick<DraftSnapshot, 'neighbours' | 'revision'>): string[] {
  if ('files' in neighbours) return [...neighbours.files.keys()];
  return JSON.parse(new TextDecoder().decode(served(neighbours.index, revision).content));
}

/** What lies directly in a folder, which is `.` or ends in `/`, as the names of folders in it do. */
function namesIn(folder: string, paths: readonly string[]): string[] {
  const prefix = folder === '.' ? '' : folder;
  const below = paths.filter((path) => path.startsWith(prefix));
  return [...new Set(below.map((path) => /^[^/]*\/?/.exec(path.slice(prefix.length))![0]))];
}

function fetchNow(folder: string, path: string, spec: string, revision: number): Uint8Array | undefined {
  const address = `${folder}${escapedPath(path)}?${new URLSearchParams({ spec })}`;
  const { status, content } = served(address, revision);
  if (status !== FORBIDDEN) return status === 200 ? content : undefined;
  throw new InputError({
    code: 'studio/not-served',
    message: `The studio may not read ${path}.`,
    remedy:
      'It reads the models in the opened folder, and the files there that a saved spec names. Save, or open a folder above.',
  });
}

export async function orThrow<Own extends { error?: undefined }>(answer: Promise<Own | FailedReport>): Promise<Own> {
  const report = await answer;
  if (report.error) throw new InputError(report.error);
  return report;
}

/** For an answer that is of no use if a limit stopped all work on the model: its fields would only be empty. */
export async function unlessStopped<Own extends Report & { reason?: string }>(
  answer: Promise<Own | FailedReport>,
): Promise<Own> {
  const report = await orThrow(answer);
  if (!report.findings.some(({ rule }) => rule.endsWith('/stopped'))) return report;
  throw new InputError({
    code: 'studio/failed',
    message: `A limit stopped the work: ${report.reason}.`,
    remedy: 'Save, and run the command with a higher limit.',
  });
}
