import type { Effort } from './effort.ts';
import { type Literal, OFF, ON, Solver } from './solver.ts';

const INPUT = -1;
const FIRST_BUCKETS = 256;
const STEPS_PER_GATE = 2;

/** A circuit of and-gates in which equal gates are one. Only the part that a query needs goes to the solver. */
export class Circuit {
  readonly effort: Effort;
  readonly #solver: Solver;
  /** The two inputs of each gate, at its two literals. */
  readonly #inputs: Literal[] = [INPUT, INPUT];
  /** By gate: its literal in the solver, or -1. */
  readonly #encoded: Literal[] = [ON];
  /** Gates by a hash of their inputs, chained through `#nextAlike`. */
  #firstByHash = new Int32Array(FIRST_BUCKETS);
  readonly #nextAlike: number[] = [0];
  /** The values of the first gates, as far as `holds` has needed them. */
  readonly #model: boolean[] = [true];

  constructor(effort: Effort) {
    this.effort = effort;
    this.#solver = new Solver(effort);
  }

  input(): Literal {
    return this.#gate(INPUT, INPUT);
  }

  and(a: Literal, b: Literal): Literal {
    if (a > b) return this.and(b, a);
    if (a === ON || a === b) return b;
    if (a === OFF || a === (b ^ 1)) return OFF;
    for (let gate = this.#firstByHash[this.#bucketOf(a, b)]; gate > 0; gate = this.#nextAlike[gate]) {
      if (this.#inputs[2 * gate] === a && this.#inputs[2 * gate + 1] === b) return 2 * gate;
    }
    const output = this.#gate(a, b);
    if (output >> 1 < this.#firstByHash.length) this.#enter(output >> 1);
    else {
      this.#firstByHash = new Int32Array(2 ** Math.ceil(Math.log2(2 * output)));
      for (let gate = 1; gate <= output >> 1; gate++) if (this.#inputs[2 * gate] !== INPUT) this.#enter(gate);
    }
    return output;
  }

  or(a: Literal, b: Literal): Literal {
    return this.and(a ^ 1, b ^ 1) ^ 1;
  }

  select(condition: Literal, then: Literal, otherwise: Literal): Literal {
    return then === otherwise ? then : this.or(this.and(condition, then), this.and(condition ^ 1, otherwise));
  }

  /** Item `n` says that more than `n` of the literals hold. */
  count(literals: readonly Literal[]): Literal[] {
    let above: Literal[] = [];
    for (const literal of literals) {
      const before = above;
      above = [...before, OFF].map((already, n) => this.or(already, this.and(literal, before[n - 1] ?? ON)));
    }
    return above;
  }

  require(literal: Literal): void {
    for (const conjunct of this.#conjuncts(literal)) {
      this.#solver.add(this.#conjuncts(conjunct ^ 1).map((part) => this.#encode(part) ^ 1));
    }
  }

  solve(assumptions: readonly Literal[], patience?: number): boolean | undefined {
    this.#model.length = 1;
    return this.#solver.solve(
      assumptions.map((literal) => this.#encode(literal)),
      patience,
    );
  }

  /** After `solve` said yes, and until the next `require`. An input that the solver never saw is false. */
  holds(literal: Literal): boolean {
    const model = this.#model;
    for (let gate = model.length; gate <= literal >> 1; gate++) {
      const a = this.#inputs[2 * gate];
      if (this.#encoded[gate] >= 0) model.push(this.#solver.holds(this.#encoded[gate]));
      else model.push(a !== INPUT && this.holds(a) && this.holds(this.#inputs[2 * gate + 1]));
    }
    return model[literal >> 1] !== Boolean(literal & 1);
  }

  /** Whether the last `solve` needed this assumption to say no. */
  isBlamed(literal: Literal): boolean {
    return this.#solver.core.includes(this.#encoded[literal >> 1] ^ (literal & 1));
  }

  #gate(a: Literal, b: Literal): Literal {
    this.#encoded.push(-1);
    this.#nextAlike.push(0);
    this.effort.spend(STEPS_PER_GATE);
    this.effort.allow(this.#encoded.length);
    return this.#inputs.push(a, b) - 2;
  }

  #bucketOf(a: Literal, b: Literal): number {
    return ((Math.imul(a, 0x9e3779b1) >>> 7) + (b >> 1)) & (this.#firstByHash.length - 1);
  }

  #enter(gate: number): void {
    const bucket = this.#bucketOf(this.#inputs[2 * gate], this.#inputs[2 * gate + 1]);
    this.#nextAlike[gate] = this.#firstByHash[bucket];
    this.#firstByHash[bucket] = gate;
  }

  #conjuncts(literal: Literal): Literal[] {
    const conjuncts: Literal[] = [];
    const parts = new Set([literal]);
    for (const part of parts) {
      if (part & 1 || this.#inputs[part] === INPUT) conjuncts.push(part);
      else parts.add(this.#inputs[part]).add(this.#inputs[part + 1]);
    }
    return conjuncts;
  }

  #encode(literal: Literal): Literal {
    const encoded = this.#encoded;
    for (const stack = [literal >> 1]; stack.length > 0;) {
      const gate = stack[stack.length - 1];
      const a = this.#inputs[2 * gate];
      const b = this.#inputs[2 * gate + 1];
      if (encoded[gate] >= 0) stack.pop();
      else if (a === INPUT) encoded[gate] = this.#solver.fresh();
      else if (encoded[a >> 1] < 0) stack.push(a >> 1);
      else if (encoded[b >> 1] < 0) stack.push(b >> 1);
      else {
        const output = (encoded[gate] = this.#solver.fresh());
        const left = encoded[a >> 1] ^ (a & 1);
        const right = encoded[b >> 1] ^ (b & 1);
        this.#solver.add([output ^ 1, left]);
        this.#solver.add([output ^ 1, right]);
        this.#solver.add([output, left ^ 1, right ^ 1]);
      }
    }
    return encoded[literal >> 1] ^ (literal & 1);
  }
}
