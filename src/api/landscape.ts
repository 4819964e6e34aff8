// What a front end needs for many models at once. Each part loads on first use.
import type { BaselineEntry } from '../analyses/baseline/fact.ts';
import type { FileAccess } from '../base/files.ts';
import type { Finding } from '../base/finding.ts';
import { type InputFile, Source } from '../base/source.ts';
import type { ModelSystem } from '../models/bpmn/systems.ts';

export type { BaselineEntry };

/** Sorts `models` into systems of files that call or message one another. */
export async function findSystems(files: FileAccess): Promise<ModelSystem[]> {
  return (await import('../models/bpmn/systems.ts')).systemsOf(files);
}

/** How a model is run, among those that were given together. */
export interface SystemRun {
  readonly peers?: readonly string[];
  /** Set if it is part of another run, and is run again only for a spec file that the other does not take. */
  readonly isForSpec?: true;
}

/**
 * By model, one run for each system. Spec files are not merged, so each further one in a system gets a run of its own.
 * `specOf` gives the path of a model's spec file.
 */
export async function runsOfSystems(
  files: FileAccess,
  specOf: (model: string) => string | undefined,
): Promise<Map<string, SystemRun>> {
  const systems = await findSystems(files);
  const runs = new Map<string, SystemRun>();
  const covered = new Set<string>();
  for (const { heads, guests, called } of systems) {
    const specs = heads.map(specOf);
    const stated = heads.filter((_, at) => specs[at] !== undefined && specs.indexOf(specs[at]) === at);
    for (const [at, head] of (stated.length > 0 ? stated : heads.slice(0, 1)).entries()) {
      const peers = [...heads.filter((other) => other !== head), ...guests];
      runs.set(head, { ...(peers.length > 0 && { peers }), ...(at > 0 && { isForSpec: true }) });
    }
    for (const file of [...guests, ...called]) if (specs.includes(specOf(file))) covered.add(file);
  }
  for (const file of systems.flatMap(({ guests, called }) => [...guests, ...called]))
    if (!covered.has(file) && specOf(file) !== undefined) runs.set(file, { isForSpec: true });
  return runs;
}

export function loadRegister(): Promise<typeof import('../reports/register.ts')> {
  return import('../reports/register.ts');
}

export async function loadBaselines(): Promise<{
  read(file: InputFile): BaselineEntry[];
  write(entries: readonly BaselineEntry[]): string;
  goneFindings(entries: readonly BaselineEntry[], model: string): Finding[];
}> {
  const [{ readBaseline, writeBaseline }, { goneFindings }] = await Promise.all([
    import('../analyses/baseline/file.ts'),
    import('../analyses/baseline/explain.ts'),
  ]);
  return { read: (file) => readBaseline(new Source(file)), write: writeBaseline, goneFindings };
}
