import { parentPort, workerData } from 'node:worker_threads';
import { performTask, type Progress, type Task } from '../../index.ts';
import { problemOf } from '../failure.ts';
import { readFile } from '../files.ts';
import type { ThreadData } from './threads.ts';

const { models, pulse } = workerData as ThreadData;

function onProgress({ done }: Progress): void {
  pulse[0]++;
  pulse[1] = done;
}

parentPort!.on('message', async (task: Task) => {
  try {
    parentPort!.postMessage({ value: await performTask(task, { models, readFile, onProgress }) });
  } catch (error) {
    parentPort!.postMessage({ problem: problemOf(error) });
  }
});
