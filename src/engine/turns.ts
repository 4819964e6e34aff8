import { type Budget, LimitReached } from '../base/budget.ts';

/** What a method reports after a turn. A unit of work is about one edge of a decision diagram, or 20 ns. */
interface Turn {
  readonly work: number;
  /** The model is now known to have about so many states at least. */
  readonly fewestStates: number;
}

/** A method that pauses between turns. */
export type Turns<T> = Generator<Turn, T, void>;

/** The ways to answer one question. */
interface Methods<T> {
  /** A search that stores states one by one, and counts them on the budget that it is given. */
  explicit(this: void, budget: Budget): T;
  /** Starts only once the search has shown that the model is not small. It gives undefined if the question is not for it. */
  readonly symbolic?: (budget: Budget) => Turns<T | undefined>;
  /** The transitions of the model, which tell what a state costs. */
  readonly size: number;
  /** The work of one state, for a search that only counts them. */
  readonly stateWork?: number;
  /** Set if the search would give no better evidence than its rival, such as a shorter run. */
  readonly yieldsEarly?: boolean;
  /** Whether the search is now at a side question under stubborn sets, whose states cost far more. */
  readonly isAside?: () => boolean;
}

/** The work of the explicit search before another method starts, which is about what it costs to start one. */
const [HEAD_START, HEAD_START_PER_TRANSITION, LONGEST_HEAD_START] = [600_000, 2500, 8_000_000];
/** The part of that which a search gets if it yields early. */
const EARLY = 0.15;
/** Decision diagrams may work so much for each state that the user allows. */
const WORK_PER_ALLOWED_STATE = 12;
/** Most diagrams that end at all do so within this work, so up to it they get as much as the search. */
const LIKELY_ENOUGH = 6_000_000;
/** Beyond that they get a small share of what the search is known to take, which grows to all of it for a long search. */
const [SMALL_SHARE, LONG_SEARCH] = [1 / 8, 2_000_000_000];
/** They get up to so many times what the search has had, where that is sure to be far from its end. */
const MAX_LEAD = 24;
const STUBBORN_COST = 16;

/**
 * Answers a question by whichever method ends first. Turns are measured in counted work, never in time, so the same method
 * wins on every machine. If none ends, this throws the limit that the explicit search met.
 */
export function answerInTurns<T>(methods: Methods<T>, budget: Budget): T {
  const { explicit, symbolic, size, isAside, yieldsEarly, stateWork = workOfStates(1, size) } = methods;
  if (!symbolic || !allowsRival(budget)) return explicit(budget);
  const rival = new Rival(symbolic, budget);
  const headStart =
    (yieldsEarly ? EARLY : 1) * Math.min(HEAD_START + HEAD_START_PER_TRANSITION * size, LONGEST_HEAD_START);
  let [searched, held] = [0, 0];
  const due = (): number => {
    const least = Math.max(searched, stateWork * rival.fewestStates);
    return Math.min(MAX_LEAD * searched, least, LIKELY_ENOUGH + least * (SMALL_SHARE + least / LONG_SEARCH));
  };
  const isEnough = (states: number): boolean => {
    searched += (isAside?.() ? STUBBORN_COST * workOfStates(1, size) : stateWork) * Math.max(0, states - held);
    held = states;
    return searched >= headStart && rival.advance(due);
  };
  try {
    const share = budget.share({ isEnough });
    const own = share.borrow(() => explicit(share));
    // A search that catches its limits returns what it had when its rival won.
    return rival.answer ?? own;
  } catch (limit) {
    if (!(limit instanceof LimitReached)) throw limit;
    if (rival.answer !== undefined) return rival.answer;
    if (limit.limit !== 'states' && limit.limit !== 'memory') throw limit;
    const wasCrowded = limit.limit === 'memory' && rival.holdsMemory;
    if (rival.advance(() => Infinity)) return rival.answer!;
    if (wasCrowded) return explicit(budget);
    throw limit;
  } finally {
    rival.retire();
  }
}

/** For a model that is known to be too large for the explicit search. Undefined if it is too large for this method too. */
export function answerSymbolically<T>(symbolic: Methods<T>['symbolic'], budget: Budget): T | undefined {
  const rival = new Rival(symbolic, budget);
  rival.advance(() => Infinity);
  rival.retire();
  return rival.answer;
}

function allowsRival({ maxStates }: Budget): boolean {
  return WORK_PER_ALLOWED_STATE * maxStates >= HEAD_START;
}

/** The work of storing so many states of a model of this size. */
export function workOfStates(states: number, size: number): number {
  return states * (16 + size / 8);
}

/** A method that takes turns with a search. It holds its memory until it fails or retires. */
export class Rival<T> {
  answer: T | undefined;
  fewestStates = 0;
  #work = 0;
  #start: Methods<T>['symbolic'];
  #turns: Turns<T | undefined> | undefined;
  readonly #budget: Budget;
  readonly #allowed: number;

  constructor(start: Methods<T>['symbolic'], budget: Budget) {
    this.#allowed = WORK_PER_ALLOWED_STATE * budget.maxStates;
    this.#start = allowsRival(budget) ? start : undefined;
    this.#budget = budget.share();
  }

  get holdsMemory(): boolean {
    return this.#budget.chargedBytes > 0;
  }

  /** Takes turns until it has had what is due. True once it has the answer. */
  advance(due: () => number): boolean {
    try {
      while (this.#start && this.answer === undefined && this.#work < due()) {
        const turn = (this.#turns ??= this.#start(this.#budget)).next();
        if (turn.done) this.answer = turn.value;
        else [this.#work, this.fewestStates] = [this.#work + turn.value.work, turn.value.fewestStates];
        if (turn.done ? this.answer === undefined : this.#work >= this.#allowed) this.retire();
      }
    } catch (limit) {
      if (!(limit instanceof LimitReached) || !['states', 'memory', 'size'].includes(limit.limit)) throw limit;
      this.retire();
    }
    return this.answer !== undefined;
  }

  retire(): void {
    this.#start = this.#turns = undefined;
    this.#budget.countBytes(-this.#budget.chargedBytes);
  }
}
