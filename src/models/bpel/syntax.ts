// A WS-BPEL process as a tree, with names resolved and the forms of version 1.1 brought to those of 2.0.

import type { UnreadPart } from '../bpmn-copy/builder.ts';
import type { Comparator, DataValue } from '../expression/expression.ts';
import type { XmlElement } from '../xml/read.ts';

export interface BpelVariable {
  readonly xml: XmlElement;
  /** Unique in the process: one that hides another has a number after its name. */
  readonly name: string;
  /** As `message {namespace}name`, or the same with `element` or `type`. Empty if it is not stated. */
  readonly type: string;
}

export interface BpelExpression {
  readonly feel: string;
  readonly reads: readonly BpelVariable[];
  /** Whether evaluating it can go wrong even though its variables are set. */
  readonly mayFail: boolean;
  /** The variables that it compares with a constant, or hands on as they are. */
  readonly follows: readonly BpelVariable[];
  /** Its comparisons of what a path selects with a constant. */
  readonly nodeTests?: readonly NodeTest[];
}

export interface VariablePath {
  readonly variable: BpelVariable;
  readonly path: readonly string[];
  /** How many nodes it may select, if not exactly one. */
  readonly selects?: 'any' | 'first';
}

/** True if some node passes. */
export interface NodeTest extends VariablePath {
  readonly comparator: Comparator;
  readonly value: DataValue;
  /** It is the whole of its expression. */
  readonly isWhole: boolean;
}

export interface BpelLink {
  readonly xml: XmlElement;
  readonly name: string;
  source?: BpelActivity;
  target?: BpelActivity;
  condition?: BpelExpression;
}

export interface BpelFault {
  /** As `{namespace}name`, or empty for one that only a catch-all expects. A fault of the standard has no namespace. */
  readonly name: string;
  readonly type?: string;
  readonly data?: BpelVariable;
}

/** A message to or from a partner, with the variables that it is made from or stored in. */
export interface BpelMessage {
  /** The partner link or, in version 1.1, the partner that has it among others. */
  readonly partner: XmlElement;
  readonly name: string;
  readonly variables: readonly BpelVariable[];
}

/** What a branch of a pick, or an event handler, waits for. */
export interface BpelEvent {
  readonly xml: XmlElement;
  /** Left out for an alarm. */
  readonly message?: BpelMessage;
  readonly repeats: boolean;
  readonly body: BpelActivity;
}

export interface BpelCatch {
  readonly xml: XmlElement;
  readonly faultName?: string;
  readonly variable?: BpelVariable;
  /** One that the standard supplies. It is no sign that anything is expected to fail. */
  readonly isImplicit?: boolean;
  readonly body: BpelActivity;
}

export interface BpelCopy {
  readonly xml: XmlElement;
  readonly variable: BpelVariable;
  readonly path: readonly string[];
  readonly value: BpelExpression;
  /** Part of the copy before it, which matters only if a condition looks at the variable. */
  readonly isDetail?: boolean;
}

/** A copy to or from the address of a partner. Each end is given as the partner is in its messages. */
export interface AddressCopy {
  readonly xml: XmlElement;
  readonly from?: XmlElement;
  readonly to?: XmlElement;
}

interface Common {
  readonly xml: XmlElement;
  /** Empty if it has none. */
  readonly name: string;
  readonly targets: readonly BpelLink[];
  readonly sources: readonly BpelLink[];
  /** In FEEL, given the FEEL for the status of each link. */
  readonly joinCondition?: (statusOf: (link: BpelLink) => string) => string;
  readonly suppressesJoinFailure: boolean;
  readonly unread: UnreadPart[];
  parent?: BpelActivity;
}

export interface ScopeForm {
  readonly kind: 'scope';
  readonly variables: readonly BpelVariable[];
  readonly initialValues: readonly BpelCopy[];
  readonly catches: readonly BpelCatch[];
  readonly events: readonly BpelEvent[];
  readonly compensation?: BpelActivity;
  readonly termination?: BpelActivity;
  readonly exitsOnStandardFault: boolean;
  readonly isIsolated?: boolean;
  /** In version 1.1 a fault handler can also run because the scope is terminated. */
  readonly catchesTermination?: boolean;
  readonly body: BpelActivity;
}

export type BpelForm =
  | {
      readonly kind: 'receive' | 'reply';
      readonly message: BpelMessage;
      readonly mayFail: boolean;
      readonly creates?: boolean;
    }
  | { readonly kind: 'invoke'; readonly message: BpelMessage; readonly mayFail: boolean; readonly answer?: BpelMessage }
  | {
      readonly kind: 'assign';
      readonly copies: readonly BpelCopy[];
      readonly mayFail: boolean;
      readonly validates?: boolean;
      readonly addressCopies?: readonly AddressCopy[];
    }
  | { readonly kind: 'empty' | 'wait' | 'validate'; readonly reads: readonly BpelVariable[]; readonly mayFail: boolean }
  | { readonly kind: 'throw'; readonly fault: BpelFault }
  | { readonly kind: 'rethrow' | 'exit' }
  | { readonly kind: 'compensate'; readonly target?: string }
  | { readonly kind: 'sequence' | 'flow'; readonly parts: readonly BpelActivity[] }
  | {
      readonly kind: 'if';
      readonly branches: readonly { readonly condition?: BpelExpression; readonly body: BpelActivity }[];
    }
  | { readonly kind: 'while' | 'repeatUntil'; readonly condition: BpelExpression; readonly body: BpelActivity }
  | { readonly kind: 'pick'; readonly events: readonly BpelEvent[]; readonly creates: boolean }
  | {
      readonly kind: 'forEach';
      readonly isParallel: boolean;
      /** If its bounds are constants. */
      readonly rounds?: number;
      /** The fault that constants out of range make it throw, in place of any round. */
      readonly failure?: string;
      readonly counter: BpelVariable;
      readonly bounds: readonly BpelExpression[];
      readonly body: BpelActivity;
    }
  | ScopeForm;

export type BpelActivity = Common & BpelForm;
export type BpelScope = Common & ScopeForm;

/** What runs in it in the normal course, which leaves out the handlers of faults, compensation and termination. */
export function regularParts(activity: BpelForm): readonly BpelActivity[] {
  if ('parts' in activity) return activity.parts;
  const guarded = 'branches' in activity ? activity.branches : 'events' in activity ? activity.events : [];
  return [...('body' in activity ? [activity.body] : []), ...guarded.map(({ body }) => body)];
}

export function handlersOf(activity: BpelForm): BpelActivity[] {
  if (activity.kind !== 'scope') return [];
  const { catches, compensation = [], termination = [] } = activity;
  return [...catches.map(({ body }) => body), compensation, termination].flat();
}

/** Whether it, or anything in it or its handlers, passes the test. */
export function hasActivity(activity: BpelActivity, test: (activity: BpelActivity) => boolean): boolean {
  return test(activity) || [...regularParts(activity), ...handlersOf(activity)].some((part) => hasActivity(part, test));
}

/** It, and all in it and its handlers, each before what it holds. */
export function activitiesIn(activity: BpelActivity): BpelActivity[] {
  return [activity, ...[...regularParts(activity), ...handlersOf(activity)].flatMap(activitiesIn)];
}

/** From the nearest outward. */
export function ancestorsOf({ parent }: BpelActivity): BpelActivity[] {
  const chain = [];
  for (let one = parent; one; one = one.parent) chain.push(one);
  return chain;
}

export function isStandardFault({ name }: Pick<BpelFault, 'name'>): boolean {
  return name !== '' && !name.startsWith('{');
}
