import type { Problem, Progress } from '../../index.ts';
import { problemOf, Thread } from './thread.ts';

type Work<T> = (thread: Thread) => Promise<T>;

/** Most work ends sooner than a new worker would start, so outdated work gets this long. */
const GRACE_MS = 150;
/** An answer that is out of date stays this long, so that the page does not flicker. */
const STALE_MS = 500;

/** One question, asked again after each edit, on a thread of its own. */
export class Analysis<T> {
  status: 'idle' | 'running' | 'done' | 'stopped' = 'idle';
  value: T | undefined;
  problem: Problem | undefined;
  progress: Progress | undefined;
  /** Resolves when the work under way has ended. */
  answered: Promise<void> = Promise.resolve();
  readonly thread = new Thread();
  readonly #onChange: () => void;
  #latest: Work<T> | undefined;
  #isBusy = false;
  #expiry: ReturnType<typeof setTimeout> | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.thread.onProgress = (progress) => {
      this.progress = progress;
      onChange();
    };
  }

  /** With `buildsOnLast`, the work under way is left to finish, since this needs what it leaves in the worker. */
  ask(work: Work<T>, buildsOnLast = false): void {
    this.#latest = work;
    if (this.status !== 'running') {
      clearTimeout(this.#expiry);
      this.#expiry = setTimeout(() => this.status === 'running' && this.#forget(), STALE_MS);
    }
    this.status = 'running';
    this.progress = undefined;
    if (!this.#isBusy) this.answered = this.#run(work);
    else if (!buildsOnLast) this.#deadline ??= setTimeout(() => this.thread.stop(), GRACE_MS);
  }

  /** Ends the work, and forgets the answer. */
  stop(status: 'idle' | 'stopped' = 'stopped'): void {
    if (this.#isBusy) this.thread.stop();
    this.#latest = undefined;
    this.status = status;
    this.#forget();
  }

  #forget(): void {
    this.value = this.problem = undefined;
    this.#onChange();
  }

  async #run(work: Work<T>): Promise<void> {
    this.#isBusy = true;
    const answer = await work(this.thread).then(
      (value) => ({ value, problem: undefined }),
      (error: unknown) => ({ value: undefined, problem: problemOf(error) }),
    );
    this.#isBusy = false;
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    if (this.#latest === work) {
      Object.assign(this, answer, { status: 'done' });
      this.#onChange();
    } else if (this.#latest) await this.#run(this.#latest);
  }
}
