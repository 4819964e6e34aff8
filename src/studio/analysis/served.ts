import type { WorkerEvent } from './thread.ts';

interface Served {
  readonly status: number;
  readonly content: Uint8Array;
}

/** Each worker has a copy of its own. */
const MAX_KEPT_BYTES = 64 * 2 ** 20;

let kept = { revision: NaN, bytes: 0, answers: new Map<string, Served>() };

/**
 * For a worker, which may wait for the server, as the library needs it to. A search for a repair reads the same files hundreds
 * of times, so each is asked for once in a revision. The page hears of it, and starts a new revision when the file changes.
 */
export function served(address: string, revision: number): Served {
  if (kept.revision !== revision) kept = { revision, bytes: 0, answers: new Map() };
  const known = kept.answers.get(address);
  if (known) return known;
  const request = new XMLHttpRequest();
  request.open('GET', address, false);
  request.responseType = 'arraybuffer';
  request.send();
  postMessage({ read: { address, version: request.getResponseHeader('etag') } } satisfies WorkerEvent);
  const answer = { status: request.status, content: new Uint8Array(request.response) };
  if ((kept.bytes += answer.content.length) <= MAX_KEPT_BYTES) kept.answers.set(address, answer);
  return answer;
}
