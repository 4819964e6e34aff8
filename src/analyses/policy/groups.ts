/** Splits items into groups that share no key, in the order of their first members. */
export function connectedGroups<Item>(items: readonly Item[], keysOf: (item: Item) => Iterable<unknown>): Item[][] {
  const parents = [...items.keys()];
  const rootOf = (index: number): number => {
    for (; parents[index] !== index; index = parents[index]) parents[index] = parents[parents[index]];
    return index;
  };
  const owners = new Map<unknown, number>();
  items.forEach((item, index) => {
    for (const key of keysOf(item)) {
      if (owners.has(key)) parents[rootOf(index)] = rootOf(owners.get(key)!);
      else owners.set(key, index);
    }
  });
  const groups = new Map<number, Item[]>();
  items.forEach((item, index) => {
    const root = rootOf(index);
    if (!groups.has(root)) groups.set(root, []);
    groups.get(root)!.push(item);
  });
  return [...groups.values()];
}

/** A part of the items that still fails, and from which none can be dropped. More items must never fail less. */
export function minimalFailing<Item>(items: readonly Item[], fails: (items: readonly Item[]) => boolean): Item[] {
  let kept = [...items];
  for (let size = Math.ceil(kept.length / 2); size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let at = 0; at < kept.length;) {
      const fewer = kept.toSpliced(at, size);
      if (fails(fewer)) kept = fewer;
      else at += size;
    }
  }
  return kept;
}
