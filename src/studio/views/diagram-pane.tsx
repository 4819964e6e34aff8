import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { extensionOf } from '../../base/files.ts';
import type { Level } from '../../api/index.ts';
import { DiagramBinding } from '../diagram/binding.ts';
import type { Notation } from '../diagram/notation.ts';
import { isDrawnAsCopy } from '../diagram/drawn-as-copy.ts';
import type { EditorSession, Tool } from '../session/session.ts';
import type { Studio } from '../session/studio.ts';
import { chosenObserver } from '../session/marks.ts';
import { LEVEL_MEANINGS, LEVEL_NAMES, LEVEL_ORDER } from '../words.ts';
import { Icon, IconButton, DiagnosticCard } from './controls.tsx';
import { ReplayBar } from './replay-bar.tsx';
import { type Pointed, Tooltip } from './tooltip.tsx';

const TOOLS: readonly (readonly [Tool, name: string, meaning: string])[] = [
  ...LEVEL_ORDER.map((level) => [level, LEVEL_NAMES[level], LEVEL_MEANINGS[level]] as const),
  ['edit', 'Edit', 'Change the model'],
  ['tokens', 'Play', 'Run the model by hand, with tokens'],
];
const LEVEL_KEYS = new Map<string, Level>([
  ['c', 'high'],
  ['p', 'low'],
  ['d', 'downgrade'],
]);

export function DiagramPane(props: { studio: Studio; session: EditorSession; notation: Notation }): VNode {
  const { studio, session, notation } = props;
  const { tool, replay, draft } = session;
  const container = useRef<HTMLDivElement>(null);
  const binding = useRef<DiagramBinding>(null);
  const [pointed, setPointed] = useState<Pointed>();
  const point = (id: string | undefined, at?: DOMRect): void =>
    setPointed(id !== undefined && at && session.tasksOf(id).length > 0 ? { id, at } : undefined);
  useLayoutEffect(() => {
    const own = (binding.current = new DiagramBinding(session, notation, container.current!, studio.changed, point));
    return () => own.destroy();
  }, []);
  const path = draft.nameOf('model');
  const isDrawable = notation === 'bpmn' ? !isDrawnAsCopy(path) : ['pnml', 'xml'].includes(extensionOf(path));
  const copy = notation === 'bpmn' ? 'bpmn' : 'pnml';
  useLayoutEffect(() => binding.current?.update(tool === 'edit' && isDrawable));

  const taskAt = ({ target }: Event): string | undefined => (target as SVGElement).dataset.task;
  const onKeyDown = (event: KeyboardEvent): void => {
    const [id, level] = [taskAt(event), LEVEL_KEYS.get(event.key)];
    if (event.key === 'Tab' && binding.current?.surface?.focusNext(event.target, event.shiftKey ? -1 : 1))
      event.preventDefault();
    if (id === undefined || tool === 'edit' || event.ctrlKey || event.metaKey || event.altKey) return;
    if (['Enter', ' '].includes(event.key)) session.activate(id);
    else if (!session.isWatching && (level || ['Delete', 'Backspace'].includes(event.key))) session.toggle(id, level);
  };
  const onFocusIn = (event: FocusEvent): void => {
    const [id, target] = [taskAt(event), event.target as Element];
    if (id === undefined || !target.matches(':focus-visible')) return;
    binding.current?.surface?.reveal(id);
    point(id, target.getBoundingClientRect());
  };
  const { surface, diagnostic, sheets } = binding.current ?? {};
  const classes = [
    `diagram ${notation} tool-${tool}`,
    tool === 'edit' && isDrawable ? 'is-editable' : 'is-locked',
    replay && 'is-playing',
    chosenObserver(session) && 'is-watched',
  ];
  return (
    <div class="diagram-pane" data-hidden={session.pane !== 'diagram'}>
      <div class="toolbar floating" role="toolbar" aria-label="Tools">
        {TOOLS.map(([key, name, meaning]) => (
          <button key={key} class={key} aria-pressed={key === tool} title={meaning} onClick={() => session.pick(key)}>
            <Icon name={key} />
            <span>{name}</span>
          </button>
        ))}
        {sheets && sheets.names.length > 1 && (
          <select
            class="sheets"
            aria-label="Diagram"
            value={sheets.shown}
            onChange={(event) => binding.current?.showSheet(event.currentTarget.selectedIndex)}
          >
            {sheets.names.map((name, at) => (
              <option value={at}>{name}</option>
            ))}
          </select>
        )}
      </div>
      <div
        ref={container}
        class={classes.filter(Boolean).join(' ')}
        onKeyDown={onKeyDown}
        onFocusIn={onFocusIn}
        onFocusOut={() => point(undefined)}
      />
      {diagnostic && (
        <div class="cover">
          <DiagnosticCard diagnostic={diagnostic} />
          <button onClick={() => session.show({ pane: 'model' })}>Show the source</button>
        </div>
      )}
      {replay && <ReplayBar session={session} replay={replay} />}
      {!replay && !diagnostic && (
        <div class="guide">
          {tool === 'edit' && !isDrawable ? (
            <span class="floating">
              This format cannot hold this drawing. Edit its source, or
              <button onClick={() => void studio.copyAs(copy, session)}>Edit a {copy.toUpperCase()} copy</button>
            </span>
          ) : (
            <span>{guideFor(session, notation)}</span>
          )}
        </div>
      )}
      <div class="zoom floating">
        <IconButton icon="plus" label="Zoom in" onClick={() => surface?.viewport.zoomBy(1.25)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => surface?.viewport.zoomBy(0.8)} />
        <IconButton icon="fit" label="Show all" onClick={() => surface?.viewport.fit()} />
      </div>
      {pointed && session.panel !== 'mutants' && LEVEL_ORDER.some((level) => level === tool) && (
        <Tooltip session={session} pointed={pointed} />
      )}
    </div>
  );
}

function guideFor(session: EditorSession, notation: Notation): string {
  const { tool } = session;
  const observer = chosenObserver(session);
  if (tool === 'edit') return 'Click an element for its actions, or double-click to rename it. Each edit is checked.';
  if (observer) {
    const key = observer.mayLearn.length > 0 ? ' A ? marks what they may be able to tell.' : '';
    return `As ${session.results.readable(observer.name)} sees it. What is faded is hidden from them.${key}`;
  }
  if (session.panel === 'mutants' && session.results.currentMutants)
    return 'Each number counts the mutants there that break a property. Click an element to list them.';
  if (tool === 'tokens' || session.isWatching) return '';
  if (tool === 'high' && session.results.isBlank && session.results.hasLanes)
    return 'Start under View as, to see who can deduce what. Or click a task to make it confidential.';
  const what = notation === 'bpmn' ? 'a task, or the name of a lane,' : 'a transition';
  const label = `${tool === 'downgrade' ? 'a ' : ''}${LEVEL_NAMES[tool].toLowerCase()}`;
  return `Click ${what} to make it ${label}${tool === 'downgrade' ? '' : ` (${tool})`}. A dashed label follows from the others.`;
}
