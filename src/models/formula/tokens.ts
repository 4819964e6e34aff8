import { type ErrorFactory, InputError } from '../../base/diagnostic.ts';

/** Makes errors that point at the letter at this offset in the text of a formula. */
export type ErrorFactoryAt = (offset: number) => ErrorFactory;

export interface FormulaToken {
  readonly kind: 'word' | 'quoted' | 'sign' | 'end';
  /** A quoted name without its quotes; a sign in its usual spelling. */
  readonly text: string;
  readonly offset: number;
}

const SIGN = /X\[!\]|<->|<=>|->|=>|<=|>=|==|!=|&&|\|\||\/\\|\\\/|\[\]|<>/y;
// A hyphen inside a word belongs to it, as in the ids of many modelling tools.
const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}\p{M}_.:']|-(?!>))*/uy;
const CLOSING_QUOTES = new Map(Object.entries({ '"': '"', "'": "'", '“': '”', '„': '“', '‘': '’' }));

const SPELLINGS = new Map(
  Object.entries({
    '!': '~ ¬',
    '&': '&& /\\ ∧',
    '|': '|| \\/ ∨',
    '->': '=> →',
    '<->': '<=> ↔',
    '=': '==',
    '!=': '≠',
    '<=': '≤',
    '>=': '≥',
  }).flatMap(([usual, others]) => others.split(' ').map((other) => [other, usual])),
);

export function tokenize(text: string, errorsAt: ErrorFactoryAt): FormulaToken[] {
  const tokens: FormulaToken[] = [];
  const match = (pattern: RegExp, offset: number): string | undefined => {
    pattern.lastIndex = offset;
    return pattern.exec(text)?.[0];
  };
  for (let offset = 0; offset < text.length;) {
    const closing = CLOSING_QUOTES.get(text[offset]);
    if (/\s/.test(text[offset])) offset++;
    else if (closing) {
      let [name, at] = ['', offset + 1];
      for (; at < text.length && text[at] !== closing; at++) {
        if (text[at] === '\\' && (text[at + 1] === closing || text[at + 1] === '\\')) at++;
        name += text[at];
      }
      if (at >= text.length) {
        throw errorsAt(offset)('formula/syntax', 'This quoted name does not end.', `Close it with ${closing}.`);
      }
      tokens.push({ kind: 'quoted', text: name, offset });
      offset = at + 1;
    } else {
      const sign = match(SIGN, offset);
      const word = sign ? undefined : match(WORD, offset);
      const written = sign ?? word ?? String.fromCodePoint(text.codePointAt(offset)!);
      tokens.push({ kind: word ? 'word' : 'sign', text: SPELLINGS.get(written) ?? written, offset });
      offset += written.length;
    }
  }
  tokens.push({ kind: 'end', text: '', offset: text.trimEnd().length });
  return tokens;
}

/** None if a quoted name does not end. */
export function tokensIfSound(text: string): FormulaToken[] {
  return unlessFaulty((errorsAt) => tokenize(text, errorsAt)) ?? [];
}

export function unlessFaulty<T>(read: (errorsAt: ErrorFactoryAt) => T): T | undefined {
  try {
    return read(() => (code, message, remedy) => new InputError({ code, message, remedy }));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
