import Modeler from 'bpmn-js/lib/Modeler.js';
import type { Subject } from '../../analysis/subject.ts';
import { quickThread } from '../../analysis/thread.ts';
import type { DiagramEditor } from '../editor.ts';
import { LOOK } from '../look.ts';
import { Surface } from '../surface.ts';
import { parseXml, printXml, restyler } from '../xml.ts';
import { BPMN_IDS, useStandIns, withOwnIds } from './ids.ts';
import { mergeEdits } from './merge.ts';

export class BpmnEditor implements DiagramEditor {
  readonly surface: Surface;
  readonly #modeler: Modeler;
  #loaded: { text: string; original: Document; base: Document; restyle?: (printed: string) => string } | undefined;

  constructor(container: HTMLElement) {
    const style = { fontFamily: LOOK.font, fontSize: 12 };
    this.#modeler = new Modeler({
      container,
      bpmnRenderer: { defaultStrokeColor: LOOK.line, defaultLabelColor: LOOK.ink },
      textRenderer: { defaultStyle: style, externalStyle: { ...style, fontSize: 11 } },
    });
    this.surface = new Surface(this.#modeler, BPMN_IDS);
  }

  async load({ model }: Subject): Promise<void> {
    const text = await quickThread.run('drawBpmn', model);
    const original = parseXml(text);
    const plane = this.#loaded && this.surface.canvas.getRootElement().id;
    await this.#modeler.importXML(useStandIns(original) ? printXml(original) : text);
    const root = plane && this.surface.canvas.findRoot(plane);
    if (root) this.surface.canvas.setRootElement(root);
    this.#loaded = { text, original, base: await this.#print() };
  }

  async text(): Promise<string> {
    const loaded = this.#loaded!;
    const { text, original, base } = loaded;
    // The command that made the edit may be one of several, as when a pool is added round a process.
    await Promise.resolve();
    const merged = original.cloneNode(true) as Document;
    mergeEdits(merged, base, await this.#print());
    return (loaded.restyle ??= restyler(text))(withOwnIds(printXml(merged)));
  }

  destroy(): void {
    this.#modeler.destroy();
  }

  async #print(): Promise<Document> {
    return parseXml((await this.#modeler.saveXML({ format: true })).xml!);
  }
}
