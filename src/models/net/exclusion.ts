import type { Budget } from '../../base/budget.ts';
import { clearBit, hasBit, setBit, wordsFor } from '../../engine/bits.ts';
import { UnionFind } from '../../engine/graph/union-find.ts';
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
  readonly #together: Int32Array;
  /** The tracks that may stay marked while the transition at hand fires. */
  readonly #context: Int32Array;
  readonly #changedAt: Int32Array;
  #time = 1;

  constructor(net: Net, markings: readonly Marking[], budget: Budget) {
    [this.trackOf, this.trackCount] = findTracks(net);
    // One more track is always marked, and stands in as the input of transitions that have none.
    this.#rowWidth = wordsFor(this.trackCount + 1);
    const isWorthIt = this.trackCount <= MAX_TRACKS;
    this.#together = new Int32Array(isWorthIt ? (this.trackCount + 1) * this.#rowWidth : 0);
    this.#context = new Int32Array(this.#rowWidth);
    this.#changedAt = new Int32Array(this.trackCount + 1);
    if (isWorthIt) this.#saturate(net, markings, budget);
  }

  /** True only if the place never holds two tokens. */
  isSafe(place: number): boolean {
    return !this.#paired(this.trackOf[place], this.trackOf[place]);
  }

  /** True only if these are two places that are never marked together. */
  excludes(place: number, other: number): boolean {
    return place !== other && !this.#paired(this.trackOf[place], this.trackOf[other]);
  }

  /** Sets of safe places that hold at most one token between them. */
  exclusiveSets(): number[][] {
    const width = this.#rowWidth;
    const sets: { places: number[]; barred: Int32Array }[] = [];
    const setOf: number[][] = [];
    this.trackOf.forEach((track, place) => {
      if (!this.isSafe(place)) return;
      if (!setOf[track]) {
        let set = sets.find(({ barred }) => !hasBit(barred, track));
        if (!set) sets.push((set = { places: [], barred: new Int32Array(width) }));
        for (let word = 0; word < width; word++) set.barred[word] |= this.#together[track * width + word];
        setOf[track] = set.places;
      }
      setOf[track].push(place);
    });
    return sets.map(({ places }) => places);
  }

  #paired(a: number, b: number): boolean {
    return this.trackCount > MAX_TRACKS || hasBit(this.#together, b, a * this.#rowWidth);
  }

  #saturate(net: Net, markings: readonly Marking[], budget: Budget): void {
    const { trackOf } = this;
    const [together, context, changedAt, width] = [this.#together, this.#context, this.#changedAt, this.#rowWidth];
    const always = this.trackCount;
    for (const marking of markings) {
      const marked: Arc[] = [];
      for (let place = 0; place < marking.length; place++)
        if (marking[place] > 0) marked.push({ place, weight: marking[place] });
      context.fill(0);
      this.#produce(marked);
    }
    changedAt[always] = this.#time;
    const seenAt = new Int32Array(net.transitions.length);
    const isLive = new Uint8Array(net.transitions.length);
    const steps = structureOf(net).flowOrder.filter((step) => !this.#staysOnTrack(net.transitions[step]));
    const clear = (place: number): void => clearBit(context, trackOf[place]);
    for (let settled = false; !settled;) {
      settled = true;
      budget.tick();
      for (let rank = 0; rank < steps.length; rank++) {
        const step = steps[rank];
        const transition = net.transitions[step];
        const { inputs } = transition;
        let latest = inputs.length > 0 ? 0 : changedAt[always];
        for (let index = 0; index < inputs.length; index++)
          latest = Math.max(latest, changedAt[trackOf[inputs[index].place]]);
        if (latest <= seenAt[step]) continue;
        settled = false;
        seenAt[step] = this.#time++;
        if (isLive[step] === 0 && !this.#mayBeEnabled(inputs)) continue;
        isLive[step] = 1;
        for (let word = 0; word < width; word++) context[word] = together[always * width + word];
        for (let index = 0; index < inputs.length; index++) {
          const row = trackOf[inputs[index].place] * width;
          for (let word = 0; word < width; word++) context[word] &= together[row + word];
        }
        clearedPlaces(transition).forEach(clear);
        this.#produce(transition.outputs);
      }
    }
  }

  /** Pairs the tracks that get tokens with each other, and with those in the context. */
  #produce(outputs: readonly Arc[]): void {
    const together = this.#together;
    const context = this.#context;
    const width = this.#rowWidth;
    setBit(context, this.trackCount);
    for (let index = 0; index < outputs.length; index++) {
      const { place, weight } = outputs[index];
      const track = this.trackOf[place];
      if (weight > 1) setBit(context, track);
      for (let word = 0; word < width; word++) {
        for (let fresh = context[word] & ~together[track * width + word]; fresh !== 0; fresh &= fresh - 1) {
          const other = word * 32 + 31 - Math.clz32(fresh & -fresh);
          together[track * width + word] |= 1 << other;
          setBit(together, track, other * width);
          this.#changedAt[track] = this.#changedAt[other] = this.#time;
        }
      }
      setBit(context, track);
    }
  }

  #mayBeEnabled(inputs: readonly Arc[]): boolean {
    for (let index = 0; index < inputs.length; index++) {
      const track = this.trackOf[inputs[index].place];
      if (!this.#paired(track, inputs[index].weight > 1 ? track : this.trackCount)) return false;
      for (let other = 0; other < index; other++)
        if (!this.#paired(track, this.trackOf[inputs[other].place])) return false;
    }
    return true;
  }

  #staysOnTrack(transition: Transition): boolean {
    return (
      movesOneToken(transition) &&
      this.trackOf[transition.inputs[0].place] === this.trackOf[transition.outputs[0].place]
    );
  }
}

function movesOneToken({ inputs, outputs }: Transition): boolean {
  return inputs.length === 1 && outputs.length === 1 && inputs[0].weight === 1 && outputs[0].weight === 1;
}

/** Places that are sure to be empty just before the transition adds its outputs. */
function clearedPlaces({ inhibitors, resets }: Transition): readonly number[] {
  if (inhibitors.length === 0) return resets;
  return [...resets, ...inhibitors.filter(({ weight }) => weight === 1).map(({ place }) => place)];
}

/** Only places that the same transitions clear share a track, so that clearing one of them clears it. */
function findTracks(net: Net): [trackOf: Int32Array, count: number] {
  const clearedBy = net.places.map(() => '');
  net.transitions.forEach((transition, index) =>
    clearedPlaces(transition).forEach((place) => (clearedBy[place] += `${index},`)),
  );
  const tracks = new UnionFind();
  for (const transition of net.transitions) {
    // What a step clears may lie beside its input, but not beside its output.
    if (!movesOneToken(transition) || transition.resets.length > 0) continue;
    const from = transition.inputs[0].place;
    const to = transition.outputs[0].place;
    if (clearedBy[from] === clearedBy[to]) tracks.union(from, to);
  }
  const trackOf = new Int32Array(net.places.length);
  let count = 0;
  for (let place = 0; place < trackOf.length; place++) {
    const first = tracks.find(place);
    trackOf[place] = first === place ? count++ : trackOf[first];
  }
  return [trackOf, count];
}
