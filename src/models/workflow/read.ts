import { unbuilt } from '../../base/unbuilt.ts';
import type { Source } from '../../base/source.ts';
export interface WorkflowModel {
  readonly kind: 'workflow';
  readonly notes: readonly string[];
}
export function readWorkflow(source: Source): WorkflowModel {
  return unbuilt('workflows', source);
}
