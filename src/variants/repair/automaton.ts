import { insertionFor, staysSafe } from '../../analyses/enforcement/insertion.ts';
import { merged, type Plant, type WatchedSecret } from '../../analyses/enforcement/plant.ts';
import { supervise } from '../../analyses/enforcement/supervisor.ts';
import { budgetFor, interruptibly, type Job } from '../../analyses/job.ts';
import { seesOnlyMoves } from '../../analyses/opacity/observer/observer.ts';
import type { OpacityCheck } from '../../analyses/opacity/plan.ts';
import type { StateQuestion } from '../../analyses/opacity/state/decide.ts';
import { type Budget, Interrupted } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { extensionOf } from '../../base/files.ts';
import type { Undecided } from '../../base/finding.ts';
import { type InputFile, Source } from '../../base/source.ts';
import { firstFew, listed, quoted } from '../../base/words.ts';
import type { AutomatonModel } from '../../models/automaton/automaton.ts';
import { copyName } from '../../models/automaton/copies.ts';
import { writeAutomaton } from '../../models/automaton/write.ts';
import { readModel } from '../../models/formats.ts';
import type { FoundRepairs } from './explain.ts';
import { type CheckedClaim, Judge } from './judge.ts';
import { fixedSteps } from './process.ts';
import type { ModelRepair, RepairAttempts, RepairOptions } from './types.ts';

const STATES_SHOWN = 5;

/** A supervisor and an insertion function, each if there is one. */
export async function enforcingRepairs(
  job: Job<AutomatonModel>,
  checked: readonly CheckedClaim[],
  { allow, to }: RepairOptions,
): Promise<FoundRepairs> {
  const { model } = job;
  const judge = new Judge(job, checked);
  const found: { repair: ModelRepair; closed: AutomatonModel }[] = [];
  const tried: RepairAttempts[] = [];
  const fileOf = (closed: AutomatonModel, ending?: string): InputFile => {
    const format = (ending ?? extensionOf(job.source.name)) === 'fsm' ? 'fsm' : 'gen';
    return { name: job.source.name.replace(/\w+$/, format), content: writeAutomaton(closed, format) };
  };
  const result = (more: Partial<FoundRepairs>): FoundRepairs => ({
    repairs: found.sort((a, b) => a.repair.cost - b.repair.cost).map(({ repair }) => repair),
    tried,
    filesOf: (at) => ({ repaired: fileOf(found[at].closed, to) }),
    ...more,
  });
  const questions = checked.flatMap(({ check, outcome }) => {
    const { question } = check as Partial<OpacityCheck>;
    return question && isPlain(question) && outcome.verdict !== 'unknown' ? { check, question } : [];
  });
  const other = judge.leaks.find(({ check }) => !questions.some((own) => own.check === check));
  if (other) {
    const reason = `only current-state opacity against an observer of events can be enforced, which "${other.check.name}" is not`;
    return result({ limit: { reason, cause: 'inconclusive' } });
  }

  const [inexact] = model.approximations;
  if (inexact) {
    const reason = `an alibi must be a real run, and the automaton is not exact. ${inexact.reason} ${inexact.remedy}`;
    return result({ limit: { reason, cause: 'inconclusive' } });
  }

  const budget = budgetFor(job);
  const watches = questions.map(({ question }) => watchOf(question, budget));
  const plant = plantOf(model, questions[0].question.behaviour.stateSpace('interleaving', budget).initial);
  const fixed = fixedSteps(job, model);
  const events = model.elements.map((event) => ({
    ...event,
    controllable: event.controllable && !fixed.has(event.id),
  }));
  const recheck = (closed: AutomatonModel): ReturnType<Judge['rule']> =>
    judge.rule(
      async (own) => {
        const source = new Source(
          fileOf(closed, closed.initial.length > 1 && !closed.unmarkedIsSecret ? 'gen' : undefined),
        );
        return { ...own, source, model: await readModel(source, own.request), notes: [] };
      },
      { keepsSoundness: true, wanted: [] },
    );
  let limit: Undecided | undefined;
  let obstacle: string | undefined;
  const attempt = <Value>(work: () => Value): { value?: Value; limit?: unknown } => {
    const own = budget.try(() => interruptibly(job, work));
    if (own.limit instanceof Interrupted) throw own.limit;
    limit ??= own.limit?.why;
    return own;
  };

  if (allow?.includes('supervise') ?? true) {
    const { closedLoop, isSure } = attempt(() => supervise(plant, events, watches, budget)).value ?? {};
    tried.push({
      kind: 'supervise',
      models: Number(!!closedLoop),
      ...(!closedLoop && isSure && { isImpossible: true }),
    });
    if (!closedLoop && !isSure)
      limit ??= {
        reason: 'some controllable events are not observable, so a supervisor may have been missed',
        cause: 'inconclusive',
      };
    if (closedLoop) {
      const closed = automatonOf(model, closedLoop);
      const ruling = await recheck(closed);
      if (!watches.every(({ isSecret }) => closedLoop.origin.some(isSecret)))
        job.notes.push(
          'Under the supervisor no secret state can be reached, so "check" finds nothing to decide in the closed loop.',
        );
      const edits = disablings(model, plant, closedLoop, closed.states);
      const cost = edits.reduce((sum, edit) => sum + edit.states.length, 0);
      if (ruling.open?.length === 0) found.push({ closed, repair: { cost, edits, isMostPermissive: isSure } });
      else obstacle = `under the supervisor, ${ruling.open ? 'a leak stays open' : ruling.harm}`;
    }
  }

  if (allow?.includes('insert') ?? true) {
    const leaking = watches[questions.findIndex(({ check }) => check === judge.leaks[0].check)];
    const own = attempt(() => {
      const insertion = insertionFor(
        plant,
        leaking,
        budget,
        new Set([...events.keys()].filter((at) => fixed.has(events[at].id))),
      );
      const isSafe = insertion && watches.every((watch) => staysSafe(plant, insertion.closedLoop, watch, budget));
      return insertion && { ...insertion, isSafe, small: merged(insertion.closedLoop, budget) };
    });
    tried.push({
      kind: 'insert',
      models: Number(!!own.value),
      ...(!own.value && !own.limit && { isImpossible: true }),
    });
    if (own.value && !own.value.isSafe)
      limit ??= { reason: 'the insertion function for one secret does not keep the others', cause: 'inconclusive' };
    if (own.value?.isSafe) {
      const { rules, small } = own.value;
      const closed = automatonOf(model, small);
      const name = (event: number): string => model.elements[event].id;
      const edits = [...groupBy(rules, ({ events: word, before }) => [...word, before].join()).values()].map(
        (alike) => {
          const [word, before] = [alike[0].events.map(name), name(alike[0].before)];
          const states = [...new Set(alike.map(({ state }) => closed.states[small.blocks[state]]))];
          const text = `show ${word.map(quoted).join(', then ')} before ${quoted(before)} ${inStates(states)}`;
          return { kind: 'insert' as const, events: word, before, states, text };
        },
      );
      const cost = edits.reduce((sum, edit) => sum + edit.states.length * edit.events.length, 0);
      const ruling = await recheck(closed);
      if (ruling.open) found.push({ closed, repair: { cost, edits, holdsIfKnown: ruling.open.length === 0 } });
      else obstacle = `with the insertions, ${ruling.harm}`;
    }
  }
  return result({ limit, obstacle });
}

function isPlain(question: OpacityCheck['question']): question is StateQuestion {
  if (!('kind' in question)) return false;
  const { kind, secret, nonsecret, observer } = question;
  const readsOnlyStates =
    secret.elements.length === 0 && secret.conditions.every(({ elements }) => elements.length === 0);
  return (
    kind === 'current-state' && !nonsecret && readsOnlyStates && seesOnlyMoves(observer) && !observer.noticesSilence
  );
}

function watchOf({ behaviour, observer, secret }: StateQuestion, budget: Budget): WatchedSecret {
  const looks = behaviour.moves.map(
    (_, move) =>
      observer.sight
        .get(move)
        ?.map(({ text }) => text)
        .join('\n') || undefined,
  );
  return { looks, isSecret: secret.track(behaviour.stateSpace('interleaving', budget), budget).holds };
}

function plantOf({ states, firstEdge, labels, targets }: AutomatonModel, initial: readonly number[]): Plant {
  const edgesOf = (state: number): [number, number][] =>
    Array.from(labels.subarray(firstEdge[state], firstEdge[state + 1]), (event, at) => [
      event,
      targets[firstEdge[state] + at],
    ]);
  return { initial, edges: states.map((_, state) => edgesOf(state)), origin: [...states.keys()] };
}

/** States that can no longer be reached stay, with no edges, since the spec file may name them. */
function automatonOf(model: AutomatonModel, { initial, edges, origin }: Plant): AutomatonModel {
  const kept = new Set(origin);
  const origins = [...origin, ...[...model.states.keys()].filter((state) => !kept.has(state))];
  const taken = new Set(model.states);
  const copies = new Map<number, number>();
  const states = origins.map((state) => {
    let number = (copies.get(state) ?? 0) + 1;
    while (number > 1 && taken.has(copyName(model.states[state], number))) number++;
    copies.set(state, number);
    return number === 1 ? model.states[state] : copyName(model.states[state], number);
  });
  const firstEdge = new Int32Array(states.length + 1);
  for (const state of states.keys()) firstEdge[state + 1] = firstEdge[state] + (edges[state]?.length ?? 0);
  const [labels, targets] = [0, 1].map((part) => Int32Array.from(edges.flat(), (edge) => edge[part]));
  const marked = Uint8Array.from(origins, (state) => model.marked[state]);
  return { ...model, states, initial, marked, firstEdge, labels, targets, stateOffsets: new Int32Array(states.length) };
}

function disablings(
  { elements }: AutomatonModel,
  plant: Plant,
  { edges, origin }: Plant,
  names: readonly string[],
): (ModelRepair['edits'][number] & { kind: 'supervise' })[] {
  const disabled = edges.flatMap((own, state) => {
    const events = new Set(plant.edges[origin[state]].map(([event]) => event));
    for (const [event] of own) events.delete(event);
    return [...events].map((event) => ({ event: elements[event].id, state: names[state] }));
  });
  return [...groupBy(disabled, ({ event }) => event)].map(([event, own]) => {
    const states = own.map(({ state }) => state);
    return { kind: 'supervise', event, states, text: `disable ${quoted(event)} ${inStates(states)}` };
  });
}

function inStates(states: readonly string[]): string {
  return `in ${states.length > 1 ? 'states' : 'state'} ${listed(firstFew(states.map(quoted), STATES_SHOWN))}`;
}
