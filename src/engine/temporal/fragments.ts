import type { Budget } from '../../base/budget.ts';
import { buildGraph, GraphWalk, nodeCount, reversed } from '../graph.ts';
import { NO_LABEL } from '../system.ts';
import { EdgeList, type LabelledGraph } from './kripke.ts';
import { buildProduct } from './product.ts';
import { Tableau } from './tableau.ts';

/**
 * A regular set of non-empty paths of a graph, as an automaton whose labels are that graph's edges. Every node is on
 * one of the paths, so any path of the automaton is a contiguous part of one of them.
 */
export interface Fragments extends LabelledGraph {
  /** The paths start at the nodes below this number. */
  readonly starts: number;
  /** 1 for each node at which a path may end. */
  readonly ends: Uint8Array;
}

export function allFragments(graph: LabelledGraph): Fragments {
  const starts = nodeCount(graph);
  return { ...graph, labels: graph.labels.map((_, edge) => edge), starts, ends: new Uint8Array(starts).fill(1) };
}

/** The contiguous parts of the fragments that satisfy a formula, or undefined if there is none. Linear in the product. */
export function narrowed(
  outer: Fragments,
  letterOf: (edge: number) => number,
  tableau: Pick<Tableau<unknown>, 'moves' | 'mayEnd'>,
  budget: Budget,
): Fragments | undefined {
  const inner = budget.borrow(() => {
    const sources: number[] = [];
    const letterAt = (edge: number): number => letterOf(outer.labels[edge]);
    for (let node = 0, edge = 0; edge < outer.labels.length; edge++) {
      while (outer.firstEdge[node + 1] <= edge) node++;
      if (tableau.moves(Tableau.START, letterAt(edge)).length > 0 && sources.at(-1) !== node) sources.push(node);
    }
    const product = buildProduct(outer, letterAt, tableau, sources, budget);
    const ends = new Uint8Array(nodeCount(product)).map((_, node) => +tableau.mayEnd(product.pairs[2 * node + 1]));
    const labels = product.labels.map((edge) => outer.labels[edge]);
    return ends.includes(1) ? trimmed({ ...product, labels, starts: sources.length, ends }, budget) : undefined;
  });
  if (inner) budget.countBytes(8 * inner.labels.length + 5 * inner.ends.length);
  return inner;
}

function trimmed(all: Fragments, budget: Budget): Fragments {
  const { firstEdge, targets, labels } = all;
  const nodes = new Int32Array(all.ends.length).map((_, node) => node);
  const useful = new GraphWalk(reversed(all)).from(nodes.filter((node) => all.ends[node] === 1));
  const kept = nodes.filter((node) => useful.reached(node));
  kept.forEach((node, index) => (nodes[node] = index));
  const edges = new EdgeList(budget);
  let starts = 0;
  for (const node of kept) {
    edges.nextNode();
    if (node < all.starts) starts++;
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      if (useful.reached(targets[edge])) edges.add(nodes[targets[edge]], labels[edge]);
    }
  }
  return { ...edges.finish(), starts, ends: Uint8Array.from(kept, (node) => all.ends[node]) };
}

/** The graph's edges at which fragments start, or end, in rising order. */
export function edgesAt(side: 'first' | 'last', { firstEdge, targets, labels, starts, ends }: Fragments): Int32Array {
  const edges =
    side === 'first' ? labels.slice(0, firstEdge[starts]) : labels.filter((_, at) => ends[targets[at]] === 1);
  return distinct(edges);
}

export function distinct(edges: Int32Array): Int32Array {
  return edges.toSorted().filter((edge, index, sorted) => index === 0 || edge !== sorted[index - 1]);
}

/** Each of these edges as a fragment of its own. */
export function singleEdges(labels: Int32Array): Fragments {
  const firstEdge = Int32Array.of(0, labels.length, labels.length);
  return { firstEdge, targets: labels.map(() => 1), labels, starts: 1, ends: Uint8Array.of(0, 1) };
}

/** As edges of the graph. */
export function shortestFragment(fragments: Fragments): number[] {
  const { targets, labels, ends, starts } = fragments;
  const walk = new GraphWalk(fragments);
  let path: number[] = [];
  walk.from(new Uint8Array(starts).keys(), (edge, source) => {
    if (ends[targets[edge]] === 0) return 'follow';
    path = [...walk.pathTo(source, labels).labels, labels[edge]];
    return 'stop';
  });
  return path;
}

const [BEFORE, AFTER] = [-1, -2];

/** Whether one path from node 0 holds a fragment of each set, such that the two share an edge. */
export function overlap(graph: LabelledGraph, sets: readonly [Fragments, Fragments], budget: Budget): boolean {
  const [movesOfFirst, movesOfSecond] = sets.map(phaseMoves);
  const next = new Int32Array(4);
  const isOver = (side: number, phase: number): boolean => phase === AFTER || sets[side].ends[phase] === 1;
  return budget.borrow(() => {
    const { store } = buildGraph(
      {
        width: 4,
        start: (into) => into.push(NO_LABEL, Int32Array.of(0, BEFORE, BEFORE, 0), 0),
        expand(states, at, into) {
          const [node, first, second, met] = states.subarray(at, at + 4);
          for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
            for (const one of movesOfFirst(first, edge)) {
              for (const other of movesOfSecond(second, edge)) {
                next.set([graph.targets[edge], one, other, met | +(one >= 0 && other >= 0)]);
                into.push(edge, next, 0);
              }
            }
          }
        },
      },
      budget,
    );
    for (let at = 0; at < 4 * store.size; at += 4) {
      if (store.words[at + 3] === 1 && isOver(0, store.words[at + 1]) && isOver(1, store.words[at + 2])) return true;
    }
    return false;
  });
}

/** A path is before a fragment, at one of its nodes, or after it. */
function phaseMoves({
  firstEdge,
  targets,
  labels,
  starts,
  ends,
}: Fragments): (phase: number, edge: number) => number[] {
  const entries = new Map<number, number[]>();
  for (let at = 0; at < firstEdge[starts]; at++)
    entries.set(labels[at], [...(entries.get(labels[at]) ?? []), targets[at]]);
  return (phase, edge) => {
    if (phase === BEFORE) return [BEFORE, ...(entries.get(edge) ?? [])];
    if (phase === AFTER) return [AFTER];
    const moves = ends[phase] === 1 ? [AFTER] : [];
    for (let at = firstEdge[phase]; at < firstEdge[phase + 1]; at++) if (labels[at] === edge) moves.push(targets[at]);
    return moves;
  };
}
