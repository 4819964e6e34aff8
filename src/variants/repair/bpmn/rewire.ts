import { coverId } from '../../../analyses/opacity/bind/covers.ts';
import {
  type Connection,
  type Diagram,
  type FlowNode,
  type MessageFlow,
  nameOf,
} from '../../../models/bpmn/diagram.ts';
import type { XmlText } from '../../../models/xml/text.ts';
import type { Looks } from '../looks.ts';
import type { CoverEdit, ProcessEdit } from '../types.ts';
import { workersOf } from './data.ts';

export interface NewLink {
  readonly id: string;
  source: string;
  target: string;
  /** It leads back to the start of a loop of covers. */
  isBackward?: true;
  /** Left out if it is new. */
  readonly original?: Connection;
}

interface CoverLoop {
  readonly merge: string;
  readonly choice: string;
}

export interface CoverStep {
  readonly id: string;
  readonly name: string;
  /**
   * A cover case has a start and an end, and a cue sends the message that starts it. A loop has a merge and a choice. A
   * timer breaks a cover off. A release sends a message that would never come. A standby sits on the step that waits for
   * it, and takes a cover message.
   */
  readonly role: 'cover' | 'cue' | 'start' | 'end' | 'release' | 'standby' | 'merge' | 'choice' | 'timer';
  /** The node whose lane it shares and, for a cover, whose looks. */
  readonly like: FlowNode;
  /** A node of the scope that it goes into. */
  readonly beside: FlowNode;
  /** The data objects that it fills in: those of its step that no later step reads. */
  readonly writes?: readonly string[];
  /** It carries the marker of a loop. */
  readonly repeats?: true;
  /** The job of a task as a sent message, which nothing can break off. */
  readonly isInstant?: boolean;
  /** The cover that a timer sits on, or the step of a standby. */
  readonly host?: string;
  /** The gateways of the loop that it lies in. */
  readonly loop?: CoverLoop;
  readonly messages: (NewLink & { readonly name: string })[];
}

/** What edits do to a diagram. */
export interface Rewiring {
  /** The sequence flows that are new, or have a new end. */
  readonly flows: readonly NewLink[];
  readonly covers: readonly CoverStep[];
  /** The steps that need a new place, in order: each comes after `after`, on what was `flow`. */
  readonly placed: readonly { step: string; after?: string; flow: string }[];
  /** New names, and new lanes, by id. */
  readonly names: ReadonlyMap<string, string>;
  readonly lanes: ReadonlyMap<string, string>;
}

type FileIds = Pick<XmlText, 'hasId' | 'freshId'>;

const gapOf = (step: string): string => `\0${step}`;

export function rewire(diagram: Diagram, edits: readonly ProcessEdit[], looks: Looks, ids: FileIds): Rewiring {
  return new Rewirer(diagram, looks, looks.renamedBy(edits), ids).apply(edits);
}

class Rewirer {
  readonly #diagram: Diagram;
  readonly #looks: Looks;
  readonly #names: Map<string, string>;
  readonly #ids: FileIds;
  readonly #nodes: Map<string, FlowNode>;
  readonly #links: NewLink[];
  /** By flow of the original, or by cover case: the last stretch of it. */
  readonly #tails: Map<string, NewLink>;
  /** By row of covers that a message sets off: a node of its scope. */
  readonly #besides = new Map<string, FlowNode>();
  readonly #covers: CoverStep[] = [];
  readonly #placements: { step: string; flow: string }[] = [];
  readonly #loops = new Map<string, CoverLoop>();
  #messages = 0;

  constructor(diagram: Diagram, looks: Looks, names: Map<string, string>, ids: FileIds) {
    this.#diagram = diagram;
    this.#looks = looks;
    this.#names = names;
    this.#ids = ids;
    this.#nodes = new Map(diagram.nodes.map((node) => [node.id, node]));
    this.#links = diagram.flows.map((original) => ({ ...original, original }));
    this.#tails = new Map(this.#links.map((link) => [link.id, link]));
  }

  /** Moved steps leave gaps, which close only after all steps are in place. So every edit can name the flows of the original. */
  apply(edits: readonly ProcessEdit[]): Rewiring {
    const links = this.#links;
    const moves = edits.filter((edit) => edit.kind === 'reorder');
    for (const { steps } of moves) {
      for (const link of links) {
        if (link.target === steps[0]) link.target = gapOf(steps[0]);
        if (link.source === steps.at(-1)) link.source = gapOf(steps[0]);
      }
    }
    for (const edit of edits) {
      if (edit.kind === 'reorder') this.#append(edit.flow, edit.steps);
      if (edit.kind === 'release') this.#release(edit.message, edit.flow);
      if (edit.kind !== 'cover' || (edit.standsIn && this.#standBy(edit))) continue;
      const repeating = edits.filter((other) => other.kind === 'cover' && other.repeats && other.flow === edit.flow);
      this.#cover(edit, repeating.length > 1);
    }
    const closed = new Set<NewLink>();
    for (const { steps } of moves) {
      const exit = links.find(({ source }) => source === gapOf(steps[0]))!;
      closed.add(exit);
      for (const link of links) if (link.target === exit.source) link.target = exit.target;
    }
    // The flow that left a moved step leaves it at its new place, so that its name and extensions are not lost.
    const exits = new Map([...closed].map(({ original }) => [original!.source, original!]));
    const kept = links.flatMap((link) => {
      const original = exits.get(link.source);
      return closed.has(link) ? [] : original ? { ...link, id: original.id, original } : link;
    });
    const returning = new Set(this.#covers.flatMap(({ id, loop, role }) => (loop || role === 'timer' ? id : [])));
    const before = new Map(kept.flatMap(({ source, target }) => (returning.has(source) ? [] : [[target, source]])));
    return {
      flows: kept.filter(({ source, target, original }) => source !== original?.source || target !== original.target),
      covers: this.#covers,
      placed: this.#placements.map((own) => ({ ...own, after: before.get(own.step) })),
      names: this.#names,
      lanes: new Map(edits.flatMap((edit) => (edit.kind === 'reassign' ? [[edit.step, edit.lane]] : []))),
    };
  }

  #append(flow: string, steps: readonly string[]): void {
    const tail = this.#tails.get(flow)!;
    this.#tails.set(flow, this.#link(steps.at(-1)!, tail.target));
    tail.target = steps[0];
    this.#placements.push(...steps.map((step) => ({ step, flow })));
  }

  #link(source: string, target: string): NewLink {
    const id = this.#ids.freshId(`Flow_repair_${this.#links.length - this.#diagram.flows.length + 1}`);
    this.#links.push({ id, source, target });
    return this.#links.at(-1)!;
  }

  #add(step: Omit<CoverStep, 'id' | 'messages'>, isLookAlike = step.role === 'cover'): CoverStep {
    const isTaken = (id: string): boolean => this.#ids.hasId(id) || this.#covers.some((cover) => cover.id === id);
    const id = isLookAlike
      ? coverId(step.like.id, isTaken)
      : this.#ids.freshId(`Cover_${step.role}_${this.#covers.length + 1}`);
    this.#covers.push({ ...step, id, messages: [] });
    return this.#covers.at(-1)!;
  }

  #message(owner: CoverStep, name: string, source: string, target: string): void {
    owner.messages.push({ id: this.#ids.freshId(`Cover_message_${++this.#messages}`), name, source, target });
  }

  /** Its messages end on the other party's pool, so that they set off nothing there. */
  #cover({ step, flow, repeats, brokenOff }: CoverEdit, sharesLoop: boolean): void {
    const like = this.#nodes.get(step)!;
    const { line, beside, isNew } = this.#lineIn(like, flow);
    if (isNew && beside === like) return;
    const isInstant = this.#wouldShowStart(like, beside);
    // Engines run a task with the marker of a loop just once.
    const takesMarker =
      this.#diagram.engine === 'none' &&
      like.kind === 'activity' &&
      !like.loop &&
      !sharesLoop &&
      !brokenOff &&
      !isInstant;
    const loop = repeats && !takesMarker ? this.#loopOn(line, like, beside) : undefined;
    const name = this.#nameOf(like);
    const { outline } = this.#looks;
    const written = outline.nodes.get(like.id)!.writes;
    const writes = like.writes.filter((_, at) => !outline.isLive(written[at], flow));
    const cover = this.#add({
      role: 'cover',
      isInstant,
      writes,
      ...(loop ? { loop } : { repeats }),
      name: this.#looks.isNamed(like.id) ? name : `Cover for ${name}`,
      like,
      beside,
    });
    if (loop) {
      this.#link(loop.choice, cover.id).isBackward = true;
      this.#link(cover.id, loop.merge).isBackward = true;
    } else this.#append(line, [cover.id]);
    if (brokenOff) {
      const next = loop?.merge ?? (brokenOff === 'again' ? cover.id : this.#gateway('merge', line, like, beside));
      for (const event of this.#interruptionsOf(like)) {
        const timer = { name: event === like ? '' : this.#nameOf(event), like: event, beside, host: cover.id };
        this.#link(this.#add({ role: 'timer', ...timer }, event !== like).id, next);
      }
    }
    for (const { id } of this.#looks.messagesOf(like.id)) {
      const message = this.#diagram.messageFlows.find((own) => own.id === id)!;
      const [source, target] = [message.source, message.target].map((end) =>
        end === like.id ? cover.id : poolOf(this.#diagram, end),
      );
      this.#message(cover, this.#messageName(message, name), source, target);
    }
  }

  #release(id: string, flow: string): void {
    const message = this.#diagram.messageFlows.find((own) => own.id === id)!;
    const [origin, receiver] = [this.#originOf(flow), this.#nodes.get(message.target)!];
    const event = this.#add({ role: 'release', name: 'End the wait', like: origin, beside: origin });
    this.#append(flow, [event.id]);
    this.#message(event, this.#messageName(message, this.#nameOf(receiver)), event.id, receiver.id);
  }

  /**
   * Starts a row of covers beside a waiting step, which goes on waiting. Who sees its message would see the event that
   * takes the cover message, so that event is then the cover. Tells whether no further cover of the step is needed.
   */
  #standBy({ step, flow }: CoverEdit): boolean {
    const [like, origin] = [this.#nodes.get(step)!, this.#originOf(flow)];
    const message = this.#diagram.messageFlows.find(({ source, target }) => {
      const sender = this.#nodes.get(source);
      return target === step && sender && this.#processOf(sender) === this.#processOf(origin);
    })!;
    const isCover = this.#looks.messagesOf(step).some(({ id }) => id === message.id);
    const cue = this.#add({
      role: 'cue',
      name: 'Send a cover message',
      like: origin,
      beside: origin,
    });
    this.#append(flow, [cue.id]);
    const name = isCover && this.#looks.isNamed(step) ? this.#nameOf(like) : 'Cover message received';
    const event = this.#add({ role: 'standby', name, like, beside: like, host: step }, isCover);
    const end = this.#add({ role: 'end', name: 'Covers done', like, beside: like });
    this.#message(event, isCover ? this.#messageName(message, name) : 'Cover message', cue.id, event.id);
    this.#openLine(`${flow}\0${this.#processOf(like)}`, event, end);
    return isCover || !this.#looks.seen.has(step);
  }

  #openLine(line: string, first: CoverStep, end: CoverStep): void {
    this.#tails.set(line, this.#link(first.id, end.id));
    this.#besides.set(line, first.beside);
    this.#placements.push(...[first, end].flatMap(({ id, host }) => (host ? [] : { step: id, flow: line })));
  }

  #originOf(flow: string): FlowNode {
    return this.#nodes.get(this.#diagram.flows.find(({ id }) => id === flow)!.source)!;
  }

  /** Nothing breaks off a job in the handler of an interruption, but the interruption would break off its cover outside. */
  #wouldShowStart(like: FlowNode, beside: FlowNode): boolean {
    const { outline } = this.#looks;
    const isHandling = ({ id }: FlowNode): boolean =>
      outline.around(id).some((own) => outline.nodes.get(own)!.isHandler);
    const isPlainJob =
      /^(service|send)Task$/.test(like.tag) &&
      workersOf(like).length > 0 &&
      !('loop' in like && like.loop) &&
      like.reads.length + like.writes.length === 0;
    return isPlainJob && !this.#looks.showsStart(like.id) && isHandling(like) && !isHandling(beside);
  }

  /** The boundary events that are seen to interrupt it or, failing any, the step itself. */
  #interruptionsOf(step: FlowNode): FlowNode[] {
    const events = this.#diagram.nodes.filter(
      (node) =>
        node.kind === 'boundary' && node.attachedTo === step.id && node.interrupts && this.#looks.seen.has(node.id),
    );
    return events.length > 0 ? events : [step];
  }

  #gateway(role: 'merge' | 'choice', line: string, like: FlowNode, beside: FlowNode): string {
    const { id } = this.#add({ role, name: '', like, beside });
    this.#append(line, [id]);
    return id;
  }

  #loopOn(line: string, like: FlowNode, beside: FlowNode): CoverLoop {
    if (!this.#loops.has(line)) {
      const [merge, choice] = (['merge', 'choice'] as const).map((role) => this.#gateway(role, line, like, beside));
      this.#loops.set(line, { merge, choice });
    }
    return this.#loops.get(line)!;
  }

  /**
   * Where a step goes that is to happen in the process of `like` when a case takes the flow. In another process that is a
   * cover case, whose start looks like the real one. Its message comes from the real sender's process if that can be.
   */
  #lineIn(
    like: FlowNode,
    flow: string,
    waiting: readonly string[] = [],
  ): { line: string; beside: FlowNode; isNew?: true } {
    const origin = this.#originOf(flow);
    const process = this.#processOf(like);
    const line = `${flow}\0${process}`;
    if (this.#besides.has(line)) return { line, beside: this.#besides.get(line)! };
    const summons = this.#diagram.messageFlows.find(({ target }) => {
      const isFirst = !this.#diagram.flows.some((own) => own.target === target);
      return this.#nodes.get(target)?.container === process && this.#nodes.get(target)!.kind !== 'boundary' && isFirst;
    });
    if (process === this.#processOf(origin) || !summons || waiting.includes(process))
      return { line: flow, beside: origin };

    const beside = this.#nodes.get(summons.target)!;
    const isSeen = this.#looks.seen.has(beside.id);
    const sender = this.#nodes.get(summons.source);
    const from = this.#lineIn(isSeen && sender ? sender : origin, flow, [...waiting, process]);
    const isRealSender = sender && this.#processOf(sender) === this.#processOf(from.beside) && from.line !== flow;
    const cue = this.#add({
      role: 'cue',
      name: 'Ask for a cover case',
      like: isRealSender ? sender : from.beside,
      beside: from.beside,
    });
    this.#append(from.line, [cue.id]);
    const start = this.#add({
      role: 'start',
      name: isSeen ? this.#nameOf(beside) : 'Cover case asked for',
      like: beside,
      beside,
    });
    const end = this.#add({ role: 'end', name: 'Cover case done', like, beside });
    this.#message(start, isSeen ? this.#messageName(summons, start.name) : 'Cover case', cue.id, start.id);
    this.#openLine(line, start, end);
    return { line, beside, isNew: true };
  }

  #nameOf(node: FlowNode): string {
    return this.#names.get(node.id) ?? nameOf(node);
  }

  /** A message with no name shows by its id, which its cover cannot share. So it gets a name. */
  #messageName({ id, name }: MessageFlow, fallback: string): string {
    if (!name && !this.#names.has(id)) this.#names.set(id, fallback);
    return this.#names.get(id) ?? name;
  }

  #processOf({ container }: FlowNode): string {
    return this.#nodes.has(container) ? this.#processOf(this.#nodes.get(container)!) : container;
  }
}

function poolOf(diagram: Diagram, id: string): string {
  const node = diagram.nodes.find((own) => own.id === id);
  return node ? poolOf(diagram, node.container) : (diagram.pools.find(({ process }) => process === id)?.id ?? id);
}
