import { combined, type Effect, type Spot, type Step, type Way } from './builder.ts';
import type { Compensation } from './compensation.ts';
import { hasTrigger, triggersOf } from './diagram.ts';
import {
  cached,
  closure,
  described,
  groupBy,
  interrupts,
  isEventSubProcess,
  isInternal,
  isRouting,
  isThrow,
  type Node,
  refuse,
  rootOf,
  startsOf,
} from './tree.ts';
import { transactionAround } from './triggers.ts';
import type { Wiring } from './wiring.ts';

const MAX_BROADCASTS = 4096;

/** A state in which an event can be triggered, and what triggering it then does. */
interface Wait {
  readonly on: Spot;
  /** Whether it ends the wait, for its rivals too. */
  readonly isFinal: boolean;
  readonly effects: Way;
}

export class Events {
  readonly #wiring: Wiring;
  readonly #compensation: Compensation;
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
  /** By place, the steps that fill it and that nothing can hold up. Asked for only when all steps exist. */
  readonly #feeders = cached((steps: readonly Step[]) => {
    const moves = steps.flatMap(({ owner, silent, effects }) => {
      const takes = effects.flatMap((effect) => effect.takes ?? []);
      const isPrompt = (silent || ('scope' in owner && isRouting(owner))) && takes.length === 1;
      if (!isPrompt || effects.some(({ absent, reads }) => absent ?? reads)) return [];
      return effects.flatMap(({ gives = [] }) => gives.map((to) => ({ from: takes[0], to })));
    });
    return groupBy(moves, ({ to }) => to);
  });

  constructor(wiring: Wiring, compensation: Compensation) {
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
    const waits = (isArmed: boolean): Way[] => this.#waits(node, isArmed).map(({ effects }) => effects);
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
      ...(triggers.isThrownAt(node) || isCancel ? [[{ takes: [wiring.triggered(node)] }]] : []),
    ];
    wiring.pass(node, combined(ways, wiring.sending(node)));
    if (part.kind === 'start' && node.incoming.length > 0) wiring.pass(node, wiring.waysIn(node));
  }

  #waits(node: Node, isArmed: boolean): Wait[] {
    const wiring = this.#wiring;
    const { part, host, scope } = node;
    const { owner } = scope;
    const taking = (on: Spot, ...more: Effect[]): Wait => ({ on, isFinal: true, effects: [{ takes: [on] }, ...more] });
    const beside = (on: Spot, ...more: Effect[]): Wait => {
      const effects = [isArmed ? { takes: [wiring.armed(node)] } : { reads: [on] }, ...more];
      return { on, isFinal: false, effects };
    };
    if (host) {
      if (!interrupts(node)) return [beside(wiring.active(host))];
      return [taking(wiring.active(host), wiring.leaving(host), ...(host.inner ? [wiring.emptied(host.inner)] : []))];
    }
    if (part.kind !== 'start')
      return wiring.waysIn(node).map((effects) => ({ on: effects[0].takes![0], isFinal: true, effects }));
    if (!owner) return [taking(wiring.ready(scope), wiring.opening(scope))];
    if (isEventSubProcess(owner)) {
      const opening = [{ gives: [wiring.active(owner), ...wiring.armedOn(owner)] }, wiring.opening(scope)];
      const listening = wiring.listening(owner.scope);
      return [
        interrupts(node) ? taking(listening, wiring.emptied(owner.scope), ...opening) : beside(listening, ...opening),
      ];
    }
    if (owner.part.tag !== 'callActivity') return [taking(wiring.entry(node))];
    return isPassedOver(node) ? [] : [taking(wiring.called(scope))];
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
    wiring.pass(node, ways, combined(onward, this.#broadcasts(node)));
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
    if (catcher) return this.#triggering(catcher, this.#waits(catcher, false)[0]);
    if (!hasTrigger(part, 'error')) return [];
    wiring.notes.add(`Nothing catches the error of ${described(node)}, so it ends its process.`);
    return [wiring.emptied(rootOf(node))];
  }

  #cancel(transaction: Node): Way {
    return [this.#wiring.emptied(transaction.inner!), { gives: [this.#cancelling(transaction)] }];
  }

  #triggering(catcher: Node, { effects }: Wait): Way {
    return [...effects, { gives: [this.#wiring.triggered(catcher)] }];
  }

  /** A signal reaches all that wait for it at that moment. Inner events come first, for outer ones may interrupt them. */
  #broadcasts(thrower: Node): Way[] {
    const waiting = this.#wiring.triggers
      .signalled(thrower)
      .flatMap((catcher) => this.#waits(catcher, false).map((wait) => ({ catcher, wait })));
    if (waiting.length === 0 && hasTrigger(thrower.part, 'signal')) {
      this.#wiring.notes.add(`No event in the model waits for the signal of ${described(thrower)}.`);
    }
    const level = ({ kind, scope }: Spot): number => 2 * (scope?.depth ?? 0) - +(kind === 'watch');
    const groups = [...groupBy(waiting, ({ wait }) => wait.on)].toSorted(([a], [b]) => level(b) - level(a));
    const choices = groups.map(([spot, group]): Way[] => {
      const ways = (isFinal: boolean): Way[] =>
        group
          .filter(({ wait }) => wait.isFinal === isFinal)
          .map(({ catcher, wait }) => this.#triggering(catcher, wait));
      const rivals = ways(true);
      return [
        ...combined([ways(false).flat()], rivals.length > 0 ? rivals : [[]]),
        [{ absent: () => this.#approach(spot) }],
      ];
    });
    if (choices.reduce((count, { length }) => count * length, 1) <= MAX_BROADCASTS) return combined(...choices);
    const message = `The signal of ${described(thrower)} has ${groups.length} listeners, which are too many to combine.`;
    throw refuse(thrower, 'bpmn/too-large', message, 'Use message flows for some of them.');
  }

  /** Routing takes no time, so a token that has only routing between it and a waiting event does not miss the signal. */
  #approach(waiting: Spot): Set<Spot> {
    const feeders = this.#feeders(this.#wiring.steps);
    return closure([waiting], (spot) => feeders.get(spot)?.map(({ from }) => from) ?? []);
  }
}

/** A call starts a process at a plain start event, if it has one. */
export function isPassedOver({ part, scope }: Node): boolean {
  if (part.kind !== 'start' || scope.owner?.part.tag !== 'callActivity' || triggersOf(part).length === 0) return false;
  return startsOf(scope).some((other) => triggersOf(other.part).length === 0);
}
