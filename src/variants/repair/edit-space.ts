import { closure, groupBy } from '../../base/collections.ts';
import type { Looks } from './looks.ts';
import type { RepairNotation } from './notation.ts';
import type { Outline, OutlineFlow, OutlineMessage } from './outline.ts';
import type { CoverEdit, MoveEdit, ProcessEdit, ProcessEditKind, WithholdEdit } from './types.ts';
import { waysOfLeavingWaiting } from './waits.ts';

type Costs = Readonly<Record<ProcessEditKind, number>>;

export const DEFAULT_COSTS: Costs = { withhold: 1, cover: 2, reorder: 3, disguise: 3, release: 50, reassign: 100 };
/** An edit that a reader of the diagram would find odd costs this many times as much. */
const ODD = 2;

const COVER_MANNERS = [
  {},
  { repeats: true },
  { brokenOff: 'again' },
  { brokenOff: 'onward' },
  { repeats: true, brokenOff: 'again' },
] as const;

interface EditLimits {
  readonly kinds: ReadonlySet<ProcessEditKind>;
  readonly costs: Costs;
  /** No edit touches these. */
  readonly fixed: ReadonlySet<string>;
  /** To rename or move a secret task would change the question. */
  readonly secrets: ReadonlySet<string>;
  /** Public steps that follow confidential ones. Under a new name they might lose their label, and so the leak. */
  readonly labelled: ReadonlySet<string>;
}

/** The steps that an edit is about. */
export function stepsOf(edit: ProcessEdit): readonly string[] {
  return 'steps' in edit ? edit.steps : [edit.step];
}

/** Every edit that a repair may use, and its cost. "Cheapest" is a claim about this space. */
export class EditSpace {
  readonly outline: Outline;
  readonly looks: Looks;
  readonly limits: EditLimits;
  /** What is worth moving: the steps that are seen, those that send them messages, and the sub-processes around both. */
  readonly telling: ReadonlySet<string>;
  readonly notation: RepairNotation;
  /** Withholds all that the seen steps are handed. */
  readonly blinding: ProcessEdit[];
  /** For each wait that holds up a seen step, on each way that leaves it waiting. */
  readonly releases: readonly Extract<ProcessEdit, { kind: 'release' }>[];

  constructor(notation: RepairNotation, looks: Looks, limits: EditLimits) {
    const { outline } = notation;
    this.notation = notation;
    this.outline = outline;
    this.looks = looks;
    this.limits = limits;
    const partners = outline.messages.flatMap(({ source, target }) =>
      looks.seen.has(target) || looks.seen.has(source) ? [source, target] : [],
    );
    this.telling = new Set([...looks.holders, ...partners.flatMap((step) => outline.around(step))]);
    const changeable = [...looks.holders].filter((step) => !limits.fixed.has(step));
    const holdsUp = (step: string): boolean =>
      looks.seen.has(step) || [...outline.later(step)].some((later) => looks.seen.has(later));
    this.releases = outline.messages
      .filter(({ source, target }) => holdsUp(target) && !limits.fixed.has(source))
      .flatMap((own) =>
        waysOfLeavingWaiting(outline, own).map(({ id }) => ({
          kind: 'release' as const,
          step: own.target,
          message: own.id,
          flow: id,
        })),
      );
    this.blinding = this.distinct(
      changeable.flatMap((step) =>
        notation.handedTo(step).map((variable): WithholdEdit => {
          const staysEditable =
            notation.entryOf(step, variable)?.canStayEditable && outline.isLiveAfter(variable, step);
          return { kind: 'withhold', step, variable, ...(staysEditable && { staysEditable }) };
        }),
      ),
    );
  }

  allows(edit: ProcessEdit): boolean {
    const { outline, looks, limits } = this;
    const steps = stepsOf(edit);
    if (!limits.kinds.has(edit.kind)) return false;
    if (steps.some((step) => !outline.nodes.get(step)?.isStep || limits.fixed.has(step))) return false;
    const isDisguisable = (step: string): boolean =>
      looks.seen.has(step) && !(looks.isNamed(step) && limits.secrets.has(step));
    switch (edit.kind) {
      case 'cover':
        if (edit.standsIn) return !edit.repeats && !edit.brokenOff && this.#canStandIn(edit);
        if ((edit.repeats || edit.brokenOff) && !outline.nodes.get(edit.step)!.canRepeat) return false;
        if (edit.brokenOff && !this.#canBreakOff(edit.step)) return false;
        return isDisguisable(edit.step) && this.#canCover(edit.step, outline.flows.get(edit.flow));
      case 'disguise':
        return steps.every((step) => isDisguisable(step) && !limits.labelled.has(step)) && steps[0] !== steps[1];
      case 'reorder':
        return this.#canMove(steps, outline.flows.get(edit.flow));
      case 'withhold':
        return this.#canWithhold(edit);
      case 'release':
        return this.releases.some(
          ({ step, message, flow }) => step === edit.step && message === edit.message && flow === edit.flow,
        );
      case 'reassign':
        return (
          looks.seen.has(edit.step) && !looks.isWorked(edit.step) && this.notation.lanesFor(edit.step).has(edit.lane)
        );
    }
  }

  /** Those that are allowed. One is enough for the steps of one job worker. */
  distinct(edits: readonly WithholdEdit[]): WithholdEdit[] {
    const keyOf = ({ step, variable }: WithholdEdit): string => `${this.notation.takerOf(step, variable)}\0${variable}`;
    const allowed = edits.filter((edit) => this.allows(edit));
    const needed = this.lastFieldsIn(allowed);
    return [...groupBy(allowed, keyOf).values()].flatMap(([first]) => (needed.includes(first) ? [] : first));
  }

  /** Those edits that between them take away every field for a variable that is read later, and that nothing else writes. */
  lastFieldsIn(edits: readonly ProcessEdit[]): WithholdEdit[] {
    const { outline, notation } = this;
    const cuts = edits
      .filter((edit) => edit.kind === 'withhold')
      .filter(({ step, variable, staysEditable }) => !staysEditable && notation.entryOf(step, variable));
    return [...groupBy(cuts, ({ variable }) => variable)].flatMap(([variable, own]) => {
      const silenced = own.flatMap(({ step }) => outline.around(step));
      const isUnwritten = outline.writersOf(variable).every((writer) => silenced.includes(writer));
      return isUnwritten && own.some(({ step }) => outline.isLiveAfter(variable, step)) ? own : [];
    });
  }

  /** Whether a search with this kind may be worth its work. */
  offers(kind: ProcessEditKind): boolean {
    return this.limits.kinds.has(kind) && (kind !== 'release' || this.releases.length > 0);
  }

  /** A step moves only once. */
  allowsAll(edits: readonly ProcessEdit[]): boolean {
    const moves = edits.filter((edit) => edit.kind === 'reorder');
    const moved = moves.flatMap(stepsOf);
    const reassigned = edits.flatMap((edit) => (edit.kind === 'reassign' ? edit.step : []));
    const inner = new Set(moves.flatMap(({ steps }) => steps.slice(1).map((step) => this.outline.into(step)[0]?.id)));
    return (
      [moved, reassigned].every((steps) => new Set(steps).size === steps.length) &&
      edits.every((edit) => this.allows(edit) && !('flow' in edit && inner.has(edit.flow))) &&
      this.lastFieldsIn(edits).length === 0 &&
      moves.every((move, at) => moves.slice(0, at).every((earlier) => this.#keepOrder(earlier, move))) &&
      edits.every((edit, at) => edit.kind !== 'cover' || this.#isSetOff(edit, edits.slice(0, at)))
    );
  }

  costOf(edits: readonly ProcessEdit[]): number {
    return edits.reduce((sum, edit) => sum + this.limits.costs[edit.kind] * (this.isOdd(edit) ? ODD : 1), 0);
  }

  /**
   * A cover beside its own alternative, as "Accept" after "Reject", in a case of its own, or repeating though its step does
   * not; one name for steps whose names share no word; a step that leaves its loop; a form that loses a field whose entry is
   * read later.
   */
  isOdd(edit: ProcessEdit): boolean {
    const { outline, looks } = this;
    if (edit.kind === 'disguise') return !looks.areAkin(...edit.steps);
    if (edit.kind === 'withhold')
      return (
        !edit.staysEditable &&
        !!this.notation.entryOf(edit.step, edit.variable) &&
        outline.isLiveAfter(edit.variable, edit.step)
      );
    if (edit.kind !== 'cover' && edit.kind !== 'reorder') return false;
    const [step] = stepsOf(edit);
    const { source, target } = outline.flows.get(edit.flow)!;
    if (edit.kind === 'reorder') return outline.isInLoop(step) && !outline.later(target).has(source);
    if (edit.repeats && !outline.isInLoop(step)) return true;
    if (outline.processOf(step) !== outline.processOf(target)) return true;
    const isRival = (other: string): boolean =>
      other !== step && looks.seen.has(other) && !outline.later(step).has(other) && !outline.later(other).has(step);
    return isRival(source) || isRival(target);
  }

  /** Whether a choice reads the variable, or only some cases write it. Those are the likeliest to give a secret away. */
  isTelling(variable: string): boolean {
    const { outline } = this;
    const isChosen = (id: string): boolean => this.limits.secrets.has(id) || outline.isChosen(id);
    return [...outline.nodes.values()].some(
      ({ id, chooses, reads, writes }) =>
        (chooses && reads.includes(variable)) || (writes.includes(variable) && isChosen(id)),
    );
  }

  /** Every edit of a kind whose plain cost is below `cost`. */
  *below(cost: number): Generator<ProcessEdit> {
    for (const kind of this.limits.kinds)
      if (this.limits.costs[kind] < cost) for (const edit of this.#ofKind(kind)) if (this.allows(edit)) yield edit;
  }

  /** The runs of movable steps that hold this one, the shortest first. */
  stretchesOf(step: string): string[][] {
    const chain = this.#chainOf(step);
    const at = chain.indexOf(step);
    const stretches = chain
      .slice(0, at + 1)
      .flatMap((_, first) => chain.slice(at).map((__, more) => chain.slice(first, at + more + 1)));
    return stretches.sort((a, b) => a.length - b.length);
  }

  /** The message that starts the process of a step. */
  summonsOf(step: string): OutlineMessage | undefined {
    const { outline } = this;
    const process = outline.processOf(step);
    const isStart = (id: string): boolean => outline.nodes.get(id)?.scope === process && outline.isStart(id);
    return outline.messages.find(({ target }) => isStart(target));
  }

  /** Whether the second can move along with the first. */
  follows(first: string, second: string): boolean {
    const into = this.outline.into(second);
    return into.length === 1 && into[0].source === first && this.isMovable(first) && this.isMovable(second);
  }

  isMovable(step: string): boolean {
    const { outline, limits } = this;
    return (
      outline.nodes.get(step)?.isMovable === true &&
      !limits.fixed.has(step) &&
      ![...limits.secrets].some((secret) => outline.around(secret).includes(step))
    );
  }

  *#ofKind(kind: ProcessEditKind): Generator<ProcessEdit> {
    const { outline, notation } = this;
    const seen = [...this.looks.seen];
    if (kind === 'reorder') {
      const all = [...this.telling].flatMap((step) => this.stretchesOf(step));
      for (const steps of new Map(all.map((own) => [own.join('\n'), own])).values())
        for (const flow of outline.flows.keys()) yield { kind, steps, flow };
    }
    if (kind === 'release') yield* this.releases;
    if (kind === 'cover') for (const { step, flow } of this.releases) yield { kind, step, flow, standsIn: true };
    if (kind === 'withhold')
      for (const step of outline.order)
        for (const variable of notation.handedTo(step))
          for (const manner of [{}, { staysEditable: true } as const]) yield { kind, step, variable, ...manner };
    for (const [at, step] of seen.entries()) {
      if (kind === 'cover')
        for (const flow of outline.flows.keys())
          for (const manner of COVER_MANNERS) yield { kind, step, flow, ...manner };
      if (kind === 'disguise') for (const other of seen.slice(at + 1)) yield { kind, steps: [step, other] };
      if (kind === 'reassign') for (const lane of notation.lanesFor(step).keys()) yield { kind, step, lane };
    }
  }

  #chainOf(step: string): string[] {
    const { outline } = this;
    if (!this.isMovable(step)) return [];
    const earlier = closure([step], (id) =>
      outline.into(id).flatMap(({ source }) => (this.follows(source, id) ? [source] : [])),
    );
    const later = closure([step], (id) =>
      outline.from(id).flatMap(({ target }) => (this.follows(id, target) ? [target] : [])),
    );
    return [...new Set([...[...earlier].reverse(), ...later])];
  }

  #canWithhold(edit: WithholdEdit): boolean {
    const { outline, notation, looks, limits } = this;
    const { step, variable, staysEditable } = edit;
    if (!notation.handedTo(step).includes(variable)) return false;
    // To keep data from an insider could help only by spoiling what the insider makes of it.
    if (!this.telling.has(step) && outline.nodes.get(step)!.writes.length > 0) return false;
    if (staysEditable && !notation.entryOf(step, variable)?.canStayEditable) return false;
    if (this.lastFieldsIn([edit]).length > 0) return false;
    // What a job worker fetches holds for all its steps.
    return (
      limits.fixed.size === 0 ||
      notation.fetchLimits([edit], looks).every((own) => !own.steps.some((one) => limits.fixed.has(one)))
    );
  }

  /** Its timers take the names of the step's boundary events, and so would count as a secret of that name. */
  #canBreakOff(step: string): boolean {
    const { outline, looks, limits } = this;
    const events = outline.from(step).filter(({ target }) => outline.nodes.get(target)!.host && looks.seen.has(target));
    return (
      looks.showsStart(step) && !events.some(({ target }) => limits.secrets.has(target) || limits.fixed.has(target))
    );
  }

  /** On a flow of another process, it is a cover case: a message sets it off, so the step's process must start by one. */
  #canCover(step: string, flow: OutlineFlow | undefined): boolean {
    const { outline } = this;
    if (!flow?.isOpen) return false;
    if (outline.nodes.get(step)!.alwaysWrites?.some((name) => outline.isLive(name, flow.id))) return false;
    return (
      outline.processOf(flow.target) === outline.processOf(step) ||
      this.summonsOf(step) !== undefined ||
      this.releases.some((own) => own.flow === flow.id && (own.step === step || outline.later(own.step).has(step)))
    );
  }

  #canStandIn({ step, flow }: CoverEdit): boolean {
    const { outline, looks, limits } = this;
    return (
      outline.nodes.get(step)!.isActivity === true &&
      !(looks.isNamed(step) && limits.secrets.has(step)) &&
      this.releases.some((own) => own.step === step && own.flow === flow)
    );
  }

  /** A cover for a flow of another process needs a message to set it off: a start, or one stand-in before it. */
  #isSetOff(edit: CoverEdit, earlier: readonly ProcessEdit[]): boolean {
    const { outline } = this;
    const process = outline.processOf(edit.step);
    const others = earlier.filter(
      (own) => own.kind === 'cover' && own.flow === edit.flow && outline.processOf(own.step) === process,
    );
    if (edit.standsIn) return others.length === 0;
    const isNear = outline.processOf(outline.flows.get(edit.flow)!.target) === process;
    return isNear || others.length > 0 || this.summonsOf(edit.step) !== undefined;
  }

  /** To a flow that every way to the steps, or on from them, takes; past a gateway, into no loop, and past no user of their data. */
  #canMove(steps: readonly string[], flow: OutlineFlow | undefined): boolean {
    const { outline } = this;
    if (!flow || !steps.some((step) => this.telling.has(step))) return false;
    if (!steps.every((step, at) => (at === 0 ? this.isMovable(step) : this.follows(steps[at - 1], step)))) return false;
    if (outline.later(flow.target).has(flow.source) && !outline.isInLoop(steps[0])) return false;
    const isEarlier = outline.unavoidable(steps[0], 'before').includes(flow);
    if (!isEarlier && !outline.unavoidable(steps.at(-1)!, 'after').includes(flow)) return false;
    const beside = (id: string): string[] =>
      (isEarlier ? outline.into(id) : outline.from(id)).flatMap((own) =>
        own === flow ? [] : [isEarlier ? own.source : own.target],
      );
    const passed = [...closure(beside(isEarlier ? steps[0] : steps.at(-1)!), beside)].filter(
      (id) => !steps.includes(id),
    );
    const isBranching = (id: string): boolean => outline.from(id).length > 1 || outline.into(id).length > 1;
    if (![...(isEarlier ? steps : []), ...passed].some(isBranching)) return false;
    // Out of a loop, they still read what they read in its first or last round.
    const towards = (id: string): string[] =>
      steps.includes(id)
        ? []
        : isEarlier
          ? outline.from(id).map((own) => own.target)
          : outline.into(id).map((own) => own.source);
    const inRound = closure([isEarlier ? flow.target : flow.source], towards);
    return (
      !this.#writesFor(steps, passed) &&
      !this.#writesFor(
        passed.filter((id) => inRound.has(id)),
        steps,
      ) &&
      !this.#overwrites(steps, flow)
    );
  }

  /** On the flow they run in further cases, whose values from other steps they must not replace unseen. */
  #overwrites(steps: readonly string[], flow: OutlineFlow): boolean {
    const { outline } = this;
    const { scope } = outline.nodes.get(flow.target)!;
    const earlier = closure([flow.source], (id) =>
      steps.includes(id) ? [] : outline.into(id).map((own) => own.source),
    );
    // One in an inner scope counts as the node that holds it.
    const mayComeFirst = (writer: string): boolean => {
      const holder = outline.around(writer).find((id) => outline.nodes.get(id)!.scope === scope);
      return holder === undefined
        ? !outline.around(scope).includes(writer)
        : earlier.has(holder) && !steps.includes(holder);
    };
    return steps.some((step) => {
      const { reads, writes } = outline.nodes.get(step)!;
      const blind = writes.filter((name) => !reads.includes(name));
      return blind.some((name) => outline.writersOf(name).some(mayComeFirst) && outline.lasts(name, flow.id));
    });
  }

  /** Each passes no user of its data where that was. But two that share data may still pass each other, or come to one path. */
  #keepOrder(first: MoveEdit, second: MoveEdit): boolean {
    const { outline } = this;
    if (!this.#writesFor(first.steps, second.steps) && !this.#writesFor(second.steps, first.steps)) return true;
    const isInOrder = (one: MoveEdit, other: MoveEdit): boolean => {
      const [from, to] = [outline.flows.get(one.flow)!, outline.flows.get(other.flow)!];
      const comesFirst =
        from === to ? one === first : from.target === to.source || outline.later(from.target).has(to.source);
      return comesFirst && outline.later(one.steps[0]).has(other.steps[0]);
    };
    return isInOrder(first, second) || isInOrder(second, first);
  }

  /** Whether the nodes write what the others read or write. */
  #writesFor(nodes: readonly string[], others: readonly string[]): boolean {
    const written = new Set(nodes.flatMap((id) => this.outline.nodes.get(id)!.writes));
    return others.some((id) => {
      const { reads, writes } = this.outline.nodes.get(id)!;
      return [...reads, ...writes].some((name) => written.has(name));
    });
  }
}
