import type { Circuit } from '../../engine/sat/circuit.ts';
import type { Effort } from '../../engine/sat/effort.ts';
import { type Literal, OFF, ON } from '../../engine/sat/solver.ts';
import { closed, or } from '../../models/workflow/formula.ts';
import { factsOf, type Sizes } from '../../models/workflow/interpreter.ts';
import { differs } from '../../models/workflow/workflow.ts';
import { type AgentModel, causalSymbol, mostCausal } from './agent-model.ts';
import type { Product } from './product.ts';
import type { Runs } from './replay.ts';
import { type TakenStep, Unrolling } from './unrolling.ts';

/** Conflicts between two pauses of a search. */
const PATIENCE = 300;
/** Conflicts that one attempt to make an attack plainer may take. */
const POLISH_PATIENCE = 3000;
const MAX_COUNTER_GATES = 200_000;
const MAX_INPUTS_TO_CLEAR = 500;

/** The search for an attack on one universe, with a bounded number of rounds of each loop. */
export class Probe {
  readonly sizes: Sizes;
  readonly rounds: number;
  readonly #product: Product;
  readonly #unrolling: Unrolling;
  readonly #circuit: Circuit;
  /** Item `n` says that more than `n` agents are causal. */
  readonly #moreCausalThan: Literal[];
  /** The trail that leads to a leak. */
  #end = 0;

  /** The product must have `chosenCausality`. */
  constructor(product: Product, model: AgentModel, sizes: Sizes, rounds: number, effort: Effort) {
    this.sizes = sizes;
    this.rounds = rounds;
    this.#product = product;
    this.#unrolling = new Unrolling(product, sizes, rounds, effort);
    const { universe, visits, trails } = this.#unrolling;
    const circuit = (this.#circuit = universe.circuit);
    const { blocks, targets, sorts } = product.workflow;

    let leaks = OFF;
    for (const block of blocks) {
      const { state, trail } = visits[block.number];
      const written = targets.filter(({ symbol }) => product.stepOf(block).next.has(symbol));
      const condition = universe.ground(or(written.map((target) => closed('exists', differs(target)))), state);
      if (condition === OFF) continue;
      leaks = circuit.or(leaks, condition);
      this.#end = trails.push({ kind: 'fork', condition, taken: trail, otherwise: this.#end }) - 1;
    }
    circuit.require(leaks);

    const causalOf = (sort: string): readonly Literal[] => visits[0].state.get(causalSymbol(sort)) ?? [];
    const limit = (moreThan: readonly Literal[], most: number): void => circuit.require((moreThan[most] ?? OFF) ^ 1);
    this.#moreCausalThan = circuit.count(sorts.flatMap(causalOf));
    limit(this.#moreCausalThan, mostCausal(model));
    if (typeof model === 'object') {
      for (const sort of sorts)
        limit(circuit.count(causalOf(sort)), model.filter((agent) => agent.sort === sort).length);
    }
  }

  *hasAttack(): Generator<void, boolean> {
    for (;;) {
      const answer = this.#circuit.solve([], PATIENCE);
      yield;
      if (answer !== undefined) return answer;
    }
  }

  /** After `hasAttack` said yes: the attack with the fewest steps, then causal agents, then true inputs. */
  plainestRuns(): Runs {
    const { universe, trails } = this.#unrolling;
    const circuit = this.#circuit;
    circuit.observe(trails.flatMap((trail) => (trail.kind === 'fork' ? [trail.condition] : [])));
    circuit.solve([]);
    const { length } = this.#path().steps;
    if (length * trails.length < MAX_COUNTER_GATES) this.#minimise(this.#moreStepsThan(length));
    this.#minimise(this.#moreCausalThan);
    circuit.solve([]);

    const { steps, turns } = this.#path();
    for (const turn of turns) circuit.require(turn);
    const inputsOf = ({ block }: TakenStep): [string, readonly string[]][] =>
      [...this.#product.stepOf(block).inputs].filter(([symbol]) => this.#product.twinOf(symbol) !== symbol);
    const inBoth = (step: TakenStep, symbol: string): (readonly Literal[])[] =>
      [symbol, this.#product.twinOf(symbol)].map((own) => step.tables.get(own)!);
    const pairs = steps.flatMap((step) => inputsOf(step).map(([symbol]) => inBoth(step, symbol)));
    // The story reads best when the first run has the secret and the signals, and the second has nothing of its own.
    const isWithin = pairs.flatMap(([first, second]) =>
      first.map((literal, at) => circuit.or(literal, second[at] ^ 1)),
    );
    if (circuit.solve(isWithin, POLISH_PATIENCE)) for (const literal of isWithin) circuit.require(literal);
    this.#clear([...new Set(pairs.flat(2))]);
    const factsIn = (step: TakenStep, run: number): ReturnType<typeof factsOf> =>
      factsOf(inputsOf(step).flatMap(([symbol, sorts]) => universe.facts(symbol, sorts, inBoth(step, symbol)[run])));
    return {
      sizes: this.sizes,
      constants: universe.constants(),
      steps: steps.map((step) => ({ block: step.block, inputs: [factsIn(step, 0), factsIn(step, 1)] })),
    };
  }

  /** In the solver's model. */
  #path(): { steps: TakenStep[]; turns: Literal[] } {
    const { trails } = this.#unrolling;
    const steps: TakenStep[] = [];
    const turns: Literal[] = [];
    for (let trail = trails[this.#end]; trail.kind !== 'start';) {
      if (trail.kind === 'step') {
        steps.push(trail);
        trail = trails[trail.before];
        continue;
      }
      const isTaken = this.#circuit.holds(trail.condition);
      turns.push(trail.condition ^ Number(!isTaken));
      trail = trails[isTaken ? trail.taken : trail.otherwise];
    }
    return { steps: steps.reverse(), turns };
  }

  #moreStepsThan(most: number): Literal[] {
    const counts: Literal[][] = [];
    for (const trail of this.#unrolling.trails) {
      if (trail.kind === 'start') counts.push(Array.from({ length: most + 1 }, () => OFF));
      else if (trail.kind === 'step') counts.push([ON, ...counts[trail.before].slice(0, most)]);
      else {
        const otherwise = counts[trail.otherwise];
        counts.push(
          counts[trail.taken].map((taken, at) => this.#circuit.select(trail.condition, taken, otherwise[at])),
        );
      }
    }
    return counts[this.#end];
  }

  /** Fixes a count at the lowest value that the solver reaches. The last item must be able to be false. */
  #minimise(moreThan: readonly Literal[]): void {
    let most = moreThan.length;
    while (most > 0 && this.#circuit.solve([moreThan[most - 1] ^ 1], POLISH_PATIENCE)) most--;
    this.#circuit.require((moreThan[most] ?? OFF) ^ 1);
  }

  /** Leaves the solver with a model in which few of the literals hold. */
  #clear(literals: readonly Literal[]): void {
    const circuit = this.#circuit;
    circuit.observe(literals);
    circuit.solve([]);
    const needed = new Set<Literal>();
    let on = new Set(literals.filter((literal) => circuit.holds(literal)));
    const offExcept = (kept: ReadonlySet<Literal>): Literal[] =>
      literals.flatMap((literal) => (kept.has(literal) ? [] : [literal ^ 1]));
    while (needed.size < on.size && on.size < MAX_INPUTS_TO_CLEAR) {
      const next = [...on].find((literal) => !needed.has(literal))!;
      if (circuit.solve([...offExcept(on), next ^ 1], POLISH_PATIENCE))
        on = new Set([...on].filter((literal) => circuit.holds(literal)));
      else needed.add(next);
      for (const literal of needed) if (!on.has(literal)) needed.delete(literal);
    }
    circuit.solve([...offExcept(on), ...on]);
  }
}
