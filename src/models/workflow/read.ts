import type { Source } from '../../base/source.ts';
import { notesOn } from './notes.ts';
import { parseWorkflow } from './parse.ts';
import { resolveWorkflow } from './resolve.ts';
import type { WorkflowSyntax } from './syntax.ts';
import type { Workflow } from './workflow.ts';

export interface WorkflowModel {
  readonly kind: 'workflow';
  readonly syntax: WorkflowSyntax;
  readonly workflow: Workflow;
  readonly notes: readonly string[];
}

export function readWorkflow(source: Source): WorkflowModel {
  const syntax = parseWorkflow(source);
  const workflow = resolveWorkflow(source, syntax);
  return { kind: 'workflow', syntax, workflow, notes: notesOn(source, syntax, workflow) };
}
