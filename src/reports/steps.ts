import { counted } from '../base/words.ts';

/** A model can have as many findings as tasks, so whole runs would make a report grow with the square of its size. */
export const STEPS_SHOWN = 100;

/** The end of a run, which is where its finding shows. */
export function lastSteps(steps: readonly string[]): readonly string[] {
  const earlier = steps.length - STEPS_SHOWN;
  return earlier > 0 ? [`(${counted(earlier, 'earlier step')})`, ...steps.slice(earlier)] : steps;
}
