import { closure } from '../../../base/collections.ts';
import { combined, holdsToken, type DraftPlace, type Way } from './builder.ts';
import type { Compensation } from './compensation.ts';
import { type ActivityNode, hasTrigger } from '../diagram.ts';
import { translateFrame } from './frames.ts';
import { orderOf } from './message-order.ts';
import type { Signals } from './signals.ts';
import {
  isEventSubProcess,
  isInstantiating,
  type TreeNode,
  quantityOf,
  type TreeScope,
  startsOf,
  successors,
} from '../tree/tree.ts';
import { failureOf, waitsOf } from './waits.ts';
import type { Wiring } from './wiring.ts';

/** An activity occurs when it completes. One that can be interrupted, or has an inside, begins with a silent step. */
export function translateActivity(
  wiring: Wiring,
  compensation: Compensation,
  signals: Signals,
  node: TreeNode,
  part: ActivityNode,
): void {
  const { inner } = node;
  const completing = combined(compensation.remembering(node), signals.announcing(node));
  if (inner && isEventSubProcess(node)) {
    const end = [wiring.leaving(node), wiring.drained(inner)];
    return wiring.pass(node, combined([end], wiring.receiving(node), wiring.sending(node)));
  }
  const { waysIn: arriving, waysOut } = passage(wiring, node, part);
  const waysIn = wiring.mayOverlap(node) ? combined(arriving, firstOrAgain(wiring.active(node))) : arriving;
  const [sending, receiving] = [wiring.sending(node), wiring.receiving(node)];
  const order = orderOf(node);
  const starts = wiring.interruptible.has(node) && !node.isFrame;
  const isWatched = starts || !node.boundaries.every((boundary) => hasTrigger(boundary.part, 'compensate'));
  const whole = combined(receiving, sending);
  if (!inner && !isWatched && order !== 'sends') {
    wiring.pass(node, combined(waysIn, whole, completing), waysOut);
    if (order === 'receives') return;
  }
  const begin: Way = [{ gives: [wiring.active(node)], starts, begins: true }, ...wiring.arming(node.boundaries)];
  const end: Way = [wiring.leaving(node)];
  if (inner) {
    const opening = node.isFrame ? translateFrame(wiring, node, inner) : entering(wiring, inner);
    const unsent = wiring.unsent(node);
    const [first, last] = order === 'receives' ? [receiving, [[]]] : [[[]], receiving];
    wiring.silently(node, combined(waysIn, first, [[...begin, ...opening, { gives: unsent }]]));
    wiring.silently(
      node,
      node.sends.map((channel, index) => [{ takes: [unsent[index]] }, wiring.sendingOn([channel])]),
    );
    const spent = wiring.spent(inner);
    const ended = spent ? { takes: [spent], passes: spent } : wiring.drained(inner);
    const sent = unsent.length > 0 ? [{ absent: () => unsent }] : [];
    wiring.pass(node, combined([[...end, ended, ...sent]], last, completing), waysOut);
    if (node.part.tag === 'adHocSubProcess') translateAdHoc(wiring, node, inner, part);
    return;
  }
  if (order === 'either' && isWatched) {
    const unsent = wiring.addPlaceAt(node, 'watch');
    wiring.silently(node, combined(waysIn, [[...begin, { clears: () => [unsent], gives: [unsent] }]]));
    wiring.silently(node, combined([[{ reads: [wiring.active(node)], takes: [unsent] }]], sending));
    const last = [...combined([[{ absent: () => [unsent] }]], receiving), ...combined([[{ takes: [unsent] }]], whole)];
    wiring.pass(node, combined([end], last, completing), waysOut);
  } else {
    const [first, last] =
      order !== 'receives' ? [sending, receiving] : isRacing(node) ? [receiving, sending] : [[[]], whole];
    wiring.silently(node, combined(waysIn, first, [begin]));
    wiring.pass(node, combined([end], last, completing), waysOut);
  }
  for (const { catcher, isDoubtful } of wiring.triggers.faultsOf(node)) {
    const added = isDoubtful ? wiring.doubts.fault(catcher) : undefined;
    // A compensation handler may run when the event no longer listens.
    const reads = waitsOf(wiring, catcher, false).map(({ on }) => on);
    wiring.silently(node, [
      [...end, { reads, gives: [failureOf(wiring, node, catcher)], added, fails: true, raises: catcher }],
    ]);
  }
}

/** The ways into and out of an activity, with its start quantity and its loop. The instances in a frame have neither. */
function passage(wiring: Wiring, node: TreeNode, part: ActivityNode): { waysIn: Way[]; waysOut: Way[] } {
  let waysIn = wiring.waysIn(node);
  const waysOut = wiring.waysOut(node);
  if (node.scope.owner?.isFrame) return { waysIn, waysOut };
  const [{ loop }, startQuantity] = [part, quantityOf(node, 'startQuantity')];
  if (startQuantity > 1 && node.incoming.length > 0) {
    const gathered = wiring.addPlaceAt(node, 'busy');
    wiring.silently(node, combined(waysIn, [[{ gives: [gathered] }]]));
    waysIn = [[{ needs: [gathered, startQuantity] }]];
  }
  const repeats = loop?.kind === 'standard' && !node.isFrame;
  const ending = combined([[{ loops: { goesOn: false } }]], waysOut);
  if (part.isSkippable || (repeats && loop.testsBefore))
    wiring.silently(node, combined(waysIn, part.isSkippable ? waysOut : ending));
  if (!repeats) return { waysIn, waysOut };
  const again = wiring.addPlaceAt(node, 'flow');
  const first = loop.testsBefore ? combined([[{ loops: { goesOn: true, isBefore: true } }]], waysIn) : waysIn;
  // Modellers offer the bare marker, which no engine acts on.
  const isIgnored = loop.condition === undefined && node.scope.file.diagram.engine !== 'none';
  const added = isIgnored ? wiring.doubts.loopMarker(node) : undefined;
  return {
    waysIn: [...first, [{ takes: [again] }]],
    waysOut: [...ending, [{ gives: [again], loops: { goesOn: true }, added }]],
  };
}

/** Gives a start while the activity runs a step of its own, so that the runs without it are known to be exact. */
function firstOrAgain(active: DraftPlace): Way[] {
  return [[{ absent: () => [active], heardBy: 'nobody' }], [{ reads: [active], heardBy: 'nobody' }]];
}

/** After an event-based gateway, or as the start of a process, it is the message that starts the activity. */
function isRacing(node: TreeNode): boolean {
  return isInstantiating(node) || node.incoming.some(({ source }) => source.part.kind === 'event-based');
}

/** A sub-process starts at all its start events, a called process at one. */
function entering(wiring: Wiring, scope: TreeScope): Way {
  const starts = startsOf(scope);
  const isCall = scope.owner?.part.tag === 'callActivity';
  return [
    ...wiring.opening(scope),
    { gives: isCall && starts.length > 0 ? [wiring.called(scope)] : starts.map(wiring.entry) },
  ];
}

/** Each activity that no flow leads to may start whenever what it started last has ended, or all has. */
function translateAdHoc(wiring: Wiring, node: TreeNode, inner: TreeScope, { adHoc }: ActivityNode): void {
  for (const start of wiring.startedWith(inner)) {
    const ahead = adHoc?.isSequential ? new Set(inner.nodes) : closure([start], successors);
    const absent = (): DraftPlace[] =>
      wiring
        .placesIn(inner)
        .filter(
          (place) =>
            holdsToken(place) &&
            ('part' in place.at ? ahead.has(place.at) : place.at.some(({ source }) => ahead.has(source))),
        );
    wiring.silently(start, [[{ reads: [wiring.active(node)], absent, gives: [wiring.entry(start)] }]]);
  }
}
