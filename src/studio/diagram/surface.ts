import type Canvas from 'diagram-js/lib/core/Canvas.js';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry.js';
import type EventBus from 'diagram-js/lib/core/EventBus.js';
import type Selection from 'diagram-js/lib/features/selection/Selection.js';
import type { Element, Shape } from 'diagram-js/lib/model/Types.js';
import { extrasOf, type Mark, noteOn } from './mark.ts';
import { svg } from './svg.ts';

/** Between the ids in the user's file and those in the diagram. */
export interface Ids {
  drawn(this: void, id: string): string;
  own(this: void, id: string): string;
}

export interface Services {
  get<T>(name: string): T;
}

const BEFORE_ALL = 10_000;
const EDITING_EVENTS = [
  'element.dblclick',
  'element.contextmenu',
  'bendpoint.move.start',
  'connectionSegment.move.start',
];
/** Room for the bars that float over the canvas. */
const MARGIN = { top: 76, side: 36, bottom: 110 };
/** Room for the palette, and for the pad beside the last element. */
const EDITING_MARGIN = 124;
const LEAST_FITTED_ZOOM = 0.2;
const LEGIBLE_ZOOM = 0.7;

/** What the BPMN and net editors share: marks, the viewport, clicks, and the switch that allows edits. */
export class Surface {
  onEdit: () => void = () => {};
  onActivate: (id: string) => void = () => {};
  onHover: (id: string | undefined, at?: DOMRect) => void = () => {};
  readonly canvas: Canvas;
  readonly events: EventBus;
  readonly ids: Ids;
  readonly #registry: ElementRegistry;
  readonly #selection: Selection;
  /** What is drawn now, so that only changes touch the page. */
  readonly #painted = new Map<string, { key: string; gfx: Element['gfx']; classes: string[]; extras: SVGElement }>();
  #isEditable = false;
  /** Whether the whole diagram is on view as `fit` left it, so that it should be fitted again when the room changes. */
  #isFitted = false;

  constructor(services: Services, ids: Ids) {
    this.ids = ids;
    this.canvas = services.get('canvas');
    this.#registry = services.get('elementRegistry');
    this.#selection = services.get('selection');
    const events = (this.events = services.get<EventBus>('eventBus'));
    const unlessEditable = (): false | undefined => (this.#isEditable ? undefined : false);
    events.on(EDITING_EVENTS, BEFORE_ALL, unlessEditable);
    events.on('keyboard.keydown', BEFORE_ALL, ({ keyEvent }: { keyEvent: KeyboardEvent }) => {
      // Stopping it by returning false would also keep the Tab key from moving on.
      return this.#isEditable || keyEvent.key.startsWith('Arrow') ? undefined : null;
    });
    events.on('element.mousedown', BEFORE_ALL, (event: { element: unknown }) => {
      // A drag then moves the view, as it does on the background.
      if (!this.#isEditable) event.element = this.canvas.getRootElement();
    });
    events.on('element.click', BEFORE_ALL, ({ element }: { element: Element }) => {
      if (!this.#isEditable) this.onActivate(this.#idOf(element));
      return unlessEditable();
    });
    events.on('element.hover', ({ element, gfx }: { element: Element; gfx: SVGElement }) =>
      this.onHover(this.#idOf(element), (gfx.querySelector('.djs-visual') ?? gfx).getBoundingClientRect()),
    );
    events.on(['element.out', 'canvas.viewbox.changing'], () => this.onHover(undefined));
    events.on(
      'commandStack.changed',
      ({ trigger }: { trigger: string }) => void (trigger !== 'clear' && this.onEdit()),
    );
    events.on(['canvas.viewbox.changing', 'commandStack.changed'], () => void (this.#isFitted = false));
    const resizes = new ResizeObserver(() => (this.#isFitted ? this.fit() : this.canvas.resized()));
    resizes.observe(this.canvas.getContainer());
    events.on('diagram.destroy', () => resizes.disconnect());
    events.on('diagram.clear', () => this.#painted.clear());
  }

  set isEditable(isEditable: boolean) {
    if (isEditable === this.#isEditable) return;
    this.#isEditable = isEditable;
    this.#selection.select([]);
    if (this.#isFitted) this.fit();
  }

  find(id: string): Element | undefined {
    return this.#registry.get(this.ids.drawn(id)) as Element | undefined;
  }

  /** The element, or the closed sub-process that it is in, if one of them is on view. */
  findOnView(id: string): Element | undefined {
    let element = this.find(id);
    while (element && this.canvas.findRoot(element) !== this.canvas.getRootElement()) {
      const owner = this.#registry.get(this.canvas.findRoot(element)?.businessObject?.id) as Element | undefined;
      element = owner?.parent && owner;
    }
    return element?.parent && element;
  }

  graphicsOf(element: Element): SVGElement {
    return this.#registry.getGraphics(element);
  }

  mark(marks: ReadonlyMap<string, Mark>): void {
    // Notes have a layer of their own, so that no flow runs over their words.
    this.canvas.getLayer('notes', 5).replaceChildren(
      ...[...marks].flatMap(([id, { note }]) => {
        const shape = note && this.findOnView(id);
        return note && shape ? [noteOn(shape as Shape, id, note)] : [];
      }),
    );
    for (const id of new Set([...this.#painted.keys(), ...marks.keys()])) {
      const [mark, old, element] = [marks.get(id), this.#painted.get(id), this.find(id)];
      const gfx = element?.parent && this.graphicsOf(element);
      const key = JSON.stringify([mark, element?.width, element?.height]);
      if (old && old.key === key && old.gfx === gfx) continue;
      old?.gfx.classList.remove(...old.classes);
      old?.extras.remove();
      this.#painted.delete(id);
      if (!mark || !element || !gfx) continue;
      const extras = svg('g', { class: 'extras' }, ...(element.waypoints ? [] : extrasOf(element as Shape, mark)));
      gfx.append(extras);
      gfx.classList.add(...mark.classes);
      if (mark.description) {
        Object.assign(gfx, { role: 'button', ariaLabel: mark.description, tabIndex: 0 });
        gfx.dataset.task = id;
      }
      this.#painted.set(id, { key, gfx, classes: mark.classes, extras });
    }
  }

  zoomBy(factor: number): void {
    this.canvas.zoom(Math.min(4, Math.max(0.05, this.canvas.zoom() * factor)));
  }

  /** `legibly` shows only the left end of a diagram that is too large to read whole. */
  fit(legibly = false): void {
    this.canvas.resized();
    const { inner, outer } = this.canvas.viewbox(false as never);
    const left = this.#isEditable ? EDITING_MARGIN : MARGIN.side;
    const [width, height] = [outer.width - 2 * left, outer.height - MARGIN.top - MARGIN.bottom];
    if (width <= 0 || height <= 0) return;
    const whole = Math.min(1.15, width / inner.width, height / inner.height);
    const zoom = legibly && whole < LEAST_FITTED_ZOOM ? LEGIBLE_ZOOM : whole;
    this.canvas.viewbox({
      x: inner.x - (left + Math.max(0, width - inner.width * zoom) / 2) / zoom,
      y: inner.y - (MARGIN.top + (height - inner.height * zoom) / 2) / zoom,
      width: outer.width / zoom,
      height: outer.height / zoom,
    });
    this.#isFitted = zoom === whole;
  }

  /** Steps into or out of a closed sub-process, if need be. */
  reveal(id: string): void {
    const element = this.find(id);
    if (element?.parent) this.canvas.scrollToElement(element, { top: 60, right: 20, bottom: 90, left: 20 });
  }

  #idOf(element: Element): string {
    return this.ids.own((element.labelTarget ?? element).id);
  }
}
