import type { Diagnostic, Position } from '../base/diagnostic.ts';
import type { Finding } from '../base/finding.ts';
import type { FailedReport, Report } from '../run/report.ts';
import type { Illustration } from '../run/task.ts';

/** What is to be said of a run as a whole. */
export interface RunSummary {
  /** Models that an interruption left without a report. */
  unfinished?: number;
  findings?: readonly Finding[];
  error?: Diagnostic;
}

/** Turns reports into one document piece by piece, so that any number of them need constant memory. */
export interface Formatter {
  /** Reports show more in this format after `illustrate`. */
  readonly illustration?: Illustration;
  begin(): string;
  add(report: Report | FailedReport): string;
  end(summary?: RunSummary): string;
  /** @internal In the place of `end`, for a format that has held back much. */
  endInPieces?(summary?: RunSummary): Iterable<string>;
}

export interface FormatOptions {
  /** Text only: use a terminal's colours. */
  colour?: boolean;
  /** Text only: the column at which to wrap. */
  width?: number;
  /** SARIF and HTML: the version of Hushflow to name. */
  version?: string;
  /** SARIF only: the absolute path from which the paths of files are given. */
  folder?: string;
}

export interface LocatedStep {
  id: string;
  name: string;
  position: Position;
}

export interface IllustratedFinding extends Finding {
  /** The last steps of its run. */
  run?: LocatedStep[];
  /** Its number in the pictures. */
  mark?: number;
  /** The line that its position is on, for a model that is text. */
  sourceLine?: string;
}

export interface IllustratedReport extends Report {
  findings: IllustratedFinding[];
  /** The files of the model and its spec file, each with its SHA-256. */
  inputs?: { name: string; digest: string }[];
  /** The event log that the report rests on. */
  log?: { file: string; digest: string };
  pictures?: Picture[];
}

export interface Picture {
  caption: string;
  /** Left out if the model is too large to draw. */
  svg?: string;
}
