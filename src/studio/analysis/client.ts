import type { WORKER_CALLS } from './tasks.ts';
import { Thread } from './thread.ts';

/** The address of each further file that a worker has read in this revision, with the first version that one got. */
export const filesRead = new Map<string, string | null>();

/** Whether one of those has changed since. If the server is gone, there is nothing newer to be had. */
export async function isAnyOutdated(): Promise<boolean> {
  const looks = Array.from(filesRead, ([address, version]) =>
    fetch(address).then(
      ({ headers }) => headers.get('etag') !== version,
      () => false,
    ),
  );
  return (await Promise.all(looks)).includes(true);
}

/** A worker, as the page sees it. */
export class WorkerClient extends Thread<typeof WORKER_CALLS> {
  override onRead = (address: string, version: string | null): void => {
    if (!filesRead.has(address)) filesRead.set(address, version);
  };
}

/** For what never searches, and so is never stopped: reading, drawing, replaying. */
export const quickThread = new WorkerClient();
