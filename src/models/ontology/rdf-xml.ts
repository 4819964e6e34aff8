import { RdfXmlParser } from 'rdfxml-streaming-parser';
import { MAX_NESTING, type Source } from '../../base/source.ts';
import { MAX_TRIPLES, ontologyOf, syntaxErrorAt, type Triple } from './rdf.ts';
import { otherSyntax } from './read.ts';
import { type Ontology, OWL } from './term.ts';

type Tag = Parameters<RdfXmlParser['onTag']>[0];

/** The library neither reports prefixes nor notices a file that is cut off. */
class WatchingParser extends RdfXmlParser {
  readonly prefixes = new Map<string, string>();
  root: string | undefined;
  depth = 0;

  protected override onTag(tag: Tag): void {
    this.root ??= tag.uri + tag.local;
    if (++this.depth > MAX_NESTING) throw this.newParseError(`elements nest more than ${MAX_NESTING} deep`);
    for (const [prefix, iri] of Object.entries(tag.ns)) this.prefixes.set(prefix, iri);
    super.onTag(tag);
  }

  protected override onCloseTag(): void {
    this.depth--;
    super.onCloseTag();
  }
}

export async function readRdfXml(source: Source): Promise<Ontology> {
  const parser = new WatchingParser({ baseIRI: 'file:///', trackPosition: true, validateUri: false });
  const triples: Triple[] = [];
  const error = await new Promise<Error | undefined>((resolve) => {
    parser.on('data', (triple: Triple) => triples.length <= MAX_TRIPLES && triples.push(triple));
    parser.on('error', resolve).on('end', resolve).end(source.text);
  });
  if (parser.root === `${OWL}Ontology`) throw otherSyntax(source, source.text.indexOf('Ontology'));
  if (!error && parser.root && parser.depth === 0) return ontologyOf(source, triples, parser.prefixes);
  const message = error?.message ?? `${source.text.trimEnd().split('\n').length}:1: the file is cut off`;
  const [, line = 1, column = 1, what] = /^(?:(?:Line )?(\d+)(?::| column )(\d+): )?(.*?)\.?$/s.exec(message)!;
  throw syntaxErrorAt(source, Number(line), Math.max(Number(column) - 1, 0), `This is not valid RDF/XML: ${what}.`);
}
