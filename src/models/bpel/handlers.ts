import { groupBy } from '../../base/collections.ts';
import type { BpmnBuilder, CopyElement } from '../bpmn-copy/builder.ts';
import type { XmlElement } from '../xml/read.ts';
import { assignmentOf, type Canvas, type Cursor } from './canvas.ts';
import { linkedOrder } from './order.ts';
import { runsBesideOthers } from './overlap.ts';
import {
  catchFor,
  childScopes,
  hasOwnContainer,
  isCompensable,
  needsWsdl,
  outermostScopes,
  reactsToTermination,
} from './scopes.ts';
import {
  activitiesIn,
  type BpelActivity,
  type BpelCatch,
  type BpelCopy,
  type BpelEvent,
  type BpelFault,
  type BpelScope,
  handlersOf,
  hasActivity,
  isStandardFault,
  regularParts,
} from './syntax.ts';
import { feelName } from './xpath.ts';

/** Where an activity is drawn, and what happens to its faults. */
export interface Surrounding {
  readonly canvas: Canvas;
  /** The faults that have been thrown at the nearest scope that stops them. Left out if they end the process. */
  readonly thrown?: ThrownFault[];
  /** The handlers around it, which tell what is expected to fail. */
  readonly expecting: readonly BpelCatch[];
  /** What may be running beside it, and ends if it faults. */
  readonly beside: readonly BpelActivity[];
  readonly exitsOnStandardFault: boolean;
  /** In a handler: its scope, and the fault that it has caught. */
  readonly handling?: { readonly scope: BpelScope; readonly fault?: BpelFault };
}

interface ThrownFault {
  readonly fault: BpelFault;
  readonly definition: CopyElement;
  readonly beside: readonly BpelActivity[];
}

/** What the handlers need of the drawing of activities. */
export interface ActivityDrawer {
  draw(activity: BpelActivity, control: Cursor, around: Surrounding): Cursor;
  /** These activities will not run, which settles their links. */
  passOver(canvas: Canvas, activities: readonly BpelActivity[], control: Cursor): Cursor;
  /** Without the details that no condition looks at. */
  followed(copies: readonly BpelCopy[]): BpelCopy[];
  /** Makes a node wait for the event. */
  awaiting(canvas: Canvas, node: CopyElement, event: BpelEvent): void;
}

/**
 * Scopes with their handlers. A fault is an escalation, since BPMN's errors could also come from tasks that cannot fail.
 * Variables record which scopes run or have completed, and a handler is drawn again at each place that can call it.
 */
export class Handlers {
  readonly #drawer: ActivityDrawer;
  readonly #flagNames = new Map<BpelScope, string>();
  readonly #drawnHandlers = new Set<BpelActivity>();
  /** The scopes that have something to do when a fault reaches them. */
  readonly #handling = new Set<BpelActivity>();
  readonly #raised: { end: CopyElement; xml: XmlElement; beside: readonly BpelActivity[] }[] = [];

  constructor(drawer: ActivityDrawer) {
    this.#drawer = drawer;
  }

  /** Ends in an event with this name, which throws the fault. With no fault, or none to catch it, the process ends. */
  raise(fault: BpelFault | undefined, control: Cursor, around: Surrounding, xml: XmlElement, name: string): Cursor {
    const { canvas, thrown, beside, exitsOnStandardFault } = around;
    const exits = !fault || (exitsOnStandardFault && isStandardFault(fault) && fault.name !== 'joinFailure');
    const end = canvas.node(control, 'endEvent', xml, name);
    const definition = canvas.bpmn.add(
      end,
      exits || !thrown ? 'errorEventDefinition' : 'escalationEventDefinition',
      xml,
    );
    if (exits) return [];
    thrown?.push({ fault, definition, beside });
    this.#raised.push({ end, xml, beside });
    return [];
  }

  scope(scope: BpelScope, before: Cursor, outer: Surrounding): Cursor {
    const { canvas } = outer;
    const { xml, exitsOnStandardFault } = scope;
    canvas.declare(scope.variables);
    const watched = outermostScopes([...regularParts(scope), ...handlersOf(scope)]).filter(isWatched);
    const flags = [
      ...childScopes(scope)
        .filter(isCompensable)
        .map((child) => this.#flag('completed', child)),
      ...watched.map((child) => this.#flag('running', child)),
    ];
    for (const flag of flags) canvas.declareFlag(xml, flag);
    const running = (value: string): [string, string][] =>
      isWatched(scope) ? [[this.#flag('running', scope), value]] : [];
    const initial = [
      ...flags.map((flag) => [flag, 'false'] as const),
      ...running('true'),
      ...this.#drawer.followed(scope.initialValues).map(assignmentOf),
    ];
    const completing = [
      ...running('false'),
      ...(isCompensable(scope) && isChild(scope) ? [[this.#flag('completed', scope), 'true'] as const] : []),
    ];
    const control = canvas.set(before, xml, initial);
    if (!hasOwnContainer(scope)) {
      // Its faults go straight on to the scope around it.
      const around = { ...outer, exitsOnStandardFault: exitsOnStandardFault || outer.exitsOnStandardFault };
      return canvas.set(this.#drawer.draw(scope.body, control, around), xml, completing);
    }

    const thrown: ThrownFault[] = [];
    const [inside, start] = canvas.subProcess(
      control,
      xml,
      xml.name === 'invoke' ? undefined : scope.name || undefined,
    );
    const expecting = scope.catches.some(({ isImplicit }) => isImplicit) ? [] : [...scope.catches, ...outer.expecting];
    inside.end(
      this.#withEvents(scope, start, { ...outer, canvas: inside, thrown, expecting, beside: [], exitsOnStandardFault }),
      xml,
    );
    const handled = [...groupBy(thrown, ({ fault }) => handlingKey(scope, fault)).values()].flatMap((faults) => {
      const caught = canvas.set(this.#catching(scope, faults, canvas, inside.element), xml, running('false'));
      return this.#handle(scope, faults, caught, outer);
    });
    const completed = canvas.set([{ from: inside.element }], xml, completing);
    return [...this.#withoutHandlers(scope, undefined, completed, canvas), ...handled];
  }

  /** A fault ends what runs beside it, but a fault handler there is allowed to complete. Call it when all is drawn. */
  markWaitingFaults(bpmn: BpmnBuilder): void {
    const isHandling = (own: BpelActivity): boolean =>
      this.#handling.has(own) || (own.kind === 'scope' && own.catchesTermination === true);
    for (const { end, xml, beside } of this.#raised) {
      if (beside.some((one) => hasActivity(one, isHandling)))
        bpmn.markUnread(end, [{ xml, what: 'a fault that must wait for a fault handler that runs beside it' }]);
    }
  }

  #withoutHandlers({ catches }: BpelScope, chosen: BpelCatch | undefined, control: Cursor, canvas: Canvas): Cursor {
    const others = catches.filter((own) => own !== chosen).map(({ body }) => body);
    return this.#drawer.passOver(canvas, others, control);
  }

  /** The scopes of the handler's own scope that have completed, or only the one with this name, latest first. */
  compensate(control: Cursor, around: Surrounding, target?: string): Cursor {
    const isWanted = (scope: BpelScope): boolean =>
      isCompensable(scope) && (target === undefined || scope.name === target);
    return this.#backwards(
      'completed',
      regularParts(around.handling!.scope),
      control,
      around,
      isWanted,
      (scope, inner) => this.#run(scope, scope.compensation, inner, around),
    );
  }

  /** Handlers that nothing calls are drawn too, so that selectors find their tasks and soundness reports them. */
  drawIdle(process: BpelScope, around: Surrounding): void {
    for (const scope of activitiesIn(process).filter((one) => one.kind === 'scope')) {
      for (const handler of handlersOf(scope).filter((own) => !this.#drawnHandlers.has(own)))
        around.canvas.end(this.#run(scope, handler, [], around, { name: '' }), scope.xml);
    }
  }

  /** Event handlers listen while the scope's own activity runs, and the scope then waits for those under way. */
  #withEvents(scope: BpelScope, start: Cursor, around: Surrounding): Cursor {
    const { canvas } = around;
    const { xml, events } = scope;
    if (events.length === 0) return this.#drawer.draw(scope.body, start, around);
    const handlers = events.map(({ body }) => body);
    const [opening, rest] = splitAtCreation(scope.body);
    const opened = opening.reduce((control, part) => this.#drawer.draw(part, control, around), start);
    const [listening, inner] = canvas.subProcess(opened, xml, undefined);
    if (hasActivity(rest, isCreating))
      canvas.bpmn.markUnread(listening.element, [
        { xml, what: 'event handlers that must wait for a start activity inside their scope' },
      ]);
    listening.end(this.#drawer.draw(rest, inner, { ...around, canvas: listening, beside: handlers }), xml);
    for (const event of events) {
      const name = event.message ? `on ${event.message.name}` : 'alarm';
      const boundary = canvas.loose('boundaryEvent', event.xml, name, {
        attachedToRef: listening.element.attributes.id,
        cancelActivity: 'false',
      });
      const [instance, first] = canvas.subProcess([{ from: boundary }], event.xml, undefined, true);
      this.#drawer.awaiting(canvas, boundary, event);
      const beside = [scope.body, ...handlers.filter((own) => event.repeats || own !== event.body)];
      if (event.xml.name === 'onEvent') instance.keepOwn(event.xml, event.message!.variables);
      instance.end(this.#drawer.draw(event.body, first, { ...around, canvas: instance, beside }), event.xml);
      canvas.end([{ from: instance.element }], event.xml);
    }
    return [{ from: listening.element }];
  }

  #catching(scope: BpelScope, faults: readonly ThrownFault[], canvas: Canvas, host: CopyElement): Cursor {
    const { bpmn } = canvas;
    const [{ fault }] = faults;
    const handler = catchFor(scope, fault);
    const xml = handler?.xml ?? scope.xml;
    const name = `catch ${faultText(handler && faults.length > 1 ? { name: handler.faultName ?? '' } : fault)}`;
    const escalation = bpmn.node(bpmn.root, 'escalation', xml, 'fault', { name: faultText(fault) });
    const escalationRef = (escalation.attributes.escalationCode = escalation.attributes.id);
    for (const { definition } of faults) definition.attributes.escalationRef = escalationRef;
    const boundary = canvas.loose('boundaryEvent', xml, name, { attachedToRef: host.attributes.id });
    bpmn.add(boundary, 'escalationEventDefinition', xml, { escalationRef });
    const unclear = faults.flatMap((own) => needsWsdl(scope, own.fault) ?? []).slice(0, 1);
    bpmn.markUnread(
      boundary,
      unclear.map((own) => ({
        xml: own.xml,
        what: 'a handler that may or may not fit the fault, as only the WSDL tells',
      })),
    );
    if (!handler?.variable) return [{ from: boundary }];
    canvas.declare([handler.variable]);
    if (fault.data) return canvas.set([{ from: boundary }], xml, [[handler.variable.name, feelName(fault.data.name)]]);
    canvas.access(boundary, 'writes', [handler.variable]);
    return [{ from: boundary }];
  }

  /** What ran beside the fault is terminated first. With no handler, the scope is compensated and the fault goes on. */
  #handle(scope: BpelScope, faults: readonly ThrownFault[], caught: Cursor, around: Surrounding): Cursor {
    const [{ fault }] = faults;
    const ended = this.#terminate([...new Set(faults.flatMap(({ beside }) => beside))], caught, around);
    const handler = catchFor(scope, fault);
    if (handler ? !handler.isImplicit : ended !== caught || childScopes(scope).some(isCompensable))
      this.#handling.add(scope);
    const chosen = handler ? this.#withoutHandlers(scope, handler, ended, around.canvas) : ended;
    const control = this.#run(scope, handler?.body, chosen, around, fault);
    return handler ? control : this.raise(fault, control, around, scope.xml, `rethrow ${faultText(fault)}`);
  }

  #terminate(activities: readonly BpelActivity[], control: Cursor, around: Surrounding): Cursor {
    const reacting = activities.filter((one) => outermostScopes([one]).some(reactsToTermination));
    return around.canvas.together(control, reacting[0]?.xml, reacting, (activity, from) =>
      this.#backwards('running', [activity], from, around, reactsToTermination, (scope, inner) =>
        this.#run(scope, scope.termination, this.#terminate(regularParts(scope), inner, around), around),
      ),
    );
  }

  /** A handler of the scope, or the default one, which compensates. */
  #run(
    scope: BpelScope,
    handler: BpelActivity | undefined,
    control: Cursor,
    around: Surrounding,
    fault?: BpelFault,
  ): Cursor {
    const inner = { ...around, handling: { scope, fault } };
    if (!handler) return this.compensate(control, inner);
    this.#drawnHandlers.add(handler);
    return this.#drawer.draw(handler, control, inner);
  }

  /** Does something if the flag is set, and clears it. */
  #once(
    kind: 'completed' | 'running',
    scope: BpelScope,
    control: Cursor,
    { canvas }: Surrounding,
    draw: (control: Cursor) => Cursor,
  ): Cursor {
    const flag = this.#flag(kind, scope);
    const [ifSet, otherwise] = canvas.ifFlag(control, scope.xml, flag);
    return [...draw(canvas.set(ifSet, scope.xml, [[flag, 'false']])), ...otherwise];
  }

  /** Visits the outermost scopes that are wanted and in this state, each after those that would have followed it. */
  #backwards(
    state: 'completed' | 'running',
    activities: readonly BpelActivity[],
    before: Cursor,
    around: Surrounding,
    isWanted: (scope: BpelScope) => boolean,
    visit: (scope: BpelScope, control: Cursor) => Cursor,
  ): Cursor {
    const { canvas } = around;
    const holdsWanted = (one: BpelActivity): boolean => outermostScopes([one]).some(isWanted);
    const step = (activity: BpelActivity, control: Cursor): Cursor => {
      const { xml, parent } = activity;
      const parts = regularParts(activity).filter(holdsWanted);
      const isHandler = parent?.kind === 'scope' && parent.events.some(({ body }) => body === activity);
      // Of the rounds of a loop many can have completed, but only one is running.
      const isLoop = state === 'completed' && (activity.kind === 'while' || activity.kind === 'repeatUntil');
      const isRepeated = isHandler || isLoop || activity.kind === 'forEach';
      const isOrdered = state === 'completed' && activity.kind === 'flow' && parts.length > 1;
      const order = isOrdered ? linkedOrder(activity) : undefined;
      if (order && !isRepeated)
        return canvas.inOrder(control, xml, order, (part, own) => (holdsWanted(part) ? step(part, own) : own));
      let from = control;
      if (isRepeated || isOrdered) {
        from = [{ from: canvas.node(control, 'intermediateThrowEvent', xml) }];
        const what = `the undoing of scopes that ${isRepeated ? 'can run several times' : 'links put in order'}`;
        canvas.bpmn.markUnread(from[0].from, [{ xml, what }]);
      }
      if (activity.kind === 'scope')
        return this.#once(state, activity, from, around, (inner) => visit(activity, inner));
      return activity.kind === 'flow'
        ? canvas.together(from, xml, parts, step)
        : parts.reduceRight((own, part) => step(part, own), from);
    };
    return activities.filter(holdsWanted).reduceRight((control, activity) => step(activity, control), before);
  }

  #flag(kind: 'completed' | 'running', scope: BpelScope): string {
    if (!this.#flagNames.has(scope))
      this.#flagNames.set(scope, `${scope.name.replace(/[`.]/g, '_') || 'scope'} (${this.#flagNames.size + 1})`);
    return `${this.#flagNames.get(scope)} ${kind}`;
  }
}

export function faultText({ name }: BpelFault): string {
  return name.replace(/^\{.*\}/, '') || 'any fault';
}

/** Faults share a drawing of their handler unless it needs to know which it has caught. */
function handlingKey(scope: BpelScope, fault: BpelFault): BpelCatch | string {
  const handler = catchFor(scope, fault);
  if (handler && !handler.variable && !hasActivity(handler.body, ({ kind }) => kind === 'rethrow')) return handler;
  return JSON.stringify([fault.name, fault.type, fault.data?.name]);
}

/** Whether a flag must tell that it is running. */
function isWatched(scope: BpelScope): boolean {
  return runsBesideOthers(scope) && reactsToTermination(scope);
}

/** Whether it is in the normal course of another scope. */
function isChild(scope: BpelActivity): boolean {
  const { parent } = scope;
  return parent !== undefined && (parent.kind === 'scope' ? regularParts(parent).includes(scope) : isChild(parent));
}

function isCreating(activity: BpelActivity): boolean {
  return 'creates' in activity && activity.creates === true;
}

/** Up to the receive that creates the instance, and the rest: no event is handled before there is an instance. */
function splitAtCreation(body: BpelActivity): [readonly BpelActivity[], BpelActivity] {
  const count =
    body.kind === 'sequence' ? body.parts.findIndex((part) => part.kind === 'receive' && isCreating(part)) + 1 : 0;
  if (body.kind !== 'sequence' || count === 0 || hasActivity(body, (one) => one !== body && isLinkedAcross(one, body)))
    return [[], body];
  return [body.parts.slice(0, count), { ...body, parts: body.parts.slice(count) }];
}

/** Whether a link of it has its other end in another part of the sequence. */
function isLinkedAcross(activity: BpelActivity, sequence: BpelActivity): boolean {
  const partOf = (one: BpelActivity | undefined): BpelActivity | undefined =>
    !one || one.parent === sequence ? one : partOf(one.parent);
  return activity.sources.some(({ target }) => partOf(target) !== partOf(activity));
}
