import type { Budget } from '../base/budget.ts';
import { groupBy } from '../base/collections.ts';
import type { Source } from '../base/source.ts';
import { withHiddenStepsFirst } from '../analyses/behaviour/ample-sets.ts';
import type { Job } from '../analyses/job.ts';
import type { Model } from '../models/formats.ts';
import type { ProcessModel } from '../models/process/model.ts';
import type { Approximation } from '../models/process/approximation.ts';
import { among, type Claim, doubtOn, doubtText } from '../models/process/doubt.ts';
import { firability } from '../models/net/barred.ts';
import { withBoundedNet } from '../models/net/bounds.ts';
import { elementOf, type Net } from '../models/net/net.ts';
import {
  type Comparer,
  compareLts,
  compareRuns,
  type Comparison,
  mostTelling,
  once,
  type RunDifference,
} from './compare.ts';
import { Lts, onTheFly } from './lts.ts';

type NameOf = (transition: number) => string | undefined;

/** Models are the same only if they are so in each reading of their data, and hand the same messages and data to the same tasks. */
export function netComparer<Kind extends Extract<Model, ProcessModel>>({ model, source }: Job<Kind>): Comparer<Kind> {
  const comparers = (model.readings ?? [model]).map(({ net }) => comparerWith(net, source));
  return {
    compare(mutant, budget) {
      const readings = mutant.readings ?? [mutant];
      const pairs = Array.from({ length: Math.max(readings.length, comparers.length) }, (_, at) => at);
      const comparison = mostTelling(pairs, (at) =>
        (comparers[at] ?? comparers.at(-1))((readings[at] ?? readings.at(-1)).net, budget),
      );
      if (comparison.behaviour !== 'same') return comparison;
      if (messagesOf(mutant) !== messagesOf(model))
        return { behaviour: 'unknown', reason: 'its tasks run as before, but send or receive other messages' };
      if (dataFlowOf(mutant) !== dataFlowOf(model))
        return { behaviour: 'unknown', reason: 'its tasks run as before, but are handed or write other data' };
      return comparison;
    },
  };
}

/** Who sends and takes which message, as a text to compare. A pool that is drawn empty has no step that would show it. */
function messagesOf({ net }: ProcessModel): string {
  const end = (moves: readonly number[], holders: readonly number[]): string[] =>
    [
      ...new Set([...moves.map((move) => elementOf(net, move).id), ...holders.map((at) => net.participants[at].id)]),
    ].sort();
  const facts = net.messages.map((own) =>
    JSON.stringify([own.id, end(own.sentBy, own.senders), end(own.receivedBy, own.receivers)]),
  );
  return facts.sort().join();
}

/** Who reads and writes which variable, as a text to compare. */
function dataFlowOf({ net, script }: ProcessModel): string {
  const writes = script?.statements.flatMap((own) =>
    own.kind === 'assign' ? [[own.element, own.variable, own.value] as const] : [],
  );
  const reads = script?.performers.flatMap(({ element, reads: own }) =>
    own.map(({ variable }) => [element, variable] as const),
  );
  const facts = [...(writes ?? []), ...(reads ?? [])].map(([element, ...rest]) =>
    JSON.stringify([net.elements[element].id, ...rest]),
  );
  return [...new Set(facts)].sort().join();
}

/** The steps are the tasks. One that is done in another lane is another step. */
function comparerWith(original: Net, source: Source): (mutant: Net, budget: Budget) => Comparison {
  const namesakes = groupBy(original.elements, ({ name }) => name);
  const homes = lanesOf(original);
  const namesIn = (net: Net): NameOf => {
    const lanes = lanesOf(net);
    return (transition: number): string | undefined => {
      const { id, name, role } = elementOf(net, transition);
      if (net.transitions[transition].silent || role === 'routing') return undefined;
      const own = namesakes.get(name)?.length === 1 ? name : `${name} (${id})`;
      return lanes.get(id) === homes.get(id) ? own : `${own} in ${lanes.get(id) ?? 'no lane'}`;
    };
  };
  const ltsOf = (net: Net, budget: Budget, like?: Lts): Lts =>
    withBoundedNet(net, budget, { forgetsSinks: true }, (system) => new Lts(system, namesIn(net), budget, like));
  const before = once((budget) => ltsOf(original, budget));
  return (net, budget) => {
    const known = before(budget);
    const isExact = original.approximations.length + net.approximations.length === 0;
    // Most mutants differ in a short run, however many states they have.
    const difference: RunDifference = withBoundedNet(
      net,
      budget,
      { forgetsSinks: true, isLoose: true, bits: 4 },
      (system) => {
        const nameOf = namesIn(net);
        const hidden = Uint8Array.from(net.transitions, (_, step) => Number(nameOf(step) === undefined));
        const [whole, reduced] = [system, withHiddenStepsFirst(system, hidden)].map((own) =>
          onTheFly(own, nameOf, known),
        );
        return compareRuns(known, whole, reduced, budget, isExact);
      },
    ) ?? { comparison: compareLts(known, ltsOf(net, budget, known), budget) };
    const doubt = isExact ? undefined : doubtOnComparison(difference, original, net, namesIn, budget);
    if (!doubt) return difference.comparison;
    // An offset in the mutant's text is no place in the user's file.
    const own = original.approximations.find(({ reason }) => reason === doubt.reason);
    return { behaviour: 'unknown', reason: own ? doubtText(own, source) : doubt.reason };
  };
}

/**
 * An approximation that could change the result. A gained run must be a real run of the mutant, and not one that the
 * original's model lacks. Any other result is a claim about all the runs of both.
 */
function doubtOnComparison(
  { comparison: { gained }, gainedLabels }: RunDifference,
  original: Net,
  mutant: Net,
  namesIn: (net: Net) => NameOf,
  budget: Budget,
): Approximation | undefined {
  const claimOn = (net: Net): Claim => {
    const question = { elements: 'all', dependsOnEnds: !gained, mayOccur: firability(net, budget) } as const;
    if (!gained) return { ...question, kind: 'secret-kept' };
    if (net === mutant) return { ...question, kind: 'some-run', run: gainedLabels };
    const [nameOf, steps] = [namesIn(net), new Set<string | undefined>([...gained, undefined])];
    const alike = [...net.transitions.keys()].filter((move) => steps.has(nameOf(move)));
    return { ...question, kind: 'every-run', mayOccur: among(alike) };
  };
  return [original, mutant]
    .map((net) => (net.approximations.length > 0 ? doubtOn(net, claimOn(net)) : undefined))
    .find(Boolean);
}

/** The innermost lane of each element, by id. */
function lanesOf({ participants, elements }: Net): Map<string, string> {
  const lanes = participants.filter(({ kind }) => kind === 'lane').sort((a, b) => a.offset - b.offset);
  return new Map(lanes.flatMap(({ name, members }) => members.map((member) => [elements[member].id, name])));
}
