import fc from 'fast-check';

// Random workflows as plain data, their text, and their meaning by enumeration. Nothing here comes from src.

const STATE = { R: 'A', S: 'AP', T: 'AA', U: 'P' };
const ORACLES = { O: 'A', Q: 'P' };
const SIGNATURES = { ...STATE, ...ORACLES };
const SORT = { x: 'A', y: 'A', z: 'A', c: 'A', xt: 'A', p: 'P' };

function atoms(relations, terms) {
  return Object.entries(relations).flatMap(([name, sorts]) =>
    tuples([...sorts].map((sort) => terms.filter((term) => SORT[term] === sort))).map((args) => ({ name, args })),
  );
}

function tuples(domains) {
  return domains.reduce((all, domain) => all.flatMap((tuple) => domain.map((item) => [...tuple, item])), [[]]);
}

function formula(relations, terms) {
  const agents = terms.filter((term) => SORT[term] === 'A');
  const atom = fc.constantFrom(...atoms(relations, terms));
  const leaf = fc.oneof(
    { weight: 8, arbitrary: atom },
    { weight: 3, arbitrary: atom.map((not) => ({ not })) },
    fc.constant({ and: [] }),
    fc.tuple(fc.constantFrom(...agents), fc.constantFrom(...agents)).map((equal) => ({ equal })),
    fc.tuple(fc.constantFrom(...agents), fc.constantFrom(...agents)).map((equal) => ({ not: { equal } })),
    fc.constantFrom(...atoms(STATE, [...terms, 'z'])).map((exists) => ({ exists })),
    fc.constantFrom(...atoms(STATE, [...terms, 'z'])).map((exists) => ({ not: { exists } })),
  );
  const two = fc.tuple(leaf, leaf);
  return fc.oneof(
    leaf,
    two.map((and) => ({ and })),
    two.map((and) => ({ and })),
    two.map((or) => ({ or })),
  );
}

function block(constants, relations = SIGNATURES) {
  return fc.constantFrom(['x'], ['x', 'p'], ['x', 'y'], ['p', 'x']).chain((variables) => {
    const terms = [...variables, ...constants];
    const statement = fc.record({
      guard: formula(relations, terms),
      adds: fc.constantFrom(true, true, true, false),
      tuple: fc.constantFrom(...atoms(STATE, terms)),
    });
    const statements = fc.oneof({ weight: 3, arbitrary: fc.tuple(statement) }, fc.tuple(statement, statement));
    return fc.record({ variables: fc.constant(variables), may: fc.boolean(), statements });
  });
}

export const workflows = fc.constantFrom([], [], ['c']).chain((constants) => {
  const some = fc.array(block(constants), { minLength: 1, maxLength: 2 });
  const choose = fc.tuple(some, some).map((branches) => ({ branches }));
  const loop = fc.oneof(some, fc.tuple(choose)).map((body) => ({ body }));
  return fc.record({
    parts: fc
      .tuple(
        block(constants),
        block(constants, ORACLES),
        fc.array(fc.oneof(block(constants), loop, choose), { minLength: 1, maxLength: 3 }),
      )
      .map(([first, second, rest]) => [first, second, ...rest]),
    released: fc.record({
      O: fc.oneof(formula(STATE, ['x', 'xt']), fc.constant({ equal: ['x', 'xt'] })),
      Q: formula(STATE, ['p', 'xt']),
    }),
    target: fc.constantFrom('R', 'S', 'T'),
    agents: fc.constantFrom('stubborn', 'causal', 1),
  });
});

export function textOf({ parts, released, target }) {
  const term = (name) => `${name}:${SORT[name]}`;
  const show = (f) => {
    if (f.name) return `${f.name}(${f.args.map(term)})`;
    if (f.not) return `!(${show(f.not)})`;
    if (f.equal) return f.equal.map(term).join(' = ');
    if (f.exists) return `(exists z:A. ${show(f.exists)})`;
    return `(${(f.and ?? f.or).map(show).join(f.and ? ' & ' : ' | ') || 'True'})`;
  };
  const sequence = (items) => items.map(part).join('\n');
  const part = ({ body, branches, may, variables, statements }) => {
    if (body) return `loop {\n${sequence(body)}\n}`;
    if (branches) return `choose ${branches.map((branch) => `{\n${sequence(branch)}\n}`).join(' or ')}`;
    const updates = statements.map(
      ({ guard, adds, tuple }) => `${show(guard)} -> ${tuple.name} ${adds ? '+=' : '-='} (${tuple.args.map(term)})`,
    );
    return `forall${may ? 'may' : ''} ${variables.map(term)}. ${updates.join('; ')}`;
  };
  return `Workflow
forall x:A,p:P False & O(x) & Q(p) -> R += (x); False -> S += (x,p); False -> T += (x,x); False -> U += (p)
${sequence(parts)}
Declassify
O(x): ${show(released.O)}
Q(p): ${show(released.Q)}
Target
${{ R: 'R(xt)', S: 'S(xt,p)', T: 'T(xt,y)' }[target]}
`;
}

/** Whether any two runs on this universe look different to an observer. */
export function leaksOn(workflow, sizes) {
  const elements = (sort) => Array.from({ length: sizes[sort] }, (_, element) => element);
  const everyone = ['A', 'P'].flatMap((sort) => elements(sort).map((element) => sort + element));
  const causalSets = { stubborn: [[]], causal: [everyone], 1: everyone.map((agent) => [agent]) }[workflow.agents];
  const places = textOf(workflow).includes('c:A') ? elements('A') : [0];
  return places.some((c) => causalSets.some((causal) => leaks(workflow, elements, { xt: 0, c }, causal)));
}

function leaks({ parts, released, target }, elements, constants, causal) {
  const bindings = (variables) =>
    tuples(variables.map((name) => elements(SORT[name]))).map((tuple) => ({
      ...constants,
      ...Object.fromEntries(variables.map((name, at) => [name, tuple[at]])),
    }));
  const key = ({ name, args }, env) => name + args.map((arg) => env[arg]).join('');
  const holds = (f, facts, env) => {
    if (f.name) return facts.includes(key(f, env));
    if (f.not) return !holds(f.not, facts, env);
    if (f.equal) return env[f.equal[0]] === env[f.equal[1]];
    if (f.exists) return elements('A').some((z) => holds(f.exists, facts, { ...env, z }));
    return f.and ? f.and.every((g) => holds(g, facts, env)) : f.or.some((g) => holds(g, facts, env));
  };
  const subsets = (items) => items.reduce((all, item) => [...all, ...all.map((set) => [...set, item])], [[]]);
  let found = false;

  const step = ({ variables, may, statements }, states) => {
    const envs = bindings(variables);
    const choice = { name: 'C', args: variables };
    const read = Object.keys(ORACLES).filter((name) => JSON.stringify(statements).includes(`"${name}"`));
    const reads = read.flatMap((name) => {
      const args = name === 'O' ? ['x'] : ['p'];
      return bindings(args).map((env) => ({ fact: key({ name, args }, env), name, env }));
    });
    const inputs = subsets([...reads.map(({ fact }) => fact), ...(may ? envs.map((env) => key(choice, env)) : [])]);
    const cache = new Map();
    const successors = (run) => {
      if (cache.has(run.join())) return cache.get(run.join());
      const results = inputs.map((input) => {
        const [before, after] = [[...run, ...input], new Set(run)];
        for (const { guard, adds, tuple } of statements) {
          for (const env of envs) {
            if ((!may || holds(choice, before, env)) && holds(guard, before, env))
              after[adds ? 'add' : 'delete'](key(tuple, env));
          }
        }
        return [...after].toSorted();
      });
      cache.set(run.join(), results);
      return results;
    };
    const next = new Map();
    for (const [one, two, informed] of states.values()) {
      const decider = (env) => SORT[variables[0]] + env[variables[0]];
      const isFree = (agent) => agent !== 'A0' && causal.includes(agent) && informed.includes(agent);
      const fixed = [
        ...reads
          .filter(({ name, env }) => [one, two].some((run) => holds(released[name], run, env)))
          .map(({ fact }) => fact),
        ...envs.filter((env) => !isFree(decider(env))).map((env) => key(choice, env)),
      ];
      const shared = inputs.map((input) => input.filter((fact) => fixed.includes(fact)).join());
      const [firsts, seconds] = [successors(one), successors(two)];
      firsts.forEach((a, i) =>
        seconds.forEach((b, j) => {
          if (shared[i] !== shared[j]) return;
          const differing = [...a.filter((fact) => !b.includes(fact)), ...b.filter((fact) => !a.includes(fact))];
          found ||= differing.some((fact) => fact.startsWith(`${target}0`));
          const now = [...new Set([...informed, ...differing.map((fact) => STATE[fact[0]][0] + fact[1])])].toSorted();
          next.set(`${a}|${b}|${now}`, [a, b, now]);
        }),
      );
      if (found) break;
    }
    return next;
  };

  const run = (items, start) =>
    items.reduce((states, part) => {
      if (found) return new Map();
      if (part.branches) return new Map(part.branches.flatMap((branch) => [...run(branch, states)]));
      if (!part.body) return step(part, states);
      const all = new Map(states);
      for (let fresh = states; fresh.size > 0;) {
        fresh = new Map([...run(part.body, fresh)].filter(([name]) => !all.has(name)));
        for (const [name, state] of fresh) all.set(name, state);
      }
      return all;
    }, start);
  run(parts, new Map([['||', [[], [], []]]]));
  return found;
}
