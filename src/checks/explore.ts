import { answer, budgetFor, requireKind } from './job.ts';
import type { FailedReport, Report } from './report.ts';
import type { Request } from './request.ts';
import type { ExploreAnswer } from './size.ts';

/** The size and health of the state space; for process models, soundness. */
export function explore(request: Request): Promise<Report<ExploreAnswer> | FailedReport> {
  return answer(request, async (anyJob) => {
    const job = requireKind(anyJob, ['net', 'bpmn', 'automaton', 'csp'], 'explore');
    const { model } = job;
    if (model.kind === 'csp') return (await import('./csp.ts')).exploreCsp({ ...job, model });
    if (model.kind === 'automaton')
      return (await import('./automaton-size.ts')).measureAutomaton(model, budgetFor(job));
    return (await import('./soundness.ts')).exploreProcess({ ...job, model });
  });
}
