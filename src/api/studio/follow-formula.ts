import { type FormulaToken, tokensIfSound } from '../../models/formula/tokens.ts';
import { ARITHMETIC, type Logic, nameOffsets } from '../../models/formula/parse.ts';

/** For a selector, those that name now what it named before. */
interface Successors {
  ofTasks(selector: string): string[];
  /** Undefined if it named no place that has been renamed. */
  ofPlaces(selector: string): string[] | undefined;
}

/** For a formula that cannot be read. */
const OPERATOR = /^[AEFGXURWM]+$/;
const KIND = /^(?:task|event|place):/;

/**
 * Makes each name in a formula stand for what it did. One that now takes several becomes their disjunction if its position
 * allows. Otherwise it stays, and the others are `lost`. Without a `logic` the text is a goal, whose arguments are only names.
 */
export function followFormula(
  formula: string,
  { ofTasks, ofPlaces }: Successors,
  logic: Logic | undefined,
): { formula: string; lost: string[] } {
  const tokens = tokensIfSound(formula);
  const offsets = logic && nameOffsets(formula, logic);
  const lost: string[] = [];
  const pieces = tokens.map(({ kind, text, offset }, at) => {
    const written = formula.slice(offset, tokens[at + 1]?.offset);
    const mayBeName = kind === 'quoted' || (kind === 'word' && tokens[at + 1].text !== '(');
    if (!(offsets?.has(offset) ?? (mayBeName && !(logic && kind === 'word' && OPERATOR.test(text))))) return written;
    const prefix = KIND.exec(text)?.[0] ?? '';
    const name = text.slice(prefix.length);
    // What is compared is a place, a variable or a value, whatever task has its name.
    const isCompared = [tokens[at - 1], tokens[at + 1]].some(isArithmetic);
    const places = prefix === '' || prefix === 'place:' ? ofPlaces(name) : undefined;
    const [first = name, ...others] = places ?? (isCompared || prefix === 'place:' ? [] : ofTasks(name));
    const joins = logic !== undefined && !isCompared && tokens[at - 2]?.text !== 'enabled';
    if (!joins) lost.push(...others);
    const names = [first, ...(joins ? others : [])].map((own) => JSON.stringify(prefix + own));
    if (names.length === 1 && first === name) return written;
    return (names.length > 1 ? `(${names.join(' or ')})` : names[0]) + written.slice(written.trimEnd().length);
  });
  return { formula: formula.slice(0, tokens[0]?.offset) + pieces.join(''), lost };
}

function isArithmetic(token: FormulaToken | undefined): boolean {
  return token?.kind === 'sign' && ARITHMETIC.has(token.text);
}
