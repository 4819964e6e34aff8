import type { CellWrite, VariableWrite } from '../../models/data/variables.ts';

/** How much of a value is left in another: all of it, an exact function of it, or something that the files do not tell. */
export const [COPIED, EXACT, OPAQUE] = [0, 1, 2];

/** Where a value comes from. Without `write`, the case starts with it. */
export interface ValueOrigin {
  readonly variable: number;
  readonly write?: VariableWrite;
}

/** A cell has the value, or something made from it. */
export interface ValueHolder {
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
  before: readonly ValueHolder[],
  writes: readonly CellWrite[],
  origin: ValueOrigin,
): readonly ValueHolder[] {
  if (writes.length === 0) return before;
  let held = before;
  // What code or a person fills in is made from what they were given, and not from the other fields.
  let given = before;
  for (const { write, to, from, mayKeep } of writes) {
    const made = (write?.how === 'free' ? given : held).flatMap(
      ({ cell, fidelity, writes: earlier }): ValueHolder[] => {
        if (!write || (cell === UNWRITTEN ? write !== origin.write : !from.includes(cell))) return [];
        if (cell === UNWRITTEN) return [{ cell: to, fidelity, writes: [] }];
        return [{ cell: to, fidelity: Math.max(fidelity, LOSSES[write.how]), writes: [...earlier, write] }];
      },
    );
    held = withHolders(mayKeep ? held : held.filter(({ cell }) => cell !== to), made);
    if (write?.how !== 'free') given = withHolders(given, made);
  }
  return held;
}

export function written(held: readonly ValueHolder[]): readonly ValueHolder[] {
  return held.filter(({ cell }) => cell !== UNWRITTEN);
}

/** The cells that have the very value, in order. */
export function copiesIn(held: readonly ValueHolder[]): number[] {
  return written(held)
    .flatMap(({ cell, fidelity }) => (fidelity === COPIED ? cell : []))
    .sort((a, b) => a - b);
}

export function withHolders<Own extends ValueHolder>(known: readonly Own[], more: readonly Own[]): readonly Own[] {
  return more.reduce(
    (all, own) =>
      all.some(({ cell, fidelity }) => cell === own.cell && fidelity === own.fidelity) ? all : [...all, own],
    known,
  );
}
