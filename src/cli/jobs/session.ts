import { availableParallelism } from 'node:os';
import type { Progress, Runner, Task, TaskResult } from '../../index.ts';
import type { CommonOptions } from '../options.ts';
import { LocalRunner } from './local.ts';
import { INTERRUPTED, type Setting, type StoppableRunner } from './runner.ts';
import { ThreadPool } from './threads.ts';

const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143 } as const;

/**
 * The runner that the flags ask for. It opens with its first task, and only from then on are signals caught: until then
 * there is nothing to save, and the main thread may be too busy to hear them.
 */
export class Session implements Runner {
  /** The exit status, if a signal has stopped the work. */
  interruption: number | undefined;
  readonly #open: () => StoppableRunner;
  #runner: StoppableRunner | undefined;

  /** `tasks` is their number, if each may try the main thread first. */
  constructor(
    options: CommonOptions,
    models: readonly string[],
    onProgress?: (progress: Progress) => void,
    tasks?: number,
  ) {
    const { jobs, maxMemory } = options;
    this.#open = () => {
      const setting: Setting = { models, threads: jobs ?? availableParallelism(), maxMemory, onProgress };
      return tasks === undefined || (jobs ?? 1) > 1 ? new ThreadPool(setting) : new LocalRunner(setting, tasks);
    };
  }

  get width(): number {
    return this.#runner?.width ?? 1;
  }

  async perform(task: Task): Promise<TaskResult> {
    if (this.interruption) return INTERRUPTED;
    if (!this.#runner) {
      this.#runner = this.#open();
      for (const [signal, status] of Object.entries(SIGNAL_STATUS)) process.once(signal, () => this.interrupt(status));
    }
    return this.#runner.perform(task);
  }

  interrupt(status: number): void {
    this.interruption ??= status;
    void this.close();
  }

  async close(): Promise<void> {
    await this.#runner?.stop();
  }
}
