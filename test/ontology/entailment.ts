import { Budget } from '../../src/base/budget.ts';
import { Reasoner } from '../../src/models/ontology/reasoner.ts';
import { Rules } from '../../src/models/ontology/rules.ts';
import { compound, OWL } from '../../src/models/ontology/term.ts';

export const [THING, NOTHING] = [`${OWL}Thing`, `${OWL}Nothing`];

export const reasonerOf = (axioms) => new Reasoner(new Rules(axioms), new Budget());

/** Asks about any two expressions, by giving each a name. */
export function isBelow(axioms, narrow, wide) {
  const reasoner = reasonerOf([
    ...axioms,
    compound('SubClassOf', 'narrow', narrow),
    compound('SubClassOf', wide, 'wide'),
  ]);
  return reasoner.subsumers([reasoner.concepts.of('narrow')])?.has(reasoner.concepts.of('wide')) ?? true;
}

const one = (individual) => compound('ObjectOneOf', individual);
const some = (role, filler) => compound('ObjectSomeValuesFrom', role, filler);
const pairs = (items) => items.flatMap((a, i) => items.filter((_, j) => i !== j).map((b) => [a, b]));
const exclusive = (items) => pairs(items).map((pair) => [compound('ObjectIntersectionOf', ...pair), NOTHING]);
const chain = (roles, role) => [roles.reduceRight((filler, own) => some(own, filler), 'end'), some(role, 'end')];

/** Each kind of axiom as subsumptions. */
const MEANINGS = {
  Declaration: () => [],
  SubClassOf: (narrow, wide) => [[narrow, wide]],
  EquivalentClasses: (...all) => pairs(all),
  DisjointClasses: (...all) => exclusive(all),
  ClassAssertion: (type, individual) => [[one(individual), type]],
  SameIndividual: (...all) => pairs(all.map(one)),
  DifferentIndividuals: (...all) => exclusive(all.map(one)),
  ObjectPropertyAssertion: (role, from, to) => [[one(from), some(role, one(to))]],
  ObjectPropertyDomain: (role, type) => [[some(role, THING), type]],
  SubObjectPropertyOf: (narrow, wide) => [chain(narrow.args ?? [narrow], wide)],
  EquivalentObjectProperties: (...all) => pairs(all).map(([narrow, wide]) => chain([narrow], wide)),
  TransitiveObjectProperty: (role) => [chain([role, role], role)],
};

export function entails(axioms, { head, args }) {
  return MEANINGS[head](...args).every(([narrow, wide]) => isBelow(axioms, narrow, wide));
}
