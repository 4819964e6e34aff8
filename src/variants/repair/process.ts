import { separateWays } from '../../analyses/data/result.ts';
import { budgetFor, type Job } from '../../analyses/job.ts';
import type { NoninterferenceOutcome } from '../../analyses/noninterference/explain.ts';
import type { OpacityCheck } from '../../analyses/opacity/plan.ts';
import type { OpacityOutcome } from '../../analyses/opacity/result.ts';
import type { Selectable } from '../../models/process/element.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import { planChecks } from '../../run/plan.ts';
import { Selectors } from '../../spec/selectors.ts';
import { DEFAULT_COSTS, EditSpace } from './edit-space.ts';
import type { Suspicion } from './guesses.ts';
import { type CheckedClaim, Judge, type Leak, secretTasksOf } from './judge.ts';
import { Looks } from './looks.ts';
import type { RepairNotation } from './notation.ts';
import { RepairSearch, type SearchEffort } from './search.ts';
import { PROCESS_EDIT_KINDS, type RepairEditKind, type WithholdEdit } from './types.ts';

/** An edited model may have this many times the states of the original. */
const GROWTH = 8;

interface ProcessRepairing {
  readonly space: EditSpace;
  readonly judge: Judge;
  readonly search: RepairSearch;
}

/** Sets up the search for a process model that leaks, from the outcomes of its checks. `states` is the most that one held. */
export async function repairing(
  notation: RepairNotation,
  outcomes: readonly CheckedClaim['outcome'][],
  { allow, effort, states }: { allow?: readonly RepairEditKind[]; effort: SearchEffort; states: number },
): Promise<ProcessRepairing> {
  const { job, outline } = notation;
  const { net } = job.model as ProcessModel;
  // The notation's model may be a copy, which numbers its elements in another way.
  const checked = (await planChecks(job)).map((check, at) => ({ check, outcome: outcomes[at] }));
  const judge = new Judge(job, checked, effort.states + GROWTH * states);
  const observers = judge.leaks.flatMap(({ check }) => (check as Partial<OpacityCheck>).question?.observer ?? []);
  const flows = judge.leaks.flatMap(flowsOf);
  const looks = new Looks(
    outline,
    net,
    [...new Set(observers)],
    flows.map(({ low }) => low),
  );
  const secretTasks = checked.flatMap(({ check }) => secretTasksOf(job, check));
  const secrets = new Set([...secretTasks, ...flows.map(({ high }) => high)]);
  // To move a call would move the secrets in what it calls.
  for (const { id, aliases } of net.elements)
    if (secrets.has(id)) for (const call of aliases) if (outline.nodes.has(call)) secrets.add(call);
  const space = new EditSpace(notation, looks, {
    kinds: new Set(PROCESS_EDIT_KINDS.filter((kind) => allow?.includes(kind) ?? true)),
    costs: { ...DEFAULT_COSTS, ...job.spec.data.repair?.costs },
    fixed: fixedSteps(job, net),
    secrets,
    labelled: new Set(flows.map(({ low }) => low)),
  });
  const search = new RepairSearch(space, judge, (leak) => suspicionOf(leak, space), effort, budgetFor(job));
  return { space, judge, search };
}

export function fixedSteps({ spec }: Job, net: Selectable): Set<string> {
  const selectors = new Selectors(net);
  const fixed = spec.data.repair?.fixed?.flatMap((selector, at) =>
    selectors.elements(selector, spec.blame(['repair', 'fixed', at])),
  );
  return new Set(fixed?.map((element) => net.elements[element].id));
}

/** Whether it follows from the model alone, so that nothing the observer sees is to blame. */
export function isSettled({ outcome, task }: Leak): boolean {
  const { leaks } = outcome as OpacityOutcome;
  return task !== undefined && leaks!.some((leak) => leak.task === task && leak.seen.length === 0);
}

function flowsOf({ check, outcome }: Leak): NoninterferenceOutcome['leaks'] {
  return check.kind === 'noninterference' ? (outcome as NoninterferenceOutcome).leaks : [];
}

function suspicionOf(leak: Leak, { looks, outline, notation }: EditSpace): Suspicion {
  const { elements } = (notation.job.model as ProcessModel).net;
  const withCalls = (step: string): string[] => [
    step,
    ...(elements.find(({ id }) => id === step)?.aliases.filter((id) => outline.nodes.has(id)) ?? []),
  ];
  const flows = flowsOf(leak);
  if (flows.length > 0)
    return {
      secrets: flows.map(({ high }) => high),
      witnesses: flows.map(({ low }) => low),
      hints: [],
      needsMoves: true,
    };
  const outcome = leak.outcome as OpacityOutcome;
  const runs = (outcome.leaks ?? []).filter(({ task }) => task === leak.task);
  const ways = outcome.secretKind === 'data' ? outcome.data.flatMap((own) => own.ways) : [];
  const hints = separateWays(ways).flatMap(({ by, element, variable }): WithholdEdit[] => {
    const step = outline.messages.find(({ id }) => id === element)?.source ?? element;
    return by === 'condition' || by === 'write' ? [] : [{ kind: 'withhold', step, variable }];
  });
  const gateways = ways.flatMap(({ by, element }) => (by === 'condition' ? element : []));
  const shown = runs.map(({ witness }) => witness.filter((step) => looks.seen.has(step)).reverse());
  return {
    secrets:
      leak.task === undefined
        ? [...gateways, ...runs.flatMap(({ witness }) => witness.slice(-1))]
        : withCalls(leak.task),
    witnesses: [...new Set([...shown.flatMap((steps) => steps.slice(0, 1)), ...shown.flat()])],
    hints,
  };
}
