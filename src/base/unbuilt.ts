import { InputError } from './problem.ts';

export function unbuilt(what: string, ..._unused: unknown[]): never {
  throw new InputError({
    code: 'usage/unbuilt',
    message: `This version does not support ${what}.`,
    remedy: 'Leave it out.',
  });
}
