import { ownSpecPaths, SHARED_SPEC_NAMES } from '../../api/index.ts';
import { folderOf } from '../../base/files.ts';
import { stemOf } from '../words.ts';

/** Where the command would look for a model's spec, as far up as the opened folder. */
export function specPaths(model: string): { own: string[]; shared: string[] } {
  const parts = model.split('/');
  const folders = parts.map((_, depth) => parts.slice(0, depth)).reverse();
  const shared = folders.flatMap((folder) => SHARED_SPEC_NAMES.map((name) => [...folder, name].join('/')));
  return { own: ownSpecPaths(model), shared };
}

/** Of those of a model's spec paths that exist, the first and any that differ from it only in their ending. */
export function nearestSpecs(present: readonly string[]): string[] {
  return present.filter((path) => stemOf(path) === stemOf(present[0]));
}

/** The models that lie in the folder of a shared spec, or below it. */
export function sharersOf(spec: string, paths: readonly string[]): string[] {
  return paths.filter((path) => path.startsWith(folderOf(spec)));
}
