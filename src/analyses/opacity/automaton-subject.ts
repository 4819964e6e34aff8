import type { AutomatonModel } from '../../models/automaton/automaton.ts';
import { NameIndex } from '../../models/selector.ts';
import type { Subject } from './subject.ts';

export function automatonSubject(automaton: AutomatonModel, initial = automaton.initial): Subject {
  const { elements, states, firstEdge, targets, labels } = automaton;
  let index: NameIndex | undefined;
  return {
    kind: 'automaton',
    elements,
    participants: [],
    messages: [],
    moves: elements.map((_, element) => ({ element, silent: false })),
    placeId: (state) => states[state],
    placeName: (state) => states[state],
    placeNames: () => states,
    findPlaces(selectors) {
      // An index of all the states costs more than the check, so exact names get by without one.
      const exact = new Map(selectors.map((selector) => [selector, -1]));
      states.forEach((name, state) => exact.has(name) && exact.set(name, state));
      return selectors.map((selector) => {
        const state = exact.get(selector)!;
        if (state >= 0) return [state];
        return (index ??= new NameIndex(states.map((name) => ({ id: name, name })))).find(selector);
      });
    },
    doubtAbout: () => undefined,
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
