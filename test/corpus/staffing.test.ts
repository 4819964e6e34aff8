import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { staffRun } from '../../src/analyses/policy/staffing/staffing.ts';
import { Budget } from '../../src/base/budget.ts';
import { isRight } from '../controls/twin.ts';
import { instances } from '../controls/wsp.ts';
import { corpusPath } from '../support/corpus.ts';

test('the 140 ordinary staffing instances get their known verdicts, and each assignment is right', () => {
  const all = readdirSync(corpusPath('policy/wsp'))
    .filter((folder) => /constraint(-small)?$/.test(folder))
    .flatMap(instances);
  expect(all).toHaveLength(140);
  for (const { name, isSatisfiable, staff, tasks, controls } of all) {
    const assignment = staffRun(staff, tasks, controls, new Budget());
    expect(assignment !== undefined, name).toBe(isSatisfiable);
    if (assignment) expect(isRight(assignment, staff, controls), name).toBe(true);
  }
});
