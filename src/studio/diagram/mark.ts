import type { Shape } from 'diagram-js/lib/model/Types.js';
import { type IconName, ICONS } from '../icons.ts';
import { svg } from './svg.ts';

/** How one element is drawn, beyond what its notation says. */
export interface Mark {
  classes: string[];
  /** At the top right corner. */
  badge?: { kind: string } & ({ icon: IconName } | { count: number });
  /** Round the element. */
  ring?: 'at-fault' | 'about' | 'running';
  /** Below the element. */
  note?: { text: string; kind: string };
  /** Inside a BPMN task that has no name: what the findings call it. */
  caption?: string;
  /** For a screen reader. An element that has it can be reached with the Tab key. */
  description?: string;
}

const CAPTION_LETTERS = 14;

/** The caption, the ring and the badge, from the shape's own corner. */
export function extrasOf({ type, width, height, businessObject }: Shape, { caption, ring, badge }: Mark): SVGElement[] {
  const extras: SVGElement[] = [];
  if (caption && type.endsWith('Task') && !businessObject.name) {
    const text = caption.length > CAPTION_LETTERS ? `${caption.slice(0, CAPTION_LETTERS - 1)}…` : caption;
    extras.push(svg('text', { class: 'caption', x: width / 2, y: height / 2 + 4 }, text));
  }
  if (ring) {
    const rx = /place|Event$|Gateway$/.test(type) ? width : 13;
    extras.push(svg('rect', { class: `ring ${ring}`, x: -5, y: -5, width: width + 10, height: height + 10, rx }));
  }
  if (badge) {
    const sign =
      'icon' in badge
        ? svg('path', { d: ICONS[badge.icon], transform: 'scale(.66) translate(-12 -12)' })
        : svg('text', { y: 4 }, badge.count > 99 ? '99+' : String(badge.count));
    const inset = type.endsWith('Gateway') ? 5 : width < 50 ? 0 : 3;
    const transform = `translate(${width - inset} ${inset})`;
    extras.push(svg('g', { class: `badge ${badge.kind}`, transform }, svg('circle', { r: 12 }), sign));
  }
  return extras;
}

export function noteOn(
  { x, y, width, height }: Shape,
  id: string,
  { text, kind }: NonNullable<Mark['note']>,
): SVGElement {
  const half = text.length * 2.9 + 11;
  const pill = svg('rect', { x: -half, y: -10, width: 2 * half, height: 20, rx: 10 });
  const transform = `translate(${x + width / 2} ${y + (height > 50 ? height : -24)})`;
  return svg('g', { class: `note ${kind}`, transform, 'data-on': id }, pill, svg('text', { y: 4 }, text));
}
