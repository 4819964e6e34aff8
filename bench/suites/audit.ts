import { appendFileSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { audit } from '../../dist/index.js';
import { corpusPath } from '../../test/support/corpus.ts';
import { inputFile, type Row, timeCommand } from '../measure.ts';

const TASKS = ['A_SUBMITTED', 'A_ACCEPTED', 'O_CREATED', 'W_Valideren aanvraag', 'A_APPROVED', 'A_ACTIVATED'];
const SPEC = `goals:
  - Separate(A_ACCEPTED, A_APPROVED)
  - Separate(O_CREATED, A_APPROVED)
  - Separate(A_APPROVED, A_ACTIVATED)
  - AuditLog("W_Valideren aanvraag")
`;

export default async function* (): AsyncGenerator<Row> {
  const places = TASKS.map((_, index) => `place p${index + 1};`).join('\n');
  const transitions = TASKS.map((name, index) => `trans "${name}" in p${index} out p${index + 1};`).join('\n');
  const model = inputFile('bpi.tpn', `place p0 init 1;\n${places}\n${transitions}\n`);
  inputFile('bpi.security.yaml', SPEC);
  const timeAudit = (log: string, events: number, runs: number) => {
    const result = timeCommand(['audit', model, log, '--format', 'json'], { runs });
    if (JSON.parse(result.stdout).models[0].log.events !== events) throw new Error(`${log} was not read whole`);
    return result;
  };

  const log = corpusPath('policy/xes-logs/bpic2012.xes.gz');
  const once = timeAudit(log, 262_200, 3);
  yield { what: 'audit BPI 2012, gzipped XES', value: once.cpu, unit: 's', atMost: 3 };
  yield { what: 'its memory', value: once.megabytes, unit: 'MB', atMost: 200 };
  const [modelFile, logFile] = [model, log].map((name) => ({ name, content: readFileSync(name) }));
  const before = process.cpuUsage();
  const report = await audit({ model: modelFile, spec: { name: 'spec.yaml', content: SPEC }, log: logFile });
  if (report.exitStatus !== 1) throw new Error('The library found no broken control');
  const { user, system } = process.cpuUsage(before);
  yield { what: 'the same through the library', value: (user + system) / 1e6, unit: 's', atMost: 3 };

  const text = gunzipSync(readFileSync(log)).toString();
  const [start, end] = [text.indexOf('<trace>'), text.lastIndexOf('</log>')];
  const traces = gzipSync(text.slice(start, end));
  const larger = inputFile('tenfold.xes.gz', gzipSync(text.slice(0, start)));
  for (let copy = 0; copy < 10; copy++) appendFileSync(larger, traces);
  appendFileSync(larger, gzipSync(text.slice(end)));
  const tenfold = timeAudit(larger, 2_622_000, 1);
  const detail = `${tenfold.cpu.toFixed(1)} s, ${Math.round(tenfold.megabytes)} MB`;
  yield { what: 'ten times that log', value: tenfold.cpu / once.cpu, unit: '× the time', atMost: 11, detail };

  const keys = ['concept:name', 'org:resource', 'lifecycle:transition', 'time:timestamp'];
  const patterns = keys.map((key) => new RegExp(`"${key}" value="([^"]*)"`));
  const rows = text
    .split('<trace>')
    .slice(1)
    .flatMap((trace, id) =>
      trace
        .split('<event>')
        .slice(1)
        .map((event) => [id, ...patterns.map((pattern) => pattern.exec(event)?.[1])].join()),
    );
  const asCsv = timeAudit(inputFile('bpi.csv', [['case', ...keys].join(), ...rows].join('\n')), 262_200, 1);
  yield {
    what: 'the same log as CSV',
    value: asCsv.cpu,
    unit: 's',
    atMost: 3,
    detail: `${Math.round(asCsv.megabytes)} MB`,
  };
}
