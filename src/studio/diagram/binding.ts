import type { Frame, Problem } from '../../index.ts';
import type { Story } from '../analysis/stories.ts';
import { problemOf } from '../analysis/thread.ts';
import { marksOf } from '../session/marks.ts';
import type { Session } from '../session/session.ts';
import { type DiagramEditor, loadEditor, type Notation } from './editor.ts';
import type { Surface } from './surface.ts';
import { drawTokens } from './tokens.ts';

/** Keeps a diagram editor and a session in step. */
export class Binding {
  /** Why the model's text cannot be drawn. */
  problem: Problem | undefined;
  readonly #session: Session;
  readonly #onChange: () => void;
  readonly #onHover: Surface['onHover'];
  readonly #create: () => Promise<DiagramEditor>;
  #opened: Promise<DiagramEditor> | undefined;
  #editor: DiagramEditor | undefined;
  /** The text that the diagram stands for. */
  #drawn: string | undefined;
  /** Edits whose text has yet to reach the draft. */
  #pending = 0;
  #isLoading = false;
  #hasViewport = false;
  #shown: { frame?: Frame; story?: Story } = {};

  constructor(
    session: Session,
    notation: Notation,
    container: HTMLElement,
    onChange: () => void,
    onHover: Surface['onHover'],
  ) {
    this.#session = session;
    this.#onChange = onChange;
    this.#onHover = onHover;
    this.#create = () => loadEditor(notation).then((Editor) => new Editor(container));
    this.#open();
  }

  get surface(): Surface | undefined {
    return this.#editor?.surface;
  }

  get sheets(): DiagramEditor['sheets'] {
    return this.#editor?.sheets;
  }

  showSheet(sheet: number): void {
    void this.#attempt(async () => {
      await this.sheets?.show(sheet);
      this.surface?.fit(true);
    });
  }

  /** Call after every change of the session. */
  update(isEditable: boolean): void {
    const [editor, { draft, pane, replay, story }] = [this.#editor, this.#session];
    if (!editor || pane !== 'diagram' || this.#isLoading || this.#pending > 0) return;
    const { surface } = editor;
    surface.isEditable = isEditable;
    if (draft.texts.model !== this.#drawn) return this.#load(editor);
    if (this.problem) return;
    if (isEditable) editor.prepare?.();
    if (!this.#session.isLabelling) surface.mark(marksOf(this.#session));
    const frame = replay?.frames[replay.at];
    if (frame !== this.#shown.frame) {
      drawTokens(surface, frame, replay?.frames[replay.at - 1]);
      const [first] = frame?.element ? [frame.element.id] : (frame?.tokens.keys() ?? []);
      if (first !== undefined) surface.reveal(first);
    } else if (story !== this.#shown.story && !story?.run && story?.elements?.length) surface.reveal(story.elements[0]);
    this.#shown = { frame, story };
  }

  destroy(): void {
    this.#opened?.then((editor) => editor.destroy()).catch(() => {});
  }

  #open(): void {
    this.#editor = this.#drawn = undefined;
    this.#hasViewport = false;
    void this.#attempt(async () => {
      const editor = (this.#editor = await (this.#opened = this.#create()));
      const { surface } = editor;
      surface.onHover = this.#onHover;
      surface.onActivate = (id) => this.#session.activate(id);
      surface.onEdit = () => this.#takeEdit(editor);
      surface.events.on('root.set', () => {
        drawTokens(surface, this.#shown.frame);
        this.#onChange();
      });
      // An editor that fails halfway through a command reports no later edit, so a new one starts from the text.
      surface.events.on('error', () => {
        if (this.#isLoading || this.#editor !== editor) return;
        this.destroy();
        this.#open();
        this.#session.fail(new Error('The editor could not make that change here. Make it under Source.'));
      });
    });
  }

  #load(editor: DiagramEditor): void {
    const { subject } = this.#session.draft;
    const { canvas } = editor.surface;
    const viewbox = this.#hasViewport && canvas.viewbox();
    this.#drawn = subject.model.content;
    void this.#attempt(async () => {
      await editor.load(subject);
      if (viewbox) canvas.viewbox(viewbox);
      else editor.surface.fit(true);
      this.#hasViewport = true;
    }).then(this.#session.onDrawn);
  }

  #takeEdit(editor: DiagramEditor): void {
    const text = editor.text();
    this.#pending++;
    const applied = this.#session.redraw(text);
    // If the edit could not be written, the diagram goes back to the text.
    void Promise.all([text.catch(() => undefined), applied]).then(([drawn]) => {
      this.#drawn = drawn;
      this.#pending--;
      this.#onChange();
    });
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    this.#isLoading = true;
    this.problem = await work().then(() => undefined, problemOf);
    this.#isLoading = false;
    this.#onChange();
  }
}
