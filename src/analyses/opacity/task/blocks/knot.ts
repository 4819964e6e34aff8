import type { Budget } from '../../../../base/budget.ts';
import { closure } from '../../../../base/collections.ts';
import { SILENT } from '../../../../engine/automata/nfa.ts';
import { type LabelledGraph, nodeCount } from '../../../../engine/graph/graph.ts';
import { isDead } from '../../../behaviour/state-space.ts';
import { type Occurrence, OCCURRENCES } from '../secret.ts';
import { type BlockRun, type Clues, listedRun, type NetBlock } from './block.ts';

/** The runs of a region that has no structure to use. They start in state 0, labels are moves, and each can reach a dead state. */
export interface Knot {
  readonly graph: LabelledGraph;
  /** The same number for moves that look alike, and undefined for a hidden one. */
  readonly letterOf: (move: number) => number | undefined;
  /** The moves of each secret that is here. */
  readonly secrets: ReadonlyMap<number, readonly number[]>;
}

/** The end of a run. A node is twice a state, plus one if the run has had the secret. */
interface Trail {
  readonly node: number;
  readonly move: number;
  readonly before: Trail | undefined;
}

/** A run to each node that fits one observation. */
interface Estimate {
  readonly seen: number;
  readonly trails: readonly Trail[];
}

/** So many nodes of estimates count as one state. */
const NODES_PER_STATE = 16;
const NODES_BETWEEN_COUNTS = 256;

/** Summarises a region by a plain subset construction for each secret. */
export function knotBlock(knot: Knot, budget: Budget): NetBlock {
  const { graph, secrets } = knot;
  let nodes = 0;
  let nextCount = NODES_BETWEEN_COUNTS;
  const spend = (more: number): void => {
    if ((nodes += more) < nextCount) return;
    nextCount = nodes + NODES_BETWEEN_COUNTS;
    budget.countStates(Math.ceil(nodes / NODES_PER_STATE));
  };
  const estimator = new KnotEstimator(knot, spend);
  const endsOf = ({ trails }: Estimate): Trail[] => trails.filter(({ node }) => isDead(graph, node >> 1));
  const runs: { quiet?: BlockRun; loud?: BlockRun; first?: BlockRun } = {};
  for (const estimate of estimator.estimates(new Set())) {
    const [end] = endsOf(estimate);
    if (estimate.seen > 0) runs.first ??= runOf(estimate, estimate.trails[0]);
    if (end) runs[estimate.seen > 0 ? 'loud' : 'quiet'] = runOf(estimate, end);
    if (runs.loud) break;
  }

  const cluesOf = (moves: ReadonlySet<number>): Record<Occurrence, Clues> => {
    const endings = endingsAhead(graph, moves);
    // The one kind of ending that is left makes the observer sure.
    const found = new Map<number, { -readonly [Key in keyof Clues]: Clues[Key] }>(
      [WITH, WITHOUT].map((kind) => [kind, { isSettled: false, isSureIfQuiet: false }]),
    );
    for (const estimate of estimator.estimates(moves)) {
      let [ahead, atEnds] = [0, 0];
      for (const { node } of estimate.trails) {
        const kinds = node & 1 ? WITH : endings[node >> 1];
        ahead |= kinds;
        if (isDead(graph, node >> 1)) atEnds |= kinds;
      }
      const [now, ifOver] = [found.get(ahead), found.get(atEnds)];
      if (estimate.seen === 0) {
        if (now) now.isSettled = true;
        if (ifOver) ifOver.isSureIfQuiet = true;
        continue;
      }
      if (now) now.prefix ??= runOf(estimate, estimate.trails.find(({ node }) => node & 1) ?? estimate.trails[0]);
      if (ifOver) ifOver.whole ??= runOf(estimate, endsOf(estimate)[0]);
      if ([...found.values()].every(({ prefix, whole }) => prefix && whole)) break;
    }
    return { occurs: found.get(WITH)!, 'does-not-occur': found.get(WITHOUT)! };
  };
  const clues = new Map([...secrets].map(([secret, moves]) => [secret, cluesOf(new Set(moves))]));
  return {
    ...runs,
    twice: () => runs.loud && [runs.loud, runs.loud],
    secrets: [...secrets.keys()],
    clues: (secret, occurrence) => clues.get(secret)![occurrence],
  };
}

/** Whether its summary also stands in a loop: `twice` looks like no single run, and no clue looks like several. */
export function mayRepeat(knot: Knot, block: NetBlock): boolean {
  const wordOf = (run: BlockRun | undefined): number[] => {
    const moves: number[] = [];
    run?.appendTo(moves);
    return moves.flatMap((move) => knot.letterOf(move) ?? []);
  };
  const clues = block.secrets.flatMap((secret) => OCCURRENCES.map((occurrence) => block.clues(secret, occurrence)));
  const startsWithRun = (word: readonly number[]): boolean =>
    word.some(
      (_, end) =>
        end > 0 && isWholeRun(knot, word.slice(0, end)) && statesAfter(knot, word.slice(end, end + 1)).size > 0,
    );
  const loud = wordOf(block.loud);
  return (
    !(block.loud && isWholeRun(knot, [...loud, ...loud])) &&
    !clues.some(({ isSettled, prefix, whole }) => !isSettled && [prefix, whole].map(wordOf).some(startsWithRun))
  );
}

function isWholeRun(knot: Knot, word: readonly number[]): boolean {
  return [...statesAfter(knot, word)].some((state) => isDead(knot.graph, state));
}

function statesAfter({ graph: { firstEdge, labels, targets }, letterOf }: Knot, word: readonly number[]): Set<number> {
  const after = (state: number, letter: number | undefined): Int32Array =>
    targets
      .subarray(firstEdge[state], firstEdge[state + 1])
      .filter((_, at) => letterOf(labels[firstEdge[state] + at]) === letter);
  const settled = (states: number[]): Set<number> => closure(states, (state) => after(state, undefined));
  return word.reduce(
    (states, letter) => settled([...states].flatMap((state) => [...after(state, letter)])),
    settled([0]),
  );
}

function runOf({ seen }: Estimate, last: Trail): BlockRun {
  return listedRun(seen, () => {
    const run: number[] = [];
    for (let trail = last; trail.before; trail = trail.before) run.push(trail.move);
    return run.reverse();
  });
}

/** The subset construction of a knot, with a run to each node. */
class KnotEstimator {
  readonly #graph: LabelledGraph;
  readonly #spend: (nodes: number) => void;
  /** By edge. */
  readonly #letters: Int32Array;
  /** By node, the last set that it was put in. */
  readonly #stamps: Int32Array;
  #stamp = 0;

  constructor({ graph, letterOf }: Knot, spend: (nodes: number) => void) {
    [this.#graph, this.#spend] = [graph, spend];
    this.#letters = graph.labels.map((move) => letterOf(move) ?? SILENT);
    this.#stamps = new Int32Array(2 * nodeCount(graph));
  }

  /** Breadth first. Only that of the empty observation may come a second time. */
  *estimates(secret: ReadonlySet<number>): Generator<Estimate> {
    const isSecret = this.#graph.labels.map((move) => Number(secret.has(move)));
    const known = new Set<string>();
    const pending = [{ seen: 0, trails: [{ node: 0, move: -1, before: undefined }] as Trail[] }];
    for (const { seen, trails } of pending) {
      const steps = this.#close(trails, isSecret);
      this.#spend(trails.length);
      yield { seen, trails };
      for (const arrivals of steps.values()) {
        const stamp = ++this.#stamp;
        const next = arrivals.filter(({ node }) => this.#stamps[node] !== stamp && (this.#stamps[node] = stamp));
        const key = new Int32Array(next.map(({ node }) => node)).sort().join();
        if (known.size < known.add(key).size) pending.push({ seen: seen + 1, trails: next });
      }
    }
  }

  /** Adds what hidden moves lead to. Gives the visible steps from there, by letter. */
  #close(trails: Trail[], isSecret: Int32Array): Map<number, Trail[]> {
    const { firstEdge, labels, targets } = this.#graph;
    const letters = this.#letters;
    const stamps = this.#stamps;
    const stamp = ++this.#stamp;
    const steps = new Map<number, Trail[]>();
    for (let at = 0; at < trails.length; at++) stamps[trails[at].node] = stamp;
    for (let at = 0; at < trails.length; at++) {
      const before = trails[at];
      for (let edge = firstEdge[before.node >> 1]; edge < firstEdge[(before.node >> 1) + 1]; edge++) {
        const node = 2 * targets[edge] + ((before.node & 1) | isSecret[edge]);
        if (letters[edge] === SILENT && stamps[node] === stamp) continue;
        const trail = { node, move: labels[edge], before };
        if (letters[edge] === SILENT) {
          stamps[node] = stamp;
          trails.push(trail);
        } else if (!steps.get(letters[edge])?.push(trail)) steps.set(letters[edge], [trail]);
      }
    }
    return steps;
  }
}

const [WITH, WITHOUT] = [1, 2];

/** By state: whether some way to finish from there has the secret, and whether some lacks it. */
function endingsAhead(graph: LabelledGraph, secret: ReadonlySet<number>): Uint8Array {
  const { firstEdge, labels, targets } = graph;
  const endings = new Uint8Array(nodeCount(graph)).map((_, state) => (isDead(graph, state) ? WITHOUT : 0));
  for (let hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (let state = endings.length - 1; state >= 0; state--) {
      const before = endings[state];
      for (let edge = firstEdge[state]; edge < firstEdge[state + 1]; edge++)
        endings[state] |= secret.has(labels[edge]) ? WITH : endings[targets[edge]];
      hasGrown ||= endings[state] !== before;
    }
  }
  return endings;
}
