// The ways by which a value gets to a party, and what it gives away there.
import { expect, test } from 'vitest';
import { exposure } from '../../src/api/index.ts';
import { flows, lanes, on, sub } from '../bpmn/draw.ts';
import { checksOn, extended, file, form, processWith, table, verdictsOn } from './draw.ts';

const camunda = (...process) => file('camunda7', processWith('p', ...process));
const Rate = form('raters', ['rating']);
const DECIDED = 'start > Rate > xor ?> Review > end; xor *> end';
const mail = (inside = '') => extended('serviceTask', inside, 'c:type="external" c:topic="mail"');
const setting = (name, value) =>
  extended('task', `<c:inputOutput><c:outputParameter name="${name}">${value}</c:outputParameter></c:inputOutput>`);
const script = (code) => ['scriptTask', 'scriptFormat="javascript"', `<script>${code}</script>`];
const fetchingNote = (content, ...secrets) =>
  verdictsOn(content, 'mailer', secrets, {
    spec: { name: 'test.security.yaml', content: 'observers: { mailer: { sees: ["worker:mail"], fetches: [note] } }' },
  });

test('a leak that rests on what a party fills in is undecided, and keeps its run', async () => {
  const content = camunda(DECIDED, { Rate }, ['${rating < 500}']);
  const checks = await checksOn(content, 'group:raters', ['Review', 'data:rating', 'data:rating < 500']);
  const reason = 'raters fills in rating itself, and so may well know';
  expect(checks).toMatchObject([
    { verdict: 'unknown', reason },
    { verdict: 'unknown', reason },
    { verdict: 'unknown', reason },
  ]);
  const { complete, observers } = await exposure({ model: { name: 'test.bpmn', content } });
  const [{ learns, mayLearn, unsure, evidence }] = observers;
  expect([complete, learns, unsure]).toEqual([true, [], [{ task: 'Review', reason, isByEntries: true }]]);
  expect(mayLearn.map((one) => evidence[one.evidence].seen[0]).toSorted()).toEqual([
    'Rate (writes rating: at least 500)',
    'Rate (writes rating: below 500)',
  ]);
  const under = (condition) => verdictsOn(camunda(DECIDED, { Rate }, [condition]), 'group:raters', ['Review']);
  expect([await under('${rating < limit}'), await under('${other < 500}')]).toEqual([['unknown'], ['holds']]);
});

test('a leak that is there without its entries stays sure', async () => {
  const text = 'start > Rate > xor ?> Review > Again > end; xor *> end';
  const content = camunda(text, { Rate, Again: form('raters', []) }, ['${rating < 500}']);
  expect(await verdictsOn(content, 'group:raters', ['Review', 'data:rating'])).toEqual(['violated', 'violated']);
});

test('a copy of what a party fills in is not proved kept', async () => {
  const content = camunda('start > Rate > Copy > end', { Rate, Copy: setting('note', '${rating}') });
  expect(await verdictsOn(content, 'group:raters', ['data:note'])).toEqual(['unknown']);
});

test('a lane may know what its start form is given', async () => {
  const special = { start: ['startEvent', '', Rate[2]] };
  const content = camunda(DECIDED, special, ['${rating < 500}'], lanes({ Customer: ['start', 'Rate'] }));
  expect(await verdictsOn(content, 'lane:Customer', ['Review', 'data:rating'])).toEqual(['unknown', 'unknown']);
});

test('a party that fills in too many values to follow gets no proof, and a whole answer', async () => {
  const names = Array.from({ length: 16 }, (_, at) => `v${at}`);
  const isOdd = names.map((name) => `${name} < 1`).join(' and ');
  const content = camunda(DECIDED, { Rate: form('raters', names) }, [`\${other < 1 ? (${isOdd}) : !(${isOdd})}`]);
  const [{ verdict, reason }] = await checksOn(content, 'group:raters', ['Review']);
  expect([verdict, reason]).toEqual(['unknown', expect.stringContaining('raters knows v6, v7')]);
  const { complete, observers } = await exposure({ model: { name: 'test.bpmn', content } });
  expect([complete, observers[0].unsure.map(({ task }) => task)]).toEqual([true, ['Review']]);
});

test('a copy that a listener makes at the start is there for the task, and for those inside', async () => {
  const listener = (event) =>
    `<c:executionListener event="${event}"><c:script scriptFormat="javascript">execution.setVariable('note', rating)</c:script></c:executionListener>`;
  const verdicts = async (event) => {
    const Sub = extended('subProcess', listener(event), '', flows('start2 > Mail > end2', { Mail: mail() }));
    const models = [
      camunda('start > Rate > Mail', { Rate, Mail: mail(listener(event)) }),
      camunda('start > Rate > Sub', { Rate, Sub }),
    ];
    return (await Promise.all(models.map((content) => fetchingNote(content, 'data:rating')))).flat();
  };
  expect([await verdicts('start'), await verdicts('end')]).toEqual([
    ['violated', 'violated'],
    ['holds', 'holds'],
  ]);
});

test.each([
  ["execution.setVariable('note', null)", 'holds'],
  ["if (isDue()) execution.setVariable('note', null)", 'violated'],
  ["execution.setVariable('note.paid', true)", 'violated'],
])('a copy after the script %s: %s', async (code, expected) => {
  const special = { Rate, Copy: setting('note', '${rating}'), Wipe: script(code), Mail: mail() };
  expect(await fetchingNote(camunda('start > Rate > Copy > Wipe > Mail', special), 'data:rating')).toEqual([expected]);
});

test('a variable that an expression may pass on whole is not proved kept', async () => {
  const special = { Rate: form('raters', ['a', 'b', 'k']), Copy: setting('note', '${k > 1 ? a : b}'), Mail: mail() };
  expect(await fetchingNote(camunda('start > Rate > Copy > Mail', special), 'data:a')).toEqual(['unknown']);
});

test('a condition that asks whether an input is set gives that away', async () => {
  const content = camunda('start > xor ?> Mail > end; xor *> end', { Mail: form('m', []) }, ['${x != null}']);
  const [{ leaks }] = await checksOn(content, 'group:m', ['data:x']);
  expect(leaks.map(({ deduced }) => deduced)).toEqual(['x is set']);
});

test('a predicate is about the variables of that name in every process', async () => {
  const caller = processWith('p', 'start > Rate > Call > end', { Rate, Call: ['callActivity', 'calledElement="q"'] });
  const called = (text) => processWith('q', text, { Again: Rate, Mail: form('m', []) }, ['${rating < 5}']);
  const verdicts = (text) => verdictsOn(file('camunda7', caller, called(text)), 'group:m', ['data:rating < 5']);
  expect(await verdicts('start2 > Again > xor ?> Mail > end2; xor *> end2')).toEqual(['violated']);
  expect(await verdicts('start2 > Again > xor ?> Other > Mail; xor *> Mail')).toEqual(['holds']);
});

test.each([
  [
    'SUM',
    [
      ['-', '-', 10],
      ['< 5', '-', 1],
      ['-', '< 5', 1],
      ['>= 5', '-', 2],
    ],
  ],
  [
    'COUNT',
    [
      ['-', '-', 7],
      ['< 5', '< 5', 7],
    ],
  ],
])('each total of a table with %s is a value of its own', async (aggregation, rules) => {
  const Score = ['businessRuleTask', 'c:decisionRef="d" c:resultVariable="score" c:mapDecisionResult="singleEntry"'];
  const content = camunda('start > Rate > Score > Mail', {
    Rate: form('r', ['a', 'b']),
    Score,
    Mail: form('m', [], ['score']),
  });
  const dmn = table('d', `hitPolicy="COLLECT" aggregation="${aggregation}"`, ['a', 'b'], rules);
  const files = { listFolder: () => ['d.dmn'], readFile: (path) => (path.endsWith('.dmn') ? dmn : undefined) };
  const [{ leaks }] = await checksOn(content, 'group:m', ['data:a'], files);
  expect(leaks.map(({ deduced }) => deduced)).toContain('a is below 5');
});

test('a party does not fill in the parts of what a mapping computes', async () => {
  const Own = extended(
    'userTask',
    '<c:inputOutput><c:outputParameter name="note">${f(rating)}</c:outputParameter></c:inputOutput>',
    'c:candidateGroups="m"',
  );
  const content = camunda('start > Rate > Own > xor ?> Review > end; xor *> end', { Rate, Own }, ['${note.level < 3}']);
  const { observers } = await exposure({ model: { name: 'test.bpmn', content }, observer: ['group:m'] });
  expect([observers[0].writes, observers[0].learns]).toEqual([undefined, []]);
});

const RECORD = '<dataObject id="o" name="record"/>';
const READS = '<dataInputAssociation><sourceRef>o</sourceRef></dataInputAssociation>';
const WRITES = '<dataOutputAssociation><targetRef>o</targetRef></dataOutputAssociation>';

test.each([
  ['is missing', '', 'violated'],
  ['has no lanes', processWith('q', 'start2 > Inner', {}), 'violated'],
  ['has lanes of its own', processWith('q', 'start2 > Inner', {}, [], lanes({ Other: ['Inner'] })), 'unknown'],
])('what is drawn into a call whose process %s is not kept from the lane of the call', async (_, called, expected) => {
  const special = { Write: ['task', '', WRITES], Call: ['callActivity', 'calledElement="q"', READS] };
  const caller = processWith(
    'p',
    'start > Write > Call > Own',
    special,
    [],
    lanes({ Sales: ['Call', 'Own'] }) + RECORD,
  );
  expect(await verdictsOn(file('none', caller, called), 'lane:Sales', ['data:record'])).toEqual([expected]);
});

test('what is drawn out of a sub-process is written by those who do its tasks', async () => {
  const Sub = ['subProcess', '', WRITES + flows('start2 > Inner > end2')];
  const content = file('none', processWith('p', 'start > Sub > Next', { Sub }, [], RECORD));
  expect([await verdictsOn(content, 'Inner', ['data:record'])]).toEqual([['unknown']]);
});

test('a choice bears on what follows a process that both its branches call', async () => {
  const call = ['callActivity', 'calledElement="q"'];
  const special = { Rate, Price: setting('note', '${price(rating)}'), Mail: mail(), Call: call, Call2: call };
  const text = 'start > Rate > Price > Mail > xor ?> Call > Review > end; xor *> Call2 > end';
  const content = file(
    'camunda7',
    processWith('p', text, special, ['${rating < 5}']),
    processWith('q', 'start2 > Inner', {}),
  );
  expect(await fetchingNote(content, 'Review')).toEqual(['unknown']);
});

test.each([
  ['meets the other again', 'Hidden > Mail', []],
  ['ends the case', 'Hidden > end', ['rating']],
  ['never comes out of a loop', 'Hidden > xor2 ?> Hidden; xor2 *> Mail', ['rating']],
])('a hidden branch that %s is followed only if it can tell', async (_, branch, deduced) => {
  // Work side by side makes the model large.
  const wide = Array.from({ length: 10 }, (_, at) => `and > Work${at} > and2`).join('; ');
  const text = `start > and; ${wide}; and2 > Rate > First > xor ?> ${branch}; xor *> Mail`;
  const content = camunda(text, { Rate, First: form('m', []), Mail: form('m', []) }, [
    '${rating < 5}',
    '${rating < 5}',
  ]);
  const { observers } = await exposure({ model: { name: 'test.bpmn', content }, observer: ['group:m'] });
  expect(observers[0].data.flatMap(({ name, level }) => (level === 'deduces' ? name : []))).toEqual(deduced);
});

test('tasks of one name look alike when they show different variables under one name', async () => {
  const letter = (source) =>
    extended(
      'userTask',
      `<c:inputOutput><c:inputParameter name="shown">\${${source}}</c:inputParameter></c:inputOutput>`,
      'name="Letter" c:candidateGroups="m"',
    );
  const special = { Rate: form('r', ['a', 'b']), One: letter('a'), Other: letter('b') };
  const text = 'start > Rate > xor > Secret > One > xor2; xor > Other > xor2; xor2 ?> Next > end; xor2 *> end';
  expect(await verdictsOn(camunda(text, special, ['${a < 2}']), 'group:m', ['Secret'])).toEqual(['holds']);
});

test.each([
  ['two expressions', "${concat('yes', '')}", "${concat('no', '')}", 'note'],
  ['two texts with a variable', 'Dear ${name}', 'Hello ${name}', 'note'],
  ['two constants that go into an expression', 'yes', 'no', 'letter'],
])('a value that is written by one of %s may tell the branch', async (_, yes, no, shown) => {
  const special = {
    Yes: setting('note', yes),
    No: setting('note', no),
    Make: setting('letter', '${f(note)}'),
    Mail: form('m', [], [shown]),
  };
  const text = 'start > xor0 > Early > xor; xor0 > xor; xor ?> Secret > Yes > Make > Mail; xor *> No > Make';
  const verdicts = await verdictsOn(camunda(text, special, ['${k}']), 'group:m', ['Secret', 'data:k', 'Early']);
  expect(verdicts).toEqual(['unknown', 'unknown', 'holds']);
});

test.each(['javascript', 'graal.js', 'clojure'])('a condition in %s gives no alibi', async (language) => {
  const text = 'start > Rate > xor ?> Secret > xor2; xor *> xor2; xor2 ?> Mail > end; xor2 *> end';
  const content = camunda(text, { Rate, Mail: form('m', []) }, Array(2).fill('var r = rating; r > 5'));
  const scripted = content.replaceAll('<conditionExpression', `$& language="${language}"`);
  expect(await verdictsOn(scripted, 'group:m', ['Secret'])).toEqual(['unknown']);
});

test('values are forgotten where a sub-process ends or is broken off', async () => {
  const phases = Array.from({ length: 12 }, (_, at) => at);
  const showing = (name) =>
    extended(
      'userTask',
      `<c:inputOutput><c:inputParameter name="shown">\${${name}}</c:inputParameter></c:inputOutput>`,
      'c:candidateGroups="m"',
    );
  const special = Object.fromEntries(
    phases.flatMap((at) => [
      [`Rate${at}`, form('r', [`v${at}`])],
      [`Sub${at}`, sub(`start_${at} > Show${at} > end_${at}`, { [`Show${at}`]: showing(`v${at}`) })],
      [`late${at}`, on(`Sub${at}`, 'once')],
    ]),
  );
  const text = phases.map(
    (at) =>
      `Rate${at} > xor${at} ?> Hidden${at} > Sub${at} > Rate${at + 1}; xor${at} *> Sub${at}; late${at} > Rate${at + 1}`,
  );
  const content = camunda(
    `start > Rate0; ${text.join('; ')}`,
    special,
    phases.map((at) => `\${v${at} < 5}`),
  );
  const { complete, observers } = await exposure({
    model: { name: 'test.bpmn', content },
    observer: ['group:m'],
    maxStates: 2000,
  });
  expect([complete, observers[0].learns.filter(({ task }) => task.startsWith('Hidden')).length]).toEqual([true, 24]);
});
