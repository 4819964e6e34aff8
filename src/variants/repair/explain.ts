import type { Detail, Finding, Undecided } from '../../base/finding.ts';
import { counted, firstFew, listed } from '../../base/words.ts';
import type { CheckedClaim } from './judge.ts';
import { distinctEdits, type ModelRepair, type NearRepair, type RepairAnswer, type RepairAttempts } from './types.ts';

const EDITS_SHOWN = 30;
const LEAKS_SHOWN = 8;

/** What a search came to. */
export interface FoundRepairs {
  readonly repairs: ModelRepair[];
  readonly tried: RepairAttempts[];
  /** Why a repair may have been missed. */
  readonly limit?: Undecided;
  /** Why there is none, in words. */
  readonly obstacle?: string;
  /** The titles of the findings that stay when the data that is handed over is withheld. */
  readonly leftOver?: readonly string[];
  readonly nearest?: NearRepair;
  /** The model with a repair, by index. */
  readonly filesOf: (repair: number) => RepairedFiles;
}

export type RepairedFiles = Pick<RepairAnswer, 'repaired' | 'repairedSpec' | 'usesOtherFiles'>;

export function explainNoLeak(checked: readonly CheckedClaim[]): RepairAnswer {
  const open = checked.find(({ outcome }) => outcome.verdict === 'unknown');
  const nothing = { repairs: [], tried: [] };
  if (!open) {
    const title = 'There is no leak, so there is nothing to repair';
    return {
      verdict: 'holds',
      ...nothing,
      exitStatus: 0,
      findings: [{ verdict: 'holds', rule: 'repair/no-leak', title, details: [] }],
    };
  }
  const { reason, cause } = open.outcome;
  const details: Detail[] = [{ role: 'reason', label: 'why', text: `${open.check.name}: ${reason}` }];
  const title = 'No leak is known, but a check is undecided';
  const findings: Finding[] = [{ verdict: 'unknown', rule: 'repair/undecided', title, details, cause }];
  return { verdict: 'unknown', reason, cause, ...nothing, exitStatus: 3, findings };
}

/** `leaks` are the titles of the findings that the repairs are for. */
export function explainRepairs(
  leaks: readonly string[],
  { repairs, tried, limit, obstacle, leftOver, nearest }: FoundRepairs,
): RepairAnswer {
  const closing: Detail = { label: leaks.length > 1 ? 'leaks' : 'leak', lines: firstFew(leaks, LEAKS_SHOWN) };
  if (repairs.length > 0) {
    const title = `${counted(repairs.length, 'repair')}, ${repairs.length > 1 ? 'each ' : ''}checked again`;
    const summary: Finding = {
      verdict: 'info',
      rule: 'repair/found',
      title,
      details: [closing, ...(nearest ? nearestDetails(nearest) : [])],
    };
    return {
      verdict: 'violated',
      repairs,
      tried,
      ...(nearest && { nearest }),
      exitStatus: 0,
      findings: [summary, ...repairs.map(repairFinding)],
    };
  }
  const details: Detail[] = [closing, ...(tried.length > 0 ? [{ label: 'tried', lines: tried.map(attemptText) }] : [])];
  if (leftOver && !nearest)
    details.push({ label: 'if withheld', lines: firstFew([...new Set(leftOver)], LEAKS_SHOWN) });
  const why = limit?.reason ?? (nearest ? undefined : obstacle);
  if (why) details.push({ role: 'reason', label: 'why', text: why });
  if (nearest) details.push(...nearestDetails(nearest));
  else if (limit && obstacle) details.push({ label: 'and', text: obstacle });
  const verdict = limit ? 'unknown' : 'violated';
  const title = limit ? 'No repair was found within the limits' : 'No repair was found';
  const finding: Finding = {
    verdict,
    rule: limit ? 'repair/undecided' : 'repair/none',
    title,
    details,
    cause: limit?.cause,
  };
  return {
    verdict,
    ...limit,
    repairs,
    tried,
    ...(nearest && { nearest }),
    exitStatus: limit ? 3 : 1,
    findings: [finding],
  };
}

function nearestDetails(nearest: NearRepair): Detail[] {
  const texts = distinctEdits(nearest).map(({ text }) => text);
  return [
    { label: 'nearest', lines: firstFew(texts, EDITS_SHOWN) },
    { label: 'and then', text: `no leak is found, but none is ruled out: ${nearest.doubt}` },
  ];
}

function attemptText({ kind, models, isImpossible }: RepairAttempts): string {
  if (isImpossible) return `${kind}: it is proved that there is no such repair`;
  return `${kind}: ${models === 0 ? 'no such edit fits' : counted(models, 'edited model')}`;
}

function repairFinding(repair: ModelRepair, at: number): Finding {
  const { cost, edits, isCheapest, isMostPermissive, holdsIfKnown } = repair;
  const kinds = listed([...new Set(edits.map(({ kind }) => kind))]);
  const isProcess = (isMostPermissive ?? holdsIfKnown) === undefined;
  const rank = isCheapest ? ', proved cheapest' : at === 0 && isProcess ? ', not proved cheapest' : '';
  const told = distinctEdits(repair);
  const lines = firstFew(
    told.map(({ text }) => text),
    EDITS_SHOWN,
  );
  const details = lines.map((text, line): Detail => ({
    role: 'mend',
    label: line < EDITS_SHOWN ? told[line].kind : 'and',
    text,
  }));
  if (isMostPermissive !== undefined) {
    const text = isMostPermissive
      ? 'no supervisor that keeps the secret allows a run that this one forbids'
      : 'some controllable events are not observable, so there may be no single most permissive supervisor';
    details.push({ label: isMostPermissive ? 'most permissive' : 'note', text });
  }
  if (holdsIfKnown !== undefined) {
    const text = holdsIfKnown
      ? 'the secret is kept even from an observer who knows the insertion function'
      : 'the secret is kept only from an observer who does not know of the insertions';
    details.push({ label: 'note', text });
  }
  const elements = edits.flatMap((edit) =>
    'steps' in edit ? edit.steps : 'step' in edit ? edit.step : 'event' in edit ? edit.event : edit.before,
  );
  return {
    verdict: 'info',
    rule: 'repair/option',
    title: `Repair ${at + 1}: ${kinds} (cost ${cost}${rank})`,
    details,
    elements: [...new Set(elements)],
  };
}
