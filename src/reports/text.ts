import { assumptionSentences } from '../base/assumptions.ts';
import type { Detail, Finding } from '../base/finding.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { inertLine } from '../base/words.ts';
import type { FailedReport, Report } from '../run/report.ts';
import { Counts } from './counts.ts';
import type { FormatOptions, Formatter } from './types.ts';
import { lastSteps } from './steps.ts';
import { displayWidth, padded, wrapped } from './wrap.ts';

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 36 } as const;
type Paint = (colour: keyof typeof COLOURS, text: string) => string;

const MARKS = { holds: ['green', '✓'], violated: ['red', '✗'], unknown: ['yellow', '?'], info: ['blue', '•'] } as const;
const INDENT = '    ';
const LABEL_GAP = 3;
const MIN_TEXT_WIDTH = 30;
const CALLS_NAMED = 5;

export function textFormatter({ colour = false, width = 120 }: FormatOptions): Formatter {
  const paint: Paint = (name, text) => (colour ? `\u001B[${COLOURS[name]}m${text}\u001B[0m` : text);
  const counts = new Counts();
  let blocks = 0;
  const block = (text: string): string => `${blocks++ > 0 ? '\n' : ''}${text}\n`;
  return {
    begin: () => '',
    add(report) {
      if (counts.add(report) === 'nothingToCheck') return '';
      return block(`${paint('bold', inertLine(report.file))}\n${reportBody(report, paint, width)}`);
    },
    end({ unfinished = 0, findings = [], error } = {}) {
      counts.unfinished = unfinished;
      const parts = findings.map((finding) => findingText(finding, paint, width));
      if (counts.models > 1 || blocks === 0) parts.push(counts.sentence());
      if (error) parts.push(diagnosticText(error, paint));
      return parts.map(block).join('');
    },
  };
}

function reportBody(report: Report | FailedReport, paint: Paint, width: number): string {
  if (report.error) return diagnosticText(report.error, paint);
  let [body, gap] = ['', ''];
  for (const finding of report.findings) {
    body += gap + findingText(finding, paint, width);
    // One-line findings stand together; longer ones get air.
    gap = finding.details.length > 0 || finding.waived !== undefined ? '\n\n' : '\n';
  }
  const remarks = [
    ...assumptionSentences(report.assumptions, CALLS_NAMED).map((sentence) => `assumed: ${sentence}`),
    ...report.notes.map((note) => `note: ${note}`),
  ];
  if (remarks.length === 0) return body;
  return (body && `${body}\n\n`) + remarks.map((remark) => paint('dim', `  ${inertLine(remark)}`)).join('\n');
}

function diagnosticText(diagnostic: Diagnostic, paint: Paint = (_, text) => text): string {
  const { code, message, remedy, file, line, column, excerpt } = diagnostic;
  const [first, ...more] = message.split('\n').map(inertLine);
  const body = [
    ...more,
    ...(line === undefined ? [] : [paint('dim', `at ${inertLine(file ?? '')}:${line}:${column}`)]),
    ...(excerpt?.split('\n').map((text) => `${paint('dim', '│')} ${inertLine(text)}`) ?? []),
    inertLine(remedy),
  ];
  return `  ${paint('red', 'error')} ${first} ${paint('dim', `[${code}]`)}\n${body.map((text) => INDENT + text).join('\n')}`;
}

function findingText(finding: Finding, paint: Paint, width: number): string {
  const { verdict, title, waived } = finding;
  const details = waived === undefined ? finding.details : [{ label: 'waived', text: waived }, ...finding.details];
  const [colour, mark] = waived === undefined ? MARKS[verdict] : (['dim', '~'] as const);
  const head = `  ${paint(colour, mark)} ${paint('bold', inertLine(title))}`;
  if (details.length === 0) return head;
  const labelWidth = widest(details.map(({ label = '' }) => label)) + LABEL_GAP;
  return details.reduce((before, detail, index) => {
    const text = needsGap(details[index - 1], detail) ? `${before}\n` : before;
    const margin = detail.label === undefined ? 0 : labelWidth;
    const lines = detailLines(detail, paint, Math.max(MIN_TEXT_WIDTH, width - INDENT.length - margin));
    const label = margin > 0 ? paint('dim', padded(inertLine(detail.label ?? ''), margin)) : '';
    const rows = INDENT + label + lines.join(`\n${INDENT}${' '.repeat(margin)}`);
    return lines.length > 0 ? `${text}\n${lines.some(endsBlank) ? rows.replace(/(?<! ) +$/gm, '') : rows}` : text;
  }, `${head}\n`);
}

/** What follows a table at the margin would else read as one of its rows. */
function needsGap(previous: Detail | undefined, next: Detail): boolean {
  return (
    previous !== undefined && 'rows' in previous && previous.label === undefined && !('lines' in next && !next.label)
  );
}

function endsBlank(line: string): boolean {
  return line === '' || line.endsWith(' ');
}

function detailLines(detail: Detail, paint: Paint, width: number): string[] {
  if ('text' in detail) return wrapped(inertLine(detail.text), width);
  if ('lines' in detail) return detail.lines.map(inertLine);
  if ('steps' in detail) return wrapped(inertLine(lastSteps(detail.steps).join(' → ') || '(nothing)'), width, ' → ');
  const [header, ...rows] = tableRows([detail.header, ...detail.rows], width);
  return header.map((line) => paint('dim', line)).concat(rows.flat());
}

/** The lines of each row. Columns take what they need. If that is too much, the widest ones wrap at spaces. */
function tableRows(rows: readonly (readonly string[])[], width: number): string[][] {
  const cells = rows.map((row) => row.map(inertLine));
  const sizes = cells.map((row) => row.map(displayWidth));
  const needs = cells[0].map((_, column) => sizes.reduce((most, row) => Math.max(most, row[column] ?? 0), 0));
  const total = (cap: number): number => needs.reduce((sum, need) => sum + Math.min(need, cap) + 2, -2);
  let cap = Math.min(width, Math.max(...needs));
  while (cap > MIN_TEXT_WIDTH && total(cap) > width) cap--;
  const widths = needs.map((need, column) =>
    need <= cap ? need : Math.max(cap, widest(cells.flatMap((row) => wrapped(row[column] ?? '', cap)))),
  );
  const lineOf = (pieces: readonly string[], used = pieces.map(displayWidth)): string =>
    pieces
      .reduce((line, piece, at) => line + piece + ' '.repeat(Math.max(0, widths[at] - used[at] || 0) + 2), '')
      .trimEnd();
  return cells.map((row, at) => {
    if (sizes[at].every((size, column) => size <= widths[column])) return [lineOf(row, sizes[at])];
    const pieces = row.map((cell, column) => wrapped(cell, widths[column]));
    const length = Math.max(...pieces.map((piece) => piece.length));
    return Array.from({ length }, (_, line) => lineOf(pieces.map((piece) => piece[line] ?? '')));
  });
}

function widest(lines: readonly string[]): number {
  return lines.reduce((most, line) => Math.max(most, displayWidth(line)), 0);
}
