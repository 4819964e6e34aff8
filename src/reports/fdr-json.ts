import { unbuilt } from '../base/unbuilt.ts';
import type { Formatter } from './formatter.ts';
export function fdrJsonFormatter(): Formatter {
  return unbuilt('fdr-json');
}
