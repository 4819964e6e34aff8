import type { Budget } from '../../../base/budget.ts';
import type { Source } from '../../../base/source.ts';
import { offerNearest, quoted } from '../../../base/words.ts';
import type { Element } from '../../process/element.ts';
import { type Arc, MAX_TOKENS, type Net, type Place, type Transition } from '../net.ts';

const NOTHING: readonly never[] = [];
const PARTS_PER_TICK = 1024;

/** Collects the nodes and arcs that a reader finds, and refuses those that make no net. */
export class NetBuilder {
  readonly places: { -readonly [Key in keyof Place]: Place[Key] }[] = [];
  readonly elements: Element[] = [];
  readonly #arcs: {
    inputs: Arc[];
    outputs: Arc[];
    inhibitors?: Arc[];
    resets?: number[];
    fairness: Transition['fairness'];
  }[] = [];
  readonly #placeIds = new Map<string, number>();
  readonly #transitionIds = new Map<string, number>();
  readonly #finalMarkings: Arc[][] = [];
  readonly #source: Source;
  readonly #budget: Budget;
  #parts = 0;

  constructor(source: Source, budget: Budget) {
    this.#source = source;
    this.#budget = budget;
  }

  addPlace(id: string, name: string, offset: number): number {
    this.#claim(this.#placeIds, id, this.places, offset);
    return this.places.push({ id, name, tokens: 0, offset }) - 1;
  }

  addTransition(element: Element, fairness?: Transition['fairness']): number {
    this.#claim(this.#transitionIds, element.id, this.elements, element.offset);
    this.#arcs.push({ inputs: [], outputs: [], fairness });
    return this.elements.push(element) - 1;
  }

  addTokens(place: number, tokens: number, offset: number): void {
    this.places[place].tokens = this.#checked(this.places[place].tokens + tokens, offset);
  }

  /** A second arc between the same nodes adds to the weight of the first. */
  addArc(transition: number, side: 'inputs' | 'outputs', place: number, weight: number): void {
    this.#tick();
    if (weight > 0) this.#arcs[transition][side].push({ place, weight });
  }

  /** Of two on one place, the lower weight decides. */
  addInhibitor(transition: number, place: number, weight: number): void {
    const arcs = this.#arcs[transition];
    const others = arcs.inhibitors ?? [];
    const least = Math.min(weight, ...others.filter((arc) => arc.place === place).map((arc) => arc.weight));
    arcs.inhibitors = [...others.filter((arc) => arc.place !== place), { place, weight: least }];
  }

  addReset(transition: number, place: number): void {
    const arcs = this.#arcs[transition];
    arcs.resets = [...new Set([...(arcs.resets ?? []), place])];
  }

  /** ProM and the Petri Net API write an empty marking where the user has named none. */
  addFinalMarking(marking: readonly Arc[], offset: number): void {
    const marked = marking.filter(({ weight }) => weight > 0);
    if (marked.length > 0) this.#finalMarkings.push(this.#merged(marked, offset));
  }

  requirePlace(id: string, offset: number): number {
    const place = this.#placeIds.get(id);
    if (place !== undefined) return place;
    const remedy = `Declare it. ${offerNearest(id, this.#placeIds.keys())}`;
    throw this.#source.errorAt(offset, 'net/unknown-node', `There is no place ${quoted(id)}.`, remedy);
  }

  /** A number of tokens, as written. */
  count(text: string, offset: number): number {
    if (/^\+?\d+$/.test(text)) return this.#checked(Number(text), offset);
    const message = `${quoted(text)} is not a number of tokens.`;
    throw this.#source.errorAt(offset, 'net/bad-number', message, 'Write a whole number, 0 or more.');
  }

  build(): Net {
    if (this.places.length + this.elements.length === 0) {
      throw this.#source.errorAt(
        0,
        'net/empty',
        'The net has no place and no transition.',
        'Check that this is the right file.',
      );
    }
    const transitions = this.#arcs.map(
      ({ inputs, outputs, inhibitors = NOTHING, resets = NOTHING, fairness }, element): Transition => ({
        element,
        silent: false,
        inputs: this.#merged(inputs, this.elements[element].offset),
        outputs: this.#merged(outputs, this.elements[element].offset),
        inhibitors,
        resets,
        fairness,
      }),
    );
    const { places, elements } = this;
    const finalMarkings = this.#finalMarkings.length > 0 ? this.#finalMarkings : undefined;
    return {
      places,
      transitions,
      elements,
      participants: NOTHING,
      messages: NOTHING,
      approximations: NOTHING,
      finalMarkings,
    };
  }

  #tick(): void {
    if (++this.#parts % PARTS_PER_TICK === 0) this.#budget.tick();
  }

  #merged(arcs: Arc[], offset: number): Arc[] {
    // Most files list each node's arcs in the order of the places.
    if (arcs.every(({ place }, at) => at === 0 || arcs[at - 1].place < place)) return arcs;
    const weights = new Map<number, number>();
    for (const { place, weight } of arcs) weights.set(place, (weights.get(place) ?? 0) + weight);
    if (weights.size === arcs.length) return arcs;
    return Array.from(weights, ([place, weight]) => ({
      place,
      weight: this.#checked(weight, offset),
    }));
  }

  #checked(count: number, offset: number): number {
    if (count <= MAX_TOKENS) return count;
    throw this.#source.errorAt(offset, 'net/bad-number', `${count} tokens are too many.`, `Use at most ${MAX_TOKENS}.`);
  }

  #claim(ids: Map<string, number>, id: string, nodes: readonly { offset: number }[], offset: number): void {
    this.#tick();
    const first = ids.get(id);
    if (first !== undefined) throw duplicateId(this.#source, id, nodes[first].offset, offset);
    ids.set(id, nodes.length);
  }
}

export function duplicateId(source: Source, id: string, firstOffset: number, offset: number): Error {
  const message = `The id ${quoted(id)} is already taken, on line ${source.positionAt(firstOffset).line}.`;
  return source.errorAt(offset, 'net/duplicate-id', message, 'Give each node an id of its own.');
}
