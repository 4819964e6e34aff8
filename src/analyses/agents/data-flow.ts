import type { Effort } from '../../engine/sat/effort.ts';
import { symbolsIn, TRUE } from '../../models/workflow/formula.ts';
import { type Block, INFORMED } from '../../models/workflow/workflow.ts';
import { everywhere, type Lemma } from './lemma.ts';
import type { Product } from './product.ts';

const EMPTY = 0;
const SAME = 1;
const MAY_DIFFER = 2;
const STEPS_PER_SYMBOL = 3;

/**
 * The plain lemmas: where a relation is still empty, where it is the same in both runs, where nobody is informed.
 * They are only proposals: one that a proof uses is proved like any other.
 */
export class DataFlow {
  readonly #product: Product;
  /** By point, for the symbols of the first run that may have tuples. */
  readonly #levels: Map<string, number>[];
  readonly #lemmas = new Map<string, Lemma>();

  constructor(product: Product, effort: Effort) {
    this.#product = product;
    const { incoming } = product.control;
    this.#levels = incoming.map(() => new Map());
    const successors = incoming.map((): number[] => []);
    incoming.forEach((edges, point) => edges.forEach(({ from }) => successors[from].push(point)));
    const reached = new Set<number>();
    const stale = new Set(successors[0]);
    for (const point of stale) {
      stale.delete(point);
      const levels = this.#levels[point];
      let hasGrown = !reached.has(point);
      reached.add(point);
      for (const { from, block } of incoming[point]) {
        effort.spend(STEPS_PER_SYMBOL * this.#levels[from].size);
        for (const [symbol, level] of [...this.#levels[from], ...(block ? this.#effects(block, from) : [])]) {
          if (level <= (levels.get(symbol) ?? EMPTY)) continue;
          levels.set(symbol, level);
          hasGrown = true;
        }
      }
      if (hasGrown) for (const next of successors[point]) stale.add(next);
    }
  }

  isEmpty(point: number, symbol: string): boolean {
    return !this.#levels[point].has(symbol);
  }

  mayDiffer(point: number, symbol: string): boolean {
    return this.#levels[point].get(symbol) === MAY_DIFFER;
  }

  lemmasAt(point: number, symbols: readonly string[]): Lemma[] {
    return symbols.flatMap((symbol) => {
      const isRelation = this.#product.workflow.relations.has(symbol);
      if (!isRelation && !symbol.startsWith(INFORMED)) return [];
      const same = isRelation && !this.mayDiffer(point, symbol) ? [this.#lemma('same', symbol)] : [];
      return this.isEmpty(point, symbol) ? [...same, this.#lemma('empty', symbol)] : same;
    });
  }

  #lemma(kind: 'empty' | 'same', symbol: string): Lemma {
    const key = `${kind} ${symbol}`;
    if (!this.#lemmas.has(key)) this.#lemmas.set(key, everywhere(this.#product, kind, symbol));
    return this.#lemmas.get(key)!;
  }

  #effects(block: Block, from: number): [string, number][] {
    const { oracles, relations } = this.#product.workflow;
    const isSwayed = this.#product.canSway(block) && !this.isEmpty(from, INFORMED + block.variables[0].sort);
    const isTainted = (symbol: string): boolean =>
      oracles.has(symbol) ? oracles.get(symbol)!.released !== TRUE : this.mayDiffer(from, symbol);
    return block.statements.flatMap(({ guard, tuple: { symbol } }): [string, number][] => {
      if (!isSwayed && !isTainted(symbol) && !symbolsIn(guard).some(isTainted)) return [[symbol, SAME]];
      return [symbol, INFORMED + relations.get(symbol)![0]].map((tainted) => [tainted, MAY_DIFFER]);
    });
  }
}
