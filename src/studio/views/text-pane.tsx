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
  useEffect(() => {
    const opened = import('../text/editor.ts').then(({ TextEditor }) => {
      const hint = part === 'spec' ? SPEC_HINT : '';
      const own =
        container.current && new TextEditor(container.current, name, hint, (text) => session.type(part, text));
      setEditor(own ?? undefined);
      return own;
    });
    return () => void opened.then((own) => own?.destroy());
  }, []);
  useLayoutEffect(() => editor?.setText(draft.texts[part]), [editor, draft.texts[part]]);
  const problem = results.checks.problem ?? results.problem;
  useLayoutEffect(
    () => editor?.annotate(remarksOf(session, part), problem?.file === name ? problem : undefined),
    [editor, problem, results.checks.value, results.slips.value, panel],
  );
  useLayoutEffect(() => void (spot?.part === part && editor?.goTo(spot.position)), [editor, spot]);
  return (
    <div class="text-pane">
      <div class="file-name">{name}</div>
      <div class="code" ref={container} />
    </div>
  );
}

function remarksOf(session: Session, part: Part): Remark[] {
  const slips = part === 'model' && session.panel === 'slips' && session.results.slips.value?.slips;
  if (slips) {
    return Array.from(
      spotsOf(slips, ({ line }) => line),
      ([
        line,
        {
          kind,
          text,
          slips: [first],
        },
      ]) => ({ line, kind, text, onClick: () => session.showSlips(first) }),
    );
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
