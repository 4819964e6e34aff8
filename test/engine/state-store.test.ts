import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashState, StateStore } from '../../src/engine/explicit/state-store.ts';
import { seeded } from '../support/nets.ts';

test('the store numbers states as a map does, though they crowd round the end of its table as it grows', () => {
  const counts = fc.array(fc.nat(400), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 3 }), fc.nat(40), counts, (seed, width, crowding, rounds) => {
      const { below, chance } = seeded(seed);
      const store = new StateStore(width);
      const twin = new Map();
      const draw = () => new Int32Array(width).map(() => below(100_000) - 50_000);
      const isNearEnd = (state) => ((hashState(state, 0, width) + 24) & 255) < 32;
      for (const count of rounds) {
        for (let left = count; left > 0; left--) {
          let state = draw();
          if (chance(crowding)) while (!isNearEnd(state)) state = draw();
          if (!twin.has(state.join())) twin.set(state.join(), state);
          store.add(state, 0);
        }
        if (chance(25)) store.growFor(below(20_000));
        const states = [...twin.values()];
        expect(states.map((state) => store.add(state, 0))).toEqual([...states.keys()]);
        expect(store.slots.filter(Boolean).length).toBe(states.length);
      }
    }),
  );
});
