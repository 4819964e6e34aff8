// A variable that an input mapping names is local to its task. So a mapping can hide the variable of that name from the
// task, and keep what the task writes from the process, whatever its form or code does.

import type { TextEdit } from '../../../base/text-edit.ts';
import type { Engine, FlowNode } from '../../../models/bpmn/diagram.ts';
import { vendorOf } from '../../../models/bpmn/syntax/vendors.ts';
import { childNamed, escapeXml } from '../../../models/xml/read.ts';
import type { XmlText } from '../../../models/xml/text.ts';

export interface NewMappings {
  /** Local variables that start with no value, and with that of the process. */
  readonly blank: readonly string[];
  readonly copied?: readonly string[];
  /** Local variables that go to the process in the end. */
  readonly returned?: readonly string[];
}

interface Dialect {
  readonly holder: string;
  entry(prefix: string, side: 'input' | 'output', variable: string, isBlank: boolean): string;
}

const DIALECTS: Partial<Record<Engine, Dialect>> = {
  'camunda-8': {
    holder: 'ioMapping',
    entry(prefix, side, variable, isBlank) {
      const name = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(variable) ? variable : `\`${variable}\``;
      return `<${prefix}:${side} source="=${isBlank ? 'null' : escapeXml(name)}" target="${escapeXml(variable)}" />`;
    },
  },
  'camunda-7': {
    holder: 'inputOutput',
    entry(prefix, side, variable, isBlank) {
      const [tag, name] = [`${prefix}:${side}Parameter`, escapeXml(variable)];
      // A bare name is an error if the variable is not set.
      const value = `\${execution.getVariable(${escapeXml(JSON.stringify(variable))})}`;
      return `<${tag} name="${name}"${isBlank ? ' />' : `>${value}</${tag}>`}`;
    },
  },
};

/** Adds mappings to the tasks of a file, if its engine has them. */
export class MappingWriter {
  readonly #xml: XmlText;
  readonly #engine: Engine;

  constructor(xml: XmlText, engine: Engine) {
    this.#xml = xml;
    this.#engine = engine;
  }

  /** In Camunda 8, once a task has an output mapping, only what is mapped leaves it. */
  get mapsAllOrNothing(): boolean {
    return this.#engine === 'camunda-8';
  }

  canMap(node: FlowNode): boolean {
    return node.tag.endsWith('Task') && this.#engine in DIALECTS && this.#prefixAt(node) !== undefined;
  }

  edits(node: FlowNode, mappings: NewMappings): TextEdit[] {
    const xml = this.#xml;
    const [inputs, outputs] = this.#entries(node, mappings);
    const entries = [...inputs, ...outputs];
    if (entries.length === 0) return [];
    const task = xml.at(node.offset);
    const extensions = childNamed(task, 'extensionElements');
    if (!extensions) return [xml.insertChild(task, this.#newExtensions(node, entries), /^documentation$/)];
    const holder = childNamed(extensions, DIALECTS[this.#engine]!.holder);
    if (!holder) return [xml.insertChild(extensions, this.#newHolder(node, entries), /./)];
    if (holder.children.length === 0) return [xml.prepend(holder.offset, entries.join(''))];
    return [
      ...inputs.map((markup) => xml.insertChild(holder, markup, /^input/)),
      ...outputs.map((markup) => xml.insertChild(holder, markup, /./)),
    ];
  }

  /** The markup of the node's `extensionElements`, with the mappings and without what is cut. */
  copiedExtensions(node: FlowNode, mappings: NewMappings, cuts: readonly TextEdit[]): string {
    const extensions = childNamed(this.#xml.at(node.offset), 'extensionElements');
    if (extensions) return this.#xml.copyOf(extensions.offset, [...cuts, ...this.edits(node, mappings)]);
    const entries = this.#entries(node, mappings).flat();
    return entries.length > 0 ? this.#newExtensions(node, entries) : '';
  }

  #entries(node: FlowNode, { blank, copied = [], returned = [] }: NewMappings): [inputs: string[], outputs: string[]] {
    const entry = (side: 'input' | 'output', name: string, isBlank = false): string =>
      DIALECTS[this.#engine]!.entry(this.#prefixAt(node)!, side, name, isBlank);
    return [
      [...blank.map((name) => entry('input', name, true)), ...copied.map((name) => entry('input', name))],
      returned.map((name) => entry('output', name)),
    ];
  }

  #newExtensions(node: FlowNode, entries: readonly string[]): string {
    return this.#xml.element(node.offset, 'extensionElements', {}, this.#newHolder(node, entries));
  }

  #newHolder(node: FlowNode, entries: readonly string[]): string {
    const tag = `${this.#prefixAt(node)}:${DIALECTS[this.#engine]!.holder}`;
    return `<${tag}>${entries.join('')}</${tag}>`;
  }

  #prefixAt({ offset }: FlowNode): string | undefined {
    const { namespaces } = this.#xml.at(offset);
    for (const prefix in namespaces) if (prefix && vendorOf(namespaces[prefix]!) === this.#engine) return prefix;
    return undefined;
  }
}
