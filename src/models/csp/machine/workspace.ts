import type { Budget } from '../../../base/budget.ts';
import type { Runtime } from '../evaluate/runtime.ts';
import { Fault } from '../values/fault.ts';
import { Catalogue } from './catalogue.ts';
import type { Precision } from './compress.ts';
import { Semantics } from './semantics.ts';

/** Beyond this, what earlier checks built is dropped rather than carried into the next. */
const KEPT_BYTES = 192 * 2 ** 20;

/** Carries compiled components and normalised specifications from one check to the next, also between variants of a script. */
export class Workspace {
  readonly #runtime: Runtime;
  readonly #semantics = new Map<Precision, Semantics>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  use<Result>(budget: Budget, precision: Precision, work: (semantics: Semantics) => Result): Result {
    const meter = this.#runtime.budget;
    meter.passTo(budget);
    let isWhole = false;
    try {
      const withTerms = this.#semantics.get('exact')?.hasShapedTerms === true;
      for (const semantics of this.#semantics.values()) semantics.forgetUse(withTerms);
      const result = work(this.#semanticsFor(precision));
      isWhole = true;
      return result;
    } catch (error) {
      isWhole = error instanceof Fault;
      throw error;
    } finally {
      // The tables are made to outlast a fault, but a limit may strike while one is half written.
      if (!isWhole || meter.bytes > KEPT_BYTES) {
        this.#semantics.clear();
        meter.bytes = this.#runtime.heap.bytes = 0;
      }
    }
  }

  #semanticsFor(precision: Precision): Semantics {
    if (!this.#semantics.has(precision)) {
      const exact = precision === 'exact' ? undefined : this.#semanticsFor('exact');
      this.#semantics.set(precision, new Semantics(exact?.catalogue ?? new Catalogue(this.#runtime), precision, exact));
    }
    return this.#semantics.get(precision)!;
  }
}
