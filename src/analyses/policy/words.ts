import { offerNearest, quoted } from '../../base/words.ts';
import { atomic, type Formula, mapAtoms } from '../../engine/temporal/formula.ts';
import { NameIndex } from '../../models/selector.ts';
import { describe, type Terms } from '../temporal/propositions.ts';
import type { Thing } from '../temporal/things.ts';
import type { Context } from './context.ts';
import type { Variable, Word } from './pattern.ts';

/** An argument of a policy: a part of the model, or plain text. */
export type Value = Thing | string;

export function nameOf(value: Value): string {
  return typeof value === 'string' ? value : value.name;
}

export function idOf(value: Value): string {
  return typeof value === 'string' ? value : value.id;
}

export function isTask(value: Value): value is Thing {
  return typeof value !== 'string' && value.kind === 'task';
}

export function titleOf(label: string, values: readonly Value[]): string {
  return values.length === 0 ? label : `${label}(${values.map(nameOf).join(', ')})`;
}

/** What the words of patterns stand for in one model. */
export class Lexicon {
  readonly terms: Terms;
  /** The concepts and names that were looked up and match nothing. */
  readonly unmatched = new Set<string>();
  /** Those of which the ontology may say more than could be read. */
  readonly doubtful = new Set<string>();
  readonly #elements: readonly Thing[];
  readonly #names: NameIndex;
  readonly #instances = new Map<string, Thing[]>();

  constructor(terms: Terms) {
    this.terms = terms;
    this.#elements = terms.things.filter(({ kind }) => kind === 'task' || kind === 'routing');
    this.#names = new NameIndex(this.#elements.map((thing) => ({ ...thing, aliases: thing.labels })));
  }

  instances({ kind, concept }: Omit<Variable, 'name'>): readonly Thing[] {
    const key = `${kind} ${concept}`;
    if (!this.#instances.has(key)) {
      const { terms } = this;
      const isInstance = (thing: Thing): boolean =>
        thing.kind === kind && describe(terms, thing.labels, quoted(thing.name)).has(concept);
      this.#instances.set(key, terms.things.filter(isInstance));
      if (terms.vocabulary.mayMiss(concept)) this.doubtful.add(concept);
    }
    return this.#instances.get(key)!;
  }

  /** The labels of `Traces` that make a word true, but for a variable. */
  labelsOf({ name, blame }: Extract<Word, { name: string }>): number[] {
    const { vocabulary } = this.terms;
    if (name === 'start' || name === 'end') return [this.#elements.length + +(name === 'end')];
    const entailed = this.instances({ kind: 'task', concept: name }).flatMap(({ elements }) => elements);
    const labels = [...new Set([...this.#names.find(name), ...entailed])];
    if (labels.length > 0) return labels;
    if (vocabulary.knows(name)) {
      this.unmatched.add(name);
      return [];
    }
    const known = [...this.#elements.map((thing) => thing.name), ...vocabulary.names()];
    throw blame(
      'selector/no-match',
      `No variable, task or concept matches ${quoted(name)}.`,
      offerNearest(name, known),
    );
  }

  /** Looks the words up once, for use under many bindings. */
  binder(formula: Formula<Word>): (binding: readonly Thing[]) => Context {
    const resolved = mapAtoms(formula, (word) => atomic('name' in word ? this.labelsOf(word) : word));
    return (binding) =>
      mapAtoms(resolved, (word) => atomic(Array.isArray(word) ? word : (binding[word.variable][word.side] ?? [])));
  }
}
