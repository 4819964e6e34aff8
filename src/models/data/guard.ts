import type { ClassSet, Slot } from './slots.ts';

/** The slot's value is in one of these classes. A complement is a negative number, as `~` gives it. */
interface ClassTest {
  readonly slot: Slot;
  readonly classes: ClassSet;
}

/** A condition on classes, with no negation in it. */
export type Guard = boolean | ClassTest | { readonly isAll: boolean; readonly parts: readonly Guard[] };

export const conjoined = (parts: readonly Guard[]): Guard => joined(true, parts);
export const disjoined = (parts: readonly Guard[]): Guard => joined(false, parts);

function joined(isAll: boolean, guards: readonly Guard[]): Guard {
  const parts: Guard[] = [];
  for (const guard of guards) {
    if (guard === !isAll) return guard;
    if (typeof guard === 'boolean') continue;
    if ('parts' in guard && guard.isAll === isAll) parts.push(...guard.parts);
    else parts.push(guard);
  }
  return parts.length > 1 ? { isAll, parts } : (parts[0] ?? isAll);
}

export function opposite(guard: Guard): Guard {
  if (typeof guard === 'boolean') return !guard;
  if ('slot' in guard) return { slot: guard.slot, classes: ~guard.classes };
  return { isAll: !guard.isAll, parts: guard.parts.map(opposite) };
}

/** What is left to decide when each slot is known to be in these classes. */
export function residualOf(guard: Guard, classesOf: (slot: Slot) => ClassSet): Guard {
  if (typeof guard === 'boolean') return guard;
  if ('slot' in guard) {
    const possible = classesOf(guard.slot);
    const passing = possible & guard.classes;
    return passing === 0n ? false : passing === possible ? true : guard;
  }
  const parts: Guard[] = [];
  for (const part of guard.parts) {
    const rest = residualOf(part, classesOf);
    if (rest === !guard.isAll) return rest;
    if (rest !== guard.isAll) parts.push(rest);
  }
  return joined(guard.isAll, parts);
}

/** The test to decide next, among those that are wanted: one of the shortest part, since that settles most. */
export function nextTest(guard: Guard, isWanted: (slot: Slot) => boolean): ClassTest | undefined {
  if (typeof guard === 'boolean') return undefined;
  if ('slot' in guard) return isWanted(guard.slot) ? guard : undefined;
  let [best, fewest]: [ClassTest | undefined, number] = [undefined, Infinity];
  for (const part of guard.parts) {
    const size = typeof part === 'object' && 'parts' in part ? part.parts.length : 1;
    const test = size < fewest ? nextTest(part, isWanted) : undefined;
    if (test) [best, fewest] = [test, size];
  }
  return best;
}

export function slotsTested(guard: Guard, found = new Set<Slot>()): Set<Slot> {
  if (typeof guard === 'boolean') return found;
  if ('slot' in guard) found.add(guard.slot);
  else for (const part of guard.parts) slotsTested(part, found);
  return found;
}

/** Whether some values pass. `tick` is called for each case that is tried. */
export function isSatisfiable(guard: Guard, classesOf: (slot: Slot) => ClassSet, tick: () => void): boolean {
  tick();
  const rest = residualOf(guard, classesOf);
  const test = nextTest(rest, () => true);
  if (!test) return rest === true;
  const possible = classesOf(test.slot);
  return [possible & test.classes, possible & ~test.classes].some((classes) =>
    isSatisfiable(rest, (slot) => (slot === test.slot ? classes : classesOf(slot)), tick),
  );
}
