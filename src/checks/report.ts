import { type Finding, type Outcome, undecided, type Verdict } from '../base/finding.ts';
import type { Problem } from '../base/problem.ts';

export type ExitStatus = 0 | 1 | 2 | 3;

/** What a command found for one model. Each command adds its own fields. */
export interface Answer {
  exitStatus: ExitStatus;
  /** What to tell the user, in order. */
  findings: Finding[];
}

export type Report<Fields extends Answer = Answer> = Fields & {
  file: string;
  /** What was assumed or left aside. */
  notes: string[];
  /** Set for a model that was found in a folder, and that the command has no question about. */
  nothingToCheck?: true;
  error?: undefined;
};

export interface FailedReport {
  file: string;
  exitStatus: 2;
  error: Problem;
}

export type CheckResult = Omit<Outcome, 'findings'> & {
  kind: string;
  name: string;
  /** Set if it is violated, and a waiver accepts each of its findings. */
  waived?: true;
};

export function statusOf(verdict: Verdict): ExitStatus {
  return ({ holds: 0, violated: 1, unknown: 3 } as const)[verdict];
}

/** Bad input wins over a violation, and that over an unknown. */
export function worstStatus(a: ExitStatus, b: ExitStatus): ExitStatus {
  return ([2, 1, 3] as const).find((status) => status === a || status === b) ?? 0;
}

/** For a model whose worker hung or ran out of memory. */
export function lostReport(file: string, kind: string, reason: string): Report {
  const { findings, ...outcome } = undecided(`${kind}/undecided`, 'the whole model', reason);
  const fields =
    kind === 'check' ? { checks: [{ kind, name: 'the whole model', ...outcome }] } : { complete: false, reason };
  return { file, ...fields, findings, exitStatus: 3, notes: [] };
}
