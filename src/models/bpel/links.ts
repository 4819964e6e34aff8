import { groupBy } from '../../base/collections.ts';
import type { CopyElement } from '../bpmn-copy/builder.ts';
import type { Canvas, Cursor } from './canvas.ts';
import { hasOwnContainer } from './scopes.ts';
import { activitiesIn, ancestorsOf, type BpelActivity, type BpelLink, handlersOf } from './syntax.ts';
import { feelName } from './xpath.ts';

/** The gateways of a link, in one drawing of the activity that holds both its ends. */
interface DrawnLink {
  /** Gets one token when the link's status is known, true or false. */
  readonly known: CopyElement;
  /** Where the target may be passed over: gets one token when that is known, and one when the link's token is used up. */
  readonly wanted?: CopyElement;
  readonly usedUp?: CopyElement;
}

/**
 * Links with dead-path elimination. A link is a sequence flow that always carries one token, and a variable for its status
 * where that can be false. A target that is passed over still takes the token, so none is left behind.
 */
export class Links {
  readonly #homeOf = new Map<BpelLink, BpelActivity>();
  readonly #byHome: ReadonlyMap<BpelActivity | undefined, readonly BpelLink[]>;
  readonly #drawn = new Map<BpelLink, DrawnLink>();
  readonly #mayBeFalse = new Map<BpelLink, boolean>();

  constructor(process: BpelActivity) {
    for (const link of activitiesIn(process).flatMap(({ sources }) => sources)) {
      const [above, below] = [ancestorsOf(link.source!), ancestorsOf(link.target!)];
      const home = above.find((one) => below.includes(one));
      const isCut =
        home?.kind === 'scope' ||
        [link.source!, link.target!].some((end, side) => {
          const chain = [end, ...ancestorsOf(end)];
          return !chain.slice(0, chain.indexOf(home!)).every((one) => isOpen(one, side === 0));
        });
      if (!isCut && !above.includes(link.target!) && !below.includes(link.source!)) this.#homeOf.set(link, home!);
      else {
        const what = `${link.name}, which crosses the border of a loop, a handler, or a scope that is isolated or has handlers`;
        for (const end of [link.source!, link.target!]) end.unread.push({ xml: link.xml, what });
      }
    }
    this.#byHome = groupBy(this.#homeOf.keys(), (link) => this.#homeOf.get(link));
  }

  /** Draws an activity with the links that lie within it. */
  within(canvas: Canvas, home: BpelActivity, draw: () => Cursor): Cursor {
    const links = this.#byHome.get(home) ?? [];
    const gateway = ({ xml }: BpelLink): CopyElement => canvas.loose('exclusiveGateway', xml);
    for (const link of links) {
      const mayBePassed = this.#mayBePassed(link.target!, link);
      if (this.#isUncertain(link)) canvas.declareFlag(link.xml, link.name);
      if (mayBePassed) canvas.declareFlag(link.xml, passedFlag(link));
      this.#drawn.set(link, {
        known: gateway(link),
        ...(mayBePassed && { wanted: gateway(link), usedUp: gateway(link) }),
      });
    }
    const control = draw();
    const usedUp = links.flatMap((link) => this.#drawn.get(link)!.usedUp ?? []).map((from) => [{ from }]);
    for (const link of links) this.#drawn.delete(link);
    return canvas.join([control, ...usedUp], home.xml);
  }

  /** Waits for the links into an activity. Gives control if its join condition is true, and if it is false. */
  enter(canvas: Canvas, activity: BpelActivity, before: Cursor): [Cursor, Cursor] {
    let control = before;
    const links = activity.targets.filter((link) => this.#drawn.has(link));
    for (const link of links) {
      const { xml } = link;
      const { known, wanted, usedUp } = this.#drawn.get(link)!;
      if (wanted) control = [{ from: canvas.lead(canvas.set(control, xml, [[passedFlag(link), 'false']]), wanted) }];
      control = canvas.join([control, [{ from: known }]], xml);
      if (!usedUp) continue;
      const [passed, taken] = canvas.ifFlag(control, xml, passedFlag(link));
      control = canvas.fork(taken, xml);
      canvas.lead([...passed, ...control], usedUp);
    }
    if (!this.#mayFail(activity)) return [control, []];
    const statusOf = (link: BpelLink): string => (this.#isUncertain(link) ? `${feelName(link.name)} = true` : 'true');
    return canvas.decide(control, activity.xml, activity.joinCondition?.(statusOf) ?? links.map(statusOf).join(' or '));
  }

  /** The activity has completed, which settles the links out of it. */
  leave(canvas: Canvas, { sources, xml }: BpelActivity, before: Cursor): Cursor {
    let control = before;
    const links = sources.filter((link) => this.#drawn.has(link));
    for (const link of links.filter((own) => this.#isUncertain(own))) {
      const [ifTrue, ifFalse] = canvas.decide(control, link.xml, link.condition?.feel ?? 'true');
      control = [
        ...canvas.set(ifTrue, link.xml, [[link.name, 'true']]),
        ...canvas.set(ifFalse, link.xml, [[link.name, 'false']]),
      ];
    }
    if (links.length > 0) control = canvas.fork(control, xml);
    for (const link of links) canvas.lead(control, this.#drawn.get(link)!.known);
    return control;
  }

  /** These activities will not run. `waited` has taken the tokens of its own links already. */
  passOver(canvas: Canvas, activities: readonly BpelActivity[], before: Cursor, waited?: BpelActivity): Cursor {
    if (this.#drawn.size === 0 || before.length === 0) return before;
    const passed = activities.flatMap(activitiesIn);
    const isDrawn = (link: BpelLink): boolean => this.#drawn.has(link);
    const out = passed.flatMap(({ sources }) => sources).filter(isDrawn);
    const into = passed.flatMap((one) => (one === waited ? [] : one.targets)).filter(isDrawn);
    if (out.length + into.length === 0) return before;
    const [{ xml }] = activities;
    const values = [
      ...out.map(({ name }) => [name, 'false'] as const),
      ...into.map((link) => [passedFlag(link), 'true'] as const),
    ];
    const control = canvas.fork(canvas.set(before, xml, values), xml);
    for (const link of out) canvas.lead(control, this.#drawn.get(link)!.known);
    for (const link of into) canvas.lead(control, this.#drawn.get(link)!.wanted!);
    return control;
  }

  #isUncertain(link: BpelLink): boolean {
    if (!this.#homeOf.has(link)) return false;
    if (!this.#mayBeFalse.has(link)) {
      // Links in a circle wait for ever, whatever their status.
      this.#mayBeFalse.set(link, true);
      const source = link.source!;
      this.#mayBeFalse.set(
        link,
        link.condition !== undefined || this.#maySkip(source) || this.#mayBePassed(source, link),
      );
    }
    return this.#mayBeFalse.get(link)!;
  }

  /** Whether control can enter the link's home and never get to this end of it. */
  #mayBePassed(end: BpelActivity, link: BpelLink): boolean {
    const chain = ancestorsOf(end);
    const home = chain.indexOf(this.#homeOf.get(link)!);
    return (
      [end, ...chain.slice(0, home)].some(isFaultHandler) ||
      chain.some(
        (one, at) => (at <= home && (one.kind === 'if' || one.kind === 'pick')) || (at < home && this.#maySkip(one)),
      )
    );
  }

  #maySkip(activity: BpelActivity): boolean {
    return activity.suppressesJoinFailure && this.#mayFail(activity);
  }

  #mayFail({ targets, joinCondition }: BpelActivity): boolean {
    return targets.length > 0 && (joinCondition !== undefined || targets.every((link) => this.#isUncertain(link)));
  }
}

function passedFlag({ name }: BpelLink): string {
  return `target of ${name} passed over`;
}

function isFaultHandler(activity: BpelActivity): boolean {
  const { parent } = activity;
  return parent?.kind === 'scope' && parent.catches.some(({ body }) => body === activity);
}

/** Whether a link can run between this activity and what lies around its parent. A fault handler is drawn outside its scope. */
function isOpen(activity: BpelActivity, isLeaving: boolean): boolean {
  const parent = activity.parent!;
  // A link out of an isolated scope has no status until the scope completes.
  if (isLeaving && parent.kind === 'scope' && parent.isIsolated) return false;
  if (isFaultHandler(activity)) return isLeaving;
  return !isBorder(parent) && !handlersOf(parent).includes(activity);
}

function isBorder(activity: BpelActivity): boolean {
  return activity.kind === 'scope' ? hasOwnContainer(activity) : 'body' in activity;
}
