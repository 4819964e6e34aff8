import type { InputError } from '../../base/diagnostic.ts';
import { flagWords } from '../../base/flags.ts';
import { offerNearest, quoted } from '../../base/words.ts';
import { RowParser } from './csv-rows.ts';
import {
  ACTIVITY,
  CASE,
  type Columns,
  ELEMENT,
  FIELDS,
  ORDER,
  PERFORMER,
  type Row,
  TIME,
  TYPE,
  valueIn,
} from './fields.ts';
import { positionsIn } from './headings.ts';
import type { Intake } from './intake.ts';
import { rowTypeOf } from './stage.ts';
import { EventTable } from './table.ts';
import { logError, type LogReader } from './text.ts';
import { overlookedTimes, settleTime } from './time-columns.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 20;
/** How many rows are searched for a column of times that was overlooked. */
const ROWS_SAMPLED = 200;
const QUOTES = 'Close each quote, and double a quote inside a cell.';
const BYTES_PER_ROW = 200;
const BYTES_PER_CASE = 400;

/** Rows of different cases may be mixed, so it keeps them all until the end. */
export class CsvReader implements LogReader {
  readonly #file: string;
  readonly #columns: Columns;
  readonly #intake: Intake;
  readonly #table = new EventTable();
  #parser: RowParser | undefined;
  #failure: unknown;
  #titleLines = 0;
  #delimiter = ',';
  /** Where the last row ended. */
  #lastLine = 0;
  #header: string[] | undefined;
  /** By field; -1 for none. */
  #positions: number[] = [];

  constructor(file: string, columns: Columns, intake: Intake) {
    this.#file = file;
    this.#columns = columns;
    this.#intake = intake;
  }

  write(text: string): void {
    if (this.#parser) this.#parser.write(text);
    else this.#start(text);
    if (this.#failure) throw this.#failure;
  }

  async end(): Promise<void> {
    await new Promise((resolve) => this.#parser!.on('error', resolve).on('end', resolve).resume().end());
    if (this.#failure) throw this.#failure;
    const cases = this.#table.inOrder(this.#intake.needsDelays, (line, message, remedy) =>
      this.#error('log/time', line, message, remedy),
    );
    for (const [id, rows] of cases) this.#intake.endCase(id, rows);
  }

  /** The header is the first line that, under some delimiter, names the most of what we need. */
  #start(text: string): void {
    const lines = text.split(/(?<=\n|\r(?!\n))/, MAX_TITLE_LINES);
    let best = { score: -1, line: 0, delimiter: ',' };
    lines.forEach((content, line) => {
      for (const delimiter of DELIMITERS) {
        const headings = content.split(delimiter);
        const positions = positionsIn(headings, this.#columns);
        const found = [CASE, ACTIVITY, PERFORMER, TIME].filter((field) => positions[field] >= 0).length;
        const score = headings.length > 1 ? found : -1;
        if (score > best.score) best = { score, line, delimiter };
      }
    });
    [this.#titleLines, this.#delimiter] = [best.line, best.delimiter];
    this.#parser = new RowParser(best.delimiter, (cells, line) => {
      try {
        if (!this.#failure) this.#take(cells, line);
      } catch (error) {
        this.#failure = error;
      }
    });
    this.#parser.on('error', ({ message, lines: line = 1 }: Error & { lines?: number }) => {
      const what = `This is not valid CSV: ${message.split(':')[0].toLowerCase()}.`;
      this.#failure ??= this.#error('log/csv', line, what, QUOTES);
    });
    this.#parser.write(text.slice(lines.slice(0, best.line).join('').length));
  }

  #take(cells: string[], line: number): void {
    const header = this.#header;
    const first = this.#lastLine + 1;
    this.#lastLine = line;
    if (!header) return this.#takeHeader(cells);
    if (line > first) this.#requireOneRow(cells, first, line);
    if (cells.every((cell) => cell === '') || cells.every((cell, index) => cell === header[index])) return;
    if (cells.length > header.length && cells.slice(header.length).join('') !== '') {
      const message = `This row has ${cells.length} cells, but the header has ${header.length}.`;
      throw this.#error('log/csv', line, message, 'Put quotes round a cell that holds the delimiter.');
    }
    const row = this.#positions.map((position) => (position < 0 ? undefined : (cells[position] ?? '')));
    if (this.#table.size === 0 && isRowOfUnits(row)) return;
    if (!valueIn(row[CASE])) throw this.#lacks('case', line);
    if (!valueIn(row[ACTIVITY]) && !valueIn(row[ELEMENT]) && !rowTypeOf(row[TYPE])) throw this.#lacks('activity', line);
    const doubt = this.#table.size < ROWS_SAMPLED && overlookedTimes(header, this.#positions, this.#columns, cells);
    if (doubt) throw this.#error('log/no-column', line, doubt.message, doubt.remedy);
    const time = settleTime(row);
    const { cases } = this.#table;
    this.#table.add(
      row[CASE]!.normalize('NFKC'),
      this.#intake.add(row),
      time,
      Number(valueIn(row[ORDER]) || NaN),
      line,
    );
    this.#intake.heldBytes += BYTES_PER_ROW + BYTES_PER_CASE * (this.#table.cases - cases);
  }

  /** A stray quote at the start of a cell takes in the rows up to the next quote, and the whole may well be valid CSV. */
  #requireOneRow(cells: readonly string[], first: number, last: number): void {
    const lines = cells.join(this.#delimiter).split(/\r\n?|\n/);
    const activities = lines.map((line) => line.split(this.#delimiter)[this.#positions[ACTIVITY]] ?? '');
    if (activities.filter((cell) => this.#intake.knows(cell.replaceAll('"', '').trim())).length < 2) return;
    const message = `A quote in this row runs on to line ${this.#titleLines + last}, and takes in other events.`;
    throw this.#error('log/csv', first, message, QUOTES);
  }

  #lacks(field: string, line: number): InputError {
    return this.#error(`log/no-${field}`, line, `This row has no ${field}.`, 'Fill it in, or remove the row.');
  }

  #takeHeader(header: string[]): void {
    this.#header = header;
    this.#positions = positionsIn(header, this.#columns);
    FIELDS.forEach((field, index) => {
      const named = this.#columns[field];
      if (this.#positions[index] >= 0 || (!named && index !== CASE && index !== ACTIVITY)) return;
      const message = named ? `The log has no column ${quoted(named)}.` : `No column is headed as the ${field}.`;
      const remedy = `Name it ${flagWords(`with --column ${field}=HEADING`, 'under "How the log is read"')}. ${offerNearest(
        named ?? field,
        header.map((cell) => cell.slice(0, 60)),
      )}`;
      throw this.#error('log/no-column', 1, message, remedy);
    });
  }

  #error(code: string, line: number, message: string, remedy: string): InputError {
    return logError(this.#file, code, message, remedy, { line: this.#titleLines + line, column: 1 });
  }
}

/** Such a row gives types or formats, as in `text, text, yyyy-mm-dd` or `[-], [-], [s]`. */
function isRowOfUnits(row: Row): boolean {
  const isUnit = (cell = ''): boolean =>
    /^(|-+|[[(].*[\])]|id|text|string|name|int|integer|number|units?|n?varchar.*)$/i.test(cell);
  const time = valueIn(row[TIME]);
  return isUnit(row[CASE]) && isUnit(row[ACTIVITY]) && !/\d/.test(time.replace(/iso.?8601|utc[+-]\d+/i, ''));
}
