import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { extensionOf, InputError, isSpecPath } from '../index.ts';
import { isFolder, isModelPath, isSameFile, withFileErrors } from './files.ts';

/** Endings of the further files that users bring: specs, patterns, staff lists, logs and ontologies. */
const INPUT_ENDINGS = new Set(['yaml', 'yml', 'csv', 'tsv', 'xes', 'gz', 'ttl', 'owl', 'rdf', 'ofn']);

/** Refuses, before any work, what is wrong with a command's paths as a whole. */
export function checkUsage(command: Command): void {
  const { spec, output, certificate, print } = command.opts<Record<string, string | undefined>>();
  const [first] = command.registeredArguments;
  if (first?.required && !first.variadic && isFolder(command.args[0])) {
    const message = `${command.name()} takes one model file, and ${command.args[0]} is a folder.`;
    throw new InputError({ code: 'usage/one-model', message, remedy: 'Name a model in it.' });
  }
  if (spec !== undefined && isFolder(spec)) {
    const message = `--spec takes a file, and ${spec} is a folder.`;
    throw new InputError({ code: 'file/missing', message, remedy: 'Name a spec file in it.' });
  }
  const inputs = spec === undefined ? command.args : [...command.args, spec];
  // `mutate --print` writes a model on purpose.
  if (output !== undefined) requireSpare('--output', output, inputs, print !== undefined);
  if (certificate !== undefined) requireSpare('--certificate', certificate, inputs, false);
}

function requireSpare(flag: string, path: string, inputs: readonly string[], mayBeModel: boolean): void {
  if (!withFileErrors(path, () => statSync(path, { throwIfNoEntry: false }))?.isFile()) return;
  const looksLikeInput = isSpecPath(path) || INPUT_ENDINGS.has(extensionOf(path)) || (isModelPath(path) && !mayBeModel);
  if (!looksLikeInput && !inputs.some((input) => isSameFile(input, path))) return;
  const message = `${flag} would replace ${path}, which is a model or another input.`;
  throw new InputError({ code: 'usage/overwrite', message, remedy: `Give ${flag} another name.` });
}
