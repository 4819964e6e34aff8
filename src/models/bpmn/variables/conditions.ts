import { isUnparsed, unparsedOf } from '../../expression/build.ts';
import type { DataExpression } from '../../expression/expression.ts';
import { hasJuel, parseJuelCondition, parseTemplate } from '../../expression/juel.ts';
import { type ExpressionLanguage, languageNamed } from '../../expression/languages.ts';
import { scriptCondition } from '../../expression/script.ts';
import type { XmlElement } from '../../xml/read.ts';
import { type DataContext, scriptElsewhere, siteOf } from './draft.ts';
import type { BpmnDocument } from '../parse.ts';
import type { FlowTest } from '../parsed-data.ts';

const BARE_NAME = /^[\p{L}_][\p{L}\p{N}_ .]*$/u;

/** Undefined for a condition that is empty, or only words for the reader. */
export function conditionOf(
  element: XmlElement | undefined,
  { root, diagram }: BpmnDocument,
  context: DataContext,
): FlowTest | undefined {
  const text = element?.text.trim();
  if (!element) return undefined;
  const test = (language: ExpressionLanguage, expression: DataExpression): FlowTest => ({
    expression,
    language,
    site: siteOf(element),
  });
  const elsewhere = scriptElsewhere(element);
  if (!text) return elsewhere && test('script', elsewhere);
  const { language: stated = '' } = element.attributes;
  // An engine looks any other name up among its scripting engines.
  const isScripted = diagram.engine !== 'none' && /^(?!xpath)[\w.-]+$/i.test(stated) && !hasJuel(text);
  const own = languageNamed(stated) ?? (isScripted ? 'script' : undefined);
  if (/^=(?!=)/.test(text)) return test('feel', context.linked.feel(text.slice(1)));
  if (hasJuel(text) && own !== 'script') return test('juel', parseTemplate(text, parseJuelCondition));
  if (diagram.engine !== 'none' && own === 'feel') return test(own, context.linked.feel(text));
  if (own === 'script' && (diagram.engine !== 'none' || /[=<>]/.test(text)))
    return test(own, scriptCondition(text, context.isVariable, stated));
  // Drawing tools write a flow's label here too, whatever language they declare.
  if (BARE_NAME.test(text) ? !context.isVariable(text) : !/[=<>(!]/.test(text)) return undefined;
  const language = own ?? languageNamed(root.attributes.expressionLanguage);
  const juel = language === 'feel' ? undefined : parseJuelCondition(text);
  if (juel && !isUnparsed(juel)) return isWords(juel, text) ? undefined : test('juel', juel);
  const feel = context.linked.feel(text);
  return isUnparsed(feel) || isWords(feel, text) ? undefined : test('feel', feel);
}

/** "Yes (urgent)" parses as a call. */
function isWords(expression: DataExpression, text: string): boolean {
  return expression.kind === 'opaque' && !/[=<>]|\w\(/.test(text);
}

/** For words on a flow whose gateway also has real tests. They say nothing of any other flow. */
export function unknownCondition(element: XmlElement): FlowTest {
  const expression = { ...unparsedOf(element.text), reads: [], varies: true };
  return { expression, language: 'script', site: siteOf(element) };
}
