// In Camunda 7 and Flowable most steps run on the execution of their path. What they set locally, later steps see.

import { groupBy } from '../../../base/collections.ts';
import { quoted } from '../../../base/words.ts';
import { variableAt } from '../../expression/expression.ts';
import type { FlowNode, Unread } from '../diagram.ts';
import type { DataWrite } from '../parsed-data.ts';

export interface PathLocal {
  readonly name: string;
  /** It sets the variable. */
  readonly node: FlowNode;
}

/** Such a variable ends with the sub-process around it. Until it is set, its name means the one outside. */
export function withPathLocals(nodes: readonly FlowNode[], locals: readonly PathLocal[]): FlowNode[] {
  const within = groupBy(locals, ({ node }) => node.container);
  return nodes.map((node) => {
    if (!within.has(node.id)) return node;
    const { data = { parties: [], inputs: [], reads: [], writes: [] } } = node;
    const copies = [...new Set(within.get(node.id)!.map(({ name }) => name))]
      .filter((name) => !data.inputs.some(({ variable, isLocal }) => isLocal && variable.name === name))
      .map(variableAt)
      .map((variable): DataWrite => ({
        variable,
        value: variable,
        isLocal: true,
        how: 'script',
        site: { offset: node.offset },
      }));
    return { ...node, data: { ...data, inputs: [...data.inputs, ...copies] } };
  });
}

/** A path that runs beside others has its own, which ends where they join. */
export function rivalLocals(forks: readonly FlowNode[], locals: readonly PathLocal[]): Unread[] {
  const forked = new Set(forks.map(({ container }) => container));
  return locals
    .filter(({ node }) => forked.has(node.container))
    .map(({ name, node }) => ({
      owner: node.id,
      offset: node.offset,
      what: `the local variable ${quoted(name)}, which parallel paths may each have`,
    }));
}
