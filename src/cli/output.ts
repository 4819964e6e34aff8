import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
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

export function openOutput(path: string | undefined, _inputs?: readonly string[]): Output {
  if (path === undefined) {
    const { stdout } = process;
    const write = (text: string): boolean => {
      stdout.write(text);
      return !stdout.errored;
    };
    return { write, close() {} };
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
