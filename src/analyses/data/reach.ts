import type { Budget } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import type { VariableWrite } from '../../models/data/variables.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { searchable } from '../behaviour/overlap.ts';
import type { StateSpace } from '../behaviour/state-space.ts';
import { type DataValues, type Handing, isSure } from './handovers.ts';
import { COPIED, OPAQUE, type ValueOrigin } from './holders.ts';
import type { DataWay } from './result.ts';
import { Tracer } from './trace.ts';
import type { Arrival } from './value-trace.ts';

/** Up to this size all variables and observers share the whole state space. Above it each has a reduced one. */
const SHARED_STATES = { least: 5000, forEachMove: 20 };

/** A value, or something made from it, gets to an observer's task or message, or to a condition. */
export interface Reach extends Arrival, Pick<DataWay, 'by'> {
  readonly origin: ValueOrigin;
  /** The variable that has it there. */
  readonly holder: number;
  readonly element: number;
  /** Of the element, or of the message. */
  readonly id: string;
  readonly space: StateSpace;
  /** If the origin is not the variable in question: that is copied or computed from it, or a choice ties the two. */
  readonly source?: 'copied' | 'computed' | 'related';
}

/** All that is told of a reach. */
export type DataLead = Pick<Reach, 'origin' | 'writes' | 'holder' | 'by' | 'id' | 'source'>;

/** Finds where the values of variables get to. */
export class Reaches {
  readonly #behaviour: Behaviour;
  readonly #values: DataValues;
  readonly #tracer: Tracer;
  readonly #origins: ReadonlyMap<number, readonly ValueOrigin[]>;
  readonly #movesOf: ReadonlyMap<number, readonly number[]>;

  constructor(behaviour: Behaviour, values: DataValues) {
    this.#behaviour = behaviour;
    this.#values = values;
    this.#tracer = new Tracer(behaviour.net!, values);
    this.#origins = groupBy(this.#tracer.origins, ({ variable }) => variable);
    this.#movesOf = groupBy(behaviour.moves.keys(), (move) => behaviour.moves[move].element);
  }

  /** The variable, and all that is made from it. */
  holdersOf(variable: number): number[] {
    return [...this.#tracer.holdersOf(variable)];
  }

  /** The elements that write, read or test the variable, or anything that is made from it. */
  usersOf(variable: number): number[] {
    const holders = this.holdersOf(variable).map((holder) => this.#values.variables[holder]);
    return holders.flatMap(({ writes, reads, tests }) => [...writes, ...reads, ...tests].map(({ element }) => element));
  }

  /** The variables of which this one may be a copy. */
  sourcesOf(variable: number): number[] {
    const copied = (one: number): number[] =>
      this.#values.variables[one].writes.flatMap(({ how, from }) => (how === 'copy' ? from : []));
    return [...closure([variable], copied)].filter((one) => one !== variable);
  }

  /** The variables that copies, tables and expressions make this one from, and whether an expression lies on the way. */
  ancestorsOf(variable: number): Map<number, { isComputed: boolean }> {
    const writesOf = (one: number): readonly VariableWrite[] =>
      this.#values.variables[one].writes.filter(({ how }) => how !== 'free');
    const madeFrom = (one: number): number[] => writesOf(one).flatMap(({ from }) => from);
    const all = closure([variable], madeFrom);
    const inputs = [...all].flatMap(writesOf).flatMap(({ how, from }) => (how === 'computed' ? from : []));
    const computed = closure(inputs, madeFrom);
    all.delete(variable);
    return new Map([...all].map((one) => [one, { isComputed: computed.has(one) }]));
  }

  /** Whether the value of this reach, or something made from it, may also get into the variable. */
  feeds({ origin, space }: Reach, variable: number, budget: Budget): boolean {
    const { writes, cells } = this.#values.variables[variable];
    const moves = writes.flatMap(({ element }) => this.#movesOf.get(element) ?? []);
    const trace = this.#tracer.trace(origin, moves, space, budget);
    return moves.some((move) =>
      (['before', 'after'] as const).some((when) => trace.arrivals(when, move, cells).length > 0),
    );
  }

  /** The same reach, with a run in which its value is also copied to the variable, if there is one. */
  sharedWith(variable: number, reach: Reach, handings: readonly Handing[], budget: Budget): Reach | undefined {
    const moves = new Set(handings.flatMap(({ id, by, move }) => (id === reach.id && by === reach.by ? move : [])));
    const isHanded = (move: number, before: readonly number[], after: readonly number[]): boolean =>
      moves.has(move) && (reach.by === 'entry' ? after : before).includes(reach.cell);
    const route = this.#tracer.runSharing(reach.origin, variable, isHanded, reach.space, budget);
    return route && { ...reach, route: () => route, source: 'copied' };
  }

  /** `handings` are those of one observer, by variable. */
  of(variable: number, handings: ReadonlyMap<number, readonly Handing[]>, budget: Budget): Reach[] {
    const behaviour = searchable(this.#behaviour, 'values', budget);
    const holders = this.holdersOf(variable);
    const handed = holders.flatMap((holder) => handings.get(holder) ?? []);
    const tests = holders.flatMap((holder) =>
      this.#values.variables[holder].tests.map((test) => ({ ...test, holder })),
    );
    if (handed.length + tests.length === 0) return [];
    const movesOf = (element: number): readonly number[] => this.#movesOf.get(element) ?? [];
    const ordered = (): number[] => [
      ...new Set([...this.usersOf(variable).flatMap(movesOf), ...handed.map(({ move }) => move)]),
    ];
    const shared = Math.max(SHARED_STATES.least, SHARED_STATES.forEachMove * behaviour.moves.length);
    const space = behaviour.spaceWithin!(shared, budget) ?? behaviour.reducedSpace!(ordered(), budget);
    const asked = [...handed.map(({ move }) => move), ...tests.flatMap(({ element }) => movesOf(element))];
    return (this.#origins.get(variable) ?? []).flatMap((origin) => {
      const trace = this.#tracer.trace(origin, asked, space, budget);
      const handedOver = handed.flatMap(({ move, variable: holder, by, id }): Reach[] => {
        const { element } = behaviour.moves[move];
        if (by === 'entry' && origin.write?.element !== element) return [];
        // A message carries the variables of its sender.
        const cells = by === 'message' ? this.#values.variables[holder].cells : this.#values.cellsAt(move, holder);
        return trace.arrivals(by === 'entry' ? 'after' : 'before', move, cells).map((one) => {
          const fidelity = isSure({ by }) ? one.fidelity : OPAQUE;
          return { ...one, fidelity, by, id, element, holder, origin, space };
        });
      });
      const tested = tests.flatMap(({ element, holder, isExact }) => {
        const arrivals = movesOf(element).flatMap((move) =>
          trace.arrivals('after', move, this.#values.cellsAt(move, holder)),
        );
        return [...groupBy(arrivals, ({ fidelity }) => fidelity).values()].map(([one]): Reach => {
          const [{ id }, fidelity] = [behaviour.elements[element], isExact ? one.fidelity : OPAQUE];
          return { ...one, fidelity, by: 'condition', id, element, holder, origin, space };
        });
      });
      return [...handedOver, ...tested];
    });
  }
}

/** Whether the observer has the very value. */
export function isHandedCopy({ by, fidelity }: Reach): boolean {
  return by !== 'condition' && fidelity === COPIED;
}
