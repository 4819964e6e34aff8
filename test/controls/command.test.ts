import { expect, test } from 'vitest';
import { hushflow, scratch } from '../support/command.ts';

const MODEL = 'place a init 1; place b; place c; trans Check in a out b; trans Pay in b out c;';
const SPEC = 'goals: ["Separate(Check, Pay)"]\n';

function audit(rows, flags = [], spec = SPEC) {
  const folder = scratch({
    'm.tpn': MODEL,
    'm.security.yaml': spec,
    'log.csv': ['case,activity,user', ...rows].join('\n'),
  });
  const { status, json } = hushflow(['audit', 'm.tpn', 'log.csv', '--format', 'json', ...flags], folder);
  return { status, ...json.models[0] };
}

test.each([
  [0, 'bob'],
  [1, 'ann'],
  [3, ''],
])('the exit status is %i when "%s" pays what ann checked', (status, payer) => {
  expect(audit(['1,Check,ann', `1,Pay,${payer}`]).status).toBe(status);
});

test('a task or an activity that the spec calls automatic needs no performer', () => {
  const rows = ['1,Check,', '1,Send mail,', '1,Pay,bob'];
  const statuses = ['[Check]', '[check, "Send *"]'].map((list) => audit(rows, [], `${SPEC}automatic: ${list}`).status);
  expect(statuses).toEqual([3, 0]);
});

test('--alias and --column join the words of the log to ours', () => {
  const report = audit(
    ['Check,7,ann', 'PAID,7,ann'],
    ['--alias', 'PAID=pay', '--column', 'case=activity', '--column', 'activity=case'],
  );
  expect(report.controls[0].violated).toEqual([{ case: '7', task: 'Pay', performer: 'ann' }]);
});

test('a limit leaves the audit unknown', () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `${index},Check,ann`);
  expect(audit(rows, ['--max-memory', '2'])).toMatchObject({ status: 3, reason: expect.stringContaining('memory') });
});

test.each([
  ['usage/unknown-field', undefined, ['--column', 'user=x'], SPEC],
  ['selector/no-match', undefined, ['--alias', 'a=Pai'], SPEC],
  ['selector/no-match', 2, [], `${SPEC}automatic: [Chek]`],
  ['staff/unknown-person', 4, [], `${SPEC}staff:\n  people: [ann, bob]\n  tasks: { Pay: [bbo] }`],
  ['selector/no-match', 4, [], `${SPEC}staff:\n  people: [ann, bob]\n  tasks: { Pai: [bob] }`],
])('%s is bad input, at line %s', (code, line, flags, spec) => {
  const { status, error } = audit(['1,Check,ann'], flags, spec);
  expect([status, error.code, error.line]).toEqual([2, code, line]);
});
