import { groupBy } from '../../../base/collections.ts';
import { combined, type DraftPlace, type Way } from './builder.ts';
import type { Compensation } from './compensation.ts';
import { hasTrigger, triggersOf } from '../diagram.ts';
import { terminatedBy } from './interruption.ts';
import type { Signals } from './signals.ts';
import {
  cached,
  described,
  isInternal,
  isThrow,
  needsAllTriggers,
  type TreeNode,
  refuse,
  rootOf,
  signalsThrownBy,
} from '../tree/tree.ts';
import { transactionAround } from '../tree/triggers.ts';
import { admitting, triggering, waitsOf } from './waits.ts';
import type { Wiring } from './wiring.ts';

export class Events {
  readonly #wiring: Wiring;
  readonly #compensation: Compensation;
  readonly #signals: Signals;
  /** The token in a transaction that is being rolled back. */
  readonly #cancelling = cached((transaction: TreeNode): DraftPlace => {
    const wiring = this.#wiring;
    const token = wiring.addPlace('busy', wiring.active(transaction), transaction.inner);
    const boundaries = transaction.boundaries.filter(({ part }) => hasTrigger(part, 'cancel'));
    if (boundaries.length === 0)
      wiring.notes.add(
        `The transaction ${described(transaction)} has no cancel event on its border: when cancelled, its path ends.`,
      );
    const caught = boundaries.map((boundary) => [{ gives: [wiring.triggered(boundary)] }]);
    const onward = combined([[wiring.leaving(transaction)]], caught.length > 0 ? caught : [[]]);
    const owner = boundaries.length === 1 ? boundaries[0] : transaction;
    this.#compensation.undo(owner, token, this.#compensation.cancelledIn(transaction), onward);
    return token;
  });
  constructor(wiring: Wiring, compensation: Compensation, signals: Signals) {
    this.#signals = signals;
    this.#wiring = wiring;
    this.#compensation = compensation;
  }

  translate(node: TreeNode): void {
    if (isThrow(node)) this.#throw(node);
    else if (node.part.kind === 'catch' || !hasTrigger(node.part, 'compensate')) this.#catch(node);
  }

  #catch(node: TreeNode): void {
    const wiring = this.#wiring;
    const { triggers } = wiring;
    const { part, host } = node;
    if (needsAllTriggers(node) && !triggers.isFree(node)) return this.#catchAll(node);
    const startsCase = node.lead !== undefined && !host && !node.scope.owner;
    const waits = (isOutside: boolean): Way[] => {
      if (startsCase) return isOutside ? wiring.drawing(node.scope) : [[wiring.preempting(node.scope)]];
      return waitsOf(wiring, node, isOutside).map(({ effects }) => effects);
    };
    const isCancel = host?.part.tag === 'transaction' && host.inner && hasTrigger(part, 'cancel');
    if (isCancel && triggers.isFree(node)) {
      wiring.silently(node, [
        [{ reads: [wiring.active(host)], absent: () => [this.#cancelling(host)] }, ...this.#cancel(host)],
      ]);
    }
    const ways = [
      ...(triggers.isFree(node) && !isCancel ? waits(true) : []),
      ...node.receives.flatMap((channel, index) =>
        combined(waits(!isInternal(channel) || (startsCase && channel.isForAll === true)), [
          wiring.receiving(node)[index],
        ]),
      ),
      ...this.#signals.catching(node),
      ...(triggers.isThrownAt(node) || isCancel
        ? combined([[{ takes: [wiring.triggered(node)] }]], startsCase ? waits(false) : [[]])
        : []),
    ];
    wiring.pass(node, combined(ways, [admitting(wiring, node)], wiring.sending(node)));
    if (part.kind === 'start' && node.incoming.length > 0) wiring.pass(node, wiring.waysIn(node));
  }

  /** An event that needs all its triggers. Those from outside come when they are wanted. */
  #catchAll(node: TreeNode): void {
    const wiring = this.#wiring;
    const waits = waitsOf(wiring, node, false);
    const isRaisedAt = wiring.triggers.throwersAt(node).some((thrower) => signalsThrownBy(thrower).length === 0);
    if (node.lead || isRaisedAt || waits.length !== 1 || !waits[0].isFinal) {
      const message = `The event ${described(node)} waits for several triggers at once, and can occur again while it does.`;
      throw refuse(node, 'bpmn/unsupported', message, 'Use one event for each, between parallel gateways.');
    }
    // Arrows that name one message are alternatives.
    const wanted = groupBy(node.receives.keys(), (index) => node.receives[index].message ?? index);
    const receiving = wiring.receiving(node);
    const messages = [...wanted.values()].map((indices) => indices.map((index) => receiving[index]));
    const heard = [...waits[0].effects, { takes: this.#signals.gatheredBy(node) }];
    wiring.pass(node, combined([heard], ...messages, wiring.sending(node)));
  }

  #throw(node: TreeNode): void {
    const wiring = this.#wiring;
    const ways = combined(wiring.waysIn(node), wiring.receiving(node), wiring.sending(node));
    const undone = this.#compensation.targetsOf(node);
    let onward = combined(wiring.waysOut(node), this.#consequences(node));
    if (undone.length > 0) {
      const isDetached = triggersOf(node.part).some((trigger) => trigger.isDetached);
      const token = wiring.addPlaceAt(node, 'busy', isDetached ? [] : node);
      this.#compensation.undo(node, token, undone, isDetached ? [[]] : onward);
      onward = combined([[{ gives: [token] }]], isDetached ? onward : [[]]);
    }
    wiring.pass(node, ways, combined(onward, this.#signals.throwing(node)));
  }

  /** What an error, escalation, cancellation or termination does, in the same step as the throw. */
  #consequences(node: TreeNode): Way[] {
    const wiring = this.#wiring;
    const { part } = node;
    if (hasTrigger(part, 'terminate')) return [[wiring.emptied(terminatedBy(node))]];
    if (hasTrigger(part, 'cancel')) {
      const transaction = transactionAround(node);
      if (transaction) return [this.#cancel(transaction)];
      const message = `The cancel event ${described(node)} is not in a transaction.`;
      throw refuse(node, 'bpmn/misplaced-event', message, 'Make its sub-process a transaction, or use an error event.');
    }
    const catchers = wiring.triggers.raised(node);
    if (catchers.length > 0)
      return catchers.map((own) => [...triggering(wiring, own, waitsOf(wiring, own, false)[0]), { raises: own }]);
    if (!hasTrigger(part, 'error')) return [[]];
    wiring.notes.add(`Nothing catches the error of ${described(node)}, so it ends its process.`);
    return [[wiring.emptied(rootOf(node))]];
  }

  #cancel(transaction: TreeNode): Way {
    return [this.#wiring.emptied(transaction.inner!), { gives: [this.#cancelling(transaction)] }];
  }
}
