// Camunda 7 applies the output parameters of whatever it cancels.
import { expect, test } from 'vitest';
import { ends, eventSub, model, on, starts, sub, trigger } from './draw.ts';
import { C7, extended, FLOWABLE, rates, RATING, showing, verdict } from './engine-verdict.ts';

const output = (value) =>
  extended(`<e:inputOutput><e:outputParameter name="copy">\${${value}}</e:outputParameter></e:inputOutput>`);
const A = ['task', '', output('rating')];
const Tell = showing('copy');
/** `A` never completes, as it waits for a message that comes after it. So only a cancellation makes its copy. */
const WAITING = { A: ['receiveTask', 'messageRef="m"', A[2]] };
const stuck = (content) =>
  content.replace(
    '<process',
    '<collaboration id="c"><messageFlow id="late" sourceRef="Tell" targetRef="A"/></collaboration><process',
  );
const inside = (nodes = WAITING) => sub('start2 > A > end2', nodes);
const around = (S, kind = 'timer') =>
  model('start > Rate > S > end; No > Tell', { Rate: rates, S, No: on('S', kind), Tell });
const beside = (end) => sub('start2 > and1 > A; and1 > B > stop', { ...WAITING, stop: ends(end) });

test.each([
  ['an event on the sub-process around it', stuck(around(inside()))],
  ['an event two levels up', stuck(around(sub('start3 > T > end3', { T: inside() })))],
  [
    'an event, as it waits for a message',
    stuck(around(inside({ A: ['intermediateCatchEvent', '', A[2] + trigger('message')] }))),
  ],
  [
    'an event sub-process',
    stuck(
      model('start > Rate > A', { Rate: rates, ...WAITING, E: eventSub('due > Tell', { due: starts('timer'), Tell }) }),
    ),
  ],
  ['an error beside it', stuck(around(beside('error'), 'error'))],
  ['a terminate event', stuck(model('start > Rate > S > Tell', { Rate: rates, S: beside('terminate'), Tell }))],
  [
    'an error in it',
    around(
      sub('start2 > T', { T: ['subProcess', '', A[2] + sub('start3 > fail', { fail: ends('error') })[2]] }),
      'error',
    ),
  ],
])('the output of a node that is cancelled by %s gets out', async (_, file) =>
  expect([await verdict(file, C7, RATING), await verdict(file, FLOWABLE, RATING)]).toEqual(['violated', 'holds']),
);

test('an activity that is not running applies nothing', async () => {
  const S = sub('start2 > xor1 > fail; xor1 > A > end2', { A, fail: ends('error') });
  expect(await verdict(around(S, 'error'), C7, RATING)).toBe('holds');
});

test('the output tells that its activity was running', async () => {
  const S = sub('start2 > xor1 > Secret > A; xor1 > B', { A: ['receiveTask', 'messageRef="m"', output('true')] });
  expect(await verdict(stuck(around(S)), C7, 'opacity: [{ observer: "group:mail", task: Secret }]')).toBe('violated');
});

test('too many sets of running activities are an approximation', async () => {
  const ids = Array.from({ length: 7 }, (_, at) => `T${at}`);
  const tasks = Object.fromEntries(ids.map((id) => [id, ['task', '', output('1').replace('copy', id)]]));
  const S = sub(`start2 > and1 > A; ${ids.map((id) => `and1 > ${id}`).join('; ')}`, { ...WAITING, ...tasks });
  expect(await verdict(stuck(around(S)), C7, RATING)).toBe('unknown');
});
