import type { Span, TextEdit } from '../../base/text-edit.ts';
import type { Outcome } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import type { Job } from '../../analyses/job.ts';
import type { Model } from '../../models/formats.ts';
import type { Check } from '../../analyses/check.ts';
import type { Comparer } from '../compare.ts';

/** One change to the text of a model. Its span is where to show it. */
export interface Mutation extends Span {
  readonly operator: string;
  readonly original: string;
  readonly replacement: string;
  readonly site: string;
  readonly siteId?: string;
  readonly elements?: readonly string[];
  readonly edits: readonly TextEdit[];
}

/** All that the driver knows of one kind of model. */
export interface Mutator<Kind extends Model = Model> {
  readonly operators: readonly string[];
  /** Whether the model file holds its own property, which can then be mutated too. */
  readonly statesProperty: boolean;
  /** The fewest states that a mutant is allowed, where the usual number does not fit. */
  readonly minStates?: number;
  /** Every one-step variant. What it leaves out goes into the job's notes. */
  mutations(job: Job<Kind>, ofProperty: boolean): Iterable<Mutation>;
  /** Called once on each thread. */
  examiner(original: Job<Kind>): Examiner<Kind>;
}

/** Holds what the mutants of one model share. Without `read` and `checks`, a mutant is read and checked like any file. */
export interface Examiner<Kind extends Model = Model> extends Comparer<Kind> {
  read?(this: void, source: Source): Kind | Promise<Kind>;
  /** The checks that these edits can affect. Unless it `grades`, any that fails will do. */
  checks?(mutant: Job<Kind>, edits: readonly TextEdit[], grades: boolean): Check[];
}

/** A check may add the weakest semantic model in which it is violated. */
export type Graded = Outcome & { weakestModel?: string };

/** Where a mutation could pick any of many names or nodes, it picks each of this many nearest ones. */
export const MAX_ALTERNATIVES = 12;

/** The side of a mutation on which there is no flow or task. */
export const NOTHING = '(nothing)';

/** An operator's proposal: this text in place of that span. */
export type Change = readonly [operator: string, span: Span, text: string];

export function textMutation(text: string, site: string, [operator, { start, end }, replacement]: Change): Mutation {
  const edits = [{ start, end, text: replacement }];
  return { operator, start, end, original: text.slice(start, end), replacement, site, edits };
}

/** Each pair in a list, the earlier first. */
export function* nearbyPairs<Item>(items: readonly Item[]): Generator<[Item, Item]> {
  for (const [index, first] of items.entries()) {
    for (const second of items.slice(index + 1, index + 1 + MAX_ALTERNATIVES)) yield [first, second];
  }
}
