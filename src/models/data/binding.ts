import type { Budget } from '../../base/budget.ts';
import { type DecisionTable, type DmnDecision } from '../dmn/decision.ts';
import { outputIndex } from '../dmn/evaluate.ts';
import {
  type Branching,
  type DataExpression,
  type ExpressionLeaf,
  expressionLeaves,
  type VariableUse,
} from '../expression/expression.ts';
import type { DataAssignment, DataChoice, DataScript, DataStatement, Handover, DataRequirement } from './script.ts';
import { pathBetween, type Slot, SlotTable, withParts } from './slots.ts';
import type { Carrier } from './variables.ts';

/** An expression with a slot for each of its leaves. */
export interface BoundExpression {
  readonly expression: DataExpression;
  readonly slots: ReadonlyMap<ExpressionLeaf, Slot>;
}

/** Who writes, and how the file says so. Left out where a step only keeps books. */
export interface Author {
  readonly element: number;
  readonly via: Carrier;
  /** A call copies it with all the others. */
  readonly isBulk?: boolean;
  readonly isAtStart?: boolean;
  /** It changes an object that is there already. */
  readonly isChange?: boolean;
  readonly branching?: Branching;
}

export interface BoundChoice extends DataChoice {
  readonly bound: readonly BoundExpression[];
}

/** A statement with its names resolved. A write to a whole variable has become one for each part. */
export type DataAction =
  | {
      readonly kind: 'set';
      readonly target: Slot;
      /** Left out, it is any value, computed from `from`. */
      readonly value?: BoundExpression;
      readonly from: readonly Slot[];
      /** An expression gives the value, and not code or a person. */
      readonly isComputed?: boolean;
      /** That expression is code, or rests on more than `from`. */
      readonly varies?: boolean;
      readonly isOptional?: boolean;
      /** It only follows from the write of a part, or from an expression for the whole. */
      readonly isImplied?: boolean;
      readonly author?: Author;
    }
  | {
      readonly kind: 'table';
      readonly table: DecisionTable;
      readonly slots: ReadonlyMap<ExpressionLeaf, Slot>;
      /** By output. */
      readonly targets: readonly Slot[];
    }
  | { readonly kind: 'reset'; readonly targets: readonly Slot[] }
  | { readonly kind: 'require'; readonly choice: BoundChoice; readonly requirement: DataRequirement };

type Lookup = (use: VariableUse) => Slot;

/** Resolves the names of a script. */
export class ScriptBinding {
  readonly slots: SlotTable;
  readonly choices: readonly BoundChoice[];
  readonly #script: DataScript;
  readonly #budget: Budget;
  /** By statement: the slot that it writes, the value, and what must be worked out first. */
  readonly #assignments = new Map<DataStatement, { target: Slot; value?: BoundExpression; before: DataAction[] }>();
  readonly #actions = new Map<DataStatement, readonly DataAction[]>();
  /** Unknown results whose inputs are known only once all variables are. They vary, so no write has to forget them. */
  readonly #looseReads: { slot: Slot; scope: number; names: 'all' | readonly string[] }[] = [];

  constructor(script: DataScript, budget: Budget) {
    [this.#script, this.#budget] = [script, budget];
    const slots = (this.slots = new SlotTable(script));
    for (const { scope, name, declared, initial, offset } of script.declarations)
      Object.assign(slots.at(scope, { kind: 'variable', name, path: [] }, offset), { declared, initial });
    this.choices = script.choices.map((choice) => {
      const { scope, tests, offset } = choice;
      return { ...choice, bound: tests.map((test) => this.bind(test, scope, offset)) };
    });
    for (const { statements } of script.steps) this.#bindAssignments(statements.map((at) => script.statements[at]));
    for (const { scope, variable } of script.carried) slots.at(scope, variable, 0);
    for (const { scope, reads } of script.performers) for (const { variable } of reads) slots.at(scope, variable, 0);
    this.#completeParts();
    for (const { slot, scope, names } of this.#looseReads) {
      const found = slots.visibleIn(scope).filter(({ use }) => names === 'all' || names.includes(use.name));
      Object.assign(slot, { inputs: [...new Set([...slot.inputs!, ...found])] });
    }
  }

  bind(expression: DataExpression, scope: number, offset: number, lookup?: Lookup): BoundExpression {
    return { expression, slots: this.#slotsOf([expression], scope, offset, lookup) };
  }

  actionsOf(statement: DataStatement): readonly DataAction[] {
    if (!this.#actions.has(statement)) this.#actions.set(statement, this.#expand(statement).flatMap(withFreshResults));
    return this.#actions.get(statement)!;
  }

  #slotsOf(
    expressions: readonly DataExpression[],
    scope: number,
    offset: number,
    lookup: Lookup = (use) => this.slots.at(scope, use, offset),
  ): Map<ExpressionLeaf, Slot> {
    const slotOf = (leaf: ExpressionLeaf): Slot => {
      if (leaf.kind === 'variable') return lookup(leaf);
      const slot = this.slots.unknown(scope, leaf.text, leaf.reads.map(lookup), offset);
      if (leaf.mayRead) this.#looseReads.push({ slot, scope, names: leaf.mayRead });
      return Object.assign(slot, { varies: leaf.varies });
    };
    return new Map(expressions.flatMap(expressionLeaves).map((leaf) => [leaf, slotOf(leaf)]));
  }

  /** The columns of one decision come from one row, so a step makes each decision once. */
  #bindAssignments(statements: readonly DataStatement[]): void {
    const made = new Map<DmnDecision, readonly Slot[]>();
    for (const statement of statements) {
      if (statement.kind !== 'assign' || this.#assignments.has(statement)) continue;
      this.#budget.tick();
      const { to, from, variable, value, column, reads, declared, offset } = statement;
      const target = this.slots.at(to, variable, offset);
      target.declared ??= declared;
      for (const use of reads) this.slots.at(from, use, offset);
      const before: DataAction[] = [];
      const result = column && this.#decide(this.#script.decisions[column.decision], statement, made, before);
      const bound = result ? copyOf(result[column.output]) : value && this.bind(value, from, offset);
      if (result) target.declared ??= result[column.output].declared;
      this.#assignments.set(statement, { target, value: bound, before });
    }
  }

  /** Adds the actions that make a decision, and gives the slots of its result. */
  #decide(
    decision: DmnDecision,
    caller: DataAssignment,
    made: Map<DmnDecision, readonly Slot[]>,
    actions: DataAction[],
  ): readonly Slot[] {
    const known = made.get(decision);
    if (known) return known;
    const { logic, requires, id } = decision;
    const { from: scope, offset, element } = caller;
    const lookup: Lookup = (use) => {
      const required = requires.find(({ names }) => names.includes(use.name))?.decision;
      const column = required && outputIndex(required, use.path.at(-1) ?? use.name);
      const result = required && this.#decide(required, caller, made, actions);
      return result
        ? (result[column!] ?? this.slots.unknown(scope, use.name, result, offset))
        : this.slots.at(scope, use, offset);
    };
    const expressions = logic.kind === 'table' ? logic.rules.flatMap(({ tests }) => tests) : [logic];
    const slots = this.#slotsOf(expressions, scope, offset, lookup);
    const targets = (logic.kind === 'table' ? logic.outputs : [undefined]).map((output, at) =>
      Object.assign(this.slots.unknown(scope, `${id} ${element} ${at}`, [], offset), {
        declared: output?.declared,
        isStated: true,
      }),
    );
    if (logic.kind === 'table') {
      for (const { expression, declared } of logic.inputs)
        if (expression.kind === 'variable' && declared.type) lookup(expression).declared ??= { type: declared.type };
      actions.push({ kind: 'table', table: logic, slots, targets });
    } else actions.push(setting(targets[0], { expression: logic, slots }));
    for (const target of targets) actions.push(...forgetting(target));
    made.set(decision, targets);
    return targets;
  }

  /** A copy has the parts of its original, and a call that passes all gives each side the other's variables. */
  #completeParts(): void {
    const { slots } = this;
    const copies = [...this.#assignments.values()].flatMap(({ target, value }) => {
      const source = sourceOf(value);
      return source && !source.inputs && source.parts !== target.parts ? [[target, source]] : [];
    });
    const written = new Set([...this.#assignments.values()].map(({ target }) => target.parts));
    const handovers = this.#script.statements.filter(isHandover);
    for (let count = -1; count !== slots.all.length;) {
      count = slots.all.length;
      for (const [a, b] of copies) {
        for (const part of withParts(a)) slots.below(b, pathBetween(a, part)!);
        for (const part of withParts(b)) slots.below(a, pathBetween(b, part)!);
      }
      for (const { kind, from, to } of handovers) {
        this.#budget.tick();
        for (const { use, offset } of slots.visibleIn(from)) slots.at(to, use, offset);
        const needed = kind === 'pass' ? slots.visibleIn(to).filter(({ parts }) => !written.has(parts)) : [];
        for (const { use, offset } of needed) slots.at(from, use, offset);
      }
    }
  }

  #expand(statement: DataStatement): DataAction[] {
    const { slots } = this;
    if (statement.kind === 'require')
      return [{ kind: 'require', choice: this.choices[statement.choice], requirement: statement }];
    if (statement.kind === 'open') {
      const targets = slots.ownedBy(statement.scope).flatMap((slot) => [slot, ...slot.dependants]);
      return [{ kind: 'reset', targets: [...new Set(targets)] }];
    }
    if (statement.kind !== 'assign') {
      const { element, kind, isOptional } = statement;
      const author = { element, via: 'call', isBulk: true, isAtStart: kind === 'pass' } as const;
      return slots.visibleIn(statement.from).flatMap((source) => {
        const target = slots.at(statement.to, source.use, source.offset);
        return [{ ...setting(target, copyOf(source)), author, isOptional }, ...forgetting(target)];
      });
    }
    const { element, via, isOptional, isAtStart, isChange, branching, reads, readsAll, from, offset } = statement;
    const { target, value, before } = this.#assignments.get(statement)!;
    const given = [...reads.map((use) => slots.at(from, use, offset)), ...(readsAll ? slots.visibleIn(from) : [])];
    const free = { kind: 'set', target, from: given } as const;
    return [
      ...before,
      ...this.#spread({
        ...(value ? setting(target, value) : free),
        isOptional,
        author: { element, via, isAtStart, isChange, branching },
      }),
    ];
  }

  #spread(action: SetAction): DataAction[] {
    const { target, value } = action;
    const source = sourceOf(value);
    const others = [...target.parts.values()].flatMap((part): SetAction[] => {
      const down = pathBetween(target, part);
      if (part === target || (!down && !pathBetween(part, target))) return [];
      if (down && source && !source.inputs)
        return [{ ...action, ...setting(part, copyOf(this.slots.below(source, down))) }];
      if (down && value?.expression.kind === 'constant') return [{ ...action, target: part, value: NOTHING }];
      const isImplied = !down || value !== undefined || action.isComputed;
      return [
        {
          ...action,
          target: part,
          value: undefined,
          isComputed: false,
          isImplied,
          from: down ? action.from : [target],
        },
      ];
    });
    const changed = [action, ...others];
    return [...changed, ...changed.flatMap((own) => forgetting(own.target))];
  }
}

export type SetAction = Extract<DataAction, { kind: 'set' }>;

const NOTHING: BoundExpression = { expression: { kind: 'constant', value: null }, slots: new Map() };

function withFreshResults(action: DataAction): DataAction[] {
  const bound =
    action.kind === 'require' ? action.choice.bound : action.kind === 'set' && action.value ? [action.value] : [];
  const varying = new Set(bound.flatMap(({ slots }) => [...slots.values()].filter(({ varies }) => varies)));
  return [...[...varying].map((target): DataAction => ({ kind: 'set', target, from: [] })), action];
}

function isHandover(statement: DataStatement): statement is Handover {
  return statement.kind === 'pass' || statement.kind === 'return';
}

function copyOf(slot: Slot): BoundExpression {
  return { expression: slot.use, slots: new Map([[slot.use, slot]]) };
}

/** The slot that an expression only copies. */
export function sourceOf(value: BoundExpression | undefined): Slot | undefined {
  return value?.expression.kind === 'variable' ? value.slots.get(value.expression) : undefined;
}

function setting(target: Slot, value: BoundExpression): SetAction {
  const { expression, slots } = value;
  if (expression.kind !== 'opaque')
    return { kind: 'set', target, value, from: [...new Set(slots.values())], isComputed: false };
  const { inputs, varies } = slots.get(expression)!;
  return { kind: 'set', target, value: undefined, from: inputs!, isComputed: true, varies };
}

/** What was computed from a variable, as a whole or in part, is unknown again once that is written. */
function forgetting({ dependants }: Slot): DataAction[] {
  return dependants.map((target) => ({ kind: 'set', target, from: [] }));
}
