import type { Budget } from '../base/budget.ts';
import { type InclusionFailure, InclusionSearch } from '../engine/automata/inclusion.ts';
import { LazyNfa } from '../engine/automata/nfa.ts';
import { Subsets } from '../engine/automata/subsets.ts';
import { buildGraph, nodeCount } from '../engine/graph/graph.ts';
import type { TextEdit } from '../base/text-edit.ts';
import type { Model } from '../models/formats.ts';
import type { LetteredSystem, Lts } from './lts.ts';

/** An edited model (the mutant) against the original, with hidden steps made visible. */
export interface Comparison {
  behaviour: 'same' | 'less' | 'different' | 'unknown';
  /** A shortest run that only the mutant has. */
  gained?: string[];
  /** A shortest run that only the original has. Beside a gained run, it is given only if it is as quickly found. */
  lost?: string[];
  /** Where the runs are the same: after `run`, only one of the two can settle in a state that offers just these steps. */
  refusal?: { by: 'mutant' | 'original'; run: string[]; offers: string[] };
  /** Or: after `run`, only one of the two can take silent steps for ever. */
  divergence?: { by: 'mutant' | 'original'; run: string[] };
  /** It does almost nothing. That it passes shows a property that is too weak. */
  isIdle?: boolean;
  /** What `same` and `less` are limited to, if they are not proved in general. */
  within?: string;
  /** Why the behaviour is `unknown`. */
  reason?: string;
}

/** Compares edited models with one original, whose state space it builds only once. */
export interface Comparer<Kind extends Model = Model> {
  compare(edited: Kind, budget: Budget, edits: readonly TextEdit[]): Comparison;
}

/** A survivor does almost nothing if it has at most this share of the original's states, and at most their square root. */
const IDLE_SHARE = 0.2;
/** The states for a lost run once a gained one is known: at least so many, and so many for each that the gained one took. */
const LOST_EFFORT = { least: 200, factor: 3 };

/** Compares runs and, where they are the same, what can be refused and where they can diverge. The mutant's letters must be like the original's. */
export function compareLts(original: Lts, mutant: Lts, budget: Budget, seesRefusals = true): Comparison {
  if (original.isIdenticalTo(mutant)) return { behaviour: 'same' };
  const named = (letters: Iterable<number>): string[] => namesOf(mutant, letters);
  const difference = compareRuns(original, mutant, mutant, budget);
  if (difference) return difference.comparison;
  const sides = [
    ['mutant', mutant, original],
    ['original', original, mutant],
  ] as const;
  for (const [by, own, other] of seesRefusals ? sides : []) {
    const subsets = subsetsOf(other, budget);
    const behaviour = by === 'mutant' ? 'different' : 'less';
    const found = refusalOnlyIn(own, other, subsets, budget);
    if (found) {
      const offers = named(new Set(own.offersAt(found.states.at(-1)![0])));
      return { behaviour, refusal: { by, run: named(found.labels), offers } };
    }
    const endless = divergenceOnlyIn(own, other, subsets, budget);
    if (endless) return { behaviour, divergence: { by, run: named(endless.labels) } };
  }
  return { behaviour: 'same' };
}

/** How the runs of two models differ, with the mutant's labels along the run that it has gained. */
export interface RunDifference {
  readonly comparison: Comparison;
  readonly gainedLabels?: readonly number[];
}

/**
 * Undefined if the two have the same runs. The mutant is explored only as far as it takes to tell. `reduced` has its
 * sequences of letters, in fewer states. Unless it `wantsBoth`, a gained run is all that is looked for, if there is one.
 */
export function compareRuns(
  original: Lts,
  mutant: LetteredSystem,
  reduced: LetteredSystem,
  budget: Budget,
  wantsBoth = true,
): RunDifference | undefined {
  const search = new InclusionSearch(mutant, subsetsOf(original, budget), budget, { letterOf: mutant.letterOf });
  const gained = search.run();
  const findLost = (): InclusionFailure | undefined =>
    new InclusionSearch(original, subsetsOf(reduced, budget), budget).run();
  // One change shows at about the same depth both ways, and to prove that nothing is lost is not worth all the states.
  const effort = LOST_EFFORT.least + LOST_EFFORT.factor * search.pairs;
  const lost = !gained ? findLost() : wantsBoth ? budget.try(findLost, effort).value : undefined;
  if (!gained && !lost) return undefined;
  const comparison: Comparison = {
    behaviour: gained ? 'different' : 'less',
    gained: gained && namesOf(mutant, gained.labels.map(mutant.letterOf ?? Number)),
    lost: lost && namesOf(mutant, lost.labels),
    isIdle: (lost && isIdle(mutant, original, budget)) || undefined,
  };
  return { comparison, gainedLabels: gained?.labels };
}

function isIdle(mutant: LetteredSystem, { states }: Lts, budget: Budget): boolean {
  const most = Math.max(1, Math.min(IDLE_SHARE * states, Math.sqrt(states)));
  return budget.try(() => nodeCount(buildGraph(mutant, budget)) <= most, most).orThrow() ?? false;
}

function subsetsOf(system: LetteredSystem, budget: Budget): Subsets {
  return new Subsets(new LazyNfa(system, budget, system.letterOf), budget);
}

function namesOf({ names }: LetteredSystem, letters: Iterable<number>): string[] {
  return [...letters].flatMap((letter) => names[letter] ?? []);
}

function refusalOnlyIn(own: Lts, other: Lts, subsets: Subsets, budget: Budget): InclusionFailure | undefined {
  const { store } = subsets.nfa as LazyNfa;
  const isOffered = new Uint8Array(Math.max(own.names.length, other.names.length));
  const refutes = (states: Int32Array, at: number, node: number): boolean => {
    const offers = own.offersAt(states[at]);
    if (!offers) return false;
    for (const letter of offers) isOffered[letter] = 1;
    const isMatched = subsets.sets
      .membersOf(node)
      .some((member) => other.offersAt(store.words[member])?.every((letter) => isOffered[letter]));
    for (const letter of offers) isOffered[letter] = 0;
    return !isMatched;
  };
  return new InclusionSearch(own, subsets, budget, { refutes }).run();
}

function divergenceOnlyIn(own: Lts, other: Lts, subsets: Subsets, budget: Budget): InclusionFailure | undefined {
  const ownCycles = own.silentCycles();
  if (!ownCycles.includes(1)) return undefined;
  const { store } = subsets.nfa as LazyNfa;
  const otherCycles = other.silentCycles();
  const refutes = (states: Int32Array, at: number, node: number): boolean =>
    ownCycles[states[at]] === 1 && !subsets.sets.membersOf(node).some((member) => otherCycles[store.words[member]]);
  return new InclusionSearch(own, subsets, budget, { refutes }).run();
}

/** Compares in several ways, until one shows different behaviour. Less behaviour is the result only if no way is left undecided. */
export function mostTelling<Way>(ways: readonly Way[], compare: (way: Way) => Comparison): Comparison {
  let best: Comparison = { behaviour: 'same' };
  for (const way of ways) {
    const own = compare(way);
    if (own.behaviour === 'different') return own;
    if (best.behaviour === 'same' || (best.behaviour === 'less' && own.behaviour === 'unknown')) best = own;
  }
  return best;
}

/** Builds a value on first use. If a limit stops that, later uses fail the same way at once. */
export function once<Value>(build: (budget: Budget) => Value): (budget: Budget) => Value {
  let result: { value: Value } | { error: unknown } | undefined;
  return (budget) => {
    try {
      result ??= { value: budget.borrow(() => build(budget)) };
    } catch (error) {
      result = { error };
    }
    if ('error' in result) throw result.error;
    return result.value;
  };
}
