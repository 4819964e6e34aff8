// The doubts that show in the diagram itself, with no look at its net.
import { closure, groupBy } from '../../../base/collections.ts';
import { grouped } from '../../../base/words.ts';
import { type FlowNode, type Trigger, triggersOf, type Unread } from '../diagram.ts';
import { isExpression } from '../syntax/attributes.ts';
import { isSender } from '../tree/pairing.ts';
import {
  described,
  isInternal,
  isThrow,
  rootOf,
  roundsOf,
  type Tree,
  type TreeNode,
  withContent,
} from '../tree/tree.ts';
import type { Doubt } from './doubts.ts';
import { isWideJoin } from './gateways.ts';
import { isPassedOver } from './waits.ts';
import type { Wiring } from './wiring.ts';

const MAX_UNREAD_APART = 50;

/** For the constructs that the net follows only roughly. */
export function constructDoubts(tree: Tree, wiring: Wiring): Doubt[] {
  return [
    ...tree.nodes.flatMap((node) => doubtAt(node, tree, wiring) ?? []),
    ...tree.nodes.flatMap((node) => countedBy(node) ?? []),
    ...computedKeys(tree),
  ];
}

/** For the settings that the net does not follow at all. */
export function unreadDoubts(tree: Tree): readonly Doubt[] {
  return lumped(unreadSettings(tree));
}

function doubtAt(node: TreeNode, tree: Tree, wiring: Wiring): Doubt | undefined {
  const { part } = node;
  const doubt = (reason: string, remedy: string, more: Partial<Doubt> = {}): Doubt => ({
    direction: 'both',
    nodes: [node],
    reach: 'within',
    offset: node.offset,
    reason: `${described(node)} ${reason}.`,
    remedy,
    ...more,
  });
  if (isWideJoin(node) && !isBlockEnd(node)) {
    const more = { reach: 'onward', affectsCompletion: true, dependsOnlyOnTokens: true } as const;
    return doubt('joins many flows, and looks at them one after another', 'Join at most 8 flows at a time.', more);
  }
  if (isPassedOver(node) && startsByItself(node, tree, wiring)) {
    const reason = 'can start its process, which is checked only as it is called';
    const more = { direction: 'drops', reach: 'onward', affectsCompletion: true } as const;
    return doubt(reason, 'Give that start a process of its own, which calls this one.', more);
  }
  if (part.kind !== 'activity') return undefined;
  if (node.isFrame) {
    const { least, most, isSequential } = roundsOf(node);
    const startsInTurn = !isSequential && (least < most || most > node.inner!.nodes.length);
    const hears = (): boolean =>
      [...withContent([node])].some((own) => triggersOf(own.part, 'signal').length > 0 && !isThrow(own));
    if (!startsInTurn || !hears()) return undefined;
    const reason = 'has instances that wait for a signal, and they are started one after another';
    return doubt(reason, 'Give it a constant cardinality of 3 or less.', { reach: 'onward' });
  }
  const call = tree.unopened.get(node.original ?? node);
  if (call?.kind === 'recursive') {
    let called = node.scope;
    while (called.part !== call.process) called = called.owner!.scope;
    const reason = 'calls a process that it is part of, and counts as one task';
    return doubt(reason, 'Draw the repetition as a loop.', { nodes: called.nodes });
  }
  if (call?.kind === 'ambiguous') {
    const reason = `calls a process that ${call.files} files define differently, and counts as one task`;
    return doubt(reason, 'Give only the file that is meant.', { reach: 'onward', affectsCompletion: true });
  }
  if (part.tag === 'adHocSubProcess' && node.inner) {
    const isCut = part.adHoc?.cancelsRemaining && part.adHoc.completionCondition !== undefined;
    if (part.adHoc?.isSequential && !isCut) return undefined;
    const reason = 'is ad hoc, and is checked with one instance of each activity at a time, each run to its end';
    return doubt(reason, 'Make its ordering sequential, with no cancelling.', { direction: 'drops' });
  }
  if (!node.scope.owner?.isFrame && roundsOf(node).isCounted)
    return doubt('is checked without its number of instances or rounds', 'Put it in a sub-process that repeats.');
  return undefined;
}

/** The other cases of a process in a file that is only called are no part of the model, unless the model starts them. */
function startsByItself(start: TreeNode, tree: Tree, wiring: Wiring): boolean {
  const isSetOff = start.receives.some(isInternal) || wiring.triggers.isThrownAt(start);
  return isSetOff || tree.roots.some(({ file }) => file === start.scope.file);
}

/** A key that the engine works out may match any event of the other role. */
function computedKeys(tree: Tree): Doubt[] {
  const uses = tree.nodes.flatMap((node) => keyedBy(node.part).map((trigger) => ({ node, trigger })));
  const byRole = groupBy(uses, ({ node, trigger }) => roleOf(trigger, isSender(node.part)));
  return uses.flatMap(({ node, trigger }): Doubt[] => {
    const others = trigger.isComputed ? byRole.get(roleOf(trigger, !isSender(node.part))) : undefined;
    if (!others) return [];
    return [
      {
        direction: 'both',
        nodes: isSender(node.part) ? [node, ...others.map((other) => other.node)] : [node],
        reach: 'onward',
        affectsCompletion: true,
        reason: `The ${trigger.kind} of ${described(node)} is an expression, so it is not known which events match.`,
        remedy: 'Give it a fixed name or code.',
      },
    ];
  });
}

function unreadSettings(tree: Tree): Doubt[] {
  return [...groupBy(tree.nodes, ({ scope }) => scope.file)].flatMap(([file, nodes]) => {
    const { unread, pools } = file.diagram;
    if (unread.length === 0) return [];
    const owned = groupBy(
      nodes.flatMap((node) => ownersOf(node, pools).map((id) => ({ id, node }))),
      ({ id }) => id,
    );
    return unread.flatMap(({ owner, offset, what, keepsFlow }: Unread): Doubt[] => {
      const touched = owner ? (owned.get(owner) ?? []).map(({ node }) => node) : nodes;
      if (touched.length === 0) return [];
      const isNode = touched[0].part.id === owner;
      return [
        {
          direction: 'both',
          nodes: touched,
          reach: 'onward',
          affectsCompletion: !keepsFlow,
          enablesNoTask: keepsFlow || undefined,
          offset: file === tree.file ? offset : touched[0].offset,
          reason: `The check cannot follow ${what}${isNode ? `, in ${described(touched[0])}` : ''}.`,
          remedy: 'Remove it, or draw what it does with tasks, events and gateways.',
        },
      ];
    });
  });
}

/** The net lets a loop end after any round, which a condition on the engine's counters does not. */
function countedBy(node: TreeNode): Doubt | undefined {
  const { part, scope, offset } = node;
  if (part.kind !== 'activity' || !part.loop?.testsCounter || scope.owner?.isFrame) return undefined;
  return {
    direction: 'adds',
    nodes: [node],
    reach: 'within',
    offset,
    reason: `${described(node)} ends by a condition on its own count, and is checked as ending after any round.`,
    remedy: 'State a constant cardinality or a loop maximum in place of the condition.',
  };
}

/** Each doubt lists all that follows it, so a great many become one. */
function lumped(doubts: readonly Doubt[]): readonly Doubt[] {
  if (doubts.length <= MAX_UNREAD_APART) return doubts;
  const reason = `${doubts[0].reason} There are ${grouped(doubts.length - 1)} more such settings.`;
  const nodes = doubts.flatMap((doubt) => doubt.nodes);
  return [{ ...doubts[0], nodes, reason, affectsCompletion: true, enablesNoTask: undefined }];
}

/** An event's definitions, or the message of a send or receive task. */
function keyedBy(part: FlowNode): readonly Trigger[] {
  if (part.kind !== 'activity' || !part.message) return triggersOf(part);
  return [{ kind: 'message', key: '', isComputed: isExpression(part.message.name) }];
}

function roleOf({ kind }: Trigger, throws: boolean): string {
  return `${kind} ${throws}`;
}

/** The ids of the parts of the file whose settings can change what this node does. */
function ownersOf(node: TreeNode, pools: readonly { id: string; process: string }[]): string[] {
  const connections = [...node.outgoing, ...node.sends, ...node.receives].map(({ part }) => part.id);
  const process =
    node.scope.owner?.part.tag === 'callActivity' ? node.scope : node.scope.owner ? undefined : rootOf(node);
  const pooled = pools.filter((pool) => pool.process === process?.part.id).map(({ id }) => id);
  return [node.part.id, ...connections, ...(process ? [process.part.id] : []), ...pooled];
}

/** Whether the branches into a join are apart, all the way back to one split. */
function isBlockEnd(join: TreeNode): boolean {
  const before = (node: TreeNode): TreeNode[] =>
    (node.host ? [node.host] : node.incoming.map(({ source }) => source)).filter((other) => other !== join);
  const regions = join.incoming.map(({ source }) => closure([source], before));
  const counts = new Map<TreeNode, number>();
  for (const region of regions) for (const node of region) counts.set(node, (counts.get(node) ?? 0) + 1);
  return [...counts.values()].every((count) => count === 1 || count === regions.length);
}
