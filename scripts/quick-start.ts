import { spawnSync } from 'node:child_process';

const check = (...models: string[]) => ['check', ...models.map((model) => `examples/${model}`)];

/** Runs that call the code which a small job needs. The launcher files it under the ending of the first model. */
const TYPICAL_RUNS = [
  check('loan.bpmn'),
  check('tender-mended.bpmn', 'referral.bpmn'),
  check('data/credit.bpmn'),
  ['check', 'scripts/warm-up.bpmn', '--high', 'Book room'],
  ['check', 'scripts/warm-up.bpmn', '--spec', 'scripts/warm-up.yaml', '--format', 'json'],
  ['explore', 'examples/referral.bpmn', '--format', 'json'],
  ['explore', 'scripts/warm-up.bpmn'],
  ['exposure', 'examples/tender.bpmn', '--format', 'json'],
  ['exposure', 'examples/data/credit.bpmn'],
  ['exposure', 'scripts/warm-up.bpmn'],
  check('epc/claim.epml'),
  check('bpel/order.bpel'),
  check('nets/audit.pnml'),
  ['explore', 'examples/nets/audit.pnml', '--format', 'json'],
  check('nets/printer.lola', 'nets/audit.pnml'),
  check('opacity/dining.tpn'),
  check('opacity/building.fsm'),
  check('opacity/press.gen'),
  check('workflows/hospital-leaking.spec', 'workflows/hospital-mended.spec'),
  check('csp/door.csp', 'csp/philosophers.csp'),
];

/** Has the launcher record V8's code for the command. */
export function recordTypicalRuns(): void {
  const { NODE_OPTIONS, ...inherited } = process.env;
  const record = (args: string[], cache: 'own' | 'folder'): void => {
    const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/hushflow.cjs', ...args, '--jobs', '1'], {
      env: { ...inherited, HUSHFLOW_RECORD_CACHE: cache },
      encoding: 'utf8',
    });
    if (status === 2) throw new Error(`hushflow ${args.join(' ')} failed:\n${stdout}${stderr}`);
  };
  for (const args of TYPICAL_RUNS) record(args, 'own');
  record(check('loan.bpmn', 'tender-mended.bpmn', 'referral.bpmn', 'nets', 'csp'), 'folder');
}
