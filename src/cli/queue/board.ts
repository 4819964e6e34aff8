import { randomUUID } from 'node:crypto';
import { Queue, QueueEvents } from 'bullmq';
import type { Task, TaskResult } from '../../index.ts';
import { INTERRUPTED } from '../jobs/runner.ts';
import { connectionTo, QUEUE_NAME, toJob } from './protocol.ts';

interface Posted {
  readonly job: Task;
  readonly settle: (result: TaskResult) => void;
}

const DAY_SECONDS = 24 * 3600;
/** Results are removed as they are taken. These rules are for those of a run that was killed. */
const KEEP = { removeOnComplete: { age: DAY_SECONDS }, removeOnFail: { age: DAY_SECONDS } };
const MAX_EVENTS = 1000;
const TIDY_MS = 500;

const ignore = (): void => {};

/**
 * The jobs of one run that wait for a result. Events bring most results at once; `sweep` finds the others, and posts again
 * what the server has lost. A job keeps its id, and its first result takes it off the board, so none counts twice.
 */
export class JobBoard {
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  readonly #run = randomUUID();
  readonly #posted = new Map<string, Posted>();
  #count = 0;

  constructor(url: string) {
    const connection = connectionTo(url);
    this.#queue = new Queue(QUEUE_NAME, { connection, streams: { events: { maxLen: MAX_EVENTS } } });
    this.#queue.on('error', ignore);
    this.#events = new QueueEvents(QUEUE_NAME, { connection, lastEventId: '0' });
    this.#events.on('error', ignore);
    this.#events.on('completed', ({ jobId, returnvalue }) => this.#take(jobId, returnvalue as unknown as TaskResult));
  }

  get isEmpty(): boolean {
    return this.#posted.size === 0;
  }

  post(task: Task): Promise<TaskResult> {
    const [id, job] = [`${this.#run}-${this.#count++}`, toJob(task)];
    return new Promise((settle) => {
      this.#posted.set(id, { job, settle });
      // The next sweep tries again, and tells of a lasting failure.
      this.#add(id, job).catch(ignore);
    });
  }

  async sweep(): Promise<void> {
    const looks = [...this.#posted].map(async ([id, { job }]) => {
      const state = await this.#queue.getJobState(id);
      if (!this.#posted.has(id)) return;
      if (state === 'unknown') await this.#add(id, job);
      const finished = (state === 'completed' || state === 'failed') && (await this.#queue.getJob(id));
      if (finished) this.#take(id, finished.returnvalue ?? { lost: `its workers failed: ${finished.failedReason}` });
    });
    await Promise.all(looks);
  }

  /** Withdraws the open jobs, if the server answers soon. */
  async close(): Promise<void> {
    const removals = [...this.#posted.keys()].map((id) => this.#take(id, INTERRUPTED));
    const tidied = Promise.allSettled([...removals, this.#queue.getJobState(this.#run)]);
    await Promise.race([tidied, new Promise((resolve) => setTimeout(resolve, TIDY_MS).unref())]);
    for (const end of [this.#events, this.#queue]) end.close().catch(ignore);
  }

  #add(jobId: string, job: Task): Promise<unknown> {
    return this.#queue.add(job.kind, job, { jobId, ...KEEP });
  }

  #take(id: string, result: TaskResult): Promise<unknown> | undefined {
    const posted = this.#posted.get(id);
    this.#posted.delete(id);
    posted?.settle(result);
    return posted && this.#queue.remove(id).catch(ignore);
  }
}
