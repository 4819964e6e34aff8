import { type Verdict, worstVerdict } from '../../../base/finding.ts';
import { InputError } from '../../../base/problem.ts';
import { counted, listed, offerNearest, quoted } from '../../../base/words.ts';
import { type Columns, detached, Intake, type LogCounts } from '../../../models/log/intake.ts';
import { readLog } from '../../../models/log/read.ts';
import type { LogFile } from '../../../models/log/text.ts';
import { folded } from '../../../models/selector.ts';
import { type Control, type ControlKind, controlLabel, type Task } from './control.ts';
import { attributeOf, type CaseEvent, type Judgement, judgeOf } from './meaning.ts';
import type { Staff } from './staff.ts';

/** A case, with the event that broke a control or left it in doubt. */
export interface CaseEntry {
  case: string;
  task: string;
  performer?: string;
  countersigner?: string;
  time?: string;
  /** What the log would have to say to settle it. */
  missing?: string;
}

export interface ControlAudit {
  control: string;
  kind: ControlKind;
  tasks: string[];
  verdict: Verdict;
  /** Why the verdict is `unknown`, if no case is. */
  reason?: string;
  /** How many cases have one of its tasks. */
  cases: number;
  violated: CaseEntry[];
  unknown: CaseEntry[];
}

export interface Audit {
  verdict: Verdict;
  log: LogCounts & { file: string };
  cases: Record<'clean' | 'violated' | 'unknown', number>;
  controls: ControlAudit[];
}

export interface AuditOptions {
  staff?: Staff;
  columns?: Columns;
  /** Task ids, for activities that the log calls by other names. */
  aliases?: ReadonlyMap<string, string>;
  notes: string[];
  /** With the events read, and roughly the bytes held. */
  onProgress?: (events: number, bytes: number) => void;
}

/** Generous, so that the budget ends before the JavaScript heap does. */
const BYTES_PER_RECORD = 1000;
const ABOUT_PEOPLE = new Set<ControlKind>(['Separate', 'Bind', 'Countersign', 'RequireRole', 'StepUp', 'AuditLog']);

/** Holds each case of the log to each control. */
export async function auditLog(
  log: LogFile,
  controls: readonly Control[],
  tasks: readonly Task[],
  { staff, columns = {}, aliases = new Map(), notes, onProgress }: AuditOptions,
): Promise<Audit> {
  const index = new TaskIndex(tasks, aliases);
  const watches = controls.map((control) => new Watch(control, index, staff));
  const wanted = new Set(watches.flatMap(({ ids }) => ids));
  const seen = new Set<string>();
  const cases = { clean: 0, violated: 0, unknown: 0 };
  const taskOf = (activity: string): string | undefined => [index.find(activity)].find((id) => wanted.has(id!));
  const takeCase = (id: string, events: readonly CaseEvent[]): void => {
    for (const { task } of events) seen.add(task);
    const verdict = worstVerdict(watches.map((watch) => watch.take(id, events)));
    cases[verdict === 'holds' ? 'clean' : verdict]++;
  };
  const intake = new Intake(taskOf, takeCase, staff?.people);
  await readLog(log, columns, intake, () => {
    const held = watches.reduce(
      (sum, { entries }) => sum + entries.violated.length + entries.unknown.length,
      intake.held,
    );
    onProgress?.(intake.counts.events, held * BYTES_PER_RECORD);
  });

  const strangers = [...intake.activities.keys()].filter((activity) => index.find(activity) === undefined);
  if (strangers.length === intake.activities.size) {
    throw new InputError({
      code: 'audit/no-match',
      message: `No activity of the log is a task of the model. It has ${some(strangers)}.`,
      remedy: 'Join them with --alias ACTIVITY=TASK, or name the right column with --column activity=HEADING.',
      file: log.name,
    });
  }
  const recorded = new Set(intake.activities.values());
  const doubtAbout = ({ id, name }: Task): string | undefined => {
    if (seen.has(index.find(id)!)) return undefined;
    if (recorded.has(index.find(id))) return `no event of ${quoted(name)} is marked "complete"`;
    if (strangers.length === 0) return undefined;
    return `the log never has ${quoted(name)}, perhaps because it calls it otherwise. ${offerNearest(name, strangers)} Join them with --alias ACTIVITY=TASK.`;
  };
  const results = watches.map((watch, at) => watch.result(controls[at].tasks.map(doubtAbout).find(Boolean)));
  if (strangers.length > 0) notes.push(`The model has no task for ${some(strangers)}.`);
  const [respelt] = intake.respelt;
  if (respelt) notes.push(`Names that differ only in case or spaces, such as ${some(respelt)}, count as one person.`);
  if (intake.unfinished > 0)
    notes.push(`Left out: ${counted(intake.unfinished, 'event')} whose lifecycle transition is not "complete".`);
  for (const { id, name } of tasks)
    if (index.find(id) !== id && wanted.has(index.find(id)!))
      notes.push(`The tasks named ${quoted(name)} count as one.`);
  const verdict = worstVerdict(results.map((result) => result.verdict));
  // A control whose task may go by another name has not been checked in any case.
  if (results.some(({ reason }) => reason)) [cases.clean, cases.unknown] = [0, cases.clean + cases.unknown];
  return { verdict, log: { file: log.name, ...intake.counts }, cases, controls: results };
}

function some(names: readonly string[]): string {
  const shown = names.slice(0, 3).map(quoted);
  return listed(names.length > 3 ? [...shown, counted(names.length - 3, 'other')] : shown);
}

/** A log cannot tell tasks of one name apart, so the first stands for them all. */
class TaskIndex {
  readonly #byName = new Map<string, string>();
  readonly #byId = new Map<string, string>();

  constructor(tasks: readonly Task[], aliases: ReadonlyMap<string, string>) {
    for (const { id, name } of tasks) {
      if (!this.#byName.has(folded(name))) this.#byName.set(folded(name), id);
      this.#byId.set(id, this.#byName.get(folded(name))!);
    }
    for (const [activity, id] of aliases) this.#byName.set(folded(activity), this.#byId.get(id)!);
  }

  find(activity: string): string | undefined {
    return this.#byId.get(activity) ?? this.#byName.get(folded(activity));
  }
}

/** Collects what the cases say about one control. */
class Watch {
  readonly ids: readonly string[];
  readonly #control: Control;
  readonly #staff: Staff | undefined;
  readonly #judge: (events: readonly CaseEvent[]) => Judgement;
  readonly entries = { violated: [] as CaseEntry[], unknown: [] as CaseEntry[] };
  #cases = 0;

  constructor(control: Control, index: TaskIndex, staff: Staff | undefined) {
    const tasks = control.tasks.map(({ id, name }) => ({ id: index.find(id)!, name }));
    const signers = staff?.allowed.get(control.tasks.at(-1)!.id);
    this.ids = tasks.map(({ id }) => id);
    this.#control = control;
    this.#staff = staff;
    this.#judge = judgeOf(
      { ...control, tasks },
      staff && { ...staff, allowed: new Map(signers && [[this.ids.at(-1)!, signers]]) },
    );
  }

  take(id: string, all: readonly CaseEvent[]): Verdict {
    const events = all.filter(({ task }) => this.ids.includes(task));
    if (events.length === 0) return 'holds';
    this.#cases++;
    let { verdict, event } = this.#judge(events);
    const unnamed = ABOUT_PEOPLE.has(this.#control.kind) && events.find(({ performer }) => performer === undefined);
    if (unnamed && verdict !== 'violated') [verdict, event] = ['unknown', unnamed];
    if (verdict === 'holds') return verdict;
    const { performer, countersigner, time } = event!;
    const task = this.#control.tasks[this.ids.lastIndexOf(event!.task)].id;
    const missing =
      verdict === 'violated' ? undefined : unnamed ? 'performer' : attributeOf(this.#control, this.#staff);
    this.entries[verdict].push({
      case: detached(id),
      task,
      performer,
      countersigner,
      time: time && detached(time),
      missing,
    });
    return verdict;
  }

  /** With a doubt about whether the log has its tasks at all, it cannot hold. */
  result(doubt: string | undefined): ControlAudit {
    const { kind, tasks } = this.#control;
    const { violated, unknown } = this.entries;
    return {
      control: controlLabel(this.#control),
      kind,
      tasks: tasks.map(({ id }) => id),
      verdict: violated.length > 0 ? 'violated' : doubt || unknown.length > 0 ? 'unknown' : 'holds',
      reason: violated.length > 0 ? undefined : doubt,
      cases: this.#cases,
      violated,
      unknown,
    };
  }
}
