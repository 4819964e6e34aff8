import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { Valuation, Watch } from '../../models/data/variables.ts';
import { runWithoutData } from '../../models/net/net.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { exactCoreOf } from '../behaviour/exact-core.ts';
import { needsCoreForValues } from '../behaviour/overlap.ts';
import { type ObservationMap, type Observer, seesOnlyMoves, type Sign } from '../opacity/observer/observer.ts';
import { type Starter, type View, withStarts } from '../opacity/observer/view.ts';
import { FEW_COMBINATIONS, valueCount } from './batches.ts';
import { type Handing, handingsOf, isShown } from './handovers.ts';
import { forgetting, lastShowings } from './last-showing.ts';
import { casesOf, splitInto, withSpaceOfCases } from './split.ts';
import { transferObserver } from './transfer.ts';
import { addValueSigns } from './value-signs.ts';

const NETS_KEPT = 32;
const MOVES_FOR_A_TICK = 2;

/** What a view holds beyond the model's own net. */
export interface Focus {
  /** Of the variables that the observer is handed, those whose values it is to see. */
  readonly shown: readonly number[];
  /** Of those that it fills in, those whose values it is to know. */
  readonly entered?: readonly number[];
  /** Variables whose every write is to be known. */
  readonly secret?: readonly number[];
  /** Whether a write of one of those is also to know the others. */
  readonly isJoint?: boolean;
  /** Choices that are left free. The view's observations are real, but its runs may take flows that the values rule out. */
  readonly ignored?: ReadonlySet<number>;
}

export interface DataView extends View {
  /** The secret variables that a move writes. */
  writtenBy(move: number): readonly Valuation[];
  /** The moves that write a secret variable. */
  writesOf(variable: number): readonly (Valuation & { readonly move: number })[];
  /** The classes that a variable has before a move that asks for it: that of its own scope, or else one for each copy that is alive. */
  classesBefore(move: number, variable: number): number[];
}

/** Makes nets in which each value that an observer is handed, or fills in, is a sign of a move. */
export class DataViews {
  readonly #model: ProcessModel;
  readonly #behaviour: Behaviour;
  readonly #start: Starter;
  /** Observers that are handed the same share a net, and so its state spaces. */
  readonly #watched = new Map<string, ProcessModel>();
  readonly #behaviours = new WeakMap<ProcessModel, Behaviour>();

  constructor(model: ProcessModel, behaviour: Behaviour, start: Starter) {
    this.#model = model;
    this.#behaviour = behaviour;
    this.#start = start;
    this.#behaviours.set(model, behaviour);
  }

  of(given: Observer, focus: Focus, budget: Budget): DataView {
    const { shown, entered = [], secret = [], isJoint } = focus;
    const watched = this.#watching(given, focus, budget);
    const values = watched.values!;
    const count = watched.net.transitions.length;
    const { model: started, observer } = withStarts(watched, transferObserver(given, this.#model.net, watched.net));
    const writes = (move: number): readonly Valuation[] => (move < count ? values.writtenBy(move) : []);
    const handings = shown.length + entered.length > 0 ? handingsOf(started.net, values, observer) : [];
    const handed = variablesByMove(handings.filter(isShown), shown);
    const entering = variablesByMove(
      handings.filter(({ by }) => by === 'entry'),
      entered,
    );
    // One who fills in a start form sees that step.
    const seen = new Map(observer.sight);
    for (const move of [...entering.keys()].filter((own) => !seen.has(own))) {
      const { id, name } = started.net.elements[started.net.transitions[move].element];
      seen.set(move, [{ kind: 'element', text: name, id }]);
    }
    const isMany = shown.reduce((all, one) => all * valueCount(values, one), 1) > FEW_COMBINATIONS;
    const last =
      isMany && seesOnlyMoves(observer)
        ? lastShowings(started.net, values, seen, handed, (one) => !isJoint || !secret.includes(one))
        : new Map<number, number[]>();
    const model = last.size > 0 ? { ...started, net: forgetting(started.net, values, last) } : started;
    // Each call of a process has variables of its own.
    const cellsAt = (move: number, variable: number): readonly number[] => {
      const own = move < count ? values.cellsAt(move, variable) : [];
      return own.length > 0 ? own : values.variables[variable].cells;
    };
    const asked = new Map<number, Set<number>>();
    for (const move of model.net.transitions.keys()) {
      const others = isJoint && writes(move).some(({ variable }) => secret.includes(variable)) ? secret : [];
      const variables = new Set([...(handed.get(move) ?? []), ...others]);
      if (variables.size > 0)
        asked.set(move, new Set([...variables].flatMap((one) => values.placesOf(one, cellsAt(move, one)).flat())));
    }
    const found = casesOf(this.#behaviourOf(model), asked, new Set(last.size > 0 ? seen.keys() : []), budget);
    const { cases } = found;
    const valueAt = new Map(
      [...new Set([...shown, ...secret])].flatMap((variable) =>
        values.placesOf(variable).flatMap((places, valueClass) => places.map((at) => [at, { variable, valueClass }])),
      ),
    );
    const heldBefore = (move: number): Valuation[] =>
      cases[move].marked.map((place) => valueAt.get(place)!).sort((a, b) => a.valueClass - b.valueClass);
    const shownAt = (move: number): Valuation[] => {
      const { origin } = cases[move];
      // An input mapping writes its variable in the very step that hands it over.
      const isMapped = ({ variable }: Valuation): boolean =>
        values.writesAt(origin).first.some(({ write }) => write?.variable === variable);
      const mapped = writes(origin).filter(isMapped);
      const held = heldBefore(move).filter(({ variable }) => !mapped.some((one) => one.variable === variable));
      return [...mapped, ...held].filter(({ variable }) => handed.get(origin)?.has(variable));
    };
    const enteredAt = (move: number): Valuation[] =>
      writes(cases[move].origin).filter(({ variable }) => entering.get(cases[move].origin)?.has(variable));
    const split = (sight: ObservationMap): Map<number, readonly Sign[]> =>
      new Map(cases.flatMap(({ origin }, move) => (sight.has(origin) ? [[move, sight.get(origin)!]] : [])));
    const sight = split(seen);
    const occurring = [...cases.keys()].filter((move) => cases[move].occurs);
    const forgotten = new Set([...last.values()].flat().map((one) => values.variables[one].name));
    const added = addValueSigns(sight, occurring, values, { handed: shownAt, entered: enteredAt }, forgotten);
    if (added === 0 && shown.length + entered.length > 0)
      return this.of(given, { ...focus, shown: [], entered: [] }, budget);
    const retell: Observer['retell'] = (run) => {
      const own = run.map((move) => cases[move].origin).filter((move) => move < count);
      const firing = watched === this.#model ? own : runWithoutData(watched.net, own);
      // What the observer fills in at its last step would read like what it was shown there.
      const isOwnEntry =
        sight.has(run.at(-1)!) &&
        writes(own.at(-1)!).some(({ variable }) => shown.includes(variable) && !entered.includes(variable));
      return { firing, values: values.valuesIn(isOwnEntry ? own.slice(0, -1) : own) };
    };
    const rules = observer.rules.map(({ when, sight: own }) => ({ when, sight: split(own) }));
    const written =
      secret.length > 0 ? cases.flatMap(({ origin }, move) => writes(origin).map((own) => ({ ...own, move }))) : [];
    const byVariable = groupBy(written, ({ variable }) => variable);
    return {
      behaviour: withSpaceOfCases(this.#behaviourOf(splitInto(model, cases)), found, model.net.transitions.length, [
        ...sight.keys(),
      ]),
      observer: { ...observer, sight, rules, retell },
      writtenBy: (move) => writes(cases[move].origin),
      writesOf: (variable) => byVariable.get(variable) ?? [],
      classesBefore: (move, variable) =>
        heldBefore(move).flatMap((one) => (one.variable === variable ? one.valueClass : [])),
    };
  }

  /** Whether the net that holds these values has at most so many moves. It takes work in proportion to that number. */
  hasAtMost(moves: number, observer: Observer, focus: Focus, budget: Budget): boolean {
    const share = budget.share({ ticks: Math.ceil(moves / MOVES_FOR_A_TICK) });
    const attempt = share.try(() => this.#watching(observer, focus, share, moves));
    const watched = attempt.limit?.limit === 'size' ? undefined : attempt.orThrow();
    return watched !== undefined && watched.net.transitions.length <= moves;
  }

  #watching(
    observer: Observer,
    { shown, entered = [], secret = [], isJoint, ignored }: Focus,
    budget: Budget,
    mostVariants?: number,
  ): ProcessModel {
    if (shown.length + entered.length + secret.length === 0) return this.#model;
    const { net, values } = this.#model;
    const handings = groupBy(
      shown.length > 0 ? handingsOf(net, values!, observer).filter(isShown) : [],
      ({ variable }) => variable,
    );
    const readersOf = (variable: number): number[] => [
      ...new Set(handings.get(variable)!.map(({ move }) => this.#behaviour.moves[move].element)),
    ];
    const watch: Watch = new Map<number, number[] | 'always'>([
      ...[...entered, ...secret].map((variable): [number, number[]] => [variable, []]),
      ...shown.map((variable): [number, number[]] => [variable, readersOf(variable)]),
      ...(isJoint ? secret : []).map((variable): [number, 'always'] => [variable, 'always']),
    ]);
    const key = JSON.stringify([...watch, ...(ignored ?? [])]);
    if (this.#watched.has(key)) return this.#watched.get(key)!;
    const whole = values!.watching(watch, { budget, ignored, mostVariants });
    const core = needsCoreForValues(this.#behaviour, budget) && exactCoreOf(whole.net);
    const watched = core ? { ...whole, net: core } : whole;
    if (this.#watched.size >= NETS_KEPT) this.#watched.delete(this.#watched.keys().next().value!);
    this.#watched.set(key, watched);
    return watched;
  }

  #behaviourOf(model: ProcessModel): Behaviour {
    if (!this.#behaviours.has(model)) this.#behaviours.set(model, this.#start(model));
    return this.#behaviours.get(model)!;
  }
}

function variablesByMove(handings: readonly Handing[], wanted: readonly number[]): Map<number, Set<number>> {
  const isWanted = new Set(wanted);
  const byMove = groupBy(
    handings.filter(({ variable }) => isWanted.has(variable)),
    ({ move }) => move,
  );
  return new Map([...byMove].map(([move, own]) => [move, new Set(own.map(({ variable }) => variable))]));
}
