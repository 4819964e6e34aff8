import { type FailedReport, InputError, type Progress, type Report, type Request } from '../../api/index.ts';
import { baseName } from '../words.ts';
import { escapedPath, type Neighbours, type DraftSnapshot } from './snapshot.ts';
import type { WorkerEvent } from './thread.ts';

/** A browser gives a worker less memory than the command's default. */
const MAX_MEMORY_MB = 1024;
/** Each report draws the page again, and the library reports the start of every check, however short. */
const PROGRESS_EVERY_MS = 200;
const FORBIDDEN = 403;

/** For a worker, which tells the page of its progress and of the files that it reads. */
export function workerRequest({ model, spec, isSpecShared, neighbours }: DraftSnapshot): Request {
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
      return fetchNow(neighbours.address, path, spec.name);
    },
    listFolder: (folder) => namesIn(folder, (paths ??= pathsOf(neighbours))),
  };
}

export function pathsOf(neighbours: Neighbours): string[] {
  if ('files' in neighbours) return [...neighbours.files.keys()];
  return JSON.parse(new TextDecoder().decode(getNow(neighbours.index).response));
}

/** What lies directly in a folder, which is `.` or ends in `/`, as the names of folders in it do. */
function namesIn(folder: string, paths: readonly string[]): string[] {
  const prefix = folder === '.' ? '' : folder;
  const below = paths.filter((path) => path.startsWith(prefix));
  return [...new Set(below.map((path) => /^[^/]*\/?/.exec(path.slice(prefix.length))![0]))];
}

/** The library reads files synchronously, which a worker may. */
function getNow(address: string): XMLHttpRequest {
  const request = new XMLHttpRequest();
  request.open('GET', address, false);
  request.responseType = 'arraybuffer';
  request.send();
  postMessage({ read: { address, version: request.getResponseHeader('etag') } } satisfies WorkerEvent);
  return request;
}

function fetchNow(folder: string, path: string, spec: string): Uint8Array | undefined {
  const address = `${folder}${escapedPath(path)}?${new URLSearchParams({ spec })}`;
  const request = getNow(address);
  if (request.status !== FORBIDDEN) return request.status === 200 ? new Uint8Array(request.response) : undefined;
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
