import { Worker } from 'node:worker_threads';
import type { Request } from '../../index.ts';

/** Threads that end with their search. If one fails to start, the search goes on without it. */
export function searchHelpers(count: number): Request['helpers'] {
  const start = (search: object): void => {
    for (let started = 0; started < count; started++)
      new Worker(__filename, { workerData: { search } }).on('error', () => {}).unref();
  };
  return count > 0 ? { count, start } : undefined;
}
