import { extensionOf } from '../../base/files.ts';
import type { Subject } from '../analysis/subject.ts';
import type { Surface } from './surface.ts';

/** An editor of diagrams, over the text of a model. Each kind loads only when a model needs it. */
export interface DiagramEditor {
  readonly surface: Surface;
  /** The names of the file's separate diagrams, the one on view by index, and a way to show another. */
  readonly sheets?: { names: readonly string[]; shown: number; show(this: void, sheet: number): Promise<void> };
  /** Draws the model afresh. */
  load(subject: Subject): Promise<void>;
  /** Call before the user can edit. */
  prepare?(): void;
  /** The text that was loaded, with the edits since. */
  text(): Promise<string>;
  destroy(): void;
}

export type Notation = 'bpmn' | 'net';

/** An `.xml` file is told by its root element. */
export function notationOf(name: string, text: string): Notation | undefined {
  const ending = extensionOf(name);
  if (['pnml', 'lola', 'ifn', 'tpn'].includes(ending)) return 'net';
  if (ending !== 'xml') return ['bpmn', 'bpmn2'].includes(ending) ? 'bpmn' : undefined;
  const [, root] = /<(?:[\w.-]+:)?(pnml|definitions)[\s>]/.exec(text) ?? [];
  return root === 'pnml' ? 'net' : root ? 'bpmn' : undefined;
}

export async function loadEditor(notation: Notation): Promise<new (container: HTMLElement) => DiagramEditor> {
  return notation === 'bpmn'
    ? (await import('./bpmn/editor.ts')).BpmnEditor
    : (await import('./net/editor.ts')).NetEditor;
}
