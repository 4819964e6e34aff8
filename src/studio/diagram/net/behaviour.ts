import RuleProvider from 'diagram-js/lib/features/rules/RuleProvider.js';
import BaseLayouter from 'diagram-js/lib/layout/BaseLayouter.js';
import { getMid } from 'diagram-js/lib/layout/LayoutUtil.js';
import type { Element, Shape } from 'diagram-js/lib/model/Types.js';
import type { Point } from '../../../index.ts';
import { isNode, type NetArc, type NetNode, SIZES } from './parts.ts';

/** How far an arc keeps from the middle line when another runs the other way. */
const LANE = 6;

export class NetRules extends RuleProvider {
  override init(): void {
    const isOnPage = ({ target }: { target?: Element }): boolean => !target?.parent;
    this.addRule(['shape.create', 'elements.create'], isOnPage);
    this.addRule('elements.move', isOnPage);
    this.addRule('connection.create', ({ source, target }: { source: Shape; target?: Shape }) => {
      if (!target || !isNode(source) || !isNode(target)) return false;
      const isNew = source.outgoing.every((arc) => arc.target !== target);
      return isNew && (source.type === 'place') !== (target.type === 'place') && { weight: 1 };
    });
    this.addRule(['connection.reconnect', 'shape.resize'], () => false);
  }
}

/** Keeps the bends, and ends each arc on the borders of its nodes. */
export class NetLayouter extends BaseLayouter {
  override layoutConnection(arc: NetArc, hints: { source?: Shape; target?: Shape } = {}): Point[] {
    const [source, target] = [hints.source ?? arc.source, hints.target ?? arc.target] as (NetNode | undefined)[];
    if (!source || !target) return super.layoutConnection(arc, hints);
    const isTwoWay = target.outgoing.some((other) => other.target === source);
    return waypointsOf(source, arc.waypoints?.slice(1, -1) ?? [], target, isTwoWay);
  }
}

export function waypointsOf(source: NetNode, bends: readonly Point[], target: NetNode, isTwoWay: boolean): Point[] {
  const [from, to] = [getMid(source), getMid(target)];
  const ends = [borderOf(source, bends[0] ?? to), borderOf(target, bends.at(-1) ?? from)];
  if (bends.length > 0 || !isTwoWay) return [ends[0], ...bends, ends[1]];
  const share = LANE / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return ends.map(({ x, y }) => ({ x: x + (to.y - from.y) * share, y: y - (to.x - from.x) * share }));
}

function borderOf(node: NetNode, towards: Point): Point {
  const { x, y } = getMid(node);
  const [dx, dy] = [(towards.x - x) / (node.width / 2), (towards.y - y) / (node.height / 2)];
  const reach = (node.type === 'place' ? Math.hypot(dx, dy) : Math.max(Math.abs(dx), Math.abs(dy))) || 1;
  return { x: x + (towards.x - x) / reach, y: y + (towards.y - y) / reach };
}

/** The command that changes a name, a marking or a weight. The studio's own history undoes it. */
export class ChangeHandler {
  execute({ element, change }: { element: Element; change: object }): Element[] {
    return [Object.assign(element, change)];
  }
}

export function sized(type: NetNode['type']): Pick<NetNode, 'type' | 'width' | 'height'> {
  return { type, ...SIZES[type] };
}
