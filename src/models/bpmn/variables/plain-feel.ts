import { compared } from '../../expression/build.ts';
import { type Comparator, constantOf, type DataExpression } from '../../expression/expression.ts';

const NAME = /`[\w ()-]+`|[a-z_]\w*/gi;
const PATH = `(?:${NAME.source})(?:\\.(?:${NAME.source}))*`;
const OPERAND = `${PATH}|\\d{1,15}|"[^"\\\\\\n]*"`;
const PLAIN = new RegExp(`^ *(${OPERAND}) *(?:([<>!]?=|[<>]) *(${OPERAND}) *)?$`, 'i');
const KEYWORD =
  /^(null|true|false|if|then|else|for|in|return|some|every|satisfies|and|or|not|between|instance|of|function|external)$/;

/** Most FEEL in a model is a variable, a constant or a comparison of the two. That needs no grammar, which is slow to load. */
export function plainFeel(code: string): DataExpression | undefined {
  const [, first, comparator, second] = PLAIN.exec(code) ?? [];
  const [left, right] = [first, second].map((text) => (text ? operandOf(text) : undefined));
  return comparator ? left && right && compared(left, comparator as Comparator, right) : left;
}

function operandOf(text: string): DataExpression | undefined {
  if (/^\d/.test(text)) return constantOf(Number(text));
  if (text.startsWith('"')) return constantOf(text.slice(1, -1));
  if (text === 'true' || text === 'false') return constantOf(text === 'true');
  const names = text.match(NAME)!;
  const [name, ...path] = names.map((own) => own.replaceAll('`', ''));
  return names.some((own) => KEYWORD.test(own)) ? undefined : { kind: 'variable', name, path };
}
