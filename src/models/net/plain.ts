import { type Budget, LimitReached } from '../../base/budget.ts';
import { InputError } from '../../base/problem.ts';
import { grouped } from '../../base/words.ts';
import { BreadthFirstSearch } from '../../engine/breadth-first.ts';
import { withBoundedNet } from './bounds.ts';
import { findCrowding } from './crowding.ts';
import { type Arc, type Net, type Transition, weightOn } from './net.ts';

const MAX_STATES = 2_000_000;
const MAX_COPIES = 20_000;

interface Survey {
  /** For each place that is tested or reset, the most tokens that it holds. */
  readonly bounds: ReadonlyMap<number, number>;
  /** For each transition with resets, the contents that it can find on those places. */
  readonly contents: ReadonlyMap<number, ReadonlyMap<string, readonly number[]>>;
}

/**
 * A net with the same states and steps, but no inhibitors and resets. Each place that they touch gets a complement, which
 * holds the tokens that it lacks, and a transition with resets gets a copy for each content that it can find.
 */
export function plainNet(net: Net, budget: Budget): Net {
  const tested = new Set(
    net.transitions.flatMap(({ inhibitors, resets }) => [...inhibitors.map(({ place }) => place), ...resets]),
  );
  if (tested.size === 0) return net;
  const { bounds, contents } = surveyOrRefuse(net, [...tested], budget);
  const places = [...net.places];
  const complements = new Map<number, Complement>();
  for (const [place, bound] of bounds) {
    const { id, name, tokens, offset } = net.places[place];
    complements.set(place, {
      bound,
      place: places.push({ id: `${id}_free`, name: `${name} (free)`, tokens: bound - tokens, offset }) - 1,
    });
  }
  const transitions: Transition[] = [];
  const copiesOf = net.transitions.map((transition, index) =>
    [...(contents.get(index)?.values() ?? [[]])].map(
      (content) => transitions.push(plainTransition(transition, content, complements)) - 1,
    ),
  );
  const messages = net.messages.map((message) => ({
    ...message,
    sentBy: message.sentBy.flatMap((transition) => copiesOf[transition]),
    receivedBy: message.receivedBy.flatMap((transition) => copiesOf[transition]),
  }));
  return { ...net, places, transitions, messages };
}

interface Complement {
  readonly place: number;
  readonly bound: number;
}

function plainTransition(
  transition: Transition,
  content: readonly number[],
  complements: ReadonlyMap<number, Complement>,
): Transition {
  const { outputs, inhibitors, resets } = transition;
  const cleared = resets.map((place, index) => ({ place, weight: content[index] }));
  const inputs = [...transition.inputs.filter(({ place }) => !resets.includes(place)), ...cleared];
  const ceilings = [...cleared, ...inhibitors.map(({ place, weight }) => ({ place, weight: weight - 1 }))];
  const [taken, given]: Arc[][] = [[], []];
  for (const place of new Set([...inputs, ...outputs, ...inhibitors].map((arc) => arc.place))) {
    const complement = complements.get(place);
    if (!complement) continue;
    const gain = weightOn(outputs, place) - weightOn(inputs, place);
    const most = ceilings.find((arc) => arc.place === place)?.weight ?? complement.bound;
    const weight = Math.max(0, gain, complement.bound - most);
    taken.push({ place: complement.place, weight });
    given.push({ place: complement.place, weight: weight - gain });
  }
  const real = (arcs: readonly Arc[]): Arc[] => arcs.filter(({ weight }) => weight > 0);
  return {
    ...transition,
    inputs: real([...inputs, ...taken]),
    outputs: real([...outputs, ...given]),
    inhibitors: [],
    resets: [],
  };
}

function surveyOrRefuse(net: Net, tested: readonly number[], budget: Budget): Survey {
  try {
    return budget.borrow(() => survey(net, tested, budget), MAX_STATES);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    throw new InputError({
      code: 'convert/not-plain',
      message: `A plain net can only stand for this model's joins, sub-processes and interruptions if its states can be listed, but ${error.limit === 'unbounded' ? error.message : 'they are too many'}.`,
      remedy: 'Check the model itself, which needs no conversion, or convert its sub-processes one at a time.',
    });
  }
}

function survey(net: Net, tested: readonly number[], budget: Budget): Survey {
  const bounds = new Map(tested.map((place) => [place, 1]));
  const resetting = [...net.transitions.keys()].filter((transition) => net.transitions[transition].resets.length > 0);
  const contents = new Map(resetting.map((transition) => [transition, new Map<string, number[]>()]));
  if (resetting.length === 0 && !findCrowding(net, tested, budget)) return { bounds, contents };
  let copies = 0;
  withBoundedNet(net, budget, {}, (system) => {
    const { layout } = system;
    const counters = tested.filter((place) => layout.isCounter(place));
    const goal = (states: Int32Array, at: number): boolean => {
      for (const place of counters) bounds.set(place, Math.max(bounds.get(place)!, layout.tokens(states, at, place)));
      for (const [transition, found] of contents) {
        if (!system.isEnabled(states, at, transition)) continue;
        const content = net.transitions[transition].resets.map((place) => layout.tokens(states, at, place));
        const key = content.join();
        if (!found.has(key)) copies++;
        found.set(key, content);
      }
      if (copies > MAX_COPIES) throw new LimitReached('states', `more than ${grouped(MAX_COPIES)} transitions`);
      return false;
    };
    new BreadthFirstSearch(system, budget, { goal }).run();
  });
  return { bounds, contents };
}
