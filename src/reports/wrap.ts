import { eastAsianWidth } from 'get-east-asian-width';

/** Any letter but those that plainly take one column: Latin, Greek, Cyrillic, and the signs that reports draw. */
const UNEVEN = /[^ -\u02FF\u0370-\u0482\u2010-\u2027\u2190-\u22FF\u2500-\u25CF\u2713\u2717]/;

/** Takes a long time to make, so only a text that needs it does. */
let graphemes: Intl.Segmenter | undefined;

/** The columns that a line takes on a terminal. */
export function displayWidth(text: string): number {
  if (!UNEVEN.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter();
  let width = 0;
  // On Node 20 the segmenter takes quadratic time, so it gets short pieces.
  for (const [piece] of text.matchAll(/.{1,500}/gsu))
    for (const { segment } of graphemes.segment(piece)) width += graphemeWidth(segment);
  return width;
}

function graphemeWidth(grapheme: string): number {
  if (/^\p{Default_Ignorable_Code_Point}/u.test(grapheme)) return 0;
  return /\p{Emoji_Presentation}|\uFE0F/u.test(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0)!);
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - displayWidth(text)));
}

/** Lines of at most `width` columns, but for a piece that is longer. They break where `gap` stands, and drop its first letter. */
export function wrapped(text: string, width: number, gap = ' '): string[] {
  const isEven = !UNEVEN.test(text);
  const widthOf = (from: number, to: number): number => (isEven ? to - from : displayWidth(text.slice(from, to)));
  if (widthOf(0, text.length) <= width) return [text];
  const endOfPiece = (from: number): number => {
    const at = text.indexOf(gap, from);
    return at < 0 ? text.length : at;
  };
  const lines: string[] = [];
  let start = 0;
  let end = endOfPiece(0);
  let used = widthOf(0, end);
  while (end < text.length) {
    const next = endOfPiece(end + gap.length);
    const needed = gap.length + widthOf(end + gap.length, next);
    if (used + needed <= width || used === 0) used += needed;
    else {
      lines.push(text.slice(start, end));
      start = end + 1;
      used = needed - 1;
    }
    end = next;
  }
  lines.push(text.slice(start));
  return lines;
}
