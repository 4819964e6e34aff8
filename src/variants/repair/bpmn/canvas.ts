import { type Box, centreOf, middleOf, type Point } from '../../../base/geometry.ts';
import { overlaps, routeBetween, routeToHost, stretchesOfLine } from './route.ts';

interface CanvasShape {
  readonly box: Box;
  readonly label?: Box;
  /** A pool, lane, group or opened sub-process, which grows when room is made in it. */
  readonly isFrame: boolean;
  /** An opened sub-process: what is drawn in it belongs to it. */
  readonly isOpened?: boolean;
  /** The activity that a boundary event sits on. */
  readonly host?: string;
}

export interface CanvasLine {
  source: string;
  target: string;
  points: Point[];
  readonly label?: Box;
  readonly isMessage: boolean;
  /** It runs from right to left. */
  readonly isBackward?: boolean;
  /** Set if it has to be routed again. */
  isLoose?: boolean;
}

const GAP = 45;
const MARGIN = 14;
/** Anything narrower is an event, and has its name below it. */
const EVENT_WIDTH = 45;
const LABEL_HEIGHT = 24;
/** The band with the name of a lane or pool, and a little more. */
const HEADER = 45;

/** One plane of a diagram, in which the process runs from left to right. */
export class PlaneCanvas {
  readonly shapes = new Map<string, CanvasShape>();
  readonly lines = new Map<string, CanvasLine>();
  /** Shapes that wait for a place, and are in nobody's way; each with the shape that carries it. */
  readonly #lifted = new Map<string, string>();

  /**
   * Puts a shape within `frame`, in the first free row of `rows` or else the nearest other. With `after` it goes to the
   * right of that, and what is further right makes room.
   */
  place(id: string, frame: Box | undefined, rows: readonly number[], after?: Box, before?: Box): void {
    const { box } = this.shapes.get(id)!;
    const x = after ? Math.max(after.x + after.width + GAP, (frame?.x ?? -Infinity) + HEADER) : box.x;
    const spotAt = (y: number): Box => ({ ...box, x, y: y - box.height / 2 });
    const fits = (y: number): boolean =>
      !frame || (y - box.height / 2 >= frame.y + 4 && y + box.height / 2 <= frame.y + frame.height - 4);
    const first = rows.find(fits) ?? centreOf(frame!).y;
    const steps = Array.from({ length: 40 }, (_, at) => first + (at % 2 ? -10 : 10) * ((at >> 1) + 1));
    const choices = [...rows, first, ...steps].filter(fits);
    const isFree = (row: number, minds: (stretch: Box) => boolean): boolean =>
      this.#isFree(spotAt(row), frame, minds) && (!!after || this.#hasRoomForLabels(spotAt(row)));
    const end = x + box.width + GAP;
    const isTight = (before && before.x > after!.x && before.x < end) || (frame && frame.x + frame.width < end);
    if (after && (isTight || !isFree(first, (stretch) => !isAcross(stretch))))
      this.#makeRoom('x', after.x + after.width, end);
    let y = choices.find((row) => isFree(row, () => true)) ?? choices.find((row) => isFree(row, isAcross));
    if (y === undefined) {
      const floor = frame
        ? frame.y + frame.height - 2
        : Math.max(...this.#solids(undefined).map((own) => own.y + own.height));
      this.#makeRoom('y', floor, floor + box.height + 2 * MARGIN + (box.width < EVENT_WIDTH ? LABEL_HEIGHT : 0));
      y = floor + MARGIN + box.height / 2;
    }
    this.#move(id, { x: x - box.x, y: y - centreOf(box).y });
  }

  /** Puts a shape on the way back from one gateway to an earlier one: between the two, in a row of its own. */
  placeBetween(id: string, frame: Box | undefined, left: Box, right: Box): void {
    const { box } = this.shapes.get(id)!;
    const start = left.x + left.width;
    if (right.x < start + box.width + 2 * MARGIN) this.#makeRoom('x', start + 1, start + box.width + 2 * MARGIN);
    const x = (start + right.x - box.width) / 2;
    const [row, pitch] = [centreOf(left).y, box.height + 3 * MARGIN];
    const below = left.y + left.height + MARGIN;
    const spotAt = (y: number): Box => ({ ...box, x, y: y - box.height / 2 });
    const free = [1, -1, 2, -2]
      .map((rows) => row + rows * pitch)
      .find((y) => (!frame || holds(frame, spotAt(y))) && this.#isFree(spotAt(y), frame, () => true));
    if (free === undefined) this.#makeRoom('y', below, below + pitch + MARGIN);
    this.#move(id, { x: x - box.x, y: (free ?? below + MARGIN + box.height / 2) - centreOf(box).y });
  }

  routeLooseLines(): void {
    for (const line of this.lines.values()) {
      const [from, to] = [this.shapes.get(line.source)?.box, this.shapes.get(line.target)?.box];
      if (!line.isLoose || !from || !to) continue;
      const ends = line.isMessage ? [] : [from, to];
      const shapes = [...new Set([...this.#solids(from, to), ...ends])];
      const lines = [...this.lines.values()]
        .filter((other) => !other.isLoose)
        .map(({ points, source, target, isMessage }) => ({
          points,
          isFriend:
            !isMessage &&
            !line.isMessage &&
            (target === line.target ? source !== line.source : !!line.isBackward && source === line.source),
        }));
      const course = line.isMessage ? 'upright' : line.isBackward ? 'backward' : 'forward';
      const isRetry = this.shapes.get(line.source)!.host === line.target;
      line.points = isRetry ? routeToHost(from, to) : routeBetween(from, to, { shapes, lines }, course);
      line.isLoose = false;
      // A request and its answer would lie on each other.
      const isReverse = ({ points }: { points: readonly Point[] }): boolean =>
        JSON.stringify(points.toReversed()) === JSON.stringify(line.points);
      if (line.isMessage && lines.some(isReverse)) line.points = line.points.map(({ x, y }) => ({ x: x + MARGIN, y }));
      if (line.label)
        Object.assign(line.label, labelSpot(line.label, line.isMessage ? line.points : line.points.slice(0, 3)));
    }
  }

  /** What a line or shape must keep off: every step, and each small frame that holds none of these boxes. */
  #solids(...within: (Box | undefined)[]): Box[] {
    const isClosed = (box: Box): boolean => box.width < 600 && !within.some((own) => own && overlaps(own, box));
    return [...this.shapes].flatMap(([id, { box, isFrame }]) =>
      this.#lifted.has(id) || (isFrame && !isClosed(box)) ? [] : box,
    );
  }

  #isFree(spot: Box, frame: Box | undefined, minds: (stretch: Box) => boolean): boolean {
    const lines = [...this.lines.values()].filter(({ isLoose }) => !isLoose);
    const frames = [...this.shapes].flatMap(([id, shape]) => (shape.isFrame && !this.#lifted.has(id) ? shape : []));
    const isForeign = ({ box, isOpened }: CanvasShape): boolean =>
      isOpened ? !(frame && holds(box, frame)) : !holds(box, spot);
    return (
      !this.#solids(spot).some((box) => overlaps(spot, box, MARGIN)) &&
      !frames.some((shape) => overlaps(spot, shape.box, shape.isOpened ? MARGIN : 0) && isForeign(shape)) &&
      !lines.some(({ points }) =>
        stretchesOfLine(points).some((stretch) => minds(stretch) && overlaps(spot, stretch, 4)),
      )
    );
  }

  /** For the labels round a shape that starts a new row, and for its own. */
  #hasRoomForLabels(spot: Box): boolean {
    const named = { ...spot, height: spot.height + (spot.width < EVENT_WIDTH ? LABEL_HEIGHT : 0) };
    const labels = [...this.shapes].flatMap(([id, { label }]) => (label?.width && !this.#lifted.has(id) ? label : []));
    return ![...labels, ...this.#solids(spot)].some((box) => overlaps(named, box));
  }

  /** Moves a shape with all that is in it or on it. */
  #move(id: string, by: Point): void {
    const riders = new Set([id]);
    for (const [other, carrier] of this.#lifted) if (carrier === id) riders.add(other);
    for (const [other, { host }] of this.shapes) if (host !== undefined && riders.has(host)) riders.add(other);
    for (const rider of riders) {
      const { box, label } = this.shapes.get(rider)!;
      for (const part of [box, label]) shift(part, by);
      this.#lifted.delete(rider);
    }
    for (const line of this.lines.values()) {
      const ends = [line.source, line.target].filter((end) => riders.has(end));
      if (ends.length === 2 && !ends.includes(id)) for (const part of [...line.points, line.label]) shift(part, by);
      else if (ends.length > 0) line.isLoose = true;
    }
  }

  /** Takes a shape off the canvas until it is placed, with all that is in it. */
  lift(id: string): void {
    const own = this.shapes.get(id)!;
    for (const [other, { box, host }] of this.shapes) {
      if (other !== id && host !== id && !(own.isFrame && holds(own.box, box))) continue;
      this.#lifted.set(other, id);
    }
    for (const line of this.lines.values())
      line.isLoose ||=
        line.source === id || line.target === id || this.#lifted.has(line.source) !== this.#lifted.has(line.target);
  }

  /** As the space tool of a modeller: all that lies beyond `cut` moves on, until it is clear of `end`. */
  #makeRoom(axis: 'x' | 'y', cut: number, end: number): void {
    const size = axis === 'x' ? 'width' : 'height';
    const standing = [...this.shapes].filter(([id]) => !this.#lifted.has(id));
    const isBeyond = ({ box, isFrame, host }: CanvasShape): boolean =>
      this.shapes.has(host!) ? isBeyond(this.shapes.get(host!)!) : (isFrame ? box[axis] : centreOf(box)[axis]) > cut;
    const moving = new Set(standing.filter(([, shape]) => isBeyond(shape)).map(([id]) => id));
    const starts = [...moving].map((id) => this.shapes.get(id)!.box[axis]);
    const by = { x: 0, y: 0, [axis]: Math.ceil(end - Math.min(axis === 'x' ? cut + GAP : cut, ...starts)) };
    for (const [id, { box, label, isFrame }] of standing) {
      if (moving.has(id)) for (const part of [box, label]) shift(part, by);
      else if (isFrame && box[axis] + box[size] > cut) box[size] += by[axis];
    }
    for (const line of this.lines.values()) {
      if (line.isLoose || this.#lifted.has(line.source)) continue;
      const { points } = line;
      const moves = points.map((point) => point[axis] > cut);
      for (const [end, at, next] of [
        [line.source, 0, 1],
        [line.target, points.length - 1, points.length - 2],
      ] as const) {
        // Some tools write the origin for an end that they leave to the reader.
        if (this.shapes.get(end)?.isFrame !== false || (points[at].x === 0 && points[at].y === 0)) continue;
        moves[at] = moving.has(end);
        const isFree = points.length > 2 || this.shapes.get(at === 0 ? line.target : line.source)?.isFrame;
        if (isFree && Math.abs(points[at][axis] - points[next][axis]) < 2) moves[next] = moves[at];
      }
      // A stretch that was straight must not be left askew.
      line.isLoose = points.some(
        (point, at) => at > 0 && moves[at] !== moves[at - 1] && Math.abs(point[axis] - points[at - 1][axis]) < 2,
      );
      for (const [at, point] of points.entries()) if (moves[at]) shift(point, by);
      if (line.label && centreOf(line.label)[axis] > cut && (moves[0] || line.label[axis] > cut + GAP))
        shift(line.label, by);
    }
  }
}

function isAcross({ width, height }: Box): boolean {
  return height < 2 && width > 0;
}

function shift(item: Point | undefined, by: Point): void {
  if (item) [item.x, item.y] = [item.x + by.x, item.y + by.y];
}

function holds(outer: Box, inner: Box): boolean {
  const [right, bottom] = [outer.x + outer.width, outer.y + outer.height];
  return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.width <= right && inner.y + inner.height <= bottom;
}

/** Above a stretch that runs across, or beside one that runs up or down. */
function labelSpot({ width, height }: Box, points: readonly Point[]): Point {
  const { x, y } = middleOf(points);
  return points[points.length >> 1].y === y ? { x: x - width / 2, y: y - height - 4 } : { x: x + 6, y: y - height / 2 };
}
