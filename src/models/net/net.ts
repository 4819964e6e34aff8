import type { Approximation } from '../process/approximation.ts';
import type { Element, Participant, Selectable } from '../process/element.ts';

export interface Arc {
  readonly place: number;
  readonly weight: number;
}

export interface Place {
  /** For a place that a translation made: the id of the user's flow or element that it belongs to, so not unique. */
  readonly id: string;
  readonly name: string;
  readonly tokens: number;
  readonly offset: number;
  /** It holds no token of the case, but a variable's value, or who wrote it last. */
  readonly holds?: 'value' | 'writer';
}

/** Firing takes the inputs, clears the resets, then adds the outputs. No list names a place twice. */
export interface Transition {
  /** The user's element that it is part of, by index. */
  readonly element: number;
  /** Bookkeeping of its element: not an occurrence of it, and left out when a run is told. */
  readonly silent: boolean;
  /** Set on the silent step that starts an activity which can be interrupted. The activity occurs when it completes. */
  readonly starts?: true;
  /** Set on the silent step in which a task fails to an error event around it. */
  readonly fails?: true;
  /** A place. While it stays marked, a run takes this step any number of times, but not for ever. */
  readonly finiteWhile?: number;
  readonly inputs: readonly Arc[];
  readonly outputs: readonly Arc[];
  /** Each place must hold fewer tokens than the weight. */
  readonly inhibitors: readonly Arc[];
  readonly resets: readonly number[];
  readonly broadcast?: Broadcast;
  /** Data gives a step a transition for each way that its values can go. This is the first one; -1 if it only chooses a value. */
  readonly origin?: number;
  /** An endless run counts only if it fires this again and again where it stays (weak), or keeps becoming (strong), enabled. */
  readonly fairness?: 'weak' | 'strong';
}

/** A signal's throw has a transition for each set of listeners that it may find waiting, and does their part too. */
export interface Broadcast {
  /** The places that it tests only to learn who waits. The throw occurs whatever they hold. */
  readonly senses: readonly number[];
  /** The elements that hear it, each with the places that it needs and changes in doing so. */
  readonly listeners: readonly {
    readonly element: number;
    readonly needs: readonly number[];
    readonly changes: readonly number[];
  }[];
}

/** A message between participants. A transition in `sentBy` or `receivedBy` sends or takes one. */
export interface Message {
  readonly id: string;
  readonly name: string;
  readonly sentBy: readonly number[];
  readonly receivedBy: readonly number[];
  /** Participants by index: the lanes and the pool at each end. */
  readonly senders: readonly number[];
  readonly receivers: readonly number[];
}

/** A place/transition net with its side table back to the user's file. */
export interface Net extends Selectable {
  readonly places: readonly Place[];
  readonly transitions: readonly Transition[];
  readonly elements: readonly Element[];
  readonly participants: readonly Participant[];
  readonly messages: readonly Message[];
  readonly approximations: readonly Approximation[];
  /** The markings in which a case has completed, if the file declares them. */
  readonly finalMarkings?: readonly (readonly Arc[])[];
}

/** Tokens by place. */
export type Marking = ArrayLike<number>;

export const MAX_TOKENS = 2 ** 30 - 1;

export function initialMarking({ places }: Net): Int32Array {
  const marking = new Int32Array(places.length);
  for (let place = 0; place < marking.length; place++) marking[place] = places[place].tokens;
  return marking;
}

export function elementOf(net: Net, transition: number): Element {
  return net.elements[net.transitions[transition].element];
}

/** The elements that occur in a run, in order. */
export function occurrences(net: Net, run: readonly number[]): Element[] {
  return run
    .filter((transition) => !net.transitions[transition].silent)
    .map((transition) => elementOf(net, transition));
}

/** The same run in the net without data, and so with the same steps in each net that data makes of it. */
export function runWithoutData(net: Net, run: readonly number[]): number[] {
  return run.map((step) => net.transitions[step]?.origin ?? step).filter((step) => step >= 0);
}

export function weightOn(arcs: readonly Arc[], place: number): number {
  for (const arc of arcs) if (arc.place === place) return arc.weight;
  return 0;
}

/** The most that one firing adds to the place. */
export function gainOn({ inputs, outputs, resets }: Transition, place: number): number {
  return Math.max(0, weightOn(outputs, place) - (resets.includes(place) ? 0 : weightOn(inputs, place)));
}
