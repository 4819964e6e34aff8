import type * as Sarif from 'sarif';
import { assumptionSentences } from '../base/assumptions.ts';
import type { Finding } from '../base/finding.ts';
import type { Position, Diagnostic } from '../base/diagnostic.ts';
import { counted, inertJson, withoutControls } from '../base/words.ts';
import { EXPIRED_WAIVER, UNUSED_SPEC, UNUSED_WAIVER } from '../run/unused.ts';
import { Counts } from './counts.ts';
import { detailText } from './detail-text.ts';
import type { Extent } from './extents.ts';
import type { FormatOptions, Formatter, IllustratedFinding, RunSummary } from './types.ts';
import { type RuleText, ruleText } from './rules.ts';
import { ResultPool } from './sarif-limits.ts';
import { lastSteps, STEPS_SHOWN } from './steps.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
/** Findings that only point the way on a terminal, or repeat what others say. */
const LEFT_OUT = new Set(['exposure/next', 'exposure/overview', 'noninterference/triples']);
const WARNINGS = new Set([EXPIRED_WAIVER, UNUSED_SPEC, UNUSED_WAIVER]);
const LEVEL_WEIGHTS = { none: 0, note: 100, warning: 200, error: 300 } as const;
/** GitHub shows no more locations. */
const MAX_LOCATIONS = 100;

type Region = [startLine: number, startColumn: number, endLine: number, endColumn: number];

/** The runs of one finding, all in one file. Steps are tuples, as their keys would be most of what is held. */
interface Flows {
  uri: string;
  runs: [name: string, ...region: Region][][];
}

/** One result to a line. All is written at the end, since only then is it known which results fit. */
export function sarifFormatter({ version, folder }: FormatOptions): Formatter {
  const counts = new Counts();
  const rules = new Map<string, RuleText & Pick<Sarif.Result, 'level'>>();
  const pool = new ResultPool(codeFlowsOf);
  /** Each sentence, with the first models that rest on it. */
  const assumed = new Map<string, Sarif.Location[]>();
  const add = (result: Sarif.Result, kind: Parameters<typeof ruleText>[1], flows?: Flows): void => {
    const [id, level] = [result.ruleId!, result.level!];
    const weight = LEVEL_WEIGHTS[level];
    const known = rules.get(id);
    if (!known || weight > LEVEL_WEIGHTS[known.level!]) rules.set(id, { ...ruleText(id, kind), level });
    pool.add(result, (result.suppressions?.length ? 0 : weight) + (rules.get(id)!.severity ?? 0), flows);
  };
  const addFindings = (findings: readonly Finding[], file: string): void => {
    for (const finding of findings.filter(isResult)) {
      const uri = uriOf(finding.file ?? file, folder);
      const runs: Flows['runs'] = flowsOf(finding)
        .filter((steps) => steps.length > 0)
        .map((steps) => steps.slice(-STEPS_SHOWN).map(({ name, position }) => [name, ...regionOf(position)]));
      const kind = finding.verdict === 'unknown' ? 'undecided' : 'finding';
      add(resultOf(finding, uri), kind, runs.length > 0 ? { uri, runs } : undefined);
    }
  };
  function* endInPieces({ unfinished = 0, findings = [], error }: RunSummary = {}): Generator<string> {
    counts.unfinished = unfinished;
    addFindings(findings, '');
    pool.trim();
    const failures = [
      ...(error ? [`${error.message} ${error.remedy}`] : []),
      ...(unfinished > 0 ? [`${counted(unfinished, 'model was', 'models were')} not finished.`] : []),
    ];
    const notifications: Sarif.Notification[] = [
      ...failures.map((text) => notificationOf('error', text)),
      ...cutSentences(pool.cut).map((text) => notificationOf('warning', text)),
      ...Array.from(assumed, ([text, locations]) => ({ ...notificationOf('note', `Assumed: ${text}`), locations })),
    ];
    const head: Sarif.Run = {
      tool: { driver: { name: 'Hushflow', version, rules: Array.from(rules, ([id, rule]) => ruleOf(id, rule)) } },
      columnKind: 'utf16CodeUnits',
      invocations: [
        {
          executionSuccessful: failures.length === 0 && counts.errors === 0,
          toolExecutionNotifications: notifications,
        },
      ],
      properties: { summary: counts },
    };
    yield `${inertJson(head).slice(1, -1)},"results":[\n`;
    let count = 0;
    for (const result of pool.results()) yield count++ > 0 ? `,\n${result}` : result;
    yield '\n]}]}\n';
  }
  return {
    illustration: 'runs',
    begin: () => `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{`,
    add(report) {
      counts.add(report);
      if (report.error) add(diagnosticResult(report.error, uriOf(report.error.file ?? report.file, folder)), 'error');
      else {
        addFindings(report.findings, report.file);
        for (const sentence of assumptionSentences(report.assumptions)) {
          const models = assumed.get(sentence) ?? [];
          if (models.length < MAX_LOCATIONS) assumed.set(sentence, [...models, locationOf(uriOf(report.file, folder))]);
        }
      }
      return '';
    },
    end: (summary) => [...endInPieces(summary)].join(''),
    endInPieces,
  };
}

function notificationOf(level: Sarif.Notification.level, text: string): Sarif.Notification {
  return { level, message: messageOf(text) };
}

function cutSentences({ results, flows }: ResultPool<Flows>['cut']): string[] {
  const cuts = [
    ...(results > 0 ? [`the ${counted(results, 'least severe result')}`] : []),
    ...(flows > 0 ? [`the code flows of ${counted(flows, 'result')}`] : []),
  ];
  return cuts.map((cut) => `To fit the limits of code scanning, this file leaves out ${cut}. JSON has them all.`);
}

/** Viewers show each result as an alert, so what holds is left out, and of the rest what is about no element. */
function isResult({ verdict, rule, elements }: Finding): boolean {
  if (verdict !== 'info') return verdict !== 'holds';
  return WARNINGS.has(rule) || (Boolean(elements?.length) && !LEFT_OUT.has(rule));
}

function resultOf(finding: IllustratedFinding, uri: string): Sarif.Result {
  const { verdict, rule, title, details, position, elements = [], waived } = finding;
  const logicalLocations = [...new Set(elements)].map((name) => ({ name, kind: 'element' }));
  return {
    ruleId: rule,
    level: verdict === 'violated' ? 'error' : verdict === 'unknown' || WARNINGS.has(rule) ? 'warning' : 'note',
    message: messageOf([title, ...details.map((detail) => detailText(detail, lastSteps))].join('\n')),
    locations: [{ ...locationOf(uri, regionOf(position)), ...(elements.length > 0 && { logicalLocations }) }],
    properties: finding.edits && { edits: finding.edits },
    suppressions: waived === undefined ? [] : [{ kind: 'external', status: 'accepted', justification: waived }],
  };
}

function codeFlowsOf({ uri, runs }: Flows): Sarif.CodeFlow[] {
  const threadFlows = runs.map((steps) => ({
    locations: steps.map(([name, ...region]) => ({
      location: { ...locationOf(uri, region), message: messageOf(name) },
    })),
  }));
  return [{ threadFlows }];
}

/** The run on the net, or the runs through a text; or else the steps told, at the finding's own position. */
function flowsOf({
  run,
  runs,
  details,
  position,
}: IllustratedFinding): readonly (readonly { name: string; position?: Position }[])[] {
  if (run) return [run];
  return runs ?? [details.findLast((detail) => 'steps' in detail)?.steps.map((name) => ({ name, position })) ?? []];
}

function diagnosticResult({ code, message, remedy, line, column = 1 }: Diagnostic, uri: string): Sarif.Result {
  return {
    ruleId: code,
    level: 'error',
    message: messageOf(`${message}\n${remedy}`),
    locations: [locationOf(uri, regionOf(line === undefined ? undefined : { line, column }))],
    suppressions: [],
  };
}

function ruleOf(id: string, rule: RuleText & Pick<Sarif.Result, 'level'>): Sarif.ReportingDescriptor {
  const { summary, description, help, severity, level } = rule;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: description },
    help: { text: help },
    defaultConfiguration: { level },
    properties: severity === undefined ? {} : { tags: ['security'], 'security-severity': severity.toFixed(1) },
  };
}

/** Without a known end, the region is one character. */
function regionOf({ line, column, end }: Extent = { line: 1, column: 1 }): Region {
  return [line, column, end?.line ?? line, end?.column ?? column + 1];
}

function locationOf(uri: string, [startLine, startColumn, endLine, endColumn] = regionOf()): Sarif.Location {
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine, startColumn, endLine, endColumn } } };
}

/** In SARIF `[text](target)` is a link and a single brace belongs to a placeholder, which a user's names must not become. */
function messageOf(text: string): Sarif.Message {
  return {
    text: withoutControls(text)
      .replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](')
      .replace(/[{}]/g, '$&$&'),
  };
}

/** Relative to the folder if it is within it, as code scanning wants. */
function uriOf(file: string, folder = '.'): string {
  const [path, base] = [file, folder].map((own) => own.replaceAll('\\', '/'));
  const inner = path.startsWith(`${base}/`) ? path.slice(base.length + 1) : path.replace(/^(\.\/)+/, '');
  const [, root = '', rest] = /^([a-z]:\/|\/)?(.*)$/is.exec(inner)!;
  const encoded = rest.split('/').map(encodeURIComponent).join('/');
  return root === '' ? encoded : `file:///${root === '/' ? '' : root}${encoded}`;
}
