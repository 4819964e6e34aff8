import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, hushflow, root, scratch } from '../support/command.ts';
import { LEAKING, SECURE } from './support.ts';

/** A copy of the command, which has run once. */
function installed() {
  const folder = scratch({ 'a.lola': SECURE });
  for (const name of ['hushflow.cjs', 'command.js']) cpSync(`${root}/dist/${name}`, `${folder}/${name}`);
  const options = { cwd: folder, env: { PATH: process.env.PATH }, encoding: 'utf8' } as const;
  const run = () => spawnSync(process.execPath, ['hushflow.cjs', 'check', 'a.lola', '--format', 'json'], options);
  const { stdout } = run();
  const code = `${folder}/cache/${readdirSync(`${folder}/cache`)[0]}/code.lola`;
  return { run, stdout, code, bundle: `${folder}/command.js` };
}

test.each([
  ['damaged', (file) => writeFileSync(file, readFileSync(file).fill(7, 1000, 200_000))],
  ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 1000))],
  ['empty', (file) => writeFileSync(file, '')],
  ['unreadable', (file) => [rmSync(file), mkdirSync(file)]],
])('recorded code that is %s changes nothing', (_, spoil) => {
  const { run, stdout, code } = installed();
  spoil(code);
  expect([run(), run()]).toMatchObject([
    { status: 0, stdout },
    { status: 0, stdout },
  ]);
});

test('the code that a first run records fits the next run', () => {
  const folder = scratch({});
  for (const name of ['hushflow.cjs', 'command.js']) cpSync(`${root}/dist/${name}`, `${folder}/${name}`);
  const recordedFile = () => {
    const args = ['hushflow.cjs', 'check', `${root}/examples/loan.bpmn`];
    spawnSync(process.execPath, args, { cwd: folder, env: { PATH: process.env.PATH } });
    return statSync(`${folder}/cache/${readdirSync(`${folder}/cache`)[0]}/code.bpmn`).mtimeMs;
  };
  expect(recordedFile()).toBe(recordedFile());
});

test('code that was recorded for another bundle of the same length is not run', () => {
  const { run, bundle } = installed();
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('{"version":1,"models"', '{"version":7,"models"'));
  expect(JSON.parse(run().stdout).version).toBe(7);
});

test.each([
  ['missing', (file) => rmSync(file)],
  ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 1000))],
])('a bundle that is %s is an error, and no verdict', (_, spoil) => {
  const { run, bundle } = installed();
  spoil(bundle);
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining('internal/fault') });
});

function withPreload(script, args) {
  const folder = scratch({ 'a.lola': SECURE, 'b.lola': LEAKING, 'preload.cjs': script });
  const options = { cwd: folder, encoding: 'utf8', timeout: 30_000 } as const;
  return spawnSync(process.execPath, ['--require', './preload.cjs', cli, ...args], options);
}

const THREADS = "const threads = require('worker_threads');";

test.each([
  ['an uncaught error', "setTimeout(() => { throw new Error('x'); }, 50)"],
  ['a rejection', 'setTimeout(() => Promise.reject(), 50)'],
  ['a thread that crashes', `${THREADS} if (!threads.isMainThread) throw new Error('x');`],
  ['a thread that exits', `${THREADS} if (!threads.isMainThread) process.exit(1);`],
])('%s exits with 2', (_, script) => {
  const { status, stdout, stderr } = withPreload(script, ['check', '.', '--jobs', '2']);
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining('internal/fault')]);
});

test('where no thread starts, the work runs on one', () => {
  const script = `${THREADS} threads.Worker = function () { throw new Error('EAGAIN'); };`;
  const { status, stdout } = withPreload(script, ['check', '.', '--jobs', '2']);
  expect([status, stdout]).toEqual([1, expect.stringContaining('2 models: 1 fine, 1 violated')]);
});

test
  .runIf(process.platform === 'linux')
  .each(['check examples/nets', 'mutate examples/mutation/purse.csp --sample 40'])(
  '"%s" gives the same with too few addresses for threads',
  (line) => {
    const script = `ulimit -v 3000000; "${process.execPath}" "${cli}" ${line} --jobs 8`;
    const { status, stdout } = hushflow(line.split(' '));
    expect(spawnSync('sh', ['-c', script], { cwd: root, encoding: 'utf8' })).toMatchObject({ status, stdout });
  },
);
