import type { Budget } from '../../../base/budget.ts';
import { groupBy } from '../../../base/collections.ts';
import type { Approximation } from '../../process/approximation.ts';
import { findCrowding } from '../../net/crowding.ts';
import { Exclusion } from '../../net/exclusion.ts';
import { initialMarking, type Net, weightOn } from '../../net/net.ts';
import { reach } from '../../net/reach.ts';
import type { Compensation } from './compensation.ts';
import { hasTrigger } from '../diagram.ts';
import { constructDoubts, unreadDoubts } from './construct-doubts.ts';
import type { Doubt } from './doubts.ts';
import { Influence } from './influence.ts';
import type { SideTable } from './side-table.ts';
import type { Signals } from './signals.ts';
import { described, type Gap, type Instance, isThrow, type TreeNode, type Tree } from '../tree/tree.ts';
import type { Wiring } from './wiring.ts';

/** States to spend on showing that a doubt is needless. */
const EFFORT = 20_000;

/** Finds where the net has other runs than the model, and all that this can show in. */
export class Approximations {
  readonly #tree: Tree;
  readonly #wiring: Wiring;
  readonly #compensation: Compensation;
  readonly #net: Net;
  readonly #budget: Budget;
  readonly #influence: Influence;
  /** The doubts that steps name, with those steps. */
  readonly #named: Map<Doubt, number[]>;
  #summaryMoves: ReadonlyMap<Instance | undefined, number[]> | undefined;

  constructor(tree: Tree, wiring: Wiring, compensation: Compensation, net: Net, budget: Budget) {
    this.#tree = tree;
    this.#wiring = wiring;
    this.#compensation = compensation;
    this.#net = net;
    this.#budget = budget;
    this.#influence = new Influence(wiring.triggers, compensation);
    const named = new Map<Doubt, number[]>();
    wiring.steps.forEach(({ effects }, step) => {
      for (const { added, dropsAfter } of effects) {
        const doubt = added ?? dropsAfter;
        if (doubt && !named.get(doubt)?.push(step)) named.set(doubt, [step]);
      }
    });
    this.#named = named;
  }

  /** What was given a summary or a bound that no run comes to need. */
  needless(): Set<object> {
    const doubts = [...this.#named.keys()].filter(({ needlessFor }) => needlessFor);
    const left = groupBy(doubts, ({ needlessFor }) => needlessFor!);
    while (left.size > 0) {
      const goals = [...left].flatMap(([source, own]) =>
        own.flatMap((doubt) => this.#named.get(doubt)!.map((step) => [step, source] as const)),
      );
      const sourceOf = new Map(goals);
      const found = this.#budget
        .try(() => ({ run: reach(this.#net, [...sourceOf.keys()], this.#budget) }), EFFORT)
        .orThrow();
      if (!found) return new Set();
      if (!found.run) break;
      for (const [step, source] of goals) if (step === found.run.at(-1)) left.delete(source);
    }
    return new Set(left.keys());
  }

  find(signals: Signals, table: SideTable): Approximation[] {
    const doubts = [
      ...this.#named.keys(),
      ...constructDoubts(this.#tree, this.#wiring),
      ...this.#uncaught(table),
      ...(this.#tree.gaps ?? []).map((gap) => this.#doubtOf(gap, table)),
      ...unreadDoubts(this.#tree),
      ...this.#compensation.repeated(),
      ...this.#overlapping(signals),
    ];
    // The copies of a construct have one approximation.
    const merged = groupBy(doubts, ({ reason, direction }) => `${direction} ${reason}`);
    return [...merged.values()].map((own) => this.#approximation(own, table));
  }

  #approximation(doubts: readonly Doubt[], table: SideTable): Approximation {
    this.#budget.tick();
    const [{ direction, reach: extent, reason, remedy, offset, nodes, summary, looseFlow }] = doubts;
    const reached = this.#influence.of({ nodes: doubts.flatMap((doubt) => doubt.nodes), reach: extent, summary });
    this.#budget.countBytes(8 * reached.size);
    const steps = doubts.every((doubt) => this.#named.has(doubt))
      ? [...new Set(doubts.flatMap((doubt) => this.#named.get(doubt)!))]
      : undefined;
    const replayed = summary && { replayedMoves: [...new Set(doubts.flatMap((own) => this.#movesOf(own.summary!)))] };
    return {
      ...replayed,
      ...(doubts[0].dependsOnlyOnTokens && { dependsOnlyOnTokens: true }),
      ...(doubts[0].enablesNoTask && { enablesNoTask: true }),
      ...(looseFlow !== undefined && { looseFlow }),
      direction,
      offset: offset ?? nodes[0].offset,
      elements: table.elementsOf([...reached]),
      addedMoves: direction === 'drops' ? undefined : steps,
      droppedAfter: direction === 'adds' ? undefined : steps,
      affectsCompletion: doubts[0].affectsCompletion ?? this.#influence.isEntangled(reached),
      reason,
      remedy,
    };
  }

  /** The steps that change or read a summary's places. Those that only wait for it to leave are not among them. */
  #movesOf(summary: Instance): number[] {
    this.#summaryMoves ??= this.#movesBySummary();
    return this.#summaryMoves.get(summary) ?? [];
  }

  #movesBySummary(): Map<Instance | undefined, number[]> {
    const { places: drafts, slots } = this.#wiring;
    const summaries = this.#tree.groups.flatMap(({ instances }) => instances.filter((own) => own.summary === own));
    const markers = new Map(summaries.map((summary) => [slots.taken(summary).index, summary]));
    const moves = new Map<Instance | undefined, number[]>(summaries.map((summary) => [summary, []]));
    this.#net.transitions.forEach(({ inputs, outputs, resets }, move) => {
      const places = [...[...inputs, ...outputs].map(({ place }) => place), ...resets];
      for (const summary of new Set(places.map((place) => markers.get(place) ?? drafts[place].instance?.summary)))
        moves.get(summary)?.push(move);
    });
    return moves;
  }

  /** Tokens do not say which instance they belong to, and a signal moves only one of them. */
  #overlapping({ listeners }: Signals): Doubt[] {
    const [net, wiring, budget] = [this.#net, this.#wiring, this.#budget];
    let left = [
      ...this.#tree.nodes
        .filter((node) => wiring.mayOverlap(node))
        .map((node) => ({ node, place: wiring.active(node) })),
      ...[...listeners]
        .flatMap(([place, group]) => group.map(({ catcher }) => ({ node: catcher, place })))
        .filter(({ node }) => !node.instance?.summary && wiring.mayDouble(node.host ?? node)),
    ];
    const found: Doubt[] = [];
    const report = (doubled: number): void => {
      const nodes = left.filter(({ place }) => place.index === doubled).map(({ node }) => node);
      const doubt: Doubt = {
        direction: 'both',
        nodes,
        reach: 'onward',
        affectsCompletion: true,
        dependsOnlyOnTokens: true,
        reason: `${described(nodes[0])} may be started again while it runs, and its instances are not kept apart.`,
        remedy: 'Join the flows before it, or make it a multi-instance activity.',
      };
      found.push(doubt);
      left = left.filter(({ place }) => place.index !== doubled);
      if (!wiring.mayOverlap(nodes[0])) return;
      const again = [...net.transitions.keys()].filter((move) => weightOn(net.transitions[move].outputs, doubled) > 1);
      this.#named.set(doubt, again);
    };
    // A start while it runs is a step of its own, so a check can tell for itself whether one occurs, if that matters to it.
    while (left.some(({ node }) => !budget.isBrief || !wiring.mayOverlap(node))) {
      const places = [...new Set(left.map(({ place }) => place.index))];
      const search = budget.try(() => ({ doubling: findCrowding(net, places, budget) }), EFFORT).orThrow();
      if (search && !search.doubling) return found;
      if (!search) break;
      report(search.doubling!.place);
    }
    if (left.length === 0) return found;
    const exclusion = new Exclusion(net, [initialMarking(net)], budget);
    left = left.filter(({ place }) => !exclusion.isSafe(place.index));
    while (left.length > 0) report(left[0].place.index);
    return found;
  }

  /** Camunda 7 ends only the path of an error that nothing catches. A caller that is not given may catch it, though. */
  #uncaught(table: SideTable): Doubt[] {
    const wiring = this.#wiring;
    const isUncaught = (node: TreeNode): boolean =>
      isThrow(node) && hasTrigger(node.part, 'error') && wiring.triggers.raised(node).length === 0;
    const endsMore = (node: TreeNode): boolean =>
      node.scope.owner !== undefined || wiring.concurrency(node.scope).accompanied.has(node);
    return this.#tree.nodes
      .filter((node) => node.scope.file.diagram.engine === 'camunda-7' && isUncaught(node) && endsMore(node))
      .map((node) => {
        const end = node.original ?? node;
        const reason = `Nothing catches the error of ${described(node)}: it is taken to end its process, but Camunda 7 by default ends only its path.`;
        const remedy = 'Catch the error, give the file that calls this process, or use a terminate event.';
        return this.#doubtOf({ nodes: [end], differsAt: [node], offset: node.offset, reason, remedy }, table);
      });
  }

  #doubtOf({ nodes, differsAt, ...gap }: Gap, table: SideTable): Doubt {
    const parts = new Set(nodes.map(({ part }) => part));
    const copies = this.#tree.nodes.filter((node) => parts.has((node.original ?? node).part));
    const doubt: Doubt = { ...gap, direction: 'both', nodes: copies, reach: 'onward', affectsCompletion: true };
    if (!differsAt) return doubt;
    const elements = new Set(table.elementsOf(differsAt));
    const moves = this.#net.transitions.flatMap(({ element }, move) => (elements.has(element) ? [move] : []));
    this.#named.set(doubt, moves);
    return doubt;
  }
}
