import { expect, test } from 'vitest';
import { reportedNotes } from '../../src/base/notes.ts';
import { CheckRun } from '../../src/run/check-run.ts';

/** Checks that each hold so many states, and leave a note. */
function runOf(...sizes) {
  const job = { request: {}, model: {}, notes: [] };
  const started = [];
  const planned = sizes.map((size, at) => ({
    kind: 'soundness',
    name: `${at}`,
    run(budget) {
      started.push(at);
      job.notes.push(`note ${at}`);
      budget.countStates(size);
      return { verdict: 'holds', findings: [] };
    },
  }));
  return { run: new CheckRun(job, planned, undefined), started, notes: job.notes };
}

test.each([
  ['keeps what it has decided', 10, 3, [0, 1, 2]],
  ['leaves a large check to its turn', 1000, undefined, [0, 1, 2, 2]],
])('a look ahead %s', async (_, last, seen, order) => {
  const { run, started, notes } = runOf(10, 10, last);
  const verdicts = [];
  for await (const { verdict } of run)
    if (verdicts.push(verdict) === 1) expect((await run.lookAhead(100))?.length).toBe(seen);
  expect([verdicts, started, reportedNotes(notes).notes]).toEqual([
    ['holds', 'holds', 'holds'],
    order,
    ['note 0', 'note 1', 'note 2'],
  ]);
});
