import type { Source } from '../../base/source.ts';
import { ARROW, FORALL, FormulaParser, SECTIONS } from './parse-formula.ts';
import type {
  AtomSyntax,
  BlockSyntax,
  InvariantSyntax,
  PartSyntax,
  ReleaseSyntax,
  StatementSyntax,
  TermSyntax,
  WorkflowSyntax,
} from './syntax.ts';

const PART_WORDS = [...FORALL, 'forallmay', 'loop', 'choose'];
const MAX_PARTS = 1000;
const MAX_STATEMENTS = 100;

export function parseWorkflow(source: Source): WorkflowSyntax {
  const parser = new FormulaParser(source);
  parser.accept('Workflow');
  const body = readParts(parser);
  const releases: ReleaseSyntax[] = [];
  const targets: AtomSyntax[] = [];
  const invariants: InvariantSyntax[] = [];
  let observer: TermSyntax | undefined;
  let causality: TermSyntax[] | undefined;

  const readEntries = (readOne: () => unknown): void => {
    while (parser.token !== '' && !SECTIONS.includes(parser.token)) {
      readOne();
      parser.acceptAny([',', ';']);
    }
  };
  const readTarget = (): void => {
    const name = parser.name('a relation');
    if (parser.token === ':' && !observer) observer = parser.term(name);
    else targets.push(parser.atom(name));
  };

  while (parser.token !== '') {
    if (parser.accept('Declassify')) readEntries(() => releases.push(readRelease(parser)));
    else if (parser.accept('Target')) {
      do readTarget();
      while (parser.acceptAny([',', ';']) || parser.isAtName());
    } else if (parser.accept('Invariant')) readEntries(() => invariants.push(readInvariant(parser)));
    else if (parser.accept('Causality')) {
      const agents = (causality ??= []);
      readEntries(() => agents.push(parser.term()));
    } else throw parser.unexpected('"forall", "forallmay", "loop", "choose" or a section such as "Target"');
  }
  return { body, releases, observer, targets, causality, invariants };
}

function readParts(parser: FormulaParser): PartSyntax[] {
  const parts: PartSyntax[] = [];
  while (PART_WORDS.includes(parser.token)) {
    parts.push(readPart(parser));
    parser.accept(';');
  }
  return parts;
}

function readPart(parser: FormulaParser): PartSyntax {
  if (++parser.parts > MAX_PARTS) throw parser.tooLarge(`There are more than ${MAX_PARTS} blocks, loops and choices.`);
  const start = parser.offset;
  if (parser.accept('loop')) {
    if (parser.accept('(')) {
      parser.expect('*');
      parser.expect(')');
    }
    return { kind: 'loop', body: readBody(parser), start, end: parser.end };
  }
  if (!parser.accept('choose')) return readBlock(parser);
  const branches = [readBody(parser)];
  parser.expect('or');
  do branches.push(readBody(parser));
  while (parser.accept('or'));
  return { kind: 'choose', branches, start, end: parser.end };
}

/** Parts in braces, or a single part without them. */
function readBody(parser: FormulaParser): PartSyntax[] {
  return parser.nested(() => {
    if (PART_WORDS.includes(parser.token)) return [readPart(parser)];
    parser.expect('{');
    const parts = readParts(parser);
    parser.expect('}', 'forall', 'forallmay', 'loop', 'choose');
    return parts;
  });
}

function readBlock(parser: FormulaParser): BlockSyntax {
  const keyword = parser.word();
  const binders = parser.token === '.' ? [] : parser.terms();
  parser.accept('.');
  const mayWord = parser.token === 'may' ? parser.word() : undefined;
  parser.accept('.');
  const statements = [readStatement(parser)];
  while (parser.accept(';') && ![...PART_WORDS, ...SECTIONS, '}', ''].includes(parser.token)) {
    if (statements.length === MAX_STATEMENTS)
      throw parser.tooLarge(`The block has more than ${MAX_STATEMENTS} statements.`);
    statements.push(readStatement(parser));
  }
  const isMay = keyword.text === 'forallmay' || mayWord !== undefined;
  const { end } = statements[statements.length - 1];
  return { kind: 'block', keyword, mayWord, isMay, binders, statements, start: keyword.start, end };
}

function readStatement(parser: FormulaParser): StatementSyntax {
  const guard = parser.formula(true);
  if (!parser.acceptAny(ARROW)) parser.expect('->', '→');
  const relation = parser.name('a relation');
  if (!['+=', '-=', '−='].includes(parser.token)) parser.expect('-=', '+=');
  return { guard, relation, operator: parser.word(), terms: parser.tuple(), start: guard.start, end: parser.end };
}

function readRelease(parser: FormulaParser): ReleaseSyntax {
  const atom = parser.atom();
  parser.expect(':');
  return { atom, condition: parser.formula(), start: atom.start, end: parser.end };
}

function readInvariant(parser: FormulaParser): InvariantSyntax {
  const start = parser.offset;
  if (!parser.accept('after')) return { formula: parser.formula(), start, end: parser.end };
  const readNumber = (): number => {
    if (!/^\d/.test(parser.token)) throw parser.unexpected('the number of a block');
    return Number(parser.take());
  };
  const after = [];
  do {
    const from = parser.offset;
    const first = readNumber();
    after.push({ first, last: parser.accept('..') ? readNumber() : first, start: from, end: parser.end });
  } while (parser.accept(','));
  parser.expect(':');
  return { after, formula: parser.formula(), start, end: parser.end };
}
