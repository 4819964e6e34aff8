import type * as Sarif from 'sarif';
import type { Finding } from '../base/finding.ts';
import type { Position, Problem } from '../base/problem.ts';
import { counted, inertJson } from '../base/words.ts';
import { UNUSED_SPEC, UNUSED_WAIVER } from '../checks/unused.ts';
import { Counts } from './counts.ts';
import { detailText } from './detail-text.ts';
import type { FormatOptions, Formatter } from './formatter.ts';
import type { IllustratedFinding } from './illustrate.ts';
import { ruleSummary } from './rules.ts';
import { lastSteps, STEPS_SHOWN } from './steps.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
/** Findings that only point the way on a terminal, or repeat what others say. */
const LEFT_OUT = new Set(['exposure/next', 'exposure/overview', 'noninterference/triples']);
const WARNINGS = new Set([UNUSED_SPEC, UNUSED_WAIVER]);

/** One result to a line. The rules come last, since only then is it known which were used. */
export function sarifFormatter({ version, folder }: FormatOptions): Formatter {
  const counts = new Counts();
  const rules = new Map<string, Sarif.Result.level | undefined>();
  let separator = '';
  const lines = (results: readonly Sarif.Result[]): string =>
    results
      .map((result) => {
        if (!rules.has(result.ruleId!)) rules.set(result.ruleId!, result.level);
        const line = `${separator}\n${inertJson(result)}`;
        separator = ',';
        return line;
      })
      .join('');
  const results = (findings: readonly Finding[], file: string): string =>
    lines(findings.filter(isResult).map((finding) => resultOf(finding, uriOf(finding.file ?? file, folder))));
  return {
    illustration: 'runs',
    begin: () => `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"results":[`,
    add(report) {
      counts.add(report);
      if (!report.error) return results(report.findings, report.file);
      return lines([problemResult(report.error, uriOf(report.error.file ?? report.file, folder))]);
    },
    end({ unfinished = 0, findings = [], error } = {}) {
      counts.unfinished = unfinished;
      const last = results(findings, '');
      const failures = [
        ...(error ? [`${error.message} ${error.remedy}`] : []),
        ...(unfinished > 0 ? [`${counted(unfinished, 'model was', 'models were')} not finished.`] : []),
      ];
      const rest: Sarif.Run = {
        tool: { driver: { name: 'Hushflow', version, rules: [...rules].map(([id, level]) => ruleOf(id, level)) } },
        columnKind: 'utf16CodeUnits',
        invocations: [
          {
            executionSuccessful: failures.length === 0 && counts.errors === 0,
            toolExecutionNotifications: failures.map((text) => ({ level: 'error', message: messageOf(text) })),
          },
        ],
        properties: { summary: counts },
      };
      return `${last}\n],${inertJson(rest).slice(1)}]}\n`;
    },
  };
}

/** Viewers show each result as an alert, so what holds is left out, and of the rest what is about no element. */
function isResult({ verdict, rule, elements }: Finding): boolean {
  if (verdict !== 'info') return verdict !== 'holds';
  return WARNINGS.has(rule) || (Boolean(elements?.length) && !LEFT_OUT.has(rule));
}

function resultOf(finding: IllustratedFinding, uri: string): Sarif.Result {
  const { verdict, rule, title, details, position, elements = [], waived } = finding;
  const logicalLocations = [...new Set(elements)].map((name) => ({ name, kind: 'element' }));
  const threadFlows = flowsOf(finding)
    .filter((steps) => steps.length > 0)
    .map((steps) => ({
      locations: steps.map((step) => ({
        location: { ...locationOf(uri, step.position), message: messageOf(step.name) },
      })),
    }));
  return {
    ruleId: rule,
    level: verdict === 'violated' ? 'error' : verdict === 'unknown' || WARNINGS.has(rule) ? 'warning' : 'note',
    message: messageOf([title, ...details.map((detail) => detailText(detail, lastSteps))].join('\n')),
    locations: [{ ...locationOf(uri, position), ...(elements.length > 0 && { logicalLocations }) }],
    codeFlows: threadFlows.length > 0 ? [{ threadFlows }] : undefined,
    suppressions: waived === undefined ? [] : [{ kind: 'external', status: 'accepted', justification: waived }],
  };
}

/** The run on the net; or a table of runs by line, a flow for each; or else the steps told, at the finding's own position. */
function flowsOf({ run, details, position }: IllustratedFinding): { name: string; position?: Position }[][] {
  if (run) return [run];
  const table = details.filter((detail) => 'rows' in detail).find(({ header }) => header[0] === 'line');
  if (!table)
    return [
      details
        .findLast((detail) => 'steps' in detail)
        ?.steps.slice(-STEPS_SHOWN)
        .map((name) => ({ name, position })) ?? [],
    ];
  let line = 1;
  const positions = table.rows.map(([cell]) => ({ line: (line = Number.parseInt(cell) || line), column: 1 }));
  return table.header.flatMap((heading, column) =>
    heading.startsWith('run')
      ? [table.rows.map((row, at) => ({ name: row[column], position: positions[at] })).filter(({ name }) => name)]
      : [],
  );
}

function problemResult({ code, message, remedy, line, column = 1 }: Problem, uri: string): Sarif.Result {
  return {
    ruleId: code,
    level: 'error',
    message: messageOf(`${message}\n${remedy}`),
    locations: [locationOf(uri, line === undefined ? undefined : { line, column })],
    suppressions: [],
  };
}

function ruleOf(id: string, level: Sarif.Result.level | undefined): Sarif.ReportingDescriptor {
  const text = ruleSummary(id);
  return { id, shortDescription: { text }, defaultConfiguration: { level }, properties: { tags: ['security'] } };
}

function locationOf(uri: string, { line, column }: Position = { line: 1, column: 1 }): Sarif.Location {
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column } } };
}

/** In SARIF `[text](target)` is a link and `{0}` a placeholder, which a user's names must not become. */
function messageOf(text: string): Sarif.Message {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](').replace(/\{\d+\}/g, '{$&}') };
}

/** Relative to the folder if it is within it, as code scanning wants. */
function uriOf(file: string, folder = '.'): string {
  const [path, base] = [file, folder].map((own) => own.replaceAll('\\', '/'));
  const inner = path.startsWith(`${base}/`) ? path.slice(base.length + 1) : path.replace(/^(\.\/)+/, '');
  const [, root = '', rest] = /^([a-z]:\/|\/)?(.*)$/is.exec(inner)!;
  const encoded = rest.split('/').map(encodeURIComponent).join('/');
  return root === '' ? encoded : `file:///${root === '/' ? '' : root}${encoded}`;
}
