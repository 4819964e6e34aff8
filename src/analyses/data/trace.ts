import type { Budget } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import { GraphWalk, nodeCount } from '../../engine/graph/graph.ts';
import type { StepWrites, VariableWrite } from '../../models/data/variables.ts';
import type { Net } from '../../models/net/net.ts';
import type { StateSpace } from '../behaviour/state-space.ts';
import { endingsOf } from '../opacity/space/endings.ts';
import type { DataValues } from './handovers.ts';
import { COPIED, copiesIn, passOn, UNWRITTEN, type ValueOrigin } from './holders.ts';
import { type Terrain, Trail, type ValueRun, type ValueStart, ValueTrace } from './value-trace.ts';

/** The cells that have a copy of one value, and what has become of it so far. */
interface Phase {
  readonly cells: readonly number[];
  readonly wasPut: boolean;
  readonly wasHanded: boolean;
  readonly visited: Set<number>;
  /** By move. */
  readonly next: Map<number, Phase>;
}

interface Survey extends Terrain {
  /** By move: the states in which it makes a write, and the last component in which it occurs. */
  readonly statesOf: readonly number[][];
  readonly lastOf: Int32Array;
  readonly traces: Map<ValueOrigin, ValueTrace>;
}

/** Follows values through copies and computations, along the runs of the model, from a write to the last move that is asked about. */
export class Tracer {
  readonly origins: readonly ValueOrigin[];
  readonly #values: DataValues;
  readonly #steps: readonly StepWrites[];
  readonly #movesOf: ReadonlyMap<VariableWrite | undefined, readonly { readonly move: number }[]>;
  readonly #madeFrom: ReadonlyMap<number, readonly { readonly variable: number }[]>;
  readonly #surveys = new WeakMap<StateSpace, Survey>();

  constructor({ transitions }: Net, values: DataValues) {
    const writes = values.variables.flatMap((own) => own.writes);
    const inputs = values.variables.flatMap(({ isInput }, variable) => (isInput ? [{ variable }] : []));
    this.origins = [...inputs, ...writes.map((write) => ({ variable: write.variable, write }))];
    this.#values = values;
    this.#steps = transitions.map((_, move) => values.writesAt(move));
    this.#movesOf = groupBy(
      this.#steps.flatMap(({ first, last }, move) => [...first, ...last].map(({ write }) => ({ write, move }))),
      ({ write }) => write,
    );
    this.#madeFrom = groupBy(
      writes.flatMap(({ from, variable }) => from.map((source) => ({ source, variable }))),
      ({ source }) => source,
    );
  }

  /** The variable, and all that is made from it. */
  holdersOf(variable: number): Set<number> {
    return closure([variable], (one) => this.#madeFrom.get(one)?.map((made) => made.variable) ?? []);
  }

  /** It is complete for these moves. */
  trace(origin: ValueOrigin, moves: readonly number[], space: StateSpace, budget: Budget): ValueTrace {
    const survey = this.#surveyOf(space, budget);
    const { traces, lastOf } = survey;
    const needed = moves.reduce((last, move) => Math.min(last, lastOf[move]), Infinity);
    const known = traces.get(origin);
    if (known && known.horizon <= needed) return known;
    const { componentOf } = endingsOf(space);
    const starts = this.#startsOf(origin, survey);
    const first = starts.reduce((most, { state }) => Math.max(most, componentOf[state]), 0);
    // Going twice as far as is needed spares a search for each further observer.
    const twice = Math.min(needed, 2 * needed - first);
    return traces
      .set(origin, new ValueTrace(origin, starts, known || twice <= 0 ? twice : needed, survey, budget))
      .get(origin)!;
  }

  /**
   * A run in which one and the same value is both put into the variable and handed over, in either order. `isHanded` is
   * asked of each move, with the cells that have the value as its task starts and once it is done.
   */
  runSharing(
    origin: ValueOrigin,
    variable: number,
    isHanded: (move: number, before: readonly number[], after: readonly number[]) => boolean,
    space: StateSpace,
    budget: Budget,
  ): ValueRun | undefined {
    const { firstEdge, labels, targets } = space;
    const { cells } = this.#values.variables[variable];
    const phases = new Map<string, Phase>();
    const phaseOf = (held: readonly number[], wasPut: boolean, wasHanded: boolean): Phase => {
      const key = `${wasPut} ${wasHanded} ${held.join()}`;
      if (!phases.has(key)) phases.set(key, { cells: held, wasPut, wasHanded, visited: new Set(), next: new Map() });
      return phases.get(key)!;
    };
    const phaseAfter = (phase: Phase, move: number): Phase => {
      const held = phase.cells.map((cell) => ({ cell, fidelity: COPIED, writes: [] }));
      const started = passOn(held, this.#steps[move].first, origin);
      const [before, after] = [copiesIn(started), copiesIn(passOn(started, this.#steps[move].last, origin))];
      const wasPut = phase.wasPut || [...before, ...after].some((cell) => cells.includes(cell));
      const next = phaseOf(after, wasPut, phase.wasHanded || isHanded(move, before, after));
      phase.next.set(move, next);
      return next;
    };
    const survey = this.#surveyOf(space, budget);
    const starts = this.#startsOf(origin, survey);
    const trail = new Trail();
    for (const { state } of starts) trail.add(state);
    const phaseAt = starts.map(({ cell }) => phaseOf([cell], false, false));
    for (let visit = 0; visit < phaseAt.length; visit++) {
      const [from, own] = [trail.stateAt(visit), phaseAt[visit]];
      if (own.wasPut && own.wasHanded) return trail.routeTo(visit, survey);
      if (visit % 256 === 0) budget.countStates(visit);
      for (let edge = firstEdge[from]; edge < firstEdge[from + 1]; edge++) {
        const move = labels[edge];
        const state = targets[edge];
        const phase = own.next.get(move) ?? phaseAfter(own, move);
        if (phase.visited.has(state) || (phase.cells.length === 0 && !(phase.wasPut && phase.wasHanded))) continue;
        phase.visited.add(state);
        trail.add(state, visit, move);
        phaseAt.push(phase);
      }
    }
    return undefined;
  }

  #surveyOf(space: StateSpace, budget: Budget): Survey {
    if (this.#surveys.has(space)) return this.#surveys.get(space)!;
    budget.countBytes(24 * nodeCount(space));
    const { componentOf, componentCount } = endingsOf(space);
    const depths = new Int32Array(nodeCount(space));
    const statesOf = this.#steps.map((): number[] => []);
    const lastOf = new Int32Array(this.#steps.length).fill(componentCount);
    const walk = new GraphWalk(space);
    walk.from(space.initial, (edge, state) => {
      const [move, target] = [space.labels[edge], space.targets[edge]];
      if (!walk.reached(target)) depths[target] = depths[state] + 1;
      if (this.#steps[move].first.length + this.#steps[move].last.length > 0) statesOf[move].push(state);
      lastOf[move] = Math.min(lastOf[move], componentOf[state]);
      return 'follow';
    });
    return this.#surveys
      .set(space, { space, steps: this.#steps, walk, depths, statesOf, lastOf, traces: new Map() })
      .get(space)!;
  }

  /** The earliest first. */
  #startsOf({ variable, write }: ValueOrigin, { space, statesOf, depths }: Survey): ValueStart[] {
    const cells = write ? [UNWRITTEN] : this.#values.variables[variable].cells;
    const states = write ? new Set(this.#movesOf.get(write)?.flatMap(({ move }) => statesOf[move])) : space.initial;
    return [...states].sort((a, b) => depths[a] - depths[b]).flatMap((state) => cells.map((cell) => ({ cell, state })));
  }
}
