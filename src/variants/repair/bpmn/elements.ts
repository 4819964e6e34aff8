import { closure } from '../../../base/collections.ts';
import type { TextEdit } from '../../../base/text-edit.ts';
import type { Diagram, Lane } from '../../../models/bpmn/diagram.ts';
import { escapeXml } from '../../../models/xml/read.ts';
import type { XmlText } from '../../../models/xml/text.ts';
import { callersIn } from './calls.ts';
import { type CoverData, coverMarkup } from './covers.ts';
import type { CoverStep, Rewiring } from './rewire.ts';

/** The children of a flow node that the schema puts before `incoming`. */
const BEFORE_FLOWS = /^(documentation|extensionElements|auditing|monitoring|categoryValueRef)$/;

/** The lanes that list a node, the innermost first. */
export function lanesListing({ lanes }: Diagram, id: string): Lane[] {
  const own = lanes.filter(({ members }) => members.some((member) => member.id === id));
  return own.sort((a, b) => b.offset - a.offset);
}

/** The same for the node or, failing any, for what it lies in or sits on. */
export function lanesAround(diagram: Diagram, id: string): Lane[] {
  const own = lanesListing(diagram, id);
  const node = diagram.nodes.find((other) => other.id === id);
  const outer = node ? ('attachedTo' in node && node.attachedTo) || node.container : callersIn(diagram).get(id);
  return own.length > 0 || outer === undefined ? own : lanesAround(diagram, outer);
}

function withOuterLanes({ lanes }: Diagram, id: string): Lane[] {
  const named = (wanted: string): Lane[] => lanes.filter((lane) => lane.id === wanted);
  return [...closure(named(id), ({ container }) => named(container))];
}

/** Writes what a rewiring means, and leaves the drawing as it is. `dataOf` tells what a cover lacks of the data of its step, or has beyond it. */
export function elementEdits(
  xml: XmlText,
  diagram: Diagram,
  rewiring: Rewiring,
  dataOf: (cover: CoverStep) => CoverData,
): TextEdit[] {
  const { flows, covers, names, lanes } = rewiring;
  const offsets = new Map([...diagram.nodes, ...diagram.messageFlows].map(({ id, offset }) => [id, offset]));
  const homeOf = (id: string): number => offsets.get(id) ?? covers.find((cover) => cover.id === id)!.beside.offset;
  // A step in a sub-process is in the lane of that.
  const isNested = ({ beside }: CoverStep): boolean =>
    lanesListing(diagram, beside.id).length === 0 && lanesAround(diagram, beside.container).length > 0;
  const listsFlows = xml.elements.some(({ name }) => name === 'incoming' || name === 'outgoing');
  const listing = (step: string, into: readonly Lane[]): TextEdit[] =>
    into.map(({ offset }) => {
      const markup = xml.element(offset, 'flowNodeRef', {}, escapeXml(step));
      return xml.insertChild(xml.at(offset), markup, /^(?!childLaneSet)/);
    });

  return [
    ...[...names].map(([id, name]) => xml.setAttribute(offsets.get(id)!, 'name', name)),
    ...covers.flatMap((cover) => [
      xml.insertAfter(cover.beside.offset, coverMarkup(xml, cover, listsFlows ? flows : [], dataOf(cover))),
      ...(isNested(cover) ? [] : listing(cover.id, lanesAround(diagram, cover.like.id))),
      ...cover.messages.map(({ id, name, source: sourceRef, target: targetRef }) => {
        const { offset } = diagram.messageFlows.at(-1)!;
        return xml.insertAfter(offset, xml.element(offset, 'messageFlow', { id, name, sourceRef, targetRef }));
      }),
    ]),
    ...flows.flatMap(({ id, source, target, original }) => {
      if (original) return target === original.target ? [] : xml.setAttribute(original.offset, 'targetRef', target);
      const home = homeOf(source);
      return xml.insertAfter(home, xml.element(home, 'sequenceFlow', { id, sourceRef: source, targetRef: target }));
    }),
    ...(listsFlows ? referenceEdits(xml, offsets, rewiring) : []),
    ...[...lanes].flatMap(([step, lane]) => {
      const [before, after] = [lanesListing(diagram, step), withOuterLanes(diagram, lane)];
      const left = before.filter((own) => !after.includes(own)).flatMap(({ members }) => members);
      return [
        ...left.flatMap(({ id, offset }) => (id === step && offset !== offsets.get(id) ? xml.remove(offset) : [])),
        ...listing(
          step,
          after.filter((own) => !before.includes(own)),
        ),
      ];
    }),
  ];
}

/** Keeps `incoming` and `outgoing` true. */
function referenceEdits(xml: XmlText, offsets: ReadonlyMap<string, number>, { flows }: Rewiring): TextEdit[] {
  return (
    [
      ['target', 'incoming'],
      ['source', 'outgoing'],
    ] as const
  ).flatMap(([end, tag]) => {
    const changed = flows.filter((flow) => flow[end] !== flow.original?.[end]);
    const stale = changed
      .flatMap(({ original }) => original ?? [])
      .flatMap((flow) =>
        xml.at(offsets.get(flow[end])!).children.filter(({ name, text }) => name === tag && xml.idIn(text) === flow.id),
      );
    const fresh = changed.flatMap((flow) => {
      const node = xml.at(offsets.get(flow[end])!);
      if (!node?.children.some(({ name }) => name === 'incoming' || name === 'outgoing')) return [];
      const earlier = new RegExp(`${BEFORE_FLOWS.source}|^(incoming|${tag})$`);
      return xml.insertChild(node, xml.element(node.offset, tag, {}, escapeXml(flow.id)), earlier);
    });
    return [...stale.map(({ offset }) => xml.remove(offset)), ...fresh];
  });
}
