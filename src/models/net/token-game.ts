import { initialMarking, type Marking, type Net, type Transition } from './net.ts';

// The firing rule, written plainly. Every witness is replayed here before it is shown.

export function isEnabled(transition: Transition, marking: Marking): boolean {
  for (const { place, weight } of transition.inputs) if (marking[place] < weight) return false;
  for (const { place, weight } of transition.inhibitors) if (marking[place] >= weight) return false;
  return true;
}

/** Changes the marking in place. */
export function fire(transition: Transition, marking: Int32Array): void {
  for (const { place, weight } of transition.inputs) marking[place] -= weight;
  for (const place of transition.resets) marking[place] = 0;
  for (const { place, weight } of transition.outputs) marking[place] += weight;
}

/** Fires a step of a witness. One that cannot fire is a fault of the search that found it. */
export function play(transition: Transition, marking: Int32Array): void {
  if (!isEnabled(transition, marking)) throw new Error('A witness does not replay');
  fire(transition, marking);
}

/** The marking after a run. */
export function replay(net: Net, run: readonly number[], from?: Marking): Int32Array {
  const marking = from ? new Int32Array(from) : initialMarking(net);
  for (const step of run) play(net.transitions[step], marking);
  return marking;
}
