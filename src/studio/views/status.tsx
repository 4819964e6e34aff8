import type { VNode } from 'preact';
import { groupBy } from '../../base/collections.ts';
import { counted } from '../../base/words.ts';
import type { Verdict } from '../../api/index.ts';
import type { Checked } from '../analysis/check.ts';
import type { Results } from '../session/results.ts';
import type { EditorSession } from '../session/session.ts';
import { VerdictSign } from './controls.tsx';

/** What `hushflow check` would say of the two files as they stand. */
export function Status({ session }: { session: EditorSession }): VNode {
  const { results } = session;
  const [verdict, title, text] = statusOf(results);
  const isBusy = results.checks.status === 'running' || session.edits.isBusy;
  return (
    <div class={`status ${verdict}`} data-verdict={verdict} aria-live="polite" aria-busy={isBusy}>
      <VerdictSign verdict={verdict} />
      <strong>{title}</strong>
      <span>{results.readable(text)}</span>
    </div>
  );
}

function statusOf({ checks, isBlank }: Results): [Verdict | 'info', title: string, text: string] {
  if (checks.status === 'stopped' && !checks.value) return ['unknown', 'Stopped', 'Nothing has been decided.'];
  if (isBlank) return ['info', 'Nothing to check yet', 'Say what must stay secret.'];
  if (checks.diagnostic) return ['unknown', 'Cannot be checked', 'Mend the error under Findings.'];
  if (!checks.value) return ['info', 'Checking…', 'This happens after each edit.'];
  const all = checks.value.checks;
  const count = (wanted: Verdict): number => all.filter(({ verdict, waived }) => verdict === wanted && !waived).length;
  const [violated, unknown, holding] = [count('violated'), count('unknown'), count('holds')];
  if (checks.value.isPartial) {
    const isStopped = checks.status === 'stopped';
    const text = `Of ${counted(all.length, 'check')} so far, ${violated} ${violated === 1 ? 'fails' : 'fail'}.`;
    return [violated > 0 ? 'violated' : isStopped ? 'unknown' : 'info', isStopped ? 'Stopped' : 'Checking…', text];
  }
  if (all.length === 0) return ['info', 'Nothing to check yet', 'The script only prints. Add an assert line.'];
  const everyCheck = ['The check', 'Both checks'][all.length - 1] ?? `All ${all.length} checks`;
  const share = (part: number): string =>
    part === all.length ? everyCheck : `${part} of ${counted(all.length, 'check')}`;
  const rest = [holding > 0 && `${holding} proved`, violated > 0 && unknown > 0 && `${unknown} undecided`].filter(
    Boolean,
  );
  const after = rest.length > 0 ? `${rest.join(', ')}. ` : '';
  if (violated > 0)
    return [
      'violated',
      `${share(violated)} ${violated === 1 ? 'fails' : 'fail'}`,
      `${after}Choose a finding to see why.`,
    ];
  if (unknown > 0)
    return ['unknown', `${share(unknown)} ${unknown === 1 ? 'is' : 'are'} undecided`, `${after}No fault was found.`];
  if (holding < all.length)
    return ['info', `${share(all.length - holding)} would fail`, `${after}The spec accepts each finding.`];
  return ['holds', `${everyCheck} ${all.length === 1 ? 'holds' : 'hold'}`, provedBy(all)];
}

/** Labels say nothing of what a party can deduce, so their proof must not pass for that. */
function provedBy(checks: Checked['checks']): string {
  const claims = [...groupBy(checks, ({ kind }) => kind)].map(([kind, own]) => {
    if (kind === 'noninterference') return 'no confidential task affects a public one, except through a downgrader';
    if (kind === 'soundness') return 'every case can end properly';
    if (own.length === 1) return own[0].name;
    return kind === 'opacity' ? `${own.length} secrets are kept` : `${own.length} stated properties hold`;
  });
  const kinds = new Set(checks.map(({ kind }) => kind));
  const caveat =
    kinds.has('noninterference') && !kinds.has('opacity') ? ' A party may still deduce one: see View as.' : '';
  return `Proved: ${claims.join('; ')}.${caveat}`;
}
