import type { CellWrite, VariableWrite } from '../../models/data/variables.ts';

/** How much of a value is left in another: all of it, an exact function of it, or something that the files do not tell. */
export const [COPIED, EXACT, OPAQUE] = [0, 1, 2];

/** Where a value comes from. Without `write`, the case starts with it. */
export interface ValueOrigin {
  readonly variable: number;
  readonly write?: VariableWrite;
}

/** A cell has the value, or something made from it. */
export interface Holder {
  readonly cell: number;
  readonly fidelity: number;
  /** Those that passed the value on. */
  readonly writes: readonly VariableWrite[];
}

/** The cell of a value that is about to be written. */
export const UNWRITTEN = -1;

const LOSSES = { copy: COPIED, constant: EXACT, table: EXACT, free: OPAQUE, computed: OPAQUE } as const;

/** What holds the value after these writes. */
export function passOn(
  before: readonly Holder[],
  writes: readonly CellWrite[],
  origin: ValueOrigin,
): readonly Holder[] {
  if (writes.length === 0) return before;
  let held = before;
  // What code or a person fills in is made from what they were given, and not from the other fields.
  let given = before;
  for (const { write, to, from, mayKeep } of writes) {
    const made = (write?.how === 'free' ? given : held).flatMap(({ cell, fidelity, writes: earlier }): Holder[] => {
      if (!write || (cell === UNWRITTEN ? write !== origin.write : !from.includes(cell))) return [];
      if (cell === UNWRITTEN) return [{ cell: to, fidelity, writes: [] }];
      return [{ cell: to, fidelity: Math.max(fidelity, LOSSES[write.how]), writes: [...earlier, write] }];
    });
    held = merged(mayKeep ? held : held.filter(({ cell }) => cell !== to), made);
    if (write?.how !== 'free') given = merged(given, made);
  }
  return held;
}

export function written(held: readonly Holder[]): readonly Holder[] {
  return held.filter(({ cell }) => cell !== UNWRITTEN);
}

/** The cells that have the very value, in order. */
export function copiesIn(held: readonly Holder[]): number[] {
  return written(held)
    .flatMap(({ cell, fidelity }) => (fidelity === COPIED ? cell : []))
    .sort((a, b) => a - b);
}

export function merged<Own extends Holder>(known: readonly Own[], more: readonly Own[]): readonly Own[] {
  return more.reduce(
    (all, own) =>
      all.some(({ cell, fidelity }) => cell === own.cell && fidelity === own.fidelity) ? all : [...all, own],
    known,
  );
}
