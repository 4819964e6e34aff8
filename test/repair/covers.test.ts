import { expect, test } from 'vitest';
import { repair } from '../../src/api/index.ts';
import {
  calls,
  catches,
  collaboration,
  definitions,
  ends,
  eventSub,
  flows,
  lanes,
  on,
  processOf,
  starts,
  sub,
} from '../bpmn/draw.ts';
import { runs } from '../bpmn/support.ts';
import { ASKED, bpmn, CAMUNDA, FORK, JOB, laned, mended, specOf } from './support.ts';

const MAILER = { secret: ['Secret'], observer: ['worker:mail'] };
const plain = (text, special) => bpmn(definitions(processOf(flows(text, special))));

test('an observer who is given a step by its id, or under a label, sees its cover', async () => {
  const model = laned(FORK, ['A'], { A: ['task', 'name="Post"'] });
  const labelled = specOf({ observers: { out: { sees: { A: 'letter' } } } });
  for (const asked of [{ observer: ['A'] }, { observer: ['out'], spec: labelled }])
    expect((await mended({ model, secret: ['Secret'], ...asked, allow: ['cover'] })).cost).toBe(2);
});

test.each([
  ['a decision', { A: ['businessRuleTask', JOB] }, FORK],
  [
    'an end event',
    { A: ['endEvent', '', `<messageEventDefinition ${JOB}/>`] },
    'start > xor > Secret > A; xor > Other > end',
  ],
])('the cover of %s goes to the same job worker', async (_, special, text) => {
  const best = await mended({ model: plain(text, special), ...MAILER, allow: ['cover'] });
  expect([best.cost, best.text.match(/topic="mail"/g).length]).toEqual([2, 2]);
});

test('a cover has the potential owners of its step, and leaves alone a result that is read later', async () => {
  const owner =
    '<potentialOwner id="o"><resourceAssignmentExpression><formalExpression>group(clerks)</formalExpression></resourceAssignmentExpression></potentialOwner>';
  const result =
    '<extensionElements><camunda:inputOutput><camunda:outputParameter name="done">yes</camunda:outputParameter></camunda:inputOutput></extensionElements>';
  const reader = ['userTask', `${CAMUNDA} camunda:assignee="\${done}"`];
  const model = plain(FORK.replace('> end', '> Last > end'), {
    A: ['userTask', CAMUNDA, result + owner],
    Last: reader,
  });
  const { text } = await mended({ model, secret: ['Secret'], observer: ['group:clerks'], allow: ['cover'] });
  expect([text.match(/<potentialOwner/g).length, text.match(/<camunda:outputParameter/g).length]).toEqual([2, 1]);
});

test('the cover of a task with a boundary event can be broken off too', async () => {
  const model = laned(`${FORK}; late > end2`, ['A'], { late: on('A', 'timer') });
  const { edits, text } = await mended({ model, ...ASKED, allow: ['cover'] });
  expect(edits).toMatchObject([{ step: 'A', brokenOff: 'onward' }]);
  expect(text).toContain('attachedToRef="Cover_1_of_A"');
});

test('the timer of a cover does not take the name of a secret', async () => {
  const model = laned(`${FORK}; late > end2`, ['A'], { late: on('A', 'timer') });
  const edits = [{ kind: 'cover', step: 'A', flow: 'xor-Other-5', brokenOff: 'onward' }];
  const codeFor = async (secret) => (await repair({ model, ...ASKED, secret: [secret], edits })).error?.code;
  expect([await codeFor('Secret'), await codeFor('late')]).toEqual([undefined, 'repair/bad-edit']);
});

test('the work of an event sub-process is hidden among covers that run at random', async () => {
  const special = {
    Cancel: eventSub('asked > Secret > A > end2', { asked: starts('message'), A: ['serviceTask', JOB] }),
  };
  const { edits, text } = await mended({ model: plain('start > Other > end', special), ...MAILER });
  expect(edits).toMatchObject([{ kind: 'cover', step: 'A', repeats: true }]);
  expect(text).toContain('must be chosen at random');
});

test('a moved step keeps the flow that leaves it, and its neighbours keep theirs', async () => {
  const content = definitions(
    processOf(`${lanes({ Out: ['A'], In: ['Secret'] })}${flows('start > xor > Secret > A; xor > Other; xor2 > end')}
    <sequenceFlow id="1" name="posted" sourceRef="A" targetRef="xor2"/><sequenceFlow id="f1" sourceRef="Other" targetRef="xor2"/>`),
  ).replace('<exclusiveGateway id="xor2" >', '$&<incoming>1</incoming><incoming>f1</incoming>');
  const { text } = await mended({ model: bpmn(content), ...ASKED, allow: ['reorder'] });
  expect(text).toContain('id="1" name="posted" sourceRef="A"');
  expect(text).toContain('<incoming>f1</incoming>');
});

test('a race between a message and a timer is made to look as if the timer had won', async () => {
  const pools = {
    Shop: flows('start > xor > Secret > xor2 > end; xor > xor2'),
    Out: flows('start2 > Ask > race > Answered > end2; race > Late > end3', {
      Answered: catches('message'),
      Late: catches('timer'),
    }),
  };
  const model = bpmn(collaboration(pools, 'Secret > Answered'));
  const { edits } = await mended({ model, secret: ['Secret'], observer: ['pool:Out'] });
  expect(edits).toMatchObject([{ step: 'Answered', repeats: true }, { step: 'Late' }]);
});

test('a party gets a cover case when the sub-process that would summon it is broken off', async () => {
  const pools = {
    Shop: flows('start > Order > end; late > end2', {
      Order: sub('start3 > Secret > Send > end3'),
      late: on('Order', 'timer'),
    }),
    Out: flows('called > Pack > Ship > end4', { called: starts('message') }),
  };
  const model = bpmn(collaboration(pools, 'Send > called'));
  const { edits } = await mended({ model, secret: ['Secret'], observer: ['Pack', 'Ship'], allow: ['cover'] });
  expect(edits.map(({ flow }) => flow)).toEqual(edits.map(() => expect.stringMatching(/^late-/)));
});

test('the cover of a task that asks and waits shows its request before the answer too', async () => {
  const pools = {
    Out: flows('start > xor > Ask > xor2 > end; xor > xor2'),
    Shop: flows('asked > Secret > answered', { asked: starts('message'), answered: ends('message') }),
  };
  const model = bpmn(collaboration(pools, 'Ask > asked; answered > Ask'));
  const { edits } = await mended({ model, secret: ['Secret'], observer: ['pool:Out'], allow: ['cover'] });
  expect(edits).toMatchObject([{ kind: 'cover', step: 'Ask' }]);
});

const waiting = (shop, special = {}) => ({
  model: bpmn(
    collaboration({ Shop: flows(shop, special), Out: flows('start2 > Ask > Wait > Pack > end2') }, 'Secret > Wait'),
  ),
  secret: ['Secret'],
});

test.each([
  ['its pool', ['pool:Out']],
  ['its steps', ['Ask', 'Wait', 'Pack']],
])('covers stand in for a step that waits in vain, to who sees %s, and no old task is added', async (_, sees) => {
  const request = { ...waiting('start > xor > Secret > end; xor > Other > end'), observer: ['out'] };
  const { edits, text } = await mended({ ...request, spec: specOf({ observers: { out: { sees } } }) });
  expect(edits).toMatchObject([{ kind: 'cover', step: 'Wait', standsIn: true }, { step: 'Pack' }]);
  const oldRuns = (file) =>
    new Set(
      runs(file.replace(/ name="[^"]*"/g, ''), { longest: 20 }).map((run) => run.replace(/ ?Cover_\w+/g, '').trim()),
    );
  expect(oldRuns(text)).toEqual(oldRuns(request.model.content));
});

test('a message is also sent where its receiver would wait in vain, but only if covers may not be used', async () => {
  const race = waiting('start > and > Secret > end; and > Other > end3', { end3: ends('terminate') });
  const request = { ...race, observer: ['pool:Out'] };
  expect((await mended(request)).edits.map(({ kind }) => kind)).not.toContain('release');
  const { edits, text } = await mended({ ...request, allow: ['release', 'reassign'] });
  expect(edits).toMatchObject([{ kind: 'release', step: 'Wait', flow: expect.stringMatching(/^Other-end3/) }]);
  expect(text.match(/<messageFlow [^>]*targetRef="Wait"/g)).toHaveLength(2);
});

test('a call is moved if the observer works in what it calls, in another file', async () => {
  const called = definitions(processOf(flows('start3 > Post > end3', { Post: ['serviceTask', JOB] }), 'called'));
  const files = {
    readFile: (path) => (path === 'called.bpmn' ? called : undefined),
    listFolder: () => ['called.bpmn'],
  };
  const model = plain(FORK, { A: calls('called') });
  const { edits } = await mended({ model, ...MAILER, ...files, allow: ['reorder'] });
  expect(edits).toMatchObject([{ kind: 'reorder', steps: ['A'] }]);
});

test('how far a loop went is hidden by covers on its ways out', async () => {
  const model = laned('start > xor > A > xor2 > Secret > B > xor3 > xor; xor2 > end; xor3 > end2', ['A', 'B']);
  const { edits } = await mended({ model, ...ASKED, allow: ['cover'] });
  expect(edits.map(({ flow }) => flow)).toEqual(edits.map(() => expect.stringMatching(/^xor\d-end/)));
});

test('a repeating cover is a loop of gateways where an engine would run a marked task just once', async () => {
  const model = laned('start > xor > Secret > A > xor2 > A; xor2 > end; xor > Other > end', ['A'], {
    A: ['serviceTask', JOB],
  });
  const { edits, text } = await mended({ model, ...ASKED, allow: ['cover'] });
  expect([edits.some(({ repeats }) => repeats), text.includes('standardLoop')]).toEqual([true, false]);
});

test('the cover of a step in a loop on the other path runs once, and then any number of times', async () => {
  const model = laned('start > xor > Secret > B > end; xor > xor2 > A > xor3 > xor2; xor3 > Other > end', ['A', 'B']);
  const { edits } = await mended({ model, ...ASKED, allow: ['cover'] });
  expect(edits.filter(({ step }) => step === 'A').map(({ repeats }) => repeats)).toEqual([undefined, true]);
});
