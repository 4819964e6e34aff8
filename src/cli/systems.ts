import { extensionOf, type FileAccess, InputError, runsOfSystems, type SystemRun, XML_ENDINGS } from '../api/index.ts';
import type { ModelPath } from './files.ts';
import type { SpecFinder } from './specs/finder.ts';

/** One report to make. */
export type ModelRun = ModelPath & SystemRun;

/** One run for each system of files that call or message one another. Without `specs`, all take the same spec file. */
export async function systemRuns(
  found: readonly ModelPath[],
  disk: FileAccess,
  specs?: SpecFinder,
): Promise<ModelRun[]> {
  const isBpmn = ({ path }: ModelPath): boolean => ['bpmn', 'bpmn2', ...XML_ENDINGS].includes(extensionOf(path));
  if (found.filter(isBpmn).length < 2) return [...found];
  const runs = await runsOfSystems(disk, (model) => specs?.pathFor(model));
  return found.flatMap((model) => {
    const run = runs.get(model.path);
    return run ? [{ ...model, ...run, isFound: model.isFound || Boolean(run.isForSpec) }] : [];
  });
}

export function onlySystem(runs: readonly ModelRun[]): ModelRun {
  const [first, second] = runs.filter(({ isForSpec }) => !isForSpec);
  if (!second) return { ...first, isFound: false };
  const message = `This command takes one system, and ${first.path} and ${second.path} neither call nor message each other.`;
  throw new InputError({
    code: 'usage/one-model',
    message,
    remedy: 'Name one model, with the files that it messages.',
  });
}
