import fc from 'fast-check';

// The operational semantics and the models of CSP, straight from Roscoe's "Understanding Concurrent Systems".
// A term is an array: an operator, then its operands. A move is a pair of an event and a term.

const EVENTS = ['a', 'b', 'c'];
const [TAU, TICK] = ['τ', '✓'];
const ENDED = ['ended'];

function moves(term, definitions) {
  const [operator, p, q, set, other] = term;
  const of = (operand) => moves(operand, definitions);
  const left = (next) => [operator, next, q, set, other];
  const right = (next) => [operator, p, next, set, other];
  const together = (events) =>
    of(p).flatMap(([e, x]) =>
      of(q).flatMap(([f, y]) => (e === f && events.includes(e) ? [[e, [operator, x, y, set, other]]] : [])),
    );
  const parallel = (isLeftAlone, isRightAlone, joint) => {
    if (p[0] === 'ended' && q[0] === 'ended') return [[TICK, ENDED]];
    const alone = (operand, isAlone, put) =>
      of(operand).flatMap(([e, next]) =>
        e === TICK ? [[TAU, put(ENDED)]] : e === TAU || isAlone(e) ? [[e, put(next)]] : [],
      );
    return [...alone(p, isLeftAlone, left), ...alone(q, isRightAlone, right), ...joint];
  };
  const deciding = (operand, put) =>
    of(operand).flatMap(([e, next]) => (set.includes(e) ? [] : [[e, e === TAU ? put(next) : next]]));
  const inside = (change) => of(p).flatMap(([e, next]) => (e === TICK ? [[e, ENDED]] : change(e, next)));
  switch (operator) {
    case 'STOP':
    case 'ended':
      return [];
    case 'SKIP':
      return [[TICK, ENDED]];
    case 'DIV':
      return [[TAU, term]];
    case 'call':
      return of(definitions[p]);
    case '->':
      return [[p, q]];
    case '|~|':
      return [
        [TAU, p],
        [TAU, q],
      ];
    case '[+':
      return [...deciding(p, left), ...deciding(q, right), ...together(set)];
    case '/+':
      return [
        ...inside((e, next) => (set.includes(e) ? [] : [[e, left(next)]])),
        ...deciding(q, right),
        ...together(set),
      ];
    case '[>':
      return [[TAU, q], ...of(p).map(([e, next]) => [e, e === TAU ? left(next) : next])];
    case ';':
      return of(p).map(([e, next]) => (e === TICK ? [TAU, q] : [e, left(next)]));
    case '|>':
      return inside((e, next) => [[e, set.includes(e) ? q : left(next)]]);
    case '\\':
      return inside((e, next) => [[set.includes(e) ? TAU : e, left(next)]]);
    case '[[':
      return inside((e, next) => (e === q ? set : [e]).map((image) => [image, left(next)]));
    case 'prioritise': {
      const isUrgent = of(p).some(([e]) => e === TAU || e === TICK);
      return inside((e, next) => (isUrgent && set.includes(e) ? [] : [[e, left(next)]]));
    }
    case '[|': {
      const isAlone = (e) => !set.includes(e);
      return parallel(isAlone, isAlone, together(set));
    }
    case '||':
      return parallel(
        (e) => set.includes(e) && !other.includes(e),
        (e) => other.includes(e) && !set.includes(e),
        together(set.filter((e) => other.includes(e))),
      );
    case '<->': {
      const joint = of(p).flatMap(([e, x]) =>
        of(q).flatMap(([f, y]) => (e === set && f === other ? [[TAU, [operator, x, y, set, other]]] : [])),
      );
      return parallel(
        (e) => e !== set,
        (e) => e !== other,
        joint,
      );
    }
    default:
      return of(p);
  }
}

function text([operator, p, q, set, other]) {
  const braced = (events) => `{${events.join(', ')}}`;
  const infix = (symbol) => `(${text(p)} ${symbol} ${text(q)})`;
  switch (operator) {
    case 'STOP':
    case 'SKIP':
    case 'DIV':
      return operator;
    case 'call':
      return `P${p}`;
    case '->':
      return `(${p} -> ${text(q)})`;
    case '|~|':
    case '[>':
    case ';':
      return infix(operator);
    case '[+':
      return infix(set.length > 0 ? `[+ ${braced(set)} +]` : '[]');
    case '/+':
      return infix(set.length > 0 ? `/+ ${braced(set)} +\\` : '/\\');
    case '|>':
      return infix(`[| ${braced(set)} |>`);
    case '[|':
      return infix(set.length > 0 ? `[| ${braced(set)} |]` : '|||');
    case '||':
      return infix(`[${braced(set)} || ${braced(other)}]`);
    case '<->':
      return infix(`[${set} <-> ${other}]`);
    case '\\':
      return `(${text(p)} \\ ${braced(set)})`;
    case '[[':
      return `(${text(p)} [[${set.map((image) => `${q} <- ${image}`).join(', ')}]])`;
    case 'prioritise':
      return `prioritise(${text(p)}, <{}, ${braced(set)}>)`;
    default:
      return `${operator}(${text(p)})`;
  }
}

export const COMPRESSIONS = [
  'normal',
  'sbisim',
  'wbisim',
  'dbisim',
  'diamond',
  'explicate',
  'tau_loop_factor',
  'model_compress',
];

/** `claims` gets a name for each term. */
export function scriptOf(definitions, terms, claims) {
  return [
    `channel ${EVENTS.join(', ')}`,
    `transparent prioritise, ${COMPRESSIONS.join(', ')}`,
    ...definitions.map((definition, index) => `P${index} = ${text(definition)}`),
    ...terms.map((term, index) => `T${index} = ${text(term)}`),
    ...claims(...terms.map((_, index) => `T${index}`)).map((claim) => `assert ${claim}`),
  ].join('\n');
}

const event = fc.constantFrom(...EVENTS);
const events = fc.subarray(EVENTS);
const node = (...parts) => fc.tuple(...parts.map((part) => (part instanceof fc.Arbitrary ? part : fc.constant(part))));
const call = node('call', fc.nat(2));
const end = fc.oneof({ weight: 6, arbitrary: call }, node('STOP'), { weight: 2, arbitrary: node('SKIP') });
const step = node('->', event, fc.oneof(end, node('->', event, end)));

export const definitions = fc.array(
  fc.oneof(step, node('[+', step, step, []), node('|~|', step, step), node('[>', step, step)),
  { minLength: 3, maxLength: 3 },
);

export function terms(depth, functions = []) {
  if (depth === 0) return fc.oneof({ weight: 12, arbitrary: end }, { weight: 8, arbitrary: step }, node('DIV'));
  const p = terms(depth - 1, functions);
  const sometimes = fc.oneof(fc.constant([]), events);
  const plain = fc.oneof(
    p,
    node('->', event, p),
    node(fc.constantFrom('|~|', '[>', ';'), p, p),
    node(fc.constantFrom('[+', '/+', '|>'), p, p, sometimes),
    node('[|', p, p, events),
    node('||', p, p, events, events),
    node('<->', p, p, event, event),
    node('\\', p, 0, events),
    node('[[', p, event, fc.subarray(EVENTS, { minLength: 1 })),
    node('prioritise', p, 0, events),
  );
  return functions.length === 0 ? plain : fc.oneof(plain, node(fc.constantFrom(...functions), plain));
}

/** Networks of several components, with some events hidden. */
export const networks = fc
  .tuple(
    fc.array(fc.tuple(terms(1), fc.subarray(EVENTS, { maxLength: 1 }), events), { minLength: 3, maxLength: 3 }),
    events,
  )
  .map(([members, hidden]) => [
    '\\',
    members.reduce(
      (rest, [member, shared, own]) => [
        '[|',
        rest,
        ['\\', member, 0, own.filter((e) => !shared.includes(e)).slice(0, 1)],
        shared,
      ],
      ['SKIP'],
    ),
    0,
    hidden.slice(0, 2),
  ]);

/** States are numbers for terms. */
export class Naive {
  #numbers = new Map();
  #terms = [];
  #moves = new Map();

  constructor(definitions) {
    this.definitions = definitions;
  }

  moves(state) {
    if (!this.#moves.has(state)) {
      this.#moves.set(
        state,
        moves(this.#terms[state], this.definitions).map(([e, next]) => [e, this.#state(next)]),
      );
    }
    return this.#moves.get(state);
  }

  #state(term) {
    const key = JSON.stringify(term);
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.#terms.push(term) - 1);
    return this.#numbers.get(key);
  }

  /** Whether the naive methods can cope with these terms. */
  isSmall(...terms) {
    const all = new Set(terms.map((term) => this.#state(term)));
    for (const state of all) for (const [, next] of this.moves(state)) if (all.add(next).size > 150) return false;
    return true;
  }

  closure(states) {
    const all = new Set(states);
    for (const state of all) for (const [e, next] of this.moves(state)) if (e === TAU) all.add(next);
    return [...all].sort((x, y) => x - y);
  }

  after(states, event) {
    return this.closure(
      states.flatMap((state) => this.moves(state).flatMap(([e, next]) => (e === event ? [next] : []))),
    );
  }

  diverges(states) {
    let left = new Set(states);
    for (let size; size !== left.size;) {
      size = left.size;
      left = new Set([...left].filter((state) => this.moves(state).some(([e, next]) => e === TAU && left.has(next))));
    }
    return left.size > 0;
  }

  /** Undefined if the state is not seen to refuse. */
  acceptance(state) {
    const offered = this.moves(state).map(([e]) => e);
    if (offered.includes(TICK)) return [TICK];
    return offered.includes(TAU) ? undefined : offered;
  }

  /** The states of a set that can refuse all that `offered` leaves out. */
  refusing(states, offered) {
    return states.filter((state) => this.acceptance(state)?.every((e) => offered.includes(e)));
  }

  statesAfter(term, trace) {
    return trace.reduce((states, e) => this.after(states, e), this.closure([this.#state(term)]));
  }

  refines(spec, process, model) {
    const pending = new Set([JSON.stringify([spec, process].map((term) => this.statesAfter(term, [])))]);
    for (const key of pending) {
      const [allowed, states] = JSON.parse(key);
      if (states.length === 0 || (model.endsWith('D') && this.diverges(allowed))) continue;
      if (allowed.length === 0 || (model.endsWith('D') && this.diverges(states))) return false;
      for (const e of [...EVENTS, TICK]) pending.add(JSON.stringify([this.after(allowed, e), this.after(states, e)]));
      for (const state of model === 'T' ? [] : states) {
        const offered = this.acceptance(state);
        if (!offered) continue;
        const matching = this.refusing(allowed, offered);
        if (matching.length === 0) return false;
        for (const e of offered) {
          if (model[0] === 'V' && this.after(matching, e).length === 0) return false;
          if (model[0] === 'R') pending.add(JSON.stringify([this.after(matching, e), this.after([state], e)]));
        }
      }
    }
    return true;
  }

  /** For each trace, the states after it. */
  #reachable(term) {
    const seen = new Set([JSON.stringify(this.statesAfter(term, []))]);
    for (const key of seen) for (const e of [...EVENTS, TICK]) seen.add(JSON.stringify(this.after(JSON.parse(key), e)));
    return Array.from(seen, (key) => JSON.parse(key));
  }

  isDivergenceFree(term) {
    return !this.#reachable(term).some((states) => this.diverges(states));
  }

  isDeadlockFree(term) {
    const ended = this.#state(ENDED);
    return this.#reachable(term)
      .flat()
      .every((state) => state === ended || this.moves(state).length > 0);
  }

  isDeterministic(term) {
    return this.#reachable(term).every((states) =>
      [...EVENTS, TICK].every(
        (e) =>
          this.after(states, e).length === 0 || states.every((state) => this.acceptance(state)?.includes(e) ?? true),
      ),
    );
  }
}
