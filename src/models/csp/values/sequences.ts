import { circular, Fault, Lazy, requireRoom } from './fault.ts';
import { compare, compareLists, Composite, forced, RANK, type Value } from './value.ts';

// `Feed` and `Halves` are classes because V8 puts all objects of one literal on its old heap once many of them have lasted,
// while most sequences last for one call. With literals, Casper's guessing scripts take three times the memory.

/** The members made so far, and where further ones come from. */
class Feed {
  made: Value[];
  /** Lists all members from the first. Undefined once all are made. */
  source: (() => Iterator<Value>) | undefined;
  running: Iterator<Value> | undefined;
  /** Why the source cannot be asked: it is at work, or it has met a fault. */
  obstacle: (() => unknown) | undefined;

  constructor(made: readonly Value[], source?: () => Iterator<Value>) {
    this.made = source ? made.slice() : (made as Value[]);
    this.source = source;
  }
}

class Halves {
  readonly left: Sequence;
  readonly right: Lazy<Sequence>;

  constructor(left: Sequence, right: () => Sequence) {
    this.left = forced(left);
    this.right = new Lazy(right);
  }
}

const MAX_SPELT = 2000;
const NONE: readonly Value[] = [];

const whileRunning = (): unknown => circular('A sequence');

function resumed(source: Iterator<Value>, done: number): Iterator<Value> {
  for (let count = 0; count < done; count++) source.next();
  return source;
}

/** A sequence, which may be lazy and endless. */
export class Sequence extends Composite {
  readonly #feed: Feed;
  readonly #from: number;
  #halves: Halves | undefined;
  #items: readonly Value[] | undefined;

  private constructor(feed: Feed, from: number) {
    super();
    this.#feed = feed;
    this.#from = from;
    if (from === 0 && !feed.source) this.#items = feed.made;
  }

  static of(this: void, items: readonly Value[]): Sequence {
    return new Sequence(new Feed(items), 0);
  }

  static lazy(this: void, source: () => Iterator<Value>): Sequence {
    return new Sequence(new Feed(NONE, source), 0);
  }

  static join(this: void, left: Sequence, right: Sequence): Sequence {
    if (forced(left).#feed.source || forced(right).#feed.source) return Sequence.joinLater(left, () => right);
    requireRoom(left.items.length + right.items.length);
    return Sequence.of(left.items.concat(right.items));
  }

  /** A chain of these, as a recursive function makes on either side, is walked in a loop. */
  static joinLater(this: void, first: Sequence, second: () => Sequence): Sequence {
    const halves = new Halves(first, second);
    const joined = Sequence.lazy(() => Sequence.#chain(halves));
    joined.#halves = halves;
    return joined;
  }

  static *#chain({ left, right }: Halves): Generator<Value> {
    const later = [right];
    for (let next = left, links = 0; ; requireRoom(++links)) {
      if (next.#halves && next.#feed.source) {
        later.push(next.#halves.right);
        next = next.#halves.left;
        continue;
      }
      yield* next;
      if (later.length === 0) return;
      next = forced(later.pop()!.value);
    }
  }

  get items(): readonly Value[] {
    if (this.#items) return this.#items;
    this.has(Infinity);
    return (this.#items = this.#from === 0 ? this.#feed.made : this.#feed.made.slice(this.#from));
  }

  get rank(): number {
    return RANK.sequence;
  }

  override get isSpelt(): boolean {
    return !this.has(MAX_SPELT);
  }

  /** Whether there is a member at this index. */
  has(index: number): boolean {
    const feed = this.#feed;
    while (feed.source && feed.made.length <= this.#from + index) {
      if (feed.obstacle) throw feed.obstacle();
      requireRoom(feed.made.length);
      feed.obstacle = whileRunning;
      try {
        const next = (feed.running ??= resumed(feed.source(), feed.made.length)).next();
        if (next.done) [feed.made, feed.source, feed.running] = [feed.made.slice(), undefined, undefined];
        else feed.made.push(next.value);
        feed.obstacle = undefined;
      } catch (error) {
        // A limit ends only this check. The next one that needs the sequence starts its source again.
        feed.obstacle = error instanceof Fault ? () => error : undefined;
        feed.running = undefined;
        throw error;
      }
    }
    return this.#from + index < feed.made.length;
  }

  /** Only after `has`. */
  at(index: number): Value {
    return this.#feed.made[this.#from + index];
  }

  /** The first members, without working out any more. */
  made(count: number): Value[] {
    return this.#feed.made.slice(this.#from, this.#from + count);
  }

  drop(count: number): Sequence {
    return new Sequence(this.#feed, this.#from + count);
  }

  /** Looks no further than the first difference, so one of the two may be endless. */
  override compareTo(other: Composite): number {
    if (!(other instanceof Sequence)) return super.compareTo(other);
    if (this.#items && other.#items) return compareLists(this.#items, other.#items);
    for (let index = 0; ; index++) {
      if (!this.has(index)) return other.has(index) ? -1 : 0;
      if (!other.has(index)) return 1;
      const order = compare(this.at(index), other.at(index));
      if (order !== 0) return order;
    }
  }

  [Symbol.iterator](): Iterator<Value> {
    return this.#items?.values() ?? this.#members();
  }

  *#members(): Generator<Value, void> {
    for (let index = 0; this.has(index); index++) yield this.at(index);
  }
}

export function* concatenated(sequences: Sequence): Generator<Value> {
  for (const sequence of forced(sequences)) yield* forced(sequence as Sequence);
}

export function stringOf(text: string): Sequence {
  return Sequence.of(Array.from(text));
}

export function* counting(from: number, to = Infinity): Generator<number> {
  for (let number = from; number <= to; number++) yield number;
}
