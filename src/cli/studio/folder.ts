import { createHash } from 'node:crypto';
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import {
  extensionOf,
  formatOf,
  InputError,
  isSpecPath,
  MODEL_EXTENSIONS,
  readText,
  SHARED_SPEC_NAMES,
  XML_ENDINGS,
} from '../../api/index.ts';
import { filesAround, findModels, readFile, requireFile, withFileErrors, writeFile } from '../files.ts';

/** A request that is turned down, with its HTTP status. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(reason);
    this.status = status;
  }
}

/** The parts of a spec that can stand in files of their own: ontologies and patterns. */
const SPEC_PART_ENDINGS = ['ttl', 'owl', 'rdf', 'ofn', 'nt', 'yaml', 'yml', 'json'];

/** What a model links to by id: decisions and forms. They are read, and never written. */
const LINKED = /\.(dmn|dmn\d*\.xml|form|html)$/i;

/** The opened folder. Paths are relative to it, with `/`, and lead only to model and spec files inside it. */
export class ServedFolder {
  readonly #root: string;
  /** The model that was named on the command line. It alone may be a link to a file elsewhere. */
  readonly #first: string | undefined;

  private constructor(root: string, first?: string) {
    this.#root = root;
    this.#first = first;
  }

  static async around(path: string): Promise<ServedFolder> {
    if (withFileErrors(path, () => statSync(path, { throwIfNoEntry: false }))?.isDirectory())
      return new ServedFolder(realpathSync(path));
    const { content } = requireFile(path);
    if (await isModel(path, content)) return new ServedFolder(realpathSync(dirname(path)), basename(path));
    const remedy = `Name a folder, or a file that ends in ${MODEL_EXTENSIONS.map((ending) => `.${ending}`).join(', ')}.`;
    throw new InputError({ code: 'file/unknown-format', message: 'This file is no model.', remedy, file: path });
  }

  describe(): { name: string; path: string; first?: string; outerSpec?: string } {
    const [name, path] = [basename(this.#root), withSlashes(this.#root)];
    return { name, path, first: this.#first, outerSpec: this.#outerSpec() };
  }

  async models(): Promise<string[]> {
    const models: string[] = [];
    for (const { path, isFound } of findModels([this.#root])) {
      if (!isFound || !this.#holds(path)) continue;
      if (await isListed(realpathSync(path))) models.push(withSlashes(relative(this.#root, path)));
    }
    return models;
  }

  /** All that a model may look for by id: the other models, and the decisions and forms. */
  async neighbours(): Promise<string[]> {
    const linked = filesAround([this.#root]).filter(
      (path) => isLinked(path) && existsSync(path) && this.#holds(path) && isLinked(realpathSync(path)),
    );
    return [...(await this.models()), ...linked.map((path) => withSlashes(relative(this.#root, path)))];
  }

  /** A part of a spec is given only together with the spec file that names it. */
  async read(path: string, spec?: string): Promise<{ content: Uint8Array; version: string } | undefined> {
    const file = this.#resolve(path);
    const content = readFile(file);
    if (!isLinked(file) && !(await isModelOrSpec(file, content)) && !this.#isPartOf(spec, file)) throw notOurs();
    return content && { content, version: versionOf(content) };
  }

  /** Writes only over the `expected` version, or where there is no file if none is given. Gives the new version. */
  async write(path: string, content: Uint8Array, expected: string | undefined): Promise<string> {
    const file = this.#resolve(path);
    if (!(await isModelOrSpec(file, readFile(file))) || !(await isModelOrSpec(file, content))) throw notOurs();
    const present = readFile(file);
    if ((present && versionOf(present)) !== expected) throw new Refusal(412, 'The file has changed on disk.');
    writeFile(file, content);
    return versionOf(content);
  }

  /** The name of a shared spec that `check` would find above the folder, so that the page can say that it goes without. */
  #outerSpec(): string | undefined {
    for (let folder = this.#root; folder !== dirname(folder); folder = dirname(folder)) {
      const found = SHARED_SPEC_NAMES.map((name) => join(dirname(folder), name)).find((path) => existsSync(path));
      if (found) return withSlashes(relative(this.#root, found));
    }
    return undefined;
  }

  /** Follows links, so that what is checked is the file that would be touched. */
  #resolve(path: string): string {
    const named = join(this.#root, path);
    if (path.includes('\0') || !this.#holds(named)) throw new Refusal(403, 'That is outside the opened folder.');
    return existsSync(named) ? realpathSync(named) : named;
  }

  #holds(path: string): boolean {
    if (this.#first !== undefined && path === join(this.#root, this.#first) && existsSync(path)) return true;
    let nearest = path;
    while (!existsSync(nearest)) {
      if (existsSync(dirname(nearest)) && isLink(nearest)) return false;
      nearest = dirname(nearest);
    }
    const real = join(realpathSync(nearest), relative(nearest, path));
    return real.startsWith(join(this.#root, sep));
  }

  #isPartOf(spec: string | undefined, file: string): boolean {
    if (spec === undefined || !isSpecPath(spec) || !SPEC_PART_ENDINGS.includes(extensionOf(file))) return false;
    const content = readFile(this.#resolve(spec));
    return content !== undefined && readText({ name: spec, content }).includes(basename(file));
  }
}

function isLinked(path: string): boolean {
  return LINKED.test(path);
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

/** One file that cannot be read, such as a huge event log, must not hide the others. */
async function isListed(file: string): Promise<boolean> {
  try {
    return await isModel(file, XML_ENDINGS.includes(extensionOf(file)) ? readFile(file) : undefined);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isLink(path: string): boolean {
  return statSync(dirname(path)).isDirectory() && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function notOurs(): Refusal {
  return new Refusal(403, 'The studio opens only models and their spec files.');
}

export function versionOf(content: string | Uint8Array): string {
  return `"${createHash('sha256').update(content).digest('base64url')}"`;
}

async function isModelOrSpec(name: string, content: string | Uint8Array | undefined): Promise<boolean> {
  return isSpecPath(name) || isModel(name, content);
}

/** An XML file is a model if its root element says so, even one with errors. */
async function isModel(name: string, content: string | Uint8Array | undefined): Promise<boolean> {
  if (!XML_ENDINGS.includes(extensionOf(name))) return MODEL_EXTENSIONS.includes(extensionOf(name));
  try {
    return !content || (await formatOf(name, readText({ name, content }))) !== undefined;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
