// Camunda 8.

import { Source } from '../../../base/source.ts';
import { InputError } from '../../../base/diagnostic.ts';
import { opaqueOf } from '../../expression/build.ts';
import { variablesRead } from '../../expression/expression.ts';
import { feelParser } from '../../expression/languages.ts';
import { childNamed, childrenNamed, type XmlElement } from '../../xml/read.ts';
import { type DataDraft, extensionsNamed, siteIn, siteOf } from './draft.ts';
import { addDecision, addForm } from './links.ts';
import { type FormUse, readForm } from './form.ts';
import { flag } from '../syntax/attributes.ts';
import type { BpmnDocument } from '../parse.ts';
import type { DataChannel, DataWrite } from '../parsed-data.ts';

/** Camunda's connectors fetch only their own inputs. */
const CONNECTOR = /^io\.camunda(\.\w+)*:/;
const ASSIGNMENTS = { assignee: 'user', candidateUsers: 'user', candidateGroups: 'group' } as const;

export function readZeebeData(draft: DataDraft, document: BpmnDocument): void {
  const { element } = draft;
  const [mapping] = extensionsNamed(element, 'ioMapping');
  const mapped = (name: string, how: DataChannel, isLocal: boolean): DataWrite[] => {
    const list: DataWrite[] = [];
    for (const entry of childrenNamed(mapping, name)) {
      const { source, target } = entry.attributes;
      const site = siteOf(entry);
      // An input with no source only makes the variable local.
      const value = source === undefined ? ({ kind: 'constant', value: null } as const) : draft.feel(source, site);
      draft.write(target, { value, isLocal, how, site }, list);
    }
    return list;
  };
  const inputs = mapped('input', 'input mapping', true);
  const outputs = mapped('output', 'output mapping', false);
  const collected = [...readLoop(draft), ...extensionsNamed(element, 'adHoc').flatMap((own) => gathered(draft, own))];
  for (const input of inputs) draft.inputs.push(input);
  // A signal carries the local variables of the event that throws it.
  if (draft.isPerformed && childNamed(element, 'signalEventDefinition'))
    for (const { variable, site } of inputs) draft.payload.push({ variable, value: variable, how: 'message', site });
  const [call] = extensionsNamed(element, 'calledElement');
  readBody(draft, document);
  if (call) {
    const passesAll = flag(call.attributes.propagateAllParentVariables, true);
    draft.call = {
      passesAll,
      inputs: passesAll
        ? []
        : draft.inputs.map(({ variable, site }) => ({ variable, value: variable, how: 'call', site })),
      outputs,
      returnsAll: outputs.length === 0 && flag(call.attributes.propagateAllChildVariables, true),
    };
  } else if (outputs.length > 0) addOutputs(draft, outputs);
  for (const write of collected) draft.writes.push(write);
}

/** With output mappings, a result stays in the node's scope, and only what they name leaves it. */
function addOutputs(draft: DataDraft, outputs: readonly DataWrite[]): void {
  for (const [at, write] of draft.writes.entries()) draft.writes[at] = { ...write, isLocal: true };
  const known = new Set([...draft.inputs, ...draft.writes].map(({ variable }) => variable.name));
  for (const { value, variable, site } of outputs) {
    for (const { name } of draft.mayWriteMore && value?.kind !== 'decision' && value ? variablesRead(value) : []) {
      // What nothing else sets can only be the code's result.
      if (known.has(name) || (name !== variable.name && draft.context.isWritten(name))) continue;
      known.add(name);
      draft.write(name, { isLocal: true, how: 'result', site });
    }
    known.add(variable.name);
  }
  draft.mayWriteMore = false;
  for (const output of outputs) draft.writes.push(output);
}

/** Adds the element of a multi-instance activity, and gives the write of its results. */
function readLoop(draft: DataDraft): DataWrite[] {
  const [loop] = extensionsNamed(childNamed(draft.element, 'multiInstanceLoopCharacteristics'), 'loopCharacteristics');
  if (!loop) return [];
  const { inputCollection = '', inputElement } = loop.attributes;
  const site = siteIn(loop);
  const item = opaqueOf(
    `an element of ${inputCollection.replace(/^\s*=\s*/, '')}`,
    [draft.feel(inputCollection, site)],
    true,
  );
  draft.write(inputElement, { value: item, isLocal: true, how: 'loop', site }, draft.inputs);
  return gathered(draft, loop);
}

function gathered(draft: DataDraft, element: XmlElement): DataWrite[] {
  const { outputCollection, outputElement = '' } = element.attributes;
  const site = siteIn(element);
  const results: DataWrite[] = [];
  const value = opaqueOf(`the list ${outputCollection}`, [draft.feel(outputElement, site)], true);
  draft.write(outputCollection, { value, how: 'loop', site }, results);
  return results;
}

function readBody(draft: DataDraft, document: BpmnDocument): void {
  const { element } = draft;
  for (const extension of childNamed(element, 'extensionElements')?.children ?? []) {
    const { name, attributes } = extension;
    const site = siteIn(extension);
    if (name === 'taskDefinition' && attributes.type?.trim()) readJob(draft, attributes.type.trim());
    else if (name === 'script' && attributes.expression) {
      const value = draft.feel(attributes.expression, site);
      draft.read(value, 'script', site);
      draft.write(attributes.resultVariable, { value, how: 'script', site });
    } else if (name === 'calledDecision' && attributes.decisionId)
      addDecision(draft, attributes.decisionId.trim(), attributes.resultVariable?.trim() ?? '', 'natural');
    else if (name === 'formDefinition') readFormLink(draft, extension, document);
    else if (name === 'executionListeners' || name === 'taskListeners') {
      // A listener is a job too, whose worker gets what the task's own would.
      for (const { attributes: listener } of extension.children) {
        draft.addParties('worker', listener.type);
        readType(draft, listener.type);
      }
      draft.getsAll ||= extension.children.length > 0;
      draft.mayWriteMore ||= extension.children.length > 0;
    } else if (['assignmentDefinition', 'taskSchedule', 'priorityDefinition'].includes(name)) {
      for (const [key, text = ''] of Object.entries(attributes)) {
        draft.read(draft.feel(text, site), 'expression', site);
        if (Object.hasOwn(ASSIGNMENTS, key)) addAssigned(draft, ASSIGNMENTS[key as keyof typeof ASSIGNMENTS], text);
      }
    }
  }
  const message = document.find((childNamed(element, 'messageEventDefinition') ?? element).attributes.messageRef);
  for (const subscription of /^(send|end|intermediateThrow)/.test(element.name)
    ? []
    : extensionsNamed(message, 'subscription')) {
    const site = siteIn(subscription);
    draft.read(draft.feel(subscription.attributes.correlationKey ?? '', site), 'expression', site);
  }
}

function addAssigned(draft: DataDraft, kind: 'user' | 'group', text: string): void {
  const code = /^\s*=(.*)$/s.exec(text)?.[1].trim();
  if (code === undefined) return draft.addParties(kind, text);
  const isConstant = /^[[\],\s]*$/.test(code.replace(/"[^"]*"/g, ''));
  draft.addParties(kind, isConstant ? code.replace(/["[\]]/g, '') : `\${${code}}`);
}

/** A worker knows the type of its job, which may be an expression. */
function readType(draft: DataDraft, type = ''): void {
  const site = siteIn(draft.element);
  draft.read(draft.feel(type, site), 'job type', site);
}

function readJob(draft: DataDraft, type: string): void {
  draft.addParties('worker', /^=\s*"([^"]*)"$/.exec(type)?.[1] ?? type);
  readType(draft, type);
  if (!CONNECTOR.test(type)) {
    draft.getsAll = draft.mayWriteMore = true;
    return;
  }
  for (const header of extensionsNamed(draft.element, 'taskHeaders').flatMap(({ children }) => children)) {
    const { key, value = '' } = header.attributes;
    const write = { how: 'connector', site: siteIn(header) } as const;
    if (key === 'resultVariable') draft.write(value, write);
    if (key !== 'resultExpression' || value.trim() === '') continue;
    const entries = feelParser().feelEntries(value.replace(/^\s*=/, ''));
    draft.mayWriteMore ||= !entries;
    // Any other value is worked out from the response.
    for (const [name, entry] of entries ?? [])
      draft.write(name, entry.kind === 'constant' ? { ...write, value: entry } : write);
  }
}

function readFormLink(draft: DataDraft, { attributes }: XmlElement, { root, source }: BpmnDocument): void {
  const { formId, formKey = '', externalReference } = attributes;
  const id = /^camunda-forms:bpmn:(.*)$/.exec(formKey.trim())?.[1];
  const embedded = root.children
    .flatMap((process) => extensionsNamed(process, 'userTaskForm'))
    .filter((form) => form.attributes.id === id)
    .flatMap((form) => embeddedForm(form, source) ?? []);
  const reference = (formId || formKey || externalReference)?.trim();
  if (reference) addForm(draft, reference, formId ? draft.context.linked.forms(reference) : embedded.slice(0, 1));
}

/** Its JSON may be escaped, so all positions are that of the element. Exports damage these, so a broken one is only missing. */
function embeddedForm(element: XmlElement, source: Source): FormUse | undefined {
  try {
    const { reads, writes } = readForm(new Source({ name: source.name, content: element.text }));
    const site = siteIn(element);
    return { reads: reads.map((read) => ({ ...read, site })), writes: writes.map((write) => ({ ...write, site })) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
