import cedar from '@cedar-policy/cedar-wasm/nodejs';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { exportControls } from '../../src/analyses/policy/export/export.ts';
import { control, plans, task } from './samples.ts';

function cedarOf(files) {
  cedar.preparsePolicySet('plan', { staticPolicies: files['policy.cedar'] });
  return (request) => {
    const answer = cedar.statefulIsAuthorized({ ...request, preparsedPolicySetId: 'plan', entities: [] });
    expect(answer.errors).toBeUndefined();
    return answer.response;
  };
}

describe.each(plans)('with $name', ({ controls, tasks, staff }) => {
  const files = exportControls(controls, tasks, staff);
  const { cases } = JSON.parse(files['cases.json']);

  test('the Cedar policy is valid against its schema, with one permit for each task', () => {
    const policies = { staticPolicies: files['policy.cedar'] };
    expect(cedar.validate({ schema: files['policy.cedarschema'], policies })).toMatchObject({ validationErrors: [] });
    expect(cedar.policySetTextToParts(files['policy.cedar']).policies).toHaveLength(tasks.length);
  });

  test('Cedar decides each case as the meaning of the controls does', () => {
    const decide = cedarOf(files);
    for (const { allow, cedar: request } of cases) {
      const { decision, diagnostics } = decide(request);
      expect([decision, diagnostics.errors], JSON.stringify(request)).toEqual([allow ? 'allow' : 'deny', []]);
    }
  });

  test('each enforced control alone denies some case, and its task is allowed in another', () => {
    for (const [, label] of files['policy.cedar'].matchAll(/^\/\/ (.*)\nwhen/gm)) {
      const denied = cases.filter(({ deniedBy }) => deniedBy.includes(label));
      expect(denied.length, label).toBeGreaterThan(0);
      if (label !== 'Staff list')
        expect(
          cases.some((own) => own.allow && own.rego.task === denied[0].rego.task),
          label,
        ).toBe(true);
    }
  });
});

test('Cedar denies a request whose attributes are missing or of the wrong type', () => {
  const controls = [control('Separate', ['Check', 'Pay']), control('StepUp', ['Pay'])];
  const decide = cedarOf(exportControls(controls, [task('Check'), task('Pay')]));
  const person = (id) => ({ __entity: { type: 'Person', id } });
  const ask = (context) =>
    decide({
      principal: { type: 'Person', id: 'ann' },
      action: { type: 'Action', id: 'Pay' },
      resource: { type: 'Case', id: '1' },
      context,
    }).decision;
  expect(ask({ mfa: true, history: { Check: [person('bob')] } })).toBe('allow');
  expect(ask({ mfa: true, history: { Check: [person('ann')] } })).toBe('deny');
  expect(ask({ mfa: true, history: {} })).toBe('deny');
  expect(ask({ history: { Check: [] } })).toBe('deny');
  expect(ask({ mfa: 'yes', history: { Check: [] } })).toBe('deny');
});

test('names stay text in the matrix', () => {
  const pay = task('p', '=HYPERLINK("x") | <b>*now*');
  const files = exportControls([control('StepUp', [pay])], [pay]);
  expect(parse(files['controls.csv'], { bom: true, columns: true })).toMatchObject([
    { Task: `'${pay.name}`, 'NIST 800-53': 'IA-2(1), IA-2(2), IA-11', Goals: 'Goal', 'Log attribute': 'mfa' },
  ]);
  expect(files['controls.md']).toContain('| =HYPERLINK("x") \\| \\<b\\>\\*now\\* |');
});
