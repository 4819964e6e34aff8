import { groupBy } from '../../../base/collections.ts';
import { type DataDeclaration, type DataScope, STORES } from '../../data/script.ts';
import { variablesRead } from '../../expression/expression.ts';
import type { SideTable } from '../meaning/side-table.ts';
import { type DataWrite, expressionOf } from '../parsed-data.ts';
import { type BpmnFile, cached, type Channel, isCall, type Tree, type TreeNode, type TreeScope } from '../tree/tree.ts';

/** The engines' scopes of variables, each made and numbered when first asked for. */
export class VariableScopes {
  readonly #table: SideTable;
  readonly #stores: string[] = [];
  readonly all: DataScope[] = [{ names: this.#stores, original: STORES }];
  readonly #transits = new Map<Channel | TreeNode, number>();
  readonly #originals = new Map<object, number>();
  readonly declarations: DataDeclaration[] = [];
  readonly #declaredIn = cached(({ diagram }: BpmnFile) =>
    groupBy(diagram.variables?.declarations ?? [], ({ scope }) => scope),
  );
  readonly inside = cached((scope: TreeScope): number => {
    const { owner, part } = scope;
    if (owner?.isFrame) return this.inside(owner.scope);
    if (owner && !isCall(owner)) return this.at(owner);
    return this.#addScope(part, undefined, [], scope, owner);
  });
  /** The node's own scope, if it has variables; otherwise the one around it. */
  readonly at = cached((node: TreeNode): number => {
    const { part, scope, isFrame } = node;
    const around = this.inside(scope);
    const locals = localNames(part.data?.inputs);
    if (isFrame || (locals.length === 0 && !this.#declaredIn(scope.file).has(part.id))) return around;
    return this.#addScope(part, around, locals, scope, node);
  });
  /** With the local variables that the node makes as it ends. Until then their names mean those around it. */
  readonly afterwards = cached((node: TreeNode): number => {
    const { data } = node.part;
    const [parent, given] = [this.at(node), localNames(data?.inputs)];
    const names = [...new Set(localNames(data?.writes))].filter((name) => !given.includes(name));
    if (node.isFrame || names.length === 0) return parent;
    if (!this.#originals.has(data!)) this.#originals.set(data!, this.all.length);
    const element = this.#table.elementOf(node);
    return this.all.push({ parent, names, original: this.#originals.get(data!)!, element }) - 1;
  });

  constructor(tree: Tree, table: SideTable) {
    this.#table = table;
    for (const file of new Set(tree.nodes.map(({ scope }) => scope.file)))
      this.#stores.push(...this.#declare(STORES, file, '', file === tree.file ? undefined : 0));
  }

  /** Holds what a message or signal carries from when it is sent, since the sender may change its own before that arrives. */
  inTransit(carrier: Channel | TreeNode): number {
    if (!this.#transits.has(carrier)) {
      const sender = 'senders' in carrier ? carrier.senders[0] : carrier;
      const original = this.#transits.get(carrier.original ?? carrier) ?? this.all.length;
      this.#transits.set(carrier.original ?? carrier, original).set(carrier, this.all.length);
      this.all.push({ names: [], original, element: this.#table.elementOf(sender) });
    }
    return this.#transits.get(carrier)!;
  }

  /** An input mapping sees the local variables of those before it, and no others. */
  sourceOf(node: TreeNode, input: number): number {
    const { inputs } = node.part.data!;
    const made = new Set(localNames(inputs.slice(0, input)));
    const seesLocal = variablesRead(...expressionOf(inputs[input])).some(({ name }) => made.has(name));
    return seesLocal ? this.at(node) : this.inside(node.scope);
  }

  #addScope(
    part: { readonly id: string },
    parent: number | undefined,
    locals: readonly string[],
    { file }: TreeScope,
    owner?: TreeNode,
  ): number {
    const index = this.all.length;
    if (!this.#originals.has(part)) this.#originals.set(part, index);
    const names = [...new Set([...locals, ...this.#declare(index, file, part.id, owner?.offset)])];
    const element = owner && this.#table.elementOf(owner);
    return this.all.push({ parent, names, original: this.#originals.get(part)!, element }) - 1;
  }

  /** Gives the names. `offset` stands in for a position that may lie in another file. */
  #declare(scope: number, file: BpmnFile, id: string, offset: number | undefined): string[] {
    return (this.#declaredIn(file).get(id) ?? []).map(({ name, kind, declared, initial, site }) => {
      const start = initial?.kind === 'constant' ? initial.value : undefined;
      this.declarations.push({
        scope,
        name,
        kind: kind === 'property' ? 'variable' : kind,
        declared,
        initial: start,
        offset: offset ?? site.offset,
      });
      return name;
    });
  }
}

function localNames(writes: readonly DataWrite[] = []): string[] {
  return writes.flatMap(({ variable, isLocal }) => (isLocal ? [variable.name] : []));
}
