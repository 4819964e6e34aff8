import type * as WorkerThreads from 'node:worker_threads';

/** Loaded on first use: with the streams that it needs, it would be a tenth of a small check. */
export function workerThreads(): typeof WorkerThreads {
  return process.getBuiltinModule('node:worker_threads');
}

/** Threads are started without arguments. */
export const isMainThread = process.argv.length > 2 || workerThreads().isMainThread;
