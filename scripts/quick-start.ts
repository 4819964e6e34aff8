import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const check = (...models: string[]) => ['check', ...models.map((model) => `examples/${model}`)];

/** By the file ending that the launcher looks for: runs that call the code which a small job needs. */
const TYPICAL_RUNS = {
  '.bpmn': [
    check('loan.bpmn'),
    check('tender-mended.bpmn'),
    ['explore', 'examples/referral.bpmn', '--format', 'json'],
    ['exposure', 'examples/tender.bpmn'],
  ],
  '.pnml': [check('nets/audit.pnml'), ['explore', 'examples/nets/audit.pnml', '--format', 'json']],
  '.lola': [check('nets/printer.lola', 'nets/audit.pnml')],
  '.tpn': [check('opacity/dining.tpn')],
  '.fsm': [check('opacity/building.fsm')],
  '.spec': [check('workflows/hospital-leaking.spec', 'workflows/hospital-mended.spec')],
  '.csp': [check('csp/door.csp', 'csp/philosophers.csp')],
  '': [check('nets', 'csp')],
};

/** Gives the launcher what it expects: a bundle in plain ASCII, which reads fastest, and V8's code for it. */
export function prepareQuickStart(): void {
  // esbuild escapes every other letter itself, but not those in regular expressions.
  const escaped = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync('dist/command.js', readFileSync('dist/command.js', 'utf8').replace(/[\u0080-\uFFFF]/g, escaped));
  mkdirSync('dist/cache');
  const env = { ...process.env, HUSHFLOW_RECORD_CACHE: '1' };
  for (const [ending, runs] of Object.entries(TYPICAL_RUNS)) {
    writeFileSync(`dist/cache/code${ending}`, '');
    for (const args of runs)
      spawnSync(process.execPath, ['dist/hushflow.cjs', ...args, '--jobs', '1'], { env, stdio: 'ignore' });
  }
}
