import { GraphWalk, type StateGraph } from '../../engine/graph/graph.ts';
import type { NetGraph } from '../../models/net/bounds.ts';
import { type Structure, structureOf } from '../../models/net/structure.ts';
import type { NetSystem } from '../../models/net/system.ts';
import { alikeRuns, type Decided, isFilling, type Triple } from './triples.ts';
import type { TripleWitness } from './witness.ts';

const NOWHERE = -1;
const FEW_RESETS = 8;

/**
 * Answers for all triples from one stubborn-set graph of a safe net. That graph holds every run up to the order of steps
 * that do not conflict, and whether a triple is active does not depend on that order, unless there are downgraders.
 */
export class TripleGraph {
  /** False for a mere sample of the states, which can show a triple to be active but not inactive. */
  readonly isComplete: boolean;
  readonly #system: NetSystem;
  readonly #structure: Structure;
  readonly #graph: StateGraph;
  readonly #fromStart: GraphWalk;
  readonly #walk: GraphWalk;
  /** By transition: the source and the target of each of its edges, nearest to the start first. */
  readonly #occurrences: number[][];
  /** By transition: the last walk that it was barred from, or wanted in. */
  readonly #barredIn: Int32Array;
  readonly #wantedIn: Int32Array;
  #walks = 0;
  #lastSorted = { step: NOWHERE, byPlace: new Map<number, number[]>() };
  #lastRun = { state: NOWHERE, run: [] as readonly number[] };

  constructor({ system, graph }: NetGraph, isComplete: boolean) {
    this.isComplete = isComplete;
    this.#system = system;
    this.#structure = structureOf(system.net);
    this.#graph = graph;
    this.#walk = new GraphWalk(graph);
    this.#occurrences = system.net.transitions.map(() => []);
    this.#barredIn = new Int32Array(system.actionCount);
    this.#wantedIn = new Int32Array(system.actionCount);
    this.#fromStart = new GraphWalk(graph).from(graph.initial, (edge, source) => {
      this.#occurrences[graph.labels[edge]].push(source, graph.targets[edge]);
      return 'follow';
    });
  }

  fires(step: number): boolean {
    return this.#occurrences[step].length > 0;
  }

  /** The triples of one high step. Those that differ only in their low step share a walk. */
  decide(triples: readonly Triple[]): Decided[] {
    const decided: Decided[] = [];
    const otherwise = this.isComplete ? 'inactive' : 'undecided';
    alikeRuns(triples).forEach((alike) => {
      // Most low steps follow at once, wherever the high one first occurs.
      const isPlain = alike.every((triple) => this.#showsAtOnce(triple));
      if (!isPlain) this.#search(this.#starts(alike[0]).keys(), alike);
      alike.forEach((triple) =>
        decided.push({ triple, status: isPlain || this.#wantedIn[triple.low] !== this.#walks ? 'active' : otherwise }),
      );
    });
    return decided;
  }

  /** The steps from the high one to the low one of an active triple, without the long way there. */
  between(triple: Triple): number[] {
    const [, source] = this.#search(this.#starts(triple).keys(), [triple]);
    return this.#walk.pathTo(source, this.#graph.labels).labels;
  }

  /** A run for a chain of triples, where the low step of each is the high step of the next. It is given for the last one. */
  witness(chain: readonly Triple[]): TripleWitness | undefined {
    if (chain.length === 1 && this.#showsAtOnce(chain[0]))
      return { before: this.#runTo(this.#occurrences[chain[0].high][0]), between: [] };
    const { labels, targets } = this.#graph;
    let starts = this.#starts(chain[0]);
    let witness: TripleWitness | undefined;
    for (const [index, triple] of chain.entries()) {
      const [edge, source] = this.#search(starts.keys(), [triple]);
      if (edge === NOWHERE) return undefined;
      const path = this.#walk.pathTo(source, labels);
      const earlier = chain[index - 1];
      const before = witness
        ? witness.before.concat(earlier.kind === 'causal' ? [earlier.high] : [], witness.between)
        : this.#runTo(starts.get(path.states[0]) as number);
      witness = { before, between: path.labels };
      const next = chain[index + 1] as Triple | undefined;
      starts = next && this.#changes(next, source, targets[edge]) ? new Map([[targets[edge], source]]) : new Map();
    }
    return witness;
  }

  #showsAtOnce(triple: Triple): boolean {
    const { firstEdge, labels } = this.#graph;
    const ends = this.#occurrences[triple.high];
    if (ends.length === 0) return false;
    const state = ends[triple.kind === 'causal' ? 1 : 0];
    let edge = firstEdge[state];
    while (edge < firstEdge[state + 1] && labels[edge] !== triple.low) edge++;
    return edge < firstEdge[state + 1] && this.#changes(triple, ends[0], ends[1]);
  }

  /** The leaks of one high step are asked for in a row, and mostly start from one state. */
  #runTo(state: number): readonly number[] {
    if (state !== this.#lastRun.state)
      this.#lastRun = { state, run: this.#fromStart.pathTo(state, this.#graph.labels).labels };
    return this.#lastRun.run;
  }

  /** The states from which to look for the low step, each with the state in which the high step was enabled. */
  #starts(triple: Triple): Map<number, number> {
    const starts = new Map<number, number>();
    const ends = this.#occurrencesFor(triple);
    for (let index = 0; index < ends.length; index += 2) {
      const start = ends[triple.kind === 'causal' ? index + 1 : index];
      if (!starts.has(start) && this.#changes(triple, ends[index], ends[index + 1])) starts.set(start, ends[index]);
    }
    return starts;
  }

  /** An interruption has triples at every place that it resets, but finds few of them marked each time. */
  #occurrencesFor(triple: Triple): readonly number[] {
    const { net, layout } = this.#system;
    const ends = this.#occurrences[triple.high];
    if (isFilling(triple) || net.transitions[triple.high].resets.length <= FEW_RESETS) return ends;
    if (this.#lastSorted.step !== triple.high) {
      const { words, width } = this.#graph.store;
      const byPlace = new Map<number, number[]>();
      for (let index = 0; index < ends.length; index += 2) {
        for (const place of layout.markedPlaces(words, ends[index] * width)) {
          if (!byPlace.get(place)?.push(ends[index], ends[index + 1])) byPlace.set(place, ends.slice(index, index + 2));
        }
      }
      this.#lastSorted = { step: triple.high, byPlace };
    }
    return this.#lastSorted.byPlace.get(triple.place) ?? [];
  }

  #changes(triple: Triple, source: number, target: number): boolean {
    const { words, width } = this.#graph.store;
    const { layout } = this.#system;
    const change =
      layout.tokens(words, target * width, triple.place) - layout.tokens(words, source * width, triple.place);
    return change === (isFilling(triple) ? 1 : -1);
  }

  /** Walks while the place stays as it is, until all the low steps are met. Gives the edge of the last, and its source. */
  #search(starts: Iterable<number>, triples: readonly Triple[]): [edge: number, source: number] {
    const walk = ++this.#walks;
    const { labels } = this.#graph;
    const barredIn = this.#barredIn;
    const wantedIn = this.#wantedIn;
    for (const step of this.#structure.fillers[triples[0].place]) barredIn[step] = walk;
    for (const step of this.#structure.emptiers[triples[0].place]) barredIn[step] = walk;
    for (const { low } of triples) wantedIn[low] = walk;
    let missing = triples.length;
    let last: [number, number] = [NOWHERE, NOWHERE];
    this.#walk.from(starts, (edge, source) => {
      const step = labels[edge];
      if (wantedIn[step] === walk) {
        wantedIn[step] = 0;
        last = [edge, source];
        if (--missing === 0) return 'stop';
      }
      return barredIn[step] === walk ? 'pass' : 'follow';
    });
    return last;
  }
}
