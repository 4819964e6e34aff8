import { type Budget, limitOf } from '../../base/budget.ts';
import type { Level } from '../../models/element.ts';
import type { Doubling } from '../../models/net/bounds.ts';
import { type Net } from '../../models/net/net.ts';
import { effortForAFullList, potentialActivity, SafeNet } from './activity.ts';
import { flowAlong, type NetFlow, witnessedFlow } from './flow.ts';
import { Implications, labelledAs, type Labels, type Link, linksTo } from './implications.ts';
import { openSafeNet, tryOpenSafeNet } from './opening.ts';
import { findPartings } from './parting.ts';
import { TripleGraph } from './triple-graph.ts';
import { type Decided, isOfListener, potentialTriples, type Triple } from './triples.ts';

export const LIST_CUT_SHORT =
  'some points are undecided: they do not change the verdict, so they got a short search only';
const UNSAFE_SIGNALS =
  'the model is not safe, and then its signals cannot be followed exactly; join its parallel paths, or use a task secret';

export interface Leaks {
  readonly leaks: readonly NetFlow[];
  /** Each potential triple from a high step to a low one. */
  readonly triples: readonly Decided[];
  /** A graph with every link that there is, to build repairs on. */
  readonly implications: Implications;
  /** Why a leak may be missing, or a link be one too many. Following further links may bring up a reason. */
  readonly doubt: () => string | undefined;
  /** Whether the leaks are active triples of a net that is known to be safe. */
  readonly isSafe: boolean;
  /** Set if the net is known not to be. */
  readonly doubling?: Doubling;
}

/** Noninterference, with unlabelled tasks taken as low. */
export function findLeaks(net: Net, labels: Labels, budget: Budget): Leaks {
  let spread: Spread | undefined;
  const potential = (): Spread => (spread ??= new Spread(new Implications(net, potentialActivity(net)), labels));
  if (!touchesLowTask(net, labels) && potential().triples.length === 0) {
    return { leaks: [], triples: [], implications: potential().implications, doubt: () => undefined, isSafe: false };
  }
  let opened = tryOpenSafeNet(net, budget);
  if (opened instanceof TripleGraph) {
    // Which routing is high depends on whether the net is safe, so then that must come first.
    const early = potential().hasHighRouting ? undefined : leaksByBehaviour(potential(), budget, opened);
    if (early?.leaks.length) {
      const known = tryOpenForAFullList(net, budget);
      if (!(known instanceof SafeNet)) return { ...early, doubling: known };
      opened = known;
    } else opened = openSafeNet(net, budget);
  }
  if (opened instanceof SafeNet) return leaksByTriples(opened, labels, budget);
  return { ...leaksByBehaviour(potential(), budget), doubling: opened };
}

function tryOpenForAFullList(net: Net, budget: Budget): SafeNet | Doubling | undefined {
  let opened: SafeNet | Doubling | undefined;
  limitOf(() => (opened = budget.attempt(() => openSafeNet(net, budget), effortForAFullList(budget))));
  return opened;
}

/** Spares most nets the search for potential triples through routing. */
function touchesLowTask(net: Net, labels: Labels): boolean {
  const isLowTask = ({ lowElement }: Triple): boolean =>
    net.elements[lowElement].role === 'task' && (labels[lowElement] ?? 'low') === 'low';
  return net.transitions.some(
    ({ element }, step) => labels[element] === 'high' && potentialTriples(net, step).some(isLowTask),
  );
}

/** Why a secure verdict would prove nothing: the labels tell apart tasks in a part whose runs the net does not give exactly. */
export function doubtAbout(net: Net, levelOf: (element: number) => Level | undefined): string | undefined {
  return net.approximations.find(({ elements }) => {
    const levels = elements.filter((element) => net.elements[element].role === 'task').map(levelOf);
    return levels.length > 1 && levels.some((level) => level === undefined || level !== levels[0]);
  })?.reason;
}

function leaksByTriples(safe: SafeNet, labels: Labels, budget: Budget): Leaks {
  const downgraders = new Set(labelledAs(labels, 'downgrade'));
  const spread = safe.settle(
    downgraders,
    (activity) => new Spread(new Implications(safe.net, activity), labels),
    ({ triples }) => (triples.some(({ status }) => status === 'active') ? effortForAFullList(budget) : Infinity),
  );
  const { implications, triples } = spread;
  const doubt = (): string | undefined => (safe.isSettled ? undefined : (safe.limit?.message ?? LIST_CUT_SHORT));
  const leaks = spread.chains().map((links) => witnessedFlow(implications, links, safe, downgraders));
  // A repair that takes undecided triples for active is still a repair.
  const isCertain = safe.hasCompleteGraph && downgraders.size === 0;
  const wary = isCertain
    ? implications
    : new Implications(safe.net, (high) => {
        const decided = implications.activity(high);
        return safe.isSettled
          ? decided
          : decided.map((own) => (own.status === 'inactive' ? own : { ...own, status: 'active' }));
      });
  return { leaks, triples, implications: wary, doubt, isSafe: true };
}

function leaksByBehaviour(spread: Spread, budget: Budget, sample?: TripleGraph): Leaks {
  const { implications } = spread;
  const triples = spread.triples.map(({ triple }) => triple);
  const isLow = (step: number): boolean => spread.isLow(implications.nodeOf(step));
  const { net } = implications;
  const plain = triples.filter((triple) => !isOfListener(net, triple));
  const { witnesses, statusOf, limit } = findPartings(net, plain, isLow, budget, sample);
  const leaks = triples.flatMap((triple) => {
    const witness = witnesses.get(triple);
    if (!witness) return [];
    const last = { from: implications.nodeOf(triple.high), to: implications.nodeOf(triple.low), triple };
    return [flowAlong(implications, [...linksTo(last.from, spread.high), last], witness)];
  });
  const decided = triples.map((triple) => ({ triple, status: statusOf(triple) }));
  // Runs are compared transition by transition, and so not past a throw that finds other listeners in each.
  const hasBroadcast = triples.length > 0 && net.transitions.some(({ broadcast }) => broadcast);
  const doubt = limit?.message ?? (hasBroadcast ? UNSAFE_SIGNALS : undefined);
  return { leaks, triples: decided, implications, doubt: () => doubt, isSafe: false };
}

/** The high labels, spread over the routing that the user did not label. */
class Spread {
  readonly implications: Implications;
  /** The high nodes, each with the link that made it so. */
  readonly high: ReadonlyMap<number, Link | undefined>;
  readonly triples: Decided[] = [];
  readonly hasHighRouting: boolean;
  readonly #labels: Labels;
  readonly #sources: readonly number[];

  constructor(implications: Implications, labels: Labels) {
    this.implications = implications;
    this.#labels = labels;
    this.#sources = implications.nodesLabelled(labels, 'high');
    const high = implications.spread(this.#sources, labels, (node) => this.#isFixed(node));
    for (const [node, link] of high) if (link && this.#isFixed(node)) high.delete(node);
    this.high = high;
    this.hasHighRouting = high.size > this.#sources.length;
    for (const node of high.keys()) {
      for (const decided of implications.triplesFrom(node)) {
        if (this.isLow(implications.targetOf(decided.triple))) this.triples.push(decided);
      }
    }
  }

  isLow(node: number): boolean {
    return !this.high.has(node) && this.implications.labelOf(node, this.#labels) !== 'downgrade';
  }

  /** From each high task to low ones: every direct triple, and a shortest way through routing to each other task. */
  chains(): Link[][] {
    const { implications } = this;
    return this.#sources.flatMap((source) => {
      const direct = implications.linksFrom(source).filter(({ to, triple }) => triple && this.isLow(to));
      const chains = direct.map((link) => [link]);
      if (!this.hasHighRouting) return chains;
      const reached = implications.spread([source], this.#labels, (node) => this.#isFixed(node));
      for (const [node, link] of reached)
        if (link && link.from !== source && this.isLow(node)) chains.push(linksTo(node, reached));
      return chains;
    });
  }

  #isFixed(node: number): boolean {
    return this.implications.isTask(node) || this.implications.labelOf(node, this.#labels) !== undefined;
  }
}
