import { and, closed, type Formula, not, type Term, TRUE } from '../../models/workflow/formula.ts';
import { type Block, differs } from '../../models/workflow/workflow.ts';
import { describeAgents } from './agent-model.ts';
import type { Proved } from './decide.ts';
import { everywhere, type Lemma } from './lemma.ts';
import { afterStep, type Product } from './product.ts';

/** The proof as an SMT-LIB script, in which every `check-sat` must answer `unsat`. */
export function certificateOf({ product, invariant, model }: Proved): string {
  const { workflow, control, causality } = product;
  const holdsAt = (point: number): Formula => and([...invariant[point]].map(({ withMirror }) => withMirror));
  const lines = [
    `; The workflow has no leak with ${describeAgents(model)}, in universes of every size,`,
    '; if every check-sat below answers unsat. R and R\' are a relation in the two runs; "next" is its value after a block.',
    '(set-logic UF)',
    ...workflow.sorts.map((sort) => `(declare-sort ${sortName(sort)} 0)`),
    ...[workflow.observer, ...product.constants].map(
      (term) => `(declare-const ${termName(term)} ${sortName(term.sort)})`,
    ),
    ...[...product.state, ...causality.rigid].map(declaration),
    ...(causality.axiom === TRUE ? [] : [`(assert ${smt(causality.axiom)})`]),
    ...invariant.map((_, point) => `(define-fun |invariant at ${point}| () Bool ${smt(holdsAt(point), '\n  ')})`),
  ];
  const obligation = (title: string, setting: readonly string[], goals: readonly Formula[]): void => {
    lines.push('', `; ${title}`, '(push 1)', ...setting);
    for (const goal of goals) lines.push(`(push 1) (assert (not ${smt(goal)})) (check-sat) (pop 1)`);
    lines.push('(pop 1)');
  };

  const empty = [...product.state.keys()].map(
    (symbol) => `(assert ${smt(everywhere(product, 'empty', symbol).formula)})`,
  );
  obligation('The invariant holds at the start, where all relations are empty.', empty, [holdsAt(0)]);
  const safety = and(workflow.targets.map((target) => closed('forall', not(differs(target)))));
  control.incoming.forEach((edges, point) => {
    for (const { from, block } of edges) {
      const setting = [`(assert |invariant at ${from}|)`, ...(block ? stepLines(product, block) : [])];
      const title = `${block ? `Block ${block.number}` : 'Control'} leads from point ${from} to point ${point}.`;
      obligation(title, setting, block ? goalsAfter(product, block, invariant[point]) : [holdsAt(point)]);
    }
    obligation(
      `At point ${point} the observer sees the same in both runs.`,
      [`(assert |invariant at ${point}|)`],
      [safety],
    );
  });
  return `${lines.join('\n')}\n`;
}

/** One query for each lemma is easier on a solver than one for all. */
function goalsAfter(product: Product, block: Block, lemmas: ReadonlySet<Lemma>): Formula[] {
  return [...lemmas].map(({ withMirror }) => afterStep(product.stepOf(block), withMirror));
}

function stepLines(product: Product, block: Block): string[] {
  const { inputs, definitions } = product.stepOf(block);
  const defined = [...definitions].map(
    ([symbol, { parameters, body }]) =>
      `(define-fun ${symbolName(symbol)} ${binders(parameters)} Bool\n  ${smt(body)})`,
  );
  return [...[...inputs].map(declaration), ...defined];
}

function declaration([symbol, sorts]: readonly [string, readonly string[]]): string {
  return `(declare-fun ${symbolName(symbol)} (${sorts.map(sortName).join(' ')}) Bool)`;
}

// Users' names hold only letters, digits and underscores. The marks keep them apart from each other and from SMT-LIB's own.
const sortName = (sort: string): string => `|%${sort}|`;
const symbolName = (symbol: string): string => `|$${symbol}|`;
const termName = ({ name, isConstant }: Term): string => `|${isConstant ? '!' : '?'}${name}|`;
const binders = (terms: readonly Term[]): string =>
  `(${terms.map((term) => `(${termName(term)} ${sortName(term.sort)})`).join(' ')})`;

function smt(formula: Formula, gap = ' '): string {
  switch (formula.kind) {
    case 'atom':
      return formula.terms.length === 0
        ? symbolName(formula.symbol)
        : `(${symbolName(formula.symbol)} ${formula.terms.map(termName).join(' ')})`;
    case 'equal':
      return `(= ${formula.terms.map(termName).join(' ')})`;
    case 'not':
      return `(not ${smt(formula.body)})`;
    case 'forall':
    case 'exists':
      return `(${formula.kind} ${binders(formula.variables)} ${smt(formula.body)})`;
    default:
      if (formula.parts.length === 0) return String(formula.kind === 'and');
      return `(${[formula.kind === 'iff' ? '=' : formula.kind, ...formula.parts.map((part) => smt(part))].join(gap)})`;
  }
}
