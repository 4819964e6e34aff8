// In each of these files something bears on the verdict that is easy to leave out.
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/library.ts';
import { Source } from '../../src/base/source.ts';
import { readHtmlForm } from '../../src/models/bpmn/variables/form.ts';
import { opened } from '../notations/support.ts';
import {
  calls,
  catches,
  collaboration,
  definitions,
  ends,
  flows,
  model,
  on,
  processOf,
  starts,
  sub,
  throws,
} from './draw.ts';
import { Belief, checked, read, runs } from './support.ts';

async function verdict(content, flags) {
  const { error, checks } = await checked(content, undefined, flags);
  return error?.message ?? checks[0].verdict;
}
const LABELS = { high: ['H'], low: ['L'] };
const forCamunda = (content) =>
  content.replace(
    '<definitions ',
    '<definitions xmlns:c="http://camunda.org/schema/1.0/bpmn" xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Platform" ',
  );

describe('a called process with a further start event', () => {
  const caller = processOf(flows('start > Call > end', { Call: calls('q') }), 'p');
  const called = processOf(flows('start2 > A > end2; due > H > L > end3', { due: starts('timer') }), 'q');

  test('leaves undecided what that start leads to', async () => {
    expect(await verdict(definitions(caller + called), LABELS)).toBe('unknown');
  });

  test('is exact if its file is only called', () => {
    const access = { models: ['q.bpmn'], readFile: () => definitions(called) };
    expect(read(definitions(caller), access).net.approximations).toEqual([]);
  });
});

test('a send task whose message is an expression may reach any receiver', async () => {
  const file = (name) =>
    definitions(
      `<message id="m" name="${name}"/><message id="k" name="go"/>` +
        processOf(flows('start > H > end', { H: ['sendTask', 'messageRef="m"'] }), 'p') +
        processOf(flows('start2 > L > end2', { L: ['receiveTask', 'messageRef="k"'] }), 'q'),
    );
  expect([await verdict(file('${which}'), LABELS), await verdict(file('other'), LABELS)]).toEqual(['unknown', 'holds']);
});

test('in Camunda 7 the case may go on after an error that nothing catches', async () => {
  const nested = model('start > S > H > L > end', { S: sub('start2 > fail', { fail: ends('error') }) });
  expect([await verdict(forCamunda(nested), LABELS), await verdict(nested, LABELS)]).toEqual(['unknown', 'holds']);
  expect(read(forCamunda(model('start > A > fail', { fail: ends('error') }))).net.approximations).toEqual([]);
});

test('a timer cycle with no repetition is not understood', () => {
  const cycle = '<timerEventDefinition><timeCycle>R0/PT1H</timeCycle></timerEventDefinition>';
  const file = model('start > A > end; due > B > end2', {
    due: ['boundaryEvent', 'attachedToRef="A" cancelActivity="false"', cycle],
  });
  expect(read(file).diagram.unread).toMatchObject([{ owner: 'due' }]);
});

test.each([
  [['yes', 'no'], ['yes', 'no'], 'violated'],
  [['yes', 'no'], ['yes', ''], 'violated'],
  [['', 'no'], ['yes', 'no'], 'violated'],
  [['yes', ''], ['yes', ''], 'violated'],
  [['yes', 'no'], ['perhaps', ''], 'holds'],
  [['', ''], ['yes', 'no'], 'holds'],
])('one question with the answers %j and then %j: %s', async (first, second, expected) => {
  const names = {
    xor1: 'Suspect?',
    xor3: 'Suspect?',
    'xor1-H': first[0],
    'xor1-xor2': first[1],
    'xor3-L': second[0],
    'xor3-M': second[1],
  };
  const file = Object.entries(names).reduce(
    (text, [id, name]) => text.replace(new RegExp(`id="${id}(-\\d+)?"`), `$& name="${name}"`),
    model('start > A > xor1 > H > xor2; xor1 > xor2 > B > xor3 > L > xor4; xor3 > M > xor4 > end'),
  );
  expect(await verdict(file, { secret: ['H'], observer: ['L'] })).toBe(expected);
});

describe('the number of instances', () => {
  const several = (inside, tag = 'task', more = '') =>
    model('start > A > end', {
      A: [tag, '', `<multiInstanceLoopCharacteristics>${inside}</multiInstanceLoopCharacteristics>${more}`],
    });
  const until = (condition) => `<completionCondition>${condition}</completionCondition>`;
  const THREE = '<loopCardinality>3</loopCardinality>';
  const over = (list) =>
    `<extensionElements><z:loopCharacteristics xmlns:z="http://camunda.org/schema/zeebe/1.0" inputCollection='${list}'/></extensionElements>`;

  test.each([
    [THREE + until('${nrOfCompletedInstances == nrOfInstances}'), ['A A A']],
    [THREE + until('${nrOfCompletedInstances == 1}'), ['A']],
    [THREE + until('= numberOfCompletedInstances > 1'), ['A A']],
    [over('=orders') + until('${nrOfCompletedInstances >= 2}'), ['', 'A', 'A A']],
    [over('=["a,b", {c: 1, d: 2}]'), ['A A']],
    [over('=[]'), ['']],
    [over('=[1..2]'), ['', 'A', 'A A', 'A A A']],
  ])('is exact for %s', (inside, expected) => {
    expect(runs(several(inside), { longest: 3 })).toEqual(expected);
    expect(read(several(inside)).net.approximations).toEqual([]);
  });

  test.each([
    several(THREE + until('${nrOfCompletedInstances / nrOfInstances > 0.5}')),
    several(THREE + until('${nrOfCompletedInstances == 1}'), 'subProcess', flows('start2 > B > end2')),
    model('start > A > end', {
      A: [
        'task',
        '',
        '<standardLoopCharacteristics><loopCondition>${loopCounter lt 3}</loopCondition></standardLoopCharacteristics>',
      ],
    }),
  ])('is an approximation under any other condition on it', (file) => {
    expect(read(file).net.approximations).toMatchObject([
      { direction: 'adds', reason: expect.stringContaining('its own count') },
    ]);
  });
});

describe('data gets to its reader', () => {
  const object = (name) => `<dataObject id="${name}" name="${name}"/>`;
  const reads = (name) => `<dataInputAssociation><sourceRef>${name}</sourceRef></dataInputAssociation>`;
  const writes = (name) => `<dataOutputAssociation><targetRef>${name}</targetRef></dataOutputAssociation>`;
  const line = (from, to, more = '') => `<association id="line" sourceRef="${from}" targetRef="${to}" ${more}/>`;
  const ASKED = { secret: ['data:salary'], observer: ['B'] };
  const inProcess = (more, B = '') =>
    definitions(
      processOf(
        object('salary') +
          more +
          flows('start > A > B > end', { A: ['task', '', writes('salary')], B: ['task', '', B] }),
      ),
    );

  test.each([
    ['nothing', '', '', 'holds'],
    ['a line with no head', line('salary', 'B'), '', 'violated'],
    ['such a line drawn from the task', line('B', 'salary'), '', 'violated'],
    ['a line to the flow before the task', line('salary', 'A-B-1'), '', 'violated'],
    [
      'an assignment',
      '',
      '<dataInputAssociation><assignment><from>#{salary}</from></assignment></dataInputAssociation>',
      'violated',
    ],
    [
      'a transformation',
      '',
      '<dataInputAssociation><transformation>salary * 12</transformation></dataInputAssociation>',
      'violated',
    ],
  ])('with %s', async (_, more, inside, expected) => {
    expect(await verdict(inProcess(more, inside), ASKED)).toBe(expected);
  });

  test.each([
    [line('salary', 'B'), ['B'], ['A']],
    [line('B', 'salary'), ['B'], ['A', 'B']],
    [line('B', 'salary', 'associationDirection="One"'), [], ['A', 'B']],
  ])('goals know who reads and writes along %s', (association, ...expected) => {
    const { data, net } = read(inProcess(association));
    const ids = (elements) => elements.map((element) => net.elements[element].id);
    expect([ids(data[0].readers), ids(data[0].writers)]).toEqual(expected);
  });

  test('on a message flow', async () => {
    const own =
      object('salary') +
      line('salary', 'Send~Bank') +
      flows('start > A > Send > end', { A: ['task', '', writes('salary')] });
    expect(
      await verdict(collaboration({ Firm: own, Bank: '' }, 'Send > Bank'), { ...ASKED, observer: ['pool:Bank'] }),
    ).toBe('violated');
  });

  const sender = (Send) =>
    object('salary') + flows('start > A > Send > end', { A: ['task', '', writes('salary')], Send });
  const receiver = (Get) => object('pay') + flows('start2 > Get > B > end2', { Get, B: ['task', '', reads('pay')] });

  test.each([
    ['receiveTask', 'violated'],
    ['task', 'unknown'],
  ])('under the name that a %s stores a message by', async (tag, expected) => {
    const pools = { Firm: sender(['task', '', reads('salary')]), Bank: receiver([tag, '', writes('pay')]) };
    expect(await verdict(collaboration(pools, 'Send > Get'), ASKED)).toBe(expected);
  });

  test('with a drawn signal', async () => {
    const having = ([tag, attributes, inside], more) => [tag, attributes, inside + more];
    const pools = {
      Firm: sender(having(throws('signal:s'), reads('salary'))),
      Bank: receiver(having(catches('signal:s'), writes('pay'))),
    };
    expect(await verdict(collaboration(pools), ASKED)).toBe('violated');
  });

  test.each([
    ['Fill > Send > Wipe', 'violated'],
    ['Wipe > Send > Fill', 'holds'],
  ])('as it was when the message was sent, in %s', async (order, expected) => {
    const copying = (text) => ['serviceTask', `c:expression="${text}" c:resultVariable="letter"`];
    const tasks = {
      A: form('salary'),
      Fill: copying('${salary}'),
      Wipe: copying('${0}'),
      Send: ['task', '', reads('letter')],
    };
    const pools = {
      Firm: object('letter') + flows(`start > A > ${order} > Go > end`, tasks),
      Bank:
        flows('start2 > Wait > Get > B > end2', {
          B: ['task', '', reads('copy')],
          Get: ['receiveTask', '', writes('copy')],
        }) + object('copy'),
    };
    expect(await verdict(forCamunda(collaboration(pools, 'Send > Get; Go > Wait')), ASKED)).toBe(expected);
  });

  test('from a sender that is called twice', async () => {
    const firm = flows('start3 > xor > One > end3; xor > Two > end4', { One: calls('q'), Two: calls('q') });
    const file = collaboration({ Firm: firm, Bank: receiver(['receiveTask', '', writes('pay')]) }, 'Send > Get');
    expect(
      await verdict(
        file.replace('</definitions>', `${processOf(sender(['task', '', reads('salary')]), 'q')}$&`),
        ASKED,
      ),
    ).toBe('violated');
  });

  const form = (name) => [
    'userTask',
    '',
    `<extensionElements><c:formData><c:formField id="${name}" type="long"/></c:formData></extensionElements>`,
  ];

  test('with a signal that takes all variables', async () => {
    const signal =
      '<signalEventDefinition signalRef="s"><extensionElements><c:in variables="all"/></extensionElements></signalEventDefinition>';
    const pools = {
      Firm: flows('start > A > Send > end', { A: form('salary'), Send: ['intermediateThrowEvent', '', signal] }),
      Bank: flows('Get > B > end2', { Get: starts('signal:s'), B: ['serviceTask', 'c:type="external" c:topic="pay"'] }),
    };
    expect(await verdict(forCamunda(collaboration(pools)), { ...ASKED, observer: ['worker:pay'] })).toBe('violated');
  });

  test('perhaps, through a call whose process is missing', async () => {
    const mappings =
      '<extensionElements><c:in source="salary" target="x"/><c:out source="y" target="tax"/></extensionElements>';
    const file = model('start > A > Call > B > end', {
      A: form('salary'),
      Call: ['callActivity', 'calledElement="q"', mappings],
      B: form('tax'),
    });
    expect(await verdict(forCamunda(file), ASKED)).toBe('unknown');
  });
});

test('an output mapping of a message may take what its sender in another file has', async () => {
  const file = (id, text, special) =>
    definitions(`<message id="m" name="m"/>${processOf(flows(text, special), id)}`).replace(
      '<definitions ',
      '$&xmlns:z="http://camunda.org/schema/zeebe/1.0" ',
    );
  const mapping = (source, target) =>
    `<extensionElements><z:ioMapping><z:output source="=${source}" target="${target}"/></z:ioMapping></extensionElements>`;
  const sender = file('p', 'start > xor1 > H > Send > end; xor1 > Other > Send', {
    H: ['task', '', mapping('true', 'flagged')],
    Other: ['task', '', mapping('false', 'flagged')],
    Send: ['sendTask', 'messageRef="m"'],
  });
  const verdictTaking = (name) => {
    const receiver = file('q', 'start2 > Get > xor2 ?> L > end2; xor2 *> end3', {
      Get: ['receiveTask', 'messageRef="m"', mapping(name, 'k')],
    }).replace('>ok<', '>=k<');
    return verdict(sender, { secret: ['H'], observer: ['L'], peers: ['q.bpmn'], readFile: () => receiver });
  };
  expect([await verdictTaking('flagged'), await verdictTaking('other')]).toEqual(['unknown', 'holds']);
});

test('a task sends before it waits for the answer, also if the question is taken in a sub-process', () => {
  const pools = {
    Asker: flows('start > Ask > end'),
    Teller: flows('start2 > S > Tell > end2', { S: sub('start3 > Hear > end3') }),
  };
  expect(runs(collaboration(pools, 'Ask > Hear; Tell > Ask'))).toEqual(['Hear S Tell Ask']);
});

test.each([
  ['one path', 'start2 > Decide > end2'],
  ['a fork after it', 'start2 > Decide > and > A > end2; and > B > end3'],
])('a variable that is written in a sub-process with %s is set anew by each run of it', async (_, inside) => {
  const Work = sub(inside, { Decide: ['serviceTask', 'c:expression="${code.run()}" c:resultVariable="ok"'] });
  const file = model('start > Work > xor ?> end; xor *> Redo > Work', {
    Work,
    Redo: ['userTask', 'c:formKey="missing"'],
  });
  const { values } = await opened(
    'a.bpmn',
    forCamunda(file).replace('>ok<', () => '>${ok}<'),
  );
  expect(values.variables.filter(({ isInput }) => isInput)).toEqual([]);
  expect(values.assumed).toEqual([]);
});

test('a global task gives way to a process with its id', () => {
  const caller = definitions(`<globalTask id="q"/>${processOf(flows('start > Call > end', { Call: calls('q') }))}`);
  const access = { models: ['q.bpmn'], readFile: () => definitions(processOf(flows('start2 > A > end2'), 'q')) };
  expect([runs(caller), runs(caller, { access })]).toEqual([['Call'], ['A Call']]);
  expect(read(caller).assumptions).toEqual([]);
});

test('two instances of a sub-process do not add up to a start quantity in it', () => {
  const inside = sub('start2 > H > L > end2', { L: ['task', 'startQuantity="2"'] });
  const file = model('start > Twice > S > end', { Twice: ['task', 'completionQuantity="2"'], S: inside });
  expect(read(file).net.approximations).toMatchObject([{ reason: expect.stringContaining('not kept apart') }]);
});

test('a decision that is not found may read any variable', async () => {
  const form = (name) => [
    'userTask',
    '',
    `<extensionElements><c:formData><c:formField id="${name}" type="long"/></c:formData></extensionElements>`,
  ];
  const Decide = ['businessRuleTask', 'c:decisionRef="gone" c:resultVariable="risk"'];
  const file = forCamunda(model('start > A > Decide > B > end', { A: form('salary'), Decide, B: form('risk') }));
  expect(await verdict(file, { secret: ['data:salary'], observer: ['B'] })).toBe('unknown');
});

test('a loop marker that the engine ignores gives no alibi', async () => {
  const looping = { L: ['task', '', '<standardLoopCharacteristics/>'] };
  const drawn = model('start > xor1 > L > end; xor1 > H > xor2 > L2 > xor3 > xor2; xor3 > end2', looping);
  const spec = 'observers: { o: { sees: { L: a, L2: a } } }\nopacity: [{ observer: o, task: H }]\nsoundness: true';
  const verdicts = async (content) =>
    (await check({ model: { name: 'a.bpmn', content }, spec: { name: 'a.yaml', content: spec } })).checks
      .map((own) => own.verdict)
      .sort();
  expect([await verdicts(drawn), await verdicts(forCamunda(drawn))]).toEqual([
    ['holds', 'holds'],
    ['holds', 'unknown'],
  ]);
});

test('a list in an embedded form shows the variable that holds its choices', () => {
  const { reads } = readHtmlForm(
    new Source({ name: 'a.html', content: '<select cam-variable-name="a" cam-choices="b">' }),
  );
  expect(reads.map(({ variable }) => variable.name).sort()).toEqual(['a', 'b']);
});

test('an extension is read under no prefix too', async () => {
  const job =
    '<extensionElements><taskDefinition xmlns="http://camunda.org/schema/zeebe/1.0" type="mail"/></extensionElements>';
  const { net } = await opened('a.bpmn', model('start > A > end', { A: ['serviceTask', '', job] }));
  expect(net.participants.map(({ id }) => id)).toEqual(['worker:mail']);
});

test('the tokens of several reminders gather at a start quantity', () => {
  const special = { Remind: on('A', 'timer', false), B: ['task', 'startQuantity="2"'] };
  const { net } = read(model('start > A > end; Remind > B > end2', special));
  expect(
    new Belief(net, ({ silent, element }) => silent || net.elements[element].id !== 'B').told('B').markings,
  ).not.toEqual([]);
});
