// Variables of one name in several scopes, and steps that look alike.
import { expect, test } from 'vitest';
import { check } from '../../src/api/index.ts';
import { extended, file, form, processWith, verdictsOn } from './draw.ts';

const mapping = (way, name, value) =>
  `<c:inputOutput><c:${way}Parameter name="${name}">\${${value}}</c:${way}Parameter></c:inputOutput>`;
const setting = (value) => extended('task', mapping('output', 'x', value));
const call = (id, inside = '') => extended('callActivity', inside, `calledElement="${id}"`);
const named = ([tag, attributes, inside], name) => [tag, `${attributes} name="${name}"`, inside];

async function verdicts(content, spec) {
  const report = await check({
    model: { name: 'test.bpmn', content },
    spec: { name: 'test.security.yaml', content: JSON.stringify(spec) },
  });
  if (report.error) throw new Error(report.error.message);
  return report.checks.map(({ verdict }) => verdict);
}

test('a formula covers every variable of the name', async () => {
  const content = file(
    'camunda7',
    processWith('p', 'start > One > Call > end', { One: setting(1), Call: call('q') }),
    processWith('q', 'start2 > Two > Use > end2', { Two: setting(2) }),
  );
  const temporal = ['G !(x == 1)', 'G !(x == 2)', 'G !(x == 3)', 'G(Use -> x == 1)', 'G(Use -> x > 0)'];
  expect(await verdicts(content, { temporal })).toEqual(['violated', 'violated', 'holds', 'unknown', 'holds']);
});

test('the value of one call does not stand in for that of the next', async () => {
  const passing = (value) => call('q', `<c:in sourceExpression="\${${value}}" target="x"/>`);
  const content = file(
    'camunda7',
    processWith('p', 'start > Call > Again > end', { Call: passing(1), Again: passing(2) }),
    processWith('q', 'start2 > Use > end2', {}),
  );
  const temporal = ['G(Use -> x == 1)', 'G !(x == 2)', 'G !(x == 3)'];
  expect(await verdicts(content, { temporal })).toEqual(['unknown', 'violated', 'holds']);
});

test('a variable that is merely passed to a call is not another', async () => {
  const content = file(
    'camunda7',
    processWith('p', 'start > One > Call > end', { One: setting(1), Call: call('q', '<c:in source="x" target="x"/>') }),
    processWith('q', 'start2 > Use > end2', {}),
  );
  expect(await verdicts(content, { temporal: ['G(One -> x == 1)'] })).toEqual(['holds']);
});

const letter = (source) => extended('userTask', mapping('input', 'shown', source), 'c:candidateGroups="m"');
const EITHER = 'start > Rate > xor > Secret > One > xor2; xor > Other > xor2; xor2 ?> Next > end; xor2 *> end';
const either = (One, Other) =>
  file('camunda7', processWith('p', EITHER, { Rate: form('r', ['a', 'b', 'shown']), One, Other }, ['${a < 2}']));

test('tasks under one label look alike, whatever they are handed', async () => {
  const spec = (sees) => ({ observers: { m: { sees } }, opacity: [{ observer: 'm', task: 'Secret' }] });
  const content = either(letter('a'), letter('b'));
  expect(await verdicts(content, spec({ One: 'x', Other: 'x' }))).toEqual(['holds']);
  expect(await verdicts(content, spec({ One: 'x', Other: 'y' }))).toEqual(['violated']);
});

test('an observer of labels cannot be said to fetch values', async () => {
  const observers = { m: { sees: { One: 'x' }, fetches: ['a'] } };
  const asked = verdicts(either(letter('a'), letter('b')), { observers, opacity: [{ observer: 'm', data: 'a' }] });
  await expect(asked).rejects.toThrow('a label shows no values');
});

test('tasks of one name look alike when one shows its own variable and the other that of the process', async () => {
  const content = either(named(letter('a'), 'Letter'), named(form('m', [], ['shown']), 'Letter'));
  expect(await verdictsOn(content, 'group:m', ['Secret'])).toEqual(['holds']);
});

test('tasks of one name look alike in different processes', async () => {
  const Letter = named(form('m', [], ['x']), 'Letter');
  const content = file(
    'camunda7',
    processWith('p', 'start > xor > Secret > Call > end; xor > Again > end', { Call: call('q'), Again: call('r') }),
    processWith(
      'q',
      'start2 > Rate > One > xor2 ?> Next > end2; xor2 *> end2',
      { Rate: form('r', ['x']), One: Letter },
      ['${x < 2}'],
    ),
    processWith('r', 'start3 > Rate2 > Other > end3', { Rate2: form('r', ['x']), Other: Letter }),
  );
  expect(await verdictsOn(content, 'group:m', ['Secret'])).toEqual(['holds']);
});

test('a secret covers all the variables of its name where each is local to a task', async () => {
  const local = (source, group) =>
    extended('userTask', mapping('input', 'shown', source), `c:candidateGroups="${group}"`);
  const special = { Rate: form('r', ['a', 'b']), One: local('a', 'k'), Other: local('b', 'm') };
  const content = file('camunda7', processWith('p', 'start > Rate > One > Other > end', special));
  expect(await verdictsOn(content, 'group:m', ['data:shown < 2'])).toEqual(['violated']);
});

test('two classes of values that have no words of their own still look different', async () => {
  const special = { Name: extended('userTask', '<c:formData><c:formField id="x" type="string"/></c:formData>') };
  const text = 'start > Name > xor ?> Secret > Mail; xor *> Mail';
  const content = file('camunda7', processWith('p', text, { ...special, Mail: form('m', [], ['x']) }, ['${x < "m"}']));
  expect(await verdictsOn(content, 'group:m', ['Secret'])).toEqual(['violated']);
});

test('a predicate on two variables takes both from one call of their process', async () => {
  const call = (k) => extended('callActivity', `<c:in sourceExpression="\${${k}}" target="k"/>`, 'calledElement="q"');
  const tasks = { A: form('r', ['a']), B: form('r', ['b']), Mail: form('m', []) };
  const content = file(
    'camunda7',
    processWith('p', 'start > First > Second > end', { First: call(1), Second: call(2) }),
    processWith('q', 'start2 > A > B > xor ?> Mail > end2; xor *> end2', tasks, ['${k == 2 and a > 5 and b > 5}']),
  );
  expect(await verdictsOn(content, 'group:m', ['data:a > 5 and b > 5'])).toEqual(['violated']);
});

test('a result that stays local does not hide the variable of its name from the task', async () => {
  const output = (source, target) => `<z:ioMapping><z:output source="=${source}" target="${target}"/></z:ioMapping>`;
  const formed = (group, more = '') =>
    extended(
      'userTask',
      `<z:formDefinition formKey="camunda-forms:bpmn:f"/><z:assignmentDefinition candidateGroups="${group}"/>${more}`,
    );
  const embedded =
    '<extensionElements><z:userTaskForm id="f">{"components":[{"type":"textfield","key":"x"}]}</z:userTaskForm></extensionElements>';
  const verdictsWith = (special, observer) =>
    verdictsOn(
      file('camunda8', processWith('p', 'start > Enter > A > B', { Enter: formed('r'), ...special }, [], embedded)),
      observer,
      ['data:x'],
    );
  const job = (more = '') => extended('serviceTask', `<z:taskDefinition type="job"/>${more}`);
  const script = extended('scriptTask', `<z:script expression="=x" resultVariable="x"/>${output('x', 'y')}`);
  const showing = extended('userTask', '<z:ioMapping><z:input source="=y" target="shown"/></z:ioMapping>');
  expect([
    await verdictsWith({ A: formed('m', output('x', 'y')) }, 'group:m'),
    await verdictsWith({ A: job(output('x', 'x')) }, 'worker:job'),
    await verdictsWith({ A: script, B: showing }, 'B'),
  ]).toEqual([['violated'], ['violated'], ['violated']]);
});
