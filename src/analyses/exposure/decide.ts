import type { Budget, LimitReached } from '../../base/budget.ts';
import type { Approximation } from '../../models/process/approximation.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { BLIND, type Observer, ownTasks } from '../opacity/observer/observer.ts';
import { BlockSolver } from '../opacity/task/blocks/solver.ts';
import type { Learnt } from '../opacity/task/estimator.ts';
import { TASKS_AT_ONCE } from '../opacity/task/look-ahead.ts';
import { type Occurrence, OCCURRENCES, type TaskSecret, taskSecrets } from '../opacity/task/secret.ts';
import { type Knowledge, type Savings, TaskSolver } from '../opacity/task/solver.ts';
import { TaskSpaces } from '../opacity/task/task-space.ts';
import { type KeptRun, RunAllowance } from './run-allowance.ts';

/** What one observer learns of the secrets that are neither its own nor settled. */
export interface ObserverDecision {
  readonly facts: { secret: TaskSecret; occurrence: Occurrence; isSure: boolean; run: KeptRun }[];
  readonly doubts: Map<TaskSecret, Approximation>;
  /** The secrets that `limit` left. */
  readonly undecided: ReadonlySet<TaskSecret>;
  readonly limit: LimitReached | undefined;
}

/** Decides for one observer after another, each under a budget of its own. They share state spaces. */
export class ExposureSolver {
  /** The secrets that occur in every case or in none, which is what a blind observer learns. */
  readonly settled = new Map<TaskSecret, Pick<Learnt, 'occurrence' | 'isEndless'>>();
  readonly #behaviour: Behaviour;
  readonly #secrets: readonly TaskSecret[];
  readonly #spaces: TaskSpaces;
  readonly #blocks: BlockSolver;
  readonly #newBudget: () => Budget;
  /** If the blind observer met a limit, so would all. */
  readonly #firstLimit: LimitReached | undefined;

  /** A view of a model has the same cases, so it takes what is settled from the `model`'s own solver. */
  constructor(behaviour: Behaviour, newBudget: () => Budget, model?: ExposureSolver) {
    this.#behaviour = behaviour;
    this.#secrets = exposedSecrets(behaviour);
    this.#spaces = new TaskSpaces(behaviour, 'interleaving');
    this.#blocks = new BlockSolver(behaviour);
    this.#newBudget = newBudget;
    if (model) {
      const known = new Map([...model.settled].map(([secret, fact]) => [secretKey(secret), fact]));
      for (const one of this.#secrets) if (known.has(secretKey(one))) this.settled.set(one, known.get(secretKey(one))!);
      this.#firstLimit = model.#firstLimit;
      return;
    }
    // Only sure facts count here, so nothing needs to be proved kept.
    this.#firstLimit = this.#solve(BLIND, this.#secrets, { isUnsureAnyway: () => true }, (secret, { learnt }) => {
      const known = learnt.find(({ isSure }) => isSure);
      if (known) this.settled.set(secret, { occurrence: known.occurrence, isEndless: known.isEndless });
    });
  }

  /** The `known` facts, by `taskFactKey`, are left out. */
  decide(
    observer: Observer,
    isUnsureAnyway?: (secret: TaskSecret) => boolean,
    known: ReadonlySet<string> = new Set(),
  ): ObserverDecision {
    const own = new Set(ownTasks(this.#behaviour, observer));
    const isOpen = (secret: TaskSecret): boolean =>
      !own.has(secret.elements[0]) &&
      !this.settled.has(secret) &&
      OCCURRENCES.some((occurrence) => !known.has(taskFactKey({ secret, occurrence })));
    const undecided = new Set(this.#secrets.filter(isOpen));
    const facts: ObserverDecision['facts'] = [];
    const doubts = new Map<TaskSecret, Approximation>();
    const allowance = new RunAllowance();
    let open: LimitReached | undefined;
    const take = (secret: TaskSecret, { learnt, doubt, limit }: Knowledge): void => {
      for (const { occurrence, isSure, isSettled, show } of learnt)
        if (!isSettled && !known.has(taskFactKey({ secret, occurrence })))
          facts.push({ secret, occurrence, isSure, run: allowance.keep(show()) });
      if (doubt) doubts.set(secret, doubt);
      if (limit) open = limit;
      else undecided.delete(secret);
    };
    const stop =
      this.#firstLimit ??
      (undecided.size > 0 ? this.#solve(observer, [...undecided], { isUnsureAnyway }, take) : undefined);
    return { facts, doubts, undecided, limit: stop ?? open };
  }

  /** Gives the limit that stopped it, if one did. */
  #solve(
    observer: Observer,
    secrets: readonly TaskSecret[],
    savings: Savings<TaskSecret>,
    take: (secret: TaskSecret, known: Knowledge) => void,
  ): LimitReached | undefined {
    const budget = this.#newBudget();
    return budget.try(() => {
      const byBlocks = this.#behaviour.isSmall?.(budget) ? undefined : this.#blocks.solve(observer, secrets, budget);
      if (byBlocks) return byBlocks.forEach((known, at) => take(secrets[at], known));
      const solver = new TaskSolver(this.#spaces.of(observer, budget), observer, budget);
      for (let first = 0; first < secrets.length; first += TASKS_AT_ONCE) {
        const batch = secrets.slice(first, first + TASKS_AT_ONCE);
        solver.solve(batch, savings).forEach((known, at) => take(batch[at], known));
      }
    }).limit;
  }
}

/** The same in every view. */
export function secretKey({ elements, stage }: TaskSecret): string {
  return `${elements[0]} ${stage}`;
}

export function taskFactKey({ secret, occurrence }: { secret: TaskSecret; occurrence: Occurrence }): string {
  return `${secretKey(secret)} ${occurrence}`;
}

/** Those of each task by itself. */
export function exposedSecrets(behaviour: Behaviour): TaskSecret[] {
  const secretsOf = taskSecrets(behaviour);
  return behaviour.elements.flatMap(({ role }, element) => (role === 'task' ? secretsOf([element]) : []));
}
