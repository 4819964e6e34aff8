import type { Carrier } from '../../models/data/variables.ts';

/** What a party gets to know of a variable, the strongest first. */
export const DATA_LEVELS = ['receives', 'deduces', 'depends'] as const;
export type DataLevel = (typeof DATA_LEVELS)[number];

/**
 * What hands a variable to a party. `scope` is the engines' default, by which a job worker gets every variable, and
 * `fetches` is the list in the spec file that replaces it. An `entry` is what the party fills in itself. An `unread
 * form` may show any variable, and a `lane` may see what is drawn into its call, event or gateway.
 */
export type HandedBy = Carrier | 'scope' | 'fetches' | 'entry' | 'unread form' | 'lane';

/** One step from variable to variable. The files do not tell how a `computed` one is made. */
export interface WayStep {
  /** The id of the element that writes `to`. */
  element: string;
  from: string;
  to: string;
  how: 'copy' | 'table' | 'computed';
}

/** One way in which a variable, or something made from it, gets to a party. */
export interface DataWay {
  /** If the variable is itself a copy: the one that it was copied from, where the steps then start. */
  copiedFrom?: string;
  /** Likewise, if it is made from a variable of which the party gets to know something. */
  computedFrom?: string;
  /** Likewise, if a choice that writes or tests it may be told by another variable. */
  relatedTo?: string;
  /** From the variable to the one that is handed over or tested. Empty if that is the variable itself. */
  steps: WayStep[];
  /** The variable at the end of the steps. */
  variable: string;
  /** With `condition` nothing is handed over: it decides what the party sees. With `write`, the party may tell whether an element writes it. */
  by: HandedBy | 'condition' | 'write';
  /** The id of the party's task or message, or of the gateway. */
  element: string;
}

/** Something that a party becomes sure of. */
interface DataDeduction {
  /** As in "rating is below 500". */
  text: string;
  /** A shortest observation that gives it away: by id, and in words. */
  observation: string[];
  seen: string[];
  silence?: true;
  /** The ids of the elements of a run behind it. A large model may leave it out; a check of the variable gives one. */
  witness?: string[];
}

/** A cell in the table of parties against data. A variable that does not get to the party has none. */
export interface DataExposure {
  name: string;
  level: DataLevel;
  ways: DataWay[];
  /** For `deduces`. */
  deduced?: DataDeduction[];
}

/** What one observer gets to know of the variables. */
export interface ObserverData {
  data: DataExposure[];
  /** The variables that its own tasks fill in, by hand or by code. */
  writes?: string[];
  /** The ids of its tasks that get every variable in scope, because nothing says what they fetch. */
  fetchesAll?: string[];
  /** The variables whose level a limit or an approximation leaves open, or only what it fills in itself. */
  unsureData?: { name: string; reason: string; isByEntries?: true }[];
}

/** The ways that each need an edit of their own. A copy that is made at a step goes with the mapping that makes it. */
export function separateWays(ways: readonly DataWay[]): DataWay[] {
  const isImplied = ({ steps, element }: DataWay): boolean =>
    steps.at(-1)?.element === element && ways.some((way) => way.element === element && way.steps.length < steps.length);
  return ways.filter((way) => !isImplied(way));
}
