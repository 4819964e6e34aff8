import { groupBy } from '../../base/collections.ts';
import { oneLine } from '../process/element.ts';
import { childNamed, localName, type XmlElement } from '../xml/read.ts';
import { type BpelNames, expressionIn } from './names.ts';
import type { AddressCopy, BpelCopy, BpelExpression, BpelVariable, VariablePath } from './syntax.ts';
import { isFirstVersion } from './vocabulary.ts';
import { feelConstant, unknownValue, xpathLocation, xpathValue } from './xpath.ts';

/** Nothing for a copy to a partner link, which `readAddressCopy` reads. */
export function readCopy(xml: XmlElement, names: BpelNames): BpelCopy[] {
  const [from, to] = [childNamed(xml, 'from'), childNamed(xml, 'to')];
  if (!from || !to)
    throw names.error(xml, 'bpel/incomplete', 'A <copy> needs a <from> and a <to>.', 'Add what it lacks.');
  if (to.attributes.partnerLink) return [];
  const value = readValue(from, names);
  const text = locationText(to, names);
  const exact = xpathLocation(text, names);
  const ends = [exact, xpathLocation(locationText(from, names), names)];
  // With these a copy may be passed over, and the target keep its value.
  const { ignoreMissingFromData, ignoreUninitializedFromVariable } = xml.attributes;
  if (exact && ignoreMissingFromData !== 'yes' && ignoreUninitializedFromVariable !== 'yes') {
    for (const end of ends) if (end) names.noteSingle(end);
    return [{ xml, ...exact, value }, ...detailsOf(from, exact, names)];
  }
  const [variable, ...selecting] = xpathValue(text, names).reads;
  if (!variable)
    throw names.error(to, 'bpel/unknown-name', 'This <to> names no variable that is declared.', 'Start it with one.');
  const target: VariablePath = exact ?? { variable, path: to.attributes.part ? [to.attributes.part] : [] };
  return [{ xml, ...target, value: computed(xml, [variable, ...selecting, ...value.reads]) }];
}

export function readAddressCopy(xml: XmlElement, names: BpelNames): AddressCopy[] {
  const [from, to] = ['from', 'to'].map((name) => {
    const end = childNamed(xml, name)!;
    const { partnerLink, endpointReference } = end.attributes;
    return partnerLink && endpointReference !== 'myRole' ? names.partnerOf(end).partner : undefined;
  });
  return from || to ? [{ xml, from, to }] : [];
}

export function readInitialValue(variable: BpelVariable, names: BpelNames): BpelCopy[] {
  const from = childNamed(variable.xml, 'from');
  const target = { variable, path: [] };
  return from ? [{ xml: from, ...target, value: readValue(from, names) }, ...detailsOf(from, target, names)] : [];
}

export function readRestCall(xml: XmlElement, names: BpelNames): BpelCopy[] {
  const variablesAt = (...keys: string[]): BpelVariable[] =>
    keys.flatMap((key) => names.variable(xml.attributes[key]?.replace('$', '') ?? '') ?? []);
  const reads = variablesAt('request');
  return variablesAt('response', 'statusCode').map((variable) => ({
    xml,
    variable,
    path: [],
    value: unknownValue(`${variable.name} of ${xml.name} at ${xml.offset}`, reads),
  }));
}

function readValue(from: XmlElement, names: BpelNames): BpelExpression {
  const literal = literalIn(from);
  if (literal?.children.length === 0) return constantOf(literal.text, names);
  const text = locationText(from, names);
  const isWorkedOut = from.attributes.variable !== undefined || (text !== '' && from.children.length === 0);
  return isWorkedOut
    ? xpathValue(text, names)
    : computed(from, literal ? [] : xpathValue(textWithin(from), names).reads);
}

/** Version 1.1 writes a literal straight into a `<from>` with no attributes. */
function literalIn(from: XmlElement): XmlElement | undefined {
  const isBare = isFirstVersion(from) && Object.keys(from.attributes).every((name) => name.startsWith('xmlns'));
  return childNamed(from, 'literal') ?? (isBare ? from : undefined);
}

/** Each form of `<from>` and `<to>` as the XPath that means the same. */
function locationText(xml: XmlElement, names: BpelNames): string {
  const { variable, part, property, expression } = xml.attributes;
  if (variable === undefined) return oneLine(expression ?? xml.text) && (expression ?? xml.text);
  names.require('variable', xml, variable);
  if (property) return `getVariableProperty('${variable}', '${property}')`;
  const query = expressionIn(xml, 'query')?.trim();
  const start = part ? `$${variable}.${part}` : `$${variable}`;
  if (!query?.startsWith('/')) return query ? `${start}/${query}` : start;
  return /['"$]/.test(query)
    ? `query(${start}, ${query})`
    : `getVariableData('${variable}', '${part ?? ''}', '${query}')`;
}

function constantOf(text: string, names: BpelNames): BpelExpression {
  names.noteText(text);
  return { feel: feelConstant(text), reads: [], follows: [], mayFail: false };
}

/** XQuery can build elements around variables. */
function textWithin({ text, children }: XmlElement): string {
  return [text, ...children.map(textWithin)].join(' ');
}

/** The paths of version 1.1 are absolute, and tools differ on whether those name the outermost element. */
function detailsOf(from: XmlElement, target: VariablePath, names: BpelNames): BpelCopy[] {
  const literal = literalIn(from);
  const leaves = leavesOf(literal?.children[0], target, names);
  if (target.path.length <= 1 && isFirstVersion(from)) return [...leaves, ...leavesOf(literal, target, names)];
  if (leaves.length > 0 && !isFirstVersion(from)) names.notePath(target.variable, false);
  return leaves;
}

/** The constants in an element that is written out. A name that it repeats is no one place. */
function leavesOf(xml: XmlElement | undefined, { variable, path }: VariablePath, names: BpelNames): BpelCopy[] {
  if (!xml) return [];
  const at = (step: string): VariablePath => ({ variable, path: [...path, step.replaceAll('.', '_')] });
  const leaf = (step: string, text: string, holder: XmlElement): BpelCopy => {
    names.noteSingle(at(step));
    return { xml: holder, ...at(step), value: constantOf(text, names), isDetail: true };
  };
  const attributes = Object.entries(xml.attributes).filter(([name]) => !name.startsWith('xml'));
  return [
    ...attributes.map(([name, text]) => leaf(`@${localName(name)}`, text!, xml)),
    ...[...groupBy(xml.children, ({ name }) => name)].flatMap(([name, [child, second]]) => {
      if (second) return [];
      // A variable has a value or fields, never both.
      const inside = child.children.length > 0 || child.text.trim() === '' ? leavesOf(child, at(name), names) : [];
      return inside.length > 0 || child.children.length > 0 ? inside : leaf(name, child.text, child);
    }),
  ];
}

/** A value that only this element makes. */
function computed(xml: XmlElement, reads: readonly BpelVariable[]): BpelExpression {
  return unknownValue(`${xml.name} at ${xml.offset}`, [...new Set(reads)]);
}
