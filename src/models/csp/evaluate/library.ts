import type { Sources } from '../syntax/sources.ts';
import { PROCESS_FUNCTIONS } from '../types/builtins.ts';
import type { Site } from '../values/fault.ts';
import { make, Process, recursive, SKIP, STOP } from '../values/process.ts';
import { Sequence } from '../values/sequences.ts';
import { NO_VALUES, setOf, ValueSet } from '../values/sets.ts';
import { show } from '../values/show.ts';
import { Closure, compare, forced, Tuple, type Value, ValueTable } from '../values/value.ts';
import { CONSTANTS, evaluationFault, FUNCTIONS, imageUnder, pairsOf, transpose } from './builtins.ts';
import type { Runtime } from './runtime.ts';

type Builtin = (...args: never[]) => Value;

const offering = (events: readonly Value[], next: Process): Process =>
  make('offers', [false, ...events.flatMap((event) => [event, next])]);

/** The built-in names, and above all the processes, which need sites to be known by. */
export class Library {
  readonly #runtime: Runtime;
  readonly #sources: Sources;
  readonly #sites = new Map<string, Site>();
  readonly #values = new Map<string, Value>();

  constructor(runtime: Runtime, sources: Sources) {
    this.#runtime = runtime;
    this.#sources = sources;
  }

  /** Any built-in but `Events` and those of Timed sections. */
  value(name: string): Value {
    if (!this.#values.has(name)) this.#values.set(name, this.#create(name));
    return this.#values.get(name)!;
  }

  /** What the name means in a Timed section. */
  timed(name: string, tock: Value): Value {
    if (name.endsWith('STOP')) return make('offers', [tock]);
    if (name.endsWith('SKIP')) return this.#timedSkip(tock);
    if (name === 'WAIT')
      return new Closure(this.#site(name), [tock], (n: number) => this.delayed(tock, n, this.#timedSkip(tock)));
    return new Closure(this.#site(name), [tock], (process: Process) =>
      this.withTauPriority(process, new ValueSet([tock])),
    );
  }

  delayed(tock: Value, time: number, next: Process): Process {
    if (time <= 0) return next;
    return recursive(this.#site('delay'), [tock, time, next], () =>
      offering([tock], this.delayed(tock, time - 1, next)),
    );
  }

  withTauPriority(process: Process, events: ValueSet): Process {
    return this.#applied('prioritise', process, Sequence.of([NO_VALUES, events]));
  }

  #timedSkip(tock: Value): Process {
    return recursive(this.#site('TSKIP'), [tock], (self) => make('choice', [NO_VALUES, offering([tock], self), SKIP]));
  }

  #site(name: string): Site {
    if (!this.#sites.has(name)) this.#sites.set(name, this.#runtime.site(this.#sources, -1, name));
    return this.#sites.get(name)!;
  }

  #applied(name: string, process: Process, ...more: Value[]): Process {
    return make('function', [process, ...more], this.#site(name));
  }

  #create(name: string): Value {
    const site = this.#site(name);
    if (name === 'DIV') return recursive(site, [], (self) => make('internal', [self]));
    if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name]();
    return new Closure(site, [], Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : this.#function(name, site));
  }

  #function(name: string, site: Site): Builtin {
    if (PROCESS_FUNCTIONS.includes(name) || name.endsWith('_watchdog')) {
      return (process: Process, ...more: Value[]) => this.#applied(name, process, ...more);
    }
    switch (name) {
      case 'relational_image':
        return (relation: ValueSet) => new Closure(site, [relation], imageUnder(relation));
      case 'relational_inverse_image':
        return (relation: ValueSet) => new Closure(site, [relation], imageUnder(transpose(relation)));
      case 'RUN':
        return (events: ValueSet) => recursive(site, [forced(events)], (self) => offering(events.items, self));
      case 'CHAOS':
        return (events: ValueSet) =>
          recursive(site, [forced(events)], (self) => make('timeout', [offering(events.items, self), STOP]));
      case 'loop':
        return (process: Process) => recursive(site, [forced(process)], (self) => make('sequence', [process, self]));
      case 'prioritise':
      case 'prioritise_nocache':
        return (process: Process, levels: Sequence) => {
          if (levels.items.length > 0) return this.#applied('prioritise', process, levels);
          throw evaluationFault('prioritise needs at least one set of events.', 'Start the sequence with {}.');
        };
      case 'prioritisepo':
        return (process: Process, events: ValueSet, order: ValueSet, maximal: ValueSet) =>
          this.#applied(name, process, events, closedOrder(events, order, maximal), maximal);
      default:
        return (capacity: number, ...rest: Value[]) => buffer(site, capacity, rest.pop() as ValueSet, rest);
    }
  }
}

/** The transitive closure of pairs of a higher and a lower event. */
function closedOrder(events: ValueSet, order: ValueSet, maximal: ValueSet): ValueSet {
  const lower = imageUnder(order);
  const pairs: Value[] = [];
  for (const high of setOf(pairsOf(order).flat()).items) {
    if (!events.has(high)) throw evaluationFault(`${show(high)} is ordered but not prioritised.`, 'Add it to the set.');
    const below = new ValueTable<Value>();
    for (const low of lower(high).items) below.add(low);
    for (const low of below.values) {
      if (compare(low, high) === 0 || maximal.has(low)) {
        const what = maximal.has(low) ? `is maximal, yet below ${show(high)}` : 'is below itself';
        throw evaluationFault(`${show(low)} ${what}.`, 'Remove a pair from the order.');
      }
      pairs.push(new Tuple([high, low]));
      for (const next of lower(low).items) below.add(next);
    }
  }
  return setOf(pairs);
}

/**
 * A queue between the inputs and outputs that `links` pairs. With one signal, an input into the full queue leads to that
 * event and then to divergence. With two, the first is offered while the queue is full and the second while it is empty.
 */
function buffer(site: Site, capacity: number, links: ValueSet, signals: Value[]): Process {
  const pairs = pairsOf(links);
  if (capacity <= 0) throw evaluationFault('A buffer needs room for one item.', 'Give it a capacity of 1 or more.');
  if (setOf([...pairs.flat(), ...signals]).items.length < 2 * pairs.length + signals.length) {
    throw evaluationFault('An event has two roles in this buffer.', 'Use each event once.');
  }
  const broken = recursive(site, [], (self) => make('internal', [self]));
  const holding = (queue: Value[]): Process =>
    recursive(site, [capacity, links, new Tuple(signals), new Tuple(queue)], (self) => {
      const isFull = queue.length === capacity;
      const offers = queue.length > 0 ? [queue[0], holding(queue.slice(1))] : [];
      for (const [input, output] of pairs) {
        if (!isFull) offers.push(input, holding([...queue, output]));
        else if (signals.length === 1) offers.push(input, offering(signals, broken));
      }
      if (signals.length === 2 && (isFull || queue.length === 0)) offers.push(signals[isFull ? 0 : 1], self);
      return make('offers', [false, ...offers]);
    });
  return holding([]);
}
