import type { Budget } from '../../../base/budget.ts';
import { touching } from '../../../models/process/doubt.ts';
import { isDead } from '../../behaviour/state-space.ts';
import { type Observer, type Sign, watchedBy } from '../observer/observer.ts';
import { endingsOf } from '../space/endings.ts';
import { exploreForTasks, TaskSpace } from './task-space.ts';

/**
 * An observer who sees work that overlaps itself can see more instances than the model follows exactly. An alibi is
 * still real if it has the same sequence of `replayedMoves` as the real run. So this observer sees each of those moves,
 * up to the end of the case, and their approximations are gone from its model. What is kept from it is kept from the
 * one given.
 */
export function replayingObserver(
  { behaviour, semantics, limit }: TaskSpace,
  observer: Observer,
  budget: Budget,
): { taskSpace: TaskSpace; observer: Observer } | undefined {
  const replayed = touching(behaviour, { elements: watchedBy(behaviour, observer), dependsOnEnds: false }).filter(
    (one) => one.direction === 'adds' && one.replayedMoves && !one.affectsCompletion && !one.spreadsByData,
  );
  if (replayed.length === 0 || limit || semantics !== 'interleaving' || observer.rules.length > 0) return undefined;
  const sight = new Map(observer.sight);
  for (const move of new Set(replayed.flatMap(({ replayedMoves }) => replayedMoves!))) {
    // No name has a line break.
    const sign: Sign = { kind: 'label', text: `\n${move}`, id: '' };
    sight.set(move, [...(sight.get(move) ?? []), sign]);
  }
  const stronger = { ...observer, sight, noticesSilence: true };
  const approximations = behaviour.approximations.filter((one) => !replayed.includes(one));
  const trusted = { ...behaviour, approximations };
  const explored = exploreForTasks(trusted, stronger, semantics, budget);
  // Of a case that never ends, the alibi would repeat only a part.
  if (!endingsOf(explored.space).last.every((state) => isDead(explored.space, state))) return undefined;
  return { taskSpace: new TaskSpace(trusted, semantics, explored, budget), observer: stronger };
}
