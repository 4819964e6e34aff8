import { closure } from '../../../base/collections.ts';
import type { Definition, Expression, ModuleDeclaration, Signature } from '../syntax/tree.ts';
import type { Type } from '../types/type.ts';

/** What a name stands for. A `variable` is bound by a pattern; a `local` is defined in a `let`. */
export interface Binding {
  readonly kind: 'variable' | 'local' | 'global' | 'builtin' | 'module';
  /** With the modules that it is in. */
  readonly name: string;
  readonly id: number;
  /** Where it is bound. */
  readonly start: number;
  isHidden?: boolean;
  definition?: Definition;
  signature?: Signature;
  type?: Type;
  module?: Module;
}

export interface Module {
  readonly declaration: ModuleDeclaration;
  /** Where it was declared. */
  readonly outer: Scope;
  /** A module with parameters has members only in its instances. */
  members?: Scope;
}

/** Inside a Timed section: the clock event, and the function that tells how long an event takes. */
export interface Timing {
  readonly tock: Expression;
  readonly duration?: Binding;
}

export class Scope {
  readonly parent: Scope | undefined;
  readonly bindings = new Map<string, Binding>();
  timing: Timing | undefined;

  constructor(parent?: Scope) {
    this.parent = parent;
    this.timing = parent?.timing;
  }

  /** Follows `A::B::name` through the exports of modules, or with `seesHidden` through all their names. */
  find(name: string, seesHidden = false): Binding | undefined {
    if (!name.includes(':')) return this.bindings.get(name) ?? this.parent?.find(name);
    const [first, ...path] = name.split('::');
    let binding = this.findModule(first);
    for (const step of path) {
      const members = binding?.module?.members;
      binding = members?.bindings.get(step);
      if (binding?.isHidden && !seesHidden && !this.#isIn(members!)) return undefined;
    }
    return binding;
  }

  /** A value of the same name does not hide a module. */
  findModule(name: string): Binding | undefined {
    const binding = this.bindings.get(name);
    return binding?.kind === 'module' ? binding : this.parent?.findModule(name);
  }

  #isIn(scope: Scope): boolean {
    return this === scope || (this.parent !== undefined && this.parent.#isIn(scope));
  }

  /** Every name that can be written here without a module's name before it. */
  visible(): Map<string, Binding> {
    return new Map([...(this.parent?.visible() ?? []), ...this.bindings]);
  }
}

/** These definitions and all that they use, directly or not. */
export function withUsed(roots: Iterable<Definition>): Set<Definition> {
  return closure(roots, ({ uses }) => [...uses].flatMap(({ definition }) => definition ?? []));
}

/** Whether the name, in a pattern, stands for itself. */
export function isConstant(binding: Binding): boolean {
  if (binding.kind === 'builtin') return binding.name === 'True' || binding.name === 'False';
  return binding.definition?.kind === 'constructor';
}
