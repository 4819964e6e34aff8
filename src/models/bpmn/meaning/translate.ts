import type { Budget } from '../../../base/budget.ts';
import type { Assumption } from '../../../base/finding.ts';
import { onDemand } from '../../../engine/on-demand.ts';
import type { Net } from '../../net/net.ts';
import type { CaseShape } from '../../process/case-shape.ts';
import type { DataUse, ProcessMeaning } from '../../process/model.ts';
import { translateActivity } from './activities.ts';
import { Approximations } from './approximations.ts';
import { transitionOf } from './builder.ts';
import { splitByCancelled } from './cancellation.ts';
import { Compensation } from './compensation.ts';
import { nameOf } from '../diagram.ts';
import { Events } from './events.ts';
import { translateGateway } from './gateways.ts';
import { Instances } from '../tree/instances.ts';
import { shapeOf } from './shape.ts';
import { SideTable } from './side-table.ts';
import { Signals } from './signals.ts';
import { isInstantiating, type TreeScope, type Tree } from '../tree/tree.ts';
import { Wiring } from './wiring.ts';

export interface Translation extends ProcessMeaning {
  readonly shape: CaseShape;
  readonly types: readonly string[];
  readonly data: readonly DataUse[];
  readonly assumptions: readonly Assumption[];
  readonly notes: readonly string[];
  readonly joinedFiles: readonly string[];
}

export const scriptWriter = onDemand(() => import('../script/script.ts'));

const BYTES_PER_TRANSITION = 400;
const BYTES_PER_ARC = 32;
const BYTES_PER_RESET = 8;

export function translate(unfolded: Tree, budget: Budget): Translation {
  const instances = new Instances(unfolded, budget);
  const first = draftOf(instances.tree(new Set()), budget);
  const needless = first.approximations.needless();
  return (needless.size > 0 ? draftOf(instances.tree(needless), budget) : first).finish();
}

function draftOf(tree: Tree, budget: Budget): { approximations: Approximations; finish(): Translation } {
  const wiring = new Wiring(tree, budget);
  const compensation = new Compensation(wiring, tree);
  const signals = new Signals(wiring, tree);
  const events = new Events(wiring, compensation, signals);
  for (const root of tree.roots) translateProcess(wiring, root);
  for (const node of tree.nodes) {
    const { part } = node;
    if (part.kind === 'activity') translateActivity(wiring, compensation, signals, node, part);
    else if ('triggers' in part) events.translate(node);
    else translateGateway(wiring, node);
  }
  signals.finish();
  wiring.slots.finish(tree.groups);
  splitByCancelled(wiring);
  const table = new SideTable(tree, budget);
  const transitions = wiring.steps.map((step, index) => {
    const transition = transitionOf(step, (owner) => table.elementOf(owner));
    const { inputs, outputs, inhibitors, resets } = transition;
    const arcs = inputs.length + outputs.length + inhibitors.length;
    budget.countBytes(BYTES_PER_TRANSITION + BYTES_PER_ARC * arcs + BYTES_PER_RESET * resets.length);
    if (index % 128 === 0) budget.tick();
    return transition;
  });
  const net: Net = {
    transitions: wiring.saturation.apply(transitions, wiring.slots.taken),
    places: wiring.places.map(({ id, name, tokens, offset }) => ({ id, name, tokens, offset })),
    messages: table.messages(wiring.steps),
    elements: table.elements,
    participants: table.participants,
    approximations: [],
  };
  const approximations = new Approximations(tree, wiring, compensation, net, budget);
  const finish = (): Translation => {
    const found = approximations.find(signals, table);
    const shape = shapeOf(tree, wiring, compensation, table);
    return {
      net: { ...net, approximations: found },
      shape,
      joinedFiles: tree.joinedFiles ?? [],
      types: table.types,
      data: table.data(),
      script: hasData(tree) ? scriptWriter().scriptOf(tree, wiring.steps, table) : undefined,
      assumptions: assumptionsOf(tree, table),
      notes: [
        ...new Set([
          ...tree.notes,
          ...wiring.notes,
          ...(hasData(tree) ? scriptWriter().notesOnData(tree) : []),
          ...found.map(({ reason }) => reason),
        ]),
      ],
    };
  };
  return { approximations, finish };
}

function hasData({ nodes }: Tree): boolean {
  return nodes.some(({ scope }) => scope.file.diagram.variables);
}

function translateProcess(wiring: Wiring, root: TreeScope): void {
  if (!root.nodes.some((node) => node.part.kind === 'start' || isInstantiating(node))) {
    if (root.instance) wiring.silently(root, wiring.launching(root));
    else for (const effect of wiring.opening(root)) wiring.markAtStart(effect);
  }
  if (wiring.triggers.listenersOf(root).length === 0) return;
  wiring.silently(root, [[{ takes: [wiring.running(root)] }, wiring.drained(root)]]);
}

function assumptionsOf({ nodes, unopened }: Tree, table: SideTable): Assumption[] {
  const assumptions = nodes.flatMap((node) => {
    const call = unopened.get(node.original ?? node);
    if (call?.kind !== 'missing') return [];
    const { id } = table.elements[table.elementOf(node)];
    return [[id, { kind: 'call-is-one-task', element: id, name: nameOf(node.part), process: call.id }] as const];
  });
  return [...new Map(assumptions).values()];
}
