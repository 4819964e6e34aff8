import type { Budget } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import { type DataExpression, dottedName, expressionLeaves, type VariableUse } from '../expression/expression.ts';
import type { Net } from '../net/net.ts';
import { type BoundExpression, type DataAction, ScriptBinding, sourceOf } from './binding.ts';
import { hasRange } from './classes.ts';
import { DataCompiler, type Operation } from './compile.ts';
import { StepGraph } from './step-graph.ts';
import { DataHistory, type Need } from './history.ts';
import { slotsThatLookAlike } from './look-alikes.ts';
import { type DataScript, STORES } from './script.ts';
import type { Slot } from './slots.ts';
import { type StatedVariable, withStated } from './stated.ts';

/** What the spec file and the flags add to the model's data. */
interface DataWishes {
  readonly stated: readonly StatedVariable[];
  /** The conditions that some check asks about. */
  readonly predicates: readonly DataExpression[];
}

/** A script, ready to run on classes of values: all that is the same in every reading. */
export class DataProgram {
  readonly script: DataScript;
  readonly binding: ScriptBinding;
  readonly compiler: DataCompiler;
  readonly flow: StepGraph;
  readonly history: DataHistory;
  /** By variable, its slots: one for each copy of its scope. */
  readonly copies: readonly (readonly Slot[])[];
  /** By transition. */
  readonly actions: readonly (readonly DataAction[])[];
  readonly operations: readonly (readonly Operation[])[];
  readonly #byName: ReadonlyMap<string, readonly (readonly Slot[])[]>;

  constructor(net: Net, plain: DataScript, { stated, predicates }: DataWishes, budget: Budget) {
    const script = (this.script = withStated(plain, net, stated));
    const binding = (this.binding = new ScriptBinding(script, budget));
    this.actions = script.steps.map(({ statements, isSummary }) => {
      const actions = statements.flatMap((at) => binding.actionsOf(script.statements[at]));
      return isSummary ? actions.flatMap(summarised) : actions;
    });
    const { all } = binding.slots;
    const named = all.filter(({ inputs }) => !inputs);
    const isLocal = ([{ scope }]: readonly Slot[]): number => +(script.scopes[scope].element !== undefined);
    this.copies = [
      ...groupBy(named, ({ scope, use }) => `${script.scopes[scope].original} ${dottedName(use)}`).values(),
    ].sort((a, b) => isLocal(a) - isLocal(b));
    this.#byName = groupBy(this.copies, ([{ use }]) => dottedName(use));
    for (const { name, declared, writtenBy } of stated) {
      for (const slot of this.#byName.get(name)?.flat() ?? []) {
        slot.declared = declared ?? slot.declared;
        slot.isSpecified = writtenBy !== undefined;
        slot.isStated ||= slot.isSpecified;
      }
    }
    const actions = new Set(this.actions.flat());
    markStated(all, actions);
    shareDeclarations(
      actions,
      new Set(stated.flatMap(({ name, declared }) => (declared ? (this.#byName.get(name)?.flat() ?? []) : []))),
    );
    const alike = [...this.copies, ...slotsThatLookAlike(net, script, binding, actions), ...all.map((slot) => [slot])];
    const bound = predicates.flatMap((predicate) => this.everyWay(predicate));
    const compiler = (this.compiler = new DataCompiler(actions, alike, bound, budget));
    const compiled = new Map([...actions].map((action) => [action, compiler.compile(action)]));
    this.operations = this.actions.map((own) => own.map((action) => compiled.get(action)!));
    this.flow = new StepGraph(net, budget);
    this.history = new DataHistory(this.flow, script.steps, this.operations, budget);
    for (const slot of all) slot.isInput = slot.initial === undefined && (!slot.isStated || slot.scope === STORES);
    for (const slot of this.history.readUnwritten(this.#needs())) slot.isInput = slot.initial === undefined;
  }

  /** What expressions compute with or show. A form, and a script, can do without a variable that is not set. */
  #needs(): Need[] {
    const { actions, script, binding, flow } = this;
    const handed = groupBy(script.performers, ({ element }) => element);
    return actions.flatMap((own, step) => {
      const computed = own.flatMap((action, index) =>
        action.kind === 'set' && action.isComputed && !action.varies
          ? action.from.map((slot) => ({ point: { step, index }, slot }))
          : [],
      );
      const index = own.findLastIndex((action) => action.kind === 'set' && action.author?.isAtStart) + 1;
      const shown = (handed.get(flow.net.transitions[step].element) ?? [])
        .filter(({ scope }) => scope === script.steps[step].scope)
        .flatMap(({ scope, reads }) =>
          reads.flatMap(({ variable, via }) => (via === 'mapping' ? binding.slots.at(scope, variable, 0) : [])),
        );
      return [...computed, ...shown.map((slot) => ({ point: { step, index }, slot }))];
    });
  }

  /** The variables of this name, each as its slots. Those of a whole process come first. */
  named(use: VariableUse): readonly (readonly Slot[])[] {
    return this.#byName.get(dottedName(use)) ?? [];
  }

  /** A name in the spec may mean the variable of any scope. */
  everyWay(predicate: DataExpression): BoundExpression[] {
    const uses = exactUses(predicate);
    if (!uses?.every((use) => this.named(use).length > 0)) return [];
    const most = Math.max(0, ...uses.map((use) => this.named(use).length));
    return Array.from({ length: most }, (_, at) => ({
      expression: predicate,
      slots: new Map(uses.map((use) => [use, (this.named(use)[at] ?? this.named(use)[0])[0]])),
    }));
  }
}

/** The leaves of an expression, if all are variables. */
function exactUses(expression: DataExpression): VariableUse[] | undefined {
  const leaves = expressionLeaves(expression);
  return leaves.every((leaf) => leaf.kind === 'variable') ? leaves : undefined;
}

/** A summary stands for instances with values of their own, so it may take any flow, and write any value but for a constant. */
function summarised(action: DataAction): DataAction[] {
  if (action.kind !== 'set') return [];
  return [action.value?.expression.kind === 'constant' ? action : { ...action, value: undefined, isComputed: false }];
}

/** What the spec says of a variable's values goes for what is copied to it. A mere copy has the values of its original. */
function shareDeclarations(actions: Iterable<DataAction>, stated: ReadonlySet<Slot>): void {
  const writes = [...actions].flatMap((own) =>
    own.kind === 'set' && own.author ? [{ target: own.target, source: sourceOf(own.value) }] : [],
  );
  const [byTarget, bySource] = [groupBy(writes, ({ target }) => target), groupBy(writes, ({ source }) => source)];
  const sharing = (from: Slot, others: readonly (Slot | undefined)[]): Slot[] =>
    others.flatMap((slot) =>
      slot && !hasRange(slot.declared) ? Object.assign(slot, { declared: from.declared }) : [],
    );
  closure(stated, (slot) => sharing(slot, byTarget.get(slot)?.map(({ source }) => source) ?? []));
  const originals = [...bySource.keys()].flatMap((slot) => (slot && hasRange(slot.declared) ? slot : []));
  closure(originals, (slot) => {
    const isAlike = (target: Slot): boolean =>
      byTarget.get(target)!.every(({ source }) => source?.declared === slot.declared);
    return sharing(
      slot,
      bySource
        .get(slot)
        ?.map(({ target }) => target)
        .filter(isAlike) ?? [],
    );
  });
}

/** A call that copies all variables says nothing of who wrote them. */
function markStated(slots: readonly Slot[], actions: Iterable<DataAction>): void {
  const copies = new Map<Slot, Slot[]>(slots.map((slot) => [slot, []]));
  for (const action of actions) {
    if (action.kind !== 'set' || !action.author || action.author.isChange) continue;
    if (action.author.isBulk) copies.get(sourceOf(action.value) ?? action.from[0])!.push(action.target);
    else action.target.isStated = true;
  }
  const stated = slots.filter(({ isStated, initial }) => isStated || initial !== undefined);
  for (const slot of closure(stated, (own) => copies.get(own)!)) slot.isStated = true;
}
