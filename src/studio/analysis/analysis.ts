import type { Diagnostic, Progress } from '../../api/index.ts';
import { WorkerClient } from './client.ts';
import { asDiagnostic } from './thread.ts';

type Work<T> = (thread: WorkerClient) => Promise<T>;

interface Asking {
  /** The work under way is left to finish, since this needs what it leaves in the worker. */
  buildsOnLast?: boolean;
  /** An idle worker waits for this. */
  after?: Promise<void>;
}

/** Most work ends sooner than a new worker would start, so outdated work gets this long. */
const GRACE_MS = 150;
/** An answer that is out of date stays this long, so that the page does not flicker. */
const STALE_MS = 500;

/** One question, asked again after each edit, on a thread of its own. */
export class Analysis<T> {
  status: 'idle' | 'running' | 'done' | 'stopped' = 'idle';
  value: T | undefined;
  /** Whether `value` is about the latest question: its answer, or the first part of that. */
  isCurrent = false;
  diagnostic: Diagnostic | undefined;
  progress: Progress | undefined;
  /** Resolves when the work under way has ended. */
  answered: Promise<void> = Promise.resolve();
  readonly thread = new WorkerClient();
  readonly #onChange: () => void;
  #latest: Work<T> | undefined;
  #underWay: Work<T> | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.thread.onProgress = (progress) => {
      this.progress = progress;
      onChange();
    };
    this.thread.onSoFar = (value) => {
      if (this.#underWay === this.#latest) this.#take({ value: value as T, diagnostic: undefined });
    };
  }

  ask(work: Work<T>, { buildsOnLast, after }: Asking = {}): void {
    this.#latest = work;
    if (this.status !== 'running' || this.isCurrent) {
      clearTimeout(this.#expiry);
      this.#expiry = setTimeout(() => this.status === 'running' && !this.isCurrent && this.#forget(), STALE_MS);
    }
    this.status = 'running';
    this.isCurrent = false;
    this.progress = undefined;
    if (this.#underWay) {
      if (!buildsOnLast) this.#deadline ??= setTimeout(() => this.thread.stop(), GRACE_MS);
    } else
      this.answered = after ? after.then(() => (this.#latest === work ? this.#run(work) : undefined)) : this.#run(work);
  }

  /** Ends the work. What the user has stopped keeps the part of its answer that was found. */
  stop(status: 'idle' | 'stopped' = 'stopped'): void {
    if (this.#underWay) this.thread.stop();
    this.#latest = undefined;
    this.status = status;
    if (status === 'stopped' && this.isCurrent) this.#onChange();
    else this.#forget();
  }

  #take(answer: Pick<Analysis<T>, 'value' | 'diagnostic'>): void {
    Object.assign(this, answer, { isCurrent: true });
    this.#onChange();
  }

  #forget(): void {
    this.value = this.diagnostic = undefined;
    this.isCurrent = false;
    this.#onChange();
  }

  async #run(work: Work<T>): Promise<void> {
    this.#underWay = work;
    const answer = await work(this.thread).then(
      (value) => ({ value, diagnostic: undefined }),
      (error: unknown) => ({ value: undefined, diagnostic: asDiagnostic(error) }),
    );
    this.#underWay = undefined;
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    if (this.#latest === work) {
      this.status = 'done';
      this.#take(answer);
    } else if (this.#latest) await this.#run(this.#latest);
  }
}
