import type { VNode } from 'preact';
import type { EditorSession } from '../session/session.ts';
import type { Studio } from '../session/studio.ts';
import { Icon } from './controls.tsx';
import { baseName } from '../words.ts';

/** The files of the processes that the model calls. */
export function CalledFiles({ studio, session }: { studio: Studio; session: EditorSession }): VNode | null {
  const files = session.results.outline?.joinedFiles ?? [];
  if (files.length === 0 || session.pane !== 'diagram' || session.tool === 'edit') return null;
  return (
    <nav class="called floating" aria-label="Called processes">
      <small>Calls</small>
      {files.map((path) => (
        <button class="quiet" title={path} onClick={() => void studio.open(session.draft.store, path)}>
          <Icon name="bpmn" />
          <span>{baseName(path)}</span>
        </button>
      ))}
    </nav>
  );
}
