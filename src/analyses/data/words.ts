import { groupBy } from '../../base/collections.ts';
import { firstFew, listed, quoted } from '../../base/words.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { type Occurrence, OCCURRENCES } from '../opacity/task/secret.ts';
import type { DataValues } from './handovers.ts';
import type { DataWay } from './result.ts';
import type { ValueSecret } from './secrets.ts';

const [WAYS_TOLD, VALUES_TOLD] = [3, 3];

/** The names of tasks, gateways and messages, by id. */
export type NameById = (id: string) => string;

export function namesById({ elements, messages }: Pick<Behaviour, 'elements' | 'messages'>): NameById {
  const names = new Map([...messages, ...elements].map(({ id, name }) => [id, name]));
  return (id) => quoted(names.get(id) ?? id);
}

/** A question or a document has a name of several words. */
export function variableText(name: string): string {
  return /^[\p{L}\p{N}_.$]+$/u.test(name) ? name : quoted(name);
}

const HANDOVERS: Readonly<Record<DataWay['by'], (name: string) => string>> = {
  form: (task) => `the form of ${task}`,
  mapping: (task) => `the input of ${task}`,
  result: (task) => `the result of ${task}`,
  'job type': (task) => `the job type of ${task}`,
  association: (task) => `the data association of ${task}`,
  message: (name) => `the message ${name}`,
  call: (task) => `the call ${task}`,
  decision: (task) => `the decision of ${task}`,
  script: (task) => `the script of ${task}`,
  spec: (task) => `${task}, as the spec says`,
  scope: (task) => `the job of ${task}, which by default gets every variable`,
  fetches: (task) => `what is fetched for ${task}`,
  'unread form': (task) => `the form of ${task}, which was not found and may show it`,
  entry: (task) => `what it fills in at ${task}`,
  lane: (element) => `the data association of ${element}, which lies with it and may show it`,
  condition: (gateway) => `the condition at ${gateway}`,
  write: (task) => `whether ${task} writes it`,
};

const STEPS = { copy: 'copied to', table: 'decides', computed: 'goes into' } as const;

/** `copied to score at "Rate" → the form of "Send letter"`. */
export function wayText(
  { copiedFrom, computedFrom, relatedTo, steps, by, element }: DataWay,
  nameOf: NameById,
  ends = [nameOf(element)],
): string {
  const passed = steps.map((step) => `${STEPS[step.how]} ${variableText(step.to)} at ${nameOf(step.element)}`);
  const source = [
    ...(copiedFrom === undefined ? [] : [`a copy of ${variableText(copiedFrom)}`]),
    ...(computedFrom === undefined ? [] : [`computed from ${variableText(computedFrom)}`]),
    ...(relatedTo === undefined ? [] : [`tied by a choice to ${variableText(relatedTo)}`]),
  ];
  return [...source, ...passed, HANDOVERS[by](listed(ends))].join(' → ');
}

export function waysText(ways: readonly DataWay[], nameOf: NameById): string {
  const alike = groupBy(ways, (way) => wayText(way, nameOf, []));
  const told = [...alike.values()].map((own) => {
    const names = firstFew([...new Set(own.map(({ element }) => nameOf(element)))], WAYS_TOLD);
    return wayText(own[0], nameOf, names);
  });
  return firstFew(told, WAYS_TOLD).join('; ');
}

type ValueFact = { readonly secret: ValueSecret; readonly occurrence: Occurrence };

/** All that one observation gives away about a variable, as one statement. `settled` is what is known beforehand. */
export function valueText(
  values: DataValues,
  variable: number,
  facts: readonly ValueFact[],
  settled: readonly ValueFact[],
): string {
  const { name, classes } = values.variables[variable];
  const told = (list: readonly ValueFact[], wanted: Occurrence): (number | undefined)[] =>
    list.filter(({ occurrence }) => occurrence === wanted).map(({ secret }) => secret.valueClass);
  const subject = variableText(name);
  if (told(facts, 'does-not-occur').includes(undefined)) return `${subject} is never set`;
  const [sure, excluded] = OCCURRENCES.map((one) => told(facts, one).filter((at) => at !== undefined));
  const { among } = facts[0].secret;
  /** Whether they make one range, or a short list. The class of all the texts that nothing names has no words of its own. */
  const isBrief = (list: readonly number[]): boolean => {
    const isRange = list.every((at, index) => typeof classes[at].sample === 'number' && at === list[0] + index);
    const isNamed = (at: number): boolean =>
      typeof classes[at].sample !== 'string' || classes[at].words.includes(JSON.stringify(classes[at].sample));
    return list.length > 0 && (isRange || (list.length <= VALUES_TOLD && list.every(isNamed)));
  };
  const wordsFor = (list: readonly number[]): string => {
    const others = among.filter((at) => !list.includes(at));
    if (isBrief(list)) return values.wordsFor(variable, list);
    if (isBrief(others)) return `not ${values.wordsFor(variable, others)}`;
    const [isOthers, shorter] = others.length > 0 && others.length < list.length ? [true, others] : [false, list];
    return `${isOthers ? 'not ' : ''}${listed(
      firstFew(
        shorter.map((at) => classes[at].words),
        VALUES_TOLD,
      ),
      'or',
    )}`;
  };
  if (facts[0].secret.isOther) {
    const named = sure.filter((at) => isBrief([at])).slice(0, VALUES_TOLD);
    if (named.length === 0) return `${subject} is at some time one of the values that the model names`;
    return `${subject} is at some time not ${named.map((at) => classes[at].words).join(', and at some time not ')}`;
  }
  if (sure.length > 0)
    return `${subject} is ${listed(sure.map((at) => wordsFor([at])))}${sure.length > 1 ? ', at different times' : ''}`;
  const impossible = told(settled, 'does-not-occur');
  const left = among.filter((at) => !excluded.includes(at) && !impossible.includes(at));
  if (excluded.length === 0) return `${subject} is set`;
  if (told([...facts, ...settled], 'occurs').length > 0) return `${subject} is ${wordsFor(left)}`;
  if (isBrief(excluded)) return `${subject} is not ${values.wordsFor(variable, excluded)}`;
  return left.length === 0 ? `${subject} is never set` : `${subject} is ${wordsFor(left)}, if it is set`;
}
