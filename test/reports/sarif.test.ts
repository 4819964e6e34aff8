import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { example, LEAKING, UNLABELLED } from '../cli/support.ts';
import { hushflow, scratch } from '../support/command.ts';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function sarif(args, folder?) {
  const { json } = hushflow([...args, '--format', 'sarif'], folder);
  expect(validate(json) || validate.errors).toBe(true);
  const [run] = json.runs;
  expect(new Set(run.results.map(({ ruleId }) => ruleId))).toEqual(new Set(run.tool.driver.rules.map(({ id }) => id)));
  return run;
}

test('the schema refuses a log that is wrong', () => {
  expect(validate({ version: '2.1.0', runs: [{ tool: { driver: { name: 'x' } }, results: [{ level: 'bad' }] }] })).toBe(
    false,
  );
});

test.each(['check', 'exposure'])('%s gives valid SARIF for every example', (command) => {
  expect(sarif([command, 'examples', '--max-states', '20000']).results.length).toBeGreaterThan(0);
});

test('a leak points at its task, and its code flow at each step of the run', () => {
  const [result] = sarif(['check', 'examples/loan.bpmn']).results;
  const lineAt = ({ physicalLocation }) => example('loan.bpmn').split('\n')[physicalLocation.region.startLine - 1];
  expect(result).toMatchObject({ ruleId: 'noninterference/causal', level: 'error' });
  expect(lineAt(result.locations[0])).toContain('Return documents');
  const steps = result.codeFlows[0].threadFlows[0].locations.map(({ location }) => location);
  expect(steps.slice(-2).map(({ message }) => message.text)).toEqual(['Flag for fraud', 'Return documents']);
  for (const step of steps) expect(lineAt(step)).toContain(step.message.text);
});

test('a CSP trace is one flow, and the two runs of a workflow are two', () => {
  const { results } = sarif(['check', 'examples/csp/philosophers.csp', 'examples/workflows/tender-leaking.spec']);
  expect(results.map(({ codeFlows }) => codeFlows[0].threadFlows.length)).toEqual([1, 2]);
});

test('waivers are suppressions, and bad input is a result in its file', () => {
  const folder = scratch({
    'a #1 é.lola': LEAKING,
    'a #1 é.security.yaml': 'waivers:\n- { rule: noninterference, reason: Known }\n- { rule: opacity, reason: Old }',
    'b.lola': UNLABELLED,
    'b.security.yaml': '\nlabels: { high: ["[x](y)"] }',
  });
  const run = sarif(['check', folder], folder);
  const rows = run.results.map(({ ruleId, locations: [{ physicalLocation: at }], suppressions }) => [
    ruleId,
    `${at.artifactLocation.uri}:${at.region.startLine}`,
    suppressions[0]?.justification,
  ]);
  expect(rows).toEqual([
    ['noninterference/causal', 'a%20%231%20%C3%A9.lola:1', 'Known'],
    ['waiver/unused', 'a%20%231%20%C3%A9.security.yaml:3', undefined],
    ['selector/no-match', 'b.security.yaml:2', undefined],
  ]);
  expect(run.results[2].message.text).toContain('\\[x\\](y)');
  expect(run.invocations[0].executionSuccessful).toBe(false);
});
