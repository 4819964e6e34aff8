import { initialMarking, type Marking, type Net, type Transition } from './net.ts';

// The firing rule, written plainly. Every witness is replayed here before it is shown.

export function isEnabled({ inputs, inhibitors }: Transition, marking: Marking): boolean {
  for (let arc = 0; arc < inputs.length; arc++) if (marking[inputs[arc].place] < inputs[arc].weight) return false;
  for (let arc = 0; arc < inhibitors.length; arc++)
    if (marking[inhibitors[arc].place] >= inhibitors[arc].weight) return false;
  return true;
}

/** Changes the marking in place. */
export function fire({ inputs, resets, outputs }: Transition, marking: Int32Array): void {
  for (let arc = 0; arc < inputs.length; arc++) marking[inputs[arc].place] -= inputs[arc].weight;
  for (let arc = 0; arc < resets.length; arc++) marking[resets[arc]] = 0;
  for (let arc = 0; arc < outputs.length; arc++) marking[outputs[arc].place] += outputs[arc].weight;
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
