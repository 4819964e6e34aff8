import type { Alignment } from './aligner.ts';
import { NO_MOVE } from './cheapest-paths.ts';
import { type LabelledNet, UNSEEN } from './flow.ts';
import type { LabelTrace } from './trace.ts';

/**
 * `unfinished`: the case stops before the task. `early`: it came before `other`, which the model puts first. `misplaced`:
 * it came at another point than the model's. `unexpected`: the case's route has no room for it. `foreign`: it is no task.
 */
export type DeviationKind = 'skipped' | 'unfinished' | 'repeated' | 'early' | 'misplaced' | 'unexpected' | 'foreign';

export interface LabelDeviation {
  readonly kind: DeviationKind;
  readonly label: number;
  readonly other?: number;
}

/** What went wrong in a case, as a person would put it. One deviation may account for several moves. */
export function deviationsIn(
  { events, transitions }: Alignment,
  { labels, loose }: LabelTrace,
  flow: LabelledNet,
  followers: (label: number) => ReadonlySet<number>,
  isTask: (label: number) => boolean,
): LabelDeviation[] {
  const moves = events.map((event, at) => ({ event, transition: transitions[at] }));
  const counted = moves.filter(({ event, transition }) =>
    transition === NO_MOVE ? !loose?.[event].isOptional : flow.labels[transition] !== UNSEEN,
  );
  const [skipped, extra, matched] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const happened: number[] = [];
  for (const { event, transition } of counted) {
    if (event === NO_MOVE) skipped.add(flow.labels[transition]);
    else {
      happened.push(labels[event]);
      (transition === NO_MOVE ? extra : matched).add(labels[event]);
    }
  }
  const lastEvent = counted.findLastIndex(({ event }) => event !== NO_MOVE);
  const comesOnlyBefore = (first: number, second: number): boolean =>
    followers(first).has(second) && !followers(second).has(first);

  const found = new Map<string, LabelDeviation>();
  const add = (kind: DeviationKind, label: number, other?: number): unknown =>
    found.set(`${kind} ${label} ${other}`, { kind, label, other });
  let past = 0;
  counted.forEach(({ event, transition }, at) => {
    if (event === NO_MOVE) {
      const label = flow.labels[transition];
      if (!extra.has(label)) add(at > lastEvent ? 'unfinished' : 'skipped', label);
      return;
    }
    const [label, place] = [labels[event], past++];
    if (transition !== NO_MOVE) return;
    if (!isTask(label)) return add('foreign', label);
    if (matched.has(label) && !skipped.has(label)) return add('repeated', label);
    const overtaken = happened.find((other, own) => own > place && comesOnlyBefore(other, label));
    if (overtaken !== undefined) return add('early', label, overtaken);
    const overtaker = happened.findLast((other, own) => own < place && comesOnlyBefore(label, other));
    if (overtaker !== undefined) return add('early', overtaker, label);
    return add(skipped.has(label) ? 'misplaced' : 'unexpected', label);
  });
  return [...found.values()];
}
