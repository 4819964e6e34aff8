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
