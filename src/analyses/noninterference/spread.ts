import { groupBy } from '../../base/collections.ts';
import { type Implications, type Labels, type Link, linksTo } from './implications.ts';
import { type Decided, pointOf, type Triple } from './triples.ts';

/** Where tasks can be skipped, each high task reaches each later low one, and such pairs grow with the square of the model. */
const MAX_CHAINS_THROUGH_ROUTING = 1000;

/** The high labels, spread over the routing that the user did not label. */
export class Spread {
  readonly implications: Implications;
  /** The high nodes, each with the link that made it so. */
  readonly high: ReadonlyMap<number, Link | undefined>;
  readonly triples: Decided[] = [];
  readonly hasHighRouting: boolean;
  readonly #labels: Labels;
  readonly #isOneToOne: boolean;
  readonly #sources: readonly number[];

  constructor(implications: Implications, labels: Labels) {
    this.implications = implications;
    this.#labels = labels;
    this.#isOneToOne = implications.net.transitions.every(({ element }, step) => element === step);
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

  /** One of each set of triples that are one to the user; by default, the first. */
  distinct<T>(items: T[], tripleOf: (item: T) => Triple, pick = (alike: T[]): T => alike[0]): T[] {
    const { net } = this.implications;
    if (items.length < 2 || this.#isOneToOne) return items;
    return Array.from(groupBy(items, (item) => pointOf(net, tripleOf(item))).values(), pick);
  }

  /** For the report: active if any of the alike is, and inactive only if all are. */
  points(triples = this.triples): Decided[] {
    const pick = (alike: Decided[]): Decided =>
      alike.find(({ status }) => status === 'active') ?? alike.find(({ status }) => status === 'undecided') ?? alike[0];
    return this.distinct(triples, ({ triple }) => triple, pick);
  }

  isLow(node: number): boolean {
    return !this.high.has(node) && this.implications.labelOf(node, this.#labels) !== 'downgrade';
  }

  /**
   * From each high task to low ones: every direct triple, and a shortest way through routing to each other task. If those
   * ways are too many, each low task keeps the one from its nearest high task.
   */
  chains(): { chains: Link[][]; isThinned: boolean } {
    const chains: Link[][] = [];
    let spare = MAX_CHAINS_THROUGH_ROUTING;
    for (const source of this.#sources) {
      for (const link of this.#directFrom(source)) chains.push([link]);
      if (!this.hasHighRouting) continue;
      for (const chain of this.#throughRouting([source])) {
        if (--spare < 0) return { chains: this.#thinnedChains(), isThinned: true };
        chains.push(chain);
      }
    }
    return { chains, isThinned: false };
  }

  #thinnedChains(): Link[][] {
    const direct = this.#sources.flatMap((source) => this.#directFrom(source).map((link) => [link]));
    return [...direct, ...this.#throughRouting(this.#sources)].sort((a, b) => a[0].from - b[0].from);
  }

  #directFrom(source: number): Link[] {
    const links = this.implications.linksFrom(source).filter(({ to, triple }) => triple && this.isLow(to));
    return this.distinct(links, ({ triple }) => triple!);
  }

  *#throughRouting(sources: readonly number[]): Generator<Link[]> {
    const reached = this.implications.spread(sources, this.#labels, (node) => this.#isFixed(node));
    for (const [node, link] of reached)
      if (link && reached.get(link.from) && this.isLow(node)) yield linksTo(node, reached);
  }

  #isFixed(node: number): boolean {
    return this.implications.isTask(node) || this.implications.labelOf(node, this.#labels) !== undefined;
  }
}
