// Where a case turns away from sending a message.

import { closure } from '../../base/collections.ts';
import type { Outline, OutlineFlow, OutlineMessage } from './outline.ts';

/** The first open flows after each choice that could have led to the step, and did not. */
export function turnsFrom(outline: Outline, step: string): OutlineFlow[] {
  const nextOpen = (flow: OutlineFlow): readonly OutlineFlow[] =>
    flow.isOpen ? [flow] : outline.from(flow.target).flatMap(nextOpen);
  const leads = closure([step], (id) => outline.into(id).map(({ source }) => source));
  return [...leads]
    .filter((id) => id !== step && outline.nodes.get(id)!.chooses)
    .flatMap((id) => outline.from(id))
    .filter(({ target }) => !leads.has(target))
    .flatMap(nextOpen);
}

/** The flows on which a case gives up a message that its receiver has no other way to stop waiting for. */
export function waysOfLeavingWaiting(outline: Outline, { source, target }: OutlineMessage): OutlineFlow[] {
  const [sender, receiver] = [outline.nodes.get(source), outline.nodes.get(target)];
  if (!sender || !receiver || outline.isHost(target) || outline.into(target).some(({ isOpen }) => !isOpen)) return [];
  const scopes = outline.around(source).map((id) => outline.nodes.get(id)!.scope);
  const terminations = outline.order.filter((id) => {
    const { terminates, scope } = outline.nodes.get(id)!;
    return terminates && scopes.includes(scope) && id !== source && !outline.later(source).has(id);
  });
  const turns = turnsFrom(outline, source);
  const isAfterTurn = (id: string): boolean =>
    turns.some((turn) => turn.target === id || outline.later(turn.target).has(id));
  return [...turns, ...terminations.filter((id) => !isAfterTurn(id)).flatMap((id) => outline.into(id))].filter(
    ({ isOpen }) => isOpen,
  );
}
