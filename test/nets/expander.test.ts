import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Successors } from '../../src/engine/explicit/system.ts';
import { Layout, Overflow } from '../../src/models/net/layout.ts';
import { NetSystem } from '../../src/models/net/system.ts';
import { enabled, fired, netOf, seeded } from '../support/nets.ts';

/** A net of many blocks on shared fields and counters of any width, and a way to draw markings that fit them. */
function packedNet(seed) {
  const { below, chance } = seeded(seed);
  const pick = (items) => items[below(items.length)];
  let size = 0;
  const fresh = (length) => Array.from({ length }, () => size++);
  const sets = Array.from({ length: below(6) }, () => fresh(pick([1, 2, 3, 7, 20, 300])));
  const counters = fresh(1 + below(20));
  const bits = new Uint8Array(size + 1);
  for (const place of counters) bits[place] = pick([1, 1, 2, 3, 8, 9, 30]);
  const unstored = fresh(1);
  // A net has its weights near one end of the range, or else its tables would be too large.
  const isHeavy = chance(25);
  const near = (place, spread) => (isHeavy ? Math.max(0, 2 ** bits[place] - 1 - below(spread)) : below(spread));
  const count = (place) =>
    chance(10) ? 2 ** bits[place] - 1 : Math.min(2 ** bits[place] - 1, near(place, pick([2, 4, 600])));
  const arcs = (percent) =>
    [...new Set([pick(counters), pick(counters)])]
      .filter(() => chance(percent))
      .map((place) => ({ place, weight: 1 + near(place, chance(85) ? 1 : pick([3, 600])) }));
  const net = netOf([...bits].fill(0), []);
  for (let left = pick([1, 31, 32, 33, 100, 700]); left > 0; left--) {
    const step = { inputs: arcs(40), outputs: arcs(pick([0, 2, 30])), inhibitors: arcs(15), resets: [] };
    step.resets = arcs(8).map(({ place }) => place);
    if (chance(10)) pick([step.inputs, step.inhibitors]).push({ place: unstored[0], weight: 1 });
    if (chance(10)) step.resets.push(...unstored);
    for (const set of sets) {
      const arc = (): object => ({ place: pick(set), weight: 1 });
      const kind = below(12);
      if (kind < 4) step.inputs.push(arc());
      if (kind === 4) step.resets.push(...set);
      if (kind > 0 && kind < 5) step.outputs.push(arc());
      if (kind === 5) step.inhibitors.push(arc());
      if (kind === 6) step.resets.push(...set.filter(() => chance(60)));
    }
    net.transitions.push({ ...step, element: 0, silent: false });
  }
  const draw = () => {
    const marking = Array.from(bits, (own, place) => (own > 0 ? count(place) : 0));
    for (const set of sets) if (chance(90)) marking[pick(set)] = 1;
    return marking;
  };
  const fits = (marking) => counters.every((place) => marking[place] < 2 ** bits[place]);
  return { net, layout: new Layout(sets, bits), draw, fits };
}

test('the tables give the successors of the firing rule, and overflow exactly when one does not fit', () => {
  const seen = { edges: 0, overflows: 0 };
  fc.assert(
    fc.property(fc.noBias(fc.noShrink(fc.nat())), (seed) => {
      const { net, layout, draw, fits } = packedNet(seed);
      const system = new NetSystem(net, layout, []);
      system.generate();
      for (const marking of Array.from({ length: 5 }, draw)) {
        const steps = [...net.transitions.keys()].filter((step) => enabled(net.transitions[step], marking));
        const successors = new Map(steps.map((step) => [step, fired(net.transitions[step], marking)]));
        const into = new Successors(layout.width);
        const expand = () => system.expand(layout.pack(marking), 0, into);
        if (![...successors.values()].every(fits)) {
          expect(expand).toThrow(Overflow);
          seen.overflows++;
          continue;
        }
        expand();
        const found = Array.from(into.labels.subarray(0, into.count), (step, edge) => [
          step,
          layout.unpack(into.words, edge * layout.width).join(),
        ]);
        expect(found.toSorted(([a], [b]) => a - b)).toEqual(steps.map((step) => [step, successors.get(step).join()]));
        seen.edges += into.count;
      }
    }),
  );
  expect(Math.min(seen.edges, seen.overflows)).toBeGreaterThan(0);
});
