import { type Budget, limitOf, type LimitReached } from '../../base/budget.ts';
import { decideSafeness, type Doubling } from '../../models/net/bounds.ts';
import { Exclusion } from '../../models/net/exclusion.ts';
import { initialMarking, type Net } from '../../models/net/net.ts';
import { Slicer } from '../../models/net/slice.ts';
import { probeTriple } from './probes.ts';
import { TripleGraph } from './triple-graph.ts';
import { type Decided, potentialTriples, type Triple } from './triples.ts';
import { confirmActive, tightened, trimmed, type Witness } from './witness.ts';

/** States that the shared graph may take at first, beyond a few for each transition. */
const FIRST_EFFORT = 3000;
const BRIEF_EFFORT = 500;
const EFFORT_GROWTH = 8;

/** Says which triples of a step count. */
export type Activity = (high: number) => readonly Decided[];

/** For nets that are not safe. */
export function potentialActivity(net: Net): Activity {
  return (high) => potentialTriples(net, high).map((triple) => ({ triple, status: 'active' }));
}

/** A safe net, ready for questions about its triples, or the run that shows that it is not safe. */
export function openSafeNet(net: Net, budget: Budget): SafeNet | Doubling {
  const safeness = decideSafeness(net, budget);
  return 'doubling' in safeness
    ? safeness.doubling
    : new SafeNet(net, new TripleGraph(safeness.system, safeness.graph), budget);
}

/** The same, if a short search or the structure of the net tells. */
export function tryOpenSafeNet(net: Net, budget: Budget): SafeNet | Doubling | undefined {
  const opened = budget.attempt(() => openSafeNet(net, budget), firstEffort(net));
  if (opened) return opened;
  const exclusion = new Exclusion(net, [initialMarking(net)], budget);
  return net.places.every((_, place) => exclusion.isSafe(place)) ? new SafeNet(net, undefined, budget) : undefined;
}

function firstEffort(net: Net): number {
  return FIRST_EFFORT + 4 * net.transitions.length;
}

const NO_DOWNGRADERS: ReadonlySet<number> = new Set();

/**
 * Decides the triples of a safe net. One reduced graph answers for all of them where it is small. Where it is not, each
 * triple gets a directed search, and whenever such a search is slow the graph gets another try with more effort.
 */
export class SafeNet {
  readonly net: Net;
  /** The limit that left a triple undecided. */
  limit: LimitReached | undefined;
  /** While set, a triple that needs a long search stays undecided, to be asked about again. */
  isHasty = false;
  #budget: Budget;
  readonly #slicer: Slicer;
  readonly #initial: Int32Array;
  readonly #marking: Int32Array;
  readonly #plain: (readonly Decided[] | undefined)[];
  /** What directed searches found, for each set of downgraders. Null stands for an inactive triple. */
  readonly #probed = new WeakMap<ReadonlySet<number>, Map<Triple, Witness | null>>();
  #graph: TripleGraph | undefined;
  #effort: number;

  constructor(net: Net, graph: TripleGraph | undefined, budget: Budget) {
    this.net = net;
    this.#budget = budget;
    this.#graph = graph;
    this.#slicer = new Slicer(net);
    this.#initial = initialMarking(net);
    this.#marking = initialMarking(net);
    this.#effort = firstEffort(net);
    this.#plain = net.transitions.map(() => undefined);
  }

  get hasGraph(): boolean {
    return this.#graph !== undefined;
  }

  /** Gives later questions their own time. */
  renew(budget: Budget): void {
    this.#budget = budget;
    this.limit = undefined;
  }

  /** `downgraders` are elements. */
  activity(downgraders: ReadonlySet<number>): Activity {
    if (downgraders.size === 0) return (high) => this.#withoutDowngraders(high);
    const known = new Map<number, readonly Decided[]>();
    return (high) => {
      let decided = known.get(high);
      if (decided) return decided;
      // Downgraders only ever make a triple inactive.
      decided = this.#withoutDowngraders(high).map((plain) =>
        plain.status === 'inactive' || this.#avoids(plain, downgraders)
          ? plain
          : this.#decide(plain.triple, downgraders),
      );
      known.set(high, decided);
      return decided;
    };
  }

  /** A replayed run for the last of a chain of active triples. If it can, it passes through the whole chain. */
  witness(chain: readonly Triple[], downgraders: ReadonlySet<number>): Witness {
    const triple = chain[chain.length - 1];
    const witness =
      (chain.length > 1 ? this.#fromGraph(chain, downgraders) : undefined) ??
      this.#probesFor(downgraders).get(triple) ??
      this.#fromGraph([triple], downgraders) ??
      this.#probe(triple, downgraders);
    if (!witness) throw new Error('An active triple has no witness');
    this.#marking.set(this.#initial);
    confirmActive(this.net, triple, witness, this.#isDowngrader(downgraders), this.#marking);
    return witness;
  }

  #withoutDowngraders(high: number): readonly Decided[] {
    let known = this.#plain[high];
    if (known && !known.some(({ status }) => status === 'undecided')) return known;
    this.limit = limitOf(() => this.#budget.tick()) ?? this.limit;
    if (!known && this.#graph && this.limit?.limit !== 'time')
      known = this.#graph.decide(potentialTriples(this.net, high));
    else {
      known ??= potentialTriples(this.net, high).map((triple) => ({ triple, status: 'undecided' }));
      known = known.map((own) => (own.status === 'undecided' ? this.#decide(own.triple, NO_DOWNGRADERS) : own));
    }
    return (this.#plain[high] = known);
  }

  /** Whether the graph's run for an active triple does without these downgraders. */
  #avoids({ triple, status }: Decided, downgraders: ReadonlySet<number>): boolean {
    if (!this.#graph || status !== 'active') return false;
    return this.#without(downgraders, triple, { before: [], between: this.#graph.between(triple) }) !== undefined;
  }

  #decide(triple: Triple, downgraders: ReadonlySet<number>): Decided {
    const probed = this.#probesFor(downgraders);
    const probe = (): unknown => probed.set(triple, this.#probe(triple, downgraders) ?? null);
    while (!probed.has(triple)) {
      if (this.limit?.limit === 'time') return { triple, status: 'undecided' };
      if (this.#graph && downgraders.size === 0) return this.#graph.decide([triple])[0];
      const isBrief = this.isHasty || this.limit !== undefined;
      const effort = isBrief ? BRIEF_EFFORT + this.net.transitions.length : this.#graph ? Infinity : this.#effort;
      const limit = limitOf(() => this.#budget.attempt(probe, effort) ?? (isBrief || this.#retryGraph()));
      this.limit = limit ?? this.limit;
      if ((isBrief || limit) && !probed.has(triple)) return { triple, status: 'undecided' };
    }
    return { triple, status: probed.get(triple) ? 'active' : 'inactive' };
  }

  #retryGraph(): void {
    this.#effort *= EFFORT_GROWTH;
    const safeness = this.#budget.attempt(() => decideSafeness(this.net, this.#budget), this.#effort);
    if (safeness && 'graph' in safeness) this.#graph = new TripleGraph(safeness.system, safeness.graph);
  }

  #probe(triple: Triple, downgraders: ReadonlySet<number>): Witness | undefined {
    return probeTriple(this.net, triple, this.#isDowngrader(downgraders), this.#budget);
  }

  #probesFor(downgraders: ReadonlySet<number>): Map<Triple, Witness | null> {
    const key = downgraders.size > 0 ? downgraders : NO_DOWNGRADERS;
    let probed = this.#probed.get(key);
    if (!probed) this.#probed.set(key, (probed = new Map()));
    return probed;
  }

  /** With downgraders, undefined only means that the graph's run has one in the way. */
  #fromGraph(chain: readonly Triple[], downgraders: ReadonlySet<number>): Witness | undefined {
    const found = this.#graph?.witness(chain);
    return found && this.#without(downgraders, chain[chain.length - 1], found);
  }

  #without(downgraders: ReadonlySet<number>, triple: Triple, found: Witness): Witness | undefined {
    const isDowngrader = this.#isDowngrader(downgraders);
    const witness = trimmed(triple, found, this.#slicer);
    if (!witness.between.some(isDowngrader)) return witness;
    const tight = tightened(this.net, triple, witness);
    return tight.between.some(isDowngrader) ? undefined : tight;
  }

  #isDowngrader(downgraders: ReadonlySet<number>): (step: number) => boolean {
    return (step) => downgraders.has(this.net.transitions[step].element);
  }
}
