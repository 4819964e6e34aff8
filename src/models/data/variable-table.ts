import { closure, groupBy } from '../../base/collections.ts';
import { type DataExpression, dottedName, variableAt, type VariableUse } from '../expression/expression.ts';
import { type BoundExpression, type DataAction, type SetAction, sourceOf } from './binding.ts';
import type { DataProgram } from './program.ts';
import { pathBetween, type Slot, withParts } from './slots.ts';
import type { StatedVariable } from './stated.ts';
import type { CellWrite, StepWrites, Variable, VariableRead, VariableTest, VariableWrite } from './variables.ts';

/** Leads from the slots of a program back to the user's variables. */
export class VariableTable {
  readonly variables: readonly Variable[];
  readonly indexOf = new Map<Slot, number>();
  readonly #program: DataProgram;
  /** What the result of each decision is made from. */
  readonly #decisions = new Map<Slot, { readonly from: readonly Slot[]; readonly isExact: boolean }>();
  readonly #scopesOf: ReadonlyMap<number, readonly number[]>;
  readonly #cellOf: ReadonlyMap<Slot, number>;
  readonly #cellWrites = new Map<DataAction, CellWrite>();
  readonly #stepWrites: StepWrites[] = [];

  constructor(program: DataProgram, stated: readonly StatedVariable[]) {
    this.#program = program;
    const { script, copies, compiler, binding, flow } = program;
    copies.forEach((slots, index) => slots.forEach((slot) => this.indexOf.set(slot, index)));
    this.#cellOf = new Map(copies.flat().map((slot, cell) => [slot, cell]));
    const stepsOf = groupBy(script.steps.keys(), (step) => flow.net.transitions[step].element);
    this.#scopesOf = new Map(
      [...stepsOf].map(([element, steps]) => [element, [...new Set(steps.map((step) => script.steps[step].scope))]]),
    );
    const actions = [...new Set(program.actions.flat())];
    for (const action of actions) this.#noteDecision(action);
    const sources = new Map(stated.flatMap(({ name, from }) => (from ? [[name, from] as const] : [])));
    // The copies of a scope make the same writes.
    const writes = new Map<string, VariableWrite>();
    for (const action of actions) {
      if (action.kind !== 'set' || !action.author) continue;
      const own = this.#writeOf(action, sources);
      const key = JSON.stringify(own.write);
      if (!writes.has(key)) writes.set(key, own.write);
      this.#cellWrites.set(action, { ...own, write: writes.get(key) });
    }
    const writesOf = groupBy(writes.values(), ({ variable }) => variable);
    const reads = this.#byVariable<VariableRead>(
      script.performers.flatMap(({ element, scope, reads: own }) =>
        own.flatMap(({ variable, via }) =>
          withParts(binding.slots.at(scope, variable, 0)).map((slot) => [slot, { element, via }] as const),
        ),
      ),
    );
    const tests = this.#byVariable<VariableTest>(
      binding.choices.flatMap(({ element, bound, ifNone, unfollowed }) =>
        bound
          .flatMap(({ slots }) => [...slots.values()])
          .flatMap((leaf) =>
            this.#named([leaf]).map(
              (slot) =>
                [
                  slot,
                  {
                    element,
                    isExact: !leaf.inputs,
                    isTotal: ifNone === 'goes on' && !unfollowed,
                    ...(unfollowed && { decides: unfollowed === 'event' ? 'waiting' : 'rounds' }),
                  },
                ] as const,
            ),
          ),
      ),
    );
    const kinds = new Map<Slot, Variable['kind']>([
      ...script.declarations.map(
        ({ scope, name, kind }) => [binding.slots.at(scope, { kind: 'variable', name, path: [] }, 0), kind] as const,
      ),
      ...binding.choices.flatMap(({ isQuestion, bound }) =>
        isQuestion ? bound.flatMap(({ slots }) => [...slots.values()].map((slot) => [slot, 'question'] as const)) : [],
      ),
    ]);
    this.variables = copies.map(([slot, ...others], index) => ({
      name: dottedName(slot.use),
      kind: kinds.get(slot) ?? 'variable',
      scope: script.scopes[slot.scope].element,
      offset: slot.offset,
      classes: compiler.partitionOf(slot).classes,
      isInput: [slot, ...others].some(({ isInput }) => isInput),
      mayStartUnset: [slot, ...others].some(({ isInput }) => isInput) && compiler.partitionOf(slot).isAskedIfSet,
      cells: copies[index].map((own) => this.#cellOf.get(own)!),
      writes: writesOf.get(index) ?? [],
      reads: reads(index),
      tests: tests(index),
    }));
  }

  inScope(element: number): number[] {
    const { slots } = this.#program.binding;
    return this.#indices(this.#scopesOf.get(element)?.flatMap((scope) => slots.visibleIn(scope)) ?? []);
  }

  /** The copy of the step's own scope, or else any. */
  slotsAt(step: number, variable: number): readonly Slot[] {
    const { script, binding, copies } = this.#program;
    const all = copies[variable];
    const visible = all.length > 1 ? all.filter((slot) => binding.slots.isVisible(slot, script.steps[step].scope)) : [];
    return visible.length > 0 ? visible : all;
  }

  cellsAt(step: number, variable: number): number[] {
    return this.slotsAt(step, variable).map((slot) => this.#cellOf.get(slot)!);
  }

  /** Without the optional writes to the slots in `passedBy`. */
  writesAt(step: number, passedBy: readonly Slot[] = []): StepWrites {
    const actions = this.#program.actions[step];
    if (passedBy.length === 0) return (this.#stepWrites[step] ??= this.#writesOf(actions));
    return this.#writesOf(
      actions.filter((own) => own.kind !== 'set' || !own.isOptional || !passedBy.includes(own.target)),
    );
  }

  #writesOf(actions: readonly DataAction[]): StepWrites {
    const started = actions.findLastIndex(
      (own) => own.kind === 'reset' || (own.kind === 'set' && own.author?.isAtStart),
    );
    const writesOf = (own: DataAction): CellWrite | CellWrite[] =>
      own.kind === 'reset'
        ? own.targets.flatMap((slot) => (slot.inputs ? [] : { to: this.#cellOf.get(slot)!, from: [], mayKeep: false }))
        : (this.#cellWrites.get(own) ?? []);
    const [first, last] = [actions.slice(0, started + 1), actions.slice(started + 1)];
    return { first: first.flatMap(writesOf), last: last.flatMap(writesOf) };
  }

  carriedBy(message: number): number[] {
    const { script, binding } = this.#program;
    const carried = script.carried.filter((own) => own.message === message);
    return this.#indices(carried.flatMap(({ scope, variable }) => withParts(binding.slots.at(scope, variable, 0))));
  }

  #indices(slots: readonly Slot[]): number[] {
    return [...new Set(slots.map((slot) => this.indexOf.get(slot)!))].sort((a, b) => a - b);
  }

  /** The copies of a scope say the same, so each fact is listed once. */
  #byVariable<Fact>(facts: readonly (readonly [Slot, Fact])[]): (variable: number) => Fact[] {
    const grouped = groupBy(facts, ([slot]) => this.indexOf.get(slot));
    return (variable) => [...new Map(grouped.get(variable)?.map(([, fact]) => [JSON.stringify(fact), fact])).values()];
  }

  #noteDecision(action: DataAction): void {
    if (action.kind === 'set' && action.target.inputs && action.target.isStated) {
      this.#decisions.set(action.target, { from: action.from, isExact: !!action.value && !passesOn(action.value) });
    } else if (action.kind === 'table') {
      const made = { from: [...action.slots.values()], isExact: !this.#program.compiler.isTooLarge(action) };
      for (const target of action.targets) this.#decisions.set(target, made);
    }
  }

  #behind(slots: readonly Slot[]): Slot[] {
    return [...closure(slots, (slot) => this.#decisions.get(slot)?.from ?? slot.inputs ?? [])];
  }

  /** The variables that these slots are, or are computed from. */
  #named(slots: readonly Slot[]): Slot[] {
    return this.#behind(slots)
      .flatMap((slot) => (!slot.inputs ? slot : this.#decisions.has(slot) ? [] : slot.inputs.flatMap(withParts)))
      .filter(({ inputs }) => !inputs);
  }

  #writeOf(action: SetAction, sources: ReadonlyMap<string, readonly string[]>): Required<CellWrite> {
    const { target, from, isOptional, isImplied, author } = action;
    const { element, via, isAtStart = false } = author!;
    const how = this.#mannerOf(action);
    const isFollowed = how !== 'free' && how !== 'computed';
    const stated = isFollowed ? undefined : sources.get(dottedName(target.use));
    const named = stated?.flatMap((name) => this.#program.named(variableAt(name)).flat()) ?? this.#named(from);
    const slots = isFollowed ? named : named.flatMap(withParts);
    const isOfPart = from.some((slot) => slot !== target && slot.parts === target.parts && pathBetween(target, slot));
    return {
      write: {
        variable: this.indexOf.get(target)!,
        element,
        how,
        from: this.#indices(slots),
        via,
        isAtStart,
        isImplied,
      },
      to: this.#cellOf.get(target)!,
      from: slots.map((slot) => this.#cellOf.get(slot)!),
      // A form may leave a field as it found it, and so may code. To write a part leaves the rest.
      mayKeep: isOptional === true || (how === 'free' && (isOfPart || via === 'form' || via === 'script')),
    };
  }

  #mannerOf({ value, from, isComputed }: SetAction): VariableWrite['how'] {
    if (!value) return isComputed ? 'computed' : 'free';
    if (sourceOf(value) && !from[0].inputs) return 'copy';
    if (value.expression.kind === 'constant') return 'constant';
    const isExact = this.#behind(from).every((slot) => !slot.inputs || this.#decisions.get(slot)?.isExact);
    return isExact && !passesOn(value) ? 'table' : 'computed';
  }
}

/** Whether the result may be a variable's whole value, as that of `if a then b else c`, which tells more than its class. */
function passesOn({ expression, slots }: BoundExpression): boolean {
  const resultsOf = (own: DataExpression): VariableUse[] =>
    own.kind === 'if' ? [own.ifTrue, own.otherwise].flatMap(resultsOf) : own.kind === 'variable' ? [own] : [];
  return resultsOf(expression).some((use) => !slots.get(use)!.inputs);
}
