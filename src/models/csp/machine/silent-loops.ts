import { components } from '../../../engine/components.ts';
import { TAU } from './behaviour.ts';
import type { Tables } from './tables.ts';

const MAX_ROUNDS = 16;

/**
 * False if the tables of finite leaves alone rule out divergence. A rule can be part of a silent loop only if each of its
 * ports lies on a loop of its leaf that uses only such rules.
 */
export function maySilentlyLoop(tables: Tables): boolean {
  const { edgePort, edgeTarget, ruleEvent } = tables;
  const graph = {
    firstEdge: Int32Array.from([...tables.firstEdge, edgePort.length]),
    targets: Int32Array.from(edgeTarget),
  };
  let rules = ruleEvent.flatMap((event, rule) => (event <= TAU ? [tables.portsOf(rule)] : []));
  for (let round = 0; round < MAX_ROUNDS && rules.length > 0; round++) {
    const used = new Set(rules.flat());
    const { componentOf } = components(graph, (edge) => used.has(edgePort[edge]));
    const looping = new Set<number>();
    componentOf.forEach((component, slot) => {
      for (let edge = graph.firstEdge[slot]; edge < graph.firstEdge[slot + 1]; edge++) {
        if (componentOf[edgeTarget[edge]] === component) looping.add(edgePort[edge]);
      }
    });
    const left = rules.filter((ports) => ports.every((port) => looping.has(port)));
    if (left.length === rules.length) break;
    rules = left;
  }
  return rules.length > 0;
}
