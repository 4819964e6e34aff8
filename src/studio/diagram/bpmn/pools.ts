import { is, isAny } from 'bpmn-js/lib/util/ModelUtil.js';
import { groupBy } from '../../../base/collections.ts';
import { type Box, boxAround } from '../../../base/geometry.ts';

// In a collaboration, bpmn-js can edit only what lies in a pool. Some tools draw a process without one, and Bonita gives the
// pool's shape to its process. Such a process is lent a pool while it is in the editor.

/** The parts of bpmn-js's own model that this file touches. */
interface Part {
  id: string;
  $parent?: Part;
  processRef?: Part;
  bpmnElement?: Part;
  bounds?: Box;
  plane?: Part;
  get(list: string): Part[];
}

export interface Moddle {
  create(type: string, attributes: object): Part;
}

/** The style sheet knows this start of an id too. */
const LENT = 'hushflow_lent_';
const PADDING = 20;
const HEADER = 30;

/** Call between the parsing of a file and its drawing. */
export function lendPools(definitions: Part, moddle: Moddle): void {
  let count = 0;
  const lend = (parent: Part, list: string, type: string, attributes: object): Part => {
    const part = Object.assign(
      moddle.create(type, { id: `${LENT}${Date.now().toString(36)}${count++}`, ...attributes }),
      { $parent: parent },
    );
    parent.get(list).push(part);
    return part;
  };
  for (const { plane } of definitions.get('diagrams')) {
    const collaboration = plane?.bpmnElement;
    if (!plane || !collaboration || !is(collaboration, 'bpmn:Collaboration')) continue;
    const shapes = plane.get('planeElement').filter(({ bounds, bpmnElement }) => bounds && bpmnElement);
    const shapeOf = new Map(shapes.map((shape) => [shape.bpmnElement, shape]));
    const contents = shapes.filter(({ bpmnElement }) => isAny(bpmnElement, ['bpmn:FlowNode', 'bpmn:Lane']));
    for (const [process, own] of groupBy(contents, ({ bpmnElement }) => processOf(bpmnElement))) {
      if (!process || shapes.some(({ bpmnElement }) => bpmnElement?.processRef === process)) continue;
      const pool = collaboration.get('participants').find(({ processRef }) => processRef === process);
      if (pool && shapeOf.has(process)) {
        shapeOf.get(process)!.bpmnElement = pool;
        continue;
      }
      const bpmnElement = pool ?? lend(collaboration, 'participants', 'bpmn:Participant', { processRef: process });
      const bounds = moddle.create('dc:Bounds', frameAround(own));
      lend(plane, 'planeElement', 'bpmndi:BPMNShape', { bpmnElement, bounds, isHorizontal: true });
    }
  }
}

/** Takes them out of what bpmn-js has printed. One that the user has named or sent a message to has become real, and stays. */
export function withoutLentPools(xml: Document): Document {
  for (const shape of xml.querySelectorAll(`[id^=${LENT}][bpmnElement]`)) {
    const id = shape.getAttribute('bpmnElement')!;
    const pool = id.startsWith(LENT) ? xml.querySelector(`[id=${id}]`) : null;
    if (pool && xml.querySelector(`[id=${id}][name], [sourceRef=${id}], [targetRef=${id}]`)) {
      for (const element of xml.querySelectorAll('*'))
        for (const own of element.attributes)
          if ([id, shape.id].includes(own.value)) own.value = own.value.replace(LENT, 'Pool_');
    } else for (const lent of [pool, shape]) lent?.remove();
  }
  return xml;
}

function processOf(part: Part | undefined): Part | undefined {
  return !part || is(part, 'bpmn:Process') ? part : processOf(part.$parent);
}

/** Lanes reach to the edges of their pool. */
function frameAround(shapes: readonly Part[]): Box {
  const { x, y, width, height } = boxAround(shapes.map(({ bounds }) => bounds!));
  const gap = shapes.some(({ bpmnElement }) => is(bpmnElement, 'bpmn:Lane')) ? 0 : PADDING;
  return { x: x - gap - HEADER, y: y - gap, width: width + 2 * gap + HEADER, height: height + 2 * gap };
}
