import { Budget } from '../base/budget.ts';

/** The budget of something that outlives one check, such as a subset construction. It charges the check that uses it now. */
export class PassedBudget extends Budget {
  #holder: Budget;

  constructor(holder: Budget) {
    const { maxStates, maxBytes, helpers, isBrief } = holder;
    super({ maxStates, maxMemory: maxBytes / 2 ** 20, helpers, isBrief });
    this.#holder = holder;
  }

  passTo(holder: Budget): void {
    this.#holder = holder;
    this.maxStates = holder.maxStates;
  }

  override tick(): void {
    this.#holder.tick();
  }

  override countStates(states: number): void {
    this.#holder.countStates(states);
  }

  override countBytes(bytes: number): void {
    this.#holder.countBytes(bytes);
  }
}
