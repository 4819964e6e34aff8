// The data and performers of BPMN itself.

import { groupBy } from '../../../base/collections.ts';
import { opaqueOf } from '../../expression/build.ts';
import {
  constantOf,
  type DataExpression,
  declaredType,
  type DeclaredValues,
  dottedName,
  type VariableUse,
} from '../../expression/expression.ts';
import { hasJuel, parseJuel, parseTemplate } from '../../expression/juel.ts';
import { childNamed, childrenNamed, type XmlElement } from '../../xml/read.ts';
import { type DataDraft, extensionsNamed, listedNames, siteOf } from './draft.ts';
import type { BpmnDocument } from '../parse.ts';
import type { DataRead, DataWrite, VariableDeclaration } from '../parsed-data.ts';

/** The data objects, stores and properties of a file. */
export class DeclaredItems {
  readonly declarations: VariableDeclaration[] = [];
  /** For the item itself and each reference to it. */
  readonly #names = new Map<XmlElement | undefined, string>();
  readonly #document: BpmnDocument;
  #byFirstWord: ReadonlyMap<string, readonly string[]> | undefined;

  constructor(document: BpmnDocument, containers: ReadonlyMap<XmlElement, string>) {
    this.#document = document;
    const { diagram, find } = document;
    const scopes = new Map<XmlElement, string>();
    for (const [container, id] of containers) {
      for (const child of container.children) scopes.set(child, id);
      const io = container.name === 'process' ? childNamed(container, 'ioSpecification') : undefined;
      const passed = [...childrenNamed(io, 'dataInput'), ...childrenNamed(io, 'dataOutput')];
      for (const property of [...childrenNamed(container, 'property'), ...passed]) {
        const name = property.attributes.name?.trim() || property.attributes.id;
        if (name && !name.startsWith('__')) this.#declare([property], name, id, 'property');
      }
    }
    for (const [original, items] of groupBy(diagram.data, (item) => item.original)) {
      // The name on the drawing, without the state in brackets after it.
      const drawnFirst = [...items.filter(({ id }) => id !== original), ...items];
      const name = drawnFirst.map((item) => item.name.replace(/\s?\[[^[\]]*\]$/, '')).find(Boolean) ?? original;
      const elements = [original, ...items.map(({ id }) => id)].flatMap((id) => find(id) ?? []);
      const { kind } = items[0];
      if (elements.length === 0) continue;
      const scope = kind === 'store' ? '' : (scopes.get(elements[0]) ?? '');
      this.#declare(elements, name, scope, elements[0].attributes['hushflow:bookkeeping'] ? 'bookkeeping' : kind);
    }
  }

  addAssociations(draft: DataDraft): void {
    const { arrows, find } = this.#document;
    const add = (name: string | undefined, association: XmlElement, list: DataRead[] | DataWrite[]): void => {
      if (name !== undefined) list.push({ variable: wholeOf(name), how: 'association', site: siteOf(association) });
    };
    for (const { association, item, isInput } of arrows.at(draft.element))
      add(this.#names.get(find(item)), association, isInput ? draft.reads : draft.writes);
    for (const association of childrenNamed(draft.element, 'dataInputAssociation'))
      for (const { from } of expressionsIn(association))
        for (const name of this.#namedIn(from, draft)) add(name, association, draft.reads);
    for (const association of childrenNamed(draft.element, 'dataOutputAssociation'))
      this.#addComputed(draft, association);
  }

  /** What an output association makes of the node's result, and of other items, on the way to its target. */
  #addComputed(draft: DataDraft, association: XmlElement): void {
    const itemsAt = (end: string): string[] =>
      childrenNamed(association, end).flatMap(({ text }) => this.#names.get(this.#document.find(text)) ?? []);
    const [sources, targets] = [itemsAt('sourceRef'), itemsAt('targetRef')];
    const stated = expressionsIn(association);
    const site = siteOf(association);
    for (const { from, to } of stated.length === 0 && sources.length > 0 ? [{ from: '', to: '' }] : stated) {
      const [given, place] = [from, to].map(plainly);
      const named = targets.length > 0 ? targets : [...this.#namedIn(to, draft)];
      const reads = [...sources, ...this.#namedIn(from, draft)];
      for (const name of named) {
        const variable = wholeOf(name);
        const isWhole = to.trim() === '' || (place.kind === 'variable' && dottedName(place) === name);
        const text = `the value for ${name} at ${association.offset}`;
        const value =
          isWhole && given.kind === 'constant' ? given : opaqueOf(text, [variable, ...reads.map(wholeOf)], true);
        if (targets.length === 0) draft.writes.push({ variable, how: 'association', site });
        draft.writes.push({ variable, value, how: 'association', site });
      }
    }
  }

  /** The language of such an expression may be any, so each item or variable that it names counts. */
  #namedIn(text: string, { context }: DataDraft): Set<string> {
    const wordsOf = (own: string): string[] => own.match(/[\p{L}\p{N}_]+/gu) ?? [];
    this.#byFirstWord ??= groupBy(new Set(this.#names.values()), (name) => wordsOf(name)[0]);
    const words = [...new Set(wordsOf(text))];
    const begun = words.flatMap((word) => this.#byFirstWord!.get(word) ?? []);
    const ids = [...words, ...(text.match(/[\p{L}\p{N}_-]+/gu) ?? [])];
    return new Set([
      ...begun.filter((name) => text.includes(name)),
      ...ids.flatMap((id) => this.#names.get(this.#document.find(id)) ?? []),
      ...words.filter(context.isVariable),
    ]);
  }

  #declare(elements: readonly XmlElement[], name: string, scope: string, kind: VariableDeclaration['kind']): void {
    for (const element of elements) this.#names.set(element, name);
    const [element] = elements;
    const { itemSubjectRef } = element.attributes;
    const type = declaredType(this.#document.find(itemSubjectRef)?.attributes.structureRef ?? itemSubjectRef);
    const initial = initialValue(extensionsNamed(element, 'value')[0]?.text.trim(), type);
    const site = siteOf(element);
    this.declarations.push({
      name,
      scope,
      kind,
      site,
      ...(type && { declared: { type } }),
      ...(initial && { initial }),
    });
  }
}

/** The name of an item may have dots in it. */
function wholeOf(name: string): VariableUse {
  return { kind: 'variable', name, path: [] };
}

/** Its transformation and its assignments. */
function expressionsIn(association: XmlElement): { from: string; to: string }[] {
  const assignments = childrenNamed(association, 'assignment').map((own) => ({
    from: childNamed(own, 'from')?.text ?? '',
    to: childNamed(own, 'to')?.text ?? '',
  }));
  return [...assignments, ...childrenNamed(association, 'transformation').map(({ text }) => ({ from: text, to: '' }))];
}

/** Constants and names look much the same in JUEL, FEEL and XPath. */
function plainly(text: string): DataExpression {
  return hasJuel(text) ? parseTemplate(text) : parseJuel(text.trim().replace(/^=|(?<=^(true|false))\(\)$/, ''));
}

/** Flowable's. */
function initialValue(text: string | undefined, type: DeclaredValues['type']): DataExpression | undefined {
  if (!text || !type) return undefined;
  if (type === 'string') return constantOf(text);
  if (type === 'boolean') return constantOf(text.toLowerCase() === 'true');
  return Number.isFinite(Number(text)) ? constantOf(Number(text)) : undefined;
}

/** A name with neither `user()` nor `group()` round it is a group, except for the one human performer. */
export function addPerformers(draft: DataDraft, { find }: BpmnDocument): void {
  for (const role of draft.element.children) {
    if (role.name !== 'potentialOwner' && role.name !== 'humanPerformer') continue;
    const otherwise = role.name === 'humanPerformer' ? 'user' : 'group';
    const text = childNamed(role, 'resourceAssignmentExpression')?.children[0]?.text ?? '';
    for (const entry of listedNames(text)) {
      const [, kind = otherwise, name = entry] = /^(user|group)\((.*)\)$/.exec(entry.trim()) ?? [];
      draft.addParties(kind as 'user' | 'group', name);
    }
    const resource = childNamed(role, 'resourceRef');
    if (resource) draft.addParties(otherwise, find(resource.text)?.attributes.name);
  }
}
