import { Redis } from 'ioredis';
import { InputError, type InputFile, type Task } from '../../index.ts';
import { VERSION } from '../version.ts';

/** Each version has a queue of its own, since only equal versions give equal results. */
export const QUEUE_NAME = `hushflow-${VERSION}`;
/** A key that workers keep alive. Unlike the list of clients, it lapses when they freeze, and every host allows it. */
export const WORKER_SIGN = `bull:${QUEUE_NAME}:has-worker`;
const CONNECT_MS = 5000;

export function connectionTo(url: string): { url: string; retryStrategy: () => number; maxRetriesPerRequest: null } {
  return { url, retryStrategy: () => 250, maxRetriesPerRequest: null };
}

/** Without the password. */
export function shown(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

export function unreachable(url: string, cause: string): InputError {
  return new InputError({
    code: 'queue/unreachable',
    message: `The queue at ${shown(url)} cannot be reached: ${cause}.`,
    remedy: 'Start Valkey or Redis there, or check the address and the password.',
  });
}

/** A client that reconnects by itself, once it has got through a first time. */
export async function connect(url: string): Promise<Redis> {
  const { url: _, ...options } = connectionTo(url);
  const client = new Redis(url, options);
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, CONNECT_MS, new Error(`no answer in ${CONNECT_MS / 1000} s`));
      client.on('error', reject).ping().then(resolve, reject);
    });
    return client;
  } catch (error) {
    client.disconnect();
    const { message, code } = error as NodeJS.ErrnoException;
    throw unreachable(url, (message || String(code)).replace(/\.$/, ''));
  } finally {
    clearTimeout(timer);
  }
}

type Content = InputFile['content'];

/** Jobs are JSON, and a file's bytes must arrive as they are, whatever its encoding. */
export function toJob(task: Task): Task {
  return withContents(task, (content) => Buffer.from(content).toString('base64'));
}

export function fromJob(job: Task): Task {
  return withContents(job, (content) => Buffer.from(content as string, 'base64'));
}

function withContents({ request, carried, ...rest }: Task, change: (content: Content) => Content): Task {
  const file = ({ name, content }: InputFile): InputFile => ({ name, content: change(content) });
  return {
    ...rest,
    request: { ...request, model: file(request.model), spec: request.spec && file(request.spec) },
    carried: carried && {
      ...carried,
      files: carried.files.map(([path, content]) => [path, content === null ? null : change(content)]),
    },
  };
}
