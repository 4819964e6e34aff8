import type { Net } from '../net/net.ts';
import { translateActivity } from './activities.ts';
import { Approximations } from './approximations.ts';
import { holdsToken, transitionOf } from './builder.ts';
import { catcherOf, Compensation } from './compensation.ts';
import { hasTrigger } from './diagram.ts';
import { Events, isPassedOver } from './events.ts';
import { translateGateway } from './gateways.ts';
import { type DataUse, SideTable } from './side-table.ts';
import {
  closure,
  described,
  groupBy,
  interrupts,
  isEventSubProcess,
  type Node,
  type Scope,
  startsOf,
  successors,
  type Tree,
  withContent,
} from './tree.ts';
import { isInstantiating, Wiring } from './wiring.ts';

/** What soundness needs to know about a net beyond its arcs. Places, transitions and elements are given by index. */
export interface CaseShape {
  /** The case has completed when nothing can happen and these places are empty. */
  readonly working: readonly number[];
  /** The places that should never hold two tokens. */
  readonly flows: readonly number[];
  /** End events that should occur once at most, counted afresh from each step in `renewedBy`. */
  readonly ends: readonly {
    readonly element: number;
    readonly reachedBy: readonly number[];
    readonly renewedBy: readonly number[];
  }[];
  /** The elements that should be able to occur. */
  readonly expected: readonly number[];
  /** Activities that no flow leads to, in a process that has a start event. */
  readonly unconnected: readonly number[];
}

export interface Translation {
  readonly net: Net;
  readonly shape: CaseShape;
  /** By element, its BPMN type, such as `UserTask`. */
  readonly types: readonly string[];
  readonly data: readonly DataUse[];
  readonly notes: readonly string[];
}

export function translate(tree: Tree): Translation {
  const wiring = new Wiring(tree);
  const compensation = new Compensation(wiring, tree);
  const events = new Events(wiring, compensation);
  for (const root of tree.roots) translateProcess(wiring, root);
  for (const node of tree.nodes) {
    const { part } = node;
    if (part.kind === 'activity') translateActivity(wiring, compensation, node, part);
    else if ('triggers' in part) events.translate(node);
    else translateGateway(wiring, node);
  }
  const table = new SideTable(tree);
  const exact: Net = {
    transitions: wiring.steps.map((step) => transitionOf(step, table.elementOf(step.owner))),
    places: wiring.spots.map(({ id, name, tokens, offset }) => ({ id, name, tokens, offset })),
    messages: table.messages(wiring.steps),
    elements: table.elements,
    participants: table.participants,
    approximations: [],
  };
  const inexact = groupBy(new Approximations(tree, wiring, compensation).find(exact), ({ reason }) => reason);
  const approximations = [...inexact].map(([reason, parts]) => ({
    elements: elementsOf(
      table,
      parts.flatMap(({ nodes }) => [...nodes]),
    ),
    reason,
  }));
  const shape = shapeOf(tree, wiring, compensation, table);
  return {
    net: { ...exact, approximations },
    shape,
    types: table.types,
    data: table.data(),
    notes: [...tree.notes, ...wiring.notes, ...inexact.keys()],
  };
}

function translateProcess(wiring: Wiring, root: Scope): void {
  if (!root.nodes.some((node) => node.part.kind === 'start' || isInstantiating(node))) {
    for (const spot of wiring.opening(root).gives ?? []) spot.tokens = 1;
  }
  if (wiring.triggers.listenersOf(root).length === 0) return;
  wiring.silently(root, [[{ takes: [wiring.running(root)] }, wiring.drained(root)]]);
}

function shapeOf(tree: Tree, wiring: Wiring, compensation: Compensation, table: SideTable): CaseShape {
  const { spots, steps } = wiring;
  const stepsOf = groupBy(steps.keys(), (step) => steps[step].owner);
  const openings = steps.flatMap(({ effects }, step) =>
    effects.flatMap(({ opens }) => (opens ? [{ opens, step }] : [])),
  );
  const openedBy = groupBy(openings, ({ opens }) => opens);
  const repeating = closure(
    tree.nodes.filter((node) =>
      node.host
        ? !interrupts(node) && !wiring.triggers.needsArming(node)
        : node.scope.owner?.part.tag === 'adHocSubProcess',
    ),
    successors,
  );
  const ends = tree.nodes
    .filter((node) => node.part.kind === 'end' && !repeating.has(node))
    .map((node) => ({
      element: table.elementOf(node),
      reachedBy: stepsOf.get(node)?.filter((step) => !steps[step].silent) ?? [],
      renewedBy: node.scope.owner ? (openedBy.get(node.scope)?.map(({ step }) => step) ?? []) : [],
    }));
  const resting = restingNodes(tree, wiring, compensation);
  const expected = elementsOf(
    table,
    tree.nodes.filter((node) => !resting.has(node)),
  );
  const scopes = [...new Set(tree.nodes.map(({ scope }) => scope))];
  const unconnected = scopes.flatMap((scope) => (startsOf(scope).length > 0 ? wiring.startedWith(scope) : []));
  for (const node of unconnected)
    wiring.notes.add(`No flow leads to ${described(node)}, so it starts with its process.`);
  return {
    working: spots.filter(holdsToken).map(({ index }) => index),
    flows: spots.filter(({ kind }) => kind === 'flow').map(({ index }) => index),
    ends,
    expected: expected.filter((element) => table.elements[element].role === 'task'),
    unconnected: elementsOf(table, unconnected),
  };
}

/** What is not meant to run in this case: handlers of a compensation that nothing here asks for, and other ways to start. */
function restingNodes({ nodes }: Tree, wiring: Wiring, { targets }: Compensation): Set<Node> {
  const asked = new Set([...targets].map(catcherOf));
  const resting = nodes.flatMap((node) => {
    const { part, scope, host, handler } = node;
    if (isPassedOver(node)) return [...closure([node], successors)];
    if (part.kind === 'activity' && part.isEventSubProcess && !node.inner) {
      wiring.notes.add(`The event sub-process ${described(node)} is empty, so it never starts.`);
      return [node];
    }
    if (
      !hasTrigger(part, 'compensate') ||
      asked.has(node) ||
      !(host ?? isEventSubProcess(scope.owner)) ||
      part.kind === 'end' ||
      part.kind === 'throw'
    )
      return [];
    const undoer = host ? handler : scope.owner;
    wiring.notes.add(
      undoer
        ? `Nothing in the model asks for the compensation ${described(undoer)}, so it never runs.`
        : `The compensation event ${described(node)} has no handler, so it has no effect.`,
    );
    return [node, ...(undoer ? withContent(undoer) : [])];
  });
  return new Set(resting);
}

function elementsOf(table: SideTable, nodes: readonly Node[]): number[] {
  return [...new Set(nodes.map((node) => table.elementOf(node)))].sort((a, b) => a - b);
}
