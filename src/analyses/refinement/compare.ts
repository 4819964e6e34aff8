import type { Budget } from '../../base/budget.ts';
import { buildGraph } from '../../engine/graph.ts';
import { InclusionSearch } from '../../engine/inclusion.ts';
import { LazyNfa, SILENT } from '../../engine/nfa.ts';
import { PassedBudget } from '../../engine/passed-budget.ts';
import { Subsets } from '../../engine/subsets.ts';
import { type Behaviour, GraphBehaviour, TAU } from '../../models/csp/machine/behaviour.ts';
import type { CspModel } from '../../models/csp/read.ts';
import { processOf, withSemantics } from './assertion.ts';

/** Shortest traces that only one of two processes has. With neither, they have the same traces. */
export interface TraceDifference {
  gained?: string[];
  lost?: string[];
}

/** The process of one assertion with its hidden events made visible, to hold variants of the script against. */
export class RevealedProcess {
  readonly states: number;
  readonly #index: number;
  readonly #letters = new Map<string, number>();
  readonly #budget: PassedBudget;
  readonly #own: GraphBehaviour;
  readonly #subsets: Subsets;

  /** Assertions are counted from 0. */
  constructor(model: CspModel, index: number, budget: Budget) {
    this.#index = index;
    this.#budget = new PassedBudget(budget);
    this.#own = this.#reveal(model, budget, (behaviour, letterOf) => {
      const { firstEdge, labels, targets } = buildGraph(behaviour, budget);
      return new GraphBehaviour({ firstEdge, targets, labels: labels.map(letterOf) });
    });
    this.states = this.#own.graph.firstEdge.length - 1;
    this.#subsets = new Subsets(new LazyNfa(this.#own, this.#budget), this.#budget);
  }

  compare(variant: CspModel, budget: Budget): TraceDifference {
    this.#budget.passTo(budget);
    return this.#reveal(variant, budget, (other, letterOf) => {
      const gained = new InclusionSearch(other, this.#subsets, budget, { letterOf }).run();
      const lost = new InclusionSearch(
        this.#own,
        new Subsets(new LazyNfa(other, budget, letterOf), budget),
        budget,
      ).run();
      const names = [...this.#letters.keys()];
      const named = (letters: readonly number[]): string[] => letters.flatMap((letter) => names[letter] ?? []);
      return { gained: gained && named(gained.labels.map(letterOf)), lost: lost && named(lost.labels) };
    });
  }

  /** Letters go by name, since a variant may declare its channels differently. */
  #reveal<Result>(
    model: CspModel,
    budget: Budget,
    work: (behaviour: Behaviour, letterOf: (label: number) => number) => Result,
  ): Result {
    const assertion = model.script.assertions[this.#index];
    const letters = this.#letters;
    return withSemantics(model, { place: assertion }, budget, (semantics) => {
      const behaviour = semantics.behaviourOf(processOf(model, assertion, assertion.process));
      const byEvent: number[] = [];
      return work(behaviour, (label) => {
        const event = Math.abs(behaviour.eventOf(label));
        if (event === TAU) return SILENT;
        if (byEvent[event] !== undefined) return byEvent[event];
        const name = semantics.catalogue.eventName(event);
        return (byEvent[event] = letters.get(name) ?? letters.set(name, letters.size).get(name)!);
      });
    });
  }
}
