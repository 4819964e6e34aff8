import type { Detail, Finding } from '../../../base/finding.ts';
import { counted, grouped, listed } from '../../../base/words.ts';
import type { Audit, CaseEntry, ControlAudit } from './audit.ts';
import { type Control, controlSentence } from './control.ts';

const SHOWN_CASES = 10;

/** The broken controls first, and the tally last. */
export function auditFindings(audit: Audit, controls: readonly Control[], isVerbose: boolean): Finding[] {
  const findings = audit.controls.map((result, index) => findingOf(result, controls[index], isVerbose));
  const { log, cases } = audit;
  const tally = `${grouped(cases.clean)} clean, ${grouped(cases.violated)} broke a control, ${grouped(cases.unknown)} unknown`;
  const title = `${log.file}: ${counted(log.events, 'event')} in ${counted(log.cases, 'case')}; ${tally}`;
  return [
    ...['violated', 'unknown', 'holds'].flatMap((wanted) => findings.filter(({ verdict }) => verdict === wanted)),
    { verdict: 'info', rule: 'audit/summary', title, details: [] },
  ];
}

function findingOf(result: ControlAudit, control: Control, isVerbose: boolean): Finding {
  const { verdict, reason, cases, violated, unknown } = result;
  const limit = isVerbose ? Infinity : SHOWN_CASES;
  const details: Detail[] = [];
  if (violated.length > 0) details.push(table(violated.slice(0, limit), control));
  if (violated.length > limit)
    details.push({ label: '', lines: [`and ${grouped(violated.length - limit)} more: --verbose lists all`] });
  if (reason) details.push({ label: 'why', text: reason });
  for (const missing of new Set(unknown.map((entry) => entry.missing))) {
    const ids = unknown.filter((entry) => entry.missing === missing).map((entry) => entry.case);
    const shown = ids.length > limit ? [...ids.slice(0, limit), `${grouped(ids.length - limit)} more`] : ids;
    details.push({ label: 'unknown', text: `no ${missing} in ${ids.length > 1 ? 'cases' : 'case'} ${listed(shown)}` });
  }
  const share = (count: number): string => `${grouped(count)} of ${counted(cases, 'case')}`;
  const outcome = {
    violated: `Broken in ${share(violated.length)}`,
    unknown: reason ? 'Not checked' : `Unknown in ${share(unknown.length)}`,
    holds: cases > 0 ? `Kept in ${counted(cases, 'case')}` : 'Never came up',
  }[verdict];
  const title = `${outcome}: ${controlSentence(control)}`;
  return { verdict, rule: `audit/${control.kind.toLowerCase()}`, title, details, elements: result.tasks };
}

function table(entries: readonly CaseEntry[], { kind }: Control): Detail {
  const header = (['case', 'performer', 'countersigner', 'time'] as const).filter(
    (field) =>
      (field !== 'countersigner' || kind === 'Countersign') && entries.some((entry) => entry[field] !== undefined),
  );
  return { label: 'broken', header, rows: entries.map((entry) => header.map((field) => entry[field] || '(none)')) };
}
