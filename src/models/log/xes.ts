import { Parser } from 'saxen';
import type { InputError } from '../../base/problem.ts';
import { MAX_NESTING } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { unescapeXml } from '../xml.ts';
import { ACTIVITY, type Case, type Columns, FIELDS, type Intake, type Row } from './intake.ts';
import type { LogReader } from './read.ts';
import { logError } from './text.ts';

const STANDARD: Columns = {
  case: 'concept:name',
  activity: 'concept:name',
  performer: 'org:resource',
  time: 'time:timestamp',
  lifecycle: 'lifecycle:transition',
  role: 'org:role',
};
const [LOG, TRACE, EVENT, ATTRIBUTE] = [1, 2, 3, 4];
const MAX_TAG_LETTERS = 4 * 2 ** 20;
const AGAIN = 'Export the log again, whole.';

const ATTRIBUTES = /(?<=\s)([^\s=<>"']+)(\s*)=(\s*)("[^"<]*"|'[^'<]*')/g;

/** XML allows white space round `=` and saxen does not, so it moves to the front. No later position changes. */
function tightened(xml: string): string {
  return /\s=|=\s/.test(xml) ? xml.replace(ATTRIBUTES, '$2$3$1=$4') : xml;
}

/** Counted from 0, within the last piece written. */
type Where = () => { line: number; column: number };

/** Holds one trace at a time. Its events count in the order written. */
export class XesReader implements LogReader {
  readonly #file: string;
  readonly #intake: Intake;
  readonly #keys: Columns;
  readonly #fieldOf: ReadonlyMap<string, number>;
  readonly #parser = new Parser();
  #isInDoctype = false;
  #depth = 0;
  #traces = 0;
  #trace: (Case & { id: string }) | undefined;
  #row: Row | undefined;
  #rest = '';
  #sinceTag = 0;
  #line = 1;
  #column = 1;

  constructor(file: string, columns: Columns, intake: Intake) {
    this.#file = file;
    this.#intake = intake;
    this.#keys = { ...STANDARD, ...columns };
    this.#fieldOf = new Map(FIELDS.map((field, index) => [this.#keys[field] ?? field, index] as const).slice(1));
    const malformed = ({ message }: Error, where?: Where): never => {
      const isCutOff = /end of file|unclosed/.test(message);
      const what = `This is not well-formed XML: ${isCutOff ? 'the file is cut off' : message}.`;
      throw this.#error('xml/malformed', what, AGAIN, isCutOff ? undefined : where);
    };
    this.#parser
      .on('openTag', (name, attributes, _decode, _closed, where?: Where) => this.#open(name, attributes, where))
      .on('closeTag', (_name, ...more: unknown[]) => this.#close(more[2] as Where))
      // saxen takes the end of a DOCTYPE's declarations for stray text.
      .on('warn', (warning, where?: Where) =>
        this.#isInDoctype ? (this.#isInDoctype = false) : malformed(warning, where),
      )
      .on('error', malformed)
      .on('attention', (text) => {
        this.#isInDoctype ||= text.startsWith('<!DOCTYPE') && text.includes('[');
        if (!text.includes('<!ENTITY')) return;
        const message = 'The file declares XML entities, which are never expanded.';
        throw this.#error('xml/entity', message, 'Write their text in place, and remove the DOCTYPE.');
      });
  }

  /** Hands on whole tags only, so that the parser's positions fit ours. */
  write(text: string): void {
    if ((this.#sinceTag += text.length) > MAX_TAG_LETTERS + text.length)
      throw this.#error(
        'xml/malformed',
        `A tag or comment runs on for more than ${MAX_TAG_LETTERS / 2 ** 20} MB.`,
        AGAIN,
      );
    const end = text.lastIndexOf('<');
    if (end >= 0) this.#parse(this.#rest + text.slice(0, end));
    this.#rest = end >= 0 ? text.slice(end) : this.#rest + text;
  }

  end(): void {
    this.#parse(this.#rest);
    this.#parser.end();
  }

  #parse(text: string): void {
    this.#parser.write(tightened(text));
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#line++;
    const lineStart = text.lastIndexOf('\n') + 1;
    this.#column = (lineStart > 0 ? 1 : this.#column) + text.length - lineStart;
  }

  #open(tag: string, getAttributes: () => Record<string, string> | false, where?: Where): void {
    this.#sinceTag = 0;
    this.#isInDoctype = false;
    const depth = ++this.#depth;
    if (depth === ATTRIBUTE && this.#row) {
      const { key, value } = getAttributes() || {};
      const field = key === undefined ? undefined : this.#fieldOf.get(unescapeXml(key));
      if (field !== undefined && value !== undefined) this.#row[field] = unescapeXml(value);
      return;
    }
    const name = tag.slice(tag.indexOf(':') + 1);
    if (depth === EVENT && this.#trace) {
      if (name === 'event') this.#row = [];
      else {
        const { key, value } = getAttributes() || {};
        if (key === this.#keys.case && value) this.#trace.id = unescapeXml(value);
      }
    } else if (depth === TRACE && name === 'trace') this.#trace = { id: `trace ${++this.#traces}`, events: [] };
    else if (depth === TRACE && name === 'event')
      throw this.#error('log/no-case', 'This event is in no trace.', 'Export the log grouped by case.', where);
    else if (depth === LOG && name !== 'log')
      throw this.#error('log/format', `This XML file is a ${quoted(name)}, not a log.`, 'Give XES or CSV.', where);
    else if (depth > MAX_NESTING)
      throw this.#error('file/too-deep', `Elements nest more than ${MAX_NESTING} deep.`, AGAIN, where);
  }

  #close(where: Where): void {
    const depth = this.#depth--;
    if (depth === EVENT && this.#row) {
      if (!this.#row[ACTIVITY]) {
        const message = `The event that ends here has no ${quoted(this.#keys.activity!)}.`;
        throw this.#error('log/no-activity', message, 'Name its attribute with --column activity=KEY.', where);
      }
      this.#intake.add(this.#row, this.#trace!);
      this.#row = undefined;
    } else if (depth === TRACE && this.#trace) {
      this.#intake.endCase(this.#trace.id, this.#trace);
      this.#trace = undefined;
    }
  }

  #error(code: string, message: string, remedy: string, where?: Where): InputError {
    const { line, column } = where?.() ?? { line: 0, column: 0 };
    const position = { line: this.#line + line, column: column + (line > 0 ? 1 : this.#column) };
    return logError(this.#file, code, message, remedy, position);
  }
}
