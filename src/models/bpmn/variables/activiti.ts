// Camunda 7 and Flowable, which both come from Activiti.

import { expressionText, looseReadsOf, opaqueOf } from '../../expression/build.ts';
import {
  constantOf,
  type DataExpression,
  declaredType,
  type DeclaredValues,
  variableAt,
  variablesRead,
} from '../../expression/expression.ts';
import { hasJuel } from '../../expression/juel.ts';
import { childNamed, childrenNamed, type XmlElement } from '../../xml/read.ts';
import { type DataDraft, extensionsNamed, siteIn, siteOf } from './draft.ts';
import { addDecision, addForm, type ResultShape } from './links.ts';
import { flag, localAttribute } from '../syntax/attributes.ts';
import type { BpmnDocument } from '../parse.ts';
import type { DataChannel, DataWrite } from '../parsed-data.ts';

const ASSIGNMENTS = { assignee: 'user', candidateUsers: 'user', candidateGroups: 'group' } as const;
const SHOWN_ATTRIBUTES = [...Object.keys(ASSIGNMENTS), 'owner', 'dueDate', 'followUpDate', 'priority'];
const CAUGHT = ['errorCodeVariable', 'escalationCodeVariable', 'errorVariableName'];
const SHAPES = new Map<string | undefined, ResultShape>([
  ['singleEntry', 'natural'],
  ['singleResult', 'row'],
]);
const RESPONSE = /^(response|statusCode|headers)$/;
const TITLES = /\btask\.(set(Name|Description)\b|(name|description)\s*=(?!=))/;
const STARTS = /^(start|create|assignment)$/;

export function readActivitiData(draft: DataDraft, document: BpmnDocument, hasBoundary: boolean): void {
  const { element } = draft;
  const [mapping] = extensionsNamed(element, 'inputOutput');
  const listeners = [...extensionsNamed(element, 'executionListener'), ...extensionsNamed(element, 'taskListener')];
  const isAtStart = ({ attributes }: XmlElement): boolean => STARTS.test(attributes.event ?? '');
  draft.hasOwnExecution = hasOwnExecution(element, document, hasBoundary);
  readLoop(draft);
  addParameters(draft, childrenNamed(mapping, 'inputParameter'), 'input mapping', draft.inputs);
  for (const listener of listeners.filter(isAtStart)) addListener(draft, listener, draft.inputs);
  // These events are those of a node that may go on without them.
  for (const listener of listeners.filter(({ attributes }) =>
    /^(update|delete|timeout|all)$/.test(attributes.event ?? ''),
  ))
    addListener(draft, listener, draft.writes, true);
  readPeople(draft);
  readForms(draft);
  readWork(draft);
  readCaught(draft, document);
  readEvents(draft);
  readCall(draft);
  const ending: DataWrite[] = [];
  for (const listener of listeners.filter(({ attributes }) => /^(end|complete|)$/.test(attributes.event ?? '')))
    addListener(draft, listener, listener.name === 'taskListener' ? draft.writes : ending);
  addParameters(draft, childrenNamed(mapping, 'outputParameter'), 'output mapping', ending);
  for (const write of ending)
    draft.writes.push(document.diagram.engine === 'camunda-7' ? { ...write, isOnAnyEnd: true } : write);
  readAggregations(draft);
}

function hasOwnExecution(element: XmlElement, { diagram }: BpmnDocument, hasBoundary: boolean): boolean {
  if (/[sS]ubProcess$|^transaction$/.test(element.name) || childNamed(element, 'multiInstanceLoopCharacteristics'))
    return true;
  if (diagram.engine !== 'camunda-7') return false;
  const waits =
    /^(callActivity|receiveTask|intermediateCatchEvent)$/.test(element.name) ||
    localAttribute(element, 'type') === 'external';
  return hasBoundary || waits || extensionsNamed(element, 'inputOutput').length > 0;
}

export function addListener(draft: DataDraft, listener: XmlElement, list: DataWrite[], isOptional = false): void {
  const writes: DataWrite[] = [];
  const script = childNamed(listener, 'script');
  const { expression } = listener.attributes;
  const value = script
    ? draft.script(script, script.attributes.scriptFormat ?? script.attributes.language, 'listener', writes)
    : expression && runExpression(draft, expression, listener, 'listener', writes);
  if (!value) draft.mayWriteMore = true;
  else if (TITLES.test(script?.text ?? expression!)) draft.read(value, 'expression', siteIn(listener));
  // Engines differ on whether a task that completes has these events.
  const guess = /^(delete|all)$/.test(listener.attributes.event ?? '') && ({ branching: 'guessed' } as const);
  for (const write of writes) list.push(isOptional ? { ...write, isOptional, ...guess } : write);
}

/** An expression that is run for its effect. What it calls is a bean, unless the file has such a variable. */
function runExpression(
  draft: DataDraft,
  text: string,
  at: XmlElement,
  how: DataChannel,
  list: DataWrite[],
): DataExpression {
  const value = draft.juel(text, siteIn(at));
  const code = text.replace(/^\s*[$#]\{(.*)\}\s*$/s, '$1');
  const before = list.length;
  const names = new Set(variablesRead(value).map(({ name }) => name));
  const [, bean, method] = /^\s*([\p{L}\p{N}_]+)\.(\w+)\(/u.exec(code) ?? [];
  const isData = (name: string): boolean =>
    draft.context.isWritten(name) || (/^(add|put)(All)?$/.test(method) && draft.context.isVariable(name));
  draft.script(
    { ...at, text: code },
    undefined,
    how,
    list,
    (name) => names.has(name) && (name !== bean || isData(name)),
  );
  if (!bean || draft.context.isWritten(bean)) return value;
  draft.mayWriteMore ||= list.length === before && /\b(execution|task)\s*[,)]/.test(code);
  const reads = variablesRead(value).filter(({ name }) => name !== bean);
  return /^(execution|task)$/.test(bean)
    ? value
    : { ...opaqueOf(expressionText(value), reads, true), ...looseReadsOf([value]) };
}

function addParameters(draft: DataDraft, parameters: readonly XmlElement[], how: DataChannel, list: DataWrite[]): void {
  for (const parameter of parameters) {
    const value = parameterValue(draft, parameter, list);
    draft.write(
      parameter.attributes.name,
      { value, isLocal: how === 'input mapping', how, site: siteOf(parameter) },
      list,
    );
  }
}

function parameterValue(draft: DataDraft, element: XmlElement, list: DataWrite[]): DataExpression {
  const [inner] = element.children;
  if (element.name === 'script') return draft.script(element, element.attributes.scriptFormat, 'script', list);
  if (element.name === 'list' || element.name === 'map') {
    const items = element.children.map((item) => parameterValue(draft, item, list));
    return opaqueOf(`[${items.map(expressionText).join(', ')}]`, items);
  }
  if (inner) return parameterValue(draft, inner, list);
  return element.text.trim() ? draft.juel(element.text, siteOf(element)) : constantOf(null);
}

function readLoop(draft: DataDraft): void {
  const loop = childNamed(draft.element, 'multiInstanceLoopCharacteristics');
  if (!loop) return;
  const site = siteIn(loop);
  const text = localAttribute(loop, 'collection') ?? childNamed(loop, 'loopDataInputRef')?.text.trim() ?? '';
  const collection = hasJuel(text) || text === '' ? draft.juel(text, site) : variableAt(text);
  const value = opaqueOf(`an element of ${expressionText(collection)}`, [collection], true);
  const name = localAttribute(loop, 'elementVariable') ?? childNamed(loop, 'inputDataItem')?.attributes.name;
  draft.write(name, { value, isLocal: true, how: 'loop', site }, draft.inputs);
}

/** Flowable gathers variables of the instances in a list. */
function readAggregations(draft: DataDraft): void {
  const loop = childNamed(draft.element, 'multiInstanceLoopCharacteristics');
  for (const aggregation of extensionsNamed(loop, 'variableAggregation')) {
    const { target } = aggregation.attributes;
    const sources = childrenNamed(aggregation, 'variable').map((variable) => sourceOf(draft, variable));
    const value = sources.length > 0 ? opaqueOf(`the list ${target}`, sources, true) : undefined;
    draft.write(target, { value, readsAll: value ? undefined : true, how: 'loop', site: siteOf(aggregation) });
  }
}

/** The code and the message of what an event catches. The message of an error may be made from variables. */
function readCaught(draft: DataDraft, { root, find }: BpmnDocument): void {
  const definition = draft.element.children.find(({ name }) => name.endsWith('EventDefinition'));
  if (!definition) return;
  const write = { declared: { type: 'string' }, how: 'result', site: siteIn(definition) } as const;
  for (const key of CAUGHT) draft.write(localAttribute(definition, key), write);
  const name = localAttribute(definition, 'errorMessageVariable');
  if (!name) return;
  const code = find(definition.attributes.errorRef)?.attributes.errorCode;
  const errors = childrenNamed(root, 'error').filter(({ attributes }) => !code || attributes.errorCode === code);
  const messages = errors.map((error) => draft.juel(localAttribute(error, 'errorMessage') ?? '', siteIn(error)));
  const isComputed = variablesRead(...messages).length > 0;
  draft.write(name, isComputed ? { ...write, value: opaqueOf(`the message in ${name}`, messages, true) } : write);
}

function readPeople(draft: DataDraft): void {
  const { element } = draft;
  const site = siteIn(element);
  draft.write(localAttribute(element, 'initiator'), { declared: { type: 'string' }, how: 'result', site });
  if (element.name !== 'userTask') return;
  for (const [key, kind] of Object.entries(ASSIGNMENTS)) draft.addParties(kind, localAttribute(element, key));
  // The documentation becomes the task's description.
  const titles = [element.attributes.name, childNamed(element, 'documentation')?.text];
  for (const text of [
    ...titles.filter((title) => hasJuel(title ?? '')),
    ...SHOWN_ATTRIBUTES.map((key) => localAttribute(element, key)),
  ])
    draft.read(draft.juel(text ?? '', site), 'expression', site);
}

function readForms(draft: DataDraft): void {
  const { element, context } = draft;
  const fields = extensionsNamed(element, 'formData').flatMap((form) => childrenNamed(form, 'formField'));
  for (const field of [...fields, ...extensionsNamed(element, 'formProperty')]) readField(draft, field);
  const [id, key] = [localAttribute(element, 'formRef'), localAttribute(element, 'formKey')];
  const path = /^(?:embedded|camunda-forms):\w+:(.*\.(?:form|html))$/.exec(key ?? '')?.[1];
  if (id) addForm(draft, id, context.linked.forms(id));
  else if (key) addForm(draft, key, path ? context.linked.formsAt(path) : []);
}

function readField(draft: DataDraft, field: XmlElement): void {
  const { id, variable, expression, type, writable, readable, label, name: title } = field.attributes;
  const site = siteOf(field);
  const constraints = childrenNamed(childNamed(field, 'validation'), 'constraint');
  const constraint = (name: string): XmlElement | undefined => constraints.find((own) => own.attributes.name === name);
  const isEditable = flag(writable, true) && !constraint('readonly');
  const bound = expression ? draft.juel(expression, site) : variableAt((variable || id || '').trim());
  if (bound.kind === 'variable' && bound.name === '') return;
  if (flag(readable, true)) draft.read(bound, isEditable ? 'form field' : 'form text', site);
  for (const text of [label, title, field.attributes.defaultValue, field.attributes.default])
    draft.read(draft.juel(text ?? '', site), 'form text', site);
  const values = childrenNamed(field, 'value').flatMap(({ attributes }) => attributes.id ?? []);
  const [minimum, maximum] = ['min', 'max'].map((name) => Number(constraint(name)?.attributes.config || Number.NaN));
  const declared: DeclaredValues = {
    type: type === 'enum' ? 'string' : declaredType(type),
    ...(type === 'enum' && values.length > 0 && { values }),
    ...(Number.isFinite(minimum) && { minimum }),
    ...(Number.isFinite(maximum) && { maximum }),
  };
  if (isEditable && bound.kind === 'variable')
    draft.writes.push({ variable: bound, declared, how: 'form field', site });
}

/** A message event has its implementation on its definition. */
function readWork(draft: DataDraft): void {
  const definition = draft.element.children.find(({ name }) => name.endsWith('EventDefinition'));
  const element = definition ?? draft.element;
  const site = siteIn(element);
  const attribute = (name: string): string | undefined => localAttribute(element, name) || undefined;
  const result = attribute('resultVariable') ?? attribute('resultVariableName');
  const isLocal = !!result && flag(attribute('useLocalScopeForResultVariable'), false) && draft.keepsLocal(result);
  const fields = readFields(draft, element);
  const [type, expression, decision] = [attribute('type'), attribute('expression'), attribute('decisionRef')];
  for (const connector of extensionsNamed(element, 'connector')) readConnector(draft, connector);
  const code = childNamed(element, 'script');
  const script = element.name === 'scriptTask' && (code?.text.trim() ? code : { ...element, text: '' });
  if (type === 'external' || type === 'external-worker') readExternal(draft, element);
  else if (type === 'dmn') addDecision(draft, fields.get('decisionTableReferenceKey') ?? '', '', 'spread');
  else if (decision) {
    const shape = result ? (SHAPES.get(attribute('mapDecisionResult')) ?? 'whole') : 'whole';
    addDecision(draft, decision, result ?? 'decisionResult', shape, !result);
  } else if (script || expression) {
    const value = script
      ? draft.script(script, element.attributes.scriptFormat, 'script')
      : runExpression(draft, expression!, element, 'script', draft.writes);
    draft.read(value, script ? 'script' : 'expression', site);
    draft.write(result, { value, isLocal, how: script ? 'script' : 'result', site });
  } else {
    draft.write(result ?? fields.get(type === 'shell' ? 'outputVariable' : 'responseVariableName'), {
      isLocal,
      how: 'result',
      site,
    });
    draft.mayWriteMore ||= Boolean(attribute('class') ?? attribute('delegateExpression'));
  }
}

/** Gives their texts by name. */
function readFields(draft: DataDraft, element: XmlElement): Map<string | undefined, string> {
  const texts = new Map<string | undefined, string>();
  for (const field of extensionsNamed(element, 'field')) {
    const { name, expression, stringValue } = field.attributes;
    const code = expression ?? childNamed(field, 'expression')?.text;
    if (code) draft.read(draft.juel(code, siteOf(field)), 'expression', siteOf(field));
    texts.set(name, (code ?? stringValue ?? childNamed(field, 'string')?.text ?? '').trim());
  }
  return texts;
}

function readExternal(draft: DataDraft, element: XmlElement): void {
  const topic = localAttribute(element, 'topic') ?? '';
  draft.addParties('worker', topic);
  draft.read(draft.juel(topic, siteIn(element)), 'job type', siteIn(element));
  const [ins, outs] = ['In', 'Out'].map((way) => extensionsNamed(element, `externalWorker${way}Parameter`));
  for (const parameter of ins) draft.read(sourceOf(draft, parameter), 'fetch', siteOf(parameter));
  for (const parameter of outs) draft.write(parameter.attributes.target, { how: 'result', site: siteOf(parameter) });
  draft.getsAll = ins.length === 0 && !flag(localAttribute(element, 'doNotIncludeVariables'), false);
  draft.mayWriteMore ||= outs.length === 0;
}

/** Its parameters are the request and the response, and no variables. */
function readConnector(draft: DataDraft, connector: XmlElement): void {
  draft.addParties('worker', childNamed(connector, 'connectorId')?.text);
  for (const parameter of childNamed(connector, 'inputOutput')?.children ?? []) {
    const value = parameterValue(draft, parameter, draft.writes);
    const site = siteOf(parameter);
    if (parameter.name === 'inputParameter') draft.read(value, 'connector', site);
    else draft.write(parameter.attributes.name, { value: connectorOutput(draft, value), how: 'connector', site });
  }
}

/** Undefined if it is worked out from the response alone. */
function connectorOutput({ context, reads }: DataDraft, value: DataExpression): DataExpression | undefined {
  if (value.kind === 'constant') return value;
  const own = variablesRead(value).filter(({ name }) => !RESPONSE.test(name) && context.isVariable(name));
  const sent = reads.map(({ variable }) => variable);
  return own.length > 0 ? opaqueOf(expressionText(value), [...own, ...sent], true) : undefined;
}

function sourceOf(draft: DataDraft, element: XmlElement): DataExpression {
  const { source, sourceExpression = '' } = element.attributes;
  return source && !hasJuel(source)
    ? variableAt(source.trim())
    : draft.juel(source ?? sourceExpression, siteOf(element));
}

/** Whether one of the mappings names all variables, or all the local ones. */
function mapsAll(entries: readonly XmlElement[], isLocal: boolean): boolean {
  return entries.some(({ attributes }) => attributes.variables === 'all' && flag(attributes.local, false) === isLocal);
}

function localsPassed({ inputs }: DataDraft, entries: readonly XmlElement[], how: DataChannel): DataWrite[] {
  const locals = mapsAll(entries, true) ? inputs.filter(({ isLocal }) => isLocal) : [];
  return locals.map(({ variable, site }) => ({ variable, value: variable, how, site }));
}

function readEvents(draft: DataDraft): void {
  const { element } = draft;
  const signalled = extensionsNamed(childNamed(element, 'signalEventDefinition'), 'in');
  draft.signalsAll = mapsAll(signalled, false);
  draft.payload.push(...localsPassed(draft, signalled, 'message'));
  for (const entry of signalled)
    draft.write(
      entry.attributes.target,
      { value: sourceOf(draft, entry), how: 'message', site: siteOf(entry) },
      draft.payload,
    );
  const sent = [...signalled, ...extensionsNamed(element, 'eventInParameter')];
  for (const entry of sent) draft.read(sourceOf(draft, entry), 'message', siteOf(entry));
  for (const entry of extensionsNamed(element, 'eventOutParameter'))
    draft.write(entry.attributes.target, { how: 'message', site: siteOf(entry) });
}

function readCall(draft: DataDraft): void {
  const { element } = draft;
  if (element.name !== 'callActivity') return;
  const [inputs, outputs] = ['in', 'out'].map((way) => {
    const list: DataWrite[] = [];
    for (const entry of extensionsNamed(element, way)) {
      const write = { value: sourceOf(draft, entry), how: 'call', site: siteOf(entry) } as const;
      draft.write(entry.attributes.target, write, list);
    }
    return list;
  });
  const [ins, outs] = ['in', 'out'].map((way) => extensionsNamed(element, way));
  inputs.push(...localsPassed(draft, ins, 'call'));
  const passesAll = mapsAll(ins, false) || flag(localAttribute(element, 'inheritVariables'), false);
  const isOpen = Boolean(
    localAttribute(element, 'variableMappingClass') ?? localAttribute(element, 'variableMappingDelegateExpression'),
  );
  const returnsAll = mapsAll(outs, false) || mapsAll(outs, true);
  draft.call = { inputs, outputs, passesAll, returnsAll, ...(isOpen && { isOpen }) };
  draft.mayWriteMore ||= isOpen;
}
