import { idInCopy } from '../../base/xml-id.ts';
import { escapeXml, type XmlElement } from '../xml/read.ts';

/** The attributes and elements that hold an id. */
const HOLDS_ID = /^(id|default|calledElement|\w+Ref)$/;

/** The copy as a BPMN file, without a drawing. With `keepsIds` its ids are those of findings, and may not suit a modeller. */
export function bpmnText(root: XmlElement, keepsIds = false): string {
  const valueText = (holder: string, value: string): string =>
    keepsIds || !HOLDS_ID.test(holder) ? escapeXml(value) : idInCopy(value);
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  const write = ({ tag, attributes, children, text }: XmlElement, indent: string): void => {
    const stated = Object.entries(attributes).map(([name, value]) => ` ${name}="${valueText(name, value!)}"`);
    const start = `${indent}<${tag}${stated.join('')}`;
    if (children.length === 0)
      return void lines.push(text ? `${start}>${valueText(tag, text)}</${tag}>` : `${start} />`);
    lines.push(`${start}>`);
    for (const child of children) write(child, `${indent}  `);
    lines.push(`${indent}</${tag}>`);
  };
  write(root, '');
  return `${lines.join('\n')}\n`;
}
