import type { Budget, LimitReached } from '../../base/budget.ts';
import { decideSafeness } from '../../models/net/bounds.ts';
import { Exclusion } from '../../models/net/exclusion.ts';
import { initialMarking, type Net } from '../../models/net/net.ts';
import { Slicer } from '../../models/net/slice.ts';
import { budgetedTriples, type TripleActivity } from './activity.ts';
import { TripleTurns } from './diagram-turns.ts';
import { DirectedSearches, type Round } from './directed.ts';
import { EFFORT_GROWTH, firstEffort, SearchRunner } from './effort.ts';
import { probeTriples } from './probes.ts';
import { TripleGraph } from './triple-graph.ts';
import { type Decided, feelsOneToken, isUndecided, type Triple } from './triples.ts';
import { confirmActive, tightened, trimmed, type TripleWitness } from './witness.ts';

const BRIEF_EFFORT = 500;
const NO_DOWNGRADERS: ReadonlySet<number> = new Set();

/**
 * Decides the triples of a safe net. One reduced graph answers for all of them where it is small. Where it is not, a sample
 * of the states shows most of the active ones. For the rest, the graph, directed searches and decision diagrams take turns with growing effort.
 */
export class SafeNet {
  readonly net: Net;
  readonly #hasInhibitors: boolean;
  readonly #slicer: Slicer;
  readonly #initial: Int32Array;
  readonly #marking: Int32Array;
  /** By high step: what the graph shows, downgraders aside. */
  readonly #shown: (readonly Decided[] | undefined)[];
  readonly #directed = new WeakMap<ReadonlySet<number>, DirectedSearches>();
  readonly #turns: TripleTurns;
  #runner: SearchRunner;
  #graph: TripleGraph | undefined;
  /** The most that the reduced graph has been given. */
  #graphEffort: number;
  #exclusion: Exclusion | undefined;
  #round: Round = { effort: 0, spare: 0, wasted: 0, open: 0 };

  constructor(net: Net, graph: TripleGraph | undefined, budget: Budget) {
    this.net = net;
    this.#hasInhibitors = net.transitions.some(({ inhibitors }) => inhibitors.length > 0);
    this.#runner = new SearchRunner(budget);
    this.#turns = new TripleTurns(net);
    this.#graph = graph;
    this.#slicer = new Slicer(net);
    this.#initial = initialMarking(net);
    this.#marking = new Int32Array(net.places.length);
    this.#graphEffort = firstEffort(net);
    this.#shown = net.transitions.map(() => undefined);
  }

  get limit(): LimitReached | undefined {
    return this.#runner.limit;
  }

  /** Then only a downgrader or the end of the time can leave a triple undecided. */
  get hasCompleteGraph(): boolean {
    return this.#graph?.isComplete ?? false;
  }

  /** Whether all that was asked since the last round of `settle` began has been decided. */
  get isSettled(): boolean {
    return this.#round.open === 0;
  }

  /** True only if none of these elements can ever occur. */
  neverRuns(elements: readonly number[]): boolean {
    const asked = new Set(elements);
    const fires = ({ element }: { element: number }, step: number): boolean =>
      asked.has(element) && this.#graph!.fires(step);
    return this.hasCompleteGraph && !this.net.transitions.some(fires);
  }

  /** Later searches run on this budget. */
  renew(budget: Budget): void {
    this.#runner = new SearchRunner(budget);
  }

  /**
   * Asks again, with more effort each round, until nothing that `ask` looks at is undecided, a limit is hit, or the effort
   * exceeds what the answer so far is `worth`. `downgraders` are elements.
   */
  settle<T>(downgraders: ReadonlySet<number>, ask: (activity: TripleActivity) => T, worth?: (answer: T) => number): T {
    const brief = BRIEF_EFFORT + this.net.transitions.length;
    let spare = firstEffort(this.net);
    this.#round = { effort: brief, spare, wasted: 0, open: 0 };
    for (;;) {
      const known = this.#shown.map((): readonly Decided[] | undefined => undefined);
      const answer = ask((high) => (known[high] ??= this.#decide(high, downgraders)));
      const most = worth?.(answer) ?? Infinity;
      const isSpent = spare >= most && (this.hasCompleteGraph || this.#graphEffort >= most);
      if (this.isSettled || isSpent || this.limit) return answer;
      // While directed searches mostly end, they go on without the graph.
      const isGraphDue = 2 * this.#round.wasted >= spare || spare >= most;
      spare = Math.min(EFFORT_GROWTH * spare, most);
      if (isGraphDue) this.#retryGraph(spare);
      // After a limit this is the last round, so it leaves out no triple that a brief search decides.
      this.#round = this.limit
        ? { effort: brief, spare: most, wasted: 0, open: 0 }
        : { effort: Math.max(brief, Math.floor(spare / this.#round.open)), spare, wasted: 0, open: 0 };
    }
  }

  /** A replayed run for the last of a chain of active triples. If it can, it passes through the whole chain. */
  witness(chain: readonly Triple[], downgraders: ReadonlySet<number>): TripleWitness {
    const triple = chain[chain.length - 1];
    const isDowngrader = this.#isDowngrader(downgraders);
    const fromGraph = (triples: readonly Triple[]): TripleWitness | undefined => {
      const found = this.#graph?.witness(triples);
      return found && this.#avoiding(isDowngrader, triple, found);
    };
    const witness =
      (chain.length > 1 ? fromGraph(chain) : undefined) ??
      this.#directed.get(keyOf(downgraders))?.witness(triple) ??
      fromGraph([triple]) ??
      probeTriples(this.net, [triple], isDowngrader, this.#runner.budget)?.witness;
    if (!witness) throw new Error('An active triple has no witness');
    this.#marking.set(this.#initial);
    confirmActive(this.net, triple, witness, isDowngrader, this.#marking);
    return witness;
  }

  #decide(high: number, downgraders: ReadonlySet<number>): readonly Decided[] {
    const shown = this.#shownByGraph(high);
    const decided = downgraders.size > 0 ? shown.map((own) => this.#underDowngraders(own, downgraders)) : shown;
    if (!decided.some(isUndecided)) return decided;
    let searches = this.#directed.get(keyOf(downgraders));
    if (!searches) {
      const exclusion = (budget: Budget): Exclusion =>
        (this.#exclusion ??= new Exclusion(this.net, [this.#initial], budget));
      searches = new DirectedSearches(this.net, this.#isDowngrader(downgraders), exclusion, this.#turns);
      this.#directed.set(keyOf(downgraders), searches);
    }
    return searches.decide(decided, this.#round, this.#runner);
  }

  #shownByGraph(high: number): readonly Decided[] {
    const known = this.#shown[high];
    if (known && !(this.hasCompleteGraph && known.some(isUndecided))) return known;
    this.#runner.tick();
    const triples = known?.map(({ triple }) => triple) ?? this.#triplesOf(high);
    const graph = this.#runner.isExhausted ? undefined : this.#graph;
    return (this.#shown[high] =
      graph?.decide(triples) ?? known ?? triples.map((triple) => ({ triple, status: 'undecided' })));
  }

  #triplesOf(high: number): Triple[] {
    const triples = budgetedTriples(this.net, high, this.#runner.budget);
    return this.#hasInhibitors ? triples.filter((triple) => feelsOneToken(this.net, triple)) : triples;
  }

  /** Downgraders only ever make a triple inactive. It stays active if the graph's run does without them. */
  #underDowngraders(shown: Decided, downgraders: ReadonlySet<number>): Decided {
    const { triple, status } = shown;
    if (status !== 'active') return shown;
    const run = { before: [], between: this.#graph!.between(triple) };
    return this.#avoiding(this.#isDowngrader(downgraders), triple, run) ? shown : { triple, status: 'undecided' };
  }

  #retryGraph(effort: number): void {
    if (this.hasCompleteGraph || effort <= this.#graphEffort) return;
    this.#graphEffort = effort;
    const safeness = this.#runner.run((budget) => decideSafeness(this.net, budget), effort);
    if (safeness && 'graph' in safeness) this.#graph = new TripleGraph(safeness, true);
  }

  /** The witness cut down to the steps that matter; undefined if a downgrader stays between its high and low step. */
  #avoiding(isDowngrader: (step: number) => boolean, triple: Triple, found: TripleWitness): TripleWitness | undefined {
    const witness = trimmed(triple, found, this.#slicer);
    if (!witness.between.some(isDowngrader)) return witness;
    const tight = tightened(this.net, triple, witness);
    return tight.between.some(isDowngrader) ? undefined : tight;
  }

  #isDowngrader(downgraders: ReadonlySet<number>): (step: number) => boolean {
    return (step) => downgraders.has(this.net.transitions[step].element);
  }
}

/** All empty sets share their searches. */
function keyOf(downgraders: ReadonlySet<number>): ReadonlySet<number> {
  return downgraders.size > 0 ? downgraders : NO_DOWNGRADERS;
}
