import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import { describe, expect, test } from 'vitest';
import { CONTROL_KINDS } from '../../src/analyses/policy/controls/control.ts';
import { closure } from '../../src/base/collections.ts';
import { Source } from '../../src/base/source.ts';
import { Names } from '../../src/models/ontology/names.ts';
import { readOntology } from '../../src/models/ontology/read.ts';
import { compound, isBuiltIn, namesIn, OWL } from '../../src/models/ontology/term.ts';
import { Vocabulary } from '../../src/models/ontology/vocabulary.ts';
import { entails, isBelow, NOTHING, reasonerOf, THING } from '../ontology/entailment.ts';
import { corpusFile, corpusPath, corpusText } from '../support/corpus.ts';

const read = (...parts) => readOntology(new Source(corpusFile('policy', ...parts)));

async function vocabularyOf(...paths) {
  const ontologies = await Promise.all(paths.map((path) => read(path)));
  const reasoner = reasonerOf(ontologies.flatMap(({ axioms }) => axioms));
  expect(reasoner.isConsistent).toBe(true);
  return new Vocabulary(ontologies, reasoner, new Names(ontologies, reasoner.concepts), []);
}

describe('the cases of ELK', () => {
  const files = readdirSync(corpusPath('policy/elk-el-tests'), { recursive: true });
  async function cases(ending, count) {
    const names = files.filter((name) => name.endsWith(ending));
    expect(names).toHaveLength(count);
    const axiomsOf = async (name) => (await read('elk-el-tests', name)).axioms;
    return Promise.all(
      names.map(async (name) => [name, await axiomsOf(name.replace(ending, '.owl')), await axiomsOf(name)]),
    );
  }

  /** Every subsumption between these classes, and every type of these individuals. */
  function facts(axioms, classes, individuals) {
    return [...classes, ...individuals.map((name) => compound('ObjectOneOf', name))].flatMap((narrow) =>
      classes.filter((wide) => isBelow(axioms, narrow, wide)).map((wide) => JSON.stringify([narrow, wide])),
    );
  }
  function signature(axioms) {
    const { classes, individuals } = reasonerOf(axioms).concepts;
    return [[THING, NOTHING, ...[...classes.keys()].filter((iri) => !isBuiltIn(iri))], [...individuals.keys()]];
  }

  test('each class taxonomy is the expected one', async () => {
    for (const [name, axioms, expected] of await cases('.taxonomy', 66)) {
      const [classes] = signature(axioms);
      expect.soft(facts(axioms, classes, []), name).toEqual(facts(expected, classes, []));
    }
  });

  test('each property taxonomy is the expected one', async () => {
    const [top, bottom] = [`${OWL}topObjectProperty`, `${OWL}bottomObjectProperty`];
    for (const [name, axioms, expected] of await cases('.propertytaxonomy', 11)) {
      const roles = [...new Set([top, bottom, ...expected.flatMap(namesIn)])];
      const parentsOf = (role) =>
        expected.flatMap(({ head, args }) =>
          args[0] === role || (head.startsWith('Equiv') && args.includes(role)) ? args : [],
        );
      for (const narrow of roles) {
        const above = closure([narrow, top], (role) => (role === bottom ? roles : parentsOf(role)));
        const found = roles.filter((wide) => entails(axioms, compound('SubObjectPropertyOf', narrow, wide)));
        expect.soft(new Set(found), `${name} ${narrow}`).toEqual(above);
      }
    }
  });

  test('each individual has the expected types', async () => {
    for (const [name, axioms, expected] of await cases('.instancetaxonomy', 5))
      expect.soft(facts(axioms, ...signature(axioms)), name).toEqual(facts(expected, ...signature(axioms)));
  });

  test('each class query has the expected classes above and below it, and the expected members', async () => {
    const beyondEl = [];
    for (const [name, axioms, expected] of await cases('.classquery', 26)) {
      if (reasonerOf([...axioms, ...expected]).gaps.length > 0) {
        beyondEl.push(basename(name, '.classquery'));
        continue;
      }
      const [classes, individuals] = signature(axioms);
      const taxonomy = facts(axioms, classes, individuals).map((pair) => compound('SubClassOf', ...JSON.parse(pair)));
      for (const axiom of expected) expect.soft(entails(axioms, axiom), name).toBe(true);
      for (const query of expected.flatMap(({ args }) => args).filter((term) => term.head)) {
        // Each query is a bare name to the expected answer, so that nothing follows from its structure.
        const plain = (term) => (term.head ? JSON.stringify(term, ['head', 'args']) : term);
        const answer = [...taxonomy, ...expected.map(({ head, args }) => compound(head, ...args.map(plain)))];
        for (const wide of classes.filter((own) => isBelow(axioms, query, own)))
          expect.soft(isBelow(answer, plain(query), wide), `${name} ${wide}`).toBe(true);
        for (const narrow of [...classes, ...individuals.map((own) => compound('ObjectOneOf', own))])
          expect.soft(isBelow(axioms, narrow, query), name).toBe(isBelow(answer, narrow, plain(query)));
      }
    }
    expect(beyondEl.toSorted()).toEqual(['Disjunctions', 'OneOf', 'UnsupportedQueryIndexing']);
  });

  test.each([
    ['.entailed', 16, true],
    ['.notentailed', 14, false],
  ])('each axiom in the %s files gets that answer', async (ending, count, answer) => {
    for (const [name, axioms, expected] of await cases(ending, count))
      for (const axiom of expected) expect.soft(entails(axioms, axiom), `${name} ${axiom.offset}`).toBe(answer);
  });
});

test('the approved W3C cases for OWL 2 EL get their verdicts', async () => {
  const triples = await new RdfXmlParser().end(corpusText('policy/w3c-owl2-tests/all.rdf')).toArray();
  const said = (entry, key) =>
    triples
      .filter(({ subject, predicate }) => subject.value === entry && predicate.value.endsWith(`#${key}`))
      .map(({ object }) => (object.termType === 'Literal' ? object.value : object.value.replace(/.*Ontology#/, '')));
  const approved = triples
    .filter(({ predicate, object }) => predicate.value.endsWith('#profile') && object.value.endsWith('#EL'))
    .map(({ subject }) => subject.value)
    .filter((entry) => said(entry, 'status').includes('Approved'));
  expect(approved).toHaveLength(65);
  const parse = (text) => readOntology(new Source({ name: 'case', content: text }));
  for (const entry of approved) {
    const [name] = said(entry, 'identifier');
    for (const syntax of ['fs', 'rdfXml']) {
      const [premise] = said(entry, `${syntax}PremiseOntology`);
      if (!premise) continue;
      // An import counts as one more listed file.
      const imported = said(entry, 'importedOntology');
      const texts = [premise, ...imported.flatMap((own) => said(own, 'rdfXmlInputOntology'))];
      const axioms = (await Promise.all(texts.map(parse))).flatMap((ontology) => ontology.axioms);
      const isConsistent = !said(entry, 'type').includes('InconsistencyTest');
      expect.soft(reasonerOf(axioms).isConsistent, name).toBe(isConsistent);
      for (const [part, answer] of Object.entries({ Conclusion: true, NonConclusion: false })) {
        for (const text of said(entry, `${syntax}${part}Ontology`))
          expect
            .soft(
              (await parse(text)).axioms.every((axiom) => entails(axioms, axiom)),
              name,
            )
            .toBe(answer);
      }
    }
  }
});

test('DPV is read whole, and has each term that a control cites', async () => {
  const vocabulary = await vocabularyOf('dpv/dpv-owl.ttl', 'dpv/pd-owl.ttl', 'dpv/risk-owl.ttl');
  expect(vocabulary.gaps).toEqual([]);
  expect(vocabulary.subsumes('Technical Measure', 'dpv-owl:EncryptionAtRest')).toBe(true);
  expect(vocabulary.subsumes('PersonalData', 'Credit score')).toBe(true);
  expect(vocabulary.subsumes('EncryptionAtRest', 'Encryption')).toBe(false);
  for (const { dpv } of Object.values(CONTROL_KINDS))
    if (dpv) expect(vocabulary.knows(`dpv-owl:${dpv}`), dpv).toBe(true);
});

test('the SKOS edition of DPV is reported, because its hierarchy is not OWL', async () => {
  const vocabulary = await vocabularyOf('dpv/dpv.ttl');
  expect(vocabulary.gaps.join()).toContain('skos:broader');
  expect(vocabulary.mayMiss('Encryption')).toBe(true);
});

test("FIBO's imports and its axioms outside EL are reported", async () => {
  const vocabulary = await vocabularyOf('fibo-loans/Loans.rdf', 'fibo-loans/LoanApplications.rdf');
  expect(vocabulary.gaps.join()).toMatch(/imports .* and 24 more.*ObjectMinCardinality/);
  expect(vocabulary.subsumes('loan', 'collateralized loan')).toBe(true);
  expect(vocabulary.mayMiss('loan')).toBe(true);
});

test('each NIST identifier that a control cites is in the catalogue', () => {
  const [file] = readdirSync(corpusPath('policy/nist-800-53')).filter((name) => name.endsWith('.json'));
  const idsIn = ({ id, controls = [] }) => [id, ...controls.flatMap(idsIn)];
  const known = JSON.parse(corpusText('policy/nist-800-53', file)).catalog.groups.flatMap(idsIn);
  for (const id of Object.values(CONTROL_KINDS).flatMap(({ nist }) => nist))
    expect(known).toContain(id.toLowerCase().replace(/\((\d+)\)/, '.$1'));
});
