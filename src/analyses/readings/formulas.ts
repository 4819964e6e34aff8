import { apply, atomic, foldFormula, type Formula } from '../../engine/temporal/formula.ts';
import { groupBy } from '../../base/collections.ts';
import type { Outcome, Undecided } from '../../base/finding.ts';
import { listed, quoted } from '../../base/words.ts';
import type { DataPredicate, Watch } from '../../models/data/variables.ts';
import { conditionsIn } from '../../models/formula/conditions.ts';
import { type Atom, parseFormula } from '../../models/formula/parse.ts';
import type { ErrorFactoryAt } from '../../models/formula/tokens.ts';
import type { ProcessModel } from '../../models/process/model.ts';
import { isOwnData } from '../data/secrets.ts';
import { withValues } from './values.ts';

/** By the name of an atom that is about data: it holds while one of these places is marked. */
export type Conditions = ReadonlyMap<string, readonly number[]>;

/** A temporal formula with the net that it is decided on. */
interface FormulaWithData {
  readonly model: ProcessModel;
  readonly formula: Formula<Atom>;
  /** A comparison is true where it is true of any variable of that name. */
  readonly conditions: Conditions;
  /** Why a formula that holds so is not proved, if one variable may have stood in for another of its name. */
  doubt(holdsWith: (conditions: Conditions) => boolean): Undecided | undefined;
  /** Adds the values of each run. */
  told<Found extends Outcome>(outcome: Found): Found;
}

const CHOOSING = 'data:';
/** The most ways to pick one variable for each name. */
const MOST_WAYS = 64;

/** Keeps the variables that the formula compares. One with a path quantifier can tell when a written value is chosen. */
export function formulaWithData(plain: ProcessModel, text: string, blameAt: ErrorFactoryAt): FormulaWithData {
  const values = plain.values!;
  const asked = new Map(
    conditionsIn(text).flatMap(([own]) => {
      const predicates = meantOf(plain, values.predicates(own));
      return predicates.length > 0 ? [[own, predicates] as const] : [];
    }),
  );
  const parsed = parseFormula(text, 'branching', blameAt, (own) => asked.has(own));
  const isBranching = foldFormula<Atom, boolean>(
    parsed,
    () => false,
    (kind, parts) => kind === 'all' || kind === 'some' || parts.includes(true),
  );
  const written = [...values.variables.keys()].filter((at) => isBranching && values.variables[at].writes.length > 0);
  const compared = new Set([...asked.values()].flat().map(({ variables: [variable] }) => variable));
  const watch: Watch = new Map([...compared].map((variable) => [variable, 'always']));
  const model = watch.size + written.length > 0 ? values.watching(watch, { settled: written }) : plain;
  const turns = model.net.transitions.flatMap(({ origin, inputs }) => (origin === -1 ? [inputs[0].place] : []));
  const conditionsOn = (cells: readonly number[]): Conditions => {
    const placesFor = (predicate: DataPredicate): number[] =>
      model.values!.placesOf(predicate.variables[0], cells).flatMap((own, at) => (predicate.holds([at]) ? own : []));
    const conditions = new Map([...asked].map(([own, predicates]) => [`data:${own}`, predicates.flatMap(placesFor)]));
    return turns.length > 0 ? conditions.set(CHOOSING, [...new Set(turns)]) : conditions;
  };
  const cellsByName = [...groupBy(compared, (one) => values.variables[one].name)].map(
    ([name, own]) => [name, own.flatMap((one) => values.variables[one].cells)] as const,
  );
  const shared = cellsByName.flatMap(([name, cells]) => (cells.length > 1 ? quoted(name) : []));
  const eachAlone = (): number[][] =>
    cellsByName.reduce<number[][]>((ways, [, cells]) => ways.flatMap((way) => cells.map((one) => [...way, one])), [[]]);
  const isFew = cellsByName.reduce((count, [, cells]) => count * cells.length, 1) <= MOST_WAYS;
  // The formula speaks of each case from when it has its first values.
  const choosing = atomic<Atom>({ kind: 'name', name: CHOOSING, offset: 0 });
  return {
    model,
    formula: turns.length > 0 ? apply('weak-until', choosing, apply('and', apply('not', choosing), parsed)) : parsed,
    conditions: conditionsOn(cellsByName.flatMap(([, cells]) => cells)),
    told: (outcome) => ({ ...outcome, findings: outcome.findings.map((own) => withValues(own, model)) }),
    doubt(holdsWith) {
      if (shared.length === 0 || (isFew && eachAlone().every((cells) => holdsWith(conditionsOn(cells)))))
        return undefined;
      const why = isFew ? 'the formula is not proved for each by itself' : 'they are too many to try each by itself';
      const reason = `several scopes, calls or processes have their own ${listed(shared)}, and ${why}`;
      return { reason, cause: 'inconclusive' };
    },
  };
}

/** What is local to a task, or merely passed to a call, counts only if nothing else has the name. */
function meantOf({ net, values }: ProcessModel, predicates: readonly DataPredicate[]): readonly DataPredicate[] {
  const own = predicates.filter(({ variables: [one] }) => isOwnData(values!.variables, one, net.elements));
  return own.length > 0 ? own : predicates;
}
