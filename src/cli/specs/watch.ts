import { dirname } from 'node:path';
import { AbsentMembers, type Diagnostic, type FileAccess, type Report } from '../../api/index.ts';
import { filesAround, findModels } from '../files.ts';
import type { CommonOptions } from '../options.ts';
import type { ModelRun } from '../systems.ts';
import type { SpecFinder } from './finder.ts';
import { misnamedSpecs } from './misnamed.ts';

interface WatchedRun {
  /** As the user gave them, and the models that they stand for. */
  readonly paths: readonly string[];
  readonly models: readonly string[];
  readonly options: CommonOptions;
  /** Given if the run is over systems, which take the spec files that lie beside them. */
  readonly specs?: SpecFinder;
  readonly takesOne?: true;
}

/** Sees to it that a run tells of whatever a spec file states and no model has checked. */
export class SpecWatch {
  readonly #run: WatchedRun;
  readonly #checked: ReadonlySet<string>;
  readonly #absent = new AbsentMembers();

  constructor(run: WatchedRun) {
    this.#run = run;
    this.#checked = new Set(run.takesOne ? [] : run.models);
  }

  /** Gives a note on each spec file in the report's system that has no part in it. */
  add(report: Report, { isForSpec, peers }: ModelRun): string[] {
    this.#absent.add(report);
    const others = (report.joinedFiles ?? []).flatMap((file) => {
      const spec = this.#run.specs?.ownPath(file);
      if (spec === undefined) return [];
      const where = this.#checked.has(file) ? `it is checked with ${file}` : `to have it checked, name ${file}`;
      return `${spec} has no part in this answer: ${where}.`;
    });
    const alone =
      'Other models call this one. It is checked by itself too, as it has a spec file that they do not take.';
    return isForSpec && !peers ? [alone, ...others] : others;
  }

  /** What fails the run as a whole. Call it last. */
  async error(disk: FileAccess): Promise<Diagnostic | undefined> {
    const { paths, models, options, specs } = this.#run;
    const bare = specs ? models.filter((model) => specs.ownPath(model) === undefined) : [];
    const misnamed = bare.length > 0 ? misnamedSpecs(filesAround(paths), specs!.unused(), bare) : undefined;
    const { timeout, maxMemory, spec } = options;
    const sharersOf = (shared: string): readonly string[] =>
      spec === undefined ? findModels([dirname(shared)]).map(({ path }) => path) : models;
    return misnamed ?? this.#absent.error({ ...disk, timeout, maxMemory }, sharersOf);
  }
}
