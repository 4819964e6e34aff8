import { availableParallelism } from 'node:os';
import type { Request } from '../../index.ts';
import { workerThreads } from '../worker-threads.ts';

/** Threads that end with their search. If one fails to start, the search goes on without it. */
export function searchHelpers(jobs: number): Request['helpers'] {
  // They work in step, so one without a core would hold up the others.
  const count = Math.min(jobs, availableParallelism()) - 1;
  const start = (search: object): void => {
    const { Worker } = workerThreads();
    for (let started = 0; started < count; started++)
      new Worker(__filename, { workerData: { search } }).on('error', () => {}).unref();
  };
  return count > 0 ? { count, start } : undefined;
}
