import { combined, type Spot, type Way } from './builder.ts';
import type { Compensation } from './compensation.ts';
import { hasTrigger, triggersOf } from './diagram.ts';
import type { Signals } from './signals.ts';
import { cached, described, isInternal, isThrow, type Node, refuse, rootOf } from './tree.ts';
import { transactionAround } from './triggers.ts';
import { triggering, waitsOf } from './waits.ts';
import type { Wiring } from './wiring.ts';

export class Events {
  readonly #wiring: Wiring;
  readonly #compensation: Compensation;
  readonly #signals: Signals;
  /** The token in a transaction that is being rolled back. */
  readonly #cancelling = cached((transaction: Node): Spot => {
    const wiring = this.#wiring;
    const token = wiring.spot('busy', wiring.active(transaction), transaction.inner);
    const boundary = transaction.boundaries.find(({ part }) => hasTrigger(part, 'cancel'));
    if (!boundary)
      wiring.notes.add(
        `The transaction ${described(transaction)} has no cancel event on its border: when cancelled, its path ends.`,
      );
    const onward = [wiring.leaving(transaction), { gives: boundary ? [wiring.triggered(boundary)] : [] }];
    this.#compensation.undo(boundary ?? transaction, token, this.#compensation.cancelledIn(transaction), [onward]);
    return token;
  });
  constructor(wiring: Wiring, compensation: Compensation, signals: Signals) {
    this.#signals = signals;
    this.#wiring = wiring;
    this.#compensation = compensation;
  }

  translate(node: Node): void {
    if (isThrow(node)) this.#throw(node);
    else if (node.part.kind === 'catch' || !hasTrigger(node.part, 'compensate')) this.#catch(node);
  }

  #catch(node: Node): void {
    const wiring = this.#wiring;
    const { triggers } = wiring;
    const { part, host } = node;
    if (
      'needsAllTriggers' in part &&
      part.needsAllTriggers &&
      node.receives.filter(isInternal).length + +triggers.isThrownAt(node) > 1
    ) {
      const message = `The event ${described(node)} waits for several triggers from within the model at once.`;
      throw refuse(node, 'bpmn/unsupported', message, 'Use one event for each, between parallel gateways.');
    }
    const waits = (isArmed: boolean): Way[] => waitsOf(wiring, node, isArmed).map(({ effects }) => effects);
    const isCancel = host?.part.tag === 'transaction' && host.inner && hasTrigger(part, 'cancel');
    if (isCancel && triggers.isFree(node)) {
      wiring.silently(node, [
        [{ reads: [wiring.active(host)], absent: () => [this.#cancelling(host)] }, ...this.#cancel(host)],
      ]);
    }
    const ways = [
      ...(triggers.isFree(node) && !isCancel ? waits(true) : []),
      ...node.receives.flatMap((channel, index) =>
        combined(waits(!isInternal(channel)), [wiring.receiving(node)[index]]),
      ),
      ...this.#signals.catching(node),
      ...(triggers.isThrownAt(node) || isCancel ? [[{ takes: [wiring.triggered(node)] }]] : []),
    ];
    wiring.pass(node, combined(ways, wiring.sending(node)));
    if (part.kind === 'start' && node.incoming.length > 0) wiring.pass(node, wiring.waysIn(node));
  }

  #throw(node: Node): void {
    const wiring = this.#wiring;
    const ways = combined(wiring.waysIn(node), wiring.receiving(node), wiring.sending(node));
    const undone = this.#compensation.targetsOf(node);
    let onward = combined(wiring.waysOut(node), [this.#consequence(node)]);
    if (undone.length > 0) {
      const isDetached = triggersOf(node.part).some((trigger) => trigger.isDetached);
      const token = wiring.spotAt(node, 'busy', isDetached ? [] : node);
      this.#compensation.undo(node, token, undone, isDetached ? [[]] : onward);
      onward = combined([[{ gives: [token] }]], isDetached ? onward : [[]]);
    }
    wiring.pass(node, ways, combined(onward, this.#signals.throwing(node)));
  }

  /** What an error, escalation, cancellation or termination does, in the same step as the throw. */
  #consequence(node: Node): Way {
    const wiring = this.#wiring;
    const { part, scope } = node;
    if (hasTrigger(part, 'terminate')) return [wiring.emptied(scope)];
    if (hasTrigger(part, 'cancel')) {
      const transaction = transactionAround(node);
      if (transaction) return this.#cancel(transaction);
      const message = `The cancel event ${described(node)} is not in a transaction.`;
      throw refuse(node, 'bpmn/misplaced-event', message, 'Make its sub-process a transaction, or use an error event.');
    }
    const catcher = wiring.triggers.raised(node);
    if (catcher) return triggering(wiring, catcher, waitsOf(wiring, catcher, false)[0]);
    if (!hasTrigger(part, 'error')) return [];
    wiring.notes.add(`Nothing catches the error of ${described(node)}, so it ends its process.`);
    return [wiring.emptied(rootOf(node))];
  }

  #cancel(transaction: Node): Way {
    return [this.#wiring.emptied(transaction.inner!), { gives: [this.#cancelling(transaction)] }];
  }
}
