import type { Budget } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import { Exclusion } from '../net/exclusion.ts';
import { initialMarking, type Net } from '../net/net.ts';
import { structureOf } from '../net/structure.ts';

/** Which steps of a net may follow each other, and which may lie side by side; both estimated from above. */
export class StepGraph {
  readonly net: Net;
  /** By place. */
  readonly takers: readonly (readonly number[])[];
  readonly givers: readonly (readonly number[])[];
  readonly order: readonly number[];
  /** By transition, its place in `order`. */
  readonly rank: readonly number[];
  /** The steps that need no token. */
  readonly sources: readonly number[];
  readonly #exclusion: Exclusion;
  readonly #byTrack: ReadonlyMap<number, readonly number[]>;
  readonly #beside: (ReadonlySet<number> | undefined)[] = [];

  constructor(net: Net, budget: Budget) {
    const { takers, fillers, flowOrder } = structureOf(net);
    [this.net, this.takers, this.givers, this.order] = [net, takers, fillers, flowOrder];
    const rank: number[] = [];
    flowOrder.forEach((step, at) => (rank[step] = at));
    this.rank = rank;
    this.sources = flowOrder.filter((step) => net.transitions[step].inputs.length === 0);
    this.#exclusion = new Exclusion(net, [initialMarking(net)], budget);
    this.#byTrack = groupBy(net.places.keys(), (place) => this.trackOf(place));
  }

  /** Places between which a token just moves on lie on one track. */
  trackOf(place: number): number {
    return this.#exclusion.trackOf[place];
  }

  placesOn(track: number): readonly number[] {
    return this.#byTrack.get(track)!;
  }

  /** The tracks that may be marked while this place is. */
  beside(place: number): ReadonlySet<number> {
    const exclusion = this.#exclusion;
    const own = this.trackOf(place);
    return (this.#beside[own] ??= new Set(
      [...this.#byTrack.keys()].filter((track) =>
        track === own ? !exclusion.isSafe(place) : !exclusion.excludes(place, this.placesOn(track)[0]),
      ),
    ));
  }

  /** Whether a token may lie on one of these tracks while the step fires. */
  firesBeside(step: number, tracks: ReadonlySet<number>): boolean {
    const sets = [tracks, ...this.net.transitions[step].inputs.map(({ place }) => this.beside(place))];
    const fewest = sets.reduce((a, b) => (b.size < a.size ? b : a));
    for (const track of fewest) if (sets.every((set) => set.has(track))) return true;
    return false;
  }

  /** Whether both may be enabled at once, with tokens of their own. */
  areConcurrent(a: number, b: number): boolean {
    const [first, second] = [a, b].map((step) => this.net.transitions[step]);
    const isRead = (place: number): boolean =>
      [first, second].some(({ outputs }) => outputs.some((arc) => arc.place === place));
    return first.inputs.every(({ place }) =>
      second.inputs.every(
        (other) =>
          this.beside(place).has(this.trackOf(other.place)) || (other.place === place && a !== b && isRead(place)),
      ),
    );
  }

  /** The steps that take a token from the place, clear it, or wait for it to be empty. */
  followersOf(place: number): number[] {
    const { resetters, inhibited } = structureOf(this.net);
    return [...this.takers[place], ...resetters[place], ...inhibited[place]];
  }

  after(step: number): number[] {
    return this.net.transitions[step].outputs.flatMap(({ place }) => this.takers[place]);
  }

  /** The elements whose steps can come out otherwise if these steps do. */
  influencedBy(steps: readonly number[]): number[] {
    const { inhibited } = structureOf(this.net);
    const reached = closure(steps, (step) => {
      const { inputs, outputs, resets } = this.net.transitions[step];
      const changed = [...[...inputs, ...outputs].map(({ place }) => place), ...resets];
      return changed.flatMap((place) => [...this.takers[place], ...inhibited[place]]);
    });
    const elements = [...reached].flatMap((step) => {
      const { element, broadcast } = this.net.transitions[step];
      return [element, ...(broadcast?.listeners.map((listener) => listener.element) ?? [])];
    });
    return [...new Set(elements)].sort((a, b) => a - b);
  }
}
