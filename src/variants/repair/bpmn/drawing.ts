import { type Box, boxFrom, centreOf, type Point } from '../../../base/geometry.ts';
import type { Source } from '../../../base/source.ts';
import { contains, type TextEdit } from '../../../base/text-edit.ts';
import type { Diagram } from '../../../models/bpmn/diagram.ts';
import { childNamed, type XmlElement } from '../../../models/xml/read.ts';
import { XmlText } from '../../../models/xml/text.ts';
import { callersIn } from './calls.ts';
import { PlaneCanvas, type CanvasLine } from './canvas.ts';
import { tagOf } from './covers.ts';
import { lanesAround } from './elements.ts';
import type { Rewiring } from './rewire.ts';
import { stretchesOfLine } from './route.ts';

const EVENT_SIZE = { width: 36, height: 36 };
const GATEWAY_SIZE = { width: 50, height: 50 };
const TASK_SIZE = { width: 100, height: 80 };

/** Brings every plane of the file in step with a rewiring. */
export function drawingEdits(
  source: Source,
  diagram: Diagram,
  rewiring: Rewiring,
  cuts: readonly TextEdit[],
): TextEdit[] {
  const xml = new XmlText(source, ['extensionElements', 'documentation']);
  const cut = xml.elements.filter(({ offset, end }) => cuts.some((own) => contains(own, { start: offset, end })));
  const gone = cut.flatMap(({ attributes }) => attributes.id ?? []);
  return xml.elements
    .filter(({ name }) => name === 'BPMNPlane')
    .flatMap((plane) => new PlaneEditor(xml, plane, diagram).edits(rewiring, gone));
}

class PlaneEditor {
  readonly #xml: XmlText;
  readonly #diagram: Diagram;
  readonly #canvas = new PlaneCanvas();
  /** The shapes and edges, by the id of what they draw. */
  readonly #drawn: Map<string, XmlElement>;
  /** The new ones, by id. */
  readonly #gateways = new Set<string>();
  /** A process that runs downwards is turned on its side, and back. */
  readonly #isUpright: boolean;

  constructor(xml: XmlText, plane: XmlElement, diagram: Diagram) {
    this.#xml = xml;
    this.#diagram = diagram;
    this.#drawn = new Map(plane.children.map((own) => [xml.idIn(own.attributes.bpmnElement), own]));
    const holders = [...diagram.lanes, ...diagram.pools.filter(({ process }) => process)].flatMap(
      ({ id }) => childNamed(this.#drawn.get(id), 'Bounds') ?? [],
    );
    const isTall = ({ attributes }: XmlElement): boolean => Number(attributes.height) > Number(attributes.width);
    this.#isUpright = holders.length > 0 && holders.every(isTall);
    const parts = new Map(xml.elements.map((own) => [own.attributes.id?.trim(), own]));
    const containers = new Set(diagram.nodes.map(({ container }) => container));
    for (const { id } of diagram.processes) containers.delete(id);
    for (const [id, drawn] of this.#drawn) {
      const part = parts.get(id);
      const { sourceRef, targetRef, attachedToRef } = part?.attributes ?? {};
      const [box, label] = [drawn, childNamed(drawn, 'BPMNLabel')].map((own) => this.#boxOf(childNamed(own, 'Bounds')));
      if (box) {
        const isOpened =
          containers.has(id) && drawn.attributes.isExpanded !== 'false' && box.width * box.height > 16_000;
        const isFrame = isOpened || /^(lane|participant|process|group)$/.test(part?.name ?? '');
        this.#canvas.shapes.set(id, { box, label, isFrame, isOpened, host: attachedToRef && xml.idIn(attachedToRef) });
      }
      const points = waypointsOf(drawn).map((point) => this.#boxOf(point)!);
      if (points.length < 2) continue;
      const owner = (): string | undefined =>
        xml.elements.find(({ children }) => children.includes(part!))?.attributes.id;
      const [source, target] = /^data\w+Association$/.test(part?.name ?? '')
        ? ['sourceRef', 'targetRef'].map((end) =>
            (end === 'targetRef') === (part!.name === 'dataInputAssociation') ? owner() : childNamed(part, end)?.text,
          )
        : [sourceRef, targetRef];
      const isMessage = part?.name !== 'sequenceFlow';
      this.#canvas.lines.set(id, { source: xml.idIn(source), target: xml.idIn(target), points, label, isMessage });
    }
  }

  /** `gone` are the associations that the file no longer has. */
  edits(rewiring: Rewiring, gone: readonly string[]): TextEdit[] {
    const { shapes, lines } = this.#canvas;
    const rows = new Map([...lines].map(([id, { points }]) => [id, rowOf(points)]));
    const removed = gone.filter((id) => lines.delete(id));
    for (const cover of rewiring.covers) {
      const { id, like, beside } = cover;
      if (!shapes.has(beside.id)) continue;
      const model = shapes.get(like.id);
      const size =
        like.kind === 'activity' && model && !model.isFrame ? model.box : this.#turned({ x: 0, y: 0, ...TASK_SIZE });
      const tag = tagOf(cover);
      const own = tag.endsWith('Event') ? EVENT_SIZE : tag.endsWith('Gateway') ? GATEWAY_SIZE : undefined;
      const box = own ? { ...shapes.get(beside.id)!.box, ...own } : { ...size };
      if (own === GATEWAY_SIZE) this.#gateways.add(id);
      const carrier = shapes.get(cover.host!)?.box;
      if (carrier) {
        const timers = rewiring.covers.filter(({ host }) => host === cover.host);
        box.x =
          carrier.x + (carrier.width * (timers.indexOf(cover) + 0.5)) / Math.max(2, timers.length) - box.width / 2;
        box.y = carrier.y + carrier.height - box.height / 2;
      }
      shapes.set(id, { box, isFrame: false, host: cover.host });
    }
    const links = [...rewiring.flows, ...rewiring.covers.flatMap(({ messages }) => messages)];
    for (const link of links.filter(({ source, target }) => shapes.has(source) && shapes.has(target))) {
      const isMessage = !rewiring.flows.includes(link);
      lines.set(link.id, {
        points: [],
        isMessage,
        ...lines.get(link.id),
        source: link.source,
        target: link.target,
        isBackward: link.isBackward,
        isLoose: true,
      });
    }
    this.#placeSteps(rewiring, rows);
    this.#canvas.routeLooseLines();
    return [
      ...removed.map((id) => this.#xml.remove(this.#drawn.get(id)!.offset)),
      ...[...shapes].flatMap(([id, { box, label }]) => this.#shapeEdits(id, box, label)),
      ...[...lines].flatMap(([id, line]) => this.#lineEdits(id, line)),
    ];
  }

  #placeSteps({ placed, covers, lanes }: Rewiring, rows: ReadonlyMap<string, number>): void {
    const [canvas, diagram] = [this.#canvas, this.#diagram];
    const boxOf = (id: string | undefined): Box | undefined => canvas.shapes.get(id!)?.box;
    const waiting = placed.filter(({ step, after }) => boxOf(step) && (after === undefined || boxOf(after)));
    const reassigned = [...lanes].filter(
      ([step, lane]) => boxOf(step) && boxOf(lane) && !waiting.some((own) => own.step === step),
    );
    const looping = covers.filter(({ id, loop }) => loop && boxOf(id));
    for (const { id } of looping) canvas.lift(id);
    for (const step of [...waiting.map((own) => own.step), ...reassigned.map(([own]) => own)]) canvas.lift(step);
    const frameOf = (step: string): Box | undefined => {
      const cover = covers.find(({ id }) => id === step);
      const { container } = cover?.beside ?? diagram.nodes.find(({ id }) => id === step)!;
      const lane = lanes.get(step) ?? lanesAround(diagram, cover?.like.id ?? step)[0]?.id;
      const pool = diagram.pools.find(({ process }) => process === container)?.id;
      return (
        (canvas.shapes.get(container)?.isOpened ? boxOf(container) : undefined) ??
        (callersIn(diagram).has(container) ? undefined : boxOf(lane)) ??
        boxOf(pool)
      );
    };
    const isWaiting = (id: string | undefined): boolean => waiting.some(({ step }) => step === id);
    while (waiting.length > 0) {
      const [{ step, after, flow }] = waiting.splice(
        Math.max(
          0,
          waiting.findIndex((own) => !isWaiting(own.after)),
        ),
        1,
      );
      const like = covers.find(({ id }) => id === step)?.like.id ?? step;
      let next: string | undefined = step;
      do next = [...canvas.lines.values()].find((line) => line.source === next && !line.isMessage)?.target;
      while (next !== undefined && next !== step && isWaiting(next));
      const isFirst = !placed.some((own) => own.step === after);
      // What follows a new boundary event goes below its task.
      const host = boxOf(covers.find(({ id }) => id === after)?.host);
      const wished = [
        host ? host.y + host.height * 1.75 : isFirst ? rows.get(flow) : undefined,
        ...[after, next, like].map((id) => boxOf(id) && centreOf(boxOf(id)!).y),
      ];
      canvas.place(
        step,
        frameOf(step),
        wished.filter((row) => row !== undefined),
        host ?? boxOf(after),
        boxOf(next),
      );
    }
    for (const { id, loop } of looping) canvas.placeBetween(id, frameOf(id), boxOf(loop!.merge)!, boxOf(loop!.choice)!);
    for (const [step, lane] of reassigned) canvas.place(step, boxOf(lane), [centreOf(boxOf(lane)!).y]);
  }

  #shapeEdits(id: string, box: Box, label: Box | undefined): TextEdit[] {
    const drawn = this.#drawn.get(id);
    if (drawn) return [...this.#boundsEdits(drawn, box), ...this.#boundsEdits(childNamed(drawn, 'BPMNLabel'), label)];
    const like = [...this.#drawn.values()].findLast((own) => childNamed(own, 'Bounds'))!;
    const bounds = this.#xml.element(childNamed(like, 'Bounds')!.offset, 'Bounds', rounded(this.#turned(box)));
    return [this.#added(like, 'BPMNShape', id, [bounds], this.#gateways.has(id) ? { isMarkerVisible: 'true' } : {})];
  }

  #lineEdits(id: string, { points, label }: CanvasLine): TextEdit[] {
    const xml = this.#xml;
    const drawn = this.#drawn.get(id);
    const like = drawn ?? [...this.#drawn.values()].findLast((own) => waypointsOf(own).length > 0);
    if (!like || waypointsOf(like).length === 0) return [];
    const old = waypointsOf(like);
    const turned = points.map((point) => this.#turned({ width: 0, height: 0, ...point })).map(({ x, y }) => ({ x, y }));
    const markups = (): string[] => turned.map((point) => xml.element(old[0].offset, 'waypoint', rounded(point)));
    if (!drawn) return [this.#added(like, 'BPMNEdge', id, markups())];
    const course =
      old.length === turned.length
        ? old.flatMap((point, at) => this.#numberEdits(point, turned[at]))
        : [{ start: old[0].offset, end: old.at(-1)!.end, text: markups().join(xml.indentAt(old[0].offset)) }];
    return [...course, ...this.#boundsEdits(childNamed(drawn, 'BPMNLabel'), label)];
  }

  #added(like: XmlElement, tag: string, id: string, children: readonly string[], more = {}): TextEdit {
    const xml = this.#xml;
    const inside =
      children.map((child) => xml.indentAt(like.children[0].offset) + child).join('') + xml.indentAt(like.offset);
    return xml.insertAfter(
      like.offset,
      xml.element(like.offset, tag, { id: xml.freshId(`${id}_di`), bpmnElement: id, ...more }, inside),
    );
  }

  #boundsEdits(owner: XmlElement | undefined, box: Box | undefined): TextEdit[] {
    return box ? this.#numberEdits(childNamed(owner, 'Bounds')!, this.#turned(box)) : [];
  }

  /** Leaves each number that is right as it was written. */
  #numberEdits({ offset, attributes }: XmlElement, wanted: Point): TextEdit[] {
    return Object.entries(rounded(wanted))
      .filter(([key, value]) => Math.abs((Number(attributes[key]) || 0) - value) > 0.51)
      .map(([key, value]) => this.#xml.setAttribute(offset, key, value));
  }

  #boxOf(element: XmlElement | undefined): Box | undefined {
    return element && this.#turned(boxFrom(element.attributes));
  }

  #turned({ x, y, width, height }: Box): Box {
    return this.#isUpright ? { x: y, y: x, width: height, height: width } : { x, y, width, height };
  }
}

function waypointsOf({ children }: XmlElement): XmlElement[] {
  return children.filter(({ name }) => name === 'waypoint');
}

/** The height at which a line runs across the furthest. */
function rowOf(points: readonly Point[]): number {
  const [longest] = stretchesOfLine(points).sort((a, b) => b.width - a.width);
  return centreOf(longest).y;
}

function rounded(numbers: Point): Record<string, number> {
  return Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, Math.round(value)]));
}
