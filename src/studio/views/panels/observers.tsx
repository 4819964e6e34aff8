import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { DataExposure } from '../../../api/index.ts';
import { groupBy } from '../../../base/collections.ts';
import { counted, listed } from '../../../base/words.ts';
import { replayOf, shortened, type ShownFinding } from '../../analysis/findings.ts';
import type { WordedExposure, WordedDeduction } from '../../analysis/tasks.ts';
import { chosenObserver, observerKey } from '../../session/marks.ts';
import type { Results } from '../../session/results.ts';
import type { EditorSession } from '../../session/session.ts';
import { ProgressRow, Hint, Icon } from '../controls.tsx';
import { Paged, Remarks } from '../lists.tsx';
import { FindingCard } from '../finding-card.tsx';
import { LocatedDiagnostic } from './findings.tsx';

const EXAMPLE = `observers:
  Customer:
    sees: [Send offer, Send refusal]`;

const DATA_HEADINGS = [
  ['receives', 'It receives'],
  ['deduces', 'It deduces something about'],
  ['depends', 'What it sees may depend on'],
] as const;

export function ObserversPanel({ session }: { session: EditorSession }): VNode {
  const { results } = session;
  const { observers } = results;
  useEffect(() => results.need('observers'));
  const chosen = chosenObserver(session);
  const top = useRef<HTMLButtonElement>(null);
  useEffect(() => top.current?.scrollIntoView({ block: 'start' }), [chosen]);
  const { observers: all, assumptions } = observers.value ?? {};
  const diagnostic = results.diagnostic ?? observers.diagnostic;
  return (
    <>
      <ProgressRow
        of={observers}
        doing="Finding what each party learns"
        onRestart={() => results.need('observers', true)}
      />
      {diagnostic && <LocatedDiagnostic session={session} diagnostic={diagnostic} />}
      {all?.length === 0 && (
        <Hint title="Nobody is watching yet">
          <p>
            Each lane, pool, group of users and job worker is an observer. This model has none, so name one in the spec:
          </p>
          <pre>{EXAMPLE}</pre>
          <button onClick={() => session.show({ pane: 'spec' })}>Open the spec</button>
        </Hint>
      )}
      {Boolean(all?.length) && !chosen && <p class="lead">Choose whose eyes to look through.</p>}
      <div class="choices">
        {all?.map((observer) => (
          <>
            <button
              ref={observer === chosen ? top : undefined}
              aria-pressed={observer === chosen}
              onClick={() =>
                session.show({ pane: 'diagram', observer: observer === chosen ? undefined : observerKey(observer) })
              }
            >
              <Icon name="low" />
              <strong>{results.readable(observer.name)}</strong>
              <small class={observer.learns.length > 0 || observer.data?.some(isSure) ? 'learns' : ''}>
                {summaryOf(observer)}
              </small>
            </button>
            {observer === chosen && <Knowledge session={session} observer={observer} />}
          </>
        ))}
      </div>
      <Remarks assumptions={assumptions} />
    </>
  );
}

/** What is sure comes first. What rests on an approximation is folded away, as there is often much more of it. */
function Knowledge({ session, observer }: { session: EditorSession; observer: WordedExposure }): VNode {
  const { learns, mayLearn, data = [], unsure, unsureData = [] } = observer;
  const reasons = new Set([observer, ...unsure, ...unsureData].flatMap(({ reason }) => reason ?? []));
  const show = (variable: string): void => {
    session.inquiries.choose({ variable });
    session.show({ panel: 'data' });
  };
  return (
    <>
      {data.length > 0 && (
        <dl class="variable">
          {DATA_HEADINGS.map(([level, heading]) => {
            const names = data.flatMap((own) => (own.level === level ? own.name : [])).sort();
            return (
              names.length > 0 && (
                <>
                  <dt>{heading}</dt>
                  <dd>
                    <Paged items={names}>
                      {(name) => (
                        <button class="link" onClick={() => show(name)}>
                          {name}
                        </button>
                      )}
                    </Paged>
                  </dd>
                </>
              )
            );
          })}
        </dl>
      )}
      {learns.length > 0 && <Deductions session={session} observer={observer} deductions={learns} />}
      {mayLearn.length + reasons.size > 0 && (
        <details class="perhaps" open={learns.length + data.length === 0}>
          <summary>What is undecided, and why</summary>
          <Deductions session={session} observer={observer} deductions={mayLearn} />
          <Remarks notes={Array.from(reasons, (reason) => `Why: ${reason}`)} />
        </details>
      )}
    </>
  );
}

function Deductions(props: {
  session: EditorSession;
  observer: WordedExposure;
  deductions: readonly WordedDeduction[];
}): VNode {
  const { session, observer, deductions } = props;
  const { name, kind, id } = observer;
  const readable = session.results.readable(name);
  return (
    <div
      class="stories"
      role="group"
      aria-label={`What ${readable} ${deductions === observer.learns ? 'can' : 'may'} deduce`}
    >
      <Paged items={[...groupBy(deductions, ({ task }) => task)]}>
        {([task, own]) => (
          <>
            {own.map((deduction) => (
              <DeductionCard session={session} observer={observer} deduction={deduction} />
            ))}
            <button
              class="keep"
              disabled={session.edits.isBusy}
              onClick={() => session.keepSecret({ observer: { name, kind, id }, task })}
            >
              <Icon name="high" />
              Keep this secret from {readable}
            </button>
          </>
        )}
      </Paged>
    </div>
  );
}

function isSure({ level }: DataExposure): boolean {
  return level !== 'depends';
}

function DeductionCard(props: { session: EditorSession; observer: WordedExposure; deduction: WordedDeduction }): VNode {
  const { session, observer, deduction } = props;
  const finding = useMemo(() => findingOf(observer, deduction, session.results), [deduction]);
  return <FindingCard session={session} finding={finding} isStale={session.edits.isBusy} />;
}

function summaryOf({ learns, unsure, reason, data = [], unsureData = [] }: WordedExposure): string {
  const tasks = new Set(learns.map(({ task }) => task)).size;
  const variables = data.filter(isSure).length;
  const parts = [variables > 0 && counted(variables, 'variable'), tasks > 0 && counted(tasks, 'hidden task')];
  if (tasks + variables > 0) return `learns about ${listed(parts.filter((part) => part !== false))}`;
  return reason
    ? 'undecided'
    : unsure.length + unsureData.length + data.length > 0
      ? 'nothing for sure'
      : 'learns nothing';
}

function findingOf(observer: WordedExposure, deduction: WordedDeduction, results: Results): ShownFinding {
  const { name, sees, learns } = observer;
  const { task, fact, words } = deduction;
  const evidence = observer.evidence[deduction.evidence];
  const { seen, witness, values, beliefs, silence } = evidence;
  const isCertain = learns.includes(deduction);
  return {
    verdict: isCertain ? 'info' : 'unknown',
    rule: `exposure/${fact}`,
    title: `${isCertain ? 'That' : 'Perhaps that'} "${results.nameOf(task)}" ${words}`,
    details: [
      { label: `${name} sees`, steps: seen },
      { label: 'what happened', steps: witness.flatMap((id) => results.names.get(id) ?? []) },
      ...(values ? [{ role: 'values', label: 'with', text: values.join(', ') } as const] : []),
    ].map(shortened),
    elements: [task],
    run: replayOf(evidence),
    observer: { name, sees, beliefs, silence, task },
  };
}
