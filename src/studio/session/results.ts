import type { Level, ProcessOutline, Diagnostic, Repair, SpecView } from '../../api/index.ts';
import { Analysis } from '../analysis/analysis.ts';
import type { Checked } from '../analysis/check.ts';
import { type DraftSnapshot, isSameModel } from '../analysis/snapshot.ts';
import type { Inspection } from '../analysis/spec-edits.ts';
import type { Labelled, Exposures, Refined, ShownMutants } from '../analysis/tasks.ts';
import { after } from './pauses.ts';

const HEAD_START_MS = 1500;

/** All that is known of the model and spec as they stand. */
export class Results {
  /** Of the last version of the model that could be read. */
  outline: ProcessOutline | undefined;
  /** By id: the name of each task, and the tasks that each task, lane, pool and sub-process stands for. */
  names: ReadonlyMap<string, string> = new Map();
  members: ReadonlyMap<string, readonly string[]> = new Map();
  spec: SpecView | undefined;
  /** Why the model or the spec cannot be read. */
  diagnostic: Diagnostic | undefined;
  /** Ahead of `spec` while a click is being written into it. */
  given: ReadonlyMap<string, Level> = new Map();
  readonly checks: Analysis<Checked>;
  /** Looked at even where the spec does not ask for it. */
  readonly soundness: Analysis<Checked>;
  readonly labels: Analysis<Labelled>;
  readonly repairs: Analysis<Repair[]>;
  readonly observers: Analysis<Exposures>;
  readonly policy: Analysis<Refined>;
  readonly mutants: Analysis<ShownMutants>;
  #snapshot: DraftSnapshot | undefined;
  /** What the mutants were tried on. That takes long, so an edit neither stops it nor throws its results away. */
  #mutated: DraftSnapshot | undefined;
  /** By id: what to call each lane and pool that has no name. */
  #titles: ReadonlyMap<string, string> = new Map();
  #labelled: { snapshot: DraftSnapshot; data?: string; given: Results['given'] } | undefined;

  constructor(onChange: () => void) {
    this.checks = new Analysis(onChange);
    this.soundness = new Analysis(onChange);
    this.labels = new Analysis(onChange);
    this.repairs = new Analysis(onChange);
    this.observers = new Analysis(onChange);
    this.policy = new Analysis(onChange);
    this.mutants = new Analysis(onChange);
  }

  get hasLanes(): boolean {
    return this.outline?.groups.some(({ kind }) => kind !== 'sub-process') ?? false;
  }

  /** Whether nothing is stated that could be checked. */
  get isBlank(): boolean {
    return this.checks.diagnostic?.code === 'check/nothing-to-check';
  }

  /** The mutants, unless the model or the spec has changed since they were tried. */
  get currentMutants(): ShownMutants['mutants'] | undefined {
    const [now, then] = [this.#snapshot, this.#mutated];
    return isSameModel(now, then) && now?.spec.content === then?.spec.content ? this.mutants.value?.mutants : undefined;
  }

  /** Of a task, or of any other element. */
  nameOf(id: string): string {
    return this.names.get(id) ?? this.outline?.selectable.elements.find((own) => own.id === id)?.name ?? id;
  }

  /** The text with words in the place of the ids that modelling tools make up for lanes and pools. */
  readonly readable = (text: string): string => {
    for (const [id, title] of this.#titles) text = text.replaceAll(id, () => title);
    return text;
  };

  get #all(): Analysis<unknown>[] {
    return [this.checks, this.soundness, this.labels, this.repairs, this.observers, this.policy, this.mutants];
  }

  check(snapshot: DraftSnapshot): void {
    this.checks.ask((thread) => thread.run('check', snapshot));
  }

  /** Takes in what has been read, and asks what depends on it. */
  update(snapshot: DraftSnapshot, { outline, spec, diagnostic }: Partial<Inspection>): void {
    const isNewModel = !isSameModel(snapshot, this.#snapshot);
    const isNewData = spec?.data !== this.spec?.data;
    this.#snapshot = snapshot;
    Object.assign(this, { outline, spec, diagnostic });
    const { tasks = [], groups = [] } = outline ?? {};
    this.names = new Map(tasks.map(({ id, name }) => [id, name]));
    this.#titles = titlesOf(groups, this.names);
    this.members = new Map([
      ...tasks.map(({ id, stack = [id] }): [string, string[]] => [id, stack]),
      ...groups.map((group): [string, string[]] => [group.id, group.tasks]),
    ]);
    for (const outdated of [this.observers, this.policy]) outdated.stop('idle');
    if (!outline?.hasCases || spec?.keys.includes('soundness')) this.soundness.stop('idle');
    else if (isNewModel || isNewData || this.soundness.status === 'idle') this.#checkSoundness(snapshot);
  }

  #checkSoundness({ spec, ...rest }: DraftSnapshot): void {
    const content = `soundness: true\n${this.spec?.data ? `data: ${this.spec.data}` : ''}`;
    const snapshot = { ...rest, spec: { ...spec, content } };
    this.soundness.ask((thread) => thread.run('check', snapshot), { after: this.#verdict() });
  }

  /** Side questions would take the cores from the one that the user waits for. */
  #verdict(): Promise<void> {
    return Promise.race([this.checks.answered, after(HEAD_START_MS)]);
  }

  refuse(diagnostic: Diagnostic): void {
    this.diagnostic = diagnostic;
    this.given = this.spec?.given ?? new Map();
    this.#snapshot = this.#labelled = undefined;
    for (const analysis of this.#all) if (analysis !== this.checks && analysis !== this.mutants) analysis.stop('idle');
  }

  complete(given: Results['given']): void {
    const snapshot = this.#snapshot;
    this.given = given;
    if (!snapshot) return;
    const data = this.spec?.data;
    const last =
      this.#labelled && isSameModel(snapshot, this.#labelled.snapshot) && this.#labelled.data === data
        ? this.#labelled.given
        : undefined;
    const isSame = last?.size === given.size && [...given].every(([id, level]) => last.get(id) === level);
    if (isSame && this.labels.status !== 'stopped') return;
    this.#labelled = { snapshot, data, given };
    this.repairs.stop('idle');
    this.labels.ask((thread) => thread.run('complete', snapshot, given), {
      buildsOnLast: last !== undefined,
      // With no label, this only makes the worker ready for the first click.
      after: given.size === 0 && !last ? this.#verdict() : undefined,
    });
  }

  /** Starts what only some panels show, unless it is known already. */
  need(what: 'repairs' | 'observers' | 'policy' | 'mutants', again = false): void {
    const { spec, given, hasLanes } = this;
    const snapshot = this.#snapshot;
    if (!snapshot || this.diagnostic || (this[what].status !== 'idle' && !again)) return;
    if (what === 'mutants') {
      this.mutants.stop('idle');
      this.#mutated = snapshot;
    }
    if (what === 'repairs') this.repairs.ask((thread) => thread.run('repairs', snapshot, given));
    else if (what === 'policy') this.policy.ask((thread) => thread.run('refine', snapshot));
    else if (what === 'mutants') this.mutants.ask((thread) => thread.run('mutants', snapshot));
    else this.observers.ask((thread) => thread.run('observers', snapshot, spec?.observers ?? [], hasLanes));
  }

  close(): void {
    for (const analysis of this.#all) {
      analysis.stop();
      analysis.thread.stop();
    }
  }
}

/** A made-up id is long and has a digit. One that a person typed does as a name. */
function titlesOf(groups: ProcessOutline['groups'], names: ReadonlyMap<string, string>): Map<string, string> {
  const isUnnamed = ({ id, name }: (typeof groups)[number]): boolean => name === id && /^(?=.*\d).{12,}/.test(id);
  const unnamed = groups.filter((group) => ['lane', 'pool'].includes(group.kind) && isUnnamed(group));
  return new Map(
    unnamed.map(({ id, kind, tasks }, at) => {
      const pool = groups.find((own) => own.kind === 'pool' && !isUnnamed(own) && own.tasks.join() === tasks.join());
      const of = tasks.length === 0 ? String(at + 1) : pool ? `of ${pool.name}` : `with ${names.get(tasks[0])}`;
      return [id, `Unnamed ${kind} ${of}`];
    }),
  );
}
