import type { FailedReport, Report } from '../checks/report.ts';

/** Turns reports into one document piece by piece, so that any number of them need constant memory. */
export interface Formatter {
  begin(): string;
  add(report: Report | FailedReport): string;
  end(): string;
}

export interface FormatOptions {
  /** Text only: use a terminal's colours. */
  colour?: boolean;
  /** Text only: the column at which to wrap. */
  width?: number;
}

const FORMATTERS = {
  text: async (options: FormatOptions) => (await import('./text.ts')).textFormatter(options),
  json: async () => (await import('./json.ts')).jsonFormatter(),
  'fdr-json': async () => (await import('./fdr-json.ts')).fdrJsonFormatter(),
};

export type Format = keyof typeof FORMATTERS;
export const FORMATS = Object.keys(FORMATTERS) as readonly Format[];

export function createFormatter(format: Format, options: FormatOptions = {}): Promise<Formatter> {
  return FORMATTERS[format](options);
}
