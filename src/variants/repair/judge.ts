import { type Check, runCheck } from '../../analyses/check.ts';
import { budgetFor, interruptibly, type Job } from '../../analyses/job.ts';
import { givenLabels } from '../../analyses/noninterference/given-levels.ts';
import type { OpacityCheck } from '../../analyses/opacity/plan.ts';
import type { OpacityOutcome } from '../../analyses/opacity/result.ts';
import type { SoundnessOutcome } from '../../analyses/soundness/explain.ts';
import { Interrupted, LimitReached } from '../../base/budget.ts';
import { InputError } from '../../base/diagnostic.ts';
import type { Outcome, Undecided } from '../../base/finding.ts';
import { coveredBy } from '../../models/process/covers.ts';
import { hasCases, isProcessModel, type ProcessModel } from '../../models/process/model.ts';
import { planChecks } from '../../run/plan.ts';
import { runWithWaivers } from '../checks.ts';

export interface CheckedClaim {
  readonly check: Check;
  readonly outcome: Omit<Outcome, 'findings'>;
}

/** A violated check of secrecy, or one secret task of it. */
export interface Leak extends CheckedClaim {
  readonly task?: string;
}

/** What an edited model is worth. */
export type Ruling = (
  | { readonly open: readonly Leak[]; readonly doubt?: string }
  | { readonly open?: undefined; readonly harm: string; readonly limit?: Undecided; readonly isUndecided?: true }
) & {
  /** The check that it stopped at, with its outcome on the edited model. */
  readonly last?: CheckedClaim & { readonly outcome: Outcome };
};

const SOUNDNESS_PARTS = ['optionToComplete', 'properCompletion', 'noDeadTasks', 'safe'] as const;
const WORK = { letter: 1 / 3000, transition: 2.5, data: 100, check: 20, state: 0.4 };
const USER_LIMITS = new Set(['states', 'time', 'memory']);

export function isAboutSecrets({ kind }: Check): boolean {
  return kind === 'opacity' || kind === 'noninterference';
}

export function leaksIn(checked: readonly CheckedClaim[]): Leak[] {
  return checked.flatMap((one): Leak[] => {
    if (!isAboutSecrets(one.check) || one.outcome.verdict !== 'violated') return [];
    const tasks = leakedTasks(one.outcome);
    return tasks.length > 0 ? tasks.map((task) => ({ ...one, task })) : [one];
  });
}

/** The ids of the tasks that a check keeps secret. A cover in a secret lane is a further one, and changes no question. */
export function secretTasksOf({ model }: Job, check: Check): string[] {
  const { question } = check as Partial<OpacityCheck>;
  const groups = question && 'tasks' in question && isProcessModel(model) ? question.tasks : [];
  const ids = groups.map((group) => group.map((task) => (model as ProcessModel).net.elements[task].id));
  return ids.flatMap((group) => (group.every(coveredBy) ? [] : group)).sort();
}

/** By a text that is the same in each edited model, the step that a statement is about. */
type Statements = ReadonlyMap<string, string>;

/** The labels, reads and writes that selectors give to steps. A new name may fall out of a selector, or into one. */
function statedOf(job: Job): Statements {
  if (!isProcessModel(job.model)) return new Map();
  const { net, values }: ProcessModel = job.model;
  const uses = (values?.variables ?? []).flatMap(({ name, reads, writes }) =>
    Object.entries({ reads, writes }).flatMap(([how, own]) =>
      own.flatMap(({ element, via }) => (via === 'spec' ? { element, text: `${how} ${name}` } : [])),
    ),
  );
  // A step with no label is public too.
  const labels = givenLabels(job, net).flatMap((text, element) => (text && text !== 'low' ? { element, text } : []));
  return new Map(
    [...uses, ...labels].flatMap(({ element, text }) => {
      const { id } = net.elements[element];
      return coveredBy(id) ? [] : [[`${text} ${id}`, id]];
    }),
  );
}

function leakedTasks(outcome: CheckedClaim['outcome']): string[] {
  const own = outcome as OpacityOutcome;
  return own.secretKind === 'task' ? [...new Set(own.leaks.map(({ task }) => task))] : [];
}

/** Runs the checks of a model again on edited copies of it. */
export class Judge {
  readonly leaks: readonly Leak[];
  /** A measure of the work done, which is the same on every machine. Ten thousand units take about a second. */
  work = 0;
  readonly #job: Job;
  readonly #checked: readonly CheckedClaim[];
  readonly #maxStates: number;
  #stated: Statements | undefined;
  #soundness: Promise<Partial<SoundnessOutcome> | undefined> | undefined;

  /** `maxStates` bounds the checks of edited models, beside the user's limit. */
  constructor(job: Job, checked: readonly CheckedClaim[], maxStates = Infinity) {
    this.#job = job;
    this.#checked = checked;
    this.leaks = leaksIn(checked);
    this.#maxStates = maxStates;
  }

  /**
   * The leaks that stay open. It stops early if `wanted` is one of them. `mayLoseSight` are steps that an observer need no
   * longer see: to lose sight of any other would close a leak in name only.
   */
  async rule(
    read: (job: Job) => Promise<Job>,
    { wanted = this.leaks, mayLoseSight = [], keepsSoundness = false, bearsDoubt = false }: RulingOptions = {},
  ): Promise<Ruling> {
    const { request, spec } = this.#job;
    const maxStates = Math.min(request.maxStates ?? Infinity, this.#maxStates);
    const brief = { ...request, isBrief: !spec.data.waivers, ...(maxStates < Infinity && { maxStates }) };
    try {
      const job = await read({ ...this.#job, request: brief });
      this.work += workOfReading(job);
      const ruling = await this.#runChecks(job, wanted, mayLoseSight, bearsDoubt);
      if (!ruling.open || keepsSoundness || wanted.some((leak) => ruling.open.includes(leak))) return ruling;
      return (await this.#harmToSoundness(job)) ?? ruling;
    } catch (error) {
      if (error instanceof InputError) return { harm: `the edited model is refused: ${error.message}` };
      if (!(error instanceof LimitReached) || error instanceof Interrupted) throw error;
      return { harm: error.message, limit: error.why };
    }
  }

  async #runChecks(
    job: Job,
    wanted: readonly Leak[],
    mayLoseSight: readonly string[],
    bearsDoubt: boolean,
  ): Promise<Ruling> {
    const checks = await planChecks(job);
    const before = this.#checked;
    if (checks.length !== before.length || checks.some(({ name }, at) => name !== before[at].check.name))
      return { harm: 'the spec would ask other questions' };
    if (
      checks.some((check, at) => secretTasksOf(job, check).join() !== secretTasksOf(this.#job, before[at].check).join())
    )
      return { harm: 'the spec would name other secret tasks' };
    const stated = statedOf(job);
    this.#stated ??= statedOf(this.#job);
    const differs = (one: Statements, other: Statements): boolean =>
      [...one].some(([text, step]) => !other.has(text) && !mayLoseSight.includes(step));
    if (differs(stated, this.#stated) || differs(this.#stated, stated))
      return { harm: 'the spec would say other things of the steps' };
    const rank = (at: number): number => Number(!wanted.some(({ check }) => check === before[at].check));
    const open: Leak[] = [];
    let doubt: string | undefined;
    for (const at of [...checks.keys()].sort((a, b) => rank(a) - rank(b))) {
      const { check, outcome: old } = before[at];
      const own = this.leaks.filter((leak) => leak.check === check);
      if (old.verdict === 'violated' && own.length === 0) continue;
      const outcome = await this.#run(job, checks[at], runWithWaivers);
      const { sees, isVacuous } = outcome as OpacityOutcome;
      if ((old as OpacityOutcome).sees?.some((step) => sees && !sees.includes(step) && !mayLoseSight.includes(step)))
        return { harm: `the spec would no longer say what the observer sees in "${check.name}"` };
      // A supervisor may keep the plant out of the secret states altogether.
      if (outcome.verdict === 'holds' || (isVacuous && job.model.kind === 'automaton')) continue;
      if (old.verdict === 'unknown' && outcome.verdict === 'unknown') continue;
      if (bearsDoubt && own.length > 0 && outcome.verdict === 'unknown' && outcome.cause === 'inconclusive') {
        doubt ??= outcome.reason;
        continue;
      }
      const tasks = leakedTasks(outcome);
      if (outcome.verdict === 'unknown') return { ...this.#undecided(check.name, outcome), last: { check, outcome } };
      if (own.length === 0 || tasks.some((task) => !own.some((leak) => leak.task === task)))
        return { harm: `"${check.name}" would be violated` };
      open.push(...own.filter(({ task }) => task === undefined || tasks.length === 0 || tasks.includes(task)));
      if (wanted.some((leak) => open.includes(leak))) return { open: this.leaks, last: { check, outcome } };
    }
    return { open, doubt };
  }

  #undecided(name: string, { reason, cause }: Partial<Outcome>): Ruling {
    const isOwn = cause === 'states' && this.#maxStates < (this.#job.request.maxStates ?? Infinity);
    const own = { reason: 'an edited model has far more states than the original', cause: 'effort' } as const;
    const limit = isOwn ? own : cause && USER_LIMITS.has(cause) ? { reason: reason!, cause } : undefined;
    return { harm: `"${name}" would be undecided: ${reason}`, limit, isUndecided: true };
  }

  /** Each part of soundness that the model has must stay, even if the spec does not ask for it. */
  async #harmToSoundness(job: Job): Promise<Ruling | undefined> {
    if (this.#checked.some(({ check, outcome }) => check.kind === 'soundness' && outcome.verdict === 'holds')) return;
    // Most edited models are sound, and then the original need not be looked at.
    const hasNothingToLose = (before: Partial<SoundnessOutcome> | undefined): boolean =>
      !SOUNDNESS_PARTS.some((part) => before?.[part]);
    if (this.#soundness && hasNothingToLose(await this.#soundness)) return undefined;
    const after = await this.#soundnessOf(job);
    if (!after || after.verdict === 'holds') return undefined;
    const before = await (this.#soundness ??= this.#soundnessOf(this.#job));
    if (!before || hasNothingToLose(before)) return undefined;
    const lost = SOUNDNESS_PARTS.find((part) => before[part] && !after[part]);
    if (after.verdict === 'unknown' && (lost || before.verdict === 'holds')) return this.#undecided('soundness', after);
    return lost && { harm: 'the model would be less sound' };
  }

  async #soundnessOf(job: Job): Promise<Partial<SoundnessOutcome> | undefined> {
    if (!isProcessModel(job.model) || !hasCases(job.model)) return undefined;
    const { planSoundness } = await import('../../analyses/soundness/plan.ts');
    const [check] = planSoundness({ ...job, spec: { ...job.spec, data: { ...job.spec.data, soundness: true } } });
    return this.#run(job, check, (_, own, budget) => runCheck(own, budget));
  }

  async #run(job: Job, check: Check, run: typeof runWithWaivers): Promise<Outcome> {
    const budget = budgetFor(job);
    const outcome = await run(job, { ...check, run: (own) => interruptibly(job, () => check.run(own)) }, budget);
    if (outcome.cause === 'interrupt') throw new Interrupted(outcome.reason!);
    this.work += WORK.check + WORK.state * budget.peakStates;
    return outcome;
  }
}

function workOfReading({ source, model }: Job): number {
  const { net, values } = isProcessModel(model) ? (model as ProcessModel) : {};
  return WORK.letter * source.text.length + WORK.transition * (net?.transitions.length ?? 0) + (values ? WORK.data : 0);
}

interface RulingOptions {
  readonly wanted?: readonly Leak[];
  readonly mayLoseSight?: readonly string[];
  /** Set if the edits cannot bear on soundness. */
  readonly keepsSoundness?: boolean;
  /** A leak is not open if its check is undecided only because the files tell too little. The ruling then has that `doubt`. */
  readonly bearsDoubt?: boolean;
}
