import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { extensionOf } from '../../base/files.ts';
import type { Diagnostic, ModelRepair } from '../../api/index.ts';
import { asDiagnostic } from '../analysis/thread.ts';
import { loadEditor, type Notation, notationOf } from '../diagram/notation.ts';
import type { EditorSession } from '../session/session.ts';
import type { Studio } from '../session/studio.ts';
import { DiagnosticCard, IconButton, ProgressRow } from './controls.tsx';
import { repairMarks } from '../session/overlays.ts';
import type { RepairPreview } from '../analysis/repair.ts';
import { EditList } from './panels/model-repairs.tsx';

/** The model as a repair would leave it, laid over the editors. The draft is untouched until it is applied. */
export function RepairStage({ studio, session }: { studio: Studio; session: EditorSession }): VNode | null {
  const { draft, inquiries, panel, finding, pane } = session;
  const { preview } = inquiries;
  const close = (): void => preview.drop();
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void => void (key === 'Escape' && close());
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  // Whatever else the user turns to needs the editors back.
  useLayoutEffect(close, [panel, pane]);
  useLayoutEffect(() => void (finding && close()), [finding]);
  if (!preview.isAsked) return null;

  const { answer, analysis } = preview;
  const { model } = answer?.snapshot ?? draft.snapshot;
  const notation = notationOf(model.name, model.content);
  const path = draft.nameOf('model');
  const ending = extensionOf(model.name);
  const isCopy = ending !== extensionOf(path);
  const apply = async ({ snapshot }: RepairPreview): Promise<void> => {
    const texts = { model: snapshot.model.content, spec: snapshot.spec.content };
    close();
    if (isCopy) return studio.open(draft.store, path.replace(/[^.]*$/, ending), { fresh: texts });
    await session.edits.rewrite(() => texts);
    inquiries.choose({ repaired: draft.texts });
  };
  return (
    <section class="preview" aria-label="Preview of a repair">
      {answer && notation && <PreviewDiagram key={answer} preview={answer} notation={notation} />}
      {answer && !notation && <pre>{model.content}</pre>}
      <div class="replay floating">
        <div class="row">
          {answer && <EditList repair={answer.repair} />}
          <ProgressRow of={analysis} doing="Drawing the repair" onRestart={preview.repeat} />
          {analysis.isCurrent && analysis.diagnostic && <DiagnosticCard diagnostic={analysis.diagnostic} />}
          {answer && (
            <button class="primary" onClick={() => void apply(answer)}>
              {isCopy ? `Apply to a ${ending.toUpperCase()} copy` : 'Apply this repair'}
            </button>
          )}
          <IconButton icon="violated" label="Close the preview" onClick={close} />
        </div>
        {answer && <p>{caveatOf(answer.repair)}</p>}
      </div>
    </section>
  );
}

function caveatOf(repair: ModelRepair): string {
  if (repair.changesSpec)
    return 'This also changes the spec. The code or the form must then fetch only what that lists.';
  if (repair.holdsIfKnown === false) return 'This protects only against an observer who does not know of it.';
  return 'The edited model has passed the checks. Whether the business can work this way is for you to judge.';
}

function PreviewDiagram({ preview, notation }: { preview: RepairPreview; notation: Notation }): VNode {
  const container = useRef<HTMLDivElement>(null);
  const [diagnostic, setDiagnostic] = useState<Diagnostic>();
  useLayoutEffect(() => {
    const element = container.current!;
    const drawn = loadEditor(notation).then(async (Editor) => {
      const editor = new Editor(element);
      await editor.load(preview.snapshot);
      const { surface } = editor;
      surface.showFromStart();
      surface.mark(repairMarks(preview));
      const [first] = preview.changes.keys();
      if (first !== undefined) surface.reveal(first);
      return editor;
    });
    drawn.catch((error: unknown) => setDiagnostic(asDiagnostic(error)));
    return () => void drawn.then((editor) => editor.destroy()).catch(() => {});
  }, []);
  return (
    <>
      <div ref={container} class={`diagram ${notation} is-locked`} />
      {diagnostic && (
        <div class="cover">
          <DiagnosticCard diagnostic={diagnostic} />
        </div>
      )}
    </>
  );
}
