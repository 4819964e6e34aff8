import type { Subject } from '../analysis/subject.ts';
import { quickThread } from '../analysis/thread.ts';
import { download, type Shelf, type Stored, writeToFolder } from './shelves.ts';

export type Part = 'model' | 'spec';
export type Texts = Readonly<Record<Part, string>>;

/** A file as it was last read or written. */
interface Kept {
  readonly name: string;
  text: string;
  stored?: Stored;
}

const PARTS: readonly Part[] = ['model', 'spec'];
/** Typing with shorter breaks than this is undone as one step. */
const TYPING_BREAK_MS = 800;
const MAX_HISTORY_LETTERS = 2 ** 27;

/** A model and its spec file while they are edited, with one history for both. */
export class Draft {
  readonly shelf: Shelf;
  readonly #kept: Readonly<Record<Part, Kept>>;
  #history: Texts[];
  #at = 0;
  #typedAt = -Infinity;

  private constructor(shelf: Shelf, model: Kept, spec: Kept, texts: Partial<Texts>) {
    this.shelf = shelf;
    this.#kept = { model, spec };
    this.#history = [{ model: model.text, spec: spec.text, ...texts }];
  }

  /** With `fresh`, the model is a new one, so saving asks before it replaces a file of that name. */
  static async open(shelf: Shelf, path: string, fresh?: Partial<Texts>): Promise<Draft> {
    const read = async (name: string): Promise<Kept> => {
      const stored = await shelf.read(name);
      return { name, stored, text: stored ? await quickThread.run('readText', { name, ...stored }) : '' };
    };
    // A spec of the model's own replaces a shared one, so it starts as a copy of that.
    const readSpec = async (): Promise<Kept> => {
      const { own, shared } = await quickThread.run('specPaths', path);
      const found = (await Promise.all([...own, ...shared].map(read))).find(({ stored }) => stored);
      return found && own.includes(found.name) ? found : { name: own[0], text: found?.text ?? '' };
    };
    const [model, spec] = await Promise.all([
      fresh ? { name: path, text: '', stored: undefined } : read(path),
      readSpec(),
    ]);
    if (!fresh && !model.stored) throw new Error(`There is no file ${path}.`);
    return new Draft(shelf, model, spec, fresh ?? {});
  }

  get texts(): Texts {
    return this.#history[this.#at];
  }

  get subject(): Subject {
    const [model, spec] = PARTS.map((part) => ({ name: this.nameOf(part), content: this.texts[part] }));
    return { model, spec, neighbours: this.shelf.neighbours };
  }

  get isEdited(): boolean {
    return this.#edited().length > 0;
  }

  nameOf(part: Part): string {
    return this.#kept[part].name;
  }

  /** Which of the two a position is in. One that names no file is in the model. */
  partNamed(name = this.nameOf('model')): Part | undefined {
    return PARTS.find((part) => this.nameOf(part) === name);
  }

  /** `amend` joins the change to the last step, for what follows from that step. */
  edit(part: Part, text: string, manner?: 'typing' | 'amend'): void {
    if (text === this.texts[part]) return;
    const now = performance.now();
    const joins = manner === 'amend' || (manner === 'typing' && now - this.#typedAt < TYPING_BREAK_MS);
    const texts = { ...this.texts, [part]: text };
    const steps = Math.ceil(MAX_HISTORY_LETTERS / (texts.model.length + 1));
    this.#history = [...this.#history.slice(0, this.#at + (joins ? 0 : 1)).slice(-steps), texts];
    this.#at = this.#history.length - 1;
    this.#typedAt = manner === 'typing' ? now : -Infinity;
  }

  canTravel(steps: 1 | -1): boolean {
    return this.#history[this.#at + steps] !== undefined;
  }

  travel(steps: 1 | -1): void {
    if (this.canTravel(steps)) this.#at += steps;
    this.#typedAt = -Infinity;
  }

  /** The parts whose files are no longer as they were read, each with its present version. */
  async changedOnDisk(parts = PARTS): Promise<Map<Part, string | undefined>> {
    const changed = new Map<Part, string | undefined>();
    for (const part of this.shelf.kind === 'file' ? parts : []) {
      const { version } = (await this.shelf.read(this.nameOf(part))) ?? {};
      if (version !== this.#kept[part].stored?.version) changed.set(part, version);
    }
    return changed;
  }

  /** Writes what was edited into the folder, and gives the names. Nothing is written if `mayOverwrite` is asked and says no. */
  async save(mayOverwrite: (names: string[]) => Promise<boolean>): Promise<string[]> {
    const { texts } = this;
    const parts = this.#edited();
    const changed = await this.changedOnDisk(parts);
    if (changed.size > 0 && !(await mayOverwrite(Array.from(changed.keys(), (part) => this.nameOf(part))))) return [];
    this.#typedAt = -Infinity;
    for (const part of parts) {
      const kept = this.#kept[part];
      const content = encoded(texts[part], kept.stored?.content);
      const expected = changed.has(part) ? changed.get(part) : kept.stored?.version;
      kept.stored = { content, version: await writeToFolder(kept.name, content, expected) };
      kept.text = texts[part];
    }
    return parts.map((part) => this.nameOf(part));
  }

  /** Hands over both files as they stand, an unedited one byte for byte. */
  async download(): Promise<void> {
    for (const part of PARTS) {
      const kept = this.#kept[part];
      const text = this.texts[part];
      if (text !== kept.text) Object.assign(kept, { text, stored: { content: encoded(text, kept.stored?.content) } });
      if (kept.stored) await download(kept.name, kept.stored.content);
    }
  }

  #edited(): Part[] {
    return PARTS.filter((part) => this.texts[part] !== this.#kept[part].text);
  }
}

/** As UTF-8, which holds any name, with an XML declaration that says so and with the line ends that the file had. */
function encoded(text: string, before: Uint8Array | undefined): Stored['content'] {
  const declared = text.replace(/^(\s*<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
  return new TextEncoder().encode(before?.includes(13) ? declared.replaceAll('\n', '\r\n') : declared);
}
