import { type Formula, foldFormula } from './formula.ts';

/**
 * What a part of a formula is at a blank position: true, false, or the same as at the next position. Of the last kind, a
 * `strong` part is false and a `weak` one true where only blanks follow, and of a `mixed` one that is not known. An
 * `other` part is none of these, but keeps its truth elsewhere when blanks come or go; a `sensitive` one may not.
 */
type AtBlank = 'true' | 'false' | 'strong' | 'weak' | 'mixed' | 'other' | 'sensitive';

const NEGATED: Partial<Record<AtBlank, AtBlank>> = { true: 'false', false: 'true', strong: 'weak', weak: 'strong' };

const looksAhead = (part: AtBlank): boolean => part === 'strong' || part === 'weak' || part === 'mixed';
const not = (part: AtBlank): AtBlank => NEGATED[part] ?? part;

function and(a: AtBlank, b: AtBlank): AtBlank {
  if (a === 'sensitive' || b === 'sensitive') return 'sensitive';
  if (a === 'false' || b === 'false') return 'false';
  if (a === b) return a;
  return looksAhead(a) && looksAhead(b) ? 'mixed' : 'other';
}

const or = (a: AtBlank, b: AtBlank): AtBlank => not(and(not(a), not(b)));

/**
 * Whether adding or removing positions at which no atom is true, but for the first, can never change the truth of an LTL
 * formula. The test is syntactic, so it may say no for such a formula. It says yes for most Declare templates.
 */
export function ignoresBlanks<Atom>(formula: Formula<Atom>, isFinite: boolean): boolean {
  const until = (a: AtBlank, b: AtBlank): AtBlank => {
    if (a !== 'true') return 'sensitive';
    if (b === 'false') return 'strong';
    return !isFinite && looksAhead(b) ? 'mixed' : 'sensitive';
  };
  const next = (part: AtBlank, strength: AtBlank): AtBlank =>
    part === strength || (!isFinite && looksAhead(part)) ? 'other' : 'sensitive';
  const result = foldFormula<Atom, AtBlank>(
    formula,
    () => 'false',
    (kind, operands) => {
      const [a, b] = operands;
      switch (kind) {
        case 'true':
        case 'false':
          return kind;
        case 'not':
          return not(a);
        case 'and':
          return operands.reduce(and);
        case 'or':
          return operands.reduce(or);
        case 'implies':
          return or(not(a), b);
        case 'iff':
          return or(and(a, b), and(not(a), not(b)));
        case 'next':
          return next(a, 'weak');
        case 'strong-next':
          return next(a, 'strong');
        case 'eventually':
          return until('true', a);
        case 'always':
          return not(until('true', not(a)));
        case 'until':
          return until(a, b);
        case 'release':
          return not(until(not(a), not(b)));
        case 'weak-until':
          return not(until(not(b), and(not(a), not(b))));
        default:
          return 'sensitive';
      }
    },
  );
  return result !== 'sensitive';
}
