import { quoted } from '../../base/words.ts';
import { type Connection, type FlowNode, nameOf, type Part } from './diagram.ts';
import type { BpmnFile } from './tree.ts';

/** Refuses a file whose references lead nowhere. Gives its nodes by id. */
export function validate(file: BpmnFile): ReadonlyMap<string, FlowNode> {
  const { source, diagram } = file;
  const nodes = new Map(diagram.nodes.map((node) => [node.id, node]));
  const seen = new Map<string, Part>();
  for (const part of [...diagram.processes, ...diagram.nodes]) {
    const first = seen.get(part.id);
    if (first) {
      const message = `The id ${quoted(part.id)} is used twice, first on line ${source.positionAt(first.offset).line}.`;
      throw source.errorAt(part.offset, 'bpmn/duplicate-id', message, 'Give each element an id of its own.');
    }
    seen.set(part.id, part);
  }
  for (const flow of diagram.flows) {
    requireEnds(file, 'sequence flow', flow, nodes);
    const [from, to] = [nodes.get(flow.source)!, nodes.get(flow.target)!];
    const subject = `The sequence flow ${quoted(nameOf(flow))}`;
    if (to.kind === 'boundary') {
      const message = `${subject} leads into the boundary event ${quoted(nameOf(to))}, which only its trigger can start.`;
      throw source.errorAt(flow.offset, 'bpmn/misplaced-flow', message, 'Connect it to the activity instead.');
    }
    if (containerOf(from, nodes) === containerOf(to, nodes)) continue;
    const message = `${subject} crosses the border of a pool or sub-process, from ${quoted(nameOf(from))} to ${quoted(nameOf(to))}.`;
    const remedy = 'Connect it to the sub-process itself, or use a message flow between pools.';
    throw source.errorAt(flow.offset, 'bpmn/misplaced-flow', message, remedy);
  }
  const ends = new Map([...diagram.pools, ...diagram.lanes, ...seen.values()].map((part) => [part.id, part]));
  for (const flow of diagram.messageFlows) requireEnds(file, 'message flow', flow, ends);
  for (const node of diagram.nodes) {
    if (node.kind !== 'boundary' || nodes.get(node.attachedTo ?? '')?.kind === 'activity') continue;
    const message = `The boundary event ${quoted(nameOf(node))} is not attached to an activity.`;
    throw source.errorAt(
      node.offset,
      'bpmn/loose-boundary',
      message,
      'Drop it on the border of a task or sub-process.',
    );
  }
  return nodes;
}

/** A boundary event lies beside its activity, wherever the file writes it. */
export function containerOf(node: FlowNode, nodes: ReadonlyMap<string, FlowNode>): string {
  return ((node.kind === 'boundary' && nodes.get(node.attachedTo ?? '')) || node).container;
}

function requireEnds({ source }: BpmnFile, what: string, flow: Connection, known: ReadonlyMap<string, Part>): void {
  for (const [end, other, preposition] of [
    ['source', 'target', 'to'],
    ['target', 'source', 'from'],
  ] as const) {
    if (known.has(flow[end])) continue;
    const far = known.get(flow[other]);
    const subject = `The ${what} ${quoted(nameOf(flow))}${far ? ` ${preposition} ${quoted(nameOf(far))}` : ''}`;
    const cause = flow[end] ? `: ${quoted(flow[end])} is no task, event or gateway of this file` : '';
    const message = `${subject} has no ${end}${cause}.`;
    throw source.errorAt(flow.offset, 'bpmn/missing-end', message, 'Connect the loose end, or delete the flow.');
  }
}
