import { closure } from '../../base/collections.ts';
import { Budget, limitOf } from '../../base/budget.ts';
import { findCrowding } from '../net/crowding.ts';
import { Exclusion } from '../net/exclusion.ts';
import { initialMarking, type Net } from '../net/net.ts';
import type { Spot } from './builder.ts';
import { catcherOf, type Compensation } from './compensation.ts';
import { triggersOf } from './diagram.ts';
import { isWideJoin } from './gateways.ts';
import type { Signals } from './signals.ts';
import { described, isEventSubProcess, isInternal, type Node, successors, type Tree, withContent } from './tree.ts';
import type { Wiring } from './wiring.ts';

export interface Inexact {
  readonly nodes: ReadonlySet<Node>;
  readonly reason: string;
  /** Whether the runs that are left out could keep the rest of the case from completing. */
  readonly isEntangled: boolean;
}

/** States to spend on showing that no sub-process runs twice at once. */
const OVERLAP_EFFORT = 20_000;

/** Finds where the net has other runs than the model, and all that this can show in. */
export class Approximations {
  readonly #tree: Tree;
  readonly #wiring: Wiring;
  readonly #compensation: Compensation;

  constructor(tree: Tree, wiring: Wiring, compensation: Compensation) {
    this.#tree = tree;
    this.#wiring = wiring;
    this.#compensation = compensation;
  }

  find(net: Net, { listeners }: Signals): Inexact[] {
    const wiring = this.#wiring;
    // Tokens do not say which instance they belong to, and a signal moves only one of them.
    const single = [
      ...this.#tree.nodes
        .filter((node) => node.inner ?? wiring.armedOn(node).length > 0)
        .map((node) => ({ node, spot: wiring.active(node) })),
      ...[...listeners].flatMap(([spot, group]) => group.map(({ catcher }) => ({ node: catcher, spot }))),
    ];
    return [
      ...this.#tree.nodes.flatMap((node) => this.#at(node) ?? []),
      ...this.#compensation.repeated().map((node) => ({
        nodes: this.#within(this.#undoers(node)),
        reason: `${described(node)} can complete several times, but is compensated once.`,
        isEntangled: this.#isEntangled(this.#within(this.#undoers(node))),
      })),
      ...this.#overlapping(net, single),
    ];
  }

  /** Where a suspect's place is not shown to hold one token at most. What follows it is inexact too, and needs no look. */
  #overlapping(net: Net, suspects: readonly { node: Node; spot: Spot }[]): Inexact[] {
    const found: Inexact[] = [];
    let left = suspects;
    const report = (place: number): void => {
      const crowded = left.filter(({ spot }) => spot.index === place).map(({ node }) => node);
      const nodes = this.#from(crowded);
      const reason = `${described(crowded[0])} may be started again while it runs, and its instances are not kept apart.`;
      found.push({ nodes, reason, isEntangled: true });
      left = left.filter(({ node }) => !nodes.has(node));
    };
    const budget = new Budget({ maxStates: OVERLAP_EFFORT });
    const limit = limitOf(() => {
      while (left.length > 0) {
        const crowding = findCrowding(net, [...new Set(left.map(({ spot }) => spot.index))], budget);
        if (!crowding) return;
        report(crowding.place);
      }
    });
    if (!limit) return found;
    const exclusion = new Exclusion(net, [initialMarking(net)], new Budget());
    left = left.filter(({ spot }) => !exclusion.isSafe(spot.index));
    while (left.length > 0) report(left[0].spot.index);
    return found;
  }

  #at(node: Node): Inexact | undefined {
    const { part } = node;
    const inside = (reason: string, nodes = [node]): Inexact => ({
      nodes: this.#within(nodes),
      reason: `${described(node)} ${reason}.`,
      isEntangled: this.#isEntangled(withContent(nodes)),
    });
    const called = this.#tree.recursive.get(node);
    if (called) return inside('calls a process that it is part of, and counts as one task', called.nodes);
    if (part.kind === 'activity') {
      if (part.loop?.kind === 'multi-instance') return inside('has several instances, and is checked with one');
      if (part.loop?.hasMaximum) return inside('is checked with no limit on its rounds');
      if (part.tag === 'adHocSubProcess' && node.inner)
        return inside('is ad hoc, and is checked with one instance of each activity at a time');
    }
    if (isWideJoin(node) && !isBlockEnd(node)) {
      return {
        nodes: this.#from([node]),
        reason: `${described(node)} joins many flows, and looks at them one after another.`,
        isEntangled: true,
      };
    }
    const listens = node.host ?? (part.kind === 'start' && isEventSubProcess(node.scope.owner));
    const triggers = triggersOf(part);
    if (!listens || !this.#wiring.triggers.needsArming(node) || (triggers.length === 1 && triggers[0].isOneOff))
      return undefined;
    const nodes = this.#from([node.host ? node : node.scope.owner!]);
    return {
      nodes,
      reason: `${described(node)} can be triggered again and again, and is checked with one trigger.`,
      isEntangled: this.#isEntangled(nodes),
    };
  }

  /** More instances of these nodes matter to others if they trade messages or signals, or meet other tokens at a join. */
  #isEntangled(nodes: ReadonlySet<Node>): boolean {
    return [...nodes].some(
      (node) =>
        [...node.sends, ...node.receives].some(isInternal) ||
        this.#wiring.triggers.signalled(node).length > 0 ||
        (node.part.kind === 'parallel' && node.incoming.some(({ source }) => !nodes.has(source))),
    );
  }

  /** The nodes, what is in them, and what their messages and throws set off elsewhere. */
  #within(nodes: readonly Node[]): Set<Node> {
    const inside = withContent(nodes);
    const elsewhere = [...inside].flatMap((node) => this.#setOffBy(node)).filter((node) => !inside.has(node));
    return new Set([...inside, ...this.#from(elsewhere)]);
  }

  #from(nodes: readonly Node[]): Set<Node> {
    return closure(nodes, (node) => [...successors(node), ...(node.inner?.nodes ?? []), ...this.#setOffBy(node)]);
  }

  #setOffBy(node: Node): Node[] {
    return [
      ...node.sends.flatMap(({ receivers }) => receivers),
      ...this.#wiring.triggers.catchersOf(node),
      ...(this.#compensation.targets.has(node) ? this.#undoers(node) : []),
    ];
  }

  #undoers(activity: Node): Node[] {
    const catcher = catcherOf(activity);
    if (catcher) return [catcher, catcher.handler ?? catcher.scope.owner!];
    return this.#compensation.cancelledIn(activity).flatMap((node) => this.#undoers(node));
  }
}

/** Whether the branches into a join are apart, all the way back to one split. */
function isBlockEnd(join: Node): boolean {
  const before = (node: Node): Node[] =>
    (node.host ? [node.host] : node.incoming.map(({ source }) => source)).filter((other) => other !== join);
  const regions = join.incoming.map(({ source }) => closure([source], before));
  const counts = new Map<Node, number>();
  for (const region of regions) for (const node of region) counts.set(node, (counts.get(node) ?? 0) + 1);
  return [...counts.values()].every((count) => count === 1 || count === regions.length);
}
