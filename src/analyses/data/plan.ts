import type { Budget } from '../../base/budget.ts';
import type { ErrorFactory } from '../../base/diagnostic.ts';
import type { Finding, Outcome } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import { listed, quoted } from '../../base/words.ts';
import { type DataPredicate, isSharedData } from '../../models/data/variables.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import { requireVariables, variableIndex } from '../../spec/selectors.ts';
import type { Behaviour } from '../behaviour/behaviour.ts';
import { sentenceName } from '../opacity/explain.ts';
import type { Observer } from '../opacity/observer/observer.ts';
import type { Starter, View } from '../opacity/observer/view.ts';
import type { DataOutcome } from '../opacity/result.ts';
import { DataSolver } from './decide.ts';
import { joinedOutcome, predicateOutcome, undecidedByEntries, variableOutcome } from './explain-check.ts';
import { type DataParty, dataTable, dataWays } from './explain-table.ts';
import { explainData, taskDependenceText } from './explain.ts';
import type { ObserverData } from './result.ts';
import { isMask, isOwnData } from './secrets.ts';
import { variableText } from './words.ts';

/** A secret on data, ready to be checked against an observer. */
export interface DataSecret {
  /** Whether the observer is one of those who fill in its variables. */
  isOwnTo(observer: Observer): boolean;
  claimFor(observer: Observer): string;
  check(observer: Observer, claim: string, budget: Budget): DataOutcome;
}

/** What the other analyses ask about the data of one model. */
export class DataQuestions {
  readonly solver: DataSolver;
  readonly #source: Source;

  constructor(model: ProcessModel, behaviour: Behaviour, start: Starter, source: Source) {
    this.solver = new DataSolver(model, behaviour, start);
    this.#source = source;
  }

  /** The text names variables, or is a predicate on them. */
  bind(text: string, blame: ErrorFactory): DataSecret {
    const [solver, source] = [this.solver, this.#source];
    const { variables: all } = solver.values;
    const isName = variableIndex(all).find(text).length > 0 || !/[<>=!()]|\s(and|or|in|between)\s|^not\s/.test(text);
    const [predicate, ...namesakes] = isName ? [] : solver.values.predicates(text);
    if (!isName && !predicate?.variables.length) {
      const remedy = 'Compare variables of the model with constants, as in: rating < 500 and tier = "gold".';
      throw blame('opacity/bad-property', `${quoted(text)} is no condition that can be decided.`, remedy);
    }
    const named = predicate?.variables ?? requireVariables(all, text, blame);
    const unmasked = named.filter((one) => !isMask(all[one], solver.behaviour.elements));
    const variables = predicate || unmasked.length === 0 ? named : unmasked;
    const isOwn = ({ variables: own }: DataPredicate): boolean =>
      own.every((one) => isOwnData(all, one, solver.behaviour.elements));
    // What is local to a task, or merely passed to a call, counts only if nothing else has the name.
    const others = namesakes.filter((own) => isOwn(own) || ![predicate, ...namesakes].some(isOwn));
    const names = listed([...new Set(variables.map((one) => variableText(all[one].name)))], 'or');
    return {
      isOwnTo: (observer) => variables.every((one) => solver.vantageOf(observer).filledIn.has(one)),
      claimFor: ({ name }) =>
        `${sentenceName(name)} ${predicate ? `cannot tell whether ${text}` : `learns nothing about ${names}`}`,
      check(observer, claim, budget) {
        const question = { solver, observer, claim, source };
        if (predicate) {
          // That the condition is settled for a variable of the same name in another process gives nothing away.
          const outcomes = [predicate, ...others].flatMap((own) => {
            const decision = solver.decidePredicate(observer, own, budget);
            const isSettled = decision.isTrueAtFirst || decision.facts.some((fact) => fact.isSettled);
            return own !== predicate && isSettled ? [] : predicateOutcome(question, text, own.variables[0], decision);
          });
          return joinedOutcome(outcomes);
        }
        return joinedOutcome(
          variables
            .flatMap((one) => solver.decide(observer, [one], 'check', budget))
            .map((one) => variableOutcome(question, one)),
        );
      },
    };
  }

  /** The observer's column of the table. What is local to another party's task shows in the variables that it is made from. */
  expose(observer: Observer, budget: Budget): ObserverData {
    const { solver } = this;
    const { variables } = solver.values;
    const isShared = (variable: number): boolean => isSharedData(variables[variable], solver.behaviour.elements);
    const decisions = solver.decide(observer, [...variables.keys()].filter(isShared), 'table', budget);
    return explainData(solver, observer, decisions, this.#source);
  }

  /** The table of parties against data and, at length, the way behind each cell. */
  findings(observers: readonly DataParty[], isVerbose = false): Finding[] {
    return [...dataTable(observers), ...(isVerbose ? dataWays(this.solver.behaviour, observers) : [])];
  }

  /** For a check that holds on what the observer observes: its outcome, unless it also holds with what it fills in. */
  withEntries(observer: Observer, claim: string, budget: Budget, decide: (view: View) => Outcome): Outcome | undefined {
    const informed = this.solver.vantageOf(observer).informed(budget);
    const outcome = informed && decide(informed.view);
    if (!outcome || outcome.verdict === 'holds') return undefined;
    return outcome.verdict === 'violated' ? undecidedByEntries(claim, informed.reason, outcome.findings) : outcome;
  }

  /** Why the observer may learn more about a task than the model shows, if it may. */
  doubtOnTask(observer: Observer, elements: readonly number[], budget: Budget): string | undefined {
    const dependence = this.solver.dependenceOf(observer, elements, budget);
    if (dependence) return taskDependenceText(this.solver, observer, dependence);
    const vantage = this.solver.vantageOf(observer);
    return vantage.widest(budget).limit ? undefined : vantage.shortfall(budget)?.message;
  }
}
