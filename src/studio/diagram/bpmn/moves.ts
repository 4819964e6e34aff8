import type EventBus from 'diagram-js/lib/core/EventBus.js';
import type { Shape } from 'diagram-js/lib/model/Types.js';

interface Move {
  shapes: Shape[];
  /** bpmn-js looks these over once the shapes have moved. */
  closure: { allConnections: object };
}

const BEFORE_BPMN_JS = 10_000;

/**
 * After a move, bpmn-js deletes each flow of the moved shapes that it would not let one draw, and it does not know all of
 * BPMN: an event that refers to its definition is one example. A move that leaves each shape where it belongs keeps them all.
 */
export function keepFlowsOnMoves(events: EventBus): void {
  const homes = new WeakMap<Shape, { parent: unknown; host: unknown }>();
  events.on('commandStack.elements.move.preExecute', BEFORE_BPMN_JS, ({ context }: { context: Move }) => {
    for (const shape of context.shapes) homes.set(shape, { parent: shape.parent, host: shape.host });
  });
  events.on('commandStack.elements.move.postExecuted', BEFORE_BPMN_JS, ({ context }: { context: Move }) => {
    const isAtHome = (shape: Shape): boolean => {
      const home = homes.get(shape);
      return !home || (home.parent === shape.parent && home.host === shape.host);
    };
    if (context.shapes.every(isAtHome)) context.closure.allConnections = {};
  });
}
