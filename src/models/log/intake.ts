import { folded } from '../process/element.ts';
import { type CaseEvent, type EventFact, FACTS } from './event.ts';
import {
  ACTIVITY,
  CANCELLED,
  COUNTERSIGNER,
  detached,
  ELEMENT,
  FIRST_FACT,
  isNobody,
  LIFECYCLE,
  PERFORMER,
  ROLE,
  type Row,
  truthOf,
  TYPE,
  valueIn,
} from './fields.ts';
import { mayBeComplete, type RowType, rowTypeOf, stageOf, type WorkStage } from './stage.ts';

export interface LogCounts {
  cases: number;
  events: number;
  activities: number;
  performers: number;
  eventsWithoutPerformer: number;
}

/** What an activity is to the model. */
export interface Activity {
  /** The id of its task, if it is one. */
  readonly task?: string;
  /** A gateway or the like. */
  readonly isRouting?: boolean;
  readonly isAutomatic?: boolean;
}

/** What a row says, apart from its case and time. Rows that say the same share one. */
export interface Act extends Omit<CaseEvent, 'task' | 'time'> {
  readonly activity: string;
  readonly task?: string;
  readonly stage: WorkStage;
  readonly type?: RowType;
  readonly isRouting: boolean;
  /** The row names no performer, though a machine may stand in. */
  readonly isUnnamed: boolean;
}

export interface TimedAct {
  readonly act: Act;
  /** As written. */
  readonly time?: string;
  /** In milliseconds, if the time is one of the calendar. */
  instant?: number;
  /** An event surely comes before another if its `latest` is below the other's `earliest`. With no time, it is infinite. */
  earliest: number;
  latest: number;
}

export interface Case {
  readonly id: string;
  readonly rows: readonly TimedAct[];
  /** The work that was, or may have been, completed, in its likeliest order. */
  readonly events: readonly TimedAct[];
  /** Whether there is no other order, and no doubt about a completion. */
  readonly isCertain: boolean;
  /** The log shows that the case has not come to its end. */
  readonly isRunning: boolean;
}

/** Performs an automatic task, where the log names nobody. */
const MACHINE = '(automatic)';

interface ActTree {
  act: Act | undefined;
  /** By the next field that the row has, and its text. */
  readonly next: Map<string, ActTree>[];
}

/** Counts the rows of a log, and makes cases of them. */
export class Intake {
  /** Those that are work, by name. */
  readonly activities = new Map<string, Activity>();
  /** Events of tasks that record a start, a scheduling or the like. */
  unfinished = 0;
  /** Roughly the bytes that a reader keeps until the end. */
  heldBytes = 0;
  /** Whether the time between events matters, and not only their order. */
  needsDelays = false;
  readonly #meaningOf: (activity: string) => Activity;
  readonly #onCase: (own: Case) => void;
  readonly #acts: ActTree = { act: undefined, next: [] };
  /** One spelling for each person, by folded name and by the name as written. */
  readonly #spellings: Map<string, string>;
  readonly #people: Map<string, string>;
  /** As written. */
  readonly #performers = new Set<string>();
  #cases = 0;
  #events = 0;
  #unnamed = 0;

  constructor(meaningOf: (activity: string) => Activity, onCase: (own: Case) => void, people: readonly string[] = []) {
    this.#meaningOf = meaningOf;
    this.#onCase = onCase;
    this.#spellings = new Map(people.map((person) => [personKey(person), person]));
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

  /** Everyone whom the log or the staff list names. */
  get people(): string[] {
    return [...this.#spellings.values()];
  }

  /** The names that were taken for another spelling of someone else's. */
  get respelt(): [written: string, person: string][] {
    return [...this.#people].filter(([written, person]) => person !== '' && written.trim() !== person);
  }

  /** Whether the model or an earlier row has this activity. */
  knows(activity: string): boolean {
    return this.activities.has(activity) || this.#meaningOf(activity).task !== undefined;
  }

  add(row: Row): Act {
    let node = this.#acts;
    for (let field = ACTIVITY; field < row.length; field++) {
      const text = row[field];
      if (text === undefined) continue;
      const byText = (node.next[field] ??= new Map());
      let next = byText.get(text);
      if (!next) byText.set(detached(text), (next = { act: undefined, next: [] }));
      node = next;
    }
    const act = (node.act ??= this.#actOf(row.map((text) => text && detached(text))));
    this.#events++;
    if (act.isRouting) return act;
    if (act.isUnnamed) this.#unnamed++;
    if (act.task !== undefined && !mayBeComplete(act.stage)) this.unfinished++;
    return act;
  }

  /** Takes all the rows of a case, in their likeliest order. */
  endCase(id: string, rows: readonly TimedAct[]): void {
    this.#cases++;
    const events = rows.filter(({ act }) => !act.isRouting && mayBeComplete(act.stage));
    const isCertain = events.every(
      (row, at) => row.act.stage === 'complete' && (at === 0 || events[at - 1].latest < row.earliest),
    );
    this.#onCase({ id: detached(id), rows, events, isCertain, isRunning: isRunning(rows) });
  }

  #actOf(row: Row): Act {
    const type = rowTypeOf(row[TYPE]);
    const names = [valueIn(row[ACTIVITY]), valueIn(row[ELEMENT])].filter(Boolean);
    const meanings = names.map(this.#meaningOf);
    const known = meanings.findIndex(({ task }) => task !== undefined);
    const [activity = '', meaning = {}] = [names[Math.max(known, 0)], meanings[Math.max(known, 0)]];
    const mayBeTask = known >= 0 && !meanings[1]?.isRouting;
    const isRouting =
      type === 'wrapper' ||
      (!mayBeTask && (meanings.some((own) => own.isRouting) || (type !== undefined && type !== 'machine')));
    const stage = stageOf(row[LIFECYCLE], row[CANCELLED]);
    if (isRouting) return { activity, stage, type, isRouting, isUnnamed: false };

    this.activities.set(activity, meaning);
    const person = this.#person(row[PERFORMER]) || undefined;
    if (person !== undefined) this.#performers.add(row[PERFORMER]!);
    let facts: Partial<Record<EventFact, boolean>> | undefined;
    FACTS.forEach((fact, index) => {
      const text = row[FIRST_FACT + index];
      if (text) (facts ??= {})[fact] = truthOf(text);
    });
    const role = valueIn(row[ROLE]);
    // In an engine's table, work that is still open or was dropped may never have had an assignee.
    const isPending = row[ELEMENT] !== undefined && (stage === 'started' || stage === 'dropped');
    return {
      activity,
      task: meaning.task,
      stage,
      type,
      isRouting,
      isUnnamed: person === undefined,
      performer: person ?? (meaning.isAutomatic || type !== undefined || isPending ? MACHINE : undefined),
      countersigner: this.#person(row[COUNTERSIGNER]),
      roles: role ? [role, ...role.split(/[,;|]/)].map((own) => own.trim()) : undefined,
      facts,
    };
  }

  /** "Ann" and "ann " are one person. So are 112 and 112.0, as pandas writes it in a column that has gaps. */
  #person(name: string | undefined): string | undefined {
    if (name === undefined) return undefined;
    let person = this.#people.get(name);
    if (person !== undefined) return person;
    const plain = name.trim().replace(/^(\d+)\.0$/, '$1');
    person = isNobody(plain) ? '' : (this.#spellings.get(personKey(plain)) ?? plain);
    if (person !== '') this.#spellings.set(personKey(plain), person);
    this.#people.set(name, person);
    return person;
  }
}

/** It has a start event and no end event, work that was begun and not ended, or work that waits at its very end. */
function isRunning(rows: readonly TimedAct[]): boolean {
  let begun: Set<string> | undefined;
  let hasStart = false;
  let hasEnd = false;
  for (const { act } of rows) {
    hasStart ||= act.type === 'start';
    hasEnd ||= act.type === 'end';
    if (act.stage === 'started' || act.stage === 'unended') (begun ??= new Set()).add(act.activity);
    else if (act.stage !== 'ready') begun?.delete(act.activity);
  }
  return (hasStart && !hasEnd) || Boolean(begun?.size) || rows.at(-1)?.act.stage === 'ready';
}

/** Without what does not show, and with wide letters as plain ones. Else one person could pass for two. */
function personKey(name: string): string {
  return folded(name.normalize('NFKC').replace(/[\0\p{Cf}]/gu, ''));
}
