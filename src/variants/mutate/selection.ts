import type { Budget } from '../../base/budget.ts';
import { InputError } from '../../base/diagnostic.ts';
import { flagWords } from '../../base/flags.ts';
import { counted, listed, quoted } from '../../base/words.ts';
import { declaredAsUtf8 } from '../../base/xml-declaration.ts';
import { requireChecks } from '../../run/check.ts';
import { budgetFor, type Job } from '../../analyses/job.ts';
import { mutatorFor } from './mutators.ts';
import { type TextEdit, edited } from '../../base/text-edit.ts';
import type { Mutation } from './mutation.ts';
import type { Mutant, MutateOptions } from './types.ts';

const MAX_MUTANTS = 250_000;
const MAX_EDITED_CHARACTERS = 100_000_000;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface Candidate {
  readonly mutant: Mutant;
  readonly edits: readonly TextEdit[];
}

/** The mutants that the options ask for, in the order of the text. There is at least one. */
export async function chooseMutants(job: Job, options: MutateOptions): Promise<Candidate[]> {
  const mutator = await mutatorFor(job);
  const { operator: operators, line: lines, property = false } = options;
  const unknown = operators?.find((name) => !mutator.operators.includes(name));
  if (unknown !== undefined) {
    const message = `There is no operator ${quoted(unknown)} for this kind of model.`;
    throw new InputError({
      code: 'mutate/unknown-operator',
      message,
      remedy: `Use ${listed(mutator.operators, 'or')}.`,
    });
  }
  if (property && !mutator.statesProperty) {
    const message = '--property does not apply here: the properties of this model are in its spec file or the flags.';
    throw new InputError({ code: 'usage/wrong-kind', message, remedy: 'Use it with a CSPm script or a workflow.' });
  }
  const all = distinct(mutator.mutations(job, property), job.source.text, budgetFor(job)).map((mutation, index) =>
    candidate(job, mutation, index),
  );
  const ids = options.print === undefined ? options.mutant : [options.print];
  const missing = ids?.find((id) => !(id - 1 in all));
  if (missing !== undefined) {
    const message = `There is no mutant ${missing}: the model has ${counted(all.length, 'mutant')}.`;
    throw new InputError({ code: 'mutate/unknown-mutant', message, remedy: 'Find its id with --list.' });
  }
  // What --set or --sweep replaces is not read, so a mutation there would change nothing.
  const replaced = new Set([...Object.keys(job.request.set ?? {}), options.sweep?.name]);
  const chosen = all.filter(
    ({ mutant: { id, operator, line, site } }) =>
      (!ids?.length || ids.includes(id)) &&
      (!operators?.length || operators.includes(operator)) &&
      (!lines?.length || lines.some(([first, last]) => first <= line && line <= last)) &&
      !replaced.has(site),
  );
  const sample = sampleOf(chosen, options.sample ?? Infinity);
  if (sample.length < chosen.length)
    job.notes.push(
      `This is a sample of the ${counted(chosen.length, 'mutant')}: every figure is for the sample alone.`,
    );
  if (sample.length > 0) return sample;
  // With nothing to check, that is the fault to name.
  await requireChecks(job);
  throw new InputError({
    code: 'mutate/no-mutants',
    message: all.length > 0 ? 'No mutant passes the filters.' : 'The file has nothing to mutate outside its property.',
    remedy:
      all.length > 0
        ? 'See the mutants with --list.'
        : `Mutate the file that defines the system${flagWords(', or add --property')}.`,
  });
}

/** Multiples of the golden ratio spread evenly, and do not fall in step with a model that repeats itself. */
function sampleOf<Item>(items: Item[], size: number): Item[] {
  if (size >= items.length) return items;
  const rank = (index: number): number => (index * GOLDEN_RATIO) % 1;
  const picked = new Set([...items.keys()].sort((a, b) => rank(a) - rank(b)).slice(0, Math.max(0, size)));
  return items.filter((_, index) => picked.has(index));
}

function withinLimits(mutations: Iterable<Mutation>, budget: Budget): Mutation[] {
  const all: Mutation[] = [];
  let characters = 0;
  for (const mutation of mutations) {
    budget.tick();
    for (const { text } of mutation.edits) characters += text.length;
    if (all.push(mutation) <= MAX_MUTANTS && characters <= MAX_EDITED_CHARACTERS) continue;
    const message = `The model is too large to mutate: the limit is ${counted(MAX_MUTANTS, 'mutant')}, whose changes take ${MAX_EDITED_CHARACTERS / 1e6} MB.`;
    throw new InputError({
      code: 'mutate/too-large',
      message,
      remedy: 'Mutate a smaller instance, or one part of it.',
    });
  }
  return all;
}

/** Of several mutations that give the same text, the first stands for all. */
function distinct(mutations: Iterable<Mutation>, text: string, budget: Budget): Mutation[] {
  const seen = new Set(['']);
  return withinLimits(mutations, budget)
    .toSorted((a, b) => a.start - b.start)
    .filter(({ edits }) => {
      const key = edits.length === 1 ? changeOf(text, edits[0]) : JSON.stringify(edits);
      return !seen.has(key) && seen.add(key);
    });
}

/** An edit without the text at either end that it leaves as it was. Empty if it changes nothing. */
function changeOf(whole: string, { start, end, text }: TextEdit): string {
  let [from, to] = [0, text.length];
  while (from < to && start < end && whole[start] === text[from]) [start, from] = [start + 1, from + 1];
  while (from < to && start < end && whole[end - 1] === text[to - 1]) [end, to] = [end - 1, to - 1];
  return start === end && from === to ? '' : `${start} ${end} ${text.slice(from, to)}`;
}

function candidate({ source }: Job, mutation: Mutation, index: number): Candidate {
  const { operator, original, replacement, site, siteId, elements = [], edits } = mutation;
  const range = { ...source.positionAt(mutation.start), end: source.positionAt(mutation.end) };
  return {
    mutant: { id: index + 1, operator, ...range, original, replacement, site, ...(siteId && { siteId }), elements },
    edits,
  };
}

export function mutantText({ source }: Job, { edits }: Candidate): string {
  // The text is saved as UTF-8, whatever the original was.
  return declaredAsUtf8(edited(source.text, edits));
}
