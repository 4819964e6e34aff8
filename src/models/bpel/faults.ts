// Which faults can come from what. For those of the standard: WS-BPEL 2.0, appendix A.

import { activitiesIn, type BpelActivity, type BpelCatch, isStandardFault, regularParts } from './syntax.ts';

const OF_EXPRESSIONS = [
  'selectionFailure',
  'subLanguageExecutionFault',
  'uninitializedVariable',
  'xsltInvalidSource',
  'xsltStylesheetNotFound',
];
const OF_MESSAGES = ['correlationViolation', 'selectionFailure', 'invalidVariables'];

const BY_KIND: Partial<Record<BpelActivity['kind'], readonly string[]>> = {
  receive: ['ambiguousReceive', 'conflictingReceive', 'conflictingRequest'],
  reply: ['missingRequest', 'invalidReply', 'uninitializedVariable'],
  invoke: ['uninitializedPartnerRole', 'uninitializedVariable'],
  assign: [...OF_EXPRESSIONS, 'mismatchedAssignmentFailure', 'uninitializedPartnerRole', 'unsupportedReference'],
  validate: ['invalidVariables', 'uninitializedVariable'],
  wait: [...OF_EXPRESSIONS, 'invalidExpressionValue'],
  forEach: [...OF_EXPRESSIONS, 'invalidExpressionValue'],
  if: OF_EXPRESSIONS,
  while: OF_EXPRESSIONS,
  repeatUntil: OF_EXPRESSIONS,
};

export function canFailWith(activity: BpelActivity, fault: string): boolean {
  if ('message' in activity && activity.mayFail && OF_MESSAGES.includes(fault)) return true;
  if (activity.kind === 'assign' && activity.validates && fault === 'invalidVariables') return true;
  return BY_KIND[activity.kind]?.includes(fault) ?? false;
}

/**
 * The activities that are sure to fail to a handler now and then, as it would have no purpose otherwise. Whether any other
 * can, only the WSDL and its schemas tell.
 */
export function sureSourcesOf({ faultName, variable, body }: BpelCatch): ReadonlySet<BpelActivity> {
  const inside = regularParts(body.parent!).flatMap(activitiesIn);
  if (inside.some((one) => one.kind === 'throw' && one.fault.name === (faultName ?? one.fault.name))) return new Set();
  const invokes = inside.filter((one) => one.kind === 'invoke');
  if (faultName === undefined && !variable) return new Set(invokes.length > 0 ? invokes : inside);
  if (isStandardFault({ name: faultName ?? '' })) {
    const sources = inside.filter((one) => canFailWith(one, faultName!));
    return new Set(sources.length === 1 ? sources : []);
  }
  // An operation with no answer has no faults.
  const answered = invokes.filter(({ answer }) => answer);
  const sources = answered.length > 0 ? answered : invokes;
  const isOneOperation = sources.every(
    ({ message }) => message.name === sources[0].message.name && message.partner === sources[0].message.partner,
  );
  return new Set(isOneOperation ? sources : []);
}
