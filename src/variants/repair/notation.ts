import type { Job } from '../../analyses/job.ts';
import type { TextEdit } from '../../base/text-edit.ts';
import type { Looks } from './looks.ts';
import type { Outline } from './outline.ts';
import type { ProcessEdit } from './types.ts';

/** A list under `fetches` in the spec file, for job workers or for steps whose forms were not found. */
export interface FetchLimit {
  /** Its key under `observers`. */
  readonly observer: string;
  readonly steps: readonly string[];
  /** As selectors: `worker:TYPE`, or the id of a step with such a form. */
  readonly fetchers: readonly string[];
  readonly withheld: readonly string[];
  readonly kept: readonly string[];
}

/** What the search for repairs needs of BPMN, or of PNML. */
export interface RepairNotation {
  /** The model in the format that repairs are written in. */
  readonly job: Job;
  readonly outline: Outline;
  /** The same with each sub-process opened: its flows lead in, and out again. */
  readonly opened: Outline;
  /** The lanes that a step could go to, by id, with their names. */
  lanesFor(step: string): ReadonlyMap<string, string>;
  /** The groups and users that it would go to there, as selectors, if it has any now. */
  peopleFor(step: string, lane: string): readonly string[];
  /** The variables that could be kept from a step. */
  handedTo(step: string): readonly string[];
  /** Whether the model itself hands it over, by a form field, mapping or association. */
  isMapped(step: string, variable: string): boolean;
  /** The variables that share a mapping with it, and so go too. */
  lostWith(step: string, variable: string): readonly string[];
  /** Whether the step's form writes it and, if so, whether its field can start empty and still do that. */
  entryOf(step: string, variable: string): { canStayEditable: boolean } | undefined;
  /** The job workers that get the variable for the step, unless the model itself hands it over; or else the step. */
  takerOf(step: string, variable: string): string;
  /** What the spec file must say for those edits that withhold what the model itself does not hand over. */
  fetchLimits(edits: readonly ProcessEdit[], looks: Looks): FetchLimit[];
  /** Changes to the text that give it the meaning of the edits, but no fit drawing. */
  sketch(edits: readonly ProcessEdit[], looks: Looks): TextEdit[];
  write(edits: readonly ProcessEdit[], looks: Looks): Promise<TextEdit[]>;
}
