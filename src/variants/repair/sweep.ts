// Guesses that make all paths through whole parts of a model look the same.

import { closure } from '../../base/collections.ts';
import { aligning } from './align.ts';
import type { EditSpace } from './edit-space.ts';
import type { ChoiceRegion, Outline } from './outline.ts';
import type { MoveEdit, ProcessEdit } from './types.ts';

export interface EvenedPart {
  readonly inside: ReadonlySet<string>;
  readonly choices: readonly string[];
}

/** Steps that moves put in a row, by the node at which they then show. */
type Delays = Map<string, MoveEdit[]>;

/** Regions that overlap are evened as one. */
export function disjoint(regions: readonly ChoiceRegion[]): EvenedPart[] {
  let parts: EvenedPart[] = [];
  for (const { choice, nodes } of new Set(regions)) {
    const touched = parts.filter(
      ({ inside, choices }) => choices.some((id) => nodes.has(id)) || [choice, ...nodes].some((id) => inside.has(id)),
    );
    const inside = new Set([...nodes, ...touched.flatMap((part) => [...part.inside])]);
    const choices = [choice, ...touched.flatMap((part) => part.choices)];
    parts = [...parts.filter((part) => !touched.includes(part)), { inside, choices }];
  }
  return parts;
}

export function alignments(
  space: EditSpace,
  outline: Outline,
  parts: readonly EvenedPart[],
  isSeen: (step: string) => boolean,
  delayed?: ReadonlyMap<string, readonly string[]>,
): ProcessEdit[][] {
  return (['same', 'akin', 'any'] as const).map((likeness) =>
    parts.flatMap(({ inside, choices }) => {
      const counts = (step: string): boolean => isSeen(step) && (inside.has(step) || outline.isHost(step));
      const edits = aligning(outline, space.looks, new Set([...choices, ...inside]), counts, likeness, delayed);
      return edits.filter((edit) => space.allows(edit));
    }),
  );
}

/**
 * Aligns the paths through the choices, and through the sub-processes in them. Covers come one after the other, so seen
 * steps that run side by side are put in a row. What a loop shows is left alone, unless it `empties` loops.
 */
export function sweeping(space: EditSpace, choices?: ReadonlySet<string>, empties = false): ProcessEdit[][] {
  const { opened } = space.notation;
  const all = disjoint(opened.regions());
  const parts = all.filter((part) => !choices || part.choices.some((choice) => choices.has(choice)));
  const inside = opened.order.filter((id) => parts.some((part) => part.inside.has(id)));
  const seen = inside.filter((id) => space.looks.seen.has(id));
  const delays: Delays = new Map();
  const moved = new Set<string>();
  const delay = (step: string, places: readonly (readonly [node: string, flow: string])[]): void => {
    const moves = places.map(([node, flow]) => ({ node, edit: { kind: 'reorder', steps: [step], flow } as MoveEdit }));
    const { node, edit } = moves.find((own) => space.allows(own.edit)) ?? {};
    if (!edit || moved.size === moved.add(step).size) return;
    delays.set(node!, [...(delays.get(node!) ?? []), edit]);
  };
  // An outer join takes its steps first, and may take them out of a loop too.
  for (const join of inside.filter((id) => opened.nodes.get(id)!.synchronises && !opened.isInLoop(id)).reverse()) {
    const places = opened.from(join).map(({ id }) => [join, id] as const);
    const [, ...others] = seenBeside(
      opened,
      join,
      seen.filter((step) => !moved.has(step)),
    );
    for (const step of others.flat()) if (empties || !opened.isInLoop(step)) delay(step, places);
  }
  for (const step of empties ? seen.filter((own) => opened.isInLoop(own)) : []) {
    const isInside = (id: string): boolean => opened.later(step).has(id) && opened.later(id).has(step);
    const exit = opened.unavoidable(step, 'after').find(({ target }) => !isInside(target));
    const entry = opened.unavoidable(step, 'before').find(({ source }) => !isInside(source));
    delay(step, [
      ...(exit ? [[exit.source, exit.id] as const] : []),
      ...(entry ? [[entry.target, entry.id] as const] : []),
    ]);
  }
  const stays = (step: string): boolean => space.looks.seen.has(step) && !opened.isInLoop(step) && !moved.has(step);
  const delayed = new Map([...delays].map(([node, moves]) => [node, moves.flatMap(({ steps }) => steps)]));
  const moves = [...delays.values()].flat();
  return alignments(space, opened, parts, stays, delayed).map((edits) => [...moves, ...edits]);
}

/** By branch of a parallel join, the steps that only it has. The branch with the most is first. */
function seenBeside(outline: Outline, join: string, steps: readonly string[]): string[][] {
  const branches = outline
    .into(join)
    .map(({ source }) => closure([source], (id) => outline.into(id).map((flow) => flow.source)));
  return branches
    .map((own) => steps.filter((step) => branches.every((other) => other.has(step) === (other === own))))
    .sort((a, b) => b.length - a.length);
}

export function choicesAround({ outline }: EditSpace, steps: readonly string[]): Set<string> {
  const around = steps.flatMap((step) => outline.around(step));
  const regions = outline.regions().filter(({ choice, nodes }) => around.some((id) => id === choice || nodes.has(id)));
  return new Set(regions.map(({ choice }) => choice));
}

/**
 * With those that may tell of the same data as the choices or the steps. A step may put anything that it reads into what it
 * writes, so two choices are related if their variables have a source in common.
 */
export function relatedChoices(
  { outline }: EditSpace,
  choices: ReadonlySet<string>,
  steps: readonly string[],
): Set<string> {
  const nodes = [...outline.nodes.values()];
  const own = nodes.filter(({ id }) => choices.has(id) || steps.includes(id));
  const sources = closure(
    own.flatMap(({ reads }) => reads),
    (name) => nodes.flatMap(({ reads, writes }) => (writes.includes(name) ? reads : [])),
  );
  const made = closure([...sources, ...own.flatMap(({ writes }) => writes)], (name) =>
    nodes.flatMap(({ reads, writes }) => (reads.includes(name) ? writes : [])),
  );
  const related = nodes.filter(({ chooses, reads }) => chooses && reads.some((name) => made.has(name)));
  return new Set([...choices, ...related.map(({ id }) => id)]);
}
