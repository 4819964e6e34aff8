import type { Detail } from '../base/finding.ts';

/** A detail as plain text, for viewers that do their own layout. `shown` may shorten a run. */
export function detailText(detail: Detail, shown = (steps: readonly string[]) => steps): string {
  const label = detail.label === undefined ? '' : `${detail.label}: `;
  if ('text' in detail) return label + detail.text;
  if ('steps' in detail) return label + (shown(detail.steps).join(' → ') || '(nothing)');
  const lines = 'lines' in detail ? detail.lines : [detail.header, ...detail.rows].map((row) => row.join(' | '));
  return label + lines.join('\n');
}
