import type { Answer } from '../../analyses/answer.ts';
import type { Undecided, Verdict } from '../../base/finding.ts';
import type { InputFile } from '../../base/source.ts';

export const PROCESS_EDIT_KINDS = ['cover', 'disguise', 'reorder', 'withhold', 'release', 'reassign'] as const;
export const AUTOMATON_EDIT_KINDS = ['supervise', 'insert'] as const;
export const REPAIR_EDIT_KINDS = [...PROCESS_EDIT_KINDS, ...AUTOMATON_EDIT_KINDS] as const;
export type ProcessEditKind = (typeof PROCESS_EDIT_KINDS)[number];
export type RepairEditKind = (typeof REPAIR_EDIT_KINDS)[number];

/**
 * Ids are those of the model as it was given. A step goes to the end of its `flow`, after those that earlier edits put
 * there. In a net, a flow is an arc from a transition, written `TRANSITION→PLACE`.
 */
export type ProcessEdit =
  /**
   * One that `repeats` runs any number of times, or not at all; several such on one flow run in any order. With
   * `brokenOff`, a timer may interrupt it, as its step may be; the case then comes to it `again`, or goes `onward`. One
   * that `standsIn` for a step that waits in vain is set off by a message from the flow, which is then in the sender's process.
   */
  | { kind: 'cover'; step: string; flow: string; repeats?: true; brokenOff?: 'again' | 'onward'; standsIn?: true }
  | { kind: 'disguise'; steps: [string, string] }
  /** The steps follow each other directly, and move as one. */
  | { kind: 'reorder'; steps: string[]; flow: string }
  /** With `staysEditable`, its form field starts empty, and can still be filled in. */
  | { kind: 'withhold'; step: string; variable: string; staysEditable?: true }
  /** The `message` that the step waits for is sent on the flow too. */
  | { kind: 'release'; step: string; message: string; flow: string }
  | { kind: 'reassign'; step: string; lane: string };

export type CoverEdit = Extract<ProcessEdit, { kind: 'cover' }>;
export type MoveEdit = Extract<ProcessEdit, { kind: 'reorder' }>;
export type WithholdEdit = Extract<ProcessEdit, { kind: 'withhold' }>;

/** States are those of the written automaton. */
type AutomatonEdit =
  | { kind: 'supervise'; event: string; states: string[] }
  | { kind: 'insert'; events: string[]; before: string; states: string[] };

export type RepairEdit = ProcessEdit | AutomatonEdit;

/** Edits that close every leak. The edited model was checked again. */
export interface ModelRepair {
  cost: number;
  edits: (RepairEdit & { text: string })[];
  /** Set if every cheaper set of the allowed edits was tried, and fails. */
  isCheapest?: true;
  /** Set if it changes what a job worker or a missing form fetches, which the spec file must then say. */
  changesSpec?: true;
  /** Of a supervisor: whether every other one that keeps the secrets allows only runs that this one allows. */
  isMostPermissive?: boolean;
  /** Of an insertion function: whether the secret is kept even from an observer who knows the function. */
  holdsIfKnown?: boolean;
}

/** Edits with which no leak is found, and that do no harm. They are no repair, as a check is then undecided. */
export interface NearRepair extends Pick<ModelRepair, 'cost' | 'edits' | 'changesSpec'> {
  /** Why it is undecided. */
  doubt: string;
}

/** What the search did with one kind of edit. */
export interface RepairAttempts {
  kind: RepairEditKind;
  /** How many edited models with such an edit were checked. */
  models: number;
  /** Set if it is proved that no repair of this kind exists. */
  isImpossible?: true;
}

export interface RepairOptions {
  /** By default, every kind. */
  allow?: readonly RepairEditKind[];
  /** Give the model with this repair, counted from 1, as `repaired`. */
  pick?: number;
  /** For an automaton: the format of `repaired`. By default, that of the model. */
  to?: string;
  /** Do not search: check these edits, and give the model with them if they close every leak. */
  edits?: readonly ProcessEdit[];
}

export interface RepairAnswer extends Answer, Partial<Undecided> {
  /** Of the model as it was given: `holds` if it has no leak. */
  verdict: Verdict;
  /** Cheapest first. */
  repairs: ModelRepair[];
  tried: RepairAttempts[];
  /** Only if no repair was found, or none that leaves each task in its lane. */
  nearest?: NearRepair;
  /** Text, unless the file's encoding is not UTF-8. The ending of its name tells its format. */
  repaired?: InputFile;
  /** The spec file, if that repair changes what a worker fetches. */
  repairedSpec?: InputFile;
  /** Set if `repaired` has its meaning only beside the forms, decisions or called processes of the model. */
  usesOtherFiles?: true;
  /** The number of the repair in `repaired`. */
  picked?: number;
}

/** The edits that withhold variables from one job worker share one sentence. */
export function distinctEdits({ edits }: ModelRepair): ModelRepair['edits'] {
  return edits.filter(
    ({ kind, text }, at) => kind !== 'withhold' || edits.findIndex((one) => one.text === text) === at,
  );
}
