import * as v from 'valibot';
import { documented, selectors } from './values.ts';

const cost = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1, 'a whole number, 1 or more')));

export const repairSchema = documented(
  'What "hushflow repair" may change, and at what cost.',
  v.strictObject({
    fixed: v.optional(documented('Tasks that no edit may copy, rename, move or change.', selectors)),
    costs: v.optional(
      documented(
        'The cost of one edit of each kind.',
        v.strictObject({ cover: cost, disguise: cost, reorder: cost, withhold: cost, release: cost, reassign: cost }),
      ),
    ),
  }),
);
