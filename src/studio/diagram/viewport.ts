import type Canvas from 'diagram-js/lib/core/Canvas.js';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry.js';
import type EventBus from 'diagram-js/lib/core/EventBus.js';
import type { Element, Shape } from 'diagram-js/lib/model/Types.js';
import { type Box, boxAround, centreOf, middleOf } from '../../base/geometry.ts';
import { counted } from '../../base/words.ts';

/** Room for the bars that float over the canvas. */
const MARGIN = { top: 76, side: 36, bottom: 110 };
/** Room for the palette, and for the pad beside the last element. */
const EDITING_MARGIN = 124;
/** How much a diagram may shrink to be shown whole: when it opens, and when something in it is pointed out. */
const LEAST_FITTED_ZOOM = 0.2;
const LEAST_POINTING_ZOOM = 0.4;
const LEGIBLE_ZOOM = 0.7;
/** Smaller than this, lines would fade to nothing. */
const FAR_ZOOM = 0.1;
/** Counts of shapes and lines. A browser spends time in each frame on all of them, on view or not. */
const MAX_ALWAYS_DRAWN = 600;
const MAX_DRAWN = 15_000;
/** How far names, badges and notes reach beyond their shape. */
const OVERHANG = 150;

/** Which part of a diagram is on view, and how large. */
export class Viewport {
  readonly #canvas: Canvas;
  readonly #registry: ElementRegistry;
  #isLarge = false;
  #side = MARGIN.side;
  /** Whether the whole diagram is on view as `fit` left it, so that it should be fitted again when the room changes. */
  #isFitted = false;

  constructor(canvas: Canvas, registry: ElementRegistry, events: EventBus) {
    this.#canvas = canvas;
    this.#registry = registry;
    events.on(['canvas.viewbox.changed', 'commandStack.changed', 'root.set'], () => this.#markOnView());
    events.on(['canvas.viewbox.changing', 'commandStack.changed'], () => void (this.#isFitted = false));
    const resizes = new ResizeObserver(() => (this.#isFitted ? this.fit() : canvas.resized()));
    resizes.observe(canvas.getContainer());
    events.on('diagram.destroy', () => resizes.disconnect());
  }

  /** Call before drawing this many shapes and lines. Of a large diagram, the style sheet hides all that is not on view. */
  expect(count: number): void {
    if (count > MAX_DRAWN) {
      const size = counted(count, 'shape and line', 'shapes and lines');
      throw new Error(
        `With ${size}, this model is too large to draw. It is checked all the same, and Labels lists its tasks.`,
      );
    }
    this.#isLarge = count > MAX_ALWAYS_DRAWN;
    this.#canvas.getContainer().classList.toggle('is-large', this.#isLarge);
  }

  set hasPalette(hasPalette: boolean) {
    this.#side = hasPalette ? EDITING_MARGIN : MARGIN.side;
    if (this.#isFitted) this.fit();
  }

  zoomBy(factor: number): void {
    this.#canvas.zoom(Math.min(4, Math.max(0.005, this.#canvas.zoom() * factor)));
  }

  /** Shows the whole diagram. One that would be too small to read is shown from `start` on, if that is given. */
  fit(start?: Box): void {
    this.#canvas.resized();
    const inner = this.#extent();
    const room = this.#room();
    if (room.width <= 0 || room.height <= 0) return;
    const whole = Math.min(1.15, room.width / inner.width, room.height / inner.height);
    const isWhole = !start || whole >= LEAST_FITTED_ZOOM;
    const zoom = isWhole ? whole : LEGIBLE_ZOOM;
    const [own, all] = [centreOf(start ?? inner), centreOf(inner)];
    // As near to the start as can be, without showing more of the empty ground than need be.
    const near = (axis: 'x' | 'y', side: 'width' | 'height'): number => {
      const slack = Math.max(0, inner[side] - room[side] / zoom) / 2;
      return Math.min(all[axis] + slack, Math.max(all[axis] - slack, own[axis]));
    };
    this.#centreOn(near('x', 'width'), near('y', 'height'), zoom);
    this.#isFitted = isWhole;
  }

  /** Brings it to the middle, unless it is on view. Steps into or out of a closed sub-process, if need be. */
  reveal(element: Element, legibly = false): void {
    const root = this.#canvas.findRoot(element);
    if (root && root !== this.#canvas.getRootElement()) this.#canvas.setRootElement(root);
    const box = element.waypoints ? { ...middleOf(element.waypoints), width: 0, height: 0 } : (element as Shape);
    const [view, room] = [this.#canvas.viewbox(), this.#room()];
    const isOnView = (axis: 'x' | 'y', side: 'width' | 'height'): boolean => {
      const from = (box[axis] - view[axis]) * view.scale - room[axis];
      return from > -1 && from + box[side] * view.scale < room[side] + 1;
    };
    const { x, y } = centreOf(box);
    if (legibly && view.scale < LEAST_POINTING_ZOOM) this.#centreOn(x, y, LEGIBLE_ZOOM);
    else if (!isOnView('x', 'width') || !isOnView('y', 'height')) this.#centreOn(x, y, view.scale);
  }

  /** The browser's own measure includes the names below shapes, but not what is hidden. */
  #extent(): Box {
    if (!this.#isLarge) return this.#canvas.viewbox(false as never).inner;
    const root = this.#canvas.getRootElement();
    const drawn = this.#registry.filter((own) => own.parent && this.#canvas.findRoot(own) === root) as Element[];
    return boxAround(drawn.map(boxOf));
  }

  #markOnView(): void {
    if (!this.#isLarge) return;
    const view = this.#canvas.viewbox();
    this.#canvas.getContainer().classList.toggle('is-far', view.scale < FAR_ZOOM);
    const meets = (box: Box, axis: 'x' | 'y', side: 'width' | 'height'): boolean =>
      box[axis] - OVERHANG < view[axis] + view[side] && view[axis] < box[axis] + box[side] + OVERHANG;
    this.#registry.forEach((element, gfx) => {
      if (!element.parent) return;
      const box = boxOf(element as Element);
      gfx.classList.toggle('on-view', meets(box, 'x', 'width') && meets(box, 'y', 'height'));
    });
  }

  #centreOn(x: number, y: number, zoom: number): void {
    const [{ outer }, middle] = [this.#canvas.viewbox(), centreOf(this.#room())];
    const [width, height] = [outer.width / zoom, outer.height / zoom];
    this.#canvas.viewbox({ x: x - middle.x / zoom, y: y - middle.y / zoom, width, height });
  }

  /** The part of the canvas that no bar covers, in pixels. */
  #room(): Box {
    const { width, height } = this.#canvas.viewbox().outer;
    return { x: this.#side, y: MARGIN.top, width: width - 2 * this.#side, height: height - MARGIN.top - MARGIN.bottom };
  }
}

function boxOf(element: Element): Box {
  return element.waypoints ? boxAround(element.waypoints) : (element as Shape);
}
