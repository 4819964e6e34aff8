import type { Neighbours } from '../analysis/subject.ts';
import { baseName } from '../words.ts';

export interface Stored {
  content: Uint8Array<ArrayBuffer>;
  /** Changes with the content, where the file can change under us. */
  version?: string;
}

/** Where files come from. */
export interface Shelf {
  readonly kind: 'file' | 'example' | 'local';
  readonly neighbours: Neighbours;
  read(path: string): Promise<Stored | undefined>;
}

/** The folder that the command has opened. */
export const folderShelf: Shelf = {
  kind: 'file',
  neighbours: { address: new URL('files/', location.href).href },
  async read(path) {
    const response = await ask(addressOf('files', path));
    if (response.status === 204) return undefined;
    return { content: new Uint8Array(await response.arrayBuffer()), version: response.headers.get('etag')! };
  },
};

/** Fails if the file is no longer at `version`. Gives its new version. */
export async function writeToFolder(path: string, body: Stored['content'], version?: string): Promise<string> {
  const headers: HeadersInit = version ? { 'if-match': version } : {};
  return (await ask(addressOf('files', path), { method: 'PUT', headers, body })).headers.get('etag')!;
}

export const exampleShelf: Shelf = {
  kind: 'example',
  neighbours: { address: new URL('examples/', location.href).href },
  async read(path) {
    if (!(await exampleFiles()).includes(path)) return undefined;
    return { content: new Uint8Array(await (await ask(addressOf('examples', path))).arrayBuffer()) };
  },
};

/** Files that the user has dropped or picked. */
export async function localShelf(picked: readonly File[]): Promise<Shelf> {
  const files = new Map<string, Stored['content']>();
  for (const file of picked) files.set(file.name, new Uint8Array(await file.arrayBuffer()));
  return {
    kind: 'local',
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

function addressOf(folder: string, path: string): string {
  return [folder, ...path.split('/').map(encodeURIComponent)].join('/');
}

export async function download(path: string, content: Stored['content']): Promise<void> {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
