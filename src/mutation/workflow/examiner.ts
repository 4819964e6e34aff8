import { type Budget, LimitReached } from '../../base/budget.ts';
import { listed } from '../../base/words.ts';
import type { Job } from '../../checks/job.ts';
import { Effort } from '../../engine/sat/effort.ts';
import { NO_LABEL, type Successors, type TransitionSystem } from '../../engine/system.ts';
import { controlFlow } from '../../models/workflow/control.ts';
import { symbolsIn } from '../../models/workflow/formula.ts';
import {
  CHOICE,
  type Fact,
  type Facts,
  factsOf,
  Interpreter,
  type Sizes,
  without,
} from '../../models/workflow/interpreter.ts';
import type { WorkflowModel } from '../../models/workflow/read.ts';
import type { Block, Workflow } from '../../models/workflow/workflow.ts';
import { compareConduct, Conduct, mostTelling, once } from '../compare.ts';
import type { Examiner } from '../slip.ts';
import type { Comparison } from '../types.ts';

/** The most executions of blocks that one universe is worth. */
const MAX_STEPS = 50_000;
const SILENT_LABEL = 0;

/** Whether two workflows have the same runs is undecidable, so they are run on small universes: one sort at a time has two elements. */
export function examiner({ model: { workflow: original } }: Job<WorkflowModel>): Examiner<WorkflowModel> {
  const universes = [undefined, ...original.sorts].map((doubled) => ({
    doubled,
    conduct: once((budget) => conductOf(original, doubled, budget)),
  }));
  return {
    compare({ workflow }, budget) {
      const covered: (string | undefined)[] = [];
      const result = mostTelling(universes, ({ doubled, conduct }): Comparison => {
        const before = conduct(budget);
        const after = before && conductOf(workflow, doubled, budget, before);
        if (!after) return { behaviour: 'same' };
        covered.push(doubled);
        // In so small a universe, few states do not show that it does almost nothing. No step at all does.
        return {
          ...compareConduct(before, after, budget, false),
          isIdle: (before.isActive && !after.isActive) || undefined,
        };
      });
      if (covered.length === 0) throw new LimitReached('states', 'it has too many runs to compare');
      if (result.behaviour === 'different') return result;
      const doubled = covered.filter((sort) => sort !== undefined);
      const within = `with one element of each sort${doubled.length > 0 ? `, or two of ${listed(doubled, 'or')}` : ''}`;
      return { ...result, within };
    },
  };
}

class TooManySteps extends Error {}

function conductOf(
  workflow: Workflow,
  doubled: string | undefined,
  budget: Budget,
  like?: Conduct,
): Conduct | undefined {
  const runs = new Runs(workflow, new Map(workflow.sorts.map((sort) => [sort, sort === doubled ? 2 : 1])), budget);
  try {
    return new Conduct(runs, (label) => (label === SILENT_LABEL ? undefined : runs.changes[label]), budget, like);
  } catch (error) {
    if (error instanceof TooManySteps) return undefined;
    throw error;
  }
}

/** A state is a point of control and the number of a set of facts. A step is named by the tuples that it adds and removes. */
class Runs implements TransitionSystem {
  readonly width = 2;
  readonly changes = [''];
  readonly #workflow: Workflow;
  readonly #sizes: Sizes;
  readonly #interpreter: Interpreter;
  readonly #outgoing: { to: number; block?: Block }[][];
  readonly #states: Facts[] = [new Map()];
  readonly #numbers = new Map([['', 0]]);
  readonly #labels = new Map([['', SILENT_LABEL]]);
  #steps = 0;

  constructor(workflow: Workflow, sizes: Sizes, budget: Budget) {
    const { incoming } = controlFlow(workflow);
    const constants = workflow.constants.map((term) => [term, sizes.get(term.sort)! - 1] as const);
    this.#workflow = workflow;
    this.#sizes = sizes;
    this.#interpreter = new Interpreter(sizes, new Map([...constants, [workflow.observer, 0]]), new Effort(budget));
    this.#outgoing = incoming.map(() => []);
    incoming.forEach((edges, to) => edges.forEach(({ from, block }) => this.#outgoing[from].push({ to, block })));
  }

  start(into: Successors): void {
    into.push(NO_LABEL, Int32Array.of(0, 0), 0);
  }

  expand(states: Int32Array, at: number, into: Successors): void {
    const before = this.#states[states[at + 1]];
    for (const { to, block } of this.#outgoing[states[at]]) {
      for (const after of block ? this.#results(block, before) : [before]) {
        const change = [...this.#named('+', without(after, before)), ...this.#named('-', without(before, after))].join(
          ' ',
        );
        const key = [...after.keys()].sort().join();
        if (!this.#labels.has(change)) this.#labels.set(change, this.changes.push(change) - 1);
        if (!this.#numbers.has(key)) this.#numbers.set(key, this.#states.push(after) - 1);
        into.push(this.#labels.get(change)!, Int32Array.of(to, this.#numbers.get(key)!), 0);
      }
    }
  }

  /** One for each value of the oracles and choices that the block reads. */
  *#results(block: Block, before: Facts): Generator<Facts> {
    const symbols = new Set(block.statements.flatMap(({ guard }) => symbolsIn(guard)));
    const inputs = [...symbols].flatMap((symbol) => {
      const oracle = this.#workflow.oracles.get(symbol);
      return oracle ? this.#tuples(symbol, oracle.parameters) : [];
    });
    if (block.isMay) inputs.push(...this.#tuples(CHOICE, block.variables));
    if ((this.#steps += 2 ** inputs.length) > MAX_STEPS) throw new TooManySteps();
    for (let bits = 0; bits < 2 ** inputs.length; bits++) {
      yield this.#interpreter.step(block, before, factsOf(inputs.filter((_, input) => bits & (1 << input))));
    }
  }

  #tuples(symbol: string, terms: readonly { sort: string }[]): Fact[] {
    let tuples: number[][] = [[]];
    for (const { sort } of terms) {
      tuples = tuples.flatMap((tuple) =>
        Array.from({ length: this.#sizes.get(sort)! }, (_, element) => [...tuple, element]),
      );
      if (tuples.length > MAX_STEPS) throw new TooManySteps();
    }
    return tuples.map((tuple) => ({ symbol, tuple }));
  }

  #named(sign: string, facts: readonly Fact[]): string[] {
    const { relations } = this.#workflow;
    return facts
      .map(
        ({ symbol, tuple }) =>
          `${sign}${symbol}(${tuple.map((element, at) => `${relations.get(symbol)![at]}${element + 1}`).join()})`,
      )
      .sort();
  }
}
