import { unbuilt } from '../base/unbuilt.ts';
import type { Request } from './request.ts';
export function refine(request: Request): never {
  return unbuilt('refine', request);
}
