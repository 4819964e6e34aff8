import { Worker } from 'node:worker_threads';

/** The threads end with their search. If one fails to start, the search goes on without it. */
export function startSearchThreads(search: object, count: number): void {
  for (let started = 0; started < count; started++)
    new Worker(__filename, { workerData: { search } }).on('error', () => {}).unref();
}
