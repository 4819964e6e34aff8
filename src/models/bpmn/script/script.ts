import type { DataAssignment, DataScript, DataStatement } from '../../data/script.ts';
import type { DmnDecision } from '../../dmn/decision.ts';
import { dottedName, variablesRead, type VariableUse } from '../../expression/expression.ts';
import { type MultiInstance, triggersOf } from '../diagram.ts';
import type { DraftTransition } from '../meaning/builder.ts';
import type { SideTable } from '../meaning/side-table.ts';
import { type DataChannel, type DataWrite, expressionOf } from '../parsed-data.ts';
import { cached, type Channel, isCall, isInternal, type Tree, type TreeFlow, type TreeNode } from '../tree/tree.ts';
import { CARRIERS } from './carriers.ts';
import { carriedOn, Crossings } from './crossing.ts';
import { subProcessEndings } from './endings.ts';
import { performersOf } from './performers.ts';
import { Requirements } from './requirements.ts';
import { VariableScopes } from './scopes.ts';

export { notesOnData } from './notes.ts';

const PROPAGATED: ReadonlySet<DataChannel> = new Set(['form field', 'result', 'script', 'listener', 'connector']);

/** What each step of a translation does with variables, in the engines' scopes. */
export function scriptOf(tree: Tree, steps: readonly DraftTransition[], table: SideTable): DataScript {
  return new ScriptWriter(tree, table).write(tree, steps);
}

class ScriptWriter {
  readonly #table: SideTable;
  readonly #crossings: Crossings;
  readonly #scopes: VariableScopes;
  readonly #requirements: Requirements;
  readonly #decisions = new Map<DmnDecision, number>();
  readonly #statements: DataStatement[] = [];
  readonly #opening = cached((scope: number) => this.#add({ kind: 'open', scope }));
  readonly #starting = cached((node: TreeNode): number[] => {
    const { inputs = [], call } = node.part.data ?? {};
    const { at, inside } = this.#scopes;
    const [own, around, element] = [at(node), inside(node.scope), this.#table.elementOf(node)];
    const statements = own === around ? [] : [this.#opening(own)];
    inputs.forEach((write, index) =>
      statements.push(
        this.#assign(node, write, this.#scopes.sourceOf(node, index), write.isLocal ? own : around, true),
      ),
    );
    if (!node.inner || !isCall(node)) return statements;
    const called = inside(node.inner);
    statements.push(this.#opening(called));
    if (call?.passesAll) statements.push(this.#add({ kind: 'pass', element, from: own, to: called }));
    return [
      ...statements,
      ...this.#mapped(node, 'inputs').map((write) => this.#assign(node, write, own, called, true)),
    ];
  });
  /** What a call brings back. */
  readonly #returning = cached((node: TreeNode): number[] => {
    const call = node.part.data?.call;
    const { at, inside } = this.#scopes;
    const [own, around, element] = [at(node), inside(node.scope), this.#table.elementOf(node)];
    const called = node.inner && isCall(node) ? inside(node.inner) : undefined;
    const inherited =
      called === undefined || call?.passesAll
        ? []
        : copiesOf(this.#crossings.inheritedBy(node), node).map((write) =>
            this.#assign(node, { ...write, how: 'call' }, own, called),
          );
    const returned = this.#mapped(node, 'outputs').map((write) =>
      this.#output(
        node,
        called === undefined ? { ...write, value: undefined, readsAll: call?.passesAll || undefined } : write,
        called ?? own,
      ),
    );
    const all =
      call?.returnsAll && called !== undefined
        ? [this.#add({ kind: 'return', element, from: called, to: around })]
        : [];
    return [...all, ...inherited, ...returned];
  });
  readonly #ending = cached((node: TreeNode): number[] => {
    const returned = this.#returning(node);
    const stored = (node.part.data?.writes ?? []).flatMap((write) => {
      const sent = this.#crossings
        .sentFor(node, write)
        .map((one) => this.#output(node, one.write, this.#transit(one.carrier)));
      return sent.length > 0 ? sent : this.#output(node, this.#crossings.storing(node, write));
    });
    const own = this.#scopes.afterwards(node);
    return [...(own === this.#scopes.at(node) ? [] : [this.#opening(own)]), ...returned, ...stored];
  });
  readonly #breakingOff = cached((node: TreeNode): number[] => {
    const writes = node.isFrame ? [] : (node.part.data?.writes ?? []);
    return writes.filter(({ isOnAnyEnd }) => isOnAnyEnd).map((write) => this.#output(node, write));
  });
  /** The listeners of a flow. */
  readonly #following = cached(({ part, target }: TreeFlow): number[] => {
    const around = this.#scopes.inside(target.scope);
    const writes = target.part.data?.onFlows?.filter(({ flow }) => flow === part.id) ?? [];
    return writes.map((write) => this.#assign(target, write, around, around));
  });

  constructor(tree: Tree, table: SideTable) {
    this.#table = table;
    this.#crossings = new Crossings(tree.nodes);
    this.#scopes = new VariableScopes(tree, table);
    this.#requirements = new Requirements(table, this.#scopes);
  }

  write(tree: Tree, drafts: readonly DraftTransition[]): DataScript {
    const endingAt = subProcessEndings(drafts);
    const steps = drafts.map((draft) => Object.assign(this.#step(draft), endingAt(draft)));
    const performers = performersOf(tree, this.#table, this.#scopes);
    const carried = tree.channels.flatMap((channel, message) => {
      const variables = carriedOn(channel);
      if (variables.length === 0) return [];
      const scopes = isInternal(channel) ? [this.#transit(channel)] : channel.senders.map(this.#scopes.at);
      return scopes.flatMap((scope) => variables.map((variable) => ({ message, scope, variable })));
    });
    return {
      scopes: this.#scopes.all,
      declarations: this.#scopes.declarations,
      decisions: [...this.#decisions.keys()],
      choices: this.#requirements.choices,
      statements: this.#statements,
      steps,
      performers,
      carried,
    };
  }

  #step({ owner, silent, effects }: DraftTransition): DataScript['steps'][number] {
    const requirements = this.#requirements;
    const node = 'scope' in owner && !owner.isFrame ? owner : undefined;
    const statements: number[] = [];
    const flows: string[] = [];
    const demand = (required: readonly DataStatement[]): void => {
      for (const statement of required) statements.push(this.#add(statement));
    };
    if ('scope' in owner && !owner.scope.owner?.isFrame)
      demand(requirements.unfollowed(owner, 'rounds', [owner.part.data?.rounds]));
    // A case starts anew before the message that starts it brings anything.
    for (const { opens } of effects)
      if (opens?.instance && !opens.owner) statements.push(this.#opening(this.#scopes.inside(opens)));
    for (const { opens, begins, receives, loops } of effects) {
      if (loops?.isBefore && node) demand(requirements.looping(node, loops.goesOn));
      if (opens?.owner && !opens.owner.isFrame) statements.push(...this.#starting(opens.owner));
      if (begins && node) statements.push(...this.#starting(node));
      if (receives && node) statements.push(...this.#receiving(node, receives));
    }
    if (node && !silent && !effects.some(({ leaves }) => leaves === node)) statements.push(...this.#starting(node));
    for (const channel of effects.flatMap(({ sends }) => sends ?? []))
      if (node && isInternal(channel)) statements.push(...this.#sending(node, channel));
    const brokenOff = [
      ...effects.flatMap(({ cancels }) => cancels ?? []),
      ...effects.flatMap(({ leaves }) => (leaves && (silent || leaves !== owner) ? leaves : [])),
    ].flatMap(this.#breakingOff);
    // An event that interrupts occurs once its activity is over.
    const isCatch = node?.part.kind === 'boundary' || node?.part.kind === 'start';
    if (node && !silent) {
      const awaited = triggersOf(node.part).map(({ test }) => test);
      const adHoc = node.part.kind === 'activity' ? node.part.adHoc : undefined;
      statements.push(...this.#signalled(node), ...this.#signalling(node));
      demand(requirements.unfollowed(node, 'event', awaited));
      statements.push(...(isCatch ? brokenOff : []), ...this.#ending(node));
      demand(requirements.unfollowed(node, 'completion', [instancesOf(node)?.completionTest, adHoc?.completionTest]));
    }
    for (const { raises } of effects)
      if (node && raises) statements.push(...callsLeft(node, raises).filter(isForCamunda7).flatMap(this.#returning));
    statements.push(...brokenOff);
    for (const { chooses, loops, endsCount } of effects) {
      if (loops && !loops.isBefore && 'scope' in owner) demand(requirements.looping(owner, loops.goesOn));
      if (endsCount && 'scope' in owner)
        demand(requirements.unfollowed(owner, 'count', [instancesOf(owner)?.countTest]));
      if (!chooses) continue;
      demand(requirements.taking(chooses));
      flows.push(...chooses.taken.map(({ part }) => part.id));
    }
    statements.push(...effects.flatMap(({ along }) => along?.flatMap(this.#following) ?? []));
    const scope = 'scope' in owner ? this.#scopes.at(owner) : this.#scopes.inside(owner);
    return { scope, statements: [...new Set(statements)], flows, isSummary: owner.instance?.summary && true };
  }

  #sending(node: TreeNode, channel: Channel): number[] {
    const variables = [...carriedOn(channel), ...this.#crossings.takenFrom(node, channel.receivers)];
    return this.#dispatch(node, channel, copiesOf(variables, node));
  }

  #signalling(node: TreeNode): number[] {
    const catchers = this.#crossings.catchersOf(node);
    if (catchers.length === 0) return [];
    const { payload = [], signalsAll } = node.part.data ?? {};
    const [element, from] = [this.#table.elementOf(node), this.#scopes.at(node)];
    const all = signalsAll ? [this.#add({ kind: 'pass', element, from, to: this.#transit(node) })] : [];
    return [
      ...all,
      ...this.#dispatch(node, node, [...copiesOf(this.#crossings.takenFrom(node, catchers), node), ...payload]),
    ];
  }

  #dispatch(sender: TreeNode, carrier: Channel | TreeNode, writes: readonly DataWrite[]): number[] {
    return writes.map((write) => this.#assign(sender, write, this.#scopes.at(sender), this.#transit(carrier), true));
  }

  /** What a message carries becomes a variable of the same name where it arrives. */
  #receiving(node: TreeNode, channel: Channel): number[] {
    if (!isInternal(channel)) return [];
    const carried = carriedOn(channel);
    const unstated = this.#crossings.byCode(channel.senders[0].scope, node.scope, node, carried);
    return [...unstated, ...copiesOf(carried, node)].map((write) =>
      this.#assign(node, write, this.#transit(channel), this.#scopes.inside(node.scope), true),
    );
  }

  /** The mappings of a call, and what code or an unknown engine may pass besides. */
  #mapped(node: TreeNode, way: 'inputs' | 'outputs'): readonly DataWrite[] {
    const { inner, scope, part } = node;
    const call = part.data?.call;
    const stated = call?.[way] ?? [];
    if (!inner || !isCall(node) || !(call?.isOpen ?? scope.file.diagram.engine === 'none')) return stated;
    const [from, to] = way === 'inputs' ? [scope, inner] : [inner, scope];
    const named = stated.map(({ variable }) => variable);
    return [...this.#crossings.byCode(from, to, node, named), ...stated];
  }

  /** What only some of the throws set may stay as it is. */
  #signalled(node: TreeNode): number[] {
    const [element, to] = [this.#table.elementOf(node), this.#scopes.inside(node.scope)];
    const sent = this.#crossings.throwersTo(node).map((thrower) => {
      const { payload = [], signalsAll } = thrower.part.data ?? {};
      const named = payload.map(({ variable }) => variable);
      const unstated = signalsAll ? [] : this.#crossings.byCode(thrower.scope, node.scope, node, named);
      return { thrower, signalsAll, writes: [...unstated, ...copiesOf(named, node)] };
    });
    const isShared = new Set(sent.map(({ thrower }) => this.#crossings.carrierOf(thrower))).size === 1;
    const isSure = (sets: (own: (typeof sent)[number]) => unknown): boolean => isShared && sent.every(sets);
    return sent.flatMap(({ thrower, signalsAll, writes }) => {
      if (writes.length === 0 && !signalsAll) return [];
      const from = this.#transit(thrower);
      const all = signalsAll
        ? [this.#add({ kind: 'pass', element, from, to, isOptional: !isSure((own) => own.signalsAll) })]
        : [];
      const named = writes.map((write) => {
        const isOptional = !isSure((own) =>
          own.writes.some(({ variable }) => dottedName(variable) === dottedName(write.variable)),
        );
        return this.#assign(node, { ...write, isOptional }, from, to);
      });
      return [...all, ...named];
    });
  }

  #transit(carrier: Channel | TreeNode): number {
    return this.#scopes.inTransit(this.#crossings.carrierOf(carrier));
  }

  /** What a value that code or a person chooses is computed from: all that the node is given. */
  #givenTo(node: TreeNode): VariableUse[] {
    const { reads = [], call } = node.part.data ?? {};
    const passed = variablesRead(...(call?.inputs.flatMap(expressionOf) ?? []));
    return [
      ...reads.map(({ variable }) => variable),
      ...passed,
      ...this.#crossings.inheritedBy(node),
      ...this.#crossings.arrivalsAt(node).flat(),
    ];
  }

  #output(node: TreeNode, write: DataWrite, from?: number): number {
    const { at, afterwards, inside } = this.#scopes;
    // What a form or code sets stops at the first scope that has its name, which an input mapping makes the node's own.
    const isCaught =
      PROPAGATED.has(write.how) &&
      node.part.data?.inputs.some(({ isLocal, variable }) => isLocal && variable.name === write.variable.name);
    const to = write.isLocal || isCaught ? afterwards(node) : inside(node.scope);
    // A result is made from what the node was given, and a mapping from the results too.
    return this.#assign(node, write, from ?? (write.isLocal || !write.value ? at : afterwards)(node), to);
  }

  #assign(node: TreeNode, write: DataWrite, from: number, to: number, isAtStart?: true): number {
    const { variable, value, declared, isOptional, isChange, branching, readsAll, how } = write;
    const reads = value ? [] : this.#givenTo(node);
    const where = { element: this.#table.elementOf(node), from, to, offset: node.offset };
    const plain: DataAssignment = {
      kind: 'assign',
      ...where,
      variable,
      reads,
      declared,
      isOptional,
      isAtStart,
      ...(readsAll && { readsAll }),
      ...(isChange && { isChange }),
      ...(branching && { branching }),
      via: CARRIERS[how],
    };
    if (value?.kind !== 'decision') return this.#add({ ...plain, value });
    if (!this.#decisions.has(value.decision)) this.#decisions.set(value.decision, this.#decisions.size);
    return this.#add({ ...plain, column: { decision: this.#decisions.get(value.decision)!, output: value.output } });
  }

  #add(statement: DataStatement): number {
    return this.#statements.push(statement) - 1;
  }
}

function isForCamunda7({ scope }: TreeNode): boolean {
  return scope.file.diagram.engine === 'camunda-7';
}

/** The calls between a throw and its catch, innermost first. Camunda 7 maps their outputs, as if they had completed. */
function callsLeft({ scope }: TreeNode, catcher: TreeNode): TreeNode[] {
  const { owner } = scope;
  if (!owner || scope === (catcher.host ?? catcher.scope.owner)!.scope) return [];
  return [...(isCall(owner) && !owner.isFrame ? [owner] : []), ...callsLeft(owner, catcher)];
}

function copiesOf(variables: readonly VariableUse[], { part }: TreeNode): DataWrite[] {
  const distinct = new Map(variables.map((variable) => [dottedName(variable), variable]));
  return [...distinct.values()].map((variable) => ({ variable, value: variable, how: 'message', site: part }));
}

function instancesOf({ part }: TreeNode): MultiInstance | undefined {
  return part.kind === 'activity' && part.loop?.kind === 'multi-instance' ? part.loop : undefined;
}
