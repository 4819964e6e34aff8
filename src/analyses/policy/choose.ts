import { type Budget, LimitReached } from '../../base/budget.ts';
import { connectedGroups, minimalFailing } from './groups.ts';
import { type Alternative, type Match, type PolicyNode, reachable } from './tree.ts';

/** Policies that no plan may have all of. */
export interface Clash {
  readonly nodes: readonly PolicyNode[];
}

export interface Plan {
  readonly cost: number;
  readonly choices: ReadonlyMap<Match, Alternative>;
  readonly nodes: ReadonlySet<PolicyNode>;
}

/** Bounds the depth of the search. */
const MAX_LINKED_CHOICES = 2000;

/**
 * The cheapest plan without a clash, ties going to the alternative stated first; or a minimal set of clashes, one of
 * which every plan has. Clashes are learnt from the plans that have them, and choices that share none are made apart.
 */
export function choosePlan<Known extends Clash>(
  goals: readonly PolicyNode[],
  findClashes: (nodes: readonly PolicyNode[]) => Known[],
  budget: Budget,
): Plan | Known[] {
  const options = viableAlternatives(goals);
  const forced = reachable(goals, (match) => (options(match).length === 1 ? options(match) : []));
  const open = [...forced].flatMap(({ matches }) => matches).filter((match) => options(match).length > 1);
  const below = new Map(
    open.map((match) => [
      match,
      reachable(
        options(match).flatMap(({ nodes }) => nodes),
        options,
      ),
    ]),
  );
  const picked = new Map<Match, Alternative>();
  const clashes: Known[] = [];
  for (let fresh = new Set<Match | Known>(open); ;) {
    const parts = connectedGroups<Match | Known>([...open, ...clashes], (part) =>
      [...('pattern' in part ? below.get(part)! : part.nodes)].filter((node) => !forced.has(node)),
    );
    for (const group of parts.filter((members) => members.some((part) => fresh.has(part)))) {
      const matches = group.filter((part): part is Match => 'pattern' in part);
      const own = group.filter((part): part is Known => !('pattern' in part));
      const solve = (some: readonly Known[]): Map<Match, Alternative> | undefined =>
        cheapest(matches, some, forced, options, budget);
      const choices = solve(own);
      if (!choices) return minimalFailing(own, (some) => !solve(some));
      for (const [match, alternative] of choices) picked.set(match, alternative);
    }
    const choose = (match: Match): Alternative => picked.get(match) ?? options(match)[0];
    const nodes = reachable(goals, (match) => [choose(match)]);
    fresh = new Set(findClashes([...nodes]));
    if (fresh.size === 0) {
      const choices = new Map([...nodes].flatMap(({ matches }) => matches.map((match) => [match, choose(match)])));
      return { cost: [...choices.values()].reduce((sum, { cost }) => sum + cost, 0), choices, nodes };
    }
    for (const clash of fresh) clashes.push(clash as Known);
  }
}

/** Leaves out the alternatives that cannot avoid an open policy, unless a match has no other. */
function viableAlternatives(goals: readonly PolicyNode[]): (match: Match) => readonly Alternative[] {
  const viable = new Map<Match, readonly Alternative[]>();
  const stuck = new Set<PolicyNode>();
  for (const node of [...reachable(goals, ({ alternatives }) => alternatives)].sort((a, b) => a.id - b.id)) {
    if (node.status === 'open') stuck.add(node);
    for (const match of node.matches) {
      const closed = match.alternatives.filter(({ nodes }) => !nodes.some((child) => stuck.has(child)));
      viable.set(match, closed.length > 0 ? closed : match.alternatives);
      if (closed.length === 0) stuck.add(node);
    }
  }
  return (match) => viable.get(match)!;
}

/** Branch and bound over the matches and those that their alternatives lead to. */
function cheapest(
  matches: readonly Match[],
  clashes: readonly Clash[],
  forced: ReadonlySet<PolicyNode>,
  options: (match: Match) => readonly Alternative[],
  budget: Budget,
): Map<Match, Alternative> | undefined {
  const pending = [...matches];
  const taken: Alternative[] = [];
  const added = new Set<PolicyNode>();
  const has = (node: PolicyNode): boolean => forced.has(node) || added.has(node);
  let best: { cost: number; choices?: Map<Match, Alternative> } = { cost: Infinity };
  let steps = 0;
  const search = (cost: number): void => {
    budget.countStates(++steps);
    if (pending.length > MAX_LINKED_CHOICES) {
      throw new LimitReached('states', `more than ${MAX_LINKED_CHOICES} choices depend on one another`);
    }
    if (cost + leastToCome(pending.slice(taken.length), clashes, has, options) >= best.cost) return;
    if (taken.length === pending.length) {
      best = { cost, choices: new Map(pending.map((match, index) => [match, taken[index]])) };
      return;
    }
    const before = pending.length;
    for (const alternative of options(pending[taken.length])) {
      const fresh = [...new Set(alternative.nodes)].filter((node) => !has(node));
      for (const node of fresh) {
        added.add(node);
        for (const match of node.matches) pending.push(match);
      }
      taken.push(alternative);
      search(cost + alternative.cost);
      taken.pop();
      pending.length = before;
      for (const node of fresh) added.delete(node);
    }
  };
  search(0);
  return best.choices;
}

/**
 * A lower bound: each match at its cheapest, and for each clash among those picks, what it costs to give one of them up.
 * That extra is used up, so that no switch is paid for twice.
 */
function leastToCome(
  matches: readonly Match[],
  clashes: readonly Clash[],
  has: (node: PolicyNode) => boolean,
  options: (match: Match) => readonly Alternative[],
): number {
  let least = 0;
  const switches = new Map<PolicyNode, { extra: number }>();
  for (const match of matches) {
    const [first, second] = options(match).toSorted((a, b) => a.cost - b.cost);
    const entry = { extra: (second?.cost ?? Infinity) - first.cost };
    least += first.cost;
    for (const node of first.nodes) switches.set(node, entry);
  }
  for (const { nodes } of clashes) {
    if (!nodes.every((node) => has(node) || switches.has(node))) continue;
    const entries = [...new Set(nodes.flatMap((node) => (has(node) ? [] : switches.get(node)!)))];
    const extra = entries.reduce((lowest, entry) => Math.min(lowest, entry.extra), Infinity);
    if (extra === Infinity) return extra;
    least += extra;
    for (const entry of entries) entry.extra -= extra;
  }
  return least;
}
