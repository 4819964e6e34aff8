import type { Budget } from '../../base/budget.ts';
import { nodeCount } from '../../engine/graph/graph.ts';
import type { AutomatonModel } from '../../models/automaton/automaton.ts';
import { FIRST_EVENT } from '../../models/csp/machine/behaviour.ts';
import { type Precision, storedGraph } from '../../models/csp/machine/compress.ts';
import type { ValueSet } from '../../models/csp/values/sets.ts';
import type { Value } from '../../models/csp/values/value.ts';
import { automatonBehaviour } from '../behaviour/of-automaton.ts';
import { monitored } from '../behaviour/state-space.ts';
import type { Observer, Sign } from '../opacity/observer/observer.ts';
import { decideStates, type StateDecision } from '../opacity/state/decide.ts';
import type { RunSet } from '../opacity/state/run-sets.ts';
import { withSemantics } from '../refinement/assertion.ts';
import type { Subject } from './bind.ts';

export interface EventObserver extends Pick<Observer, 'name' | 'noticesSilence'> {
  /** The first entry that holds an event tells how it looks: under its own name, as a label, or with null not at all. */
  readonly sees: readonly { readonly events: ValueSet; readonly label?: string | null }[];
}

export interface DisclosureQuestion extends Subject {
  readonly name?: string;
  readonly observer: EventObserver;
  readonly secret: { readonly text: string; readonly events: ValueSet };
}

export interface DisclosureDecision {
  readonly decision: StateDecision;
  readonly observer: Observer;
  /** The events of the process that the observer notices. */
  readonly sees: string[];
}

/** Current-state opacity of "a secret event has happened", on the process as an automaton. */
export function decideDisclosure(question: DisclosureQuestion, budget: Budget): DisclosureDecision {
  const { name, noticesSilence = false, sees } = question.observer;
  // Failures and divergences do not tell a hidden loop that can be left from one that cannot, but silence does.
  const { automaton, values } = automatonOf(question, noticesSilence ? 'exact' : 'traces', budget);
  const sight = new Map<number, Sign[]>();
  values.forEach((value, move) => {
    const entry = value === undefined ? undefined : sees.find(({ events }) => events.has(value));
    if (!entry || entry.label === null) return;
    const text = entry.label ?? automaton.elements[move].name;
    sight.set(move, [{ kind: entry.label === undefined ? 'element' : 'label', text, id: text }]);
  });
  const observer = { name, noticesSilence, sight, rules: [], places: [] };
  const isSecret = values.map((value) => value !== undefined && question.secret.events.has(value));
  const secret: RunSet = {
    text: question.secret.text,
    conditions: [],
    elements: [],
    track(plain, part) {
      const space = monitored(plain, { start: () => 0, next: (done, move) => done | Number(isSecret[move]) }, part);
      return { space, origin: space.origin, holds: (state) => space.memory(state) === 1 };
    },
  };
  const behaviour = automatonBehaviour(automaton);
  const asked = {
    behaviour,
    observer,
    secret,
    semantics: 'interleaving',
    kind: 'current-state',
    isEmpty: false,
  } as const;
  return {
    decision: decideStates(asked, budget),
    observer,
    sees: Array.from(sight.keys(), (move) => automaton.elements[move].id),
  };
}

/** Its events stand in the order of their declarations. A hidden step and a tick have no value. */
function automatonOf(
  { model, node, evaluate }: Subject,
  precision: Precision,
  budget: Budget,
): { automaton: AutomatonModel; values: (Value | undefined)[] } {
  return withSemantics(model, { place: node, precision }, budget, (semantics) => {
    const { catalogue } = semantics;
    const graph = storedGraph(semantics.behaviourOf(evaluate()), budget);
    const events = catalogue.sorted([...new Set(graph.labels)]);
    const moves = new Map(events.map((event, move) => [event, move]));
    const size = nodeCount(graph);
    const elements = events.map((event) => {
      const name = catalogue.eventName(event);
      const role = event < FIRST_EVENT ? 'routing' : 'task';
      return { id: name, name, role, offset: 0, aliases: [], observable: false, controllable: false } as const;
    });
    return {
      values: events.map((event) => (event < FIRST_EVENT ? undefined : catalogue.valueOf(event))),
      automaton: {
        ...graph,
        labels: graph.labels.map((event) => moves.get(event)!),
        kind: 'automaton',
        elements,
        states: Array.from({ length: size }, (_, state) => String(state)),
        stateOffsets: new Int32Array(size),
        marked: new Uint8Array(size),
        initial: [0],
        unmarkedIsSecret: false,
        notes: [],
        participants: [],
        approximations: [],
      },
    };
  });
}
