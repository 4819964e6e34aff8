// What WS-BPEL 2.0, its drafts and BPEL4WS 1.1 allow. Whatever else a process holds is unread.

import { quoted } from '../../base/words.ts';
import type { UnreadPart } from '../bpmn-copy/builder.ts';
import { childNamed, childrenNamed, namespaceOf, type XmlElement } from '../xml/read.ts';
import { BPEL_ROOT } from './root.ts';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const ACTIVITIES =
  words(`receive reply invoke assign empty wait validate throw rethrow exit terminate compensate compensateScope
  sequence flow if switch while repeatUntil pick forEach scope extensionActivity opaqueActivity`);

const OTHER_ELEMENTS =
  words(`documentation import extensions extension partnerLinks partnerLink partners partner messageExchanges
  messageExchange variables variable correlationSets correlationSet correlations correlation faultHandlers catch catchAll
  eventHandlers onEvent onMessage onAlarm compensationHandler terminationHandler targets target sources source joinCondition
  transitionCondition links link condition then elseif else case otherwise for until repeatEvery startCounterValue
  finalCounterValue completionCondition branches copy from to query toParts toPart fromParts fromPart`);

const ATTRIBUTES = words(`name id label targetNamespace suppressJoinFailure exitOnStandardFault
  enableInstanceCompensation abstractProcess abstractProcessProfile importType location namespace mustUnderstand partnerLink
  partnerLinkType myRole partnerRole initializePartnerRole portType operation messageExchange createInstance variable variables
  inputVariable outputVariable fromVariable toVariable part property properties query expression endpointReference messageType
  element type set initiate pattern faultName faultVariable faultMessageType faultElement linkName joinCondition
  transitionCondition condition for until isolated variableAccessSerializable target scope counterName parallel
  route successfulBranchesOnly validate keepSrcElementName ignoreMissingFromData insertMissingToData ignoreUninitializedFromVariable`);

/** Those of XML itself, and of designers, which only draw. */
const HARMLESS_NAMESPACES =
  /^xml(ns)?$|w3\.org|\/(vendor|editor|designer|layout|ui)\b|vprop|netbeans|intalio|SUNExtension\/(Editor|Trace)/i;

function isBpel(xml: XmlElement): boolean {
  return BPEL_ROOT.namespace.test(namespaceOf(xml));
}

export function isFirstVersion(xml: XmlElement): boolean {
  return namespaceOf(xml).includes('/2003/');
}

/** Apache ODE's HTTP calls, which read the variable `request` and fill `response` and `statusCode`. */
export function isRestCall(xml: XmlElement): boolean {
  return namespaceOf(xml).endsWith('/ode/bpel/extensions/bpel4restlight');
}

export function isBpelActivity(xml: XmlElement): boolean {
  return ACTIVITIES.has(xml.name) && isBpel(xml);
}

/**
 * In an activity, apart from the activities inside it. An extension that the process declares it can do without
 * (`optional`, by namespace) is not allowed to change its meaning.
 */
export function unreadIn(xml: XmlElement, optional: ReadonlySet<string>): UnreadPart[] {
  const isIgnorable = (namespace: string): boolean => optional.has(namespace) || HARMLESS_NAMESPACES.test(namespace);
  const attributes = Object.entries(xml.attributes)
    .filter(([name, value]) => {
      if (name.includes(':')) return !isIgnorable(namespaceOf(xml, name));
      return name.endsWith('Language') ? !/xpath|xquery/i.test(value!) : name !== 'xmlns' && !ATTRIBUTES.has(name);
    })
    .map(([name, value]) => ({ xml, what: `the attribute ${name}=${quoted(value!)}` }));
  // What these hold is text, or data.
  const holdsData = ['from', 'to', 'query', 'documentation'].includes(xml.name);
  const children = holdsData ? childrenNamed(xml, 'query').filter(isBpel) : xml.children;
  const inner = children.flatMap((child) => {
    if (isBpelActivity(child)) return [];
    // Apache ODE's way to say that a failure is a fault. Only a retry, which sends the message again, is more.
    if (child.name === 'failureHandling' && !childNamed(child, 'retryFor')) return [];
    if (isBpel(child) && OTHER_ELEMENTS.has(child.name)) return unreadIn(child, optional);
    if (child.name === 'extensionAssignOperation' && child.children.every((own) => isIgnorable(namespaceOf(own))))
      return [];
    return isIgnorable(namespaceOf(child)) ? [] : [{ xml: child, what: `the element <${child.tag}>` }];
  });
  return [...attributes, ...inner];
}
