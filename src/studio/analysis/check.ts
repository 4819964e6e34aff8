import { joinAssumptions } from '../../base/assumptions.ts';
import {
  AbsentMembers,
  type Assumption,
  check,
  type CheckAnswer,
  type CheckResult,
  extensionOf,
  type Finding,
  InputError,
  type Progress,
  type Repair,
  type Report,
} from '../../api/index.ts';
import { orThrow, pathsOf, workerRequest } from './request.ts';
import { shownFinding, shownFindings, type ShownFinding } from './findings.ts';
import type { DraftSnapshot } from './snapshot.ts';
import { sharersOf } from './spec-paths.ts';
import type { WorkerEvent } from './thread.ts';

export interface Checked {
  findings: ShownFinding[];
  checks: Pick<CheckResult, 'kind' | 'name' | 'verdict' | 'waived'>[];
  assumptions: readonly Assumption[];
  notes: string[];
  repair?: Repair;
  /** Whether more checks are still to be decided. */
  isPartial: boolean;
}

/** The checks that have ended are told of at most this often, and not at all if the rest follow as soon. */
const SO_FAR_EVERY_MS = 700;

/** `hushflow check`, for a worker. A slow search does not hide the verdicts before it. */
export async function checkDraft(snapshot: DraftSnapshot): Promise<Checked> {
  // Only so does a counterexample of a script come with its hidden events and its components.
  const request = { ...workerRequest(snapshot), verbose: extensionOf(snapshot.model.name) === 'csp' };
  const results: CheckResult[] = [];
  const found: (readonly Finding[])[] = [];
  let told = { count: 0, at: performance.now() };
  const onResult = (result: CheckResult, own: readonly Finding[]): void => {
    results.push(result);
    found.push(own);
  };
  const onProgress = (progress: Progress): void => {
    request.onProgress?.(progress);
    if (told.count === results.length || performance.now() - told.at < SO_FAR_EVERY_MS) return;
    told = { count: results.length, at: performance.now() };
    postMessage({
      soFar: {
        ...checked(
          {
            checks: results,
            findings: found.flat(),
            assumptions: joinAssumptions(results.map(({ assumptions }) => assumptions)),
            notes: [],
          },
          found,
        ),
        isPartial: true,
      },
    } satisfies WorkerEvent);
  };
  const report = await orThrow(check({ ...request, onResult, onProgress }));
  await requireMembers(report, snapshot);
  return checked(report, found);
}

/** Of files that were dropped, it is not known which other models share the spec. */
async function requireMembers(report: Report, snapshot: DraftSnapshot): Promise<void> {
  if ('files' in snapshot.neighbours) return;
  const absent = new AbsentMembers();
  absent.add(report);
  const diagnostic = await absent.error(workerRequest(snapshot), (spec) => sharersOf(spec, pathsOf(snapshot)));
  if (diagnostic) throw new InputError(diagnostic);
}

/** `found` has the findings of each check. Those of the report go on with what belongs to none. */
function checked(
  report: Omit<Report<CheckAnswer>, 'file' | 'exitStatus'>,
  found: readonly (readonly Finding[])[],
): Checked {
  const { checks: results, findings, assumptions = [], notes } = report;
  return {
    findings: [
      ...results.flatMap((result, at) => shownFindings(found[at], result)),
      ...findings.slice(found.flat().length).map(shownFinding),
    ],
    checks: results.map(({ kind, name, verdict, waived }) => ({ kind, name, verdict, waived })),
    assumptions,
    notes,
    repair: results.find((result) => result.kind === 'noninterference')?.repair,
    isPartial: false,
  };
}
