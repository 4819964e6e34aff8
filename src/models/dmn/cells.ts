import { isUnparsed } from '../expression/build.ts';
import {
  constantOf,
  type DataExpression,
  type DataValue,
  declaredType,
  type DeclaredValues,
  operandsOf,
  variableAt,
  variablesRead,
} from '../expression/expression.ts';
import { hasJuel, parseJuel, parseJuelCondition, parseTemplate } from '../expression/juel.ts';
import { feelParser, languageNamed } from '../expression/languages.ts';
import { readScript } from '../expression/script.ts';
import { childNamed, type XmlElement } from '../xml/read.ts';

const textOf = (element: XmlElement | undefined): string => childNamed(element, 'text')?.text.trim() ?? '';

/** Reads the expressions of one decision, and keeps them. */
export class CellReader {
  readonly expressions: DataExpression[] = [];
  readonly unparsed: { readonly text: string; readonly offset: number }[] = [];
  hasConstantResults = true;
  readonly #root: XmlElement;
  /** Cells repeat, and FEEL is slow to parse. */
  readonly #parsed = new Map<DataExpression | undefined, Map<string, DataExpression>>();

  constructor(root: XmlElement) {
    this.#root = root;
  }

  value(element: XmlElement): DataExpression {
    return this.#keep(element, this.input(element));
  }

  /** Counts only through the cells that test it. */
  input(element: XmlElement | undefined): DataExpression {
    const text = textOf(element);
    if (text === '') return constantOf(null);
    const format = element?.attributes.expressionLanguage;
    const language = languageNamed(format);
    if (language === 'script') return readScript(text, () => true, { format }).value;
    if (/^[$#]\{/.test(text)) return parseTemplate(text);
    if (language === 'juel') return parseJuel(text);
    return this.#once(undefined, text, () => {
      // Camunda 7 took JUEL here before it took FEEL.
      const feel = feelParser().parseFeel(text);
      return isUnparsed(feel) && language === undefined ? parseJuel(text) : feel;
    });
  }

  result(element: XmlElement): DataValue {
    const value = this.value(element);
    this.hasConstantResults &&= value.kind === 'constant';
    return value.kind === 'constant' ? value.value : null;
  }

  /** Undefined for a cell that takes anything. */
  test(element: XmlElement, input: DataExpression, alias: string): DataExpression | undefined {
    const text = textOf(element);
    if (text === '' || text === '-') return undefined;
    const language = languageNamed(element.attributes.expressionLanguage);
    if (language === 'script' || language === 'juel' || hasJuel(text)) {
      const test = hasJuel(text) ? parseTemplate(text, parseJuelCondition) : parseJuelCondition(text);
      if (!text.includes(alias)) return this.#keep(element, test);
      this.hasConstantResults = false;
      const others = variablesRead(test).filter(({ name }) => name !== alias);
      this.expressions.push(input, ...others);
      return test;
    }
    // Flowable writes `== 1`.
    const parse = (): DataExpression => feelParser().parseUnaryTests(text.replace(/^==/, ''), input, alias);
    return this.#keep(element, this.#once(input, text, parse));
  }

  /** From a list of allowed values, or else from the type's definition. */
  declared(typeRef: string | undefined, allowed: XmlElement | undefined): DeclaredValues {
    const name = typeRef?.trim().replace(/^.*:/, '');
    const item = this.#root.children.find((own) => own.name === 'itemDefinition' && own.attributes.name === name);
    const type = declaredType(childNamed(item, 'typeRef')?.text ?? name);
    const text = textOf(allowed) || textOf(childNamed(item, 'allowedValues'));
    return { ...(type && { type }), ...(text && allowedBy(feelParser().parseUnaryTests(text, variableAt('value')))) };
  }

  #once(input: DataExpression | undefined, text: string, parse: () => DataExpression): DataExpression {
    const known = this.#parsed.get(input) ?? this.#parsed.set(input, new Map()).get(input)!;
    return known.get(text) ?? known.set(text, parse()).get(text)!;
  }

  #keep(element: XmlElement, expression: DataExpression): DataExpression {
    this.expressions.push(expression);
    if (isUnparsed(expression)) this.unparsed.push({ text: textOf(element), offset: element.offset });
    return expression;
  }
}

/** A list of values, or a closed range. */
function allowedBy(test: DataExpression): DeclaredValues {
  const parts = test.kind === 'compare' ? [test] : operandsOf(test);
  const valuesWith = (comparator: string): DataValue[] =>
    parts.flatMap((part) => (part.kind === 'compare' && part.comparator === comparator ? [part.value] : []));
  if (test.kind !== 'and') {
    const values = valuesWith('=');
    return test.kind !== 'not' && values.length > 0 && values.length === parts.length ? { values } : {};
  }
  const [[minimum], [maximum]] = [valuesWith('>='), valuesWith('<=')];
  return typeof minimum === 'number' && typeof maximum === 'number' ? { minimum, maximum } : {};
}
