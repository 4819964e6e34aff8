import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { withFileErrors } from './files.ts';

/** Where a report goes, piece by piece. */
export interface Output {
  /** False once nobody reads any more. */
  write(text: string): boolean;
  close(): void;
}

const CHUNK_BYTES = 2 ** 20;
const [STDOUT, STDERR] = [1, 2];

/** Asks the stream only if it must, since making one is a tenth of a small check. */
export function isTerminal(stream: 'stdout' | 'stderr'): boolean {
  return fstatSync(stream === 'stdout' ? STDOUT : STDERR).isCharacterDevice() && process[stream].isTTY;
}

export function openOutput(path: string | undefined): Output {
  if (path === undefined) {
    const write = isTerminal('stdout') ? writeToTerminal : writeToPipe;
    return { write: (text) => withFileErrors('standard output', () => write(text)), close() {} };
  }
  const guarded = <T>(work: () => T): T => withFileErrors(path, work);
  const existing = guarded(() => statSync(path, { throwIfNoEntry: false }));
  const { file, close } = guarded(() => {
    if (!existing) return spoolFor(path);
    // /dev/stdout may lead to a log file, which must not be replaced.
    if (existing.isFile() && !/^\/dev\/(std|fd\/)/.test(path)) return spoolFor(realpathSync(path), existing.mode);
    const device = openSync(path, 'a');
    return { file: device, close: () => closeSync(device) };
  });
  const write = (text: string): boolean => {
    guarded(() => writeFileSync(file, text));
    return true;
  };
  return { write, close: () => guarded(close) };
}

function writeToTerminal(text: string): boolean {
  process.stdout.write(text);
  return true;
}

/** Waits for a slow reader, so that reports do not pile up in memory. */
function writeToPipe(text: string): boolean {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) {
    try {
      at += writeSync(STDOUT, bytes, at);
    } catch (error) {
      if (isClosedPipe(error)) return false;
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}

/** A reader that has seen enough, such as `head`, closes the pipe. */
export function isClosedPipe(error: unknown): boolean {
  return ['EPIPE', 'ECONNRESET', 'EOF'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** The report grows in a file that has no name, so that a run that is killed leaves nothing behind. */
function spoolFor(path: string, mode?: number): { file: number; close: () => void } {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(temporary, 'wx+');
  rmSync(temporary);
  const close = (): void => {
    try {
      const copy = openSync(temporary, 'wx', mode);
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      for (let at = 0, length; (length = readSync(file, chunk, 0, CHUNK_BYTES, at)) > 0; at += length)
        writeFileSync(copy, chunk.subarray(0, length));
      fsyncSync(copy);
      closeSync(copy);
      renameSync(temporary, path);
    } finally {
      closeSync(file);
      rmSync(temporary, { force: true });
    }
  };
  return { file, close };
}
