import { type Check, runCheck } from '../analyses/check.ts';
import { budgetFor, interruptibly, type Job } from '../analyses/job.ts';
import { type Budget, LimitReached } from '../base/budget.ts';
import { InputError } from '../base/diagnostic.ts';
import { type Finding, mendDetail, type Outcome, undecided, type Verdict } from '../base/finding.ts';
import type { PlannedCheck } from './plan.ts';
import type { CheckResult } from './report.ts';
import type { Waivers } from './waivers.ts';

interface Decided {
  readonly result: CheckResult;
  readonly findings: Finding[];
  /** The one that counts for the exit status. */
  readonly verdict: Verdict;
}

/** Decides the checks of one model in order, each once. */
export class CheckRun {
  readonly decided: Decided[] = [];
  readonly #job: Job;
  readonly #planned: readonly PlannedCheck[];
  readonly #waivers: Waivers | undefined;

  constructor(job: Job, planned: readonly PlannedCheck[], waivers: Waivers | undefined) {
    this.#job = job;
    this.#planned = planned;
    this.#waivers = waivers;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Decided> {
    for (const [at, check] of this.#planned.entries())
      yield this.decided[at] ?? this.#keep(check, await this.#outcomeOf(check, budgetFor(this.#job)));
  }

  /** The results of all the checks. Undefined if one that is still to come takes more states: it then waits for its turn. */
  readonly lookAhead = async (states: number): Promise<CheckResult[] | undefined> => {
    for (const check of this.#planned.slice(this.decided.length)) {
      let isCutShort = false;
      const budget = budgetFor(this.#job).share({
        isEnough: (held) => (isCutShort ||= held > states),
        exceeded: () => new LimitReached('effort', 'the check has to wait for its turn'),
      });
      const outcome = await this.#outcomeOf(check, budget);
      if (isCutShort) return undefined;
      this.#keep(check, outcome);
    }
    return this.decided.map(({ result }) => result);
  };

  #outcomeOf(check: PlannedCheck, budget: Budget): Promise<Outcome> {
    const run: Check['run'] = (own) => interruptibly(this.#job, () => check.run(own));
    return runCheck({ ...check, run }, budget).catch((error) => failedAlone(this.#job, check, error));
  }

  #keep(check: PlannedCheck, outcome: Outcome): Decided {
    const verdict = this.#waivers?.apply(check, outcome) ?? outcome.verdict;
    const { findings, unlisted, ...evidence } = outcome;
    const result = { kind: check.kind, name: check.name, ...evidence };
    this.decided.push({
      result: verdict === outcome.verdict ? result : { ...result, waived: true },
      findings,
      verdict,
    });
    return this.decided.at(-1)!;
  }
}

/** A script is evaluated as far as each check needs, so an error there leaves the other checks to go on. */
function failedAlone({ model }: Job, check: Check, thrown: unknown): Outcome {
  if (model.kind !== 'csp' || !(thrown instanceof InputError)) throw thrown;
  const error = thrown.diagnostic;
  const { code, message, remedy, file, line, column, excerpt } = error;
  const lines = [`${file}:${line}:${column} (${code})`, ...message.split('\n'), ...(excerpt?.split('\n') ?? [])];
  const outcome = undecided(`${check.kind}/undecided`, check.name, { reason: message, cause: 'error' });
  const details = [{ label: 'error', lines }, mendDetail(remedy)];
  return { ...outcome, ...check.known, error, findings: [{ ...outcome.findings[0], details }] };
}
