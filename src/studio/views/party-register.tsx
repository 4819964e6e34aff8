import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { counted, listed } from '../../base/words.ts';
import { groupBy } from '../../base/collections.ts';
import { filesRead, isAnyOutdated } from '../analysis/client.ts';
import { Analysis } from '../analysis/analysis.ts';
import { kindOf } from '../diagram/notation.ts';
import type { FileStore } from '../files/stores.ts';
import type { Studio } from '../session/studio.ts';
import { DiagnosticCard, ProgressRow } from './controls.tsx';
import { Paged, Remarks } from './lists.tsx';
import type { FolderRegister } from '../analysis/folder.ts';

const HAVE_PARTIES = new Set(['bpmn', 'net', 'epc', 'bpel', 'xml']);

/** What each party learns in any process of the folder. */
export function PartyRegister(props: { studio: Studio; store: FileStore; models: readonly string[] }): VNode | null {
  const { studio, store } = props;
  const analysis = useMemo(() => new Analysis<FolderRegister>(studio.changed), []);
  useEffect(() => () => analysis.thread.stop(), []);
  const models = props.models.filter((path) => HAVE_PARTIES.has(kindOf(path) ?? ''));
  useEffect(() => {
    const look = (): void => {
      if (analysis.status === 'done') void isAnyOutdated().then((isOutdated) => isOutdated && analysis.stop('idle'));
    };
    addEventListener('focus', look);
    return () => removeEventListener('focus', look);
  }, []);
  if (models.length < 2) return null;
  const ask = (): void => {
    filesRead.clear();
    analysis.ask((thread) => thread.run('exposeFolder', store.neighbours, models));
    studio.changed();
  };
  const link = (model: string): VNode => (
    <button class="link" onClick={() => void studio.open(store, model)}>
      {model}
    </button>
  );
  const { status, value } = analysis;
  const diagnostic = analysis.diagnostic ?? value?.diagnostic;
  return (
    <section class="register" aria-label="By party">
      <h2>By party</h2>
      {status === 'idle' && <button onClick={ask}>See what each party learns in this folder</button>}
      <ProgressRow of={analysis} doing="Finding what each party learns" onRestart={ask} />
      {diagnostic && <DiagnosticCard diagnostic={diagnostic} />}
      {value?.parties.length === 0 && value.gaps.length < value.count && (
        <p>In the models that gave an answer, no party learns anything beyond its own work and messages.</p>
      )}
      <Paged items={value?.parties ?? []}>{(rows) => <PartyRows rows={rows} link={link} />}</Paged>
      {value && value.gaps.length > 0 && (
        <details>
          <summary>
            <strong>No full answer</strong>
            <small>for {counted(value.gaps.length, 'model')}</small>
          </summary>
          <Paged items={value.gaps}>
            {({ model, reason }) => (
              <p>
                {link(model)} {reason}
              </p>
            )}
          </Paged>
        </details>
      )}
      <Remarks notes={value?.assumptions.map((sentence) => `Assumed: ${sentence}`)} />
    </section>
  );
}

function PartyRows({ rows, link }: { rows: FolderRegister['parties'][number]; link: (model: string) => VNode }): VNode {
  return (
    <details>
      <summary>
        <strong>{rows[0].party}</strong>
        {rows.some(({ isOutside }) => isOutside) && <span class="chip violated">outside</span>}
        <small>
          {counted(rows.length, 'finding')} in {counted(new Set(rows.map(({ model }) => model)).size, 'model')}
        </small>
      </summary>
      <table>
        <thead>
          <tr>
            {['About', 'It learns', 'How'].map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        {Array.from(
          groupBy(rows, ({ model }) => model),
          ([model, own]) => (
            <tbody>
              <tr>
                <th colSpan={3}>{link(model)}</th>
              </tr>
              {own.map(({ about, learns, how, isUnsure }) => (
                <tr>
                  <td>{listed(about)}</td>
                  <td>
                    {learns} {isUnsure && <span class="chip unknown">not sure</span>}
                  </td>
                  <td>{how}</td>
                </tr>
              ))}
            </tbody>
          ),
        )}
      </table>
    </details>
  );
}
