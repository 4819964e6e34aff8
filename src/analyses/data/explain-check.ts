import { groupBy } from '../../base/collections.ts';
import { type Detail, type Finding, mendDetail, type Outcome, undecided, worstVerdict } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import { listed } from '../../base/words.ts';
import { certainty, mendDetails, mendEvidence, runDetails, sentenceName } from '../opacity/explain.ts';
import type { Mend } from '../opacity/observer/mend.ts';
import type { Observer } from '../opacity/observer/observer.ts';
import type { DataLeak, DataOutcome } from '../opacity/result.ts';
import type { DisclosingRun } from '../opacity/task/estimator.ts';
import type { DataSolver, PredicateDecision, VariableDecision } from './decide.ts';
import { dataEvidence, deductionsOf, dependenceText, exposureOf, waysOf, whyOpen } from './explain.ts';
import type { DataLead, Reach } from './reach.ts';
import { type DataWay, separateWays } from './result.ts';
import { type NameById, namesById, variableText, waysText } from './words.ts';

interface DataQuestion {
  readonly solver: DataSolver;
  readonly observer: Observer;
  /** What is checked, in words. */
  readonly claim: string;
  readonly source: Source;
}

export function variableOutcome(question: DataQuestion, decision: VariableDecision): DataOutcome {
  const { solver, observer, source } = question;
  const { name, offset } = solver.values.variables[decision.variable];
  const exposure = exposureOf(solver, decision);
  const [who, nameOf] = [sentenceName(observer.name), namesById(solver.behaviour)];
  const data = exposure ? [exposure] : [];
  const [receipt] = decision.receipts.toSorted((a, b) => a.writes.length - b.writes.length);
  if (receipt) {
    const { ways } = exposure!;
    const run = solver.runTo(observer, receipt);
    const leak = { variable: name, ...dataEvidence(run, `it has ${variableText(name)}`) };
    const details: Detail[] = [
      { label: 'through', text: waysText(ways, nameOf) },
      ...runDetails(run.viewpoint, run.witness, leak).filter(({ role }) => role !== 'observation'),
      mendDetail(remediesFor(ways, nameOf)),
    ];
    const finding: Finding = {
      verdict: 'violated',
      rule: 'opacity/data-received',
      title: `${who} receives ${variableText(name)}`,
      details,
      position: source.positionAt(solver.behaviour.elements[receipt.element].offset),
      elements: ways.map(({ element }) => element),
      firing: leak.firing,
    };
    return { verdict: 'violated', leaks: [leak], data, findings: [finding] };
  }
  const { byEntries } = decision;
  if (decision.facts.length === 0) {
    if (!byEntries) return { ...keptOutcome(question, decision.dependences, decision), data };
    const guessed = deductionsOf(solver, { ...decision, facts: byEntries.facts });
    return { ...entryOutcome(question, { variable: name, offset, clues: [] }, guessed, byEntries.reason), data };
  }
  const about = { variable: name, offset, clues: decision.clues, mend: decision.mend?.() };
  return { ...leakedOutcome(question, about, deductionsOf(solver, decision)), data };
}

export function predicateOutcome(
  question: DataQuestion,
  text: string,
  variable: number,
  decision: PredicateDecision,
): DataOutcome {
  const { solver, observer, source } = question;
  const { name, offset } = solver.values.variables[variable];
  const facts = decision.facts.filter(({ isSure }) => isSure);
  const settled = facts.find(({ isSettled }) => isSettled);
  if (settled || decision.isTrueAtFirst) {
    const cases = settled?.occurrence === 'does-not-occur' ? 'no' : 'every';
    const why = settled
      ? 'anyone who knows the model knows it'
      : `it is true while ${variableText(name)} is not yet set`;
    const finding: Finding = {
      verdict: 'violated',
      rule: 'opacity/data-deduced',
      title: `${text} is true in ${cases} case, so it is no secret from ${observer.name}`,
      details: [certainty(undefined, why)],
      position: source.positionAt(offset),
    };
    return { verdict: 'violated', leaks: [], data: [], findings: [finding] };
  }
  const told = (own: typeof facts): { text: string; run: DisclosingRun }[] =>
    own.map(({ occurrence, show }) => ({
      text: occurrence === 'occurs' ? text : `${text} is never true`,
      run: show(),
    }));
  const { byEntries } = decision;
  if (facts.length === 0 && byEntries)
    return entryOutcome(question, { variable: name, offset, clues: [] }, told([...byEntries.facts]), byEntries.reason);
  if (facts.length === 0) {
    const [doubt] = decision.doubts.values();
    return keptOutcome(question, decision.dependences, { doubt, limit: decision.limit });
  }
  return leakedOutcome(question, { variable: name, offset, clues: decision.clues, mend: decision.mend() }, told(facts));
}

/** For the variables that one selector names. */
export function joinedOutcome(outcomes: readonly DataOutcome[]): DataOutcome {
  const verdict = worstVerdict(outcomes.map((one) => one.verdict));
  const worst = outcomes.filter((one) => one.verdict === verdict);
  const findings = new Map(worst.flatMap((one) => one.findings).map((finding) => [finding.title, finding]));
  const [leaks, data] = [outcomes.flatMap((one) => one.leaks), outcomes.flatMap((one) => one.data)];
  return { ...worst[0], leaks, data, findings: [...findings.values()] };
}

function leakedOutcome(
  { solver, observer, source }: DataQuestion,
  { variable, offset, clues, mend }: { variable: string; offset: number; clues: readonly Reach[]; mend?: Mend },
  deductions: readonly { text: string; run: DisclosingRun }[],
): DataOutcome {
  const ways = waysOf(solver, clues);
  const leaks = deductions.map(({ text, run }): DataLeak => {
    const hide = mendEvidence(run.viewpoint.observer, mend);
    return { variable, deduced: text, ...dataEvidence(run, text), mend: hide };
  });
  const findings = deductions.map(({ text, run }, at): Finding => ({
    verdict: 'violated',
    rule: 'opacity/data-deduced',
    title: `${sentenceName(observer.name)} can tell that ${text}`,
    details: [
      ...runDetails(run.viewpoint, run.witness, leaks[at]),
      ...(ways.length > 0 ? [{ label: 'through', text: waysText(ways, namesById(solver.behaviour)) }] : []),
      certainty(undefined, `no other case looks like this to ${observer.name}`),
      ...mendDetails(observer, mend),
    ],
    position: source.positionAt(offset),
    elements: ways.map(({ element }) => element),
    firing: leaks[at].firing,
  }));
  return { verdict: 'violated', leaks, data: [], findings };
}

function entryOutcome(
  ...[question, about, deductions, reason]: [...Parameters<typeof leakedOutcome>, string]
): DataOutcome {
  const { findings } = leakedOutcome(question, about, deductions);
  return { ...undecidedByEntries(question.claim, reason, findings), leaks: [], data: [] };
}

/** Leaks that are there only for an observer who knows what it fills in. They keep their runs. */
export function undecidedByEntries(claim: string, reason: string, leaks: readonly Finding[]): Outcome {
  const outcome = undecided('opacity/data-depends', claim, { reason, cause: 'inconclusive' });
  const [plain] = outcome.findings;
  const findings = leaks
    .filter(({ verdict }) => verdict === 'violated')
    .map((leak): Finding => ({
      ...leak,
      ...plain,
      details: [
        ...leak.details.filter(({ role }) => role === 'observation' || role === 'run' || role === 'values'),
        ...plain.details,
      ],
      edits: undefined,
    }));
  return findings.length > 0 ? { ...outcome, findings } : outcome;
}

function keptOutcome(
  { solver, observer, claim, source }: DataQuestion,
  [dependence]: readonly DataLead[],
  open: Pick<VariableDecision, 'doubt' | 'limit'>,
): DataOutcome {
  const none = { leaks: [], data: [] };
  if (dependence) {
    const reason = dependenceText(solver, observer, dependence);
    return { ...undecided('opacity/data-depends', claim, { reason, cause: 'inconclusive' }), ...none };
  }
  const why = whyOpen(open, source);
  if (why) return { ...undecided('opacity/inexact', claim, why), ...none };
  return {
    verdict: 'holds',
    ...none,
    findings: [{ verdict: 'holds', rule: 'opacity/opaque', title: claim, details: [] }],
  };
}

/** One clause for each variable and channel. */
function remediesFor(ways: readonly DataWay[], nameOf: NameById): string {
  const alike = groupBy(separateWays(ways), ({ by, variable }) => `${by} ${variable}`);
  const clauses = [...alike.values()].map((own) =>
    remedyFor(own[0], listed([...new Set(own.map(({ element }) => nameOf(element)))])),
  );
  return [...new Set(clauses)].join(', and ');
}

function remedyFor({ by, variable }: DataWay, where: string): string {
  const what = variableText(variable);
  if (by === 'scope') return 'let the worker fetch only what it needs, and list that under "fetches" in the spec';
  if (by === 'fetches') return `stop the worker of ${where} from fetching ${what}`;
  if (by === 'form') return `take ${what} off the form of ${where}`;
  return by === 'message' ? `leave ${what} out of the message ${where}` : `stop passing ${what} to ${where}`;
}
