import type { Budget } from '../../../base/budget.ts';
import { DraftNet, type DraftPlace, type Effect, type PlaceKind } from './builder.ts';
import { concurrencyIn, isJoin } from '../tree/concurrency.ts';
import { hasTrigger, nameOf, type Part } from '../diagram.ts';
import { Doubts, pileUp } from './doubts.ts';
import { CounterAbstraction } from './saturation.ts';
import {
  cached,
  type Channel,
  type TreeFlow,
  isEventSubProcess,
  quantityOf,
  type TreeNode,
  type TreeScope,
  startedWith,
  startsOf,
  type Tree,
} from '../tree/tree.ts';
import { Triggers } from '../tree/triggers.ts';
import { Upstream } from './upstream.ts';

/** How often the outside triggers an event whose work cannot be copied. */
const TRIGGER_CAP = 2;

/** The places of nodes, flows and scopes, each made when first asked for. */
export class Places extends DraftNet {
  readonly triggers: Triggers;
  readonly saturation = new CounterAbstraction(this);
  readonly doubts = new Doubts();
  readonly notes = new Set<string>();

  /** A token that starts the node without a sequence flow. */
  readonly entry = cached((node: TreeNode) => this.addPlaceAt(node, 'flow'));
  readonly active = cached((node: TreeNode) => this.addPlaceAt(node, 'busy'));
  /** An event that has been thrown at, and is about to occur. */
  readonly triggered = (node: TreeNode): DraftPlace => this.#triggered(node.lead ?? node);
  readonly #triggered = cached((node: TreeNode): DraftPlace => {
    if (!node.lead) return this.addPlaceAt(node, 'busy');
    const { group } = node.instance!;
    const scope = node.host ? node.scope : node.scope.owner?.scope;
    const place = this.addPlace(scope ? 'busy' : 'mail', partAt(node), scope, [], group.parent);
    const isFromSummary = this.triggers.throwersAt(node).some(({ instance }) => instance?.summary);
    if (group.isSuppliedWithoutEnd || isFromSummary) this.saturation.bound(place, node, pileUp([node], undefined));
    return place;
  });
  /** A signal has been thrown since a token came to wait for it. */
  readonly newFlag = (node: TreeNode): DraftPlace => this.addPlace('mail', partAt(node), undefined, [], node.instance);
  /** The triggers that the outside has left for an event. */
  protected readonly armed = cached((node: TreeNode) => {
    const around = node.host ?? node.scope.owner!.scope;
    return this.addPlace('watch', partAt(node), node.host ? node.scope : node.scope.owner!.scope, [], around.instance);
  });
  protected readonly triggersLeft = cached((node: TreeNode) =>
    Object.assign(this.addPlace('mail', partAt(node)), { tokens: TRIGGER_CAP }),
  );
  /** The tasks of a scope that have failed, by the event that is about to catch that. */
  readonly failuresIn = cached<TreeScope, { catcher: TreeNode; place: DraftPlace }[]>(() => []);
  /** The scope's event sub-processes may start. */
  readonly listening = cached((scope: TreeScope) => this.addPlace('watch', scopePart(scope), scope));
  /** A process that has not started. */
  readonly ready = cached((root: TreeScope) => Object.assign(this.addPlace('mail', scopePart(root)), { tokens: 1 }));
  readonly running = cached((root: TreeScope) => this.addPlace('busy', scopePart(root), undefined, [], root.instance));
  /** The token that one of a called process's start events takes. */
  readonly called = cached((scope: TreeScope) =>
    this.addPlace(
      'flow',
      scopePart(scope),
      scope,
      startsOf(scope).flatMap(({ outgoing }) => outgoing),
    ),
  );
  readonly mailbox = cached(({ part, senders, receivers, isFlooded, original }: Channel) => {
    const name = part.name || arrow(senders[0], receivers[0]);
    const place = this.addPlace('mail', { id: part.id, name, offset: senders[0].offset });
    if (isFlooded) this.saturation.bound(place, receivers[0], pileUp(receivers, original));
    return place;
  });
  /** A message that a sub-process under way has yet to send. */
  readonly unsent = cached((node: TreeNode) => node.sends.map(() => this.addPlaceAt(node, 'watch')));
  /** The flows out of an event-based gateway share one token, for which the events compete. */
  readonly #race = cached((gateway: TreeNode) => this.addPlaceAt(gateway, 'flow', gateway.outgoing));
  readonly on = cached((flow: TreeFlow): DraftPlace => {
    const { part, source, target } = flow;
    if (source.part.kind === 'event-based') return this.#race(source);
    // Which of these flows a token came by makes no difference, and telling would multiply the states.
    const isPooled = (own: TreeFlow): boolean =>
      !!((own.source.host && own.source.lead) ?? own.source.instance?.summary) &&
      own.source.part.kind !== 'event-based';
    const first = isPooled(flow) && !isJoin(target) ? target.incoming.find(isPooled)! : flow;
    if (first !== flow) return this.on(first);
    const name = arrow(source, target) + (part.name && part !== source.part ? ` (${part.name})` : '');
    const offset = source.offset === source.part.offset ? part.offset : source.offset;
    return this.addPlace('flow', { id: part.id, name, offset }, source.scope, [flow], source.instance);
  });
  readonly startedWith = cached(startedWith);
  readonly concurrency = cached(concurrencyIn);
  /**
   * In a sub-process whose every run has just one token, that token when it has ended. Completion takes it, so
   * instances that overlap need not be kept apart.
   */
  readonly spent = cached((scope: TreeScope): DraftPlace | undefined => {
    const { owner, nodes } = scope;
    if (!owner || owner.isFrame || isEventSubProcess(owner) || owner.part.tag === 'transaction') return undefined;
    const isPlain = (node: TreeNode): boolean =>
      !isEventSubProcess(node) &&
      node.part.tag !== 'transaction' &&
      !hasTrigger(node.part, 'terminate') &&
      quantityOf(node, 'startQuantity') === 1;
    const isStarted = startsOf(scope).length + this.startedWith(scope).length > 0;
    const isSingle = isStarted && this.concurrency(scope).accompanied.size === 0 && nodes.every(isPlain);
    return isSingle ? this.addPlace('busy', scopePart(scope), scope) : undefined;
  });
  readonly #upstreamIn = cached((scope: TreeScope) => new Upstream(scope, this.placesIn(scope)));
  /** Ask only when all places exist. */
  readonly upstream = cached((join: TreeNode) => this.#upstreamIn(join.scope).of(join));

  constructor(tree: Tree, budget: Budget) {
    super(budget);
    this.triggers = new Triggers(tree);
  }

  addPlaceAt(node: TreeNode, kind: PlaceKind, at: DraftPlace['at'] = node): DraftPlace {
    return this.addPlace(kind, partAt(node), node.scope, at, node.instance);
  }

  /** Everything in the scope stops. */
  emptied(scope: TreeScope): Effect {
    return { clears: () => this.placesWithin(scope).filter(({ kind }) => kind !== 'memory'), empties: scope };
  }
}

/** Labels such as "yes" repeat, so a flow is named by its ends. */
function arrow(source: TreeNode, target: TreeNode): string {
  return `${nameOf(source.part)} → ${nameOf(target.part)}`;
}

export function partAt({ part, offset }: TreeNode): Part {
  return { id: part.id, name: nameOf(part), offset };
}

export function scopePart({ part, owner, file }: TreeScope): Part {
  if (owner) return partAt(owner);
  const pool = file.diagram.pools.find(({ process, name }) => process === part.id && name);
  return { id: part.id, name: pool?.name ?? nameOf(part), offset: part.offset };
}
