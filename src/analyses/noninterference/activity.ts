import { type Budget, LimitReached } from '../../base/budget.ts';
import { decideSafeness, type Doubling } from '../../models/net/bounds.ts';
import { Exclusion } from '../../models/net/exclusion.ts';
import { initialMarking, type Net } from '../../models/net/net.ts';
import { Slicer } from '../../models/net/slice.ts';
import { probeTriple } from './probes.ts';
import { TripleGraph } from './triple-graph.ts';
import { potentialTriples, type Triple, type TripleStatus } from './triples.ts';
import { confirmActive, tightened, trimmed, type Witness } from './witness.ts';

/** States that the shared graph may take at first, beyond a few for each transition. */
const FIRST_EFFORT = 3000;
const EFFORT_GROWTH = 8;

export interface Decided {
  readonly triple: Triple;
  readonly status: TripleStatus;
}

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
  /** The first limit that left a triple undecided. */
  limit: LimitReached | undefined;
  /** Replace it to give later questions their own time. */
  budget: Budget;
  readonly #slicer: Slicer;
  readonly #plain: (readonly Decided[] | undefined)[];
  #graph: TripleGraph | undefined;
  #effort: number;

  constructor(net: Net, graph: TripleGraph | undefined, budget: Budget) {
    this.net = net;
    this.budget = budget;
    this.#graph = graph;
    this.#slicer = new Slicer(net);
    this.#effort = firstEffort(net);
    this.#plain = net.transitions.map(() => undefined);
  }

  /** `downgraders` are elements. The answers are kept. */
  activity(downgraders: ReadonlySet<number>): Activity {
    if (downgraders.size === 0) return (high) => this.#withoutDowngraders(high);
    const known = new Map<number, readonly Decided[]>();
    return (high) => {
      let decided = known.get(high);
      if (decided) return decided;
      // Downgraders only ever make a triple inactive.
      decided = this.#withoutDowngraders(high).map((plain) =>
        plain.status === 'inactive' ? plain : this.#decide(plain.triple, downgraders),
      );
      known.set(high, decided);
      return decided;
    };
  }

  /** A replayed run for the last of a chain of active triples. If it can, it passes through the whole chain. */
  witness(chain: readonly Triple[], downgraders: ReadonlySet<number>): Witness {
    const triple = chain[chain.length - 1];
    const witness = (chain.length > 1 && this.#fromGraph(chain, downgraders)) || this.#find(triple, downgraders);
    if (!witness) throw new Error('An active triple has no witness');
    confirmActive(this.net, triple, witness, this.#isDowngrader(downgraders));
    return witness;
  }

  #withoutDowngraders(high: number): readonly Decided[] {
    const known = this.#plain[high];
    if (known) return known;
    const triples = potentialTriples(this.net, high);
    const decided: Decided[] = [];
    for (let first = 0; first < triples.length; first = decided.length) {
      const { place, kind, needsToken } = triples[first];
      let end = first + 1;
      while (triples[end]?.place === place && triples[end].kind === kind && triples[end].needsToken === needsToken)
        end++;
      const alike = triples.slice(first, end);
      const active = this.#graph && this.#graph.areActive(alike);
      for (const triple of alike) {
        decided.push(
          active
            ? { triple, status: active[decided.length - first] ? 'active' : 'inactive' }
            : this.#decide(triple, NO_DOWNGRADERS),
        );
      }
    }
    if (!this.limit) this.budget.tick();
    return (this.#plain[high] = decided);
  }

  #decide(triple: Triple, downgraders: ReadonlySet<number>): Decided {
    try {
      return { triple, status: this.#find(triple, downgraders) ? 'active' : 'inactive' };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit ??= error;
      return { triple, status: 'undecided' };
    }
  }

  #find(triple: Triple, downgraders: ReadonlySet<number>): Witness | undefined {
    const { net, budget } = this;
    const probe = (): Witness | 'none' => probeTriple(net, triple, this.#isDowngrader(downgraders), budget) ?? 'none';
    while (!this.#graph) {
      const found = budget.attempt(probe, this.limit ? firstEffort(net) : this.#effort);
      if (found) return found === 'none' ? undefined : found;
      if (this.limit) throw this.limit;
      this.#effort *= EFFORT_GROWTH;
      const safeness = budget.attempt(() => decideSafeness(net, budget), this.#effort);
      if (safeness && 'graph' in safeness) this.#graph = new TripleGraph(safeness.system, safeness.graph);
    }
    const witness = this.#fromGraph([triple], downgraders);
    if (witness || downgraders.size === 0) return witness;
    const found = probe();
    return found === 'none' ? undefined : found;
  }

  /** With downgraders, undefined only means that the graph's run has one in the way. */
  #fromGraph(chain: readonly Triple[], downgraders: ReadonlySet<number>): Witness | undefined {
    const triple = chain[chain.length - 1];
    const found = this.#graph?.witness(chain);
    if (!found) return undefined;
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
