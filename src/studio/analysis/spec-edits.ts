import {
  dataPartOf,
  type Diagnostic,
  InputError,
  type KeptSecret,
  type LabelChange,
  type ModelView,
  openView,
  type ProcessOutline,
  prunedSpec,
  type Request,
  type SpecView,
  stateWriters,
  type WriterChange,
} from '../../api/index.ts';
import type { Texts } from '../files/history.ts';
import type { EditRun } from '../session/edit-run.ts';
import { workerRequest } from './request.ts';
import { type DraftSnapshot, isSameModel } from './snapshot.ts';

export interface Inspection {
  outline: ProcessOutline;
  /** The spec's text, after it has followed an edit of the model, and what that has taken out of it. */
  specText: string;
  dropped: readonly string[];
  spec?: SpecView;
  /** What is wrong with the spec. */
  diagnostic?: Diagnostic;
}

export const draftView = lastOnly(openView);

export async function inspect(snapshot: DraftSnapshot, run?: EditRun): Promise<Inspection> {
  const { outline } = await draftView(snapshot);
  let { text, dropped }: Followed = { text: snapshot.spec.content, dropped: [] };
  try {
    if (run?.spec) ({ text, dropped } = await followed(snapshot, run));
    const now = withSpec(snapshot, text);
    const spec = (await draftView(now)).readSpec(now.spec);
    return { outline, specText: text, dropped, spec, diagnostic: spec.diagnostic };
  } catch (error) {
    if (error instanceof InputError) return { outline, specText: text, dropped, diagnostic: error.diagnostic };
    throw error;
  }
}

/** A label that the model file states gives way, and the spec has the new one. */
export async function relabel(snapshot: DraftSnapshot, changes: readonly LabelChange[]): Promise<Texts> {
  const model = (await draftView(snapshot)).withoutStated(changes) ?? snapshot.model.content;
  const view = await draftView({ ...snapshot, model: { ...snapshot.model, content: model } });
  return { model, spec: await asOwn(snapshot, view.relabel(snapshot.spec, changes)) };
}

export async function keepSecret(snapshot: DraftSnapshot, secret: KeptSecret): Promise<string> {
  return asOwn(snapshot, (await draftView(snapshot)).keepSecret(snapshot.spec, secret));
}

export async function changeWriters(snapshot: DraftSnapshot, change: WriterChange): Promise<string> {
  return asOwn(snapshot, await stateWriters({ ...workerRequest(snapshot), spec: snapshot.spec }, change));
}

type Followed = Awaited<ReturnType<typeof prunedSpec>>;

async function followed(snapshot: DraftSnapshot, { outline, spec, labels, wasCheckable }: EditRun): Promise<Followed> {
  const follow = (view: ModelView): Followed => view.followed({ ...snapshot.spec, content: spec }, outline, labels);
  const plain = await draftView(snapshot);
  let own = follow(plain);
  // Who writes a variable is known only once the names under `data` have followed.
  const view = await draftView(withSpec(snapshot, own.text));
  if (view !== plain) own = follow(view);
  const { keys } = view.readSpec({ ...snapshot.spec, content: own.text });
  const isSimple = keys.every((key) => key === 'labels' || key === 'soundness') && !/data\s*:/i.test(own.text);
  if (isSimple || !wasCheckable) return own;
  const isSpecShared = snapshot.isSpecShared && own.text === spec;
  const { text, dropped } = await prunedSpec(
    { ...workerRequest(snapshot), isSpecShared },
    snapshot.spec.name,
    own.text,
  );
  return { text, dropped: [...own.dropped, ...dropped] };
}

/** A shared spec may name the parties of other models. A model's own may not. */
async function asOwn(snapshot: DraftSnapshot, text: string): Promise<string> {
  if (!snapshot.isSpecShared || text === snapshot.spec.content) return text;
  const request = { ...workerRequest(snapshot), isSpecShared: false };
  return (await prunedSpec(request, snapshot.spec.name, text, 'parties')).text;
}

function withSpec(snapshot: DraftSnapshot, content: string): DraftSnapshot {
  return { ...snapshot, spec: { ...snapshot.spec, content } };
}

/** Keeps what was made of the last model, so that a click does not read it again. Of the spec, only `data` bears on that. */
export function lastOnly<T>(open: (request: Request) => Promise<T>): (snapshot: DraftSnapshot) => Promise<T> {
  let last: { snapshot: DraftSnapshot; data: string | undefined; opened: Promise<T> } | undefined;
  return async (snapshot) => {
    const data = snapshot.spec.content.includes('data') ? await dataPartOf(snapshot.spec) : undefined;
    if (last && isSameModel(last.snapshot, snapshot) && last.data === data) return last.opened;
    const plain = (): Promise<T> => open({ ...workerRequest(snapshot), spec: undefined });
    // The check tells of an error under `data`.
    const opened = data ? open(workerRequest(withSpec(snapshot, data))).catch(plain) : plain();
    last = { snapshot, data, opened };
    return opened;
  };
}
