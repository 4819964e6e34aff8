import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

/** Enough of a language to colour it. The library does all the real reading. */
interface Colouring {
  line?: string;
  block?: readonly [open: string, close: string];
  keywords: string;
  /** Tried first, in order. */
  patterns?: readonly (readonly [RegExp, string])[];
}

const CSP: Colouring = {
  line: '--',
  block: ['{-', '-}'],
  keywords: `and or not if then else let within true false channel datatype subtype nametype assert print include module
    exports endmodule instance Timed transparent external`,
  patterns: [
    [/\[(T|F|FD|R|RD|V|VD)=|:\[[a-z -]+/, 'keyword'],
    [/(STOP|SKIP|DIV|CHAOS|RUN|WAIT|Events|Int|Bool|Proc)\b/, 'atom'],
  ],
};
const WORKFLOW: Colouring = {
  line: '%',
  keywords:
    'Workflow Declassify Target Causality Invariant forall forallmay may exists loop choose and or not True False',
};
const LOLA: Colouring = { block: ['{', '}'], keywords: 'PLACE SAFE MARKING TRANSITION CONSUME PRODUCE HIGH LOW DOWN' };
const XML: Colouring = {
  block: ['<!--', '-->'],
  keywords: '',
  patterns: [
    [/<[/?]?[\w:.-]+|[/?]?>/, 'keyword'],
    [/[\w:.-]+(?==)/, 'propertyName'],
    [/[^\s<>"=]+/, ''],
  ],
};
const BY_ENDING = new Map<string, Colouring>([
  ['csp', CSP],
  ['spec', WORKFLOW],
  ['lola', LOLA],
  ['ifn', LOLA],
  ['tpn', { line: '--', keywords: 'place trans init in out' }],
  ['fsm', { keywords: 'c uc o uo' }],
]);

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, class: 'code-comment' },
    { tag: tags.keyword, class: 'code-keyword' },
    { tag: [tags.string, tags.number, tags.atom], class: 'code-literal' },
    { tag: [tags.typeName, tags.propertyName], class: 'code-name' },
    { tag: tags.operator, class: 'code-operator' },
  ]),
);

export function languageFor(ending: string): Extension {
  if (ending === 'yaml') return yaml();
  const { line, block, keywords, patterns = [] } = BY_ENDING.get(ending) ?? XML;
  const reserved = new Set(keywords.split(/\s+/));
  const anchored = patterns.map(([pattern, style]) => [new RegExp(`^(?:${pattern.source})`), style] as const);
  return StreamLanguage.define({
    startState: () => ({ depth: 0 }),
    languageData: { commentTokens: { line, block: block && { open: block[0], close: block[1] } } },
    token(stream, state) {
      if (stream.eatSpace()) return null;
      if (block && stream.match(block[0])) state.depth++;
      else if (block && state.depth > 0 && stream.match(block[1])) state.depth--;
      else if (state.depth > 0) stream.next();
      else if (line && stream.match(line)) stream.skipToEnd();
      else {
        const found = anchored.find(([pattern]) => stream.match(pattern));
        if (found) return found[1] || null;
        if (stream.match(/^"(?:[^"\\]|\\.)*"/)) return 'string';
        if (stream.match(/^\d+\b/)) return 'number';
        if (!stream.match(/^[\p{L}\p{N}_']+/u)) return /[(){},.:]/.test(stream.next()!) ? null : 'operator';
        return reserved.has(stream.current()) ? 'keyword' : /^\p{Lu}/u.test(stream.current()) ? 'typeName' : null;
      }
      return 'comment';
    },
  });
}
