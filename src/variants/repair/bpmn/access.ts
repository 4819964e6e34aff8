import { closure, groupBy } from '../../../base/collections.ts';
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

export type NeedTest = (node: FlowNode, input: string) => boolean;

/**
 * Whether the process itself works with what a mapping hands to a node: a condition tests it, or a mapping, script or
 * decision makes of it a variable that outlives the node. Without the mapping, cases would take other ways.
 */
export function needTest({ net, values, diagram }: BpmnModel): NeedTest {
  const variables = values?.variables ?? [];
  const containers = new Map(diagram.nodes.map(({ id, container }) => [id, container]));
  const scopesOf = (variable: number): Set<string> => {
    const { id, aliases = [] } = net.elements[variables[variable].scope!] ?? {};
    return closure(id === undefined ? [] : [id, ...aliases], (own) =>
      containers.has(own) ? [containers.get(own)!] : [],
    );
  };
  const uses = groupBy(
    variables.flatMap(({ writes }) =>
      writes.flatMap((write) => (write.how === 'free' ? [] : write.from.map((source) => ({ source, write })))),
    ),
    ({ source }) => source,
  );
  const locals = groupBy(variables.keys(), (one) => {
    const { scope, name } = variables[one];
    return `${net.elements[scope!]?.id} ${name.split('.')[0]}`;
  });
  return (node, input) => {
    const isFilledIn = (one: number): boolean =>
      variables[one].writes.some(({ how, element }) => how === 'free' && net.elements[element].id === node.id);
    const made = closure(locals.get(`${node.id} ${input}`)?.filter((one) => !isFilledIn(one)) ?? [], (one) =>
      (uses.get(one) ?? []).map(({ write }) => write.variable),
    );
    // A call may hand back all that it was given.
    const isHandedBack = (one: number): boolean => node.data?.call !== undefined && variables[one].name === input;
    return [...made].some((one) => (scopesOf(one).has(node.id) ? variables[one].tests.length > 0 : !isHandedBack(one)));
  };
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
