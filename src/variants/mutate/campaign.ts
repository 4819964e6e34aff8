import { Budget, DEFAULT_MAX_STATES, type Limits } from '../../base/budget.ts';
import { type Finding, type Outcome, type Verdict, worstVerdict } from '../../base/finding.ts';
import { InputError } from '../../base/diagnostic.ts';
import { inBatches } from '../../run/batches.ts';
import { requireChecks } from '../../run/check.ts';
import { openJob } from '../../run/open.ts';
import { type Job, requireKind } from '../../analyses/job.ts';
import { statusOf } from '../../analyses/answer.ts';
import { type Runner, taskFor } from '../../run/task.ts';
import { runWithWaivers } from '../checks.ts';
import { listFindings, resultFindings } from './explain.ts';
import { mutatorFor } from './mutators.ts';
import { scoreOf, scoreVerdict, tallyOf, weakPointsOf } from './score.ts';
import { type Candidate, chooseMutants, mutantText } from './selection.ts';
import { knownFrom, overallResult, sweepOf } from './sweep.ts';
import { type Batch, type Memory, type Trial, tryBatch } from './trial.ts';
import type { MutationResult, MutateAnswer, MutateRequest } from './types.ts';

/** Unless the user sets limits, a mutant may take this many times what the original took, and at least the minimum. */
const ALLOWANCE = 20;
const MIN_STATES = 2_000_000;
const MIN_SECONDS = 60;
/** About how long a batch should take, going by the original. */
const BATCH_MS = 400;
const MAX_BATCH = 32;
const MAX_SIZES = 16;

/** The model at one size, with its own checks done. */
interface Stage {
  readonly job: Job;
  readonly baseline: NonNullable<MutateAnswer['baseline']>;
  readonly findings: readonly Finding[];
  readonly limits: Limits;
  readonly batchSize: number;
}

export async function runCampaign(job: Job, request: MutateRequest, runner?: Runner): Promise<MutateAnswer> {
  const { sweep, print, list } = request;
  if (sweep) requireSweep(job, sweep.values);
  const candidates = await chooseMutants(job, request);
  if (print !== undefined || list) {
    const mutants = candidates.map(({ mutant }) => mutant);
    const printed = print === undefined ? undefined : mutantText(job, candidates[0]);
    return { mutants, printed, findings: listFindings(mutants), exitStatus: 0 };
  }

  const stages: Stage[] = [];
  for (const value of sweep?.values ?? [undefined]) {
    const stage = await openStage(
      sweep ? await openJob({ ...request, set: { ...request.set, [sweep.name]: `${value}` } }) : job,
    );
    const verdict = worstVerdict(stage.baseline.map((check) => check.verdict));
    if (verdict !== 'holds') return baselineFailure(stage, verdict, sweep ? ` with ${sweep.name} = ${value}` : '');
    stages.push(stage);
  }
  const results = await tryAll(stages, candidates, request, runner);
  const mutants = candidates.map(({ mutant }, index) => ({
    ...mutant,
    ...(sweep ? overallResult(results[index], sweep) : results[index][0]),
  }));
  const summary = {
    baseline: stages[0].baseline,
    tally: tallyOf(mutants.map(({ outcome }) => outcome)),
    score: scoreOf(mutants),
    weakPoints: weakPointsOf(mutants, stages[0].baseline),
    sweep: sweep && sweepOf(sweep.name, sweep.values, mutants),
    mutants,
  };
  const verdict = scoreVerdict(mutants, request.minScore);
  return { ...summary, findings: resultFindings(summary, verdict, request), exitStatus: statusOf(verdict) };
}

function requireSweep(job: Job, values: readonly number[]): void {
  requireKind(job, ['csp'], '--sweep');
  if (values.length > 0 && values.length <= MAX_SIZES) return;
  const message = `A sweep takes from 1 to ${MAX_SIZES} values, and this one has ${values.length}.`;
  throw new InputError({ code: 'mutate/bad-sweep', message, remedy: 'Write --sweep N=2..4, or --sweep N=2,4,8.' });
}

async function openStage(job: Job): Promise<Stage> {
  const { request } = job;
  const baseline: Stage['baseline'] = [];
  const outcomes: Outcome[] = [];
  const started = Date.now();
  let states = (await mutatorFor(job)).minStates ?? MIN_STATES;
  for (const check of await requireChecks(job)) {
    const budget = new Budget(request, request.onProgress);
    const outcome = await runWithWaivers(job, check, budget);
    outcomes.push(outcome);
    const { verdict, reason, cause } = outcome;
    baseline.push({ kind: check.kind, name: check.name, verdict, reason, cause });
    states = Math.max(states, ALLOWANCE * budget.peakStates);
  }
  const spent = Date.now() - started;
  const limits = {
    maxStates: request.maxStates ?? Math.min(states, DEFAULT_MAX_STATES),
    timeout: request.timeout ?? Math.max(MIN_SECONDS, Math.ceil((ALLOWANCE * spent) / 1000)),
  };
  const findings = outcomes.flatMap((outcome) => (outcome.verdict === 'holds' ? [] : outcome.findings));
  return { job, baseline, findings, limits, batchSize: Math.min(MAX_BATCH, Math.ceil(BATCH_MS / (spent + 1))) };
}

function baselineFailure({ baseline, findings }: Stage, verdict: Verdict, size: string): MutateAnswer {
  const title = `No mutant was tried: the model itself ${verdict === 'violated' ? 'breaks a property' : 'is undecided'}${size}`;
  const headline = { verdict, rule: 'mutation/baseline', title, details: [] };
  return { baseline, mutants: [], findings: [headline, ...findings], exitStatus: statusOf(verdict) };
}

/** For each mutant, its result at each stage. */
async function tryAll(
  stages: readonly Stage[],
  candidates: readonly Candidate[],
  { onProgress }: MutateRequest,
  runner?: Runner,
): Promise<MutationResult[][]> {
  const results = candidates.map((): MutationResult[] => []);
  const memory: Memory = {};
  const progress = { unit: 'mutants', done: 0, total: stages.length * candidates.length };
  for (const { job, limits, batchSize } of stages) {
    const request = { ...job.request, ...limits, onProgress: () => onProgress?.({ ...progress }) };
    const here: Runner = {
      width: 1,
      perform: async ({ input }) => ({ value: await tryBatch(request, input as Batch, memory) }),
    };
    const trials = candidates.map(({ edits }, index) => ({ edits, known: knownFrom(results[index]) }));
    const batches = Array.from({ length: Math.ceil(trials.length / batchSize) }, (_, index) =>
      trials.slice(index * batchSize, (index + 1) * batchSize),
    );
    const key = crypto.getRandomValues(new Uint32Array(4)).join();
    const finished = inBatches<Trial, MutationResult>(runner ?? here, batches, (own) =>
      taskFor('mutants', request, { key, trials: own } satisfies Batch),
    );
    let index = 0;
    for await (const result of finished) {
      results[index++].push('lost' in result ? { outcome: 'unknown', reason: result.lost } : result.value);
      progress.done++;
      request.onProgress();
    }
  }
  return results;
}
