import { type Job, requireKind } from '../../analyses/job.ts';
import { Interrupted, LimitReached } from '../../base/budget.ts';
import { InputError } from '../../base/diagnostic.ts';
import { flagWords } from '../../base/flags.ts';
import { counted, listed } from '../../base/words.ts';
import type { Model } from '../../models/formats.ts';
import { PROCESS_KINDS, type ProcessModel } from '../../models/process/model.ts';
import { editedInPlace } from '../../models/xml/in-place.ts';
import { editedJob } from '../checks.ts';
import { explainNoLeak, explainRepairs, type RepairedFiles, type FoundRepairs } from './explain.ts';
import { type CheckedClaim, isAboutSecrets, leaksIn } from './judge.ts';
import { notationFor } from './notations.ts';
import { checkOriginal } from './original.ts';
import { isSettled, repairing } from './process.ts';
import { rulingOptionsFor, type SearchEffort } from './search.ts';
import {
  AUTOMATON_EDIT_KINDS,
  type ModelRepair,
  type NearRepair,
  PROCESS_EDIT_KINDS,
  REPAIR_EDIT_KINDS,
  type RepairAnswer,
  type RepairOptions,
} from './types.ts';
import { wordedRepair } from './wording.ts';

const EFFORT: SearchEffort = {
  leastTrials: 8,
  states: 10_000,
  finding: 7000,
  improving: 4000,
  proves: true,
  repairs: 4,
};

export async function repairJob(given: Job, options: RepairOptions): Promise<RepairAnswer> {
  const job = requireKind(given, [...PROCESS_KINDS, 'automaton'], 'repair');
  requireKinds(options, job.model.kind === 'automaton' ? AUTOMATON_EDIT_KINDS : PROCESS_EDIT_KINDS);
  const { checked, states } = await checkOriginal(job);
  const secrets = checked.filter(({ check }) => isAboutSecrets(check));
  if (secrets.length === 0) {
    const remedy = `${flagWords('Give --secret and --observer, or --high, or state', 'State')} a secret in the spec file.`;
    throw new InputError({
      code: 'check/nothing-to-check',
      message: 'There is nothing to repair: no secret is stated.',
      remedy,
    });
  }
  if (leaksIn(checked).length === 0) return explainNoLeak(secrets);

  const { model } = job;
  const found =
    model.kind === 'automaton'
      ? await (await import('./automaton.ts')).enforcingRepairs({ ...job, model }, checked, options)
      : await processRepairs({ ...job, model }, checked, states, options);
  const leaks = secrets
    .flatMap(({ outcome }) => outcome.findings)
    .filter(({ verdict, waived }) => verdict === 'violated' && !waived);
  const answer = explainRepairs([...new Set(leaks.map(({ title }) => title))], found);
  const picked = options.pick ?? (options.edits && 1);
  if (picked === undefined || found.repairs.length === 0) return answer;
  if (found.repairs[picked - 1]) return { ...answer, picked, ...found.filesOf(picked - 1) };
  const message = `There is no repair ${picked}: ${counted(found.repairs.length, 'was', 'were')} found.`;
  throw new InputError({ code: 'repair/no-such-repair', message, remedy: 'Give --pick a number from the list.' });
}

function requireKinds({ allow }: RepairOptions, fitting: readonly string[]): void {
  if (allow === undefined) return;
  const kinds: readonly string[] = REPAIR_EDIT_KINDS;
  const isList = Array.isArray(allow) && allow.every((kind) => kinds.includes(kind));
  if (isList && allow.some((kind) => fitting.includes(kind))) return;
  const message = isList
    ? 'None of the allowed kinds of edit is for this kind of model.'
    : `The request's "allow" is not a list of kinds of edit.`;
  throw new InputError({ code: 'usage/bad-request', message, remedy: `Choose from ${listed(fitting)}.` });
}

function usesOtherFiles({ joinedFiles = [], diagram }: ProcessModel): boolean {
  const uses = diagram?.nodes.flatMap(({ data }) => [...(data?.reads ?? []), ...(data?.writes ?? [])]) ?? [];
  return joinedFiles.length > 0 || uses.some(({ how, site }) => site.file !== undefined || how === 'decision');
}

async function processRepairs(
  job: Job<Extract<Model, ProcessModel>>,
  checked: readonly CheckedClaim[],
  states: number,
  { allow, pick, edits: given }: RepairOptions,
): Promise<FoundRepairs> {
  const notation = await notationFor(job);
  const { space, judge, search } = await repairing(
    notation,
    checked.map(({ outcome }) => outcome),
    { allow, effort: EFFORT, states },
  );
  const [repairs, files]: [ModelRepair[], RepairedFiles[]] = [[], []];
  const result = { repairs, tried: [], filesOf: (at: number) => files[at] };
  if (judge.leaks.some(isSettled))
    return { ...result, obstacle: 'a secret task runs in every case, or in none, whatever the observer sees' };
  if (given && !space.allowsAll(given)) {
    const remedy = 'Use the edits of a repair that was found for this very model and spec.';
    throw new InputError({ code: 'repair/bad-edit', message: 'An edit does not fit the model.', remedy });
  }
  let stop: LimitReached | undefined;
  let nearest: NearRepair | undefined;
  try {
    if (!given) await search.run();
    const isLastResort = search.found.every((edits) => edits.some(({ kind }) => kind === 'reassign'));
    const near = isLastResort ? await search.nearest() : undefined;
    if (near) nearest = { ...wordedRepair(space, near.edits), doubt: near.doubt };
  } catch (error) {
    if (!(error instanceof LimitReached) || error instanceof Interrupted) throw error;
    stop = error;
  }

  // The search leaves the drawing out. What is to be written is checked once more, whole.
  let harm: string | undefined;
  for (const edits of given ? [given] : search.found) {
    const repair = wordedRepair(space, edits);
    const offered: ModelRepair = repair.cost <= search.lowerBound ? { ...repair, isCheapest: true } : repair;
    if (!given && repairs.length + 1 !== pick) {
      repairs.push(offered);
      continue;
    }
    const changes = await notation.write(edits, space.looks);
    const { spec = job.spec, file: repairedSpec } = (await search.specWith(edits)) ?? {};
    const ruling = await judge.rule(
      (own) => editedJob({ ...own, spec }, changes),
      rulingOptionsFor(edits, job.model.kind !== 'net'),
    );
    if (ruling.open?.length !== 0) {
      harm = ruling.open ? 'with these edits a leak stays open' : ruling.harm;
      continue;
    }

    const { request, source } = notation.job;
    const repaired = { name: source.name, content: editedInPlace(request.model, source, changes) };
    files[repairs.push(offered) - 1] = {
      repaired,
      ...(repairedSpec && { repairedSpec }),
      ...(usesOtherFiles(job.model) && { usesOtherFiles: true }),
    };
  }
  const tried = [...space.limits.kinds].map((kind) => ({ kind, models: search.trials.get(kind) ?? 0 }));
  const stuck =
    judge.leaks.length > 1 && search.stuck ? `no edits were found for: ${search.stuck.check.name}` : undefined;
  return {
    ...result,
    tried: given ? [] : tried,
    limit: stop?.why ?? search.limit,
    leftOver: search.leftOver,
    nearest,
    obstacle: harm ?? search.doubt ?? stuck,
  };
}
