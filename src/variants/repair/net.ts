import { budgetFor, type Job } from '../../analyses/job.ts';
import { coverId } from '../../analyses/opacity/bind/covers.ts';
import { groupBy } from '../../base/collections.ts';
import { Source } from '../../base/source.ts';
import type { TextEdit } from '../../base/text-edit.ts';
import { formatOf, readModel } from '../../models/formats.ts';
import type { Net } from '../../models/net/net.ts';
import type { NetModel } from '../../models/process/model.ts';
import { childNamed, escapeXml, type XmlElement } from '../../models/xml/read.ts';
import { XmlText } from '../../models/xml/text.ts';
import type { Looks } from './looks.ts';
import type { RepairNotation } from './notation.ts';
import { Outline, type OutlineFlow, type OutlineNode } from './outline.ts';
import type { ProcessEdit } from './types.ts';

const INVISIBLE = { tool: 'ProM', version: '6.4', activity: '$invisible$' };
const arcId = (source: string, target: string): string => `${source}→${target}`;

/** A net in another format is turned into PNML first. */
export async function netNotation(given: Job<NetModel>): Promise<RepairNotation> {
  const job = await asPnml(given);
  const xml = new XmlText(job.source, ['toolspecific', 'finalmarkings']);
  const named = (name: string): XmlElement[] => xml.elements.filter((own) => own.name === name);
  const transitions = new Map(named('transition').map((own) => [own.attributes.id!, own]));
  const arcs = groupBy(named('arc'), ({ attributes }) => arcId(attributes.source!, attributes.target!));
  const sketch = (edits: readonly ProcessEdit[], looks: Looks): TextEdit[] =>
    pnmlEdits(xml, transitions, arcs, edits, looks);
  const outline = outlineOfNet(
    job.model.written ?? job.model.net,
    (id) => arcs.get(id)?.length === 1,
    (id) => usesData(transitions.get(id)),
  );
  return {
    job,
    outline,
    opened: outline,
    lanesFor: () => new Map(),
    peopleFor: () => [],
    handedTo: () => [],
    isMapped: () => false,
    lostWith: () => [],
    entryOf: () => undefined,
    takerOf: (step) => step,
    fetchLimits: () => [],
    sketch,
    write: async (edits, looks) => sketch(edits, looks),
  };
}

async function asPnml(job: Job<NetModel>): Promise<Job<NetModel>> {
  if ((await formatOf(job.source.name, job.source.text))?.root) return job;
  const { writePnml } = await import('../../models/net/formats/write.ts');
  const file = { name: job.source.name.replace(/\w+$/, 'pnml'), content: writePnml(job.model, budgetFor(job)) };
  const source = new Source(file);
  return {
    ...job,
    request: { ...job.request, model: file },
    source,
    model: (await readModel(source, job.request)) as NetModel,
  };
}

/** The outline of a net knows no variables, so such a transition stays where it is. */
function usesData(transition: XmlElement | undefined): boolean {
  const guard = transition?.attributes.guard?.trim() ?? '';
  return (
    !['', 'true'].includes(guard) || !!transition?.children.some(({ name }) => /^(read|write)Variable$/.test(name))
  );
}

function outlineOfNet(
  { places, transitions, elements }: Net,
  isWritten: (arc: string) => boolean,
  hasData: (transition: string) => boolean,
): Outline {
  const common = { scope: '', reads: [], writes: [] };
  const flows = transitions.flatMap(({ element, inputs, outputs }) => {
    const { id } = elements[element];
    const arc = (source: string, target: string, mayOpen: boolean): OutlineFlow => ({
      id: arcId(source, target),
      source,
      target,
      isOpen: mayOpen && isWritten(arcId(source, target)),
    });
    return [
      ...inputs.map(({ place }) => arc(places[place].id, id, false)),
      ...outputs.map(({ place, weight }) => arc(id, places[place].id, weight === 1)),
    ];
  });
  const nodes = [
    ...places.map(({ id, name }): OutlineNode => ({
      id,
      name,
      chooses: true,
      synchronises: false,
      isStep: false,
      isMovable: false,
      ...common,
    })),
    ...transitions.map(({ element, inputs, outputs }): OutlineNode => {
      const { id, name, role } = elements[element];
      const isStep = role === 'task';
      const isMovable =
        isStep &&
        !hasData(id) &&
        [
          ...inputs.map(({ place }) => arcId(places[place].id, id)),
          ...outputs.map(({ place }) => arcId(id, places[place].id)),
        ].every(isWritten);
      return {
        id,
        name,
        isAnonymous: !isStep,
        chooses: false,
        synchronises: inputs.length > 1,
        isStep,
        isMovable,
        ...common,
      };
    }),
  ];
  return new Outline(nodes, flows, []);
}

/** A step goes on an arc with a new place before it. One that moves leaves an invisible transition behind. */
function pnmlEdits(
  xml: XmlText,
  transitions: ReadonlyMap<string, XmlElement>,
  arcs: ReadonlyMap<string, XmlElement[]>,
  edits: readonly ProcessEdit[],
  looks: Looks,
): TextEdit[] {
  const names = looks.renamedBy(edits);
  const changes = [...names].map(([id, name]) => renaming(xml, transitions.get(id)!, name));
  const placing = edits.filter((edit) => edit.kind === 'cover' || edit.kind === 'reorder');
  const covers = new Set<string>();
  let count = 0;
  const fresh = (what: string): string => xml.freshId(`${what}_${++count}`);
  for (const [flow, own] of groupBy(placing, (edit) => edit.flow)) {
    const [arc] = arcs.get(flow)!;
    const add = (tag: string, attributes: Record<string, string>, inside = ''): string => {
      changes.push(xml.insertAfter(arc.offset, xml.element(arc.offset, tag, attributes, inside)));
      return attributes.id;
    };
    const [from, to] = [arc.attributes.source, arc.attributes.target].map((id) =>
      positionOf(xml.elements.find((node) => node.attributes.id === id)),
    );
    const graphics = (share: number): string => {
      const at = (axis: 0 | 1): number =>
        Math.round(from![axis] + (to![axis] - from![axis]) * (share / (2 * own.length + 1)));
      return from && to
        ? xml.element(arc.offset, 'graphics', {}, xml.element(arc.offset, 'position', { x: at(0), y: at(1) }))
        : '';
    };
    const places = own.map((_, at) => add('place', { id: fresh('repair_place') }, graphics(2 * at + 1)));
    changes.push(xml.setAttribute(arc.offset, 'target', places[0]));
    for (const [at, edit] of own.entries()) {
      let step = edit.kind === 'cover' ? edit.step : edit.steps[0];
      if (edit.kind === 'cover') {
        const name = names.get(step) ?? childNamed(childNamed(transitions.get(step), 'name'), 'text')?.text ?? step;
        const id = coverId(step, (own) => xml.hasId(own) || covers.has(own));
        covers.add(id);
        step = add('transition', { id }, nameMarkup(xml, arc.offset, name) + graphics(2 * at + 2));
      } else {
        const gap = add('transition', { id: fresh('repair_skip') }, xml.element(arc.offset, 'toolspecific', INVISIBLE));
        for (const { offset, attributes } of [...arcs.values()].flat())
          for (const end of ['source', 'target'])
            if (attributes[end] === step) changes.push(xml.setAttribute(offset, end, gap));
      }
      add('arc', { id: fresh('repair_arc'), source: places[at], target: step });
      add('arc', { id: fresh('repair_arc'), source: step, target: places[at + 1] ?? arc.attributes.target! });
    }
  }
  return changes;
}

function positionOf(node: XmlElement | undefined): [number, number] | undefined {
  const { x, y } = childNamed(childNamed(node, 'graphics'), 'position')?.attributes ?? {};
  return Number.isFinite(Number(x) + Number(y)) ? [Number(x), Number(y)] : undefined;
}

function nameMarkup(xml: XmlText, like: number, name: string): string {
  return xml.element(like, 'name', {}, xml.element(like, 'text', {}, escapeXml(name)));
}

function renaming(xml: XmlText, transition: XmlElement, name: string): TextEdit {
  const old = childNamed(childNamed(transition, 'name'), 'text');
  if (!old) return xml.prepend(transition.offset, nameMarkup(xml, transition.offset, name));
  return { start: old.offset, end: old.end, text: xml.element(old.offset, 'text', {}, escapeXml(name)) };
}
