import { groupBy } from '../../base/collections.ts';
import { NOT_SET, type Valuation } from '../../models/data/variables.ts';
import type { Sign } from '../opacity/observer/observer.ts';
import type { DataValues } from './handovers.ts';

/** The values that an observer gets to know at a move. */
type ValuesAt = (move: number) => readonly Valuation[];

/** `step` is the sign of the task or message that the value comes with. */
const SIGNS = {
  handed(name: string, words: string, step: Sign): Sign {
    const carrier: Sign = { kind: 'value', text: `variable ${name}`, id: `data:${name}` };
    return { ...carrier, text: words ? `${name} is ${words}` : `no ${name}`, carrier, shownBy: step };
  },
  /** Nothing but the loss of the task keeps it from the observer. */
  entered(name: string, words: string, step: Sign): Sign {
    return {
      kind: 'value',
      text: words ? `writes ${name}: ${words}` : `writes no ${name}`,
      id: `data:${name}`,
      carrier: step,
      shownBy: step,
    };
  },
};

export function lookOf(signs: readonly Sign[]): string {
  return JSON.stringify(signs.map(({ text }) => text));
}

/**
 * Gives each of the moves that show a sign for each variable that tells it from another with its look, and counts them.
 * To the observer, a variable that it is not handed is not set. The `forgotten` names show wherever they are
 * still held, and may be set where they do not.
 */
export function addValueSigns(
  sight: Map<number, readonly Sign[]>,
  moves: readonly number[],
  { variables }: DataValues,
  valuesAt: Readonly<Record<keyof typeof SIGNS, ValuesAt>>,
  forgotten: ReadonlySet<string>,
): number {
  let added = 0;
  const nameOf = ({ variable }: Valuation): string => variables[variable].name;
  const wordsOf = ({ variable, valueClass }: Valuation): string => variables[variable].classes[valueClass].words;
  for (const alike of groupBy(
    moves.filter((move) => sight.has(move)),
    (move) => lookOf(sight.get(move)!),
  ).values()) {
    for (const way of alike.length > 1 || forgotten.size > 0 ? (['handed', 'entered'] as const) : []) {
      const given = alike.map((move) => valuesAt[way](move).filter(({ valueClass }) => valueClass !== NOT_SET));
      const known = given.map(
        (all) =>
          new Map([...groupBy(all, nameOf)].map(([name, own]) => [name, [...new Set(own.map(wordsOf))].join(' and ')])),
      );
      const shown = [...new Set(given.flatMap((all) => all.map(({ variable }) => variable)))].sort((a, b) => a - b);
      for (const name of new Set(shown.map((variable) => variables[variable].name))) {
        const words = known.map((own) => own.get(name) ?? '');
        const showsOnce = way === 'handed' && forgotten.has(name);
        if (new Set(words).size === 1 && !showsOnce) continue;
        alike.forEach((move, at) => {
          const signs = sight.get(move)!;
          const sign = SIGNS[way](name, words[at], signs[0]);
          if (!showsOnce) sight.set(move, [...signs, sign]);
          // To hide this step would not hide the value, which the next would show.
          else if (words[at]) sight.set(move, [...signs, { ...sign, shownBy: undefined }]);
        });
        added += alike.length;
      }
    }
  }
  return added;
}
