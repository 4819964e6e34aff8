import { LimitReached } from '../../base/budget.ts';
import { closure, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/diagnostic.ts';
import { type FileAccess, folderOf } from '../../base/files.ts';
import { Source } from '../../base/source.ts';
import { UnionFind } from '../../engine/graph/union-find.ts';
import { mayBeBpmn, processIndex } from './definers.ts';
import { type Diagram, type FlowNode, triggersOf } from './diagram.ts';
import { isSender, messagesOf } from './tree/pairing.ts';
import { parseDiagram } from './parse.ts';
import { cached } from './tree/tree.ts';

/** Models that call or message one another, by their paths. Each list is in the order given. */
export interface ModelSystem {
  /** Those that nothing calls. Any of them can stand for the system, with the others and the guests as its peers. */
  readonly heads: readonly string[];
  /** Called files with further pools, which take part wherever they are called. */
  readonly guests: readonly string[];
  /** Those that run only when called. Several systems may share one. */
  readonly called: readonly string[];
}

/** How a process reaches beyond its file. */
interface Links {
  readonly file: string;
  readonly id: string;
  readonly calls: readonly string[];
  /** The names of its signals, and of the messages that no arrow ties to a node of its file. */
  readonly sends: readonly string[];
  readonly receives: readonly string[];
  /** Whether an arrow ties it to a node of another process of its file. */
  readonly hasPartner: boolean;
}

const REACHES_OUT = /callActivity|message|signal/;

/** Sorts the models that were given into systems. A file that is no BPMN, or cannot be read, is a system by itself. */
export function systemsOf(access: FileAccess): ModelSystem[] {
  const { modelsDefining = processIndex(access) } = access;
  const models = [...new Set(access.models)];
  const rank = new Map(models.map((file, at) => [file, at]));
  const inOrder = (files: Iterable<string>): string[] =>
    [...new Set(files)].filter((file) => rank.has(file)).sort((a, b) => rank.get(a)! - rank.get(b)!);
  // A file that reaches out in no way is parsed only if a call leads to it. Otherwise it is a system by itself.
  const parsed = new Map(models.map((file) => [file, linksIn(file, access, REACHES_OUT)]));
  const processesIn = (file: string): Links[] => parsed.get(file) ?? [];
  const calledIn = (file: string): Links[] => parsed.get(file) ?? parsed.set(file, linksIn(file, access)).get(file)!;
  // As the reader does. A call that several files could answer is left out, so that each of those is checked.
  const callee = (id: string, from: string): Links[] => {
    const near = folderOf(from);
    const definers = (folder?: string): readonly string[] => {
      const { names } = modelsDefining(id, folder);
      const beside = names.filter((name) => folderOf(name) === near);
      return beside.length > 0 ? beside : names;
    };
    const isOwn = processesIn(from).some((process) => process.id === id);
    const given = isOwn ? [from] : definers();
    const files = given.length > 0 ? given : definers(near);
    return files.length === 1 ? calledIn(files[0]).filter((process) => process.id === id) : [];
  };
  const callees = cached(({ calls, file }: Links) => calls.flatMap((id) => callee(id, file)));

  const all = [...closure(models.flatMap(processesIn), callees)];
  const called = closure(
    all.flatMap((process) => callees(process).filter(({ file }) => file !== process.file)),
    callees,
  );
  const isCalled = (file: string): boolean => processesIn(file).some((process) => called.has(process));
  // The other pools of a called file take part wherever it is called.
  const isGuest = cached(
    (file: string) => isCalled(file) && processesIn(file).every((process) => called.has(process) || process.hasPartner),
  );
  const next = (process: Links): Links[] =>
    rank.has(process.file) && isGuest(process.file)
      ? [...callees(process), ...processesIn(process.file)]
      : callees(process);
  const heads = withCycles(
    models.filter((file) => !isGuest(file)),
    models,
    processesIn,
    next,
  );
  const runBy = (files: readonly string[]): Links[] => [...closure(files.flatMap(processesIn), next)];
  const hasMessages = all.some(({ sends }) => sends.length > 0) && all.some(({ receives }) => receives.length > 0);
  const groups = hasMessages ? joinedByMessages(inOrder(heads), runBy) : inOrder(heads).map((head) => [head]);
  return groups.map((own) => {
    const others = inOrder(runBy(own).map(({ file }) => file)).filter((file) => !heads.has(file));
    const runsByItself = (file: string): boolean => processesIn(file).some((process) => !called.has(process));
    return { heads: own, guests: others.filter(runsByItself), called: others.filter((file) => !runsByItself(file)) };
  });
}

/** Of files that only call each other, the first is a head. */
function withCycles(
  uncalled: readonly string[],
  models: readonly string[],
  processesIn: (file: string) => readonly Links[],
  next: (process: Links) => readonly Links[],
): Set<string> {
  const covered = closure(uncalled.flatMap(processesIn), next);
  const firsts = new Set<string>();
  for (const file of models) {
    if (processesIn(file).every((process) => covered.has(process))) continue;
    for (const process of closure(processesIn(file), (own) => (covered.has(own) ? [] : next(own)))) {
      firsts.delete(process.file);
      covered.add(process);
    }
    firsts.add(file);
  }
  return new Set([...uncalled, ...firsts]);
}

/** A message that a head only sends, or only receives, joins it to those at the other end: in its own folder, if any is. */
function joinedByMessages(heads: readonly string[], runBy: (files: readonly string[]) => Links[]): string[][] {
  const uses = heads.flatMap((file, head) => {
    const processes = runBy([file]);
    const [sent, received] = (['sends', 'receives'] as const).map(
      (end) => new Set(processes.flatMap((own) => own[end])),
    );
    const folder = folderOf(file);
    return [...new Set([...sent, ...received])].map((name) => ({
      head,
      folder,
      name,
      sends: sent.has(name),
      receives: received.has(name),
    }));
  });
  const systems = new UnionFind();
  for (const users of groupBy(uses, ({ name }) => name).values()) {
    for (const end of ['sends', 'receives'] as const) {
      const partners = users.filter((use) => use[end]);
      const nearby = groupBy(partners, ({ folder }) => folder);
      const open = users.filter((use) => !use[end]);
      for (const [found, seekers] of groupBy(open, ({ folder }) => nearby.get(folder) ?? partners))
        if (found.length > 0) for (const { head } of [...found, ...seekers]) systems.union(found[0].head, head);
    }
  }
  return [...groupBy(heads.keys(), (head) => systems.find(head)).values()].map((own) => own.map((at) => heads[at]));
}

/**
 * Of the processes that have something in them; undefined if its text lacks what is `wanted`. A faulty file has none: reading
 * it as a model tells what is wrong.
 */
function linksIn(file: string, { readFile }: FileAccess, wanted?: RegExp): Links[] | undefined {
  try {
    const content = mayBeBpmn(file) ? readFile?.(file) : undefined;
    if (!content) return [];
    const source = new Source({ name: file, content });
    // A slice would keep the file's whole text alive.
    return wanted?.test(source.text) === false ? undefined : structuredClone(linksOf(file, parseDiagram(source)));
  } catch (error) {
    if (error instanceof InputError || error instanceof LimitReached) return [];
    throw error;
  }
}

function linksOf(file: string, { processes, nodes, messageFlows, engine }: Diagram): Links[] {
  const nodesIn = groupBy(nodes, ({ container }) => container);
  const ids = new Set(nodes.map(({ id }) => id));
  const arrows = messageFlows.filter(({ source, target }) => ids.has(source) && ids.has(target));
  const tied = new Set(arrows.flatMap(({ source, target }) => [source, target]));
  const messages = (node: FlowNode): string[] =>
    tied.has(node.id) ? [] : messagesOf(node).flatMap(({ name }) => (name ? `message ${name}` : []));
  // An engine broadcasts a signal to all that is deployed.
  const signals = (node: FlowNode): string[] =>
    engine === 'none' ? [] : triggersOf(node, 'signal').flatMap(({ key }) => (key ? `signal ${key}` : []));
  const names = (own: readonly FlowNode[]): string[] => own.flatMap((node) => [...messages(node), ...signals(node)]);
  return processes
    .filter(({ id }) => nodesIn.has(id))
    .map(({ id }) => {
      const own = [...closure(nodesIn.get(id)!, (node) => nodesIn.get(node.id) ?? [])];
      return {
        file,
        id,
        calls: [...new Set(own.flatMap((node) => (node.kind === 'activity' && node.calls) || []))],
        sends: names(own.filter(isSender)),
        receives: names(own.filter((node) => !isSender(node))),
        hasPartner: own.some((node) => tied.has(node.id)),
      };
    });
}
