import { groupBy } from '../../../base/collections.ts';
import { type Diagram, type FlowNode, hasTrigger, nameOf } from '../../../models/bpmn/diagram.ts';
import type { BpmnModel } from '../../../models/bpmn/read.ts';
import { closedFlow, Outline, type OutlineFlow, type OutlineNode } from '../outline.ts';
import { dataAccess, statedWrites } from './access.ts';
import { callersIn } from './calls.ts';

export function outlineOfDiagram(model: BpmnModel, coverWrites: (node: FlowNode) => string[]): Outline {
  const { diagram } = model;
  const byId = new Map(diagram.nodes.map((node) => [node.id, node]));
  const flows = diagram.flows.filter(({ source, target }) => byId.has(source) && byId.has(target));
  const [into, from] = [groupBy(flows, ({ target }) => target), groupBy(flows, ({ source }) => source)];
  const hostOf = (node: FlowNode): string | undefined => ('attachedTo' in node ? node.attachedTo : undefined);
  const hosts = new Set(diagram.nodes.map(hostOf));
  const forkingHosts = new Set(
    diagram.nodes.filter((node) => node.kind === 'boundary' && !node.interrupts).map(hostOf),
  );
  const isOpen = ({ source }: { source: string }): boolean => byId.get(source)!.kind !== 'event-based';
  const containers = new Set(diagram.nodes.map(({ container }) => container));
  const interrupted = new Set(
    diagram.nodes.flatMap((node) => (node.kind === 'start' && node.interrupts ? node.container : [])),
  );
  const callers = callersIn(diagram);
  const hasStatedData = model.values?.variables.some(({ writes }) => writes.some(({ via }) => via === 'spec'));
  const accessOf = dataAccess(model);
  const nodes = diagram.nodes.map((node): OutlineNode => {
    const { id, kind, container } = node;
    const [ins, outs] = [into.get(id) ?? [], from.get(id) ?? []];
    const isInline = kind === 'activity' || ((kind === 'catch' || kind === 'throw') && !hasTrigger(node, 'link'));
    const isPlain = outs.every(({ condition }) => condition === undefined) && !node.defaultFlow;
    const isGateway = kind !== 'activity' && !('triggers' in node);
    return {
      id,
      name: nameOf(node),
      isAnonymous: node.name === '' && kind !== 'activity',
      scope: callers.get(container) ?? container,
      chooses: isGateway ? kind !== 'parallel' : hosts.has(id) || !isPlain,
      forks: (outs.length > 1 && kind !== 'exclusive' && kind !== 'event-based') || forkingHosts.has(id),
      isTriggered: kind === 'activity' && (node.isEventSubProcess || node.isForCompensation),
      synchronises: kind === 'parallel' && ins.length > 1,
      isStep: !isGateway,
      terminates: hasTrigger(node, 'terminate'),
      isActivity: kind === 'activity',
      canRepeat: true,
      isHandler: kind === 'activity' && node.isEventSubProcess && interrupted.has(id),
      overwrites:
        !hosts.has(id) &&
        !containers.has(id) &&
        !(kind === 'activity' && node.loop) &&
        !node.data?.writes.some(({ isOptional }) => isOptional),
      isMovable: isInline && !hosts.has(id) && isPlain && outs.length === 1 && ins.length > 0 && ins.every(isOpen),
      host: byId.has(hostOf(node)!) ? hostOf(node) : undefined,
      ...accessOf(node),
      alwaysWrites: [...coverWrites(node), ...(hasStatedData ? statedWrites(model, node) : [])],
    };
  });
  return new Outline(
    nodes,
    flows.map((flow) => ({ ...flow, isOpen: isOpen(flow) })),
    diagram.messageFlows.map((message) => ({ ...message, name: nameOf(message) })),
  );
}

/** The content of each sub-process lies between the sub-process itself and a new exit. An error leads to its catch. */
export function openedOutline(diagram: Diagram, outline: Outline): Outline {
  const inside = groupBy(diagram.nodes, ({ id }) => outline.nodes.get(id)!.scope);
  const wholes = diagram.nodes.filter(({ id }) => inside.has(id) && outline.from(id).some(({ isOpen }) => isOpen));
  if (wholes.length === 0) return outline;
  const exits = new Map(wholes.map(({ id }) => [id, `\0exit ${id}`]));
  const catches = groupBy(
    diagram.nodes.filter((node) => hasTrigger(node, 'error')),
    ({ id }) => outline.nodes.get(id)!.host,
  );
  const caught = new Set<string>();
  const links = wholes.flatMap(({ id }) =>
    inside.get(id)!.flatMap((node): OutlineFlow[] => {
      if (node.kind === 'start') return [closedFlow(id, node.id)];
      if (node.kind !== 'end') return [];
      const handler = hasTrigger(node, 'error') ? catches.get(id)?.[0].id : undefined;
      if (handler !== undefined) caught.add(handler);
      return [closedFlow(node.id, handler ?? exits.get(id)!)];
    }),
  );
  const nodes = diagram.nodes.flatMap(({ id }): OutlineNode[] => {
    const node = outline.nodes.get(id)!;
    if (!exits.has(id)) return [caught.has(id) ? { ...node, host: undefined } : node];
    return [node, { ...node, id: exits.get(id)!, isStep: false }];
  });
  const flows = diagram.flows.flatMap(({ id }) => outline.flows.get(id) ?? []);
  const rerouted = flows.map((flow) => ({ ...flow, source: exits.get(flow.source) ?? flow.source }));
  return new Outline(nodes, [...rerouted, ...links], outline.messages);
}
