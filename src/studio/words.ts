import type { Level, Verdict } from '../api/index.ts';

export const LEVEL_ORDER: readonly Level[] = ['high', 'low', 'downgrade'];

export const LEVEL_NAMES: Readonly<Record<Level, string>> = {
  high: 'Confidential',
  low: 'Public',
  downgrade: 'Downgrader',
};

export const LEVEL_MEANINGS: Readonly<Record<Level, string>> = {
  high: 'Outsiders must not learn whether it runs (high)',
  low: 'Outsiders see it run (low)',
  downgrade: 'Makes what came before it public, on purpose',
};

export const VERDICT_NAMES: Readonly<Record<Verdict | 'info', string>> = {
  holds: 'Holds',
  violated: 'Violated',
  unknown: 'Undecided',
  info: 'Note',
};

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The path without its ending. Models that have the same would share one spec file. */
export function stemOf(path: string): string {
  return path.replace(/\.[^./]+$/, '');
}
