import type { Budget } from '../../../base/budget.ts';
import { type FileAccess, folderOf } from '../../../base/files.ts';
import { Source } from '../../../base/source.ts';
import type { DmnDecision } from '../../dmn/decision.ts';
import { DmnFile, type DmnOptions } from '../../dmn/read.ts';
import type { DataExpression } from '../../expression/expression.ts';
import { feelParser } from '../../expression/languages.ts';
import { processIndex } from '../definers.ts';
import { type FormUse, readForm, readHtmlForm } from './form.ts';
import { cached } from '../tree/tree.ts';

interface LinkedDecision {
  readonly file: DmnFile;
  readonly decision: DmnDecision;
}

/** Finds the decisions and forms of one model. Each search gives all that it finds, with copies of a file as one. */
export class LinkedFiles {
  readonly feel = cached((code: string): DataExpression => feelParser().parseFeel(code));
  readonly decisions = cached((id: string): LinkedDecision[] =>
    this.#search(`decision:${id}`, (source) => {
      const file = this.#dmn(source);
      const decision = file.decision(id);
      return decision && { file, decision };
    }),
  );
  readonly forms = cached((id: string): FormUse[] =>
    this.#search(`form:${id}`, (source) => {
      const form = readForm(source);
      return form.id === id ? form : undefined;
    }),
  );
  /** The path is that in a deployment, so only its last part is looked for. */
  readonly formsAt = cached((path: string): FormUse[] =>
    this.#search(`form-file:${path.slice(folderOf(path).length)}`, path.endsWith('.html') ? readHtmlForm : readForm),
  );
  readonly #open: (name: string) => Source | undefined;
  readonly #dmn: (source: Source) => DmnFile;
  readonly #defining: (id: string, folder: string | undefined) => readonly string[];
  readonly #near: string;

  constructor(model: Source, files: FileAccess, budget: Budget, options: DmnOptions) {
    const { readFile, modelsDefining = processIndex(files) } = files;
    this.#near = folderOf(model.name);
    this.#defining = (id, folder) => modelsDefining(id, folder, budget).names.toSorted();
    this.#dmn = cached((source: Source) => new DmnFile(source, budget, options));
    this.#open = cached((name: string) => {
      const content = readFile?.(name);
      return content === undefined ? undefined : new Source({ name, content });
    });
  }

  /** In the files given, then in the model's folder and below; each time in that folder itself first. */
  #search<T>(id: string, read: (source: Source) => T | undefined): T[] {
    for (const folder of [undefined, this.#near]) {
      const names = this.#defining(id, folder);
      for (const group of [names.filter((name) => folderOf(name) === this.#near), names]) {
        const sources = group.toReversed().flatMap((name) => this.#open(name) ?? []);
        const distinct = new Map(sources.map((source) => [source.text, source]));
        const found = [...distinct.values()].flatMap((source) => read(source) ?? []);
        if (found.length > 0) return found;
      }
    }
    return [];
  }
}
