import { escapedPath, type Neighbours } from '../analysis/snapshot.ts';
import { baseName } from '../words.ts';

export interface Stored {
  content: Uint8Array<ArrayBuffer>;
  /** Changes with the content, where the file can change under us. */
  version?: string;
}

/** Where files come from. */
export interface FileStore {
  readonly kind: 'file' | 'example' | 'local';
  /** Put before a path, it tells that file from every other that this browser has had open. */
  readonly id: string;
  readonly neighbours: Neighbours;
  /** The name of a shared spec that lies above the store, and so cannot be read. */
  readonly outerSpec?: string;
  read(path: string): Promise<Stored | undefined>;
}

/** The folder that the command has opened, as its server describes it. */
export interface OpenedFolder {
  name: string;
  /** In full, with `/`. */
  path: string;
  /** The model to start with. */
  first?: string;
  outerSpec?: string;
}

export function folderStore({ path: root, outerSpec }: OpenedFolder): FileStore {
  return {
    kind: 'file',
    id: `${root}/`,
    neighbours: {
      address: new URL('files/', location.href).href,
      index: new URL('neighbours.json', location.href).href,
    },
    outerSpec,
    async read(path) {
      const response = await ask(`files/${escapedPath(path)}`);
      if (response.status === 204) return undefined;
      return { content: new Uint8Array(await response.arrayBuffer()), version: response.headers.get('etag')! };
    },
  };
}

/** Fails if the file is no longer at `version`. Gives its new version. */
export async function writeToFolder(path: string, body: Stored['content'], version?: string): Promise<string> {
  const headers: HeadersInit = version ? { 'if-match': version } : {};
  return (await ask(`files/${escapedPath(path)}`, { method: 'PUT', headers, body })).headers.get('etag')!;
}

export const exampleStore: FileStore = {
  kind: 'example',
  id: 'example:',
  neighbours: {
    address: new URL('examples/', location.href).href,
    index: new URL('examples.json', location.href).href,
  },
  async read(path) {
    if (!(await exampleFiles()).includes(path)) return undefined;
    return { content: new Uint8Array(await (await ask(`examples/${escapedPath(path)}`)).arrayBuffer()) };
  },
};

/** Files that the user has dropped or picked. */
export async function localStore(picked: readonly File[], id = `local:${Date.now()}/`): Promise<FileStore> {
  const files = new Map<string, Stored['content']>();
  for (const file of picked) files.set(file.name, new Uint8Array(await file.arrayBuffer()));
  return {
    kind: 'local',
    id,
    neighbours: { files },
    read: async (path) => (files.has(path) ? { content: files.get(path)! } : undefined),
  };
}

let examples: Promise<string[]> | undefined;

export function exampleFiles(): Promise<string[]> {
  return (examples ??= readJson('examples.json'));
}

export async function readJson<T>(address: string): Promise<T> {
  return (await ask(address)).json();
}

async function ask(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch(() => {
    throw new Error('The studio cannot be reached. Is its command still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function download(path: string, content: Stored['content'] | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
