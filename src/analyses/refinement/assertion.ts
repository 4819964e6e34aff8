import { type Budget, LimitReached } from '../../base/budget.ts';
import type { Detail, Outcome } from '../../base/finding.ts';
import { asInputError, hasOutgrownStack } from '../../models/csp/evaluate/runtime.ts';
import type { Behaviour } from '../../models/csp/machine/behaviour.ts';
import type { Precision } from '../../models/csp/machine/compress.ts';
import { NormalForm } from '../../models/csp/machine/normal-form.ts';
import type { Semantics } from '../../models/csp/machine/semantics.ts';
import type { CspModel } from '../../models/csp/read.ts';
import type { Assertion, Expression, SemanticModel, Span } from '../../models/csp/syntax/tree.ts';
import { COMPRESSIONS } from '../../models/csp/types/builtins.ts';
import type { Process } from '../../models/csp/values/process.ts';
import type { Sequence } from '../../models/csp/values/sequences.ts';
import { buildOrProve } from './bypass.ts';
import { type Counterexample, describeCounterexample, nameViolation } from './counterexample.ts';
import type { SearchResult } from './evidence.ts';
import { watchFreedom } from './freedom.ts';
import { checkDeterminism, checkRefinement } from './refinement.ts';
import { type Claim, replay } from './replay.ts';
import { type Search, searchForDeadlock, searchReducing } from './strategy.ts';
import { checkTrace } from './trace.ts';

export interface AssertionOutcome extends Outcome {
  property: Assertion['property'];
  model: SemanticModel;
  negated: boolean;
  /** As the script writes them. */
  process: string;
  specification?: string;
  states: number;
  transitions: number;
  /** Of the property as it stands without `not`. */
  counterexample?: Counterexample;
}

/** The text of an assertion or expression on one line, without its comments. */
export function textOf({ script }: CspModel, span: Span): string {
  return script.sources
    .text(span)
    .replace(/("(?:[^"\\]|\\.)*")|--.*|\{-[^]*?-\}/g, (_, text?: string) => text ?? ' ')
    .replace(/\s+/g, ' ');
}

/** Runs work on the processes of a script. An error of evaluation becomes one at the source, at `place` if nowhere better. */
export function withSemantics<Result>(
  { script, workspace }: CspModel,
  { place, precision = 'exact' }: { place: Span; precision?: Precision },
  budget: Budget,
  work: (semantics: Semantics) => Result,
): Result {
  const isNeeded = COMPRESSIONS.some((name) => script.builtins.has(name));
  try {
    return workspace.use(budget, isNeeded ? precision : 'exact', work);
  } catch (error) {
    if (hasOutgrownStack(error)) throw new LimitReached('unbounded', 'a process nests ever deeper as it runs');
    const number = script.assertions.findIndex(({ start }) => start === place.start) + 1;
    const outermost = number > 0 && script.assertions.length > 1 ? [`assertion ${number}`] : [];
    throw asInputError(error, { sources: script.sources, offset: place.start }, ...outermost) ?? error;
  }
}

export function checkAssertion(
  csp: CspModel,
  assertion: Assertion,
  budget: Budget,
  isVerbose = false,
): AssertionOutcome {
  const { property, model, isNegated } = assertion;
  const precision = precisionOf(model);
  const { isTrue, counterexample, ...counts } = withSemantics(
    csp,
    { place: assertion, precision },
    budget,
    (semantics) => {
      if (property === 'condition')
        return { isTrue: csp.program.evaluate(assertion.process) === true, states: 0, transitions: 0 };
      const claimIn = (own: Semantics): Claim => claimOf(csp, assertion, own);
      const start = buildOrProve(semantics, budget, claimIn, (own, meter) => search(claimIn(own), true, own, meter));
      if ('proof' in start) return { isTrue: true, states: start.proof.states, transitions: start.proof.transitions };
      const claim = start.built;
      const {
        violation,
        isShortest = true,
        states,
        transitions,
      } = search(claim, assertion.isReduced, semantics, budget);
      if (violation) replay(violation, claim, budget);
      const named = violation && {
        ...nameViolation(violation, claim.process, semantics.catalogue, isVerbose),
        shortest: isShortest,
      };
      return { isTrue: !violation, counterexample: named, states, transitions };
    },
  );
  const verdict = isTrue === isNegated ? 'violated' : 'holds';
  let details: Detail[] =
    counterexample && (!isNegated || isVerbose) ? describeCounterexample(counterexample, isVerbose) : [];
  if (verdict === 'violated' && !counterexample) {
    details = [{ label: 'why', text: isNegated ? 'what follows "not" is true' : 'the condition is false' }];
  }
  const rule = `refinement/${property.replaceAll(' ', '-')}`;
  const position = csp.script.sources.positionAt(assertion.start);
  const findings = [{ verdict, rule, title: textOf(csp, assertion), details, position } as const];
  const process = textOf(csp, assertion.process);
  const specification = property === 'refines' ? textOf(csp, assertion.against!) : undefined;
  return { verdict, property, model, negated: isNegated, process, specification, ...counts, counterexample, findings };
}

export function processOf({ program }: CspModel, { tauPriority }: Assertion, node: Expression): Process {
  const process = program.evaluate<Process>(node);
  return tauPriority ? program.library.withTauPriority(process, program.evaluate(tauPriority)) : process;
}

export function claimOf(csp: CspModel, assertion: Assertion, semantics: Semantics): Claim {
  const { property, model, against } = assertion;
  const behaviourOf = (node: Expression): Behaviour => semantics.behaviourOf(processOf(csp, assertion, node));
  const claim = { property, model, process: behaviourOf(assertion.process) };
  if (property === 'refines') return { ...claim, specification: behaviourOf(against!) };
  if (property !== 'has trace') return claim;
  return {
    ...claim,
    trace: csp.program.evaluate<Sequence>(against!).items.map((event) => semantics.catalogue.event(event)),
  };
}

export function search(claim: Claim, isReduced: boolean, semantics: Semantics, budget: Budget): SearchResult {
  const { property, model, process: behaviour, specification, trace } = claim;
  const reducing = (run: Search): SearchResult => searchReducing(behaviour, run, isReduced, budget);
  switch (property) {
    case 'refines': {
      const run: Search = (own, meter) =>
        checkRefinement(semantics.normalFormOf(specification!), own, model, semantics.catalogue, meter);
      return precisionOf(model) === 'exact' ? run(behaviour, budget) : reducing(run);
    }
    case 'deterministic':
      return reducing((own, meter) =>
        checkDeterminism(new NormalForm(own, meter), own, model, semantics.catalogue, meter),
      );
    case 'has trace':
      return reducing((own, meter) => checkTrace(own, trace!, model, meter));
    case 'deadlock free':
      return searchForDeadlock(behaviour, model === 'FD', isReduced, budget);
    default:
      return reducing((own, meter) => watchFreedom(own, { deadlock: false, divergence: true }, meter).search(meter));
  }
}

function precisionOf(model: SemanticModel): Precision {
  return model === 'T' ? 'traces' : model[0] === 'F' ? 'failures' : 'exact';
}
