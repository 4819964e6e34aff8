import { basename, dirname, join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { type Diagnostic, ownSpecPaths, SHARED_SPEC_NAMES, specPathFor } from '../../api/index.ts';
import { isModelPath } from '../files.ts';

/** The stem, a word that is or should be "security", and any endings. */
const SHAPE = /^(.+?)(?:[-_. ]+|(?=security))([a-z]{6,10})((?:\.(?:y[aml]{1,4}|json|txt))*)$/i;
const TYPOS = 2;

/**
 * A spec file whose name is a little off would leave its model unchecked, and the run would pass. `files` are the others in
 * the models' folders, `unused` the spec files that no model took, and `bare` the models that have none of their own.
 */
export function misnamedSpecs(
  files: readonly string[],
  unused: readonly string[],
  bare: readonly string[],
): Diagnostic | undefined {
  const alike = files.filter(looksLikeSpec);
  if (alike.length + unused.length === 0) return undefined;
  // `loan.bpmn.security.yaml` is meant for `loan.bpmn` too, and `loan.security.yaml` for `loan.bpmn20.xml`.
  const wanted = new Map(
    bare.flatMap((model) =>
      [model, `${model}.x`, model.replace(/\.bpmn\d*(?=\.xml$)/i, '')].map((name) => [
        lettersOf(specPathFor(name)),
        specPathFor(model),
      ]),
    ),
  );
  const meantFor = (file: string): string | undefined => {
    if (!looksLikeSpec(file)) return undefined;
    const [, stem] = SHAPE.exec(basename(file))!;
    const folder = file.slice(0, -basename(file).length);
    if (distance(stem.toLowerCase(), 'hushflow') <= TYPOS) return folder + SHARED_SPEC_NAMES[0];
    return wanted.get(lettersOf(`${folder}${stem}.security.yaml`));
  };
  const folders = new Set(bare.map((model) => dirname(model)));
  const taken = new Set(files.filter(isModelPath).flatMap(ownSpecPaths));
  const isTaken = (file: string): boolean => taken.has(file) || SHARED_SPEC_NAMES.includes(basename(file));
  const misnamed = [
    ...new Set([
      ...alike.filter((file) => meantFor(file) && !isTaken(file)),
      ...unused.filter((file) => folders.has(dirname(file))),
    ]),
  ];
  if (misnamed.length === 0) return undefined;
  const [file] = misnamed;
  const meant = meantFor(file);
  const others = misnamed.length > 1 ? ` The same goes for ${misnamed.slice(1).join(', ')}.` : '';
  return {
    code: 'spec/misnamed',
    message: `${file} looks like a spec file, but no model takes it, so nothing in it was checked.${others}`,
    remedy: meant
      ? `Rename it to ${meant}.`
      : 'Name it after its model, as loan.security.yaml for loan.bpmn. If it is for --spec, give it another ending than .security.yaml.',
    file,
  };
}

function looksLikeSpec(file: string): boolean {
  const word = SHAPE.exec(basename(file))?.[2];
  return word !== undefined && distance(word.toLowerCase(), 'security') <= TYPOS;
}

/** The same for two names in one folder that differ only in the case or the order of their letters. */
function lettersOf(path: string): string {
  return join(dirname(path), basename(path).toLowerCase().split('').sort().join(''));
}
