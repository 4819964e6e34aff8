import type { Source } from '../../base/source.ts';
import { childNamed, readXml } from '../xml.ts';
import type { FlowNode, Lane } from './diagram.ts';

interface Box {
  readonly plane: number;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const SKIPPED = new Set(['process', 'collaboration', 'BPMNEdge', 'BPMNLabel', 'extensionElements']);

/** Some tools draw lanes but list nothing in them. A node that no lane lists belongs to those that it is drawn in. */
export function withDrawnMembers(lanes: readonly Lane[], nodes: readonly FlowNode[], source: Source): readonly Lane[] {
  const listed = new Set(lanes.flatMap(({ members }) => members.map(({ id }) => id)));
  const divided = new Set(lanes.map(({ container }) => container));
  const loose = nodes.filter(
    ({ id, kind, container }) => kind !== 'boundary' && divided.has(container) && !listed.has(id),
  );
  if (loose.length === 0) return lanes;
  const boxes = readBoxes(source);
  const containerOf = new Map<string, string>();
  return lanes.map((lane) => {
    const container = containerOf.get(lane.container) ?? lane.container;
    containerOf.set(lane.id, container);
    const drawn = loose.filter((node) => node.container === container && holds(boxes.get(lane.id), boxes.get(node.id)));
    return { ...lane, members: [...lane.members, ...drawn.map(({ id, offset }) => ({ id, offset }))] };
  });
}

function readBoxes(source: Source): Map<string, Box> {
  const boxes = new Map<string, Box>();
  readXml(source, SKIPPED).children.forEach((diagram, plane) => {
    for (const shape of childNamed(diagram, 'BPMNPlane')?.children ?? []) {
      const bounds = childNamed(shape, 'Bounds')?.attributes;
      const id = shape.attributes.bpmnElement?.replace(/^.*:/, '');
      if (!bounds || !id || boxes.has(id)) continue;
      const [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(Number);
      boxes.set(id, { plane, x, y, width, height });
    }
  });
  return boxes;
}

function holds(lane: Box | undefined, node: Box | undefined): boolean {
  if (!lane || node?.plane !== lane.plane) return false;
  const [x, y] = [node.x + node.width / 2 - lane.x, node.y + node.height / 2 - lane.y];
  return x >= 0 && x < lane.width && y >= 0 && y < lane.height;
}
