import { groupBy } from '../../../base/collections.ts';
import type { FlowNode } from '../../../models/bpmn/diagram.ts';
import { type DataWrite, expressionOf } from '../../../models/bpmn/parsed-data.ts';
import type { BpmnModel } from '../../../models/bpmn/read.ts';
import type { VariableWrite } from '../../../models/data/variables.ts';
import { variablesRead } from '../../../models/expression/expression.ts';
import type { OutlineNode } from '../outline.ts';

type Access = Pick<OutlineNode, 'reads' | 'writes'>;

/** What a node reads and writes, with all that is inside it. A gateway reads what its conditions test. */
export function dataAccess(model: BpmnModel): (node: FlowNode) => Access {
  const { nodes, flows, data } = model.diagram;
  const inside = groupBy(nodes, ({ container }) => container);
  const leaving = groupBy(flows, ({ source }) => source);
  const originals = new Map(data.map(({ id, original }) => [id, `\0${original}`]));
  const further = furtherUses(model);
  const accessOf = (node: FlowNode): Access => {
    const { inputs = [], reads = [], writes = [], payload = [], call } = node.data ?? {};
    // The question of a drawn gateway is no variable that a task is said to write.
    const tests = (leaving.get(node.id) ?? []).flatMap(({ test }) =>
      test && test.language !== 'answer' ? test.expression : [],
    );
    const content = (inside.get(node.id) ?? []).map(accessOf);
    const written = [...inputs, ...writes, ...(call?.outputs ?? [])].filter(({ isLocal }) => !isLocal);
    const more = (how: keyof Access): string[] => [
      ...(further.get(node.id) ?? []).flatMap((use) => (use.how === how ? use.name : [])),
      ...content.flatMap((own) => own[how]),
    ];
    return {
      reads: [
        ...node.reads.map((id) => originals.get(id) ?? id),
        ...[...reads.map(({ variable }) => variable), ...variablesRead(...tests)].map(({ name }) => name),
        ...[...inputs, ...writes, ...payload, ...(call?.inputs ?? [])].flatMap(sourcesOf),
        ...more('reads'),
      ],
      writes: [
        ...node.writes.map((id) => originals.get(id) ?? id),
        ...written.map(({ variable }) => variable.name),
        ...more('writes'),
      ],
    };
  };
  return accessOf;
}

/** What the spec file says that the node writes. A cover has its name, so the spec would say so of that too. */
export function statedWrites({ net, values }: BpmnModel, node: FlowNode): string[] {
  const isStated = ({ via, element }: VariableWrite): boolean => via === 'spec' && net.elements[element].id === node.id;
  return values?.variables.flatMap(({ name, writes }) => (writes.some(isStated) ? name.split('.')[0] : [])) ?? [];
}

export function sourcesOf(write: DataWrite): string[] {
  return variablesRead(...expressionOf(write)).map(({ name }) => name);
}

/** By node, the uses that only the whole model shows: in the conditions of loops and events, in the spec, and in what it calls. */
function furtherUses({ net, values }: BpmnModel): Map<string, { how: keyof Access; name: string }[]> {
  const variables = values?.variables ?? [];
  const uses = variables.flatMap(({ tests, reads, writes }, variable) => [
    ...[...tests, ...reads].map(({ element }) => ({ element, variable, how: 'reads' as const })),
    ...writes.flatMap(({ element, from, how }) => [
      { element, variable, how: 'writes' as const },
      ...(how === 'free' ? [] : from).map((source) => ({ element, variable: source, how: 'reads' as const })),
    ]),
  ]);
  const named = uses.flatMap(({ element, variable, how }) => {
    const [{ id, aliases }, { name, kind, scope }] = [net.elements[element], variables[variable]];
    if (kind === 'question' || (scope !== undefined && net.elements[scope].role === 'task')) return [];
    return [id, ...aliases].map((node) => ({ node, how, name: name.split('.')[0] }));
  });
  return groupBy(named, ({ node }) => node);
}
