import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { counted } from '../../../base/words.ts';
import type { EditorSession } from '../../session/session.ts';
import { Hint, ProgressRow } from '../controls.tsx';
import { Paged, Remarks, useFilter } from '../lists.tsx';
import { LocatedDiagnostic } from './findings.tsx';
import type { FollowedVariable, PartyShare } from '../../analysis/data.ts';

const FILTERED_FROM = 12;
const WAYS_SHOWN = 3;
const LEVELS: Readonly<Record<PartyShare['level'], readonly [words: string, tone: string]>> = {
  receives: ['receives it', 'violated'],
  deduces: ['deduces it', 'violated'],
  depends: ['may depend on it', 'unknown'],
  unsure: ['undecided', 'unknown'],
  writes: ['writes it', 'info'],
};

export function DataPanel({ session }: { session: EditorSession }): VNode {
  const { inquiries } = session;
  const { data, chosenVariable: chosen } = inquiries;
  const [filter, matches] = useFilter();
  useEffect(() => void (session.edits.isBusy || data.need((thread, snapshot) => thread.run('followData', snapshot))));
  useEffect(() => () => inquiries.choose({ isChoosingWriters: false }), []);
  const { variables, assumptions, diagnostic = data.analysis.diagnostic } = data.analysis.value ?? {};
  const choose = (variable: string | undefined): void => {
    inquiries.choose({ variable, isChoosingWriters: false });
    session.show({ pane: 'diagram', panel: 'data' });
  };
  return (
    <>
      <ProgressRow of={data.analysis} doing="Following the data" onRestart={data.repeat} />
      {diagnostic && <LocatedDiagnostic session={session} diagnostic={diagnostic} />}
      {variables?.length === 0 && <Hint title="No data">The model names no variable, form field or data object.</Hint>}
      {Boolean(variables?.length) && <p class="lead">Choose a variable to see where it goes.</p>}
      {variables && variables.length > FILTERED_FROM && filter}
      <div class="choices" aria-busy={!data.answer}>
        <Paged
          items={variables?.filter(({ name }) => matches(name)).sort((a, b) => a.name.localeCompare(b.name)) ?? []}
        >
          {(variable) => (
            <>
              <button
                aria-pressed={variable === chosen}
                onClick={() => choose(variable === chosen ? undefined : variable.name)}
              >
                <strong>{variable.name}</strong>
                <small>{summaryOf(variable)}</small>
              </button>
              {variable === chosen && <VariableCard session={session} variable={variable} />}
            </>
          )}
        </Paged>
      </div>
      <Remarks assumptions={assumptions} />
    </>
  );
}

function summaryOf({ shares }: FollowedVariable): string {
  if (!shares) return '';
  const reached = shares.filter(({ level }) => level === 'receives' || level === 'deduces').length;
  if (reached > 0) return `gets to ${counted(reached, 'party', 'parties')}`;
  return shares.some(({ level }) => level !== 'writes') ? 'may get to a party' : 'gets to nobody else';
}

function VariableCard({ session, variable }: { session: EditorSession; variable: FollowedVariable }): VNode {
  const { inquiries } = session;
  const { writers, readers, testers, shares, isInput, isStated, isAssumed } = variable;
  const { isChoosingWriters } = inquiries;
  const toggleChoosing = (): void => {
    // The Edit and Play tools would take the clicks.
    if (session.tool === 'edit' || session.tool === 'tokens') session.pick('high');
    session.show({ pane: 'diagram', panel: 'data' });
    inquiries.choose({ isChoosingWriters: !isChoosingWriters });
  };
  const links = (ids: readonly string[]): VNode[] =>
    ids.map((id) => (
      <button class="link" onClick={() => session.show({ pane: 'diagram', sought: { id } })}>
        {inquiries.data.analysis.value?.names.get(id)}
      </button>
    ));
  return (
    <dl class="variable">
      <dt>Written by{isStated && ', as the spec says'}</dt>
      <dd>
        {isInput && <span>It is taken to be set when the case starts.</span>}
        {links(writers)}
        {!isInput && writers.length === 0 && <span>No task.</span>}
      </dd>
      {isAssumed && !isStated && (
        <dd class="lead">It is tested again, and nothing says whether a task changes it in between.</dd>
      )}
      <dd>
        {!isStated && <button onClick={() => session.changeWriter()}>That is right</button>}
        <button aria-pressed={isChoosingWriters} onClick={toggleChoosing}>
          {isChoosingWriters ? 'Done' : 'Change who writes it'}
        </button>
      </dd>
      {isChoosingWriters && <dd class="lead">Click a task in the diagram to add it, or to take it away.</dd>}
      {readers.length > 0 && <dt>Read by</dt>}
      {readers.length > 0 && <dd>{links(readers)}</dd>}
      {testers.length > 0 && <dt>Tested at</dt>}
      {testers.length > 0 && <dd>{links(testers)}</dd>}
      {Boolean(shares?.length) && <dt>Who gets to know it</dt>}
      {shares?.map((share) => (
        <ShareRow session={session} variable={variable.name} share={share} />
      ))}
    </dl>
  );
}

function ShareRow({
  session,
  variable,
  share,
}: {
  session: EditorSession;
  variable: string;
  share: PartyShare;
}): VNode {
  const { party, level, ways, deduced, reason } = share;
  const [words, tone] = LEVELS[level];
  const lines = [
    ...deduced.map(({ text, seen }) => `That ${text}, when it sees ${seen.join(' → ')}`),
    ...[...new Set(ways)].map((way) => `How: ${way}`),
  ];
  return (
    <dd class="share">
      <strong>{session.results.readable(party.name)}</strong>
      <span class={`chip ${tone}`}>{words}</span>
      {lines.slice(0, WAYS_SHOWN).map((line) => (
        <p>{line}</p>
      ))}
      {lines.length > WAYS_SHOWN && <p>And {lines.length - WAYS_SHOWN} more</p>}
      {reason && <p>Not sure: {reason}</p>}
      {level !== 'writes' && (
        <button
          class="link"
          disabled={session.edits.isBusy}
          onClick={() => session.keepSecret({ observer: party, data: variable })}
        >
          Keep it secret from {session.results.readable(party.name)}
        </button>
      )}
    </dd>
  );
}
