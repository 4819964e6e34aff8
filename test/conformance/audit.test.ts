import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit, createFormatter, illustrate } from '../../src/api/library.ts';

const model = { name: 'pay.bpmn', content: readFileSync(new URL('../cases/logs/pay.bpmn', import.meta.url)) };
const SEPARATE = 'goals: ["Separate(Check invoice, Approve invoice)"]\n';
const request = (content, spec, more) => ({
  model,
  log: { name: 'log.csv', content },
  spec: spec && { name: 'spec.yaml', content: spec },
  ...more,
});
const run = (...given) => audit(request(...given));
const TASKS = { C: 'chk,ann', A: 'ok,bob', P: 'pay,cho', X: 'Call,dan' };
const logOf = (...cases) =>
  ['case,activity,user', ...cases.flatMap((own, id) => own.split('').map((letter) => `${id},${TASKS[letter]}`))].join(
    '\n',
  );

test.each([
  ['CP', 1, '"Approve invoice" was skipped in 1 case'],
  ['CPA', 1, '"Pay invoice" came before "Approve invoice" in 1 case'],
  ['ACP', 2, '"Approve invoice" came before "Check invoice" in 1 case'],
  ['CAPP', 1, '"Pay invoice" was repeated in 1 case'],
  ['C', 1, '"Approve invoice" was never reached in 1 case'],
  ['CAX', 1, '"Call", which the model lacks, happened in 1 case'],
])('with no spec, the case %s costs %i: %s', async (own, cost, title) => {
  const report = await run(logOf('CAP', own));
  expect(report.conformance.deviating).toEqual([{ case: '1', cost }]);
  expect([
    report.exitStatus,
    report.findings.filter(({ verdict }) => verdict === 'violated').map((one) => one.title),
  ]).toEqual([1, [title]]);
});

test.each([
  [0, logOf('CAP', 'CAPP'), SEPARATE],
  [1, logOf('CAP', 'CAPP'), `${SEPARATE}conformance: true`],
  [1, logOf('CAP', 'CAAP'), SEPARATE],
  [0, logOf('CP'), undefined],
  [3, logOf('CP'), SEPARATE],
  [0, logOf('CAP', 'C'), SEPARATE, { running: true }],
  [1, logOf('CAP', 'CP'), SEPARATE, { running: true }],
  [0, logOf('CAP', 'CP'), `${SEPARATE}waivers: [{ rule: audit/separate, reason: Known }]`],
  [1, logOf('CAP', 'CP'), `${SEPARATE}waivers: [{ rule: audit, reason: Known, expires: 2020-01-01 }]`],
  [3, `${logOf('CAP', 'CP')}\n2,chk,\n2,ok,bob`, `${SEPARATE}waivers: [{ rule: audit, reason: Known }]`],
])('the status is %i for %j under %j', async (status, ...given) => {
  expect((await run(...given)).exitStatus).toBe(status);
});

test('a case that hits a limit is unknown, and the others go on', async () => {
  const { conformance } = await run(logOf('PAC'.repeat(40), 'CAP', 'CP'), undefined, { maxStates: 100 });
  expect(conformance).toMatchObject({
    fitting: 1,
    deviating: [{ case: '2' }],
    undecided: [{ cause: 'states', cases: ['0'] }],
  });
});

test.each([
  ['1,chk,ann,2026-01-05,2\n1,ok,bob,2026-01-05 10:00,1\n1,pay,cho,2026-01-06,1', 1],
  ['1,chk,ann,2026-01-05,1\n1,ok,bob,2026-01-05 10:00,2\n1,pay,cho,2026-01-06,1', 0],
  ['1,chk,ann,2026-01-05 09:00,1\n1,ok,bob,2026-01-05,2\n1,pay,cho,2026-01-05 11:00,3', 0],
])('the counter places a row that has only a day among the times of that day: %j', async (rows, status) => {
  expect((await run(`case,activity,user,time,_SORTING\n${rows}`)).exitStatus).toBe(status);
});

test.each([
  'chk,ann,2026-01-05,1\n1,ok,bob,2026-01-05 10:00,1',
  'ok,bob,2026-01-05 10:00,1\n1,chk,ann,2026-01-05,1',
  'chk,ann,2026-01-05 10:00,1\n1,ok,bob,2026-01-05,1',
  'ok,bob,2026-01-05,1\n1,chk,ann,2026-01-05 10:00,1',
])('equal counters leave a day and a time within it unordered: %j', async (rows) => {
  expect((await run(`case,activity,user,time,_SORTING\n1,${rows}\n1,pay,cho,2026-01-06,1`)).exitStatus).toBe(3);
});

const AT = ['2026-01-05 09:00:00', '2026-01-05 10:00:00'];
test.each([
  ['Celonis', 1, `_CASE_KEY,ACTIVITY_EN,EVENTTIME,_SORTING,USER_NAME\n1,ok,${AT[0]},20,bo\n1,chk,${AT[0]},10,bo`],
  [
    'Disco',
    1,
    'Case ID,Activity,Resource,Start Timestamp,Complete Timestamp,Variant\n1,ok,bo,2026/01/05 09:30:00.000,2026/01/05 10:00:00.000,V1\n1,chk,bo,2026/01/05 08:00:00.000,2026/01/05 09:00:00.000,V1',
  ],
  [
    'Flowable, with a cancelled task',
    0,
    `PROC_INST_ID_,ACT_ID_,ACT_NAME_,ACT_TYPE_,ASSIGNEE_,START_TIME_,END_TIME_,DELETE_REASON_\n1,chk,,userTask,bo,${AT[0]},${AT[0]},\n1,f,,sequenceFlow,,${AT[0]},${AT[0]},\n1,ok,,userTask,bo,${AT[0]},${AT[0]},Change activity\n1,ok,,userTask,al,${AT[0]},${AT[1]},`,
  ],
  [
    'a table of tasks',
    1,
    `PROC_INST_ID_,TASK_DEF_KEY_,NAME_,ASSIGNEE_,START_TIME_,END_TIME_,DELETE_REASON_\n1,ok,OK,bo,${AT[0]},${AT[1]},completed\n1,chk,Check,bo,${AT[0]},${AT[0]},completed`,
  ],
  ['a row of units', 1, `case,activity,user,time\n,,,yyyy-mm-dd hh:mm\n1,ok,bo,${AT[1]}\n1,chk,bo,${AT[0]}`],
  ['date and time apart', 1, 'case,activity,user,date,time\n1,ok,bo,2026-01-06,08:00\n1,chk,bo,2026-01-05,09:00'],
  ['an unknown heading for times', 2, `case,activity,user,Zeit\n1,ok,bo,${AT[1]}\n1,chk,al,${AT[0]}`],
  ['times in words under an unknown heading', 2, 'case,activity,user,when\n1,ok,bo,"Mon, 3 März 2025 10:00"'],
  ['seconds since 1970 under an unknown heading', 2, 'case,activity,user,when\n1,ok,bo,1700000000'],
  ['a clock, and days under an unknown heading', 2, 'case,activity,user,Tag,time\n1,ok,bo,06.01.2026,08:00'],
  ['durations headed as times', 2, `case,activity,user,Done,time\n1,ok,bo,${AT[1]},5\n1,chk,bo,${AT[0]},9`],
  [
    'days with a clock of zeros',
    1,
    'case,activity,user,date,time\n1,ok,bo,2026-01-06 00:00:00,08:00\n1,chk,bo,20260105,09:00',
  ],
  ['work that was not cancelled', 1, 'case,activity,user,cancelled\n1,chk,bo,f\n1,ok,bo,no\n1,ok,al,yes'],
  ['a performer called Unknown', 3, 'case,activity,user\n1,chk,Unknown\n1,ok,bo'],
  ['one number in two spellings', 1, 'case,activity,user\n1,chk,112\n1,ok,112.0', '112'],
  [
    'an end that may be missing',
    3,
    `case,activity,user,start,end time\n1,chk,bo,${AT[0]},${AT[0]}\n1,ok,bo,${AT[1]},\n2,chk,al,${AT[0]},${AT[0]}\n2,ok,bo,${AT[1]},${AT[1]}`,
  ],
  [
    'work in progress by someone else',
    0,
    `case,activity,user,start,end time\n1,chk,al,${AT[0]},${AT[0]}\n1,ok,bo,${AT[1]},\n2,chk,al,${AT[0]},${AT[0]}\n2,ok,bo,${AT[1]},${AT[1]}`,
  ],
  ['an approval with no time', 3, `case,activity,user,time\n1,chk,al,${AT[0]}\n1,ok,bo,NULL\n1,pay,cho,${AT[1]}`],
  ['an approval that may not be complete', 3, 'case,activity,user,lifecycle\n1,chk,al,\n1,ok,bo,unknown\n1,pay,cho,'],
  ['equal times that do not matter', 0, `case,activity,user,time\n1,chk,al,${AT[0]}\n1,ok,bo,${AT[0]}`],
  ['a day, and a time on that day', 3, `case,activity,user,time\n1,chk,bo,2026-01-05\n1,ok,bo,${AT[0]}`],
])('%s gives status %i', async (_, status, content, who = 'bo') => {
  const { exitStatus, controls } = await run(content, SEPARATE);
  expect([exitStatus, controls?.[0].violated[0]?.performer]).toEqual([status, status === 1 ? who : undefined]);
});

test('a case that fits as written is undecided if its times allow an order that does not', async () => {
  const content = `case,activity,time\n1,chk,${AT[0]}\n1,ok,${AT[1]}\n1,pay,${AT[1]}`;
  expect(await run(content)).toMatchObject({ exitStatus: 3, conformance: { undecided: [{ cause: 'order' }] } });
  expect((await run(content, undefined, { columns: { time: '' } })).exitStatus).toBe(0);
});

test("the HTML report marks deviations, gives the log's hash and claims no proof", async () => {
  const asked = request(logOf('CAP', 'CP'));
  const formatter = await createFormatter('html', {});
  const html = formatter.add(await illustrate(asked, await audit(asked), formatter)) + formatter.end();
  expect(html).toContain(createHash('sha256').update(asked.log.content).digest('hex'));
  expect(html).toMatch(/class="[^"]*about-1/);
  expect(html).not.toContain('proof');
});
