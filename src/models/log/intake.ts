import { folded } from '../selector.ts';
import { type CaseEvent, type Fact, FACTS } from './event.ts';

export const FIELDS = [
  'case',
  'activity',
  'performer',
  'time',
  'lifecycle',
  'countersigner',
  'role',
  ...FACTS,
] as const;
export type Field = (typeof FIELDS)[number];

/** The column or attribute that holds a field, where it is not the usual one. An empty name means none. */
export type Columns = Readonly<Partial<Record<Field, string>>>;

/** One event as the file has it, in the order of `FIELDS`. */
export type Row = (string | undefined)[];
export const [CASE, ACTIVITY, PERFORMER, TIME, LIFECYCLE, COUNTERSIGNER, ROLE, FIRST_FACT] = FIELDS.keys();

export interface LogCounts {
  cases: number;
  events: number;
  activities: number;
  performers: number;
  eventsWithoutPerformer: number;
}

/** What exporters write where there is no value. */
export const BLANKS = new Set([
  '',
  ...'- #N/A #REF! #VALUE! N/A n/a NA NaN nan None NULL null UNKNOWN unknown NOT_SET __INVALID__'.split(' '),
]);
const TRUTHS = new Map([
  ...['true', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

/** A piece of a long string keeps the whole in memory. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}

/** Counts the rows of a log, and makes events of those that matter. */
export class Intake {
  /** Each activity, with the task that is wanted of it, if any. */
  readonly activities = new Map<string, string | undefined>();
  /** Events of wanted tasks that record a start, a scheduling or the like. */
  unfinished = 0;
  /** Events and cases that a reader keeps until the end. */
  held = 0;
  readonly #taskOf: (activity: string) => string | undefined;
  readonly #onCase: (id: string, events: readonly CaseEvent[]) => void;
  /** One spelling for each person, by folded name and by the name as written. */
  readonly #spellings: Map<string, string>;
  readonly #people: Map<string, string>;
  /** As written. */
  readonly #performers = new Set<string>();
  #cases = 0;
  #events = 0;
  #unnamed = 0;

  constructor(
    taskOf: (activity: string) => string | undefined,
    onCase: (id: string, events: readonly CaseEvent[]) => void,
    people: readonly string[] = [],
  ) {
    this.#taskOf = taskOf;
    this.#onCase = onCase;
    this.#spellings = new Map(people.map((person) => [folded(person), person]));
    this.#people = new Map(people.map((person) => [person, person]));
  }

  get counts(): LogCounts {
    return {
      cases: this.#cases,
      events: this.#events,
      activities: this.activities.size,
      performers: this.#performers.size,
      eventsWithoutPerformer: this.#unnamed,
    };
  }

  /** The names that were taken for another spelling of someone else's. */
  get respelt(): [written: string, person: string][] {
    return [...this.#people].filter(([written, person]) => person !== '' && written.trim() !== person);
  }

  event(row: Row): CaseEvent | undefined {
    this.#events++;
    const performer = this.#person(row[PERFORMER]) || undefined;
    if (performer === undefined) this.#unnamed++;
    else if (!this.#performers.has(row[PERFORMER]!)) this.#performers.add(detached(row[PERFORMER]!));
    const activity = row[ACTIVITY]!;
    if (!this.activities.has(activity)) this.activities.set(detached(activity), this.#taskOf(activity));
    const task = this.activities.get(activity);
    if (task === undefined) return undefined;
    const [lifecycle, role] = [row[LIFECYCLE], row[ROLE]];
    if (lifecycle && !/^\s*complete/i.test(lifecycle)) return void this.unfinished++;
    let facts: Partial<Record<Fact, boolean>> | undefined;
    FACTS.forEach((fact, index) => {
      const text = row[FIRST_FACT + index];
      if (text) (facts ??= {})[fact] = TRUTHS.get(text.trim().toLowerCase());
    });
    const roles = role ? [role, ...role.split(/[,;|]/)].map((own) => own.trim()) : undefined;
    return { task, performer, countersigner: this.#person(row[COUNTERSIGNER]), roles, time: row[TIME], facts };
  }

  endCase(id: string, events: readonly CaseEvent[]): void {
    this.#cases++;
    this.#onCase(id, events);
  }

  /** "Ann" and "ann " are one person. */
  #person(written: string | undefined): string | undefined {
    if (written === undefined) return undefined;
    let person = this.#people.get(written);
    if (person !== undefined) return person;
    const name = detached(written);
    person = BLANKS.has(name.trim()) ? '' : (this.#spellings.get(folded(name)) ?? name.trim());
    if (person !== '') this.#spellings.set(folded(name), person);
    this.#people.set(name, person);
    return person;
  }
}
