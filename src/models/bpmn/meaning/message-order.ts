import { closure } from '../../../base/collections.ts';
import { coveredBy } from '../../process/covers.ts';
import { isEventSubProcess, isInternal, rootOf, successors, type TreeNode, withContent } from '../tree/tree.ts';

const EAGERNESS: ReadonlyMap<string, number> = new Map([
  ['sendTask', 1],
  ['receiveTask', -1],
]);

/**
 * What an activity that both sends and receives does first. It sends if what it waits for is an answer to that. Two that
 * message each other may do so in either order, unless one is a send or receive task.
 */
export function orderOf(node: TreeNode): 'sends' | 'receives' | 'either' {
  const [sends, receives] = [node.sends.filter(isInternal), node.receives.filter(isInternal)];
  if (sends.length === 0 || receives.length === 0) return orderOfCover(node) ?? 'receives';
  const asked = new Set(sends.flatMap(({ receivers }) => receivers));
  const orders = receives
    .flatMap(({ senders }) => senders)
    .map((sender) => {
      if (!asked.has(sender))
        return !startsUnasked(sender, asked, node) && isToldBy(asked, sender) ? 'sends' : 'receives';
      if (sender.part.kind !== 'activity') return 'sends';
      const lead = (EAGERNESS.get(node.part.tag) ?? 0) - (EAGERNESS.get(sender.part.tag) ?? 0);
      return lead === 0 ? 'either' : lead > 0 ? 'sends' : 'receives';
    });
  return orders.includes('sends') ? 'sends' : orders.includes('either') ? 'either' : 'receives';
}

/** The messages of a repair's cover end on a pool, which tells no order. It has that of the step that it must look like. */
function orderOfCover(node: TreeNode): ReturnType<typeof orderOf> | undefined {
  const id = node.sends.length > 0 && node.receives.length > 0 ? coveredBy(node.part.id) : undefined;
  const step = id && [...withContent(rootOf(node).nodes)].find(({ part }) => part.id === id);
  return step ? orderOf(step) : undefined;
}

function isToldBy(asked: ReadonlySet<TreeNode>, sender: TreeNode): boolean {
  const after = (node: TreeNode): TreeNode[] => {
    const { owner } = node.scope;
    const beyond = owner && node.outgoing.length === 0 ? after(owner) : [];
    return [...successors(node), ...node.sends.flatMap(({ receivers }) => receivers), ...beyond];
  };
  let isFound = false;
  closure(asked, (node) => {
    isFound ||= node === sender;
    return isFound ? [] : [...after(node), ...(node.inner?.nodes ?? [])];
  });
  return isFound;
}

/** Whether a token can reach the sender without a message from the asker. */
function startsUnasked(sender: TreeNode, asked: ReadonlySet<TreeNode>, asker: TreeNode): boolean {
  const isAsked = (node: TreeNode): boolean => asked.has(node) || node === asker;
  // A token leaves a sub-process by way of what is in it.
  const lastIn = (node: TreeNode): TreeNode[] => {
    const last = isAsked(node) ? [] : (node.inner?.nodes.filter(isLast) ?? []);
    return last.length > 0 ? last.flatMap(lastIn) : [node];
  };
  const before = (node: TreeNode): TreeNode[] => {
    if (isAsked(node)) return [];
    if (node.incoming.length > 0) return node.incoming.flatMap(({ source }) => lastIn(source));
    const around = node.host ?? node.scope.owner;
    return around ? [around] : node.receives.flatMap(({ senders }) => senders);
  };
  return [...closure([sender], before)].some((node) => !isAsked(node) && before(node).length === 0);
}

function isLast(node: TreeNode): boolean {
  return node.outgoing.length === 0 && !node.host && !node.isHandler && !isEventSubProcess(node);
}
