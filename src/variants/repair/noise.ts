// Guesses with covers that run at random. They hide what no row of plain covers can: how often a loop ran, the work of an
// event sub-process, or that a step was broken off.

import type { EditSpace } from './edit-space.ts';
import type { Outline, OutlineFlow } from './outline.ts';
import type { CoverEdit, ProcessEdit } from './types.ts';

const NEAR_STEPS = 3;
const NEAR_EXITS = 3;

/** A step in a loop tells how often the loop ran, unless its cover can run as often on a way out. */
export function repetitions({ outline, looks }: EditSpace, suspects: readonly string[]): CoverEdit[][] {
  return suspects
    .filter((step) => looks.seen.has(step) && outline.isInLoop(step))
    .slice(0, NEAR_STEPS)
    .flatMap((step) => {
      const covers = loopOf(outline, step).exits.map(({ id }): CoverEdit => ({
        kind: 'cover',
        step,
        flow: id,
        repeats: true,
      }));
      return [...covers.slice(0, NEAR_EXITS).map((cover) => [cover]), covers];
    });
}

/** On each way out of a loop: the rest of its first round, and then any more of its steps. So no case shows how far it went. */
export function furtherRounds(space: EditSpace, suspects: readonly string[]): CoverEdit[] {
  const { outline, looks } = space;
  const looping = suspects.filter((step) => looks.seen.has(step) && outline.isInLoop(step));
  const loops = new Map(looping.map((step) => loopOf(outline, step)).map((loop) => [loop.nodes[0], loop]));
  return [...loops.values()].flatMap(({ nodes, exits }) => {
    const seen = (own: string[]): string[] => own.filter((step) => looks.seen.has(step));
    return exits.flatMap((exit) => [
      ...seen(nodes.slice(nodes.indexOf(exit.source) + 1))
        .map((step): CoverEdit => ({ kind: 'cover', step, flow: exit.id }))
        .filter((edit) => space.allows(edit)),
      ...seen(nodes).flatMap((step) => atRandom(space, step, [exit])),
    ]);
  });
}

/** Outside its loop, a cover of a step in one is followed by any number more. */
export function withRounds(space: EditSpace, edits: readonly ProcessEdit[]): ProcessEdit[] {
  const { outline } = space;
  return edits.flatMap((edit) => {
    if (edit.kind !== 'cover' || !outline.isInLoop(edit.step)) return edit;
    const flow = outline.flows.get(edit.flow)!;
    return outline.later(flow.target).has(edit.step) ? edit : [edit, ...atRandom(space, edit.step, [flow])];
  });
}

/** The nodes of the widest loop through the step, in order, and the flows that leave it. */
function loopOf(outline: Outline, step: string): { nodes: string[]; exits: OutlineFlow[] } {
  const isInside = (id: string): boolean => outline.later(step).has(id) && outline.later(id).has(step);
  const nodes = outline.order.filter(isInside);
  return { nodes, exits: nodes.flatMap((id) => outline.from(id)).filter(({ target }) => !isInside(target)) };
}

/** As a case starts, before anything is decided. Until it ends, the observer then cannot be sure that a step was real. */
export function noise(space: EditSpace, steps: readonly string[]): CoverEdit[] {
  return steps.flatMap((step) => atRandom(space, step, firstFlows(space, space.outline.processOf(step))));
}

/**
 * Covers that stand in for each step that waits in vain, and for what follows it. If the real message may come
 * as well, the two rows mingle, which either must be able to look like.
 */
export function standIns(space: EditSpace): CoverEdit[][] {
  const { outline, looks } = space;
  const seenAfter = (step: string): string[] =>
    outline.order.filter((id) => id !== step && outline.later(step).has(id) && looks.seen.has(id));
  const rows = space.releases.map(({ step, flow }) => ({
    first: { kind: 'cover', step, flow, standsIn: true } as const,
    rest: seenAfter(step).map((later): CoverEdit => ({ kind: 'cover', step: later, flow })),
  }));
  const mingled = rows.flatMap(({ first, rest }) => [
    first,
    ...[first, ...rest].flatMap(({ step, flow }) => atRandom(space, step, [outline.flows.get(flow)!])),
    ...rest,
  ]);
  const waiting = [...new Set(space.releases.map(({ step }) => step))];
  const repeating = (flowsOf: (step: string) => readonly OutlineFlow[]): CoverEdit[] =>
    waiting.flatMap((step) => [step, ...seenAfter(step)].flatMap((own) => atRandom(space, own, flowsOf(step))));
  const plain = rows.flatMap(({ first, rest }) => [first, ...rest]);
  return [
    plain,
    [...repeating((step) => outline.into(step)), ...plain],
    [...repeating((step) => outline.from(step)), ...mingled],
  ];
}

/** Covers on the ways that a case takes when a seen step is broken off, so that the step seems to have been done after all. */
export function afterInterruptions(space: EditSpace): CoverEdit[] {
  const { outline, looks } = space;
  return outline.order
    .filter((id) => looks.showsStart(id))
    .flatMap((step) =>
      waysOfInterruption(space, step).map(({ id: flow }): CoverEdit => ({
        kind: 'cover',
        step,
        flow,
        brokenOff: 'again',
      })),
    )
    .filter((edit) => space.allows(edit));
}

/** The first flows that a case takes when the step, or a sub-process around it, is broken off. */
export function waysOfInterruption(space: EditSpace, step: string): OutlineFlow[] {
  const { outline } = space;
  const around = outline.around(step);
  const scopes = around.map((id) => outline.nodes.get(id)!.scope);
  return outline.order.flatMap((id) => {
    const { isHandler, scope, host } = outline.nodes.get(id)!;
    if (isHandler && scopes.includes(scope)) return firstFlows(space, id);
    return host !== undefined && around.includes(host) ? outline.from(id) : [];
  });
}

/**
 * Nothing can be put before the events of a race. But if the others may seem to come before it, and this one seems to come
 * after each of them, then every case looks like one that this event won. There is one guess for each event.
 */
export function wonAlike(space: EditSpace, race: string): CoverEdit[][] {
  const { outline, looks } = space;
  const ways = outline.from(race);
  const events = ways.map(({ target }) => target);
  if (ways.some(({ isOpen }) => isOpen) || !events.every((event) => looks.seen.has(event))) return [];
  return events.map((step) =>
    events
      .filter((other) => other !== step)
      .flatMap((other) => [
        ...atRandom(space, other, outline.into(race)),
        ...outline.from(other).map(({ id: flow }): CoverEdit => ({ kind: 'cover', step, flow })),
      ]),
  );
}

function atRandom(space: EditSpace, step: string, flows: readonly OutlineFlow[]): CoverEdit[] {
  const manner = { repeats: true as const, ...(space.looks.showsStart(step) && { brokenOff: 'again' as const }) };
  const covers = flows.map(({ id: flow }): CoverEdit => ({ kind: 'cover', step, flow, ...manner }));
  return covers.filter((edit) => space.allows(edit));
}

function firstFlows({ outline }: EditSpace, scope: string): OutlineFlow[] {
  const starts = outline.order.filter((id) => outline.nodes.get(id)!.scope === scope && outline.isStart(id));
  return starts.flatMap((id) => outline.from(id));
}
