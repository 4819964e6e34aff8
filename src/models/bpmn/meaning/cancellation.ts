import { combined, type DraftPlace, type DraftTransition, type Way } from './builder.ts';
import { cached, isThrow, type TreeNode, type TreeScope } from '../tree/tree.ts';
import type { Wiring } from './wiring.ts';

/** Past this many sets of nodes that one step may find running, it is an approximation. */
const MAX_CASES = 64;

/** Ways of which exactly one fits each marking. Undefined if they are too many. */
type Cases = readonly Way[] | undefined;

/**
 * Camunda 7 applies the outputs of whatever it cancels. So a step that empties a scope is split by which of the nodes
 * with such outputs are running. Call it when all steps exist.
 */
export function splitByCancelled(wiring: Wiring): void {
  const cancellation = new Cancellation(wiring);
  for (const step of wiring.steps.splice(0)) wiring.steps.push(...cancellation.split(step));
}

class Cancellation {
  readonly #wiring: Wiring;
  /** The nodes that write as they are cancelled, or hold one that does. */
  readonly #writersIn: (scope: TreeScope) => TreeNode[] = cached((scope: TreeScope) =>
    scope.nodes.filter(
      (node) =>
        !node.instance?.summary &&
        ((node.inner && this.#writersIn(node.inner).length > 0) ||
          (this.#wiring.interruptible.has(node) && node.part.data?.writes.some(({ isOnAnyEnd }) => isOnAnyEnd))),
    ),
  );

  constructor(wiring: Wiring) {
    this.#wiring = wiring;
  }

  split(step: DraftTransition): DraftTransition[] {
    const { owner, effects } = step;
    const emptied = new Set(effects.flatMap(({ empties }) => empties ?? []));
    const scopes = [...emptied].filter(
      (scope) => this.#writersIn(scope).length > 0 && !outwardFrom(scope.owner).some((one) => emptied.has(one.scope)),
    );
    if (scopes.length === 0 || !('scope' in owner)) return [step];
    // These see to their own outputs.
    const ending = effects.flatMap(({ leaves }) => leaves ?? (isThrow(owner) ? owner : []));
    const sure = new Set(ending.flatMap(outwardFrom));
    const cases = product(scopes.map((scope) => this.#casesIn(scope, sure, new Set(ending))));
    const ways = cases ?? [[{ added: this.#wiring.doubts.cancellation(owner) }]];
    return ways.map((way) => ({ ...step, effects: [...way, ...effects] }));
  }

  /** `sure` has the nodes that the step itself shows to be running. */
  #casesIn(scope: TreeScope, sure: ReadonlySet<TreeNode>, ending: ReadonlySet<TreeNode>): Cases {
    const { accompanied } = this.#wiring.concurrency(scope);
    const cancelling = (node: TreeNode, test: Way): Cases =>
      product([
        [test],
        node.inner ? this.#casesIn(node.inner, sure, ending) : [[]],
        [ending.has(node) ? [] : [{ cancels: node }]],
      ]);
    // The first of these that runs, or else what is given.
    const firstOf = (nodes: readonly TreeNode[], otherwise: Cases): Cases => {
      const signs = nodes.flatMap((node) => this.#signsOf(node).map((place) => ({ node, place })));
      const without = (count: number): Way => [
        { absent: () => signs.slice(0, count).map(({ place }) => place), heardBy: 'nobody' },
      ];
      return union([
        ...signs.map(({ node, place }, at) =>
          cancelling(node, [...without(at), { reads: [place], heardBy: 'nobody' }]),
        ),
        product([[signs.length > 0 ? without(signs.length) : []], otherwise]),
      ]);
    };
    const writers = this.#writersIn(scope);
    const known = writers.filter((node) => sure.has(node)).map((node) => cancelling(node, []));
    const held = [...sure].filter((node) => node.scope === scope);
    if (held.some((node) => !accompanied.has(node))) return product(known);
    const others = writers.filter((node) => !sure.has(node));
    const beside = others.filter((node) => accompanied.has(node)).map((node) => firstOf([node], [[]]));
    const alone = held.length > 0 ? [] : others.filter((node) => !accompanied.has(node));
    return firstOf(alone, product([...known, ...beside]));
  }

  /** The places that tell that it runs. After an event-based gateway, it is the gateway that waits. */
  #signsOf(node: TreeNode): DraftPlace[] {
    if (node.part.kind === 'activity') return [this.#wiring.active(node)];
    const entries = node.part.kind === 'catch' ? node.incoming : [];
    return entries.filter(({ source }) => source.part.kind !== 'event-based').map(this.#wiring.on);
  }
}

function outwardFrom(node: TreeNode | undefined): TreeNode[] {
  return node ? [node, ...outwardFrom(node.scope.owner)] : [];
}

function product(parts: readonly Cases[]): Cases {
  const count = parts.reduce((total, part) => total * (part?.length ?? Infinity), 1);
  return count <= MAX_CASES ? combined(...parts.map((part) => part!)) : undefined;
}

function union(parts: readonly Cases[]): Cases {
  const count = parts.reduce((total, part) => total + (part?.length ?? Infinity), 0);
  return count <= MAX_CASES ? parts.flatMap((part) => part!) : undefined;
}
