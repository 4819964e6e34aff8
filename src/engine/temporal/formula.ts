/** `next` is weak: it holds where no position follows. `all` and `some` are the path quantifiers A and E. */
export type Unary = 'not' | 'next' | 'strong-next' | 'eventually' | 'always' | 'all' | 'some';
export type Binary = 'implies' | 'iff' | 'until' | 'weak-until' | 'release';
export type Operator = Unary | Binary | 'and' | 'or' | 'true' | 'false' | 'last';

/** A formula of CTL*, and so of LTL or plain logic. Parts may be shared, so walk it with `foldFormula`. */
export type Formula<Atom> =
  | { readonly kind: 'atom'; readonly atom: Atom }
  | { readonly kind: Operator; readonly operands: readonly Formula<Atom>[] };

export function atomic<Atom>(atom: Atom): Formula<Atom> {
  return { kind: 'atom', atom };
}

export function apply<Atom>(kind: Operator, ...operands: Formula<Atom>[]): Formula<Atom> {
  return { kind, operands };
}

/** Computes a value from the leaves up, once for each shared part. */
export function foldFormula<Atom, Value>(
  formula: Formula<Atom>,
  atAtom: (atom: Atom) => Value,
  atOperator: (kind: Operator, operands: Value[]) => Value,
): Value {
  const known = new Map<Formula<Atom>, Value>();
  const fold = (part: Formula<Atom>): Value => {
    if (!known.has(part)) {
      known.set(part, part.kind === 'atom' ? atAtom(part.atom) : atOperator(part.kind, part.operands.map(fold)));
    }
    return known.get(part)!;
  };
  return fold(formula);
}

export function mapAtoms<From, To>(formula: Formula<From>, replace: (atom: From) => Formula<To>): Formula<To> {
  return foldFormula(formula, replace, (kind, operands) => ({ kind, operands }));
}

export function atomsOf<Atom>(formula: Formula<Atom>): Atom[] {
  const atoms: Atom[] = [];
  foldFormula(
    formula,
    (atom) => atoms.push(atom),
    () => 0,
  );
  return atoms;
}

/** What stands under the leading negations, and whether they are odd in number. */
export function underNegations<Atom>(formula: Formula<Atom>): { part: Formula<Atom>; isNegated: boolean } {
  let [part, isNegated] = [formula, false];
  while (part.kind === 'not') [part, isNegated] = [part.operands[0], !isNegated];
  return { part, isNegated };
}

const CONNECTIVES: ReadonlySet<Operator> = new Set(['true', 'false', 'not', 'and', 'or', 'implies', 'iff'] as const);

export function isCondition<Atom>(formula: Formula<Atom>): boolean {
  return foldFormula<Atom, boolean>(
    formula,
    () => true,
    (kind, operands) => CONNECTIVES.has(kind) && !operands.includes(false),
  );
}

/** Turns a formula without temporal operators into a function, given one for each atom. */
export function compileCondition<Atom, State>(
  formula: Formula<Atom>,
  compileAtom: (atom: Atom) => (state: State) => boolean,
): (state: State) => boolean {
  return foldFormula(formula, compileAtom, (kind, operands) => {
    const [left, right] = operands;
    switch (kind) {
      case 'true':
      case 'false':
        return () => kind === 'true';
      case 'not':
        return (state) => !left(state);
      case 'and':
        return (state) => operands.every((operand) => operand(state));
      case 'or':
        return (state) => operands.some((operand) => operand(state));
      case 'implies':
        return (state) => !left(state) || right(state);
      case 'iff':
        return (state) => left(state) === right(state);
      default:
        throw new Error(`A condition holds the temporal operator ${kind}`);
    }
  });
}

export function uses<Atom>(formula: Formula<Atom>, kinds: readonly Operator[]): boolean {
  return foldFormula<Atom, boolean>(
    formula,
    () => false,
    (kind, operands) => kinds.includes(kind) || operands.includes(true),
  );
}
