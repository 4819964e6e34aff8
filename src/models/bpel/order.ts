import { activitiesIn, type BpelActivity, regularParts } from './syntax.ts';

/**
 * For each part of a flow, the parts that links put directly after it; those come first in the map. Undefined if the order
 * of its scopes is not one of whole parts: WS-BPEL 2.0, section 12.5.2.
 */
export function linkedOrder(flow: BpelActivity): Map<BpelActivity, BpelActivity[]> | undefined {
  const parts = regularParts(flow);
  const partOf = new Map<BpelActivity | undefined, BpelActivity>();
  for (const part of parts) for (const one of activitiesIn(part)) partOf.set(one, part);
  const links = new Set([...partOf.keys()].flatMap((one) => [...one!.sources, ...one!.targets]));
  const later = new Map(parts.map((part) => [part, new Set<BpelActivity>()]));
  const isWhole = (end: BpelActivity, part: BpelActivity): boolean => end === part || part.kind === 'scope';
  let [leaves, enters] = [false, false];
  for (const { source, target } of links) {
    const [from, to] = [partOf.get(source), partOf.get(target)];
    [leaves, enters] = [leaves || !to, enters || !from];
    if (!from || !to || from === to) continue;
    if (!isWhole(source!, from) || !isWhole(target!, to)) return undefined;
    later.get(from)!.add(to);
  }
  // A path of links may go round outside the flow.
  if (leaves && enters) return undefined;
  const order = new Map<BpelActivity, BpelActivity[]>();
  while (later.size > 0) {
    const ready = [...later].filter(([, next]) => [...next].every((part) => order.has(part)));
    if (ready.length === 0) return undefined;
    for (const [part, next] of ready) {
      order.set(part, [...next]);
      later.delete(part);
    }
  }
  return order;
}
