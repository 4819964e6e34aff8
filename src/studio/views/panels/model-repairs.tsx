import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ShownRepair } from '../../analysis/repair.ts';
import type { EditorSession } from '../../session/session.ts';
import { DiagnosticCard, ProgressRow } from '../controls.tsx';
import { FindingCard } from '../finding-card.tsx';
import { kindOf } from '../../diagram/notation.ts';

/** A search waits this long, so that a row of edits does not start one each. */
const CALM_MS = 400;

/** The edits of the model that close its leaks. They are sought unasked for a secret, and on request for labels. */
export function ModelRepairs({ session }: { session: EditorSession }): VNode | null {
  const { draft, results, inquiries } = session;
  const { repairs, preview } = inquiries;
  const isSettled = results.checks.status === 'done' && !session.edits.isBusy;
  const broken = results.checks.value?.checks.filter(({ verdict, waived }) => verdict === 'violated' && !waived) ?? [];
  const canEdit = session.notation !== undefined || kindOf(draft.nameOf('model')) === 'automaton';
  const leaksBy = (wanted: string): boolean => canEdit && broken.some(({ kind }) => kind === wanted);
  const search = (): void => repairs.need((thread, snapshot) => thread.run('seekRepairs', snapshot));
  const isWanted = isSettled && leaksBy('opacity');
  useEffect(() => {
    const timer = isWanted ? setTimeout(search, CALM_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isWanted, draft.texts, draft.revision]);

  if (inquiries.repaired === draft.texts) {
    return (
      <div class="repair holds mended">
        <div>The repair is made. Save to keep it.</div>
        <button onClick={() => session.edits.travel(-1)}>Undo the repair</button>
      </div>
    );
  }
  if (!leaksBy('opacity') && !leaksBy('noninterference')) return null;
  const { answer, analysis, isAsked } = repairs;
  const show = (repair: ShownRepair, at: number): void => {
    preview.need((thread, snapshot) => thread.run('previewRepair', snapshot, repair, at + 1), repair);
    session.choose(undefined);
  };
  return (
    <section class="choices mends" aria-label="Changes to the process">
      <h2>Close the leak by changing the process</h2>
      {!isAsked && !leaksBy('opacity') && (
        <button disabled={!isSettled} onClick={search}>
          Look for such changes
        </button>
      )}
      {isAsked && <ProgressRow of={analysis} doing="Trying changes" onRestart={repairs.repeat} />}
      {isAsked && analysis.diagnostic && <DiagnosticCard diagnostic={analysis.diagnostic} />}
      {answer?.repairs.map((repair, at) => (
        <button aria-pressed={preview.answer?.pick === at + 1} onClick={() => show(repair, at)}>
          <EditList repair={repair} />
          <small>Preview</small>
        </button>
      ))}
      {answer?.findings.map((finding) => (
        <FindingCard session={session} finding={finding} />
      ))}
    </section>
  );
}

export function EditList({ repair: { sentences, isCheapest } }: { repair: ShownRepair }): VNode {
  return (
    <span class="edits">
      {sentences.map((text) => (
        <span>{text}</span>
      ))}
      {isCheapest && <small>No cheaper change works.</small>}
    </span>
  );
}
