import { type Comparator, type DataExpression, type DataValue, variableAt } from '../expression/expression.ts';
import { type FormulaToken, tokensIfSound } from './tokens.ts';

// In a formula, `rating < 500` compares a variable if the model has one of that name, and else counts tokens.

const COMPARATORS: readonly string[] = ['<', '<=', '=', '!=', '>=', '>'];
const WORDS = new Map<string, DataValue>(Object.entries({ true: true, false: false, null: null }));

/** A variable against a constant, in the tokens from `start` up to `end`. */
interface Condition {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly expression: DataExpression;
}

/** Whatever in a formula could be a condition on a variable, by its text. A formula that is faulty has none. */
export function conditionsIn(formula: string): [string, DataExpression][] {
  return conditionsAmong(tokensIfSound(formula)).map(({ text, expression }) => [text, expression]);
}

/** Makes each condition that is wanted one name: `data:` and its text. */
export function withConditionsNamed(
  tokens: readonly FormulaToken[],
  isWanted: (text: string) => boolean,
): FormulaToken[] {
  const named = [...tokens];
  for (const { start, end, text } of conditionsAmong(tokens).reverse())
    if (isWanted(text))
      named.splice(start, end - start, { kind: 'quoted', text: `data:${text}`, offset: tokens[start].offset });
  return named;
}

function conditionsAmong(tokens: readonly FormulaToken[]): Condition[] {
  const isName = (token?: FormulaToken): boolean => token?.kind === 'word' || token?.kind === 'quoted';
  return tokens.flatMap((token, start): Condition[] => {
    if (!isName(token)) return [];
    const name = token.text.replace(/^data:/, '');
    const comparing = (comparator: Comparator, value: DataValue, end: number): Condition[] => {
      const expression = {
        kind: 'compare',
        operand: variableAt(name),
        comparator,
        value,
        coerces: value === null,
      } as const;
      return [{ start, end, text: `${name} ${comparator} ${JSON.stringify(value)}`, expression }];
    };
    const sign = tokens[start + 1];
    if (sign.kind !== 'sign' || !COMPARATORS.includes(sign.text))
      return name === token.text ? [] : comparing('=', true, start + 1);
    const isNegative = tokens[start + 2].kind === 'sign' && tokens[start + 2].text === '-';
    const at = start + (isNegative ? 3 : 2);
    const { kind, text } = tokens[at];
    const number = kind === 'word' && /^\d+(\.\d+)?$/.test(text) ? Number(isNegative ? `-${text}` : text) : undefined;
    const value = kind === 'quoted' ? text : (number ?? WORDS.get(text));
    return value === undefined ? [] : comparing(sign.text as Comparator, value, at + 1);
  });
}
