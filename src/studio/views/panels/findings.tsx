import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../../index.ts';
import type { Analysis } from '../../analysis/analysis.ts';
import type { Story } from '../../analysis/stories.ts';
import type { Checked } from '../../analysis/tasks.ts';
import type { Session } from '../../session/session.ts';
import { amount } from '../../words.ts';
import { Activity, Hint, ProblemCard } from '../controls.tsx';
import { StoryCard } from '../story-card.tsx';
import { Repairs } from './repairs.tsx';

const PAGE = 50;

export function FindingsPanel({ session }: { session: Session }): VNode {
  const { results } = session;
  const { checks, soundness } = results;
  const notes = checks.value?.notes ?? soundness.value?.notes ?? [];
  return (
    <>
      <Activity of={checks} doing="Checking" onRestart={() => session.recheck()} />
      {results.isBlank && <FirstSteps session={session} problem={checks.problem!} />}
      {!results.isBlank && checks.problem && <LocatedProblem session={session} problem={checks.problem} />}
      <Stories session={session} of={checks} verdicts={['violated', 'unknown']} />
      <Repairs session={session} />
      {checks.value?.stories.some(({ verdict }) => verdict === 'holds') && <h2>What holds</h2>}
      <Stories session={session} of={checks} verdicts={['holds']} />
      {soundness.status !== 'idle' && !soundness.problem && (
        <>
          <h2>Does every case complete?</h2>
          <Activity of={soundness} doing="Checking" onRestart={() => session.recheck()} />
          <Stories session={session} of={soundness} verdicts={['violated', 'unknown', 'holds']} />
        </>
      )}
      <Stories session={session} of={checks} verdicts={['info']} />
      {notes.length > 0 && (
        <ul class="notes">
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
    </>
  );
}

export function LocatedProblem({ session, problem }: { session: Session; problem: Problem }): VNode {
  const { file, line = 1, column = 1 } = problem;
  const part = session.draft.partNamed(file);
  const show = part && ((): void => session.show({ pane: part, spot: { part, position: { line, column } } }));
  return <ProblemCard problem={problem} onShow={show} />;
}

function Stories(props: { session: Session; of: Analysis<Checked>; verdicts: readonly Story['verdict'][] }): VNode {
  const { session, of: analysis, verdicts } = props;
  const [limit, setLimit] = useState(PAGE);
  const all = verdicts.flatMap((wanted) => analysis.value?.stories.filter(({ verdict }) => verdict === wanted) ?? []);
  const isStale = analysis.status === 'running' || session.isBusy;
  // Without a diagram to replay on, the counterexample is what there is to see.
  const opened = !session.notation && !session.story && all[0]?.verdict !== 'holds' ? all[0] : undefined;
  return (
    <div class="stories" aria-busy={isStale}>
      {all.slice(0, limit).map((story) => (
        <StoryCard session={session} story={story} isStale={isStale} isOpen={story === opened} />
      ))}
      {all.length > limit && (
        <button onClick={() => setLimit(limit + PAGE)}>Show more ({amount(all.length - limit, 'finding')} left)</button>
      )}
    </div>
  );
}

function FirstSteps({ session, problem }: { session: Session; problem: Problem }): VNode {
  const { hasLanes } = session.results;
  if (!session.notation) return <Hint title="No property is stated">{problem.remedy}</Hint>;
  return (
    <Hint title="Where to begin">
      <p>Click a task that outsiders must not learn about. Whatever gives it away is then listed here.</p>
      {hasLanes && <p>Or see what each lane and pool can already work out, with no set-up.</p>}
      {hasLanes && <button onClick={() => session.show({ panel: 'observers' })}>See who can deduce what</button>}
    </Hint>
  );
}
