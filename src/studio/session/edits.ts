import type { DraftSnapshot } from '../analysis/snapshot.ts';
import { filesRead, isAnyOutdated, quickThread } from '../analysis/client.ts';
import type { Inspection } from '../analysis/spec-edits.ts';
import { asDiagnostic } from '../analysis/thread.ts';
import type { Draft } from '../files/draft.ts';
import type { DraftPart, Texts } from '../files/history.ts';
import { type EditRun, noteNewLabels } from './edit-run.ts';
import type { Results } from './results.ts';

interface Listener {
  changed(this: void): void;
  tell(this: void, text: string): void;
  fail(this: void, error: unknown): void;
  /** The texts are being read again, so what was shown of the earlier ones is out of date. */
  onRead(this: void): void;
}

/** A file may also change while the window has the focus, so an edit looks at them too. */
const LOOK_EVERY_MS = 5000;

/** Makes the edits of a draft one after the other, lets the spec follow the model, and has the results worked out again. */
export class Edits {
  readonly #draft: Draft;
  readonly #results: Results;
  readonly #hasDiagram: boolean;
  readonly #listener: Listener;
  #queue: Promise<void> = Promise.resolve();
  #queued = 0;
  #isClosed = false;
  #lookedAt = performance.now();
  /** How many edits have yet to reach the draft. */
  #writing = 0;
  /** Set from an edit of the diagram until an edit of another kind. */
  #run: EditRun | undefined;

  constructor(draft: Draft, results: Results, hasDiagram: boolean, listener: Listener) {
    this.#draft = draft;
    this.#results = results;
    this.#hasDiagram = hasDiagram;
    this.#listener = listener;
    filesRead.clear();
  }

  /** Whether an edit has yet to be read. */
  get isBusy(): boolean {
    return this.#queued > 0;
  }

  get isEdited(): boolean {
    return this.#writing > 0 || this.#draft.isEdited;
  }

  /** Resolves when every edit so far is in the draft, and has been read. */
  settled(): Promise<void> {
    return this.#queue;
  }

  type(part: DraftPart, text: string): void {
    this.#run = undefined;
    this.#draft.edit(part, text, 'typing');
    this.recheck();
  }

  /** Takes the model's text after an edit of its diagram. */
  redraw(text: Promise<string>): Promise<void> {
    this.#write(async () => {
      const model = await text;
      this.#run ??= this.#startRun();
      this.#draft.edit('model', model);
    });
    return this.#queue;
  }

  /** Reads again each of the two files that has changed on disk and has no edit here. The spec follows the model. */
  async takeFromDisk(): Promise<string[]> {
    let names: string[] = [];
    this.#write(async () => {
      const run = this.#startRun();
      const parts = await this.#draft.readChanged();
      names = parts.map((part) => this.#draft.nameOf(part));
      if (parts.length > 0) this.#run = run && { ...run, spec: this.#draft.texts.spec };
      if (parts.includes('spec') && this.#run) this.#run = await this.#runFromDisk(this.#run);
    });
    await this.#queue;
    return names;
  }

  /** A spec that another program has written is about the model on disk, not about the one that is edited here. */
  async #runFromDisk(run: EditRun): Promise<EditRun> {
    const { snapshot, storedModel } = this.#draft;
    const stored = { ...snapshot, model: { ...snapshot.model, content: storedModel } };
    const { outline, diagnostic } = await quickThread.run('inspect', stored);
    return { ...run, outline, labels: new Map(), wasCheckable: !diagnostic };
  }

  travel(steps: 1 | -1): void {
    this.#write(() => {
      this.#draft.travel(steps);
      this.#run = undefined;
    });
  }

  /** Changes both texts, as one step to undo. */
  rewrite(edit: (draft: Draft) => Texts | Promise<Texts>): Promise<void> {
    this.#write(async () => {
      await this.#catchUp();
      this.#draft.editBoth(await edit(this.#draft));
    });
    return this.#queue;
  }

  rewriteSpec(edit: (snapshot: DraftSnapshot) => Promise<string>): Promise<void> {
    return this.rewrite(async ({ texts, snapshot }) => ({ ...texts, spec: await edit(snapshot) }));
  }

  replaceSpec(text: string): void {
    this.#write(() => {
      this.#run = undefined;
      this.#draft.edit('spec', text);
    });
  }

  /** Reads the texts again, which also restarts what was stopped. */
  recheck(): void {
    if (this.#results.soundness.status === 'stopped') this.#results.soundness.stop('idle');
    this.waitFor(() => this.#read());
  }

  /** Checks again if a further file, such as a called process or an include, has changed since it was read. */
  async followNeighbours(): Promise<void> {
    this.#lookedAt = performance.now();
    if (!(await isAnyOutdated()) || this.#isClosed) return;
    filesRead.clear();
    this.#draft.revision = Math.random();
    this.recheck();
  }

  close(): void {
    this.#isClosed = true;
  }

  #startRun(): EditRun | undefined {
    const { outline, given, diagnostic, checks, isBlank } = this.#results;
    const wasCheckable = !diagnostic && (isBlank || !checks.diagnostic);
    return outline && { outline, spec: this.#draft.texts.spec, labels: new Map(given), wasCheckable, dropped: [] };
  }

  /** Ends a run of edits to the diagram, before the spec is edited otherwise. The last may not have been followed yet. */
  async #catchUp(): Promise<void> {
    if (this.#run) this.#takeSpec(await quickThread.run('inspect', this.#draft.snapshot, this.#run));
    this.#run = undefined;
  }

  #takeSpec({ specText, dropped, spec }: Inspection): void {
    const run = this.#run;
    this.#draft.edit('spec', specText, 'amend');
    if (!run) return;
    if (spec) noteNewLabels(run, spec.given);
    const news = dropped.filter((part) => !run.dropped.includes(part));
    run.dropped = dropped;
    if (news.length > 0)
      this.#listener.tell(`No longer fits the model, and is out of the spec: ${news.join('; ')}. Undo brings it back.`);
  }

  #write(edit: () => void | Promise<void>): void {
    this.#writing++;
    this.waitFor(async () => {
      try {
        await edit();
      } finally {
        this.#writing--;
        await this.#read();
      }
    });
  }

  /** An edit that waits behind this one will be read in its turn, so this reading can be left out. */
  async #read(): Promise<void> {
    if (this.#queued > 1 || this.#isClosed) return this.#listener.changed();
    const [draft, results] = [this.#draft, this.#results];
    const { texts, snapshot } = draft;
    this.#listener.onRead();
    results.check(snapshot);
    if (performance.now() - this.#lookedAt > LOOK_EVERY_MS) void this.followNeighbours();
    this.#listener.changed();
    // A model without a diagram has no outline. Its check reads it, on a worker that can be stopped.
    if (!this.#hasDiagram) return results.update(snapshot, {});
    try {
      const inspection = await quickThread.run('inspect', snapshot, this.#run);
      if (draft.texts !== texts || this.#isClosed) return;
      this.#takeSpec(inspection);
      if (draft.texts !== texts) results.check(draft.snapshot);
      results.update(draft.snapshot, inspection);
      if (this.#queued === 1) results.complete(inspection.spec?.given ?? new Map());
    } catch (error) {
      if (draft.texts === texts) results.refuse(asDiagnostic(error));
    }
  }

  /** Holds back the later edits until `work` is done. */
  waitFor(work: () => Promise<void>): void {
    this.#queued++;
    this.#queue = this.#queue
      .then(work)
      .catch(this.#listener.fail)
      .then(() => {
        this.#queued--;
        this.#listener.changed();
      });
    this.#listener.changed();
  }
}
