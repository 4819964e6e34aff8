import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cartesianProduct } from '../../src/base/collections.ts';

const naive = ([first, ...rest]) =>
  first ? first.flatMap((item) => naive(rest).map((tail) => [item, ...tail])) : [[]];

test('the cartesian product lists every pick once, the last list changing fastest', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 5 }), (lists) => {
      expect(cartesianProduct(lists)).toEqual(naive(lists));
    }),
  );
});
