import { joinAssumptions } from '../../base/assumptions.ts';
import {
  type Assumption,
  type LabelAssistant,
  type Completion,
  convert,
  drawCopy,
  withDiagram,
  type Deduction,
  exposure,
  factText,
  type Finding,
  type Level,
  mutate,
  type ObserverExposure,
  onlySpec,
  openLabelling,
  type PolicyEvidence,
  readText,
  refine,
  type Repair,
  type RunToPlay,
} from '../../api/index.ts';
import { checkDraft } from './check.ts';
import { performFor, withPool } from './pool.ts';
import { orThrow, workerRequest, unlessStopped } from './request.ts';
import { type ShownMutant, shownMutant, type ShownFinding, shownFinding } from './findings.ts';
import type { DraftSnapshot } from './snapshot.ts';
import { changeWriters, inspect, keepSecret, lastOnly, relabel, draftView } from './spec-edits.ts';
import { isDrawnAsCopy } from '../diagram/drawn-as-copy.ts';
import { followData } from './data.ts';
import { exposeFolder } from './folder.ts';
import { holdLog } from './log.ts';
import { probeScript } from './probe.ts';
import { previewRepair, seekRepairs } from './repair.ts';
import { nearestSpecs, specPaths } from './spec-paths.ts';

/** One task gives away another, both by id. */
export interface ShownFlow {
  high: string;
  low: string;
  finding: ShownFinding;
}

export interface Labelled extends Completion {
  /** The tasks whose labels were given. */
  given: string[];
  /** Where they clash: the flows from a confidential task to a public one. */
  clash: ShownFlow[];
}

export interface Refined extends Pick<PolicyEvidence, 'goals' | 'tree'> {
  hasPlan: boolean;
  findings: ShownFinding[];
  assumptions?: readonly Assumption[];
}

/** `words` follow the task's name. */
export type WordedDeduction = Deduction & { words: string };

export interface WordedExposure extends ObserverExposure {
  learns: WordedDeduction[];
  mayLearn: WordedDeduction[];
}

export interface Exposures {
  observers: WordedExposure[];
  assumptions: readonly Assumption[];
}

export interface ShownMutants {
  mutants: ShownMutant[];
  /** How many more make the process unsound, and break nothing else. They say nothing about its secrets. */
  unsound: number;
  /** What is said of them as a whole, such as that a property is too weak. */
  findings: ShownFinding[];
}

type Given = ReadonlyMap<string, Level>;

const assistantOf = lastOnly(openLabelling);

/** All that the page asks of the library. Each throws `InputError` on bad input. */
export const WORKER_CALLS = {
  readText,
  specPaths,
  specInUse: (present: string[]) => onlySpec(nearestSpecs(present)),
  check: checkDraft,
  drawBpmn: (snapshot: DraftSnapshot) =>
    isDrawnAsCopy(snapshot.model.name)
      ? drawCopy({ ...workerRequest(snapshot), spec: undefined })
      : withDiagram(snapshot.model),
  drawNet: async (snapshot: DraftSnapshot) => (await draftView(snapshot)).drawNet(),
  play: async (snapshot: DraftSnapshot, run: RunToPlay) => (await draftView(snapshot)).play(run),
  inspect,
  relabel,
  keepSecret,
  convert: async (snapshot: DraftSnapshot, to: string) =>
    (await unlessStopped(convert({ ...workerRequest(snapshot), to }))).content!,
  async refine(snapshot: DraftSnapshot): Promise<Refined> {
    const { plan, goals = [], tree = [], findings, assumptions } = await orThrow(refine(workerRequest(snapshot)));
    return {
      hasPlan: Boolean(plan),
      goals,
      tree,
      assumptions,
      findings: findings.filter((own) => own.rule !== 'policy/tree').map(shownFinding),
    };
  },
  exports: async (snapshot: DraftSnapshot) =>
    (await orThrow(refine({ ...workerRequest(snapshot), exports: true }))).files ?? {},
  perform: performFor,
  seekRepairs,
  previewRepair,
  followData,
  stateWriters: changeWriters,
  holdLog,
  exposeFolder,
  probeScript,

  async complete(snapshot: DraftSnapshot, given: Given): Promise<Labelled> {
    const assistant = await labelled(snapshot, given);
    const completion = assistant.completion();
    const flows = completion.verdict === 'violated' ? assistant.contradiction() : [];
    const clash = flows.map(({ high, low, finding }) => ({ high, low, finding: shownFinding(finding) }));
    return { ...completion, given: [...given.keys()], clash };
  },

  repairs: async (snapshot: DraftSnapshot, given: Given): Promise<Repair[]> =>
    (await labelled(snapshot, given)).repairs(),

  async why(snapshot: DraftSnapshot, given: Given, id: string): Promise<ShownFinding[]> {
    return (await labelled(snapshot, given)).why(id).map(({ finding }) => shownFinding(finding));
  },

  async mutants(snapshot: DraftSnapshot): Promise<ShownMutants> {
    const {
      mutants: all,
      findings,
      baseline = [],
    } = await unlessStopped(withPool(snapshot, (pool) => mutate({ ...workerRequest(snapshot), verbose: true }, pool)));
    const told = findings.filter(({ rule }) => /^mutation\/(killed|survived|invalid|unknown)$/.test(rule));
    const hasSecrets = baseline.some(({ kind }) => kind !== 'soundness');
    const mutants = all.flatMap((mutant, at) => {
      if (!hasSecrets || mutant.killedBy?.kind !== 'soundness') return [shownMutant(mutant, told[at])];
      return mutant.reason === undefined ? [] : [shownMutant({ ...mutant, outcome: 'unknown' }, told[at])];
    });
    const isAboutAll = ({ rule }: Finding): boolean => rule === 'mutation/idle' || rule === 'mutation/baseline';
    return { mutants, unsound: all.length - mutants.length, findings: findings.filter(isAboutAll).map(shownFinding) };
  },

  /** First the lanes and pools, then the observers that the spec defines. */
  async observers(snapshot: DraftSnapshot, named: string[], hasLanes: boolean): Promise<Exposures> {
    const asked = [...(hasLanes ? [[]] : []), ...(named.length > 0 ? [named] : [])];
    const reports = await Promise.all(
      asked.map((observer) => unlessStopped(exposure({ ...workerRequest(snapshot), observer }))),
    );
    const all = reports
      .flatMap(({ observers }) => observers)
      .map((own) => ({ ...own, learns: own.learns.map(worded), mayLearn: own.mayLearn.map(worded) }));
    return {
      observers: all.filter(
        ({ id, name }, at) => !all.slice(0, at).some((other) => other.id === id && other.name === name),
      ),
      assumptions: joinAssumptions(reports.map(({ assumptions }) => assumptions)),
    };
  },
};

function worded(deduction: Deduction): WordedDeduction {
  return { ...deduction, words: factText(deduction) };
}

/** The assistant, brought to these labels by as few changes as it takes. */
async function labelled(snapshot: DraftSnapshot, given: Given): Promise<LabelAssistant> {
  const assistant = await assistantOf(snapshot);
  const { high, low, downgrade } = assistant.completion();
  for (const id of [...high, ...low, ...downgrade, ...given.keys()])
    if (assistant.given(id) !== given.get(id)) assistant.set(id, given.get(id));
  return assistant;
}
