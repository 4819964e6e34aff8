import { type Composite, DeclaredName, Dotted, RANK, type Value } from './value.ts';

const MAX_LETTERS = 2000;
// Letters stay under 256, so that V8 keeps a byte for each.
const [CLOSE, FALSE, NUMBER, NEGATIVE, FIRST_SHORT, FIRST_MIDDLING, LARGE, FIRST_OPENING] = [
  0, 1, 3, 4, 5, 133, 250, 251,
];
const SHORT = FIRST_MIDDLING - FIRST_SHORT;
const MIDDLING = 256 * (LARGE - FIRST_MIDDLING);
const closing = String.fromCharCode(CLOSE);
/** Tells a number from the order of a name, which is the commoner part of a dotted value. */
const numberSign = String.fromCharCode(NUMBER);

/** A text that sorts as the value does, which is much quicker for deep values. Empty if the value has none. */
export function spell(value: Value): string {
  if (typeof value === 'string') return '';
  if (typeof value === 'boolean') return String.fromCharCode(FALSE + Number(value));
  if (typeof value === 'number') return value === (value | 0) ? numberSign + spellNumber(value) : '';
  if (value.spelling !== undefined) return value.spelling;
  if (value instanceof DeclaredName) return (value.spelling = openingOf(value) + spellNumber(value.order) + closing);
  if (!value.isSpelt) return (value.spelling = '');
  const pieces = [openingOf(value)];
  let letters = 0;
  for (const item of value.items) {
    const own = value instanceof Dotted && item instanceof DeclaredName ? spellNumber(item.order) : spell(item);
    if (own === '' || (letters += own.length) > MAX_LETTERS) return (value.spelling = '');
    pieces.push(own);
  }
  pieces.push(closing);
  return (value.spelling = pieces.join(''));
}

function openingOf({ rank }: Composite): string {
  return String.fromCharCode(FIRST_OPENING + rank - RANK.dotted);
}

/** The first letter tells how many follow. */
function spellNumber(number: number): string {
  if (number >= 0 && number < SHORT) return String.fromCharCode(FIRST_SHORT + number);
  if (number >= 0 && number < MIDDLING) return String.fromCharCode(FIRST_MIDDLING + (number >> 8), number & 255);
  const first = number < 0 ? NEGATIVE : LARGE;
  return String.fromCharCode(first, number >>> 24, (number >> 16) & 255, (number >> 8) & 255, number & 255);
}
