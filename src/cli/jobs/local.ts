import {
  type FileAccess,
  needsDeeperStack,
  performTask,
  type Progress,
  type Report,
  type Task,
  type TaskResult,
} from '../../api/index.ts';
import { diagnosticOfError } from '../failure.ts';
import { diskAccess } from '../files.ts';
import { INTERRUPTED, type RunnerSettings, type StoppableRunner } from './runner.ts';
import { ThreadPool } from './threads.ts';

/** The longest that one task may hold the main thread, and with it Ctrl-C. */
const SLICE_MS = 250;
const LARGE_FILE_BYTES = 2 ** 20;
/** A thread must start and warm up before it gains anything. */
const WORTH_THREADS_MS = 2000;
/** The first tasks run on cold code, and say little about the rest. */
const WARM_UP_MS = 500;
const YIELD_EVERY_MS = 50;

class SliceOver extends Error {}

/** Runs tasks on the main thread until one is slow, or the rest look long enough for threads to pay. */
export class LocalRunner implements StoppableRunner {
  readonly #settings: RunnerSettings;
  readonly #total: number;
  readonly #disk: FileAccess;
  #done = 0;
  #pool: ThreadPool | undefined;
  #nextYield = Date.now() + YIELD_EVERY_MS;
  #isStopped = false;

  constructor(settings: RunnerSettings) {
    const { models = [] } = settings;
    this.#settings = settings;
    this.#total = models.length;
    this.#disk = diskAccess(models);
  }

  get width(): number {
    return this.#pool?.width ?? 1;
  }

  async perform(task: Task): Promise<TaskResult> {
    if (!this.#pool && Date.now() > this.#nextYield) await this.#yieldToEventLoop();
    if (this.#isStopped) return INTERRUPTED;
    const isSmall = !this.#pool && task.request.model.content.length < LARGE_FILE_BYTES;
    return (isSmall && (await this.#performHere(task))) || this.#threads().perform(task);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#pool?.stop();
  }

  #threads(): ThreadPool {
    return (this.#pool ??= new ThreadPool(this.#settings));
  }

  /** Lets signals through, and weighs the work that is left. */
  async #yieldToEventLoop(): Promise<void> {
    await new Promise(setImmediate);
    this.#nextYield = Date.now() + YIELD_EVERY_MS;
    const spent = process.cpuUsage().user / 1000;
    const left = (spent / Math.max(1, this.#done)) * (this.#total - this.#done);
    if (this.#settings.threads > 1 && spent > WARM_UP_MS && left > WORTH_THREADS_MS) this.#threads();
  }

  async #performHere(task: Task): Promise<TaskResult | undefined> {
    const end = Date.now() + SLICE_MS;
    const onProgress = (progress: Progress): void => {
      if (Date.now() > end) throw new SliceOver();
      this.#settings.onProgress?.(progress);
    };
    this.#done++;
    try {
      const value = await performTask(task, { ...this.#disk, onProgress });
      return needsDeeperStack(value as Report) ? undefined : { value };
    } catch (error) {
      return error instanceof SliceOver ? undefined : { problem: diagnosticOfError(error) };
    }
  }
}
