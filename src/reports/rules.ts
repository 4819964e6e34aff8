const SUMMARIES = new Map([
  ['noninterference/causal', 'A public step waits for a confidential one'],
  ['noninterference/conflict', 'A confidential step can stop a public one'],
  ['opacity/leak', 'An observer can be sure of a secret'],
  ['opacity/task-runs', 'An observer can tell that a secret task runs'],
  ['opacity/task-does-not-run', 'An observer can tell that a secret task does not run'],
  ['opacity/inexact', 'The answer rests on a part of the model that is only approximated'],
  ['exposure/observer', 'An observer can deduce something about the tasks of others'],
  ['soundness/deadlock', 'A case can get stuck'],
  ['soundness/livelock', 'A case can circle for ever'],
  ['soundness/improper-completion', 'A case can end with work left, or end twice'],
  ['soundness/dead-task', 'A task can never run'],
  ['soundness/unconnected-task', 'No flow leads to a task'],
  ['soundness/unsafe', 'Two tokens can be in one place'],
  ['temporal/violated', 'A formula on the order of steps is not true'],
  ['policy/open', 'No control covers a policy'],
  ['policy/conflict', 'Policies cannot all be kept'],
  ['workflow/leak', 'A user of a workflow can learn a secret'],
  ['refinement/deadlock-free', 'A process can deadlock'],
  ['spec/unused', 'No model takes a spec file'],
  ['waiver/unused', 'A waiver matches no finding'],
]);

/** One line on a rule, whatever the model. Error codes and the other rules say it in their own words. */
export function ruleSummary(rule: string): string {
  const [area, what = ''] = rule.split('/');
  return SUMMARIES.get(rule) ?? `${area[0].toUpperCase()}${area.slice(1)}: ${what.replaceAll('-', ' ')}`;
}
