import { groupBy } from '../../base/collections.ts';
import type { Net } from '../../models/net/net.ts';
import type { ObservationMap } from '../opacity/observer/observer.ts';
import type { DataValues } from './handovers.ts';
import { lookOf } from './value-signs.ts';

// A job worker gets every variable at each of its tasks, so all values would be held to the end of the case, and multiply.
// But a value that nothing will change or test again is news only once. To forget it there takes no knowledge from the
// observer and gives it none, provided that it can tell from the look of the step that the value is now forgotten.

/** By move, the variables that need not be shown after it. `handed` has those that each move shows. */
export function lastShowings(
  { approximations, transitions }: Net,
  values: DataValues,
  sight: ObservationMap,
  handed: ReadonlyMap<number, ReadonlySet<number>>,
  mayForget: (variable: number) => boolean,
): Map<number, number[]> {
  const looks = groupBy(sight.keys(), (move) => lookOf(sight.get(move)!));
  const showings = groupBy(
    [...handed].flatMap(([move, variables]) => [...variables].map((variable) => ({ move, variable }))),
    ({ variable }) => values.variables[variable].name,
  );
  // A proof may ask for an observer who is blind to these.
  const approximated = new Set(approximations.flatMap(({ elements }) => elements));
  const last = new Map<number, number[]>();
  for (const own of showings.values()) {
    const [{ variable }] = own;
    const moves = new Set(own.map(({ move }) => move));
    const isOneCell = own.every((one) => one.variable === variable) && values.variables[variable].cells.length === 1;
    const alike = [...looks.values()].filter((group) => group.some((move) => moves.has(move)));
    // Otherwise the value also tells two steps with one look apart, each time that it shows.
    const isPartOfLook = alike.flat().every((move) => moves.has(move));
    if (!mayForget(variable) || !isOneCell || !isPartOfLook) continue;
    const isUsedFrom = values.usedFrom(variable);
    const isLast = (move: number): boolean => !isUsedFrom(move) && !approximated.has(transitions[move].element);
    for (const move of alike.filter((group) => group.every(isLast)).flat())
      last.set(move, [...(last.get(move) ?? []), variable]);
  }
  return last;
}

/** The net in which these moves forget these variables. */
export function forgetting(net: Net, values: DataValues, last: ReadonlyMap<number, readonly number[]>): Net {
  const transitions = net.transitions.map((own, move) => {
    const places = last.get(move)?.flatMap((variable) => values.placesOf(variable).flat());
    return places ? { ...own, resets: [...new Set([...own.resets, ...places])] } : own;
  });
  return { ...net, transitions };
}
