import type { Subject } from '../analysis/subject.ts';
import type { Surface } from './surface.ts';

/** An editor of diagrams, over the text of a model. Each kind loads only when a model needs it. */
export interface DiagramEditor {
  readonly surface: Surface;
  /** Draws the model afresh. */
  load(subject: Subject): Promise<void>;
  /** The text that was loaded, with the edits since. */
  text(): Promise<string>;
  destroy(): void;
}

export async function openEditor(notation: 'bpmn' | 'net', container: HTMLElement): Promise<DiagramEditor> {
  if (notation === 'bpmn') return new (await import('./bpmn/editor.ts')).BpmnEditor(container);
  return new (await import('./net/editor.ts')).NetEditor(container);
}
