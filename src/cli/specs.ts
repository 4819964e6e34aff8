import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type InputFile, specPathFor } from '../index.ts';
import { readFile } from './files.ts';

/** The spec file of a folder is the one that a model of this name would have. */
const SHARED_NAME = 'hushflow.folder';
const ENDINGS = ['yaml', 'yml', 'json'];

/** Finds each model's spec file: its own, or else the shared one of the nearest folder at or above it. */
export class SpecFinder {
  readonly #byFolder = new Map<string, InputFile | undefined>();

  own(model: string): InputFile | undefined {
    for (const ending of ENDINGS) {
      const name = specPathFor(model).replace(/yaml$/, ending);
      const content = readFile(name);
      if (content) return { name, content };
    }
    return undefined;
  }

  shared(folder: string): InputFile | undefined {
    if (!this.#byFolder.has(folder)) {
      const full = resolve(folder);
      const above = isAbsolute(folder) ? dirname(full) : relative('.', dirname(full)) || '.';
      const isTop = dirname(full) === full;
      this.#byFolder.set(folder, this.own(join(folder, SHARED_NAME)) ?? (isTop ? undefined : this.shared(above)));
    }
    return this.#byFolder.get(folder);
  }
}
