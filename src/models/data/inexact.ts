import { groupBy } from '../../base/collections.ts';
import { quoted } from '../../base/words.ts';
import { dottedName } from '../expression/expression.ts';
import type { Approximation } from '../process/approximation.ts';
import type { Operation } from './compile.ts';
import type { Encounter, Onward, ProgramPoint } from './history.ts';
import type { DataProgram } from './program.ts';
import type { OpenQuestion } from './questions.ts';
import type { Slot } from './slots.ts';

/** These steps may be taken with values that cannot occur. */
export function addedBy(
  { flow }: DataProgram,
  steps: readonly number[],
  reason: string,
  remedy: string,
): Approximation {
  const { offset } = flow.net.elements[flow.net.transitions[steps[0]].element];
  const elements = flow.influencedBy(steps);
  return { direction: 'adds', offset, elements, addedMoves: steps, affectsCompletion: true, reason, remedy };
}

/** Covers every reading of these questions, in a net where their values are fresh. */
export function unsettled(program: DataProgram, questions: readonly OpenQuestion[]): Approximation {
  const steps = [...new Set(questions.flatMap(({ points }) => points.map(({ step }) => step)))];
  const [{ name }] = questions;
  const reason = `Nothing says who writes ${quoted(name)}, and there are too many such variables to try every reading.`;
  return addedBy(program, steps, reason, 'Name their writers with "writtenBy" under "data" in the spec file.');
}

/**
 * The writes in a script's branches are each made or passed by, whatever the others do. That may add runs if the branches
 * are not traced, or if they choose several variables that matter. `operations` has only the writes that do.
 */
export function guessedBranches(program: DataProgram, operations: readonly (readonly Operation[])[]): Approximation[] {
  const { transitions, elements } = program.flow.net;
  const steps = [...operations.keys()].filter((step) => {
    const chosen = operations[step].filter(({ author }) => author?.branching);
    const names = new Set(chosen.flatMap(({ writes }) => [...writes].map(({ use }) => use.name)));
    return names.size > 1 || chosen.some(({ author }) => author!.branching === 'guessed');
  });
  return [...groupBy(steps, (step) => transitions[step].element)].map(([element, own]) =>
    addedBy(
      program,
      own,
      `${quoted(elements[element].name)} has code whose branches are not followed, and they set variables that matter.`,
      'Set one variable in the branches of an "if" with "else", or draw the choice with a gateway.',
    ),
  );
}

/** A computation that is not followed may rule out values that the net allows, where something else bears on its variables. */
export function inexactTests(program: DataProgram): Approximation[] {
  const { history, flow, actions, compiler } = program;
  const all = [...history.all()].filter(({ operation }) => !operation.choice?.unfollowed);
  const tested = new Set(all.flatMap(({ operation }) => [...operation.tested]));
  const isPlain = ({ operation }: { operation: Operation }): boolean => !operation.computedFrom?.length;
  if (all.every(isPlain) && ![...tested].some(({ inputs }) => inputs?.length)) return [];
  const elementOf = ({ step }: ProgramPoint): number => flow.net.transitions[step].element;
  const testers = groupBy(
    all.flatMap((own) =>
      [...own.operation.tested].flatMap((slot) => [slot, ...(slot.inputs ?? [])].map((on) => ({ ...own, on }))),
    ),
    ({ on }) => on,
  );

  /** The variable that something earlier bears on too. `through` is the unknown result by which it is looked at, if any. */
  const sharedBefore = (
    point: ProgramPoint,
    start: Slot,
    through: Slot | undefined,
    seen: Set<Operation>,
  ): Slot | undefined => {
    let shared: Slot | undefined;
    const found = (slot: Slot | undefined): Onward => {
      shared = slot;
      return slot ? 'done' : [];
    };
    history.back(point, start, ({ operation, slot, ...here }: Encounter): Onward => {
      const { writes, kills, cases, computedFrom } = operation;
      if (writes.has(slot)) {
        if (computedFrom && !seen.has(operation)) {
          seen.add(operation);
          return found(computedFrom.map((input) => sharedBefore(here, input, slot, seen)).find(Boolean));
        }
        const values = cases.flatMap(({ updates }) =>
          updates.filter((own) => own.slot === slot).map(({ value }) => value),
        );
        if (through && values.some((value) => typeof value === 'number')) return found(slot);
        return [...values.filter((value) => typeof value === 'object'), ...(kills.has(slot) ? [] : [slot])];
      }
      if (operation.choice?.unfollowed) return [slot];
      if (operation.tested.has(through ?? slot)) return [];
      const bears =
        operation.tested.has(slot) ||
        slot.dependants.some((own) => operation.tested.has(own)) ||
        (computedFrom?.includes(slot) && [...writes].some((own) => tested.has(own)));
      return bears ? found(slot) : [slot];
    });
    // A test on a parallel path may come earlier too.
    const isBeside = ({ step, operation }: (typeof all)[number]): boolean =>
      !operation.tested.has(through!) && flow.areConcurrent(step, point.step);
    return shared ?? (through && testers.get(start)?.some(isBeside) ? start : undefined);
  };

  const doubts = all.flatMap(({ operation, ...point }) => {
    if (compiler.isTooLarge(actions[point.step][point.index]))
      return { point, reason: 'has a decision table whose rules can match in too many ways' };
    const shared = [...operation.tested]
      .flatMap((slot) => (slot.inputs?.length ? slot.inputs.map((input) => [input, slot]) : [[slot]]))
      .map(([slot, through]) => sharedBefore(point, slot, through, new Set()))
      .find(Boolean);
    if (!shared) return [];
    const name = shared.inputs ? 'a result' : quoted(dottedName(shared.use));
    return {
      point,
      reason: `depends on ${name}, as another step does, and a computation between the two is not followed`,
    };
  });
  return [...groupBy(doubts, ({ point }) => elementOf(point))].map(([element, own]) =>
    addedBy(
      program,
      [...new Set(own.map(({ point }) => point.step))],
      `${quoted(flow.net.elements[element].name)} ${own[0].reason}.`,
      'Compare variables with constants only, or let a task compute the result.',
    ),
  );
}
