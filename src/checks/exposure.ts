import { unbuilt } from '../base/unbuilt.ts';
import type { Request } from './request.ts';
export function exposure(request: Request): never {
  return unbuilt('exposure', request);
}
