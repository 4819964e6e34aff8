import { UTCDateMini } from '@date-fns/utc/date/mini';
import { parse } from 'date-fns/parse';

const DAY =
  /^(\d{1,4}([-/.])\d{1,2}\2\d{1,4}|(?:\d{1,2}[-. ]+[a-z]{3,}|[a-z]{3,}\.? \d{1,2})[-., ]+\d{1,4})(?:[T\s:,/_-]+(.*))?$/i;
const CLOCK = /^(\d{1,2})[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?$/i;
/** A year of two digits is taken to be near this one, which makes it 20xx. */
const MID_CENTURY = new UTCDateMini(2050, 0);
const ISO = /^\d{4}-\d\d-\d\d[T ]\d/;
const NUMBER = /^\d+([.,]\d+)?$/;
const COMPACT = /^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T?([0-2]\d)([0-5]\d)([0-5]\d)(Z)?)?$/;
export const DAY_MS = 86_400_000;

/** What comes first in a date such as 01-02-03. */
export type DateOrder = 'day' | 'month' | 'year';

/** In any language or layout: it has a date, a time of day, or a count of seconds since 1970. */
export function seemsTime(text: string): boolean {
  return seemsDate(text) || /(^|\D)\d\d?:\d\d(\D|$)|^1\d{9}(\d{3}){0,3}([.,]\d+)?$/.test(text);
}

export function seemsDate(text: string): boolean {
  return DAY.test(text) || COMPACT.test(text) || (/(^|\D)(19|20)\d\d(\D|$)/.test(text) && /\d:\d\d/.test(text));
}

/** A plain number that is no time of the calendar. */
export function isCounter(text: string): boolean {
  return unitOf(text) === undefined;
}

/** The time of a clock on the day of a date, or an empty text if that names no day. */
export function onDay(date: string, clock: string): string {
  const day = DAY.exec(date)?.[1] ?? COMPACT.exec(date)?.slice(1, 4).join('-');
  return day === undefined ? '' : `${day} ${clock}`;
}

export function isClock(text: string): boolean {
  return CLOCK.test(text);
}

/** A date with no time of day. */
export function isWholeDay(text: string): boolean {
  if (text.length > 20 || text.includes(':')) return false;
  const parts = DAY.exec(text);
  return parts ? parts[3] === undefined : text.length === 8 && COMPACT.test(text);
}

/** How many milliseconds one unit of this time's reading is. A plain counter has none. */
export function unitOf(text: string): number | undefined {
  if (!NUMBER.test(text) || COMPACT.test(text)) return 1;
  const digits = Math.log10(Number(text.replace(',', '.')));
  // A spreadsheet counts days from 1900. Others count seconds, or their thousandths or millionths, from 1970.
  if (digits > 4.4 && digits < 4.9) return DAY_MS;
  return digits < 8.5 ? undefined : 1000 ** (1 - Math.floor((digits - 8.5) / 3));
}

/**
 * Gives milliseconds, a plain number as it is, or NaN for what is no time. One without a zone is read as UTC, so that the
 * result is the same everywhere. The calendar is asked once for each day. The clock is added here, for a `Date` would
 * lose microseconds.
 */
export function timeReader(order: DateOrder): (text: string) => number {
  const midnights = new Map<string, number>();
  const instantOf = (day: string, clock: string): number => {
    let midnight = midnights.get(day);
    if (midnight === undefined) midnights.set(day, (midnight = midnightOf(day, order)));
    return midnight + sinceMidnight(clock);
  };
  return (text) => {
    if (ISO.test(text)) return instantOf(text.slice(0, 10), text.slice(11));
    const compact = COMPACT.exec(text);
    if (compact) return instantOf(compact.slice(1, 4).join('-'), compact[4] ? compact.slice(4, 7).join(':') : '0:00');
    if (NUMBER.test(text)) return Number(text.replace(',', '.'));
    const parts = DAY.exec(text);
    return parts ? instantOf(parts[1], parts[3] ?? '0:00') : sinceMidnight(text);
  };
}

function midnightOf(day: string, order: DateOrder): number {
  const fields = day.split(/[-/., ]+/).map((field) => (/^\d/.test(field) ? field : field.slice(0, 3)));
  const [first, second, last] = fields;
  const year = last.length > 2 ? 'y' : 'yy';
  let format = order === 'day' || day.includes('.') ? `d M ${year}` : `M d ${year}`;
  if (/^\D/.test(first)) format = `MMM d ${year}`;
  else if (/^\D/.test(second)) format = `d MMM ${year}`;
  else if (first.length > 2) format = 'y M d';
  else if (order === 'year') format = 'yy M d';
  return parse(fields.join(' '), format, MID_CENTURY).getTime();
}

function sinceMidnight(text: string): number {
  const clock = CLOCK.exec(text);
  if (!clock) return NaN;
  // By index, since a pattern would go through an iterator, for each event of a log.
  const { 1: hours, 2: minutes, 3: seconds = '0', 4: half, 5: side, 6: zoneHours = 0, 7: zoneMinutes = 0 } = clock;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const zone = (side === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return 60_000 * (60 * hour + Number(minutes) - zone) + 1000 * Number(seconds.replace(',', '.'));
}
