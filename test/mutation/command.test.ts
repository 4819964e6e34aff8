import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { schema } from 'mutation-testing-report-schema';
import { expect, test } from 'vitest';
import { hushflow, scratch } from '../support/command.ts';

const LOCK = `-- </script><script>alert(1)</script> <!--
channel open, close
Spec = open -> close -> Spec
Lock = open -> close -> Lock
assert Spec [T= Lock
`;

test('the output is the same on one thread and on several', () => {
  const args = [
    'mutate',
    'examples/mutation/purse.csp',
    '--set',
    'N=2',
    '--set',
    'InitBal=1',
    '--line',
    '37..38',
    '--format',
    'json',
  ];
  const [one, several] = ['1', '3'].map((jobs) => hushflow([...args, '--jobs', jobs]));
  expect(one.status).toBe(0);
  expect(several.stdout).toBe(one.stdout);
  expect(Object.keys(one.json.models[0].mutants[0])).toEqual(
    expect.arrayContaining(['operator', 'line', 'column', 'original', 'replacement', 'outcome']),
  );
});

test('a printed mutant is a file that check refuses or accepts, and never replaces the model', () => {
  const folder = scratch({ 'lock.csp': LOCK });
  const [{ id }] = hushflow(['mutate', 'lock.csp', '--list', '--operator', 'drop-event', '--format', 'json'], folder)
    .json.models[0].mutants;
  expect(hushflow(['mutate', 'lock.csp', '--print', `${id}`, '--output', 'slip.csp'], folder).status).toBe(0);
  expect(hushflow(['check', 'slip.csp'], folder).status).toBe(1);
  expect(hushflow(['mutate', 'lock.csp', '--print', `${id}`, '--output', 'lock.csp'], folder).status).toBe(2);
  expect(readFileSync(join(folder, 'lock.csp'), 'utf8')).toBe(LOCK);
});

test('--min-score sets the exit status', () => {
  const folder = scratch({ 'lock.csp': LOCK });
  expect(['10', '99%'].map((score) => hushflow(['mutate', 'lock.csp', '--min-score', score], folder).status)).toEqual([
    0, 1,
  ]);
});

test.each([
  ['--min-score', '101'],
  ['--sweep', 'N=4..2'],
  ['--sweep', 'N'],
  ['--line', '9..3'],
  ['--print', '1', '--list'],
])('%s %s is refused', (...flags) =>
  expect(hushflow(['mutate', 'examples/mutation/purse.csp', ...flags]).status).toBe(2),
);

test('the page holds a report that meets the schema, and the text of the model stays text', () => {
  const { stdout, status } = hushflow(['mutate', 'lock.csp', '--format', 'html'], scratch({ 'lock.csp': LOCK }));
  const report = JSON.parse(/<script type="application\/json" id="report">(.*?)<\/script>/.exec(stdout)[1]);
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  expect([status, validate(report), validate.errors]).toEqual([0, true, null]);
  expect(report.files['lock.csp'].source).toBe(LOCK);
  expect(new Set(report.files['lock.csp'].mutants.map((mutant) => mutant.status))).toEqual(
    new Set(['Killed', 'Survived']),
  );
  expect(stdout).not.toContain('<script>alert');
});
