import { groupBy } from '../../base/collections.ts';
import { hasTrigger, type Trigger, triggersOf } from './diagram.ts';
import {
  cached,
  interrupts,
  isEventSubProcess,
  isInternal,
  isThrow,
  listenersOf,
  type Node,
  rootOf,
  type Scope,
  type Tree,
} from './tree.ts';

/** Which events of the model set off which. An event that nothing in the model sets off may be triggered from outside. */
export class Triggers {
  /** The catching events that a signal, error, escalation or cancellation of this node reaches. */
  readonly catchersOf = cached((node: Node): Node[] => [
    ...this.signalled(node),
    ...(this.raised(node) ? [this.raised(node)!] : []),
  ]);
  readonly listenersOf = cached(listenersOf);
  readonly #signalCatchers: ReadonlyMap<string, { node: Node }[]>;
  readonly #thrownAt = new Set<Node>();

  constructor({ nodes }: Tree) {
    const catches = nodes.flatMap((node) =>
      isThrow(node) ? [] : triggersOf(node.part, 'signal').map(({ key }) => ({ node, key })),
    );
    this.#signalCatchers = groupBy(catches, ({ key }) => key);
    for (const node of nodes)
      if (isThrow(node)) for (const catcher of this.catchersOf(node)) this.#thrownAt.add(catcher);
  }

  /** A process has one case, so it cannot start itself. */
  signalled(thrower: Node): Node[] {
    if (!isThrow(thrower)) return [];
    const catchers = triggersOf(thrower.part, 'signal').flatMap(({ key }) => this.#signalCatchers.get(key) ?? []);
    return [...new Set(catchers.map(({ node }) => node))].filter(
      ({ part, scope }) => part.kind !== 'start' || scope !== rootOf(thrower),
    );
  }

  /** The nearest event around the thrower that catches its error, escalation or cancellation. */
  raised(thrower: Node): Node | undefined {
    const trigger = isThrow(thrower) ? triggersOf(thrower.part).find(isRaised) : undefined;
    if (!trigger) return undefined;
    if (trigger.kind === 'cancel')
      return transactionAround(thrower)?.boundaries.find(({ part }) => hasTrigger(part, 'cancel'));
    let from: Node | undefined;
    for (let scope: Scope | undefined = thrower.scope; scope; from = scope.owner, scope = from?.scope) {
      // What an event sub-process throws passes by its siblings.
      const listeners = isEventSubProcess(from) ? [] : this.listenersOf(scope);
      const catcher = bestMatch(listeners, trigger) ?? bestMatch(scope.owner?.boundaries ?? [], trigger);
      if (catcher) return catcher;
    }
    return undefined;
  }

  isThrownAt(catcher: Node): boolean {
    return this.#thrownAt.has(catcher);
  }

  /** Whether it has a trigger that nothing in the model supplies. A plain event has: it waits for nothing. */
  isFree(catcher: Node): boolean {
    const isSupplied = ({ kind }: Trigger): boolean =>
      kind === 'message'
        ? catcher.receives.length > 0
        : kind !== 'timer' && kind !== 'conditional' && this.isThrownAt(catcher);
    const { part } = catcher;
    const triggers = triggersOf(part);
    const isAnySupplied = catcher.receives.length > 0 || this.isThrownAt(catcher);
    if (triggers.length < 2 || ('needsAllTriggers' in part && part.needsAllTriggers)) return !isAnySupplied;
    return !triggers.every(isSupplied);
  }

  /** A non-interrupting event that the outside could trigger without end is taken once each time that it is armed. */
  needsArming(catcher: Node): boolean {
    if (interrupts(catcher) || hasTrigger(catcher.part, 'compensate')) return false;
    return this.isFree(catcher) || !catcher.receives.every(isInternal);
  }
}

export function transactionAround(node: Node): Node | undefined {
  let around = node.scope.owner;
  while (around && around.part.tag !== 'transaction') around = around.scope.owner;
  return around;
}

function isRaised({ kind }: Trigger): boolean {
  return kind === 'error' || kind === 'escalation' || kind === 'cancel';
}

/** One that names the code wins over one that catches all. */
function bestMatch(candidates: readonly Node[], { kind, key }: Trigger): Node | undefined {
  const catching = (wanted: string): Node | undefined =>
    candidates.find(({ part }) => triggersOf(part, kind).some((own) => own.key === wanted));
  return catching(key) ?? catching('');
}
