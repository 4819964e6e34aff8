import { type Budget, LimitReached } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import { quoted } from '../../base/words.ts';
import { evaluateExpression } from '../expression/evaluate.ts';
import { type DataExpression, dottedName } from '../expression/expression.ts';
import type { Approximation } from '../process/approximation.ts';
import type { ProcessModel } from '../process/model.ts';
import { backlogs } from './backlog.ts';
import { classesOfSet } from './classes.ts';
import { addedBy, guessedBranches, inexactTests, unsettled } from './inexact.ts';
import { DataProgram } from './program.ts';
import { type OpenQuestion, openQuestions } from './questions.ts';
import type { ClassSet, Slot } from './slots.ts';
import { Spreading } from './spreading.ts';
import { emptyScript, type StatedVariable } from './stated.ts';
import { tracedNet } from './traces.ts';
import { type UnfollowedChoice, unfollowedChoices } from './unfollowed.ts';
import { DataUnfolding, type SlotWatch } from './unfolding.ts';
import { ValueNet } from './value-net.ts';
import { VariableTable } from './variable-table.ts';
import type { DataLayer, DataPredicate, Sample, StepWrites, Valuation, Watch, WatchOptions } from './variables.ts';

/** Which open questions have a fresh value. Of those in `undecided`, which are fresh too, it stands for every reading. */
export interface Reading {
  readonly fresh: readonly OpenQuestion[];
  readonly undecided?: readonly OpenQuestion[];
  /** No run of it, added or not, leaves a case stuck. */
  readonly isSound?: boolean;
}

const NO_WRITES: StepWrites = { first: [], last: [] };

/** Gives a process model the meaning of its data, under any reading. */
export class DataMeaning {
  readonly program: DataProgram;
  readonly table: VariableTable;
  readonly questions: readonly OpenQuestion[];
  readonly inexact: readonly Approximation[];
  readonly #unfollowed: readonly UnfollowedChoice[];
  readonly #spreading: Spreading;
  readonly #control: ProcessModel;
  readonly #predicates: ReadonlyMap<string, DataExpression>;
  readonly #newBudget: () => Budget;
  readonly #stepsOf: ReadonlyMap<number, readonly number[]>;

  /** `predicates` has the conditions that checks ask about, by their text. A net that no check asks for is made on a budget of its own. */
  constructor(
    control: ProcessModel,
    stated: readonly StatedVariable[],
    predicates: ReadonlyMap<string, DataExpression>,
    newBudget: () => Budget,
  ) {
    [this.#control, this.#predicates, this.#newBudget] = [control, predicates, newBudget];
    const { net, script = emptyScript(net) } = control;
    this.program = new DataProgram(net, script, { stated, predicates: [...predicates.values()] }, newBudget());
    this.table = new VariableTable(this.program, stated);
    this.questions = openQuestions(this.program);
    this.#unfollowed = unfollowedChoices(this.program);
    this.inexact = [
      ...inexactTests(this.program),
      ...backlogs(this.program),
      ...this.#unfollowed.flatMap((own) => (own.isShared ? own.approximation() : [])),
    ];
    this.#stepsOf = groupBy(net.transitions.keys(), (step) => net.transitions[step].element);
    this.#spreading = new Spreading(this.program, this.#stepsOf);
  }

  modelUnder(reading: Reading, watch: Watch = new Map(), options: WatchOptions = {}): ProcessModel {
    const [control, { program, table }] = [this.#control, this];
    const watched: SlotWatch = new Map(
      [...watch].flatMap(([variable, elements]) =>
        program.copies[variable].map(
          (slot) => [slot, elements === 'always' ? elements : this.#stepsSeeing(slot, elements)] as const,
        ),
      ),
    );
    const made = this.#netUnder(reading, watched, options);
    const stepOf = (transition: number): number => model.net.transitions[transition].origin ?? transition;
    const isAllTaken = new Set(program.script.performers.flatMap(({ element, getsAll }) => (getsAll ? [element] : [])));
    const values: DataLayer<ProcessModel> = {
      variables: table.variables,
      control,
      firstPlace: control.net.places.length,
      assumed: this.questions.map((question) => ({ ...question, isFresh: reading.fresh.includes(question) })),
      isBlend: reading.undecided !== undefined,
      placesOf: (variable, wanted) => {
        const { classes, cells } = table.variables[variable];
        const slots = program.copies[variable].filter((_, at) => wanted?.includes(cells[at]) ?? true);
        return classes.map((_, own) => slots.flatMap((slot) => made?.placeOf.get(slot)?.get(own) ?? []));
      },
      placesNeeding: (variable) =>
        made?.unfolding.placesNeeding(program.copies[variable][0]) ?? [...control.net.places.keys()],
      usedFrom: (variable) => {
        const lifetime = made?.lifetimeOf(program.copies[variable]);
        return (transition) => stepOf(transition) < 0 || (lifetime?.isNeededAfter(stepOf(transition)) ?? true);
      },
      writesAt: (transition) =>
        stepOf(transition) < 0
          ? NO_WRITES
          : table.writesAt(stepOf(transition), made && this.#passedBy(made, transition, stepOf(transition))),
      cellsAt: (transition, variable) => (stepOf(transition) < 0 ? [] : table.cellsAt(stepOf(transition), variable)),
      writtenBy: (transition) =>
        [...(made?.variants[transition]?.gives ?? [])].flatMap(([slot, valueClass]): Valuation[] =>
          watched.has(slot) && valueClass !== undefined ? [{ variable: table.indexOf.get(slot)!, valueClass }] : [],
        ),
      isRedrawn: (transition) => made?.variants[transition]?.rejection === 'redrawn',
      inScope: (element) => table.inScope(element),
      getsAll: (element) => isAllTaken.has(element),
      hasUnreadForm: (element) => program.script.performers.some((one) => one.hasUnreadForm && one.element === element),
      wordsFor: (variable, classes) => program.compiler.partitionOf(program.copies[variable][0]).wordsFor(classes),
      carriedBy: (message) => table.carriedBy(message),
      watching: (more, further) =>
        this.modelUnder(reading, new Map([...watch, ...more]), { settled: options.settled, ...further }),
      tracing: (isTraced) => {
        const { net, parentOf } = tracedNet(program, model.net, isTraced);
        const valuesIn = (run: readonly number[]): string[] =>
          values.valuesIn(run.map((move) => parentOf.get(move) ?? move));
        return { ...model, net, values: { ...values, valuesIn } };
      },
      predicates: (text) => this.#predicatesFor(text),
      valuesIn: (run) => (made ? this.#valuesIn(made, run) : []),
    };
    const model: ProcessModel = { ...control, ...(made?.meaning ?? this.#ignoringValues()), values };
    return model;
  }

  /** Undefined if a step has too many combinations of values, unless a check cannot do without them. */
  #netUnder(
    { fresh, undecided, isSound }: Reading,
    watched: SlotWatch,
    { settled = [], budget = this.#newBudget(), ...options }: WatchOptions,
  ): ValueNet | undefined {
    const [control, { program }] = [this.#control, this];
    const seen = this.#unfollowed.filter(({ isShared, slots }) => !isShared && slots.some((slot) => watched.has(slot)));
    try {
      const unfolding = new DataUnfolding(
        program,
        { ...options, fresh, watch: watched, settled: settled.flatMap((one) => program.copies[one]) },
        budget,
      );
      const own = [
        ...this.inexact,
        ...seen.map((one) => one.approximation()),
        ...guessedBranches(program, unfolding.operations),
        ...(undecided ? [unsettled(program, undecided)] : []),
      ];
      const approximations = [
        ...control.net.approximations.map((one) => this.#spreading.of(one)),
        ...own.map((one) => ({ ...this.#spreading.of(one), affectsCompletion: !isSound })),
      ];
      return new ValueNet(control, program, unfolding, approximations, budget);
    } catch (error) {
      if (error instanceof LimitReached && error.limit === 'size' && watched.size === 0) return undefined;
      throw error;
    }
  }

  #ignoringValues(): Pick<ProcessModel, 'net'> {
    const { net } = this.#control;
    const steps = [...net.transitions.keys()].filter((step) =>
      this.program.operations[step].some(({ choice }) => choice),
    );
    const reason = 'One step has too many combinations of values, so the conditions are not followed.';
    const ignored = addedBy(this.program, steps, reason, 'Split the largest decision table or form.');
    return { net: { ...net, approximations: [...net.approximations, ignored] } };
  }

  /** The slots that the step may write, and that this way of it leaves as they are. */
  #passedBy({ variants, unfolding }: ValueNet, transition: number, step: number): Slot[] {
    const isWritten = (slot: Slot): boolean => unfolding.variants[step]?.some(({ gives }) => gives.has(slot)) === true;
    return this.program.actions[step]
      .flatMap((own) => (own.kind === 'set' && own.isOptional ? own.target : []))
      .filter((slot) => variants[transition]?.gives.has(slot) === false && isWritten(slot));
  }

  #stepsSeeing(slot: Slot, elements: readonly number[]): number[] {
    const variable = this.table.indexOf.get(slot)!;
    return elements
      .flatMap((element) => this.#stepsOf.get(element) ?? [])
      .filter((step) => this.table.slotsAt(step, variable).includes(slot));
  }

  #predicatesFor(text: string): DataPredicate[] {
    const predicate = this.#predicates.get(text.trim());
    return (predicate ? this.program.everyWay(predicate) : []).map(({ expression, slots }) => {
      const indexOf = (slot: Slot): number => this.table.indexOf.get(slot)!;
      const variables = [...new Set([...slots.values()].map(indexOf))];
      return {
        variables,
        holds: (classes) =>
          evaluateExpression(expression, (leaf) => {
            const variable = indexOf(slots.get(leaf)!);
            return this.table.variables[variable].classes[classes[variables.indexOf(variable)]].sample;
          }) === true,
      };
    });
  }

  #valuesIn({ variants }: ValueNet, run: readonly number[]): string[] {
    const choices: { slot: Slot; classes: ClassSet }[] = [];
    const latest = new Map<Slot, (typeof choices)[number]>();
    for (const { chooses, refines } of run.flatMap((step) => variants[step] ?? [])) {
      for (const [slot, classes] of chooses) {
        if (slot.inputs && (slot.isStated || slot.varies)) continue;
        if (refines?.has(slot) && latest.has(slot)) latest.get(slot)!.classes = classes;
        else latest.set(slot, choices[choices.push({ slot, classes }) - 1]);
      }
    }
    const last = new Map<Slot, string>();
    return choices.flatMap(({ slot, classes }) => {
      const text = valueText(
        slot,
        classesOfSet(classes).map((own) => this.program.compiler.partitionOf(slot).classes[own].sample),
      );
      return last.get(slot) === text ? [] : (last.set(slot, text), text);
    });
  }
}

function valueText({ use, inputs }: Slot, samples: readonly Sample[]): string {
  const [name, sample] = [dottedName(use), samples.find((own) => own !== null)];
  const subject = /^[\p{L}\p{N}_.]+$/u.test(name) ? name : inputs ? `(${name})` : quoted(name);
  return sample === undefined ? `${subject} not set` : `${subject} = ${JSON.stringify(sample)}`;
}
