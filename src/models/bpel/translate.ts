import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { BpmnBuilder, type CopyElement } from '../bpmn-copy/builder.ts';
import { cached } from '../bpmn/tree/tree.ts';
import { readXml, type XmlElement } from '../xml/read.ts';
import { assignmentOf, Canvas, type Cursor } from './canvas.ts';
import { comparedVariables } from './compared.ts';
import { canFailWith, sureSourcesOf } from './faults.ts';
import { type ActivityDrawer, faultText, Handlers, type Surrounding } from './handlers.ts';
import { Links } from './links.ts';
import { parseBpel } from './parse.ts';
import { childScopes } from './scopes.ts';
import {
  type BpelActivity,
  type BpelCatch,
  type BpelCopy,
  type BpelEvent,
  type BpelExpression,
  type BpelFault,
  type BpelScope,
  type BpelVariable,
  isStandardFault,
} from './syntax.ts';
import { feelName } from './xpath.ts';

type Of<Kind> = BpelActivity & { readonly kind: Kind };

const TASK_TAGS = {
  receive: 'receiveTask',
  reply: 'sendTask',
  invoke: 'sendTask',
  assign: 'task',
  empty: 'task',
  wait: 'task',
  validate: 'task',
} as const;
/** Stands for whichever fault of the standard a catch-all gets. */
const STANDARD_FAULT = 'selectionFailure';
/** Each value of a counter takes a gateway. */
const MAX_COUNTED_ROUNDS = 100;

/** A WS-BPEL process as BPMN: basic activities are tasks, and each partner link is a pool that is drawn empty. */
export function bpelAsBpmn(source: Source, budget: Budget): { root: XmlElement } {
  const xml = readXml(source, new Set(['documentation']), budget);
  const process = parseBpel(source, xml);
  const bpmn = new BpmnBuilder(source, xml, budget);
  const collaboration = bpmn.node(bpmn.root, 'collaboration', xml, 'partners');
  const element = bpmn.node(bpmn.root, 'process', xml, `process_${process.name}`, {
    name: process.name,
    isExecutable: 'true',
  });
  bpmn.node(collaboration, 'participant', xml, `pool_${process.name}`, {
    name: process.name,
    processRef: element.attributes.id,
  });
  new BpelTranslation(source, process).drawOn(
    new Canvas({ bpmn, collaboration, pools: new Map(), dataIds: new Map() }, element),
  );
  // The schema wants the pools before the flows between them.
  collaboration.children.sort((a, b) => +(a.name === 'messageFlow') - +(b.name === 'messageFlow'));
  return { root: bpmn.root };
}

class BpelTranslation implements ActivityDrawer {
  readonly #source: Source;
  readonly #process: BpelScope;
  readonly #links: Links;
  readonly #compared: ReadonlySet<BpelVariable>;
  readonly #handlers = new Handlers(this);
  readonly #sureSourcesOf = cached(sureSourcesOf);

  constructor(source: Source, process: BpelScope) {
    this.#source = source;
    this.#process = process;
    this.#links = new Links(process);
    this.#compared = comparedVariables(process);
  }

  drawOn(canvas: Canvas): void {
    const { xml } = this.#process;
    const around = { canvas, expecting: [], beside: [], exitsOnStandardFault: false };
    canvas.end(this.draw(this.#process, [{ from: canvas.loose('startEvent', xml) }], around), xml);
    this.#handlers.markWaitingFaults(canvas.bpmn);
    this.#handlers.drawIdle(this.#process, around);
  }

  draw(activity: BpelActivity, before: Cursor, around: Surrounding): Cursor {
    const { canvas } = around;
    const { xml, unread, suppressesJoinFailure } = activity;
    let control = before;
    if (unread.length > 0) {
      control = [{ from: canvas.node(control, 'intermediateThrowEvent', xml) }];
      control[0].from.attributes.name = this.#nameOf(activity);
      canvas.bpmn.markUnread(control[0].from, unread);
    }
    const [joined, failed] = this.#links.enter(canvas, activity, control);
    if (failed.length > 0 && !suppressesJoinFailure)
      this.#handlers.raise({ name: 'joinFailure' }, failed, around, xml, `${this.#nameOf(activity)} fails to join`);
    const done = this.#links.within(canvas, activity, () => this.#drawForm(activity, joined, around));
    const passed = suppressesJoinFailure ? this.#links.passOver(canvas, [activity], failed, activity) : [];
    return [...this.#links.leave(canvas, activity, done), ...passed];
  }

  passOver(canvas: Canvas, activities: readonly BpelActivity[], control: Cursor): Cursor {
    return this.#links.passOver(canvas, activities, control);
  }

  followed(copies: readonly BpelCopy[]): BpelCopy[] {
    return copies.filter(({ isDetail, variable }) => !isDetail || this.#compared.has(variable));
  }

  awaiting(canvas: Canvas, node: CopyElement, { xml, message, repeats }: BpelEvent): void {
    if (message) canvas.exchange(node, 'receives', message);
    const definition = canvas.bpmn.add(node, message ? 'messageEventDefinition' : 'timerEventDefinition', xml);
    // Time is not followed, so any period will do.
    if (!message)
      canvas.bpmn.add(definition, repeats ? 'timeCycle' : 'timeDuration', xml, {}, repeats ? 'R/PT1H' : 'PT1H');
  }

  #drawForm(activity: BpelActivity, control: Cursor, around: Surrounding): Cursor {
    const { canvas, handling } = around;
    const { xml } = activity;
    const name = this.#nameOf(activity);
    switch (activity.kind) {
      case 'throw':
        return this.#handlers.raise(activity.fault, control, around, xml, name);
      case 'exit':
        return this.#handlers.raise(undefined, control, around, xml, name);
      case 'rethrow':
        if (!handling?.fault) throw this.#misplaced(xml, 'a fault handler');
        return this.#handlers.raise(handling.fault, control, around, xml, name);
      case 'compensate': {
        const { target } = activity;
        if (!handling) throw this.#misplaced(xml, 'a fault, compensation or termination handler');
        if (target !== undefined && !childScopes(handling.scope).some((child) => child.name === target)) {
          const message = `The scope of this handler holds no scope ${quoted(target)} directly.`;
          throw this.#source.errorAt(xml.offset, 'bpel/unknown-name', message, 'Name one that it does.');
        }
        return this.#handlers.compensate([{ from: canvas.node(control, 'task', xml, name) }], around, target);
      }
      case 'sequence':
        return activity.parts.reduce((from, part) => this.draw(part, from, around), control);
      case 'flow':
        return canvas.together(control, xml, activity.parts, (part, from) => {
          const others = activity.parts.filter((other) => other !== part && other.kind !== 'empty');
          return this.draw(part, from, { ...around, beside: [...around.beside, ...others] });
        });
      case 'if':
        return this.#if(activity, control, around);
      case 'while':
      case 'repeatUntil':
        return this.#loop(activity, control, around);
      case 'pick':
        return this.#pick(activity, control, around);
      case 'forEach':
        return this.#forEach(activity, control, around);
      case 'scope':
        return this.#handlers.scope(activity, control, around);
      default:
        return this.#basic(activity, control, around);
    }
  }

  #basic(activity: Of<keyof typeof TASK_TAGS>, before: Cursor, around: Surrounding): Cursor {
    const { canvas } = around;
    const { xml, kind, mayFail } = activity;
    const control = kind === 'empty' ? before : this.#unlessFailing(activity, mayFail, before, around);
    const task = canvas.node(control, TASK_TAGS[kind], xml, this.#nameOf(activity));
    if ('message' in activity) canvas.exchange(task, kind === 'receive' ? 'receives' : 'sends', activity.message);
    else if ('reads' in activity) canvas.access(task, 'reads', activity.reads);
    else for (const copy of this.followed(activity.copies)) canvas.bpmn.assign(task, ...assignmentOf(copy), copy.xml);
    return activity.kind === 'invoke' ? this.#answer(activity, [{ from: task }], around) : [{ from: task }];
  }

  /** The partner answers, or sends a fault that some handler around the invoke expects. */
  #answer(invoke: Of<'invoke'>, sent: Cursor, around: Surrounding): Cursor {
    const { canvas, expecting } = around;
    const { xml, answer, message } = invoke;
    const name = this.#nameOf(invoke);
    const expected = groupBy(
      expecting.filter(({ faultName = '' }) => !isStandardFault({ name: faultName })),
      ({ faultName = '', variable }) => `${faultName} ${variable?.type}`,
    );
    const choice = expected.size > 0 ? [{ from: canvas.node(sent, 'exclusiveGateway', xml) }] : sent;
    const receive = (control: Cursor, own: typeof message, title: string): Cursor => {
      const from = canvas.node(control, 'receiveTask', xml, title);
      canvas.exchange(from, 'receives', own);
      return [{ from }];
    };
    for (const handlers of expected.values()) {
      const fault: BpelFault = { name: handlers[0].faultName ?? '', type: handlers[0].variable?.type };
      const text = faultText(fault);
      const received = receive(
        this.#failing(invoke, handlers, choice),
        { ...message, name: `${message.name} fault ${text}`, variables: [] },
        `${name} gets ${text}`,
      );
      this.#handlers.raise(fault, received, around, xml, `${name} fails with ${text}`);
    }
    return answer ? receive(choice, answer, `${name} is answered`) : choice;
  }

  /** A fault of the standard occurs only where a handler expects it: by name, or by a catch-all around what `mayFail`. */
  #unlessFailing(activity: BpelActivity, mayFail: boolean, control: Cursor, around: Surrounding): Cursor {
    const expecting = around.expecting.filter(
      ({ faultName, variable }) => !variable && (faultName === undefined ? mayFail : canFailWith(activity, faultName)),
    );
    if (expecting.length === 0 || control.length === 0) return control;
    const choice = [{ from: around.canvas.node(control, 'exclusiveGateway', activity.xml) }];
    for (const [name, handlers] of groupBy(expecting, ({ faultName = STANDARD_FAULT }) => faultName)) {
      const failing = this.#failing(activity, handlers, choice);
      this.#handlers.raise({ name }, failing, around, activity.xml, `${this.#nameOf(activity)} fails`);
    }
    return choice;
  }

  /** The way out of a choice by which the activity fails to these handlers. It is in doubt unless one of them needs it. */
  #failing(activity: BpelActivity, handlers: readonly BpelCatch[], choice: Cursor): Cursor {
    if (handlers.some((handler) => this.#sureSourcesOf(handler).has(activity))) return choice;
    const { line } = this.#source.positionAt(handlers[0].xml.offset);
    const doubt = `The process does not say which activities can fail to the handler on line ${line}`;
    return choice.map((flow) => ({ ...flow, doubt }));
  }

  #test(
    activity: BpelActivity,
    { feel, reads, mayFail }: BpelExpression,
    control: Cursor,
    around: Surrounding,
  ): [Cursor, Cursor] {
    const evaluated = reads.length > 0 ? this.#unlessFailing(activity, mayFail, control, around) : control;
    return around.canvas.decide(evaluated, activity.xml, feel);
  }

  #if(activity: Of<'if'>, control: Cursor, around: Surrounding): Cursor {
    const bodies = activity.branches.map(({ body }) => body);
    let rest = control;
    const ends = activity.branches.flatMap(({ condition, body }) => {
      const [taken, otherwise] = condition ? this.#test(activity, condition, rest, around) : [rest, []];
      rest = otherwise;
      return this.#branch(body, bodies, taken, around);
    });
    return [...ends, ...this.#links.passOver(around.canvas, bodies, rest)];
  }

  #branch(body: BpelActivity, all: readonly BpelActivity[], control: Cursor, around: Surrounding): Cursor {
    const others = all.filter((other) => other !== body);
    return this.draw(body, this.#links.passOver(around.canvas, others, control), around);
  }

  #loop(activity: Of<'while' | 'repeatUntil'>, control: Cursor, around: Surrounding): Cursor {
    const { kind, xml, condition, body } = activity;
    const head = around.canvas.node(control, 'exclusiveGateway', xml);
    const tested = kind === 'while' ? [{ from: head }] : this.draw(body, [{ from: head }], around);
    const [ifTrue, ifFalse] = this.#test(activity, condition, tested, around);
    around.canvas.lead(kind === 'while' ? this.draw(body, ifTrue, around) : ifFalse, head);
    return kind === 'while' ? ifFalse : ifTrue;
  }

  #pick({ xml, events }: Of<'pick'>, control: Cursor, around: Surrounding): Cursor {
    const { canvas } = around;
    const race = [{ from: canvas.node(control, 'eventBasedGateway', xml) }];
    const bodies = events.map(({ body }) => body);
    return events.flatMap((event) => {
      const from = canvas.node(
        race,
        'intermediateCatchEvent',
        event.xml,
        event.message ? `on ${event.message.name}` : 'alarm',
      );
      this.awaiting(canvas, from, event);
      return this.#branch(event.body, bodies, [{ from }], around);
    });
  }

  #forEach(activity: Of<'forEach'>, before: Cursor, around: Surrounding): Cursor {
    const { canvas } = around;
    const { xml, isParallel, rounds, failure, counter, bounds, body } = activity;
    const mayFail = bounds.some((bound) => bound.mayFail);
    const control = rounds === undefined ? this.#unlessFailing(activity, mayFail, before, around) : before;
    if (failure) this.#handlers.raise({ name: failure }, control, around, xml, `${this.#nameOf(activity)} fails`);
    const isCompared = this.#compared.has(counter) && rounds !== 0;
    const isCounted = isCompared && !isParallel && rounds !== undefined && rounds <= MAX_COUNTED_ROUNDS;
    const [first, next] = [Number(bounds[0].feel), `next value of ${counter.name}`];
    if (isCounted) canvas.declareFlag(xml, next);
    const entering = isCounted ? canvas.set(control, xml, [[next, `${first}`]]) : control;
    const [instance, start] = canvas.subProcess(rounds === 0 ? [] : entering, xml, activity.name || undefined, true);
    const loop = canvas.bpmn.add(instance.element, 'multiInstanceLoopCharacteristics', xml, {
      isSequential: `${!isParallel}`,
    });
    const count = rounds ?? `=${bounds[1].feel} - ${bounds[0].feel} + 1`;
    canvas.bpmn.add(loop, 'loopCardinality', xml, {}, `${count}`);
    // The schema wants it before what the sub-process holds.
    instance.element.children.reverse();
    instance.declare([counter]);
    let counting: Cursor;
    if (isCounted) {
      let rest = start;
      counting = Array.from({ length: rounds }, (_, round) => first + round).flatMap((value, round) => {
        const [taken, otherwise] = instance.decide(
          rest,
          xml,
          round === rounds - 1 ? 'true' : `${feelName(next)} = ${value}`,
        );
        rest = otherwise;
        return instance.set(taken, xml, [
          [counter.name, `${value}`],
          [next, `${value + 1}`],
        ]);
      });
    } else {
      const from = instance.node(start, 'intermediateThrowEvent', xml);
      instance.access(from, 'writes', [counter]);
      if (isCompared) canvas.bpmn.markUnread(from, [{ xml, what: `the value of the counter ${counter.name}` }]);
      counting = [{ from }];
    }
    const beside = isParallel ? [...around.beside, body] : around.beside;
    instance.end(this.draw(body, counting, { ...around, canvas: instance, beside }), xml);
    if (failure) return [];
    return rounds === 0 ? control : [{ from: instance.element }];
  }

  /** Many activities have no name. */
  #nameOf(activity: BpelActivity): string {
    const { name, xml } = activity;
    const detail =
      'message' in activity ? xml.attributes.operation : activity.kind === 'throw' && faultText(activity.fault);
    return name || `${xml.name} ${detail || `on line ${this.#source.positionAt(xml.offset).line}`}`;
  }

  #misplaced(xml: XmlElement, where: string): Error {
    return this.#source.errorAt(
      xml.offset,
      'bpel/misplaced',
      `A <${xml.name}> can stand only in ${where}.`,
      'Move it there, or remove it.',
    );
  }
}
