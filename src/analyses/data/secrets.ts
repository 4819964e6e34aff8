import {
  type DataPredicate,
  isSharedData,
  NOT_SET,
  type Variable,
  type VariableWrite,
} from '../../models/data/variables.ts';
import type { TaskSecret } from '../opacity/task/secret.ts';
import type { DataView } from './views.ts';

// A secret on data is one on tasks: the moves that make it true are part of the case, or none is.

/** That a variable has a value of this class at some time or, without a class, any value. */
export interface ValueSecret extends TaskSecret {
  readonly variable: number;
  readonly valueClass?: number;
  /** The value is of any class but that one. Of a variable that is written again, an observer may know just this. */
  readonly isOther?: true;
  /** The classes that some move gives it. */
  readonly among: readonly number[];
}

/** Whether only a net that holds the variable tells what can be learnt of it. `isFelt` says if its value bears on anything. */
export function needsWatching({ classes, writes, mayStartUnset }: Variable, isFelt: boolean): boolean {
  return (
    (classes.length > 2 && isFelt) || mayStartUnset || writes.some(({ how, isAtStart }) => how !== 'free' || isAtStart)
  );
}

/** A called process's copy of its caller's variable has no value of its own. That it is set only means that the call runs. */
export function isMirror(variables: readonly Variable[], variable: number): boolean {
  const { name, scope, writes } = variables[variable];
  const isPassedIn = ({ element, how, from }: VariableWrite): boolean =>
    element === scope && how === 'copy' && variables[from[0]].name === name;
  return writes.length > 0 && writes.every(isPassedIn);
}

/** Whether a condition on its name is about it, though another variable has that name too. */
export function isOwnData(
  variables: readonly Variable[],
  variable: number,
  elements: readonly { readonly role: string }[],
): boolean {
  return isSharedData(variables[variable], elements) && !isMirror(variables, variable);
}

/** Of a variable whose value the view does not hold, the observer can at most learn whether it is set. */
export function settingSecrets(
  { behaviour: { moves } }: DataView,
  variable: number,
  own: Variable,
  elements: readonly number[],
): ValueSecret[] {
  const writers = new Set(own.writes.map(({ element }) => element));
  const writes = (move: number): boolean => !moves[move].silent && writers.has(moves[move].element);
  return own.isInput ? [] : [{ variable, among: [], elements, moves: [...moves.keys()].filter(writes) }];
}

/** Of a variable that is written at most once in a case, that it has another value says no more than that it lacks this one. */
export function valueSecrets(
  view: DataView,
  variable: number,
  own: Variable,
  elements: readonly number[],
  isWrittenOnce: boolean,
): ValueSecret[] {
  const byClass = own.classes.map((): number[] => []);
  for (const { move, valueClass } of view.writesOf(variable)) byClass[valueClass].push(move);
  const among = [...byClass.keys()].filter((at) => at !== NOT_SET && byClass[at].length > 0);
  const secrets = among.map((valueClass) => ({ variable, valueClass, among, elements, moves: byClass[valueClass] }));
  const isSet = { variable, among, elements, moves: secrets.flatMap((secret) => secret.moves) };
  const others = (among.length > 2 && !isWrittenOnce ? secrets : []).map((secret): ValueSecret => {
    const rest = secrets.filter((other) => other !== secret);
    return { ...secret, isOther: true, moves: rest.flatMap((other) => other.moves) };
  });
  // That it has the only value that it can have is just that it is set.
  const ofValues = own.classes.length > 2 && (among.length > 1 || own.isInput) ? [...secrets, ...others] : [];
  // An input that always has a value is set whether or not it is written.
  return own.isInput && !own.mayStartUnset && ofValues.length === 0 ? [] : [isSet, ...ofValues];
}

/** The moves after which the predicate is true. */
export function predicateSecret(view: DataView, predicate: DataPredicate, elements: readonly number[]): TaskSecret {
  const makesTrue = (move: number): boolean => {
    const written = view.writtenBy(move).filter(({ variable }) => predicate.variables.includes(variable));
    if (written.length === 0) return false;
    const classes = predicate.variables.map(
      (variable) =>
        written.findLast((one) => one.variable === variable)?.valueClass ?? view.classesBefore(move, variable)[0],
    );
    // The inputs of a case are chosen one after another.
    return classes.every((one) => one !== undefined) && predicate.holds(classes);
  };
  return { elements, moves: [...view.behaviour.moves.keys()].filter(makesTrue) };
}

/** Whether it is local to a task, and starts as a constant there. It only hides the variable of its name from the task. */
export function isMask(variable: Variable, elements: readonly { readonly role: string }[]): boolean {
  const first = variable.writes.filter(({ isAtStart }) => isAtStart);
  return (
    variable.kind === 'variable' &&
    !isSharedData(variable, elements) &&
    first.length > 0 &&
    variable.writes.every(({ how, isAtStart, via }) => (isAtStart ? how === 'constant' : via === 'form'))
  );
}
