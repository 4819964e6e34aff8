import { unbuilt } from '../../base/unbuilt.ts';
import type { Source } from '../../base/source.ts';
import type { FileAccess } from '../../base/files.ts';
export interface CspModel {
  readonly kind: 'csp';
  readonly notes: readonly string[];
}
export function readCsp(source: Source, files: FileAccess, overrides: Readonly<Record<string, string>>): CspModel {
  return unbuilt('CSPm', source, files, overrides);
}
