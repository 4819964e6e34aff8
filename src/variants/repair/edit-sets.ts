import { type EditSpace, stepsOf } from './edit-space.ts';
import type { ProcessEdit } from './types.ts';

export type EditSet = readonly ProcessEdit[];

/** No sets are listed that would take a look at more edits. */
const MAX_EDITS = 2000;

export function includes(edits: EditSet, edit: ProcessEdit): boolean {
  return edits.some((other) => JSON.stringify(other) === JSON.stringify(edit));
}

/** Repairs that do the same to the same steps, if at other places, are one to the user. */
export function sortOf(edits: EditSet): string {
  const telling = edits.filter(({ kind }) => kind !== 'withhold');
  const parts = telling.map((edit) => `${edit.kind} ${edit.kind === 'reorder' ? '' : stepsOf(edit).join()}`);
  return [...new Set(parts)].sort().join();
}

/** All sets of exactly this cost, and the next cost that a set may have. Undefined if there are more than `most`. */
export function setsCosting(
  space: EditSpace,
  cost: number,
  most: number,
): { sets: EditSet[]; next?: number } | undefined {
  const items: { edit: ProcessEdit; cost: number; site: string }[] = [];
  for (const edit of space.below(cost + 1)) {
    const site = 'flow' in edit ? `flow ${edit.flow}` : JSON.stringify(edit);
    if (items.push({ edit, cost: space.costOf([edit]), site }) > MAX_EDITS) return undefined;
  }
  const dearer = [...space.limits.kinds].map((kind) => space.limits.costs[kind]).filter((own) => own > cost);
  let next = Math.min(...dearer);
  const sets: EditSet[] = [];
  // Only the order of the edits on one flow matters, and only those can be made twice.
  const grow = (edits: EditSet, spent: number, site: string): boolean =>
    items.every((item) => {
      if (item.site < site || (item.site === site && !('flow' in item.edit))) return true;
      if (spent + item.cost > cost) return (next = Math.min(next, spent + item.cost)) > 0;
      const more = [...edits, item.edit];
      if (!space.allowsAll(more)) return true;
      if (spent + item.cost === cost && sets.push(more) > most) return false;
      return grow(more, spent + item.cost, item.site);
    });
  return grow([], 0, '') ? { sets, next: next < Infinity ? next : undefined } : undefined;
}
