import { isPair, isScalar, visit } from 'yaml';
import { InputError } from '../../base/problem.ts';
import { type InputFile, Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { LEVELS } from '../../checks/labels.ts';
import { withLabels } from '../../checks/spec/edit.ts';
import { readSpec } from '../../checks/spec/read.ts';
import { NO_SPEC } from '../../checks/spec/spec.ts';
import { parseYaml } from '../../checks/spec/yaml.ts';
import type { Level } from '../../models/element.ts';
import type { Net } from '../../models/net/net.ts';
import { folded, NameIndex, Selectors } from '../../models/selector.ts';
import type { Outline } from './outline.ts';

/** For a task, or for all the tasks of a lane, pool or sub-process. No level takes the label away. */
export interface LabelChange {
  id: string;
  level: Level | undefined;
}

type Lists = Record<Level, string[]>;

/** Keys of the spec file whose values select tasks. */
const SELECTING_KEYS = new Set(['sees', 'task', 'tasks']);

/** Edits the selectors in a spec file, and keeps every one that still says what is meant. */
export class Relabeller {
  readonly #net: Net;
  readonly #outline: Outline;
  readonly #selectors: Selectors;
  readonly #byId: ReadonlyMap<string, number>;

  constructor(net: Net, outline: Outline) {
    this.#net = net;
    this.#outline = outline;
    this.#selectors = new Selectors(net);
    this.#byId = new Map(net.elements.map(({ id }, element) => [id, element]));
  }

  /** A selector that covers a changed task and others gives way to one for each of the others. */
  relabel(spec: InputFile, changes: readonly LabelChange[]): string {
    const lists = listsIn(spec);
    for (const { id, level } of changes) {
      const targets = this.#targetsOf(id, level);
      const isCovered = new Set<number>();
      for (const own of LEVELS) {
        lists[own] = lists[own].flatMap((selector) => {
          const found = this.#find(selector);
          if (own === level) for (const element of found) isCovered.add(element);
          if (own === level || !found.some((element) => targets.has(element))) return [selector];
          return found.filter((element) => !targets.has(element)).map((element) => this.#selectorFor(element));
        });
      }
      const left = [...targets].filter((element) => !isCovered.has(element));
      if (!level || left.length === 0) continue;
      const whole = this.#groupSelector(id, targets);
      lists[level] = lists[level].concat(whole ?? left.map((element) => this.#selectorFor(element)));
    }
    return withLabels(spec, lists);
  }

  /** After an edit of the model: selectors follow what was renamed, and the labels of what was deleted go. */
  follow(spec: InputFile, earlier: Outline): string {
    const source = new Source(spec);
    const renamed = this.#renamedSince(earlier);
    let { text } = source;
    const edits: { start: number; end: number; selector: string }[] = [];
    visit(parseYaml(source), {
      Scalar: (role, { value, range }, path) => {
        const wanted = folded(String(value)).replace(/^(lane|pool) ?: ?/, '$1:');
        const selector = renamed.get(wanted);
        const keys = path.flatMap((pair) => (isPair(pair) && isScalar(pair.key) ? [String(pair.key.value)] : []));
        if (selector && range && isSelectorAt(keys, role === 'key', wanted))
          edits.push({ start: range[0], end: range[1], selector });
      },
    });
    for (const { start, end, selector } of edits.toReversed())
      text = text.slice(0, start) + JSON.stringify(selector) + text.slice(end);
    const file = { name: spec.name, content: text };
    const before = new NameIndex([...earlier.tasks, ...earlier.groups.filter(({ tasks }) => tasks.length > 0)]);
    const lists = listsIn(file);
    const wasDeleted = (selector: string): boolean =>
      this.#find(selector).length === 0 && before.find(selector.replace(/^\s*(lane|pool)\s*:\s*/i, '')).length > 0;
    for (const level of LEVELS) lists[level] = lists[level].filter((selector) => !wasDeleted(selector));
    return withLabels(file, lists);
  }

  /** From each selector that no longer matches anything to the one that takes its place. */
  #renamedSince({ tasks, groups }: Outline): Map<string, string> {
    const renamed = new Map<string, string>();
    for (const { id, name } of [...tasks, ...groups.filter(({ kind }) => kind === 'sub-process')]) {
      const element = this.#byId.get(id);
      if (element !== undefined && this.#find(name).length === 0) renamed.set(folded(name), this.#selectorFor(element));
    }
    const { participants } = this.#net;
    for (const { kind, id, name } of groups) {
      const now = participants.find((participant) => participant.id === id);
      if (now && !participants.some((other) => other.kind === kind && folded(other.name) === folded(name)))
        renamed.set(`${kind}:${folded(name)}`, `${kind}:${now.name}`);
    }
    return renamed;
  }

  #targetsOf(id: string, level: Level | undefined): Set<number> {
    const ids = this.#outline.groups.find((group) => group.id === id)?.tasks ?? [id];
    const elements = ids.flatMap((own) => this.#byId.get(own) ?? []);
    for (const { name, level: stated } of elements.map((element) => this.#net.elements[element])) {
      if (stated === undefined || stated === level) continue;
      const message = `The model file itself labels ${quoted(name)} ${stated}.`;
      throw new InputError({ code: 'labels/conflict', message, remedy: 'Change or remove that label in the source.' });
    }
    return new Set(elements);
  }

  #groupSelector(id: string, targets: ReadonlySet<number>): string | undefined {
    const group = this.#outline.groups.find((own) => own.id === id);
    if (!group || group.kind === 'sub-process') return undefined;
    return [`${group.kind}:${group.name}`, `${group.kind}:${id}`].find((selector) => {
      const found = this.#find(selector);
      return found.length === targets.size && found.every((element) => targets.has(element));
    });
  }

  #selectorFor(element: number): string {
    const { id, name } = this.#net.elements[element];
    return this.#find(name).join() === String(element) ? name : id;
  }

  #find(selector: string): readonly number[] {
    try {
      return this.#selectors.elements(selector, NO_SPEC.blame([]));
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  }
}

function listsIn(spec: InputFile): Lists {
  const { high = [], low = [], downgrade = [] } = readSpec(new Source(spec)).data.labels ?? {};
  return { high: [...high], low: [...low], downgrade: [...downgrade] };
}

/** `keys` lead to the text, and end with the text itself if it is a key. All else is a name of the user's own choosing. */
function isSelectorAt(keys: readonly string[], isKey: boolean, text: string): boolean {
  const [section, outer, own] = [keys[0], keys.at(-2), keys.at(-1)];
  if (isKey) return outer === 'sees' || (section === 'staff' && outer === 'tasks');
  if (own === 'observer') return /^(lane|pool):/.test(text);
  return section === 'labels' || outer === 'kinds' || SELECTING_KEYS.has(own ?? '');
}
