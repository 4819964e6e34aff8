import {
  AbsentMembers,
  type Diagnostic,
  exposure,
  InputError,
  loadRegister,
  onlySpec,
  processIndex,
  type RegisterRow,
  type Request,
  runsOfSystems,
} from '../../api/index.ts';
import { workerRequest } from './request.ts';
import type { Neighbours } from './snapshot.ts';
import { nearestSpecs, sharersOf, specPaths } from './spec-paths.ts';

export interface FolderRegister {
  /** The rows of each party, those of most concern first. */
  parties: (RegisterRow & { model: string })[][];
  gaps: { model: string; reason: string }[];
  assumptions: string[];
  /** How many models or systems of them were asked. */
  count: number;
  /** What is wrong with a shared spec as a whole. */
  diagnostic?: Diagnostic;
}

/** `hushflow exposure` on these models as they are saved: each system once, and again for each further spec file in it. */
export async function exposeFolder(neighbours: Neighbours, models: readonly string[]): Promise<FolderRegister> {
  const revision = Math.random();
  const requestWith = (spec: string): Request => {
    const [model, none] = [
      { name: '', content: '' },
      { name: spec, content: '' },
    ];
    return { ...workerRequest({ model, spec: none, isSpecShared: false, neighbours, revision }), models };
  };
  const files = requestWith('');
  files.modelsDefining = processIndex(files);
  const specsOf = (model: string): string[] => {
    const { own, shared } = specPaths(model);
    return nearestSpecs([...own, ...shared].filter((name) => files.readFile!(name) !== undefined));
  };
  const runs = await runsOfSystems(files, (model) => specsOf(model).at(0));
  const register = new (await loadRegister()).Register();
  const absent = new AbsentMembers();
  for (const [done, name] of models.filter((model) => runs.has(model)).entries()) {
    files.onProgress?.({ done, total: runs.size, unit: 'models' });
    try {
      const [content, spec] = [files.readFile!(name), onlySpec(specsOf(name))];
      if (content === undefined) continue;
      const report = await exposure({
        ...requestWith(spec ?? ''),
        model: { name, content },
        ...(spec && {
          spec: { name: spec, content: files.readFile!(spec)! },
          isSpecShared: !specPaths(name).own.includes(spec),
        }),
        modelsDefining: files.modelsDefining,
        peers: runs.get(name)!.peers,
        onProgress: undefined,
      });
      register.add(report);
      if (!report.error) absent.add(report);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      register.gaps.push({ model: name, reason: error.message });
    }
  }
  return {
    parties: register.parties(),
    gaps: register.gaps,
    assumptions: register.assumptions(),
    count: runs.size,
    diagnostic: await absent.error(files, (spec) => sharersOf(spec, models)),
  };
}
