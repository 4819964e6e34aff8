import type { Request } from '../../index.ts';

export interface TextFile {
  name: string;
  content: string;
}

/** Where the files that a model or spec names are found: at an address, or among those that the user opened. */
export type Neighbours = { address: string } | { files: ReadonlyMap<string, Uint8Array> };

/** A model and its spec as they stand in the editors. A spec that is empty counts as none. */
export interface Subject {
  model: TextFile;
  spec: TextFile;
  neighbours: Neighbours;
}

/** A browser gives a worker less memory than the command's default. */
const MAX_MEMORY_MB = 1024;

export function requestFor({ model, spec, neighbours }: Subject): Request {
  return {
    model,
    spec: spec.content === '' ? undefined : spec,
    maxMemory: MAX_MEMORY_MB,
    onProgress: (progress) => postMessage({ progress }),
    readFile: (path) => {
      if (path === model.name) return model.content;
      if ('files' in neighbours) return neighbours.files.get(path.slice(path.lastIndexOf('/') + 1));
      return download(`${neighbours.address}${encodeURIComponent(path).replaceAll('%2F', '/')}`, spec.name);
    },
  };
}

/** The library reads files synchronously, which a worker may. */
function download(address: string, spec: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open('GET', `${address}?${new URLSearchParams({ spec })}`, false);
  request.responseType = 'arraybuffer';
  request.send();
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}
