import { type Observer, sightsOf } from '../../analyses/opacity/observer/observer.ts';
import { closure, groupBy } from '../../base/collections.ts';
import type { Net } from '../../models/net/net.ts';
import type { Outline, OutlineMessage } from './outline.ts';
import type { ProcessEdit } from './types.ts';

const FILLERS = new Set(['a', 'an', 'the', 'of', 'to', 'for', 'and', 'or', 'in', 'on', 'is', 'with', 'by', 'from']);

/** What the observers of the leaks see of each step: its name, its messages, or both. */
export class Looks {
  readonly seen = new Set<string>();
  /** The seen steps, and the sub-processes and calls that hold one, be it in another file. */
  readonly holders: ReadonlySet<string>;
  readonly outline: Outline;
  /** What shows of a step itself: its name, or a label from the spec file. */
  readonly #signs = new Map<string, string>();
  readonly #worked = new Set<string>();
  readonly #starting = new Set<string>();
  readonly #observers = new Map<string, Set<string>>();
  readonly #messages: Map<string, OutlineMessage[]>;

  /** `low` are public steps, which show under their names. */
  constructor(outline: Outline, net: Net, observers: readonly Observer[], low: readonly string[]) {
    this.outline = outline;
    const messages = new Map(outline.messages.map((message) => [message.id, message]));
    const shown: { step: string; message: OutlineMessage }[] = [];
    const callers: string[] = [];
    for (const step of low) if (outline.nodes.has(step)) this.#signs.set(step, outline.nodes.get(step)!.name);
    for (const observer of observers) {
      for (const [move, signs] of sightsOf(observer).flatMap((sight) => [...sight])) {
        const { id: step, aliases = [] } = net.elements[net.transitions[move]?.element] ?? {};
        if (signs.length > 0) callers.push(...aliases.filter((id) => outline.nodes.get(id)?.isStep));
        for (const { kind, id, text, carrier, isWorked } of outline.nodes.has(step) ? signs : []) {
          if (kind !== 'message') this.#signs.set(step, carrier?.text ?? text);
          else if (messages.has(id)) shown.push({ step, message: messages.get(id)! });
          if (kind !== 'message' && carrier) this.#starting.add(step);
          if (isWorked) this.#worked.add(step);
          this.seen.add(step);
          this.#observers.set(step, new Set(this.#observers.get(step)).add(observer.name));
        }
      }
    }
    for (const step of this.#signs.keys()) this.seen.add(step);
    this.holders = new Set([...this.seen, ...callers].flatMap((step) => outline.around(step)));
    this.#messages = new Map(
      [...groupBy(shown, ({ step }) => step)].map(([step, own]) => [step, [...new Set(own.map((one) => one.message))]]),
    );
  }

  isNamed(step: string): boolean {
    return this.#signs.has(step);
  }

  /** A step that can be interrupted also shows when it starts. */
  showsStart(step: string): boolean {
    return this.#starting.has(step);
  }

  /** Its job worker sees it in any lane. */
  isWorked(step: string): boolean {
    return this.#worked.has(step);
  }

  /** The names of those who see it. */
  observersOf(step: string): ReadonlySet<string> {
    return this.#observers.get(step) ?? new Set();
  }

  messagesOf(step: string): readonly OutlineMessage[] {
    return this.#messages.get(step) ?? [];
  }

  /** The same for steps that cannot be told apart. */
  of(step: string): string {
    const messages = this.messagesOf(step).map(({ name }) => name);
    return [this.#signs.get(step), ...messages.sort()].join('\n');
  }

  /** Whether one name could fairly stand for both, as "Send letter" does for two kinds of letter. */
  areAkin(one: string, other: string): boolean {
    const names = [one, other].map((step) => this.#signs.get(step) ?? this.messagesOf(step)[0]?.name ?? step);
    return sharedWords(names) !== undefined;
  }

  /** The new names of steps and messages, by id. */
  renamedBy(edits: readonly ProcessEdit[]): Map<string, string> {
    const pairs = edits.flatMap((edit) => (edit.kind === 'disguise' ? [edit.steps] : []));
    const names = new Map<string, string>();
    const unify = (parts: readonly { id: string; name: string }[], fallback: string): void => {
      const given = [...new Set(parts.filter(({ id, name }) => name !== id).map(({ name }) => name))];
      const name = given.length === 1 ? given[0] : (sharedWords(given) ?? (given.join(' / ') || fallback));
      for (const part of parts) if (part.name !== name) names.set(part.id, name);
    };
    const done = new Set<string>();
    for (const [first] of pairs) {
      if (done.has(first)) continue;
      const steps = [...closure([first], (step) => pairs.filter((pair) => pair.includes(step)).flat())];
      for (const step of steps) done.add(step);
      unify(
        steps.filter((step) => this.isNamed(step)).map((step) => this.outline.nodes.get(step)!),
        'Step',
      );
      const messages = steps.flatMap((step) => this.messagesOf(step).map((message, at) => ({ message, at })));
      for (const alike of groupBy(messages, ({ at }) => at).values())
        unify(
          alike.map(({ message }) => message),
          'Message',
        );
    }
    return names;
  }
}

/** The words that all the names have, if they say anything. */
function sharedWords([first, ...others]: readonly string[]): string | undefined {
  const lists = others.map((name) => name.toLowerCase().split(' '));
  const words = first?.split(' ').filter((word) => lists.every((list) => list.includes(word.toLowerCase()))) ?? [];
  while (words.length > 0 && FILLERS.has(words.at(-1)!.toLowerCase())) words.pop();
  while (words.length > 0 && FILLERS.has(words[0].toLowerCase())) words.shift();
  const text = words.join(' ');
  return /\p{L}/u.test(text) ? text[0].toUpperCase() + text.slice(1) : undefined;
}
