import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, init } from '../../src/api/index.ts';
import { hushflow, root, scratch } from '../support/command.ts';
import { example, LEAKING, SECURE, UNLABELLED } from './support.ts';

test('models with nothing to check are counted, and do not fail the run', () => {
  const folder = scratch({ 'a.lola': SECURE, 'b.lola': UNLABELLED, 'pom.xml': '<project/>' });
  const { status, stdout } = hushflow(['check', '.'], folder);
  expect([status, stdout.split('\n').at(-2)]).toEqual([0, '2 models: 1 fine, 1 with nothing to check']);
  const { json } = hushflow(['check', '.', '--format', 'json'], folder);
  expect(json.models[1]).toMatchObject({ file: 'b.lola', checks: [], nothingToCheck: true });
  expect(json.summary).toMatchObject({ models: 2, fine: 1, nothingToCheck: 1 });
});

test.each([
  ['a folder of such models', ['.'], 'check/nothing-checked'],
  ['such a model named beside a good one', ['a.lola', '.good/b.lola'], 'check/nothing-to-check'],
  ['a folder of other XML files', ['other'], 'check/nothing-checked'],
])('a run fails on %s', (_, paths, code) => {
  const folder = scratch({ 'a.lola': UNLABELLED, '.good/b.lola': SECURE, 'other/pom.xml': '<project/>' });
  expect(hushflow(['check', ...paths], folder)).toMatchObject({ status: 2, stdout: expect.stringContaining(code) });
});

test("a model takes its own spec file, or else the nearest folder's", () => {
  const folder = scratch({
    'hushflow.security.yaml': 'labels: { high: [l] }',
    'deep/er/a.lola': UNLABELLED,
    'near/hushflow.security.yaml': 'labels: { high: [h] }',
    'near/b.lola': UNLABELLED,
    'own.lola': UNLABELLED,
    'own.security.yml': 'labels: { high: [h] }',
  });
  const verdicts = (args, cwd) =>
    hushflow(['check', ...args, '--format', 'json'], cwd).json.models.map(({ checks }) => checks[0].verdict);
  expect(verdicts(['.'], folder)).toEqual(['violated', 'holds', 'holds']);
  expect(verdicts(['a.lola'], `${folder}/deep/er`)).toEqual(['violated']);
  expect(hushflow(['label', 'near/b.lola', '--write'], folder).stdout).toContain('usage/overwrite');
});

test('an XML file that is cut off, or has a spec file, is not passed over', () => {
  const status = (files) => hushflow(['check', '.'], scratch({ 'a.lola': SECURE, ...files })).status;
  expect(status({ 'loan.xml': example('loan.bpmn').slice(0, 200) })).toBe(2);
  expect(status({ 'loan.xml': '<definition/>', 'loan.security.yaml': 'soundness: true' })).toBe(2);
});

test('a link to a folder is followed, once', () => {
  const folder = scratch({ 'm/own/a.lola': SECURE, 'far/b.lola': LEAKING });
  const links = { 'm/1': '../far', 'm/2': '../far', 'm/also': 'own', 'm/up': '..', 'far/back': '../m' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${folder}/${name}`);
  const { status, json } = hushflow(['check', 'm', '--format', 'json'], folder);
  expect([status, json.models.map(({ file }) => file)]).toEqual([1, ['m/1/b.lola', 'm/own/a.lola']]);
});

test('a link is followed into a hidden folder, and to the folder above another link', () => {
  const files = ['m/.v2/a.lola', 'm/node_modules/x/b.lola', 'far/in/c.lola', 'far/d.lola'];
  const folder = scratch(Object.fromEntries(files.map((name) => [name, LEAKING])));
  const links = { 'm/1': '.v2', 'm/2': 'node_modules/x', 'm/3': '../far/in', 'm/4': '../far', 'm/5': '.v2' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${folder}/${name}`);
  const { json } = hushflow(['check', 'm', '--format', 'json'], folder);
  expect(json.models.map(({ file }) => file)).toEqual(['m/1/a.lola', 'm/2/b.lola', 'm/3/c.lola', 'm/4/d.lola']);
});

test('a shared waiver is reported once, and only if no model uses it', () => {
  const folder = scratch({
    'a.lola': LEAKING,
    'b.lola': SECURE,
    'hushflow.security.yaml':
      'waivers:\n- { rule: noninterference, reason: Known }\n- { rule: "*", model: gone.lola, reason: Old }',
  });
  const { status, stdout } = hushflow(['check', '.'], folder);
  expect([status, stdout.match(/The waiver at .*/g)]).toEqual([
    0,
    ['The waiver at hushflow.security.yaml:3 matches no finding'],
  ]);
  expect(stdout).toContain('2 models: 1 fine, 1 fine with waivers');
});

test('a spec file that has lost its model is reported', () => {
  const folder = scratch({ 'a.lola': SECURE, 'a.security.yaml': '', 'new.lola': UNLABELLED, 'old.security.yaml': '' });
  expect(hushflow(['check', '.', '--format', 'json'], folder).json.warnings).toMatchObject([
    { code: 'spec/unused', file: 'old.security.yaml' },
  ]);
});

test('init writes a spec that checks soundness, and never replaces one', () => {
  const folder = scratch({ 'loan.bpmn': example('loan.bpmn') });
  expect(hushflow(['init', 'loan.bpmn'], folder).status).toBe(0);
  expect(readFileSync(`${folder}/loan.security.yaml`, 'utf8')).toMatch(/"lane:Courier"\n## +"Collect documents"/);
  expect(hushflow(['check', 'loan.bpmn'], folder).stdout).toContain('✓ Sound');
  writeFileSync(`${folder}/loan.security.yaml`, '# mine');
  expect(hushflow(['init', 'loan.bpmn'], folder).status).toBe(2);
  expect(readFileSync(`${folder}/loan.security.yaml`, 'utf8')).toBe('# mine');
});

const ODD = example('loan.bpmn').replaceAll(
  /name="(Submit|Return documents|Branch)"/g,
  'name="$1: &quot;a&quot; #\\ * &#x85;&#x2028; é\'"',
);

test.each([
  ['loan.bpmn', example('loan.bpmn'), 5],
  ['odd.bpmn', ODD, 5],
  ['referral.bpmn', example('referral.bpmn'), 5],
  ['audit.pnml', example('nets/audit.pnml'), 5],
  ['building.fsm', example('opacity/building.fsm'), 1],
  ['door.csp', example('csp/door.csp'), 2],
])('every block of the starter spec for %s works once its comment signs are gone', async (name, content, checks) => {
  const model = { name, content };
  const spec = { name: 'spec.yaml', content: (await init({ model })).content.replaceAll(/^# /gm, '') };
  const report = await check({ model, spec });
  expect(report.error ?? report.checks.length).toBe(checks);
});

test('a folder that cannot be read is an error, and does not stop the others', () => {
  const folder = scratch({ 'closed/a.lola': SECURE, 'open/b.lola': SECURE });
  // The superuser reads anything, so it runs a copy of the command as another user.
  for (const name of ['hushflow.cjs', 'command.js']) cpSync(`${root}/dist/${name}`, `${folder}/${name}`);
  chmodSync(folder, 0o755);
  chmodSync(`${folder}/closed`, 0);
  const options = { cwd: folder, uid: process.getuid() || 65534, encoding: 'utf8' };
  const { stdout } = spawnSync(process.execPath, ['hushflow.cjs', 'check', '.', '--format', 'json'], options);
  chmodSync(`${folder}/closed`, 0o755);
  expect(JSON.parse(stdout).models).toMatchObject([
    { error: { code: 'file/access' } },
    { checks: [{ verdict: 'holds' }] },
  ]);
});

test.each(['a', 'hushflow'])('two spec files called %s fail the run, as one would go unchecked', (stem) => {
  const specs = {
    [`${stem}.security.yaml`]: 'labels: { high: [h] }',
    [`${stem}.security.yml`]: 'labels: { high: [l] }',
  };
  const { status, stdout } = hushflow(['check', 'a.lola'], scratch({ 'a.lola': UNLABELLED, ...specs }));
  expect([status, stdout]).toEqual([2, expect.stringContaining('spec/two-files')]);
});

test.each(['a', 'hushflow'])('a spec file called %s that is a broken link fails the run', (stem) => {
  const folder = scratch({ 'a.lola': SECURE });
  symlinkSync('gone.yaml', `${folder}/${stem}.security.yaml`);
  expect(hushflow(['check', 'a.lola'], folder)).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('file/missing'),
  });
});

test('a spec file that leaves out the "bpmn20" of its model is not passed over for a shared one', () => {
  const folder = scratch({
    'loan.bpmn20.xml': example('loan.bpmn'),
    'loan.security.yaml': example('loan.security.yaml'),
    'hushflow.security.yaml': 'soundness: true',
  });
  const { status, stdout } = hushflow(['check', 'loan.bpmn20.xml'], folder);
  expect([status, stdout]).toEqual([2, expect.stringContaining('Rename it to loan.bpmn20.security.yaml.')]);
});
