// V8 11.3, in Node 20, spends up to a third of a run optimising code that is barely warm. A net is the exception: its few
// generated functions want optimising early.
import { extensionOf } from '../api/index.ts';

const BROAD_FORMATS = new Set(['bpmn', 'epml', 'bpel', 'csp']);
const USUAL_BUDGET = 67_584;
const DELAYED_BUDGET = 2_000_000;

let isDelayed = false;

export function delayOptimising(): void {
  if (isDelayed || !process.versions.v8.startsWith('11.3.')) return;
  isDelayed = true;
  setBudget(DELAYED_BUDGET);
  // The launcher may record V8's code at the end, and code that is recorded under another flag fits no later run.
  process.prependListener('exit', () => setBudget(USUAL_BUDGET));
}

export function tuneOptimiserFor(modelName: string): void {
  if (BROAD_FORMATS.has(extensionOf(modelName))) delayOptimising();
}

function setBudget(bytes: number): void {
  process.getBuiltinModule('node:v8').setFlagsFromString(`--interrupt-budget=${bytes}`);
}
