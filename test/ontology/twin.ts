import { NOTHING, THING } from './entailment.ts';

/**
 * The class names that hold of a member of `start`, or undefined if there can be none. It builds the least model: it applies
 * every axiom to every element until nothing changes, with one witness for each existential.
 */
export function naiveSubsumers(axioms, start, individuals) {
  let facts = new Set([`is query ${start}`]);
  const elements = new Set(['query', ...individuals]);
  const merged = new Map();
  const find = (element) => (merged.has(element) ? find(merged.get(element)) : element);
  const has = (...words) => facts.has(words.map(find).join(' '));
  const add = (...words) => facts.add(words.map(find).join(' '));
  const isIn = (x, term) => {
    if (typeof term === 'string') return term === THING || has('is', x, term);
    const [first, second] = term.args;
    if (term.head === 'ObjectIntersectionOf') return term.args.every((part) => isIn(x, part));
    if (term.head === 'ObjectOneOf') return find(x) === find(first);
    // A witness stands for many elements, so its link to itself need not be a loop.
    if (term.head === 'ObjectHasSelf')
      return has('loop', first, x) || (individuals.includes(find(x)) && has(first, x, x));
    return [...elements].some((y) => has(first, x, y) && isIn(y, second));
  };
  const put = (x, term) => {
    if (typeof term === 'string') return add('is', x, term);
    const [first, second] = term.args;
    if (term.head === 'ObjectIntersectionOf') return term.args.forEach((part) => put(x, part));
    if (term.head === 'ObjectHasSelf') return add('loop', first, x) && add(first, x, x);
    if (term.head === 'ObjectOneOf') {
      if (find(x) !== find(first)) merged.set(find(x), find(first));
      return (facts = new Set([...facts].map((fact) => fact.split(' ').map(find).join(' '))));
    }
    const witness = JSON.stringify(term);
    elements.add(witness);
    add(first, x, witness);
    put(witness, second);
  };
  const state = () => `${facts.size} ${merged.size}`;
  for (let before; before !== state();) {
    before = state();
    for (const { head, args } of axioms) {
      const [first, second] = args;
      for (const x of elements) {
        if (head === 'SubClassOf' && isIn(x, first)) put(x, second);
        if (head === 'DisjointClasses' && isIn(x, first) && isIn(x, second)) put(x, NOTHING);
        if (head === 'SubObjectPropertyOf' && has('loop', first, x)) add('loop', second, x);
        for (const y of head.includes('Property') ? [...elements] : []) {
          if (head === 'ObjectPropertyRange' && has(first, x, y)) put(y, second);
          if (head !== 'SubObjectPropertyOf') continue;
          const [r, s] = first.args ?? [];
          if (s ? [...elements].some((z) => has(r, x, z) && has(s, z, y)) : has(first, x, y)) add(second, x, y);
        }
      }
    }
  }
  return [...elements].some((x) => has('is', x, NOTHING)) ? undefined : (name) => isIn('query', name);
}
