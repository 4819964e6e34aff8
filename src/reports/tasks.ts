import { check } from '../checks/check.ts';
import { explore } from '../checks/explore.ts';
import { exposure } from '../checks/exposure.ts';
import type { Request } from '../checks/request.ts';
import type { Task } from '../checks/task.ts';

export { inOrder, type Lost, type Runner, type Task, taskFor, type TaskResult } from '../checks/task.ts';
export { lostReport } from '../checks/report.ts';

type Performer = (request: Request, input: never) => Promise<unknown>;

/** All that a worker can be asked to do. A task names its kind, and never carries code. */
const KINDS: Readonly<Record<string, Performer>> = { check, exposure, explore };

/** The kind of task that stands for a function of the library, if there is one. */
export function taskKindOf(work: unknown): string | undefined {
  return Object.keys(KINDS).find((kind) => KINDS[kind] === work);
}

/** Does a task here and now. `local` is the part of a request that cannot travel. */
export function performTask(
  { kind, request, input }: Task,
  local: Pick<Request, 'readFile' | 'models' | 'onProgress'>,
): Promise<unknown> {
  if (!Object.hasOwn(KINDS, kind)) throw new Error(`There is no task of the kind ${kind}.`);
  return KINDS[kind]({ ...request, ...local }, input as never);
}
