import type { Budget } from '../../base/budget.ts';
import { atomic, compileCondition, type Formula, foldFormula, mapAtoms } from '../../engine/temporal/formula.ts';
import {
  allFragments,
  distinct,
  edgesAt,
  type Fragments,
  narrowed,
  shortestFragment,
  singleEdges,
} from '../../engine/temporal/fragments.ts';
import { Tableau } from '../../engine/temporal/tableau.ts';
import type { Traces } from '../temporal/traces.ts';

/** The stretches of runs that a policy covers. */
export interface Scope {
  readonly id: number;
  readonly fragments: Fragments;
  /** The labels that occur in them, in rising order. */
  readonly zone: readonly number[];
  /** The labels of a shortest one. */
  readonly witness: readonly number[];
  /** The formula that made it, with its atoms' meaning. Applying that again changes nothing. */
  readonly madeBy: string;
}

/** A formula whose atoms are the labels that make them true. */
export type Condition = Formula<readonly number[]>;

/** Makes scopes, each only once, so that equal policies can be shared. */
export class Scopes {
  readonly everywhere: Scope;
  readonly #traces: Traces;
  readonly #budget: Budget;
  readonly #known = new Map<string, Scope | undefined>();
  readonly #tableaus = new Map<string, Tableau<number>>();
  readonly #indices = new Map<Scope, Map<number, number[]>>();
  #count = 0;

  constructor(traces: Traces, budget: Budget) {
    this.#traces = traces;
    this.#budget = budget;
    this.everywhere = this.#scope(allFragments(traces.graph), '');
  }

  /** The parts of the outer scope's stretches that satisfy the context, if there are any. */
  matching(outer: Scope, context: Condition): Scope | undefined {
    const atoms: (readonly number[])[] = [];
    const numbered = mapAtoms(context, (labels) => atomic(atoms.push(labels) - 1));
    const shape = shapeOf(numbered);
    const madeBy = `${shape} ${atoms.join(';')}`;
    if (madeBy === outer.madeBy) return outer;
    return this.#once(`${outer.id} ${madeBy}`, () => {
      if (!this.#tableaus.has(shape)) this.#tableaus.set(shape, new Tableau(numbered, true, this.#budget));
      const tableau = this.#tableaus.get(shape)!;
      const letters = new Int32Array(this.#traces.end + 1).fill(tableau.letter(() => false));
      for (const label of new Set(atoms.flat())) letters[label] = tableau.letter((atom) => atoms[atom].includes(label));
      const { labels } = this.#traces.graph;
      const openers = [...this.#nodesByLabel(outer)].filter(
        ([label]) => tableau.moves(Tableau.START, letters[label]).length > 0,
      );
      const sources = distinct(Int32Array.from(openers.flatMap(([, nodes]) => nodes)));
      const fragments = narrowed(outer.fragments, sources, (edge) => letters[labels[edge]], tableau, this.#budget);
      if (!fragments) return undefined;
      const areSingle = fragments.targets.length === fragments.firstEdge[fragments.starts];
      return areSingle ? this.#positions(distinct(fragments.labels)) : this.#scope(fragments, madeBy);
    });
  }

  /** Single positions of a scope. */
  select(scope: Scope, at: 'first' | 'last' | Condition): Scope | undefined {
    const { fragments } = scope;
    if (typeof at === 'string') return this.#once(`${scope.id} ${at}`, () => this.#positions(edgesAt(at, fragments)));
    const holds = compileCondition(at, (labels) => (label: number) => labels.includes(label));
    const { labels } = this.#traces.graph;
    return this.#positions(distinct(fragments.labels).filter((edge) => holds(labels[edge])));
  }

  /** For each label, the nodes of the scope that it leaves. */
  #nodesByLabel(scope: Scope): ReadonlyMap<number, readonly number[]> {
    let index = this.#indices.get(scope);
    if (index) return index;
    const { firstEdge, labels, ends } = scope.fragments;
    this.#budget.countBytes(16 * labels.length);
    this.#indices.set(scope, (index = new Map(scope.zone.map((label) => [label, []]))));
    for (let node = 0; node < ends.length; node++) {
      for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
        index.get(this.#traces.graph.labels[labels[edge]])!.push(node);
      }
    }
    return index;
  }

  #positions(edges: Int32Array): Scope | undefined {
    if (edges.length === 0) return undefined;
    return this.#once(`at ${edges.join()}`, () => {
      this.#budget.countBytes(16 * edges.length);
      return this.#scope(singleEdges(edges), '');
    });
  }

  #once(key: string, make: () => Scope | undefined): Scope | undefined {
    if (!this.#known.has(key)) this.#known.set(key, make());
    return this.#known.get(key);
  }

  #scope(fragments: Fragments, madeBy: string): Scope {
    const { labels } = this.#traces.graph;
    const occurs = new Uint8Array(this.#traces.end + 1);
    for (let at = 0; at < fragments.labels.length; at++) occurs[labels[fragments.labels[at]]] = 1;
    const zone = [...occurs.keys()].filter((label) => occurs[label] === 1);
    const witness = shortestFragment(fragments).map((edge) => labels[edge]);
    return { id: this.#count++, fragments, zone, witness, madeBy };
  }
}

/** One text for formulas that differ only in the names of their atoms. */
function shapeOf(formula: Formula<number>): string {
  const parts: string[] = [];
  foldFormula<number, number>(
    formula,
    (atom) => parts.push(`${atom}`),
    (kind, operands) => parts.push(`${kind}(${operands.join()})`),
  );
  return parts.join('');
}

/** A quick test that rules out most bindings: atoms that must hold at one position need a label in common. */
export function mayMatch(context: Condition): boolean {
  if (context.kind === 'atom') return context.atom.length > 0;
  if (context.kind === 'eventually' || context.kind === 'strong-next') return mayMatch(context.operands[0]);
  if (context.kind !== 'and') return true;
  const [first, ...others] = context.operands.flatMap((part) => (part.kind === 'atom' ? [part.atom] : []));
  const share = !first || first.some((label) => others.every((labels) => labels.includes(label)));
  return share && context.operands.every(mayMatch);
}
