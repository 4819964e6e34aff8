import type { ErrorFactory } from '../base/diagnostic.ts';
import { offerNearest, quoted } from '../base/words.ts';
import { idInCopy } from '../base/xml-id.ts';
import type { Variable } from '../models/data/variables.ts';
import { folded, type Participant, type Selectable } from '../models/process/element.ts';

const PARTY = /^\s*(lane|pool|group|user|worker)\s*:(.*)$/is;

interface Named {
  readonly id: string;
  readonly name: string;
  readonly aliases?: readonly string[];
}

/** Finds items by id, else by name (ignoring case and runs of white space), else by a glob with `*` and `?`. */
export class NameIndex {
  readonly #items: readonly Named[];
  readonly #byId = new Map<string, number[]>();
  #byName: Map<string, number[]> | undefined;

  constructor(items: readonly Named[]) {
    this.#items = items;
    items.forEach(({ id }, index) => append(this.#byId, id, index));
    items.forEach(({ aliases }, index) =>
      aliases?.forEach((alias) => this.#byId.has(alias) && append(this.#byId, alias, index)),
    );
  }

  /** Indices in rising order; none if nothing matches. */
  find(selector: string): readonly number[] {
    const exact = this.#byId.get(selector);
    if (exact) return exact.toSorted((a, b) => a - b);
    const byName = (this.#byName ??= this.#indexNames());
    const wanted = folded(selector);
    const named = byName.get(wanted);
    if (named) return named;
    // The spec file of a chain serves its BPMN copy too.
    if (!/[*?]/.test(wanted)) return this.#byId.has(idInCopy(selector)) ? this.find(idInCopy(selector)) : [];
    return this.#items.flatMap((item, index) =>
      [item.id, ...namesOf(item)].some((name) => matchesGlob(wanted, folded(name))) ? [index] : [],
    );
  }

  /** Like `find`, but matching nothing is an error that offers the nearest names. */
  require(selector: string, what: string, blame: ErrorFactory, remedy?: () => string | undefined): readonly number[] {
    const found = this.find(selector);
    if (found.length > 0) return found;
    throw blame('selector/no-match', `No ${what} matches ${quoted(selector)}.`, remedy?.() ?? this.#remedy(selector));
  }

  #remedy(selector: string): string {
    const parts = selector.split(',').map((part) => part.trim());
    if (parts.length > 1 && parts.every((part) => this.find(part).length > 0))
      return 'Give each name by itself: repeat the flag, or list them in the spec file.';
    const names = this.#items.map(({ name }) => name);
    const wanted = folded(selector);
    const longer = wanted.length > 2 ? names.filter((name) => folded(name).includes(wanted)) : [];
    return offerNearest(selector, longer.length > 0 ? longer : names);
  }

  #indexNames(): Map<string, number[]> {
    const byName = new Map<string, number[]>();
    this.#items.forEach((item, index) => namesOf(item).forEach((name) => append(byName, folded(name), index)));
    return byName;
  }
}

/** Resolves selectors against one model: what `NameIndex` takes, a party such as `lane:NAME`, `data:NAME` and `id:ID`. */
export class Selectors {
  readonly #model: Selectable;
  readonly #elements: NameIndex;
  readonly #variables: readonly Variable[];

  constructor(model: Selectable, variables: readonly Variable[] = []) {
    this.#model = model;
    this.#variables = variables;
    this.#elements = new NameIndex(model.elements);
  }

  /** Indices of elements. A party stands for its tasks, not its routing, and a variable for the tasks that write it. */
  elements(selector: string, blame: ErrorFactory): readonly number[] {
    const id = selector.slice(3);
    const isAsked = (element: number): boolean => [id, idInCopy(id)].includes(this.#model.elements[element].id);
    const alone = selector.startsWith('id:') ? this.#elements.find(id).find(isAsked) : undefined;
    if (alone !== undefined) return [alone];
    const variable = dataNamedBy(selector);
    if (variable !== undefined && this.#elements.find(selector).length === 0) return this.#writers(variable, blame);
    const participants = this.participants(selector, blame);
    if (!participants) return this.#elements.require(selector, 'task', blame, () => this.#asParticipant(selector));
    const members = new Set(participants.flatMap((participant) => participant.members));
    const tasks = [...members].filter((member) => this.#model.elements[member].role === 'task');
    if (tasks.length > 0) return tasks.toSorted((a, b) => a - b);
    throw blame('selector/no-match', `${quoted(selector)} holds no task.`, 'Name a lane or pool that has tasks.');
  }

  #writers(name: string, blame: ErrorFactory): number[] {
    const writes = requireVariables(this.#variables, name, blame).flatMap((at) => this.#variables[at].writes);
    const writers = [...new Set(writes.map(({ element }) => element))];
    if (writers.length > 0) return writers.toSorted((a, b) => a - b);
    const remedy = 'Name its writers with "writtenBy" under "data" in the spec file.';
    throw blame('selector/no-match', `No task is known to write ${quoted(name)}.`, remedy);
  }

  #asParticipant(selector: string): string | undefined {
    const { participants } = this.#model;
    const meant = new NameIndex(participants).find(selector).map((index) => participants[index]);
    return meant.length > 0
      ? offerNearest(
          selector,
          meant.map(({ kind, name }) => `${kind}:${name}`),
        )
      : undefined;
  }

  /** The parties that a selector names, or undefined if it is of another form. */
  participants(selector: string, blame: ErrorFactory): Participant[] | undefined {
    const [, prefix, name] = PARTY.exec(selector) ?? [];
    if (!prefix || this.#model.elements.some(({ id }) => id === selector)) return undefined;
    const kind = prefix.toLowerCase();
    const candidates = this.#model.participants.filter((participant) => participant.kind === kind);
    return new NameIndex(candidates).require(name.trim(), kind, blame).map((index) => candidates[index]);
  }
}

/** What follows `data:`, if the selector has that form. */
export function dataNamedBy(selector: string): string | undefined {
  return /^\s*data\s*:(.*)$/is.exec(selector)?.[1].trim();
}

export function namesParty(selector: string): boolean {
  return PARTY.test(selector);
}

/** The variables of a name, in all scopes. Engines tell `ID` from `id`, so the exact name comes first. */
export function variableIndex(variables: readonly Variable[]): NameIndex {
  return new NameIndex(variables.map(({ name }) => ({ id: name, name })));
}

/** A name also stands for its parts, such as `customer.address`. */
export function requireVariables(variables: readonly Variable[], name: string, blame: ErrorFactory): readonly number[] {
  const remedy = (): string | undefined =>
    variables.length > 0 ? undefined : 'The model has no variables. State them under "data" in the spec file.';
  const index = variableIndex(variables);
  const parts = [...variables.keys()].filter((at) => variables[at].name.startsWith(`${name}.`));
  const named = parts.length > 0 ? index.find(name) : index.require(name, 'variable', blame, remedy);
  return [...new Set([...named, ...parts])];
}

function namesOf({ name, aliases = [] }: Named): string[] {
  return [name, ...aliases];
}

function append(index: Map<string, number[]>, key: string, value: number): void {
  const values = index.get(key);
  if (!values) index.set(key, [value]);
  else if (values.at(-1) !== value) values.push(value);
}

/** Names are not paths: `/`, `.` and brackets are ordinary letters. Only the last `*` is retried, so it cannot blow up. */
function matchesGlob(glob: string, name: string): boolean {
  let [inGlob, inName, star, starName] = [0, 0, -1, 0];
  while (inName < name.length) {
    if (glob[inGlob] === '*') [star, starName] = [inGlob++, inName];
    else if (glob[inGlob] === '?' || glob[inGlob] === name[inName]) [inGlob, inName] = [inGlob + 1, inName + 1];
    else if (star >= 0) [inGlob, inName] = [star + 1, ++starName];
    else return false;
  }
  return /^\**$/.test(glob.slice(inGlob));
}
