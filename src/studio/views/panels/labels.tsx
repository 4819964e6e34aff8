import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Label, labelsOf } from '../../session/marks.ts';
import type { Session } from '../../session/session.ts';
import { amount, LEVEL_NAMES, LEVELS } from '../../words.ts';
import { Activity, Hint, Icon } from '../controls.tsx';
import { LocatedProblem } from './findings.tsx';
import { Repairs } from './repairs.tsx';

const MAX_ROWS = 200;

export function LabelsPanel({ session }: { session: Session }): VNode {
  const { results } = session;
  const { tasks = [], groups = [] } = results.outline ?? {};
  const [filter, setFilter] = useState('');
  const labels = labelsOf(results);
  const implied = [...labels].filter(([, { isImplied }]) => isImplied).map(([id, { level }]) => ({ id, level }));
  const problem = results.problem ?? results.labels.problem;
  const matching = <Thing extends { name: string }>(things: readonly Thing[]): Thing[] =>
    things.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const [foundGroups, foundTasks] = [matching(groups.filter((group) => group.tasks.length > 0)), matching(tasks)];
  const sharedBy = (ids: readonly string[]): Label | undefined => {
    const level = results.given.get(ids[0]);
    return level && ids.every((id) => results.given.get(id) === level) ? { level, isImplied: false } : undefined;
  };
  return (
    <>
      <Activity of={results.labels} doing="Finding the implied labels" onRestart={() => session.recheck()} />
      {problem && <LocatedProblem session={session} problem={problem} />}
      {results.labels.value?.verdict === 'violated' && (
        <Hint title="These labels clash">
          Something public depends on something confidential, so no label is implied.
        </Hint>
      )}
      {results.labels.value?.verdict === 'violated' && <Repairs session={session} />}
      {implied.length > 0 && (
        <div class="repair">
          <div>
            {amount(implied.length, 'label follows', 'labels follow')} from those that you gave. A check takes a task as
            public until it is labelled.
          </div>
          <button onClick={() => session.label(implied)}>Adopt</button>
        </div>
      )}
      {tasks.length > 20 && (
        <input
          type="search"
          placeholder="Filter"
          aria-label="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {foundGroups.length > 0 && <h2>Lanes, pools and sub-processes</h2>}
      <div>
        {foundGroups.slice(0, MAX_ROWS).map(({ id, name, tasks: members }) => (
          <Row key={id} session={session} id={id} name={name} label={sharedBy(members)} />
        ))}
      </div>
      <h2>Tasks</h2>
      <div>
        {foundTasks.slice(0, MAX_ROWS).map(({ id, name }) => (
          <Row key={id} session={session} id={id} name={name} label={labels.get(id)} />
        ))}
      </div>
      {foundTasks.length > MAX_ROWS && <p>And {foundTasks.length - MAX_ROWS} more. Filter to find them.</p>}
    </>
  );
}

function Row({ session, id, name, label }: { session: Session; id: string; name: string; label?: Label }): VNode {
  return (
    <div class="label-row" role="group" aria-label={name}>
      <span>{name}</span>
      {label && <small>{label.isImplied ? 'implied' : LEVEL_NAMES[label.level].toLowerCase()}</small>}
      {LEVELS.map((level) => (
        <button
          class={`${level} ${label?.level === level && label.isImplied ? 'implied' : ''}`}
          title={LEVEL_NAMES[level]}
          aria-label={LEVEL_NAMES[level]}
          aria-pressed={label?.level === level && !label.isImplied}
          onClick={() => session.toggle(id, level)}
        >
          <Icon name={level} />
        </button>
      ))}
    </div>
  );
}
