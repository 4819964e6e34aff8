// Ways in which a variable gets somewhere that the drawing does not show.
import { expect, test } from 'vitest';
import { definitions, ends, flows, model, on, processOf, starts, sub, trigger } from './draw.ts';
import { C7, C8, extended, FLOWABLE, rates, RATING, showing, verdict } from './engine-verdict.ts';

test.each([
  ['an error', 'start2 > Rate > fail', { fail: ends('error') }],
  ['a task that fails', 'start2 > Rate > Store > end2', { Store: ['serviceTask'] }],
])('Camunda 7 maps the outputs of a call that %s leaves', async (_, drawn, special) => {
  const call = ['callActivity', 'calledElement="q"', extended('<e:out source="rating" target="reason"/>')];
  const file = definitions(
    processOf(
      flows('start > Call > end; No > Tell', { Call: call, No: on('Call', 'error'), Tell: showing('reason') }),
      'p',
    ) + processOf(flows(drawn, { Rate: rates, ...special }), 'q'),
  );
  expect(await verdict(file, C7, RATING)).toBe('violated');
});

test('Camunda 7 applies the output parameters of a task that is interrupted', async () => {
  const output = '<e:inputOutput><e:outputParameter name="copy">${rating}</e:outputParameter></e:inputOutput>';
  const special = { Rate: rates, A: ['task', '', extended(output)], Late: on('A', 'timer'), Tell: showing('copy') };
  expect(await verdict(model('start > Rate > A > end; Late > Tell', special), C7, RATING)).toBe('violated');
});

test("a connector's output may be computed from a variable", async () => {
  const file = (text) => {
    const output = `<e:connector><e:inputOutput><e:outputParameter name="ok">\${${text}}</e:outputParameter></e:inputOutput></e:connector>`;
    return model('start > Rate > A > Tell', {
      Rate: rates,
      A: ['serviceTask', '', extended(output)],
      Tell: showing('ok'),
    });
  };
  const verdicts = [await verdict(file('response > rating'), C7, RATING), await verdict(file('response'), C7, RATING)];
  expect(verdicts).toEqual(['unknown', 'holds']);
});

test('the message of an error carries the variables in it', async () => {
  const caught = '<errorEventDefinition errorRef="no" e:errorMessageVariable="why"/>';
  const special = {
    S: sub('start2 > Rate > fail', { Rate: rates, fail: ends('error:no') }),
    No: ['boundaryEvent', 'attachedToRef="S"', caught],
    Tell: showing('why'),
  };
  const file = (message) =>
    definitions(
      `<error id="no" errorCode="no" e:errorMessage="${message}"/>${processOf(flows('start > S; No > Tell', special), 'p')}`,
    );
  expect([await verdict(file('Rated ${rating}'), C7, RATING), await verdict(file('No'), C7, RATING)]).toEqual([
    'unknown',
    'holds',
  ]);
});

test("Flowable's aggregation carries the variables of the instances", async () => {
  const gathering = extended('<e:variableAggregation target="all"><variable source="rating"/></e:variableAggregation>');
  const loop = `<multiInstanceLoopCharacteristics>${gathering}<loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>`;
  const file = model('start > Rate > Tell', { Rate: [...rates, loop], Tell: showing('all') });
  expect(await verdict(file, FLOWABLE, RATING)).toBe('unknown');
});

test('a signal of Camunda 8 carries its input mappings', async () => {
  const job = (type, more = '') => ['serviceTask', '', extended(`<e:taskDefinition type="${type}"/>`, more)];
  const mapping = (side, source, target) =>
    `<e:ioMapping><e:${side} source="=${source}" target="${target}"/></e:ioMapping>`;
  const sender = {
    Rate: job('rate', mapping('output', 'result', 'rating')),
    Shout: ['intermediateThrowEvent', '', extended(mapping('input', 'rating', 'score')) + trigger('signal:s')],
  };
  const file = definitions(
    processOf(flows('start > Rate > Shout', sender), 'p') +
      processOf(flows('heard > Mail', { heard: starts('signal:s'), Mail: job('mail') }), 'q'),
  );
  expect(await verdict(file, C8, RATING.replace('group', 'worker'))).toBe('violated');
});

const ASKING = ['exclusiveGateway', 'name="Suspect?"'];
const TWICE =
  'start > xor1 > Flag > xor2; xor1 > Pass > xor2 > xor3 > Return > xor4; xor3 > Ship > xor4 > xor5 > A; xor5 ?> B';

test.each([
  ['beside a gateway with an expression', (label) => `name="${label}">`, 'amount > 5'],
  ['whose answers are written as conditions', (label) => `><conditionExpression>${label}</conditionExpression>`, 'ok'],
])('gateways with one name ask one question, %s', async (_, labelled, condition) => {
  const file = model(TWICE, { xor1: ASKING, xor3: ASKING })
    .replace('>ok<', `>${condition}<`)
    .replace(/(targetRef="(Flag|Return)")>/g, `$1 ${labelled('yes')}`)
    .replace(/(targetRef="(Pass|Ship)")>/g, `$1 ${labelled('no')}`);
  expect(
    await verdict(file, 'urn:none', 'opacity: [{ observer: o, task: Flag }]\nobservers: { o: { sees: [Return] } }'),
  ).toBe('violated');
});

test("in Camunda 8 a task's result hides no variable of that name from its performer", async () => {
  const job = (type, source, target) => [
    'serviceTask',
    '',
    extended(
      `<e:taskDefinition type="${type}"/><e:ioMapping><e:output source="=${source}" target="${target}"/></e:ioMapping>`,
    ),
  ];
  const file = model('start > Rate > Mail', {
    Rate: job('rate', 'result', 'rating'),
    Mail: job('mail', 'rating', 'rating'),
  });
  expect(await verdict(file, C8, RATING.replace('group', 'worker'))).toBe('violated');
});
