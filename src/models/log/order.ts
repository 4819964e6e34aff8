import type { TimedAct } from './intake.ts';

interface KeyedRow {
  readonly row: TimedAct;
  time: number;
  readonly counter: number;
  rank: number;
  /** For a row that has only a day: the times of that day which have its counter. */
  ties?: KeyedRow[];
}

// Both exports take rows whose `earliest` and `latest` are times, or NaN, and make ranks of them.

/** A trace of XES states its order, which counts unless its times run against it. */
export function keepWrittenOrder(rows: TimedAct[]): TimedAct[] {
  const soonestFrom = new Float64Array(rows.length);
  for (let at = rows.length - 1, soonest = Infinity; at >= 0; at--) {
    if (rows[at].earliest < soonest) soonest = rows[at].earliest;
    soonestFrom[at] = soonest;
  }
  let [rank, latest] = [0, -Infinity];
  rows.forEach((row, at) => {
    if (latest <= soonestFrom[at]) rank++;
    if (row.latest > latest) latest = row.latest;
    row.earliest = row.latest = rank;
  });
  return rows;
}

/**
 * Sorts rows by time, and equal times by their counters if all have one. Rows that these do not order stay as they are
 * written, and their ranks overlap.
 */
export function sortByTime(rows: TimedAct[], counters: readonly number[] | undefined): TimedAct[] {
  if (rows.every((row, at) => at === 0 || rows[at - 1].latest < row.earliest)) {
    rows.forEach((row, at) => (row.earliest = row.latest = at));
    return rows;
  }
  let before = -Infinity;
  const keyed = rows.map((row, at): KeyedRow => {
    if (!Number.isNaN(row.earliest)) before = row.earliest;
    return { row, time: before, counter: counters?.[at] ?? 0, rank: 0 };
  });
  if (counters) placeDays(keyed);
  keyed.sort((a, b) => a.time - b.time || a.counter - b.counter);
  keyed.forEach((own, at) => {
    const last = keyed[at - 1];
    own.rank = at > 0 && own.time === last.time && own.counter === last.counter ? last.rank : at;
  });
  let reach = 0;
  return keyed.map(({ row, rank, ties = [] }, at) => {
    if (Number.isNaN(row.earliest)) {
      [row.earliest, row.latest] = [0, Infinity];
      return row;
    }
    const isSpan = row.latest > row.earliest && !counters;
    if (isSpan) for (reach = Math.max(reach, at); keyed[reach + 1]?.time <= row.latest;) reach++;
    row.earliest = rank;
    row.latest = isSpan ? keyed[reach].rank : ties.reduce((most, tie) => Math.max(most, tie.rank), rank);
    return row;
  });
}

/** A row that has only a day comes after those of that day with a lower counter, and is not ordered with those of its own. */
function placeDays(keyed: readonly KeyedRow[]): void {
  const exact = keyed.filter(({ row }) => row.latest === row.earliest);
  for (const day of keyed.filter(({ row }) => row.latest > row.earliest)) {
    const within = exact.filter(({ time }) => time >= day.row.earliest && time <= day.row.latest);
    for (const { time, counter } of within) if (counter < day.counter) day.time = Math.max(day.time, time);
    day.ties = within.filter(({ counter }) => counter === day.counter);
  }
}
