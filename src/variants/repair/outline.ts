import { closure, groupBy } from '../../base/collections.ts';

/** A task, event or gateway; a transition or place. */
export interface OutlineNode {
  readonly id: string;
  readonly name: string;
  /** A gateway, event or invisible transition with no name of its own. Its id tells the user nothing. */
  readonly isAnonymous?: boolean;
  /** The id of the process or sub-process that it lies in. */
  readonly scope: string;
  /** Whether a case may take some of its ways out and not others. */
  readonly chooses: boolean;
  /** Whether a case may take several of its ways out at once. */
  readonly forks?: boolean;
  /** An event sets it off, at any time while its scope runs. */
  readonly isTriggered?: boolean;
  /** Whether it waits for all its ways in. */
  readonly synchronises: boolean;
  readonly isStep: boolean;
  readonly isMovable: boolean;
  /** Whether its cover can be put in a loop, or be broken off. */
  readonly canRepeat?: boolean;
  /** Whether it could have a boundary event. */
  readonly isActivity?: boolean;
  /** The activity of a boundary event. */
  readonly host?: string;
  /** A sub-process that an event sets off, and that ends all else in its scope. */
  readonly isHandler?: boolean;
  /** It ends all that runs in its scope. */
  readonly terminates?: boolean;
  /** Whether it sets what it writes each time that it runs. */
  readonly overwrites?: boolean;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** What even a cover of it would write, through the form or mappings that it shares. */
  readonly alwaysWrites?: readonly string[];
}

interface OutlineLink {
  readonly id: string;
  readonly source: string;
  readonly target: string;
}

export interface OutlineFlow extends OutlineLink {
  /** Whether a step can be put on it. */
  readonly isOpen: boolean;
  readonly name?: string;
}

export interface OutlineMessage extends OutlineLink {
  readonly name: string;
}

/** The nodes between a choice and the point where its ways meet again. In a loop, that includes the choice. */
export interface ChoiceRegion {
  readonly choice: string;
  readonly nodes: ReadonlySet<string>;
}

/** Before the start events of a scope, which are a choice too. */
const entryOf = (scope: string): string => `\0entry ${scope}`;
const [ROOT, SINK] = ['\0root', '\0sink'];

/** A way from one node to another that is no flow of the file. */
export function closedFlow(source: string, target: string): OutlineFlow {
  return { id: `\0${source}\0${target}`, source, target, isOpen: false };
}

/** The shape of a process, whatever its notation: enough to guess at repairs, which the checks then judge. */
export class Outline {
  readonly nodes: ReadonlyMap<string, OutlineNode>;
  readonly flows: ReadonlyMap<string, OutlineFlow>;
  readonly messages: readonly OutlineMessage[];
  /** Each node after those that lead to it, loops aside. */
  readonly order: readonly string[];
  readonly #into: Map<string, OutlineFlow[]>;
  readonly #from: Map<string, OutlineFlow[]>;
  /** Over nodes and flows alike: the nearest that is on every way there, and on every way on. */
  readonly #dominator: Map<string, string>;
  readonly #postDominator: Map<string, string>;
  readonly #later = new Map<string, Set<string>>();
  #regions: ChoiceRegion[] | undefined;

  constructor(nodes: readonly OutlineNode[], flows: readonly OutlineFlow[], messages: readonly OutlineMessage[]) {
    const all = [...flows, ...nodes.flatMap(({ id, host }) => (host === undefined ? [] : closedFlow(host, id)))];
    const entered = new Set(all.map(({ target }) => target));
    for (const { id, scope } of nodes) if (!entered.has(id)) all.push(closedFlow(entryOf(scope), id));
    const entries = [...new Set(nodes.map(({ scope }) => scope))].map((scope): OutlineNode => {
      const routing = { chooses: true, synchronises: false, isStep: false, isMovable: false, reads: [], writes: [] };
      return { id: entryOf(scope), name: '', isAnonymous: true, scope, ...routing };
    });
    this.nodes = new Map([...entries, ...nodes].map((node) => [node.id, node]));
    this.flows = new Map(all.map((flow) => [flow.id, flow]));
    this.messages = messages;
    this.#into = groupBy(all, ({ target }) => target);
    this.#from = groupBy(all, ({ source }) => source);

    const ends = nodes.filter(({ id }) => this.from(id).length === 0).map(({ id }) => id);
    const forwards = (id: string): string[] =>
      id === ROOT ? entries.map((entry) => entry.id) : this.#beside(id, 'target');
    const backwards = (id: string): string[] => (id === SINK ? ends : this.#beside(id, 'source'));
    const reached = reversePostorder(ROOT, forwards);
    this.order = reached.filter((id) => this.nodes.has(id));
    this.#dominator = dominators(reached, forwards);
    this.#postDominator = dominators(reversePostorder(SINK, backwards), backwards);
  }

  into(node: string): readonly OutlineFlow[] {
    return this.#into.get(node) ?? [];
  }

  from(node: string): readonly OutlineFlow[] {
    return this.#from.get(node) ?? [];
  }

  /** The nodes that can come after it, along at least one flow. */
  later(node: string): ReadonlySet<string> {
    const next = (id: string): string[] => this.from(id).map(({ target }) => target);
    if (!this.#later.has(node)) this.#later.set(node, closure(next(node), next));
    return this.#later.get(node)!;
  }

  /** The node, and the sub-processes around it. */
  around(node: string): string[] {
    const own = this.nodes.get(node);
    return own ? [node, ...this.around(own.scope)] : [];
  }

  /** Whether the value that a variable has on the flow may still be read: later, or by what runs meanwhile. */
  isLive(variable: string, flow: string): boolean {
    const isReader = (id: string): boolean => this.nodes.get(id)!.reads.includes(variable);
    if (!this.order.some(isReader)) return false;
    return this.#reachedBy(variable, flow).some(isReader) || this.#alongside(flow).some(isReader);
  }

  /** Whether that value may be read, or still be there when the case ends. */
  lasts(variable: string, flow: string): boolean {
    return this.isLive(variable, flow) || this.#reachedBy(variable, flow).some((id) => this.from(id).length === 0);
  }

  writersOf(variable: string): string[] {
    return this.order.filter((id) => this.nodes.get(id)!.writes.includes(variable));
  }

  /** The nodes from the flow on, up to those that set the variable anew. */
  #reachedBy(variable: string, flow: string): string[] {
    const { target } = this.flows.get(flow)!;
    const onward = (id: string): string[] => {
      const { overwrites, writes } = this.nodes.get(id)!;
      return overwrites && writes.includes(variable) ? [] : this.from(id).map((own) => own.target);
    };
    const outer = this.around(target).slice(1);
    return [...closure([target, ...outer.flatMap((id) => this.from(id).map((own) => own.target))], onward)];
  }

  isLiveAfter(variable: string, step: string): boolean {
    return this.from(step).some(({ id }) => this.isLive(variable, id));
  }

  /** The nodes that may run while a token is on the flow. */
  #alongside(flow: string): string[] {
    const { source, target } = this.flows.get(flow)!;
    const scopes = this.around(target).map((id) => this.nodes.get(id)!.scope);
    const forks = this.order.filter((id) => this.nodes.get(id)!.forks);
    const branches = forks.flatMap((fork) => {
      const inside = this.#regionOf(fork);
      const own = this.around(source).find((id) => id === fork || inside.has(id));
      return own === undefined ? [] : [...inside].filter((id) => id !== own && !this.#dominates(id, own));
    });
    const aside = this.order.filter((id) => {
      const { isTriggered, scope } = this.nodes.get(id)!;
      return isTriggered ? scopes.includes(scope) : this.processOf(id) !== scopes.at(-1);
    });
    return [...branches, ...aside];
  }

  #dominates(node: string, other: string): boolean {
    return closure([other], (id) => (this.#dominator.has(id) ? [this.#dominator.get(id)!] : [])).has(node);
  }

  /** Whether it has a boundary event. */
  isHost(node: string): boolean {
    return this.from(node).some(({ target }) => this.nodes.get(target)!.host !== undefined);
  }

  isStart(node: string): boolean {
    return this.into(node)[0]?.source === entryOf(this.nodes.get(node)!.scope);
  }

  processOf(node: string): string {
    return this.nodes.get(this.around(node).at(-1)!)!.scope;
  }

  isInLoop(node: string): boolean {
    return this.later(node).has(node);
  }

  /** The open flows that every way to the node takes, or every way on from it; the nearest first. */
  unavoidable(node: string, side: 'before' | 'after'): OutlineFlow[] {
    const parents = side === 'before' ? this.#dominator : this.#postDominator;
    const chain = closure([node], (id) => (parents.has(id) ? [parents.get(id)!] : []));
    return [...chain].flatMap((id) => this.flows.get(id) ?? []).filter(({ isOpen }) => isOpen);
  }

  /** Whether it lies on one of the ways from a choice. */
  isChosen(node: string): boolean {
    return this.around(node).some((id) => this.regions().some(({ nodes }) => nodes.has(id)));
  }

  /** The smallest first. */
  regions(): readonly ChoiceRegion[] {
    if (this.#regions) return this.#regions;
    const choices = this.order.filter((id) => this.nodes.get(id)!.chooses && this.from(id).length > 1);
    this.#regions = choices
      .map((choice) => ({ choice, nodes: this.#regionOf(choice) }))
      .sort((a, b) => a.nodes.size - b.nodes.size);
    return this.#regions;
  }

  #regionOf(split: string): Set<string> {
    const merge = this.#postDominator.get(split);
    const next = (id: string): string[] =>
      this.from(id).flatMap((flow) => (flow.id === merge || flow.target === merge ? [] : [flow.target]));
    return closure(next(split), next);
  }

  #beside(id: string, end: 'source' | 'target'): string[] {
    const flow = this.flows.get(id);
    return flow ? [flow[end]] : (end === 'target' ? this.from(id) : this.into(id)).map((own) => own.id);
  }
}

function reversePostorder(root: string, next: (id: string) => string[]): string[] {
  const [seen, finished] = [new Set([root]), [] as string[]];
  for (const stack = [{ id: root, rest: [...next(root)] }]; stack.length > 0;) {
    const id = stack.at(-1)!.rest.pop();
    if (id === undefined) finished.push(stack.pop()!.id);
    else if (!seen.has(id) && seen.add(id)) stack.push({ id, rest: [...next(id)] });
  }
  return finished.reverse();
}

/** Immediate dominators (Cooper, Harvey and Kennedy 2001). `order` is a reverse postorder, the root first. */
function dominators(order: readonly string[], next: (id: string) => string[]): Map<string, string> {
  const numbers = new Map(order.map((id, at) => [id, at]));
  const successors = order.map((id) => next(id).map((other) => numbers.get(other)!));
  const parents = order.map((_, at): number => (at === 0 ? 0 : -1));
  for (let isChanged = true; isChanged;) {
    isChanged = false;
    for (let from = 0; from < order.length; from++) {
      for (const to of successors[from]) {
        let [one, other] = [from, parents[to] < 0 ? from : parents[to]];
        while (one !== other) [one, other] = one > other ? [parents[one], other] : [one, parents[other]];
        isChanged ||= parents[to] !== one;
        parents[to] = one;
      }
    }
  }
  return new Map(order.slice(1).map((id, at) => [id, order[parents[at + 1]]]));
}
