import { flagWords } from './flags.ts';
import type { Limit, Undecided } from './finding.ts';
import { HeapWatch } from './heap.ts';

/** Limits on one check. */
export interface Limits {
  /** States that one search may store. */
  maxStates?: number;
  /** Seconds. */
  timeout?: number;
  /** Megabytes for stored states and edges, and for what the JavaScript heap grows by. */
  maxMemory?: number;
}

/** Further threads for one large search. */
export interface Helpers {
  readonly count: number;
  /** Starts them. Each passes a structured clone of `work` to `assistSearch`. */
  start(work: object): void;
}

export interface Resources extends Limits {
  helpers?: Helpers;
  /** @internal When the time is up, as `Date.now` counts. The stages of one check share it. See `withDeadline`. */
  deadline?: number;
  /** @internal The verdict and one counterexample will do: spend nothing on further faults, mends or a smaller counterexample. */
  isBrief?: boolean;
}

export interface Progress {
  /** What is being counted, in the plural: `states`, `mutants`. */
  unit: string;
  done: number;
  total?: number;
}

/** Ends a check as `unknown`. The message is the reason that the user reads. */
export class LimitReached extends Error {
  override readonly name = 'LimitReached';
  readonly limit: Limit;

  constructor(limit: Limit, reason: string) {
    super(reason);
    this.limit = limit;
  }

  get why(): Undecided {
    return { reason: this.message, cause: this.limit };
  }
}

/** The user has ended the run. */
export class Interrupted extends LimitReached {
  constructor(reason: string) {
    super('interrupt', reason);
  }
}

/** What came of `Budget.try`: the value, or the limit that stopped the work. */
export type Attempt<T> = (
  | { readonly value: T; readonly limit?: undefined }
  | { readonly value?: undefined; readonly limit: LimitReached }
) & {
  /** The value, or undefined if the effort given to this attempt was spent. Throws any other limit. */
  orThrow(): T | undefined;
};

/** The bounds of a part of a budget. Unlike seconds, they give the same answer on every machine. */
export interface Share {
  /** Asked as states are counted. True ends the work. */
  isEnough?: (states: number) => boolean;
  /** Calls of `tick`. */
  ticks?: number;
  bytes?: number;
  /** What is thrown at these bounds, where they are more than a matter of effort. */
  exceeded?: () => LimitReached;
  /** For tables whose entries are not states, and so are limited only by time and memory. */
  ignoresStates?: boolean;
}

export const DEFAULT_MAX_STATES = 50_000_000;
const DEFAULT_MEMORY_MB = 2048;
const PROGRESS_EVERY_MS = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const NO_BOUNDS: Share = {};

/** Starts the clock of a check that has several budgets: `timeout` then bounds them together. */
export function withDeadline<Given extends Resources>(resources: Given): Given {
  return { ...resources, deadline: deadlineOf(resources) };
}

function deadlineOf({ timeout = Infinity }: Limits): number {
  return Date.now() + timeout * 1000;
}

/** What one check may still spend. Every loop without a small bound calls `tick`. */
export class Budget {
  maxStates: number;
  readonly maxBytes: number;
  readonly helpers: Helpers | undefined;
  readonly isBrief: boolean;
  readonly #limits: Limits;
  readonly #deadline: number;
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  readonly #heap = new HeapWatch();
  /** The most states that any one search has held. */
  peakStates = 0;
  #parent: Budget | undefined;
  #share: Share = NO_BOUNDS;
  /** What this share threw last. */
  #spent: LimitReached | undefined;
  #ticksLeft = 0;
  /** The bound on states of the attempt that a share is in. Its parent keeps to the user's. */
  #attemptStates = Infinity;
  #bytes = 0;
  #states = 0;
  #nextProgress: number;

  constructor(limits: Resources = {}, onProgress?: (progress: Progress) => void) {
    this.maxStates = Math.floor(limits.maxStates ?? DEFAULT_MAX_STATES);
    this.helpers = limits.helpers;
    this.isBrief = limits.isBrief ?? false;
    this.#limits = limits;
    this.maxBytes = (limits.maxMemory ?? DEFAULT_MEMORY_MB) * 2 ** 20;
    this.#onProgress = onProgress;
    this.#deadline = limits.deadline ?? deadlineOf(limits);
    this.#nextProgress = Date.now() + PROGRESS_EVERY_MS;
  }

  /** The memory that is charged now. */
  get chargedBytes(): number {
    return this.#bytes;
  }

  /** What the latest search has asked room for. */
  get latestStates(): number {
    return this.#states;
  }

  /** A budget that charges this one, and has bounds of its own. Work that charges this one directly is not held to them. */
  share(share: Share = NO_BOUNDS): Budget {
    const part = new Budget({ maxMemory: this.maxBytes / 2 ** 20, helpers: this.helpers, isBrief: this.isBrief });
    part.#share = share;
    part.#ticksLeft = share.ticks ?? Infinity;
    part.chargeTo(this);
    return part;
  }

  /** For the share of something that outlives one check, such as a subset construction: charges `parent` from now on. */
  chargeTo(parent: Budget): void {
    this.#parent = parent;
    this.maxStates = this.#share.ignoresStates ? Infinity : parent.maxStates;
  }

  /** Reads the clock, so call it once in some hundred cheap steps. */
  tick(): void {
    if (this.#parent) {
      if (--this.#ticksLeft < 0) throw this.#shareSpent();
      return this.#parent.tick();
    }
    const now = Date.now();
    if (now > this.#deadline) throw this.#outOfTime();
    if (now < this.#nextProgress) return;
    this.#nextProgress = now + PROGRESS_EVERY_MS;
    this.#onProgress?.({ unit: 'states', done: this.#states });
    const { isFull, grownBytes } = this.#heap.look();
    if (grownBytes > this.maxBytes) throw this.#outOfMemory();
    if (isFull) throw new LimitReached('memory', 'stopped as the JavaScript heap was nearly full');
  }

  /** For a library that cannot call `tick`. On Node it is cut off when time is up, and what it was changing is then unfit for use. */
  cutOff<T>(work: () => T): T {
    if (this.#parent) return this.#parent.cutOff(work);
    this.tick();
    const vm = this.#deadline < Infinity && globalThis.process?.getBuiltinModule?.('node:vm');
    if (!vm) return work();
    const timeout = Math.min(Math.max(1, Math.ceil(this.#deadline - Date.now())), LONGEST_TIMER_MS);
    try {
      return vm.runInNewContext('work()', { work }, { timeout, displayErrors: false });
    } catch (error) {
      throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? this.#outOfTime() : error;
    }
  }

  /** Call when a search is about to hold this many states. */
  countStates(states: number): void {
    if (states > this.peakStates) this.peakStates = states;
    if (this.#share.ignoresStates) return this.tick();
    if (states > (this.#parent ? this.#attemptStates : this.maxStates)) {
      throw new LimitReached('states', `stopped at ${this.maxStates} states${flagWords(' (raise --max-states)')}`);
    }
    this.#states = states;
    if (this.#parent) this.#parent.countStates(states);
    else this.tick();
    if (this.#share.isEnough?.(states)) throw this.#shareSpent();
  }

  /** Call before taking more memory, and with a negative number after giving some back. */
  countBytes(bytes: number): void {
    this.#bytes += bytes;
    if (this.#parent) this.#parent.countBytes(bytes);
    else if (this.#bytes > this.maxBytes) throw this.#outOfMemory();
    if (bytes > 0 && this.#bytes > (this.#share.bytes ?? Infinity)) throw this.#shareSpent();
  }

  /** Runs work whose memory is free again afterwards, under a tighter limit on states if one is given. */
  borrow<T>(work: () => T, maxStates = Infinity): T {
    const before = { bytes: this.#bytes, maxStates: this.maxStates, attemptStates: this.#attemptStates };
    this.#attemptStates = Math.min(this.#attemptStates, maxStates);
    this.maxStates = Math.min(this.maxStates, Math.floor(maxStates));
    try {
      return work();
    } finally {
      this.#release(this.#bytes - before.bytes);
      this.maxStates = before.maxStates;
      this.#attemptStates = before.attemptStates;
    }
  }

  /** Tries work that is only worth `maxStates` states or, without them, this share. Its memory is free again afterwards. */
  try<T>(work: () => T, maxStates?: number): Attempt<T> {
    try {
      const value = this.borrow(work, maxStates);
      return { value, orThrow: () => value };
    } catch (limit) {
      if (!(limit instanceof LimitReached)) throw limit;
      const isOwn =
        maxStates === undefined ? limit === this.#spent : limit.limit === 'states' && maxStates < this.maxStates;
      const orThrow = (): undefined => {
        if (!isOwn) throw limit;
      };
      return { limit, orThrow };
    }
  }

  #release(bytes: number): void {
    this.#bytes -= bytes;
    if (this.#parent) this.#parent.#release(bytes);
  }

  #shareSpent(): LimitReached {
    return this.#share.exceeded?.() ?? (this.#spent ??= new LimitReached('effort', 'the search has had its share'));
  }

  #outOfTime(): LimitReached {
    return new LimitReached('time', `stopped after ${this.#limits.timeout} s${flagWords(' (raise --timeout)')}`);
  }

  #outOfMemory(): LimitReached {
    return new LimitReached(
      'memory',
      `stopped at ${this.maxBytes / 2 ** 20} MB of memory${flagWords(' (raise --max-memory)')}`,
    );
  }
}
