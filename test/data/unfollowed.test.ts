// What a party may learn through expressions that are not followed. None of it may be proved kept.
import { expect, test } from 'vitest';
import { catches, flows, sub, throws } from '../bpmn/draw.ts';
import { checksOn, extended, file, form, processWith, verdictsOn } from './draw.ts';

const camunda = (...process) => file('camunda7', processWith('p', ...process));
const setting = (name, value) =>
  extended('task', `<c:inputOutput><c:outputParameter name="${name}">\${${value}}</c:outputParameter></c:inputOutput>`);
const showing = (...names) => form('m', [], names);
const Rate = form('raters', ['x', 'other']);
const verdicts = (content, ...secrets) => verdictsOn(content, 'group:m', secrets);

test.each([
  ['x + 1', 'x + 2', 'unknown'],
  ['x', 'x + 2', 'unknown'],
  ['x + other', 'x', 'unknown'],
  ['x + 1', 'other + 1', 'holds'],
])('y = %s, beside a party that gets %s: %s', async (y, z, expected) => {
  const special = { Rate, Y: setting('y', y), Z: setting('z', z), Mail: showing('z') };
  expect(await verdicts(camunda('start > Rate > Y > Z > Mail', special), 'data:y')).toEqual([expected]);
});

test('the reason names the variable that the secret is made from', async () => {
  const special = { Rate, Add: setting('sum', 'x + other'), Copy: setting('total', 'sum'), Mail: showing('x') };
  const [{ reason }] = await checksOn(camunda('start > Rate > Add > Copy > Mail', special), 'group:m', ['data:total']);
  expect(reason).toBe(
    'm gets x, which the secret is made from, and the files do not tell what that gives away (x → the form of "Mail")',
  );
});

test('a later value of its source says nothing of a variable', async () => {
  const special = { Rate, Y: setting('y', 'x + 1'), Wipe: setting('x', 'other'), Mail: showing('x') };
  expect(await verdicts(camunda('start > Rate > Y > Wipe > Mail', special), 'data:y')).toEqual(['holds']);
});

test.each([
  ['x * 2', 'x < 5'],
  ['x', 'f(x)'],
])('y = %s is not kept from one who can tell whether %s', async (y, condition) => {
  const special = { Rate, Y: setting('y', y), Mail: showing() };
  const content = camunda('start > Rate > Y > xor ?> Mail > end; xor *> end', special, [`\${${condition}}`]);
  expect(await verdicts(content, 'data:y')).toEqual(['unknown']);
});

test('a variable is not kept from one who may work out which write it gets', async () => {
  const special = { Rate, One: setting('y', 1), Two: setting('y', 2) };
  const under = (Mail) =>
    camunda('start > Rate > xor ?> One > Mail; xor *> Two > Mail', { ...special, Mail }, ['${f(x)}']);
  expect(await verdicts(under(showing('x')), 'data:y', 'data:y == 1')).toEqual(['unknown', 'unknown']);
  expect(await verdicts(under(showing('other')), 'data:y')).toEqual(['holds']);
});

test('to tell which expression writes a variable may be to tell its value', async () => {
  const special = { Yes: setting('note', "f('yes')"), No: setting('note', "f('no')"), V: showing(), W: showing() };
  expect(await verdicts(camunda('start > xor > Yes > V; xor > No > W', special), 'data:note')).toEqual(['unknown']);
  expect(await verdicts(camunda('start > xor > Yes > V > W; xor > No > V', special), 'data:note')).toEqual(['holds']);
});

test('a flow that the party may know is not taken gives no alibi', async () => {
  const text = 'start > Rate > First > xor0 ?> Secret > xor1 > V; xor1 > W; xor0 *> xor2 ?> V; xor2 *> W';
  const under = (First) => camunda(text, { Rate, First, V: showing(), W: showing() }, ['${k}', '${f(x)}']);
  expect(await verdicts(under(showing('x')), 'Secret', 'data:k')).toEqual(['unknown', 'unknown']);
  expect(await verdicts(under(showing('other')), 'Secret', 'data:k')).toEqual(['holds', 'holds']);
});

test.each([
  ['twice', 'xor ?> and > A > xor2; and > B > xor2; xor *> xor2', 'unknown'],
  ['twice from an inclusive split', 'xor > or ?> A > xor2; or > B > xor2', 'unknown'],
  ['never', 'xor ?> xor3 > A > and > xor2; xor3 > B > and; xor *> xor2', 'unknown'],
  ['once from a parallel block', 'xor ?> and > A > and2 > xor2; and > B > and2; xor *> xor2', 'holds'],
  ['once from an inclusive block', 'xor > or ?> A > or2 > xor2; or > B > or2', 'holds'],
])('a hidden branch may get to the join %s', async (_, branches, expected) => {
  const text = `start > Rate > First > xor; ${branches}; xor2 > Mail`;
  const content = camunda(text, { Rate, First: showing(), Mail: showing() }, ['${f(x)}']);
  expect(await verdicts(content, 'data:x')).toEqual([expected]);
});

test('a hidden branch that never ends holds up its sub-process', async () => {
  const Sub = sub('start2 > and > xor ?> A > B > A; xor *> end2; and > K > end3');
  const content = camunda('start > Rate > Sub > Mail', { Rate, Sub, Mail: showing() }, ['${f(x)}']);
  expect(await verdicts(content, 'data:x')).toEqual(['unknown']);
});

test('a message that a hidden branch sends keeps its rival from happening', async () => {
  const pools = '<participant id="P" processRef="p"/><participant id="Q" processRef="q"/>';
  const waiting = { First: showing(), Late: showing(), got: catches('message:m'), timer: catches('once') };
  const content = file(
    'camunda7',
    `<collaboration id="c">${pools}<messageFlow id="f" sourceRef="send" targetRef="got"/></collaboration>`,
    processWith('p', 'start > Rate > xor ?> send > end; xor *> end', { Rate, send: throws('message:m') }, ['${f(x)}']),
    processWith('q', 'start2 > First > race > got > end2; race > timer > Late', waiting),
  );
  expect(await verdicts(content, 'data:x')).toEqual(['unknown']);
});

test.each([
  ['in it', 'xorLoop ?> Mail > Again > xorBack; xorLoop *> end', 'unknown'],
  ['after it', 'xorLoop ?> Again > xorBack; xorLoop *> Mail', 'holds'],
])('a loop that always runs once may run again, for a party with a task %s', async (_, loop, expected) => {
  const text = `start > Rate > xor ?> Secret > Begin; xor *> Begin > xorBack > xorLoop; ${loop}`;
  const special = { Rate, Begin: setting('again', 'true'), Again: setting('again', 'f(x)'), Mail: showing() };
  const content = camunda(text, special, ['${x > 5}', '${again}']);
  expect(await verdicts(content, 'data:x', 'Secret')).toEqual([expected, expected]);
});

const CONDITION = '<conditionalEventDefinition><condition>${f(x)}</condition></conditionalEventDefinition>';
const ENDED = `<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>3</loopCardinality>
  <completionCondition>\${f(x)}</completionCondition></multiInstanceLoopCharacteristics>`;
const SKIPPED = 'c:skipExpression="${f(x)}"';
const MAILED = 'c:candidateGroups="m"';
const flowable = (text, special) => file('flowable', processWith('p', text, special));

test.each([
  [
    'a boundary event',
    'Work > end; when > Mail',
    { when: ['boundaryEvent', 'attachedToRef="Work"', CONDITION] },
    'unknown',
  ],
  ['a wait before its task', 'when > Mail', { when: ['intermediateCatchEvent', '', CONDITION] }, 'unknown'],
  ['the instances of its task', 'Mail', { Mail: ['userTask', MAILED, ENDED] }, 'unknown'],
  [
    'the instances of its sub-process',
    'Work',
    { Work: ['subProcess', '', ENDED + flows('start2 > Inner', { Inner: ['userTask', MAILED] })] },
    'unknown',
  ],
  ['the instances of another task', 'Work > Mail', { Work: ['userTask', '', ENDED] }, 'holds'],
  ['skipping its task', 'Mail', { Mail: ['userTask', `${MAILED} ${SKIPPED}`] }, 'unknown'],
  ['skipping another task', 'Work > Mail', { Work: ['userTask', SKIPPED] }, 'holds'],
])('what a party learns from a condition on %s', async (_, text, special, expected) => {
  const content = flowable(`start > ${text}`, {
    ...(text.includes('Mail') && { Mail: ['userTask', MAILED] }),
    ...special,
  });
  expect(await verdicts(content, 'data:x')).toEqual([expected]);
});

test('a party that gets what a skip expression tests may tell whether the task runs', async () => {
  const special = { Secret: ['userTask', SKIPPED], Mail: ['userTask', `${MAILED} c:dueDate="\${x}"`] };
  expect(await verdicts(flowable('start > Secret > Mail', special), 'Secret')).toEqual(['unknown']);
});
