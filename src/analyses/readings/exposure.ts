import { groupBy } from '../../base/collections.ts';
import { firstFew, listed, quoted } from '../../base/words.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import { DATA_LEVELS, type DataExposure, type ObserverData } from '../data/result.ts';
import type { Deduction, ExposureAnswer, ObserverExposure } from '../exposure/result.ts';
import { assumedIn, assumptionText } from './explain.ts';

type Party = ObserverExposure & ObserverData;

export interface ReadingExposure extends Pick<ExposureAnswer, 'settled'> {
  observers: Party[];
}

const MAX_NAMES = 4;

const keyOf = ({ task, stage, fact }: Pick<Deduction, 'task' | 'stage' | 'fact'>): string => `${fact} ${stage} ${task}`;

function distinct<T>(items: readonly T[], key: (item: T) => string): T[] {
  return Array.from(groupBy(items, key).values(), ([first]) => first);
}

/** Any other doubt outweighs one that rests only on what the party fills in. */
function doubtsFirst<Own extends { isByEntries?: true }>(unsure: readonly Own[]): Own[] {
  return unsure.toSorted((a, b) => Number(a.isByEntries ?? false) - Number(b.isByEntries ?? false));
}

/** What each observer learns in any of the readings, and notes on what that assumes. */
export function exposureAcross(
  readings: readonly ProcessModel[],
  found: readonly ReadingExposure[],
): ReadingExposure & { notes: string[] } {
  const byObserver = found[0].observers.map((_, at) => found.map(({ observers }) => observers[at]));
  const settledIn = found.map(({ settled }) => new Set(settled.map(keyOf)));
  return {
    observers: byObserver.map(merged),
    settled: found[0].settled.filter((own) => settledIn.every((keys) => keys.has(keyOf(own)))),
    notes: notesOn(readings, byObserver),
  };
}

function merged(all: readonly Party[]): Party {
  const evidence: ObserverExposure['evidence'] = [];
  const known = new Set<string>();
  const deductions = (list: 'learns' | 'mayLearn'): Deduction[] =>
    all.flatMap((own) =>
      own[list].flatMap((deduction) => {
        if (known.has(keyOf(deduction))) return [];
        known.add(keyOf(deduction));
        const shown = own.evidence[deduction.evidence];
        return {
          ...deduction,
          evidence: evidence.includes(shown) ? evidence.indexOf(shown) : evidence.push(shown) - 1,
        };
      }),
    );
  const strongest = (cells: readonly DataExposure[]): DataExposure => {
    const [best] = cells.toSorted((a, b) => DATA_LEVELS.indexOf(a.level) - DATA_LEVELS.indexOf(b.level));
    return best.deduced
      ? {
          ...best,
          deduced: distinct(
            cells.flatMap(({ deduced = [] }) => deduced),
            ({ text }) => text,
          ),
        }
      : best;
  };
  const stopped = all.find(({ reason }) => reason !== undefined);
  const data = Array.from(
    groupBy(
      all.flatMap((own) => own.data),
      ({ name }) => name,
    ).values(),
    strongest,
  );
  const isSure = (name: string): boolean => data.some((own) => own.name === name && own.level !== 'depends');
  const unsureData = distinct(doubtsFirst(all.flatMap((own) => own.unsureData ?? [])), ({ name }) => name).filter(
    ({ name }) => !isSure(name),
  );
  return {
    ...(stopped ?? all[0]),
    learns: deductions('learns'),
    mayLearn: deductions('mayLearn'),
    evidence,
    unsure: distinct(doubtsFirst(all.flatMap(({ unsure }) => unsure)), ({ task, stage }) => `${stage} ${task}`),
    ...(stopped && { undecided: [...new Set(all.flatMap(({ undecided = [] }) => undecided))] }),
    data,
    unsureData: unsureData.length > 0 ? unsureData : undefined,
  };
}

function notesOn(readings: readonly ProcessModel[], byObserver: readonly (readonly Party[])[]): string[] {
  const { elements } = readings[0].net;
  const names = new Map(elements.map(({ id, name }) => [id, name]));
  const resting = byObserver.flatMap((all) => {
    const subjects = all.map(
      ({ learns, data }) =>
        new Map([
          ...learns.map((own) => [keyOf(own), names.get(own.task)!] as const),
          ...data.flatMap(({ name, level }) => (level === 'deduces' ? [[name, name] as const] : [])),
        ]),
    );
    return [...new Map(subjects.flatMap((own) => [...own]))].flatMap(([key, subject]) => {
      const reading = readings[subjects.findIndex((own) => own.has(key))];
      const without = readings.filter((_, at) => !subjects[at].has(key));
      return assumedIn(reading, without).map((assumed) => ({
        observer: all[0].name,
        subject,
        ...assumptionText(assumed, elements),
      }));
    });
  });
  return Array.from(groupBy(resting, ({ text }) => text).values(), (own) => {
    const few = (items: readonly string[]): string => listed(firstFew([...new Set(items)], MAX_NAMES));
    const [who, what] = [few(own.map(({ observer }) => observer)), few(own.map(({ subject }) => quoted(subject)))];
    return `What ${who} can deduce about ${what} assumes that ${own[0].text}. If not, state ${own[0].line} in the spec file.`;
  });
}
