import { InputError, type ErrorFactory } from '../base/diagnostic.ts';
import type { Source } from '../base/source.ts';
import type { SpecData } from './schema.ts';

export type KeyPath = readonly (string | number)[];

/** A YAML file that passed its schema, and can still point at its parts. */
export interface CheckedYaml<Data> {
  readonly data: Data;
  readonly source?: Source;
  /** The keys at the top, in the order written. */
  readonly keys: readonly string[];
  /** The entries of the map at this path, in the order written. An object would put a name such as 42 first. */
  entries<Value>(path: KeyPath, map: Readonly<Record<string, Value>>): [string, Value][];
  /** Errors at the value that this path leads to, or `within` letters into it if it is a text. */
  blame(path: KeyPath, within?: number): ErrorFactory;
}

export type Spec = CheckedYaml<SpecData>;

/** For what came from a flag, and so has no position. */
export function blameFlag(flag: string): ErrorFactory {
  return (code, message, remedy) => new InputError({ code, message: `${flag}: ${message}`, remedy });
}

export const NO_SPEC: Spec = {
  data: {},
  keys: [],
  entries: (_, map) => Object.entries(map),
  blame: () => (code, message, remedy) => new InputError({ code, message, remedy }),
};

/** The spec file that belongs to a model: `loan.security.yaml` for `loan.bpmn`. */
export function specPathFor(model: string): string {
  return `${model.replace(/\.[^./\\]+$/, '')}.security.yaml`;
}

/** The names that a model's own spec file may have. */
export function ownSpecPaths(model: string): string[] {
  return ['yaml', 'yml', 'json'].map((ending) => specPathFor(model).replace(/yaml$/, ending));
}

/** Of the spec files that exist for one model, or for one folder. To take the first would leave the others unchecked. */
export function onlySpec([first, second]: readonly string[]): string | undefined {
  if (second === undefined) return first;
  const message = `There are two spec files, ${first} and ${second}, and a model takes only one.`;
  throw new InputError({ code: 'spec/two-files', message, remedy: 'Join them, or remove one.', file: second });
}

export function isSpecPath(path: string): boolean {
  return /\.security\.(ya?ml|json)$/.test(path);
}

/** The names of the spec file that the models in a folder share. */
export const SHARED_SPEC_NAMES: readonly string[] = ownSpecPaths('hushflow');
