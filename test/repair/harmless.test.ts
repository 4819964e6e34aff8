// Edits that would pass the checks only by changing what the process does, or what the spec file says.
import { expect, test } from 'vitest';
import { check, repair } from '../../src/api/index.ts';
import { flows, lanes } from '../bpmn/draw.ts';
import { extended, file, form, processWith } from '../data/draw.ts';
import { ASKED, bpmn, mended, repairs } from './support.ts';

const X_SECRET = { secret: ['data:x'], observer: ['lane:Out'] };
const entries = (side, own) =>
  Object.entries(own).map(([target, source]) => `<z:${side} source='=${source}' target="${target}"/>`);
const mapping = (inputs, outputs = {}) =>
  `<z:ioMapping>${[...entries('input', inputs), ...entries('output', outputs)].join('')}</z:ioMapping>`;
const mapped = (inputs, outputs = {}) => extended('userTask', mapping(inputs, outputs));
const worker = (type, more = '') => extended('serviceTask', `<z:taskDefinition type="${type}"/>${more}`);
const Secret = worker('rate', mapping({}, { x: 'x' }));
const modelOf = (text, special, { conditions = [], seen = ['A'], engine = 'camunda8' } = {}) =>
  bpmn(file(engine, processWith('p', text, special, conditions, lanes({ Out: seen, In: ['Secret'] }))));
const flowOf = ({ content }, ends) => new RegExp(`id="(${ends}-\\d+)"`).exec(content)[1];
const fits = async (model, question, ...edits) =>
  (await repair({ model, ...question, edits })).error?.code !== 'repair/bad-edit';
const yaml = (content) => ({ name: 'model.security.yaml', content });
const CHOICE = 'xor ?> A > xor2 > end; xor *> Other > xor2';
const FORK = 'start > xor > Secret > A > xor2 > Last > end; xor > Other > xor2';

const script = extended('scriptTask', `${mapping({ y: 'x' })}<z:script expression="=y > 5" resultVariable="big"/>`);
const inner = flows(`start2 > ${CHOICE}`).replace('>ok<', '>=y > 5<');

test.each([
  ['a script computes from it', `start > Secret > Step > ${CHOICE}`, script],
  ['a gateway inside tests it', 'start > Secret > Step > end2', extended('subProcess', mapping({ y: 'x' }), '', inner)],
  ['an output mapping passes it on', `start > Secret > Step > ${CHOICE}`, mapped({ y: 'x' }, { big: 'y' })],
])('a mapping stays if %s', async (_, text, Step) => {
  const model = modelOf(text, { Secret, Step }, { conditions: ['=big'], seen: ['A', 'Step'] });
  expect(await fits(model, X_SECRET, { kind: 'withhold', step: 'Step', variable: 'x' })).toBe(false);
});

test('but not if only the performer needs it', async () => {
  const model = modelOf('start > Secret > A > end', { Secret, A: mapped({ y: 'x' }) });
  expect((await mended({ model, ...X_SECRET })).edits).toMatchObject([{ kind: 'withhold', step: 'A' }]);
});

test('an insider keeps what it decides from', async () => {
  const special = { Secret: form('bank', ['x']), Assess: form('bank', ['risk'], ['x']) };
  const model = modelOf(`start > Secret > Assess > ${CHOICE}`, special, {
    conditions: ['${risk > 5}'],
    engine: 'camunda7',
  });
  const question = { secret: ['Other'], observer: ['lane:Out'] };
  expect(await fits(model, question, { kind: 'withhold', step: 'Assess', variable: 'x' })).toBe(false);
});

test('a form keeps the only field for a variable that is tested', async () => {
  const text = 'start > A > xor ?> Secret > B > xor2 > end; xor *> Other > xor2';
  const model = modelOf(
    text,
    { A: form('out', ['x']) },
    { conditions: ['${x > 5}'], seen: ['A', 'B'], engine: 'camunda7' },
  );
  expect(await fits(model, ASKED, { kind: 'withhold', step: 'A', variable: 'x' })).toBe(false);
});

test.each(['camunda7', 'flowable'])('nor do two forms lose all such fields between them, in %s', async (engine) => {
  const text = 'start > A > C > xor ?> Secret > B > xor2 > end; xor *> Other > xor2';
  const entry =
    engine === 'flowable' ? extended('userTask', '<c:formProperty id="x" type="long"/>') : form('out', ['x']);
  const model = modelOf(text, { A: entry, C: entry }, { conditions: ['${x > 5}'], seen: ['A', 'B', 'C'], engine });
  const [A, C] = ['A', 'C'].map((step) => ({ kind: 'withhold', step, variable: 'x' }));
  expect([await fits(model, ASKED, C), await fits(model, ASKED, A, C)]).toEqual([true, false]);
  for (const { edits } of (await repairs({ model, ...ASKED })).repairs)
    expect(edits.filter(({ text: told }) => told.includes('no longer fills it in')).length).toBeLessThan(2);
});

test('the variables that go with a mapping are named', async () => {
  const text = 'start > xor > Secret > B > xor2 > A > end; xor > xor2';
  const model = modelOf(text, { Secret, A: mapped({ both: '{ who: customer, what: x }' }) }, { seen: ['A', 'B'] });
  const { edits } = await mended({ model, ...ASKED });
  expect(edits.map((edit) => edit.text)).toContain('do not hand "x" to "A", nor "customer" in the same mapping');
});

test('a step does not move to where it overwrites the result of another way', async () => {
  const model = modelOf(FORK, { A: mapped({}, { status: '"no"' }), Other: mapped({}, { status: '"yes"' }) });
  const move = (ends) => ({ kind: 'reorder', steps: ['A'], flow: flowOf(model, ends) });
  expect([await fits(model, ASKED, move('xor2-Last')), await fits(model, ASKED, move('start-xor'))]).toEqual([
    false,
    true,
  ]);
});

test('two steps that share data do not pass each other', async () => {
  const text = 'start > xor > Secret > A > xor2 > xor3 > B > xor4 > end; xor > xor2; xor3 > xor4';
  const model = modelOf(text, { A: mapped({}, { n: '1' }), B: mapped({ m: 'n' }) }, { seen: ['A', 'B'] });
  const [A, B] = ['A', 'B'].map((step) => ({ kind: 'reorder', steps: [step], flow: flowOf(model, 'xor2-xor3') }));
  expect([await fits(model, ASKED, A, B), await fits(model, ASKED, B, A)]).toEqual([true, false]);
});

const MANY = `<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality><extensionElements>
  <z:loopCharacteristics outputCollection="status" outputElement="=entry"/></extensionElements></multiInstanceLoopCharacteristics>`;

test.each([
  ['output mapping', mapped({}, { status: '"no"' })],
  ['list of results', extended('userTask', '', '', MANY)],
])('a cover has no %s, which a job worker would get', async (_, A) => {
  const model = modelOf(FORK, { A, Other: mapped({}, { status: '"yes"' }), Last: worker('pay') });
  const { text } = await mended({ model, ...ASKED, allow: ['cover'] });
  expect(/<userTask id="Cover_1_of_A"[^]*?<\/userTask>/.exec(text)[0]).not.toContain('status');
});

test('a new name does not take a step out of what the spec says', async () => {
  const named = (name) => ['task', `name="${name}"`];
  const special = { Secret, A: named('Send offer'), B: named('Mail offer'), C: named('Send bill') };
  const model = modelOf('start > Secret > xor > A > xor2 > C > end; xor > B > xor2', special, { seen: ['A', 'B'] });
  const spec = yaml('data: { x: { readBy: ["Send *"] } }');
  expect((await repairs({ model, spec, ...X_SECRET, allow: ['disguise'] })).repairs).toEqual([]);
});

test('a job worker goes on fetching what it needs, and not what a cut mapping made', async () => {
  const A = worker('mail', mapping({ score: 'x', to: 'address' }));
  const model = modelOf('start > Secret > A > end', { Secret, A });
  const edits = [{ kind: 'withhold', step: 'A', variable: 'x' }];
  const { spec } = await mended({ model, secret: ['data:x'], observer: ['worker:mail'], edits });
  expect(/fetches: \[(.*)\]/.exec(spec)[1].split(', ').sort()).toEqual(['address', 'to']);
});

const ASKS = 'opacity:\n-   {observer: m, data: x}\n';

test.each([
  [
    'its layout',
    "observers:\r\n    m:\r\n        sees: ['worker:mail']   # why\r\n\r\n\r\n",
    "observers:\r\n    m:\r\n        sees: ['worker:mail']   # why\r\n        fetches: [y]\r\n\r\n\r\n",
  ],
  [
    'the comments in a list',
    'observers:\n  m:\n    fetches:\n    - x\n    - y # address\n    sees: worker:mail\n',
    'observers:\n  m:\n    fetches:\n    - y # address\n    sees: worker:mail\n',
  ],
  [
    'a list whose items stand below their dashes',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    -\n      x\n    -\n      y\n',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    -\n      y\n',
  ],
  [
    'the item after a folded text',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    - >-\n      x\n    - y\n',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    - y\n',
  ],
  [
    'aliases that have no part in it',
    'repair: { fixed: &f [B] }\nautomatic: *f\nobservers:\n  m:\n    sees: worker:mail\n',
    'repair: { fixed: &f [B] }\nautomatic: *f\nobservers:\n  m:\n    sees: worker:mail\n    fetches: [y]\n',
  ],
  [
    'what a glob stands for',
    'observers: { m: { sees: "worker:mail", fetches: "*" } }\n',
    'observers: { m: { sees: "worker:mail", fetches: [y] } }\n',
  ],
  [
    'what an alias stands for',
    'observers:\n  m: { sees: "worker:mail", fetches: &both [x, y] }\n  p: { sees: "worker:post", fetches: *both }\n',
    'observers:\n  m: { sees: "worker:mail", fetches: &both [y] }\n  p: { sees: "worker:post", fetches: ["x","y"] }\n',
  ],
  [
    'an observer that is an alias',
    'observers:\n  1: &one\n    sees: worker:mail\n  m: *one\n',
    'observers:\n  1: &one\n    sees: worker:mail\n    fetches: [y]\n  m: *one\n',
  ],
])('the spec file keeps %s', async (_, before, after) => {
  const special = { Secret, Ask: mapped({}, { y: '1' }), A: worker('mail'), B: worker('post') };
  const asks = before.includes('\r') ? ASKS.replaceAll('\n', '\r\n') : ASKS;
  const request = { model: modelOf('start > Secret > Ask > A > B > end', special), spec: yaml(before + asks) };
  expect((await mended(request)).spec).toBe(after + asks);
  expect((await check(request)).mend.changesSpec).toBe(true);
});

test.each([
  ['a new observer', '', 'observers:\n  mail:\n    sees: "worker:mail"\n    fetches: [y, z]\n'],
  [
    'a glob that is spelt out',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    - "?"\n    - z\n',
    'observers:\n  m:\n    sees: worker:mail\n    fetches:\n    - z\n    - y\n',
  ],
])('%s leaves the aliases of the spec file alone', async (_, before, after) => {
  const special = { Secret, Ask: mapped({}, { y: '1', z: '2' }), A: worker('mail') };
  const head = 'repair: { fixed: &f [B] }\nautomatic: *f\n';
  const model = modelOf('start > Secret > Ask > A > B > end', special);
  const { spec } = await mended({
    model,
    spec: yaml(head + before),
    secret: ['data:x'],
    observer: [before ? 'm' : 'worker:mail'],
  });
  expect(spec).toBe(head + after);
});
