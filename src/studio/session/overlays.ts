import { firstFew, listed } from '../../base/words.ts';
import type { Mark } from '../diagram/mark.ts';
import type { FollowedVariable } from '../analysis/data.ts';
import type { HeldLog } from '../analysis/log.ts';
import type { RepairPreview } from '../analysis/repair.ts';

const GUESSERS_NAMED = 2;
const CHANGES = {
  cover: 'new',
  disguise: 'renamed',
  reorder: 'moved',
  withhold: 'gets less data',
  release: 'no longer waits in vain',
  reassign: 'in another lane',
} as const;

export function repairMarks({ changes }: RepairPreview): Map<string, Mark> {
  return new Map(
    Array.from(changes, ([id, kind]) => [id, { classes: ['is-mended'], note: { text: CHANGES[kind], kind: 'holds' } }]),
  );
}

/** An element with several roles shows the first. */
export function variableMarks({ writers, readers, testers, shares = [] }: FollowedVariable): Map<string, Mark> {
  const handed = shares.flatMap(({ level, elements }) => (level === 'receives' ? elements : []));
  const telling = shares.flatMap(({ level, elements }) => (level === 'deduces' ? elements : []));
  const roles = [
    [writers, 'writes it', 'edit'],
    [testers, 'tests it', 'unsure'],
    [readers, 'reads it', 'low'],
    [handed, 'gets it', 'low'],
    [telling, 'gives it away', 'deduced'],
  ] as const;
  const marks = new Map<string, Mark>();
  for (const [ids, text, kind] of roles)
    for (const id of ids) if (!marks.has(id)) marks.set(id, { classes: [], ring: 'about', note: { text, kind } });
  return marks;
}

export function logMarks({ deviations, guessers }: HeldLog): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  for (const [id, count] of deviations) marks.set(id, { classes: [], badge: { kind: 'violated', count } });
  for (const [id, names] of guessers) {
    const text = `${listed(firstFew(names, GUESSERS_NAMED))} can guess it`;
    marks.set(id, { classes: [], ...marks.get(id), note: { text, kind: 'deduced' } });
  }
  return marks;
}
