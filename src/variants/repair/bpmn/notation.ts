import type { Job } from '../../../analyses/job.ts';
import type { TextEdit } from '../../../base/text-edit.ts';
import { type FlowNode, nameOf } from '../../../models/bpmn/diagram.ts';
import type { BpmnModel } from '../../../models/bpmn/read.ts';
import { XmlText } from '../../../models/xml/text.ts';
import type { Looks } from '../looks.ts';
import type { RepairNotation } from '../notation.ts';
import type { ProcessEdit } from '../types.ts';
import { needTest, sourcesOf } from './access.ts';
import { DataEditor, fillsIn, type Withholding } from './data.ts';
import { elementEdits, lanesListing } from './elements.ts';
import { Fetching } from './fetches.ts';
import { MappingWriter } from './mappings.ts';
import { openedOutline, outlineOfDiagram } from './outlines.ts';
import { colleagueOf, handingOver, peopleOf } from './performers.ts';
import { rewire, type Rewiring } from './rewire.ts';

export function bpmnNotation(job: Job<BpmnModel>): RepairNotation {
  const { source, model } = job;
  const { diagram } = model;
  const xml = new XmlText(source, ['BPMNPlane']);
  const nodes = new Map(diagram.nodes.map((node) => [node.id, node]));
  const rewired = (edits: readonly ProcessEdit[], looks: Looks): Rewiring => rewire(diagram, edits, looks, xml);
  const data = new DataEditor(xml, new MappingWriter(xml, diagram.engine), needTest(model));
  const outline = outlineOfDiagram(model, (node) => data.coverWrites(node));
  const withheldFrom = (node: FlowNode, edits: readonly ProcessEdit[]): Withholding =>
    data.withholding(
      node,
      edits.filter((edit) => edit.kind === 'withhold').filter(({ step }) => step === node.id),
    );
  const dataEdits = (edits: readonly ProcessEdit[]): TextEdit[] =>
    [...new Set(edits.flatMap((edit) => (edit.kind === 'withhold' ? nodes.get(edit.step)! : [])))].flatMap((node) => {
      const own = withheldFrom(node, edits);
      return [...own.cuts, ...data.mappings.edits(node, own)];
    });
  const colleagueIn = (lane: string, step: string): FlowNode | undefined => {
    const { members } = diagram.lanes.find(({ id }) => id === lane)!;
    const node = nodes.get(step)!;
    return peopleOf(node).length > 0
      ? colleagueOf(
          node,
          members.flatMap(({ id }) => nodes.get(id) ?? []),
        )
      : undefined;
  };
  const meaning = (edits: readonly ProcessEdit[], rewiring: Rewiring): TextEdit[] => [
    ...[...rewiring.lanes].flatMap(([step, lane]) => {
      const colleague = colleagueIn(lane, step);
      return colleague ? handingOver(xml, nodes.get(step)!, colleague) : [];
    }),
    ...dataEdits(edits),
    ...elementEdits(xml, diagram, rewiring, ({ like }) => {
      const own = data.sparing(like, withheldFrom(like, edits));
      return { cuts: own.cuts, extensions: data.mappings.copiedExtensions(like, own, own.cuts) };
    }),
  ];
  const bookkeeping = new Set(
    diagram.variables?.declarations.flatMap(({ kind, name }) => (kind === 'bookkeeping' ? name : [])),
  );
  const fetching = new Fetching(job);
  // Half of a file is its drawing, which means nothing unless it is all that puts nodes in lanes.
  const hasDrawnLanes = diagram.lanes.some(({ members }) =>
    members.some(({ id, offset }) => nodes.get(id)?.offset === offset),
  );
  const drawings = hasDrawnLanes ? [] : xml.elements.filter(({ name }) => name === 'BPMNDiagram');
  const outerLanes = new Set(diagram.lanes.map(({ container }) => container));
  return {
    job,
    outline,
    opened: openedOutline(diagram, outline),
    lanesFor(step) {
      const own = lanesListing(diagram, step);
      const rootOf = (id: string): string => {
        const lane = diagram.lanes.find((other) => other.id === id);
        return lane ? rootOf(lane.container) : id;
      };
      const others = diagram.lanes.filter(
        (lane) =>
          own.length > 0 && !own.includes(lane) && !outerLanes.has(lane.id) && rootOf(lane.id) === rootOf(own[0].id),
      );
      const node = nodes.get(step);
      if (!node || node.kind === 'boundary') return new Map();
      const staffed = others.filter(({ id }) => peopleOf(node).length === 0 || colleagueIn(id, step));
      return new Map(staffed.map((lane) => [lane.id, nameOf(lane)]));
    },
    peopleFor(step, lane) {
      const colleague = colleagueIn(lane, step);
      return colleague ? peopleOf(colleague) : [];
    },
    handedTo: (step) =>
      [...new Set([...(nodes.has(step) ? data.handedTo(nodes.get(step)!) : []), ...fetching.fetchedFor(step)])].filter(
        (variable) => !bookkeeping.has(variable),
      ),
    isMapped: (step, variable) => data.handedTo(nodes.get(step)!).includes(variable),
    lostWith: (step, variable) => data.lostWith(nodes.get(step)!, variable),
    entryOf(step, variable) {
      const node = nodes.get(step)!;
      return fillsIn(node, variable) ? { canStayEditable: data.canStayEditable(node, variable) } : undefined;
    },
    takerOf(step, variable) {
      return this.isMapped(step, variable) ? step : (fetching.fetchers.get(step)?.join('\n') ?? step);
    },
    fetchLimits: (edits, looks) =>
      fetching.limits(edits, looks, (step) => {
        const node = nodes.get(step)!;
        const { cuts } = withheldFrom(node, edits);
        const cut = (node.data?.inputs ?? []).filter(({ site }) => cuts.some(({ end }) => end === site.end));
        const isShared = (name: string): boolean => cut.some((input) => sourcesOf(input).includes(name));
        return cut.map(({ variable }) => variable.name).filter((name) => !isShared(name));
      }),
    sketch: (edits, looks) => [
      ...meaning(edits, rewired(edits, looks)),
      ...drawings.map(({ offset }) => xml.remove(offset)),
    ],
    async write(edits, looks) {
      const { drawingEdits } = await import('./drawing.ts');
      const rewiring = rewired(edits, looks);
      return [...meaning(edits, rewiring), ...drawingEdits(source, diagram, rewiring, dataEdits(edits))];
    },
  };
}
