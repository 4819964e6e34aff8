import { closure, groupBy } from '../../base/collections.ts';
import { bottomComponents, components, nodesOnCycles } from '../../engine/graph/components.ts';
import { graphOf } from '../../engine/graph/graph.ts';
import { UnionFind } from '../../engine/graph/union-find.ts';
import type { VariableTest } from '../../models/data/variables.ts';
import type { Net, Transition } from '../../models/net/net.ts';

/** The moves of one element at one point of the net. A task that starts and completes has two, as has one that is called twice. */
interface Point {
  readonly element: number;
  /** The points that take a token from it, and those that only look at one. */
  readonly next: readonly number[];
  readonly lookers: readonly number[];
  /** The other points that take the tokens that it takes, and those that wait until one that it gives is gone. */
  readonly rivals: readonly number[];
  readonly waiters: readonly number[];
  /** Its moves differ in the tokens that they give. */
  readonly chooses: boolean;
  /** One of its moves gives several tokens; takes several; or waits for places to be empty. */
  readonly forks: boolean;
  readonly gathers: boolean;
  readonly drains: boolean;
  /** One of its moves leaves no token for another. */
  readonly mayEnd: boolean;
  readonly cancels: boolean;
  readonly completes: boolean;
  /** Each of its moves needs one token and nothing else; and each also just passes that token on. */
  readonly waitsForOne: boolean;
  readonly isPlain: boolean;
}

/** The choices of a net without data, from its arcs alone. */
export class Choices {
  readonly #points: readonly Point[];
  readonly #pointsOf: ReadonlyMap<number, readonly number[]>;
  readonly #elements: ReadonlySet<number>;
  /** By point, the first that lies on every way from it to an end; the number of points if there is none. */
  readonly #joins: readonly number[];
  /** By point, 1 if it lies on a loop with no way out. */
  readonly #isEndless: Uint8Array;
  /** By element, its conditions that are on no flow. */
  readonly #free: ReadonlyMap<number, readonly VariableTest[]>;
  readonly #decided = new Map<number, ReadonlySet<number>>();
  readonly #repeating = new Map<number, boolean>();
  #deciders: ReadonlyMap<number, readonly { readonly chooser: number }[]> | undefined;

  constructor(net: Net, tests: readonly VariableTest[] = []) {
    this.#free = groupBy(
      tests.filter(({ decides }) => decides),
      ({ element }) => element,
    );
    this.#points = pointsOf(net);
    this.#pointsOf = groupBy(this.#points.keys(), (point) => this.#points[point].element);
    this.#elements = new Set(net.elements.keys());
    const graph = graphOf(this.#points.map(({ next }) => next));
    const found = components(graph);
    const isBottom = bottomComponents(graph, found);
    const isLast = (point: number): boolean => isBottom[found.componentOf[point]] === 1;
    this.#isEndless = Uint8Array.from(this.#points, ({ next }, point) => Number(isLast(point) && next.length > 0));
    this.#joins = postDominators(this.#points, isLast);
  }

  /** The elements that the choice at this one bears on: those before its branches have all met again, if they surely do. */
  decidedBy(chooser: number): ReadonlySet<number> {
    if (!this.#decided.has(chooser)) {
      const own = this.#pointsOf.get(chooser) ?? [];
      const waits = this.#free.get(chooser)?.some(({ decides }) => decides === 'waiting');
      const free = waits ? this.#allFrom(own) : this.isFree(chooser) ? own : [];
      const region = [...free, ...own.flatMap((point) => this.#swayOf(point))].map((one) => this.#points[one]);
      // A branch that cancels work elsewhere bears on that too.
      const cancels = region.some((point) => point.cancels);
      this.#decided.set(chooser, cancels ? this.#elements : new Set(region.map(({ element }) => element)));
    }
    return this.#decided.get(chooser)!;
  }

  /** Whether a condition that is on no flow says if, or how often, the element itself occurs. */
  isFree(chooser: number): boolean {
    return this.#free.has(chooser);
  }

  /** The elements whose choice bears on this one. */
  decidersOf(element: number): number[] {
    this.#deciders ??= groupBy(
      [...this.#pointsOf]
        .filter(([chooser, own]) => this.isFree(chooser) || own.some((point) => isBranching(this.#points[point])))
        .flatMap(([chooser]) => [...this.decidedBy(chooser)].map((decided) => ({ chooser, decided }))),
      ({ decided }) => decided,
    );
    return this.#deciders.get(element)?.map(({ chooser }) => chooser) ?? [];
  }

  /** Whether one choice bears on both elements, or conditions on data, which may be related, bear on each. */
  mayGoTogether(one: number, other: number, testing: ReadonlySet<number>): boolean {
    const [own, others] = [this.decidersOf(one), this.decidersOf(other)];
    const hasTest = (choosers: readonly number[]): boolean => choosers.some((chooser) => testing.has(chooser));
    return (hasTest(own) && hasTest(others)) || own.some((chooser) => others.includes(chooser));
  }

  /** Whether the element may complete more than once in a case: on a loop, or in several calls of its process. */
  repeats(element: number): boolean {
    if (!this.#repeating.has(element)) {
      const own = (this.#pointsOf.get(element) ?? []).filter((point) => this.#points[point].completes);
      const isOnLoop = (point: number): boolean => closure(this.#after(point), (one) => this.#after(one)).has(point);
      this.#repeating.set(element, own.length > 1 || own.some(isOnLoop));
    }
    return this.#repeating.get(element)!;
  }

  /** Whether each branch is only a way to the point where they all meet: none waits, forks, loops or ends. */
  isDetour(chooser: number): boolean {
    return (this.#pointsOf.get(chooser) ?? []).every((point) => {
      const way = [point, ...this.#regionOf(point)];
      const isPlain = (one: number): boolean => this.#points[one].isPlain && this.#points[one].lookers.length === 0;
      if (!this.#points[this.#joins[point]]?.waitsForOne || !way.every(isPlain)) return false;
      const numbers = new Map(way.map((one, at) => [one, at]));
      const graph = graphOf(way.map((one) => this.#points[one].next.flatMap((next) => numbers.get(next) ?? [])));
      return numbers.size === way.length && !nodesOnCycles(graph, () => true).includes(1);
    });
  }

  /** What follows the join depends on the branch too, if one may get there twice or never. */
  #swayOf(point: number): number[] {
    const [points, region] = [this.#points, this.#regionOf(point)];
    const forks = [point, ...region].filter((one) => points[one].forks);
    const mayDouble = forks.some((fork) => {
      const join = points.at(this.#joins[fork]);
      return join && !join.gathers && !join.drains;
    });
    // Only a fork that always takes all its branches is sure to satisfy a join that waits for all.
    const fed = new Set(forks.flatMap((fork) => (points[fork].chooses ? [] : this.#joins[fork])));
    const mayHang = (one: number): boolean =>
      this.#isEndless[one] === 1 || (points[one]?.gathers && !points[one].drains && !fed.has(one));
    const hasRival = (one: number): boolean => points[one].gathers && points[one].rivals.length > 0;
    if (
      !isBranching(points[point]) ||
      !(mayDouble || [...region, this.#joins[point]].some(mayHang) || region.some(hasRival))
    )
      return region;
    return this.#allFrom(this.#after(point));
  }

  /** With all that follows them, competes with them, or waits for them. */
  #allFrom(starts: readonly number[]): number[] {
    const points = this.#points;
    return [...closure(starts, (one) => [...this.#after(one), ...points[one].rivals, ...points[one].waiters])];
  }

  #regionOf(point: number): number[] {
    const onward = (from: number): number[] => this.#after(from).filter((one) => one !== this.#joins[point]);
    return [...closure(onward(point), onward)];
  }

  #after(point: number): number[] {
    return [...this.#points[point].next, ...this.#points[point].lookers];
  }
}

/** The moves of each of these elements, grouped by where they send the case. Places from `firstValue` on hold data. */
export function branchesOf({ transitions }: Net, choosers: ReadonlySet<number>, firstValue: number): number[][] {
  const moves = [...transitions.keys()].filter(
    (at) => choosers.has(transitions[at].element) && !transitions[at].silent,
  );
  const keyOf = ({ element, outputs }: Transition): string =>
    `${element} ${outputs.flatMap(({ place }) => (place < firstValue ? place : [])).join()}`;
  return [...groupBy(moves, (move) => keyOf(transitions[move])).values()];
}

function isBranching({ next, mayEnd }: Point): boolean {
  return next.length + Number(mayEnd) > 1;
}

function placesOf(arcs: Transition['inputs'], but: Transition['inputs']): number[] {
  return arcs.flatMap(({ place }) => (but.every((arc) => arc.place !== place) ? place : []));
}

/** Moves of one element lie at one point if they compete for a token, or give the same ones. */
function pointsOf({ transitions }: Net): Point[] {
  const taken = transitions.map(({ inputs, outputs }) => placesOf(inputs, outputs));
  const given = transitions.map(({ inputs, outputs }) => placesOf(outputs, inputs));
  const [alike, firsts] = [new UnionFind(), new Map<string, number>()];
  transitions.forEach(({ element }, move) => {
    const keys = [...taken[move].map((place) => `${element} < ${place}`), `${element} > ${given[move].join()}`];
    for (const key of keys) alike.union(move, firsts.get(key) ?? firsts.set(key, move).get(key)!);
  });
  const groups = [...groupBy(transitions.keys(), (move) => alike.find(move)).values()];
  const arcs = groups.flatMap((moves, point) =>
    moves.flatMap((move) =>
      transitions[move].inputs.map(({ place }) => ({ place, point, takes: taken[move].includes(place) })),
    ),
  );
  const byPlace = groupBy(arcs, ({ place }) => place);
  const waiting = groupBy(
    groups.flatMap((moves, point) =>
      moves.flatMap((move) => transitions[move].inhibitors.map(({ place }) => ({ place, point }))),
    ),
    ({ place }) => place,
  );
  const takersOf = (place: number): number[] => byPlace.get(place)!.flatMap(({ point, takes }) => (takes ? point : []));
  const following = (move: number, takes: boolean): number[] =>
    given[move].flatMap((place) => byPlace.get(place)?.flatMap((arc) => (arc.takes === takes ? arc.point : [])) ?? []);
  const waitsForOne = (move: number): boolean =>
    taken[move].length === 1 && transitions[move].inputs.length === 1 && transitions[move].inhibitors.length === 0;
  return groups.map((moves, own) => ({
    element: transitions[moves[0]].element,
    next: [...new Set(moves.flatMap((move) => following(move, true)))],
    lookers: [...new Set(moves.flatMap((move) => following(move, false)))],
    rivals: [...new Set(moves.flatMap((move) => taken[move].flatMap(takersOf)))].filter((point) => point !== own),
    waiters: [...new Set(moves.flatMap((move) => given[move]))].flatMap(
      (place) => waiting.get(place)?.map(({ point }) => point) ?? [],
    ),
    chooses: moves.some((move) => given[move].join() !== given[moves[0]].join()),
    forks: moves.some((move) => given[move].length > 1),
    gathers: moves.some((move) => transitions[move].inputs.length > 1),
    drains: moves.some((move) => transitions[move].inhibitors.length > 0),
    mayEnd: moves.some((move) => taken[move].length > 0 && following(move, true).length === 0),
    cancels: moves.some((move) => transitions[move].resets.length > 0),
    waitsForOne: moves.every(waitsForOne),
    isPlain: moves.every(
      (move) => waitsForOne(move) && given[move].length === 1 && transitions[move].resets.length === 0,
    ),
    completes: moves.some((move) => !transitions[move].silent),
  }));
}

/** Cooper, Harvey and Kennedy 2001, against the flow. A loop with no way out counts as an end. */
function postDominators(points: readonly Point[], isLast: (point: number) => boolean): number[] {
  const end = points.length;
  const next = points.map((own, at) => (own.mayEnd || isLast(at) ? [...own.next, end] : own.next));
  const before = groupBy(
    next.flatMap((targets, point) => targets.map((target) => ({ target, point }))),
    ({ target }) => target,
  );
  // Each point comes after one that it leads to, so a join always has a lower rank than its point.
  const order = [...closure([end], (target) => before.get(target)?.map(({ point }) => point) ?? [])];
  const ranks: number[] = [];
  order.forEach((point, rank) => (ranks[point] = rank));
  const joins: number[] = [];
  joins[end] = end;
  const meeting = (a: number, b: number): number => {
    while (a !== b) [a, b] = ranks[a] > ranks[b] ? [joins[a], b] : [a, joins[b]];
    return a;
  };
  for (let isStable = false; !isStable;) {
    isStable = true;
    for (const point of order.slice(1)) {
      const join = next[point].filter((one) => joins[one] !== undefined).reduce(meeting);
      isStable &&= join === joins[point];
      joins[point] = join;
    }
  }
  return joins;
}
