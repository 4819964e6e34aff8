// An engine offers a task to its assignees and candidates, whichever lane it is drawn in.

import type { TextEdit } from '../../../base/text-edit.ts';
import type { FlowNode } from '../../../models/bpmn/diagram.ts';
import { childNamed, type XmlElement } from '../../../models/xml/read.ts';
import type { XmlText } from '../../../models/xml/text.ts';

export const PERFORMER_TAGS = /^(resourceRole|performer|humanPerformer|potentialOwner)$/;
const ASSIGNMENT = /(^|:)(assignee|candidateUsers|candidateGroups)$/;
/** The children of a task that the schema puts after its performers. */
const BEFORE_PERFORMERS = /^(?!.*LoopCharacteristics$|rendering$|script$)/;

/** As selectors: `group:NAME` and `user:NAME`. */
export function peopleOf({ data }: FlowNode): string[] {
  return data?.parties.filter((party) => !party.startsWith('worker:')) ?? [];
}

/** The first of a lane's tasks whose people could take the node over. An expression may name other people at another point. */
export function colleagueOf(node: FlowNode, members: readonly FlowNode[]): FlowNode | undefined {
  const isOther = (party: string): boolean => !peopleOf(node).includes(party) && !/[$#]\{/.test(party);
  return members.find(
    (other) => other.tag === node.tag && peopleOf(other).length > 0 && peopleOf(other).every(isOther),
  );
}

/** Gives the node the people of its colleague, in place of its own. */
export function handingOver(xml: XmlText, node: FlowNode, colleague: FlowNode): TextEdit[] {
  const [task, model] = [xml.at(node.offset), xml.at(colleague.offset)];
  const roles = ({ children }: XmlElement): XmlElement[] => children.filter(({ name }) => PERFORMER_TAGS.test(name));
  const [holder, source] = [task, model].map(
    (own) => childNamed(childNamed(own, 'extensionElements'), 'assignmentDefinition') ?? own,
  );
  const keys = new Set([holder, source].flatMap(({ attributes }) => Object.keys(attributes)));
  const isAlike = holder.name === source.name;
  const [old, copies] = [roles(task), roles(model).map(({ offset }) => xml.copyOf(offset))];
  return [
    ...[...keys].flatMap((key) =>
      ASSIGNMENT.test(key) ? xml.setAttribute(holder.offset, key, isAlike ? source.attributes[key] : undefined) : [],
    ),
    ...old.map(({ offset }) => xml.remove(offset)),
    ...(copies.length > 0 ? [xml.insertChild(task, copies.join(''), BEFORE_PERFORMERS)] : []),
  ];
}
