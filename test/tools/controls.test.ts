import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { exportControls } from '../../src/analyses/policy/export/export.ts';
import { control, plans, task } from '../controls/samples.ts';
import { scratch } from '../support/command.ts';

function decisions(files, requests) {
  const cwd = scratch({ 'policy.rego': files['policy.rego'], 'requests.json': JSON.stringify({ requests }) });
  const opa = (...args) => execFileSync('opa', args, { cwd, encoding: 'utf8' });
  opa('check', '--strict', 'policy.rego');
  const query = '[allow | request := data.requests[_]; allow := data.hushflow.allow with input as request]';
  return JSON.parse(opa('eval', '--format', 'raw', '--data', 'policy.rego', '--data', 'requests.json', query));
}

test.each(plans)(
  'with $name, OPA decides each case as the meaning of the controls does',
  ({ controls, tasks, staff }) => {
    const files = exportControls(controls, tasks, staff);
    const { cases } = JSON.parse(files['cases.json']);
    expect(
      decisions(
        files,
        cases.map(({ rego }) => rego),
      ),
    ).toEqual(cases.map(({ allow }) => allow));
  },
);

test('OPA denies a request whose attributes are missing or of the wrong type', () => {
  const controls = [control('Separate', ['Check', 'Pay']), control('StepUp', ['Pay'])];
  const good = { task: 'Pay', performer: 'ann', mfa: true, history: { Check: ['bob'] } };
  const changes = [
    ...Object.keys(good).flatMap((key) => [{ [key]: undefined }, { [key]: null }]),
    ...[['ann'], 'ann', [null], [{ id: 'ann' }]].map((Check) => ({ history: { Check } })),
    { mfa: 'false' },
    { performer: '' },
    { task: 'Other' },
  ];
  const requests = [good, ...changes.map((change) => ({ ...good, ...change }))];
  const files = exportControls(controls, [task('Check'), task('Pay')]);
  expect(decisions(files, requests)).toEqual([true, ...changes.map(() => false)]);
});
