import type { Source } from '../../base/source.ts';
import { grouped, listed } from '../../base/words.ts';
import { type Lexicon, Scanner } from '../scanner.ts';
import type { AutomatonModel } from './automaton.ts';
import { AutomatonBuilder, type EventDraft } from './builder.ts';

const GEN: Lexicon = {
  gap: /\s+|%.*|<!--[^]*?-->|<[?!][^<>]*>/y,
  token: /<[^<>]*>|"[^"\n]*"|'[^'\n]*'|[^\s<%"]+/y,
  code: 'gen/syntax',
};
/** The only entities that libFAUDES knows. */
export const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const [CONTROLLABLE_BIT, OBSERVABLE_BIT] = [1, 2];
/** A few letters can declare a range of any length. */
const MAX_STATES_IN_RANGES = 6_000_000;

interface Tag {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly offset: number;
  readonly isEmpty: boolean;
}

/** A state as the file refers to it: by index or by name. */
type StateKey = number | string;

/** libFAUDES's format, in its token, XML and old `cGenerator` layouts. */
export function readGen(source: Source): AutomatonModel {
  return new GenReader(source).read();
}

class GenReader {
  readonly #scanner: Scanner;
  readonly #automaton: AutomatonBuilder;
  readonly #events = new Map<string, number>();
  readonly #states = new Map<StateKey, number>();
  /** For each state, its name if it has one, else its index. */
  readonly #keys: StateKey[] = [];
  readonly #skipped = new Set<string>();
  #declaredEvents = Infinity;
  #declaredStates = Infinity;
  #statesInRanges = 0;

  constructor(source: Source) {
    this.#scanner = new Scanner(source, GEN);
    const inRanges = source.text.includes('<Consecutive') ? MAX_STATES_IN_RANGES : 0;
    this.#automaton = new AutomatonBuilder(source.text, source.text.length + inRanges);
  }

  read(): AutomatonModel {
    const scanner = this.#scanner;
    const automaton = this.#automaton;
    if (!/^<\w*(Generator|System)\b/.test(scanner.token)) throw scanner.unexpected('"<Generator>"');
    this.#readGenerator(this.#tag(), true);
    if (scanner.token !== '') throw scanner.unexpected('the end of the file');
    const names = this.#keys.map((key) =>
      typeof key === 'number' && this.#states.has(`${key}`) ? `#${key}` : `${key}`,
    );
    const events = automaton.events.slice(this.#declaredEvents).map(({ name }) => name);
    automaton.noteUndeclared('event', events, 'each is read as observable');
    automaton.noteUndeclared('state', names.slice(this.#declaredStates), 'each is read as a further state');
    if (this.#skipped.size > 0) automaton.notes.push(`These sections are left aside: ${listed([...this.#skipped])}.`);
    return automaton.build(names);
  }

  #readGenerator(generator: Tag, isOutermost: boolean): void {
    const { initial, marked } = this.#automaton;
    const sections = (tag: Tag): void => {
      if (tag.name === 'Alphabet' || tag.name === 'A') this.#readAlphabet(tag);
      else if (['States', 'StateSet', 'S'].includes(tag.name)) this.#readStates(tag);
      else if (['TransRel', 'TransitionRelation', 'T'].includes(tag.name)) this.#readTransitions(tag);
      else if (tag.name === 'InitStates' || tag.name === 'I') this.#eachState(tag, (state) => initial.add(state));
      else if (tag.name === 'MarkedStates' || tag.name === 'M') this.#eachState(tag, (at) => (marked[at] = 1));
      else if (tag.name === 'EventAttributes') this.#inside(tag, (list) => this.#readEventList(list));
      else if (tag.name === 'Generator' && isOutermost) this.#readGenerator(tag, false);
      else this.#skip(tag);
    };
    if (!generator.isEmpty && !this.#scanner.token.startsWith('<')) this.#word();
    this.#inside(generator, sections);
  }

  #readAlphabet(section: Tag): void {
    const scanner = this.#scanner;
    const { events } = this.#automaton;
    let event: EventDraft | undefined;
    const flagTag = (tag: Tag): void => {
      const value = !/^(false|0)$/i.test(tag.attributes.get('value') ?? '');
      if (event && tag.name === 'Observable') event.observable = value;
      else if (event && tag.name === 'Controllable') event.controllable = value;
      this.#skip(tag, tag.name === 'Observable' || tag.name === 'Controllable');
    };
    const onTag = (tag: Tag): void => {
      if (tag.name !== 'Event') return flagTag(tag);
      event = events[this.#event(this.#attribute(tag, 'name'), tag.offset)];
      this.#inside(tag, flagTag, () => scanner.take());
    };
    this.#inside(section, onTag, () => {
      const { offset } = scanner;
      if (event && isOption(scanner.token)) setFlags(event, scanner.take());
      else event = events[this.#event(this.#word(), offset)];
    });
    this.#declaredEvents = events.length;
  }

  /** In the old layout, an event has a flag if the list for that flag holds it. */
  #readEventList(list: Tag): void {
    if (!['Controllable', 'Observable', 'Unobservable'].includes(list.name)) return this.#skip(list);
    const names = new Set<string>();
    this.#inside(list, undefined, () => names.add(this.#word()));
    for (const event of this.#automaton.events) {
      if (list.name === 'Controllable') event.controllable = names.has(event.name);
      else event.observable = names.has(event.name) === (list.name === 'Observable');
    }
  }

  #readStates(section: Tag): void {
    const { initial, marked } = this.#automaton;
    const onTag = (tag: Tag): void => {
      if (tag.name === 'Consecutive') return this.#readRange(tag, () => {});
      if (tag.name !== 'State') return this.#skip(tag);
      const index = tag.attributes.has('id') ? this.#index(tag, 'id') : this.#keys.length + 1;
      const state = this.#declare(index, tag.attributes.get('name'), tag.offset);
      this.#inside(tag, (flag) => {
        if (flag.name === 'Initial') initial.add(state);
        else if (flag.name === 'Marked') marked[state] = 1;
        this.#skip(flag, flag.name === 'Initial' || flag.name === 'Marked');
      });
    };
    this.#inside(section, onTag, () => {
      const { offset, token } = this.#scanner;
      if (isOption(token)) return void this.#scanner.take();
      const key = this.#stateKey();
      if (typeof key === 'number') return void this.#state(key, offset);
      const [, name = key, index = this.#keys.length + 1] = /^(.*)#(\d+)$/s.exec(key) ?? [];
      this.#declare(Number(index), name, offset);
    });
    this.#declaredStates = this.#keys.length;
  }

  #eachState(section: Tag, visit: (state: number) => void): void {
    const onTag = (tag: Tag): void => (tag.name === 'Consecutive' ? this.#readRange(tag, visit) : this.#skip(tag));
    this.#inside(section, onTag, () => visit(this.#readState()));
  }

  #readRange(tag: Tag, visit: (state: number) => void): void {
    const scanner = this.#scanner;
    const bound = (attribute: string): number => {
      if (tag.attributes.has(attribute)) return this.#index(tag, attribute);
      if (!/^\d{1,15}$/.test(scanner.token)) throw scanner.unexpected('the index of a state');
      return Number(scanner.take());
    };
    const [first, last] = [bound('from'), bound('to')];
    this.#inside(tag);
    this.#statesInRanges += Math.max(0, last - first);
    if (this.#statesInRanges > MAX_STATES_IN_RANGES) {
      const message = `The ranges hold more than the limit of ${grouped(MAX_STATES_IN_RANGES)} states.`;
      throw scanner.source.errorAt(tag.offset, 'gen/too-large', message, 'Check the two indices.');
    }
    for (let index = first; index <= last; index++) visit(this.#state(index, tag.offset));
  }

  #readTransitions(section: Tag): void {
    const scanner = this.#scanner;
    const onTag = (tag: Tag): void => {
      if (tag.name !== 'Transition') return this.#skip(tag);
      const [source, target] = ['x1', 'x2'].map((end) => {
        const text = this.#attribute(tag, end);
        return this.#state(/^\d+$/.test(text) ? Number(text) : text, tag.offset);
      });
      this.#automaton.addEdge(source, this.#event(this.#attribute(tag, 'event'), tag.offset), target);
      this.#inside(tag, undefined, () => scanner.take());
    };
    // Transitions come grouped by their source, which spares half of the look-ups.
    let [sourceToken, source] = ['', 0];
    this.#inside(section, onTag, () => {
      const { token } = scanner;
      if (isOption(token)) return void scanner.take();
      if (token === sourceToken) scanner.take();
      else source = this.#readState();
      sourceToken = token;
      const { offset } = scanner;
      this.#automaton.addEdge(source, this.#event(this.#word(), offset), this.#readState());
    });
  }

  #event(name: string, offset: number): number {
    let event = this.#events.get(name);
    if (event === undefined) this.#events.set(name, (event = this.#automaton.addEvent(name, offset)));
    return event;
  }

  #readState(): number {
    const { offset } = this.#scanner;
    return this.#state(this.#stateKey(), offset);
  }

  #stateKey(): StateKey {
    const { token } = this.#scanner;
    return token[0] !== '"' && /^\d{1,15}$/.test(token) ? Number(this.#scanner.take()) : this.#word();
  }

  #state(key: StateKey, offset: number): number {
    let state = this.#states.get(key);
    if (state !== undefined) return state;
    this.#states.set(key, (state = this.#automaton.addState(offset)));
    this.#keys.push(key);
    return state;
  }

  #declare(index: number, name: string | undefined, offset: number): number {
    if (this.#states.has(index) || (name && this.#states.has(name))) {
      const message = 'An earlier state has the same name or index.';
      throw this.#scanner.source.errorAt(offset, 'gen/duplicate-state', message, 'Give each state its own.');
    }
    const state = this.#state(name || index, offset);
    this.#states.set(index, state);
    return state;
  }

  /** Reads up to the end tag. Each callback takes what it is called for; by default, tags are skipped and words refused. */
  #inside(section: Tag, onTag = (tag: Tag): void => this.#skip(tag), onWord?: () => void): void {
    const scanner = this.#scanner;
    if (section.isEmpty) return;
    while (scanner.token !== '' && !scanner.token.startsWith('</')) {
      if (scanner.token.startsWith('<')) onTag(this.#tag());
      else if (onWord) onWord();
      else break;
    }
    scanner.expect(`</${section.name}>`);
  }

  #skip(tag: Tag, isUnderstood = false): void {
    const scanner = this.#scanner;
    if (!isUnderstood) this.#skipped.add(`<${tag.name}>`);
    for (let depth = tag.isEmpty ? 0 : 1; depth > 0; scanner.take()) {
      if (scanner.token === '') throw scanner.unexpected(`"</${tag.name}>"`);
      if (scanner.token.startsWith('</')) depth--;
      else if (scanner.token.startsWith('<') && !scanner.token.endsWith('/>')) depth++;
    }
  }

  #tag(): Tag {
    const { offset, token } = this.#scanner;
    const name = /^<(\w+)/.exec(token)?.[1];
    if (!name) throw this.#scanner.unexpected('a tag');
    this.#scanner.take();
    const pairs = [...token.matchAll(/\s(\w+)\s*=\s*("[^"]*"|'[^']*'|[^\s/>]+)/g)];
    const attributes = new Map(pairs.map(([, key, value]) => [key, unquoted(value)]));
    return { name, attributes, offset, isEmpty: token.endsWith('/>') };
  }

  #attribute(tag: Tag, key: string, pattern = /./): string {
    const value = tag.attributes.get(key) ?? '';
    if (pattern.test(value)) return value;
    const message = `This <${tag.name}> has no valid ${key}.`;
    throw this.#scanner.source.errorAt(tag.offset, 'gen/syntax', message, `Give it ${key}="...".`);
  }

  #index(tag: Tag, key: string): number {
    return Number(this.#attribute(tag, key, /^\d{1,15}$/));
  }

  #word(): string {
    const { token } = this.#scanner;
    if (token === '' || token === '"' || token[0] === '<') throw this.#scanner.unexpected('a name');
    return unquoted(this.#scanner.take());
  }
}

function isOption(token: string): boolean {
  return (token[0] === '+' || token[0] === '0') && /^(\+\w*\+|0x[\da-f]+)$/i.test(token);
}

/** Upper case turns a flag on. Plug-ins have options of their own, such as `+Controller+`. */
function setFlags(event: EventDraft, option: string): void {
  if (!option.startsWith('+')) {
    event.controllable = (Number(option) & CONTROLLABLE_BIT) !== 0;
    event.observable = (Number(option) & OBSERVABLE_BIT) !== 0;
  } else if (/^\+[cofpa]*\+$/i.test(option)) {
    event.controllable = option.includes('C');
    event.observable = !option.includes('o');
  }
}

function unquoted(word: string): string {
  const isQuoted = (word[0] === '"' || word[0] === "'") && word.length > 1 && word[word.length - 1] === word[0];
  const text = isQuoted ? word.slice(1, -1) : word;
  if (!text.includes('&')) return text;
  return text.replace(/&(amp|lt|gt|quot|apos);/g, (_, entity: string) => ENTITIES[entity]);
}
