import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { kindOf } from '../diagram/notation.ts';
import { exampleFiles, exampleStore, folderStore, readJson } from '../files/stores.ts';
import { canOpen, type Studio } from '../session/studio.ts';
import { baseName } from '../words.ts';
import { Icon } from './controls.tsx';
import { Paged, useFilter } from './lists.tsx';
import { PartyRegister } from './party-register.tsx';

const TOUR = [
  { path: 'loan.bpmn', title: 'A loan and a courier', text: 'An outside courier can tell who was flagged for fraud.' },
  { path: 'referral.bpmn', title: 'A referral', text: 'The messages that an insurer gets give away a test.' },
  { path: 'tender.bpmn', title: 'A tender', text: 'A bidder learns the ranking before it is published.' },
];
const KINDS = {
  bpmn: ['bpmn', 'BPMN'],
  net: ['net', 'Petri net'],
  epc: ['text', 'EPC'],
  bpel: ['text', 'WS-BPEL'],
  automaton: ['text', 'Automaton'],
  workflow: ['text', 'Workflow'],
  csp: ['text', 'CSPm'],
  xml: ['text', 'XML'],
} as const;

export function Home({ studio }: { studio: Studio }): VNode {
  const { folder } = studio;
  const picker = useRef<HTMLInputElement>(null);
  const [models, setModels] = useState<string[]>();
  const [examples, setExamples] = useState<string[]>([]);
  useEffect(() => {
    const fail = ({ message }: Error): void => studio.tell(message);
    const list = (): void => void (folder && readJson<string[]>('models.json').then(setModels, fail));
    list();
    addEventListener('focus', list);
    exampleFiles().then(
      (paths) => setExamples(paths.filter(canOpen).sort((a, b) => +a.includes('/') - +b.includes('/'))),
      fail,
    );
    return () => removeEventListener('focus', list);
  }, []);
  const unsaved = studio.unsaved();
  const openExample = (path: string): void => void studio.open(exampleStore, path);
  return (
    <main class="home">
      <header>
        <span class="brand">
          <img src="icon.svg" alt="" />
          Hushflow
        </span>
        <h1>What can outsiders deduce from your process?</h1>
        <p>Mark what is confidential, watch how it leaks, and mend it. Your models never leave this machine.</p>
        <div class="actions">
          <button class="primary" onClick={() => picker.current?.click()}>
            <Icon name="open" /> Open a model
          </button>
          <button onClick={() => void studio.create('bpmn')}>
            <Icon name="bpmn" /> New BPMN model
          </button>
          <button onClick={() => void studio.create('pnml')}>
            <Icon name="net" /> New Petri net
          </button>
          <span>or drop a model and its spec file here</span>
        </div>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => void studio.openPicked([...(currentTarget.files ?? [])])}
        />
      </header>
      {unsaved.length > 0 && (
        <ModelList
          title="Left unsaved"
          paths={unsaved.map(({ path }) => path)}
          notes={unsaved.map(({ since }) =>
            since ? new Date(since).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }) : '',
          )}
          onOpen={(_, at) => void unsaved[at].open()}
        />
      )}
      {folder && models && (
        <ModelList
          title={`In ${folder.name}`}
          paths={models}
          onOpen={(path) => void studio.open(folderStore(folder), path)}
        />
      )}
      {folder && models && <PartyRegister studio={studio} store={folderStore(folder)} models={models} />}
      <section>
        <h2>Start with an example</h2>
        <div class="tour">
          {TOUR.map(({ path, title, text }) => (
            <button key={path} onClick={() => openExample(path)}>
              <strong>{title}</strong>
              <span>{text}</span>
            </button>
          ))}
        </div>
      </section>
      <ModelList title="All examples" paths={examples} onOpen={openExample} />
    </main>
  );
}

function ModelList(props: {
  title: string;
  paths: readonly string[];
  /** For each, what tells it from another of the same path. */
  notes?: readonly string[];
  onOpen: (path: string, at: number) => void;
}): VNode {
  const { title, paths, notes, onOpen } = props;
  const [filter, matches] = useFilter();
  const found = [...paths.entries()].filter(([, path]) => matches(path));
  return (
    <section aria-label={title}>
      <h2>
        {title}
        {paths.length > 12 && filter}
      </h2>
      <div class="models">
        <Paged items={found}>
          {([at, path]) => {
            const [icon, kind] = KINDS[kindOf(path) ?? 'xml'];
            return (
              <button title={path} onClick={() => onOpen(path, at)}>
                <Icon name={icon} />
                <strong>{baseName(path)}</strong>
                <span>{[notes?.[at] || kind, ...path.split('/').slice(0, -1)].join(' · ')}</span>
              </button>
            );
          }}
        </Paged>
      </div>
      {found.length === 0 && <p>No model here.</p>}
    </section>
  );
}
