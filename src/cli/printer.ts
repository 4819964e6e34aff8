import {
  createFormatter,
  type FailedReport,
  type Formatter,
  type Diagnostic,
  type Report,
  type RunSummary,
} from '../api/index.ts';
import { diagnosticLine } from './failure.ts';
import type { CommonOptions } from './options.ts';
import { isTerminal, openOutput, type Output } from './output.ts';
import type { ProgressLine } from './progress.ts';
import { VERSION } from './version.ts';

const OUTCOMES = ['All is done', 'Something is violated', 'There are errors', 'Something is undecided'];

export function formatterFor({ format, output }: CommonOptions): Promise<Formatter> {
  const terminal = output === undefined && isTerminal('stdout') ? process.stdout : undefined;
  return createFormatter(format, {
    colour: terminal?.hasColors(),
    width: terminal?.columns || undefined,
    version: VERSION,
    folder: process.cwd(),
  });
}

/** Writes the reports of a run as one document. Errors also go to standard error if a log would else lack them. */
export class Printer {
  readonly #formatter: Formatter;
  readonly #options: CommonOptions;
  readonly #progress: ProgressLine;
  readonly #output: Output;
  /** Held back until the first report, so that a run that is killed early leaves no torn document. */
  #head: string;
  #isBegun = false;

  constructor(formatter: Formatter, options: CommonOptions, progress: ProgressLine) {
    this.#formatter = formatter;
    this.#options = options;
    this.#progress = progress;
    this.#output = openOutput(options.output);
    this.#head = formatter.begin();
  }

  /** False once nobody reads any more. A text only counts a quiet report. */
  add(report: Report | FailedReport, isQuiet = false): boolean {
    if (this.#options.output !== undefined) this.#complain(report.error);
    else this.#progress.clear();
    const text = this.#formatter.add(report);
    return (isQuiet && this.#options.format === 'text') || this.#write(text);
  }

  /** A report that was cut short is better than none, but does not replace a whole one. */
  end(summary: RunSummary, status: number, isCutShort: boolean): void {
    const { output, format } = this.#options;
    if (isCutShort && this.#output.replaces) {
      this.#complain(summary.error);
      this.#progress.say(`The run was cut short, so ${output} is left as it was.`);
      return;
    }
    for (const piece of this.#formatter.endInPieces?.(summary) ?? [this.#formatter.end(summary)]) this.#write(piece);
    this.#output.close();
    if (output !== undefined || format !== 'text') this.#complain(summary.error);
    if (output !== undefined && isTerminal('stderr'))
      this.#progress.say(`Wrote ${output}. ${OUTCOMES[status] ?? 'The run was cut short'}: exit status ${status}.`);
  }

  #write(text: string): boolean {
    const head = this.#head;
    this.#head = '';
    // A text would else start with the gap after a quiet report.
    const rest = this.#isBegun || head ? text : text.replace(/^\n/, '');
    this.#isBegun ||= head + text !== '';
    return this.#output.write(head + rest);
  }

  #complain(problem: Diagnostic | undefined): void {
    if (problem) this.#progress.say(diagnosticLine(problem));
  }
}
