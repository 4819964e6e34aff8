import type EventBus from 'diagram-js/lib/core/EventBus.js';
import BaseRenderer from 'diagram-js/lib/draw/BaseRenderer.js';
import type { Connection } from 'diagram-js/lib/model/Types.js';
import { createLine } from 'diagram-js/lib/util/RenderUtil.js';
import { atTipOf, middleOf, moved } from '../../../base/geometry.ts';
import { svg } from '../svg.ts';
import type { NetArc, NetNode } from './parts.ts';

const LINE_LETTERS = 15;
const MAX_LINES = 3;
const CORNER_RADIUS = 14;

export class NetRenderer extends BaseRenderer {
  static $inject = ['eventBus'];

  constructor(events: EventBus) {
    super(events, 2000);
  }

  override canRender(): boolean {
    return true;
  }

  override drawShape(parent: SVGElement, { type, name, tokens, width, height }: NetNode): SVGElement {
    const [x, y] = [width / 2, height / 2];
    const body = type === 'place' ? svg('circle', { cx: x, cy: y, r: x }) : svg('rect', { width, height, rx: 5 });
    body.classList.add('node', type);
    parent.append(body);
    if (tokens === 1) parent.append(svg('circle', { class: 'marking', cx: x, cy: y, r: 6 }));
    if (tokens > 1) parent.append(svg('text', { class: 'marking', x, y: y + 5 }, String(tokens)));
    const lines = type === 'routing' ? [] : linesOf(name).map((line) => svg('tspan', { x, dy: 13 }, line));
    parent.append(svg('text', { class: `name ${type}`, y: height + 3 }, ...lines));
    return body;
  }

  override drawConnection(parent: SVGElement, { waypoints, weight }: NetArc): SVGElement {
    const line = createLine(waypoints, { class: 'arc' }, CORNER_RADIUS);
    parent.append(line, svg('polygon', { class: 'arrow', points: '0,0 -9,-4 -9,4', transform: atTipOf(waypoints) }));
    if (weight > 1)
      parent.append(svg('text', { class: 'name', ...moved(middleOf(waypoints), { x: 0, y: -6 }) }, String(weight)));
    return line;
  }

  override getShapePath({ type, x, y, width, height }: NetNode): string {
    if (type !== 'place') return `M${x},${y}h${width}v${height}h${-width}z`;
    const r = width / 2;
    return `M${x + r},${y}a${r},${r} 0 1 1 0,${height}a${r},${r} 0 1 1 0,${-height}z`;
  }

  override getConnectionPath({ waypoints }: Connection): string {
    return `M${waypoints.map(({ x, y }) => `${x},${y}`).join('L')}`;
  }
}

/** By counting letters, since measuring each name would take longer than drawing a large net. */
function linesOf(name: string): string[] {
  const lines =
    name.match(new RegExp(`.{1,${LINE_LETTERS}}$|.{1,${LINE_LETTERS - 1}}[\\s_.-]|.{1,${LINE_LETTERS}}`, 'gu')) ?? [];
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), `…${name.slice(2 - LINE_LETTERS)}`] : lines;
}
