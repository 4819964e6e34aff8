import { getHeapStatistics } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { carriedAccess, performTask, type Progress, type Task, type TaskResult } from '../../index.ts';
import { problemOf } from '../failure.ts';
import { diskAccess } from '../files.ts';
import { NEEDS_FILES } from './runner.ts';
import type { ThreadData } from './threads.ts';

const { models, pulse } = workerData as ThreadData;
const disk = models && diskAccess(models);
/** Of the task under way. Tasks share it, as a campaign's cache outlives the task that made it. */
let isShortOfFiles = false;

function onProgress({ done }: Progress): void {
  pulse[0]++;
  pulse[1] = done;
  pulse[2] = getHeapStatistics().used_heap_size;
}

function onMiss(): never {
  isShortOfFiles = true;
  throw new Error(NEEDS_FILES.lost);
}

async function perform(task: Task): Promise<TaskResult> {
  isShortOfFiles = false;
  try {
    const value = await performTask(task, { ...(disk ?? carriedAccess(task.carried, onMiss)), onProgress });
    return isShortOfFiles ? NEEDS_FILES : { value };
  } catch (error) {
    return isShortOfFiles ? NEEDS_FILES : { problem: problemOf(error) };
  }
}

parentPort!.on('message', async (task: Task) => parentPort!.postMessage(await perform(task)));
