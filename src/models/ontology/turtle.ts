import { Parser } from 'n3';
import type { Source } from '../../base/source.ts';
import { ontologyOf, syntaxErrorAt, type Triple } from './rdf.ts';
import type { Ontology } from './term.ts';

export function readTurtle(source: Source): Ontology {
  const prefixes = new Map<string, string>();
  let triples: Triple[];
  try {
    const parser = new Parser({ format: 'text/turtle', blankNodePrefix: 'b' });
    triples = parser.parse(source.text, null, (prefix, iri) => prefixes.set(prefix, iri.value));
  } catch (error) {
    const { message, context } = error as Error & { context?: { line: number; token?: { start?: number } } };
    const what = message.replace(/ on line \d+\.$/, '');
    throw syntaxErrorAt(source, context?.line ?? 1, context?.token?.start ?? 0, `This is not valid Turtle: ${what}.`);
  }
  return ontologyOf(source, triples, prefixes);
}
