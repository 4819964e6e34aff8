import type { Budget } from '../../base/budget.ts';
import type { DataMeaning } from '../../models/data/meaning.ts';
import type { DataProgram } from '../../models/data/program.ts';
import type { OpenQuestion } from '../../models/data/questions.ts';
import { barring } from '../../models/net/barred.ts';
import type { Net } from '../../models/net/net.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import { statesBesideOverlap } from '../behaviour/overlap.ts';
import { deadEndsIn } from '../soundness/completion.ts';
import { graphOrDoubling } from '../soundness/doubling.ts';
import { completionTest, shapeToCheck } from '../soundness/final-markings.ts';

/** States to spend on one reading. */
const EFFORT = 100_000;
/** The most readings that are tried, and the most transitions in all of them. */
const MOST = { readings: 64, fewest: 4, transitions: 30_000 };

/** How the cases fare under one reading. */
interface Trial {
  readonly fresh: readonly OpenQuestion[];
  readonly model: ProcessModel;
  /** Undefined if the states are too many. */
  readonly health?: {
    readonly liveFlows: ReadonlySet<string>;
    /** The elements in loops that no case leaves. */
    readonly trapped: ReadonlySet<number>;
    readonly isSound: boolean;
  };
}

/**
 * The readings that the modeller can have meant, those with the most fresh values first. If they are too many to try,
 * some that surely count are followed by a blend of all.
 */
export function readingsThatCount(meaning: DataMeaning, budget: Budget): ProcessModel[] {
  const { questions, program } = meaning;
  const allowance = Math.max(MOST.fewest, Math.floor(MOST.transitions / program.script.steps.length));
  const base = trialOf(meaning, questions, budget);
  const keeping = (kept: readonly OpenQuestion[]): Trial =>
    trialOf(
      meaning,
      questions.filter((own) => !kept.includes(own)),
      budget,
      base,
    );
  const flows = new Set(flowsByStep(program).flat());
  const isFlawless = ({ health }: Trial): boolean => health?.isSound === true && health.liveFlows.size === flows.size;
  const doesHarm = ({ health }: Trial): boolean =>
    !!health &&
    !!base.health &&
    (health.liveFlows.size < base.health.liveFlows.size ||
      [...health.trapped].some((own) => !base.health!.trapped.has(own)));

  let open = questions.filter(({ mustBeFresh }) => !mustBeFresh);
  // A model that is too large to judge with fresh values is hardly smaller with kept ones.
  const top = open.length > 0 && base.health ? keeping(open) : base;
  // To keep a value only takes runs away. So if to keep all changes nothing, the readings in between need no trial.
  const isEven =
    !!base.health && top.health?.isSound === base.health.isSound && !doesHarm(top) && base.health.trapped.size === 0;
  const alone = new Map(
    !isEven && base.health && open.length <= allowance ? open.map((own) => [own, keeping([own])]) : [],
  );
  // A flow that one kept value kills stays dead, whatever else is kept.
  open = open.filter((own) => !alone.has(own) || !doesHarm(alone.get(own)!));
  const isFew =
    open.length === 0 || (base.health !== undefined && 2 ** open.length <= Math.min(MOST.readings, allowance));
  const sets = isFew ? subsetsOf(open) : [[], open];
  const trials = sets.map((kept): Trial => {
    const fresh = questions.filter((own) => !kept.includes(own));
    if (kept.length === 0 || fresh.length === top.fresh.length) return kept.length === 0 ? base : top;
    if (isEven) return { fresh, model: meaning.modelUnder({ fresh }), health: base.health };
    return (kept.length === 1 && alone.get(kept[0])) || keeping(kept);
  });
  const isComplete = open.length === 0 || (isFew && trials.every(({ health }) => health));
  if (!isComplete && !isFlawless(trials.at(-1)!))
    trials.push(...open.flatMap((own) => (isFew ? [] : (alone.get(own) ?? []))));
  const flawless = trials.filter(isFlawless);
  const counting = flawless.length > 0 || !isComplete ? flawless : trials.filter((own) => !doesHarm(own));
  const models = counting.map(({ fresh, model, health }) =>
    meaning.inexact.length > 0 && health?.isSound ? meaning.modelUnder({ fresh, isSound: true }) : model,
  );
  return isComplete
    ? models
    : [...models, meaning.modelUnder({ fresh: questions, undecided: open, isSound: base.health?.isSound })];
}

/** A loop that tests first can pass its task by, so the task counts as a flow. */
function flowsByStep({ script, flow }: DataProgram): (readonly string[])[] {
  const testing = new Set(
    script.choices.flatMap(({ element, ifNone, unfollowed }) => (ifNone === 'goes on' && !unfollowed ? element : [])),
  );
  return script.steps.map(({ flows }, step) => {
    const { element, silent } = flow.net.transitions[step];
    const { id, role } = flow.net.elements[element];
    return testing.has(element) && role === 'task' && !silent ? [...flows, id] : flows;
  });
}

/** The smallest first. */
function subsetsOf<T>(items: readonly T[]): T[][] {
  return items
    .reduce<T[][]>((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]])
    .sort((a, b) => a.length - b.length);
}

/** Further instances that nothing waits for only repeat what the exact ones do. */
function withoutIdleInstances(net: Net): Net {
  const idle = new Set(
    net.approximations.flatMap((own) => (own.replayedMoves && !own.affectsCompletion ? (own.addedMoves ?? []) : [])),
  );
  return idle.size > 0 ? barring(net, (move) => idle.has(move)) : net;
}

/** Where work that overlaps itself was too much with fresh values, kept ones must do away with most of it to be of use. */
function effortFor(model: ProcessModel, base?: Trial): number {
  const states = statesBesideOverlap(model.net);
  return states === undefined ? EFFORT : Math.min(EFFORT, base && !base.health ? states / 10 : states);
}

function trialOf(meaning: DataMeaning, fresh: readonly OpenQuestion[], budget: Budget, base?: Trial): Trial {
  const model = meaning.modelUnder({ fresh });
  const [{ values }, shape] = [model, shapeToCheck(model)];
  const net = withoutIdleInstances(model.net);
  const isComplete = completionTest(net, shape.working);
  const flows = flowsByStep(meaning.program);
  const examine = (): Trial['health'] => {
    const safe = graphOrDoubling(net, shape.flows, budget);
    const reduced = 'graph' in safe ? safe : graphOrDoubling(net, [], budget);
    if (!('graph' in reduced)) return undefined;
    const deadEnds = deadEndsIn(reduced, (marking, isDead) => isDead && isComplete((place) => marking[place]));
    const fired = [...new Set(reduced.graph.labels)].filter((move) => !values!.isRedrawn(move));
    return {
      liveFlows: new Set(fired.flatMap((move) => flows[net.transitions[move].origin ?? move] ?? [])),
      trapped: new Set(deadEnds.flatMap(({ loop }) => loop.map((move) => net.transitions[move].element))),
      isSound: safe === reduced && deadEnds.length === 0,
    };
  };
  return { fresh, model, health: budget.try(examine, effortFor(model, base)).value };
}
