import { type Budget, LimitReached } from '../base/budget.ts';
import type { Outcome } from '../base/finding.ts';
import type { Job } from './job.ts';
import { lazy } from './model.ts';
import type { CheckKind } from './report.ts';

/** One question about one model. `run` may throw `LimitReached`, which makes it `unknown`. */
export interface Check {
  readonly kind: CheckKind;
  readonly name: string;
  run(budget: Budget): Outcome | Promise<Outcome>;
}

interface Planner {
  readonly kind: CheckKind;
  /** The key of the spec file that asks for these checks. */
  readonly key?: string;
  /** Whether the model or the flags ask for them. */
  readonly isAsked?: (job: Job) => boolean;
  /** `plan` resolves every name, so that bad input shows before any search starts. */
  readonly load: () => Promise<{ plan(job: Job): Check[] | Promise<Check[]> }>;
}

const PLANNERS: readonly Planner[] = [
  {
    kind: 'noninterference',
    key: 'labels',
    isAsked: ({ request, model }) =>
      [request.high, request.low, request.downgrade].some((selectors) => selectors?.length) ||
      (model.kind === 'net' && model.net.elements.some(({ level }) => level)),
    load: lazy(() => import('./noninterference.ts')),
  },
  { kind: 'soundness', key: 'soundness', load: lazy(() => import('./soundness.ts')) },
  {
    kind: 'opacity',
    key: 'opacity',
    isAsked: ({ request, model }) =>
      Boolean(request.secret?.length || request.observer?.length) ||
      (model.kind === 'automaton' && model.unmarkedIsSecret),
    load: lazy(() => import('./opacity.ts')),
  },
  { kind: 'temporal', key: 'temporal', load: lazy(() => import('./temporal.ts')) },
  { kind: 'policy', key: 'goals', load: lazy(() => import('./policy.ts')) },
  { kind: 'workflow', isAsked: ({ model }) => model.kind === 'workflow', load: lazy(() => import('./workflow.ts')) },
  { kind: 'refinement', isAsked: ({ model }) => model.kind === 'csp', load: lazy(() => import('./csp.ts')) },
];

/** The checks that the model, the flags and the spec file state, in that order. */
export async function planChecks(job: Job): Promise<Check[]> {
  const rank = ({ key = '' }: Planner): number => job.spec.keys.indexOf(key);
  const asked = PLANNERS.filter((planner) => rank(planner) >= 0 || planner.isAsked?.(job));
  const checks: Check[][] = [];
  for (const planner of asked.toSorted((a, b) => rank(a) - rank(b))) checks.push(await checksOf(planner, job));
  return checks.flat();
}

/** A limit met while names are resolved leaves one check, which is `unknown`. */
async function checksOf({ kind, load }: Planner, job: Job): Promise<Check[]> {
  try {
    return await (await load()).plan(job);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return [{ kind, name: `the ${kind} checks`, run: () => Promise.reject(error) }];
  }
}
