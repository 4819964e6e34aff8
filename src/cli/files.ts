import {
  closeSync,
  type Dirent,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import {
  checkFileSize,
  extensionOf,
  type FileAccess,
  InputError,
  type InputFile,
  isSpecPath,
  MODEL_EXTENSIONS,
  offerNearest,
  processIndex,
  XML_ENDINGS,
} from '../api/index.ts';
import { type FileContent, destinationOf, stage, type Staged } from './writer.ts';

const CHUNK_BYTES = 2 ** 16;

export interface ModelPath {
  path: string;
  /** Found in a folder, rather than named by the user. */
  isFound: boolean;
}

/** Whether a file of this name may be a model. */
export function isModelPath(path: string): boolean {
  return [...MODEL_EXTENSIONS, ...XML_ENDINGS].includes(extensionOf(path));
}

/** Folders stand for the models in them, by name, leaving out hidden folders and `node_modules`. */
export function findModels(paths: readonly string[], onSpec?: (path: string) => void): ModelPath[] {
  return paths.flatMap((path): ModelPath[] => {
    const files = isFolder(path) ? filesIn(path) : [];
    for (const file of files) if (isSpecPath(file)) onSpec?.(file);
    const found = files.filter((file) => isModelPath(file) || file.endsWith(sep));
    return found.length > 0 ? found.map((inner) => ({ path: inner, isFound: true })) : [{ path, isFound: false }];
  });
}

/** The files in the folders of these paths, and in those that the paths are. */
export function filesAround(paths: readonly string[]): string[] {
  const named = new Set(paths.filter((path) => !isFolder(path)).map(folderPrefix));
  const beside = [...named].flatMap((folder) => (folderEntries(folder || '.') ?? []).map(({ name }) => folder + name));
  return [...new Set([...beside, ...paths.filter(isFolder).flatMap(filesIn)])];
}

function folderPrefix(path: string): string {
  return path.slice(0, -basename(path).length);
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function folderEntries(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/**
 * A folder that cannot be read stands for itself, with a slash, so that it fails by itself and the others go on. A link to
 * a folder is followed, unless it leads to what is listed anyway or to a folder above.
 */
function filesIn(top: string): string[] {
  const realPath = (folder: string): string =>
    join(
      withFileErrors(folder, () => realpathSync(folder)),
      sep,
    );
  const entered = [realPath(top)];
  const isListed = (real: string): boolean =>
    entered.some((other) => real.startsWith(other) && !real.slice(other.length).split(sep).some(isLeftOut));
  const below = (folder: string, real: string): string[] =>
    folderEntries(folder)
      ?.filter(({ name }) => !isLeftOut(name))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isSymbolicLink() && isFolder(path)) return follow(path, realPath(path));
        if (!entry.isDirectory()) return [path];
        const inner = join(real, entry.name, sep);
        return entered.includes(inner) ? [] : below(path, inner);
      }) ?? [join(folder, sep)];
  const follow = (link: string, real: string): string[] => {
    if (isListed(real) || entered[0].startsWith(real)) return [];
    entered.push(real);
    return below(link, real);
  };
  return below(top, entered[0]);
}

function isLeftOut(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Undefined if there is no such file. */
export function readFile(path: string): Uint8Array | undefined {
  return withFileErrors(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    checkFileSize(path, stats.size);
    return stats.isFile() ? readFileSync(path) : readStream(path);
  });
}

/** A pipe or a device does not tell its size, and may never end. */
function readStream(path: string): Uint8Array {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for (const chunk of readChunks(path)) {
    checkFileSize(path, (bytes += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function* readChunks(path: string): Generator<Uint8Array> {
  const file = withFileErrors(path, () => openSync(path, 'r'));
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let length; (length = withFileErrors(path, () => readSync(file, buffer))) > 0;)
      yield new Uint8Array(buffer.subarray(0, length));
  } finally {
    closeSync(file);
  }
}

/** Keep one for a whole run: it remembers which model defines which process. */
export function diskAccess(models: readonly string[]): FileAccess {
  return { models, readFile, modelsDefining: processIndex({ models, readFile, listFolder }) };
}

/** Regular files, and folders with a slash. Links to folders are left out, as they may lead in a circle. */
function listFolder(folder: string): string[] {
  return (folderEntries(folder) ?? []).flatMap((entry) => {
    if (entry.isDirectory()) return `${entry.name}/`;
    return entry.isFile() || statsOf(join(folder, entry.name))?.isFile() ? entry.name : [];
  });
}

export function requireFile(name: string): InputFile {
  const content = readFile(name);
  if (content) return { name, content };
  if (isFolder(name)) withFileErrors(name, () => readdirSync(name));
  const problem = isFolder(name)
    ? { code: 'file/no-models', message: `The folder ${name} holds no model.`, remedy: 'Name a model file.' }
    : { code: 'file/missing', message: `There is no file ${name}.`, remedy: remedyForMissing(name) };
  throw new InputError({ ...problem, file: name });
}

function remedyForMissing(path: string): string {
  if (/[*?]/.test(path)) return 'Hushflow does not expand * and ? itself: name the files, or their folder.';
  const [folder, name] = [dirname(path), basename(path)];
  const siblings = isFolder(folder) ? withFileErrors(folder, () => readdirSync(folder)) : [];
  const alike = siblings.filter((other) => other.startsWith(name) || extensionOf(other) === (extensionOf(name) || '.'));
  return alike.length > 0 ? offerNearest(name, alike) : 'Check the path.';
}

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => withFileErrors(path, () => statSync(path, { throwIfNoEntry: false })));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

/** Leaves either the old file or the new one, whole. */
export function writeFile(path: string, content: FileContent): void {
  writeFiles([{ path, content }]);
}

/** Replaces no file until there was room for all. */
export function writeFiles(files: readonly { path: string; content: FileContent }[]): void {
  const staged: (Staged & { path: string })[] = [];
  try {
    for (const { path, content } of files) {
      const destination = withWriteErrors(path, () => destinationOf(path));
      const own = { path, ...withWriteErrors(path, () => stage(destination, [content])) };
      // What is no file, such as a folder, fails only when it is written to, so it goes first.
      if ('stream' in destination) staged.unshift(own);
      else staged.push(own);
    }
    for (const file of staged) withWriteErrors(file.path, () => file.commit());
  } catch (error) {
    for (const file of staged) file.discard();
    throw error;
  }
}

export function withWriteErrors<T>(file: string, work: () => T): T {
  return withFileErrors(file, work, 'written');
}

export function withFileErrors<T>(file: string, work: () => T, use = 'used'): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const message = `${file} cannot be ${use}: ${error.message.replace(/^\w+: |, \w+( '.*)?$/gs, '')}.`;
    const remedy = 'Check the path, its permissions and the room on the disk.';
    throw new InputError({ code: 'file/access', message, remedy, file });
  }
}
