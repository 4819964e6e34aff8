import type { AutomatonModel } from '../../models/automaton/automaton.ts';
import { NameIndex } from '../../models/selector.ts';
import type { Subject } from './subject.ts';

export function automatonSubject(automaton: AutomatonModel, initial = automaton.initial): Subject {
  const { elements, states, firstEdge, targets, labels } = automaton;
  return {
    kind: 'automaton',
    elements,
    participants: [],
    messages: [],
    moves: elements.map((_, element) => ({ element, silent: false })),
    placeId: (state) => states[state],
    placeName: (state) => states[state],
    placeNames: () => states,
    findPlaces: (selectors) => findStates(states, selectors),
    doubtAbout: () => automaton.approximation,
    explore: () => ({
      firstEdge,
      targets,
      labels,
      initial,
      stepOf: (event) => [event],
      tokens: (state, place) => Number(state === place),
      markedPlaces: (state) => [state],
      justRan: () => [],
    }),
    confirm(world, path, steps) {
      const visited = path.map((state) => world.markedPlaces(state)[0]);
      const hasEdge = ([event]: readonly number[], at: number): boolean => {
        const [first, end] = [firstEdge[visited[at]], firstEdge[visited[at] + 1]];
        return labels
          .subarray(first, end)
          .some((own, edge) => own === event && targets[first + edge] === visited[at + 1]);
      };
      if (!initial.includes(visited[0]) || !steps.every(hasEdge)) throw new Error('A witness does not replay');
    },
    isOwnStart: () => false,
  };
}

const FEW_SELECTORS = 8;

/** An index of all the states would cost more than the check, so only those that might match go into one. */
function findStates(states: readonly string[], selectors: readonly string[]): (readonly number[])[] {
  const exact = new Map(selectors.map((selector): [string, number[]] => [selector, []]));
  states.forEach((name, state) => exact.get(name)?.push(state));
  const loose = [...exact.keys()].filter((selector) => exact.get(selector)!.length === 0);
  const clues =
    loose.length > FEW_SELECTORS
      ? ['']
      : loose.map((selector) => /\w+/.exec(selector.normalize().toLowerCase())?.[0] ?? '');
  const candidates: number[] = [];
  if (clues.length > 0)
    states.forEach((name, state) => clues.some((clue) => name.toLowerCase().includes(clue)) && candidates.push(state));
  const index = new NameIndex(candidates.map((state) => ({ id: states[state], name: states[state] })));
  for (const selector of loose)
    exact.set(
      selector,
      index.find(selector).map((at) => candidates[at]),
    );
  return selectors.map((selector) => exact.get(selector)!);
}
