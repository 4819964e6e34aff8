import { expect, test } from 'vitest';
import { check, repair } from '../../src/api/index.ts';
import { definitions, eventSub, flows, lanes, starts } from '../bpmn/draw.ts';
import { ASKED, bpmn, CAMUNDA, example, FORK, laned, mended, repairs, specOf } from './support.ts';

const ZEEBE = 'xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"';
const extended = (inside) => `<extensionElements>${inside}</extensionElements>`;
const formOf = (id, fields) => JSON.stringify({ id, components: fields.map((own) => ({ type: 'textfield', ...own })) });
const embedded = (id) => ['userTask', '', extended(`<zeebe:formDefinition formKey="camunda-forms:bpmn:${id}"/>`)];
const camunda8 = (text, forms, special) => {
  const all = Object.entries(forms).map(
    ([id, fields]) => `<zeebe:userTaskForm id="${id}">${formOf(id, fields)}</zeebe:userTaskForm>`,
  );
  const inside = extended(all.join('')) + lanes({ Out: ['A'], In: ['Secret'] }) + flows(text, special);
  return bpmn(definitions(`<process id="p" ${ZEEBE}>${inside}</process>`));
};
const coverIn = (text) => /<\w+ id="Cover_1_of_A"[^]*?<\/\w+Task>/.exec(text)[0];
const X_SECRET = { secret: ['data:x'], observer: ['lane:Out'] };

test('a variable is kept from an embedded form, which stays as it is', async () => {
  const forms = { in: [{ key: 'x' }], out: [{ key: 'x', readonly: true }, { key: 'y' }] };
  const model = camunda8('start > Secret > A > end', forms, { Secret: embedded('in'), A: embedded('out') });
  const { edits, text } = await mended({ model, ...X_SECRET });
  expect(edits).toMatchObject([{ kind: 'withhold', text: 'do not hand "x" to "A"' }]);
  expect(text.replace('<zeebe:ioMapping><zeebe:input source="=null" target="x" /></zeebe:ioMapping>', '')).toBe(
    model.content,
  );
});

test('a variable is kept from a linked form of Camunda 7', async () => {
  const files = { 'in.form': formOf('in', [{ key: 'x' }]), 'out.form': formOf('out', [{ key: 'x' }]) };
  const linked = (id) => ['userTask', `${CAMUNDA} camunda:formRef="${id}"`];
  const model = laned('start > Secret > A > end', ['A'], { Secret: linked('in'), A: linked('out') });
  const access = { readFile: (path) => files[path], listFolder: () => Object.keys(files) };
  const { edits, text } = await mended({ model, ...X_SECRET, ...access });
  expect(edits[0].text).toBe('do not hand "x" to "A", which then no longer fills it in');
  expect(text).toContain('<extensionElements><camunda:inputOutput><camunda:inputParameter name="x" />');
});

test('a field that is needed later starts empty, and all that is entered still goes to the process', async () => {
  const forms = { in: [{ key: 'the state' }], out: [{ key: 'the state' }, { key: 'y' }] };
  const special = { Secret: embedded('in'), A: embedded('out'), Last: embedded('in') };
  const model = camunda8('start > xor > Secret > xor2 > A > Last > end; xor > xor2', forms, special);
  const { edits, text } = await mended({ model, ...ASKED, allow: ['withhold'] });
  expect(edits).toMatchObject([{ variable: 'the state', staysEditable: true }]);
  expect(text).toContain('<zeebe:output source="=`the state`" target="the state" /><zeebe:output source="=y"');
});

test('a cover that loses the last output mapping of its step keeps its results to itself', async () => {
  const connector = extended(`<zeebe:taskDefinition type="io.camunda:http-json:1"/>
    <zeebe:taskHeaders><zeebe:header key="resultVariable" value="x"/></zeebe:taskHeaders>
    <zeebe:ioMapping><zeebe:output source="=x" target="x"/></zeebe:ioMapping>`);
  const special = { A: ['serviceTask', '', connector], Last: embedded('f') };
  const model = camunda8(FORK.replace('> end', '> Last > end'), { f: [{ key: 'x' }] }, special);
  const spec = specOf({ opacity: [{ observer: 'out', task: 'Secret' }], observers: { out: { sees: { A: 'call' } } } });
  const cover = coverIn((await mended({ model, spec, allow: ['cover'] })).text);
  expect(cover).toContain('<zeebe:input source="=null" target="x" />');
  expect(cover).not.toContain('zeebe:output');
});

const result = extended(
  '<camunda:inputOutput><camunda:outputParameter name="done">yes</camunda:outputParameter></camunda:inputOutput>',
);
const READER = ['userTask', `${CAMUNDA} camunda:assignee="\${done}"`];
const BESIDE = 'start > and > xor > Secret > A > xor2 > and2 > end; xor > Other > xor2; and > Last > and2';

test.each([
  ['on a parallel path', BESIDE, { Last: READER }],
  [
    'in an event sub-process',
    FORK,
    { Aside: eventSub('asked > Last', { asked: starts('message', false), Last: READER }) },
  ],
  [
    'by a condition of an event',
    FORK.replace('> end', '> Last > end'),
    {
      Last: [
        'intermediateCatchEvent',
        '',
        `<conditionalEventDefinition><condition>\${done == 'yes'}</condition></conditionalEventDefinition>`,
      ],
    },
  ],
])('a cover leaves alone a result that is read %s', async (_, text, special) => {
  const model = laned(text, ['A'], { A: ['userTask', CAMUNDA, result], ...special });
  const flow = /id="(xor-Other-\d+)"/.exec(model.content)[1];
  const { repaired } = await repairs({ model, ...ASKED, edits: [{ kind: 'cover', step: 'A', flow }] });
  expect(coverIn(repaired.content)).not.toContain('outputParameter');
});

test('check gives a repair where data is handed over, and says that the spec changes too', async () => {
  const files = (path) => example(`data/${path.split('/').at(-1)}`).content;
  const request = {
    model: example('data/credit.bpmn'),
    spec: example('data/credit.security.yaml'),
    readFile: files,
    listFolder: () => ['credit-application.form', 'credit-review.form', 'risk.dmn'],
  };
  const { mend, findings } = await check(request);
  expect(mend.edits).toEqual((await repair(request)).repairs[0].edits);
  expect(findings[0].details.at(-1).text).toContain('"fetches"');
});

test('what is still deduced once a variable is withheld is mended too, or else told', async () => {
  const forms = { in: [{ key: 'x' }], out: [{ key: 'x', readonly: true }] };
  const special = { Secret: embedded('in'), A: embedded('out') };
  const text = 'start > Secret > xor ?> A > xor2 > end; xor *> Other > xor2';
  const model = bpmn(camunda8(text, forms, special).content.replace('>ok<', '>=x = "yes"<'));
  expect((await mended({ model, ...X_SECRET })).edits.map(({ kind }) => kind)).toEqual(['withhold', 'cover']);
  const { findings } = await repairs({ model, ...X_SECRET, allow: ['withhold'] });
  expect(findings[0].details.find(({ label }) => label === 'if withheld').lines[0]).toContain('can tell that x');
});

test('no cover goes before a reader of what the spec says that its step writes', async () => {
  const model = laned(FORK.replace('> end', '> Last > end'), ['A'], { Last: READER });
  const edits = [{ kind: 'cover', step: 'A', flow: /id="(xor-Other-\d+)"/.exec(model.content)[1] }];
  const codeFor = async (data) => (await repair({ model, ...ASKED, spec: specOf({ data }), edits })).error?.code;
  expect([await codeFor({}), await codeFor({ done: { writtenBy: ['A'] } })]).toEqual([undefined, 'repair/bad-edit']);
});
