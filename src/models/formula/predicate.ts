import { compileCondition } from '../../engine/temporal/formula.ts';
import type { Net } from '../net/net.ts';
import { NameIndex } from '../selector.ts';
import { type Atom, type Comparison, type Name, parseFormula } from './parse.ts';
import type { BlameAt } from './tokens.ts';

/** The tokens on a place, by index. For an automaton: 1 for the state that it is in, else 0. */
export type Tokens = (place: number) => number;

/** A condition on one state, with its names resolved. */
export interface Predicate {
  /** The places that it reads, in rising order. */
  readonly places: readonly number[];
  holds(this: void, tokens: Tokens): boolean;
}

/** Reads a predicate over a net's places, or over anything else with ids and names, such as an automaton's states. */
export function readPredicate(
  text: string,
  places: readonly Pick<Net['places'][number], 'id' | 'name'>[],
  blameAt: BlameAt,
  what = 'place',
): Predicate {
  const index = new NameIndex(places);
  const read = new Set<number>();
  const resolve = ({ name, offset }: Name): readonly number[] => {
    const found = index.require(name, what, blameAt(offset));
    for (const place of found) read.add(place);
    return found;
  };
  const holds = compileCondition(parseFormula(text, 'state', blameAt), (atom) => compileAtom(atom, resolve));
  return { places: [...read].toSorted((a, b) => a - b), holds };
}

const TESTS: Readonly<Record<Comparison['relation'], (sum: number) => boolean>> = {
  '<': (sum) => sum < 0,
  '<=': (sum) => sum <= 0,
  '=': (sum) => sum === 0,
  '!=': (sum) => sum !== 0,
  '>=': (sum) => sum >= 0,
  '>': (sum) => sum > 0,
};

/** A name that stands for several places counts the tokens on all of them. A bare name means at least one token. */
export function compileAtom(atom: Atom, resolve: (name: Name) => readonly number[]): (tokens: Tokens) => boolean {
  const { terms, constant, relation } =
    atom.kind === 'name' ? { terms: [{ ...atom, factor: 1 }], constant: 0, relation: '>' as const } : atom;
  const weighted = terms.flatMap((term) => resolve(term).map((place) => ({ place, factor: term.factor })));
  const test = TESTS[relation];
  return (tokens) => {
    let sum = constant;
    for (const { place, factor } of weighted) sum += factor * tokens(place);
    return test(sum);
  };
}
