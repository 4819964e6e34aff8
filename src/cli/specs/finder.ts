import { lstatSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type InputFile, isSpecPath, onlySpec, ownSpecPaths, SHARED_SPEC_NAMES } from '../../api/index.ts';
import { folderEntries, requireFile } from '../files.ts';

/** Finds each model's spec file: its own, or else the shared one of the nearest folder at or above it. */
export class SpecFinder {
  readonly #read = new Map<string, InputFile>();
  readonly #unused = new Set<string>();
  readonly #sharedPaths = new Map<string, readonly string[]>();
  /** By folder, the names in it that may be those of spec files. Undefined if it cannot be listed. */
  readonly #listed = new Map<string, ReadonlySet<string> | undefined>();

  /** Notes a spec file that was seen in a folder. */
  expect(path: string): void {
    if (!SHARED_SPEC_NAMES.includes(basename(path))) this.#unused.add(path);
  }

  /** Those that no model has taken as its own. */
  unused(): string[] {
    return [...this.#unused];
  }

  own(model: string): InputFile | undefined {
    const path = onlySpec(this.#ownPaths(model));
    return path === undefined ? undefined : requireFile(path);
  }

  shared(folder: string): InputFile | undefined {
    const path = onlySpec(this.#nearestShared(folder));
    if (path !== undefined && !this.#read.has(path)) this.#read.set(path, requireFile(path));
    return path === undefined ? undefined : this.#read.get(path);
  }

  /** That of the model's own spec file. It then counts as taken. */
  ownPath(model: string): string | undefined {
    return this.#ownPaths(model).at(0);
  }

  pathFor(model: string): string | undefined {
    return this.ownPath(model) ?? this.#nearestShared(dirname(model)).at(0);
  }

  #ownPaths(model: string): string[] {
    const paths = this.#present(model);
    for (const path of paths) this.#unused.delete(path);
    return paths;
  }

  #nearestShared(folder: string): readonly string[] {
    if (!this.#sharedPaths.has(folder)) {
      const full = resolve(folder);
      const above = isAbsolute(folder) ? dirname(full) : relative('.', dirname(full)) || '.';
      const isTop = dirname(full) === full;
      const here = SHARED_SPEC_NAMES.map((name) => join(folder, name)).filter(isThere);
      this.#sharedPaths.set(folder, here.length > 0 || isTop ? here : this.#nearestShared(above));
    }
    return this.#sharedPaths.get(folder)!;
  }

  /** One listing spares most models of a folder the look at the disk. The file system decides whether capitals count. */
  #present(model: string): string[] {
    const folder = dirname(model);
    if (!this.#listed.has(folder)) {
      const names = folderEntries(folder)?.map(({ name }) => spelling(name));
      this.#listed.set(folder, names && new Set(names.filter((name) => isSpecPath(name))));
    }
    const listed = this.#listed.get(folder);
    if (listed?.size === 0) return [];
    return ownSpecPaths(model).filter((path) => (listed?.has(spelling(basename(path))) ?? true) && isThere(path));
  }
}

function spelling(name: string): string {
  return name.normalize().toLowerCase();
}

/** A link that leads nowhere counts, so that reading it fails the run. */
function isThere(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}
