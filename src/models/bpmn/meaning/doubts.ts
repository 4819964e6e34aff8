import type { Direction } from '../../process/approximation.ts';
import { cached, described, type Group, type Instance, type TreeFlow, type TreeNode } from '../tree/tree.ts';

/** A place where the net is not exact. Steps name it as what they add, or as what runs are dropped after. */
export interface Doubt {
  readonly direction: Direction;
  readonly nodes: readonly TreeNode[];
  /**
   * Where it can show: in the nodes, their content and what these set off; in all that follows them too; or also in
   * what waits for their scope, and what their throws interrupt.
   */
  readonly reach: 'within' | 'after' | 'onward';
  /** Left out, it follows from whether the nodes that it reaches wait for others, or others for them. */
  readonly affectsCompletion?: boolean;
  readonly dependsOnlyOnTokens?: true;
  readonly enablesNoTask?: true;
  readonly offset?: number;
  readonly reason: string;
  readonly remedy: string;
  readonly looseFlow?: string;
  /** The summary that it is about. */
  readonly summary?: Instance;
  /** What to spare a bound, if none of the steps that it adds can occur. */
  readonly needlessFor?: object;
}

const REMEDIES: Readonly<Record<Group['kind'], string>> = {
  activity: 'Give it a constant cardinality of 3 or less, or make it sequential.',
  trigger: 'Limit how often it is triggered, with a timer cycle such as R2/P1D, or make it interrupting.',
  case: 'Limit its cases to 3, or check it by itself.',
};

/** The doubts that steps refer to, one for each construct. */
export class Doubts {
  readonly #summaries = new Map<Instance, Doubt>();

  readonly fault = cached((catcher: TreeNode): Doubt => ({
    direction: 'adds',
    nodes: [catcher, ...(catcher.host ? [catcher.host] : catcher.scope.owner!.scope.nodes)],
    reach: 'onward',
    reason: `Engines let a user task fail to ${described(catcher)}, and the standard does not.`,
    remedy: 'Give each user task that can fail an error event of its own, and make the others manual tasks.',
  }));

  /** Something else leads to the same handler. */
  readonly unsureFailure = cached(({ part, target }: TreeFlow): Doubt => ({
    direction: 'adds',
    nodes: [target],
    reach: 'onward',
    affectsCompletion: false,
    enablesNoTask: true,
    reason: `${part.doubt}.`,
    remedy: 'Catch the fault at each activity that can have it, and throw one of another name from there.',
  }));

  readonly loopMarker = cached((activity: TreeNode): Doubt => ({
    direction: 'adds',
    nodes: [activity],
    reach: 'within',
    affectsCompletion: false,
    reason: `${described(activity)} has a loop marker, and the engine runs it once all the same.`,
    remedy: 'Draw the loop with a gateway, or remove the marker.',
  }));

  readonly defaultFlow = cached((node: TreeNode): Doubt => ({
    direction: 'adds',
    nodes: node.outgoing.filter(({ part }) => part.id === node.part.defaultFlow).map(({ target }) => target),
    reach: 'onward',
    affectsCompletion: true,
    offset: node.offset,
    reason: `${described(node)} has a flow with no condition, beside which the standard takes its default flow and engines do not.`,
    remedy: 'Give each of its other flows a condition.',
  }));

  readonly compensatedCall = cached((call: TreeNode): Doubt => ({
    direction: 'adds',
    nodes: [call],
    reach: 'within',
    reason: `Engines differ on whether compensation enters the process that ${described(call)} calls.`,
    remedy: 'Give the call a compensation handler of its own, or make it a sub-process.',
  }));

  readonly cancellation = cached((cause: TreeNode): Doubt => ({
    direction: 'both',
    nodes: [cause],
    reach: 'onward',
    affectsCompletion: true,
    reason: `${described(cause)} can cancel too many sets of activities to follow the outputs that Camunda 7 then applies.`,
    remedy: 'Set those variables in steps of their own, after the activities.',
  }));

  readonly triggerCap = cached((event: TreeNode): Doubt => ({
    direction: 'drops',
    nodes: [event],
    reach: 'onward',
    affectsCompletion: true,
    dependsOnlyOnTokens: true,
    reason: `${described(event)} can be triggered again and again, joins other work, and is checked with two triggers.`,
    remedy: 'Let its path end by itself, or limit how often it is triggered.',
  }));

  summary(instance: Instance, members: readonly TreeNode[]): Doubt {
    const { group, rank } = instance;
    const doubt = this.#summaries.get(instance) ?? {
      direction: 'adds',
      nodes: members,
      summary: instance,
      dependsOnlyOnTokens: true,
      reach: 'within',
      reason: `${described(group.source)} can run many times at once, and only ${rank === 1 ? 'one instance is' : `${rank} instances are`} followed exactly.`,
      remedy: REMEDIES[group.kind],
      needlessFor: group.isCertain ? undefined : group.source,
    };
    this.#summaries.set(instance, doubt);
    return doubt;
  }
}

export function pileUp(receivers: readonly TreeNode[], needlessFor: object | undefined): Doubt {
  const startsWork = receivers.every(({ lead }) => lead);
  return {
    direction: 'adds',
    nodes: receivers,
    reach: startsWork ? 'after' : 'onward',
    affectsCompletion: startsWork ? undefined : true,
    dependsOnlyOnTokens: true,
    reason: `Any number of triggers can pile up before ${described(receivers[0])}, and only the first few are counted.`,
    remedy: 'Let the sender wait for an answer, or limit how often it sends.',
    needlessFor,
  };
}
