import type { Exclusion } from '../../models/net/exclusion.ts';
import type { Net } from '../../models/net/net.ts';
import { structureOf } from '../../models/net/structure.ts';
import { isFilling, type Triple } from './triples.ts';

const MAY_BE_MARKED = 1;
const MAY_BE_EMPTY = 2;

/**
 * Those of these triples of a safe net that its structure alone shows to be inactive. They differ only in their low step.
 * From what must hold around the high step, it collects what each place may come to hold in a quiet sequence, as if no step
 * ever undid anything. A search would have to try every order of the parallel steps that one interruption can cut short.
 */
export function refutedTriples(
  net: Net,
  exclusion: Exclusion,
  triples: readonly Triple[],
  isDowngrader: (step: number) => boolean,
): Triple[] {
  const { tests, effects, fillers, emptiers, flowOrder } = structureOf(net);
  const { kind, place, high } = triples[0];
  const { inputs, outputs, inhibitors, resets } = net.transitions[high];
  const may = new Uint8Array(net.places.length).fill(MAY_BE_MARKED | MAY_BE_EMPTY);
  const know = (marked: readonly number[], empty: readonly number[]): void => {
    for (const own of marked) {
      for (let other = 0; other < may.length; other++) if (exclusion.excludes(own, other)) may[other] = MAY_BE_EMPTY;
    }
    for (const own of empty) may[own] = MAY_BE_EMPTY;
    for (const own of marked) may[own] = MAY_BE_MARKED;
  };
  const taken = inputs.map((arc) => arc.place);
  const absent = inhibitors.flatMap((arc) => (arc.weight === 1 ? arc.place : []));
  if (isFilling(triples[0])) know(taken, [...absent, place]);
  else know([...taken, place], absent);
  if (kind === 'causal')
    know(
      outputs.map((arc) => arc.place),
      [...taken, ...resets],
    );

  const mayFire = (step: number): boolean => {
    for (let arc = tests.first[step]; arc < tests.first[step + 1]; arc += 2) {
      const weight = tests.arcs[arc + 1];
      if (weight >= -1 && (may[tests.arcs[arc]] & (weight > 0 ? MAY_BE_MARKED : MAY_BE_EMPTY)) === 0) return false;
    }
    return true;
  };
  const changers = new Set([...fillers[place], ...emptiers[place]]);
  let unfired = flowOrder.filter((step) => !changers.has(step) && !isDowngrader(step));
  for (let before = Infinity; unfired.length < before;) {
    before = unfired.length;
    unfired = unfired.filter((step) => {
      if (!mayFire(step)) return true;
      for (let arc = effects.first[step]; arc < effects.first[step + 1]; arc += 2)
        may[effects.arcs[arc]] |= effects.arcs[arc + 1] > 0 ? MAY_BE_MARKED : MAY_BE_EMPTY;
      return false;
    });
  }
  return triples.filter(({ low }) => !mayFire(low));
}
