import type { DataValues } from './handovers.ts';

/** How many combinations the values that one net holds may have, where there is a choice. */
export const FEW_COMBINATIONS = 64;
/** Beyond this many, it is not even tried. */
const MOST_COMBINATIONS = 2 ** 14;

export function valueCount({ variables }: DataValues, variable: number): number {
  return Math.max(1, variables[variable].classes.length - 1);
}

/** Whether no element writes, and no case starts with, more of these variables than one net can hold together. */
export function areFewAtOnce(values: DataValues, variables: readonly number[]): boolean {
  const writers = (variable: number): number[] => {
    const { writes, isInput } = values.variables[variable];
    return [...new Set(writes.map(({ element }) => element)), ...(isInput ? [-1] : [])];
  };
  return inLightBatches(values, variables, MOST_COMBINATIONS, writers).length <= 1;
}

/** Where a variable's value multiplies with others: in the places that need it, and at the elements that write it. */
function whereHeld(values: DataValues, variable: number): number[] {
  const { writes } = values.variables[variable];
  // To hold a table's result is to hold all its inputs until then.
  const inputs = writes.flatMap(({ how, from }) => (how === 'table' ? from : []));
  const places = [variable, ...inputs].flatMap((one) => values.placesNeeding(one));
  const tables = values.variables.flatMap((other) =>
    other.writes.filter(({ how, from }) => how === 'table' && from.includes(variable)),
  );
  return [...new Set([...places, ...[...writes, ...tables].map(({ element }) => ~element)])];
}

/**
 * Shares out the variables, first fit, so that the values of a batch have at most so many combinations at any one point.
 * A variable that has more by itself is alone there.
 */
export function inLightBatches(
  values: DataValues,
  variables: readonly number[],
  most: number,
  pointsOf = (variable: number): readonly number[] => whereHeld(values, variable),
): number[][] {
  const batches: { members: number[]; combinations: Map<number, number> }[] = [];
  for (const variable of variables) {
    const [count, points] = [valueCount(values, variable), pointsOf(variable)];
    const batch =
      batches.find(({ combinations }) => points.every((point) => (combinations.get(point) ?? 0) * count <= most)) ??
      batches[batches.push({ members: [], combinations: new Map() }) - 1];
    batch.members.push(variable);
    for (const point of points) batch.combinations.set(point, (batch.combinations.get(point) ?? 1) * count);
  }
  return batches.map(({ members }) => members);
}
