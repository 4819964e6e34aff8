import { declaredAsUtf8 } from '../../base/xml-declaration.ts';
import type { DraftSnapshot } from '../analysis/snapshot.ts';
import { quickThread } from '../analysis/client.ts';
import { stemOf } from '../words.ts';
import { type Backup, type BackupEntry, BackupSlot, listBackups, readBackup } from './backups.ts';
import { type DraftPart, type Texts, UndoHistory } from './history.ts';
import { freeStem } from './names.ts';
import { download, type FileStore, type Stored, writeToFolder } from './stores.ts';

/** A file as it was last read or written. */
interface Kept {
  readonly name: string;
  text: string;
  stored?: Stored;
  /** Another program has deleted it since. */
  isGone?: boolean;
}

/** How a draft starts, if not from its files and its latest backup: as a new model, from another backup, or from none. */
export type DraftStart = { fresh: Partial<Texts> } | { backup: BackupEntry | undefined };

/** By name. */
type DiskChanges = Record<'deleted' | 'unedited' | 'edited', string[]>;

const PARTS: readonly DraftPart[] = ['model', 'spec'];
const BACKUP_AFTER_MS = 300;

/** A model and its spec file while they are edited. */
export class Draft {
  readonly store: FileStore;
  /** Whether it holds work that was left unsaved in an earlier visit. */
  isRestored = false;
  /** Give it a new value when a file that the two name has changed. */
  revision = Math.random();
  onBackupFailed: () => void = () => {};
  readonly #kept: Readonly<Record<DraftPart, Kept>>;
  /** The spec that a model without one of its own uses. Its own starts as a copy of that. */
  readonly #shared: Kept | undefined;
  readonly #history: UndoHistory;
  readonly #slot: BackupSlot;
  #backupTimer: ReturnType<typeof setTimeout> | undefined;
  /** What was last handed to the browser as files. */
  #downloaded: Texts | undefined;

  private constructor(
    store: FileStore,
    kept: Record<DraftPart, Kept>,
    shared: Kept | undefined,
    slot: BackupSlot,
    texts?: Partial<Texts>,
  ) {
    this.#slot = slot;
    this.store = store;
    this.#kept = kept;
    this.#shared = shared;
    this.#history = new UndoHistory({ model: kept.model.text, spec: kept.spec.text, ...texts });
  }

  /** A fresh model is a new one, so saving asks before it replaces a file of that name. */
  static async open(store: FileStore, path: string, from?: DraftStart): Promise<Draft> {
    const fresh = from && 'fresh' in from ? from.fresh : undefined;
    const [model, { own, shared }] = await Promise.all([
      fresh ? { name: path, text: '', stored: undefined } : read(store, path),
      readSpecs(store, path),
    ]);
    const entry = from
      ? 'backup' in from
        ? from.backup
        : undefined
      : listBackups().find((own) => own.model === store.id + path);
    const backup = entry && readBackup(entry);
    const start = fresh ?? (!model.stored && backup?.model ? { model: backup.model.text } : undefined);
    if (!start && !model.stored) throw new Error(`There is no file ${path}.`);
    const draft = new Draft(store, { model, spec: own }, shared, new BackupSlot(store.id + path, entry), start);
    if (backup) draft.#restore(backup);
    return draft;
  }

  get texts(): Texts {
    return this.#history.texts;
  }

  get snapshot(): DraftSnapshot {
    const { model, spec } = this.texts;
    const { sharedName, revision } = this;
    return {
      model: { name: this.nameOf('model'), content: model },
      spec: { name: sharedName ?? this.nameOf('spec'), content: spec },
      isSpecShared: sharedName !== undefined,
      neighbours: this.store.neighbours,
      revision,
    };
  }

  get isEdited(): boolean {
    return this.#edited().length > 0 && PARTS.some((part) => this.texts[part] !== this.#downloaded?.[part]);
  }

  /** As it was last read or written. */
  get storedModel(): string {
    return this.#kept.model.text;
  }

  /** The name of the shared spec, as long as that is the one in use. */
  get sharedName(): string | undefined {
    return !this.#kept.spec.stored && this.texts.spec === this.#shared?.text ? this.#shared.name : undefined;
  }

  /** A spec that the command would use for this model, but that is out of reach. */
  get missedSpec(): string | undefined {
    return this.#kept.spec.stored || this.#shared ? undefined : this.store.outerSpec;
  }

  nameOf(part: DraftPart): string {
    return this.#kept[part].name;
  }

  /** Which of the two a position is in. One that names no file is in the model. */
  partNamed(name = this.nameOf('model')): DraftPart | undefined {
    return name === this.#shared?.name ? 'spec' : PARTS.find((part) => this.nameOf(part) === name);
  }

  edit(part: DraftPart, text: string, manner?: Parameters<UndoHistory['add']>[1]): void {
    if (text === this.texts[part]) return;
    this.#history.add({ ...this.texts, [part]: text }, manner);
    this.#backUpSoon();
  }

  /** As one step. */
  editBoth(texts: Texts): void {
    if (PARTS.every((part) => texts[part] === this.texts[part])) return;
    this.#history.add(texts);
    this.#backUpSoon();
  }

  canTravel(steps: 1 | -1): boolean {
    return this.#history.canTravel(steps);
  }

  travel(steps: 1 | -1): void {
    this.#history.travel(steps);
    this.#backUpSoon();
  }

  /** What other programs have done to the files. One that they deleted counts as edited from then on, so that it can be saved back. */
  async lookAtDisk(): Promise<DiskChanges> {
    const inUse = this.#shared && this.sharedName ? [this.#shared] : [];
    const versions = await this.#changedAmong([this.#kept.model, this.#kept.spec, ...inUse]);
    const changes: DiskChanges = { deleted: [], unedited: [], edited: [] };
    for (const [name, version] of versions) {
      const part = PARTS.find((own) => this.nameOf(own) === name);
      const isDeleted = part && version === undefined;
      const isEdited = part && this.texts[part] !== this.#kept[part].text;
      if (!isDeleted || !this.#kept[part].isGone)
        changes[isDeleted ? 'deleted' : isEdited ? 'edited' : 'unedited'].push(name);
    }
    for (const kept of Object.values(this.#kept)) kept.isGone = versions.has(kept.name) && !versions.get(kept.name);
    if (changes.deleted.length > 0) this.backUp();
    return changes;
  }

  /** Takes from disk each file that has changed there and has no edit here, as a step that can be undone. */
  async readChanged(): Promise<DraftPart[]> {
    const files = await Promise.all(PARTS.map((part) => read(this.store, this.nameOf(part))));
    const texts = { ...this.texts };
    const parts = PARTS.filter((part, at) => {
      const [kept, { stored, text }] = [this.#kept[part], files[at]];
      if (!stored || stored.version === kept.stored?.version || texts[part] !== kept.text) return false;
      texts[part] = text;
      return Object.assign(kept, { stored, text, isGone: false });
    });
    this.editBoth(texts);
    return parts;
  }

  /** Writes both files under a free name beside the model's, and gives the path of the new model. */
  async saveBeside(): Promise<string> {
    const [{ texts }, stem] = [this, stemOf(this.nameOf('model'))];
    const free = await freeStem(this.store, stem, 2);
    const nameOf = (part: DraftPart): string => free + this.nameOf(part).slice(stem.length);
    for (const part of PARTS.filter((own) => texts[own] !== ''))
      await writeToFolder(nameOf(part), encoded(texts[part], this.#kept[part].stored?.content));
    return nameOf('model');
  }

  /** Writes what was edited into the folder, and gives the names. Nothing is written if `mayOverwrite` is asked and says no. */
  async save(mayOverwrite: (names: string[]) => Promise<boolean>): Promise<string[]> {
    const { texts } = this;
    const parts = this.#edited();
    const changed = await this.#changedAmong(parts.map((part) => this.#kept[part]));
    const rivals = [...changed].flatMap(([name, version]) => (version === undefined ? [] : [name]));
    if (rivals.length > 0 && !(await mayOverwrite(rivals))) return [];
    this.#history.endTyping();
    for (const part of parts) {
      const kept = this.#kept[part];
      const content = encoded(texts[part], kept.stored?.content);
      const expected = changed.has(kept.name) ? changed.get(kept.name) : kept.stored?.version;
      kept.stored = { content, version: await writeToFolder(kept.name, content, expected) };
      Object.assign(kept, { text: texts[part], isGone: false });
      this.backUp();
    }
    return parts.map((part) => this.nameOf(part));
  }

  /** Hands over both files as they stand, an unedited one byte for byte. The page never learns whether they arrive, so the backup stays. */
  download(): void {
    // A browser may hold back the second file, so an edited one goes first.
    for (const part of new Set([...this.#edited(), ...PARTS])) {
      const [kept, text] = [this.#kept[part], this.texts[part]];
      const isAsStored = kept.stored && text === kept.text;
      const content = isAsStored ? kept.stored!.content : encoded(text, kept.stored?.content);
      if (kept.stored || text !== '') download(kept.name, content);
    }
    if (this.store.kind !== 'file') this.#downloaded = this.texts;
    this.backUp();
  }

  /** Files that were dropped cannot be read again, so of those both are kept. */
  backUp(): void {
    clearTimeout(this.#backupTimer);
    if (this.#edited().length === 0) return this.dropBackup();
    const backup: Backup = {};
    for (const part of this.store.kind === 'local' ? PARTS : this.#edited())
      backup[part] = { text: this.texts[part], version: this.#kept[part].stored?.version };
    if (!this.#slot.write(backup)) this.onBackupFailed();
  }

  /** A tab that opens the same model takes its latest backup over, though the work may still be going on here. */
  guardBackup(event: StorageEvent): void {
    if (this.#slot.isTakenBy(event)) this.backUp();
  }

  dropBackup(): void {
    clearTimeout(this.#backupTimer);
    this.#slot.write(undefined);
  }

  #backUpSoon(): void {
    clearTimeout(this.#backupTimer);
    this.#backupTimer = setTimeout(() => this.backUp(), BACKUP_AFTER_MS);
  }

  /** As one step that can be undone. Each file is known by its version of that time, so saving asks if it has changed since. */
  #restore(backup: Backup): void {
    const texts = { model: backup.model?.text ?? this.texts.model, spec: backup.spec?.text ?? this.texts.spec };
    const parts = PARTS.filter((part) => texts[part] !== this.texts[part]);
    if (parts.length > 0) this.#history.add(texts);
    for (const part of parts) {
      const { stored } = this.#kept[part];
      if (stored) stored.version = backup[part]?.version;
    }
    this.isRestored = this.isEdited;
    this.backUp();
  }

  /** The names of those that are no longer as they were read, each with its present version. */
  async #changedAmong(files: readonly Kept[]): Promise<Map<string, string | undefined>> {
    const changed = new Map<string, string | undefined>();
    for (const { name, stored } of this.store.kind === 'file' ? files : []) {
      const { version } = (await this.store.read(name)) ?? {};
      if (version !== stored?.version) changed.set(name, version);
    }
    return changed;
  }

  #edited(): DraftPart[] {
    return PARTS.filter((part) => this.texts[part] !== this.#kept[part].text || this.#kept[part].isGone);
  }
}

async function read(store: FileStore, name: string): Promise<Kept> {
  const stored = await store.read(name);
  return { name, stored, text: stored ? await quickThread.run('readText', { name, ...stored }) : '' };
}

/** Looks where the command would, as far as the store reaches. */
async function readSpecs(store: FileStore, model: string): Promise<{ own: Kept; shared?: Kept }> {
  const { own, shared } = await quickThread.run('specPaths', model);
  const paths = [...own, ...shared];
  const present = (await Promise.all(paths.map((path) => read(store, path)))).filter(({ stored }) => stored);
  const inUse = await quickThread.run(
    'specInUse',
    present.map(({ name }) => name),
  );
  const found = present.find(({ name }) => name === inUse);
  if (found && own.includes(found.name)) return { own: found };
  return { own: { name: own[0], text: found?.text ?? '' }, shared: found };
}

/** As UTF-8, which holds any name, with an XML declaration that says so and with the line ends that the file had. */
function encoded(text: string, before: Uint8Array | undefined): Stored['content'] {
  const declared = declaredAsUtf8(text);
  return new TextEncoder().encode(before?.includes(13) ? declared.replaceAll('\n', '\r\n') : declared);
}
