import type { Detail, Finding } from '../base/finding.ts';
import type { Problem } from '../base/problem.ts';
import type { FailedReport, Report } from '../checks/report.ts';
import { Counts } from './counts.ts';
import type { FormatOptions, Formatter } from './formatter.ts';
import { wrapped } from './wrap.ts';

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 36 } as const;
type Paint = (colour: keyof typeof COLOURS, text: string) => string;

const MARKS = { holds: ['green', '✓'], violated: ['red', '✗'], unknown: ['yellow', '?'], info: ['blue', '•'] } as const;
const INDENT = '    ';
const LABEL_GAP = 3;
const MIN_TEXT_WIDTH = 30;

export function textFormatter({ colour = false, width = 120 }: FormatOptions): Formatter {
  const paint: Paint = (name, text) => (colour ? `\u001B[${COLOURS[name]}m${text}\u001B[0m` : text);
  const counts = new Counts();
  let blocks = 0;
  const block = (text: string): string => `${blocks++ > 0 ? '\n' : ''}${text}\n`;
  return {
    begin: () => '',
    add(report) {
      if (counts.add(report) === 'nothingToCheck') return '';
      return block(`${paint('bold', inert(report.file))}\n${reportBody(report, paint, width)}`);
    },
    end({ unfinished = 0, findings = [], error } = {}) {
      counts.unfinished = unfinished;
      const parts = findings.map((finding) => findingText(finding, paint, width));
      if (counts.models > 1 || blocks === 0) parts.push(counts.sentence());
      if (error) parts.push(problemText(error, paint));
      return parts.map(block).join('');
    },
  };
}

function reportBody(report: Report | FailedReport, paint: Paint, width: number): string {
  if (report.error) return problemText(report.error, paint);
  const blocks = report.findings.map((finding) => findingText(finding, paint, width));
  if (report.notes.length > 0)
    blocks.push(report.notes.map((note) => paint('dim', `  note: ${inert(note)}`)).join('\n'));
  // One-line findings stand together; longer ones get air.
  const separator = (index: number): string =>
    blocks[index].includes('\n') || index === report.findings.length - 1 ? '\n\n' : '\n';
  return blocks.map((block, index) => (index === 0 ? block : separator(index - 1) + block)).join('');
}

function problemText(problem: Problem, paint: Paint = (_, text) => text): string {
  const { code, message, remedy, file, line, column, excerpt } = problem;
  const [first, ...more] = message.split('\n').map(inert);
  const body = [
    ...more,
    ...(line === undefined ? [] : [paint('dim', `at ${inert(file ?? '')}:${line}:${column}`)]),
    ...(excerpt?.split('\n').map((text) => `${paint('dim', '│')} ${inert(text)}`) ?? []),
    inert(remedy),
  ];
  return `  ${paint('red', 'error')} ${first} ${paint('dim', `[${code}]`)}\n${body.map((text) => INDENT + text).join('\n')}`;
}

function findingText(finding: Finding, paint: Paint, width: number): string {
  const { verdict, title, waived } = finding;
  const details = waived === undefined ? finding.details : [{ label: 'waived', text: waived }, ...finding.details];
  const [colour, mark] = waived === undefined ? MARKS[verdict] : (['dim', '~'] as const);
  const head = `  ${paint(colour, mark)} ${paint('bold', inert(title))}`;
  if (details.length === 0) return head;
  const labelWidth = Math.max(...details.map(({ label = '' }) => label.length)) + LABEL_GAP;
  const rows = details.flatMap((detail) => {
    const margin = detail.label === undefined ? 0 : labelWidth;
    const lines = detailLines(detail, paint, Math.max(MIN_TEXT_WIDTH, width - INDENT.length - margin));
    const label = margin > 0 ? paint('dim', inert(detail.label ?? '').padEnd(margin)) : '';
    return lines.map((line, index) => (INDENT + (index === 0 ? label : ' '.repeat(margin)) + line).trimEnd());
  });
  return `${head}\n\n${rows.join('\n')}`;
}

function detailLines(detail: Detail, paint: Paint, width: number): string[] {
  if ('text' in detail) return wrapped(inert(detail.text).split(' '), width);
  if ('lines' in detail) return detail.lines.map(inert);
  if ('steps' in detail) {
    if (detail.steps.length === 0) return ['(nothing)'];
    return wrapped(
      detail.steps.map((step, index) => (index === 0 ? inert(step) : `→ ${inert(step)}`)),
      width,
    );
  }
  return tableLines([detail.header, ...detail.rows], width).map(({ row, text }) =>
    row === 0 ? paint('dim', text) : text,
  );
}

/** Columns take what they need. If that is too much, the widest ones wrap at spaces. */
function tableLines(rows: readonly (readonly string[])[], width: number): { row: number; text: string }[] {
  const cells = rows.map((row) => row.map(inert));
  const widest = (measure: (cell: string) => number): number[] =>
    cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, measure(row[column] ?? '')), 0));
  const needs = widest((cell) => cell.length);
  const total = (widths: number[]): number => widths.reduce((sum, own) => sum + own + 2, -2);
  let cap = Math.min(width, Math.max(...needs));
  while (cap > MIN_TEXT_WIDTH && total(needs.map((need) => Math.min(need, cap))) > width) cap--;
  const longestWords = widest((cell) => cell.split(' ').reduce((most, word) => Math.max(most, word.length), 0));
  const widths = needs.map((need, column) => Math.max(Math.min(need, cap), longestWords[column]));
  return cells.flatMap((cellsOfRow, row) => {
    const pieces = cellsOfRow.map((cell, column) =>
      cell.length <= widths[column] ? [cell] : wrapped(cell.split(' '), widths[column]),
    );
    return Array.from({ length: Math.max(...pieces.map(({ length }) => length)) }, (_, line) => ({
      row,
      text: pieces
        .map((piece, column) => (piece[line] ?? '').padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    }));
  });
}

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u001F\u007F-\u009F\u202A-\u202E\u2066-\u2069]/g;

/** Users' names must not steer the terminal or turn the line round. */
function inert(text: string): string {
  if (text.search(CONTROLS) < 0) return text;
  return text.replace(CONTROLS, (control) => (control === '\t' || control === '\n' ? ' ' : '\uFFFD'));
}
