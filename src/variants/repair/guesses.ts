import { closure } from '../../base/collections.ts';
import {
  afterInterruptions,
  furtherRounds,
  noise,
  repetitions,
  standIns,
  waysOfInterruption,
  withRounds,
  wonAlike,
} from './noise.ts';
import type { EditSpace } from './edit-space.ts';
import type { OutlineFlow, ChoiceRegion } from './outline.ts';
import { alignments, choicesAround, disjoint, type EvenedPart, relatedChoices, sweeping } from './sweep.ts';
import type { CoverEdit, MoveEdit, ProcessEdit, WithholdEdit } from './types.ts';
import { turnsFrom } from './waits.ts';

/** What is known of one leak. Steps are given by id. */
export interface Suspicion {
  readonly secrets: readonly string[];
  /** The steps that give it away, the last first. */
  readonly witnesses: readonly string[];
  /** Set for noninterference, which is about what a step depends on. No likeness changes that. */
  readonly needsMoves?: true;
  /** Edits that the check itself points to. */
  readonly hints: readonly WithholdEdit[];
}

type Guess = ProcessEdit[];
type Side = 'before' | 'after';

const SIDES = ['before', 'after'] as const;
const NEAR_REGIONS = 4;
const NEAR_STEPS = 3;
const NEAR_STRETCHES = 4;
const NEAR_FLOWS = 3;

/** Sets of edits that may close a leak, in rounds from the narrow to the sweeping. A guess may hold needless edits. */
export function* guessRounds(space: EditSpace, suspicion: Suspicion): Generator<Guess[]> {
  const hints = space.distinct(suspicion.hints);
  yield [hints.length > 0 ? hints : space.blinding];
  for (const round of rearrangements(space, suspicion)) yield round.map((guess) => [...hints, ...guess]);
}

function* rearrangements(space: EditSpace, { secrets, witnesses, needsMoves }: Suspicion): Generator<Guess[]> {
  const { outline } = space;
  const telling = [...space.telling];
  const regions = outline.regions().filter((region) => telling.some((step) => region.nodes.has(step)));
  const holding = (steps: readonly string[]): ChoiceRegion[] => {
    const all = steps.flatMap((step) => outline.around(step));
    return regions.filter(({ choice, nodes }) => all.some((step) => nodes.has(step) || step === choice));
  };
  const near = holding(secrets);
  const blamed = holding(witnesses);
  const inNear = telling.filter((step) => near[0]?.nodes.has(step));
  const suspects = [...new Set([...witnesses, ...inNear])].filter((step) => outline.nodes.has(step));
  const shifts = suspects.flatMap((step) => shiftsOf(space, step)).slice(0, NEAR_STEPS * NEAR_STRETCHES * NEAR_FLOWS);
  if (needsMoves) {
    const singly = (own: readonly ChoiceRegion[]): Guess[] =>
      own.slice(0, NEAR_REGIONS).flatMap((region) => emptying(space, disjoint([region])));
    yield [...singly(near), ...shifts];
    yield [near, [...near, ...blamed], regions].flatMap((own) => emptying(space, disjoint(own)));
    return yield singly(blamed);
  }
  const withInterruptions = (guess: Guess): Guess => guess.map((edit) => interruptibleLikeItsStep(space, edit));
  yield [
    ...repetitions(space, suspects),
    ...near.slice(0, NEAR_REGIONS).flatMap((region) => evening(space, [region])),
    ...shifts,
    noise(space, witnesses.slice(0, 1)),
  ].map(withInterruptions);
  const aligned = [...coverCases(space), ...sweeping(space)].map(withInterruptions);
  const standing = standIns(space);
  const straightened = withInterruptions(sweeping(space, choicesAround(space, secrets), true)[0]);
  yield [...aligned, ...standing, straightened];
  const rounds = withInterruptions(furtherRounds(space, suspects));
  if (rounds.length > 0) yield [[], ...aligned, ...standing.slice(0, 1)].map((guess) => [...rounds, ...guess]);
  const [noisy, rescues] = [noise(space, [...space.looks.seen]), afterInterruptions(space)];
  const evened = rescues.length > 0 ? aligned.map((guess) => [...guess, ...rescues]) : [];
  yield [[], rescues, ...aligned, ...evened].map((guess) => [...noisy, ...guess]);
  yield [...new Set([...near, ...blamed])].slice(0, NEAR_REGIONS).flatMap(({ choice, nodes }) => {
    const isSeen = (step: string): boolean => space.looks.seen.has(step);
    const races = wonAlike(space, choice);
    const moves = races.length > 0 ? SIDES.map((side) => movingOut(space, nodes, isSeen, side)) : [];
    return moves.flatMap((own) => races.map((covers) => [...own, ...covers]));
  });
  yield [...evening(space, near), ...evening(space, [...near, ...blamed]), ...evening(space, regions)];
  yield blamed.slice(0, NEAR_REGIONS).flatMap((region) => evening(space, [region]));
}

/** Evens the choices around the secret; those too that may tell of the same data; or all. */
export function sweeps(space: EditSpace, { secrets, hints, needsMoves }: Suspicion): Guess[] {
  const near = choicesAround(space, secrets);
  return (needsMoves ? [] : [near, relatedChoices(space, near, secrets), undefined]).map((choices) => [
    ...space.distinct(hints),
    ...sweeping(space, choices, true)[0].map((edit) => interruptibleLikeItsStep(space, edit)),
  ]);
}

/** A task with a boundary event shows when it starts, and may never complete. So must its cover. */
function interruptibleLikeItsStep({ looks, outline }: EditSpace, edit: ProcessEdit): ProcessEdit {
  if (edit.kind !== 'cover' || !looks.showsStart(edit.step) || !outline.isHost(edit.step)) return edit;
  return { ...edit, brokenOff: edit.repeats ? 'again' : 'onward' };
}

/** Ends each wait that may be in vain, and evens what the paths then show. */
export function* releasesFor(space: EditSpace, { witnesses }: Suspicion): Generator<Guess[]> {
  const releases = space.releases.filter((edit) => space.allows(edit));
  if (releases.length === 0) return;
  const suspects = [...new Set([...witnesses, ...releases.map(({ step }) => step)])];
  const firstRound = furtherRounds(space, suspects).filter(({ repeats }) => !repeats);
  yield [releases, ...[[], ...sweeping(space)].map((guess) => [...releases, ...firstRound, ...guess])];
}

/** The last resort: the steps that the observer must not see go to the lane of the secret, or else to another. */
export function* reassignmentsFor(space: EditSpace, { secrets, witnesses }: Suspicion): Generator<Guess[]> {
  const { notation, looks } = space;
  const movesOf = (step: string): Guess =>
    [...notation.lanesFor(step).keys()]
      .map((lane) => ({ kind: 'reassign', step, lane }) as const)
      .filter((edit) => space.allows(edit))
      .sort((a, b) => Number(isHome(b.lane)) - Number(isHome(a.lane)));
  const isHome = (lane: string): boolean => secrets.some((secret) => !notation.lanesFor(secret).has(lane));
  const all = [...looks.seen];
  yield witnesses.slice(0, NEAR_STEPS).flatMap((step) =>
    movesOf(step)
      .slice(0, 2)
      .map((edit) => [edit]),
  );
  yield [all.filter((step) => space.outline.isChosen(step)), all].map((steps) =>
    steps.flatMap((step) => movesOf(step).slice(0, 1)),
  );
}

/** One step, alone or with its neighbours, to the nearest flows past a gateway. */
function shiftsOf(space: EditSpace, step: string): Guess[] {
  const stretches = space.stretchesOf(step);
  // A request and the wait for its answer belong together.
  const whole = stretches.findLast((steps) => steps.every((own) => space.telling.has(own)));
  return [...new Set(whole ? [whole, ...stretches] : stretches)]
    .slice(0, NEAR_STRETCHES)
    .flatMap((steps) =>
      SIDES.flatMap((side) => {
        const edits = placesFor(space, steps, side).slice(0, 2 * NEAR_FLOWS);
        return edits.filter((edit) => space.allows(edit)).slice(0, NEAR_FLOWS);
      }),
    )
    .map((edit) => [edit]);
}

function placesFor({ outline }: EditSpace, steps: string[], side: Side): MoveEdit[] {
  const flows = outline.unavoidable(side === 'before' ? steps[0] : steps.at(-1)!, side);
  return flows.map(({ id }) => ({ kind: 'reorder', steps, flow: id }));
}

/** Ways to make all paths through the regions look the same: move some steps out, and align those that stay. */
function evening(space: EditSpace, regions: readonly ChoiceRegion[]): Guess[] {
  const parts = disjoint(regions);
  return emptying(space, parts).flatMap((moves) => {
    const moved = new Set(moves.flatMap(({ steps }) => steps));
    const aligned = alignments(space, space.outline, parts, (step) => space.looks.seen.has(step) && !moved.has(step));
    const repeated = aligned.map((edits) => withRounds(space, edits));
    return [moves, ...[...aligned, ...repeated].map((edits) => [...moves, ...edits])];
  });
}

/** Ways to move telling steps out of the parts. The first moves none. */
function emptying(space: EditSpace, parts: readonly EvenedPart[]): MoveEdit[][] {
  const { outline, looks, telling } = space;
  const { seen, holders } = looks;
  const leavers: ((step: string) => boolean)[] = [
    (step) => holders.has(step) && (outline.isInLoop(step) || !seen.has(step)),
    (step) => holders.has(step),
    (step) => telling.has(step),
    (step) => telling.has(step) && !seen.has(step),
  ];
  const inside = parts.flatMap((part) => [...part.inside]);
  const choices = new Map(leavers.map((leaves) => [inside.filter(leaves).join('\n'), leaves]));
  const moving = [...choices.values()].flatMap((leaves) =>
    SIDES.map((side) => parts.flatMap((part) => movingOut(space, part.inside, leaves, side))),
  );
  return [...new Map([[], ...moving].map((moves) => [JSON.stringify(moves), moves])).values()];
}

/**
 * An observer whose process starts by a message learns from the mere fact that it has a case. So it gets a cover case on
 * each path that turns away from sending that message, or from the message that starts the sender's process, and on
 * each that breaks the sender off.
 */
function coverCases(space: EditSpace): Guess[] {
  const { opened } = space.notation;
  const [seen] = [...space.looks.seen].filter((step) => space.summonsOf(step));
  if (seen === undefined) return [];
  const steps = opened.order.filter(
    (id) => space.looks.seen.has(id) && opened.processOf(id) === opened.processOf(seen),
  );
  const senders = closure([seen], (step) => {
    const sender = space.summonsOf(step)?.source;
    return sender !== undefined && opened.nodes.has(sender) ? [sender] : [];
  });
  senders.delete(seen);
  const turns = [...senders].flatMap((sender) => turnsFrom(opened, sender));
  const row = ({ id: flow }: OutlineFlow): CoverEdit[] => steps.map((step) => ({ kind: 'cover', step, flow }));
  const breaks = [...senders].flatMap((sender) => waysOfInterruption(space, sender));
  if (breaks.length === 0) return [turns.flatMap(row)];
  // A break may also come after the message. Then two cases mingle, which one cover case must be able to look like.
  const mingled = breaks.map(row).flatMap(([first, ...rest]) => {
    const repeating = [first, ...rest].map((cover): CoverEdit => ({ ...cover, repeats: true }));
    return [first, ...repeating, ...rest];
  });
  return [turns.flatMap(row), mingled, [...turns.flatMap(row), ...mingled]];
}

/** Takes steps to the nearest flow outside, on the given side if they can go there. */
function movingOut(
  space: EditSpace,
  inside: ReadonlySet<string>,
  leaves: (step: string) => boolean,
  side: Side,
): MoveEdit[] {
  const { outline } = space;
  const stretches: string[][] = [];
  for (const step of outline.order) {
    if (!inside.has(step) || !leaves(step) || !space.isMovable(step)) continue;
    const before = stretches.find((steps) => space.follows(steps.at(-1)!, step));
    if (!before?.push(step)) stretches.push([step]);
  }
  return stretches.flatMap((steps) => {
    const isOutside = (id: string, to: Side): boolean => {
      const { source, target } = outline.flows.get(id)!;
      const isExit = to === 'after' && outline.into(target).length === 1 && !inside.has(target);
      return isExit || (!inside.has(source) && (to === 'after' || !isChoiceInto(source)));
    };
    const isChoiceInto = (node: string): boolean =>
      outline.from(node).length > 1 && outline.from(node).some(({ target }) => inside.has(target));
    const places = [side, side === 'after' ? 'before' : 'after'] as const;
    const found = places.flatMap((to) => placesFor(space, steps, to).find(({ flow }) => isOutside(flow, to)) ?? []);
    return found.find((edit) => space.allows(edit)) ?? [];
  });
}
