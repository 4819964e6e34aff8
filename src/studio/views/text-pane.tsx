import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Part } from '../files/draft.ts';
import type { Session } from '../session/session.ts';
import { spotsOf } from '../session/slips.ts';
import type { Remark, TextEditor } from '../text/editor.ts';
import { VERDICT_NAMES } from '../words.ts';

const SIGNS = { holds: '✓', violated: '✗', unknown: '?' };
const SPEC_HINT = `# Labels, observers and goals go here. For example:
labels:
  high: [Flag for fraud]
  low: ['lane:Courier']`;

export function TextPane({ session, part }: { session: Session; part: Part }): VNode {
  const { draft, results, spot, panel } = session;
  const name = draft.nameOf(part);
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<TextEditor>();
  const search = useRef<HTMLInputElement>(null);
  // The editor loads when it is first shown. Hidden again, it keeps its place and rests.
  const isShown = session.pane === part;
  const isWanted = isShown || editor !== undefined;
  const shown = isShown ? editor : undefined;
  useEffect(() => {
    if (!isWanted) return undefined;
    const opened = import('../text/editor.ts').then(({ TextEditor }) => {
      const hint = part === 'spec' ? SPEC_HINT : '';
      return container.current && new TextEditor(container.current, name, hint, (text) => session.type(part, text));
    });
    let isCurrent = true;
    opened.then((own) => isCurrent && setEditor(own ?? undefined), session.fail);
    return () => {
      isCurrent = false;
      opened.then((own) => own?.destroy()).catch(() => {});
    };
  }, [isWanted]);
  useLayoutEffect(() => shown?.setText(draft.texts[part]), [shown, draft.texts[part]]);
  const problem = results.checks.problem ?? results.problem;
  const isHere = problem?.file !== undefined && draft.partNamed(problem.file) === part;
  useLayoutEffect(
    () => shown?.annotate(remarksOf(session, part), isHere ? problem : undefined),
    [shown, problem, results.checks.value, results.slips.value, panel],
  );
  const visited = useRef<Session['spot']>();
  useLayoutEffect(() => {
    if (shown && spot?.part === part && spot !== visited.current) shown.goTo((visited.current = spot).position);
  });
  // The browser's own search finds only the lines on view, since the editor draws no others.
  const onKeyDown = (event: KeyboardEvent): void => {
    const isInField = event.target === search.current;
    if (event.key === 'f' && (event.ctrlKey || event.metaKey)) search.current?.select();
    else if (isInField && event.key === 'Enter')
      editor?.find(search.current!.value, event.shiftKey ? 'previous' : 'next');
    else if (isInField && event.key === 'Escape') editor?.focus();
    else return;
    event.preventDefault();
  };
  const sharedName = part === 'spec' && draft.sharedName;
  return (
    <div class="text-pane" data-hidden={!isShown} onKeyDown={onKeyDown}>
      <div class="file-name">
        <span>{sharedName ? `${sharedName} is shared. If you edit it here, it is saved as ${name}.` : name}</span>
        <input
          ref={search}
          type="search"
          placeholder="Find"
          aria-label="Find"
          onInput={({ currentTarget }) => editor?.find(currentTarget.value, 'here')}
        />
      </div>
      <div class="code" ref={container} />
    </div>
  );
}

function remarksOf(session: Session, part: Part): Remark[] {
  const slips = part === 'model' && session.panel === 'slips' && session.results.slips.value?.slips;
  if (slips) {
    const spots = [...spotsOf(slips, ({ line }) => line)];
    return spots.map(([line, { kind, text, slips: own }]) => ({
      line,
      kind,
      text,
      onClick: () => session.showSlips(own[0]),
    }));
  }
  const remarks = new Map<string, Remark>();
  for (const story of session.results.checks.value?.stories ?? []) {
    const { verdict, position } = story;
    if (verdict === 'info' || !position || session.draft.partNamed(story.file) !== part) continue;
    const text = `${SIGNS[verdict]} ${VERDICT_NAMES[verdict].toLowerCase()}`;
    const onClick = (): void => {
      session.show({ panel: 'findings' });
      session.choose(story);
    };
    remarks.set(`${position.line} ${verdict}`, { line: position.line, text, kind: verdict, onClick });
  }
  return [...remarks.values()];
}
