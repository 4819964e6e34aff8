import { unbuilt } from '../../base/unbuilt.ts';
import type { Source } from '../../base/source.ts';
import type { FileAccess } from '../../base/files.ts';
import type { Net } from '../net/net.ts';
export interface BpmnModel {
  readonly kind: 'bpmn';
  readonly net: Net;
  readonly notes: readonly string[];
}
export function readBpmn(source: Source, files: FileAccess): Promise<BpmnModel> {
  return unbuilt('BPMN', source, files);
}
