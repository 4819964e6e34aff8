import type EventBus from 'diagram-js/lib/core/EventBus.js';
import type { Connection, Shape } from 'diagram-js/lib/model/Types.js';

interface Move {
  shapes: Shape[];
  /** bpmn-js looks these over once the shapes have moved. */
  closure: { allConnections: object };
}

/** Priorities, against those of bpmn-js's own listeners. */
const BEFORE = 10_000;
const AFTER = 1;

/** Keeps bpmn-js from changing what a process means when its shapes are only moved. */
export function tameMoves(events: EventBus): void {
  keepConnections(events);
  keepDataTargets(events);
}

/**
 * After a move, bpmn-js deletes each connection of the moved shapes that it would not let one draw, and it does not know all
 * of BPMN: an event that refers to its definition is one example. A move that leaves each shape where it belongs keeps them.
 */
function keepConnections(events: EventBus): void {
  const homes = new WeakMap<Shape, { parent: unknown; host: unknown }>();
  const isAtHome = (shape: Shape): boolean => {
    const { parent, host } = homes.get(shape) ?? shape;
    return parent === shape.parent && host === shape.host;
  };
  let isKeeping = false;
  events.on('commandStack.elements.move.preExecute', BEFORE, ({ context }: { context: Move }) => {
    for (const shape of context.shapes) homes.set(shape, { parent: shape.parent, host: shape.host });
  });
  events.on('commandStack.elements.move.postExecuted', BEFORE, ({ context }: { context: Move }) => {
    isKeeping = context.shapes.every(isAtHome);
    if (isKeeping) context.closure.allConnections = {};
  });
  // The connections of boundary events are put to this rule.
  events.on('commandStack.connection.reconnect.canExecute', BEFORE, () => isKeeping || undefined);
  events.on('commandStack.elements.move.postExecuted', AFTER, () => void (isKeeping = false));
}

/** When a data association moves, bpmn-js points it at a new placeholder, in place of the input that it feeds. */
function keepDataTargets(events: EventBus): void {
  const moved = ['commandStack.connection.move.executed', 'commandStack.connection.move.reverted'];
  let restore: (() => void) | undefined;
  events.on(moved, BEFORE, ({ context: { connection } }: { context: { connection: Connection } }) => {
    restore = undefined;
    if (connection.type !== 'bpmn:DataInputAssociation') return;
    const [association, task] = [connection.businessObject, connection.target!.businessObject];
    const [{ targetRef }, properties] = [association, [...task.get('properties')]];
    restore = () => {
      association.set('targetRef', targetRef);
      task.set('properties', properties);
    };
  });
  events.on(moved, AFTER, () => restore?.());
}
