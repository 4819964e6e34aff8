/** Habits from other languages and from the books. `¦` marks where the parser stopped. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/¦[→⟶]/, 'Write "->".'],
  [/¦[□◻☐]/, 'Write "[]".'],
  [/¦⊓/, 'Write "|~|".'],
  [/¦⊑|\[\s*\w*\s*¦=/, 'Write a refinement as "[T=", "[F=" or "[FD=", with no space inside.'],
  [
    /[^:]\[\s*(deadlock|divergence|livelock|has)\s*¦|[^:]\[\s*deterministic\s*¦/,
    'Write a property as ":[deadlock free]".',
  ],
  [/\/¦[/*]|¦\/[/*]/, 'A comment starts with "--", or stands between "{-" and "-}".'],
  [/&¦&/, 'Write "and".'],
  [/¦\|\|(?!\|)/, 'Write "P [| shared |] Q", "P [A || B] Q" or "P ||| Q". Between conditions, write "or".'],
  [/¦\|\s/, 'A choice is "[]" or "|~|".'],
  [/¦\.\./, 'A range stands in braces, as in {0..3}.'],
  [/;\s*(¦(assert|channel|datatype|$)|\n.*¦=)/, '";" joins two processes. A definition ends without it.'],
  [/\bif\b((?!then).)*¦=/, 'Compare with "==".'],
];
const REACH = 80;

/** A remedy for a syntax error at this offset, if the text around it shows a well-known slip. */
export function hintAt(text: string, offset: number): string | undefined {
  const around = `${text.slice(Math.max(0, offset - REACH), offset)}¦${text.slice(offset, offset + REACH)}`;
  return SLIPS.find(([pattern]) => pattern.test(around))?.[1];
}
