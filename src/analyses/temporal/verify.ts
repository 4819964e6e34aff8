import type { Budget } from '../../base/budget.ts';
import { type Detail, type Outcome, undecided } from '../../base/finding.ts';
import type { Position } from '../../base/problem.ts';
import { listed, quoted } from '../../base/words.ts';
import { ignoresBlanks } from '../../engine/temporal/blanks.ts';
import { type Decision, outermostClaim, TemporalChecker } from '../../engine/temporal/check.ts';
import { atomic, atomsOf, type Formula, mapAtoms, uses } from '../../engine/temporal/formula.ts';
import { type Behaviour, NO_ELEMENT, type Runs, type View } from './behaviour.ts';
import type { Meaning } from './propositions.ts';
import { along, decisiveMarkings, runTo } from './reachability.ts';
import { type ToldRun, tellRun } from './witness.ts';

export interface Property {
  readonly name: string;
  readonly text: string;
  readonly formula: Formula<Meaning>;
  readonly runs: 'maximal' | 'finite';
  /** What the ontology left out, in a sentence. */
  readonly gap?: string;
}

export interface TemporalOutcome extends Outcome {
  formula?: string;
  runs?: Property['runs'];
  counterexample?: ToldRun['evidence'];
  /** The run that bears out a formula that starts with E. */
  witness?: ToldRun['evidence'];
}

/** Most violations show within so many states, also in a model that is too large to store, or unbounded. */
const [FIRST_LOOK, SECOND_LOOK] = [3000, 100_000];

export function verify(
  behaviour: Behaviour,
  property: Property,
  budget: Budget,
  positionOf: (element: number) => Position,
): TemporalOutcome {
  const { name, formula } = property;
  const meanings = atomsOf(formula);
  const missed = meanings.find(({ mayMiss }) => mayMiss);
  if (missed) {
    const reason = `the ontology may say more about ${quoted(missed.name)} than can be read: ${property.gap}`;
    return undecided('temporal/undecided', name, reason);
  }
  const named = new Set(meanings.flatMap(({ elements }) => elements));
  const isShown = (element: number): boolean => named.has(element) || behaviour.elements[element].role === 'task';
  const isFinite = property.runs === 'finite';
  const seesOthers =
    meanings.some(({ readsState }) => readsState) || !ignoresBlanks(outermostClaim(formula).body, isFinite);
  const needs = seesOthers ? isShown : (element: number): boolean => named.has(element);
  const { runs, holds, run } = search(behaviour, property, [isShown, needs], budget);
  if (isFinite && !run && !runs.kripke.targets.some(runs.isComplete)) {
    return undecided('temporal/undecided', name, 'no case of the model completes, so there is no finite run to check');
  }
  const rough = behaviour.approximations.find(
    ({ elements }) => seesOthers || elements.some((element) => named.has(element)),
  );
  if (holds && rough)
    return undecided('temporal/undecided', name, `it holds of an approximation only: ${rough.reason}`);

  const told = run && tellRun(behaviour, runs, run, isFinite, isShown);
  const details: Detail[] = name === property.text ? [] : [{ label: 'formula', text: property.text }];
  if (told) details.push(...told.details(holds ? 'for instance' : 'fails on'));
  else if (!holds) details.push({ label: 'why', text: `no ${isFinite ? 'completed case' : 'run'} satisfies it` });
  if (rough) details.push({ label: 'approximated', text: rough.reason });
  const idle = runs.kripke.isWhole ? neverRunning(behaviour, runs, meanings) : [];
  if (idle.length > 0) details.push({ label: 'never runs', text: listed(idle) });
  const verdict = holds ? 'holds' : 'violated';
  const [first] = named;
  return {
    verdict,
    formula: property.text,
    runs: property.runs,
    ...(told && { [holds ? 'witness' : 'counterexample']: told.evidence }),
    findings: [
      {
        verdict,
        rule: `temporal/${verdict}`,
        title: holds ? name : `Not true: ${name}`,
        details: holds && !told && idle.length === 0 ? [] : details,
        position: first === undefined ? undefined : positionOf(first),
        elements: [...named].map((element) => behaviour.elements[element].id),
        firing: told?.firing,
      },
    ],
  };
}

/** The first look shows every task, which gives the most natural run. The others show only what the formula needs. */
function search(
  behaviour: Behaviour,
  property: Property,
  [isShown, isNeeded]: readonly ((element: number) => boolean)[],
  budget: Budget,
): Decision & { runs: Runs } {
  const { formula } = property;
  const { isUniversal, body } = outermostClaim(formula);
  const keepsBranching = uses(body, ['all', 'some']);
  const meanings = [...new Set(atomsOf(formula))];
  const seesEveryStep = meanings.some(({ readsState }) => readsState);
  const look = (shows: typeof isShown, enough?: number, reduce?: View['reduce']): Decision & { runs: Runs } => {
    const runs = behaviour.explore(
      { shows: seesEveryStep ? undefined : shows, keepsBranching, enough, reduce },
      budget,
    );
    const checker = new TemporalChecker(runs.kripke, property.runs === 'finite' ? runs.isComplete : undefined, budget);
    const atoms = new Map(meanings.map((meaning) => [meaning, atomic(meaning.on(runs))]));
    return { runs, ...checker.decide(mapAtoms(formula, (meaning) => atoms.get(meaning)!)) };
  };
  // A long process should be seen to its end.
  const longest = 2 * behaviour.elements.length;
  const looks = [
    [isShown, FIRST_LOOK + longest],
    [isNeeded, SECOND_LOOK + longest],
  ] as const;
  for (const [shows, enough] of keepsBranching ? [] : looks) {
    const found = budget.borrow(() => look(shows, Math.min(enough, budget.maxStates / 8)));
    if (found.runs.kripke.isWhole || found.holds !== isUniversal) return found;
  }
  const isDecisive = property.runs === 'maximal' ? decisiveMarkings(formula) : undefined;
  if (!behaviour.net || !isDecisive) return look(isNeeded);
  const steps = runTo(behaviour.net, isDecisive, budget) ?? [];
  // With no such run, the initial marking alone gives the same verdict as the whole net.
  return look(isNeeded, steps.length + 1, (system) => along(system, steps));
}

/** A formula about a task that never runs may hold for the wrong reason. */
function neverRunning({ elements, elementOf }: Behaviour, { kripke }: Runs, meanings: readonly Meaning[]): string[] {
  const runs = new Uint8Array(elements.length);
  for (const label of kripke.labels) if (elementOf(label) !== NO_ELEMENT) runs[elementOf(label)] = 1;
  const idle = meanings.filter((meaning) => !meaning.readsState && !meaning.elements.some((element) => runs[element]));
  return [...new Set(idle.map(({ name }) => quoted(name)))];
}
