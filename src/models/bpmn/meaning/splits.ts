import { combined, type FlowChoice, type Way } from './builder.ts';
import type { Places } from './places.ts';
import { type TreeFlow, type TreeNode, quantityOf, roundsOf } from '../tree/tree.ts';

/** Above this many conditions on one split, they are decided one by one instead of in one step. */
const MAX_JOINT_CONDITIONS = 6;

/** Each set of flows that a node may take as it occurs. */
export function waysOutOf(draft: Places, node: TreeNode): Way[] {
  const { part, outgoing, scope } = node;
  if (scope.owner?.isFrame) return roundsOf(node).endsEarly ? [[], [draft.emptied(scope)]] : [[]];
  const along = (flows: readonly TreeFlow[]): Way => taking(draft, node, flows);
  const spent = outgoing.length === 0 && draft.spent(scope);
  if (spent) return [[{ gives: [spent] }]];
  if (part.kind === 'parallel' || part.kind === 'event-based') return [along(outgoing)];
  if (outgoing.length < 2) return [[...along(outgoing), ...choosing({ node, among: outgoing, taken: outgoing })]];
  const fallback = outgoing.filter((flow) => flow.part.id === part.defaultFlow);
  const others = outgoing.filter((flow) => !fallback.includes(flow));
  // Most drawings label the branches of a gateway, and give none of them an expression.
  const isLabelled = part.kind !== 'activity' && !('triggers' in part) && !others.some(({ condition }) => condition);
  const optional = others.filter(({ condition }) => isLabelled || condition !== undefined);
  const always = others.filter((flow) => !optional.includes(flow));
  const isForEngine = scope.file.diagram.engine !== 'none';
  if (part.kind === 'exclusive') {
    const isDefaultDead = always.some((flow) => isForEngine || !flow.part.name);
    return (isDefaultDead ? others : outgoing).map((flow) => [
      ...along([flow]),
      ...(flow.part.doubt ? [{ added: draft.doubts.unsureFailure(flow) }] : []),
      ...choosing({ node, among: outgoing, taken: [flow] }),
    ]);
  }
  let ifNone: Way[] = fallback.length > 0 ? [along(fallback)] : [];
  if (always.length > 0) {
    const isOpen = fallback.length > 0 && part.kind === 'activity' && !isForEngine;
    const added = isOpen && [{ added: draft.doubts.defaultFlow(node) }];
    ifNone = added ? [added, [...along(fallback), ...added]] : [[]];
  }
  if (optional.length > MAX_JOINT_CONDITIONS)
    return combined([along(always)], [decideInTurn(draft, node, optional, fallback, ifNone)]);
  const choice = { node, among: optional, mayTakeNone: ifNone.length > 0 };
  const some = subsets(optional).map((taken) => [...along(taken), ...choosing({ ...choice, taken })]);
  return combined(
    [along(always)],
    [...some, ...combined(ifNone, [choosing({ ...choice, taken: always.length > 0 ? [] : fallback })])],
  );
}

function choosing(chooses: FlowChoice): Way {
  return chooses.node.scope.file.diagram.variables ? [{ chooses }] : [];
}

function taking(draft: Places, node: TreeNode, flows: readonly TreeFlow[]): Way {
  const places = [...new Set(flows.map(draft.on))];
  const quantity = quantityOf(node, 'completionQuantity');
  return quantity > 1 ? places.map((place) => ({ fills: [place, quantity] })) : [{ gives: places, along: flows }];
}

/** Two chains of places: one while no flow has been taken, one afterwards. */
function decideInTurn(
  draft: Places,
  node: TreeNode,
  optional: readonly TreeFlow[],
  fallback: readonly TreeFlow[],
  ifNone: readonly Way[],
): Way {
  let [none, some]: (readonly Way[])[] = [ifNone, [[]]];
  for (let index = optional.length - 1; index >= 0; index--) {
    const taken = combined([taking(draft, node, [optional[index]])], some);
    const decide = (skipped: readonly Way[], ahead: readonly TreeFlow[]): Way[] => {
      const place = draft.addPlaceAt(node, 'busy', ahead);
      const choice = { node, among: [optional[index]], mayTakeNone: skipped.length > 0 };
      const ways = [
        ...combined(taken, [choosing({ ...choice, taken: choice.among })]),
        ...combined(skipped, [choosing({ ...choice, taken: [] })]),
      ];
      draft.silently(node, combined([[{ takes: [place] }]], ways));
      return [[{ gives: [place] }]];
    };
    const rest = optional.slice(index);
    [none, some] = [decide(none, [...rest, ...fallback]), index > 0 ? decide(some, rest) : []];
  }
  return none[0];
}

/** All but the empty one. */
export function subsets<T>(items: readonly T[]): T[][] {
  return Array.from({ length: 2 ** items.length - 1 }, (_, bits) =>
    items.filter((_item, at) => ((bits + 1) >> at) & 1),
  );
}
