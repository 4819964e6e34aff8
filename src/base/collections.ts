/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** All that can be reached from the seeds, themselves included. */
export function closure<T>(seeds: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(seeds);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}

/** Every way to pick one item from each list, the last list changing fastest. Callers bound the count first. */
export function cartesianProduct<T>(lists: readonly (readonly T[])[]): T[][] {
  const picks: T[][] = [];
  const at = lists.map(() => 0);
  for (let turning = lists.some(({ length }) => length === 0) ? -1 : 0; turning >= 0;) {
    picks.push(lists.map((list, index) => list[at[index]]));
    for (turning = lists.length - 1; turning >= 0 && ++at[turning] === lists[turning].length; turning--)
      at[turning] = 0;
  }
  return picks;
}
