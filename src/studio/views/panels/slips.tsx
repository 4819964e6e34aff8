import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Slip } from '../../analysis/stories.ts';
import type { Session } from '../../session/session.ts';
import { breaking, spotsOf } from '../../session/slips.ts';
import { amount } from '../../words.ts';
import { Activity, Hint } from '../controls.tsx';
import { StoryCard } from '../story-card.tsx';
import { LocatedProblem } from './findings.tsx';

const MAX_LISTED = 200;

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
          is enough to break a property, and which slips your checks would miss.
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
  const shown = spots.filter(([site], at) => at < MAX_LISTED || site === session.site);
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
        {shown.map(([site, { kind, text, slips: own }]) => (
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
                {own
                  .toSorted((a, b) => breaking([b]) - breaking([a]))
                  .slice(0, MAX_LISTED)
                  .map(({ story }) => (
                    <StoryCard session={session} story={story} />
                  ))}
              </div>
            )}
          </>
        ))}
      </div>
    </>
  );
}

function summaryOf(slips: readonly Slip[]): string {
  const count = (wanted: Slip['outcome']): number => slips.filter(({ outcome }) => outcome === wanted).length;
  const undecided = count('unknown') > 0 ? `, and ${amount(count('unknown'), 'is', 'are')} undecided` : '';
  const all = amount(slips.length - count('invalid'), 'slip');
  return `Of ${all}, ${amount(count('killed'), 'breaks', 'break')} a property and ${amount(count('survived'), 'passes', 'pass')} every check${undecided}.`;
}
