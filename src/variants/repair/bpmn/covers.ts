import { contains, type TextEdit } from '../../../base/text-edit.ts';
import { quoted } from '../../../base/words.ts';
import { type FlowNode, nameOf } from '../../../models/bpmn/diagram.ts';
import { childNamed, escapeXml, type XmlElement } from '../../../models/xml/read.ts';
import type { XmlText } from '../../../models/xml/text.ts';
import { workersOf } from './data.ts';
import { PERFORMER_TAGS } from './performers.ts';
import type { CoverStep, NewLink } from './rewire.ts';

const TASK_TAGS = /^(task|userTask|manualTask|serviceTask|sendTask|receiveTask)$/;
const SUPPORTING_TAGS = {
  cue: 'intermediateThrowEvent',
  release: 'intermediateThrowEvent',
  start: 'startEvent',
  end: 'endEvent',
  merge: 'exclusiveGateway',
  choice: 'exclusiveGateway',
  timer: 'boundaryEvent',
  standby: 'boundaryEvent',
};
/** Attributes that a cover does not take from its step. */
const OWN_ATTRIBUTES =
  /^(id|name|default|messageRef|operationRef|instantiate|isForCompensation|scriptFormat|\w+Quantity)$|:resultVariable/;

/** The cover of a task has its type, and that of a message event is one too. Any other is a plain task. */
export function tagOf({ id, role, like, messages, isInstant }: CoverStep): string {
  if (role !== 'cover') return SUPPORTING_TAGS[role];
  if (isInstant) return 'intermediateThrowEvent';
  if (TASK_TAGS.test(like.tag)) return like.tag;
  if (isJob(like)) return like.kind === 'activity' ? like.tag : 'intermediateThrowEvent';
  if (like.kind === 'activity' || messages.length !== 1 || like.reads.length + like.writes.length > 0) return 'task';
  return messages[0].source === id ? 'intermediateThrowEvent' : 'intermediateCatchEvent';
}

/** A decision, script or sent message that a job worker carries out. */
function isJob(node: FlowNode): boolean {
  return workersOf(node).length > 0 && /^(businessRuleTask|scriptTask|intermediateThrowEvent|endEvent)$/.test(node.tag);
}

function purposeOf({ role, like, repeats, loop }: CoverStep): string {
  if (role === 'merge') return 'The ways through a cover meet here.';
  if (role === 'choice')
    return 'Part of a loop of covers. Whether the case takes one more, and which, must be chosen at random.';
  if (role === 'timer')
    return 'Breaks the cover off now and then, as the real step may be. When, must be chosen at random.';
  if (role === 'standby')
    return `Takes a cover message while ${quoted(nameOf(like))} waits, so that those who see that step cannot tell whether its own message came. It must have no other effect.`;
  if (role === 'release')
    return 'Sends the message that the receiver would otherwise wait for in vain on this path. It must look like the usual one.';
  if (role !== 'cover')
    return 'Part of a row of covers that a message sets off. It runs when the real work does not, so that those who take part cannot tell the two apart.';
  const often = repeats || loop ? ' How often it runs must be chosen at random.' : '';
  return `A cover for ${quoted(nameOf(like))}: it makes this path look like the paths that have that step, so that those who see it learn nothing from it. It must look the same to them, and have no other effect.${often}`;
}

/** What a cover lacks of the text of its step, and its own `extensionElements`. */
export interface CoverData {
  readonly cuts: readonly TextEdit[];
  readonly extensions: string;
}

/** A cover keeps what says who performs its step, and what they are handed and give back. */
export function coverMarkup(
  xml: XmlText,
  cover: CoverStep,
  flows: readonly NewLink[],
  { cuts, extensions }: CoverData,
): string {
  const { id, name, role, like, beside, host } = cover;
  const original = xml.at(like.offset);
  const isCopy = role === 'cover' && (TASK_TAGS.test(like.tag) || isJob(like));
  const tag = tagOf(cover);
  const shared = (element: XmlElement | undefined, wanted = /./): Record<string, string> =>
    Object.fromEntries(
      Object.entries((isCopy && element?.attributes) || {}).flatMap(([key, value = '']) =>
        OWN_ATTRIBUTES.test(key) || !wanted.test(key) ? [] : [[key, value]],
      ),
    );
  const copied = (element: XmlElement | undefined): string =>
    element && isCopy ? xml.copyOf(element.offset, cuts) : '';
  const child = (own: string, text: string): string =>
    xml.element(like.offset, own, {}, text.replace(/[<&>]/g, escapeXml));
  const sending = childNamed(original, 'messageEventDefinition');
  const children = [
    child('documentation', purposeOf(cover)),
    isCopy ? extensions : '',
    ...flows.flatMap((flow) => (flow.target === id ? child('incoming', flow.id) : [])),
    ...flows.flatMap((flow) => (flow.source === id ? child('outgoing', flow.id) : [])),
    ...(role === 'cover' ? dataMarkup(xml, cover, cuts) : []),
    ...original.children.filter((own) => PERFORMER_TAGS.test(own.name)).map(copied),
    cover.repeats ? xml.element(like.offset, 'standardLoopCharacteristics', { testBefore: 'true' }) : '',
    copied(original.children.find((own) => own.name.endsWith('LoopCharacteristics'))),
    role === 'timer' ? child('timerEventDefinition', '') : '',
    tag.endsWith('Event') && role !== 'end' && role !== 'timer'
      ? xml.element(
          like.offset,
          'messageEventDefinition',
          cover.isInstant ? shared(original, /:(type|topic)$/) : shared(sending),
          copied(childNamed(sending, 'extensionElements')),
        )
      : '',
  ];
  const indent = xml.indentAt(beside.offset);
  const inside = children.map((own) => own && (indent && `${indent}  `) + own).join('') + indent;
  return xml.element(
    like.offset,
    tag,
    {
      id,
      ...(name && { name }),
      ...(role === 'standby' && { cancelActivity: 'false' }),
      ...(host && { attachedToRef: host }),
      ...(!cover.isInstant && shared(original)),
    },
    inside,
  );
}

/** What a step is handed is part of how it looks, so its cover reads the same data objects. */
function dataMarkup(xml: XmlText, { id, like, writes = [] }: CoverStep, cuts: readonly TextEdit[]): string[] {
  const isCut = ({ offset, end }: XmlElement): boolean => cuts.some((cut) => contains(cut, { start: offset, end }));
  const withheld = xml
    .at(like.offset)
    .children.filter(isCut)
    .flatMap(({ children }) => children.map(({ text }) => text.trim()));
  const input = xml.freshId(`Input_${id}`);
  const ref = (tag: string, target: string): string => xml.element(like.offset, tag, {}, escapeXml(target));
  const association = (tag: string, wish: string, ends: string): string =>
    xml.element(like.offset, tag, { id: xml.freshId(`${wish}_${id}`) }, ends);
  const inputs = like.reads
    .filter((data) => xml.hasId(data) && !withheld.includes(data))
    .map((data, at) =>
      association('dataInputAssociation', `Input_${at + 1}`, ref('sourceRef', data) + ref('targetRef', input)),
    );
  const outputs = writes
    .filter((data) => xml.hasId(data))
    .map((data, at) => association('dataOutputAssociation', `Output_${at + 1}`, ref('targetRef', data)));
  const placeholder = xml.element(like.offset, 'property', { id: input, name: '__targetRef_placeholder' });
  return [...(inputs.length > 0 ? [placeholder] : []), ...inputs, ...outputs];
}
