import { activitiesIn, ancestorsOf, type BpelActivity } from './syntax.ts';

/**
 * A partner link is one party. That fails if the address that it gets depends on the run, or may be another partner's, so
 * such a copy is unread.
 */
export function markChangingAddresses(process: BpelActivity): void {
  const all = activitiesIn(process);
  const copies = all.flatMap((assign) =>
    assign.kind === 'assign' ? (assign.addressCopies ?? []).map((copy) => ({ assign, ...copy })) : [],
  );
  for (const { assign, xml, to } of copies) {
    if (!to) continue;
    const hasRival = copies.some((other) => (other.to === to && other.xml !== xml) || (other.from ?? to) !== to);
    const branch = new Set(activitiesIn([assign, ...ancestorsOf(assign)].find(isOptional) ?? process));
    const isUsedOutside = all.some((one) => one.kind === 'invoke' && one.message.partner === to && !branch.has(one));
    if (hasRival || isUsedOutside)
      assign.unread.push({ xml, what: 'a copy that changes whom a partner link leads to', keepsFlow: true });
  }
}

/** Whether what lies around it can run without it. */
function isOptional(activity: BpelActivity): boolean {
  const { parent, targets } = activity;
  if (!parent || targets.length > 0) return true;
  if (parent.kind === 'scope') return parent.body !== activity || parent.catches.length > 0;
  return parent.kind !== 'sequence' && parent.kind !== 'flow';
}
