import type { Budget } from '../../base/budget.ts';
import type { Arc, Marking, Net, Transition } from './net.ts';
import { structureOf } from './structure.ts';

/** Above this many tracks the relation, which is quadratic, is not worth its time. */
const MAX_TRACKS = 20_000;

/**
 * Which places may be marked together, estimated from above without a state space (Kovalyov and Esparza 1996). It is exact on
 * live and safe free-choice nets. Places joined by steps that just move one token count as one *track*.
 */
export class Exclusion {
  readonly trackOf: Int32Array;
  readonly trackCount: number;
  readonly #rowWidth: number;
  /** A bit for each pair of tracks. A track is paired with itself if it may hold two tokens. */
  readonly #together: Int32Array | undefined;

  constructor(net: Net, markings: readonly Marking[], budget: Budget) {
    [this.trackOf, this.trackCount] = findTracks(net);
    // One more track is always marked, and stands in as the input of transitions that have none.
    this.#rowWidth = (this.trackCount >> 5) + 1;
    if (this.trackCount > MAX_TRACKS) return;
    this.#together = new Int32Array((this.trackCount + 1) * this.#rowWidth);
    this.#saturate(net, markings, this.#together, budget);
  }

  /** True only if the place never holds two tokens. */
  isSafe(place: number): boolean {
    return !this.#paired(this.trackOf[place], this.trackOf[place]);
  }

  /** Sets of safe places that hold at most one token between them. */
  exclusiveSets(): number[][] {
    const width = this.#rowWidth;
    const sets: { places: number[]; barred: Int32Array }[] = [];
    const setOf = new Map<number, number[]>();
    this.trackOf.forEach((track, place) => {
      if (!this.#together || !this.isSafe(place)) return;
      if (!setOf.has(track)) {
        let set = sets.find(({ barred }) => (barred[track >> 5] & (1 << track)) === 0);
        if (!set) sets.push((set = { places: [], barred: new Int32Array(width) }));
        for (let word = 0; word < width; word++) set.barred[word] |= this.#together[track * width + word];
        setOf.set(track, set.places);
      }
      setOf.get(track)?.push(place);
    });
    return sets.map(({ places }) => places);
  }

  #paired(a: number, b: number): boolean {
    return !this.#together || (this.#together[a * this.#rowWidth + (b >> 5)] & (1 << b)) !== 0;
  }

  #saturate(net: Net, markings: readonly Marking[], together: Int32Array, budget: Budget): void {
    const width = this.#rowWidth;
    const always = this.trackCount;
    const changedAt = new Int32Array(always + 1);
    const context = new Int32Array(width);
    let time = 1;

    /** Pairs the tracks that get tokens with each other, and with those in `context`. */
    const produce = (tracks: readonly Arc[]): void => {
      for (const { place: track, weight } of tracks) {
        const doubles = weight > 1 || (context[track >> 5] & (1 << track)) !== 0;
        if (!doubles || this.#paired(track, track)) continue;
        together[track * width + (track >> 5)] |= 1 << track;
        changedAt[track] = time;
      }
      for (const { place: track } of tracks) context[track >> 5] |= 1 << track;
      for (const { place: track } of tracks) {
        for (let word = 0; word < width; word++) {
          let fresh = context[word] & ~together[track * width + word];
          if (word === track >> 5) fresh &= ~(1 << track);
          if (fresh === 0) continue;
          together[track * width + word] |= fresh;
          changedAt[track] = time;
          for (; fresh !== 0; fresh &= fresh - 1) {
            const other = word * 32 + 31 - Math.clz32(fresh & -fresh);
            together[other * width + (track >> 5)] |= 1 << track;
            changedAt[other] = time;
          }
        }
      }
    };

    for (const marking of markings) {
      context.fill(0);
      context[always >> 5] = 1 << always;
      const marked = net.places.flatMap((_, place) => (marking[place] > 0 ? [{ place, weight: marking[place] }] : []));
      produce(this.#onTracks(marked));
    }
    changedAt[always] = 1;
    const steps = structureOf(net)
      .flowOrder.map((transition) => net.transitions[transition])
      .filter((transition) => !this.#staysOnTrack(transition))
      .map((transition) => ({
        inputs: transition.inputs.length > 0 ? this.#onTracks(transition.inputs) : [{ place: always, weight: 1 }],
        outputs: this.#onTracks(transition.outputs),
        cleared: clearedPlaces(transition).map((place) => this.trackOf[place]),
        live: false,
        seenAt: 0,
      }));
    for (let settled = false; !settled;) {
      settled = true;
      budget.tick();
      for (const step of steps) {
        if (!step.inputs.some(({ place }) => changedAt[place] > step.seenAt)) continue;
        settled = false;
        step.seenAt = time++;
        step.live ||= this.#mayBeEnabled(step.inputs, changedAt);
        if (!step.live) continue;
        context.fill(-1);
        for (const { place: track } of step.inputs) {
          for (let word = 0; word < width; word++) context[word] &= together[track * width + word];
        }
        for (const track of step.cleared) context[track >> 5] &= ~(1 << track);
        context[always >> 5] |= 1 << always;
        produce(step.outputs);
      }
    }
  }

  #mayBeEnabled(inputs: readonly Arc[], changedAt: Int32Array): boolean {
    return inputs.every(
      ({ place: a, weight }) =>
        changedAt[a] > 0 && inputs.every(({ place: b }) => (a === b && weight === 1) || this.#paired(a, b)),
    );
  }

  #staysOnTrack(transition: Transition): boolean {
    return (
      movesOneToken(transition) &&
      this.trackOf[transition.inputs[0].place] === this.trackOf[transition.outputs[0].place]
    );
  }

  #onTracks(arcs: readonly Arc[]): Arc[] {
    const weights = new Map<number, number>();
    for (const { place, weight } of arcs)
      weights.set(this.trackOf[place], (weights.get(this.trackOf[place]) ?? 0) + weight);
    return Array.from(weights, ([place, weight]) => ({ place, weight }));
  }
}

function movesOneToken({ inputs, outputs }: Transition): boolean {
  return inputs.length === 1 && outputs.length === 1 && inputs[0].weight === 1 && outputs[0].weight === 1;
}

/** Places that are sure to be empty just before the transition adds its outputs. */
function clearedPlaces({ inhibitors, resets }: Transition): number[] {
  return [...resets, ...inhibitors.filter(({ weight }) => weight === 1).map(({ place }) => place)];
}

/** Only places that the same transitions clear share a track, so that clearing one of them clears it. */
function findTracks(net: Net): [trackOf: Int32Array, count: number] {
  const clearedBy = net.places.map(() => '');
  net.transitions.forEach((transition, index) =>
    clearedPlaces(transition).forEach((place) => (clearedBy[place] += `${index},`)),
  );
  const leader = Int32Array.from(net.places.keys());
  const find = (place: number): number => {
    while (leader[place] !== place) place = leader[place] = leader[leader[place]];
    return place;
  };
  for (const transition of net.transitions) {
    if (!movesOneToken(transition)) continue;
    const [from, to] = [transition.inputs[0].place, transition.outputs[0].place];
    if (clearedBy[from] !== clearedBy[to]) continue;
    const [a, b] = [find(from), find(to)];
    leader[Math.max(a, b)] = Math.min(a, b);
  }
  const trackOf = new Int32Array(leader.length);
  let count = 0;
  for (let place = 0; place < leader.length; place++)
    trackOf[place] = find(place) === place ? count++ : trackOf[find(place)];
  return [trackOf, count];
}
