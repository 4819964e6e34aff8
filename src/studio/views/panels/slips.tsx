import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { counted } from '../../../base/words.ts';
import type { Slip } from '../../analysis/stories.ts';
import type { Session } from '../../session/session.ts';
import { breaking, spotsOf } from '../../session/slips.ts';
import { Activity, Hint } from '../controls.tsx';
import { Paged } from '../lists.tsx';
import { StoryCard } from '../story-card.tsx';
import { LocatedProblem } from './findings.tsx';

export function SlipsPanel({ session }: { session: Session }): VNode {
  const { results } = session;
  const { slips: analysis, checks } = results;
  const start = (): void => results.need('slips', true);
  const chosen = useRef<HTMLButtonElement>(null);
  useEffect(() => chosen.current?.scrollIntoView({ block: 'start' }), [session.site]);
  if (analysis.problem) return <LocatedProblem session={session} problem={analysis.problem} />;
  if (analysis.status === 'idle') {
    const isReady = checks.status === 'done' && checks.value?.checks.every(({ verdict }) => verdict === 'holds');
    return (
      <Hint title="How close is it to a leak?">
        <p>
          Hushflow makes every small slip that someone could make in this model, and checks each. You see where one slip
          is enough to break a property, and which slips your checks would miss. <code>hushflow mutate</code> does the
          same, and calls them mutants.
        </p>
        {!isReady && <p>First state a property, and make every check hold.</p>}
        <button disabled={!isReady || session.isBusy} onClick={start}>
          Try every slip
        </button>
      </Hint>
    );
  }
  const { slips = [], unsound = 0 } = analysis.value ?? {};
  const spots = [...spotsOf(slips, (slip) => session.siteOf(slip))].sort(
    ([, a], [, b]) => breaking(b.slips) - breaking(a.slips),
  );
  return (
    <>
      <Activity of={analysis} doing="Trying slips" onRestart={start} />
      {analysis.value && (
        <p class="lead">
          {summaryOf(slips)}
          {unsound > 0 && ` Left out: ${unsound} more that only make the process unsound.`}
        </p>
      )}
      <div class="choices">
        <Paged items={spots} upTo={spots.findIndex(([site]) => site === session.site)}>
          {([site, { kind, text, slips: own }]) => (
            <>
              <button
                ref={site === session.site ? chosen : undefined}
                aria-pressed={site === session.site}
                onClick={() => session.showSlips(site === session.site ? undefined : own[0])}
              >
                <strong>{session.notation ? own[0].site : `${own[0].site}, line ${site}`}</strong>
                <small class={`chip ${kind}`}>{text}</small>
              </button>
              {site === session.site && (
                <div class="stories">
                  <Paged items={own.toSorted((a, b) => breaking([b]) - breaking([a]))}>
                    {({ story }) => <StoryCard session={session} story={story} />}
                  </Paged>
                </div>
              )}
            </>
          )}
        </Paged>
      </div>
    </>
  );
}

function summaryOf(slips: readonly Slip[]): string {
  const count = (wanted: Slip['outcome']): number => slips.filter(({ outcome }) => outcome === wanted).length;
  const undecided = count('unknown') > 0 ? `, and ${counted(count('unknown'), 'is', 'are')} undecided` : '';
  const all = counted(slips.length - count('invalid'), 'slip');
  return `Of ${all}, ${counted(count('killed'), 'breaks', 'break')} a property and ${counted(count('survived'), 'passes', 'pass')} every check${undecided}.`;
}
