import type { Source } from '../../base/source.ts';
import { listed, quoted } from '../../base/words.ts';
import type { UnreadPart } from '../bpmn-copy/builder.ts';
import { oneLine } from '../process/element.ts';
import { childNamed, childrenNamed, hasName, localName, namespaceOf, type XmlElement } from '../xml/read.ts';
import { markChangingAddresses } from './addresses.ts';
import { readAddressCopy, readCopy, readInitialValue, readRestCall } from './copies.ts';
import { comparedVariables } from './compared.ts';
import { BpelNames, expressionIn, listIn, qualifiedName } from './names.ts';
import { markNodeSets } from './node-sets.ts';
import { markIsolation } from './overlap.ts';
import { BPEL_ROOT } from './root.ts';
import {
  type BpelActivity,
  type BpelCatch,
  type BpelEvent,
  type BpelExpression,
  type BpelForm,
  type BpelLink,
  type BpelMessage,
  type BpelScope,
  type BpelVariable,
  handlersOf,
  hasActivity,
  regularParts,
  type ScopeForm,
} from './syntax.ts';
import { isBpelActivity, isFirstVersion, isRestCall, unreadIn } from './vocabulary.ts';
import { xpathCondition, xpathJoin, xpathValue } from './xpath.ts';

/** The counter of a forEach is an xsd:unsignedInt. */
const MAX_COUNTER = 2 ** 32 - 1;

/** What an activity inherits from those around it. */
interface Setting {
  readonly names: BpelNames;
  readonly suppressesJoinFailure: boolean;
  readonly exitsOnStandardFault: boolean;
}

/** The process, as its outermost scope. */
export function parseBpel(source: Source, root: XmlElement): BpelScope {
  if (!hasName(root, BPEL_ROOT)) {
    const cause =
      root.name === 'process' ? `its namespace is ${quoted(namespaceOf(root))}` : `its root element is <${root.name}>`;
    throw source.errorAt(
      root.offset,
      'bpel/not-bpel',
      `This is not a WS-BPEL process: ${cause}.`,
      'Give the file that holds the <process>.',
    );
  }
  const setting = { names: new BpelNames(source), suppressesJoinFailure: false, exitsOnStandardFault: false };
  const parser = new BpelParser(root);
  const process = parser.activity(root, setting) as BpelScope;
  markIsolation(parser.isolated);
  markChangingAddresses(process);
  markNodeSets(process, setting.names);
  const confused = setting.names.confusedTexts();
  const compared = comparedVariables(process);
  if (setting.names.mixesPaths(compared))
    process.unread.push({ xml: root, what: 'absolute and relative paths into the variables that conditions test' });
  if (confused && compared.size > 0)
    process.unread.push({ xml: root, what: `the texts ${listed(confused.map(quoted))}, which are one number` });
  return process;
}

function isYes(xml: XmlElement, attribute: string, otherwise = false): boolean {
  const value = xml.attributes[attribute]?.trim();
  return value === undefined ? otherwise : value === 'yes' || value === 'true';
}

class BpelParser {
  readonly isolated: BpelActivity[] = [];
  readonly #optionalExtensions: ReadonlySet<string>;

  constructor(root: XmlElement) {
    const optional = listIn(root, 'extension').filter((xml) => !isYes(xml, 'mustUnderstand', true));
    this.#optionalExtensions = new Set(optional.map(({ attributes }) => attributes.namespace ?? ''));
  }

  activity(written: XmlElement, around: Setting): BpelActivity {
    const isExtension = written.name === 'extensionActivity';
    const xml = (isExtension && written.children.find(({ name }) => name !== 'documentation')) || written;
    const { names } = around;
    const setting = {
      names,
      suppressesJoinFailure: isYes(xml, 'suppressJoinFailure', around.suppressesJoinFailure),
      exitsOnStandardFault: isYes(xml, 'exitOnStandardFault', around.exitsOnStandardFault),
    };
    const unread = isExtension ? [] : unreadIn(xml, this.#optionalExtensions);
    if (
      written.name === 'opaqueActivity' ||
      (isExtension && !isRestCall(xml) && !this.#optionalExtensions.has(namespaceOf(xml)))
    )
      unread.push({ xml, what: `the activity <${xml.tag}>` });
    const form = isExtension && !isRestCall(xml) ? NOTHING : this.#form(xml, setting, unread);
    const [sources, targets] = ['source', 'target'].map((end) => listIn(xml, end));
    const linkOf = (end: XmlElement): BpelLink => names.require('link', end, end.attributes.linkName);
    const join = expressionIn(childNamed(xml, 'targets') ?? xml, 'joinCondition')?.trim();
    const byName = new Map(targets.map((end) => [end.attributes.linkName, linkOf(end)]));
    const joining = (statusOf: (link: BpelLink) => string): string | undefined =>
      xpathJoin(join!, (name) => byName.get(name) && statusOf(byName.get(name)!));
    if (join && joining(() => 'true') === undefined) unread.push({ xml, what: `the join condition ${quoted(join)}` });
    const activity = assemble(xml, form, {
      name: oneLine(xml.attributes.name ?? ''),
      sources: sources.map(linkOf),
      targets: targets.map(linkOf),
      joinCondition: join ? (statusOf) => joining(statusOf) ?? xpathCondition(join, names).feel : undefined,
      suppressesJoinFailure: setting.suppressesJoinFailure,
      unread,
    });
    for (const end of [...sources, ...targets]) {
      const [link, side] = [linkOf(end), end.name as 'source' | 'target'];
      if (link[side])
        throw names.error(end, 'bpel/bad-link', `This link has a ${side} already.`, 'Declare a link for each.');
      link[side] = activity;
      const condition = expressionIn(end, 'transitionCondition');
      if (condition?.trim()) link.condition = xpathCondition(condition, names);
    }
    if (activity.kind === 'scope' && activity.isIsolated) this.isolated.push(activity);
    return activity;
  }

  #form(xml: XmlElement, setting: Setting, unread: UnreadPart[]): BpelForm {
    const { names } = setting;
    const { attributes } = xml;
    const body = (holder = xml): BpelActivity => this.#bodyOf(holder, setting);
    const condition = (holder = xml): BpelExpression =>
      xpathCondition(this.#required(holder, 'condition', names), names);
    const variable = (name?: string): BpelVariable | undefined =>
      name ? names.require('variable', xml, name) : undefined;
    const mayFail = listIn(xml, 'correlation').length > 0;
    switch (xml.name) {
      case 'process':
      case 'scope':
        return this.#scope(xml, setting, unread, (inner) => this.#bodyOf(xml, inner));
      case 'receive':
        return {
          kind: 'receive',
          message: this.#message(xml, names, 'variable', 'fromPart'),
          mayFail,
          creates: isYes(xml, 'createInstance'),
        };
      case 'reply': {
        const suffix = attributes.faultName ? `fault ${localName(attributes.faultName)}` : 'reply';
        return { kind: 'reply', message: this.#message(xml, names, 'variable', 'toPart', suffix), mayFail };
      }
      case 'invoke': {
        const answer = this.#message(xml, names, 'outputVariable', 'fromPart', 'reply');
        const message = this.#message(xml, names, 'inputVariable', 'toPart');
        const invoke = {
          kind: 'invoke',
          message,
          mayFail,
          answer: answer.variables.length > 0 ? answer : undefined,
        } as const;
        const hasHandler = xml.children.some(({ name }) => /^(catch|catchAll|compensationHandler)$/.test(name));
        return hasHandler
          ? this.#scope(xml, setting, unread, () => assemble(xml, invoke, { name: oneLine(attributes.name ?? '') }))
          : invoke;
      }
      case 'assign': {
        const copies = childrenNamed(xml, 'copy').flatMap((copy) => readCopy(copy, names));
        const addressCopies = childrenNamed(xml, 'copy').flatMap((copy) => readAddressCopy(copy, names));
        const validates = isYes(xml, 'validate');
        return {
          kind: 'assign',
          copies,
          addressCopies,
          validates,
          mayFail: validates || copies.some(({ value }) => value.mayFail),
        };
      }
      case 'wait':
        return { kind: 'wait', ...xpathValue(expressionIn(xml, 'for') ?? expressionIn(xml, 'until') ?? '', names) };
      case 'validate':
        return {
          kind: 'validate',
          reads: (attributes.variables?.match(/\S+/g) ?? []).map((name) => variable(name)!),
          mayFail: true,
        };
      case 'throw': {
        const data = variable(attributes.faultVariable);
        return {
          kind: 'throw',
          fault: { name: qualifiedName(xml, this.#required(xml, 'faultName', names)), type: data?.type, data },
        };
      }
      case 'rethrow':
        return { kind: 'rethrow' };
      case 'exit':
      case 'terminate':
        return { kind: 'exit' };
      case 'compensate':
      case 'compensateScope':
        return { kind: 'compensate', target: (attributes.target ?? attributes.scope)?.trim() };
      case 'sequence':
        return {
          kind: 'sequence',
          parts: xml.children.filter(isBpelActivity).map((part) => this.activity(part, setting)),
        };
      case 'flow':
        return this.#flow(xml, setting);
      case 'if':
      case 'switch': {
        const first = xml.name === 'if' ? [{ condition: condition(), body: body(childNamed(xml, 'then')) }] : [];
        const tested = xml.children.filter(({ name }) => name === 'elseif' || name === 'case');
        const last = childNamed(xml, 'else') ?? childNamed(xml, 'otherwise');
        const others = tested.map((branch) => ({ condition: condition(branch), body: body(branch) }));
        return { kind: 'if', branches: [...first, ...others, ...(last ? [{ body: body(last) }] : [])] };
      }
      case 'while':
      case 'repeatUntil':
        return { kind: xml.name, condition: condition(), body: body() };
      case 'pick':
        return { kind: 'pick', events: this.#events(xml, setting), creates: isYes(xml, 'createInstance') };
      case 'forEach':
        return this.#forEach(xml, setting, unread);
      default:
        return isRestCall(xml) ? { kind: 'assign', copies: readRestCall(xml, names), mayFail: true } : NOTHING;
    }
  }

  #flow(xml: XmlElement, around: Setting): BpelForm {
    const names = around.names.inner();
    const links = listIn(xml, 'link').map((link) => names.declareLink(link));
    const parts = xml.children.filter(isBpelActivity).map((part) => this.activity(part, { ...around, names }));
    const loose = links.find(({ source, target }) => !source !== !target);
    if (!loose) return { kind: 'flow', parts };
    throw names.error(
      loose.xml,
      'bpel/bad-link',
      `This link has no ${loose.source ? 'target' : 'source'}.`,
      'Give it one, or remove it.',
    );
  }

  #forEach(xml: XmlElement, around: Setting, unread: UnreadPart[]): BpelForm {
    const names = around.names.inner();
    const bounds = ['startCounterValue', 'finalCounterValue'].map((bound) =>
      xpathValue(this.#required(xml, bound, names), names),
    );
    const counter = names.declareVariable(xml, xml.attributes.counterName ?? 'counter');
    const isParallel = isYes(xml, 'parallel');
    const [first, last] = bounds.map(({ feel }) => Number(feel));
    let rounds = Math.max(0, last - first + 1);
    const branches = childNamed(childNamed(xml, 'completionCondition'), 'branches');
    const enough = branches ? Number(xpathValue(branches.text, names).feel) : NaN;
    const isInvalid = [first, last, enough].some((value) => value < 0 || value > MAX_COUNTER || value % 1 > 0);
    const failure = isInvalid ? 'invalidExpressionValue' : enough > rounds ? 'invalidBranchCondition' : undefined;
    if (failure) rounds = 0;
    else if (branches) {
      const endsEarly = enough > 0 && enough < rounds && !isParallel;
      if ((endsEarly || enough === rounds) && !isYes(branches, 'successfulBranchesOnly')) rounds = enough;
      else unread.push({ xml: branches, what: 'the completion condition of a forEach' });
    }
    const body = this.#bodyOf(xml, { ...around, names });
    return {
      kind: 'forEach',
      isParallel,
      rounds: Number.isInteger(rounds) ? rounds : undefined,
      failure,
      counter,
      bounds,
      body,
    };
  }

  #scope(xml: XmlElement, around: Setting, unread: UnreadPart[], bodyOf: (inner: Setting) => BpelActivity): ScopeForm {
    const names = around.names.inner();
    const setting = { ...around, names };
    names.declarePartners(xml);
    const variables = listIn(xml, 'variable').map((own) => names.declareVariable(own, own.attributes.name ?? ''));
    const initialValues = variables.flatMap((variable) => readInitialValue(variable, names));
    const body = bodyOf(setting);
    const catches = (childNamed(xml, 'faultHandlers') ?? xml).children
      .filter(({ name }) => name === 'catch' || name === 'catchAll')
      .map((own) => this.#catch(own, setting));
    if (catches.some(({ faultName }) => faultName === 'missingReply'))
      unread.push({ xml, what: 'a handler of the fault missingReply' });
    const handlers = childNamed(xml, 'eventHandlers');
    const [compensation, termination] = ['compensationHandler', 'terminationHandler'].map((name) => {
      const handler = childNamed(xml, name);
      return handler && this.#bodyOf(handler, setting);
    });
    const { exitsOnStandardFault } = setting;
    const events = handlers ? this.#events(handlers, setting) : [];
    return {
      kind: 'scope',
      variables,
      initialValues,
      catches,
      events,
      compensation,
      termination: termination && keepingFaults(termination),
      exitsOnStandardFault,
      isIsolated: isYes(xml, 'isolated') || isYes(xml, 'variableAccessSerializable'),
      catchesTermination: catches.some(
        ({ faultName, variable }) =>
          faultName === 'forcedTermination' || (!faultName && !variable && isFirstVersion(xml)),
      ),
      body,
    };
  }

  #catch(xml: XmlElement, around: Setting): BpelCatch {
    const names = around.names.inner();
    const { faultName, faultVariable, faultMessageType, faultElement } = xml.attributes;
    const variable = faultVariable
      ? ((faultMessageType ?? faultElement) === undefined && names.variable(faultVariable)) ||
        names.declareVariable(xml, faultVariable)
      : undefined;
    return {
      xml,
      faultName: faultName && qualifiedName(xml, faultName),
      variable,
      body: this.#bodyOf(xml, { ...around, names }),
    };
  }

  #events(holder: XmlElement, around: Setting): BpelEvent[] {
    return holder.children
      .filter(({ name }) => /^on(Event|Message|Alarm)$/.test(name))
      .map((xml) => {
        const names = around.names.inner();
        if (xml.name === 'onEvent') {
          // It declares the variables that it fills, and may use a partner link of the scope inside it.
          const filled = [
            xml.attributes.variable,
            ...listIn(xml, 'fromPart').map(({ attributes }) => attributes.toVariable),
          ];
          for (const name of filled) if (name) names.declareVariable(xml, name);
          names.declarePartners(childNamed(xml, 'scope') ?? xml);
        }
        const message = xml.name === 'onAlarm' ? undefined : this.#message(xml, names, 'variable', 'fromPart');
        const repeats = message !== undefined || expressionIn(xml, 'repeatEvery') !== undefined;
        return { xml, message, repeats, body: this.#bodyOf(xml, { ...around, names }) };
      });
  }

  #message(
    xml: XmlElement,
    names: BpelNames,
    whole: string,
    part: 'fromPart' | 'toPart',
    suffix?: string,
  ): BpelMessage {
    const parts = listIn(xml, part).map(({ attributes }) => attributes.toVariable ?? attributes.fromVariable);
    const { partner, prefix } = names.partnerOf(xml);
    const operation = prefix + oneLine(xml.attributes.operation ?? '');
    return {
      partner,
      name: suffix ? `${operation} ${suffix}` : operation,
      variables: [xml.attributes[whole], ...parts].flatMap((name) =>
        name ? names.require('variable', xml, name) : [],
      ),
    };
  }

  #bodyOf(holder: XmlElement, setting: Setting): BpelActivity {
    const [body, second] = holder.children.filter(isBpelActivity);
    if (body && !second) return this.activity(body, setting);
    const message = `This <${holder.name}> holds ${second ? 'several activities' : 'no activity'}.`;
    throw setting.names.error(
      second ?? holder,
      'bpel/incomplete',
      message,
      'Give it exactly one, such as <sequence> or <empty>.',
    );
  }

  #required(xml: XmlElement, name: string, names: BpelNames): string {
    const text = expressionIn(xml, name);
    if (text !== undefined) return text;
    throw names.error(xml, 'bpel/incomplete', `This <${xml.name}> has no ${name}.`, 'Add it.');
  }
}

const NOTHING: BpelForm = { kind: 'empty', reads: [], mayFail: false };

function assemble(xml: XmlElement, form: BpelForm, stated: Partial<Omit<BpelActivity, 'kind'>> = {}): BpelActivity {
  const activity = {
    xml,
    name: '',
    sources: [],
    targets: [],
    suppressesJoinFailure: false,
    unread: [],
    ...stated,
    ...form,
  };
  for (const part of [...regularParts(form), ...handlersOf(form)]) part.parent = activity;
  return activity;
}

/** A fault in a termination handler ends only the handler. */
function keepingFaults(body: BpelActivity): BpelActivity {
  if (!hasActivity(body, ({ kind }) => kind === 'throw' || kind === 'invoke' || kind === 'compensate')) return body;
  const { xml } = body;
  const catches = [{ xml, isImplicit: true, body: assemble(xml, { kind: 'sequence', parts: [] }) }];
  return assemble(xml, {
    kind: 'scope',
    variables: [],
    initialValues: [],
    catches,
    events: [],
    exitsOnStandardFault: false,
    body,
  });
}
