// Variables that reach another process with a call, a message or a signal, where no mapping of the receiver says so.

import { groupBy } from '../../../base/collections.ts';
import { opaqueOf } from '../../expression/build.ts';
import { variableAt, variablesRead, type VariableUse } from '../../expression/expression.ts';
import type { MessageFlow } from '../diagram.ts';
import { type DataWrite, expressionOf, sentBy, writesOf } from '../parsed-data.ts';
import {
  cached,
  type Channel,
  isInternal,
  isThrow,
  signalsThrownBy,
  type TreeNode,
  type TreeScope,
} from '../tree/tree.ts';

interface ProcessNames {
  /** It uses them, and neither declares nor writes them. */
  readonly needed: ReadonlySet<string>;
  readonly known: ReadonlySet<string>;
  readonly written: ReadonlySet<string>;
}

export class Crossings {
  readonly #nodesOf: ReadonlyMap<TreeScope, readonly TreeNode[]>;
  readonly #throwers: ReadonlyMap<string, readonly { readonly node: TreeNode }[]>;
  readonly #catchers: ReadonlyMap<TreeNode, readonly { readonly node: TreeNode }[]>;
  readonly #namesOf = cached((process: TreeScope): ProcessNames => {
    const nodes = this.#nodesOf.get(process) ?? [];
    const data = nodes.flatMap(({ part }) => part.data ?? []);
    const writes = data.flatMap(writesOf);
    const tests = nodes.flatMap(({ outgoing }) => outgoing.flatMap(({ part }) => part.test ?? []));
    const used = [
      ...tests.flatMap(({ language, expression }) => (language === 'answer' ? [] : variablesRead(expression))),
      ...data.flatMap(({ reads }) => reads.map(({ variable }) => variable)),
      ...writes.flatMap(({ value }) => (value && value.kind !== 'decision' ? variablesRead(value) : [])),
    ].map(({ name }) => name);
    const written = new Set(writes.map(({ variable }) => variable.name));
    const declared = new Set(process.file.diagram.variables?.declarations.map(({ name }) => name));
    return {
      needed: new Set(used.filter((name) => !written.has(name) && !declared.has(name))),
      known: new Set([...used, ...written]),
      written,
    };
  });

  constructor(nodes: readonly TreeNode[]) {
    this.#nodesOf = groupBy(nodes, ({ scope }) => processOf(scope));
    const thrown = nodes.filter(isThrow).flatMap((node) => signalsThrownBy(node).map((key) => ({ node, key })));
    this.#throwers = groupBy(thrown, ({ key }) => key);
    const heard = nodes.flatMap((node) => this.throwersTo(node).map((thrower) => ({ node, thrower })));
    this.#catchers = groupBy(heard, ({ thrower }) => thrower);
  }

  /** Code may hand over what the receiver needs and the sender has by that name. Whether it does is not known. */
  byCode(from: TreeScope, to: TreeScope, at: TreeNode, stated: readonly VariableUse[]): DataWrite[] {
    const [source, target] = [processOf(from), processOf(to)];
    if (source.part === target.part) return [];
    const { known } = this.#namesOf(source);
    return [...this.#namesOf(target).needed]
      .filter((name) => known.has(name) && !stated.some((own) => own.name === name))
      .map((name) => handedByCode(variableAt(name), at));
  }

  /** In Camunda 8, the output mappings of a call see the caller's variables too, unless the called process has such a one. */
  inheritedBy({ part, scope, inner }: TreeNode): VariableUse[] {
    if (scope.file.diagram.engine !== 'camunda-8' || !part.data?.call) return [];
    const { outputs } = part.data.call;
    const isRenewed = (name: string): boolean =>
      outputs.some(
        ({ variable, value }) => value?.kind === 'variable' && value.name === name && variable.name === name,
      );
    const isCallers = ({ name }: VariableUse): boolean =>
      this.#namesOf(processOf(scope)).written.has(name) &&
      !isRenewed(name) &&
      !(inner && this.#namesOf(inner).known.has(name));
    return variablesRead(...outputs.flatMap(expressionOf)).filter(isCallers);
  }

  /** What an output mapping takes from a message or signal may be the sender's variable of that name. */
  sentFor(node: TreeNode, write: DataWrite): { carrier: Channel | TreeNode; write: DataWrite }[] {
    const carriers = [...node.receives.filter(isInternal), ...this.throwersTo(node)];
    return carriers
      .filter((carrier) => this.#mayFill('senders' in carrier ? carrier.senders[0] : carrier, write))
      .map((carrier, rank) => ({
        carrier,
        write: { ...handedByCode(write.variable, node), isLocal: true, isOptional: rank > 0 },
      }));
  }

  /** The sender's variables that code may hand to one of the receivers. */
  takenFrom(sender: TreeNode, receivers: readonly TreeNode[]): VariableUse[] {
    const writes = receivers.flatMap((node) => [
      ...this.byCode(sender.scope, node.scope, node, []),
      ...(node.part.data?.writes.filter((write) => this.#mayFill(sender, write)) ?? []),
    ]);
    return writes.map(({ variable }) => variable);
  }

  #mayFill({ scope }: TreeNode, { variable, value, isLocal, how }: DataWrite): boolean {
    return !value && isLocal === true && how === 'result' && this.#namesOf(processOf(scope)).known.has(variable.name);
  }

  /** The throws of one signal share what holds its values, so a catch gets those of the latest. */
  carrierOf(sender: Channel | TreeNode): Channel | TreeNode {
    const [key, other] = 'senders' in sender ? [] : signalsThrownBy(sender);
    return key === undefined || other !== undefined ? sender : this.#throwers.get(key)![0].node;
  }

  catchersOf(thrower: TreeNode): TreeNode[] {
    return this.#catchers.get(thrower)?.map(({ node }) => node) ?? [];
  }

  /** For each message or signal that the node can get, the variables that come with it. */
  arrivalsAt(node: TreeNode): VariableUse[][] {
    const signalled = this.throwersTo(node).map(
      ({ part }) => part.data?.payload?.map(({ variable }) => variable) ?? [],
    );
    return [...node.receives.map(carriedOn), ...signalled];
  }

  /** A node that only waits stores what arrives: under the same name or, if there is one of each, under another. */
  storing(node: TreeNode, write: DataWrite): DataWrite {
    const { tag, kind, data } = node.part;
    if (write.how !== 'association' || write.value || (kind === 'activity' && tag !== 'receiveTask')) return write;
    const arrivals = this.arrivalsAt(node);
    const isSole = data!.writes.length === 1 && arrivals.every(({ length }) => length === 1);
    const sources = arrivals.map((own) => (isSole ? own[0] : own.find(({ name }) => name === write.variable.name)));
    const [value] = sources;
    return value && sources.every((other) => other?.name === value.name) ? { ...write, value } : write;
  }

  /** The throws of the signals that an event waits for. */
  throwersTo(node: TreeNode): TreeNode[] {
    const triggers = 'triggers' in node.part && !isThrow(node) ? node.part.triggers : [];
    const thrown = triggers.flatMap(({ kind, key }) => (kind === 'signal' ? (this.#throwers.get(key) ?? []) : []));
    return [...new Set(thrown.map((own) => own.node))];
  }
}

function handedByCode(variable: VariableUse, at: TreeNode): DataWrite {
  const value = opaqueOf(`${variable.name}, as ${at.part.id} gets it`, [variable], true);
  return { variable, value, how: at.inner ? 'call' : 'message', site: at.part };
}

export function carriedOn({ part, senders }: Channel): VariableUse[] {
  const carried = (part as MessageFlow).carries ?? sentBy(senders[0]?.part.data);
  return carried.map(({ variable }) => variable);
}

/** The process, called or not, whose variables a scope shares. */
function processOf(scope: TreeScope): TreeScope {
  const { owner } = scope;
  return owner && (owner.isFrame || owner.part.tag !== 'callActivity') ? processOf(owner.scope) : scope;
}
