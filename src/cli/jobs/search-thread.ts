import { Worker } from 'node:worker_threads';

/** The thread ends with its search. If it fails to start, the search goes on without it. */
export function startSearchThread(search: object): void {
  new Worker(__filename, { workerData: { search } }).on('error', () => {}).unref();
}
