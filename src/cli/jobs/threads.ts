import { Worker } from 'node:worker_threads';
import type { Task, TaskResult } from '../../index.ts';
import { problemOf } from '../failure.ts';
import { INTERRUPTED, type Setting, type StoppableRunner } from './runner.ts';

export interface ThreadData {
  models?: readonly string[];
  /** Shared memory: how often the thread has reported progress, and its last count of states. */
  pulse: Float64Array;
}

/** Results wait for their turn, so one slow task would idle the other threads if few were under way. */
const TASKS_PER_THREAD = 16;
const MIN_HEAP_MB = 512;
const WATCH_MS = 100;
/** How long past its own timeout a task may go without a sign of life. */
const GRACE_MS = 3000;

/** Runs each task on a thread of its own, and replaces a thread that hangs or runs out of memory. */
export class ThreadPool implements StoppableRunner {
  readonly width: number;
  readonly #all: Thread[];
  readonly #idle: Thread[];
  readonly #waiting: ((thread: Thread) => void)[] = [];
  #isStopped = false;

  /** `entry` is the file that threads start from. */
  constructor(setting: Setting, entry = __filename) {
    this.width = setting.threads * TASKS_PER_THREAD;
    this.#all = Array.from({ length: setting.threads }, () => new Thread(setting, entry));
    this.#idle = [...this.#all];
  }

  async perform(task: Task): Promise<TaskResult> {
    const thread = this.#idle.pop() ?? (await new Promise<Thread>((resolve) => this.#waiting.push(resolve)));
    const result = this.#isStopped ? INTERRUPTED : await thread.perform(task);
    const next = this.#waiting.shift();
    if (next) next(thread);
    else this.#idle.push(thread);
    return result;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(this.#all.map((thread) => thread.end(INTERRUPTED)));
  }
}

/** Starts on first use, and again after it has been ended. */
class Thread {
  readonly #setting: Setting;
  readonly #entry: string;
  readonly #pulse = new Float64Array(new SharedArrayBuffer(16));
  #worker: Worker | undefined;
  #settle: ((result: TaskResult) => void) | undefined;

  constructor(setting: Setting, entry: string) {
    this.#setting = setting;
    this.#entry = entry;
  }

  async perform(task: Task): Promise<TaskResult> {
    const watch = this.#watch(task.request.timeout);
    try {
      return await new Promise((resolve) => {
        this.#settle = resolve;
        (this.#worker ??= this.#start()).postMessage(task);
      });
    } finally {
      clearInterval(watch);
    }
  }

  async end(result: TaskResult): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    this.#settle?.(result);
    await worker?.terminate();
  }

  #start(): Worker {
    const { models, maxMemory = 0 } = this.#setting;
    const heap = Math.max(MIN_HEAP_MB, maxMemory);
    const workerData: ThreadData = { models, pulse: this.#pulse };
    const worker = new Worker(this.#entry, { workerData, resourceLimits: { maxOldGenerationSizeMb: heap } });
    worker.on('message', (result: TaskResult) => worker === this.#worker && this.#settle?.(result));
    worker.on('error', (error: NodeJS.ErrnoException) => {
      if (worker !== this.#worker) return;
      const isFull = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      void this.end(
        isFull ? { lost: `stopped at ${heap} MB of memory (raise --max-memory)` } : { problem: problemOf(error) },
      );
    });
    return worker;
  }

  #watch(timeout = Infinity): NodeJS.Timeout {
    let [beats] = this.#pulse;
    let silence = 0;
    return setInterval(() => {
      if (beats === this.#pulse[0]) silence += WATCH_MS;
      else {
        [beats, silence] = [this.#pulse[0], 0];
        this.#setting.onProgress?.({ unit: 'states', done: this.#pulse[1] });
      }
      if (silence > timeout * 1000 + GRACE_MS) void this.end({ lost: `stopped after ${timeout} s (raise --timeout)` });
    }, WATCH_MS);
  }
}
