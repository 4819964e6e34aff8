import { closure, groupBy } from '../../base/collections.ts';
import { quoted } from '../../base/words.ts';
import { dottedName } from '../expression/expression.ts';
import type { Approximation } from '../process/approximation.ts';
import { sourceOf } from './binding.ts';
import type { DataProgram } from './program.ts';
import { type Slot, withParts } from './slots.ts';

/**
 * The messages on one flow share what holds their values, so all that wait have those of the latest. That loses runs where
 * several can wait, and a variable that they carry comes from different writes, or is tested and can change between two sends.
 */
export function backlogs({ script, binding, actions, operations, flow }: DataProgram): Approximation[] {
  if (script.carried.length === 0) return [];
  const { transitions, elements, messages } = flow.net;
  const writes = [...new Set(actions.flat())].flatMap((own) =>
    own.kind === 'set' && own.author && !own.isImplied ? own : [],
  );
  const writesTo = groupBy(writes, ({ target }) => target);
  const isMixed = (slot: Slot): boolean => {
    const own = writesTo.get(slot) ?? [];
    const stated = own.find(({ value, isComputed }) => value ?? isComputed);
    return stated !== undefined && own.some(({ author }) => author!.element !== stated.author!.element);
  };
  const originsOf = (slot: Slot): Set<Slot> =>
    closure(withParts(slot), (own) => writesTo.get(own)?.flatMap(({ value }) => sourceOf(value) ?? []) ?? []);
  const tested = new Set(operations.flat().flatMap((own) => [...own.tested].flatMap((slot) => slot.inputs ?? slot)));
  const deciding = new Set([...tested].flatMap((slot) => [...originsOf(slot)]));
  return [...groupBy(script.carried, ({ message }) => message)].flatMap(([message, carried]) => {
    const { name, sentBy, receivedBy } = messages[message];
    const filled = new Set(sentBy.flatMap((step) => transitions[step].outputs.map(({ place }) => place)));
    const mayPileUp = receivedBy.some((step) =>
      transitions[step].inputs.some(({ place }) => filled.has(place) && flow.beside(place).has(flow.trackOf(place))),
    );
    if (!mayPileUp) return [];
    const later = new Set(flow.influencedBy(sentBy));
    const isRenewed = (slot: Slot): boolean =>
      writesTo
        .get(slot)
        ?.some(
          ({ value, author }) =>
            later.has(author!.element) && !sourceOf(value) && value?.expression.kind !== 'constant',
        ) ?? false;
    const mixed = carried.find(({ scope, variable }) => {
      const slot = binding.slots.at(scope, variable, 0);
      const isTested = withParts(slot).some((part) => deciding.has(part));
      return [...originsOf(slot)].some((own) => isMixed(own) || (isTested && isRenewed(own)));
    });
    if (!mixed) return [];
    return {
      direction: 'drops',
      offset: elements[transitions[sentBy[0]].element].offset,
      elements: flow.influencedBy(receivedBy),
      droppedAfter: sentBy,
      affectsCompletion: false,
      reason: `Several messages ${quoted(name)} can wait at once, and all are given the latest ${quoted(dottedName(mixed.variable))}.`,
      remedy: 'Let the sender wait for an answer, or give each value a message of its own.',
    };
  });
}
