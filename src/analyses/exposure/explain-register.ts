import { groupBy } from '../../base/collections.ts';
import type { Detail } from '../../base/finding.ts';
import { counted, firstFew, listed } from '../../base/words.ts';
import type { Participant } from '../../models/process/element.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import type { DataExposure } from '../data/result.ts';
import { waysText } from '../data/words.ts';
import type { Observer } from '../opacity/observer/observer.ts';
import { isPositive } from '../opacity/task/secret.ts';
import { factText, verbOf } from '../opacity/task/words.ts';
import type { Subjects } from './explain-subjects.ts';
import { type RegisterRow, ROW_KINDS } from './register-row.ts';
import type { Deduction, ObserverExposure } from './result.ts';

const LEVELS = { receives: 'the value', deduces: 'something of the value', depends: 'what is computed from it' };
const STEPS_TOLD = 6;
const NAMES_TOLD = 4;

/** What matters of one observer's results, the weightiest first. With `isWhole`, also what is plain to anyone. */
export function registerRows(
  behaviour: Behaviour,
  observer: Observer,
  found: ObserverExposure,
  subjects: Subjects,
  isWhole: boolean,
): RegisterRow[] {
  const { name, learns, mayLearn, unsure, reason, data = [], unsureData = [] } = found;
  const plain = isWhole ? new Set<string>() : correspondents(behaviour, observer.participants ?? []);
  const [sure, possible] = [learns, mayLearn].map((own) => own.filter(({ task }) => !plain.has(task)));
  const told = new Set([...learns, ...mayLearn].map(({ task }) => task));
  const open = [
    ...unsureData.map(({ name: about, reason: how }) => ({ about, how })),
    ...unsure.flatMap(({ task, reason: how }) => (told.has(task) ? [] : [{ about: subjects.name(task), how }])),
    ...(reason === undefined ? [] : [{ about: 'the rest', how: reason }]),
  ];
  const rows: Omit<RegisterRow, 'party'>[] = [
    ...dataRows(data, subjects),
    ...taskRows(sure, found, subjects, isWhole),
    ...taskRows(possible, found, subjects, isWhole).map((row) => ({ ...row, isUnsure: true as const })),
    ...[...groupBy(open, ({ how }) => how)].map(([how, own]) => ({
      kind: 'undecided' as const,
      about: [...new Set(own.map(({ about }) => about))],
      learns: 'not known',
      how,
      isUnsure: true as const,
    })),
  ];
  const side = isOutside(behaviour, observer.participants ?? []) && { isOutside: true as const };
  return rows.map((row) => ({ party: name, ...side, ...row })).sort(byWeight);
}

export function byWeight(a: RegisterRow, b: RegisterRow): number {
  const weight = ({ kind, isUnsure }: RegisterRow): number =>
    ROW_KINDS.indexOf(kind) + (isUnsure ? ROW_KINDS.length : 0);
  return weight(a) - weight(b);
}

/** Of two parties' rows, each sorted by weight: outside parties first, then those who learn data, then who learns more. */
export function byConcern(a: readonly RegisterRow[], b: readonly RegisterRow[]): number {
  const outside = (rows: readonly RegisterRow[]): number => +rows.some((row) => row.isOutside);
  if (a.length === 0 || b.length === 0) return b.length - a.length;
  return outside(b) - outside(a) || byWeight(a[0], b[0]) || b.length - a.length;
}

export function learntText({ learns, isUnsure, kind }: RegisterRow): string {
  return isUnsure && kind !== 'undecided' ? `${learns} (?)` : learns;
}

/** `first` gives a further column, before the others. */
export function registerTable<Row extends RegisterRow>(
  rows: readonly Row[],
  first?: { heading: string; cell: (row: Row) => string },
): Detail {
  return {
    header: [...(first ? [first.heading] : []), 'about', 'it learns', 'how'],
    rows: rows.map((row) => [
      ...(first ? [first.cell(row)] : []),
      (row.kind === 'data' ? 'data: ' : '') +
        listed(firstFew(row.about, row.about.length > NAMES_TOLD ? NAMES_TOLD - 1 : NAMES_TOLD)),
      learntText(row),
      row.how,
    ]),
  };
}

/** As in "2 variables and 1 task". Empty if nothing is sure. */
export function extentText(rows: readonly RegisterRow[]): string {
  const nouns = { data: 'variable', task: 'task', event: 'event' };
  const sure = groupBy(rows, ({ kind, isUnsure }) => (isUnsure ? '' : kind));
  const parts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const count = sure.get(kind as RegisterRow['kind'])?.reduce((sum, { about }) => sum + about.length, 0);
    return count ? [counted(count, noun)] : [];
  });
  return listed(parts);
}

export function dataWords(
  { level, ways, deduced: [deduction] = [] }: DataExposure,
  subjects: Subjects,
): Pick<RegisterRow, 'learns' | 'how'> {
  if (deduction) return { learns: `that ${deduction.text}`, how: sightText(subjects.sight(deduction.seen)) };
  const [{ computedFrom, relatedTo, by } = {}] = level === 'depends' ? ways : [];
  const isOfItsMaking = (computedFrom ?? relatedTo) !== undefined || by === 'write';
  const learns = isOfItsMaking ? 'something of how it is made' : LEVELS[level];
  return { learns, how: waysText(ways.slice(0, 1), (id) => subjects.phrase(id)) };
}

/** Variables that come the same way share a row. */
function dataRows(data: readonly DataExposure[], subjects: Subjects): Omit<RegisterRow, 'party'>[] {
  const levels = Object.keys(LEVELS);
  const told = data
    .toSorted((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level))
    .map((one) => ({ name: one.name, ...dataWords(one, subjects) }));
  return [...groupBy(told, ({ learns, how }) => `${learns} ${how}`).values()].map((own) => ({
    kind: 'data',
    about: own.map(({ name }) => name),
    learns: own[0].learns,
    how: own[0].how,
  }));
}

function sightText(seen: readonly string[]): string {
  const steps = seen.length > STEPS_TOLD ? ['…', ...seen.slice(1 - STEPS_TOLD)] : seen;
  return `it sees ${steps.join(' → ') || '(nothing)'}`;
}

function taskRows(
  deductions: readonly Deduction[],
  { evidence }: ObserverExposure,
  subjects: Subjects,
  isWhole: boolean,
): Omit<RegisterRow, 'party'>[] {
  const sights = evidence.map(({ seen }) => seen.join('\n'));
  const byTask = [...groupBy(deductions, ({ task }) => task).values()];
  const together = groupBy(byTask, (own) =>
    own
      .map((one) => `${one.fact} ${one.stage} ${sights[one.evidence]}`)
      .sort()
      .join(),
  );
  return [...together.values()].map((group) => {
    const ids = group.map(([{ task }]) => task);
    const tasks = ids.filter((id) => !subjects.isEvent(id));
    // An event that goes with a task says no more than the task.
    const told = tasks.length > 0 && !isWhole ? tasks : ids;
    const about = told.map((id) => subjects.label(id));
    const shown = group[0].find(({ fact }) => isPositive(fact)) ?? group[0][0];
    const stages = [...groupBy(group[0], ({ stage }) => stage).values()];
    const [pronoun, ending] = about.length === 1 ? ['it', 's'] : ['they', ''];
    const learns = stages.map((facts) =>
      facts.length > 1
        ? `whether ${pronoun} ${verbOf(facts[0].stage)}${ending}`
        : `that ${pronoun} ${factText(facts[0], about.length)}`,
    );
    const how = sightText(subjects.sight(evidence[shown.evidence].seen));
    return { kind: tasks.length > 0 ? 'task' : 'event', about, learns: listed(learns), how };
  });
}

/** The elements at the far end of a party's own messages: to get a mail is to know that it was sent. */
function correspondents(
  { messages, moves, elements, participants }: Behaviour,
  own: readonly Participant[],
): Set<string> {
  const isOwn = (at: number): boolean => own.includes(participants[at]);
  const ends = messages.flatMap(({ name, senders, receivers, sentBy, receivedBy }) =>
    [...(receivers.some(isOwn) ? sentBy : []), ...(senders.some(isOwn) ? receivedBy : [])].map((move) => ({
      name,
      id: elements[moves[move].element].id,
    })),
  );
  // Where several send messages that look alike, to tell which one did is a deduction.
  const alone = [...groupBy(ends, ({ name }) => name).values()].filter((alike) =>
    alike.every(({ id }) => id === alike[0].id),
  );
  return new Set(alone.map(([{ id }]) => id));
}

/** The owner of a model is taken to be the pool that an engine runs or, of several or none, the one with the most elements. */
function isOutside({ participants }: Behaviour, own: readonly Participant[]): boolean {
  const assigned = new Set(
    participants.flatMap(({ kind, members }) => (kind === 'pool' || kind === 'lane' ? [] : members)),
  );
  const isRun = ({ members }: Participant): number => +members.some((member) => assigned.has(member));
  const [home] = participants
    .filter(({ kind }) => kind === 'pool')
    .sort((a, b) => isRun(b) - isRun(a) || b.members.length - a.members.length);
  const atHome = new Set(home?.members);
  const isAway = ({ kind, members }: Participant): boolean =>
    atHome.size > 0 ? !members.some((member) => atHome.has(member)) : kind === 'pool';
  return own.some(({ kind }) => kind === 'worker') || (own.length > 0 && own.every(isAway));
}
