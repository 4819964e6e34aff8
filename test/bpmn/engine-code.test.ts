// The ways in which expressions, scripts and listeners get at a variable.
import { expect, test } from 'vitest';
import { exposure } from '../../src/api/library.ts';
import { Source } from '../../src/base/source.ts';
import { readHtmlForm } from '../../src/models/bpmn/variables/form.ts';
import { readScript } from '../../src/models/expression/script.ts';
import { collaboration, definitions, flows, model, processOf, starts, sub } from './draw.ts';
import { C7, C8, extended, FLOWABLE, rates, RATING, showing, verdict } from './engine-verdict.ts';

const Tell = showing('copy');
const script = (code, attributes = '') => [
  'scriptTask',
  `scriptFormat="groovy" ${attributes}`,
  `<script><![CDATA[${code}]]></script>`,
];
const via = (A) => model('start > Rate > A > Tell', { Rate: rates, A, Tell });
const field = (name, value) =>
  `<e:field name="${name}" ${value.includes('$') ? 'expression' : 'stringValue'}="${value}"/>`;
const SECRET = 'opacity: [{ observer: "group:mail", task: Secret }]';

test.each([
  ["execution.getVariableTyped('rating').value", 'violated'],
  ["execution.getVariable('rating', false)", 'violated'],
  ["task.execution.getVariable('rating')", 'violated'],
  ["runtimeService.getVariable(execution.id, 'rating')", 'violated'],
  ["execution.getVariable('rating') += 1", 'violated'],
  ['a} ${f({b: rating})', 'violated'],
  ["execution.variables['rating']", 'unknown'],
  ['execution.getVariables()', 'unknown'],
  ['execution.getVariable(which)', 'unknown'],
  ["execution.getVariableTyped('other').value", 'holds'],
  ['execution.processInstanceId', 'holds'],
])('a task shows %s', async (text, expected) =>
  expect(await verdict(model('start > Rate > Tell', { Rate: rates, Tell: showing(text) }), C7, RATING)).toBe(expected),
);

test.each([
  ["if (rating < 500) execution.setVariable('copy', 'high') else execution.setVariable('copy', 'low')", 'unknown'],
  ["if (other < 500) execution.setVariable('copy', 'high')", 'holds'],
  ["if (other < 500) execution.setVariable('copy', rating)", 'violated'],
  ['execution.setVariable("copy", "is $rating")', 'unknown'],
  ['execution.setVariable("copy", "is ${1 + rating}")', 'unknown'],
  ["execution.setVariable 'copy', rating", 'unknown'],
  ['execution.setVariables([copy: rating])', 'unknown'],
  ["execution.setVariable('copy', execution.variables.rating)", 'unknown'],
  ["# don't\nexecution.setVariable('copy', 1 + rating)", 'unknown'],
  ["execution.setVariableLocal('copy', rating)", 'violated'],
  ["execution.setVariable('co' + rest, rating)", 'unknown'],
  ["execution.setVariable('file_' + id, rating)", 'holds'],
  ['copy.add(rating)', 'unknown'],
  ['copy.total = rating', 'unknown'],
  ["def list = execution.getVariable('copy'); list.add(rating)", 'unknown'],
  ['def copy = []; copy.add(rating)', 'holds'],
  ['copy = rating', 'holds'],
])('a script says %s', async (code, expected) => expect(await verdict(via(script(code)), C7, RATING)).toBe(expected));

test.each([
  ['stores what a script assigns', script('copy = rating', 'e:autoStoreVariables="true"'), 'unknown'],
  ['changes a list', ['serviceTask', 'e:expression="${copy.add(rating)}"'], 'unknown'],
  [
    'keeps a local result on its path',
    ['serviceTask', 'e:expression="${rating}" e:resultVariableName="copy" e:useLocalScopeForResultVariable="true"'],
    'violated',
  ],
  [
    'makes a decision that is not found',
    ['serviceTask', 'e:type="dmn"', extended(field('decisionTableReferenceKey', 'd'))],
    'unknown',
  ],
  [
    'runs a command',
    ['serviceTask', 'e:type="shell"', extended(field('arg1', '${rating}'), field('outputVariable', 'copy'))],
    'unknown',
  ],
])('a task of Flowable %s', async (_, task, expected) =>
  expect(await verdict(via(task), FLOWABLE, RATING)).toBe(expected),
);

test('a script in another file may read any variable', async () => {
  const task = via(['scriptTask', 'e:resource="a.groovy" e:resultVariable="copy"']);
  const gateway = model('start > Rate > xor1 ?> Tell; xor1 *> end', { Rate: rates, Tell }).replace(
    '>ok<',
    ' e:resource="a.groovy"><',
  );
  expect([await verdict(task, C7, RATING), await verdict(gateway, C7, RATING)]).toEqual(['unknown', 'unknown']);
});

const SEEN = 'opacity: [{ observer: o, task: Secret }]\nobservers: { o: { sees: [Seen], silence: false } }';
const setting = (value) => script(`execution.setVariable('k', ${value})`, 'e:asyncBefore="true"');

test('variables with unknown names may be read on a parallel path', async () => {
  const text = 'start > A > and1 > B; and1 > xor1 > Secret > xor2 ?> Seen; xor2 *> end; xor1 > end2';
  const file = model(text, { A: setting(false), B: script('execution.setVariables([k: true])') });
  expect(await verdict(file.replace('>ok<', '>${k}<'), C7, SEEN)).toBe('unknown');
});

test.each([
  ['a constant', false, 'violated'],
  ['a copy', 'no', 'unknown'],
])('what a summary instance writes gives no alibi: %s', async (_, value, expected) => {
  const loop =
    '<multiInstanceLoopCharacteristics><loopCardinality>9</loopCardinality></multiInstanceLoopCharacteristics>';
  const special = {
    A: script("execution.setVariable('k', true); execution.setVariable('no', false)"),
    Many: ['subProcess', '', loop + flows('start2 > B', { B: setting(value) })],
  };
  const file = model('start > A > xor1 > Secret > xor2; xor1 > Many > xor2 > xor3 ?> Seen; xor3 *> end', special);
  expect(await verdict(file.replace('>ok<', '>${k}<'), C7, SEEN)).toBe(expected);
});

test.each([
  ['changed', script('rating.setSeen(true)')],
  ['added to', script('rating.add(1)')],
])('an object that the case starts with is handed over before it is %s', async (_, A) =>
  expect(
    await verdict(
      model('start > Tell > A', { Tell: ['userTask', 'name="${rating}" e:candidateGroups="mail"'], A }),
      C7,
      RATING,
    ),
  ).toBe('violated'),
);

const output = (name, value) => [
  'task',
  '',
  extended(`<e:inputOutput><e:outputParameter name="${name}">\${${value}}</e:outputParameter></e:inputOutput>`),
];

test.each([
  ['a computation', { A: output('copy', 'rating * 2'), Tell }, 'unknown'],
  ['the name of a task', { Tell: showing('rating') }, 'violated'],
])('a case starts with what %s needs before any writer', async (_, special, expected) =>
  expect(await verdict(model('start > A > Tell > Rate', { Rate: rates, ...special }), C7, RATING)).toBe(expected),
);

test('what is drawn into a sub-process is read by a task in it that has local variables', async () => {
  const special = {
    High: ['task', '', '<dataOutputAssociation><targetRef>d</targetRef></dataOutputAssociation>'],
    S: [
      'subProcess',
      '',
      '<dataInputAssociation><sourceRef>d</sourceRef></dataInputAssociation>' +
        flows('start2 > Low', { Low: sending('z', 1) }),
    ],
    d: ['dataObject'],
  };
  expect(
    await verdict(model('start > and1 > High; and1 > S', special), C7, 'labels: { high: [High], low: [Low] }'),
  ).toBe('violated');
});

const LOCAL = script("execution.setVariableLocal('copy', rating)");

test('a local variable ends with its sub-process, or with a task that is a scope', async () => {
  const files = [
    via(sub('start2 > B', { B: LOCAL })),
    via([LOCAL[0], LOCAL[1], extended('<e:inputOutput/>') + LOCAL[2]]),
  ];
  for (const file of files) expect(await verdict(file, C7, RATING)).toBe('holds');
  const inside = model('start > Rate > S', { Rate: rates, S: sub('start2 > B > Tell', { B: LOCAL, Tell }) });
  expect(await verdict(inside, C7, RATING)).toBe('violated');
});

test('parallel paths with a local variable each are an approximation', async () => {
  const special = { Rate: rates, A: LOCAL, B: script("execution.setVariableLocal('copy', 1)"), Tell };
  expect(await verdict(model('start > Rate > and1 > A; and1 > B > Tell', special), C7, RATING)).toBe('unknown');
});

test('a word of a script may be a variable that only the spec names', async () => {
  const file = model('start > Rate > A > Tell', { A: script("execution.setVariable('copy', rating)"), Tell });
  expect(await verdict(file, C7, `${RATING}\ndata: { rating: { writtenBy: [Rate], readBy: [Rate] } }`)).toBe('unknown');
});

test.each([
  ["if (a) { b = 1 } else { b = 2 }\nexecution.setVariable('x', b)", false],
  ["execution.setVariable('x', a ? 1 : 2)", false],
  ["if (a) { return }\nexecution.setVariable('x', 1)", true],
  ["if a:\n  execution.setVariable('x', 1)", true],
  ["if (a) execution.setVariable('x', 1); else if (b) { c() } else execution.setVariable('x', 2)", true],
  ["if (a) { execution.setVariable('x', 1) } else if (b) { execution.setVariable('x', 2) }", true],
  ["if (a) execution.setVariable('x', 1)\nelse execution.setVariable('x', 2)", false],
  [
    "if (a) { execution.setVariable('x', 1) } else if (b) execution.setVariable('x', 2); else { execution.setVariable('x', 3) }",
    false,
  ],
  ["if (a) {if (b) execution.setVariable('x', 1); else execution.setVariable('x', 2)}", true],
  ["if (a) b(); else execution.setVariable('x', 1)", true],
  ["list.each { execution.setVariable('x', 1) }", true],
])('%s may pass the write by: %s', (code, isOptional) =>
  expect(readScript(code, () => false).writes[0]).toMatchObject({ name: 'x', isOptional }),
);

test.each([
  ['documentation with markup', '<documentation><![CDATA[<b>${rating}</b>]]></documentation>'],
  [
    'a description that a listener sets',
    extended('<e:taskListener event="create" expression="${task.setDescription(rating)}"/>'),
  ],
])('a user task shows %s', async (_, inside) => {
  const file = model('start > Rate > Tell', { Rate: rates, Tell: ['userTask', 'e:candidateGroups="mail"', inside] });
  expect(await verdict(file, C7, RATING)).toBe('violated');
});

test('the listener of a flow runs only if that flow is taken', async () => {
  const listened = (file, source, value) =>
    file.replace(
      new RegExp(`sourceRef="${source}"[^>]*>`),
      (tag) =>
        tag + extended(`<e:executionListener event="take" expression="\${execution.setVariable('copy', ${value})}"/>`),
    );
  const file = listened(model('start > xor1 > Secret > xor2 > Tell; xor1 > B > xor2', { Tell }), 'Secret', true);
  const verdicts = [
    await verdict(listened(file, 'B', false), C7, SECRET),
    await verdict(listened(file, 'B', true), C7, SECRET),
  ];
  expect(verdicts).toEqual(['violated', 'holds']);
});

const sending = (name, value) => [
  'sendTask',
  'messageRef="m"',
  extended(`<e:inputOutput><e:inputParameter name="${name}">\${${value}}</e:inputParameter></e:inputOutput>`),
];
const messaging = (text, special) =>
  definitions(
    `<message id="m" name="m"/>${processOf(flows(text, { Rate: rates, ...special }), 'p')}${processOf(flows('heard > Tell', { heard: starts('message:m'), Tell }), 'q')}`,
  );

test('a message brings its variables to each case that it starts', async () => {
  const file = messaging('start > Rate > A > B', { A: sending('other', 1), B: sending('copy', 'rating') });
  expect(await verdict(file, C7, RATING)).toBe('violated');
});

test('a message that an expression builds carries what is set on it', async () => {
  const code = "${runtimeService.createMessageCorrelation('m').setVariable('copy', rating).correlate()}";
  const file = messaging('start > Rate > A', { A: ['sendTask', `messageRef="m" e:expression="${code}"`] });
  expect(await verdict(file, C7, RATING)).toBe('violated');
});

test('a catch gets the values of the throw that it heard', async () => {
  const throwing = (value) => [
    'intermediateThrowEvent',
    '',
    `<signalEventDefinition signalRef="s">${extended(`<e:in sourceExpression="\${${value}}" target="copy"/>`)}</signalEventDefinition>`,
  ];
  const file = (other) =>
    definitions(
      processOf(flows('start > xor1 > Secret > one; xor1 > B > two', { one: throwing(1), two: throwing(other) }), 'p') +
        processOf(flows('heard > Tell', { heard: starts('signal:s'), Tell }), 'q'),
    );
  expect([await verdict(file(2), C7, SECRET), await verdict(file(1), C7, SECRET)]).toEqual(['violated', 'holds']);
});

test('a result is computed from what arrives, whatever the spec says of other things', async () => {
  const pools = {
    P: flows('start > Rate > A', { Rate: rates, A: sending('v', 'rating') }),
    Q: flows('start2 > Get > Tell', { Get: ['serviceTask', 'e:resultVariable="copy"'], Tell }),
  };
  const spec = `${RATING}\ndata: { rating: { values: 1..5 } }`;
  expect(await verdict(collaboration(pools, 'A > Get'), C7, spec)).toBe('unknown');
});

const mapping = (side, source, target) =>
  `<e:ioMapping><e:${side} source="=${source}" target="${target}"/></e:ioMapping>`;
const CALL = [
  'callActivity',
  '',
  extended('<e:calledElement processId="q" propagateAllParentVariables="false"/>', mapping('output', 'rating', 'copy')),
];
const RATE = ['serviceTask', '', extended('<e:taskDefinition type="rate"/>', mapping('output', 'result', 'rating'))];

test.each([
  ["a call's output sees the caller's variables", CALL, flows('start2 > B'), 'violated'],
  ['so may that of a call that is not found', CALL, '', 'unknown'],
  [
    'an ad hoc sub-process gathers results',
    ['adHocSubProcess', '', extended('<e:adHoc outputCollection="copy" outputElement="=rating"/>') + flows('B')],
    '',
    'unknown',
  ],
])('in Camunda 8, %s', async (_, A, called, expected) => {
  const shown = [
    'userTask',
    '',
    extended('<e:assignmentDefinition candidateGroups="mail"/>', mapping('input', 'copy', 'c')),
  ];
  const file = definitions(
    processOf(flows('start > Rate > A > Tell', { Rate: RATE, A, Tell: shown }), 'p') + processOf(called, 'q'),
  );
  expect(await verdict(file, C8, RATING)).toBe(expected);
});

test('a field of an HTML form may have a comparison in it, and no quotes', () => {
  const content = '<input ng-if="a > 5" cam-variable-name="rating"><input cam-variable-name=other>';
  const { reads } = readHtmlForm(new Source({ name: 'a.html', content }));
  expect(reads.map(({ variable }) => variable.name)).toEqual(['rating', 'other']);
});

test('a copy that a script has passed by is not received', async () => {
  const special = { Rate: rates, A: script("if (lucky()) execution.setVariable('copy', rating)"), Tell };
  const file = model('start > Rate > A > xor1 ?> xor2 ?> Tell; xor1 *> end; xor2 *> end2', special)
    .replace('>ok<', '>${rating lt 2}<')
    .replace('>ok<', '>${copy ge 2}<')
    .replace('<definitions ', `<definitions xmlns:e="${C7}" `)
    .replace('<startEvent id="start" ', '<startEvent id="start" e:initiator="copy" ');
  const { observers } = await exposure({ model: { name: 'a.bpmn', content: file } });
  expect(observers[0].data).toContainEqual(expect.objectContaining({ name: 'rating', level: 'deduces' }));
});

test('a message that waits may carry another value than the one after it', async () => {
  const twice =
    '<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>';
  const round = flows('start3 > Send > Clear', { Send: sending('copy', 'v'), Clear: output('v', 0) });
  const pools = {
    P: flows('start > Rate > A > Both > Go', {
      Rate: rates,
      A: output('v', 'rating'),
      Both: ['subProcess', '', twice + round],
    }),
    Q: flows('start2 > Wait > Get > Tell', { Tell }),
  };
  expect(await verdict(collaboration(pools, 'Send > Get; Go > Wait'), C7, RATING)).toBe('unknown');
  const harmless = { ...pools, P: pools.P.replace('${v}', '${other}') };
  expect(await verdict(collaboration(harmless, 'Send > Get; Go > Wait'), C7, RATING)).toBe('holds');
});

test.each([
  ['job type', C8, RATE, ['serviceTask', '', extended('<e:taskDefinition type="=rating"/>')]],
  ['topic', C7, rates, ['serviceTask', 'e:type="external" e:topic="${rating}"']],
])('a worker that fetches nothing still knows its %s', async (_, engine, Rate, A) => {
  const spec = 'observers: { o: { sees: [A], fetches: [] } }\nopacity: [{ observer: o, data: rating }]';
  expect(await verdict(model('start > Rate > A', { Rate, A }), engine, spec)).toBe('violated');
});
